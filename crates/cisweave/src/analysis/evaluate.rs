//! The `evaluate` command.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::dna::Locus;
use crate::formats::genome::{Genome, loose_name};
use crate::formats::sheet::{Row, Sheet};
use crate::formats::{output, regions, table};
use crate::genome::Fit;
use crate::model::evaluation::{Bases, Intervals, Overlap};
use crate::{Error, Result};

/// What to compare with what.
#[derive(Debug, Clone, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The predicted modules or sites, as BED
    #[arg(value_name = "PREDICTED")]
    pub predicted: PathBuf,
    /// The known ones, as BED
    #[arg(value_name = "TRUE")]
    pub truth: PathBuf,
    /// The sequences or genome that were searched. Specificity and correlation need their length
    #[arg(long, value_name = "FASTA")]
    pub sequences: Option<PathBuf>,
    /// What the predictions were chosen from, to compare them with a random choice
    #[arg(long, value_name = "BED")]
    pub candidates: Option<PathBuf>,
    /// The share of a true interval that one prediction must cover. With 0, a base will do
    #[arg(long, value_name = "SHARE", default_value_t = Self::default().min_overlap)]
    pub min_overlap: f64,
    /// Write to this file [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let (predicted, truth, sequences, candidates, out) = Default::default();
        Self { predicted, truth, sequences, candidates, min_overlap: 0.5, out }
    }
}

/// Writes the table, and returns notices for the user.
pub fn run(options: &Options) -> Result<Vec<String>> {
    if !(0.0..=1.0).contains(&options.min_overlap) {
        return Err(Error::usage("--min-overlap is a share, from 0 to 1"));
    }
    let genome = options.sequences.as_deref().map(Genome::open).transpose()?;
    let mut notices = Vec::new();
    let truth = read(&options.truth, genome.as_ref(), &mut notices)?;
    if truth.is_empty() {
        return Err(Error::in_file(&options.truth, "there are no true intervals to compare with"));
    }
    let mut read_like_truth = |path: &Path| {
        let mut loci = read(path, genome.as_ref(), &mut notices)?;
        notices.extend(genome.is_none().then(|| name_like(&truth, &mut loci, path)).flatten());
        Ok::<_, Error>(loci)
    };
    let predicted = read_like_truth(&options.predicted)?;
    let candidates = options.candidates.as_deref().map(read_like_truth).transpose()?;

    let total = genome.map(|genome| genome.chromosomes().iter().map(|chromosome| chromosome.length).sum());
    let rows = rows(
        Bases::of(&predicted, &truth, total),
        (Intervals::of(&predicted, &truth, options.min_overlap), options.min_overlap),
        candidates.map(|candidates| Overlap::of(&predicted, &truth, &candidates)),
    );
    let columns: [table::Column<(&str, String)>; _] =
        [("measure", &|row| row.0.to_owned()), ("value", &|row| row.1.clone())];
    output::write_whole(options.out.as_deref(), |sink, name| {
        table::write(sink, &columns, rows).map_err(Error::writing(name))
    })?;
    Ok(notices)
}

/// The intervals of a file that lie in the genome, if there is one. To predict nothing is a normal result.
fn read(path: &Path, genome: Option<&Genome>, notices: &mut Vec<String>) -> Result<Vec<Locus>> {
    let sheet = Sheet::read(path)?;
    let is_remark = |row: Row| row.is_comment() || row.cell(0).split(' ').next() == Some("track");
    if sheet.rows().all(|row| row.is_ok_and(is_remark)) {
        return Ok(Vec::new());
    }
    let regions = regions::from_sheet(&sheet)?;
    let mut loci: Vec<Locus> = regions.into_iter().map(|region| region.locus).collect();
    if let Some(genome) = genome {
        let (mut fit, all) = (Fit::new(genome), loci.len());
        loci.retain_mut(|locus| fit.place(locus).is_ok());
        notices.extend(fit.finish(path, "intervals")?);
        if loci.len() < all {
            let outside = all - loci.len();
            notices.push(format!(
                "{}: left out {outside} interval(s) that are not in the sequences",
                path.display()
            ));
        }
    }
    Ok(loci)
}

/// Spells chromosomes as the true intervals do, and says if that was needed or none is shared.
fn name_like(truth: &[Locus], loci: &mut [Locus], path: &Path) -> Option<String> {
    let exact: rustc_hash::FxHashSet<&str> = truth.iter().map(|locus| &locus.chromosome[..]).collect();
    if loci.is_empty() || loci.iter().any(|locus| exact.contains(&locus.chromosome[..])) {
        return None;
    }
    let names: FxHashMap<String, &String> =
        truth.iter().map(|locus| (loose_name(&locus.chromosome), &locus.chromosome)).collect();
    let mut notice = format!(
        "it shares no sequence with the true intervals: it has {}, and they have {}",
        loci[0].chromosome, truth[0].chromosome
    );
    for locus in loci {
        if let Some(&name) = names.get(&loose_name(&locus.chromosome)) {
            notice =
                format!("matched chromosome names to the true intervals', as {} to {name}", locus.chromosome);
            locus.chromosome.clone_from(name);
        }
    }
    Some(format!("{}: {notice}", path.display()))
}

fn rows(
    bases: Bases,
    (intervals, min_overlap): (Intervals, f64),
    overlap: Option<Overlap>,
) -> Vec<(&'static str, String)> {
    let missing = || "NA".to_owned();
    let number = |value: Option<f64>| value.map_or_else(missing, |value| format!("{value:.6}"));
    let mut rows = vec![
        ("nTP", bases.both.to_string()),
        ("nFP", bases.predicted_only.to_string()),
        ("nFN", bases.true_only.to_string()),
        ("nTN", bases.neither.map_or_else(missing, |count| count.to_string())),
        ("nSn", number(bases.sensitivity())),
        ("nSp", number(bases.specificity())),
        ("nPPV", number(bases.precision())),
        ("nCC", number(bases.correlation())),
        ("min_overlap", min_overlap.to_string()),
        ("true", intervals.truth.to_string()),
        ("true_found", intervals.found.to_string()),
        ("predicted", intervals.predicted.to_string()),
        ("predicted_correct", intervals.correct.to_string()),
        ("sensitivity", number(intervals.sensitivity())),
        ("precision", number(intervals.precision())),
    ];
    rows.extend(overlap.into_iter().flat_map(|overlap| {
        [
            ("candidates", overlap.candidates.to_string()),
            ("candidates_true", overlap.true_ones.to_string()),
            ("candidates_chosen", overlap.chosen.to_string()),
            ("observed_overlap", overlap.observed.to_string()),
            ("expected_overlap", number(Some(overlap.expected()))),
            ("fold", number(overlap.fold())),
            ("z_score", number(overlap.z_score())),
            ("p_value", overlap.p_value().to_string()),
        ]
    }));
    rows
}
