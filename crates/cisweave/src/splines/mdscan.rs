//! MDscan (Liu, Brutlag and Liu 2002): matrices from the words that abound in the top of a ranking.
//!
//! Each word of the top sequences seeds a matrix with its near matches there. A matrix of `x` sites and
//! width `w` scores `ln(x) / w · (Σ p ln p − mean ln p₀(site))`, for a third-order background `p₀`. The
//! best then gain sites from further sequences, and lose their own, wherever that raises the score.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::dna::base;
use crate::motif::Counts;

/// Each width, with the most mismatches that two random words meet less than 0.15% of the time.
const WIDTHS: [(usize, u32); 6] = [(5, 0), (6, 0), (7, 1), (8, 1), (9, 2), (10, 2)];
const TOPS: [usize; 4] = [10, 25, 50, 100];
const KEPT: usize = 30;
/// Refinement looks at this many times the top sequences.
const FURTHER: usize = 2;
const MAX_SWEEPS: usize = 10;
/// Added to the count of each base.
const PSEUDOCOUNT: f64 = 0.25;

/// Bases, two bits each, the first highest.
type Word = u32;

/// The matrices of every setting, from both ends of sequences ranked by the response.
pub(super) fn matrices(ranked: &[&[u8]]) -> Vec<Counts> {
    let background = Background::of(ranked);
    let ends = [ranked.to_vec(), ranked.iter().rev().copied().collect()];
    let tops = TOPS.into_iter().filter(|top| FURTHER * top <= ranked.len());
    let settings: Vec<_> = tops
        .flat_map(|top| WIDTHS.map(|width| ends.each_ref().map(|end| (end, top, width))))
        .flatten()
        .collect();
    let search = |(end, top, (width, mismatches)): (&Vec<&[u8]>, usize, _)| {
        Search { background: &background, width, mismatches }.run(&end[..top], &end[top..FURTHER * top])
    };
    settings.into_par_iter().flat_map_iter(search).collect()
}

/// Every word of known bases, on both strands.
fn words(sequences: &[&[u8]], width: usize) -> Vec<Word> {
    let words = sequences.iter().flat_map(|letters| base::words_on_both_strands(letters, width));
    words.flat_map(|(_, both)| both).collect()
}

fn mismatches(one: Word, other: Word) -> u32 {
    let different = one ^ other;
    ((different | different >> 1) & 0x5555_5555).count_ones()
}

/// The logarithm of the chance of each word of four bases, and of its last base given the others.
struct Background([(f64, f64); 256]);

impl Background {
    fn of(sequences: &[&[u8]]) -> Self {
        let mut counts = [1.0; 256];
        sequences
            .iter()
            .flat_map(|letters| words(&[letters], 4))
            .for_each(|word| counts[word as usize] += 1.0);
        let share = |word: usize, among: &[f64]| libm::log(counts[word] / among.iter().sum::<f64>());
        Self(std::array::from_fn(|word| (share(word, &counts), share(word, &counts[word & !3..][..4]))))
    }

    fn ln_chance(&self, word: Word, width: usize) -> f64 {
        let ending = |shift: usize| self.0[(word >> (2 * shift)) as usize & 255];
        (0..width - 4).fold(ending(width - 4).0, |sum, shift| sum + ending(shift).1)
    }
}

/// Aligned sites.
#[derive(Debug, Clone, Copy, Default)]
struct Alignment {
    /// From the last position to the first.
    counts: [[i32; 4]; 10],
    sites: i32,
    ln_background: f64,
}

struct Search<'a> {
    background: &'a Background,
    width: usize,
    mismatches: u32,
}

