//! Preferred spacings: `spacing.tsv`, and what a report shows of them.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::module_name;
use super::shown::{Searched, cap_note};
use super::tables::Names;
use crate::formats::table::{self, Column, text};
use crate::motif::Library;
use crate::pairs::spacing::{Orientation, Profile, Spacing, Spacings};
use crate::report::answer::Tone;
use crate::report::html::{self, Badge, Block, Cell, Figure, Heading, Section, Table};
use crate::report::plots::{Axis, BLUE, Chart, VERMILION};
use crate::report::portrait::Portrait;
use crate::report::three_digits;
use crate::report::words::{self, count, listed, p_equals};

const MAX_LISTED: usize = 30;
const MAX_DRAWN: usize = 6;
/// How many other names for one spacing a row gives.
const MAX_ALIASES: usize = 6;
const PREFERRED: Badge = Badge { text: "preferred", tone: Tone::Found };
const FROM_REPEAT: Badge = Badge { text: "from a repeat", tone: Tone::Caution };

/// Writes `spacing.tsv`.
pub fn write_table(sink: &mut dyn Write, library: &Library, rows: &[Spacing]) -> io::Result<()> {
    let names = Names(library);
    let others = |row: &Spacing| {
        row.also_matches.iter().map(|&motifs| module_name(library, motifs)).collect::<Vec<_>>()
    };
    let columns: [Column<&Spacing>; _] = [
        ("motif_a", &|row| names.id(row.motifs[0])),
        ("name_a", &|row| names.name(row.motifs[0])),
        ("family_a", &|row| names.family(row.motifs[0])),
        ("motif_b", &|row| names.id(row.motifs[1])),
        ("name_b", &|row| names.name(row.motifs[1])),
        ("family_b", &|row| names.family(row.motifs[1])),
        ("gap", &|row| row.gap.to_string()),
        ("orientation", &|row| row.orientation.to_string()),
        ("p_adjusted", &|row| row.p_adjusted.to_string()),
        ("fg_with", &|row| row.fg_with.to_string()),
        ("expected", &|row| three_digits(row.expected)),
        ("period", &|row| row.period.map(|period| period.to_string()).unwrap_or_default()),
        ("from_repeat", &|row| row.from_repeat.to_string()),
        ("pattern", &|row| row.pattern.clone()),
        ("also_matches", &|row| text(&others(row).join(",")).into()),
    ];
    table::write(sink, &columns, rows)
}

/// The counts at each gap as a chart for each strand, with the first motif reading to the right.
pub(super) fn figures(profile: &Profile, [anchor, partner]: [&str; 2]) -> Vec<Figure> {
    let last_gap = profile.first_gap + profile.counts[0].len() as i32 - 1;
    let highest = profile.counts.iter().flatten().copied().max().unwrap_or(0);
    let figure = |(strand, counts): (&str, &[Vec<u32>])| {
        let gaps = Axis::new("Gap between the sites (bp)", profile.first_gap.into(), last_gap.into()).whole();
        let chart = Chart::new(
            format!("Spacing of {anchor} and {partner}, {strand}"),
            gaps,
            Axis::from_zero("Sequences", highest.into()).whole(),
        );
        let points = |side: usize| {
            (profile.first_gap..).zip(&counts[side]).map(|(gap, &count)| (f64::from(gap), f64::from(count)))
        };
        let edges: Vec<f64> = (profile.first_gap..=last_gap + 1).map(|gap| f64::from(gap) - 0.5).collect();
        let downstream: Vec<f64> = points(0).map(|(_, count)| count).collect();
        Figure {
            title: format!("Spacing on {strand}"),
            note: format!(
                "Where {partner} lies as {anchor} reads, weak sites included. Strands are those of these two logos"
            ),
            drawing: chart
                .spikes("Downstream", &edges, &downstream, BLUE)
                .line("Upstream", points(1), VERMILION)
                .finish(),
        }
    };
    ["the same strand", "opposite strands"].into_iter().zip(profile.counts.chunks(2)).map(figure).collect()
}

/// A preferred spacing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Row {
    motifs: [Portrait; 2],
    spacing: Spacing,
    /// The other pairs of matrices that match the same places.
    aliases: Vec<String>,
    /// For the first row of each of the first few pairs.
    profile: Option<Profile>,
}

impl Row {
    fn name(&self) -> String {
        format!("{} + {}", self.motifs[0].family, self.motifs[1].family)
    }

    fn badge(&self) -> Badge {
        if self.spacing.from_repeat { FROM_REPEAT } else { PREFERRED }
    }

    fn gap(&self) -> String {
        match (self.spacing.period, self.spacing.gap) {
            (Some(period), gap) => format!("{gap} bp, and every {period}"),
            (None, gap @ ..0) => format!("{} bp overlap", -gap),
            (None, gap) => format!("{gap} bp"),
        }
    }

    fn sentence(&self) -> String {
        let Spacing { gap, orientation, period, fg_with, expected, p_adjusted, ref pattern, .. } =
            self.spacing;
        let [anchor, partner] = self.motifs.each_ref().map(|motif| &motif.family);
        let (side, strand) = sides(orientation);
        let p = p_equals(p_adjusted);
        match period {
            Some(period) => format!(
                "{partner} sites favour gaps {period} bp apart, one turn of the helix, {side} of {anchor} sites on {strand} (adjusted {p}). The commonest is {gap} bp."
            ),
            None => format!(
                "{partner} sites lie {side} of {anchor} sites on {strand}, with {} of {} bp, in {} sequences, against {} at the gaps nearby (adjusted {p}): {pattern}.",
                if gap < 0 { "an overlap" } else { "a gap" },
                gap.abs(),
                count(fg_with),
                three_digits(expected),
            ),
        }
    }

