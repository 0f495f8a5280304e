//! Trains the combined model, and writes it with its scores and modules.

use std::ops::Range;

use rayon::prelude::*;

use crate::Result;
use crate::dataset::{BackgroundKind, Balance, Comparison, Dataset};
use crate::formats::json;
use crate::model::classifier::{Classifier, Trained, Training};
use crate::model::{Model, Predictor, Query, Verdict};
use crate::pairs::{self, Findings, Plan, Search};
use crate::report::classifier::{Applied, Part, Summary, tables};
use crate::report::folder::Folder;
use crate::report::predict;
use crate::report::tracks::{self, Placed};
use crate::runtime::Progress;
use crate::sites;
use crate::sites::module::{Module, Occurrence};

const CHUNK_BASES: usize = 1 << 16;
/// A fold's own search for pairs reads this many sequences of each set. Missing a rare pair can only understate the model.
const MAX_SEARCHED: usize = 5000;

fn significant(findings: &Findings) -> Vec<Module> {
    findings.pairs.iter().filter(|pair| pair.p_adjusted.is_significant()).map(|pair| pair.module).collect()
}

/// The model, unless the sets are too small.
pub(super) fn train(training: Training, findings: &Findings, plan: &Plan) -> Option<Trained> {
    let Training { dataset, library, weights, sites, .. } = training;
    let search = |members: &[usize]| {
        let (ours, theirs) =
            members.split_at(members.partition_point(|&index| index < dataset.foreground().len()));
        let thinned = |side: &[usize]| {
            let size = side.len().min(MAX_SEARCHED);
            (0..size).map(|index| side[index * side.len() / size]).collect::<Vec<_>>()
        };
        let members = &[thinned(ours), thinned(theirs)].concat();
        let dataset = dataset.subset(members);
        let comparison = Comparison::of(&dataset);
        if Balance::of(&dataset, &comparison).obstacle().is_some() {
            return Vec::new();
        }
        let sites = &sites.select(members);
        let search = Search { dataset: &dataset, comparison: &comparison, library, weights, sites, plan };
        pairs::significant_pairs(search)
    };
    let pairs = significant(findings);
    let mut trained = training.run(&pairs, search);
    // Any real DNA can be told from its shuffles, so there the model's own test is not enough.
    let has_findings =
        !pairs.is_empty() || findings.singles.iter().any(|single| single.p_adjusted.is_significant());
    if let Some(trained) = &mut trained
        && dataset.background_kind == BackgroundKind::Shuffles
        && !has_findings
    {
        trained.classifier.threshold = None;
    }
    trained
}

/// Applies the model to the foreground of the whole `dataset`, whose `tested` members it learned from. The
/// first `known` motifs are not de novo.
pub(super) fn write(
    Training { library, scoring, trained_on, .. }: Training,
    trained: Option<Trained>,
    (dataset, tested): (&Dataset, &[usize]),
    known: usize,
    folder: &mut Folder,
) -> Result<Summary> {
    let mut held_out = vec![None; dataset.members().len()];
    let (model, assessment) = match trained {
        Some(Trained { classifier, assessment, held_out: scores }) => {
            tested.iter().zip(scores).for_each(|(&index, score)| held_out[index] = score);
            (classifier, Some(assessment))
        }
        None => (Classifier::empty(trained_on, scoring), None),
    };
    let predictor = model.predictor()?;
    let applied = Applied {
        dataset,
        library,
        model: &model,
        parts: &Part::all(&model, known),
        assessment: assessment.as_ref(),
        held_out: &held_out,
        verdicts: &judge_foreground(&predictor, dataset),
        terms: &predictor.terms(),
    };
    tables::write(folder, applied)?;
    write_tracks(folder, applied)?;
    folder.write("model.json", |sink| json::write(sink, &Model::Combined(model.clone())))?;
    Ok(Summary::of(applied))
}

fn judge_foreground(predictor: &impl Predictor, dataset: &Dataset) -> Vec<Verdict> {
    let letters = dataset.foreground().iter().map(|member| &member.sequence.letters[..]);
    let queries: Vec<Query> = letters.map(|letters| Query { letters, ortholog: None }).collect();
    let progress = Progress::new("Scoring", queries.len());
    let judge = |chunk: Range<usize>| {
        progress.advance(chunk.len());
        predictor.judge(&queries[chunk])
    };
    let chunks = sites::chunks(queries.iter().map(|query| query.letters.len()), CHUNK_BASES);
    chunks.into_par_iter().flat_map_iter(judge).collect()
}

/// The modules of the called sequences, best first.
fn write_tracks(folder: &mut Folder, applied: Applied) -> Result<()> {
    let Applied { dataset, model, verdicts, .. } = applied;
    let modules_of = |sequence: usize| {
        let Verdict { modules, score, .. } = &verdicts[sequence];
        modules.iter().filter_map(move |sites| Occurrence::spanning(sequence, sites.clone(), *score))
    };
    let named =
        |found: Occurrence| (predict::name(found.sites.iter().map(|site| site.motif), &model.motifs), found);
    let modules: Vec<_> = applied.best_first().flat_map(modules_of).map(named).collect();
    let placed = modules.iter().map(|(name, occurrence)| Placed {
        name,
        sequence: &dataset.members()[occurrence.sequence].sequence,
        occurrence,
    });
    tracks::write(folder, &placed.collect::<Vec<_>>(), &model.motifs, dataset.genes.as_deref())
}
