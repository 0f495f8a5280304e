//! All that the report shows of a prediction, as plain data.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Applied, Compared};
use crate::Result;
use crate::formats::json;
use crate::genome::Position;
use crate::model::{Prediction, RankedModule};
use crate::report::folder::Folder;
use crate::report::locus::LocusView;
use crate::report::{results, words};
use crate::stats::ALPHA;

const MAX_ROWS: usize = 200;
const MAX_VIEWS: usize = 5;
/// The bases that a view shows on each side of a module.
const MARGIN: usize = 20;

/// A model's findings in other sequences.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub(super) version: String,
    pub(super) title: String,
    pub(super) method: String,
    pub(super) is_calibrated: bool,
    pub(super) motifs: usize,
    pub(super) compared: Compared,
    pub(super) records: usize,
    pub(super) called: usize,
    pub(super) bases: usize,
    /// The width of a window, if any record was cut into them.
    pub(super) window: Option<usize>,
    pub(super) windows: (u64, u64),
    pub(super) control_windows: (u64, u64),
    pub(super) unmatched: f64,
    pub(super) module_count: usize,
    /// Those with a q-value of at most [`ALPHA`].
    pub(super) reliable: usize,
    pub(super) modules: Vec<ModuleRow>,
    pub(super) views: Vec<LocusView>,
    pub(super) positions: Vec<Tally>,
    pub(super) gene_count: usize,
    pub(super) genes: Vec<Tally>,
    /// What the user should know about the input.
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct ModuleRow {
    pub name: String,
    pub place: String,
    pub gene: String,
    pub sites: usize,
    pub score: f64,
    pub q_value: f64,
}

/// The modules of one gene, or of one kind of position.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub name: String,
    pub modules: usize,
    pub reliable: usize,
    pub best_score: f64,
}

/// How `results.json` holds one.
#[derive(Serialize, Deserialize)]
struct Saved<T> {
    prediction: Option<T>,
}

impl Summary {
    /// Saves the data and the page, and returns the answer for a terminal.
    pub fn write(&self, folder: &mut Folder) -> Result<String> {
        folder.write(results::DATA, |sink| json::write(sink, &Saved { prediction: Some(self) }))?;
        folder.write(results::PAGE, |sink| self.write_page(sink))?;
        Ok(self.for_terminal())
    }

    /// The saved results of a run, if that was a prediction.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        json::read(path, "the results of a run").map(|saved: Saved<Self>| saved.prediction)
    }

    /// Sums up a prediction.
    pub fn of(prediction: &Prediction, applied: Applied, notices: &[String]) -> Self {
        let (motifs, records) =
            (applied.predictor.motifs(), || prediction.records.values().map(|(record, _)| record));
        let name = |module: &RankedModule| {
            words::name(&super::name(module.found.sites().map(|site| site.motif), motifs))
        };
        let place = |module: &RankedModule| {
            let (record, locus) = (&prediction.record_of(module).sequence.name, prediction.locus_of(module));
            let is_named = !record.starts_with(&locus.chromosome);
            words::name(&if is_named { format!("{locus} in {record}") } else { locus.to_string() })
        };
        let row = |module: &RankedModule| ModuleRow {
            name: name(module),
            place: place(module),
            gene: (applied.surroundings(prediction, module).and_then(|found| found.nearest))
                .map(|(gene, _)| words::name(&gene.name))
                .unwrap_or_default(),
            sites: module.found.sites().len(),
            score: module.found.score.value(),
            q_value: module.q_value,
        };
        let view = |module: &RankedModule| {
            let (record, span) = (prediction.record_of(module), &module.found.span);
            let shown = span.start.saturating_sub(MARGIN)..record.length.min(span.end + MARGIN);
            let modules = [(span.clone(), module.found.sites().collect())];
            LocusView::of(&record.sequence, shown, &modules, motifs, format!("Score {}", module.found.score))
        };

        let (mut positions, mut genes) = (BTreeMap::<Position, Tally>::new(), BTreeMap::<&str, Tally>::new());
        for module in &prediction.modules {
            let Some(found) = applied.surroundings(prediction, module) else { continue };
            // Modules come best first.
            let new = |name: &str| Tally {
                name: words::name(name),
                modules: 0,
                reliable: 0,
                best_score: module.found.score.value(),
            };
            let position =
                positions.entry(found.position).or_insert_with(|| new(&found.position.to_string()));
            let gene =
                found.nearest.map(|(gene, _)| genes.entry(&gene.name).or_insert_with(|| new(&gene.name)));
            for tally in [position].into_iter().chain(gene) {
                tally.modules += 1;
                tally.reliable += usize::from(module.q_value <= ALPHA);
            }
        }
        let (gene_count, mut genes) = (genes.len(), genes.into_values().collect::<Vec<_>>());
        genes.sort_by(|one, other| other.best_score.total_cmp(&one.best_score));
        genes.truncate(MAX_ROWS);
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            title: words::name(applied.title),
            method: applied.method.to_owned(),
            is_calibrated: applied.predictor.is_calibrated(),
            motifs: motifs.len(),
            compared: applied.compared,
            records: prediction.records.len(),
            called: records().filter(|record| record.called).count(),
            bases: records().map(|record| record.length).sum(),
            window: records()
                .any(|record| !record.is_whole)
                .then(|| applied.predictor.trained_on().typical_length),
            windows: prediction.windows,
            control_windows: prediction.control_windows,
            unmatched: prediction.unmatched,
            module_count: prediction.modules.len(),
            reliable: prediction.modules.iter().filter(|module| module.q_value <= ALPHA).count(),
            modules: prediction.modules.iter().take(MAX_ROWS).map(row).collect(),
            views: prediction.modules.iter().take(MAX_VIEWS).map(view).collect(),
            positions: positions.into_values().collect(),
            gene_count,
            genes,
            notices: results::fit_notices(notices),
        }
    }
}
