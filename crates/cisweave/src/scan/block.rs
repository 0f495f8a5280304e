//! Packs sequences into cache-sized blocks.
//!
//! Only runs of A, C, G and T are packed, end to end, so short sequences fill the vectors as well
//! as long ones do and a run of N costs nothing.

use crate::dna::base::{self, is_known};
use crate::motif::MAX_WIDTH;
use crate::runtime::stop;

/// Windows in one vector.
pub(super) const LANES: usize = 64;
/// Vectors in one block.
pub(super) const VECTORS: usize = 256;
const POSITIONS: usize = LANES * VECTORS;
/// The last vector's windows reach past the block's end.
const PADDED: usize = POSITIONS + 2 * MAX_WIDTH;

/// What a scanner needs of its blocks.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    /// Bases in one entry of [`Block::words`].
    pub word_length: usize,
    /// Each run starts at a multiple of this.
    pub alignment: usize,
}

/// Consecutive known bases of one sequence.
#[derive(Debug, Clone, Copy)]
pub(super) struct Run {
    /// Where it starts in the block.
    pub position: usize,
    /// Where it ends in the block.
    pub end: usize,
    pub sequence: u32,
    /// Where it starts in the sequence.
    pub start: u32,
}

#[repr(C, align(64))]
pub(super) struct Block {
    /// The bases from each position on, two bits each, the first lowest.
    pub words: [u8; PADDED],
    /// The widest window that this block may start at each position.
    pub room: [u8; PADDED],
    /// The index of the run that holds each position.
    pub run_at: [u16; POSITIONS],
    pub runs: Vec<Run>,
}

impl Block {
    /// The number of vectors in use.
    pub fn vectors(&self) -> usize {
        self.end().div_ceil(LANES)
    }

    fn end(&self) -> usize {
        self.runs.last().map_or(0, |run| run.end)
    }

    /// Adds a run, of which windows may start in the first `owned` letters.
    fn push(&mut self, run: Run, letters: &[u8], owned: usize) {
        let gap = self.end()..run.position;
        self.room[gap].fill(0);
        for (word, &letter) in self.words[run.position..].iter_mut().zip(letters) {
            *word = base::code(letter);
        }
        let room = &mut self.room[run.position..run.end];
        room.fill(MAX_WIDTH as u8);
        room.iter_mut().rev().zip(1..MAX_WIDTH as u8).for_each(|(room, left)| *room = left);
        room[owned..].fill(0);
        self.run_at[run.position..run.end].fill(self.runs.len() as u16);
        self.runs.push(run);
    }

    fn hand_over(&mut self, layout: Layout, visit: &mut impl FnMut(&Self)) {
        let end = self.end();
        if end == 0 {
            return;
        }
        self.room[end..end + LANES].fill(0);
        let mask = (1 << (2 * layout.word_length)) - 1;
        for position in 0..end.min(POSITIONS) {
            let base = |offset: usize| self.words[position + offset] & 3;
            self.words[position] = (base(0) | base(1) << 2 | base(2) << 4) & mask;
        }
        visit(self);
        self.runs.clear();
    }
}

/// Visits blocks that together hold each window of known bases once, in order.
pub(super) fn for_each(sequences: &[impl AsRef<[u8]>], layout: Layout, mut visit: impl FnMut(&Block)) {
    let mut block =
        Box::new(Block { words: [0; PADDED], room: [0; PADDED], run_at: [0; POSITIONS], runs: Vec::new() });
    for (sequence, letters) in sequences.iter().enumerate() {
        let letters = letters.as_ref();
        assert!(u32::try_from(letters.len().max(sequence)).is_ok(), "positions must fit 32 bits");
        let mut start = 0;
        while let Some(skipped) = letters[start..].iter().position(|&letter| is_known(letter)) {
            start += skipped;
            if block.end().next_multiple_of(layout.alignment) + 2 * MAX_WIDTH > POSITIONS {
                stop::check();
                block.hand_over(layout, &mut visit);
            }
            let position = block.end().next_multiple_of(layout.alignment);
            let space = POSITIONS - position;
            let length = known_prefix(&letters[start..letters.len().min(start + space)]);
            // A run that fills the block goes on in the next, which gets the windows near the cut.
            let owned = if length == space { length - MAX_WIDTH } else { length };
            let run =
                Run { position, end: position + length, sequence: sequence as u32, start: start as u32 };
            block.push(run, &letters[start..start + length], owned);
            start += owned;
        }
    }
    block.hand_over(layout, &mut visit);
}

fn known_prefix(letters: &[u8]) -> usize {
    // A fold, unlike a search, is vectorised.
    let is_clean = |chunk: &&[u8; 32]| chunk.iter().fold(true, |all, &letter| all & is_known(letter));
    let clean = 32 * letters.as_chunks().0.iter().take_while(is_clean).count();
    clean + letters[clean..].iter().take_while(|&&letter| is_known(letter)).count()
}
