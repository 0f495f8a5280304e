//! From log odds to likelihoods, a vector at a time.
//!
//! `libm` takes one value at a time, and vector libraries differ by processor in the last bit. These series need only
//! the four operations, so they give the same bits everywhere.

use std::f64::consts::{LN_2, LOG2_E};

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::Outcomes;
use crate::runtime::simd;
use crate::stats::vectors::dot;

/// The log likelihood, and each observation's residual and variance.
pub(super) fn evaluate(outcomes: &Outcomes, log_odds: &[f64]) -> (f64, Vec<f64>, Vec<f64>) {
    let [mut terms, mut residuals, mut variances] = [(); 3].map(|()| vec![0.0; log_odds.len()]);
    dispatch!(simd::level(), simd => fill(simd, outcomes, log_odds, &mut terms, &mut residuals, &mut variances));
    (dot(&outcomes.weights, &terms), residuals, variances)
}

#[simd]
fn fill<S: Simd>(
    _: S,
    outcomes: &Outcomes,
    log_odds: &[f64],
    terms: &mut [f64],
    residuals: &mut [f64],
    variances: &mut [f64],
) {
    let given = outcomes.labels.iter().zip(&outcomes.weights).zip(log_odds);
    let wanted = terms.iter_mut().zip(residuals).zip(variances);
    for (((&label, &weight), &log_odds), ((term, residual), variance)) in given.zip(wanted) {
        let sign = if label { 1.0 } else { -1.0 };
        let margin = sign * log_odds;
        let odds = exp_of_minus(margin.abs());
        let likelier = 1.0 / (1.0 + odds);
        *residual = sign * weight * likelier * if margin < 0.0 { 1.0 } else { odds };
        *variance = weight * odds * likelier * likelier;
        *term = (if margin < 0.0 { margin } else { 0.0 }) - ln_of_one_plus(odds);
    }
}

/// For a value from 0 up. Past 300 the result stays put, so that its square is still a normal number.
#[inline(always)]
fn exp_of_minus(value: f64) -> f64 {
    // Adding this leaves a whole number in the lowest bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    let power = -if value > 300.0 { 300.0 } else { value };
    let rounded = power * LOG2_E + ROUNDER;
    let (rest, mut sum) = (power - (rounded - ROUNDER) * LN_2, 1.0);
    for order in (1..12).rev() {
        sum = 1.0 + sum * (rest * (1.0 / f64::from(order)));
    }
    sum * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

/// For a value from 0 to 1, as twice an inverse hyperbolic tangent.
#[inline(always)]
fn ln_of_one_plus(value: f64) -> f64 {
    let (ratio, mut sum) = (value / (2.0 + value), 0.0);
    for order in (0..14).rev() {
        sum = sum * (ratio * ratio) + 2.0 / f64::from(2 * order + 1);
    }
    sum * ratio
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_series_agree_with_libm() {
        for value in (0..30_000).map(|step| f64::from(step) / 100.0) {
            let odds = libm::exp(-value);
            assert!((exp_of_minus(value) / odds - 1.0).abs() < 1e-13, "{value}");
            assert!((ln_of_one_plus(odds) / libm::log1p(odds) - 1.0).abs() < 1e-13, "{value}");
        }
    }
}
