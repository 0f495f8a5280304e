//! One Markov chain: a module or none in each sequence, redrawn in turn given all the others.

use rand::RngExt;

use super::columns;
use super::counts::{self, Bases, Counts, Rules};
use super::lattice::{Lattice, Site, choose};
use super::parameters::Parameters;
use super::track::Track;
use crate::dna::Strand;
use crate::stats::random::Stream;

/// A new motif is held to its start for this many sweeps.
const GUIDED_SWEEPS: usize = 2;

/// The state of a chain.
#[derive(Debug, Clone)]
pub(super) struct Chain<'a> {
    pub tracks: &'a [Track],
    pub rules: Rules,
    pub counts: Counts,
    /// Each sequence's sites, in order.
    pub sites: Vec<Vec<Site>>,
    /// Each sequence's room for modules, as of the last [`measure_room`](Self::measure_room).
    pub room: Vec<Vec<f64>>,
    pub random: Stream,
}

/// What a stretch of sweeps came to.
#[derive(Debug, Clone)]
pub(super) struct Fit {
    /// The mean counts.
    pub counts: Counts,
    /// About the logarithm of the Bayes factor against no sites at all, with the sites summed out.
    pub evidence: f64,
}

impl<'a> Chain<'a> {
    /// A chain with no sites.
    pub fn new(tracks: &'a [Track], motifs: Vec<Bases>, rules: Rules, random: Stream) -> Self {
        let (counts, sites) = (Counts::blank(motifs, &rules), vec![Vec::new(); tracks.len()]);
        let mut chain = Self { tracks, rules, counts, sites, room: Vec::new(), random };
        chain.recount();
        chain
    }

    fn recount(&mut self) {
        self.counts = Counts::blank(std::mem::take(&mut self.counts.motifs), &self.rules);
        self.tracks.iter().zip(&self.sites).for_each(|(track, sites)| self.counts.add(track, sites, 1.0));
    }

    pub fn add_motif(&mut self, bases: Bases) {
        self.counts.motifs.push(bases);
        self.recount();
    }

    pub fn remove_motif(&mut self, motif: usize) {
        self.counts.motifs.remove(motif);
        for sites in &mut self.sites {
            sites.retain(|site| site.motif != motif);
            sites.iter_mut().for_each(|site| site.motif -= usize::from(site.motif > motif));
        }
        self.recount();
    }

    /// The room depends a little on the motifs' widths and frequencies, and takes as long to find as a sweep.
    pub fn measure_room(&mut self) {
        let Parameters { motifs, grammar } = self.counts.parameters(&self.rules);
        self.room = Lattice::with(|lattice| {
            self.tracks.iter().map(|own| lattice.room(own, &motifs, &grammar)).collect()
        });
    }

    /// Redraws each sequence's module, and returns the summed log likelihood ratio of each given the others.
    pub fn sweep(&mut self) -> f64 {
        crate::runtime::stop::check();
        let (mut parameters, mut chances, mut sum) = (Parameters::default(), Vec::new(), 0.0);
        Lattice::with(|lattice| {
            for ((track, sites), room) in self.tracks.iter().zip(&mut self.sites).zip(&self.room) {
                self.counts.add(track, sites, -1.0);
                self.counts.update(&self.rules, &mut parameters);
                sum += parameters.ln_ratio_given(room, lattice, track, &mut chances);
                let count = choose(chances.iter().copied(), self.random.random()).unwrap_or(0);
                lattice.draw(
                    (track, &parameters.motifs, &parameters.grammar),
                    count,
                    &mut self.random,
                    sites,
                );
                self.counts.add(track, sites, 1.0);
            }
        });
        sum
    }

    /// Moves each motif's columns, and says whether a width changed. A site that no longer fits is dropped.
    pub fn move_columns(&mut self) -> bool {
        let mut has_changed = false;
        for motif in 0..self.counts.motifs.len() {
            let all = self.tracks.iter().zip(&self.sites);
            let own: Vec<(&Track, Site)> = all
                .flat_map(|(track, sites)| sites.iter().map(move |&site| (track, site)))
                .filter(|(_, site)| site.motif == motif)
                .collect();
            let bases = &mut self.counts.motifs[motif];
            if own.len() < 2 || !bases.prior.is_empty() {
                continue;
            }
            let columns::Move { shift, informative } =
                columns::propose(&own, &bases.informative, &self.rules, &mut self.random);
            let narrowing = bases.width() as isize - informative.len() as isize;
            has_changed |= narrowing != 0;
            *bases = Bases { informative: informative.clone(), ..Bases::empty(informative.len()) };
            for (track, sites) in self.tracks.iter().zip(&mut self.sites) {
                sites.retain_mut(|site| {
                    if site.motif != motif {
                        return true;
                    }
                    let by = if site.strand == Strand::Plus { shift } else { narrowing - shift };
                    let Some(start) = site.start.checked_add_signed(by) else { return false };
                    site.start = start;
                    track.has_room_at(start..start + informative.len())
                });
            }
        }
        for sites in &mut self.sites {
            sites.dedup_by(|next, site| next.start < site.start + self.counts.motifs[site.motif].width());
        }
        self.recount();
        has_changed
    }

