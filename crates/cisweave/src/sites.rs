//! The sites of a whole library in a whole data set, scanned once and kept in two bytes each.
//!
//! A site's strength is kept as a level: the number of rungs that it passes on a ladder of p-values,
//! which mean the same for every motif.

mod given;
pub mod module;
pub mod neighbours;
mod packed;
mod selection;

use std::ops::Range;

use rayon::prelude::*;

pub use self::given::{Given, GivenSite};
use self::module::{Module, ModuleSite, Occurrence};
use self::packed::{POSITIONS, Packed, Place};
use crate::dna::Strand;
use crate::motif::{LogOdds, Score, ScoreDistribution, Scoring};
use crate::runtime::Progress;
use crate::scan::Scanner;
use crate::{Error, Result};

/// The most rungs of a ladder.
pub const MAX_LEVELS: usize = 8;
/// The most sites in a table, which is 2 GB of them.
pub const MAX_SITES: usize = 1_000_000_000;

const CHUNK_BASES: usize = 1 << 17;
/// The number of sites is first guessed from one piece of sequence in this many.
const SAMPLING: usize = 128;

/// A site of a known motif.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hit {
    /// The index of the sequence.
    pub sequence: u32,
    /// The leftmost base, on either strand.
    pub start: u32,
    /// The number of bases.
    pub width: u16,
    /// The strand that the motif is read on.
    pub strand: Strand,
    /// How many rungs it passes, from 1.
    pub level: u8,
}

impl Hit {
    /// Its score, given its motif's weights and its sequence's letters.
    pub fn score(&self, weights: &LogOdds, letters: &[u8]) -> Score {
        weights.score(&letters[self.span()], self.strand).unwrap_or_default()
    }

    /// Its bases.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.width)
    }
}

/// Splits sites, which are in order of sequence, into those of each sequence.
pub fn by_sequence(hits: &[Hit]) -> impl Iterator<Item = &[Hit]> {
    hits.chunk_by(|one, next| one.sequence == next.sequence)
}

/// Joins each chain of overlapping sites, which are in order, into its strongest site and its span.
/// A palindrome on two strands, or a run of one base, is one place to bind.
pub fn clumps(hits: impl IntoIterator<Item = Hit>) -> impl Iterator<Item = (Hit, Range<usize>)> {
    let mut hits = hits.into_iter().peekable();
    std::iter::from_fn(move || {
        let mut best = hits.next()?;
        let mut span = best.span();
        while let Some(hit) = hits.next_if(|hit| hit.sequence == best.sequence && hit.span().start < span.end)
        {
            span.end = span.end.max(hit.span().end);
            best = if hit.level > best.level { hit } else { best };
        }
        Some((best, span))
    })
}

/// Consecutive ranges of sequences with about `bases` bases each, given each sequence's length.
pub fn chunks(lengths: impl IntoIterator<Item = usize>, bases: usize) -> Vec<Range<usize>> {
    let (mut chunks, mut filled) = (Vec::<Range<usize>>::new(), bases);
    for (index, length) in lengths.into_iter().enumerate() {
        match chunks.last_mut() {
            Some(chunk) if filled < bases => (chunk.end, filled) = (index + 1, filled + length),
            _ => {
                chunks.push(index..index + 1);
                filled = length;
            }
        }
    }
    chunks
}

#[derive(Debug, Clone)]
struct MotifSites {
    width: u16,
    /// The lowest score of each level that the motif can reach.
    thresholds: Vec<Score>,
    /// The site p-value of each level.
    p_values: Vec<f64>,
    packed: Packed,
}

impl MotifSites {
    fn empty(weights: &LogOdds, scoring: &Scoring, ladder: &[f64]) -> Self {
        let distribution = ScoreDistribution::new(weights, scoring, ladder[0]);
        let thresholds = ladder.iter().map_while(|&p| distribution.threshold(p)).collect();
        Self {
            width: weights.width() as u16,
            thresholds,
            p_values: ladder.to_vec(),
            packed: Packed::default(),
        }
    }
}

/// Every site of every motif.
#[derive(Debug, Clone)]
pub struct SiteTable {
    motifs: Vec<MotifSites>,
    /// Where each sequence starts when they are laid end to end, and where the last one ends.
    offsets: Vec<u32>,
    /// The sequence at every multiple of two to the power `lookup_shift`.
    lookup: Vec<u32>,
    lookup_shift: u32,
}

