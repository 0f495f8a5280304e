//! Controls for a foreground that comes alone.
//!
//! Against plain shuffles, every repeat and every shift in local composition looks like a module. So a
//! control keeps its sequence's repeats and unknown bases in place, and shuffles the rest piece by piece.

use std::ops::Range;

use rayon::prelude::*;

use super::{Member, Origin};
use crate::dna::{Sequence, base, shuffle, spans};
use crate::stats::random::{self, Stream};

const PIECE: usize = 100;
/// A small foreground gets several controls a sequence, to make about this many in all.
const WANTED: usize = 5000;
const MAX_PER_SEQUENCE: usize = 10;
/// But long sequences get no more than make this many bases.
const WANTED_BASES: usize = 20_000_000;

pub(super) fn controls(foreground: &[Member], seed: u64) -> Vec<Member> {
    let count = foreground.len();
    let bases: usize = foreground.iter().map(|member| member.sequence.letters.len()).sum();
    let rounds = WANTED.div_ceil(count).min(WANTED_BASES / bases).clamp(1, MAX_PER_SEQUENCE);
    let control = |index: usize| {
        let (round, source) = (index / count + 1, &foreground[index % count]);
        let letters =
            around(&source.sequence.letters, &source.repeats, &mut random::stream(seed, "shuffles", index));
        let sequence = Sequence::new(format!("{}_shuffle{round}", source.sequence.name), letters);
        Member {
            sequence,
            group: source.group + round * count,
            repeats: source.repeats.clone(),
            found_repeats: source.found_repeats.clone(),
            composition: source.composition,
            origin: Origin {
                matched_to: Some((source.sequence.name.clone(), round - 1)),
                orthologue: None,
                ..source.origin.clone()
            },
        }
    };
    (0..rounds * count).into_par_iter().map(control).collect()
}

/// The stretches of known bases outside `repeats`.
pub(crate) fn movable(letters: &[u8], repeats: &[Range<usize>]) -> Vec<Range<usize>> {
    let unknown = spans::runs(letters, |&letter| base::code(letter) == base::UNKNOWN);
    spans::outside(&spans::merge(unknown.chain(repeats.iter().cloned())), 0..letters.len()).collect()
}

/// A shuffle of the known bases outside `repeats`.
pub(crate) fn around(letters: &[u8], repeats: &[Range<usize>], random: &mut Stream) -> Vec<u8> {
    let mut letters = letters.to_vec();
    for free in movable(&letters, repeats) {
        let pieces = free.len().div_ceil(PIECE);
        // Neighbouring pieces share a letter, which a shuffle leaves in place.
        let edge = |piece: usize| free.start + (free.len() - 1) * piece / pieces;
        (0..pieces).for_each(|piece| {
            shuffle::keeping_dinucleotides(&mut letters[edge(piece)..=edge(piece + 1)], random)
        });
    }
    letters
}
