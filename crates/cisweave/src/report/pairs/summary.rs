//! What a report keeps of a calibrated search. Pairs that are not significant are no part of it.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::shown::{Searched, Shown};
use super::spacing::SpacingSummary;
use super::{module_name, wording};
use crate::motif::Score;
use crate::pairs::spacing::Profile;
use crate::pairs::{self, Finding, Findings, Holders, Kind, Plan, Single};
use crate::report::portrait::Portrait;
use crate::report::words;
use crate::stats::PValue;
use crate::stats::selection::OddsRatio;

const MAX_SINGLES: usize = 15;

/// The findings of a calibrated search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Why nothing was searched, if the sets cannot be compared.
    pub obstacle: Option<String>,
    /// The first significant pairs, best first.
    pub pairs: Vec<PairRow>,
    /// How many pairs are significant.
    pub significant: usize,
    /// How many of those are cooperative.
    pub cooperative: usize,
    /// The best motif of each of the first enriched families.
    pub singles: Vec<SingleRow>,
    /// How many families are enriched.
    pub enriched_families: usize,
    /// The modules that p-values are corrected for.
    pub modules_searched: u64,
    /// The site p-values that were tried.
    pub site_p_values: Vec<f64>,
    /// The smallest gap.
    pub min_gap: i32,
    /// The maximum gaps that were tried.
    pub max_gaps: Vec<i32>,
    /// The search for triples, if there was one.
    #[serde(default)]
    pub triples: Option<Triples>,
    /// The preferred spacings.
    #[serde(default)]
    pub spacing: SpacingSummary,
    /// How the search differed from the default, a sentence each.
    #[serde(default)]
    pub variations: Vec<String>,
    /// The matrices and adjusted p-value of a pair that the user stated, if it is not significant.
    #[serde(default)]
    pub unsupported: Option<(String, PValue)>,
}

/// The findings of a search for triples.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Triples {
    /// The first significant ones, best first.
    pub rows: Vec<PairRow>,
    /// How many are significant.
    pub significant: usize,
    /// The modules that p-values are corrected for.
    pub modules_searched: u64,
}

/// A significant pair or triple. The fields are those of [`Finding`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`Finding` describes them")]
pub struct PairRow {
    pub module: Shown,
    pub kind: Kind,
    pub site_p_values: Vec<f64>,
    pub fg_groups: usize,
    pub fg_in_repeats: f64,
    pub odds_ratio: OddsRatio,
    pub p_adjusted: PValue,
    pub p_proximity: PValue,
    /// Whether its two families have a preferred spacing.
    #[serde(default)]
    pub has_spacing: bool,
    pub p_interaction: PValue,
    /// The composite score that it needs, in bits.
    #[serde(default)]
    pub min_total: Option<f64>,
    /// The counts at each gap, for a pair that has figures.
    #[serde(default)]
    pub profile: Option<Profile>,
}

/// An enriched motif. The fields are those of [`Single`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`Single` describes them")]
pub struct SingleRow {
    pub motif: Portrait,
    pub site_p_value: f64,
    pub min_sites: usize,
    pub holders: Holders,
    pub odds_ratio: OddsRatio,
    pub p_adjusted: PValue,
}

impl Summary {
    /// Sums up a search, or the `obstacle` to one.
    pub fn of(findings: &Findings, obstacle: Option<String>, plan: &Plan, searched: Searched) -> Self {
        let Searched { library, scoring, .. } = searched;
        let significant =
            |found: &[Finding]| found.partition_point(|finding| finding.kind() != Kind::NotSignificant);
        let is_spaced = |motifs: [usize; 2]| {
            let families = |motifs: [usize; 2]| BTreeSet::from(motifs.map(|motif| library.family_of(motif)));
            findings
                .spacing
                .rows
                .iter()
                .any(|row| !row.from_repeat && families(row.motifs) == families(motifs))
        };
        let rows = |found: &[Finding]| -> Vec<PairRow> {
            let shown = Shown::first_of(
                found[..significant(found)].iter().map(|row| (row.module, row.holders)),
                searched,
            );
            let row = |(row, module): (&Finding, Shown)| PairRow {
                kind: row.kind(),
                site_p_values: row.site_p_values.clone(),
                fg_groups: row.fg_groups,
                fg_in_repeats: row.fg_in_repeats,
                odds_ratio: finite(row.odds_ratio),
                p_adjusted: row.p_adjusted,
                p_proximity: row.p_proximity,
                has_spacing: row.module.third.is_none() && is_spaced(row.module.motifs),
                p_interaction: row.p_interaction,
                min_total: row.module.min_total.map(Score::bits),
                profile: findings
                    .spacing
                    .profile(row.module.motifs)
                    .filter(|_| module.layout.is_some() && row.module.third.is_none())
                    .cloned(),
                module,
            };
            found.iter().zip(shown).map(row).collect()
        };
        let [minima, max_gaps] = searched.gap_limits();
        let unsupported = findings
            .pairs
            .first()
            .filter(|best| plan.stated.len() == 2 && best.kind() == Kind::NotSignificant);

        let mut families = FxHashSet::default();
        let enriched: Vec<&Single> = (findings.singles.iter())
            .filter(|single| {
                single.p_adjusted.is_significant() && families.insert(library.family_of(single.motif))
            })
            .collect();
        let single_row = |single: &&Single| SingleRow {
            motif: Portrait::of(library, single.motif, scoring),
            site_p_value: single.site_p_value,
            min_sites: single.min_sites,
            holders: single.holders,
            odds_ratio: finite(single.odds_ratio),
            p_adjusted: single.p_adjusted,
        };
        Self {
            obstacle,
            pairs: rows(&findings.pairs),
            significant: significant(&findings.pairs),
            cooperative: findings.pairs.iter().filter(|pair| pair.kind() == Kind::Cooperative).count(),
            singles: enriched.iter().take(MAX_SINGLES).map(single_row).collect(),
            enriched_families: enriched.len(),
            modules_searched: findings.modules_searched,
            site_p_values: pairs::LADDER[..pairs::LEVELS].to_vec(),
            min_gap: minima[0],
            max_gaps,
            triples: findings.triples_searched.map(|modules_searched| Triples {
                rows: rows(&findings.triples),
                significant: significant(&findings.triples),
                modules_searched,
            }),
            spacing: SpacingSummary::of(&findings.spacing, searched),
            variations: wording::variations(plan, library, &minima),
            unsupported: unsupported
                .map(|pair| (words::name(&module_name(library, pair.module.motifs)), pair.p_adjusted)),
        }
    }
}

/// JSON has no infinity, which an interval can reach when no background sequence holds a module.
fn finite(ratio: OddsRatio) -> OddsRatio {
    let [estimate, low, high] = [ratio.estimate, ratio.low, ratio.high].map(|value| value.min(f64::MAX));
    OddsRatio { estimate, low, high }
}
