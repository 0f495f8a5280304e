//! The page and the terminal's answer for several foregrounds.

use std::io::{self, Write};

use askama::Template;

use super::{Contrast, Finding, Foreground, heat_map};
use crate::contrast::Scope;
use crate::dataset::BackgroundKind;
use crate::report::answer::{Answer, Tone, aligned};
use crate::report::html::{
    Badge, Block, Cell, Column, Fact, Figure, Heading, Page, Reference, Section, Table,
};
use crate::report::overview::Standing;
use crate::report::results::{PAGE, methods_section};
use crate::report::three_digits;
use crate::report::words::{count, counted, listed, some_of};

const SCOPES: [(Scope, &str); 4] = [
    (Scope::Specific, "Enriched in one foreground, and commoner there than in the others taken together."),
    (Scope::Shared, "Enriched in several foregrounds."),
    (Scope::Everywhere, "Enriched in at least four fifths of them. It sets none apart from the others."),
    (Scope::Unclear, "Enriched in at most one, but the others say too little to call it specific."),
];
/// A cell names this many foregrounds.
const NAMED: usize = 6;
const MAX_HIGHLIGHTS: usize = 12;

fn badge(scope: Scope) -> Badge {
    Badge { text: scope.name(), tone: if scope == Scope::Specific { Tone::Found } else { Tone::Plain } }
}

impl Contrast {
    fn of_kind(&self, pairs: bool) -> Vec<&Finding> {
        self.findings.iter().filter(|finding| finding.is_pair() == pairs).collect()
    }

    fn where_enriched(&self, finding: &Finding) -> String {
        let names = self.enriched_in(finding);
        some_of(names.iter().take(NAMED).cloned().collect(), names.len())
    }

    /// As in `5 pairs (3 specific and 2 shared)`.
    fn tally(&self, pairs: bool, [one, many]: [&str; 2]) -> Option<String> {
        let findings = self.of_kind(pairs);
        let scopes =
            SCOPES.map(|(scope, _)| (scope, findings.iter().filter(|own| own.scope == scope).count()));
        let scopes = scopes.iter().filter(|(_, number)| *number > 0);
        let scopes: Vec<_> = scopes.map(|(scope, number)| format!("{number} {}", scope.name())).collect();
        (!findings.is_empty())
            .then(|| format!("{} ({})", counted(findings.len(), one, many), listed(&scopes)))
    }

    fn answer(&self) -> Answer {
        let all = count(self.foregrounds.len());
        let with = |standing| self.foregrounds.iter().filter(|own| own.standing == standing).count();
        let marginal = (with(Standing::Marginal) > 0).then(|| {
            format!(
                "{} passed alone, but not once all {all} are allowed for. Take that as a hint, to be confirmed on other data.",
                counted(with(Standing::Marginal), "foreground", "foregrounds")
            )
        });
        let untested = (with(Standing::Untested) > 0).then(|| {
            format!(
                "{} of the foregrounds cannot be compared with their backgrounds.",
                count(with(Standing::Untested))
            )
        });
        if with(Standing::Reliable) == 0 {
            let sentence = format!(
                "No method found anything that reliably sets any of the {all} foregrounds apart from its background."
            );
            return Answer {
                trust: marginal.into_iter().collect(),
                cautions: untested.into_iter().collect(),
                ..Answer::new(Tone::Plain, "Nothing reliable found", sentence)
            };
        }
        let shuffles = self.foregrounds.iter().any(|own| own.background_kind == BackgroundKind::Shuffles).then(|| {
            "The backgrounds are shuffles, so a finding may be common to much real DNA. --against-others compares each \
             foreground with the rest."
                .to_owned()
        });
        let trust = format!(
            "“Reliable” allows for composition, for each search and for all {all} foregrounds. A motif stands for a family \
             of factors. Foregrounds that share genes or sequences share their findings too."
        );
        let line = |finding: &Finding| {
            [finding.name(), finding.scope.name().to_owned(), self.where_enriched(finding)]
        };
        let mut highlights =
            aligned(&self.findings.iter().take(MAX_HIGHLIGHTS).map(line).collect::<Vec<_>>());
        highlights.extend(
            self.findings
                .get(MAX_HIGHLIGHTS)
                .map(|_| format!("and {} more", self.findings.len() - MAX_HIGHLIGHTS)),
        );
        let sentence =
            match (self.tally(true, ["pair", "pairs"]), self.tally(false, ["single motif", "single motifs"]))
            {
                (Some(pairs), Some(singles)) => {
                    format!("The foregrounds are marked by {pairs} and {singles}.")
                }
                (Some(pairs), None) => format!("The foregrounds are marked by {pairs}."),
                (None, Some(singles)) => {
                    format!("The foregrounds are marked by {singles}, but by no reliable pair.")
                }
                (None, None) => {
                    "Other methods set foregrounds apart, but no pair or motif of the library does."
                        .to_owned()
                }
            };
        Answer {
            tone: Tone::Found,
            verdict: format!("Reliable findings in {} of {all} foregrounds", count(with(Standing::Reliable))),
            sentence,
            trust: [trust].into_iter().chain(marginal).collect(),
            cautions: shuffles.into_iter().chain(untested).collect(),
            highlights,
        }
    }

