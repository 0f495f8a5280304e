//! The genome that sequences are cut from, and one set of them with no background.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::WindowOptions;
use super::content::Content;
use super::gene_list::{self, GeneRow};
use crate::dataset::{Background, Dataset, Record, Shared};
use crate::formats::genome::Genome;
use crate::formats::regions;
use crate::formats::sheet::Sheet;
use crate::genome::windows::Shape;
use crate::genome::{Fit, Genes, Mask, Reference};
use crate::{Error, Result};

const HEADING: &str = "Genome";

/// Where the sequences of regions and genes come from.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct SourceOptions {
    /// The genome, as FASTA (plain, gzip or bgzip; faster with a .fai) or 2bit
    #[arg(long, short, value_name = "FILE", help_heading = HEADING)]
    pub genome: Option<PathBuf>,
    /// Its genes, as GTF or GFF3
    #[arg(long, short, value_name = "FILE", help_heading = HEADING)]
    pub annotation: Option<PathBuf>,
    /// Its coding sequence, as BED [default: the annotation's]
    #[arg(long, value_name = "BED", help_heading = HEADING)]
    pub coding: Option<PathBuf>,
    /// Its repeats, as BED, if it does not have them in lower case
    #[arg(long, value_name = "BED", help_heading = HEADING)]
    pub repeats: Option<PathBuf>,
    /// Regions, such as a blacklist, where no matched window or candidate may lie
    #[arg(long, value_name = "BED", help_heading = HEADING)]
    pub exclude: Option<PathBuf>,
    /// Look for no sites in lower-case (soft-masked) sequence
    #[arg(long, help_heading = HEADING)]
    pub mask_repeats: bool,
    /// For a MAF file, the species to pair with its first [default: the one that differs at most bases]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub species: Option<String>,
    /// What to cut for a gene or a region.
    #[command(flatten)]
    #[serde(flatten)]
    pub windows: WindowOptions,
}

/// One set of sequences, with no background.
pub struct Loaded {
    /// A record for each row of the input, or for a gene one for each of its windows.
    pub records: Vec<Record>,
    /// What the user should know about how the input was taken.
    pub notices: Vec<String>,
    /// How the sequences were made, in sentences.
    pub provenance: Vec<String>,
    /// The genome, if one was given.
    pub reference: Option<Reference>,
}

impl Loaded {
    /// Leaves out what cannot be used, and finds groups, repeats and composition. The background is empty.
    pub fn into_dataset(self) -> Result<Dataset> {
        let dataset = Dataset::new(self.records, Background::None, Shared::LeaveOut)?;
        Ok(dataset.described(self.notices, self.provenance, self.reference.and_then(|found| found.genes)))
    }
}

impl SourceOptions {
    /// The files that these options name.
    pub fn files(&self) -> Vec<&Path> {
        let all = [
            &self.genome,
            &self.annotation,
            &self.coding,
            &self.repeats,
            &self.exclude,
            &self.windows.elements,
        ];
        all.into_iter().filter_map(Option::as_deref).collect()
    }

    /// Reads FASTA, regions or a list of genes.
    pub fn load(&self, path: &Path) -> Result<Loaded> {
        let mut notices = Vec::new();
        let content = Content::read(path, self, &mut notices)?;
        let mut loader = Loader::open(self, notices)?;
        let rows = loader.rows(content)?;
        loader.into_loaded(rows)
    }

    /// Cuts the windows of genes that the file at `path` names, such as the rows of a table.
    pub fn load_genes<'a>(&self, names: impl IntoIterator<Item = &'a str>, path: &Path) -> Result<Loaded> {
        let loader = Loader::open(self, Vec::new())?;
        let rows = gene_list::of_catalogue(names, loader.genes()?.1, path)?;
        loader.into_loaded(Rows::Genes(rows))
    }

    /// Opens the genome and what is known about it, if one is given.
    pub fn reference(&self, notices: &mut Vec<String>) -> Result<Option<Reference>> {
        let Some(path) = &self.genome else {
            return match self.files().first() {
                Some(file) => Err(Error::in_file(file, "this is of use only with --genome")),
                None => Ok(None),
            };
        };
        // A genome may take a minute to read, and a slip in another name should not wait for that.
        for file in self.files().into_iter().filter(|&file| file != "-") {
            file.metadata().map_err(|cause| Error::in_file(file, cause))?;
        }
        let mut reference = Reference::new(Genome::open(path)?)?;
        let genome = &reference.genome;
        notices.extend_from_slice(&genome.notices);
        let mut mask = |path: &Option<PathBuf>| {
            let Some(path) = path else { return Ok(Mask::default()) };
            let (mut regions, mut fit) = (regions::read(path)?, Fit::new(genome));
            regions.retain_mut(|region| fit.place(&mut region.locus).is_ok());
            notices.extend(fit.finish(path, "regions")?);
            Ok(Mask::of(regions.iter().map(|region| &region.locus)))
        };
        (reference.coding, reference.repeats) = (mask(&self.coding)?, mask(&self.repeats)?);
        reference.excluded = mask(&self.exclude)?;
        if let Some(path) = &self.annotation {
            let genes = Genes::read(path, genome, self.windows.canonical_start, notices)?;
            if self.coding.is_none() {
                reference.coding = genes.coding();
            }
            reference.genes = Some(Arc::new(genes));
        }
        Ok(Some(reference))
    }
}

