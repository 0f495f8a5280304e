//! Finds pairs and triples of motifs that set a foreground apart from its background.
//!
//! The search is BestCRM's (Deyneko 2024): every pair of motifs, a threshold for each, and a maximum gap.
//! [`search`] adds the error control, by keeping three claims apart.
//!
//! 1. The module is enriched, given composition.
//! 2. Each motif adds to all that the others' families say without it, and to the other enriched families.
//! 3. They act together: they lie closer than chance, or the module adds to its parts' own effects.
//!
//! A vectorised screen scores every module roughly. The promising pairs of families are then tested
//! exactly, and each p-value is corrected for the whole space, which holds however they were picked.

mod cells;
mod claims;
mod company;
mod evidence;
mod findings;
mod holdings;
mod leaders;
mod neighbourhood;
mod plan;
mod proximity;
pub mod published;
mod redundancy;
mod rows;
mod screen;
mod singles;
pub mod spacing;
#[cfg(test)]
mod tests;
mod trial;
mod triples;

use std::ops::Range;

use rayon::prelude::*;

use self::claims::{Candidate, Judge};
use self::evidence::Evidence;
pub use self::findings::{Finding, Findings, Holders, Kind, Single};
use self::leaders::Leaders;
pub use self::plan::{DEFAULT_GAPS, GapGrid, MAX_GAP, MAX_MODULES, Objective, Plan};
use crate::dataset::{Comparison, Dataset};
use crate::motif::{Library, LogOdds, Score, Scoring};
use crate::runtime::Progress;
use crate::sites::module::Module;
use crate::sites::{self, Hit, SiteTable};
use crate::{Error, Result};

/// The site p-values that grade a site's strength. The first [`LEVELS`] are the thresholds searched.
pub const LADDER: [f64; 7] = [1e-3, 3e-4, 1e-4, 2e-5, 4e-6, 1e-6, 1e-7];
/// How many thresholds are tried for each motif.
pub const LEVELS: usize = 4;

/// What every step of one search reads.
#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    /// The sequences.
    pub dataset: &'a Dataset,
    /// The same, as a regression sees them.
    pub comparison: &'a Comparison,
    /// The motifs.
    pub library: &'a Library,
    /// Their weights.
    pub weights: &'a [LogOdds],
    /// Their sites, graded by [`LADDER`].
    pub sites: &'a SiteTable,
    /// What to look for.
    pub plan: &'a Plan,
}

impl<'a> Search<'a> {
    /// The indices of the foreground's sequences, and of the background's.
    fn sides(self) -> [Range<usize>; 2] {
        let foreground = self.dataset.foreground().len();
        [0..foreground, foreground..self.dataset.members().len()]
    }

    /// The first sequences of each side, which have about this many bases.
    fn first_of_sides(self, bases: usize) -> [Range<usize>; 2] {
        self.sides().map(|side| {
            let lengths = side.clone().map(|sequence| self.sites.length(sequence));
            side.start..side.start + sites::chunks(lengths, bases).first().map_or(0, Range::len)
        })
    }

    fn letters(self, sequence: u32) -> &'a [u8] {
        &self.dataset.members()[sequence as usize].sequence.letters
    }

    fn score(self, motif: usize, hit: &Hit) -> Score {
        hit.score(&self.weights[motif], self.letters(hit.sequence))
    }

    /// The group that a sequence is evidence for, unless it has no weight.
    fn group(self, sequence: u32) -> Option<usize> {
        let units = &self.comparison.units;
        (units.outcomes().weights[units.of(sequence as usize).0] > 0.0)
            .then(|| self.dataset.members()[sequence as usize].group)
    }
}

/// Scans a data set for [`search`].
pub fn scan(dataset: &Dataset, weights: &[LogOdds], scoring: &Scoring) -> Result<SiteTable> {
    SiteTable::scan(&dataset.letters(), weights, scoring, &LADDER)
}

/// Tests every motif alone, every module of the plan, and the spacing of what is found. The caller should
/// first ask [`Balance::obstacle`](crate::dataset::Balance::obstacle) whether the sets compare.
pub fn search(search: Search) -> Result<Findings> {
    search.plan.check(search.library.motifs().len())?;
    let is_siteless =
        |list: &&Vec<usize>| list.iter().all(|&motif| search.sites.thresholds(motif).is_empty());
    if let Some(&motif) = search.plan.stated.iter().find(is_siteless).and_then(|list| list.first()) {
        let name = &search.library.motifs()[motif].name;
        return Err(Error::usage(format!(
            "{name} is too short for any site to reach p = {}, so it cannot be tested",
            LADDER[0]
        )));
    }
    Ok(with_pairs(search, |mut judge, leaders, pairs, singles| {
        let mut findings = Findings { modules_searched: judge.modules, ..Findings::default() };
        findings.pairs = rows::describe(&judge, &pairs);

        let drivers: Vec<usize> = judge.drivers.iter().map(|driver| driver.motif).collect();
        findings.spacing = spacing::search(search, &findings.pairs, &drivers, &singles);

        if search.plan.triples {
            let mut candidates = leaders.triples();
            judge.turn_to_triples(&pairs);
            candidates.extend(triples::candidates(&judge, &pairs));
            findings.triples = rows::describe(&judge, &rows::choose(&judge, candidates));
            findings.triples_searched = Some(judge.modules);
        }
        Findings { singles, ..findings }
    }))
}

/// The significant pairs that [`search`] gives, in less time. The plan must be one that it has accepted.
pub fn significant_pairs(search: Search) -> Vec<Module> {
    with_pairs(search, |judge, _, pairs, _| {
        let significant = pairs.iter().filter(|pair| judge.is_significant(pair.p));
        significant.map(|pair| pair.cell.module(search)).collect()
    })
}

/// Tests each motif, and each pair for claims 1 and 2, and hands `finish` the rows.
fn with_pairs<T>(search: Search, finish: impl FnOnce(Judge, Leaders, Vec<Candidate>, Vec<Single>) -> T) -> T {
    let evidence = Evidence::new(search);
    let composition = search.comparison.model(&[], None).beyond(search.dataset.background_kind.leeway());
    let singles = singles::test_each(search, &composition);
    let judge = Judge::new(search, &evidence, composition, &singles);
    let leaders = Leaders::new(search, &judge.composition, &singles);

    let shortlist = screen::shortlist(search, &judge, &singles);
    let progress = Progress::new("Testing pairs", shortlist.len());
    let test = |&motifs: &[usize; 2]| {
        progress.advance(1);
        judge.test(motifs)
    };
    let mut candidates: Vec<_> = shortlist.par_iter().with_max_len(1).filter_map(test).collect();
    drop(progress);
    candidates.par_iter_mut().with_max_len(1).for_each(|pair| company::confirm(&judge, &singles, pair));
    candidates.extend(leaders.pairs());
    let pairs = rows::choose(&judge, candidates);
    finish(judge, leaders, pairs, singles)
}
