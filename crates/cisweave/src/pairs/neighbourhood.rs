//! The screen's kernel: counts the sequences that hold each module of one anchor motif and 64 partners.
//!
//! A sequence's partner sites are laid out as a vector of 64 bytes for each position, with a bit for each
//! level that a site passes, and widened over the gap. One load for each side of an anchor's site then gives
//! every partner's levels nearby. A byte's low half serves the right side. Its high half serves the left, in
//! mirror image, so that both widen in one pass.

use std::ops::Range;

use fearless_simd::{dispatch, f32x16, prelude::*, u8x64};
use fearless_simd_macros::simd;

use super::{GapGrid, LEVELS};
use crate::runtime::simd::Level;
use crate::sites::{self, Hit, SiteTable};

/// The partners handled at once.
pub(super) const LANES: usize = 64;
/// The most sequences that a byte can count.
pub(super) const MAX_BATCH: usize = 255;
/// The steps whose results wait in the fastest cache to be counted.
const CHUNK: usize = 64;

/// A site, in a list that visits each motif's sites from the strongest down, and every level on the
/// way, so that the kernel needs no branch.
#[derive(Debug, Clone, Copy)]
pub(super) struct Step {
    start: u32,
    pub motif: u16,
    pub level: u8,
    opens_motif: bool,
    pub closes_level: bool,
    width: u8,
}

/// The steps of each of some sequences, in order of motif.
pub(super) fn steps(sites: &SiteTable, sequences: Range<usize>) -> Vec<Vec<Step>> {
    let mut lists: Vec<Vec<Step>> = vec![Vec::new(); sequences.len()];
    let mut hits: Vec<Hit> = Vec::new();
    for motif in 0..sites.motif_count() {
        hits.clear();
        hits.extend(
            sites
                .hits_in(motif, sequences.clone())
                .map(|hit| Hit { level: hit.level.min(LEVELS as u8), ..hit }),
        );
        // A palindrome's two strands are one site.
        hits.dedup_by_key(|hit| (hit.sequence, hit.start, hit.level));
        for own in sites::by_sequence(&hits) {
            let list = &mut lists[own[0].sequence as usize - sequences.start];
            let (first, width) = (list.len(), own[0].width as u8);
            let step = |start, level| Step {
                start,
                motif: motif as u16,
                level,
                opens_motif: false,
                closes_level: false,
                width,
            };
            for level in (1..=own.iter().fold(0, |best, hit| hit.level.max(best))).rev() {
                let before = list.len();
                list.extend(own.iter().filter(|hit| hit.level == level).map(|hit| step(hit.start, level)));
                if list.len() == before {
                    list.push(step(list[first].start, level));
                }
                let last = list.len() - 1;
                list[last].closes_level = true;
            }
            list[first].opens_motif = true;
        }
    }
    lists
}

/// Sequences that all have the same weights in the sums.
pub(super) struct Batch<'a> {
    /// Each one's length and steps.
    pub sequences: Vec<(usize, &'a [Step])>,
    pub residual: f32,
    pub variance: f32,
}

/// For 64 partners, the summed residuals and variances of the sequences that hold a module.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub(super) struct Sums {
    pub residuals: [f32; LANES],
    pub variances: [f32; LANES],
}

/// The sums for some partners with each anchor that comes no later than they do.
pub(super) struct Block {
    pub partners: Range<usize>,
    /// By anchor, anchor's level, gap and partner's level.
    sums: Vec<Sums>,
}

impl Block {
    /// Takes no memory until it is added to.
    pub fn new(partners: Range<usize>) -> Self {
        Self { partners, sums: Vec::new() }
    }

    /// The sums of one anchor at a level: for each gap in turn, each level of the partners.
    pub fn sums(&self, anchor: usize, level: usize) -> &[Sums] {
        let cells = self.sums.len() / (self.partners.end * LEVELS);
        &self.sums[(anchor * LEVELS + level - 1) * cells..][..cells]
    }

    pub fn add(&mut self, level: Level, grid: &GapGrid, batches: &[Batch]) {
        let cells = self.partners.end * LEVELS * grid.maxima().len() * LEVELS;
        self.sums.resize(cells, Sums { residuals: [0.0; LANES], variances: [0.0; LANES] });
        dispatch!(level, simd => add_batches(simd, self, grid, batches));
    }
}

