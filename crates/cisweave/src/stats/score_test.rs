//! Does one more feature raise the odds of being a case, given a fitted logistic model?
//!
//! A search asks this of rare features and small sets, far out in the tail, where the normal
//! approximation errs by orders of magnitude. [`NullModel::test`] therefore uses the double saddlepoint
//! approximation with a continuity correction (Skovgaard 1987), which tracks Fisher's exact test.

use std::sync::Arc;

use super::logistic::{Fit, Outcomes, Prior, Regression};
use super::{Cholesky, Design, PValue, tails};

/// A feature's non-zero values, each from 0 to 1, as (observation, value).
pub type Feature = [(usize, f64)];

/// A fitted model against which features are tested.
#[derive(Debug, Clone)]
pub struct NullModel<'a> {
    outcomes: &'a Outcomes,
    design: Arc<Design>,
    fit: Fit,
    information: Cholesky,
    /// The log odds ratio that a feature may have under the null hypothesis.
    leeway: f64,
}

/// A feature's log odds ratio.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Effect {
    /// The estimate.
    pub log_odds: f64,
    /// Its standard error.
    pub error: f64,
}

impl<'a> NullModel<'a> {
    /// Fits an intercept and `columns`, starting from the coefficients of a model with the same first
    /// columns. The columns should be of order 1: a weak prior keeps their coefficients finite.
    pub fn fit(outcomes: &'a Outcomes, columns: &[&[f64]], start: Option<&[f64]>) -> Self {
        let intercept = vec![1.0; outcomes.count()];
        let design = Design::new(outcomes.count(), &[&[&intercept[..]], columns].concat());
        let base_rate = [libm::log(outcomes.weight_of(true) / outcomes.weight_of(false))];
        Self::of_design(outcomes, Arc::new(design), None, start.unwrap_or(&base_rate))
    }

    fn of_design(outcomes: &'a Outcomes, design: Arc<Design>, dropped: Option<usize>, start: &[f64]) -> Self {
        let prior = |column: usize| match column {
            0 => Prior::FLAT,
            _ => Prior::with_deviation(if Some(column) == dropped { 1e-6 } else { 5.0 }),
        };
        let priors: Vec<Prior> = (0..design.columns()).map(prior).collect();
        let (fit, information) =
            Regression { outcomes, design: &design, priors: &priors, offset: None }.fit(start);
        Self { outcomes, design, fit, information, leeway: 0.0 }
    }

    /// This model less the column of one coefficient. The two share their predictors' memory.
    pub fn without(&self, coefficient: usize) -> Self {
        let mut start = self.fit.coefficients.clone();
        start[coefficient] = 0.0;
        Self::of_design(self.outcomes, self.design.clone(), Some(coefficient), &start)
    }

    /// Makes the tests ask whether a feature raises the odds by more than this factor.
    pub fn beyond(self, odds_ratio: f64) -> Self {
        Self { leeway: libm::log(odds_ratio), ..self }
    }

    /// The coefficients, residuals and variances.
    pub fn fitted(&self) -> &Fit {
        &self.fit
    }

    fn covariances(&self, feature: &Feature) -> Vec<f64> {
        self.design.sum_rows(feature.iter().map(|&(row, value)| (row, value * self.fit.variances[row])))
    }

    /// Roughly the normal deviate of [`test`](Self::test), in time that follows the feature's size.
    /// It is good for ranking, and allows for skew by Bennett's bound.
    pub fn rough_z(&self, feature: &Feature) -> f64 {
        let (mut score, mut variance, mut weight) = (0.0, 0.0, 0.0);
        for &(row, value) in feature {
            score += value * self.fit.residuals[row];
            variance += value * value * self.fit.variances[row];
            weight += value * value * self.outcomes.weights[row];
        }
        let free = variance - self.information.inverse_form(&self.covariances(feature));
        if free <= 1e-9 {
            return 0.0;
        }
        score -= self.leeway * free;
        if score <= 0.0 {
            return score / (free + 0.25).sqrt();
        }
        // The skew of a count is |1 − 2p|, and shrinks with the share of it that the model leaves free.
        let skew = ((1.0 - 4.0 * variance / weight).max(0.0).sqrt() * free / variance).max(0.01);
        let excess = skew * (score - 0.5).max(0.0) / free;
        (2.0 * free * ((1.0 + excess) * libm::log1p(excess) - excess)).max(0.0).sqrt() / skew
    }

    /// The intercept, the model's own best imitation of the feature, and the feature. The first two
    /// carry nearly all that refitting the whole model would change.
    fn local_columns(&self, feature: &Feature) -> [Vec<f64>; 3] {
        let imitation = self.design.times(&self.information.solve(&self.covariances(feature)));
        let mut values = vec![0.0; self.outcomes.count()];
        feature.iter().for_each(|&(row, value)| values[row] = value);
        [vec![1.0; values.len()], imitation, values]
    }

    /// The one-sided p-value that the feature raises the odds.
    pub fn test(&self, feature: &Feature) -> PValue {
        let mut offset = self.fit.log_odds.clone();
        feature.iter().for_each(|&(row, value)| offset[row] += self.leeway * value);
        test_last_column(self.outcomes, &self.local_columns(feature), &offset)
    }

    /// The feature's effect, under a prior that keeps it finite when only cases have the feature.
    pub fn effect(&self, feature: &Feature) -> Effect {
        let design = Design::new(self.outcomes.count(), &self.local_columns(feature));
        let priors = [Prior::FLAT, Prior::with_deviation(10.0), Prior::with_deviation(4.0)];
        let offset = Some(&self.fit.log_odds[..]);
        let (fit, information) =
            Regression { outcomes: self.outcomes, design: &design, priors: &priors, offset }.fit(&[]);
        Effect { log_odds: fit.coefficients[2], error: 1.0 / information.last_pivot().sqrt() }
    }
}

