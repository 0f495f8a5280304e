//! Chooses the foreground's genes from a gene set, or by their specificity to a tissue.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::gene_list::{self, GeneRow};
use super::source::{Loader, Rows};
use crate::dataset::Record;
use crate::formats::gene_sets::GeneSets;
use crate::formats::values::ValueTable;
use crate::genome::specificity;
use crate::{Error, Result};

const HEADING: &str = "Choosing genes";
const DEFAULT_TOP: usize = 160;

/// A file of gene sets.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct GeneSetOptions {
    /// Gene sets, as GMT or GAF
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub gene_sets: Option<PathBuf>,
    /// The ontology of a GAF, as OBO
    #[arg(long, value_name = "OBO", help_heading = HEADING)]
    pub ontology: Option<PathBuf>,
}

impl GeneSetOptions {
    /// The files that these options name.
    pub fn files(&self) -> Vec<&Path> {
        [&self.gene_sets, &self.ontology].into_iter().filter_map(Option::as_deref).collect()
    }

    /// Reads the sets, if a file is given.
    pub fn load(&self) -> Result<Option<GeneSets>> {
        self.gene_sets.as_deref().map(|path| GeneSets::read(path, self.ontology.as_deref())).transpose()
    }
}

/// Genes chosen by a set or by a tissue. Any other foreground file is then what they are chosen from.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct ChoiceOptions {
    /// Take the genes of the set with this id or name. A foreground file is then what they are picked
    /// from, and the rest of it is the background. For `run`, repeat it or say `all`
    #[arg(long, value_name = "TERM", help_heading = HEADING)]
    pub gene_set: Vec<String>,
    /// The file that holds the set.
    #[command(flatten)]
    #[serde(flatten)]
    pub sets: GeneSetOptions,
    /// Take the genes that are most specific to this column of an expression table, by z-score. For `run`,
    /// repeat it or say `all`
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub tissue: Vec<String>,
    /// The expression table, if it is not the foreground file
    #[arg(long, value_name = "TABLE", help_heading = HEADING)]
    pub expression: Option<PathBuf>,
    /// How many genes to take for a tissue [default: 160]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub top: Option<NonZeroUsize>,
}

/// A gene that a file names, and whether it may be chosen.
struct Entry {
    name: String,
    is_eligible: bool,
    note: Option<String>,
}

/// Genes in order of preference.
pub(super) struct Choice {
    path: PathBuf,
    entries: Vec<Entry>,
    /// For a gene set, all the genes of its file.
    catalogue: Option<Vec<String>>,
    /// For a tissue, how many to take.
    top: Option<usize>,
    /// What they are, to follow "The foreground is".
    words: String,
}

impl ChoiceOptions {
    /// The files that these options name.
    pub fn files(&self) -> Vec<&Path> {
        self.sets.files().into_iter().chain(self.expression.as_deref()).collect()
    }

    pub(super) fn title(&self) -> Option<String> {
        self.gene_set.first().cloned().or_else(|| self.tissue.first().map(|tissue| format!("{tissue} genes")))
    }

    /// The choice if there is one, and the foreground file unless it is what the choice was read from.
    pub(super) fn read<'a>(
        &self,
        foreground: Option<&'a Path>,
        notices: &mut Vec<String>,
    ) -> Result<(Option<Choice>, Option<&'a Path>)> {
        let file = |own: &Option<PathBuf>, need: &str| {
            own.as_deref().or(foreground).map(Path::to_owned).ok_or_else(|| Error::usage(need))
        };
        if self.gene_set.len().max(self.tissue.len()) > 1 && self.gene_set.len().min(self.tissue.len()) == 0 {
            return Err(Error::usage("only `run` takes more than one --gene-set or --tissue"));
        }
        let choice = match (self.gene_set.first(), self.tissue.first()) {
            (Some(_), Some(_)) => return Err(Error::usage("give either --gene-set or --tissue")),
            (_, None) if self.top.is_some() || self.expression.is_some() => {
                return Err(Error::usage("--top and --expression need --tissue"));
            }
            (None, None) if foreground.is_none() && self.sets.gene_sets.is_some() => {
                return Err(Error::usage("--gene-set must say which of the gene sets to take"));
            }
            (None, None) => return Ok((None, foreground)),
            (Some(term), None) => {
                self.of_set(term, file(&self.sets.gene_sets, "--gene-set needs --gene-sets FILE")?, notices)?
            }
            (None, Some(tissue)) => self.of_tissue(
                tissue,
                file(&self.expression, "--tissue needs an expression table")?,
                notices,
            )?,
        };
        let foreground = foreground.filter(|&path| path != choice.path);
        Ok((Some(choice), foreground))
    }

    fn of_set(&self, term: &str, path: PathBuf, notices: &mut Vec<String>) -> Result<Choice> {
        let sets = GeneSets::read(&path, self.sets.ontology.as_deref())?;
        notices.extend_from_slice(&sets.notices);
        let set = sets.find(term)?;
        let entries =
            sets.genes_of(set).map(|name| Entry { name: name.to_owned(), is_eligible: true, note: None });
        let name = if set.name == set.id { String::new() } else { format!(" ({})", set.name) };
        Ok(Choice {
            path,
            entries: entries.collect(),
            catalogue: Some(sets.genes.clone()),
            top: None,
            words: format!("the gene set {}{name}", set.id),
        })
    }

    fn of_tissue(&self, tissue: &str, path: PathBuf, notices: &mut Vec<String>) -> Result<Choice> {
        let table = ValueTable::read(&path)?;
        notices.extend(table.notices.iter().cloned().chain(table.missing_notice(&table.select(&[])?)));
        let entry = |(row, z): (usize, Option<f64>)| {
            let notes: Vec<String> =
                z.map(|z| format!("z = {z:.3}")).into_iter().chain(table.rows[row].note()).collect();
            let note = (!notes.is_empty()).then(|| notes.join("; "));
            Entry { name: table.rows[row].name.clone(), is_eligible: z.is_some_and(|z| z > 0.0), note }
        };
        let entries = specificity::ranked(&table, tissue)?.into_iter().map(entry).collect();
        let top = self.top.map_or(DEFAULT_TOP, usize::from);
        let words =
            format!("the {top} genes with the highest z-score in {tissue}, of those that have a sequence");
        Ok(Choice { path, entries, catalogue: None, top: Some(top), words })
    }
}

