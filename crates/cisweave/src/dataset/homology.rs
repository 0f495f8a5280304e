//! Finds the stretches that sequences share, on either strand, and from them groups and repeats.
//!
//! Sequences are taken longest first. Each is compared with the founders so far, by exact seeds that
//! are extended without gaps. It joins a founder that covers half of it, and otherwise founds a group.
//! Only founders are joined, so a row of overlapping windows does not chain into one group. The order
//! comes from the letters alone: neither labels nor the order of a file affect the groups.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::dna::{Sequence, Strand, base, spans, tandem};

const MATCH: i32 = 2;
const MISMATCH: i32 = -3;
/// Forty more matches than the mismatches cost: longer than any pair of binding sites, and beyond
/// chance even between two CpG islands.
const MIN_SCORE: i32 = 40 * MATCH;
const GIVE_UP_DROP: i32 = 24;

/// The same for a sequence in either case and on either strand, and otherwise distinct.
pub(super) fn fingerprint(letters: &[u8]) -> [u8; 32] {
    let forward = base::encode(letters);
    let reverse = forward.iter().rev().map(|&code| complement(code)).collect();
    Sha256::digest(forward.min(reverse)).into()
}

fn complement(code: u8) -> u8 {
    if code == base::UNKNOWN { code } else { 3 - code }
}

/// How the sequences of a data set are related.
pub(super) struct Homology {
    /// For each sequence, the one that stands for its group.
    pub founders: Vec<usize>,
    /// For each sequence, its tandem repeats and the stretches that three or more groups share, merged.
    pub repeats: Vec<Vec<Range<usize>>>,
}

/// A stretch of a sequence that matches one of a founder.
struct Match {
    own: Range<usize>,
    founder: usize,
    /// Where the founder's stretch starts.
    start: usize,
    strand: Strand,
}

impl Match {
    /// Each position of the sequence, with the founder's position that it lies against.
    fn positions(&self) -> impl Iterator<Item = (usize, usize)> {
        self.own.clone().map(|position| match self.strand {
            Strand::Plus => (position, self.start + position - self.own.start),
            Strand::Minus => (position, self.start + self.own.end - 1 - position),
        })
    }
}

impl Homology {
    /// As if nothing were shared.
    pub fn none(sequences: &[Sequence]) -> Self {
        Self { founders: (0..sequences.len()).collect(), repeats: vec![Vec::new(); sequences.len()] }
    }

    pub fn of(sequences: &[Sequence]) -> Self {
        let prints: Vec<_> = sequences.par_iter().map(|sequence| fingerprint(&sequence.letters)).collect();
        let mut repeats: Vec<_> =
            sequences.par_iter().map(|sequence| tandem::repeats(&sequence.letters)).collect();
        let mut order: Vec<usize> = (0..sequences.len()).collect();
        order.sort_by_key(|&index| (Reverse(sequences[index].letters.len()), prints[index]));

        let mut index = SeedIndex::new(sequences);
        let mut founders: Vec<usize> = (0..sequences.len()).collect();
        let mut matches: Vec<Vec<Match>> = sequences.iter().map(|_| Vec::new()).collect();
        for copies in order.chunk_by(|&first, &second| prints[first] == prints[second]) {
            for &sequence in copies {
                let seeds = index.seeds(sequence, &repeats[sequence]);
                matches[sequence] = index.matches(sequence, &seeds);
                founders[sequence] = if sequence == copies[0] {
                    covering_founder(&matches[sequence], sequences[sequence].letters.len())
                        .unwrap_or(sequence)
                } else {
                    founders[copies[0]]
                };
                if founders[sequence] == sequence {
                    index.add(sequence, &seeds);
                }
            }
        }
        for (repeats, shared) in repeats.iter_mut().zip(widely_shared(sequences, &founders, &matches)) {
            *repeats = spans::merge(repeats.drain(..).chain(shared));
        }
        Self { founders, repeats }
    }
}

/// The founder whose matches cover most of a sequence, if that is at least half.
fn covering_founder(matches: &[Match], length: usize) -> Option<usize> {
    let cover = |same: &[Match]| spans::total(&spans::merge(same.iter().map(|found| found.own.clone())));
    let covers = matches
        .chunk_by(|first, second| first.founder == second.founder)
        .map(|same| (cover(same), same[0].founder));
    covers.max().filter(|&(cover, _)| 2 * cover >= length).map(|(_, founder)| founder)
}

/// Two groups may share a stretch because their windows overlap. Three make it a repeat.
fn widely_shared(
    sequences: &[Sequence],
    founders: &[usize],
    matches: &[Vec<Match>],
) -> Vec<Vec<Range<usize>>> {
    // Left empty for a sequence that nothing matches.
    let mut others: Vec<Vec<u8>> = vec![Vec::new(); sequences.len()];
    let all_matches = || {
        matches.iter().enumerate().flat_map(|(own, matches)| matches.iter().map(move |found| (own, found)))
    };
    for (own, found) in all_matches() {
        for sequence in [own, found.founder] {
            others[sequence].resize(sequences[sequence].letters.len(), 0);
        }
        if founders[own] == own {
            for (position, theirs) in found.positions() {
                others[own][position] = others[own][position].saturating_add(1);
                others[found.founder][theirs] = others[found.founder][theirs].saturating_add(1);
            }
        }
    }
    let mut is_repeat: Vec<Vec<bool>> = others.iter().map(|others| vec![false; others.len()]).collect();
    for (own, found) in all_matches() {
        for (position, theirs) in found.positions() {
            if others[own][position].max(others[found.founder][theirs]) >= 2 {
                is_repeat[own][position] = true;
                is_repeat[found.founder][theirs] = true;
            }
        }
    }
    is_repeat.iter().map(|flags| spans::runs(flags, |&flag| flag).collect()).collect()
}