/// The chance of at least this many successes, in independent trials with these log odds plus `rise`.
pub fn test_successes(successes: Vec<bool>, log_odds: &[f64], rise: f64) -> PValue {
    let offset: Vec<f64> = log_odds.iter().map(|odds| odds + rise).collect();
    test_last_column(&Outcomes::independent(successes), &[vec![1.0; offset.len()]], &offset)
}

fn test_last_column(outcomes: &Outcomes, columns: &[Vec<f64>], offset: &[f64]) -> PValue {
    let (tested, given) = columns.split_last().expect("there is a column to test");
    let fit = |columns: &[Vec<f64>], priors: &[Prior], start: &[f64]| {
        let design = Design::new(outcomes.count(), columns);
        Regression { outcomes, design: &design, priors, offset: Some(offset) }.fit(start)
    };
    let mut priors = vec![Prior::FLAT; given.len()];
    let (without, information_without) = fit(given, &priors, &[]);

    let largest_step =
        tested.iter().zip(&outcomes.weights).map(|(value, weight)| value * weight).fold(0.0, f64::max);
    let handicap = largest_step / 2.0;
    if super::vectors::dot(tested, &without.residuals) <= handicap {
        return PValue::ONE;
    }
    priors.push(Prior { handicap, ..Prior::FLAT });
    let (with, information_with) = fit(columns, &priors, &without.coefficients);

    let root = (2.0 * (with.objective - without.objective)).max(0.0).sqrt();
    let ln_information = information_with.ln_determinant() - information_without.ln_determinant();
    let wald = with.coefficients[given.len()] * libm::exp(ln_information / 2.0);
    // Near zero the correction is 0/0, and no such p-value matters.
    tails::normal(if root < 1.0 { root } else { root + libm::log(wald / root) / root })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::logistic::probability;
    use crate::stats::random;

    #[test]
    fn tracks_fishers_exact_test_for_rare_features_and_small_sets() {
        let tables = [
            (3, 17, 0, 1500),
            (12, 17, 48, 1583),
            (17, 17, 320, 1583),
            (41, 375, 30, 1875),
            (900, 1700, 300, 2100),
        ];
        for (with, total, other_with, other_total) in tables {
            let outcomes = Outcomes::independent((0..total + other_total).map(|row| row < total).collect());
            let feature: Vec<_> = (0..with).chain(total..total + other_with).map(|row| (row, 1.0)).collect();
            let approximate = NullModel::fit(&outcomes, &[], None).test(&feature);
            let excess = approximate.ln() - tails::fisher(with, total, other_with, other_total).ln();
            assert!(
                (-0.3..1.6).contains(&excess),
                "{with}/{total} against {other_with}/{other_total}: {excess}"
            );
        }
    }

    #[test]
    fn a_confounder_in_the_model_explains_a_feature_away() {
        let mut random = random::stream(1, "confounder", 0);
        let confounder: Vec<f64> = (0..3000).map(|_| random.random_range(-2.0..2.0)).collect();
        let mut follows = |value: &f64| random.random_bool(probability(2.0 * value - 1.0));
        let outcomes = Outcomes::independent(confounder.iter().map(&mut follows).collect());
        let feature: Vec<_> =
            (0..3000).filter(|&row| follows(&confounder[row])).map(|row| (row, 1.0)).collect();
        assert!(NullModel::fit(&outcomes, &[], None).test(&feature).value() < 1e-100);
        let adjusted = NullModel::fit(&outcomes, &[&confounder], None);
        assert!(adjusted.test(&feature).value() > 0.01);
        assert!(adjusted.rough_z(&feature) < 2.5);
        assert!(adjusted.effect(&feature).log_odds.abs() < 0.3);
    }

    #[test]
    fn leeway_and_a_dropped_column_change_what_counts_as_an_effect() {
        // An odds ratio of 2.25, known closely.
        let outcomes = Outcomes::independent((0..20_000).map(|row| row < 10_000).collect());
        let feature: Vec<_> = (0..6000).chain(10_000..14_000).map(|row| (row, 1.0)).collect();
        let mut column = vec![0.0; 20_000];
        feature.iter().for_each(|&(row, value)| column[row] = value);
        let with_feature = NullModel::fit(&outcomes, &[&column], None);
        assert!(with_feature.test(&feature).value() > 0.1);
        assert!(with_feature.without(1).beyond(2.0).test(&feature).value() < 1e-4);
        assert!(with_feature.without(1).beyond(2.5).test(&feature).value() > 0.5);
    }

    #[test]
    fn successes_track_the_exact_poisson_binomial_tail() {
        let chances: Vec<f64> = (0..60).map(|trial| 0.02 + 0.005 * f64::from(trial)).collect();
        let mut exact = vec![1.0];
        for chance in &chances {
            let at = |count: usize| exact.get(count).copied().unwrap_or(0.0);
            exact = (0..=exact.len())
                .map(|count| at(count) * (1.0 - chance) + at(count.wrapping_sub(1)) * chance)
                .collect();
        }
        let log_odds: Vec<f64> = chances.iter().map(|chance| (chance / (1.0 - chance)).ln()).collect();
        for count in [16, 25, 40] {
            let approximate = test_successes((0..60).map(|trial| trial < count).collect(), &log_odds, 0.0);
            let excess = approximate.ln() - exact[count..].iter().sum::<f64>().ln();
            assert!((-0.05..0.4).contains(&excess), "{count}: {excess}");
        }
    }
}
