//! Fits the combined model, and the same model without each fold in turn.
//!
//! All that depends on labels is done again without the fold: the search for pairs, the priors and the fit.

use rayon::prelude::*;

use super::assessment::{Assessment, Stage};
use super::features::{self, TRAITS};
use super::sample::{FOLDS, Sample};
use super::table::Table;
use super::{Classifier, PairTerm, SiteTerm, TraitTerm, WordTerm};
use crate::dataset::Dataset;
use crate::model::TrainedOn;
use crate::motif::{Library, LogOdds, Scoring};
use crate::sites::SiteTable;
use crate::sites::module::Module;
use crate::stats::logistic::Outcomes;
use crate::stats::ridge::{self, Solution, Task};

/// The penalties that are tried, each as the spread of scores that the prior expects of motifs and words.
const SPREADS: [f64; 6] = [0.1, 0.3, 0.7, 1.4, 2.8, 6.0];
/// The words' share of that spread, against 1 for the motifs.
const WORD_SHARE: f64 = 0.7;
/// Prior deviations. Composition's is wide, so that no motif gets the credit for it.
const INTERCEPT: f64 = 10.0;
const COMPOSITION: f64 = 2.0;
const PAIR: f64 = 0.7;
/// The most pairs in a model.
const MAX_PAIRS: usize = 20;

/// What to learn from.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    /// The sequences.
    pub dataset: &'a Dataset,
    /// The motifs.
    pub library: &'a Library,
    /// Their weights.
    pub weights: &'a [LogOdds],
    /// How those were made.
    pub scoring: Scoring,
    /// Their sites in the data set.
    pub sites: &'a SiteTable,
    /// What the saved model should say of its sequences.
    pub trained_on: TrainedOn,
    /// The seed of the folds.
    pub seed: u64,
}

/// A model, and how it did on sequences that it had not seen.
#[derive(Debug, Clone)]
pub struct Trained {
    /// The model, fitted to all folds.
    pub classifier: Classifier,
    /// Its test.
    pub assessment: Assessment,
    /// For each member of the data set that was learned from, its score when its fold was held out.
    pub held_out: Vec<Option<f64>>,
}

/// One fold's view of the table, or with index [`FOLDS`] that of the final model.
struct View<'a> {
    table: &'a Table,
    outcomes: Outcomes,
    /// The columns of its own pairs.
    pairs: Vec<usize>,
    /// The prior deviations of motifs and words, for a spread of 1.
    shape: Vec<f64>,
}

impl Training<'_> {
    /// Trains, unless the sets are too small. `significant` are the data set's pairs, best first. If there
    /// are any, `search` is asked for those that some of its members give alone.
    pub fn run(
        &self,
        significant: &[Module],
        search: impl Fn(&[usize]) -> Vec<Module> + Sync,
    ) -> Option<Trained> {
        let sample = Sample::draw(self.dataset, self.seed)?;
        let pairs_of = |fold: usize| {
            let is_asked = fold < FOLDS && !significant.is_empty();
            let mut found =
                if is_asked { search(&sample.members_without(fold)) } else { significant.to_vec() };
            found.truncate(MAX_PAIRS);
            found
        };
        let pairs: Vec<Vec<Module>> = (0..=FOLDS).into_par_iter().map(pairs_of).collect();
        let table = Table::new(self, &sample, &pairs.concat());
        let mut columns = table.pairs.clone();
        let view = |(fold, own): (usize, &Vec<Module>)| View {
            table: &table,
            outcomes: sample.without(fold),
            pairs: columns.by_ref().take(own.len()).collect(),
            shape: vec![0.0; table.columns()],
        };
        let mut views: Vec<View> = pairs.iter().enumerate().map(view).collect();

        let plain: Vec<_> = views.iter().map(|view| view.task(Stage::Composition, 0.0)).collect();
        let plain = ridge::solve(&table.matrix, &plain);
        let residuals: Vec<&[f64]> = plain.iter().map(|solution| &solution.residuals[..]).collect();
        for (view, slopes) in views.iter_mut().zip(table.matrix.transposed_times(&residuals)) {
            view.shape = shape(&table, &slopes);
        }

        let (folds, whole) = (&views[..FOLDS], &views[FOLDS]);
        let held_out = |solutions: &[Solution]| -> Vec<f64> {
            sample.folds.iter().enumerate().map(|(row, &fold)| solutions[fold].scores[row]).collect()
        };
        let in_folds = |stage, spread| folds.iter().map(move |view| view.task(stage, spread));
        let tasks: Vec<_> = SPREADS.into_iter().flat_map(|spread| in_folds(Stage::Words, spread)).collect();
        let mut tried: Vec<Vec<f64>> =
            ridge::solve(&table.matrix, &tasks).chunks(FOLDS).map(held_out).collect();
        let best = likeliest(&sample.outcomes, &tried);

        let simpler = &[Stage::Motifs, Stage::Pairs][..if significant.is_empty() { 1 } else { 2 }];
        let tasks = simpler.iter().flat_map(|&stage| in_folds(stage, SPREADS[best]));
        let tasks: Vec<_> = tasks.chain([whole.task(Stage::Words, SPREADS[best])]).collect();
        let solutions = ridge::solve(&table.matrix, &tasks);
        let mut stages = vec![(Stage::Composition, held_out(&plain))];
        stages.extend(simpler.iter().copied().zip(solutions.chunks_exact(FOLDS).map(held_out)));
        stages.push((Stage::Words, tried.swap_remove(best)));
        let assessment = Assessment::new(&sample, &stages, SPREADS[best], SPREADS.len());

        let mut held_out = vec![None; self.dataset.members().len()];
        let scores = &stages[stages.len() - 1].1;
        sample.members.iter().zip(scores).for_each(|(&index, &score)| held_out[index] = Some(score));
        let mut classifier =
            self.classifier(whole, significant, &solutions[solutions.len() - 1].coefficients);
        classifier.threshold = assessment.p_value.is_significant().then_some(assessment.threshold);
        Some(Trained { classifier, assessment, held_out })
    }

    fn classifier(
        &self,
        View { table, pairs, .. }: &View,
        significant: &[Module],
        coefficients: &[f64],
    ) -> Classifier {
        let term = |column: usize| table.term(coefficients, column);
        let of_trait = |(index, column): (usize, usize)| TraitTerm {
            kind: TRAITS[index],
            range: table.ranges[index],
            term: term(column),
        };
        let of_motif = |(motif, column): (usize, usize)| SiteTerm {
            family: self.library.family_of(motif),
            thresholds: self.sites.thresholds(motif).to_vec(),
            term: term(column),
        };
        let of_word = |(word, column)| WordTerm { word: features::word(word), term: term(column) };
        let of_pair = |(&module, &column): (&Module, &usize)| PairTerm { module, term: term(column) };
        Classifier {
            baseline: table.baseline(coefficients),
            composition: table.traits.clone().enumerate().map(of_trait).collect(),
            pairs: significant.iter().zip(pairs).map(of_pair).collect(),
            words: table.words.clone().enumerate().map(of_word).collect(),
            families: self.library.families().iter().map(|family| family.name.clone()).collect(),
            sites: table.motifs.clone().enumerate().map(of_motif).collect(),
            motifs: self.library.motifs().to_vec(),
            ..Classifier::empty(self.trained_on, self.scoring)
        }
    }
}