    fn card(&self, index: usize) -> Option<Block> {
        let mut blocks = vec![Block::Text(self.sentence())];
        blocks.extend(self.spacing.from_repeat.then(|| {
            Block::Caution("The sequences that have this spacing are repeats or copies of one stretch. It says nothing about the factors.".to_owned())
        }));
        blocks.extend(self.aliases.first().map(|_| {
            Block::Note(format!(
                "The same places also match {}. The pattern is surer than any of these names.",
                listed(&self.aliases)
            ))
        }));
        blocks.push(Block::Logos(
            self.motifs.iter().map(|motif| motif.figure("at the weakest threshold")).collect(),
        ));
        blocks.push(Block::Charts(figures(
            self.profile.as_ref()?,
            self.motifs.each_ref().map(|motif| &motif.name[..]),
        )));
        Some(Block::Card { id: anchor(index), title: self.name(), badge: self.badge(), blocks })
    }
}

fn sides(orientation: Orientation) -> (&'static str, &'static str) {
    (
        if orientation.is_downstream() { "downstream" } else { "upstream" },
        if orientation.is_same_strand() { "the same strand" } else { "the other strand" },
    )
}

fn anchor(index: usize) -> String {
    format!("pairs-spacing-{}", index + 1)
}

/// The distinct spacings of a search.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SpacingSummary {
    rows: Vec<Row>,
    total: usize,
    tests: u64,
}

impl SpacingSummary {
    pub(super) fn of(spacings: &Spacings, Searched { library, scoring, .. }: Searched) -> Self {
        let mut drawn = Vec::new();
        let row = |spacing: &Spacing| {
            let alias = |&motifs: &[usize; 2]| words::name(&module_name(library, motifs));
            let aliases = spacing.also_matches.iter().take(MAX_ALIASES).map(alias).collect();
            let is_drawn = drawn.len() < MAX_DRAWN && !drawn.contains(&spacing.motifs);
            drawn.extend(is_drawn.then_some(spacing.motifs));
            Row {
                motifs: spacing.motifs.map(|motif| Portrait::of(library, motif, scoring)),
                spacing: spacing.clone(),
                aliases,
                profile: spacings.profile(spacing.motifs).filter(|_| is_drawn).cloned(),
            }
        };
        Self {
            rows: spacings.rows.iter().take(MAX_LISTED).map(row).collect(),
            total: spacings.rows.len(),
            tests: spacings.tests,
        }
    }

    /// The best spacing that is not from a repeat, in a sentence.
    pub(super) fn headline(&self) -> Option<String> {
        let best = self.rows.iter().find(|row| !row.spacing.from_repeat)?;
        Some(format!("Preferred spacing: {}", best.sentence()))
    }

    /// What was done, for a paper.
    pub(super) fn methods(&self) -> Option<String> {
        (self.tests > 0).then(|| {
            format!(
                "Each gap and orientation of the significant pairs, and of the leading motifs with the library, had to be twice \
                 as common as the gaps nearby and as the motifs' own positions predict, with Bonferroni's correction for {} choices.",
                words::grouped(self.tests)
            )
        })
    }

    pub(super) fn section(&self) -> Option<Section> {
        self.rows.first()?;
        let columns: [html::Column<(usize, &Row)>; _] = [
            (Heading::text("Families"), &|(index, row)| Cell {
                link: row.profile.as_ref().map(|_| anchor(index)),
                keywords: row.aliases.join(" "),
                ..Cell::text(row.name()).noted(format!("{} + {}", row.motifs[0].name, row.motifs[1].name))
            }),
            (Heading::text("Kind"), &|(_, row)| Cell { badge: Some(row.badge()), ..Cell::default() }),
            (Heading::number("Gap"), &|(_, row)| Cell::number(row.spacing.gap.into(), row.gap())),
            (Heading::text("Second site"), &|(_, row)| {
                let (side, strand) = sides(row.spacing.orientation);
                Cell::text(side).noted(strand)
            }),
            (Heading::text("Pattern"), &|(_, row)| Cell::text(words::clipped(&row.spacing.pattern, 40))),
            (Heading::number("Sequences"), &|(_, row)| {
                Cell::count(row.spacing.fg_with)
                    .noted(format!("{} nearby", three_digits(row.spacing.expected)))
            }),
            (Heading::number("Adjusted p"), &|(_, row)| Cell::p_value(row.spacing.p_adjusted)),
        ];
        let mut blocks = vec![
            Block::Text(
                "Gaps and orientations that are far commoner in the foreground than those next to them. The two motifs need \
                 not be a significant pair, and the background may share the preference."
                    .to_owned(),
            ),
            Block::Table(Table::new("Preferred spacings", &columns, self.rows.iter().enumerate()).filtered()),
        ];
        blocks.extend(cap_note(self.rows.len(), self.total, "listed", "spacing.tsv"));
        blocks.extend(self.rows.iter().enumerate().filter_map(|(index, row)| row.card(index)));
        Some(Section { id: "pairs-spacing", title: "Spacing", blocks })
    }
}
