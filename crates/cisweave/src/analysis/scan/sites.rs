//! A line for each site, in order of sequence, start, motif and strand.

use super::batches::{Batch, Batches};
use crate::Result;
use crate::dna::{Strand, base};
use crate::formats::digits::{Line, Text};
use crate::formats::table;
use crate::motif::{LogOdds, MAX_WIDTH, Motif, Score, ScoreDistribution};
use crate::runtime::ordered;
use crate::scan::Scanner;

/// A batch of random sequence gives about this many lines at most.
const BATCH_SITES: f64 = 33_000.0;

pub(super) struct Target<'a> {
    pub motif: &'a Motif,
    pub weights: &'a LogOdds,
    pub distribution: ScoreDistribution,
    pub threshold: Score,
}

#[derive(Clone, Copy)]
pub(super) struct Found {
    /// The start, in the batch's letters.
    pub position: u32,
    pub motif: u32,
    pub score: Score,
    pub strand: Strand,
    pub p_value: f64,
}

/// One batch's sites.
#[derive(Default)]
pub(super) struct Sites {
    found: Vec<Found>,
    slots: Vec<u32>,
    order: Vec<u32>,
}

/// Text that goes into many lines, padded so that it is copied in chunks of a fixed size.
struct Field {
    padded: Vec<u8>,
    length: usize,
}

impl Field {
    const CHUNK: usize = 32;

    fn new(text: String) -> Self {
        let (length, mut padded) = (text.len(), text.into_bytes());
        padded.resize(length.next_multiple_of(Self::CHUNK), 0);
        Self { padded, length }
    }

    #[inline(always)]
    fn push_to(&self, line: &mut Line) {
        for (index, chunk) in self.padded.as_chunks::<{ Self::CHUNK }>().0.iter().enumerate() {
            line.prefix(chunk, Self::CHUNK.min(self.length - index * Self::CHUNK));
        }
    }
}

pub(super) fn write(
    targets: &[Target],
    batches: &mut Batches,
    write: &mut (impl FnMut(&[u8]) -> Result<()> + Send),
) -> Result<()> {
    let label = |target: &Target| {
        (Field::new(format!("\t{}\t", table::text(&target.motif.id))), target.weights.width())
    };
    let labels: Vec<_> = targets.iter().map(label).collect();
    let format = |sites: &Sites, batch: &Batch, text: &mut Text| sites.format(&labels, batch, text);
    for_each(targets, batches, format, |_, text| write(text.as_bytes()))
}

/// Hands each batch's sites to `render` on any thread, and what that makes to `finish` in order.
pub(super) fn for_each<Rendered: Default>(
    targets: &[Target],
    batches: &mut Batches,
    render: impl Fn(&Sites, &Batch, &mut Rendered) + Sync,
    mut finish: impl FnMut(&Batch, &Rendered) -> Result<()> + Send,
) -> Result<()> {
    let scanner = Scanner::new(targets.iter().map(|target| (target.weights, target.threshold)));
    let p_values = targets.iter().map(|target| target.distribution.p_value(target.threshold));
    batches.limit_to((BATCH_SITES / (2.0 * p_values.sum::<f64>()).max(1.0)) as usize);
    let work = |batch: &Batch, (sites, rendered): &mut (Sites, Rendered)| {
        sites.find(&scanner, targets, batch);
        sites.sort(batch.letters.len());
        render(sites, batch, rendered);
    };
    ordered::for_each(batches, work, |batch, (_, rendered)| finish(batch, rendered))
}

impl Sites {
    pub fn in_order(&self) -> impl Iterator<Item = &Found> {
        self.order.iter().map(|&index| &self.found[index as usize])
    }

    fn find(&mut self, scanner: &Scanner, targets: &[Target], batch: &Batch) {
        self.found.clear();
        scanner.scan(&batch.sequences(), |motif, sites| {
            for site in sites {
                let piece = &batch.pieces[site.sequence as usize];
                if (site.start as usize) < piece.owned {
                    self.found.push(Found {
                        position: piece.span.start as u32 + site.start,
                        motif: motif as u32,
                        score: site.score,
                        strand: site.strand,
                        p_value: 0.0,
                    });
                }
            }
        });
        // The tables outgrow the cache, and a loop of its own waits for many of their entries at once.
        for found in &mut self.found {
            found.p_value = targets[found.motif as usize].distribution.p_value(found.score);
        }
    }

    /// Sites at one position were found in order of motif and strand, and a stable sort keeps that.
    fn sort(&mut self, positions: usize) {
        self.order.clear();
        self.order.extend(0..self.found.len() as u32);
        if self.found.len() < positions / 64 {
            return self.order.sort_by_key(|&index| self.found[index as usize].position);
        }
        self.slots.clear();
        self.slots.resize(positions, 0);
        self.found.iter().for_each(|found| self.slots[found.position as usize] += 1);
        let mut before = 0;
        for slot in &mut self.slots {
            before += std::mem::replace(slot, before);
        }
        for (index, found) in (0..).zip(&self.found) {
            let slot = &mut self.slots[found.position as usize];
            self.order[*slot as usize] = index;
            *slot += 1;
        }
    }

    fn format(&self, labels: &[(Field, usize)], batch: &Batch, text: &mut Text) {
        text.clear();
        let plus = batch.letters.to_ascii_uppercase();
        let minus = base::reverse_complement(&plus);
        let strands = [plus, minus].map(|letters| [&letters[..], &[0; MAX_WIDTH]].concat());
        let mut in_order = self.in_order().peekable();
        for piece in &batch.pieces {
            let (name, offset) = piece.place();
            let name = Field::new(format!("{}\t", table::text(name)));
            let row = piece.locus.as_ref().map(|_| Field::new(format!("\t{}", table::text(&piece.name))));
            let room = name.padded.len() + row.as_ref().map_or(0, |row| row.padded.len());
            while let Some(found) = in_order.next_if(|found| (found.position as usize) < piece.span.end) {
                let (position, (id, width)) = (found.position as usize, &labels[found.motif as usize]);
                let start = offset + position - piece.span.start;
                let first = [position, batch.letters.len() - position - width][found.strand as usize];
                let word = &strands[found.strand as usize][first..][..MAX_WIDTH];
                text.append(room + id.padded.len() + 4 * Line::NUMBER + MAX_WIDTH, |line| {
                    name.push_to(line);
                    line.integer(start);
                    line.bytes(b"\t");
                    line.integer(start + width);
                    id.push_to(line);
                    line.score(found.score);
                    line.bytes(&[b'\t', found.strand.symbol(), b'\t']);
                    line.probability(found.p_value);
                    line.bytes(b"\t");
                    line.prefix(word, *width);
                    if let Some(row) = &row {
                        row.push_to(line);
                    }
                    line.bytes(b"\n");
                });
            }
        }
    }
}
