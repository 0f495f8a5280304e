//! Keeps one module from being reported under several names.
//!
//! Motifs of different families can match the same bases. A module whose sites often lie on those of a
//! better one must also add to that one. One whose sites mostly do is that module by another name: in a large
//! set it would add, by catching the sites that fall just short of the better matrix's threshold.

use std::ops::Range;

use rayon::prelude::*;

use super::Search;
use super::cells::Cell;
use super::claims::{Candidate, Judge};
use crate::dna::spans::overlap;
use crate::sites::module::Occurrence;
use crate::stats::PValue;

/// The share of a module's foreground sequences in which a better one must cover its sites.
const MIN_SHARE: f64 = 0.1;
/// And the share of its occurrences from which the two are one.
const SAME_SHARE: f64 = 0.5;
/// A share is taken from about this many sequences.
const SAMPLE: usize = 200;
/// A microsatellite holds thousands of sites, and a few stand for them.
const MAX_SITES: usize = 32;
const MAX_RIVALS: usize = 8;

/// Whether a site of each of a module's motifs lies on a site of `better`. One motif twice needs two sites apart.
fn lies_on(cell: &Cell, own: &Occurrence, better: &Occurrence) -> bool {
    let covered = |motif: usize| -> Vec<&Range<usize>> {
        let sites =
            own.sites.iter().take(MAX_SITES).filter(|site| site.motif == motif).map(|site| &site.span);
        sites
            .filter(|span| better.sites.iter().take(MAX_SITES).any(|theirs| overlap(span, &theirs.span)))
            .collect()
    };
    if cell.is_homotypic() {
        matches!(covered(cell.motifs[0])[..], [first, .., last] if !overlap(first, last))
    } else {
        cell.parts().all(|(motif, _)| !covered(motif).is_empty())
    }
}

/// For a sample of the sequences of `own`, the share of each one's occurrences that lie on one of `better`.
fn covered_shares(cell: &Cell, own: &[Occurrence], better: &[Occurrence]) -> Vec<f64> {
    let sequences = own.chunk_by(|one, next| one.sequence == next.sequence);
    let share = |found: &[Occurrence]| {
        let later = &better[better.partition_point(|other| other.sequence < found[0].sequence)..];
        let theirs = &later[..later.partition_point(|other| other.sequence == found[0].sequence)];
        let is_covered = |one: &&Occurrence| {
            theirs.iter().any(|other| overlap(&one.span, &other.span) && lies_on(cell, one, other))
        };
        found.iter().filter(is_covered).count() as f64 / found.len() as f64
    };
    sequences.clone().step_by(sequences.count().div_ceil(SAMPLE).max(1)).map(share).collect()
}

/// Raises the p-value of each significant candidate to that of adding to its rivals. Best come first.
pub(super) fn discount(judge: &Judge, candidates: &mut [Candidate]) {
    let search: Search = judge.search;
    let significant =
        &candidates[..candidates.partition_point(|candidate| judge.is_significant(candidate.p))];
    let places: Vec<_> = significant.par_iter().map(|candidate| candidate.cell.occurrences(search)).collect();
    let against_rivals = |(index, Candidate { cell, holders, .. }): (usize, &Candidate)| {
        let mut rivals = Vec::new();
        for better in 0..index {
            let shares = covered_shares(cell, &places[index], &places[better]);
            let sampled = shares.len().max(1) as f64;
            if shares.iter().sum::<f64>() >= SAME_SHARE * sampled {
                return Some((index, better, PValue::ONE, Vec::new()));
            }
            let covered = shares.iter().filter(|&&share| share > 0.0).count() as f64;
            rivals.extend((covered >= MIN_SHARE * sampled && rivals.len() < MAX_RIVALS).then_some(better));
        }
        let theirs: Vec<_> = rivals.iter().map(|&rival| significant[rival].holders.clone()).collect();
        Some((index, *rivals.first()?, judge.test_cell(*cell, holders.clone(), &theirs).p, theirs))
    };
    let verdicts: Vec<_> =
        significant.par_iter().with_max_len(1).enumerate().filter_map(against_rivals).collect();
    for (index, rival, p, theirs) in verdicts {
        (candidates[index].p, candidates[index].rivals) = (candidates[index].p.max(p), theirs);
        if !judge.is_significant(p) {
            candidates[index].explained_by = candidates[rival].explained_by.or(Some(candidates[rival].cell));
        }
    }
}
