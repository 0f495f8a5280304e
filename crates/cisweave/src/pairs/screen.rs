//! Scores every module roughly, to pick the pairs of families that are worth exact tests.
//!
//! The score compares the sequences that hold a module with the others that hold either of its motifs,
//! on what composition and the drivers leave unexplained.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::claims::Judge;
use super::neighbourhood::{self, Batch, Block, LANES, MAX_BATCH, Step};
use super::{GapGrid, LEVELS, Search, Single, cells};
use crate::runtime::{Progress, simd};
use crate::stats::logistic::Fit;

/// The sequences whose steps are in memory at once.
const ROUND_BASES: usize = 2_000_000;
/// Where each set has a multiple of this many bases, one round in so many is read. The exact tests read all.
const AMPLE_BASES: usize = 16_000_000;
/// The residuals of a batch's sequences differ by no more than this.
const BATCH_SPREAD: f32 = 0.1;
/// In a background far larger than the foreground, one sequence stands in for several whose residuals
/// sum to this. That adds at most this share to the variance of a score.
const STAND_IN: f32 = 0.05;
/// Significance takes a normal deviate of about 6, and the screen's is rough.
const MIN_Z: f32 = 4.3;
/// How many pairs of families the screen passes on, and then how many get exact tests.
const PREVIEWED: RangeInclusive<usize> = 24..=400;
const TESTED: RangeInclusive<usize> = 16..=150;

/// The pairs of motifs that are worth exact tests, at most one for each pair of families.
pub(super) fn shortlist(search: Search, judge: &Judge, singles: &[Single]) -> Vec<[usize; 2]> {
    let choices = match &search.plan.stated[..] {
        [] => choices(search, judge, singles),
        [anchors] => {
            search.library.families().iter().map(|family| [anchors.clone(), family.members.clone()]).collect()
        }
        [first, second, ..] => vec![[first.clone(), second.clone()]],
    };
    let progress = Progress::new("Choosing pairs", choices.len());
    let preview = |choices| {
        progress.advance(1);
        judge.preview(choices)
    };
    let mut previews: Vec<_> = choices.par_iter().with_max_len(1).filter_map(preview).collect();
    previews.sort_by(|one, other| other.0.total_cmp(&one.0));
    let promising = previews.partition_point(|&(z, _)| z >= f64::from(MIN_Z));
    previews
        .into_iter()
        .take(promising.clamp(*TESTED.start(), *TESTED.end()))
        .map(|(_, motifs)| motifs)
        .collect()
}

/// For each promising pair of families, the motifs of each to try: the screen's best, and each family's
/// best on its own. Two drivers always count as promising, since the screen is blind to their own effects.
fn choices(search: Search, judge: &Judge, singles: &[Single]) -> Vec<[Vec<usize>; 2]> {
    let family_of = |motif| search.library.family_of(motif);
    let screen = |grid| score_all(search, grid, judge.all_drivers.fitted());
    let mut scored: Vec<_> = search.plan.grids.iter().flat_map(screen).collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));

    let drivers = || judge.drivers.iter().map(|driver| driver.motif);
    let enriched =
        singles.iter().take_while(|single| single.p_adjusted.is_significant()).map(|single| single.motif);
    let leaders: Vec<usize> = drivers().chain(enriched).collect();
    // The more enriched family comes first in a row.
    let rank = |motif| leaders.iter().position(|&leader| family_of(leader) == family_of(motif));
    let mut chosen = BTreeMap::new();
    let mut choose = |mut motifs: [usize; 2]| {
        motifs.sort_by_key(|&motif| (rank(motif).unwrap_or(usize::MAX), family_of(motif)));
        let with_leader = |motif| {
            [motif]
                .into_iter()
                .chain(rank(motif).map(|rank| leaders[rank]).filter(|&leader| leader != motif))
                .collect()
        };
        chosen.entry(motifs.map(family_of)).or_insert_with(|| motifs.map(with_leader));
        chosen.len()
    };
    let is_driver = |motif| drivers().any(|driver| family_of(driver) == family_of(motif));
    let mut count = 0;
    for (z, motifs) in scored {
        if count < *(if z >= MIN_Z { PREVIEWED.end() } else { PREVIEWED.start() })
            || motifs.into_iter().all(is_driver)
        {
            count = choose(motifs);
        }
    }
    for (index, first) in drivers().enumerate() {
        drivers().take(index + 1).for_each(|second| _ = choose([first, second]));
    }
    chosen.into_values().collect()
}

/// A motif's summed residuals and variances, at each level, over the sequences that hold it.
type Margins = [[f32; 2]; LEVELS];