#[simd]
fn add_batches<S: Simd>(simd: S, block: &mut Block, grid: &GapGrid, batches: &[Batch]) {
    const { assert!(LEVELS == 4) };
    let zero = u8x64::splat(simd, 0);
    let (gaps, min_gap) = (grid.maxima().len(), grid.min() as usize);
    let (mut counts, mut track) = (vec![[zero; LEVELS]; block.partners.end * LEVELS * gaps], Vec::new());
    let mut closed = ([0; CHUNK], [zero; CHUNK]);
    for batch in batches {
        for &(length, steps) in &batch.sequences {
            let steps = &steps[..steps.partition_point(|step| usize::from(step.motif) < block.partners.end)];
            let first_partner = steps.partition_point(|step| usize::from(step.motif) < block.partners.start);
            track.clear();
            track.resize(length + 1, zero);
            for step in &steps[first_partner..] {
                let (start, lane) = (step.start as usize, usize::from(step.motif) - block.partners.start);
                let levels = (1 << step.level) - 1;
                track[start][lane] |= levels;
                track[length - start - usize::from(step.width)][lane] |= levels << LEVELS;
            }
            let mut window = 1;
            for (gap, &max_gap) in grid.maxima().iter().enumerate() {
                let wanted = (max_gap as usize + 1 - min_gap).min(length);
                while window < wanted {
                    let shift = window.min(wanted - window);
                    widen(simd, &mut track, shift);
                    window += shift;
                }
                let mut near = zero;
                for steps in steps.chunks(CHUNK) {
                    let count = gather(simd, (&track[..=length], min_gap), steps, &mut near, &mut closed);
                    for (&row, &near) in closed.0.iter().zip(&closed.1).take(count) {
                        for (level, count) in counts[usize::from(row) * gaps + gap].iter_mut().enumerate() {
                            *count += (near & (0x11 << level)).min(1);
                        }
                    }
                }
            }
        }
        for (counts, sums) in counts.as_flattened_mut().iter_mut().zip(&mut block.sums) {
            if counts.simd_gt(0).any_true() {
                add_counts(simd, std::mem::replace(counts, zero), batch, sums);
            }
        }
    }
}

/// For each step that closes a level, its row of counts and the partners' levels `near` its motif's sites so far.
/// Returns their number. Every step is written, and one that closes nothing is written over.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    (track, min_gap): (&[u8x64<S>], usize),
    steps: &[Step],
    near: &mut u8x64<S>,
    (rows, found): &mut ([u16; CHUNK], [u8x64<S>; CHUNK]),
) -> usize {
    let (length, mut count) = (track.len() - 1, 0);
    for step in steps {
        let start = step.start as usize;
        let right = track[(start + usize::from(step.width) + min_gap).min(length)];
        let left = track[(length - start + min_gap).min(length)];
        let kept = u8x64::splat(simd, u8::from(step.opens_motif).wrapping_sub(1));
        *near = (*near & kept) | ((right & 0x0f) | (left & 0xf0));
        rows[count % CHUNK] = step.motif * LEVELS as u16 + u16::from(step.level) - 1;
        found[count % CHUNK] = *near;
        count += usize::from(step.closes_level);
    }
    count
}

#[simd]
fn add_counts<S: Simd>(simd: S, counts: u8x64<S>, batch: &Batch, sums: &mut Sums) {
    let (low, high) = counts.widen();
    let ((first, second), (third, fourth)) = (low.widen(), high.widen());
    for (quarter, counts) in [first, second, third, fourth].into_iter().enumerate() {
        let counts: f32x16<S> = counts.to_float();
        for (sums, weight) in [(&mut sums.residuals, batch.residual), (&mut sums.variances, batch.variance)] {
            let sums = &mut sums[16 * quarter..][..16];
            (f32x16::from_slice(simd, sums) + counts * weight).store_slice(sums);
        }
    }
}

/// Makes each position also cover what the position `shift` further on covers.
#[simd]
fn widen<S: Simd>(_: S, track: &mut [u8x64<S>], shift: usize) {
    for position in shift..track.len() {
        let later = track[position];
        track[position - shift] |= later;
    }
}
