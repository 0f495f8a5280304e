//! Logistic regression with a ridge penalty, by Newton's method.

mod link;

use super::{Cholesky, Design};

/// What is to be explained: a yes or a no for each observation, and how much of a vote each has.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcomes {
    /// Whether each observation is a case.
    pub labels: Vec<bool>,
    /// From 0 to 1. Observations that depend on each other share one vote.
    pub weights: Vec<f64>,
}

impl Outcomes {
    /// Observations with a full vote each.
    pub fn independent(labels: Vec<bool>) -> Self {
        Self { weights: vec![1.0; labels.len()], labels }
    }

    /// The number of observations.
    pub fn count(&self) -> usize {
        self.labels.len()
    }

    /// The summed weight of the observations with this label.
    pub fn weight_of(&self, label: bool) -> f64 {
        self.labels
            .iter()
            .zip(&self.weights)
            .filter(|&(&own, _)| own == label)
            .map(|(_, weight)| weight)
            .sum()
    }
}

/// A normal prior on one coefficient.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prior {
    /// One over the variance.
    pub precision: f64,
    /// Taken from the coefficient's sufficient statistic, as a continuity correction is.
    pub handicap: f64,
}

impl Prior {
    /// No opinion, beyond what keeps the estimate finite.
    pub const FLAT: Self = Self::with_deviation(100.0);

    /// Centred on zero, with this standard deviation.
    pub const fn with_deviation(deviation: f64) -> Self {
        Self { precision: 1.0 / (deviation * deviation), handicap: 0.0 }
    }
}

/// A model to fit.
#[derive(Debug, Clone, Copy)]
pub struct Regression<'a> {
    /// The labels.
    pub outcomes: &'a Outcomes,
    /// The predictors, the intercept among them if one is wanted.
    pub design: &'a Design,
    /// One for each predictor.
    pub priors: &'a [Prior],
    /// A fixed part of each observation's log odds.
    pub offset: Option<&'a [f64]>,
}

/// A model at some coefficients.
#[derive(Debug, Clone)]
pub struct Fit {
    /// One for each predictor.
    pub coefficients: Vec<f64>,
    /// Each observation's log odds of being a case.
    pub log_odds: Vec<f64>,
    /// `weight × (label − probability)`.
    pub residuals: Vec<f64>,
    /// `weight × probability × (1 − probability)`.
    pub variances: Vec<f64>,
    /// The log likelihood plus the log prior.
    pub objective: f64,
}

/// A fit is done when one more step would gain less than this in log likelihood.
const TOLERANCE: f64 = 1e-4;
const MAX_STEPS: usize = 100;

impl Regression<'_> {
    /// The best coefficients, searched from `start` (padded with zeros), and the information about them.
    pub fn fit(&self, start: &[f64]) -> (Fit, Cholesky) {
        let padded = (0..self.design.columns()).map(|column| start.get(column).copied().unwrap_or(0.0));
        let mut fit = self.at(padded.collect());
        for _ in 0..MAX_STEPS {
            let information = self.information(&fit);
            let gradient = self.gradient(&fit);
            if information.inverse_form(&gradient) < 2.0 * TOLERANCE {
                return (fit, information);
            }
            match self.climb(&fit, &information.solve(&gradient)) {
                Some(better) => fit = better,
                None => return (fit, information),
            }
        }
        let information = self.information(&fit);
        (fit, information)
    }

    /// The model at given coefficients.
    pub fn at(&self, coefficients: Vec<f64>) -> Fit {
        let mut log_odds = self.design.times(&coefficients);
        if let Some(offset) = self.offset {
            log_odds.iter_mut().zip(offset).for_each(|(sum, offset)| *sum += offset);
        }
        let penalty =
            |(prior, value): (&Prior, &f64)| (0.5 * prior.precision * value + prior.handicap) * value;
        let (ln_likelihood, residuals, variances) = link::evaluate(self.outcomes, &log_odds);
        let objective = ln_likelihood - self.priors.iter().zip(&coefficients).map(penalty).sum::<f64>();
        Fit { coefficients, log_odds, residuals, variances, objective }
    }

    fn information(&self, fit: &Fit) -> Cholesky {
        let gram = self.design.gram(&fit.variances);
        Cholesky::new(self.design.columns(), |row, column| {
            gram(row, column) + if row == column { self.priors[row].precision } else { 0.0 }
        })
    }

    fn gradient(&self, fit: &Fit) -> Vec<f64> {
        let mut gradient = self.design.sum_rows(fit.residuals.iter().copied().enumerate());
        for ((slope, prior), value) in gradient.iter_mut().zip(self.priors).zip(&fit.coefficients) {
            *slope -= prior.precision * value + prior.handicap;
        }
        gradient
    }

    /// Newton's step, cut back until it gains: a rare predictor's first step overshoots by far.
    fn climb(&self, fit: &Fit, step: &[f64]) -> Option<Fit> {
        let longest = step.iter().fold(0.0, |longest: f64, change| longest.max(change.abs()));
        let lengths = std::iter::successors(Some((4.0 / longest).min(1.0)), |length| Some(length / 3.0));
        let moved =
            |length: f64| fit.coefficients.iter().zip(step).map(|(old, by)| old + length * by).collect();
        lengths.take(12).map(|length| self.at(moved(length))).find(|next| next.objective > fit.objective)
    }
}

/// The probability that has these log odds.
pub fn probability(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_two_by_two_table_gives_its_odds_ratio_and_woolfs_variance() {
        // The last cell is 180 half votes, which must count as 90 whole ones.
        let cells =
            [(true, 1.0, 30, 1.0), (true, 0.0, 20, 1.0), (false, 1.0, 10, 1.0), (false, 0.0, 180, 0.5)];
        let rows = || cells.iter().flat_map(|cell| std::iter::repeat_n(cell, cell.2));
        let outcomes = Outcomes {
            labels: rows().map(|row| row.0).collect(),
            weights: rows().map(|row| row.3).collect(),
        };
        let design = Design::new(240, &[vec![1.0; 240], rows().map(|row| row.1).collect()]);
        let (fit, information) =
            Regression { outcomes: &outcomes, design: &design, priors: &[Prior::FLAT; 2], offset: None }
                .fit(&[]);
        assert!((fit.coefficients[1] - (30.0f64 * 90.0 / (20.0 * 10.0)).ln()).abs() < 0.01);
        let woolf = 1.0 / 30.0 + 1.0 / 20.0 + 1.0 / 10.0 + 1.0 / 90.0;
        assert!((1.0 / information.last_pivot() - woolf).abs() < 0.001);
        let term = |count: f64, of: f64| count * (count / of).ln();
        let likelihood = term(30.0, 40.0) + term(10.0, 40.0) + term(20.0, 110.0) + term(90.0, 110.0);
        assert!((fit.objective - likelihood).abs() < 0.001);
    }
}
