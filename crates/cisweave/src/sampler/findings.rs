//! What the sampler found, as plain data.

use super::agreement;
use super::background::Background;
use super::counts::{Bases, Counts, Rules};
use super::parameters::Grammar;
use super::reliability::Check;
use super::scorer::{Fitted, Judgement};
use crate::motif::{Matrix, Motif};
use crate::stats::PValue;

/// A motif of the chosen solution.
#[derive(Debug, Clone, PartialEq)]
pub struct FoundMotif {
    /// Its counts, under the id `denovo_1` and so on.
    pub motif: Motif,
    /// Which of its columns are informative.
    pub informative: Vec<bool>,
    /// Whether it grew from one of the known motifs.
    pub is_known: bool,
    /// The chance of so good a motif from a foreground that is nothing special, if it was checked.
    pub p_value: Option<PValue>,
    /// For each chain, how like it that chain's closest motif is.
    pub similarities: Vec<f32>,
}

impl FoundMotif {
    /// Whether it passed its check.
    pub fn is_reliable(&self) -> bool {
        self.p_value.is_some_and(PValue::is_significant)
    }

    /// The number of chains that found it.
    pub fn chains(&self) -> usize {
        self.similarities.iter().filter(|&&similarity| agreement::agrees(similarity)).count()
    }
}

/// How one chain did.
#[derive(Debug, Clone, PartialEq)]
pub struct ChainRecord {
    /// What solutions are chosen by, in nats: the evidence, or as published the MAP score.
    pub score: f64,
    /// Its number of motifs.
    pub motifs: usize,
    /// For each sweep, the summed log likelihood ratio of each sequence given the others.
    pub trace: Vec<f64>,
}

/// The result of a run.
#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    /// The motifs.
    pub motifs: Vec<FoundMotif>,
    /// The model.
    pub fitted: Fitted,
    /// For each foreground sequence, its Bayes factor and sites. As published, those are the MAP solution's.
    pub judgements: Vec<Judgement>,
    /// The chains, best first.
    pub chains: Vec<ChainRecord>,
    /// How the motifs were checked.
    pub check: Check,
    /// The natural logarithms of the leave-one-out Bayes factors of the foreground and of the background.
    pub left_out: [Vec<f64>; 2],
    /// The bases that were searched for motifs, and those of them where a site could lie.
    pub searched: [usize; 2],
}

pub(super) fn motif(index: usize, bases: &Bases) -> Motif {
    let id = format!("denovo_{}", index + 1);
    Motif { name: id.clone(), id, matrix: Matrix::Counts(bases.matrix()) }
}

/// The motifs of `counts`, unchecked, set against those of all the `chains`.
pub(super) fn motifs(counts: &Counts, chains: &[&[Bases]]) -> Vec<FoundMotif> {
    let found = |(index, bases): (usize, &Bases)| FoundMotif {
        motif: motif(index, bases),
        informative: bases.informative.clone(),
        is_known: bases.is_known,
        p_value: None,
        similarities: agreement::similarities(bases, chains),
    };
    counts.motifs.iter().enumerate().map(found).collect()
}

pub(super) fn fitted(
    counts: &Counts,
    rules: &Rules,
    negative: Grammar,
    background: Background,
    is_paired: bool,
) -> Fitted {
    Fitted {
        as_published: !rules.is_reversible,
        is_paired,
        columns: counts.motifs.iter().map(|bases| bases.chances(rules).collect()).collect(),
        positive: counts.parameters(rules).grammar,
        negative,
        doubtful: Vec::new(),
        background,
    }
}