/// The rows of a file. Genes are cut last, since only some may be wanted.
pub(super) enum Rows {
    Records(Vec<Record>),
    Genes(Vec<GeneRow>),
}

/// What is known, and what there is to tell, while one input is loaded.
pub(super) struct Loader<'a> {
    pub options: &'a SourceOptions,
    pub reference: Option<Reference>,
    /// Known once genes have been met.
    pub shape: Option<Shape>,
    pub has_regions: bool,
    pub notices: Vec<String>,
    pub provenance: Vec<String>,
}

impl<'a> Loader<'a> {
    pub fn open(options: &'a SourceOptions, mut notices: Vec<String>) -> Result<Self> {
        options.windows.check()?;
        let reference = options.reference(&mut notices)?;
        Ok(Self::on(options, reference, notices))
    }

    pub fn on(options: &'a SourceOptions, reference: Option<Reference>, notices: Vec<String>) -> Self {
        Self { options, reference, shape: None, has_regions: false, notices, provenance: Vec::new() }
    }

    pub fn reference(&self) -> Result<&Reference> {
        self.reference.as_ref().ok_or_else(|| Error::usage("windows of the genome need --genome"))
    }

    pub fn genes(&self) -> Result<(&Reference, &Genes)> {
        let both =
            self.reference.as_ref().and_then(|reference| Some((reference, reference.genes.as_deref()?)));
        both.ok_or_else(|| {
            Error::usage("genes need --genome and --annotation, or their sequences as the foreground")
        })
    }

    /// What stands for coding sequence, to follow "less" or "outside" in a sentence.
    pub fn coding_words(&self) -> Option<&'static str> {
        let reference = self.reference.as_ref().filter(|reference| !reference.coding.is_empty())?;
        let is_guessed =
            self.options.coding.is_none() && reference.genes.as_ref().is_some_and(|genes| !genes.has_cds());
        Some(if is_guessed {
            "the exons of coding genes (the annotation has no CDS)"
        } else {
            "coding sequence"
        })
    }

    pub fn rows(&mut self, content: Content) -> Result<Rows> {
        match content {
            Content::Sequences(records) => Ok(Rows::Records(records)),
            Content::Table(sheet) => self.table_rows(&sheet),
        }
    }

    pub fn table_rows(&mut self, sheet: &Sheet) -> Result<Rows> {
        let Reference { genome, genes, .. } = self.reference()?;
        // Genes with two columns of counts have the shape of regions.
        let are_genes = |names: &Vec<String>| {
            let is_gene = |name: &String| genes.as_ref().is_some_and(|genes| genes.resolve(name).is_ok());
            names.iter().all(|name| genome.find(name).is_none() && name.parse::<u8>().is_err())
                && names.iter().any(is_gene)
        };
        match (regions::chromosomes_if_regions(sheet).filter(|names| !are_genes(names)), genes.clone()) {
            (Some(_), _) => self.cut_regions(&regions::from_sheet(sheet)?, sheet.path()).map(Rows::Records),
            (None, Some(genes)) => gene_list::from_sheet(sheet, &genes, &mut self.notices).map(Rows::Genes),
            (None, None) => {
                let cause = sheet.explain("this is neither FASTA nor BED") + ". Genes need --annotation";
                Err(Error::in_file(sheet.path(), cause))
            }
        }
    }

    pub fn records(&mut self, rows: Rows) -> Result<Vec<Record>> {
        match rows {
            Rows::Records(records) => Ok(records),
            Rows::Genes(rows) => self.cut_genes(&rows, &Mask::default()),
        }
    }

    /// Refuses options that shaped nothing, and masks repeats if that was asked for.
    pub fn finish(&self, records: &mut [Record]) -> Result<()> {
        self.options.windows.check_used(self.shape.is_some(), self.has_regions)?;
        if self.options.mask_repeats {
            let sequences = records.iter_mut().flat_map(|record| &mut record.sequence);
            sequences.for_each(|found| crate::dna::base::mask_lower_case(&mut found.letters));
        }
        Ok(())
    }

    fn into_loaded(mut self, rows: Rows) -> Result<Loaded> {
        let mut records = self.records(rows)?;
        self.finish(&mut records)?;
        Ok(Loaded { records, notices: self.notices, provenance: self.provenance, reference: self.reference })
    }
}
