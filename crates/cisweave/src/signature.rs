//! Finds a set of motif pairs that picks enhancers out of many candidates.
//!
//! The method is CrmMiner (Girgis and Ovcharenko 2012). Loci are split into training, validation and
//! test. Training lists the enriched pairs, picks some greedily and sets a threshold on their summed
//! enrichment. Validation chooses among 1,080 settings of that procedure, and the test is made once.
//!
//! The default differs from the paper where it would otherwise learn composition or copies: it uses one
//! matrix a family, weighs sequences so that the two sets match in composition, counts a pair once in a
//! group of related sequences, shrinks rare pairs' enrichments, and allows for all that in its tests.

mod assessment;
mod counting;
mod findings;
mod greedy;
mod grid;
mod splits;
#[cfg(test)]
mod tests;
mod threshold;
mod training;
mod vocabulary;

use rayon::prelude::*;

use self::assessment::{Assessor, Sample};
pub use self::findings::{Findings, Performance, Signature, SignaturePair};
pub use self::grid::{Criterion, DISTANCES, SETTINGS, Setting, Tempering};
pub use self::splits::Split;
use self::training::{Learned, Training};
use self::vocabulary::BestSites;
use crate::dataset::Dataset;
use crate::motif::Library;
use crate::runtime::Progress;
use crate::sites::SiteTable;
use crate::stats::{ALPHA, PValue};

/// The site p-value of the paper, which is MAST's default.
pub const PUBLISHED_P_VALUE: f64 = 1e-4;
/// The site p-values among which the default chooses for each family.
pub const LADDER: [f64; 3] = [1e-3, 3e-4, PUBLISHED_P_VALUE];
/// How many times training is repeated on another half of the loci, to see how stable each pair is.
pub const RESAMPLES: usize = 10;

/// Validation cannot tell settings apart whose normal deviates differ by less than this. Of those, the
/// default takes the one whose calls are most enriched.
const STANDARD_ERROR: f64 = 1.0;

/// One search.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// The mixed set and its controls.
    pub dataset: &'a Dataset,
    /// The motifs.
    pub library: &'a Library,
    /// Their sites in the data set, on a ladder of one rung if `as_published`.
    pub sites: &'a SiteTable,
    /// Follow the paper to the letter.
    pub as_published: bool,
    /// How validation chooses a setting.
    pub criterion: Criterion,
    /// The seed of the splits.
    pub seed: u64,
}

/// The setting that won on one reach.
struct Winner {
    setting: Setting,
    learned: Learned,
    validation: Performance,
}