impl View<'_> {
    /// The regression on the parts up to a stage.
    fn task(&self, stage: Stage, spread: f64) -> Task<'_> {
        let Table { traits, motifs, words, .. } = self.table;
        let mut deviations = vec![0.0; self.table.columns()];
        deviations[0] = INTERCEPT;
        deviations[traits.clone()].fill(COMPOSITION);
        for (columns, from) in [(motifs, Stage::Motifs), (words, Stage::Words)] {
            let columns = columns.clone().filter(|_| stage >= from);
            columns.for_each(|column| deviations[column] = spread * self.shape[column]);
        }
        self.pairs.iter().filter(|_| stage >= Stage::Pairs).for_each(|&column| deviations[column] = PAIR);
        Task { outcomes: &self.outcomes, deviations }
    }
}

/// Prior deviations under which motifs and words together spread the scores by 1. A column that goes
/// with what composition leaves unexplained gets a somewhat wider one, since few motifs matter.
fn shape(table: &Table, slopes: &[f64]) -> Vec<f64> {
    const TINY: f64 = 1e-9;
    let (squares, all) = (&table.matrix.squares, table.motifs.start..table.words.end);
    let evidence = |column: usize| slopes[column] * slopes[column] / (squares[column] + TINY);
    let usual = all.clone().map(evidence).sum::<f64>() / all.len() as f64 + TINY;
    let mut shape = vec![0.0; table.columns()];
    for (columns, share) in [(&table.motifs, 1.0), (&table.words, WORD_SHARE)] {
        let size = (squares[columns.clone()].iter().sum::<f64>() + TINY).sqrt();
        for column in columns.clone().filter(|&column| squares[column] > TINY) {
            shape[column] = share / size * (evidence(column) / usual + 0.3).sqrt().sqrt();
        }
    }
    // The intercept's sum of squares is the number of rows.
    let variance =
        all.map(|column| shape[column] * shape[column] * squares[column]).sum::<f64>() / squares[0];
    shape.iter().map(|deviation| deviation / (variance + TINY * TINY).sqrt()).collect()
}

/// Which of several sets of held-out scores makes the labels likeliest. The first wins a tie.
fn likeliest(outcomes: &Outcomes, tried: &[Vec<f64>]) -> usize {
    let base_rate = ridge::base_rate(outcomes);
    let loss = |scores: &Vec<f64>| {
        -ridge::likelihood(outcomes, &scores.iter().map(|score| score + base_rate).collect::<Vec<_>>())
            .objective
    };
    let losses = tried.iter().map(loss).enumerate();
    losses.min_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(index, _)| index)
}
