//! Finds motifs and their modules with no library, by Gibbs sampling (Thompson et al. 2004).
//!
//! A sequence holds one module or none: a few sites, each at most 100 bases from the next, whose motifs follow a
//! Markov chain. A sweep takes each sequence's sites out of the counts, sums over all of its modules, and draws one.
//! [`published`] does no more. [`discover`] also chooses the number of motifs and checks each against chance.

mod agreement;
mod background;
mod chain;
mod columns;
mod counts;
mod findings;
mod input;
mod kernels;
mod lattice;
mod negative;
mod options;
mod parameters;
pub mod published;
mod reliability;
mod repeats;
mod scorer;
mod search;
#[cfg(test)]
mod tests;
mod track;
mod words;

use rayon::prelude::*;

pub use self::agreement::agrees;
pub use self::background::Background;
use self::chain::{Chain, Fit};
use self::counts::{Bases, Counts, Rules};
pub use self::findings::{ChainRecord, Findings, FoundMotif};
pub use self::input::{Input, Subject};
use self::input::{Preparer, leading};
pub use self::kernels::MAX_GAP;
pub use self::lattice::MAX_MOTIFS;
pub use self::options::Options;
pub use self::parameters::{Grammar, MAX_SITES};
use self::reliability::Strata;
pub use self::reliability::{Check, RERUNS};
pub use self::scorer::{Fitted, FoundSite, Judgement, MIN_PROBABILITY, Scorer};
use self::search::Search;
pub use self::track::MIN_IDENTITY;
use self::track::Track;
use crate::dataset::{BackgroundKind, Member};
use crate::motif::Motif;
use crate::runtime::Progress;
use crate::stats::{PValue, random};

const DEFAULT_WIDTH: usize = 10;
const CHAINS: usize = 4;
const SWEEPS: usize = 40;
/// The search reads about this many bases at most, and the last sweeps this many.
const SEARCHED_BASES: usize = 200_000;
const SAMPLED_BASES: usize = 400_000;
/// The search allows no more sites to a module than this, which finds the same motifs sooner.
const SEARCHED_SITES: usize = 5;
/// A foreground can spare a third of its units if it has this many, or this many and more than can be searched.
const SPARES: [usize; 2] = [200, 60];
/// The negative model's site numbers start from the positive one's, worth this many sequences. At 1, no Bayes
/// factor could pass the size of the background, and a chance module would rank with a perfect one.
const NEGATIVE_WEIGHT: f64 = 1e-3;

fn search(input: &Input, options: &Options, rules: &Rules) -> Search {
    let mut rules = Rules { has_neighbours: false, ..rules.clone() };
    rules.site_prior.truncate(SEARCHED_SITES + 1);
    let known = input.known.iter().map(options::known).collect();
    Search { rules, known, motif_count: options.motif_count, chains: options.chains.unwrap_or(CHAINS) }
}

/// The motifs that one chain finds, unchecked: about a second's work, for use as features.
pub fn motifs(foreground: &[&Member], background: &[&Member], kind: BackgroundKind, seed: u64) -> Vec<Motif> {
    let [foreground, background] = [foreground, background]
        .map(|set| set.iter().map(|&member| Subject { member, orthologue: None }).collect());
    let input = Input { foreground, background, background_kind: kind, known: Vec::new() };
    let units = input.units(&mut random::stream(seed, "units", 0));
    let (preparer, options) =
        (Preparer::new(&units, kind), Options { chains: Some(1), ..Options::default() });
    let tracks = preparer.tracks(leading(&units[0], SEARCHED_BASES), SEARCHED_BASES);
    let search = search(&input, &options, &options.rules(false, &preparer.background));
    let best = search.run(&tracks, &mut random::stream(seed, "search", 0)).remove(0).fit;
    best.counts.motifs.iter().enumerate().map(|(index, bases)| findings::motif(index, bases)).collect()
}

