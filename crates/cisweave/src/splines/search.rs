//! The best hinge to multiply each parent by, for each predictor.

use rayon::prelude::*;

use super::basis::Span;
use super::branch::{Branch, Entering, Scratch};
use super::equation::Direction;
use super::fit::Fit;
use super::knots::Spacing;
use super::problem::{Hinge, Problem, Product};
use super::support::{Lane, Support, Table};

/// Branches that pass over one table while it is in cache.
const BATCH: usize = 16;

/// A hinge, and the fall in the residual sum of squares that it would bring.
#[derive(Debug, Clone, Copy)]
pub(super) struct Offer {
    pub hinge: Hinge,
    pub gain: f64,
}

impl Offer {
    fn of(branch: &Branch) -> Option<Self> {
        branch.best().map(|(hinge, gain)| Self { hinge, gain })
    }

    fn or_better(self, other: Self) -> Self {
        if other.gain > self.gain { other } else { self }
    }
}

/// A product in the model, which new mirrored pairs of hinges may multiply.
#[derive(Debug)]
pub(super) struct Parent {
    product: Product,
    support: Support,
    branches: Vec<Branch>,
    /// How many of the fit's changes the branches know of.
    seen: usize,
}

impl Parent {
    /// A bend is offered only if `min_new` of its variance is new to the model.
    pub fn new(fit: &Fit, product: Product, predictors: &[usize], spacing: Spacing, min_new: f64) -> Self {
        let support = Support::new(&fit.problem.column(&product), spacing);
        let branches =
            start(&fit.problem, fit.span(), &support, predictors, &[Entering::Pair], min_new, |all| all);
        Self { product, support, branches, seen: fit.changes.len() }
    }

    /// Offers any bend from now on.
    pub fn relax(&mut self) {
        self.branches.iter_mut().for_each(|branch| branch.demand(0.0));
    }

    /// Catches up with the fit, and returns the best pair.
    pub fn offer(&mut self, fit: &Fit) -> Option<Offer> {
        let changes = fit.changes[std::mem::replace(&mut self.seen, fit.changes.len())..].iter();
        let lanes: Vec<Lane> = changes
            .map(|axis| Lane { values: &axis.values, sign: axis.sign, pull: -axis.sign * axis.projection })
            .collect();
        let tables = Table::all(&self.support, &lanes);
        let offer = |scratch: &mut Scratch, branches: &mut [Branch]| {
            let offers = (0..branches.len()).filter_map(|at| {
                branches.get(at + 1).into_iter().for_each(Branch::prefetch);
                tables.iter().for_each(|table| branches[at].absorb(table, scratch));
                Offer::of(&branches[at])
            });
            offers.reduce(Offer::or_better)
        };
        let offers = self.branches.par_chunks_mut(2 * BATCH).map_init(Scratch::default, offer);
        offers.flatten_iter().reduce_with(Offer::or_better)
    }

    /// Offers this predictor no more.
    pub fn close(&mut self, predictor: usize) {
        self.branches.retain(|branch| branch.predictor != predictor);
    }

    /// The parent times a hinge.
    pub fn times(&self, hinge: Hinge) -> Product {
        [&self.product[..], &[hinge]].concat()
    }
}

/// The best single hinge of each predictor under one parent against any model, best first.
pub(super) fn offers(
    problem: &Problem,
    span: &Span,
    parent: &[Hinge],
    predictors: &[usize],
    spacing: Spacing,
) -> Vec<Offer> {
    let support = Support::new(&problem.column(parent), spacing);
    let best = |branches: Vec<Branch>| {
        let of_predictors = branches.chunk_by(|one, other| one.predictor == other.predictor);
        of_predictors.filter_map(|both| both.iter().filter_map(Offer::of).reduce(Offer::or_better)).collect()
    };
    let mut offers = start(
        problem,
        span,
        &support,
        predictors,
        &[Direction::Above, Direction::Below].map(Entering::One),
        0.0,
        best,
    );
    offers.sort_by(|one, other| other.gain.total_cmp(&one.gain));
    offers
}

/// Builds branches that know a whole model, and hands each batch to `finish`.
fn start<T: Send>(
    problem: &Problem,
    span: &Span,
    support: &Support,
    predictors: &[usize],
    kinds: &[Entering],
    min_new: f64,
    finish: impl Fn(Vec<Branch>) -> Vec<T> + Sync,
) -> Vec<T> {
    let axes = span.axes.iter().map(|axis| Lane { values: &axis.values, sign: axis.sign, pull: 0.0 });
    let lanes: Vec<Lane> = axes.chain([Lane { values: &span.residual, sign: 0.0, pull: 1.0 }]).collect();
    // Once only the intercept is taken out, the free part is the variance.
    let (intercept, others) = lanes.split_at(usize::from(min_new > 0.0));
    let [intercept, tables] = [intercept, others].map(|lanes| Table::all(support, lanes));
    let batch = |scratch: &mut Scratch, predictors: &[usize]| {
        let wanted = predictors.iter().flat_map(|&index| kinds.iter().map(move |&kind| (index, kind)));
        let branch = |(index, kind): (usize, Entering)| {
            Branch::new(index, problem.predictors[index], support, kind, scratch)
        };
        let mut branches: Vec<Branch> = wanted.filter_map(branch).collect();
        for table in &intercept {
            for branch in &mut branches {
                branch.absorb(table, scratch);
                branch.demand(min_new);
            }
        }
        for table in &tables {
            branches.iter_mut().for_each(|branch| branch.absorb(table, scratch));
        }
        finish(branches)
    };
    predictors.par_chunks(BATCH).map_init(Scratch::default, batch).flatten_iter().collect()
}
