//! Many ridge logistic regressions on one wide matrix, such as those of a cross-validation.
//!
//! Each is solved by L-BFGS (Nocedal 1980). They take their steps together, so that one pass over the
//! matrix serves them all.

mod matrix;

use std::collections::VecDeque;

use rayon::prelude::*;

pub use self::matrix::Matrix;
use super::Design;
use super::logistic::{Fit, Outcomes, Regression};
use super::vectors::dot;
use crate::runtime::Progress;

const MEMORY: usize = 10;
const MAX_STEPS: usize = 200;
/// A fit is done when a step gains less than this in log likelihood.
const TOLERANCE: f64 = 2e-3;

/// One regression.
#[derive(Debug, Clone)]
pub struct Task<'a> {
    /// The labels, of both kinds. A row of no weight is scored but not learned from.
    pub outcomes: &'a Outcomes,
    /// The standard deviation of each coefficient's normal prior. Zero leaves a column out.
    pub deviations: Vec<f64>,
}

/// A fitted regression.
#[derive(Debug, Clone)]
pub struct Solution {
    /// One for each column.
    pub coefficients: Vec<f64>,
    /// Each row's log odds, less those of the labels' own proportion.
    pub scores: Vec<f64>,
    /// `weight × (label − probability)`.
    pub residuals: Vec<f64>,
}

/// The log odds of a case, knowing nothing about it.
pub fn base_rate(outcomes: &Outcomes) -> f64 {
    libm::log(outcomes.weight_of(true) / outcomes.weight_of(false))
}

/// The likelihood and residuals at given log odds.
pub fn likelihood(outcomes: &Outcomes, log_odds: &[f64]) -> Fit {
    let design = Design::new::<Vec<f64>>(outcomes.count(), &[]);
    Regression { outcomes, design: &design, priors: &[], offset: Some(log_odds) }.at(Vec::new())
}

/// Solves each task. None is affected by the others.
pub fn solve(matrix: &Matrix, tasks: &[Task]) -> Vec<Solution> {
    let mut climbs: Vec<Climb> = tasks.par_iter().map(|task| Climb::new(matrix, task)).collect();
    let progress = Progress::counting("steps of fitting");
    for _ in 0..MAX_STEPS {
        let mut open: Vec<&mut Climb> = climbs.iter_mut().filter(|climb| !climb.is_done).collect();
        if open.is_empty() {
            break;
        }
        let residuals: Vec<&[f64]> = open.iter().map(|climb| &climb.fit.residuals[..]).collect();
        let slopes = matrix.transposed_times(&residuals);
        let directions: Vec<Vec<f64>> =
            open.par_iter_mut().zip(slopes).map(|(climb, slopes)| climb.direction(slopes)).collect();
        let changes = matrix.times(&directions.iter().map(Vec::as_slice).collect::<Vec<_>>());
        (&mut open, directions, changes)
            .into_par_iter()
            .for_each(|(climb, direction, change)| climb.step(&direction, &change));
        progress.advance(1);
    }
    climbs.into_iter().map(Climb::finish).collect()
}

fn plus(vector: &[f64], times: f64, other: &[f64]) -> Vec<f64> {
    vector.iter().zip(other).map(|(value, other)| value + times * other).collect()
}

fn scaled(vector: &[f64], scales: &[f64]) -> Vec<f64> {
    vector.iter().zip(scales).map(|(value, scale)| value * scale).collect()
}

/// One task under way.
struct Climb<'a> {
    outcomes: &'a Outcomes,
    precisions: Vec<f64>,
    /// One over each coefficient's own curvature, or zero to leave it out.
    reaches: Vec<f64>,
    coefficients: Vec<f64>,
    fit: Fit,
    gradient: Vec<f64>,
    last_step: Option<Vec<f64>>,
    /// Recent steps, the fall of the gradient over each, and the product of the two.
    history: VecDeque<(Vec<f64>, Vec<f64>, f64)>,
    is_done: bool,
}

impl<'a> Climb<'a> {
    fn new(matrix: &Matrix, Task { outcomes, deviations }: &Task<'a>) -> Self {
        let fit = likelihood(outcomes, &vec![base_rate(outcomes); outcomes.count()]);
        let variance = fit.variances.iter().sum::<f64>() / outcomes.count() as f64;
        let reach = |(deviation, square): (&f64, &f64)| {
            deviation * deviation / (1.0 + deviation * deviation * variance * square)
        };
        let precision = |&deviation: &f64| if deviation > 0.0 { 1.0 / (deviation * deviation) } else { 0.0 };
        Self {
            outcomes,
            precisions: deviations.iter().map(precision).collect(),
            reaches: deviations.iter().zip(&matrix.squares).map(reach).collect(),
            coefficients: vec![0.0; deviations.len()],
            fit,
            gradient: Vec::new(),
            last_step: None,
            history: VecDeque::new(),
            is_done: false,
        }
    }

