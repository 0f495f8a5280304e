//! The default search. Each chain adds one motif at a time for as long as the evidence rises.
//!
//! Many starts are first tried as lone motifs, which is cheap. Once a chain has modules, it also tries starts in
//! their surroundings alone, where a motif stands out that is lost in the whole sequence.

use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use super::chain::{Chain, Fit};
use super::counts::{Bases, Rules};
use super::kernels::MAX_GAP;
use super::track::Track;
use super::words;
use crate::dna::spans;
use crate::stats::random::Stream;

/// The most motifs that a search chooses by itself.
pub const MAX_CHOSEN: usize = 8;
/// The starts tried in the whole sequences, as enriched words and at random.
const WIDE_STARTS: [usize; 2] = [30, 10];
/// And those tried around the modules, for each motif that a chain adds.
const NEAR_STARTS: [usize; 2] = [12, 6];
/// The best of each kind that are then tried with the chain's other motifs.
const OFFERS: usize = 2;
/// A chain goes on for this many motifs that add nothing, since weak motifs may stand only together.
const PATIENCE: usize = 2;
/// The column moves of a lone start, of a trial in a chain, and of a chain's last fit.
const MOVES: [usize; 3] = [3, 4, 10];
/// Motifs that are more alike than this are one.
pub(super) const SAME_MOTIF: f32 = 0.8;
/// A motif needs sites in this many sequences, or in all.
const MIN_SEQUENCES: usize = 3;
/// A motif of fewer bits has melted into the background.
const MIN_BITS: f32 = 6.0;

/// What to search for.
#[derive(Debug, Clone)]
pub(super) struct Search {
    pub rules: Rules,
    pub known: Vec<Bases>,
    /// The number of motifs, with the known ones, unless the data are to choose it.
    pub motif_count: Option<usize>,
    pub chains: usize,
}

/// A chain, and what its last sweeps came to.
#[derive(Debug, Clone)]
pub(super) struct Solution<'a> {
    chain: Chain<'a>,
    pub fit: Fit,
}

impl<'a> Solution<'a> {
    fn of(mut chain: Chain<'a>, moves: usize) -> Self {
        Self { fit: chain.fit(moves), chain }
    }

    fn motifs(&self) -> &[Bases] {
        &self.fit.counts.motifs
    }

    fn lacks(&self, bases: &Bases) -> bool {
        self.motifs().iter().all(|own| !own.is_like(bases, SAME_MOTIF))
    }

    /// The best of the solutions that each add one of the motifs offered.
    fn extended(&self, offers: &[Bases], random: &mut Stream) -> Option<Self> {
        let trial = |(bases, random): (&Bases, Stream)| {
            let mut chain = Chain { random, ..self.chain.clone() };
            chain.add_motif(bases.as_start());
            Self::of(chain, MOVES[1])
        };
        let trials: Vec<Self> = offers.par_iter().zip(forks(offers.len(), random)).map(trial).collect();
        trials
            .into_iter()
            .reduce(|best, other| if other.fit.evidence > best.fit.evidence { other } else { best })
    }

    /// Takes out the motif that adds least to the evidence, for as long as that is less than `floor`.
    fn pruned(mut self, floor: f64) -> Self {
        loop {
            let Chain { tracks, rules, sites, .. } = &self.chain;
            let losses = self.fit.counts.parameters(rules).losses(*tracks);
            let gain = |motif: usize| {
                let holders = sites.iter().filter(|own| own.iter().any(|site| site.motif == motif)).count();
                let is_shared = holders >= MIN_SEQUENCES.min(tracks.len());
                (if is_shared { losses[motif] - self.motifs()[motif].cost(rules) } else { f64::MIN }, motif)
            };
            let gains = (0..losses.len()).filter(|&motif| !self.motifs()[motif].is_known).map(gain);
            match gains.min_by(|one, other| one.0.total_cmp(&other.0)) {
                Some((gain, motif)) if gain < floor => self.chain.remove_motif(motif),
                _ => return self,
            }
            self = Self::of(self.chain, MOVES[0]);
        }
    }

    /// The stretches where a further site could join a module, with its present sites closed.
    fn surroundings(&self) -> Vec<Track> {
        let Chain { tracks, sites, counts, .. } = &self.chain;
        let around = |(track, sites): (&Track, &Vec<super::lattice::Site>)| {
            let taken = spans::merge(
                sites.iter().map(|site| site.start..site.start + counts.motifs[site.motif].width()),
            );
            let reach = 3 * MAX_GAP / 2;
            Some(track.part(
                taken.first()?.start.saturating_sub(reach)..track.len().min(taken.last()?.end + reach),
                &taken,
            ))
        };
        tracks.iter().zip(sites).filter_map(around).collect()
    }
}

/// Independent streams for work that runs in parallel.
fn forks(count: usize, random: &mut Stream) -> Vec<Stream> {
    (0..count).map(|_| Stream::from_seed(random.random())).collect()
}

