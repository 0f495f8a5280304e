//! Several foregrounds, read with one opening of the genome.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{ChoiceOptions, Controls, Gathered, InputOptions};
use crate::dataset::{Background, BackgroundKind, Dataset, Record, Shared};
use crate::formats::gene_sets::GeneSets;
use crate::formats::text::stem;
use crate::formats::values::ValueTable;
use crate::runtime::Progress;
use crate::{Error, Result};

/// The value of `--tissue` or `--gene-set` that takes each in turn.
const ALL: &str = "all";
const MAX_FOREGROUNDS: usize = 500;
/// All data sets are in memory at once.
const MAX_TOTAL_BASES: usize = 4_000_000_000;

/// One of the foregrounds of a run.
pub(in crate::analysis) struct Foreground {
    /// What tells it from the others.
    pub name: String,
    /// What its report calls it and its background.
    pub titles: [Option<String>; 2],
    pub dataset: Dataset,
}

fn is_all(names: &[String]) -> bool {
    matches!(names, [only] if only.eq_ignore_ascii_case(ALL))
}

impl InputOptions {
    /// The name and the options of each foreground. `more` are further foreground files.
    fn each(&self, more: &[PathBuf]) -> Result<Vec<(String, Self)>> {
        let ChoiceOptions { gene_set, sets, tissue, expression, .. } = &self.choice;
        let chosen = |name: String, choice: ChoiceOptions| (name, Self { choice, ..self.clone() });
        let or_foreground = |own: &Option<PathBuf>| own.clone().or(self.foreground.clone());
        if !more.is_empty() {
            if !gene_set.is_empty() || !tissue.is_empty() {
                return Err(Error::usage(
                    "--gene-set and --tissue choose from one foreground file, not from several",
                ));
            }
            let files: Vec<&PathBuf> = self.foreground.iter().chain(more).collect();
            let own = |&path: &&PathBuf| {
                let is_distinct = files.iter().filter(|other| stem(other) == stem(path)).count() == 1;
                let name = if is_distinct { stem(path) } else { path.display().to_string() };
                (name, Self { foreground: Some(path.clone()), ..self.clone() })
            };
            return Ok(files.iter().map(own).collect());
        }
        let tissues = match or_foreground(expression).filter(|_| is_all(tissue)) {
            Some(path) => {
                ValueTable::read(&path)?.select(&[])?.iter().map(|column| column.name.clone()).collect()
            }
            None => tissue.clone(),
        };
        let terms = match or_foreground(&sets.gene_sets).filter(|_| is_all(gene_set)) {
            Some(path) => {
                GeneSets::read(&path, sets.ontology.as_deref())?.sets.into_iter().map(|set| set.id).collect()
            }
            None => gene_set.clone(),
        };
        let choice = || self.choice.clone();
        Ok(match (&tissues[..], &terms[..]) {
            ([_, ..], []) => tissues
                .into_iter()
                .map(|own| chosen(own.clone(), ChoiceOptions { tissue: vec![own], ..choice() }))
                .collect(),
            ([], [_, ..]) => terms
                .into_iter()
                .map(|own| chosen(own.clone(), ChoiceOptions { gene_set: vec![own], ..choice() }))
                .collect(),
            _ => vec![(String::new(), self.clone())],
        })
    }

