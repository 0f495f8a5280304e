//! The motifs that may make claim 2 by their [company](super::company), and their best modules.
//!
//! A leader is enriched outside the sites of every better leader's family: in the whole foreground, or
//! beside a leader that the background all but lacks.

use std::ops::Range;

use rayon::prelude::*;

use super::cells::{self, Cell};
use super::claims::Candidate;
use super::company::{self, MIN_FOLD};
use super::holdings::Holdings;
use super::{LEVELS, Search, Single, singles};
use crate::dna::spans;
use crate::runtime::Progress;
use crate::sites::{self, Hit};
use crate::stats::score_test::NullModel;

/// A module whose rough normal deviate is lower is not worth the test.
const MIN_Z: f64 = 2.0;
const MAX_LEADERS: usize = 12;
const MAX_CONTENDERS: usize = 150;
/// The background all but lacks a motif that is in less of it than this.
const MAX_RARE_SHARE: f64 = 0.05;
/// How many such leaders have their company searched, and how many motifs each can bring in.
const MAX_HOSTS: usize = 3;
const MAX_GUESTS: usize = 2;
/// The rough normal deviate that brings one in, which is about what significance takes.
const GUEST_Z: f64 = 6.0;
/// That search reads this much of each set.
const GUEST_BASES: usize = 2_000_000;

/// The motifs that may make the claim this way.
pub(super) struct Leaders<'a> {
    search: Search<'a>,
    composition: NullModel<'a>,
    motifs: Vec<(usize, [Abundance; LEVELS])>,
}

impl<'a> Leaders<'a> {
    pub fn new(search: Search<'a>, composition: &NullModel<'a>, singles: &[Single]) -> Self {
        let family_of = |motif| search.library.family_of(motif);
        let stand_in = |leader: usize| {
            let mut stated = search.plan.stated.iter().flatten().copied();
            stated.find(|&motif| family_of(motif) == family_of(leader)).unwrap_or(leader)
        };
        let motifs = choose(search, composition, singles).into_iter().map(stand_in);
        let mut motifs: Vec<_> =
            motifs.map(|motif| (motif, Abundance::by_level(search, motif, &search.sides()))).collect();
        // A row names the stated motifs first, in the user's order.
        let stated = &search.plan.stated;
        motifs.sort_by_key(|(motif, _)| {
            stated.iter().position(|list| list.contains(motif)).unwrap_or(stated.len())
        });
        Self { search, composition: composition.clone(), motifs }
    }

    /// The best module of each two leaders that are enriched enough together to be worth the test.
    pub fn pairs(&self) -> Vec<Candidate> {
        self.test_each(
            (0..self.motifs.len()).flat_map(|later| (0..=later).map(move |earlier| vec![earlier, later])),
        )
    }

    /// The same for each three.
    pub fn triples(&self) -> Vec<Candidate> {
        let ending = |last: usize| {
            (0..last).flat_map(move |middle| (0..middle).map(move |first| vec![first, middle, last]))
        };
        self.test_each((0..self.motifs.len()).flat_map(ending))
    }

    fn test_each(&self, sets: impl Iterator<Item = Vec<usize>>) -> Vec<Candidate> {
        let sets = sets.map(|set| set.into_iter().map(|leader| self.motifs[leader].0).collect::<Vec<_>>());
        let sets: Vec<_> = sets.filter(|motifs| cells::may_join(self.search, motifs)).collect();
        let progress = Progress::new("Testing leading motifs", sets.len());
        let test = |motifs: &Vec<usize>| {
            progress.advance(1);
            let holdings = Holdings::new(self.search, motifs);
            let cell = self.most_promising(&holdings)?;
            Some(company::test(self.search, &self.composition, cell, holdings.holders(&cell).collect()))
        };
        sets.par_iter().with_max_len(1).filter_map(test).collect()
    }

    fn abundance(&self, motif: usize, level: u8) -> &Abundance {
        let leader = self.motifs.iter().find(|leader| leader.0 == motif).expect("only leaders are tested");
        &leader.1[usize::from(level) - 1]
    }

    fn most_promising(&self, holdings: &Holdings) -> Option<Cell> {
        let search = self.search;
        let cells = holdings.cells(search);
        let rests = Holdings::of_rests(search, cells.first()?);
        let promise = |cell: Cell| {
            let with = holdings.count(search, &cell).fg_with as f64;
            let beside = |(index, turn): (usize, &Cell)| {
                let anchored = match turn.rest(search.sites) {
                    Some(rest) => rests[index].count(search, &rest).fg_with as f64,
                    None => self.abundance(turn.motifs[0], turn.levels[0]).foreground,
                };
                self.abundance(turn.motifs[1], turn.levels[1]).excess(turn, with, anchored)
            };
            let weakest = |z: f64, next: f64| Some(z.min(next)).filter(|&z| z > MIN_Z);
            let z = cell.turns().iter().enumerate().map(beside).try_fold(f64::MAX, weakest)?;
            Some((
                z.min(self.composition.rough_z(&search.comparison.units.feature(holdings.holders(&cell)))),
                cell,
            ))
        };
        let scored = cells.into_iter().filter_map(promise);
        Some(scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?.1)
    }
}

/// How common a motif is at some level, for a first guess at its company.
struct Abundance {
    /// The foreground sequences that have it.
    foreground: f64,
    /// Its clumps of sites per base of the background.
    background_rate: f64,
}

