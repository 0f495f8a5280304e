//! The forward recursion over all modules of a sequence, and the backward draw of one.
//!
//! Level `k` holds, for each motif and start, the summed weight of the ways to place `k` sites before it. Each
//! level is scaled to a total of 1. A sequence costs length × sites × motifs, and times motifs again with
//! neighbour preferences.

use std::cell::{OnceCell, RefCell};
use std::ops::{Range, RangeInclusive};

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rand::RngExt;

use super::kernels::{self, LANES, MAX_GAP, STEP};
use super::parameters::{Grammar, Odds};
use super::track::Track;
use crate::dna::Strand;
use crate::runtime::simd::{self, Level};
use crate::stats::random::Stream;

/// The most motifs of a model.
pub const MAX_MOTIFS: usize = 12;
/// A level with less than this in all is empty.
const MIN_TOTAL: f32 = 1e-35;

/// One site of a module.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    pub start: usize,
    pub motif: usize,
    pub strand: Strand,
}

/// Rows of one length that start on cache lines, after a margin. They hold finite numbers, often stale ones.
#[derive(Debug, Default)]
struct Rows {
    values: Vec<f32>,
    first: usize,
    stride: usize,
}

impl Rows {
    fn shape(&mut self, rows: usize, stride: usize) {
        let needed = LANES + STEP + rows * stride;
        if self.values.len() < needed {
            self.values = vec![0.0; needed];
        }
        (self.first, self.stride) = (self.values.as_ptr().align_offset(64).min(LANES) + STEP, stride);
    }

    /// A row, with each value moved `shift` places on.
    fn shifted(&self, row: usize, shift: usize) -> &[f32] {
        &self.values[self.first + row * self.stride - shift..][..self.stride]
    }

    fn rows(&mut self, rows: Range<usize>) -> &mut [f32] {
        &mut self.values[self.first + rows.start * self.stride..self.first + rows.end * self.stride]
    }
}

/// The tables of one sequence.
#[derive(Debug)]
pub(super) struct Lattice {
    pub level: Level,
    widths: Vec<usize>,
    /// Each motif's likelihood ratio, by the site's end.
    ratios: Rows,
    /// A row of ones, and then each level's rows: one per motif with neighbour preferences, and else one.
    before: Rows,
    ends: Rows,
    /// For each number of sites from 0, the logarithm of the summed weight of all such modules.
    ln_totals: Vec<f64>,
    /// For each level, each motif's weights as the last site. Many draws share them.
    last_sites: Vec<OnceCell<[[f32; LANES]; MAX_MOTIFS]>>,
}

thread_local!(static LATTICE: RefCell<Lattice> = RefCell::new(Lattice::new(simd::level())));

impl Lattice {
    pub fn new(level: Level) -> Self {
        let [ratios, before, ends] = Default::default();
        Self {
            level,
            widths: Vec::new(),
            ratios,
            before,
            ends,
            ln_totals: Vec::new(),
            last_sites: Vec::new(),
        }
    }