impl Search<'_> {
    /// Trains on each reach in turn until the signal is lost, and tests the best. A reach lists the
    /// sequences that it takes in, in order. Fails, with the reason, if they are too few to split.
    pub fn run(self, reaches: &[Vec<usize>]) -> Result<Findings, String> {
        let splits = splits::draw(self.dataset, self.seed, 0);
        let best_sites = &BestSites::of(self);
        let tests = SETTINGS * if self.as_published { 1 } else { reaches.len() };
        let bar = PValue::new(ALPHA / tests as f64);
        let (mut tried, mut best) = (Vec::new(), None::<(usize, Winner)>);
        for (index, reach) in reaches.iter().enumerate() {
            let samples = Sample::of_each_split(self, reach, &splits);
            let winner = samples
                .and_then(|[training, validation, _]| self.choose(best_sites, &training, &validation, bar));
            tried.push(winner.as_ref().map(|winner| winner.validation));
            match (winner, &best) {
                (None, Some(_)) => break,
                (Some(new), Some((_, old))) if self.merit(&new.validation) <= self.merit(&old.validation) => {
                }
                (winner, _) => best = winner.map(|winner| (index, winner)),
            }
        }

        let reach = best.as_ref().map_or(tried.len() - 1, |&(index, _)| index);
        let samples = Sample::of_each_split(self, &reaches[reach], &splits).ok_or_else(|| {
            "there are too few unrelated sequences to split into training, validation and test".to_owned()
        })?;
        let winner = best.map(|(_, winner)| winner);
        let mut scores = vec![None; splits.len()];
        winner
            .iter()
            .flat_map(|winner| &winner.learned.scores)
            .for_each(|&(sequence, score)| scores[sequence] = Some(score));
        let called = winner.as_ref().map_or(Vec::new(), |winner| winner.learned.called().collect());
        let assessors = samples.each_ref().map(|sample| Assessor::new(self, sample));
        let performance = assessors.each_ref().map(|assessor| assessor.assess(&called));
        let by_composition = [0, 1, 2].map(|split| {
            let calls = performance[split].fg_called + performance[split].bg_called;
            assessors[split].count(&assessors[0].most_like_foreground(&samples[split], calls))
        });
        let mut placed = vec![None; splits.len()];
        reaches[reach].iter().for_each(|&sequence| placed[sequence] = Some(splits[sequence]));
        Ok(Findings {
            signature: winner.map(|winner| self.describe(winner, best_sites, &reaches[reach])),
            performance,
            by_composition,
            reaches: tried,
            reach,
            splits: placed,
            scores,
        })
    }

    fn is_foreground(self, sequence: usize) -> bool {
        sequence < self.dataset.foreground().len()
    }

    /// Higher is better.
    fn merit(self, validation: &Performance) -> (f64, f64) {
        self.criterion.merit(validation.adjusted_enrichment(), -validation.p_value.ln())
    }

    /// The best of the settings that are significant in both samples.
    fn choose(
        self,
        best_sites: &BestSites,
        training: &Sample,
        validation: &Sample,
        bar: PValue,
    ) -> Option<Winner> {
        let assessors = [training, validation].map(|sample| Assessor::new(self, sample));
        let training = Training::new(self, best_sites, &assessors[0]);
        let progress = Progress::new("Trying settings", DISTANCES.len());
        let (enriched, settings) =
            (training.enriched(&DISTANCES), Setting::all(self.as_published, training.loci()));
        let at_distance = |(settings, enriched): (&[Setting], &Vec<_>)| {
            let mut learner = training.learner(enriched, settings[0].max_gap);
            let merit = |setting: &Setting| {
                let called: Vec<usize> = learner.learn(setting)?.called().collect();
                let [on_training, on_validation] =
                    assessors.each_ref().map(|assessor| assessor.glance(&called, bar));
                on_training
                    .and(on_validation)
                    .map(|(enrichment, evidence)| self.criterion.merit(enrichment, evidence))
            };
            let merits: Vec<_> = settings.iter().map(merit).collect();
            progress.advance(1);
            merits
        };
        let per_distance = SETTINGS / DISTANCES.len();
        let merits: Vec<_> =
            settings.par_chunks(per_distance).zip(&enriched).flat_map_iter(at_distance).collect();

        // A threshold that may lie higher makes surer calls. The paper's range serves a signal too weak for that.
        let (surer, rest): (Vec<_>, Vec<_>) = (merits.into_iter().enumerate())
            .filter_map(|(index, merit)| Some((index, merit?)))
            .partition(|&(index, _)| settings[index].threshold_deviations > 1.0);
        [surer, rest].into_iter().flat_map(|merits| self.ranked(merits)).find_map(|(index, _)| {
            let setting = settings[index];
            let learned =
                training.learner(&enriched[index / per_distance], setting.max_gap).learn(&setting)?;
            let called: Vec<usize> = learned.called().collect();
            let passes =
                |assessor: &Assessor| Some(assessor.assess(&called)).filter(|found| found.passes(bar));
            let validation = passes(&assessors[1])?;
            passes(&assessors[0]).map(|_| Winner { setting, learned, validation })
        })
    }

    /// Settings with their merits, best first.
    fn ranked(self, mut order: Vec<(usize, (f64, f64))>) -> Vec<(usize, (f64, f64))> {
        order.sort_by(|(_, one), (_, other)| other.0.total_cmp(&one.0).then(other.1.total_cmp(&one.1)));
        if self.as_published {
            return order;
        }
        if let (Criterion::PValue, Some(&(_, (best, _)))) = (self.criterion, order.first()) {
            let tied = order.partition_point(|(_, (z, _))| *z >= best - STANDARD_ERROR);
            order[..tied].sort_by(|(_, one), (_, other)| other.1.total_cmp(&one.1));
        }
        // Settings of equal merit make the same calls.
        order.dedup_by_key(|(_, merit)| *merit);
        order
    }

    fn describe(
        self,
        Winner { setting, learned, .. }: Winner,
        best_sites: &BestSites,
        reach: &[usize],
    ) -> Signature {
        let families = |pair: &SignaturePair| {
            let [one, other] = pair.module.motifs.map(|motif| self.library.family_of(motif));
            (one.min(other), one.max(other))
        };
        let relearn = |draw: usize| {
            let [sample, ..] =
                Sample::of_each_split(self, reach, &splits::draw(self.dataset, self.seed, draw))?;
            let assessor = Assessor::new(self, &sample);
            let training = Training::new(self, best_sites, &assessor);
            let learned = training
                .learner(&training.enriched(&[setting.max_gap])[0], setting.max_gap)
                .learn(&setting)?;
            Some(learned.pairs.iter().map(families).collect::<Vec<_>>())
        };
        let mut pairs = learned.pairs;
        if !self.as_published {
            let progress = Progress::new("Resampling", RESAMPLES);
            let again: Vec<_> = (1..=RESAMPLES)
                .into_par_iter()
                .filter_map(|draw| relearn(draw).inspect(|_| progress.advance(1)))
                .collect();
            for pair in &mut pairs {
                let times = again.iter().filter(|found| found.contains(&families(pair))).count();
                pair.stability = Some(times as f64 / RESAMPLES as f64);
            }
        }
        Signature { pairs, threshold: learned.threshold, setting }
    }
}
