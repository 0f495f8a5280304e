//! Every knot of one predictor under one parent, kept up to date as a model changes.
//!
//! What a column `c` would gain is `(c·r)² / (c·c − Σ (c·q)²)`, for the residual `r` and the model's
//! axes `q`. One pass down the sorted rows gives `c·q` for the hinges of every knot, from two running
//! sums. The sums over axes are kept, so a step costs one pass for its own new axes and nothing for the
//! old ones. Several axes go through a pass together, one to a vector lane.
//!
//! A mirrored pair of hinges fits what one of them and a straight line do, if their parent is in the model.

use fearless_simd::{dispatch, f64x2, f64x8, prelude::*};
use fearless_simd_macros::simd;
use prefetch_index::prefetch_index;

use super::equation::Direction;
use super::problem::{Entry, Hinge, Predictor};
use super::support::{Layout, Support, Table, WIDE};
use crate::runtime::simd;

/// Each hinge's square is overstated by this share, so that one which the model holds gains nothing.
const RIDGE: f64 = 1e-9;

/// What would enter a model at a knot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Entering {
    Pair,
    One(Direction),
}

/// Working space, reused from branch to branch.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    layout: Layout,
    /// For each block of knots and each lane, `c·v`.
    products: Vec<[[f64; WIDE]; WIDE]>,
}

/// What is known of the hinges of several knots.
#[derive(Debug, Clone, Copy)]
struct Block {
    /// `c·r`.
    pull: [f64; WIDE],
    /// The square of the part that the model cannot fit.
    free: [f64; WIDE],
    /// The product of that part with the same of the last knot, which for a pair is the straight line.
    shared: [f64; WIDE],
}

#[derive(Debug)]
pub(super) struct Branch {
    pub predictor: usize,
    entering: Entering,
    /// As in a [`Layout`].
    entries: Vec<Entry>,
    knots: Vec<(u32, f32)>,
    blocks: Vec<Block>,
    /// For each block, the `free` below which a hinge is too like the model to be offered while that is small.
    floors: Vec<[f64; WIDE]>,
}

impl Branch {
    /// The hinges against an empty model with no response. `None` if no knot is allowed.
    pub fn new(
        index: usize,
        predictor: &Predictor,
        support: &Support,
        entering: Entering,
        scratch: &mut Scratch,
    ) -> Option<Self> {
        let layout = &mut scratch.layout;
        support.lay_out(predictor, entering.direction(), entering == Entering::Pair, layout).then_some(())?;
        let &(count, lowest) = layout.knots.last()?;
        let (entries, knots) = (layout.entries[..count as usize].to_vec(), layout.knots.clone());
        let spare = Block { pull: [0.0; WIDE], free: [1.0; WIDE], shared: [0.0; WIDE] };
        let mut blocks = vec![spare; knots.len().div_ceil(WIDE)];
        // Distances from the end lose no digits on a short slope.
        let origin = f64::from(entries[0].value);
        let (mut moments, mut done, line) = ([0.0; 3], 0, f64::from(lowest) - origin);
        for (at, &(rank, knot)) in knots.iter().enumerate() {
            for entry in &entries[done..rank as usize] {
                let parent = support.values[entry.row as usize];
                let both = parent * (f64::from(entry.value) - origin);
                moments =
                    [moments[0] + parent * parent, moments[1] + parent * both, moments[2] + both * both];
            }
            done = rank as usize;
            let knot = f64::from(knot) - origin;
            let times = |other: f64| moments[2] - (knot + other) * moments[1] + knot * other * moments[0];
            let block = &mut blocks[at / WIDE];
            (block.free[at % WIDE], block.shared[at % WIDE]) = (times(knot) * (1.0 + RIDGE), times(line));
        }
        Some(Self { predictor: index, entering, entries, knots, blocks, floors: Vec::new() })
    }

    pub fn absorb(&mut self, table: &Table, scratch: &mut Scratch) {
        scratch.products.resize(scratch.products.len().max(self.blocks.len()), [[0.0; WIDE]; WIDE]);
        dispatch!(simd::level(), simd => absorb(simd, self, table, &mut scratch.products));
    }

    /// Asks for its memory ahead of use, since all branches together outgrow the cache.
    pub fn prefetch(&self) {
        fn each_line<T>(values: &[T]) {
            (0..values.len()).step_by(64 / size_of::<T>()).for_each(|at| prefetch_index(values, at));
        }
        each_line(&self.entries);
        each_line(&self.knots);
        self.blocks.iter().for_each(|block| {
            [&block.pull, &block.free, &block.shared].into_iter().for_each(|own| each_line(own))
        });
    }

    /// Offers only hinges that keep this share of their present free part. Zero lifts the rule.
    pub fn demand(&mut self, share: f64) {
        let floors = self.blocks.iter().map(|block| block.free.map(|free| share * free));
        self.floors = if share > 0.0 { floors.collect() } else { Vec::new() };
    }

