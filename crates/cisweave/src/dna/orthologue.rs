//! The same sequence in a second species, laid against the first.

mod aligner;
mod anchors;
mod counterparts;

use std::ops::Range;

pub use self::counterparts::Counterparts;
use super::{Locus, Sequence, Strand, base};

/// What a base of the first species faces where the second has none.
const GAP: u8 = b'-';

/// A stretch that is aligned without gaps.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Block {
    /// Its bases in the first species.
    pub span: Range<usize>,
    /// Where they lie in the second.
    pub other: Locus,
}

/// A second species' bases, one for each base of the first.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Orthologue {
    /// The letter that each base faces, or `-`.
    pub letters: Vec<u8>,
    /// The aligned stretches, in order.
    pub blocks: Vec<Block>,
}

impl Orthologue {
    /// Aligns `other`, on whichever strand fits, to `letters`. What does not align above chance is left out.
    pub fn align(letters: &[u8], other: &Sequence) -> Self {
        aligner::align(letters, other)
    }

    /// A made-up one with these letters, which lies nowhere in a genome.
    pub fn facing(letters: Vec<u8>) -> Self {
        let other = Locus { chromosome: String::new(), span: 0..letters.len(), strand: Strand::Plus };
        Self { blocks: vec![Block { span: 0..letters.len(), other }], letters }
    }

    /// Adds letters that face the bases from `start` on, after all earlier ones. They lie `skipped` bases into
    /// `whole`, read on its strand.
    pub fn push(&mut self, start: usize, letters: &[u8], whole: &Locus, skipped: usize) {
        self.pad_to(start);
        self.letters.extend_from_slice(letters);
        let span = inside(whole, skipped..skipped + letters.len());
        if let Some(Block { span: own, other }) = self.blocks.last_mut()
            && own.end == start
            && (other.strand, &other.chromosome) == (whole.strand, &whole.chromosome)
            && if other.strand == Strand::Plus {
                other.span.end == span.start
            } else {
                span.end == other.span.start
            }
        {
            own.end = self.letters.len();
            other.span = other.span.start.min(span.start)..other.span.end.max(span.end);
        } else {
            self.blocks
                .push(Block { span: start..self.letters.len(), other: Locus { span, ..whole.clone() } });
        }
    }

    /// The orthologue of a stretch of the first species.
    pub fn part(&self, part: Range<usize>) -> Self {
        let (mut own, first) =
            (Self::default(), self.blocks.partition_point(|block| block.span.end <= part.start));
        for Block { span, other } in
            self.blocks[first..].iter().take_while(|block| block.span.start < part.end)
        {
            let (start, end) = (span.start.max(part.start), span.end.min(part.end));
            own.push(start - part.start, &self.letters[start..end], other, start - span.start);
        }
        own.pad_to(part.len());
        own
    }

    /// Adds gaps up to this length.
    pub fn pad_to(&mut self, length: usize) {
        self.letters.resize(length, GAP);
    }

    /// For each of the first species' letters, whether this one has the same known base.
    pub fn agrees_with(&self, letters: &[u8]) -> impl Iterator<Item = bool> {
        letters.iter().zip(&self.letters).map(|(&own, &other)| agree(own, other))
    }

    /// The blocks in which at least this share of the bases agree.
    pub fn conserved_blocks(&self, letters: &[u8], identity: f64) -> impl Iterator<Item = Range<usize>> {
        self.blocks.iter().map(|block| block.span.clone()).filter(move |span| {
            let pairs = letters[span.clone()].iter().zip(&self.letters[span.clone()]);
            pairs.filter(|&(&own, &other)| agree(own, other)).count() as f64 >= identity * span.len() as f64
        })
    }

    /// Where a site of the first species lies in this one, if it is inside one block.
    pub fn place(&self, span: Range<usize>, strand: Strand) -> Option<Locus> {
        let block = self.blocks.get(self.blocks.partition_point(|block| block.span.end < span.end))?;
        let part = span.start.checked_sub(block.span.start)?..span.end - block.span.start;
        let strand = if block.other.strand == Strand::Plus { strand } else { strand.flipped() };
        Some(Locus { span: inside(&block.other, part), strand, ..block.other.clone() })
    }

    /// A made-up orthologue of `onto`, with the gaps and differences that this one has from `letters`, repeated
    /// if `onto` is longer.
    pub fn lent(&self, letters: &[u8], onto: &[u8]) -> Self {
        let mut lent = Self::default();
        for offset in (0..onto.len()).step_by(letters.len().max(1)) {
            for Block { span, other } in
                self.blocks.iter().filter(|block| offset + block.span.start < onto.len())
            {
                let changed =
                    |at: usize| match [letters[at], self.letters[at], onto[offset + at]].map(base::code) {
                        codes if codes.contains(&base::UNKNOWN) => b'N',
                        [from, to, own] => base::LETTERS[usize::from(own ^ from ^ to)],
                    };
                let changed: Vec<u8> = (span.start..span.end.min(onto.len() - offset)).map(changed).collect();
                lent.push(offset + span.start, &changed, other, 0);
            }
        }
        lent.pad_to(onto.len());
        lent
    }
}

/// Where a part of a locus lies, when it is counted along the locus's strand.
fn inside(Locus { span, strand, .. }: &Locus, part: Range<usize>) -> Range<usize> {
    match strand {
        Strand::Plus => span.start + part.start..span.start + part.end,
        Strand::Minus => span.end - part.end..span.end - part.start,
    }
}

fn agree(one: u8, other: u8) -> bool {
    let code = base::code(one);
    (code == base::code(other)) & (code != base::UNKNOWN)
}

#[cfg(test)]
mod tests;
