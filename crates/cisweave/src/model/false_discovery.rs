//! Q-values from the scores of control sequences.
//!
//! The false discovery rate at a score is the number of controls that reach it, scaled to the size of
//! the input, over the number of input sequences that do. One more control than was seen is counted,
//! so that few controls never give a small rate. Controls are weighted, stratum by stratum, to the
//! input's composition. A sequence that no control resembles counts as false.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Points;
use crate::dataset::{Composition, Trait};

/// A bin of length, GC content and CpG density.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Stratum([i8; 3]);

impl Stratum {
    pub fn of(composition: &Composition) -> Self {
        let bin = |kind: Trait, bins: f64| (bins * kind.scaled(composition)).floor() as i8;
        Self([bin(Trait::Length, 2.0), bin(Trait::Gc, 2.0), bin(Trait::Cpg, 1.0)])
    }

    pub fn with_length(self, bases: usize) -> Self {
        Self([Self::of(&Composition { bases, gc: 0.0, cpg: 0.0, repeat: 0.0 }).0[0], self.0[1], self.0[2]])
    }

    /// In how many traits it differs from another, unless they are more than a bin apart in any.
    fn distance(self, other: Self) -> Option<u8> {
        self.0.iter().zip(other.0).map(|(own, other)| Some(own.abs_diff(other)).filter(|&by| by <= 1)).sum()
    }
}

/// How many sequences of each stratum have each score. Those that are no candidates have none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<Entry>", into = "Vec<Entry>")]
pub(super) struct Tally(BTreeMap<(Option<Points>, Stratum), u64>);

type Entry = ((Option<Points>, Stratum), u64);

impl From<Vec<Entry>> for Tally {
    fn from(entries: Vec<Entry>) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl From<Tally> for Vec<Entry> {
    fn from(tally: Tally) -> Self {
        tally.0.into_iter().collect()
    }
}

impl Tally {
    pub fn add(&mut self, score: Option<Points>, stratum: Stratum) {
        *self.0.entry((score, stratum)).or_default() += 1;
    }

    pub fn absorb(&mut self, other: &Self) {
        for (&key, &count) in &other.0 {
            let own = self.0.entry(key).or_default();
            *own = own.saturating_add(count);
        }
    }

    /// The number of sequences, and of those with a score.
    pub fn counts(&self) -> (u64, u64) {
        self.0.iter().fold((0, 0), |(all, scored): (u64, u64), (&(score, _), &count)| {
            (all.saturating_add(count), scored.saturating_add(score.map_or(0, |_| count)))
        })
    }

    fn sizes(&self) -> BTreeMap<Stratum, f64> {
        let mut sizes = BTreeMap::new();
        self.0.iter().for_each(|(&(_, stratum), &count)| *sizes.entry(stratum).or_default() += count as f64);
        sizes
    }
}

/// The controls' scores, and the scores that they show chance to give the input.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Controls {
    pub scores: Tally,
    chance: Tally,
}

impl Controls {
    /// Controls that owe nothing to the input.
    pub fn independent(scores: Tally) -> Self {
        Self { chance: scores.clone(), scores }
    }

    /// Adds the score of a shuffle. One that keeps its sequence's sites scores well if that has a module, so it is
    /// given the sequence's score as a `rival`. Without a module either is as likely to win, and so the shuffles
    /// that win can stand for all: each for its own score, and for that of the sequence that lost.
    pub fn add(&mut self, score: Option<Points>, rival: Option<Option<Points>>, stratum: Stratum) {
        self.scores.add(score, stratum);
        if rival.is_none_or(|rival| score >= rival) {
            self.chance.add(score, stratum);
        }
        rival.filter(|&rival| score > rival).into_iter().for_each(|rival| self.chance.add(rival, stratum));
    }

    pub fn absorb(&mut self, other: &Self) {
        self.scores.absorb(&other.scores);
        self.chance.absorb(&other.chance);
    }
}

/// The q-value of each score that the input has.
pub(super) struct QValues {
    by_score: BTreeMap<Points, f64>,
    /// The share of the input that no control resembles.
    pub unmatched: f64,
}

