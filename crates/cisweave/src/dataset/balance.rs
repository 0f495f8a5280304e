//! How alike the two sets are in composition, and whether they can be compared at all.

use serde::{Deserialize, Serialize};

use super::{Comparison, Dataset, Member, Trait};

/// Below this overlap, a result would rest on a few odd sequences and on the shape of a fitted curve.
const MIN_OVERLAP: f64 = 0.1;
const BINS: usize = 24;

/// The two sets side by side.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Balance {
    /// Each trait in turn.
    pub traits: Vec<TraitBalance>,
    /// The share of the evidence that is left once composition is allowed for: 1 if the sets are
    /// alike, and 0 if composition alone tells them apart.
    pub overlap: f64,
    /// The independent pieces of evidence in the foreground and in the background.
    pub groups: [usize; 2],
}

/// One trait in the foreground and in the background, in that order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TraitBalance {
    /// The trait.
    pub kind: Trait,
    /// The means of [`Trait::value`].
    pub means: [f64; 2],
    /// The difference of the means over the pooled standard deviation. Below 0.1 is negligible.
    pub standardised_difference: f64,
    /// The lowest and highest value that the histograms show. Values beyond fall in the end bins.
    pub range: [f64; 2],
    /// The share of each set in equal bins over the range.
    pub histograms: [Vec<f64>; 2],
}

impl Balance {
    /// Measures a data set.
    pub fn of(dataset: &Dataset, comparison: &Comparison) -> Self {
        let outcomes = comparison.units.outcomes();
        let [cases, controls] = [true, false].map(|label| outcomes.weight_of(label));
        let left: f64 = comparison.model(&[], None).fitted().variances.iter().sum();
        Self {
            traits: TraitBalance::all(dataset),
            overlap: (left * (cases + controls) / (cases * controls)).min(1.0),
            groups: [true, false].map(|side| outcomes.labels.iter().filter(|&&label| label == side).count()),
        }
    }

    /// Why the sets cannot be compared, if they cannot.
    pub fn obstacle(&self) -> Option<String> {
        let size = |found: &&TraitBalance| found.standardised_difference.abs();
        let worst = self.traits.iter().max_by(|one, other| size(one).total_cmp(&size(other)))?;
        let [ours, theirs] = worst.means.map(|mean| match worst.kind {
            Trait::Length => format!("{mean:.0} bases"),
            _ => format!("{:.1}%", 100.0 * mean),
        });
        (self.overlap < MIN_OVERLAP).then(|| {
            format!(
                "they barely overlap in {} ({ours} against {theirs}), which alone tells them apart. Give a background that is like the foreground in it, or none",
                worst.kind.name()
            )
        })
    }
}

impl TraitBalance {
    /// Each trait of a data set in turn.
    pub fn all(dataset: &Dataset) -> Vec<Self> {
        Trait::ALL.map(|kind| Self::of(kind, [dataset.foreground(), dataset.background()])).to_vec()
    }

    fn of(kind: Trait, sets: [&[Member]; 2]) -> Self {
        let sets = sets.map(|members| {
            let mut values: Vec<f64> = members.iter().map(|member| kind.value(&member.composition)).collect();
            values.sort_unstable_by(f64::total_cmp);
            values
        });
        let moments = sets.each_ref().map(|values| crate::stats::mean_and_squares(values.iter().copied()));
        let means = moments.map(|(mean, _)| mean);
        let variance = |side: usize| moments[side].1 / sets[side].len() as f64;
        // With no spread at all, as in windows of one width, a difference is judged by its relative size.
        let spread =
            variance(0).midpoint(variance(1)).sqrt().max(0.05 * means[0].midpoint(means[1])).max(1e-9);

        let low = sets.iter().map(|values| values[values.len() / 200]).fold(f64::MAX, f64::min);
        let high =
            sets.iter().map(|values| values[values.len() - 1 - values.len() / 200]).fold(f64::MIN, f64::max);
        let histograms = sets.each_ref().map(|values| {
            let mut counts = [0usize; BINS];
            for value in values {
                let position = if high > low { (value - low) / (high - low) } else { 0.5 };
                counts[((position * BINS as f64) as usize).min(BINS - 1)] += 1;
            }
            counts.map(|count| count as f64 / values.len() as f64).to_vec()
        });
        Self {
            kind,
            means,
            standardised_difference: (means[0] - means[1]) / spread,
            range: [low, high],
            histograms,
        }
    }
}
