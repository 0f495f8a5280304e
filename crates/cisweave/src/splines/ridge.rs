//! The baseline: ridge regression on every standardised score, beside composition.
//!
//! The solutions for all penalties lie close to one small Krylov space, each step of which costs one pass
//! over the scores.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::fit::Fit;
use super::problem::{Predictor, Problem};
use crate::runtime::simd;
use crate::stats::Cholesky;
use crate::stats::vectors::{add_scaled, dot};

const STEPS: usize = 16;
/// In units of the number of rows.
const PENALTIES: [f64; 8] = [0.01, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1e4];

/// The predictors, each with the inverse of its variance.
pub(super) struct Ridge<'a>(Vec<(&'a [f32], f64, f64)>);

impl<'a> Ridge<'a> {
    pub fn new(predictors: &'a [Predictor]) -> Self {
        let standardised = |predictor: &'a Predictor| {
            let (values, count) =
                (predictor.values.iter().map(|&value| f64::from(value)), predictor.values.len() as f64);
            let (mean, squares) = crate::stats::mean_and_squares(values);
            let variance = squares / count;
            (predictor.quantile(0.0) > predictor.quantile(1.0))
                .then(|| (&predictor.values[..], mean, variance.recip()))
        };
        Self(
            predictors
                .iter()
                .filter(|predictor| !predictor.is_composition())
                .filter_map(standardised)
                .collect(),
        )
    }

    /// For each penalty, the predicted response of every row.
    pub fn predictions(&self, composition: &Fit) -> Vec<Vec<f64>> {
        let (problem, mut span) = (composition.problem, composition.span().clone());
        let weighted = |values: &[f64]| {
            values.iter().zip(problem.roots).map(|(value, root)| value * root).collect::<Vec<_>>()
        };
        let (fixed, length) = (span.axes.len(), span.rss.sqrt());
        let (mut next, mut images) = (span.residual.clone(), Vec::new());
        while images.len() < STEPS && span.add(next).is_some() {
            images.push(self.kernel_times(&weighted(&span.axes[fixed + images.len()].values)));
            next = weighted(&images[images.len() - 1]);
        }
        let row = |(at, image): (usize, &Vec<f64>)| {
            let image = weighted(image);
            span.axes[fixed..=fixed + at].iter().map(|axis| dot(&axis.values, &image)).collect()
        };
        let matrix: Vec<Vec<f64>> = images.iter().enumerate().map(row).collect();
        let right: Vec<f64> = (0..images.len()).map(|at| if at == 0 { length } else { 0.0 }).collect();
        let predictions = |penalty: f64| {
            let penalty = penalty * problem.rows() as f64;
            let factor =
                Cholesky::new(images.len(), |a, b| matrix[a][b] + if a == b { penalty } else { 0.0 });
            let mut sums = vec![0.0; problem.roots.len()];
            factor
                .solve(&right)
                .iter()
                .zip(&images)
                .for_each(|(&share, image)| add_scaled(&mut sums, share, image));
            let mut rest = problem.response.to_vec();
            add_scaled(&mut rest, -1.0, &sums);
            add_scaled(
                &mut sums,
                1.0,
                &composition.moved(Problem { response: &rest, ..problem }).predictions(),
            );
            sums
        };
        PENALTIES.map(predictions).into()
    }

    /// `Z Zᵀ vector`, for the standardised scores `Z`.
    fn kernel_times(&self, vector: &[f64]) -> Vec<f64> {
        let (mut sums, mut column) = (vec![0.0; vector.len()], vec![0.0; vector.len()]);
        for &(values, mean, inverse_variance) in &self.0 {
            dispatch!(simd::level(), simd => centre(simd, values, mean, &mut column));
            add_scaled(&mut sums, inverse_variance * dot(&column, vector), &column);
        }
        sums
    }
}

#[simd]
fn centre<S: Simd>(_: S, values: &[f32], mean: f64, column: &mut [f64]) {
    column.iter_mut().zip(values).for_each(|(cell, &value)| *cell = f64::from(value) - mean);
}
