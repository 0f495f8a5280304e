//! One motif's sites in two bytes each, since a whole library finds two or three for every base.

use std::ops::Range;

use crate::dna::Strand;

/// Below a position, or a step to the next, lie a bit of strand and three of level.
const SHIFT: u32 = 4;
/// Positions are below this.
pub(super) const POSITIONS: usize = 1 << (32 - SHIFT);
/// An entry with this step only moves on, across a long stretch with no site.
const LEAP: u32 = u16::MAX as u32 >> SHIFT;
/// A search for a position reads no more entries than this.
const STRIDE: usize = 32;

/// A site's position along the sequences laid end to end, its strand, and its level less one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(u32);

impl Place {
    pub fn new(position: u32, strand: Strand, rungs: u32) -> Self {
        Self(position << SHIFT | u32::from(strand == Strand::Minus) << 3 | rungs)
    }

    pub fn position(self) -> u32 {
        self.0 >> SHIFT
    }

    pub fn strand(self) -> Strand {
        Strand::BOTH[(self.0 >> 3 & 1) as usize]
    }

    pub fn rungs(self) -> u32 {
        self.0 & 7
    }
}

/// Places in order of position, each stored as the step from the one before.
#[derive(Debug, Clone, Default)]
pub(super) struct Packed {
    entries: Vec<u16>,
    /// The position that every [`STRIDE`]th entry steps from.
    marks: Vec<u32>,
    last: u32,
}

impl Packed {
    /// The number of entries, which is about that of the places.
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// Makes room for `more` places. If that takes new memory, it takes `growth` times what is needed.
    pub fn reserve(&mut self, more: usize, growth: f64) {
        let needed = self.size() + more;
        if needed > self.entries.capacity() {
            self.entries.reserve_exact(((needed as f64 * growth) as usize).max(needed) - self.size());
        }
    }

    fn push_entry(&mut self, step: u32, below: u32) {
        if self.size().is_multiple_of(STRIDE) {
            self.marks.push(self.last);
        }
        self.entries.push((step << SHIFT | below) as u16);
        self.last += step;
    }

    /// The places with these positions.
    pub fn within(&self, positions: Range<u32>) -> impl Iterator<Item = Place> {
        let mark = self.marks.partition_point(|&from| from < positions.start).saturating_sub(1);
        let mut position = self.marks.get(mark).copied().unwrap_or(0);
        let mut entries = self.entries[mark * STRIDE..].iter();
        std::iter::from_fn(move || {
            loop {
                let entry = u32::from(*entries.next()?);
                position += entry >> SHIFT;
                if position >= positions.end {
                    return None;
                }
                if (entry >> SHIFT != LEAP) & (position >= positions.start) {
                    return Some(Place((position << SHIFT) | (entry % (1 << SHIFT))));
                }
            }
        })
    }
}

impl Extend<Place> for Packed {
    fn extend<Places: IntoIterator<Item = Place>>(&mut self, places: Places) {
        for place in places {
            while place.position() - self.last >= LEAP {
                self.push_entry(LEAP, 0);
            }
            self.push_entry(place.position() - self.last, place.0 % (1 << SHIFT));
        }
    }
}

impl FromIterator<Place> for Packed {
    fn from_iter<Places: IntoIterator<Item = Place>>(places: Places) -> Self {
        let mut packed = Self::default();
        packed.extend(places);
        packed.entries.shrink_to_fit();
        packed
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::stats::random;

    #[test]
    fn any_range_gives_back_its_places_whatever_the_steps() {
        let (random, mut position) = (&mut random::stream(1, "packed", 0), 0);
        let place = |_| {
            position += [0, 0, 1, 300, LEAP - 1, LEAP, LEAP + 1, 2 * LEAP, 200_000].choose(random).unwrap();
            Place::new(position, Strand::BOTH[random.random_range(0..2)], random.random_range(0..8))
        };
        let places: Vec<Place> = (0..400).map(place).collect();
        let packed: Packed = places.iter().copied().collect();
        for start in places.iter().flat_map(|place| [place.position(), place.position() + 1]).chain([0]) {
            for range in [start..start, start..start + 1, start..start + 9000, start..u32::MAX] {
                let expected = places.iter().copied().filter(|place| range.contains(&place.position()));
                assert!(packed.within(range.clone()).eq(expected), "{range:?}");
            }
        }
    }
}