    /// Lends this thread's lattice to work that starts no parallel work of its own.
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        LATTICE.with_borrow_mut(work)
    }

    fn shape(&mut self, track: &Track, motifs: &[Odds]) {
        self.widths.clear();
        self.widths.extend(motifs.iter().map(Odds::width));
        self.ratios.shape(motifs.len(), track.stride());
    }

    /// Scores every window of a sequence.
    pub fn load(&mut self, track: &Track, motifs: &[Odds]) {
        self.shape(track, motifs);
        dispatch!(self.level, simd => score(simd, track, motifs, &mut self.ratios));
    }

    /// Makes one motif no different from the background.
    pub fn blank(&mut self, track: &Track, motif: usize) {
        self.ratios.rows(motif..motif + 1).copy_from_slice(&track.weights(self.widths[motif]).prior);
    }

    /// Makes every motif so.
    pub fn load_blank(&mut self, track: &Track, motifs: &[Odds]) {
        self.shape(track, motifs);
        (0..motifs.len()).for_each(|motif| self.blank(track, motif));
    }

    /// What [`forward`](Self::forward) gives for blank motifs. Dividing by it allows for the room that a sequence has.
    pub fn room(&mut self, track: &Track, motifs: &[Odds], grammar: &Grammar) -> Vec<f64> {
        self.load_blank(track, motifs);
        self.forward(grammar).to_vec()
    }

    /// Runs the recursion, and returns the logarithm of the total for each number of sites from 0.
    pub fn forward(&mut self, grammar: &Grammar) -> &[f64] {
        dispatch!(self.level, simd => forward(simd, self, grammar));
        &self.ln_totals
    }

    /// After [`forward`](Self::forward), each number of sites' posterior, and the logarithm of the
    /// sequence's likelihood ratio against the background.
    pub fn posterior(&self, prior: &[f64], room: &[f64], chances: &mut Vec<f64>) -> f64 {
        chances.clear();
        let fits = |room: f64| room > f64::NEG_INFINITY;
        let ln_ratio = |(total, &room): (&f64, &f64)| if fits(room) { total - room } else { room };
        chances.extend(self.ln_totals.iter().zip(room).map(ln_ratio));
        let largest = chances.iter().copied().fold(0.0, f64::max);
        chances
            .iter_mut()
            .zip(prior)
            .for_each(|(chance, prior)| *chance = prior * libm::exp(*chance - largest));
        let total: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|chance| *chance /= total);
        let fitting: f64 =
            prior.iter().zip(room).filter(|&(_, &room)| fits(room)).map(|(prior, _)| prior).sum();
        largest + libm::log(total / fitting)
    }

    /// Draws a module of this many sites, which must have a chance, into `sites`.
    pub fn draw(
        &self,
        (track, motifs, grammar): (&Track, &[Odds], &Grammar),
        count: usize,
        random: &mut Stream,
        sites: &mut Vec<Site>,
    ) {
        sites.clear();
        for level in (0..count).rev() {
            let next = sites.last();
            let ends = next.map_or(0..=track.len(), |next| {
                next.start.saturating_sub(if grammar.is_clustered { MAX_GAP } else { usize::MAX })
                    ..=next.start
            });
            let (next, chances) = (next.map(|next| next.motif), random.random());
            let Some((motif, end)) =
                dispatch!(self.level, simd => pick(simd, self, grammar, (level, next), ends, chances))
            else {
                return sites.clear();
            };
            let start = end - self.widths[motif];
            let strand =
                Strand::BOTH[choose(motifs[motif].strands(track, start), random.random()).unwrap_or(0)];
            sites.push(Site { start, motif, strand });
        }
        sites.reverse();
    }
}

/// The index that `chance`, from 0 to 1, falls on when each has a share by its weight. None if all are zero.
pub(super) fn choose(weights: impl IntoIterator<Item = f64, IntoIter: Clone>, chance: f64) -> Option<usize> {
    let weights = weights.into_iter();
    locate(weights.clone(), chance * weights.sum::<f64>())
}

fn locate(weights: impl Iterator<Item = f64>, mut left: f64) -> Option<usize> {
    let mut last = None;
    for (index, weight) in weights.enumerate() {
        if weight > 0.0 {
            (last, left) = (Some(index), left - weight);
            if left < 0.0 {
                break;
            }
        }
    }
    last
}

/// The row that leads to a site of `motif` after `level` others, and the factor that it lacks.
fn inflow(grammar: &Grammar, level: usize, motif: usize) -> (usize, f32) {
    match (level, &grammar.next) {
        (0, _) => (0, grammar.first[motif]),
        (_, None) => (level, grammar.first[motif]),
        (_, Some(_)) => (1 + (level - 1) * grammar.first.len() + motif, 1.0),
    }
}

#[simd]
fn score<S: Simd>(simd: S, track: &Track, motifs: &[Odds], ratios: &mut Rows) {
    for (motif, odds) in motifs.iter().enumerate() {
        let ((rows, species), weights) = (track.selectors(odds.width()), track.weights(odds.width()));
        kernels::ratios(simd, &odds.0, &rows[..species], &weights.scale, ratios.rows(motif..motif + 1));
    }
}