    /// The answer in a few lines.
    pub fn for_terminal(&self) -> String {
        format!(
            "{}\n\nLibrary:  {} ({})",
            self.answer().for_terminal(),
            self.library.name,
            self.library.size()
        )
    }

    fn finding_section(&self, pairs: bool) -> Option<Section> {
        let (id, title) = if pairs { ("pairs", "Pairs") } else { ("singles", "Single motifs") };
        let findings = Some(self.of_kind(pairs)).filter(|findings| !findings.is_empty())?;
        let name = |finding: &Finding| {
            let matrices: Vec<_> = finding.motifs.iter().map(|motif| &motif.name[..]).collect();
            let gap = finding.gaps.map(|gaps| format!(", within {} bp", gaps.max)).unwrap_or_default();
            let keywords = finding.motifs.iter().flat_map(|motif| motif.relatives.clone());
            Cell {
                keywords: keywords.chain(self.enriched_in(finding)).collect::<Vec<_>>().join(" "),
                ..Cell::text(finding.name()).noted(matrices.join(" + ") + &gap)
            }
        };
        let home = |finding: &Finding| finding.measures.get(finding.found_in).copied().flatten();
        let share = |finding: &Finding| {
            home(finding)
                .map_or_else(Cell::default, |own| Cell::share(own.holders.fg_with, own.holders.fg_total))
        };
        let odds = |finding: &Finding| {
            let odds = home(finding).map_or(1.0, |own| libm::exp(own.effect.value));
            Cell::number(odds, three_digits(odds))
        };
        let found_in =
            |finding: &Finding| self.foregrounds.get(finding.found_in).map_or_else(Cell::default, link);
        let columns: [Column<&Finding>; _] = [
            (Heading::text("Families"), &name),
            (Heading::text("Scope"), &|finding| Cell {
                badge: Some(badge(finding.scope)),
                ..Cell::default()
            }),
            (Heading::text("Enriched in"), &|finding| Cell::text(self.where_enriched(finding))),
            (Heading::text("Found in"), &found_in),
            (Heading::number("Held there by"), &share),
            (Heading::number("Odds ratio there"), &odds),
        ];
        let figure = Figure {
            title: format!("{title} in each foreground"),
            note: "Each against its own background, given composition. An effect within its own error is left blank".to_owned(),
            drawing: heat_map::draw(&format!("{title} by foreground"), &findings, &self.foregrounds),
        };
        let key = SCOPES.iter().filter(|(scope, _)| findings.iter().any(|finding| finding.scope == *scope));
        let note = if pairs {
            "Elsewhere a pair is only tested for enrichment, which one of its motifs alone may cause. Where it was found, \
             its odds ratio is flattered by having been picked as the best; that foreground's report corrects for this."
        } else {
            "One family can be enriched only because its motif resembles another's. The logos are in each foreground's report."
        };
        let blocks = vec![
            Block::Wide(figure),
            Block::Key(key.map(|&(scope, meaning)| (badge(scope), meaning)).collect()),
            Block::Table(Table::new(title, &columns, findings.iter().copied()).filtered()),
            Block::Note(format!("{note} All counts and p-values are in comparison.tsv.")),
        ];
        Some(Section { id, title, blocks })
    }

