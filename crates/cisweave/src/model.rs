//! What an analysis learned, and how it is applied to other sequences.
//!
//! Each kind of [`Model`] gives a [`Predictor`], which judges sequences about as long as those that it
//! was trained on. The rest is the same for all kinds: a [`Surveyor`] streams records through it, in
//! windows if they are long and beside their shuffles, and a [`Prediction`] ranks what was found.

pub mod classifier;
pub mod evaluation;
mod false_discovery;
mod module_set;
mod pieces;
mod prediction;
mod predictor;
mod rearrangement;
mod sampled;
mod share;
mod spline_model;
mod survey;
mod surveyor;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use self::module_set::{ModuleSet, WeightedModule};
pub use self::pieces::Source;
pub use self::prediction::{Prediction, RankedModule};
pub use self::predictor::{Predictor, Query, TrainedOn, Verdict};
pub use self::sampled::{SampledModel, scored};
pub use self::share::Share;
pub use self::spline_model::{ConditionModel, SplineModel};
pub use self::survey::{Best, Candidate, Judged, Points, Survey};
pub use self::surveyor::{Null, Surveyor};
use crate::formats::json;
use crate::{Error, Result};

/// The content of `model.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Model {
    /// From `pairs`.
    Pairs(ModuleSet),
    /// Modules of sites that the user gave. No other sequence has those, so it cannot be applied.
    GivenSites(ModuleSet),
    /// From `signature`.
    Signature(ModuleSet),
    /// From `discover`.
    Discover(SampledModel),
    /// From `regress`.
    Regress(SplineModel),
    /// From `run`.
    Combined(classifier::Classifier),
}

const NOT_APPLICABLE: &str =
    "this model is of sites from --sites, which other sequence does not have; learn one by scanning";

impl Model {
    /// Reads a saved model, and checks that it can be applied.
    pub fn read(path: &Path) -> Result<Self> {
        let model: Self = json::read(path, "a model")?;
        if matches!(model, Self::GivenSites(_)) {
            return Err(Error::in_file(path, NOT_APPLICABLE));
        }
        let fault = match &model {
            Self::Regress(splines) if splines.trained_on.is_none() => splines.applied().err(),
            _ => model.predictor().err(),
        };
        fault.map_or(Ok(model), |fault| Err(Error::in_file(path, format!("this model is damaged: {fault}"))))
    }

    /// The command that made it.
    pub fn method(&self) -> String {
        serde_json::to_value(self).unwrap_or_default()["method"].as_str().unwrap_or_default().to_owned()
    }

    /// The model made ready for use. Fails if its parts do not fit each other.
    pub fn predictor(&self) -> Result<Box<dyn Predictor + '_>> {
        let predictor: Box<dyn Predictor> = match self {
            Self::Pairs(set) | Self::Signature(set) => Box::new(set.predictor()?),
            Self::Discover(model) => Box::new(model.predictor()?),
            Self::GivenSites(_) => return Err(Error::usage(NOT_APPLICABLE)),
            Self::Regress(model) => Box::new(model.predictor()?),
            Self::Combined(classifier) => Box::new(classifier.predictor()?),
        };
        predictor.trained_on().validate()?;
        Ok(predictor)
    }
}