    /// The best hinge, and the fall in the residual sum of squares that it would bring.
    pub fn best(&self) -> Option<(Hinge, f64)> {
        let (at, gain) = dispatch!(simd::level(), simd => best(simd, self));
        let direction = self.entering.direction();
        let knot = self.knots[at].1 * direction.sign() as f32;
        (gain > 0.0).then_some((Hinge { predictor: self.predictor, knot, direction }, gain))
    }
}

impl Entering {
    fn direction(self) -> Direction {
        if let Self::One(direction) = self { direction } else { Direction::Above }
    }
}

#[simd]
fn absorb<S: Simd>(simd: S, branch: &mut Branch, table: &Table, products: &mut [[[f64; WIDE]; WIDE]]) {
    let last = match table.width {
        2 => sweep::<S, f64x2<S>, 2>(simd, branch, table, products),
        _ => sweep::<S, f64x8<S>, WIDE>(simd, branch, table, products),
    };
    for (block, products) in branch.blocks.iter_mut().zip(&*products) {
        let mut pull = f64x8::from_slice(simd, &block.pull);
        let mut free = f64x8::from_slice(simd, &block.free);
        let mut shared = f64x8::from_slice(simd, &block.shared);
        for ((lane, products), &last) in table.lanes.iter().zip(products).zip(&last) {
            let products = f64x8::from_slice(simd, products);
            let signed = products * f64x8::splat(simd, lane.sign);
            pull += products * f64x8::splat(simd, lane.pull);
            free -= signed * products;
            shared -= signed * f64x8::splat(simd, last);
        }
        *block = Block { pull: pull.to_array(), free: free.to_array(), shared: shared.to_array() };
    }
}

/// Writes `c·v` for each hinge and lane, and returns those of the last hinge.
#[inline(always)]
fn sweep<S: Simd, V: SimdFloat<S, Element = f64>, const LANES: usize>(
    simd: S,
    branch: &Branch,
    table: &Table,
    products: &mut [[[f64; WIDE]; WIDE]],
) -> [f64; WIDE] {
    let (rows, zero) = (table.rows::<LANES>(), V::splat(simd, 0.0));
    let (mut sum, mut moment, mut product, mut done) = (zero, zero, zero, 0);
    products[branch.blocks.len() - 1][..LANES].fill([0.0; WIDE]);
    for (knots, products) in branch.knots.chunks(WIDE).zip(products) {
        for (at, &(rank, knot)) in (0..WIDE).zip(knots) {
            for entry in &branch.entries[done..rank as usize] {
                let row = V::from_slice(simd, &rows[entry.row as usize]);
                sum += row;
                moment += row * V::splat(simd, f64::from(entry.value));
            }
            done = rank as usize;
            product = moment - sum * V::splat(simd, f64::from(knot));
            for (products, &product) in products.iter_mut().zip(product.as_slice()) {
                products[at] = product;
            }
        }
    }
    let mut last = [0.0; WIDE];
    last[..LANES].copy_from_slice(product.as_slice());
    last
}

/// The first of the knots with the highest gain.
#[simd]
fn best<S: Simd>(simd: S, branch: &Branch) -> (usize, f64) {
    let (line, at) = (&branch.blocks[branch.blocks.len() - 1], (branch.knots.len() - 1) % WIDE);
    let inverse = if branch.entering == Entering::Pair { line.free[at].recip() } else { 0.0 };
    let (line_gain, slope) =
        (line.pull[at] * line.pull[at] * inverse, f64x8::splat(simd, line.pull[at] * inverse));
    let (mut records, mut places) = (f64x8::splat(simd, -1.0), f64x8::splat(simd, 0.0));
    for (block, place) in branch.blocks.iter().zip(0u32..) {
        let shared = f64x8::from_slice(simd, &block.shared);
        let pull = f64x8::from_slice(simd, &block.pull) - shared * slope;
        let free = f64x8::from_slice(simd, &block.free) - shared * shared * f64x8::splat(simd, inverse);
        let gains = pull * pull / free;
        let floors = f64x8::from_slice(simd, branch.floors.get(place as usize).unwrap_or(&[0.0; WIDE]));
        let is_better = gains.simd_gt(records) & free.simd_gt(floors);
        records = is_better.select(gains, records);
        places = is_better.select(f64x8::splat(simd, f64::from(place)), places);
    }
    let mut best = (0, -1.0);
    for (lane, (&record, &place)) in records.as_slice().iter().zip(places.as_slice()).enumerate() {
        let at = WIDE * place as usize + lane;
        if record > best.1 || record == best.1 && at < best.0 {
            best = (at, record);
        }
    }
    if best.1 > 0.0 { (best.0, line_gain + best.1) } else { (branch.knots.len() - 1, line_gain) }
}
