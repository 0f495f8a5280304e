//! The score above which a candidate is likelier to come from the foreground.

use super::findings::ratio;
use super::greedy::Holder;

/// Thresholds are tried this many to a unit of score.
const STEPS_PER_UNIT: f64 = 10.0;

/// The threshold with the best posterior odds among the training `candidates`, each with its score. It is
/// sought from the controls' lowest score to their mean plus so many standard `deviations`, and ties go to the lowest.
pub(super) fn fit(mut candidates: Vec<(f64, Holder)>, deviations: f64) -> f64 {
    candidates.sort_by(|one, other| one.0.total_cmp(&other.0));
    let controls: Vec<f64> =
        candidates.iter().filter(|(_, holder)| holder.side == 1).map(|&(score, _)| score).collect();
    let Some(&lowest) = controls.first() else { return candidates.first().map_or(0.0, |&(score, _)| score) };
    let (mean, deviation) = mean_and_deviation(&controls);

    // The masses of the candidates from each one up.
    let mut tails = vec![[0.0; 2]; candidates.len() + 1];
    for (index, (_, holder)) in candidates.iter().enumerate().rev() {
        tails[index] = tails[index + 1];
        tails[index][holder.side] += holder.mass;
    }
    let odds = |threshold: f64| ratio(tails[candidates.partition_point(|&(score, _)| score < threshold)]);
    let thresholds = (1u32..).map(|step| lowest + f64::from(step) / STEPS_PER_UNIT);
    let better = |best: (f64, f64), threshold: f64| {
        Some((threshold, odds(threshold))).filter(|new| new.1 > best.1).unwrap_or(best)
    };
    thresholds
        .take_while(|&threshold| threshold <= mean + deviations * deviation)
        .fold((lowest, odds(lowest)), better)
        .0
}

/// The mean and the sample standard deviation, which is 0 for one value.
pub(super) fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let (mean, squares) = crate::stats::mean_and_squares(values.iter().copied());
    (mean, (squares / (values.len().max(2) - 1) as f64).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn threshold(foreground: &[f64], controls: &[f64]) -> f64 {
        let side = |scores: &[f64], side| {
            scores.iter().map(|&score| (score, Holder { sequence: 0, side, mass: 1.0 })).collect::<Vec<_>>()
        };
        fit([side(foreground, 0), side(controls, 1)].concat(), 1.0)
    }

    #[test]
    fn it_is_the_lowest_step_with_the_best_odds_within_the_controls_range() {
        // The controls' mean plus a deviation is 16.3, so the perfect threshold above 20 is out of range.
        assert_eq!(threshold(&[5.0, 15.0, 25.0, 30.0], &[5.0, 5.0, 5.0, 20.0]), 5.1);
        assert_eq!(threshold(&[5.0, 5.0, 5.0, 30.0], &[5.0, 9.0, 9.0, 9.0]), 9.1);
        assert_eq!(threshold(&[5.0, 5.0, 5.0], &[5.0, 9.0]), 5.0);
        assert_eq!(threshold(&[7.0, 6.0], &[]), 6.0);
    }
}