impl Search {
    /// Each chain's solution, the one with the most evidence first.
    pub fn run<'a>(&self, tracks: &'a [Track], random: &mut Stream) -> Vec<Solution<'a>> {
        let wide = self.lone_motifs(tracks, WIDE_STARTS, true, random);
        let grow = |(index, mut random): (usize, Stream)| self.grow(tracks, &wide, index, &mut random);
        let mut solutions: Vec<Solution> =
            forks(self.chains, random).into_par_iter().enumerate().map(grow).collect();
        solutions.sort_by(|one, other| other.fit.evidence.total_cmp(&one.fit.evidence));
        if self.motif_count.is_none() {
            self.pool(&mut solutions, random);
        }
        solutions
    }

    /// Sampling melts a motif that the data do not support, and a blank one is no answer to someone who asked for
    /// so many. So each from `first` on is held as it is or, if it has melted, replaced by the best guess left.
    pub fn hold_guesses(&self, tracks: &[Track], motifs: &mut [Bases], first: usize, random: &mut Stream) {
        let is_firm = |bases: &Bases| bases.bits(&self.rules) >= MIN_BITS;
        let mut guesses = Vec::new();
        if !motifs[first..].iter().all(is_firm) {
            let lone = self.lone_motifs(tracks, WIDE_STARTS, true, random);
            guesses.extend(lone.iter().filter(|bases| is_firm(bases)).map(Bases::as_start));
            guesses.extend(
                words::enriched(tracks, WIDE_STARTS[0], false, self.rules.shape).into_iter().filter(is_firm),
            );
        }
        for index in first..motifs.len() {
            let is_new =
                |guess: &&Bases| motifs.iter().all(|own| !is_firm(own) || !own.is_like(guess, SAME_MOTIF));
            let start = match &motifs[index] {
                own if own.is_known || is_firm(own) => Some(own.as_start()),
                _ => guesses.iter().find(is_new).cloned(),
            };
            if let Some(start) = start {
                motifs[index] = Bases { is_guess: !start.is_known, ..start };
            }
        }
    }

    /// The unlike motifs that starts of each kind lead to by themselves, best first.
    fn lone_motifs(
        &self,
        tracks: &[Track],
        counts: [usize; 2],
        with_dimers: bool,
        random: &mut Stream,
    ) -> Vec<Bases> {
        let mut starts = words::enriched(tracks, counts[0], with_dimers, self.rules.shape);
        starts.extend((0..counts[1]).filter_map(|_| words::at_random(tracks, self.rules.shape, random)));
        let mut rules = self.rules.clone();
        rules.site_prior.truncate(3);
        let streams = forks(starts.len(), random);
        let fit = |(start, random)| Chain::new(tracks, vec![start], rules.clone(), random).fit(MOVES[0]);
        let mut fits: Vec<Fit> = starts.into_par_iter().zip(streams).map(fit).collect();
        fits.sort_by(|one, other| other.evidence.total_cmp(&one.evidence));
        let mut motifs: Vec<Bases> = Vec::new();
        for bases in fits.into_iter().flat_map(|fit| fit.counts.motifs) {
            if bases.total() >= 1.5 && motifs.iter().all(|other| !other.is_like(&bases, SAME_MOTIF)) {
                motifs.push(bases);
            }
        }
        motifs
    }

    /// One chain, which sets out from the lone motif of its own rank.
    fn grow<'a>(
        &self,
        tracks: &'a [Track],
        wide: &[Bases],
        rank: usize,
        random: &mut Stream,
    ) -> Solution<'a> {
        let chain = Chain::new(tracks, self.known.clone(), self.rules.clone(), forks(1, random).remove(0));
        let mut current = Solution::of(chain, MOVES[0]);
        let (mut best, mut misses, mut untried) = (current.clone(), 0, wide.to_vec());
        let wanted = self.motif_count.unwrap_or(MAX_CHOSEN.max(self.known.len()));
        for _ in 0..wanted + PATIENCE {
            if current.motifs().len() >= wanted || (misses == PATIENCE && self.motif_count.is_none()) {
                break;
            }
            let mut offers: Vec<Bases> = Vec::new();
            if current.motifs().is_empty() && !untried.is_empty() {
                offers.push(untried.remove(rank % untried.len()));
            } else {
                untried.retain(|bases| current.lacks(bases));
                offers.extend(untried.iter().take(OFFERS).cloned());
                // The best stays on offer only while the chain is doing well.
                untried.drain(untried.len().min(usize::from(misses == 0))..offers.len());
                let near = self.lone_motifs(&current.surroundings(), NEAR_STARTS, false, random);
                offers.extend(near.into_iter().take(OFFERS));
            }
            if offers.is_empty() {
                offers.push(Bases::empty(self.rules.shape.columns().unwrap_or(super::DEFAULT_WIDTH)));
            }
            current = current.extended(&offers, random).expect("there is an offer");
            if self.motif_count.is_some() {
                best = current.clone();
            } else if current.fit.evidence > best.fit.evidence {
                current = current.pruned(0.0);
                (best, misses) = (current.clone(), 0);
            } else {
                misses += 1;
            }
        }
        self.polished(best)
    }

    fn polished<'a>(&self, solution: Solution<'a>) -> Solution<'a> {
        if solution.motifs().is_empty() {
            return solution;
        }
        let solution = Solution::of(solution.chain, MOVES[2]);
        if self.motif_count.is_some() { solution } else { solution.pruned(0.0) }
    }

    /// Offers the best solution the motifs that only other chains have found.
    fn pool(&self, solutions: &mut [Solution], random: &mut Stream) {
        let Some((best, others)) = solutions.split_first_mut() else { return };
        let mut offers: Vec<Bases> = Vec::new();
        for bases in others.iter().flat_map(Solution::motifs) {
            if offers.iter().all(|offer| !offer.is_like(bases, SAME_MOTIF)) {
                offers.push(bases.clone());
            }
        }
        for _ in best.motifs().len()..MAX_CHOSEN {
            offers.retain(|bases| best.lacks(bases));
            match best.extended(&offers, random).filter(|better| better.fit.evidence > best.fit.evidence) {
                Some(better) => *best = self.polished(better),
                None => break,
            }
        }
    }
}
