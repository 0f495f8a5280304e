//! The chance that a random word scores at least so much: a site's p-value.
//!
//! Only the upper tail is worked out, in terms of a word's *loss*, the best score less its own.
//! Losses only grow from column to column, so a word can be dropped as soon as it leaves the tail.
//! While the tail holds a few thousand scores they are listed, and p-values are exact. Beyond that,
//! columns are convolved on a lattice (Staden 1989). Each loss is rounded down there, so a p-value
//! is never too small, and it is at most the exact one of a score lower by [`LATTICE_ERROR`].

use std::hint::select_unpredictable;

use fearless_simd::dispatch;

use super::{LogOdds, Score, Scoring};
use crate::runtime::simd;

/// The most that rounding adds to a word's score, which raises its p-value by about 1%.
const LATTICE_ERROR: Score = Score(Score::PER_BIT / 20);
/// Bounds the cost of extreme matrices, whose tail spans hundreds of bits, by a coarser lattice.
const MAX_BINS: u32 = 1 << 17;
/// The lattice that only finds how far the tail reaches.
const COARSE_BINS: u32 = 256;
/// A tail of up to this many words is listed in full.
const FEW_WORDS: usize = 4096;
/// Of a longer tail the top is still listed, since one word more or less matters there.
const TOP_WORDS: usize = 128;

/// Ends a list: no word loses so much, and a column's loss can be added to it.
const END: (u32, f64) = (1 << 31, 0.0);
/// Entries of the list that a look-up compares at once.
const PROBES: usize = 16;

/// The upper tail of a matrix's scores, on one strand of random sequence.
#[derive(Debug, Clone)]
pub struct ScoreDistribution {
    max_score: Score,
    /// Every loss up to `listed_to` that some word has, ascending. Then some [`END`].
    losses: Vec<u32>,
    /// The p-value of each.
    p_values: Vec<f64>,
    listed_to: u32,
    /// For each multiple of `2^shift`, the last entry of `losses` that is no greater.
    index: Vec<u16>,
    shift: u32,
    /// The p-value of the losses in each bin of width `step`. Empty if the list holds the whole tail.
    lattice: Vec<f64>,
    step: u32,
}

impl ScoreDistribution {
    /// The tail that holds every p-value up to `max_p`.
    pub fn new(weights: &LogOdds, scoring: &Scoring, max_p: f64) -> Self {
        let range = (weights.max_score() - weights.min_score()).0 as u32;
        let step = range / COARSE_BINS + 1;
        // Rounding up understates the tail, so the true one passes `max_p` no later.
        let coarse = convolve(&weights.losses(), scoring, COARSE_BINS as usize, |loss| loss.div_ceil(step));
        let reach = coarse.iter().position(|&p| p > max_p).map_or(range, |bin| bin as u32 * step);
        let words = (max_p * libm::exp2(2.0 * weights.width() as f64)) as usize;
        let capacity = match words {
            FEW_WORDS.. => TOP_WORDS,
            // Where all words are equally likely, the first one past `max_p` is known by its rank.
            _ if scoring.score_gc == 0.5 => words + 1,
            _ => 2 * FEW_WORDS,
        };
        Self::reaching(weights, scoring, reach, capacity, max_p)
    }

    /// The tail that holds every score from `min_score` up.
    pub fn down_to(weights: &LogOdds, scoring: &Scoring, min_score: Score) -> Self {
        let min_score = min_score.clamp(weights.min_score(), weights.max_score());
        Self::reaching(weights, scoring, (weights.max_score() - min_score).0 as u32, FEW_WORDS, 1.0)
    }

    /// The tail up to a loss of `reach`, or to past `max_p` if that comes first.
    fn reaching(weights: &LogOdds, scoring: &Scoring, reach: u32, capacity: usize, max_p: f64) -> Self {
        let mut columns = weights.losses();
        // With the strictest columns first, the list stays short until the end.
        columns.sort_by_key(|column| std::cmp::Reverse(column.iter().sum::<u32>()));
        let (mut listed, listed_to) = list(&columns, scoring, reach, capacity);
        let listed_p = accumulate(listed.iter_mut().map(|(_, chance)| chance));
        let shift = (listed_to / listed.len() as u32).max(2).ilog2() - 1;
        let mut index = vec![0u16; (listed_to >> shift) as usize + 2];
        listed[1..].iter().for_each(|&(loss, _)| index[loss.div_ceil(1 << shift) as usize] += 1);
        index.iter_mut().fold(0, |before, count| {
            *count += before;
            *count
        });
        let losses = listed.iter().chain(&[END; PROBES]).map(|&(loss, _)| loss).collect();
        let p_values = listed.iter().map(|&(_, p)| p).collect();

        let step = (LATTICE_ERROR.0 as u32 / columns.len() as u32).max(reach / MAX_BINS + 1);
        let mut lattice = Vec::new();
        if listed_to < reach && listed_p <= max_p {
            // With the mildest first, few bins are occupied until the end.
            columns.reverse();
            lattice = convolve(&columns, scoring, (reach / step) as usize + 1, |loss| loss / step);
        }
        Self { max_score: weights.max_score(), losses, p_values, listed_to, index, shift, lattice, step }
    }

