//! The setting in words, tables and figures.

use super::{LeftOut, Set, Setting};
use crate::dataset::{BackgroundKind, Trait, TraitBalance};
use crate::report::html::{Block, Cell, Column, Fact, Figure, Heading, Section, Table};
use crate::report::plots::{Axis, Histograms};
use crate::report::words::{count, counted, listed, percent};

/// A smaller standardised difference is negligible.
const NEGLIGIBLE: f64 = 0.1;
/// With less overlap than this, most of the evidence is lost to composition.
const POOR_OVERLAP: f64 = 0.5;
/// With fewer independent sequences in the foreground, finding nothing says little.
const FEW_GROUPS: usize = 10;

impl Set {
    fn size(&self) -> String {
        let (one, many) = if self.bases == 0 { ("row", "rows") } else { ("sequence", "sequences") };
        counted(self.sequences, one, many)
    }
}

impl Setting {
    /// The input's files, as a title.
    pub fn title(&self) -> String {
        self.sets.iter().filter_map(|set| set.file.as_deref()).collect::<Vec<_>>().join(" against ")
    }

    /// The two sets, as in `200 foreground sequences with 900 background sequences`.
    pub fn comparison(&self) -> String {
        let ours = counted(self.sets[0].sequences, "foreground sequence", "foreground sequences");
        let theirs = counted(self.sets[1].sequences, "background sequence", "background sequences");
        match self.background_kind {
            BackgroundKind::Given => format!("{ours} with {theirs}"),
            BackgroundKind::None => self.sets[0].size(),
            made => format!("{ours} with {theirs} ({})", made.description()),
        }
    }

    /// What the first screen says of the input.
    pub fn facts(&self) -> Vec<Fact> {
        let fact = |label, set: &Set, source: &str| {
            let length = count((set.bases as f64 / set.sequences.max(1) as f64).round() as usize);
            let length =
                if set.bases == 0 { String::new() } else { format!("; mean length {length}\u{a0}bp") };
            Fact { label, value: set.size(), note: format!("{source}{length}") }
        };
        let [ours, theirs] = &self.sets;
        let kind = self.background_kind.description();
        let background = theirs.file.as_ref().map_or(kind.to_owned(), |file| format!("given in {file}"));
        let source = ours.file.as_deref().unwrap_or("as given");
        let mut facts = match self.background_kind {
            BackgroundKind::None => vec![fact("Input", ours, source)],
            _ => vec![fact("Foreground", ours, source), fact("Background", theirs, &background)],
        };
        let library =
            Fact { label: "Motif library", value: self.library.name.clone(), note: self.library.size() };
        facts.extend((self.library.motifs > 0).then_some(library));
        facts
    }

    /// What weakens any finding from these two sets.
    pub fn cautions(&self) -> Vec<String> {
        let shuffles = (self.background_kind == BackgroundKind::Shuffles).then(|| {
            "The background is shuffled sequence, so a finding may be common to much real DNA and not particular \
             to this set. Real sequences given with --background make a stricter test."
                .to_owned()
        });
        shuffles.into_iter().chain(self.power_caution()).collect()
    }

    /// The one of them that also weakens finding nothing.
    pub fn power_caution(&self) -> Option<String> {
        let few = Some(self.balance.groups[0]).filter(|groups| (1..FEW_GROUPS).contains(groups)).map(|groups| {
            let groups = counted(groups, "independent sequence", "independent sequences");
            format!("The foreground has only {groups}, which is too few for most real patterns to pass a test.")
        });
        let poor = (self.balance.overlap < POOR_OVERLAP).then(|| {
            format!(
                "The two sets differ much in composition (overlap {}), so the raw percentages can mislead and weak \
                 effects will be missed. A better matched background would help.",
                percent(self.balance.overlap)
            )
        });
        few.or(poor)
    }