    fn foreground_section(&self) -> Section {
        let area = |own: &Foreground| {
            own.area.map_or_else(Cell::default, |area| Cell::number(area, format!("{area:.2}")))
        };
        let columns: [Column<&Foreground>; _] = [
            (Heading::text("Foreground"), &link),
            (Heading::text("Result"), &|own| Cell { badge: Some(own.standing.badge()), ..Cell::default() }),
            (Heading::text("Best pair or motif"), &|own| Cell::text(own.best.clone().unwrap_or_default())),
            (Heading::number("Significant pairs"), &|own| Cell::count(own.pairs)),
            (Heading::number("Held-out AUC"), &area),
            (Heading::number("Sequences"), &|own| Cell::count(own.sequences[0])),
            (Heading::number("Background"), &|own| Cell::count(own.sequences[1])),
        ];
        let note = "Each name leads to that foreground's own report, which lies in a subfolder and takes no account of \
                    the others. The area under the ROC curve (AUC) is the combined model's, and includes what composition says.";
        let table = Table::new("Foregrounds", &columns, &self.foregrounds).filtered();
        Section {
            id: "foregrounds",
            title: "Foregrounds",
            blocks: vec![Block::Table(table), Block::Note(note.to_owned())],
        }
    }

    /// Writes the page.
    pub fn write_page(&self, sink: &mut dyn Write) -> io::Result<()> {
        let title = counted(self.foregrounds.len(), "foreground", "foregrounds");
        let mut kinds: Vec<String> =
            self.foregrounds.iter().map(|own| own.background_kind.description().to_owned()).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let sizes = self.foregrounds.iter().map(|own| own.sequences[0]);
        let mut sizes = [sizes.clone().min(), sizes.max()].map(|size| count(size.unwrap_or(0))).to_vec();
        sizes.dedup();
        let methods = "Each foreground was searched for pairs of motifs (Deyneko 2024) and for single motifs, as its own \
             report describes. The leading findings that stayed significant after Bonferroni correction for the number of \
             foregrounds were then measured in every foreground, by a logistic model that allows for GC content, CpG density, \
             length and repeat content, with correction for all findings and foregrounds, or by the foreground's own \
             search where that had found the same families. A finding was called specific if it \
             was enriched in one foreground only, and was commoner there than in the others pooled (Fisher's exact test).";
        let comparison = format!("compare {title}, each with {}", listed(&kinds));
        let methods =
            methods_section(&self.version, &comparison, &self.library, methods, vec![Reference::BESTCRM]);
        let findings = [true, false].into_iter().filter_map(|pairs| self.finding_section(pairs));
        let page = Page {
            version: self.version.clone(),
            answers: vec![self.answer()],
            overview: Vec::new(),
            facts: vec![
                Fact {
                    label: "Input",
                    value: title.clone(),
                    note: format!("of {} sequences each", sizes.join(" to ")),
                },
                Fact { label: "Each against", value: listed(&kinds), note: String::new() },
                Fact { label: "Motif library", value: self.library.name.clone(), note: self.library.size() },
            ],
            title,
            notices: self.notices.clone(),
            sections: findings.chain([self.foreground_section(), methods]).collect(),
        };
        page.write_into(sink)?;
        writeln!(sink)
    }
}

fn link(foreground: &Foreground) -> Cell {
    Cell { page: Some(format!("{}/{PAGE}", foreground.folder)), ..Cell::text(&foreground.name) }
}