    /// The lowest score whose p-value is at most `p`, or `None` if even the best word's is larger.
    /// `p` must lie within the tail that was asked for.
    pub fn threshold(&self, p: f64) -> Option<Score> {
        let listed = self.losses[self.p_values.partition_point(|&found| found <= p).checked_sub(1)?];
        let bins = self.lattice.partition_point(|&found| found <= p) as u32;
        let binned = (bins * self.step).checked_sub(1).filter(|&loss| loss > self.listed_to);
        Some(self.max_score - Score(binned.unwrap_or(listed) as i32))
    }

    /// The chance of `score` or more. Below the tail that was asked for it may be given as 1.
    #[inline(always)]
    pub fn p_value(&self, score: Score) -> f64 {
        let Ok(loss) = u32::try_from(i64::from(self.max_score.0) - i64::from(score.0)) else {
            return 0.0;
        };
        if loss <= self.listed_to {
            let mut entry = usize::from(self.index[(loss >> self.shift) as usize]);
            // A few steps nearly always arrive, and are cheaper taken without a branch.
            let probes = self.losses[entry + 1..][..PROBES].iter();
            entry += probes.map(|&next| u32::from(next <= loss)).sum::<u32>() as usize;
            while self.losses[entry + 1] <= loss {
                entry += 1;
            }
            self.p_values[entry]
        } else {
            self.lattice.get((loss / self.step) as usize).copied().unwrap_or(1.0)
        }
    }

    /// The p-value of the best word, which is the smallest there is.
    pub fn best_p_value(&self) -> f64 {
        self.p_values[0]
    }
}

/// Each loss up to `reach` with its chance, ascending, and the loss up to which the list is
/// complete. That is short of `reach` if there are more than `capacity`.
fn list(columns: &[[u32; 4]], scoring: &Scoring, mut reach: u32, capacity: usize) -> (Vec<(u32, f64)>, u32) {
    let [weak, strong, ..] = scoring.background();
    let mut words = vec![(0, 1.0)];
    for &[a, c, g, t] in columns {
        words.push(END);
        let mut longer = Vec::with_capacity(capacity.min(4 * words.len()) + 1);
        // Merges four copies of the list, each shifted by one base's loss.
        let [mut on_a, mut on_c, mut on_g, mut on_t] = [0; 4];
        loop {
            let loss =
                (words[on_a].0 + a).min(words[on_c].0 + c).min((words[on_g].0 + g).min(words[on_t].0 + t));
            if loss > reach || longer.len() == capacity {
                reach = reach.min(loss - 1);
                break;
            }
            let take = |cursor: &mut usize, shift: u32| {
                let (head, chance) = words[*cursor];
                let is_taken = head + shift == loss;
                *cursor += usize::from(is_taken);
                f64::from_bits(select_unpredictable(is_taken, f64::to_bits(chance), 0))
            };
            let (at, cg) = (take(&mut on_a, a) + take(&mut on_t, t), take(&mut on_c, c) + take(&mut on_g, g));
            longer.push((loss, at * weak + cg * strong));
        }
        words = longer;
    }
    (words, reach)
}

/// For each of the first `bins` bins, the chance that a word's binned losses sum to no more.
fn convolve(columns: &[[u32; 4]], scoring: &Scoring, bins: usize, bin_of: impl Fn(u32) -> u32) -> Vec<f64> {
    let background = scoring.background();
    let shifts: Vec<[usize; 4]> =
        columns.iter().map(|column| column.map(|loss| bins.min(bin_of(loss) as usize))).collect();
    // Zeros before the first bin spare the inner loop a test.
    let margin = shifts.iter().flatten().copied().max().unwrap_or(0);
    let (mut chances, mut next) = (vec![0.0; margin + bins], vec![0.0; margin + bins]);
    chances[margin] = 1.0;
    let mut occupied = 1;
    for shifts in shifts {
        occupied = bins.min(occupied + shifts.into_iter().max().unwrap_or(0));
        let [a, c, g, t] = shifts.map(|shift| &chances[margin - shift..][..occupied]);
        let sums = &mut next[margin..][..occupied];
        dispatch!(simd::level(), _ => {
            for ((((sum, a), c), g), t) in sums.iter_mut().zip(a).zip(c).zip(g).zip(t) {
                *sum = (a + t) * background[0] + (c + g) * background[1];
            }
        });
        std::mem::swap(&mut chances, &mut next);
    }
    let mut tail = chances.split_off(margin);
    accumulate(tail.iter_mut());
    tail
}