impl Abundance {
    /// In these sequences of the foreground and the background.
    fn by_level(search: Search, motif: usize, sides: &[Range<usize>; 2]) -> [Self; LEVELS] {
        let [ours, theirs] = sides.clone().map(|side| {
            sites::clumps(search.sites.hits_in(motif, side)).map(|(best, _)| best).collect::<Vec<_>>()
        });
        let bases: usize =
            search.dataset.members()[sides[1].clone()].iter().map(|member| member.composition.bases).sum();
        std::array::from_fn(|rung| {
            let passes = |hit: &Hit| usize::from(hit.level) > rung;
            Self {
                foreground: sites::by_sequence(&ours).filter(|own| own.iter().any(passes)).count() as f64,
                background_rate: (theirs.iter().filter(|hit| passes(hit)).count() + 1) as f64 / bases as f64,
            }
        })
    }

    /// Roughly the normal deviate by which `with` of the `anchored` sequences is more than [`MIN_FOLD`] times
    /// chance, for a module that has this motif as its partner. It is the root of a Poisson deviance.
    fn excess(&self, cell: &Cell, with: f64, anchored: f64) -> f64 {
        let room = f64::from((cell.gaps.max - cell.gaps.min + 1) * cell.parts().count() as i32);
        let expected = anchored * -libm::expm1(-MIN_FOLD * room * self.background_rate);
        if with <= expected {
            0.0
        } else {
            (2.0 * (with * libm::log(with / expected) - with + expected)).sqrt()
        }
    }
}

/// The leaders so far, and the bases that their families' sites cover.
struct Chosen<'a> {
    search: Search<'a>,
    motifs: Vec<usize>,
    covered: Vec<Vec<Range<usize>>>,
}

impl Chosen<'_> {
    fn has_room_for(&self, motif: usize) -> bool {
        let family_of = |motif| self.search.library.family_of(motif);
        self.motifs.len() < MAX_LEADERS
            && self.motifs.iter().all(|&leader| family_of(leader) != family_of(motif))
    }

    fn uncovered(&self, motif: usize, sequences: Range<usize>) -> Vec<Hit> {
        let hits = self.search.sites.hits_in(motif, sequences);
        hits.filter(|hit| spans::is_clear_of(&self.covered[hit.sequence as usize], hit.span())).collect()
    }

    fn add(&mut self, motif: usize) {
        let Search { library, sites, .. } = self.search;
        self.motifs.push(motif);
        // A big family's weak sites cover much of any sequence, so relatives count from the third level.
        for &member in &library.families()[library.family_of(motif)].members {
            let hits = sites.hits(member).into_iter().filter(|hit| member == motif || hit.level >= 3);
            hits.for_each(|hit| self.covered[hit.sequence as usize].push(hit.span()));
        }
        self.covered.par_iter_mut().for_each(|spans| *spans = spans::merge(spans.drain(..)));
    }

    /// The motif that is most in excess beside the foreground sites of `host`, if any is by far.
    fn guest(&self, host: &Single) -> Option<usize> {
        let (search, sides) = (self.search, self.search.first_of_sides(GUEST_BASES));
        let foreground = &sides[0];
        let passes =
            |hit: &Hit| search.sites.thresholds(host.motif)[usize::from(hit.level) - 1] >= host.min_score;
        let anchors: Vec<Hit> = search.sites.hits_in(host.motif, foreground.clone()).filter(passes).collect();
        let anchored = sites::by_sequence(&anchors).count() as f64;
        let excess = |motif: usize| {
            let (motifs, others) = ([host.motif, motif], self.uncovered(motif, foreground.clone()));
            let holdings = Holdings::among(search, &motifs, &[&anchors, &others], search.plan.gaps());
            let abundance = Abundance::by_level(search, motif, &sides);
            let z = |cell: Cell| {
                abundance[usize::from(cell.levels[1]) - 1].excess(
                    &cell,
                    holdings.holders(&cell).count() as f64,
                    anchored,
                )
            };
            Some((holdings.cells(search).into_iter().map(z).fold(0.0, f64::max), motif))
                .filter(|&(z, _)| z > GUEST_Z)
        };
        let open = (0..search.sites.motif_count()).into_par_iter().filter(|&motif| self.has_room_for(motif));
        open.filter_map(excess)
            .max_by(|one, other| one.0.total_cmp(&other.0).then(other.1.cmp(&one.1)))
            .map(|best| best.1)
    }
}

fn choose(search: Search, composition: &NullModel, singles: &[Single]) -> Vec<usize> {
    let (tests, sequences) = (singles::count_tests(search), search.sites.sequence_count());
    let mut chosen = Chosen { search, motifs: Vec::new(), covered: vec![Vec::new(); sequences] };
    let mut hosts = Vec::new();
    for single in singles.iter().take(MAX_CONTENDERS).take_while(|single| single.p_adjusted.is_significant())
    {
        let is_enriched = |best: singles::BestLevel| {
            composition
                .test(&search.comparison.units.feature(best.holders))
                .corrected_for(tests)
                .is_significant()
        };
        if chosen.has_room_for(single.motif)
            && singles::Levels::of(search, single.motif, chosen.uncovered(single.motif, 0..sequences))
                .best(search, composition)
                .is_some_and(is_enriched)
        {
            chosen.add(single.motif);
            let is_rare = (single.holders.bg_with as f64) < MAX_RARE_SHARE * single.holders.bg_total as f64;
            hosts.extend(is_rare.then_some(single));
        }
    }
    for host in hosts.into_iter().take(MAX_HOSTS) {
        for _ in 0..MAX_GUESTS {
            let Some(guest) = chosen.guest(host) else { break };
            chosen.add(guest);
        }
    }
    chosen.motifs
}