/// The best normal deviate of each pair of motifs for which it is above zero.
fn score_all(search: Search, grid: &GapGrid, fit: &Fit) -> Vec<(f32, [usize; 2])> {
    let sites = search.sites;
    let motifs = sites.motif_count();
    // The costliest blocks go first, so that the threads finish together.
    let firsts = (0..motifs).step_by(LANES).rev();
    let mut blocks: Vec<Block> = firsts.map(|first| Block::new(first..motifs.min(first + LANES))).collect();
    let mut margins: Vec<Margins> = vec![Margins::default(); motifs.next_multiple_of(LANES)];
    let [ours, theirs] =
        search.sides().map(|side| side.map(|sequence| sites.length(sequence)).sum::<usize>());
    let thinning = (ours.min(theirs) / AMPLE_BASES).max(1);
    let rounds: Vec<_> = sites.chunks(ROUND_BASES).into_iter().step_by(thinning).collect();
    let progress = Progress::new("Screening pairs", rounds.len() * blocks.len());
    let mut scored = Vec::new();
    for (index, round) in rounds.iter().enumerate() {
        let parts: Vec<_> =
            round.clone().step_by(MAX_BATCH).map(|first| first..round.end.min(first + MAX_BATCH)).collect();
        let steps: Vec<Vec<Step>> =
            parts.into_par_iter().flat_map_iter(|part| neighbourhood::steps(sites, part)).collect();
        let batches = batches(search, fit, round.start, &steps);
        for batch in &batches {
            for step in batch.sequences.iter().flat_map(|(_, steps)| *steps).filter(|step| step.closes_level)
            {
                let [residuals, variances] =
                    &mut margins[usize::from(step.motif)][usize::from(step.level) - 1];
                *residuals += batch.residual;
                *variances += batch.variance;
            }
        }
        let add = |block: &mut Block| {
            block.add(simd::level(), grid, &batches);
            progress.advance(1);
            // Scoring a block at once frees its sums, so a small input never holds them all.
            let finished = (index + 1 == rounds.len()).then(|| std::mem::replace(block, Block::new(0..0)));
            finished.map_or(Vec::new(), |block| score_block(search, &block, &margins))
        };
        scored = blocks.iter_mut().par_bridge().flat_map_iter(add).collect();
    }
    scored.sort_unstable_by_key(|&(_, motifs)| motifs);
    scored
}

/// Sorts sequences by residual and cuts them into batches, so that bytes can count them.
fn batches<'a>(search: Search, fit: &Fit, first: usize, steps: &'a [Vec<Step>]) -> Vec<Batch<'a>> {
    let weigh = |sequence: usize| {
        let (unit, share) = search.comparison.units.of(sequence);
        ((share * fit.residuals[unit]) as f32, (share * fit.variances[unit]) as f32, sequence)
    };
    let mut weighted: Vec<_> = (first..first + steps.len()).map(weigh).collect();
    weighted.sort_by(|one, other| one.0.total_cmp(&other.0));
    weighted.dedup_by(|next, kept| {
        let is_stood_for = next.0 < 0.0 && kept.0 + next.0 >= -STAND_IN;
        if is_stood_for {
            (kept.0, kept.1) = (kept.0 + next.0, kept.1 + next.1);
        }
        is_stood_for
    });
    weighted.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut batches = Vec::new();
    let mut rest = &weighted[..];
    while let Some(&(lowest, ..)) = rest.first() {
        let size = rest.partition_point(|next| next.0 <= lowest + BATCH_SPREAD).clamp(1, MAX_BATCH);
        let (members, later) = rest.split_at(size);
        batches.push(Batch {
            sequences: members
                .iter()
                .map(|&(.., index)| (search.sites.length(index), &steps[index - first][..]))
                .collect(),
            residual: members.iter().map(|member| member.0).sum::<f32>() / size as f32,
            variance: members.iter().map(|member| member.1).sum::<f32>() / size as f32,
        });
        rest = later;
    }
    batches
}

/// The best pair of motifs of each pair of families in a block.
fn score_block(search: Search, block: &Block, margins: &[Margins]) -> Vec<(f32, [usize; 2])> {
    let partners = &margins[block.partners.start..][..LANES];
    let by_lane = |level: usize| [0, 1].map(|sum| std::array::from_fn(|lane| partners[lane][level][sum]));
    let partner_margins = std::array::from_fn(by_lane);
    let mut best = rustc_hash::FxHashMap::default();
    for (anchor, own) in margins[..block.partners.end].iter().enumerate() {
        let squares =
            dispatch!(simd::level(), simd => score_anchor(simd, block, anchor, own, &partner_margins));
        for (partner, square) in block.partners.clone().zip(squares) {
            if square > 0.0 && anchor <= partner && cells::may_join(search, &[anchor, partner]) {
                let families = [anchor, partner].map(|motif| search.library.family_of(motif));
                let entry = best.entry(families).or_insert((0.0, [anchor, partner]));
                if square.sqrt() > entry.0 {
                    *entry = (square.sqrt(), [anchor, partner]);
                }
            }
        }
    }
    best.into_values().collect()
}

/// For each partner, the square of the best normal deviate over thresholds and gaps.
#[simd]
fn score_anchor<S: Simd>(
    _: S,
    block: &Block,
    anchor: usize,
    own: &Margins,
    partners: &[[[f32; LANES]; 2]; LEVELS],
) -> [f32; LANES] {
    let mut best = [0.0f32; LANES];
    for (level, &[own_residuals, own_variances]) in (1..).zip(own) {
        for (sums, [their_residuals, their_variances]) in
            block.sums(anchor, level).iter().zip(partners.iter().cycle())
        {
            for lane in 0..LANES {
                let own = [sums.residuals[lane], sums.variances[lane]];
                let weaker = squared_excess(own, [own_residuals, own_variances])
                    .min(squared_excess(own, [their_residuals[lane], their_variances[lane]]));
                best[lane] = best[lane].max(weaker);
            }
        }
    }
    best
}

/// The squared normal deviate by which some sequences exceed a larger set that they are part of. Each is
/// given as its summed residuals and variances.
#[inline(always)]
pub(super) fn squared_excess(
    [residuals, variances]: [f32; 2],
    [all_residuals, all_variances]: [f32; 2],
) -> f32 {
    let share = variances / (all_variances + 1e-6);
    let excess = (residuals - share * all_residuals).max(0.0);
    // Bernstein's term keeps a handful of sequences from outscoring a real pattern.
    excess * excess / ((variances + excess / 4.0) * (1.0 - share).max(0.0) + 0.25)
}
