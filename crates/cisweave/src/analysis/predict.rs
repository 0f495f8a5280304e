//! The `predict` command.

mod part;
mod splines;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use self::part::{Part, fingerprint};
use super::job::Job;
use super::{JobOptions, Outcome, SourceOptions, Stream};
use crate::dataset;
use crate::dna::{Counterparts, Locus, Sequence};
use crate::genome::Reference;
use crate::genome::matching::{self, Request};
use crate::model::{Model, Null, Prediction, Predictor, Share, Surveyor};
use crate::report::predict::{Applied, Compared, Summary, tables};
use crate::report::results;
use crate::{Error, Result};

const HEADING: &str = "On a cluster";
/// Few regions get more matched windows each: about this many in all, of no more than this many bases.
const WANTED_CONTROLS: (usize, usize) = (10_000, 20_000_000);
const MAX_RATIO: usize = 200;

/// Which model to apply, and to what.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// A model.json, or the results folder that holds it
    pub model: PathBuf,
    /// What to judge: FASTA, 2bit, regions or genes. Long sequences, such as chromosomes, are judged in
    /// windows [default: all of --genome]
    pub sequences: Option<PathBuf>,
    /// Sequences without modules, for the q-values [default: matched windows for regions and genes, and
    /// otherwise shuffles]
    #[arg(long, short, value_name = "FILE")]
    pub background: Option<PathBuf>,
    /// The same records in another species, under the same names, for a model that uses them
    #[arg(long, value_name = "FASTA")]
    pub orthologs: Option<PathBuf>,
    /// The condition to predict, for a model of `regress` [default: its first]
    #[arg(long, value_name = "NAME")]
    pub column: Option<String>,
    /// The results folder, seed and threads.
    #[command(flatten)]
    #[serde(flatten)]
    pub job: JobOptions,
    /// The genome, and the windows to cut from it.
    #[command(flatten)]
    #[serde(flatten)]
    pub source: SourceOptions,
    /// Do only the Ith of N equal shares of the work, and save it for --merge
    #[arg(long, value_name = "I/N", help_heading = HEADING)]
    pub part: Option<String>,
    /// Join the results folders of all N parts into the results of one whole run
    #[arg(long, value_name = "DIR", num_args = 1.., help_heading = HEADING)]
    pub merge: Vec<PathBuf>,
}

/// Applies the model and writes the results folder.
pub fn run(options: &Options) -> Result<Outcome> {
    let share: Option<Share> = options.part.as_deref().map(str::parse).transpose()?;
    if share.is_some() && !options.merge.is_empty() {
        return Err(Error::usage("give either --part or --merge"));
    }
    let inside = |path: &PathBuf, name: &str| if path.is_dir() { path.join(name) } else { path.clone() };
    let model_file = inside(&options.model, "model.json");
    if !model_file.exists() && options.model.is_dir() {
        let cause =
            "the folder has no model.json. A run of several foregrounds has one in each one's subfolder";
        return Err(Error::in_file(&options.model, cause));
    }
    let part_files: Vec<PathBuf> = options.merge.iter().map(|path| inside(path, Part::FILE)).collect();
    let parts: Vec<&Path> = part_files.iter().map(PathBuf::as_path).collect();
    let given = [&options.sequences, &options.background, &options.orthologs].map(Option::as_deref);
    let job = Job {
        command: "predict",
        options,
        common: &options.job,
        inputs: [
            vec![&*model_file],
            given.into_iter().flatten().collect(),
            options.source.files(),
            parts.clone(),
        ]
        .concat(),
        outputs: if share.is_some() {
            vec![Part::FILE]
        } else {
            [&tables::FILES[..], &results::FILES].concat()
        },
    };
    let outcome = job.run(|folder, notices| {
        let mut model = Model::read(&model_file)?;
        match (&mut model, &options.column) {
            (Model::Regress(model), column) => {
                splines::choose_condition(model, column.as_deref(), notices)?;
                if model.trained_on.is_none() {
                    return splines::apply_to_features(model, options, folder, notices);
                }
            }
            (_, Some(_)) => return Err(Error::usage("--column is for models of `regress`")),
            _ => {}
        }
        let predictor = &*model.predictor()?;
        let settings = (options.job.seed, options.source.mask_repeats, options.orthologs.is_some());
        let run = fingerprint(&(&model, settings, env!("CARGO_PKG_VERSION")));
        let (part, reference) = match &parts[..] {
            [] => options.survey(predictor, share.unwrap_or(Share::ALL), run)?,
            [first, others @ ..] => (Part::merge(first, others, &run)?, options.annotated_genome()?),
        };
        notices.extend_from_slice(&part.notices);
        if let Some(Share { number, count }) = share {
            folder.write(Part::FILE, |sink| part.write(sink))?;
            return Ok(format!("Part {number} of {count} is done. Join all the parts with --merge."));
        }

        let mut prediction = Prediction::new(part.survey, part.background.as_ref());
        if part.compared == Compared::NormalFit {
            prediction = prediction.with_normal_fit();
        }
        let genes = reference.as_ref().and_then(|reference| reference.genes.as_deref());
        let applied = Applied {
            predictor,
            method: &model.method(),
            title: &part.title,
            compared: part.compared,
            genes,
        };
        tables::write(folder, &prediction, applied)?;
        Summary::of(&prediction, applied, notices).write(folder)
    })?;
    // A table of features has no modules to report.
    Ok(Outcome { report: outcome.report.filter(|page| page.exists()), ..outcome })
}

