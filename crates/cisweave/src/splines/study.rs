//! Every condition, fitted to all its rows and checked on held-out ones.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::de_novo::Source;
use super::equation::{Equation, Term};
use super::learning::{Learned, Learner, Supported};
use super::problem::{Predictor, Problem};
use super::ridge::Ridge;
use super::screen::Screened;
use super::settings::Settings;
use super::variable::{Subjects, Variable};
use super::{folds, selection};
use crate::dataset::Trait;
use crate::runtime::Progress;
use crate::stats::PValue;
use crate::{Error, Result};

/// The most rows times variables. Each takes 12 bytes.
const MAX_CELLS: usize = 250_000_000;
/// The most rows times variables times terms when MARS sees every variable. Each takes up to about 4 bytes.
const MAX_EXHAUSTIVE_CELLS: usize = 1_000_000_000;

/// What is the same for every condition.
#[derive(Debug, Clone, Copy)]
pub struct Study<'a> {
    /// The rows to fit.
    pub subjects: Subjects<'a>,
    /// The motifs or features to try.
    pub variables: &'a [Variable],
    /// Related rows have the same number, which is below the number of rows.
    pub groups: &'a [usize],
    /// How to search.
    pub settings: &'a Settings,
    /// The seed of the folds.
    pub seed: u64,
}

/// What was found for one condition.
#[derive(Debug, Clone, PartialEq)]
pub struct Regression {
    /// The model of all rows.
    pub equation: Equation,
    /// Its motif or feature terms that passed their test, the surest first.
    pub findings: Vec<Finding>,
    /// Each variable on its own, best first.
    pub screen: Vec<Screened>,
    /// How much it explains.
    pub performance: Performance,
    /// Its prediction for each row.
    pub fitted: Vec<f64>,
    /// Each row's fold, and its prediction by the model that did not see it. Empty without folds.
    pub held_out: Vec<(usize, f64)>,
}

/// A term that is reported.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// The term.
    pub term: Term,
    /// By default corrected for the whole search; as published, the F-test's false discovery rate.
    pub p_adjusted: PValue,
    /// The reduction in variance that the model would lose without it, in percent.
    pub riv: f64,
    /// How the folds agree.
    pub stability: Stability,
}

/// How a term fared in the folds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stability {
    /// The folds whose model has a term of the same families.
    pub chosen: usize,
    /// For each spline, its lowest and highest knot in those folds. Empty if there are none.
    pub knots: Vec<[f32; 2]>,
}

/// Reductions in variance, in percent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    /// The rows with a value.
    pub rows: usize,
    /// On the rows that the model was fitted to.
    pub training: f64,
    /// On rows that it was not, if there were folds.
    pub held_out: Option<HeldOut>,
    /// The penalty and the GCV, if they pruned the model.
    pub gcv: Option<(f64, f64)>,
}

/// Reductions in the variance of held-out rows, in percent.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HeldOut {
    /// By the whole procedure.
    pub splines: f64,
    /// By composition alone.
    pub composition: f64,
    /// By composition and ridge regression on every score, at the penalty that does best.
    pub ridge: f64,
}

/// A model, and for a fold the predictions of composition and of each ridge penalty.
type Trial = (Learned, Vec<Vec<f64>>);

impl Study<'_> {
    /// Fits each response, which has a value or NaN for each row.
    pub fn regress(&self, responses: &[Vec<f64>]) -> Result<Vec<Regression>> {
        self.check_size()?;
        let Self { settings, seed, groups, .. } = *self;
        let (aspects, letters) = match self.subjects {
            Subjects::Sequences(letters, scoring) => {
                (&[Trait::Gc, Trait::Cpg, Trait::Length][..], Some((letters, scoring)))
            }
            Subjects::Features(_) => (&[][..], None),
        };
        let progress = Progress::new("Fitting", responses.len() * (settings.folds + 1));
        let variables =
            aspects.iter().map(|&aspect| Variable::Composition(aspect)).chain(self.variables.iter().cloned());
        let mut predictors = Predictor::all(variables.collect(), self.subjects);
        predictors.retain(|predictor| predictor.quantile(0.0) > predictor.quantile(1.0));
        let ridge = Ridge::new(if settings.folds > 0 { &predictors } else { &[] });
        let predictors: Vec<&Predictor> = predictors.iter().collect();
        let fold_of = folds::assign(groups, settings.folds.max(1), seed, "folds");

        let regression = |(condition, response): (usize, &Vec<f64>)| {
            let (roots, prefix) = (self.roots(response), format!("denovo{}.", condition + 1));
            let whole = Problem { predictors: &predictors, response, roots: &roots, groups };
            let source = letters.map(|(letters, scoring)| Source { letters, scoring, prefix: &prefix });
            let trial = |fold: Option<usize>| {
                let roots = whole.roots_where(|row| Some(fold_of[row]) != fold);
                let composition = selection::composition(Problem { roots: &roots, ..whole });
                let de_novo = source.filter(|_| settings.de_novo);
                let learner = Learner {
                    settings,
                    seed,
                    conditions: responses.len(),
                    de_novo,
                    keeps_screen: fold.is_none(),
                };
                let baselines =
                    fold.map(|_| [vec![composition.predictions()], ridge.predictions(&composition)].concat());
                let learned = learner.learn(&composition);
                progress.advance(1);
                (learned, baselines.unwrap_or_default())
            };
            let folds: Vec<Option<usize>> =
                std::iter::once(None).chain((0..settings.folds).map(Some)).collect();
            let mut trials: Vec<Trial> = self.each(folds, trial);
            Regression::of(trials.remove(0).0, &trials, response, &fold_of)
        };
        Ok(self.each(responses.iter().enumerate().collect(), regression))
    }

    /// Exhaustive searches take turns, since each is large and keeps every thread busy.
    fn each<Task: Send, Done: Send>(
        &self,
        tasks: Vec<Task>,
        work: impl Fn(Task) -> Done + Send + Sync,
    ) -> Vec<Done> {
        match self.settings.is_exhaustive() {
            true => tasks.into_iter().map(work).collect(),
            false => tasks.into_par_iter().with_max_len(1).map(work).collect(),
        }
    }

    /// By default a group of related rows weighs as much as one.
    fn roots(&self, response: &[f64]) -> Vec<f64> {
        let mut sizes = vec![0.0f64; response.len()];
        response
            .iter()
            .zip(self.groups)
            .filter(|(value, _)| !value.is_nan())
            .for_each(|(_, &group)| sizes[group] += 1.0);
        let root = |(value, &group): (&f64, &usize)| match (value.is_nan(), self.settings.as_published) {
            (true, _) => 0.0,
            (false, true) => 1.0,
            (false, false) => sizes[group].sqrt().recip(),
        };
        response.iter().zip(self.groups).map(root).collect()
    }

    fn check_size(&self) -> Result<()> {
        let (rows, variables) = (self.subjects.count(), self.variables.len());
        let fault = if rows * variables > MAX_CELLS {
            format!("is more than the limit of {MAX_CELLS}; use --top-variable or a smaller library")
        } else if self.settings.is_exhaustive()
            && rows * variables * self.settings.max_terms > MAX_EXHAUSTIVE_CELLS
        {
            format!(
                "times --max-terms is more than {MAX_EXHAUSTIVE_CELLS}, the limit for MARS with --no-screen"
            )
        } else {
            return Ok(());
        };
        Err(Error::usage(format!("{rows} rows times {variables} motifs or features {fault}")))
    }
}

