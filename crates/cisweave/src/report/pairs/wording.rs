//! What may be said of a calibrated search.

use super::shown::{highlights, percentages};
use super::summary::{PairRow, Summary};
use crate::motif::Library;
use crate::pairs::{Kind, Objective, Plan};
use crate::report::answer::{Answer, Tone};
use crate::report::html::Badge;
use crate::report::setting::Setting;
use crate::report::three_digits;
use crate::report::words::{self, count, counted, grouped, listed, p_equals, percent, some_of};
use crate::stats::{ALPHA, PValue};

pub(super) const COOPERATIVE: Badge = Badge { text: "cooperative", tone: Tone::Found };
pub(super) const BOTH_ENRICHED: Badge = Badge { text: "both enriched", tone: Tone::Plain };

/// What each kind of pair does and does not mean.
pub(super) const KEY: [(Badge, &str); 2] = [
    (
        COOPERATIVE,
        "Each motif adds to the other, and they lie closer than chance (proximity) or say more together than their \
         separate effects do (interaction). This suggests that the factors work together. It does not show that \
         they bind, or touch each other.",
    ),
    (
        BOTH_ENRICHED,
        "Each motif adds to the other in telling the sets apart, and neither of those tests passed. They may \
         work independently, even in different sequences. Cooperation is not ruled out, and a preferred spacing would suggest it.",
    ),
];

pub(super) const FAMILY_CAVEAT: &str = "A motif stands for a family of factors that bind alike, not for one protein, and a site is a match in the \
     sequence, not proof of binding.";

/// How many further findings the answer names.
const NAMED: usize = 3;
/// A pair that rests on fewer independent sequences than this, or lies more in repeats, gets a caution.
const FEW_GROUPS: usize = 10;
const MOSTLY_REPEATS: f64 = 0.5;
/// So does one whose adjusted p-value is above this.
const MARGINAL: f64 = 0.01;

/// An odds ratio or one end of its interval.
pub(super) fn odds(value: f64) -> String {
    if value > 1e4 { ">10,000".to_owned() } else { three_digits(value) }
}

impl PairRow {
    pub(super) fn badge(&self) -> Badge {
        if self.kind == Kind::Cooperative { COOPERATIVE } else { BOTH_ENRICHED }
    }

    /// The finding, in a sentence.
    pub(super) fn sentence(&self) -> String {
        let claim = match self.kind {
            Kind::Cooperative if self.p_proximity.is_significant() => {
                format!("and are closer than chance would place them ({})", p_equals(self.p_proximity))
            }
            Kind::Cooperative => {
                format!("more than their separate effects explain ({})", p_equals(self.p_interaction))
            }
            _ if self.has_spacing => "and a part of them keep an exact spacing".to_owned(),
            _ => "with no evidence that they act together".to_owned(),
        };
        format!("{} (adjusted {}), {claim}.", self.module.occurrence(), p_equals(self.p_adjusted))
    }

    /// What weakens it.
    pub(super) fn cautions(&self) -> Vec<String> {
        let name = self.module.name();
        let repeats = (self.fg_in_repeats > MOSTLY_REPEATS).then(|| {
            format!(
                "In {} of the foreground sequences that hold {name}, it lies only in repeats. It may mark a family \
                 of repeats and not regulation.",
                percent(self.fg_in_repeats)
            )
        });
        let few = (self.fg_groups < FEW_GROUPS).then(|| {
            format!(
                "{name} rests on only {}.",
                counted(self.fg_groups, "independent sequence", "independent sequences")
            )
        });
        let marginal = (self.p_adjusted > PValue::new(MARGINAL))
            .then(|| format!("{name} only just passes the test. Confirm it on other data."));
        let is_slight = self.p_proximity.min(self.p_interaction) > PValue::new(MARGINAL);
        let slight = (self.kind == Kind::Cooperative && is_slight)
            .then(|| format!("The evidence that {name} is cooperative only just passes its test."));
        [repeats, few, marginal.or(slight)].into_iter().flatten().collect()
    }
}