impl Options {
    /// The genome, if there are genes to place the modules among. Its notices are in the parts.
    fn annotated_genome(&self) -> Result<Option<Reference>> {
        self.source.annotation.as_ref().map_or(Ok(None), |_| self.source.reference(&mut Vec::new()))
    }

    fn survey(
        &self,
        predictor: &dyn Predictor,
        share: Share,
        run: String,
    ) -> Result<(Part, Option<Reference>)> {
        let path = self.sequences.as_ref().or(self.source.genome.as_ref());
        let path = path.ok_or_else(|| Error::usage("give the sequences to judge, or --genome"))?;
        let orthologs = self.orthologs.as_deref().map(|path| read_orthologs(path, predictor)).transpose()?;
        let mut stream = self.source.stream(path)?.with_every_row();
        let mut given =
            self.background.as_deref().map(|path| stream.beside(&self.source, path)).transpose()?;
        let matched = if given.is_none() { matched_windows(&stream, self.job.seed)? } else { Vec::new() };

        let aligned = [Some(&mut stream), given.as_mut()].map(|stream| stream?.aligned.take());
        let [ours, theirs] = aligned.each_ref().map(|own| orthologs.as_ref().or(own.as_ref()));
        if ours.is_none() && predictor.uses_orthologs() {
            stream.add_notice("the model was trained with orthologues, and finds less without --orthologs");
        }
        let mask_repeats = self.source.mask_repeats;
        let mut surveyor =
            Surveyor { predictor, null: Null::Background, mask_repeats, share, orthologs: theirs };
        let (compared, mut background) = match &mut given {
            Some(given) => (Compared::Given, Some(surveyor.survey(given)?)),
            None if predictor.fits_a_normal() => (Compared::NormalFit, None),
            None if matched.is_empty() => (Compared::Shuffles, None),
            None => (Compared::MatchedWindows, Some(surveyor.survey(&mut matched.into_iter())?)),
        };
        match &mut background {
            Some(background) => background.candidates = Vec::new(),
            None if compared == Compared::Shuffles => surveyor.null = Null::Shuffles(self.job.seed),
            None => {}
        }
        let survey = Surveyor { orthologs: ours, ..surveyor }.survey(&mut stream)?;
        let names = || survey.records.values().map(|record| &record.sequence.name);
        if let (Some(given), Some(own)) = (&orthologs, names().next())
            && share == Share::ALL
            && !names().any(|name| given.holds(name))
        {
            let other = given.example();
            return Err(Error::usage(format!(
                "no record of --orthologs, such as {other}, is named as a sequence is, such as {own}"
            )));
        }
        let notices =
            [Some(&stream), given.as_ref()].into_iter().flatten().flat_map(Stream::notices).collect();
        let title = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok((Part { share, run, title, compared, survey, background, notices }, stream.reference))
    }
}

/// Windows of the genome that are like the regions or genes, if the input is those.
fn matched_windows(stream: &Stream, seed: u64) -> Result<Vec<Sequence>> {
    let sequences: Vec<&Sequence> =
        stream.cut().iter().filter(|sequence| dataset::too_short(&sequence.letters).is_none()).collect();
    let (Some(reference), false) = (&stream.reference, sequences.is_empty()) else { return Ok(Vec::new()) };
    let bases: usize = sequences.iter().map(|sequence| sequence.letters.len()).sum();
    let ratio =
        WANTED_CONTROLS.0.div_ceil(sequences.len()).min(WANTED_CONTROLS.1 / bases).clamp(1, MAX_RATIO);
    let matches = matching::find(reference, &sequences, Request { ratio, on_composition: true, seed })?;
    let cut = |locus: Locus| {
        Ok(Sequence { name: locus.to_string(), letters: reference.letters(&locus)?, locus: Some(locus) })
    };
    matches.controls.into_iter().flatten().map(cut).collect()
}

fn read_orthologs(path: &Path, predictor: &dyn Predictor) -> Result<Counterparts> {
    if !predictor.uses_orthologs() {
        return Err(Error::usage(
            "this model makes no use of --orthologs; only one that `discover` trained with them does",
        ));
    }
    super::discover::read_counterparts(path)
}
