//! What the sampled sites add up to, and the posterior means that follow from it.

use super::lattice::Site;
use super::parameters::{Grammar, Odds, Parameters};
use super::track::Track;
use crate::dna::Strand;
use crate::motif::{self, Profile, Scoring};

/// What the choice of whether each column is informative costs in evidence, in nats.
const COLUMN_COST: f64 = 0.2;
/// The estimate of a motif's cost counts one of its many shifts and widths, under a prior that is broader than real
/// columns are. It is cut by up to this many nats, which planted motifs bore out, and by at most half.
const DISCOUNT: f64 = 14.0;

/// How a motif's columns may change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Any number of informative columns, with or without others between them.
    Free,
    /// This many informative columns, spread over up to twice as many.
    Fragmented(usize),
    /// This many adjacent columns.
    Solid(usize),
}

impl Shape {
    /// The number of informative columns, if it is fixed.
    pub fn columns(self) -> Option<usize> {
        match self {
            Self::Free => None,
            Self::Fragmented(count) | Self::Solid(count) => Some(count),
        }
    }
}

/// The priors and the form of the model.
#[derive(Debug, Clone)]
pub(super) struct Rules {
    pub shape: Shape,
    /// The Dirichlet weight of each base in a column.
    pub pseudocount: f64,
    /// The Dirichlet weight of each number of sites, from 0.
    pub site_prior: Vec<f64>,
    pub is_clustered: bool,
    pub has_neighbours: bool,
    /// Whether a module is as likely read from either end.
    pub is_reversible: bool,
    /// The chance of each base in a column that is not informative.
    pub frequencies: [f32; 4],
}

/// The bases of one motif's sites.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Bases {
    pub columns: Vec<[f64; 4]>,
    pub informative: Vec<bool>,
    /// Counts that are added to the sites', or none.
    pub prior: Vec<[f64; 4]>,
    /// Whether the prior is a known motif, which stays and fixes the columns. Otherwise it only starts the motif off.
    pub is_known: bool,
    /// Whether the prior stays because the data alone would not keep the motif.
    pub is_guess: bool,
}

impl Bases {
    /// A motif with no sites yet.
    pub fn empty(width: usize) -> Self {
        Self { columns: vec![[0.0; 4]; width], informative: vec![true; width], ..Self::default() }
    }

    /// One that starts out from these counts. A column of zeros is not informative.
    pub fn starting_from(prior: Vec<[f64; 4]>) -> Self {
        let informative = prior.iter().map(|column| total(column) > 0.0).collect();
        Self { informative, columns: vec![[0.0; 4]; prior.len()], prior, ..Self::default() }
    }

    /// A start from this one's counts.
    pub fn as_start(&self) -> Self {
        if self.keeps_prior() {
            return self.clone();
        }
        let kept = self.columns.iter().zip(&self.informative);
        Self::starting_from(
            kept.map(|(column, &on)| column.map(|count| if on { count + 1e-3 } else { 0.0 })).collect(),
        )
    }