/// A sampled word, read on the strand that gives the smaller code.
#[derive(Clone, Copy)]
struct Seed {
    word: u32,
    start: u32,
    strand: Strand,
}

/// The first founder, and the place in it, of each sampled word.
struct SeedIndex<'a> {
    sequences: &'a [Sequence],
    word_length: usize,
    /// One word in two to this power is a seed.
    sparsity: u32,
    /// The founder, and twice the start plus one on the minus strand.
    first_seen: FxHashMap<u32, (u32, u32)>,
}

impl<'a> SeedIndex<'a> {
    fn new(sequences: &'a [Sequence]) -> Self {
        let bases: usize = sequences.iter().map(|sequence| sequence.letters.len()).sum();
        // Long enough that few seeds match by chance, and no longer, to find old and diverged repeats.
        let word_length = (bases.max(1).ilog2() as usize / 2 + 2).clamp(10, 16);
        let sparsity = if bases < 20_000_000 { 2 } else { 3 };
        let first_seen = FxHashMap::with_capacity_and_hasher(bases >> sparsity, Default::default());
        Self { sequences, word_length, sparsity, first_seen }
    }

    /// The seeds outside tandem repeats, which would match unrelated sequences.
    fn seeds(&self, sequence: usize, tandem: &[Range<usize>]) -> Vec<Seed> {
        let letters = &self.sequences[sequence].letters;
        let mut seeds = Vec::new();
        for part in spans::outside(tandem, 0..letters.len()) {
            for (end, [forward, reverse]) in
                base::words_on_both_strands(&letters[part.clone()], self.word_length)
            {
                let word = forward.min(reverse);
                if word.wrapping_mul(0x9e37_79b1).leading_zeros() >= self.sparsity {
                    let strand = if word == forward { Strand::Plus } else { Strand::Minus };
                    seeds.push(Seed { word, start: (part.start + end - self.word_length) as u32, strand });
                }
            }
        }
        seeds
    }

    fn add(&mut self, founder: usize, seeds: &[Seed]) {
        for seed in seeds {
            let place = 2 * seed.start + u32::from(seed.strand == Strand::Minus);
            self.first_seen.entry(seed.word).or_insert((founder as u32, place));
        }
    }

    /// The matches that the seeds lead to, in order of founder.
    fn matches(&self, sequence: usize, seeds: &[Seed]) -> Vec<Match> {
        let hits: Vec<_> =
            seeds.iter().filter_map(|seed| Some((seed, *self.first_seen.get(&seed.word)?))).collect();
        let mut matches = Vec::new();
        let mut matched_until = FxHashMap::default();
        for (seed, (founder, place)) in hits {
            if matched_until.get(&founder).is_some_and(|&end| (seed.start as usize) < end) {
                continue;
            }
            let strand = if place & 1 == 0 { seed.strand } else { seed.strand.flipped() };
            if let Some(found) =
                self.extend(sequence, seed.start as usize, founder as usize, place as usize / 2, strand)
            {
                matched_until.insert(founder, found.own.end);
                matches.push(found);
            }
        }
        matches.sort_by_key(|found| found.founder);
        matches
    }

    fn extend(
        &self,
        sequence: usize,
        own: usize,
        founder: usize,
        theirs: usize,
        strand: Strand,
    ) -> Option<Match> {
        let (before, after) = self.sequences[sequence].letters.split_at(own);
        let turn = if strand == Strand::Plus { theirs } else { theirs + self.word_length };
        let (their_before, their_after) = self.sequences[founder].letters.split_at(turn);
        let ((left_score, left), (right_score, right)) = match strand {
            Strand::Plus => (
                best_run(before.iter().rev(), their_before.iter().rev(), 0),
                best_run(after.iter(), their_after.iter(), 0),
            ),
            Strand::Minus => (
                best_run(before.iter().rev(), their_after.iter(), 3),
                best_run(after.iter(), their_before.iter().rev(), 3),
            ),
        };
        let start = turn - if strand == Strand::Plus { left } else { right };
        (left_score + right_score >= MIN_SCORE).then_some(Match {
            own: own - left..own + right,
            founder,
            start,
            strand,
        })
    }
}

/// The score and length of the best start of two runs of letters. A `flip` of 3 complements the second.
fn best_run<'a>(
    ours: impl Iterator<Item = &'a u8>,
    theirs: impl Iterator<Item = &'a u8>,
    flip: u8,
) -> (i32, usize) {
    let (mut score, mut best) = (0, (0, 0));
    for (index, (&ours, &theirs)) in ours.zip(theirs).enumerate() {
        let code = base::code(ours);
        score += if code != base::UNKNOWN && code == base::code(theirs) ^ flip { MATCH } else { MISMATCH };
        best = best.max((score, index + 1));
        if score < best.0 - GIVE_UP_DROP {
            break;
        }
    }
    best
}
