//! Probabilities in log space, logistic regression, and seeded random streams.
//!
//! Sums run in a fixed order over a fixed number of lanes, and functions come from `libm`, so every
//! value is the same on every machine.

mod cholesky;
mod design;
pub mod fdr;
pub mod logistic;
mod p_value;
pub mod random;
pub mod ridge;
pub mod roc;
pub mod score_test;
pub mod selection;
pub mod tails;
pub mod vectors;
pub mod weighted_sum;

pub use cholesky::Cholesky;
pub use design::Design;
pub use p_value::PValue;

/// The level at which a corrected p-value counts as significant.
pub const ALPHA: f64 = 0.05;

/// The mean of some values, and the sum of their squared deviations from it.
pub fn mean_and_squares(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let mean = values.clone().sum::<f64>() / values.clone().count() as f64;
    (mean, values.map(|value| (value - mean) * (value - mean)).sum())
}

/// Where a rising function crosses zero within `low..high`, or the nearer end if it does not.
pub fn find_root(mut low: f64, mut high: f64, rising: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..48 {
        let middle = low.midpoint(high);
        if rising(middle) < 0.0 { low = middle } else { high = middle }
    }
    low.midpoint(high)
}
