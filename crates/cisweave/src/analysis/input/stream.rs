//! Sequences that are read a little at a time, for commands that may be given a whole genome.

use std::path::Path;

use super::SourceOptions;
use super::content::Opened;
use super::source::Loader;
use crate::Result;
use crate::dataset::Record;
use crate::dna::{Counterparts, Locus, Sequence, Strand};
use crate::formats::fasta;
use crate::formats::genome::Genome;
use crate::genome::Reference;
use crate::model::Source;

/// A notice names no more than this many rows.
const NAMED: usize = 5;

/// The records of FASTA or 2bit, or the windows of regions or genes.
pub struct Stream {
    records: Records,
    mask_repeats: bool,
    has_every_row: bool,
    notices: Vec<String>,
    /// The genome, if `--genome` was given.
    pub reference: Option<Reference>,
    /// The second species of MAF or AXT.
    pub aligned: Option<Counterparts>,
}

enum Records {
    Fasta(fasta::Reader),
    /// A 2bit file or else the reference, with the number of chromosomes that have been started and what
    /// is left of the last.
    Chromosomes(Option<Genome>, usize, Locus),
    /// A row that was left out has neither letters nor a locus.
    Cut(std::vec::IntoIter<Sequence>),
}

impl SourceOptions {
    /// Opens FASTA or 2bit of any size, or regions or a list of genes.
    pub fn stream(&self, path: &Path) -> Result<Stream> {
        let mut notices = Vec::new();
        let is_other = self.genome.as_deref() != Some(path);
        let opened = is_other.then(|| Opened::new(path, self, &mut notices)).transpose()?;
        let mut loader = Loader::open(self, notices)?;
        let (records, aligned) = Records::new(opened, &mut loader)?;
        loader.finish(&mut [])?;
        let (notices, reference) = (loader.notices, loader.reference);
        Ok(Stream {
            records,
            mask_repeats: self.mask_repeats,
            has_every_row: false,
            notices,
            reference,
            aligned,
        })
    }
}

impl Records {
    /// Those of a file, or without one of the reference.
    fn new(opened: Option<Opened>, loader: &mut Loader) -> Result<(Self, Option<Counterparts>)> {
        let nowhere = Locus { chromosome: String::new(), span: 0..0, strand: Strand::Plus };
        let rows = match opened {
            None => return Ok((Self::Chromosomes(None, 0, nowhere), None)),
            Some(Opened::TwoBit(genome)) => return Ok((Self::Chromosomes(Some(*genome), 0, nowhere), None)),
            Some(Opened::Fasta(reader)) => return Ok((Self::Fasta(*reader), None)),
            Some(Opened::Aligned(pairs)) => {
                let (cut, others): (Vec<Sequence>, Vec<_>) = pairs.into_iter().unzip();
                let aligned = Counterparts::aligned(cut.iter().map(|own| own.name.clone()).zip(others));
                return Ok((Self::Cut(cut.into_iter()), Some(aligned)));
            }
            Some(Opened::Table(sheet)) => loader.table_rows(&sheet)?,
        };
        let (mut cut, mut left_out) = (Vec::new(), Vec::new());
        for Record { name, sequence, .. } in loader.records(rows)? {
            left_out.extend(sequence.as_ref().err().map(|reason| format!("{name} ({reason})")));
            cut.push(sequence.unwrap_or_else(|_| Sequence::new(name, [])));
        }
        if let count @ 1.. = left_out.len() {
            let named = left_out[..count.min(NAMED)].join(", ");
            loader.notices.push(format!("left out {count} row(s), such as {named}"));
        }
        Ok((Self::Cut(cut.into_iter()), None))
    }
}

impl Stream {
    /// Gives an empty record for each row that was left out.
    pub fn with_every_row(self) -> Self {
        Self { has_every_row: true, ..self }
    }

    /// Opens another file on the same genome.
    pub fn beside(&mut self, options: &SourceOptions, path: &Path) -> Result<Self> {
        let mut loader = Loader::on(options, self.reference.take(), Vec::new());
        let opened = Opened::new(path, options, &mut loader.notices)?;
        let (records, aligned) = Records::new(Some(opened), &mut loader)?;
        self.reference = loader.reference;
        Ok(Self { records, notices: loader.notices, reference: None, aligned, ..*self })
    }

    /// The regions or genes that are yet to be read.
    pub fn cut(&self) -> &[Sequence] {
        if let Records::Cut(sequences) = &self.records { sequences.as_slice() } else { &[] }
    }

    /// What the user should know about how the records so far were read.
    pub fn notices(&self) -> Vec<String> {
        let own = if let Records::Fasta(reader) = &self.records { reader.notices() } else { Vec::new() };
        [self.notices.clone(), own].concat()
    }

    /// Adds to its notices.
    pub(in crate::analysis) fn add_notice(&mut self, notice: &str) {
        self.notices.push(notice.to_owned());
    }

    fn mask(&self, letters: &mut [u8]) {
        if self.mask_repeats {
            crate::dna::base::mask_lower_case(letters);
        }
    }
}

impl Source for Stream {
    fn next_record(&mut self) -> Result<Option<Sequence>> {
        let mut record = match &mut self.records {
            Records::Fasta(reader) => Source::next_record(reader)?,
            Records::Chromosomes(own, started, rest) => {
                let genome = own.as_ref().or(self.reference.as_ref().map(|reference| &reference.genome));
                genome.and_then(|genome| genome.chromosomes().get(*started)).map(|next| {
                    (*started, rest.chromosome, rest.span) =
                        (*started + 1, next.name.clone(), 0..next.length);
                    Sequence { locus: own.is_none().then(|| rest.clone()), ..Sequence::new(&next.name, []) }
                })
            }
            Records::Cut(sequences) => sequences.find(|found| self.has_every_row || found.locus.is_some()),
        };
        record.iter_mut().for_each(|record| self.mask(&mut record.letters));
        Ok(record)
    }

    fn read_letters(&mut self, letters: &mut Vec<u8>, limit: usize) -> Result<usize> {
        let start = letters.len();
        match &mut self.records {
            Records::Fasta(reader) => _ = reader.read_letters(letters, limit)?,
            Records::Chromosomes(own, _, rest) => {
                let span = rest.span.start..rest.span.start + limit.min(rest.span.len());
                rest.span.start = span.end;
                let locus = Locus { span, ..rest.clone() };
                letters.extend(match (own, &self.reference) {
                    (Some(genome), _) => genome.letters(&locus)?,
                    (None, Some(reference)) => reference.letters(&locus)?,
                    (None, None) => Vec::new(),
                });
            }
            Records::Cut(_) => {}
        }
        self.mask(&mut letters[start..]);
        Ok(letters.len() - start)
    }
}