impl Search<'_> {
    fn run(&self, top: &[&[u8]], further: &[&[u8]]) -> Vec<Counts> {
        let (top, further) = (words(top, self.width), words(further, self.width));
        // A byte for each possible word keeps the table in cache, and caps what one repeat can add.
        let (mut counts, mut seeds) = (vec![0u8; 1 << (2 * self.width)], Vec::new());
        for &[plus, minus] in top.as_chunks().0 {
            seeds.extend((counts[plus as usize] == 0).then_some(plus));
            for word in [plus, minus] {
                counts[word as usize] = counts[word as usize].saturating_add(1);
            }
        }
        let (changes, entropies) = (self.changes(), entropies(top.len() + further.len()));
        let mut present = vec![0; changes.len()];
        let seeded = |seed: Word| {
            let (mut alignment, mut found) = (Alignment::default(), 0);
            for change in &changes {
                present[found] = seed ^ change;
                found += usize::from(counts[(seed ^ change) as usize] > 0);
            }
            present[..found]
                .iter()
                .for_each(|&word| self.add(&mut alignment, word, counts[word as usize].into()));
            (self.score(&alignment, &entropies), seed)
        };
        let mut scored: Vec<(f64, Word)> = seeds.into_iter().map(seeded).collect();
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut seen = FxHashSet::default();
        let refined =
            scored.iter().take(KEPT).map(|&(_, seed)| self.refined(seed, &top, &further, &entropies));
        let counts = |alignment: Alignment| {
            let columns = alignment.counts[..self.width].iter().rev().map(|column| column.map(f64::from));
            Counts::try_from(columns.collect::<Vec<_>>()).ok()
        };
        refined.filter(|alignment| seen.insert(alignment.counts)).filter_map(counts).collect()
    }

    /// What turns a word into each of its near matches.
    fn changes(&self) -> Vec<Word> {
        let singles: Vec<Word> =
            (0..self.width).flat_map(|at| [1, 2, 3].map(|change| change << (2 * at))).collect();
        let mut changes = vec![0];
        for _ in 0..self.mismatches {
            changes.extend(
                changes.clone().iter().flat_map(|change| singles.iter().map(move |single| change ^ single)),
            );
        }
        changes.sort_unstable();
        changes.dedup();
        changes
    }

    fn add(&self, alignment: &mut Alignment, word: Word, copies: i32) {
        for (at, column) in alignment.counts[..self.width].iter_mut().enumerate() {
            column[(word >> (2 * at)) as usize & 3] += copies;
        }
        alignment.sites += copies;
        alignment.ln_background += f64::from(copies) * self.background.ln_chance(word, self.width);
    }

    fn score(&self, alignment: &Alignment, entropies: &[f64]) -> f64 {
        let (sites, width) = (f64::from(alignment.sites), self.width as f64);
        let total = sites + 4.0 * PSEUDOCOUNT;
        let entropy =
            |&count: &i32| entropies.get(count as usize).copied().unwrap_or_else(|| entropy(count as usize));
        let sum: f64 = alignment.counts[..self.width].as_flattened().iter().map(entropy).sum();
        libm::log(sites) / width * (sum / total - width * libm::log(total) - alignment.ln_background / sites)
    }

    fn refined(&self, seed: Word, top: &[Word], further: &[Word], entropies: &[f64]) -> Alignment {
        // A word that is further from the seed would not raise the score.
        let close = |words: &[Word], is_top: bool| {
            let close = words.iter().filter(|&&word| mismatches(word, seed) <= self.mismatches + 1);
            close.map(|&word| (word, is_top && mismatches(word, seed) <= self.mismatches)).collect::<Vec<_>>()
        };
        let (mut sites, mut alignment) =
            ([close(further, false), close(top, true)].concat(), Alignment::default());
        sites.iter().filter(|site| site.1).for_each(|site| self.add(&mut alignment, site.0, 1));
        let mut score = self.score(&alignment, entropies);
        for _ in 0..MAX_SWEEPS {
            let before = score;
            for (word, is_in) in &mut sites {
                let mut changed = alignment;
                self.add(&mut changed, *word, if *is_in { -1 } else { 1 });
                let new_score = self.score(&changed, entropies);
                if changed.sites > 1 && new_score > score {
                    (alignment, score, *is_in) = (changed, new_score, !*is_in);
                }
            }
            if score == before {
                break;
            }
        }
        alignment
    }
}

/// `c ln c`, for a count with its pseudocount.
fn entropy(count: usize) -> f64 {
    (count as f64 + PSEUDOCOUNT) * libm::log(count as f64 + PSEUDOCOUNT)
}

/// [`entropy`] for the counts that so many words usually give.
fn entropies(words: usize) -> Vec<f64> {
    (0..words / 64 + 64).map(entropy).collect()
}
