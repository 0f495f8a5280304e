//! Applies the methods to one foreground.

use std::path::{Path, PathBuf};

use super::de_novo::{self, Joined};
use super::{Optional, Options, combined};
use crate::analysis::input::Foreground;
use crate::analysis::{self, InputOptions, discover, regress, signature};
use crate::dataset::{Balance, Comparison, Dataset, InputRow};
use crate::formats::json;
use crate::model::classifier::Training;
use crate::model::{Model, TrainedOn};
use crate::motif::{Library, LogOdds, Motif};
use crate::pairs::{self, Findings, Search};
use crate::report::folder::Folder;
use crate::report::results::{self, Analysis, Results};
use crate::report::setting::Setting;
use crate::report::{self, inputs, tracks, words};
use crate::sites::SiteTable;
use crate::{Error, Result};

/// The checked options of a run, and what all its foregrounds share.
pub(super) struct Methods<'a> {
    pub options: &'a Options,
    pub input: InputOptions,
    pub library: Library,
    pub weights: Vec<LogOdds>,
    /// Whether motifs are sought de novo.
    pub discovers: bool,
}

impl<'a> Methods<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let input = options.signature.widened(options.input.clone())?;
        options.signature.ladder(false)?;
        let regress::ValueOptions { values, column, log_ratio, reference, top_variable } = &options.values;
        let is_wanted = !column.is_empty() || *log_ratio || reference.is_some() || top_variable.is_some();
        if values.is_none() && (is_wanted || options.splines != Default::default()) {
            return Err(Error::usage("the options for explaining values need --values TABLE"));
        }
        let library = options.library.load()?;
        options.pairs.plan(&library)?;
        options.discover.known(&library)?;
        let weights = library.motifs().iter().map(|motif| motif.log_odds(&options.library.scoring)).collect();
        Ok(Self { options, input, library, weights, discovers: !options.skip.contains(&Optional::Discover) })
    }

    /// The files of one foreground.
    pub fn files(&self) -> Vec<PathBuf> {
        let of_method = |folder: &str, own: &[&str]| -> Vec<PathBuf> {
            own.iter().map(|name| Path::new(folder).join(name)).collect()
        };
        let common = [&["model.json"][..], &tracks::FILES].concat();
        let mut files = of_method(
            "",
            &[&report::classifier::tables::FILES[..], &results::FILES, &["inputs.tsv"], &common].concat(),
        );
        files.extend(of_method("pairs", &analysis::pairs::files(&self.options.pairs)));
        if !self.options.skip.contains(&Optional::Signature) {
            files.extend(of_method("signature", &[&report::signature::tables::FILES[..], &common].concat()));
        }
        if self.discovers {
            files.extend(of_method("discover", &discover::files()));
        }
        if self.options.values.values.is_some() {
            files.extend(of_method("regress", &regress::files()));
        }
        files
    }

    /// Explains the values, if there are any, over all genes of their table or else all sequences given.
    fn regress(
        &self,
        dataset: &Dataset,
        folder: &mut Folder,
        notices: &mut Vec<String>,
    ) -> Result<Option<Analysis>> {
        let Self { options, input, .. } = self;
        if options.values.values.is_none() {
            return Ok(None);
        }
        let are_genes = dataset.foreground()[0].origin.gene.is_some();
        let own = regress::Options {
            sequences: input.foreground.clone().filter(|_| !are_genes),
            more_sequences: input.background.clone().filter(|_| !are_genes),
            values: options.values.clone(),
            settings: options.splines.clone(),
            job: options.job.clone(),
            library: options.library.clone(),
            sets: input.choice.sets.clone(),
            source: input.source.clone(),
            ..Default::default()
        };
        let mut told = Vec::new();
        let (_, summary) = folder.within("regress", |folder| regress::analyse(&own, folder, &mut told))?;
        told.retain(|notice| !notices.contains(notice));
        notices.extend(told.iter().map(|notice| format!("for --values, {notice}")));
        Ok(Some(Analysis::Regress(Box::new(summary))))
    }

    /// The one scan that the methods share.
    pub fn scan(&self, letters: &[&[u8]]) -> Result<SiteTable> {
        SiteTable::scan(letters, &self.weights, &self.options.library.scoring, &pairs::LADDER)
    }

    /// Seeks motifs de novo, and lets those that match nothing known join the library.
    fn discover(
        &self,
        dataset: &Dataset,
        balance: &Balance,
        folder: &mut Folder,
        notices: &mut Vec<String>,
    ) -> Result<(Option<Analysis>, Option<Joined>)> {
        if !self.discovers || balance.obstacle().is_some() {
            return Ok((None, None));
        }
        let (library, seed, mask_repeats) =
            (&self.library, self.options.job.seed, self.input.source.mask_repeats);
        let sample = de_novo::sample(dataset, notices);
        let searched = sample.as_ref().unwrap_or(dataset);
        let given =
            discover::Given { dataset: searched, balance, library, mask_repeats, as_published: false, seed };
        let (model, summary) = folder
            .within("discover", |folder| discover::analyse(&self.options.discover, given, folder, notices))?;
        let found = model.predictor()?;
        let novel: Vec<&Motif> = summary.novel().map(|index| &found.motifs()[index]).collect();
        let joined = (!novel.is_empty()).then(|| de_novo::join(&novel, dataset, library, seed));
        let joined = joined.and_then(|joined| joined.map_err(|reason| notices.push(reason)).ok());
        notices.extend(joined.iter().map(|joined| joined.account.clone()));
        Ok((Some(Analysis::Discover(Box::new(summary))), joined))
    }

    /// The methods that test a library's motifs. They learn from the `tested` members of the `whole` data set.
    fn test(
        &self,
        training: Training,
        (whole, tested): (&Dataset, &[usize]),
        folder: &mut Folder,
        notices: &mut Vec<String>,
    ) -> Result<(Vec<Analysis>, Findings)> {
        let Training { dataset, library, weights, scoring, sites, trained_on, seed } = training;
        let (comparison, plan) = (&Comparison::of(dataset), &self.options.pairs.plan(library)?);
        let balance = &Balance::of(dataset, comparison);
        let search = Search { dataset, comparison, library, weights, sites, plan };
        let (findings, summary, modules) = folder.within("pairs", |folder| {
            analysis::pairs::analyse(search, scoring, balance.obstacle(), trained_on, folder, notices)
        })?;
        folder.write("pairs/model.json", |sink| json::write(sink, &Model::Pairs(modules)))?;
        let mut analyses = vec![Analysis::Pairs(Box::new(summary))];

        let is_comparable = balance.obstacle().is_none();
        let trained = if is_comparable { combined::train(training, &findings, plan) } else { None };
        let model = combined::write(training, trained, (whole, tested), self.library.motifs().len(), folder)?;
        analyses.extend(is_comparable.then(|| Analysis::Combined(Box::new(model))));

        if !self.options.skip.contains(&Optional::Signature) && is_comparable {
            let (source, sites, as_published) = (&self.input.source, Some(sites), false);
            let given = signature::Given {
                dataset,
                balance,
                source,
                library,
                scoring: &scoring,
                sites,
                as_published,
                seed,
            };
            let (_, summary) = folder.within("signature", |folder| {
                signature::analyse(&self.options.signature, given, folder, notices)
            })?;
            analyses.push(Analysis::Signature(Box::new(summary)));
        }
        Ok((analyses, findings))
    }

    /// Writes all results of a foreground, whose `sites` come from [`scan`](Self::scan).
    pub fn apply(
        &self,
        Foreground { titles, dataset: whole, .. }: &Foreground,
        mut sites: SiteTable,
        folder: &mut Folder,
        notices: &mut Vec<String>,
    ) -> Result<(Results, Findings)> {
        let (scoring, seed) = (self.options.library.scoring, self.options.job.seed);
        notices.extend_from_slice(&whole.notices);
        notices.extend(analysis::pairs::siteless_notice(&self.library, &sites, pairs::LADDER[0]));
        let balance = Balance::of(whole, &Comparison::of(whole));
        // These go first because they read files, which may be at fault.
        let values = self.regress(whole, folder, notices)?;
        let (discovery, joined) = self.discover(whole, &balance, folder, notices)?;

        let mut setting = Setting::of(titles.clone(), whole, balance, &self.library);
        let (mut weights, mut rest, mut tested) =
            (self.weights.clone(), None, Vec::from_iter(0..whole.members().len()));
        if let Some(joined) = &joined {
            let known = weights.len();
            weights.extend(joined.library.motifs()[known..].iter().map(|motif| motif.log_odds(&scoring)));
            sites.append(pairs::scan(whole, &weights[known..], &scoring)?);
            (sites, rest, tested) =
                (sites.select(&joined.rest), Some(whole.subset(&joined.rest)), joined.rest.clone());
            setting.joined = Some(words::clipped(&joined.account, 600));
        }
        let training = Training {
            dataset: rest.as_ref().unwrap_or(whole),
            library: joined.as_ref().map_or(&self.library, |joined| &joined.library),
            weights: &weights,
            scoring,
            sites: &sites,
            trained_on: TrainedOn::dataset(whole, self.input.source.mask_repeats),
            seed,
        };
        let (mut analyses, findings) = self.test(training, (whole, &tested), folder, notices)?;
        analyses.extend(discovery.into_iter().chain(values));

        folder.write("inputs.tsv", |sink| inputs::write_table(sink, &noted(&whole.inputs, &tested)))?;
        let results = Results::new(setting, analyses, notices);
        results.write(folder)?;
        Ok((results, findings))
    }
}

/// The input's rows, with a note on each that is used but is not among the `tested` members.
fn noted(inputs: &[InputRow], tested: &[usize]) -> Vec<InputRow> {
    let mut rows = inputs.to_vec();
    for (member, row) in rows.iter_mut().filter(|row| row.used).enumerate() {
        if tested.binary_search(&member).is_err() {
            let earlier = row.note.take().map(|note| note + "; ").unwrap_or_default();
            row.note = Some(earlier + "set aside to learn de novo motifs");
        }
    }
    rows
}