impl Regression {
    fn of(whole: Learned, folds: &[Trial], response: &[f64], fold_of: &[usize]) -> Self {
        let pooled = |predictions: &dyn Fn(&Trial) -> &Vec<f64>| {
            fold_of.iter().enumerate().map(|(row, &fold)| predictions(&folds[fold])[row]).collect::<Vec<_>>()
        };
        let predictions = if folds.is_empty() { Vec::new() } else { pooled(&|trial| &trial.0.predictions) };
        let baseline = |index: usize| riv(response, &pooled(&|trial| &trial.1[index]));
        let held_out = folds.first().map(|(_, baselines)| HeldOut {
            splines: riv(response, &predictions),
            composition: baseline(0),
            ridge: (1..baselines.len()).map(baseline).fold(f64::MIN, f64::max),
        });
        let rows = response.iter().filter(|value| !value.is_nan()).count();
        let finding = |found: &Supported| Finding {
            term: whole.equation.terms[found.term].clone(),
            p_adjusted: found.p_adjusted,
            riv: found.riv,
            stability: stability(&whole.equation.terms[found.term], found, folds),
        };
        Self {
            findings: whole.supported.iter().map(finding).collect(),
            performance: Performance {
                rows,
                training: riv(response, &whole.predictions),
                held_out,
                gcv: whole.gcv,
            },
            held_out: fold_of.iter().copied().zip(predictions).collect(),
            equation: whole.equation,
            screen: whole.screen,
            fitted: whole.predictions,
        }
    }
}

/// The paper's reduction in variance, in percent, over the rows that have a value.
fn riv(response: &[f64], predictions: &[f64]) -> f64 {
    let squares = |values: Vec<f64>| crate::stats::mean_and_squares(values.iter().copied()).1;
    let pairs = || response.iter().zip(predictions).filter(|(value, _)| !value.is_nan());
    100.0
        * (1.0
            - squares(pairs().map(|(y, fitted)| y - fitted).collect())
                / squares(pairs().map(|(y, _)| *y).collect()))
}

/// A fold may take another matrix of the family. Its knot then counts as the score with as many rows above it.
fn stability(term: &Term, found: &Supported, folds: &[Trial]) -> Stability {
    let knots_in = |(fold, _): &Trial| {
        let knots_of = |theirs: &Supported| {
            let splines = &fold.equation.terms[theirs.term].splines;
            let knot = |(ours, (quantiles, share)): (&super::Spline, &(Vec<f32>, f64))| {
                let at = splines.iter().position(|spline| spline.variable.resembles(&ours.variable))?;
                let (is_same, their_share) = (splines[at].variable == ours.variable, theirs.knots[at].1);
                let knot = if is_same {
                    splines[at].knot
                } else {
                    quantiles[(1000.0 * their_share).round() as usize]
                };
                Some((knot, (their_share - share).abs()))
            };
            let knots: Vec<_> = term.splines.iter().zip(&found.knots).map(knot).collect::<Option<_>>()?;
            (knots.len() == splines.len()).then_some(knots)
        };
        fold.supported
            .iter()
            .filter_map(knots_of)
            .min_by_key(|knots| knots.iter().map(|knot| knot.1).sum::<f64>().to_bits())
    };
    let chosen: Vec<_> = folds.iter().filter_map(knots_in).collect();
    let range = |at: usize| {
        Some([f32::min, f32::max].map(|end| chosen.iter().map(|knots| knots[at].0).fold(f32::NAN, end)))
            .filter(|_| !chosen.is_empty())
    };
    Stability { chosen: chosen.len(), knots: (0..term.splines.len()).filter_map(range).collect() }
}
