//! Puts sites that the user found by other means into a table.

use rayon::prelude::*;

use super::{MotifSites, Place, SiteTable};
use crate::dna::Strand;
use crate::motif::{LogOdds, Scoring};

/// A site as wide as its motif.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GivenSite {
    /// The index of the sequence.
    pub sequence: u32,
    /// The leftmost base.
    pub start: u32,
    /// The strand that the motif is read on.
    pub strand: Strand,
}

/// All sites of one motif.
#[derive(Debug, Clone)]
pub struct Given {
    /// The index of the motif.
    pub motif: usize,
    /// Its sites, in any order.
    pub sites: Vec<GivenSite>,
    /// Whether their scores grade them, as for sites that a scan with the same matrix found.
    pub is_graded: bool,
}

impl SiteTable {
    /// A table of no motif.
    pub fn without_sites(sequences: &[&[u8]]) -> Self {
        Self::empty(sequences.iter().map(|letters| letters.len()), Vec::new())
    }

    /// Makes these their motifs' only sites. `weights` are of all motifs, and those past the table's last must all be given.
    pub fn replace(
        &mut self,
        given: &[Given],
        sequences: &[&[u8]],
        weights: &[LogOdds],
        scoring: &Scoring,
        ladder: &[f64],
    ) {
        let column = |given: &Given| {
            (given.motif, self.column(given, sequences, &weights[given.motif], scoring, ladder))
        };
        let mut columns: Vec<_> = given.par_iter().map(column).collect();
        columns.sort_by_key(|column| column.0);
        for (motif, column) in columns {
            match self.motifs.get_mut(motif) {
                Some(old) => *old = column,
                None => self.motifs.push(column),
            }
        }
    }

    /// A site over an unknown base is dropped. The levels below the weakest site are merged, so that they are not searched.
    fn column(
        &self,
        given: &Given,
        sequences: &[&[u8]],
        weights: &LogOdds,
        scoring: &Scoring,
        ladder: &[f64],
    ) -> MotifSites {
        let scored = given.sites.iter().filter_map(|site| {
            Some((
                site,
                weights.score(&sequences[site.sequence as usize][site.start as usize..], site.strand)?,
            ))
        });
        let scored: Vec<_> = scored.collect();
        let mut column = MotifSites::empty(weights, scoring, ladder);
        let MotifSites { thresholds, p_values, .. } = &mut column;
        match scored.iter().map(|&(_, score)| score).min() {
            None => thresholds.clear(),
            Some(weakest) if !given.is_graded || thresholds.is_empty() => {
                (*thresholds, p_values[0]) = (vec![weakest], 1.0)
            }
            Some(weakest) => match thresholds.partition_point(|&threshold| threshold <= weakest) {
                0 => (thresholds[0], p_values[0]) = (weakest, 1.0),
                passed => {
                    let highest = thresholds[passed - 1];
                    thresholds[..passed].fill(highest);
                }
            },
        }
        let mut places: Vec<Place> = (scored.iter())
            .map(|&(site, score)| {
                let rungs = column.thresholds.partition_point(|&threshold| threshold <= score) - 1;
                Place::new(self.offsets[site.sequence as usize] + site.start, site.strand, rungs as u32)
            })
            .collect();
        places.sort_unstable();
        places.dedup();
        MotifSites { packed: places.into_iter().collect(), ..column }
    }
}