/// Turns chances into running totals, and returns the last.
fn accumulate<'a>(chances: impl Iterator<Item = &'a mut f64>) -> f64 {
    let mut sum = 0.0;
    for chance in chances {
        sum += *chance;
        *chance = f64::min(sum, 1.0);
    }
    sum
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::motif::Counts;

    /// Few sites give many ties.
    fn matrix(random: &mut ChaCha8Rng, width: usize, sites: f64, scoring: &Scoring) -> LogOdds {
        let column = |_| std::array::from_fn(|_| (random.random::<f64>().powi(3) * sites).round());
        let counts = Counts::try_from((0..width).map(column).collect::<Vec<_>>()).unwrap();
        counts.probabilities(scoring).log_odds(scoring)
    }

    /// Every score that a word has, descending, with its p-value.
    fn enumerate(weights: &LogOdds, scoring: &Scoring) -> Vec<(Score, f64)> {
        let background = scoring.background();
        let mut words = vec![(Score(0), 1.0)];
        for column in weights.columns() {
            let extend = |(score, p)| (0..4).map(move |base| (score + column[base], p * background[base]));
            words = words.into_iter().flat_map(extend).collect();
        }
        words.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        let mut tail = 0.0;
        let add = |tied: &[(Score, f64)]| {
            tail += tied.iter().map(|word| word.1).sum::<f64>();
            (tied[0].0, tail)
        };
        words.chunk_by(|a, b| a.0 == b.0).map(add).collect()
    }

    #[test]
    fn a_short_tail_equals_enumeration() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for case in 0..120 {
            let scoring = Scoring { score_gc: [0.5, 0.36, 0.6][case % 3], ..Scoring::default() };
            let weights = matrix(&mut random, 1 + case % 8, [3.0, 20.0, 900.0][case / 40], &scoring);
            let exact = enumerate(&weights, &scoring);
            let distribution = ScoreDistribution::new(&weights, &scoring, 0.011);
            assert!((distribution.best_p_value() / exact[0].1 - 1.0).abs() < 1e-9);
            for &(score, p) in exact.iter().take_while(|word| word.1 <= 0.011) {
                assert!((distribution.p_value(score) / p - 1.0).abs() < 1e-9, "case {case}");
            }
            for p in [0.011, 1.1e-3, 1.1e-4, 1.1e-5] {
                let expected = exact.iter().take_while(|word| word.1 <= p).last().map(|word| word.0);
                assert_eq!(distribution.threshold(p), expected, "case {case}");
            }
        }
    }

    #[test]
    fn a_long_tail_is_never_understated_and_is_close() {
        let mut random = ChaCha8Rng::seed_from_u64(2);
        for score_gc in [0.5, 0.4] {
            let scoring = Scoring { score_gc, ..Scoring::default() };
            let weights = matrix(&mut random, 10, 900.0, &scoring);
            let exact = enumerate(&weights, &scoring);
            let exact_p = |score| exact[exact.partition_point(|word| word.0 >= score) - 1].1;
            let by_p = ScoreDistribution::new(&weights, &scoring, 0.05);
            let threshold = by_p.threshold(0.05).unwrap();
            assert!(by_p.p_value(threshold) <= 0.05 && by_p.p_value(threshold - Score(1)) > 0.05);
            assert!((0.049..=0.05).contains(&exact_p(threshold)));
            for distribution in [by_p, ScoreDistribution::down_to(&weights, &scoring, threshold)] {
                assert!(!distribution.lattice.is_empty());
                for &(score, p) in exact.iter().take_while(|word| word.0 >= threshold) {
                    let found = distribution.p_value(score);
                    assert!(
                        found >= p * (1.0 - 1e-9) && found <= exact_p(score - LATTICE_ERROR) * (1.0 + 1e-9)
                    );
                    assert!(found <= p * 1.03, "{found} against {p}");
                }
            }
        }
    }

    #[test]
    fn extreme_matrices_have_a_distribution() {
        let scoring = Scoring::default();
        let flat = ScoreDistribution::new(&LogOdds::try_from(vec![[0.0; 4]; 9]).unwrap(), &scoring, 1.0);
        assert_eq!((flat.threshold(0.5), flat.threshold(1.0)), (None, Some(Score(0))));
        let steep = LogOdds::try_from(vec![[8.0, -25.0, -24.0, -23.5]; 64]).unwrap();
        let distribution = ScoreDistribution::new(&steep, &scoring, 1.0);
        assert_eq!(distribution.best_p_value(), 0.25f64.powi(64));
        assert!(distribution.threshold(1.0).unwrap() <= steep.min_score());
        assert_eq!(distribution.p_value(Score::UNREACHABLE), 0.0);
    }
}