    pub fn keeps_prior(&self) -> bool {
        self.is_known || self.is_guess
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The number of sites, times the species that are scored.
    pub fn total(&self) -> f64 {
        total(&self.columns[0])
    }

    fn weights(&self, position: usize, rules: &Rules) -> [f64; 4] {
        self.prior.get(position).unwrap_or(&[0.0; 4]).map(|count| count + rules.pseudocount)
    }

    /// The posterior mean chance of each base at each position.
    pub fn chances(&self, rules: &Rules) -> impl ExactSizeIterator<Item = [f32; 4]> {
        (0..self.width()).map(move |position| {
            if !self.informative[position] {
                return rules.frequencies;
            }
            let (weights, counts) = (self.weights(position, rules), &self.columns[position]);
            let counts = [0, 1, 2, 3].map(|base| counts[base] + weights[base]);
            let scale = 1.0 / total(&counts);
            counts.map(|count| (count * scale) as f32)
        })
    }

    /// How far it is from the background, in bits.
    pub fn bits(&self, rules: &Rules) -> f32 {
        let bases = self.chances(rules).flat_map(|chances| chances.into_iter().zip(rules.frequencies));
        bases.map(|(chance, frequency)| chance * libm::log2f(chance / frequency)).sum()
    }

    /// The logarithm of the chance of all its bases, with the columns' probabilities integrated out.
    pub fn ln_marginal(&self, rules: &Rules) -> f64 {
        let column = |(position, counts): (usize, &[f64; 4])| match self.informative[position] {
            true => ln_dirichlet(counts, &self.weights(position, rules)),
            false => ln_chance(counts, rules.frequencies),
        };
        self.columns.iter().enumerate().map(column).sum()
    }

    /// How much of its fit, in nats, is owed to having been fitted (Cheeseman and Stutz 1996).
    pub fn cost(&self, rules: &Rules) -> f64 {
        let fit =
            self.columns.iter().zip(self.chances(rules)).map(|(counts, chances)| ln_chance(counts, chances));
        let choices = if self.is_known { 0.0 } else { COLUMN_COST * self.width() as f64 };
        let estimate = fit.sum::<f64>() - self.ln_marginal(rules);
        estimate - DISCOUNT.min(estimate / 2.0) + choices
    }

    /// The counts of its sites and its prior, as a matrix.
    pub fn matrix(&self) -> motif::Counts {
        let column = |(position, counts): (usize, &[f64; 4])| {
            let prior = self.prior.get(position).unwrap_or(&[0.0; 4]);
            [0, 1, 2, 3].map(|base| ((counts[base] + prior[base]).max(0.0) * 1e3).round() / 1e3)
        };
        let columns: Vec<_> = self.columns.iter().enumerate().map(column).collect();
        columns.try_into().expect("a motif has from 1 to MAX_SPAN columns of finite counts")
    }

    pub fn is_like(&self, other: &Self, similarity: f32) -> bool {
        self.profile().align(&other.profile()).similarity >= similarity
    }

    pub fn profile(&self) -> Profile {
        Profile::new(&self.matrix().probabilities(&Scoring::default()))
    }
}

pub(super) fn total(counts: &[f64]) -> f64 {
    counts.iter().sum()
}

pub(super) fn ln_chance(counts: &[f64; 4], chances: [f32; 4]) -> f64 {
    counts.iter().zip(chances).map(|(count, chance)| count * libm::log(f64::from(chance))).sum()
}

/// The logarithm of the chance of draws with these counts, from probabilities with this Dirichlet prior.
pub(super) fn ln_dirichlet(counts: &[f64], weights: &[f64]) -> f64 {
    let rise = |weight: f64, count: f64| match count > 0.0 {
        true => libm::lgamma(weight + count) - libm::lgamma(weight),
        false => 0.0,
    };
    counts.iter().zip(weights).map(|(&count, &weight)| rise(weight, count)).sum::<f64>()
        - rise(total(weights), total(counts))
}

/// The counts of all sites, or their mean over sweeps.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Counts {
    pub motifs: Vec<Bases>,
    /// The sequences with each number of sites.
    pub sites: Vec<f64>,
    /// The modules that start with each motif.
    pub first: Vec<f64>,
    /// Those of them that have no other site.
    pub lone: Vec<f64>,
    /// How often each motif is followed by each.
    pub next: Vec<Vec<f64>>,
}

impl Counts {
    /// These motifs with no sites, and no sequences.
    pub fn blank(mut motifs: Vec<Bases>, rules: &Rules) -> Self {
        motifs.iter_mut().for_each(|bases| bases.columns.fill([0.0; 4]));
        let (sites, first) = (vec![0.0; rules.site_prior.len()], vec![0.0; motifs.len()]);
        Self { sites, next: vec![first.clone(); motifs.len()], lone: first.clone(), first, motifs }
    }