#[simd]
fn forward<S: Simd>(simd: S, lattice: &mut Lattice, grammar: &Grammar) {
    let Lattice { widths, ratios, before, ends, ln_totals, last_sites, .. } = lattice;
    let (motifs, levels) = (widths.len(), grammar.sites.len() - 1);
    let classes = if grammar.next.is_some() { motifs } else { 1 };
    before.shape(1 + (levels - 1) * classes, ratios.stride);
    ends.shape(classes, ratios.stride);
    before.rows(0..1).fill(1.0);
    last_sites.clear();
    last_sites.resize_with(levels, OnceCell::new);
    ln_totals.clear();
    ln_totals.push(0.0);
    for level in 0..levels {
        let mut total = 0.0;
        for (motif, &width) in widths.iter().enumerate() {
            let (row, factor) = inflow(grammar, level, motif);
            let terms = [ratios.shifted(motif, 0), before.shifted(row, width)];
            if motif < classes {
                total += kernels::multiply::<S, false>(simd, factor, terms, ends.rows(motif..motif + 1));
            } else {
                total = kernels::multiply::<S, true>(simd, factor, terms, ends.rows(0..1));
            }
        }
        if total < MIN_TOTAL {
            break;
        }
        ln_totals.push(ln_totals[level] + libm::log(f64::from(total)));
        for class in (0..classes).filter(|_| level + 1 < levels) {
            let mut factors = [1.0 / total; MAX_MOTIFS];
            for (factor, from) in factors.iter_mut().zip(grammar.next.as_deref().unwrap_or_default()) {
                *factor *= from[class];
            }
            let (row, _) = inflow(grammar, level + 1, class);
            let (rows, factors, sums) =
                (ends.rows(0..classes), &factors[..classes], before.rows(row..row + 1));
            if grammar.is_clustered {
                kernels::window_sums::<S, true>(simd, rows, factors, sums);
            } else {
                kernels::window_sums::<S, false>(simd, rows, factors, sums);
            }
        }
    }
    ln_totals.resize(levels + 1, f64::NEG_INFINITY);
}

/// Draws the motif and end of the site that has `level` others before it, and a site of `next` after it.
#[simd]
fn pick<S: Simd>(
    simd: S,
    lattice: &Lattice,
    grammar: &Grammar,
    (level, next): (usize, Option<usize>),
    ends: RangeInclusive<usize>,
    chances: [f64; 3],
) -> Option<(usize, usize)> {
    let terms = |motif: usize| {
        let before = lattice.before.shifted(inflow(grammar, level, motif).0, lattice.widths[motif]);
        [&lattice.ratios.shifted(motif, 0)[ends.clone()], &before[ends.clone()]]
    };
    let known = lattice.last_sites[level].get().filter(|_| next.is_none());
    let (mut lanes, mut weights) = ([[0.0; LANES]; MAX_MOTIFS], [0.0; MAX_MOTIFS]);
    for motif in 0..lattice.widths.len() {
        lanes[motif] = match known {
            Some(known) => known[motif],
            None => kernels::lane_sums(simd, terms(motif)),
        };
        let onward = grammar.next.as_ref().zip(next).map_or(1.0, |(table, next)| table[motif][next]);
        let factor = inflow(grammar, level, motif).1 * onward;
        weights[motif] = f64::from(factor) * f64::from(kernels::total(lanes[motif]));
    }
    if next.is_none() {
        lattice.last_sites[level].get_or_init(|| lanes);
    }
    let motif = choose(weights[..lattice.widths.len()].iter().copied(), chances[0])?;
    let lane = choose(lanes[motif].map(f64::from), chances[1])?;
    let [ratios, before] = terms(motif);
    let along = (lane..ratios.len()).step_by(LANES).map(|at| f64::from(ratios[at] * before[at]));
    let block = locate(along, chances[2] * f64::from(lanes[motif][lane]))?;
    Some((motif, ends.start() + lane + block * LANES))
}

#[cfg(test)]
mod tests;
