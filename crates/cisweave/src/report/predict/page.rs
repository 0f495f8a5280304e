//! A prediction in words and tables.

use std::io::{self, Write};

use askama::Template;

use super::Compared;
use super::summary::{ModuleRow, Summary, Tally};
use crate::report::answer::{Answer, Tone, aligned};
use crate::report::html::{Block, Cell, Column, Fact, Heading, Page, Section, Table};
use crate::report::locus;
use crate::report::pairs::shown::cap_note;
use crate::report::words::{count, counted, grouped, percent, share};
use crate::stats::{ALPHA, PValue};

const HIGHLIGHTS: usize = 5;
/// Above this share of windows without a like control, the q-values are of little use.
const MAX_UNMATCHED: f64 = 0.05;

impl Compared {
    fn description(self) -> &'static str {
        match self {
            Self::Given => "the given background",
            Self::MatchedWindows => "matched windows of the genome",
            Self::Shuffles => "shuffles of the sequences",
            Self::NormalFit => "the called sequences themselves, by a robust normal fit",
        }
    }
}

impl Summary {
    /// The answer in a few lines.
    pub fn for_terminal(&self) -> String {
        self.answer().for_terminal()
    }

    /// Writes the page.
    pub fn write_page(&self, sink: &mut dyn Write) -> io::Result<()> {
        self.page().write_into(sink)?;
        writeln!(sink)
    }

    fn answer(&self) -> Answer {
        let rate = |(all, called): (u64, u64)| percent(share(called as usize, all as usize));
        let calls = match self.window {
            Some(width) => {
                format!("{} of {} windows of {width} bp", grouped(self.windows.1), grouped(self.windows.0))
            }
            None => format!("{} of {}", count(self.called), counted(self.records, "sequence", "sequences")),
        };
        let mut cautions = Vec::new();
        if !self.is_calibrated {
            cautions.push("the model was made without error control, or failed its own test, so its calls may mean nothing.".to_owned());
        }
        if self.compared == Compared::Shuffles && self.reliable > 0 {
            cautions.push("the q-values are against shuffles, and any real DNA has more clustered sites than those. Real sequences given with --background make a stricter test.".to_owned());
        }
        if self.unmatched > MAX_UNMATCHED {
            cautions.push(format!(
                "no control resembles {} of the input in length and composition. Its calls count as chance ones.",
                percent(self.unmatched)
            ));
        }
        let line = |row: &ModuleRow| {
            let q_value = format!("q = {}", PValue::new(row.q_value));
            [
                row.place.clone(),
                if row.gene.is_empty() { String::new() } else { format!("near {}", row.gene) },
                row.name.clone(),
                format!("score {:.2}", row.score),
                q_value,
            ]
        };
        let (tone, verdict) = match (self.reliable, self.is_calibrated) {
            (0, _) => (Tone::Plain, "No module stands out from chance"),
            (_, true) => (Tone::Found, "Modules found"),
            (_, false) => (Tone::Caution, "Modules of an uncalibrated model"),
        };
        let controls = match self.compared {
            Compared::NormalFit => String::new(),
            compared => format!(" and {} of {}", rate(self.control_windows), compared.description()),
        };
        Answer {
            tone,
            verdict: verdict.to_owned(),
            sentence: format!(
                "The model calls {calls}, which hold {}. Of those, {} a q-value of {ALPHA} or less.",
                counted(self.module_count, "module", "modules"),
                counted(self.reliable, "has", "have")
            ),
            trust: vec![format!(
                "It calls {} of the input{controls}. A q-value is the share of chance calls to expect among those \
                 that score as high. A module with a large one may still be real, but its score does not show it.",
                rate(self.windows),
            )],
            cautions,
            highlights: aligned(&self.modules.iter().take(HIGHLIGHTS).map(line).collect::<Vec<_>>()),
        }
    }

    fn page(&self) -> Page {
        let fact = |label, value: String, note: String| Fact { label, value, note };
        let facts = vec![
            fact(
                "Sequences",
                counted(self.records, "record", "records"),
                format!("{}; {}\u{a0}bp", self.title, count(self.bases)),
            ),
            fact("Model", format!("From {}", self.method), counted(self.motifs, "motif", "motifs")),
            fact("Controls", grouped(self.control_windows.0), self.compared.description().to_owned()),
        ];
        let windows = self
            .window
            .map(|width| format!(" Long records were judged in overlapping windows of {width} bp."));
        let methods = Block::Text(format!(
            "We applied a model from the {} command to {} with cisweave {}.{} Of overlapping modules the best was \
             kept, and q-values were estimated from the scores of {}.",
            self.method,
            counted(self.records, "sequence", "sequences"),
            self.version,
            windows.unwrap_or_default(),
            self.compared.description()
        ));
        let sections =
            [self.module_section(), locus::section(&self.views, "The best modules."), self.gene_section()];
        Page {
            title: self.title.clone(),
            version: self.version.clone(),
            answers: vec![self.answer()],
            overview: Vec::new(),
            facts,
            notices: self.notices.clone(),
            sections: (sections.into_iter().flatten())
                .chain([Section { id: "methods", title: "Methods", blocks: vec![methods] }])
                .collect(),
        }
    }

    fn module_section(&self) -> Option<Section> {
        let columns: [Column<&ModuleRow>; _] = [
            (Heading::text("Place"), &|row| Cell::text(&row.place).noted(&row.gene)),
            (Heading::text("Motifs"), &|row| Cell::text(&row.name)),
            (Heading::number("Sites"), &|row| Cell::count(row.sites)),
            (Heading::number("Score"), &|row| Cell::number(row.score, format!("{:.2}", row.score))),
            (Heading::number("q"), &|row| Cell::p_value(PValue::new(row.q_value))),
        ];
        let mut blocks = vec![Block::Table(Table::new("Modules", &columns, &self.modules).filtered())];
        blocks.extend(cap_note(self.modules.len(), self.module_count, "listed", "modules.tsv"));
        (self.module_count > 0).then_some(Section { id: "modules", title: "Modules", blocks })
    }

    fn gene_section(&self) -> Option<Section> {
        let table = |label: &'static str, title: &'static str, rows: &[Tally]| {
            let columns: [Column<&Tally>; _] = [
                (Heading::text(title), &|row| Cell::text(&row.name)),
                (Heading::number("Modules"), &|row| Cell::count(row.modules)),
                (Heading::number("With q ≤ 0.05"), &|row| Cell::count(row.reliable)),
                (Heading::number("Best score"), &|row| {
                    Cell::number(row.best_score, format!("{:.2}", row.best_score))
                }),
            ];
            Table::new(label, &columns, rows)
        };
        let mut blocks = vec![
            Block::Text("By the position of a module's middle, and by the nearest start site, which need not be its target's.".to_owned()),
            Block::Table(table("Modules by position", "Position", &self.positions)),
            Block::Table(table("Modules by gene", "Gene", &self.genes).filtered()),
        ];
        blocks.extend(cap_note(self.genes.len(), self.gene_count, "listed", "modules.tsv"));
        (!self.positions.is_empty()).then_some(Section { id: "genes", title: "By position and gene", blocks })
    }
}
