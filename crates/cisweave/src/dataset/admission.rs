//! Decides which input rows take part, and writes down why the others do not.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::homology::fingerprint;
use super::{InputRow, Origin, Record, Shared, Side};
use crate::dna::{Sequence, base};
use crate::{Error, Result};

/// A sequence with fewer of A, C, G and T than this has no room for a module.
pub const MIN_BASES: usize = 20;
/// The longest sequence of a data set.
pub const MAX_LENGTH: usize = 5_000_000;
/// The most bases in a data set, both sides together.
pub const MAX_BASES: usize = 250_000_000;

/// A background that holds this share of the foreground was meant as "everything", not as "the rest".
pub const CONTAINED_SHARE: f64 = 0.8;
/// Why a row of such a background is left out.
pub const PART_OF_FOREGROUND: &str = "part of the foreground";

#[derive(Default)]
pub(super) struct Admitted {
    /// Foreground first, in the order of the used `inputs`.
    pub sequences: Vec<Sequence>,
    pub origins: Vec<Origin>,
    pub foreground_count: usize,
    pub inputs: Vec<InputRow>,
    pub notices: Vec<String>,
}

pub(super) fn admit(
    mut foreground: Vec<Record>,
    mut background: Option<Vec<Record>>,
    shared: Shared,
) -> Result<Admitted> {
    let records = || foreground.iter().chain(background.iter().flatten());
    check_size(records().filter_map(|record| record.sequence.as_ref().ok()).map(size))?;
    let lengths: Vec<usize> = records()
        .map(|record| record.sequence.as_ref().map_or(0, |sequence| sequence.letters.len()))
        .collect();
    foreground.iter_mut().chain(background.iter_mut().flatten()).for_each(leave_out_if_short);
    if let (Some(background), Shared::LeaveOut) = (&mut background, shared) {
        leave_out_shared(&mut foreground, background);
    }

    let mut admitted = Admitted::default();
    admitted.add(Side::Foreground, foreground, &lengths)?;
    admitted.foreground_count = admitted.sequences.len();
    if let Some(background) = background {
        admitted.add(Side::Background, background, &lengths)?;
    }
    Ok(admitted)
}

impl Admitted {
    fn add(&mut self, side: Side, records: Vec<Record>, lengths: &[usize]) -> Result<()> {
        let first = self.inputs.len();
        for (Record { name, sequence, note, origin }, &length) in records.into_iter().zip(&lengths[first..]) {
            let row =
                InputRow { side, name, length, used: false, note, group: None, sequence: None, locus: None };
            self.inputs.push(match sequence {
                Err(reason) => InputRow { note: Some(reason), ..row },
                Ok(sequence) => {
                    let (name, locus) = (Some(sequence.name.clone()), sequence.locus.clone());
                    let note = origin.matched_to.as_ref().map(|(source, _)| format!("matched to {source}"));
                    self.sequences.push(sequence);
                    self.origins.push(origin);
                    InputRow { used: true, sequence: name, locus, note: row.note.or(note), ..row }
                }
            });
        }
        let rows = &self.inputs[first..];
        let left_out: Vec<_> = rows.iter().filter(|row| !row.used).collect();
        let example = left_out.first().map_or(String::new(), |row| {
            format!(", such as {}: {}", row.name, row.note.as_deref().unwrap_or_default())
        });
        if left_out.len() == rows.len() {
            return Err(Error::usage(format!(
                "none of the {} {side} row(s) can be used{example}",
                rows.len()
            )));
        }
        if !left_out.is_empty() {
            self.notices.push(format!("left out {} of {} {side} rows{example}", left_out.len(), rows.len()));
        }
        Ok(())
    }
}

pub(super) fn size(sequence: &Sequence) -> (&str, usize) {
    (&sequence.name, sequence.letters.len())
}

/// Refuses sequences, given by name and length, that are past a limit.
pub fn check_size<'a>(sequences: impl Iterator<Item = (&'a str, usize)>) -> Result<()> {
    let mut bases = 0;
    for (name, length) in sequences {
        if length > MAX_LENGTH {
            return Err(Error::usage(format!(
                "{name} has {length} bases, and the limit for one sequence is {MAX_LENGTH}; give peaks or promoters, not chromosomes"
            )));
        }
        bases += length;
    }
    check_bases(bases)
}

/// Refuses a data set that would hold at least this many bases, if that is past the limit.
pub fn check_bases(bases: usize) -> Result<()> {
    if bases > MAX_BASES {
        return Err(Error::usage(format!(
            "the foreground and background hold more than the limit of {MAX_BASES} bases; use fewer or shorter sequences"
        )));
    }
    Ok(())
}

fn leave_out_if_short(record: &mut Record) {
    if let Some(reason) = record.sequence.as_ref().ok().and_then(|sequence| too_short(&sequence.letters)) {
        record.sequence = Err(reason);
    }
}

/// Why these letters are too few to use, if they are.
pub fn too_short(letters: &[u8]) -> Option<String> {
    Some(match letters.iter().filter(|&&letter| base::is_known(letter)).take(MIN_BASES).count() {
        MIN_BASES => return None,
        _ if letters.is_empty() => "empty".to_owned(),
        0 => "no A, C, G or T".to_owned(),
        _ => format!("fewer than {MIN_BASES} bases"),
    })
}

fn leave_out_shared(foreground: &mut [Record], background: &mut [Record]) {
    let fingerprints = |records: &[Record]| -> Vec<_> {
        records
            .par_iter()
            .map(|record| record.sequence.as_ref().ok().map(|found| fingerprint(&found.letters)))
            .collect()
    };
    let prints = [fingerprints(foreground), fingerprints(background)];
    let [ours, theirs] = prints.each_ref().map(|prints| prints.iter().flatten().collect::<FxHashSet<_>>());
    let in_both = ours.intersection(&theirs).count();
    let leave_out = |records: &mut [Record], prints: &[Option<_>], other: &FxHashSet<&_>, reason: &str| {
        for (record, print) in records.iter_mut().zip(prints) {
            if print.as_ref().is_some_and(|print| other.contains(print)) {
                record.sequence = Err(reason.to_owned());
            }
        }
    };
    if in_both as f64 >= CONTAINED_SHARE * ours.len() as f64 {
        leave_out(background, &prints[1], &ours, PART_OF_FOREGROUND);
    } else {
        leave_out(foreground, &prints[0], &theirs, "the same bases are in both foreground and background");
        leave_out(background, &prints[1], &ours, "the same bases are in both foreground and background");
    }
}
