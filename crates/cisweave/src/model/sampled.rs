//! The model of `discover`: motifs, and how they make modules in the foreground and in the background.

use std::f64::consts::LN_10;

use serde::{Deserialize, Serialize};

use super::{Predictor, Query, TrainedOn, Verdict};
use crate::dataset::{Dataset, MAX_LENGTH};
use crate::motif::{LogOdds, Motif, Scoring};
use crate::sampler::{Findings, Fitted, FoundMotif, FoundSite, MAX_GAP, Scorer};
use crate::sites::module::ModuleSite;
use crate::{Error, Result};

/// A Bayes factor allows for length, so records up to this many times the usual length are judged whole.
const WHOLE: usize = 4;

/// A sequence's score is the decimal logarithm of its Bayes factor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SampledModel {
    /// Whether any of its motifs is reliable.
    pub calibrated: bool,
    /// The sequences that it was trained on.
    pub trained_on: TrainedOn,
    /// The motifs' counts, which give a site its score in bits.
    pub motifs: Vec<Motif>,
    /// The probabilities.
    #[serde(flatten)]
    pub fitted: Fitted,
}

impl SampledModel {
    /// The model that a run on this data set found.
    pub fn new(findings: &Findings, dataset: &Dataset, mask_repeats: bool) -> Self {
        let mut trained_on = TrainedOn::dataset(dataset, mask_repeats);
        trained_on.longest = trained_on.longest.max(WHOLE * trained_on.typical_length).min(MAX_LENGTH);
        let motifs = findings.motifs.iter().map(|found| found.motif.clone()).collect();
        let calibrated = findings.motifs.iter().any(FoundMotif::is_reliable);
        Self { calibrated, trained_on, motifs, fitted: findings.fitted.clone() }
    }

    /// Each motif's weights.
    pub fn weights(&self) -> Vec<LogOdds> {
        self.motifs.iter().map(|motif| motif.log_odds(&Scoring::default())).collect()
    }

    pub(super) fn predictor(&self) -> Result<impl Predictor> {
        let fits = self.motifs.iter().map(Motif::width).eq(self.fitted.columns.iter().map(Vec::len));
        let scorer = self.fitted.scorer().filter(|_| fits);
        let scorer = scorer
            .ok_or_else(|| Error::usage("its probabilities are out of range, or do not fit its motifs"))?;
        Ok(Ready { model: self, scorer, weights: self.weights() })
    }
}

/// Sites of a sequence with these letters, each with its score in bits.
pub fn scored(sites: &[FoundSite], letters: &[u8], weights: &[LogOdds]) -> Vec<ModuleSite> {
    let scored = |FoundSite { motif, span, strand, .. }: &FoundSite| {
        let score = weights[*motif].score(&letters[span.clone()], *strand).unwrap_or_default();
        ModuleSite { motif: *motif, span: span.clone(), strand: *strand, score }
    };
    sites.iter().map(scored).collect()
}

struct Ready<'a> {
    model: &'a SampledModel,
    scorer: Scorer<'a>,
    weights: Vec<LogOdds>,
}

impl Predictor for Ready<'_> {
    fn judge(&self, queries: &[Query]) -> Vec<Verdict> {
        let judge = |query: &Query| {
            let judgement = self.scorer.judge(query.letters, query.ortholog);
            Verdict {
                score: judgement.ln_bayes_factor / LN_10,
                called: judgement.is_called(),
                terms: Vec::new(),
                modules: judgement
                    .modules()
                    .map(|sites| scored(sites, query.letters, &self.weights))
                    .collect(),
            }
        };
        queries.iter().map(judge).collect()
    }

    fn motifs(&self) -> &[Motif] {
        &self.model.motifs
    }

    fn terms(&self) -> Vec<String> {
        Vec::new()
    }

    fn reach(&self) -> usize {
        let widest = self.model.motifs.iter().map(Motif::width).max().unwrap_or(0);
        (self.model.fitted.positive.sites.len() - 1) * (widest + MAX_GAP / 2)
    }

    fn trained_on(&self) -> TrainedOn {
        self.model.trained_on
    }

    fn is_calibrated(&self) -> bool {
        self.model.calibrated
    }

    fn fits_a_normal(&self) -> bool {
        self.model.fitted.as_published
    }

    fn scores_clusters(&self) -> bool {
        self.model.fitted.positive.is_clustered
    }

    fn uses_orthologs(&self) -> bool {
        self.model.fitted.is_paired
    }
}