    /// Lets new motifs find their first sites, and then lets go of their starts.
    pub fn settle(&mut self) {
        self.measure_room();
        for _ in 0..GUIDED_SWEEPS {
            self.sweep();
        }
        self.counts
            .motifs
            .iter_mut()
            .filter(|bases| !bases.keeps_prior())
            .for_each(|bases| bases.prior.clear());
    }

    /// Sweeps with the columns held, and returns the mean counts. `each` is given what each sweep returned.
    pub fn average(&mut self, sweeps: usize, mut each: impl FnMut(f64)) -> Counts {
        self.measure_room();
        let mut mean = Counts::blank(self.counts.motifs.clone(), &self.rules);
        for _ in 0..sweeps {
            each(self.sweep());
            mean.absorb(&self.counts, 1.0 / sweeps as f64);
        }
        mean
    }

    /// Settles, moves the columns this many times with two sweeps between, and then averages.
    pub fn fit(&mut self, moves: usize) -> Fit {
        self.settle();
        for _ in 1..moves {
            self.move_columns();
            self.sweep();
            self.sweep();
        }
        self.move_columns();
        let counts = self.average(moves, |_| ());
        self.weigh(counts)
    }

    /// Finds the evidence for counts of this chain's form.
    pub fn weigh(&self, counts: Counts) -> Fit {
        let (parameters, mut chances) = (counts.parameters(&self.rules), Vec::new());
        let fit: f64 = Lattice::with(|lattice| {
            let own = |(track, room): (&Track, &Vec<f64>)| {
                parameters.ln_ratio_given(room, lattice, track, &mut chances)
            };
            self.tracks.iter().zip(&self.room).map(own).sum()
        });
        let cost: f64 = counts.motifs.iter().map(|bases| bases.cost(&self.rules)).sum();
        Fit { counts, evidence: fit - cost }
    }

    /// Each sequence's log likelihood ratio under the model that the other sequences' sites give, as `adapt` changes it.
    pub fn left_out(&self, adapt: impl Fn(&mut Parameters)) -> Vec<f64> {
        let (mut counts, mut chances) = (self.counts.clone(), Vec::new());
        let own = |(track, sites): (&Track, &Vec<Site>)| {
            counts.add(track, sites, -1.0);
            let mut parameters = counts.parameters(&self.rules);
            counts.add(track, sites, 1.0);
            adapt(&mut parameters);
            Lattice::with(|lattice| parameters.ln_ratio(lattice, track, &mut chances))
        };
        self.tracks.iter().zip(&self.sites).map(own).collect()
    }

    /// The MAP score: the logarithm of the joint chance of the sites and sequences with all probabilities
    /// integrated out, less that with no sites.
    pub fn ln_joint(&self) -> f64 {
        let Self { counts, rules, .. } = self;
        let mut sum = 0.0;
        for ((track, sites), room) in self.tracks.iter().zip(&self.sites).zip(&self.room) {
            for site in sites {
                let width = counts.motifs[site.motif].width();
                sum += libm::log(f64::from(track.weights(width).scale[site.start + width]));
            }
            sum -= room[sites.len()];
        }
        let uniform = |bases: &Bases| bases.total() * bases.width() as f64 * libm::log(4.0);
        sum += counts.motifs.iter().map(|bases| bases.ln_marginal(rules) + uniform(bases)).sum::<f64>();
        let flat = vec![1.0; counts.motifs.len()];
        sum += match rules.has_neighbours {
            true => {
                counts.next.iter().chain([&counts.first]).map(|row| counts::ln_dirichlet(row, &flat)).sum()
            }
            false => counts::ln_dirichlet(
                &(0..flat.len()).map(|motif| counts.sites_of(motif)).collect::<Vec<_>>(),
                &flat,
            ),
        };
        let none = [self.tracks.len() as f64];
        sum + counts::ln_dirichlet(&counts.sites, &rules.site_prior)
            - counts::ln_dirichlet(&none, &rules.site_prior)
    }
}
