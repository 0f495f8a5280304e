//! Tests a module against the models that could explain it away.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::cells::{self, Cell};
use super::evidence::{Evidence, Extent};
use super::holdings::Holdings;
use super::singles::{self, Driver};
use super::{LEVELS, Search, Single};
use crate::stats::PValue;
use crate::stats::score_test::NullModel;

/// The rough scores can misorder close calls, so this many of a pair's modules get the exact test.
const FINALISTS: usize = 2;
/// A triple must add to this many of the best pairs.
const MAX_KNOWN_PAIRS: usize = 8;
/// No model is exact, and a large enough foreground makes its errors significant. So from the first of these
/// sizes to the second, the odds ratio that a motif must add rises from 1 to [`MAX_LEEWAY`].
const LARGE_SIZES: [f64; 2] = [5_000.0, 50_000.0];
const MAX_LEEWAY: f64 = 1.5;

/// The best module of its families. Its p-values are not yet corrected.
#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub cell: Cell,
    pub holders: Vec<usize>,
    /// Of claim 1.
    pub p_enriched: PValue,
    /// The weakest of claims 1 and 2.
    pub p: PValue,
    /// Whether claim 2 rests on the [company](super::company) that the sites keep.
    pub by_company: bool,
    /// The holders of better modules on the same sites, which it must add to.
    pub rivals: Vec<Vec<usize>>,
    /// A better module that covers the same sites, if that is why this one is not significant.
    pub explained_by: Option<Cell>,
}

impl Candidate {
    pub fn new(cell: Cell, holders: Vec<usize>, p_enriched: PValue, p: PValue) -> Self {
        Self { cell, holders, p_enriched, p, by_company: false, rivals: Vec::new(), explained_by: None }
    }

    /// Best first.
    pub fn rank(&self, other: &Self) -> Ordering {
        (self.p, self.p_enriched).cmp(&(other.p, other.p_enriched))
    }
}

/// The models that every module is tested against.
pub(super) struct Judge<'a> {
    pub search: Search<'a>,
    evidence: &'a Evidence<'a>,
    pub composition: NullModel<'a>,
    pub drivers: Vec<Driver>,
    /// Composition and every driver.
    pub all_drivers: NullModel<'a>,
    /// That less each driver in turn.
    without_driver: Vec<NullModel<'a>>,
    /// The motifs and holders of the significant pairs, once triples are tested.
    known_pairs: Vec<([usize; 2], Vec<f64>)>,
    /// The size of the search.
    pub modules: u64,
}

impl<'a> Judge<'a> {
    pub fn new(
        search: Search<'a>,
        evidence: &'a Evidence<'a>,
        composition: NullModel<'a>,
        singles: &[Single],
    ) -> Self {
        let (drivers, all_drivers) = singles::drivers(search, evidence, singles);
        let columns = all_drivers.fitted().coefficients.len();
        let without_driver = (columns - drivers.len()..columns)
            .into_par_iter()
            .map(|column| all_drivers.without(column))
            .collect();
        Self {
            search,
            evidence,
            composition,
            drivers,
            all_drivers,
            without_driver,
            known_pairs: Vec::new(),
            modules: cells::count_pairs(search),
        }
    }

    /// Makes ready to test triples, given the rows of the pairs.
    pub fn turn_to_triples(&mut self, pairs: &[Candidate]) {
        let significant = pairs.iter().filter(|pair| self.is_significant(pair.p)).take(MAX_KNOWN_PAIRS);
        self.known_pairs =
            significant.map(|pair| (pair.cell.motifs, self.column(pair.holders.iter().copied()))).collect();
        self.modules = cells::count_triples(self.search);
    }

    /// Corrects a p-value for the whole search.
    pub fn adjusted(&self, p: PValue) -> PValue {
        p.corrected_for(self.modules as f64)
    }

    pub fn is_significant(&self, p: PValue) -> bool {
        self.adjusted(p).is_significant()
    }

    /// Each unit's share of these sequences.
    pub fn column(&self, holders: impl Iterator<Item = usize>) -> Vec<f64> {
        self.search.comparison.units.mean(holders.map(|sequence| (sequence, 1.0)))
    }

