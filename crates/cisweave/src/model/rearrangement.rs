//! Controls that keep a sequence's real words, and break up its modules.
//!
//! Real DNA has more of many sites than its dinucleotides account for, and a module of four such sites can be ten
//! times as common as in shuffles. So short blocks change places with others whose surroundings are alike.

use std::ops::Range;

use rand::seq::SliceRandom;

use crate::dataset::shuffles;
use crate::stats::random::Stream;

/// Most sites fit in a block, and few pairs of them do.
const BLOCK: usize = 48;
/// A shorter sequence has too few places to take a module apart.
pub(super) const MIN_LENGTH: usize = 2000;
/// Surroundings are alike if they agree in GC to this share, and in whether they have CpG at this rate.
const GC_STEP: f64 = 0.125;
const ISLAND_RATE: f64 = 0.04;

/// For each block, where it starts and where its letters come from.
pub(super) struct Rearrangement(Vec<[usize; 2]>);

impl Rearrangement {
    /// Leaves `repeats` and unknown bases in place.
    pub fn draw(letters: &[u8], repeats: &[Range<usize>], random: &mut Stream) -> Self {
        let kind = |start: usize| {
            let around = &letters[start.saturating_sub(BLOCK)..letters.len().min(start + 2 * BLOCK)];
            let is = |letter: u8, base: u8| letter.eq_ignore_ascii_case(&base);
            let gc: u8 = around.iter().map(|&letter| u8::from(is(letter, b'C') | is(letter, b'G'))).sum();
            let pairs = around.iter().zip(&around[1..]);
            let cpg: u8 = pairs.map(|(&one, &next)| u8::from(is(one, b'C') & is(next, b'G'))).sum();
            let [gc, cpg] = [gc, cpg].map(|count| f64::from(count) / around.len() as f64);
            ((gc / GC_STEP) as u8, cpg >= ISLAND_RATE)
        };
        let starts =
            |free: Range<usize>| (0..free.len() / BLOCK).map(move |block| free.start + block * BLOCK);
        let starts = shuffles::movable(letters, repeats).into_iter().flat_map(starts);
        let mut blocks: Vec<_> = starts.map(|start| (kind(start), start)).collect();
        blocks.sort_unstable();
        let mut sources = blocks.clone();
        sources.chunk_by_mut(|one, next| one.0 == next.0).for_each(|alike| alike.shuffle(random));
        Self(blocks.iter().zip(sources).map(|(block, source)| [block.1, source.1]).collect())
    }

    /// The sequence, or the letters that face it in another species, in the new order.
    pub fn apply(&self, letters: &[u8]) -> Vec<u8> {
        let mut moved = letters.to_vec();
        for &[start, source] in &self.0 {
            moved[start..][..BLOCK].copy_from_slice(&letters[source..][..BLOCK]);
        }
        moved
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::random;
    use crate::testing;

    #[test]
    fn blocks_stay_whole_and_in_like_surroundings_and_repeats_stay_put() {
        let random = &mut random::stream(1, "rearrangement", 0);
        let half = 60 * BLOCK;
        let letters = [0.2, 0.8].map(|gc| testing::letters(half, gc, random)).concat();
        let repeats = [BLOCK..3 * BLOCK, 9 * BLOCK..10 * BLOCK];
        let moved = Rearrangement::draw(&letters, &repeats, random).apply(&letters);
        assert!(repeats.iter().all(|span| moved[span.clone()] == letters[span.clone()]));
        let sorted = |letters: &[u8]| {
            let mut blocks: Vec<_> = letters.chunks(BLOCK).map(<[u8]>::to_vec).collect();
            blocks.sort();
            blocks
        };
        assert_eq!(sorted(&moved[..half]), sorted(&letters[..half]));
        assert!(moved.chunks(BLOCK).zip(letters.chunks(BLOCK)).filter(|(new, old)| new == old).count() < 25);
    }
}
