//! The answer and the methods paragraph of a signature.

use super::network::STABLE;
use super::summary::{Chosen, PairRow, Summary};
use crate::dataset::BackgroundKind;
use crate::report::answer::{Answer, Tone, aligned};
use crate::report::setting::Setting;
use crate::report::words::{self, counted};
use crate::signature::{Criterion, Performance, RESAMPLES, SETTINGS};

const HIGHLIGHTS: usize = 8;

/// An enrichment, as in `4.2-fold`.
pub(super) fn fold(enrichment: f64) -> String {
    if enrichment.is_finite() { format!("{enrichment:.1}-fold") } else { "foreground only".to_owned() }
}

fn calls(found: &Performance) -> String {
    let [ours, of_ours, theirs, of_theirs] =
        [found.fg_called, found.fg_total, found.bg_called, found.bg_total].map(words::count);
    let (fold, p) = (fold(found.enrichment()), words::p_equals(found.p_value));
    format!("{ours} of {of_ours} foreground and {theirs} of {of_theirs} background sequences ({fold}, {p})")
}

impl Chosen {
    pub(super) fn distance(&self) -> String {
        self.setting.gap_limit().map_or("at any distance".to_owned(), |gap| format!("within {gap} bases"))
    }

    fn highlights(&self) -> Vec<String> {
        let mut pairs: Vec<&PairRow> = self.pairs.iter().collect();
        pairs.sort_by(|one, other| other.stability.unwrap_or(0.0).total_cmp(&one.stability.unwrap_or(0.0)));
        let row = |pair: &&PairRow| {
            let names = pair.motifs.map(|motif| &self.motifs[motif].name[..]).join(" + ");
            let stability =
                pair.stability.map(|share| format!("in {} of resampled splits", words::percent(share)));
            [names, format!("{} in training", fold(pair.enrichment)), stability.unwrap_or_default()]
        };
        aligned(&pairs.iter().take(HIGHLIGHTS).map(row).collect::<Vec<_>>())
    }
}

impl Summary {
    pub(super) fn answer(&self, setting: &Setting) -> Answer {
        let nothing = |sentence: String| Answer {
            tone: Tone::Plain,
            verdict: "Nothing reliable found".to_owned(),
            sentence,
            trust: Vec::new(),
            cautions: Vec::new(),
            highlights: Vec::new(),
        };
        if let Some(obstacle) = &self.obstacle {
            return Answer {
                tone: Tone::Caution,
                verdict: "No answer".to_owned(),
                ..nothing(format!("The two sets cannot be compared: {obstacle}."))
            };
        }
        let test = &self.performance[2];
        let Some(chosen) = &self.chosen else {
            let settings = words::count(SETTINGS);
            let sentence = format!(
                "None of {settings} settings gave a signature that was significant in both training and validation."
            );
            let trust = "This does not show that there are no enhancers. The method needs some hundreds of candidates, and dozens of enhancers among them.";
            return Answer { trust: vec![trust.to_owned()], ..nothing(sentence) };
        };
        let pairs =
            format!("{} {}", counted(chosen.pair_count, "motif pair", "motif pairs"), chosen.distance());
        if !self.is_confirmed {
            return nothing(format!(
                "A signature of {pairs} passed validation but failed the blind test, where it called {}.",
                calls(test)
            ));
        }
        let mut trust = vec![format!(
            "The test sequences chose nothing. As many calls made from GC, CpG, length and repeat content alone give {}.",
            fold(self.by_composition[2].enrichment())
        )];
        let mut cautions = Vec::new();
        if self.as_published {
            cautions.push("this is the paper's own procedure, and uncalibrated. A difference in composition, or copies of one sequence, can pass its test.".to_owned());
        } else {
            let stable = chosen.pairs.iter().filter(|pair| pair.stability >= Some(STABLE)).count();
            trust.push(format!(
                "With the two sets matched in composition the enrichment is {}, and the p-value allows for that and for \
                 related sequences. It is for the signature as a whole: {} came back in at least half of {RESAMPLES} \
                 resampled splits, and any other may be chance or a stand-in. One strong motif can carry any \
                 common partner along, so a pair here does not show that two factors act together.",
                fold(test.adjusted_enrichment()),
                counted(stable, "pair", "pairs")
            ));
        }
        if setting.background_kind == BackgroundKind::Shuffles {
            cautions.push("the background is shuffles, which any real DNA differs from, so the default counts only enrichment beyond twofold. Give real sequences with --background to learn what is particular to these.".to_owned());
        }
        Answer {
            tone: if self.as_published { Tone::Caution } else { Tone::Found },
            verdict: if self.as_published {
                "An uncalibrated signature"
            } else {
                "A signature held on unseen sequences"
            }
            .to_owned(),
            sentence: format!("In the blind test, a signature of {pairs} called {}.", calls(test)),
            trust,
            cautions,
            highlights: chosen.highlights(),
        }
    }

    pub(super) fn methods(&self) -> String {
        if self.obstacle.is_some() {
            return "No signature was sought, since the sets could not be compared.".to_owned();
        }
        let rungs = words::listed(&self.ladder.iter().map(|p| format!("{p:e}")).collect::<Vec<_>>());
        let particulars = if self.as_published {
            format!(
                "Sites of every matrix were called at p ≤ {rungs}, and enrichment was tested with Fisher's exact test, with no allowance for composition."
            )
        } else {
            format!(
                "The training data chose one matrix for each family, and each pair's thresholds (site p-values of {rungs}). \
                 Sequences were weighted to match in GC, CpG, length and repeat content, rare pairs' enrichments were \
                 shrunk, the threshold was sought up to two standard deviations above the controls' mean score (or one, \
                 if no such setting passed), and enrichment was tested by logistic regression given composition, with a design effect for \
                 related sequences."
            )
        };
        let criterion = match self.criterion {
            Criterion::PValue if self.as_published => "smallest p-value",
            Criterion::PValue => "highest enrichment within one standard error of the smallest p-value",
            Criterion::Enrichment => "highest enrichment",
        };
        format!(
            "A signature of motif pairs was sought with the method of CrmMiner (Girgis and Ovcharenko 2012). Groups of \
             related sequences were split 50 / 25 / 25 into training, validation and test. {particulars} Of {} settings, \
             those significant after Bonferroni correction in training and validation were kept, and the one with the \
             {criterion} in validation was tested once.",
            words::count(SETTINGS)
        )
    }
}