    /// Composition and the drivers outside a motif's family, as fitted already.
    pub fn excusing(&self, partner: usize) -> &NullModel<'a> {
        let family_of = |motif| self.search.library.family_of(motif);
        let driver = self.drivers.iter().position(|driver| family_of(driver.motif) == family_of(partner));
        driver.map_or(&self.all_drivers, |driver| &self.without_driver[driver])
    }

    /// Whether the foreground is so large that a model's errors can be significant.
    pub fn is_large(&self) -> bool {
        self.search.dataset.foreground().len() as f64 > LARGE_SIZES[0]
    }

    /// It counts twice beside rivals, since those stand for their sites only roughly.
    fn leeway(&self, rivals: &[Vec<usize>]) -> f64 {
        let ([from, to], size) = (LARGE_SIZES, self.search.dataset.foreground().len() as f64);
        let times = if rivals.is_empty() { 1.0 } else { 2.0 };
        libm::pow(MAX_LEEWAY, times * ((size - from) / (to - from)).clamp(0.0, 1.0))
    }

    /// Composition, the drivers outside the family of `excused`, `more` columns, and the holders of `rivals`.
    fn model(&self, excused: Option<usize>, mut more: Vec<Vec<f64>>, rivals: &[Vec<usize>]) -> NullModel<'a> {
        more.extend(rivals.iter().map(|holders| self.column(holders.iter().copied())));
        let family_of = |motif| self.search.library.family_of(motif);
        // A column of zeros keeps the others in place, so that the fit can start from `all_drivers`.
        let nothing = vec![0.0; self.search.comparison.units.outcomes().count()];
        let drivers = (self.drivers.iter()).map(|driver| {
            if excused.map(family_of) == Some(family_of(driver.motif)) { &nothing } else { &driver.column }
        });
        let columns: Vec<&[f64]> = drivers.chain(&more).map(Vec::as_slice).collect();
        self.search.comparison.model(&columns, Some(&self.all_drivers)).beyond(self.leeway(rivals))
    }

    /// The model of claim 2 for one [turn](Cell::turns): all that the motifs but the partner say, the
    /// drivers and known pairs outside the partner's family, and `rivals`. A pair's does not depend on its levels or gaps.
    pub fn anchored(&self, turn: &Cell, rivals: &[Vec<usize>]) -> NullModel<'a> {
        let family_of = |motif| self.search.library.family_of(motif);
        let [anchor, partner] = turn.motifs;
        let extent = if turn.is_homotypic() { Extent::BestSite } else { Extent::AllSites };
        let mut columns = self.evidence.columns(anchor, extent);
        columns.extend(turn.third.into_iter().flat_map(|(third, _)| self.evidence.columns(third, extent)));
        columns.extend(self.rest_columns(turn));
        let known =
            self.known_pairs.iter().filter(|pair| !pair.0.map(family_of).contains(&family_of(partner)));
        columns.extend(known.map(|pair| pair.1.clone()));
        self.model(Some(partner), columns, rivals)
    }

    /// The model that a module adds to if its motifs interact: their own effects, those of a triple's pairs, and `rivals`.
    pub fn of_parts(&self, cell: &Cell, rivals: &[Vec<usize>]) -> NullModel<'a> {
        let mut motifs = cell.all_motifs();
        motifs.dedup();
        let own = motifs.into_iter().flat_map(|motif| self.evidence.columns(motif, Extent::AllSites));
        let mut columns: Vec<_> = own.collect();
        columns.extend(cell.turns().iter().flat_map(|turn| self.rest_columns(turn)));
        self.model(None, columns, rivals)
    }

    /// What a triple's other two motifs say as a pair: at each gap, and at each strength. A pair has none.
    fn rest_columns(&self, turn: &Cell) -> Vec<Vec<f64>> {
        let Some(roomy) = turn.rest(self.search.sites) else { return Vec::new() };
        let holdings = Holdings::of_rest(self.search, turn, &roomy);
        let at_each_gap = self.search.plan.gaps().into_iter().map(|gaps| Cell { gaps, ..roomy });
        let at_each_level = (1..=LEVELS as u8)
            .flat_map(|level| [turn.gaps, roomy.gaps].map(|gaps| Cell { levels: [level; 2], gaps, ..roomy }));
        let mut columns = Vec::new();
        for cell in [roomy].into_iter().chain(at_each_gap).chain(at_each_level) {
            let column = self.column(holdings.holders(&cell));
            if column.iter().any(|&share| share != column[0]) && !columns.contains(&column) {
                columns.push(column);
            }
        }
        columns
    }

    /// Tests a module for claims 1 and 2, given `rivals` too.
    pub fn test_cell(&self, cell: Cell, holders: Vec<usize>, rivals: &[Vec<usize>]) -> Candidate {
        let feature = self.search.comparison.units.feature(holders.iter().copied());
        let p_enriched = self.composition.test(&feature);
        let mut p = p_enriched;
        for turn in cell.turns() {
            if self.adjusted(p) < PValue::ONE {
                p = p.max(self.anchored(&turn, rivals).test(&feature));
            }
        }
        Candidate::new(cell, holders, p_enriched, p)
    }

    /// The modules that do best against the worst of `models`, if their normal deviates are above `least`.
    fn finalists(&self, holdings: &Holdings, models: &[&NullModel], least: f64) -> Vec<(f64, Cell)> {
        let mut finalists: Vec<(f64, Cell)> = Vec::new();
        for cell in holdings.cells(self.search) {
            let feature = self.search.comparison.units.feature(holdings.holders(&cell));
            let to_beat = finalists.get(FINALISTS - 1).map_or(least, |last| last.0);
            let weakest =
                |z: f64, model: &&NullModel| Some(z.min(model.rough_z(&feature))).filter(|&z| z > to_beat);
            if let Some(z) = models.iter().try_fold(f64::MAX, weakest) {
                finalists.insert(finalists.partition_point(|better| better.0 >= z), (z, cell));
                finalists.truncate(FINALISTS);
            }
        }
        finalists
    }

    /// A stated pair gets its row even if it is depleted.
    fn least_z(&self) -> f64 {
        if self.search.plan.stated.len() == 2 { f64::MIN } else { 0.0 }
    }

    /// The most promising two motifs, one from each list, and a hopeful normal deviate. This fits no
    /// model: a motif that is no driver is taken to say nothing alone.
    pub fn preview(&self, choices: &[Vec<usize>; 2]) -> Option<(f64, [usize; 2])> {
        let mut models = vec![self.excusing(choices[0][0]), self.excusing(choices[1][0]), &self.composition];
        models.dedup_by(|one, other| std::ptr::eq(*one, *other));
        let motif_pairs =
            choices[0].iter().flat_map(|&first| choices[1].iter().map(move |&second| [first, second]));
        let best_z = |motifs: [usize; 2]| {
            Some((
                self.finalists(&Holdings::new(self.search, &motifs), &models, self.least_z()).first()?.0,
                motifs,
            ))
        };
        let scored = motif_pairs.filter(|motifs| cells::may_join(self.search, motifs)).filter_map(best_z);
        scored.reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    /// The best module of two motifs, tested for claims 1 and 2.
    pub fn test(&self, motifs: [usize; 2]) -> Option<Candidate> {
        let holdings = Holdings::new(self.search, &motifs);
        let turns = holdings.cells(self.search).first()?.turns();
        let anchored: Vec<_> = turns.iter().map(|turn| self.anchored(turn, &[])).collect();
        let test = |(_, cell): (f64, Cell)| {
            let holders: Vec<usize> = holdings.holders(&cell).collect();
            let feature = self.search.comparison.units.feature(holders.iter().copied());
            let p_enriched = self.composition.test(&feature);
            let p = anchored.iter().map(|model| model.test(&feature)).fold(p_enriched, PValue::max);
            Candidate::new(cell, holders, p_enriched, p)
        };
        let models: Vec<&NullModel> = anchored.iter().chain([&self.composition]).collect();
        self.finalists(&holdings, &models, self.least_z()).into_iter().map(test).min_by(Candidate::rank)
    }
}
