//! The sequence that stands for a gene: its promoter, its whole locus, or the candidate elements near it.
//!
//! Loci and candidates follow CrmMiner (Girgis and Ovcharenko 2012).

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Genes, Reference};
use crate::Result;
use crate::dna::{Locus, Strand, base, spans};

/// What is left of a candidate without its coding parts must be this long.
pub const MIN_CANDIDATE: usize = 100;

/// How far a window runs from the start site, or how far from it every candidate is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reach {
    /// In bases before the start site.
    pub upstream: usize,
    /// In bases from the start site on.
    pub downstream: usize,
}

/// What to take for each gene.
#[derive(Debug, Clone)]
pub enum Shape {
    /// One window around the start site.
    Promoter(Reach),
    /// The gene, and halfway to its neighbours.
    Locus,
    /// Every candidate within reach, and this many of the locus's nearest.
    Candidates(Source, Reach, usize),
}

/// Where candidates come from.
#[derive(Debug, Clone)]
pub enum Source {
    /// Tiles of this width, on one grid for all genes so that neighbours share theirs.
    Tiles(usize),
    /// The user's elements.
    Elements(Elements),
}

/// Spans that may overlap, by chromosome: sorted, and with the length of the longest.
#[derive(Debug, Clone)]
pub struct Elements(FxHashMap<String, (Vec<Range<usize>>, usize)>);

impl Elements {
    /// Sorts them, and drops exact repeats.
    pub fn new(mut loci: Vec<Locus>) -> Self {
        loci.sort_unstable_by(|one, other| one.position().cmp(&other.position()));
        loci.dedup_by(|one, other| one.position() == other.position());
        let chromosome = |loci: &[Locus]| {
            let spans: Vec<_> = loci.iter().map(|locus| locus.span.clone()).collect();
            let longest = spans.iter().map(Range::len).max().unwrap_or(0);
            (loci[0].chromosome.clone(), (spans, longest))
        };
        Self(loci.chunk_by(|one, other| one.chromosome == other.chromosome).map(chromosome).collect())
    }
}

impl Source {
    /// All that overlap `area`, and perhaps a few more.
    fn near(&self, chromosome: &str, area: &Range<usize>, length: usize) -> Vec<Range<usize>> {
        match self {
            &Self::Tiles(width) => (area.start / width * width..area.end)
                .step_by(width)
                .map(|start| start..length.min(start + width))
                .collect(),
            Self::Elements(elements) => elements.0.get(chromosome).map_or(Vec::new(), |(spans, longest)| {
                let first = spans.partition_point(|span| span.start + longest <= area.start);
                spans[first..].iter().take_while(|span| span.start < area.end).cloned().collect()
            }),
        }
    }
}

/// One of a gene's sequences.
#[derive(Debug, Clone)]
pub struct Window {
    /// Where it lies.
    pub locus: Locus,
    /// Its letters.
    pub letters: Vec<u8>,
    /// The smallest number of nearest candidates that takes it in: 0 if it is within reach.
    pub rank: usize,
    /// The bases between it and the start site.
    pub distance: usize,
}

impl Shape {
    /// A gene's windows, nearest first.
    pub fn cut(&self, reference: &Reference, genes: &Genes, gene: usize) -> Result<Vec<Window>> {
        let around = |reach: &Reach| genes.around_start(gene, reach.upstream, reach.downstream);
        let locus = match self {
            Self::Promoter(reach) => around(reach),
            Self::Locus => genes.locus(gene),
            Self::Candidates(source, reach, nearest) => {
                let areas = Areas {
                    site: genes.start_site(gene),
                    near: around(reach),
                    locus: genes.locus(gene).span,
                };
                return areas.candidates(reference, source, *nearest);
            }
        };
        Ok(vec![Window { letters: reference.letters(&locus)?, locus, rank: 0, distance: 0 }])
    }
}

struct Areas {
    site: usize,
    near: Locus,
    locus: Range<usize>,
}

impl Areas {
    fn candidates(&self, reference: &Reference, source: &Source, nearest: usize) -> Result<Vec<Window>> {
        let Self { site, near: Locus { chromosome, span: near, .. }, locus } = self;
        let area =
            if nearest == 0 { near.clone() } else { near.start.min(locus.start)..near.end.max(locus.end) };
        let length = reference.genome.find(chromosome).map_or(0, |found| found.length);
        let mut pieces = Vec::new();
        for whole in source.near(chromosome, &area, length) {
            let masks = [&reference.coding, &reference.excluded];
            let removed = spans::merge(masks.iter().flat_map(|mask| mask.within(chromosome, &whole)));
            pieces
                .extend(spans::outside(&removed, whole.clone()).filter(|piece| piece.len() >= MIN_CANDIDATE));
        }
        let distance =
            |span: &Range<usize>| span.start.saturating_sub(*site).max(site.saturating_sub(span.end));
        pieces.sort_by_key(|span| (distance(span), span.start, span.end));
        pieces.dedup();

        let (mut windows, mut taken_from_locus) = (Vec::new(), 0);
        for span in pieces {
            let (is_near, is_in_locus) = (spans::overlap(&span, near), spans::overlap(&span, locus));
            if is_near || (is_in_locus && taken_from_locus < nearest) {
                let locus = Locus { chromosome: chromosome.clone(), span, strand: Strand::Plus };
                let letters = reference.letters(&locus)?;
                let is_unique = |&&letter: &&u8| letter.is_ascii_uppercase() & base::is_known(letter);
                if 2 * letters.iter().filter(is_unique).count() > letters.len() {
                    taken_from_locus += usize::from(is_in_locus);
                    let rank = if is_near { 0 } else { taken_from_locus };
                    windows.push(Window { rank, distance: distance(&locus.span), locus, letters });
                }
            }
        }
        Ok(windows)
    }
}
