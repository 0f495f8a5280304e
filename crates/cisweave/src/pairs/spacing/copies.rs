//! Tells the copies of a repeat, whose sites are all evenly spaced, from a preference of the factors.

use std::iter;

use super::encounters::{self, Encounter};
use crate::dna::{Strand, base};
use crate::motif::{Counts, Matrix, Motif};
use crate::pairs::Search;

/// The bases compared on each side of the two sites.
const FLANK: usize = 24;
/// Copies share at least this many of those. Unrelated flanks do about once in a million.
const MIN_SHARED: usize = 31;
/// Each encounter is compared with this many others.
const MAX_OTHERS: usize = 300;

/// The bases of an encounter and `flank` more on each side, as its anchor reads. They are unknown past an end.
fn codes(search: Search, encounter: &Encounter, flank: usize) -> Vec<u8> {
    let (letters, span) = (search.letters(encounter.anchor.sequence), encounter.span());
    let letter = |at: usize| at.checked_sub(flank).and_then(|at| letters.get(at)).copied().unwrap_or(b'N');
    let stretch: Vec<u8> = (span.start..span.end + 2 * flank).map(letter).collect();
    base::encode(&if encounter.anchor.strand == Strand::Plus {
        stretch
    } else {
        base::reverse_complement(&stretch)
    })
}

/// The encounters that lie in no known repeat, and whose flanks are unlike those of the others. They
/// have one gap and orientation.
pub(super) fn unrepeated(search: Search, encounters: &[Encounter]) -> Vec<Encounter> {
    let flanks = |encounter| {
        let mut codes = codes(search, encounter, FLANK);
        codes.drain(FLANK..codes.len() - FLANK);
        codes
    };
    let all: Vec<_> = encounters.iter().map(|encounter| (encounter, flanks(encounter))).collect();
    let others = all.iter().step_by(all.len().div_ceil(MAX_OTHERS).max(1));
    let is_copy = |(own, codes): &(&Encounter, Vec<u8>)| {
        others.clone().any(|(other, theirs)| {
            let shared =
                iter::zip(codes, theirs).filter(|(one, other)| one == other && **one != base::UNKNOWN);
            other.anchor.sequence != own.anchor.sequence && shared.count() >= MIN_SHARED
        })
    };
    let is_in_repeat =
        |met: &Encounter| [met.anchor, met.partner].iter().any(|hit| encounters::is_in_repeat(search, hit));
    all.iter().filter(|own| !is_in_repeat(own.0) && !is_copy(own)).map(|own| *own.0).collect()
}

/// The consensus of encounters with one gap and orientation.
pub(super) fn pattern(search: Search, encounters: &[Encounter]) -> String {
    let mut columns = vec![[0.0; 4]; encounters.first().map_or(0, |first| first.span().len())];
    encounters.iter().for_each(|encounter| base::count_into(&mut columns, codes(search, encounter, 0)));
    let letter = |&column: &[f64; 4]| {
        let matrix = Matrix::Counts(Counts::try_from(vec![column]).ok()?);
        let letter = Motif { id: String::new(), name: String::new(), matrix }.consensus();
        // Three bases of four say next to nothing.
        Some(letter.replace(['B', 'D', 'H', 'V', 'N'], "n"))
    };
    columns.iter().filter_map(letter).collect()
}