impl Summary {
    /// The conclusion.
    pub(super) fn answer(&self, setting: &Setting) -> Answer {
        let mut answer = match (&self.obstacle, self.rows().next()) {
            (Some(obstacle), _) => return not_comparable(obstacle),
            (None, Some(best)) => self.found(best, setting),
            (None, None) => self.nothing_found(setting),
        };
        let no_triple = self.triples.as_ref().filter(|triples| triples.significant == 0);
        let no_triple = no_triple
            .map(|_| "No triple is significant: nowhere did a third motif add to a pair.".to_owned());
        if let Some(no_triple) = no_triple {
            answer.highlights.extend(answer.highlights.first().map(|_| String::new()));
            answer.highlights.push(no_triple.clone());
            answer.trust.insert(answer.trust.len() - 1, no_triple);
        }
        answer.sentence.extend(self.spacing.headline().map(|spacing| format!(" {spacing}")));
        answer
    }

    /// The significant triples, and then the pairs.
    fn rows(&self) -> impl Iterator<Item = &PairRow> {
        self.triples.iter().flat_map(|triples| &triples.rows).chain(&self.pairs)
    }

    fn found(&self, best: &PairRow, setting: &Setting) -> Answer {
        let (pairs, others) = (count(self.significant), self.significant.saturating_sub(self.cooperative));
        let triples = self.triples.as_ref().map_or(0, |triples| triples.significant);
        let (total, searched) =
            (self.significant + triples, self.triples.as_ref().map_or(0, |triples| triples.modules_searched));
        let verdict = match (self.cooperative, others) {
            _ if triples > 0 => format!(
                "{} and {}",
                counted(triples, "significant triple", "significant triples"),
                counted(self.significant, "pair", "pairs")
            ),
            (1, 0) | (0, 1) => format!("1 significant pair: {}", best.badge().text),
            (_, 0) | (0, _) => format!("{pairs} significant pairs, each {}", best.badge().text),
            (cooperative, _) => {
                format!(
                    "{pairs} significant pairs: {} cooperative, {} both enriched",
                    count(cooperative),
                    count(others)
                )
            }
        };
        let runners_up = self.rows().skip(1).take(NAMED);
        let runners_up = runners_up.map(|pair| format!("{} ({})", pair.module.name(), pair.badge().text));
        let runners_up = some_of(runners_up.collect(), total.saturating_sub(1));
        let runners_up = (total > 1).then(|| format!("Also significant: {runners_up}."));
        let line = |pair: &PairRow| {
            let [ours, theirs] = percentages(pair.module.holders);
            let (kind, gap) = (pair.badge().text.to_owned(), pair.module.gap_cell().text);
            [pair.module.name(), pair.module.factors(), kind, gap, ours, theirs, pair.p_adjusted.to_string()]
        };
        let header = ["families", "matrices", "kind", "max gap", "foreground", "background", "adjusted p"];
        let trust = format!(
            "The p-values allow for composition and for all {} combinations that were tried: sets with no real pair \
             give a finding in at most about 1 run in {:.0}. {FAMILY_CAVEAT}",
            grouped(self.modules_searched + searched),
            1.0 / ALPHA
        );
        Answer {
            tone: Tone::Found,
            verdict,
            sentence: best.sentence(),
            trust: runners_up.into_iter().chain([trust]).collect(),
            cautions: [best.cautions(), setting.cautions()].concat(),
            highlights: highlights(header, self.rows().map(line), total),
        }
    }

    fn nothing_found(&self, setting: &Setting) -> Answer {
        if let Some((name, p)) = &self.unsupported {
            let trust = "The pair was not both enriched and more than either motif alone. That does not show that the two \
                         never act together: a rare or weak pair needs more sequences.";
            return Answer {
                tone: Tone::Plain,
                verdict: "The stated pair is not significant".to_owned(),
                sentence: format!(
                    "{name} does not reliably set the foreground apart from the background (adjusted {}).",
                    p_equals(*p)
                ),
                trust: vec![trust.to_owned()],
                cautions: setting.power_caution().into_iter().collect(),
                highlights: Vec::new(),
            };
        }
        let names = self.singles.iter().take(NAMED).map(|single| single.motif.family.clone());
        let names = some_of(names.collect(), self.enriched_families);
        let (verdict, singles) = if names.is_empty() {
            ("Nothing reliable found", "and no single motif does".to_owned())
        } else {
            ("No reliable pair found", format!("but single motifs are enriched: {names}"))
        };
        let trust = format!(
            "This is a normal result: no pair did better than chance can, among the {} combinations that were tried. \
             It does not show that there is none. A pair that is rare or weak needs more sequences, and one whose \
             motifs are not in the library cannot be found, so check that the library suits your species.",
            grouped(self.modules_searched)
        );
        Answer {
            tone: Tone::Plain,
            verdict: verdict.to_owned(),
            sentence: format!(
                "No pair of motifs reliably sets the foreground apart from the background, {singles}."
            ),
            trust: vec![trust],
            cautions: if names.is_empty() {
                setting.power_caution().into_iter().collect()
            } else {
                setting.cautions()
            },
            highlights: Vec::new(),
        }
    }

