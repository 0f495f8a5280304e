//! Each motif's enrichment on its own, and the few motifs that account for all of it.

use rayon::prelude::*;

use super::evidence::{Evidence, Extent};
use super::{Holders, LADDER, Search, Single, cells};
use crate::sites::{self, Hit};
use crate::stats::score_test::NullModel;
use crate::stats::{selection, tails};

/// A feature that more of the sequences hold than this says little, so more sites are asked for.
const MAX_SHARE: f64 = 2.0 / 3.0;
/// The rough normal deviate below which a corrected p-value would be 1 anyway.
const EXACT_FROM: f64 = 1.0;
/// Only this many of the best motifs are considered as drivers.
const MAX_CONTENDERS: usize = 200;
/// Past this many, further enriched families are weak beside those before them.
const MAX_DRIVERS: usize = 16;

/// The choices of motif and threshold.
pub(super) fn count_tests(search: Search) -> f64 {
    (0..search.sites.motif_count())
        .map(|motif| cells::distinct_levels(search.sites, motif, LADDER.len()).len())
        .sum::<usize>() as f64
}

/// The number of sites that a sequence needs at a level, and the sequences that have them.
fn holders(search: Search, clumps: &[Hit], level: u8) -> (usize, Vec<u32>) {
    let count = |own: &[Hit]| (own[0].sequence, own.iter().filter(|hit| hit.level >= level).count());
    let mut counts: Vec<_> = sites::by_sequence(clumps).map(count).collect();
    let mut min_sites = 0;
    while min_sites == 0 || counts.len() as f64 > MAX_SHARE * search.sites.sequence_count() as f64 {
        min_sites += 1;
        counts.retain(|&(_, count)| count >= min_sites);
    }
    (min_sites, counts.iter().map(|&(sequence, _)| sequence).collect())
}

/// A motif at the level where it says most.
pub(super) struct BestLevel {
    z: f64,
    level: u8,
    min_sites: usize,
    pub holders: Vec<usize>,
}

/// Each of a motif's levels, with the sites that a sequence needs there and the sequences that have them.
pub(super) struct Levels(Vec<(u8, usize, Vec<u32>)>);

impl Levels {
    /// By `hits`, which are all of the motif's sites or some.
    pub fn of(search: Search, motif: usize, hits: Vec<Hit>) -> Self {
        let clumps: Vec<Hit> = sites::clumps(hits).map(|(best, _)| best).collect();
        let at_level = |level: u8| {
            let (min_sites, holders) = holders(search, &clumps, level);
            (level, min_sites, holders)
        };
        Self(cells::distinct_levels(search.sites, motif, LADDER.len()).into_iter().map(at_level).collect())
    }

    /// The one that adds most to a model.
    pub fn best(&self, search: Search, model: &NullModel) -> Option<BestLevel> {
        let levels = self.0.iter().map(|&(level, min_sites, ref holders)| {
            let holders: Vec<usize> = holders.iter().map(|&sequence| sequence as usize).collect();
            let z = model.rough_z(&search.comparison.units.feature(holders.iter().copied()));
            BestLevel { z, level, min_sites, holders }
        });
        // A level that no sequence reaches scores zero, which would beat every depleted one.
        levels.reduce(|best, next| if next.z > best.z && !next.holders.is_empty() { next } else { best })
    }
}

/// Every motif that can have a site, best first.
pub(super) fn test_each(search: Search, composition: &NullModel) -> Vec<Single> {
    let tests = count_tests(search);
    let test = |motif: usize| {
        let best = Levels::of(search, motif, search.sites.hits(motif)).best(search, composition)?;
        let feature = search.comparison.units.feature(best.holders.iter().copied());
        // Far from significance the rough p-value serves as well as the exact one.
        let p = if best.z > EXACT_FROM { composition.test(&feature) } else { tails::normal(best.z) };
        let rung = usize::from(best.level) - 1;
        let single = Single {
            motif,
            min_score: search.sites.thresholds(motif)[rung],
            site_p_value: search.sites.site_p_value(motif, best.level),
            min_sites: best.min_sites,
            holders: Holders::among(search.dataset, &best.holders),
            odds_ratio: selection::corrected_odds_ratio(composition.effect(&feature), p, p, tests),
            p_adjusted: p.corrected_for(tests),
        };
        Some((p, best.z, single))
    };
    let mut singles: Vec<_> = (0..search.sites.motif_count()).into_par_iter().filter_map(test).collect();
    singles.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
    singles.into_iter().map(|(_, _, single)| single).collect()
}

/// A motif that stays enriched given the better ones, with all that its family says as one column.
pub(super) struct Driver {
    pub motif: usize,
    pub column: Vec<f64>,
}

/// Picks drivers one by one. A motif that only resembles a better one, or matches a part of its
/// sites, adds nothing to it and is never picked.
pub(super) fn drivers<'a>(
    search: Search<'a>,
    evidence: &Evidence,
    singles: &[Single],
) -> (Vec<Driver>, NullModel<'a>) {
    let Search { library, comparison, .. } = search;
    let tests = count_tests(search);
    let mut open: Vec<(usize, Levels)> = singles
        .par_iter()
        .take(MAX_CONTENDERS)
        .filter(|single| single.odds_ratio.low > 1.0)
        .map(|single| (single.motif, Levels::of(search, single.motif, search.sites.hits(single.motif))))
        .collect();
    let (mut drivers, mut model) = (Vec::<Driver>::new(), comparison.model(&[], None));
    while drivers.len() < MAX_DRIVERS {
        let rescored =
            open.par_iter().filter_map(|(motif, levels)| Some((*motif, levels.best(search, &model)?)));
        let Some((motif, best)) =
            rescored.max_by(|one, other| one.1.z.total_cmp(&other.1.z).then(other.0.cmp(&one.0)))
        else {
            break;
        };
        if !model.test(&comparison.units.feature(best.holders)).corrected_for(tests).is_significant() {
            break;
        }
        open.retain(|&(other, _)| library.family_of(other) != library.family_of(motif));

        let own = evidence.columns(motif, Extent::AllSites);
        let columns: Vec<&[f64]> =
            drivers.iter().map(|driver| &driver.column).chain(&own).map(Vec::as_slice).collect();
        let with_own = comparison.model(&columns, Some(&model));
        let mut column = vec![0.0; comparison.units.outcomes().count()];
        for (values, coefficient) in own.iter().rev().zip(with_own.fitted().coefficients.iter().rev()) {
            column.iter_mut().zip(values).for_each(|(sum, value)| *sum += coefficient * value);
        }
        drivers.push(Driver { motif, column });
        model = comparison
            .model(&drivers.iter().map(|driver| &driver.column[..]).collect::<Vec<_>>(), Some(&model));
    }
    (drivers, model)
}