impl Choice {
    /// The foreground, and the rest of what it was chosen from if that is not the whole annotation.
    pub fn split(self, all: Option<Rows>, loader: &mut Loader) -> Result<(Rows, Option<Rows>)> {
        loader.provenance.insert(0, format!("The foreground is {}.", self.words));
        let (ours, rest, count) = match all {
            Some(Rows::Records(records)) => {
                let (ours, rest) = self.split_records(records)?;
                let count = ours.iter().filter(|record| record.sequence.is_ok()).count();
                (Rows::Records(ours), Some(Rows::Records(rest)), count)
            }
            Some(Rows::Genes(list)) => self.split_genes(Some(list), loader)?,
            None => self.split_genes(None, loader)?,
        };
        if let Some(top) = self.top.filter(|&top| count < top) {
            loader.notices.push(format!(
                "only {count} genes with a sequence are above their mean in the tissue, not {top}"
            ));
        }
        Ok((ours, rest))
    }

    fn split_genes(
        &self,
        list: Option<Vec<GeneRow>>,
        loader: &Loader,
    ) -> Result<(Rows, Option<Rows>, usize)> {
        let names = self.entries.iter().map(|entry| &entry.name[..]);
        if let Some(catalogue) = &self.catalogue {
            gene_list::check_species(names.clone(), catalogue, loader.genes()?.1, &self.path)?;
        }
        let rows = gene_list::of_catalogue(names, loader.genes()?.1, &self.path)?;
        let mut listed: Option<Vec<usize>> =
            list.as_ref().map(|list| list.iter().flat_map(|row| row.gene.clone()).collect());
        listed.iter_mut().for_each(|listed| listed.sort_unstable());
        let (mut ours, mut rest) = (Vec::new(), Vec::new());
        for (mut row, entry) in rows.into_iter().zip(&self.entries) {
            row.note.clone_from(&entry.note);
            if let (Ok(gene), Some(listed)) = (&row.gene, &listed)
                && listed.binary_search(gene).is_err()
            {
                row.gene = Err(ABSENT.to_owned());
            }
            let is_chosen =
                self.top.is_none_or(|top| ours.len() < top && entry.is_eligible && row.gene.is_ok());
            if is_chosen { &mut ours } else { &mut rest }.push(row);
        }
        let count = ours.len();
        Ok((Rows::Genes(ours), list.or(self.top.map(|_| rest)).map(Rows::Genes), count))
    }

    /// Sequences or regions are taken to be named after their genes.
    fn split_records(&self, records: Vec<Record>) -> Result<(Vec<Record>, Vec<Record>)> {
        let mut by_gene: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, record) in records.iter().enumerate() {
            let gene = record.name.split('~').next().unwrap_or_default();
            by_gene.entry(gene.to_lowercase()).or_default().push(index);
        }
        let example = records.first().map(|record| record.name.clone()).unwrap_or_default();
        let mut records: Vec<Option<Record>> = records.into_iter().map(Some).collect();
        let (mut ours, mut genes) = (Vec::new(), 0);
        for Entry { name, note, .. } in self.entries.iter().filter(|entry| entry.is_eligible) {
            match by_gene.remove(&name.to_lowercase()) {
                _ if Some(genes) == self.top => break,
                Some(own) => {
                    genes += 1;
                    for mut record in own.into_iter().filter_map(|index| records[index].take()) {
                        record.note = record.note.or(note.clone());
                        ours.push(record);
                    }
                }
                None => ours.push(Record::left_out(name.clone(), ABSENT.to_owned())),
            }
        }
        if genes == 0 {
            let theirs = self.entries.first().map_or("", |entry| &entry.name);
            let cause =
                format!("no gene, such as {theirs}, is among the foreground's names, such as {example}");
            return Err(Error::in_file(&self.path, cause));
        }
        Ok((ours, records.into_iter().flatten().collect()))
    }
}

const ABSENT: &str = "not in the foreground file";