impl SiteTable {
    /// Scans at the first of the falling p-values of `ladder`. Fails past [`MAX_SITES`].
    ///
    /// # Panics
    /// If the ladder has no rung or more than [`MAX_LEVELS`], or the sequences hold 2²⁸ letters or more.
    pub fn scan(sequences: &[&[u8]], weights: &[LogOdds], scoring: &Scoring, ladder: &[f64]) -> Result<Self> {
        assert!((1..=MAX_LEVELS).contains(&ladder.len()));
        let empty_column = |weights| MotifSites::empty(weights, scoring, ladder);
        let mut table = Self::empty(
            sequences.iter().map(|letters| letters.len()),
            weights.par_iter().map(empty_column).collect(),
        );
        let lowest =
            table.motifs.iter().map(|motif| motif.thresholds.first().copied().unwrap_or(Score::UNREACHABLE));
        let scanner = Scanner::new(weights.iter().zip(lowest));

        let too_many = || {
            Error::usage(format!(
                "the sequences hold more than the limit of {MAX_SITES} sites; use fewer sequences or motifs, or mask repeats"
            ))
        };
        // A sample shows most input that is far past the limit, before any memory goes to it.
        let (pieces, mut sampled) = (sequences.iter().flat_map(|letters| letters.chunks(1024)), 0);
        scanner.scan(&pieces.skip(SAMPLING / 2).step_by(SAMPLING).collect::<Vec<_>>(), |_, sites| {
            sampled += sites.len()
        });
        if sampled * SAMPLING / 3 > MAX_SITES / 2 {
            return Err(too_many());
        }

        let chunks = table.chunks(CHUNK_BASES);
        let progress = Progress::new("Scanning", chunks.len());
        // A few chunks at a time, so that the sites are never held twice.
        for wave in chunks.chunks(4 * rayon::current_num_threads()) {
            let found: Vec<_> =
                wave.par_iter().map(|chunk| table.scan_chunk(&scanner, sequences, chunk.clone())).collect();
            let scanned = table.offsets[wave[wave.len() - 1].end].max(1);
            // The first sequences may be unlike the rest, so the guess has a limit.
            let growth = (1.1 * f64::from(table.offsets[sequences.len()]) / f64::from(scanned)).min(16.0);
            table.motifs.par_iter_mut().enumerate().for_each(|(index, motif)| {
                // Room for the whole input at once, since doubling would leave half as much again in holes.
                motif.packed.reserve(found.iter().map(|chunk| chunk[index].len()).sum(), growth);
                found.iter().for_each(|chunk| motif.packed.extend(chunk[index].iter().copied()));
            });
            if table.motifs.iter().map(|motif| motif.packed.size()).sum::<usize>() > MAX_SITES {
                return Err(too_many());
            }
            progress.advance(wave.len());
        }
        Ok(table)
    }

    fn empty(lengths: impl Iterator<Item = usize>, motifs: Vec<MotifSites>) -> Self {
        let (mut offsets, mut end) = (vec![0], 0);
        for length in lengths {
            end += length;
            assert!(end < POSITIONS, "a data set's limit keeps positions in range");
            offsets.push(end as u32);
        }
        // A few entries a sequence, so that the table stays in cache.
        let (lookup_shift, mut lookup) = ((end / offsets.len() / 2).clamp(16, 256).ilog2(), Vec::new());
        for (index, &end) in (0..).zip(&offsets[1..]) {
            lookup.resize(end.div_ceil(1 << lookup_shift) as usize, index);
        }
        Self { motifs, offsets, lookup, lookup_shift }
    }

    fn scan_chunk(&self, scanner: &Scanner, sequences: &[&[u8]], chunk: Range<usize>) -> Vec<Vec<Place>> {
        let mut found = vec![Vec::new(); self.motifs.len()];
        scanner.scan(&sequences[chunk.clone()], |motif, sites| {
            let higher = &self.motifs[motif].thresholds[1..];
            found[motif].extend(sites.iter().map(|site| {
                let position = self.offsets[chunk.start + site.sequence as usize] + site.start;
                let rungs: u32 = higher.iter().map(|&threshold| u32::from(site.score >= threshold)).sum();
                Place::new(position, site.strand, rungs)
            }));
        });
        found
    }

    /// The number of motifs.
    pub fn motif_count(&self) -> usize {
        self.motifs.len()
    }

    /// The number of sequences.
    pub fn sequence_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// The length of a sequence.
    pub fn length(&self, sequence: usize) -> usize {
        (self.offsets[sequence + 1] - self.offsets[sequence]) as usize
    }

    /// The width of a motif.
    pub fn width(&self, motif: usize) -> usize {
        usize::from(self.motifs[motif].width)
    }