    /// Adds a sequence's sites, or with a weight of −1 takes them out.
    pub fn add(&mut self, track: &Track, sites: &[Site], weight: f64) {
        self.sites[sites.len()] += weight;
        sites.iter().take(1).for_each(|site| self.first[site.motif] += weight);
        if let [site] = sites {
            self.lone[site.motif] += weight;
        }
        sites.windows(2).for_each(|pair| self.next[pair[0].motif][pair[1].motif] += weight);
        for site in sites {
            let columns = &mut self.motifs[site.motif].columns;
            for codes in &track.codes {
                let codes = codes[site.start..][..columns.len()].iter().map(|&code| usize::from(code & 3));
                match site.strand {
                    Strand::Plus => columns.iter_mut().zip(codes).for_each(|(own, code)| own[code] += weight),
                    Strand::Minus => {
                        columns.iter_mut().rev().zip(codes).for_each(|(own, code)| own[3 - code] += weight);
                    }
                }
            }
        }
    }

    /// Adds a share of counts of the same form.
    pub fn absorb(&mut self, other: &Self, share: f64) {
        let add = |own: &mut [f64], more: &[f64]| {
            own.iter_mut().zip(more).for_each(|(own, more)| *own += share * more)
        };
        add(&mut self.sites, &other.sites);
        add(&mut self.first, &other.first);
        add(&mut self.lone, &other.lone);
        self.next.iter_mut().zip(&other.next).for_each(|(own, more)| add(own, more));
        for (own, more) in self.motifs.iter_mut().zip(&other.motifs) {
            add(own.columns.as_flattened_mut(), more.columns.as_flattened());
        }
    }

    /// The number of sites of a motif.
    pub fn sites_of(&self, motif: usize) -> f64 {
        self.first[motif] + self.next.iter().map(|from| from[motif]).sum::<f64>()
    }

    pub fn parameters(&self, rules: &Rules) -> Parameters {
        let mut parameters = Parameters::default();
        self.update(rules, &mut parameters);
        parameters
    }

    /// Sets `parameters` to the posterior means.
    pub fn update(&self, rules: &Rules, Parameters { motifs, grammar }: &mut Parameters) {
        motifs.resize_with(self.motifs.len(), Odds::default);
        motifs.iter_mut().zip(&self.motifs).for_each(|(odds, bases)| odds.set(bases.chances(rules)));

        let Grammar { sites, first, next, is_clustered } = grammar;
        *is_clustered = rules.is_clustered;
        let scale = 1.0 / (total(&self.sites) + total(&rules.site_prior));
        sites.clear();
        sites
            .extend(self.sites.iter().zip(&rules.site_prior).map(|(count, weight)| (count + weight) * scale));

        let all = 0..self.motifs.len();
        if !rules.has_neighbours {
            *next = None;
            return normalise(all.map(|motif| self.sites_of(motif) + 1.0), first);
        }
        let next = next.get_or_insert_default();
        next.resize_with(all.len(), Vec::new);
        if !rules.is_reversible {
            normalise(self.first.iter().map(|count| count + 1.0), first);
            return next.iter_mut().zip(&self.next).for_each(|(row, counts)| {
                normalise(counts.iter().map(|count| count + 1.0), row);
            });
        }
        // Neighbours are counted both ways, and lone sites and the prior pair off at random. With a symmetric
        // table of pairs, and its margins for the first site, the chain is reversible.
        let free = |motif: usize| self.lone[motif] + 2.0 * all.len() as f64;
        let scale = 1.0 / all.clone().map(free).sum::<f64>();
        let pairs = |one: usize| {
            let own = move |other: usize| self.next[one][other] + self.next[other][one];
            all.clone().map(move |other| own(other) + free(one) * free(other) * scale)
        };
        normalise(all.clone().map(|one| pairs(one).sum()), first);
        next.iter_mut().enumerate().for_each(|(one, row)| normalise(pairs(one), row));
    }
}

fn normalise(weights: impl Iterator<Item = f64> + Clone, chances: &mut Vec<f32>) {
    let scale = 1.0 / weights.clone().sum::<f64>();
    chances.clear();
    chances.extend(weights.map(|weight| ((weight * scale) as f32).min(1.0)));
}