/// Searches, checks each motif, and fits the model that finds the sites.
pub fn discover(input: &Input, options: &Options, seed: u64) -> Findings {
    let (units, kind) = (input.units(&mut random::stream(seed, "units", 0)), input.background_kind);
    let ([ours, theirs], preparer) = (&units, Preparer::new(&units, kind));
    let rules = options.rules(false, &preparer.background);
    let search = search(input, options, &rules);

    let can_spare =
        ours.len() >= SPARES[usize::from(input::bases(ours) > SEARCHED_BASES)] && !theirs.is_empty();
    let searched = if can_spare { leading(&ours[..ours.len() * 2 / 3], SEARCHED_BASES) } else { ours };
    let tracks = preparer.tracks(searched, SEARCHED_BASES);
    let (fits, p_values, check) = if can_spare {
        let solutions = search.run(&tracks, &mut random::stream(seed, "search", 0));
        let (fits, held_out): (Vec<Fit>, _) =
            (solutions.into_iter().map(|own| own.fit).collect(), &ours[searched.len()..]);
        let p_values = reliability::held_out([held_out, theirs], kind, (&fits[0], &search.rules), &preparer);
        (fits, p_values, Check::HeldOut(held_out.len()))
    } else {
        Strata::new(&units, kind, &preparer).search_and_rerun(&search, SEARCHED_BASES, seed)
    };
    let searched = input::sizes(&tracks);

    let mut order: Vec<usize> = (0..p_values.len()).collect();
    let sites = |motif: usize| fits[0].counts.sites_of(motif);
    order.sort_by(|&one, &other| {
        p_values[one].cmp(&p_values[other]).then(sites(other).total_cmp(&sites(one)))
    });
    let mut starts: Vec<Vec<Bases>> = fits.iter().map(|fit| fit.counts.motifs.clone()).collect();
    starts[0] = order.iter().map(|&motif| starts[0][motif].clone()).collect();

    let tracks = preparer.tracks(leading(ours, SAMPLED_BASES), SAMPLED_BASES);
    let checked = starts[0].clone();
    if options.motif_count.is_some() {
        let reliable = p_values.iter().filter(|p| p.is_significant()).count();
        search.hold_guesses(&tracks, &mut starts[0], reliable, &mut random::stream(seed, "guesses", 0));
    }
    let mut samples = sample(&tracks, &starts, &rules, options.sweeps.unwrap_or(SWEEPS), seed);
    let all: Vec<&[Bases]> = samples.iter().map(|(_, mean, _)| &mean.motifs[..]).collect();
    let (chain, mean, _) = &samples[0];
    let counts = Counts {
        motifs: mean.motifs.iter().map(|own| agreement::pooled(own, &all[1..])).collect(),
        ..mean.clone()
    };
    let mut motifs = findings::motifs(&counts, &all);
    for (index, found) in motifs.iter_mut().enumerate() {
        // What was checked is the motif that the search found, and a weak one can wander off from there.
        let is_same = counts.motifs[index].is_like(&checked[index], search::SAME_MOTIF);
        found.p_value = Some(if is_same { p_values[order[index]] } else { PValue::ONE });
    }

    let controls = preparer.tracks(leading(theirs, negative::BASES), negative::BASES);
    let random = random::stream(seed, "negative", 0);
    let (negative, left_out) =
        negative::train(chain, &counts.parameters(&rules), &controls, NEGATIVE_WEIGHT, random);
    let is_doubtful = |&index: &usize| {
        !(motifs[index].is_reliable() || motifs[index].is_known || options.motif_count.is_some())
    };
    let fitted = Fitted {
        doubtful: (0..motifs.len()).filter(is_doubtful).collect(),
        ..findings::fitted(&counts, &rules, negative, preparer.background, input.is_paired())
    };
    let (scorer, progress) = (
        fitted.scorer().expect("a model that was just fitted is sound"),
        Progress::new("finding sites", input.foreground.len()),
    );
    let judge = |subject: &Subject| {
        progress.advance(1);
        scorer.judge(subject.letters(), subject.orthologue)
    };
    let judgements = input.foreground.par_iter().map(judge).collect();
    let record = |(fit, (_, _, trace)): (&Fit, &mut (Chain, Counts, Vec<f64>))| ChainRecord {
        score: fit.evidence,
        motifs: fit.counts.motifs.len(),
        trace: std::mem::take(trace),
    };
    let chains = fits.iter().zip(&mut samples).map(record).collect();
    Findings { motifs, fitted, judgements, chains, check, left_out, searched }
}

/// Runs each chain on with the whole model and its columns held: its last state, its mean counts and its trace.
fn sample<'a>(
    tracks: &'a [Track],
    starts: &[Vec<Bases>],
    rules: &Rules,
    sweeps: usize,
    seed: u64,
) -> Vec<(Chain<'a>, Counts, Vec<f64>)> {
    let progress = Progress::new("sampling", starts.len() * sweeps);
    let run = |(index, motifs): (usize, &Vec<Bases>)| {
        let motifs = motifs.iter().map(Bases::as_start).collect();
        let (mut chain, mut trace) =
            (Chain::new(tracks, motifs, rules.clone(), random::stream(seed, "chain", index)), Vec::new());
        chain.settle();
        let mean = chain.average(sweeps, |fit| {
            trace.push(fit);
            progress.advance(1);
        });
        (chain, mean, trace)
    };
    starts.par_iter().enumerate().map(run).collect()
}
