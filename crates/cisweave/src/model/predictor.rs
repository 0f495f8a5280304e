//! What each kind of model must do to be applied.

use serde::{Deserialize, Serialize};

use crate::dataset::{Dataset, MAX_LENGTH, MIN_BASES, Member};
use crate::dna::Orthologue;
use crate::motif::Motif;
use crate::sites::module::ModuleSite;
use crate::{Error, Result};

/// A model that is ready for use. Its constructor checks everything that a damaged file could hold,
/// so that no method here panics.
pub trait Predictor: Sync {
    /// A verdict for each sequence, which does not depend on the others. It is called from many
    /// threads with some 64,000 letters at a time, and starts no threads itself.
    fn judge(&self, queries: &[Query]) -> Vec<Verdict>;

    /// The motifs that a verdict's sites index.
    fn motifs(&self) -> &[Motif];

    /// The names of the terms that a verdict's score is owed to.
    fn terms(&self) -> Vec<String>;

    /// The most bases that the sites of one term can span. Windows overlap by at least this much, up
    /// to three quarters of their width.
    fn reach(&self) -> usize;

    /// The kind of sequences that its scores and calls were made for.
    fn trained_on(&self) -> TrainedOn;

    /// False if a paper's own procedure made the model, with no error control.
    fn is_calibrated(&self) -> bool;

    /// Whether its paper takes q-values from a normal fit to the called records' scores, and not from controls.
    fn fits_a_normal(&self) -> bool {
        false
    }

    /// Whether a score rests on several sites lying close, so that moving them apart in a long sequence makes a control.
    fn scores_clusters(&self) -> bool {
        false
    }

    /// Whether it reads [`Query::ortholog`].
    fn uses_orthologs(&self) -> bool {
        false
    }
}

/// A sequence to judge.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    /// A record or a window of one, with at least [`MIN_BASES`] known bases.
    pub letters: &'a [u8],
    /// Another species, laid against the letters, if the user gave it and it aligns.
    pub ortholog: Option<&'a Orthologue>,
}

/// What a model says of one sequence.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Verdict {
    /// Finite, and higher for a sequence that is more like the foreground.
    pub score: f64,
    /// Whether the model takes it for one of the foreground's kind.
    pub called: bool,
    /// What the score is owed to, as (index into [`Predictor::terms`], amount).
    pub terms: Vec<(usize, f64)>,
    /// The sites of each module. Those that overlap are joined later, and they count only if it is called.
    pub modules: Vec<Vec<ModuleSite>>,
}

/// The sequences that a model was trained on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct TrainedOn {
    /// The foreground's median length, which is the width of a window.
    pub typical_length: usize,
    /// The length of the longest sequence of either set.
    pub longest: usize,
    /// Whether lower-case letters were hidden.
    pub mask_repeats: bool,
}

impl TrainedOn {
    /// For a data set.
    pub fn dataset(dataset: &Dataset, mask_repeats: bool) -> Self {
        let length = |member: &Member| member.sequence.letters.len();
        let longest = dataset.members().iter().map(length).max().unwrap_or(0);
        Self { longest, ..Self::lengths(dataset.foreground().iter().map(length), mask_repeats) }
    }

    /// For sequences of these lengths.
    pub fn lengths(lengths: impl IntoIterator<Item = usize>, mask_repeats: bool) -> Self {
        let mut lengths: Vec<usize> = lengths.into_iter().collect();
        lengths.sort_unstable();
        let at = |index: usize| lengths.get(index).map_or(MIN_BASES, |&length| length.max(MIN_BASES));
        Self {
            typical_length: at(lengths.len() / 2),
            longest: at(lengths.len().saturating_sub(1)),
            mask_repeats,
        }
    }

    /// The longest record that is judged whole. Any longer one would score high by its length alone.
    pub fn longest_whole(&self) -> usize {
        self.longest.max(2 * self.typical_length)
    }

    pub(super) fn validate(&self) -> Result<()> {
        if MIN_BASES <= self.typical_length
            && self.typical_length <= self.longest
            && self.longest <= MAX_LENGTH
        {
            return Ok(());
        }
        Err(Error::usage(format!(
            "typical_length and longest must be in that order, and from {MIN_BASES} to {MAX_LENGTH}"
        )))
    }
}
