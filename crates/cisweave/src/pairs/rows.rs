//! From tested modules to the rows that users see.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::cells::Cell;
use super::claims::{Candidate, Judge};
use super::holdings::Holdings;
use super::{Finding, Holders, Objective, Search, company, proximity, redundancy};
use crate::dna::spans;
use crate::sites::module::Occurrence;
use crate::stats::{ALPHA, PValue, selection, tails};

/// How many of the best modules that are not significant are listed, to show what came closest.
const NEAR_MISSES: usize = 10;
/// How many modules of a row's motifs are tested for being better by the objective.
const MAX_ALTERNATIVES: usize = 12;

/// The best module of each set of families: the significant ones by the objective, then a few more.
pub(super) fn choose(judge: &Judge, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
    let Search { dataset, library, plan, .. } = judge.search;
    candidates.sort_by(Candidate::rank);
    let mut seen = BTreeSet::new();
    candidates.retain(|candidate| {
        seen.insert(
            candidate.cell.parts().map(|(motif, _)| library.family_of(motif)).collect::<BTreeSet<_>>(),
        )
    });
    redundancy::discount(judge, &mut candidates);
    candidates.sort_by(Candidate::rank);

    let count = candidates.partition_point(|candidate| judge.is_significant(candidate.p));
    candidates.truncate(count + NEAR_MISSES);
    if plan.objective != Objective::Significance {
        let (significant, others) = candidates.split_at_mut(count);
        let before: Vec<Cell> = significant.iter().map(|candidate| candidate.cell).collect();
        significant.par_iter_mut().for_each(|candidate| pursue_objective(judge, candidate));
        for rival in others.iter_mut().filter_map(|candidate| candidate.explained_by.as_mut()) {
            *rival = before.iter().position(|cell| cell == rival).map_or(*rival, |row| significant[row].cell);
        }
        let merit = |candidate: &Candidate| plan.objective.merit(Holders::among(dataset, &candidate.holders));
        significant.sort_by(|one, other| merit(other).total_cmp(&merit(one)).then(one.rank(other)));
    }
    candidates
}

/// Moves a significant row to the thresholds and gaps that are best by the objective and still significant.
fn pursue_objective(judge: &Judge, row: &mut Candidate) {
    let search = judge.search;
    let holdings = Holdings::new(search, &row.cell.all_motifs());
    let merit = |cell: &Cell| search.plan.objective.merit(holdings.count(search, cell));
    let by_company = row.by_company && row.rivals.is_empty();
    // The row's own models say roughly which modules are worth the exact tests.
    let turns = if by_company { Vec::new() } else { row.cell.turns() };
    let models: Vec<_> = turns.iter().map(|turn| judge.anchored(turn, &row.rivals)).collect();
    let least_z = tails::normal_quantile(PValue::new(ALPHA / judge.modules as f64)) - 0.5;
    let is_hopeful = |cell: &Cell| {
        let feature = search.comparison.units.feature(holdings.holders(cell));
        models.iter().chain([&judge.composition]).all(|model| model.rough_z(&feature) > least_z)
    };
    let mut better: Vec<_> = holdings.cells(search).into_iter().map(|cell| (merit(&cell), cell)).collect();
    let own_merit = merit(&row.cell);
    better.retain(|(merit, _)| *merit > own_merit);
    better.sort_by(|one, other| other.0.total_cmp(&one.0));
    let test = |cell: Cell| {
        let holders = holdings.holders(&cell).collect();
        if by_company {
            company::test(search, &judge.composition, cell, holders)
        } else {
            judge.test_cell(cell, holders, &row.rivals)
        }
    };
    let hopeful = better.into_iter().map(|(_, cell)| cell).filter(is_hopeful).take(MAX_ALTERNATIVES);
    if let Some(found) = hopeful.map(test).find(|candidate| judge.is_significant(candidate.p)) {
        *row = found;
    }
}

/// Tests claim 3, and gives each row's counts and effect.
pub(super) fn describe(judge: &Judge, rows: &[Candidate]) -> Vec<Finding> {
    let search @ Search { dataset, comparison, .. } = judge.search;
    let describe = |row: &Candidate| {
        let cell = &row.cell;
        let feature = comparison.units.feature(row.holders.iter().copied());
        let holders = Holders::among(dataset, &row.holders);
        let site_p =
            |(motif, level)| search.sites.site_p_value(motif, if search.plan.composite { 1 } else { level });
        Finding {
            module: cell.module(search),
            site_p_values: cell.parts().map(site_p).collect(),
            holders,
            fg_groups: feature.iter().filter(|&&(unit, _)| comparison.units.outcomes().labels[unit]).count(),
            fg_in_repeats: count_in_repeats(search, cell) as f64 / holders.fg_with.max(1) as f64,
            odds_ratio: selection::corrected_odds_ratio(
                judge.composition.effect(&feature),
                row.p_enriched,
                row.p,
                judge.modules as f64,
            ),
            p_adjusted: judge.adjusted(row.p),
            p_proximity: judge.adjusted(proximity::test(search, cell)),
            p_interaction: match company::may_interact(judge, cell) {
                true => judge.adjusted(judge.of_parts(cell, &row.rivals).test(&feature)),
                false => PValue::ONE,
            },
            explained_by: rows.iter().position(|other| Some(other.cell) == row.explained_by),
        }
    };
    rows.par_iter().with_max_len(1).map(describe).collect()
}

/// The foreground sequences in which every site of the module touches a repeat.
fn count_in_repeats(search: Search, cell: &Cell) -> usize {
    let is_in_repeats = |found: &&[Occurrence]| {
        let repeats = &search.dataset.members()[found[0].sequence].repeats;
        found.iter().flat_map(|one| &one.sites).all(|site| !spans::is_clear_of(repeats, site.span.clone()))
    };
    cell.occurrences(search).chunk_by(|one, next| one.sequence == next.sequence).filter(is_in_repeats).count()
}