    /// How the sequences were made, and how alike the two sets are.
    pub fn balance_section(&self) -> Option<Section> {
        if self.background_kind == BackgroundKind::None {
            let blocks = vec![Block::Text(self.provenance.join(" "))];
            return self.provenance.first().map(|_| Section {
                id: "sequences",
                title: "The sequences",
                blocks,
            });
        }
        let traits = &self.balance.traits;
        let differing = traits.iter().filter(|found| found.standardised_difference.abs() >= NEGLIGIBLE);
        let differing: Vec<_> = differing.map(|found| found.kind.name().to_owned()).collect();
        let verdict = match &differing[..] {
            [] => "The two sets are alike in composition.".to_owned(),
            names => format!("The two sets differ in {}.", listed(names)),
        };
        let [ours, theirs] = self.balance.groups.map(count);
        let mut blocks = vec![
            Block::Text(format!(
                "{verdict} Their overlap is {}: the share of the evidence that is left once composition is allowed \
                 for. With related sequences counted once, the foreground holds {ours} independent pieces of \
                 evidence and the background {theirs}.",
                percent(self.balance.overlap)
            )),
            Block::Charts(traits.iter().map(trait_figure).collect()),
            Block::Note(format!(
                "A difference in composition can make any motif look enriched. The standardised difference is that \
                 of the means, in standard deviations; below {NEGLIGIBLE} it is negligible. The end bars include the \
                 few values beyond them."
            )),
        ];
        blocks.splice(..0, (!self.provenance.is_empty()).then(|| Block::Text(self.provenance.join(" "))));
        Some(Section { id: "balance", title: "Balance of the sets", blocks })
    }

    /// What was left out of the input, and why.
    pub fn input_section(&self) -> Section {
        let total = self.sets[0].left_out.saturating_add(self.sets[1].left_out);
        let pointer = "The fate of every row is in inputs.tsv.";
        let columns: [Column<&LeftOut>; _] = [
            (Heading::text("Reason"), &|found| Cell::text(&found.reason)),
            (Heading::text("Set"), &|found| Cell::text(found.side.to_string())),
            (Heading::number("Rows"), &|found| Cell::count(found.rows)),
            (Heading::text("Such as"), &|found| Cell::text(found.examples.join(", "))),
        ];
        let blocks = if total == 0 {
            vec![Block::Text(format!("Nothing was left out. {pointer}"))]
        } else {
            let is_whole = self.left_out.iter().map(|found| found.rows).sum::<usize>() == total;
            let reasons = if is_whole { "" } else { " These are the commonest reasons." };
            let rows = counted(total, "row of the input was", "rows of the input were");
            vec![
                Block::Text(format!("{rows} left out.{reasons} {pointer}")),
                Block::Table(Table::new("Rows left out", &columns, &self.left_out)),
            ]
        };
        Section { id: "input", title: "Input left out", blocks }
    }
}

fn trait_figure(found: &TraitBalance) -> Figure {
    let is_length = found.kind == Trait::Length;
    let name = found.kind.name();
    let title: String = name[..1].to_uppercase() + &name[1..];
    let (scale, unit) = if is_length { (1.0, "bp") } else { (100.0, "%") };
    let [low, high] = found.range.map(|value| scale * value);
    // Where all have one value, its bin is the middle one.
    let range = if high > low { [low, high] } else { [low - 1.0, low + 1.0] };
    let edges = Histograms::even_edges(range, found.histograms[0].len());
    let axis = |low, high| {
        let axis = Axis::new(format!("{title} ({unit})"), low, high);
        if is_length { axis.whole() } else { axis }
    };
    let drawing = Histograms { edges, shares: found.histograms.clone() }.chart(&title, axis).finish();
    let [ours, theirs] = found
        .means
        .map(|mean| if is_length { format!("{mean:.0}\u{a0}bp") } else { format!("{:.1}%", 100.0 * mean) });
    let difference = found.standardised_difference.abs();
    let note = format!("Mean {ours} against {theirs}; standardised difference {difference:.2}");
    Figure { title, note, drawing }
}
