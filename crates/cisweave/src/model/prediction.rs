//! A finished survey: each record's q-value, and the modules ranked and cleared of overlaps.

use std::collections::{BTreeMap, HashMap};

use super::false_discovery::{Controls, QValues};
use super::{Candidate, Judged, Survey};
use crate::dna::{Locus, Strand};
use crate::stats::{PValue, fdr};

/// What a model found.
#[derive(Debug, Clone, PartialEq)]
pub struct Prediction {
    /// Each record, by its place in the input, with its q-value if it could be judged.
    pub records: BTreeMap<usize, (Judged, Option<f64>)>,
    /// Best first. No two overlap.
    pub modules: Vec<RankedModule>,
    /// The number of windows, and of called ones. A short record is one window.
    pub windows: (u64, u64),
    /// The same for the controls.
    pub control_windows: (u64, u64),
    /// The share of the windows that no control resembles.
    pub unmatched: f64,
}

/// A predicted module.
#[derive(Debug, Clone, PartialEq)]
pub struct RankedModule {
    /// Its place, score and sites.
    pub found: Candidate,
    /// The estimated share of chance windows among those called with its window's score or more.
    pub q_value: f64,
}

impl Prediction {
    /// Compares a survey with that of a background, or without one with its own shuffles.
    pub fn new(survey: Survey, background: Option<&Survey>) -> Self {
        let (own, shuffled) = survey.record_tallies();
        let controls =
            background.map_or(shuffled, |background| Controls::independent(background.record_tallies().0));
        let of_records = QValues::new(&own, &controls, 1);
        let control_windows = match background {
            Some(background) => &Controls::independent(background.windows.clone()),
            None => &survey.shuffled_windows,
        };
        let depth = survey.depth.max(background.map_or(1, |background| background.depth));
        let of_windows = QValues::new(&survey.windows, control_windows, depth);

        let (windows, control_windows) = (survey.windows.counts(), control_windows.scores.counts());
        let Survey { records, mut candidates, .. } = survey;
        keep_best_of_overlapping(&mut candidates, &records);
        let rank = |found: Candidate| RankedModule { q_value: of_windows.of(found.score), found };
        let with_q_value = |(index, record): (usize, Judged)| {
            let q_value = record.best.as_ref().map(|best| of_records.of(best.score));
            (index, (record, q_value))
        };
        Self {
            records: records.into_iter().map(with_q_value).collect(),
            modules: candidates.into_iter().map(rank).collect(),
            windows,
            control_windows,
            unmatched: of_windows.unmatched,
        }
    }

    /// The same with q-values from the called records' own scores. A module has its record's.
    pub fn with_normal_fit(mut self) -> Self {
        let score =
            |record: &Judged| record.best.as_ref().filter(|_| record.called).map(|best| best.score.value());
        let scores: Vec<f64> = self.records.values().filter_map(|(record, _)| score(record)).collect();
        let mut q_values = fdr::above_robust_normal(&scores).into_iter().map(PValue::value);
        for (record, q_value) in self.records.values_mut() {
            *q_value = score(record).and_then(|_| q_values.next()).or(q_value.map(|_| 1.0));
        }
        for module in &mut self.modules {
            module.q_value = self.records[&module.found.record].1.unwrap_or(1.0);
        }
        Self { unmatched: 0.0, ..self }
    }

    /// The record that a module lies in.
    pub fn record_of(&self, module: &RankedModule) -> &Judged {
        &self.records[&module.found.record].0
    }

    /// Where a module lies: in the genome if that is known, else in its record.
    pub fn locus_of(&self, module: &RankedModule) -> Locus {
        self.record_of(module).sequence.place(module.found.span.clone(), Strand::Plus)
    }
}

/// Sorts best first, and drops each candidate that overlaps one that is kept.
fn keep_best_of_overlapping(candidates: &mut Vec<Candidate>, records: &BTreeMap<usize, Judged>) {
    candidates.sort_unstable_by(Candidate::rank);
    let mut taken: HashMap<String, BTreeMap<usize, usize>> = HashMap::new();
    candidates.retain(|candidate| {
        let Locus { chromosome, span, .. } =
            records[&candidate.record].sequence.place(candidate.span.clone(), Strand::Plus);
        let ends = taken.entry(chromosome).or_default();
        let is_free = ends.range(..span.end).next_back().is_none_or(|(_, &end)| end <= span.start);
        if is_free {
            ends.insert(span.start, span.end);
        }
        is_free
    });
}