    /// Loads every foreground, so that a fault in the last is told before the first is analysed. With
    /// `against_others`, the background of each is all the rest.
    pub(in crate::analysis) fn load_each(
        &self,
        more: &[PathBuf],
        against_others: bool,
        seed: u64,
        notices: &mut Vec<String>,
    ) -> Result<Vec<Foreground>> {
        let mut each = self.each(more)?;
        self.check_each(&each, against_others)?;
        let is_several = each.len() > 1;
        let named = |name: &str, error: Error| {
            if is_several && error.is_users_to_fix() {
                Error::usage(format!("foreground {name}: {error}"))
            } else {
                error
            }
        };
        // Whoever asks for all of a file cannot know that one of its sets has no sequence.
        let may_skip = is_all(&self.choice.tissue) || is_all(&self.choice.gene_set);
        let (mut reference, mut gathered, mut skipped) = (None, Vec::new(), Vec::new());
        let (progress, mut bases) = (Progress::new("Reading foregrounds", each.len()), 0);
        for (name, input) in &mut each {
            if against_others {
                input.controls.controls = Some(Controls::Shuffles);
            }
            match input.gather(seed, Shared::LeaveOut, &mut reference) {
                Ok(own) => {
                    bases += own.bases();
                    gathered.push((name.clone(), input.titles(), own));
                }
                Err(error) if may_skip && error.is_users_to_fix() => skipped.push(named(name, error)),
                Err(error) => return Err(named(name, error)),
            }
            check_total(bases)?;
            progress.advance(1);
        }
        if against_others {
            check_total(bases * gathered.len())?;
            let all: Vec<Vec<Record>> = gathered.iter().map(|(.., own)| own.foreground.clone()).collect();
            for (index, (.., own)) in gathered.iter_mut().enumerate() {
                let others =
                    all.iter().enumerate().filter(|&(other, _)| other != index).flat_map(|(_, all)| all);
                let others = others.filter(|record| record.sequence.is_ok()).cloned().collect();
                own.background = Background::Built(BackgroundKind::OtherForegrounds, others);
            }
        }
        let build = |(name, titles, own): (String, _, Gathered)| {
            let dataset = own.build(Shared::LeaveOut, Dataset::new).map_err(|error| named(&name, error))?;
            Ok(Foreground { name, titles, dataset })
        };
        let mut foregrounds = Vec::new();
        for built in gathered.into_par_iter().map(build).collect::<Vec<_>>() {
            match built {
                Ok(foreground) => foregrounds.push(foreground),
                Err(error) if may_skip => skipped.push(error),
                Err(error) => return Err(error),
            }
        }
        if foregrounds.is_empty() {
            return Err(skipped.swap_remove(0));
        }
        notices.extend(skipped.iter().map(|error| format!("left out {error}")));
        Ok(foregrounds)
    }

    fn check_each(&self, each: &[(String, Self)], against_others: bool) -> Result<()> {
        let controls = &self.controls;
        let is_pipe = |path: &&Path| {
            *path == "-" || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
        };
        let is_chosen = !self.choice.tissue.is_empty() || !self.choice.gene_set.is_empty();
        let read_again = self.choice.files().into_iter().chain(self.background.as_deref());
        let mut read_again = read_again.chain(self.foreground.as_deref().filter(|_| is_chosen));
        let twice =
            (1..each.len()).find(|&index| each[..index].iter().any(|(name, _)| *name == each[index].0));
        let fault = if each.len() > MAX_FOREGROUNDS {
            format!("there are {} foregrounds, and the limit is {MAX_FOREGROUNDS}", each.len())
        } else if let Some(index) = twice {
            format!("the foreground {} is given twice", each[index].0)
        } else if against_others && each.len() < 2 {
            "--against-others needs several foregrounds".to_owned()
        } else if against_others
            && (self.background.is_some() || controls.controls.is_some() || controls.ratio.is_some())
        {
            "--against-others takes the place of --background, --controls and --ratio".to_owned()
        } else if let Some(pipe) = read_again.find(is_pipe).filter(|_| each.len() > 1) {
            format!(
                "{} is read once for each foreground, so it must be a file and not a pipe",
                pipe.display()
            )
        } else {
            return Ok(());
        };
        Err(Error::usage(fault))
    }
}

impl Gathered {
    fn bases(&self) -> usize {
        let background = match &self.background {
            Background::Given(records) | Background::Built(_, records) => &records[..],
            _ => &[],
        };
        let sequences = self.foreground.iter().chain(background).flat_map(|record| &record.sequence);
        sequences.map(|sequence| sequence.letters.len()).sum()
    }
}

fn check_total(bases: usize) -> Result<()> {
    if bases > MAX_TOTAL_BASES {
        return Err(Error::usage(format!(
            "the foregrounds and their backgrounds hold more than the limit of {MAX_TOTAL_BASES} bases; take fewer in one run"
        )));
    }
    Ok(())
}
