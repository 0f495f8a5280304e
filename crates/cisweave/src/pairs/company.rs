//! Claim 2 for motifs that the background all but lacks.
//!
//! If every sequence with one motif is in the foreground, no partner can improve on it as a predictor,
//! however faithfully the two go together. The claim can then be made the other way round: beside each
//! motif's foreground sites, the other is more than twice as common as it is in like background sequence.
//! Nothing here allows for a motif that merely resembles a better one, so only [leaders](super::leaders) are tested.

use std::ops::Range;

use super::cells::Cell;
use super::claims::{Candidate, Judge};
use super::trial::{self, Results, Trial};
use super::{Search, Single};
use crate::dataset::Side;
use crate::dna::spans;
use crate::sites::{self, Hit};
use crate::stats::PValue;
use crate::stats::score_test::{self, NullModel};

/// The odds of company must be this many times the background's, which leaves room for a rough model.
pub(super) const MIN_FOLD: f64 = 2.0;
/// A sequence's background rate comes from this many controls nearest to it in composition.
const CONTROLS: usize = 400;
/// This is a second way to the same claim, and gets a hundredth of the error rate.
const PENALTY: f64 = 100.0;

/// Tests a module of leaders for claim 1, and for claim 2 by its company.
pub(super) fn test(search: Search, composition: &NullModel, cell: Cell, holders: Vec<usize>) -> Candidate {
    let p_enriched = composition.test(&search.comparison.units.feature(holders.iter().copied()));
    let p = cell
        .turns()
        .iter()
        .map(|turn| test_company(search, composition, turn, MIN_FOLD, Side::Background))
        .fold(p_enriched, PValue::max);
    Candidate { by_company: true, ..Candidate::new(cell, holders, p_enriched, p.corrected_for(PENALTY)) }
}

/// In a large set, a motif can add to another only by marking DNA, such as Alus, where chance seldom makes the other's
/// sites. So one that is not enriched itself must at least be in excess beside the other in the foreground.
pub(super) fn confirm(judge: &Judge, singles: &[Single], candidate: &mut Candidate) {
    let search = judge.search;
    let is_enriched =
        |motif: usize| singles.iter().any(|own| own.motif == motif && own.p_adjusted.is_significant());
    let is_idle = |turn: &Cell| {
        !is_enriched(turn.motifs[1])
            && !test_company(search, &judge.composition, turn, 1.0, Side::Background).is_significant()
    };
    if judge.is_large() && judge.is_significant(candidate.p) && candidate.cell.turns().iter().any(is_idle) {
        candidate.p = PValue::ONE;
    }
}

/// For the same reason, an interaction in a large set needs motifs that meet more often than the foreground's own
/// numbers of each would have them.
pub(super) fn may_interact(judge: &Judge, cell: &Cell) -> bool {
    let meets = |turn: &Cell| {
        test_company(judge.search, &judge.composition, turn, 1.0, Side::Foreground).is_significant()
    };
    !judge.is_large() || cell.turns().iter().all(meets)
}

/// That the partner lies near the anchors' foreground sites more than `fold` times as often as it does anywhere in a `side`.
fn test_company(search: Search, composition: &NullModel, cell: &Cell, fold: f64, side: Side) -> PValue {
    let [foreground, background] = search.sides();
    let rates = Rates::new(
        search,
        composition,
        cell,
        if side == Side::Foreground { &foreground } else { &background },
    );
    let results = |cell: &Cell, side: &Range<usize>| -> Results {
        let result = |trial: &Trial| {
            let (near, is_success) = trial.near(cell.gaps);
            (
                is_success,
                trial::log_odds_against(libm::exp(-rates.near(trial.sequence) * spans::total(&near) as f64)),
            )
        };
        trial::trials(search, cell, side.clone(), false).iter().map(result).unzip()
    };
    // Whatever company the background's own anchors keep, weak or strong, is no finding.
    let rise = [cell, &cell.with_weak_anchors()].map(|cell| trial::excess(results(cell, &background)));
    let (successes, log_odds) = results(cell, &foreground);
    score_test::test_successes(successes, &log_odds, rise[0].max(rise[1]) + libm::log(fold))
}

/// One side's sites of a module's second motif, in order of how foreground-like its composition is.
struct Rates<'a> {
    search: Search<'a>,
    log_odds: &'a [f64],
    /// Each control's log odds, and the sites and bases of those before it. One more closes the list.
    running: Vec<(f64, usize, usize)>,
}

impl<'a> Rates<'a> {
    fn new(search: Search<'a>, composition: &'a NullModel, cell: &Cell, side: &Range<usize>) -> Self {
        let log_odds = &composition.fitted().log_odds[..];
        let mut counts = vec![0; search.sites.sequence_count()];
        let passing = search
            .sites
            .hits_in(cell.motifs[1], side.clone())
            .filter(|hit: &Hit| hit.level >= cell.levels[1]);
        sites::clumps(passing).for_each(|(best, _)| counts[best.sequence as usize] += 1);
        let mut controls: Vec<_> = side
            .clone()
            .map(|sequence| (log_odds[search.comparison.units.of(sequence).0], sequence))
            .collect();
        controls.sort_by(|one, other| one.0.total_cmp(&other.0));
        let (mut running, mut sites, mut bases) = (Vec::new(), 0, 0);
        for (odds, sequence) in controls {
            running.push((odds, sites, bases));
            sites += counts[sequence];
            bases += search.dataset.members()[sequence].composition.bases;
        }
        running.push((f64::INFINITY, sites, bases));
        Self { search, log_odds, running }
    }

    /// An upper bound on the sites per base of the controls most like a sequence.
    fn near(&self, sequence: usize) -> f64 {
        let (own, last) =
            (self.log_odds[self.search.comparison.units.of(sequence).0], self.running.len() - 1);
        let end =
            (self.running.partition_point(|control| control.0 < own) + CONTROLS / 2).max(CONTROLS).min(last);
        let (first, end) = (self.running[end.saturating_sub(CONTROLS)], self.running[end]);
        let sites = (end.1 - first.1) as f64;
        (sites + 2.0 * sites.sqrt() + 4.0) / (end.2 - first.2) as f64
    }
}