    /// Where to go next, given the slopes of the likelihood.
    fn direction(&mut self, slopes: Vec<f64>) -> Vec<f64> {
        let gradient = plus(&slopes, -1.0, &scaled(&self.coefficients, &self.precisions));
        if let Some(step) = self.last_step.take() {
            let fall = plus(&self.gradient, -1.0, &gradient);
            let curvature = dot(&step, &fall);
            if curvature > 0.0 {
                self.history.truncate(MEMORY - 1);
                self.history.push_front((step, fall, curvature));
            }
        }
        self.gradient.clone_from(&gradient);
        let (mut direction, mut shares) = (gradient, Vec::new());
        for (step, fall, curvature) in &self.history {
            let share = dot(step, &direction) / curvature;
            direction = plus(&direction, -share, fall);
            shares.push(share);
        }
        let size = self
            .history
            .front()
            .map_or(1.0, |(_, fall, curvature)| curvature / dot(fall, &scaled(fall, &self.reaches)));
        direction = direction.iter().zip(&self.reaches).map(|(value, reach)| size * value * reach).collect();
        for ((step, fall, curvature), share) in self.history.iter().zip(shares).rev() {
            direction = plus(&direction, share - dot(fall, &direction) / curvature, step);
        }
        direction
    }

    fn objective(&self, coefficients: &[f64], fit: &Fit) -> f64 {
        fit.objective - dot(coefficients, &scaled(coefficients, &self.precisions)) / 2.0
    }

    /// Takes Newton's step along a direction that changes the log odds by `change`, cut back until it gains.
    fn step(&mut self, direction: &[f64], change: &[f64]) {
        let curvature = dot(change, &scaled(change, &self.fit.variances))
            + dot(direction, &scaled(direction, &self.precisions));
        let before = self.objective(&self.coefficients, &self.fit);
        let mut length = dot(direction, &self.gradient) / curvature;
        self.is_done = true;
        for _ in 0..12 {
            let coefficients = plus(&self.coefficients, length, direction);
            let fit = likelihood(self.outcomes, &plus(&self.fit.log_odds, length, change));
            let gain = self.objective(&coefficients, &fit) - before;
            if gain > 0.0 {
                self.is_done = gain < TOLERANCE;
                self.last_step = Some(plus(&coefficients, -1.0, &self.coefficients));
                (self.coefficients, self.fit) = (coefficients, fit);
                return;
            }
            length /= 3.0;
        }
    }

    fn finish(self) -> Solution {
        let base_rate = base_rate(self.outcomes);
        let scores = self.fit.log_odds.iter().map(|odds| odds - base_rate).collect();
        Solution { coefficients: self.coefficients, scores, residuals: self.fit.residuals }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::stats::logistic::{Prior, probability};
    use crate::stats::random;

    #[test]
    fn each_of_many_tasks_agrees_with_newtons_method() {
        let (rows, random) = (301, &mut random::stream(1, "ridge", 0));
        let mut columns: Vec<Vec<f32>> =
            (0..9).map(|_| (0..rows).map(|_| random.random_range(-1.0..2.0)).collect()).collect();
        columns[0].fill(1.0);
        let label =
            |row: usize| random.random_bool(probability(f64::from(columns[1][row] - columns[2][row])));
        let labels: Vec<bool> = (0..rows).map(label).collect();
        let weights = |task: usize| (0..rows).map(|row| f64::from(row % 20 != task)).collect();
        let outcomes: Vec<_> =
            (0..19).map(|task| Outcomes { labels: labels.clone(), weights: weights(task) }).collect();
        let deviations = |task: usize| (0..9).map(|column| 0.2 * ((task + column) % 7) as f64).collect();
        let tasks: Vec<_> =
            (0..19).map(|task| Task { outcomes: &outcomes[task], deviations: deviations(task) }).collect();

        let wide: Vec<Vec<f64>> = columns.iter().map(|own| own.iter().map(|&x| x.into()).collect()).collect();
        let (design, matrix) = (Design::new(rows, &wide), Matrix::new(rows, &columns));
        let solutions = solve(&matrix, &tasks);
        for (Task { outcomes, deviations }, found) in tasks.iter().zip(&solutions) {
            let priors: Vec<_> = deviations.iter().map(|own| Prior::with_deviation(own.max(1e-6))).collect();
            let offset = vec![base_rate(outcomes); rows];
            let (exact, _) =
                Regression { outcomes, design: &design, priors: &priors, offset: Some(&offset) }.fit(&[]);
            let errors = plus(&found.coefficients, -1.0, &exact.coefficients);
            assert!(errors.iter().all(|error| error.abs() < 0.01), "{errors:?}");
        }
        assert_eq!(solve(&matrix, &tasks[17..18])[0].scores, solutions[17].scores);
    }
}