impl QValues {
    /// `depth` is how many of the tallied sequences one chance module can lie in.
    pub fn new(input: &Tally, controls: &Controls, depth: usize) -> Self {
        let (sizes, control_sizes) = (input.sizes(), controls.scores.sizes());
        let nearest = |stratum: Stratum| {
            let near = control_sizes
                .iter()
                .filter_map(|(&other, &size)| Some((stratum.distance(other)?, size, other)));
            near.min_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1))).map(|found| found.2)
        };
        let matches: BTreeMap<_, _> = sizes.keys().map(|&stratum| (stratum, nearest(stratum))).collect();
        let (mut weights, mut unmatched) = (BTreeMap::<Stratum, f64>::new(), 0.0);
        for (stratum, size) in &sizes {
            match matches[stratum] {
                Some(control) => *weights.entry(control).or_default() += size / control_sizes[&control],
                None => unmatched += size,
            }
        }

        let mut controls = controls.chance.0.iter().rev().peekable();
        let (mut found, mut chance, mut weight_of_found) = (0.0, 0.0, 0.0);
        let mut by_score = BTreeMap::new();
        for (&(score, stratum), &count) in input.0.iter().rev() {
            let Some(score) = score else { break };
            while let Some(((_, stratum), &count)) = controls.next_if(|(key, _)| key.0 >= Some(score)) {
                chance += count as f64 * weights.get(stratum).unwrap_or(&0.0);
            }
            found += count as f64;
            match matches[&stratum] {
                Some(control) => weight_of_found += count as f64 * weights[&control],
                None => chance += count as f64,
            }
            by_score.insert(score, (chance + depth as f64 * weight_of_found / found) / found);
        }
        let mut lowest: f64 = 1.0;
        for rate in by_score.values_mut() {
            lowest = lowest.min(*rate);
            *rate = lowest;
        }
        Self { by_score, unmatched: unmatched / sizes.values().sum::<f64>().max(1.0) }
    }

    pub fn of(&self, score: Points) -> f64 {
        self.by_score.get(&score).copied().unwrap_or(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(groups: &[(f64, i8, usize)]) -> Tally {
        let mut tally = Tally::default();
        for &(score, gc, count) in groups {
            (0..count).for_each(|_| tally.add(Some(Points::of(score)), Stratum([0, gc, 0])));
        }
        tally
    }

    fn controls(groups: &[(f64, i8, usize)]) -> Controls {
        Controls::independent(tally(groups))
    }

    #[test]
    fn shuffles_that_keep_sites_count_as_chance_does_unless_their_sequences_beat_them() {
        let rate = |pairs: &[(f64, f64)]| {
            let (mut input, mut controls) = (Tally::default(), Controls::default());
            for &(own, shuffled) in pairs.iter().cycle().take(300) {
                input.add(Some(Points::of(own)), Stratum::default());
                controls.add(Some(Points::of(shuffled)), Some(Some(Points::of(own))), Stratum::default());
            }
            QValues::new(&input, &controls, 1).of(Points::of(3.0))
        };
        assert_eq!(rate(&[(3.0, 2.0), (2.0, 3.0), (3.0, 3.0)]), 1.0);
        assert_eq!(rate(&[(4.0, 3.0), (3.0, 2.0), (0.0, 0.0)]), 1.0 / 200.0);
    }

    #[test]
    fn the_rate_is_controls_over_input_and_never_rises_with_the_score() {
        let input = tally(&[(3.0, 0, 1), (2.0, 0, 19), (0.0, 0, 80)]);
        let q = QValues::new(&input, &controls(&[(2.5, 0, 3), (0.0, 0, 197)]), 1);
        assert_eq!([3.0, 2.0, 0.0].map(|score| q.of(Points::of(score))), [0.1, 0.1, 1.0]);
    }

    #[test]
    fn a_score_that_composition_explains_is_no_discovery() {
        let input = tally(&[(1.0, 5, 90), (0.0, 0, 10)]);
        let q = QValues::new(&input, &controls(&[(1.0, 5, 10), (0.0, 0, 990)]), 1);
        assert_eq!((q.of(Points::of(1.0)), q.unmatched), (1.0, 0.0));
        let q = QValues::new(&input, &controls(&[(0.0, 0, 1000)]), 1);
        assert!(q.of(Points::of(1.0)) > 0.99 && q.unmatched == 0.9);
    }
}