    /// What was done, for a paper.
    pub(super) fn methods(&self) -> String {
        if self.obstacle.is_some() {
            return "Composition alone told the two sets apart, so no motif was tested.".to_owned();
        }
        let thresholds: Vec<_> = self.site_p_values.iter().map(|p| format!("{p:e}")).collect();
        let gaps: Vec<_> = self.max_gaps.iter().map(i32::to_string).collect();
        let search = format!(
            "Following BestCRM (Deyneko 2024), pairs of motifs were searched on both strands and in either order, \
             with site p-value thresholds of {} for each motif, a minimum gap of {} bp and a maximum of {} bp. Logistic \
             models that allow for GC content, CpG density, length and repeat content, with related sequences counted \
             once, tested whether a pair was enriched and whether each motif added to the other's family. The weakest \
             of these tests was Bonferroni-corrected for all {} combinations and called significant at {ALPHA}, and the \
             best module of each pair of families was kept. A significant pair was called cooperative if, under the \
             same correction, its sites lay closer than chance or it added to both families' own effects. Odds ratios \
             were corrected for selection (Zhong and Prentice 2008).",
            listed(&thresholds),
            self.min_gap,
            listed(&gaps).replace(" and ", " or "),
            grouped(self.modules_searched)
        );
        let triples = self.triples.as_ref().map(|triples| {
            format!(
                "Triples of three families, each site within the gap of the next, were grown from the best pairs and motifs. \
                 Each motif had to add to the other two and to their pair, with a correction for {} combinations.",
                grouped(triples.modules_searched)
            )
        });
        let sentences = [search]
            .into_iter()
            .chain(self.variations.iter().cloned())
            .chain(triples)
            .chain(self.spacing.methods());
        sentences.collect::<Vec<_>>().join(" ")
    }
}

/// How a plan differs from the default, for a paper. `minima` are its minimum gaps.
pub(super) fn variations(plan: &Plan, library: &Library, minima: &[i32]) -> Vec<String> {
    let stated: Vec<_> =
        plan.stated.iter().map(|motifs| words::name(&library.motifs()[motifs[0]].name)).collect();
    let further: Vec<_> = minima[1..].iter().map(i32::to_string).collect();
    let [least, most] = [plan.bounds.min_foreground, plan.bounds.max_background].map(percent);
    let best = match plan.objective {
        Objective::Significance => None,
        Objective::Ratio => Some("the ratio of their shares of the foreground and the background"),
        Objective::Coverage => Some("their share of the foreground"),
    };
    let sentences = [
        stated.first().map(|_| format!("The search was limited beforehand to modules with {}.", listed(&stated))),
        further.first().map(|_| format!("Minimum gaps of {} bp were tried as well.", listed(&further))),
        plan.composite.then(|| "The two thresholds were applied as one, to the sum of the two sites' scores.".to_owned()),
        plan.has_bounds().then(|| format!("A module had to be in at least {least} of the foreground and at most {most} of the background.")),
        best.map(|best| format!("Among significant modules, the best were chosen by {best}.")),
    ];
    sentences.into_iter().flatten().collect()
}

fn not_comparable(obstacle: &str) -> Answer {
    let trust = "No motif was tested. Any motif that follows this difference would look enriched, and nothing could \
                 tell it from a real finding. This says nothing about whether the foreground holds modules.";
    Answer {
        tone: Tone::Caution,
        verdict: "No answer".to_owned(),
        sentence: format!("The two sets cannot be compared: {obstacle}."),
        trust: vec![trust.to_owned()],
        cautions: Vec::new(),
        highlights: Vec::new(),
    }
}
