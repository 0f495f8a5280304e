//! Tables made from other tables, without scanning again.

use rayon::prelude::*;

use super::{MotifSites, Place, SiteTable};

impl SiteTable {
    /// The table that a scan of these of its sequences, in this order, would give.
    ///
    /// # Panics
    /// If they hold 2²⁸ letters or more.
    pub fn select(&self, sequences: &[usize]) -> Self {
        let mut table = Self::empty(sequences.iter().map(|&sequence| self.length(sequence)), Vec::new());
        // Neighbours that stay neighbours move together.
        let mut runs = Vec::new();
        let mut place = 0;
        for run in sequences.chunk_by(|&one, &next| one + 1 == next) {
            runs.push((self.offsets[run[0]]..self.offsets[run[0] + run.len()], table.offsets[place]));
            place += run.len();
        }
        let select = |MotifSites { width, thresholds, p_values, packed }: &MotifSites| {
            let moved = runs.iter().flat_map(|(old, new)| {
                let moved = move |place: Place| {
                    Place::new(place.position() - old.start + new, place.strand(), place.rungs())
                };
                packed.within(old.clone()).map(moved)
            });
            MotifSites {
                width: *width,
                thresholds: thresholds.clone(),
                p_values: p_values.clone(),
                packed: moved.collect(),
            }
        };
        table.motifs = self.motifs.par_iter().map(select).collect();
        table
    }

    /// The table that a scan with only the first `levels` rungs, one at least, would give.
    pub fn up_to(&self, levels: usize) -> Self {
        let cap =
            |place: Place| Place::new(place.position(), place.strand(), place.rungs().min(levels as u32 - 1));
        let capped = |MotifSites { width, thresholds, p_values, packed }: &MotifSites| MotifSites {
            width: *width,
            thresholds: thresholds.iter().copied().take(levels).collect(),
            p_values: p_values.iter().copied().take(levels).collect(),
            packed: packed.within(0..u32::MAX).map(cap).collect(),
        };
        let motifs = self.motifs.par_iter().map(capped).collect();
        Self { motifs, offsets: self.offsets.clone(), lookup: self.lookup.clone(), ..*self }
    }

    /// Adds the motifs of another table of the same sequences.
    pub fn append(&mut self, other: Self) {
        assert_eq!(self.offsets, other.offsets);
        self.motifs.extend(other.motifs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::motif::Scoring;
    use crate::sites::Hit;
    use crate::stats::random;
    use crate::testing;

    #[test]
    fn a_selection_equals_a_scan_of_its_sequences() {
        let random = &mut random::stream(1, "selection", 0);
        let letters = [400, 0, 900, 30, 700, 500].map(|length| testing::letters(length, 0.5, random));
        let weights = ["GATAA", "CACGTG"].map(testing::word_weights);
        let scan = |indices: &[usize], weights: &[_]| {
            let sequences: Vec<&[u8]> = indices.iter().map(|&index| &letters[index][..]).collect();
            SiteTable::scan(&sequences, weights, &Scoring::default(), &[2e-2, 1e-3]).unwrap()
        };
        let chosen = [4, 5, 0, 1, 2, 4];
        let mut selected = scan(&[0, 1, 2, 3, 4, 5], &weights[..1]).select(&chosen);
        selected.append(scan(&chosen, &weights[1..]));
        for motif in 0..2 {
            assert!(selected.hits(motif).len() > 10);
            assert_eq!(selected.hits(motif), scan(&chosen, &weights).hits(motif));
        }
        let levelled: Vec<_> = selected.hits(0).into_iter().map(|hit| Hit { level: 1, ..hit }).collect();
        assert!(selected.up_to(1).hits(0) == levelled && selected.hits(0) != levelled);
    }
}