    /// The sequences, in ranges of about this many bases.
    pub fn chunks(&self, bases: usize) -> Vec<Range<usize>> {
        chunks((0..self.sequence_count()).map(|sequence| self.length(sequence)), bases)
    }

    /// The lowest score of each level that a motif can reach, from level 1.
    pub fn thresholds(&self, motif: usize) -> &[Score] {
        &self.motifs[motif].thresholds
    }

    /// The site p-value that a level stands for. It is 1 for given sites that passed no threshold.
    pub fn site_p_value(&self, motif: usize, level: u8) -> f64 {
        self.motifs[motif].p_values[usize::from(level) - 1]
    }

    /// A motif's sites, in order of sequence and start.
    pub fn hits(&self, motif: usize) -> Vec<Hit> {
        let mut hits = Vec::with_capacity(self.motifs[motif].packed.size());
        hits.extend(self.hits_in(motif, 0..self.sequence_count()));
        hits
    }

    /// A module's occurrences in some sequences, in order. `score` gives the score of a motif's site.
    pub fn locate(
        &self,
        module: &Module,
        sequences: impl IntoIterator<Item = usize> + Clone,
        score: impl Fn(usize, &Hit) -> Score,
    ) -> Vec<Occurrence> {
        let passing = |(motif, min_score): (usize, Score)| {
            let (mut wanted, score) = (sequences.clone().into_iter().peekable(), &score);
            let hits = self.hits_in(motif, 0..self.sequence_count());
            let strong = hits.filter(|hit| self.thresholds(motif)[usize::from(hit.level) - 1] >= min_score);
            let mut sites = Vec::new();
            for hit in strong {
                let sequence = hit.sequence as usize;
                while wanted.next_if(|&earlier| earlier < sequence).is_some() {}
                match wanted.peek() {
                    None => break,
                    Some(&next) if next > sequence => {}
                    Some(_) => sites.push((
                        sequence,
                        ModuleSite { motif, span: hit.span(), strand: hit.strand, score: score(motif, &hit) },
                    )),
                }
            }
            sites
        };
        let parts: Vec<_> = module.parts().map(passing).collect();
        module.occurrences(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>())
    }

    /// A motif's sites in some sequences, in order of sequence and start.
    pub fn hits_in(&self, motif: usize, sequences: Range<usize>) -> impl Iterator<Item = Hit> {
        let MotifSites { width, packed, .. } = &self.motifs[motif];
        packed.within(self.offsets[sequences.start]..self.offsets[sequences.end]).map(move |place| {
            let position = place.position();
            let is_past = |sequence: u32| self.offsets[sequence as usize + 1] <= position;
            let mut sequence = self.lookup[(position >> self.lookup_shift) as usize];
            // One step nearly always arrives, and is cheaper taken without a branch.
            sequence += u32::from(is_past(sequence));
            while is_past(sequence) {
                sequence += 1;
            }
            let start = position - self.offsets[sequence as usize];
            Hit { sequence, start, width: *width, strand: place.strand(), level: place.rungs() as u8 + 1 }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::motif::jaspar::Taxon;
    use crate::stats::random;
    use crate::testing;

    #[test]
    fn the_table_holds_each_window_that_passes_with_its_level() {
        let (scoring, ladder, random) =
            (Scoring::default(), [1e-2, 1e-3, 1e-4], &mut random::stream(1, "table", 0));
        let motifs = Taxon::named("fungi").unwrap().motifs();
        let weights: Vec<_> = motifs[..12].iter().map(|motif| motif.log_odds(&scoring)).collect();
        let letters = [700, 0, 3, 9, 1500].map(|length| testing::letters(length, 0.4, random));
        let table =
            SiteTable::scan(&letters.each_ref().map(Vec::as_slice), &weights, &scoring, &ladder).unwrap();
        for (motif, weights) in weights.iter().enumerate() {
            let mut expected = Vec::new();
            for (sequence, letters) in (0..).zip(&letters) {
                for (start, strand) in
                    (0..letters.len()).flat_map(|start| Strand::BOTH.map(|strand| (start, strand)))
                {
                    let score = weights.score(&letters[start..], strand);
                    let level =
                        table.thresholds(motif).iter().filter(|&&rung| score >= Some(rung)).count() as u8;
                    let hit =
                        Hit { sequence, start: start as u32, width: weights.width() as u16, strand, level };
                    expected.extend((level > 0).then_some(hit));
                }
            }
            assert!(!expected.is_empty());
            assert_eq!(table.hits(motif), expected);
        }
    }
}
