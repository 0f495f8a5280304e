//! Cuts a stream of records into batches of equal size, whatever the records' lengths.

use std::io::{BufRead, Cursor};
use std::ops::Range;

use super::{NAMED, name_some};
use crate::Result;
use crate::analysis::Stream;
use crate::dna::{Locus, Sequence, Strand, base};
use crate::model::Source;
use crate::runtime::Progress;

/// One of the scanner's blocks, whose lines of output still fit a cache.
const BATCH_LETTERS: usize = 16_000;
/// A record counts as at least this long, which bounds the rows of a batch.
const MIN_CHARGE: usize = 64;

/// A record, or a part of one.
pub(super) struct Piece {
    pub name: String,
    /// Where the record was cut from the genome. Its letters are those of the plus strand.
    pub locus: Option<Locus>,
    /// Where the piece starts in the record.
    pub offset: usize,
    /// Where it lies in [`Batch::letters`].
    pub span: Range<usize>,
    /// Sites that start in this many letters belong to this piece. The rest come again in the next.
    pub owned: usize,
}

impl Piece {
    /// The chromosome or record that sites are reported on, and where the piece starts on it.
    pub fn place(&self) -> (&str, usize) {
        let in_genome =
            self.locus.as_ref().map(|locus| (&locus.chromosome[..], locus.span.start + self.offset));
        in_genome.unwrap_or((&self.name, self.offset))
    }

    pub fn ends_record(&self) -> bool {
        self.owned == self.span.len()
    }
}

#[derive(Default)]
pub(super) struct Batch {
    pub letters: Vec<u8>,
    pub pieces: Vec<Piece>,
}

impl Batch {
    pub fn sequences(&self) -> Vec<&[u8]> {
        self.pieces.iter().map(|piece| &self.letters[piece.span.clone()]).collect()
    }
}

/// The record that is being read.
struct Record {
    name: String,
    locus: Option<Locus>,
    /// The letters that came with the record and have not been taken, if any did.
    held: Cursor<Vec<u8>>,
    offset: usize,
    /// The end of the previous piece, which the next one starts with.
    overlap: Vec<u8>,
    has_window: bool,
}

pub(super) struct Batches {
    reader: Stream,
    size: usize,
    narrowest: usize,
    widest: usize,
    unfinished: Option<Record>,
    /// The first few records without a window, and how many there are.
    left_out: (Vec<String>, usize),
    progress: Option<Progress>,
}

impl Batches {
    pub fn new(
        reader: Stream,
        widths: impl Iterator<Item = usize> + Clone,
        progress: Option<Progress>,
    ) -> Self {
        let (narrowest, widest) = (widths.clone().min().unwrap_or(1), widths.max().unwrap_or(1));
        Self {
            reader,
            size: BATCH_LETTERS,
            narrowest,
            widest,
            unfinished: None,
            left_out: (Vec::new(), 0),
            progress,
        }
    }

    /// Makes batches smaller, for when each letter gives much output.
    pub fn limit_to(&mut self, letters: usize) {
        self.size = letters.clamp(MIN_CHARGE, BATCH_LETTERS);
    }

    /// What the user should know about the records so far.
    pub fn notices(&self) -> Vec<String> {
        let (names, count) = &self.left_out;
        let left_out = name_some(names.iter().cloned(), *count).map(|names| {
            format!("left out {count} record(s) that are empty, all N or shorter than every motif: {names}")
        });
        self.reader.notices().into_iter().chain(left_out).collect()
    }

    fn next_record(&mut self) -> Result<Option<Record>> {
        if let Some(record) = self.unfinished.take() {
            return Ok(Some(record));
        }
        Ok(self.reader.next_record()?.map(|Sequence { name, letters, locus }| {
            let is_minus = locus.as_ref().is_some_and(|locus| locus.strand == Strand::Minus);
            let held = Cursor::new(if is_minus { base::reverse_complement(&letters) } else { letters });
            Record { name, locus, held, offset: 0, overlap: Vec::new(), has_window: false }
        }))
    }

    fn read_letters(&mut self, record: &mut Record, letters: &mut Vec<u8>, limit: usize) -> Result<usize> {
        let held = record.held.fill_buf().unwrap_or_default();
        let taken = held.len().min(limit);
        letters.extend_from_slice(&held[..taken]);
        record.held.consume(taken);
        Ok(taken + self.reader.read_letters(letters, limit - taken)?)
    }

    fn read(&mut self) -> Result<Option<Batch>> {
        let mut batch = Batch::default();
        let mut space = self.size;
        while space > 0
            && let Some(mut record) = self.next_record()?
        {
            let start = batch.letters.len();
            batch.letters.append(&mut record.overlap);
            let wanted = space + self.widest;
            let goes_on = self.read_letters(&mut record, &mut batch.letters, wanted)? == wanted;
            let letters = &batch.letters[start..];
            space = space.saturating_sub(letters.len().max(MIN_CHARGE));
            let is_window = |window: &[u8]| window.iter().all(|&letter| base::is_known(letter));
            record.has_window = record.has_window || letters.windows(self.narrowest).any(is_window);

            let owned = letters.len() - if goes_on { self.widest } else { 0 };
            let (name, locus) = (record.name.clone(), record.locus.clone());
            batch.pieces.push(Piece {
                name,
                locus,
                offset: record.offset,
                span: start..batch.letters.len(),
                owned,
            });
            if let Some(progress) = &self.progress {
                progress.advance(owned);
            }
            if goes_on {
                let overlap = letters[owned..].to_vec();
                self.unfinished = Some(Record { offset: record.offset + owned, overlap, ..record });
            } else if !record.has_window {
                self.left_out.0.extend((self.left_out.1 < NAMED).then_some(record.name));
                self.left_out.1 += 1;
            }
        }
        Ok((!batch.pieces.is_empty()).then_some(batch))
    }
}

impl Iterator for Batches {
    type Item = Result<Batch>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
