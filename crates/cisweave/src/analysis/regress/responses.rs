//! Turns the columns of a value table into responses, and chooses the rows to fit.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::rows::{MAX_VALUE, Rows};
use crate::formats::values::{Column, ValueTable};
use crate::{Error, Result};

const HEADING: &str = "Values";
/// A condition needs this many unrelated rows with a value.
const MIN_ROWS: usize = 40;
const MAX_CONDITIONS: usize = 1000;
/// Values that are never negative and have more skewness than this are probably not on a log scale.
const SKEWED: f64 = 4.0;

/// The values to explain.
#[derive(Debug, Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default)]
pub struct ValueOptions {
    /// A table with a row for each gene or sequence and a column for each condition: TSV, CSV or xlsx
    #[arg(long, value_name = "TABLE", help_heading = HEADING)]
    pub values: Option<PathBuf>,
    /// A condition to model; give it again for more [default: every column of numbers]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub column: Vec<String>,
    /// Model log2((value + 1) / (reference + 1)), where the reference is the row's mean over all columns
    #[arg(long, help_heading = HEADING)]
    pub log_ratio: bool,
    /// Model the log ratio to this column
    #[arg(long, value_name = "COLUMN", help_heading = HEADING)]
    pub reference: Option<String>,
    /// Fit only the N rows that vary most over all columns, with a log ratio on a log scale
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub top_variable: Option<NonZeroUsize>,
}

impl ValueOptions {
    /// The columns that these options name.
    pub(super) fn named<'a>(&self, table: &'a ValueTable) -> Result<Vec<&'a Column>> {
        self.column.iter().chain(&self.reference).map(|name| table.column(name)).collect()
    }

    fn takes_logs(&self) -> bool {
        self.log_ratio || self.reference.is_some()
    }

    /// The columns that can be compared. A table of results, such as DESeq2's, has others of every kind.
    fn comparable<'a>(&self, table: &'a ValueTable) -> Result<Vec<&'a Column>> {
        let needs_all = self.top_variable.is_some() || self.log_ratio && self.reference.is_none();
        let mut columns = match (needs_all, self.column.is_empty()) {
            (true, _) => table.conditions(if self.top_variable.is_some() {
                "--top-variable"
            } else {
                "--log-ratio"
            })?,
            (false, true) => table.select(&[])?,
            (false, false) => self.named(table)?,
        };
        let mut seen = rustc_hash::FxHashSet::default();
        columns.retain(|column| seen.insert(&column.name));
        if needs_all && columns.len() < 2 {
            return Err(Error::usage(
                "--log-ratio and --top-variable compare columns, and the table has only one",
            ));
        }
        for column in &columns {
            if self.takes_logs() && column.values.iter().any(|&value| value < 0.0) {
                let name = &column.name;
                return Err(Error::usage(format!(
                    "column {name} has negative values, so it seems to hold logarithms already; leave out --log-ratio and --reference"
                )));
            } else if column.values.iter().any(|value| value.abs() > MAX_VALUE) {
                return Err(Error::usage(format!(
                    "column {} has a value beyond the limit of ±{MAX_VALUE:e}",
                    column.name
                )));
            }
        }
        Ok(columns)
    }
}

/// A name, and a value or NaN for every row.
type Named = (String, Vec<f64>);

pub(super) struct Responses {
    /// The rows to fit, rising.
    pub rows: Vec<usize>,
    pub conditions: Vec<Named>,
    /// Every comparable column, on the response's scale.
    pub atlas: Vec<Named>,
    /// What the response is, in words.
    pub meaning: String,
}

impl Responses {
    pub fn of(
        table: &ValueTable,
        options: &ValueOptions,
        rows: &mut Rows,
        notices: &mut Vec<String>,
    ) -> Result<Self> {
        let (comparable, count) = (options.comparable(table)?, rows.names.len());
        let by_row = |column: &Column| {
            rows.in_table.iter().map(|at| at.map_or(f64::NAN, |at| column.values[at])).collect()
        };
        let mut atlas: Vec<Named> =
            comparable.iter().map(|column| (column.name.clone(), by_row(column))).collect();
        let reference = options.reference.as_deref().map(|name| table.column(name)).transpose()?;
        let mut base: Vec<f64> = match reference {
            Some(column) => by_row(column),
            None if options.log_ratio => (0..count)
                .map(|row| moments(across(&atlas, row)).map_or(f64::NAN, |found| found[0]))
                .collect(),
            None => vec![0.0; count],
        };
        if options.takes_logs() {
            atlas
                .iter_mut()
                .flat_map(|column| &mut column.1)
                .chain(&mut base)
                .for_each(|value| *value = libm::log2(*value + 1.0));
        }

        let mut chosen = table.select(&options.column)?;
        chosen.retain(|column| reference.is_none_or(|reference| reference.name != column.name));
        notices.extend(table.missing_notice(&chosen));
        if !(1..=MAX_CONDITIONS).contains(&chosen.len()) {
            return Err(Error::usage(format!(
                "choose from 1 to {MAX_CONDITIONS} conditions, other than the reference, with --column"
            )));
        }
        let mut conditions: Vec<Named> = Vec::new();
        for (name, values) in chosen.iter().filter_map(|column| atlas.iter().find(|own| own.0 == column.name))
        {
            if conditions.iter().all(|known| known.0 != *name) {
                conditions.push((
                    name.clone(),
                    values.iter().zip(&base).map(|(value, base)| value - base).collect(),
                ));
            }
        }

        let (mut fitted, valueless): (Vec<usize>, Vec<usize>) =
            (0..count).partition(|&row| across(&conditions, row).next().is_some());
        valueless.iter().for_each(|&row| rows.leave_out(row, "no value"));
        if let Some(&row) = valueless.first() {
            notices.push(format!(
                "{} of {count} rows, such as {}, have no value and are not fitted",
                valueless.len(),
                rows.names[row]
            ));
        }
        if let Some(top) = options.top_variable.map(usize::from).filter(|&top| top < fitted.len()) {
            let variance = |row: usize| moments(across(&atlas, row)).map_or(0.0, |found| found[1]);
            fitted.sort_by_cached_key(|&row| std::cmp::Reverse(variance(row).to_bits()));
            fitted.drain(top..).for_each(|row| rows.leave_out(row, "not among the most variable"));
            fitted.sort_unstable();
        }
        let meaning = match (reference, options.log_ratio) {
            (Some(column), _) => format!("the log2 ratio to {}, after adding 1 to each value", column.name),
            (None, true) => format!(
                "the log2 ratio to the mean over {} columns, after adding 1 to each value",
                atlas.len()
            ),
            (None, false) => "the value as given".to_owned(),
        };
        Self { rows: fitted, conditions, atlas, meaning }.usable(rows, notices)
    }

    /// Without the conditions that cannot be fitted.
    fn usable(mut self, rows: &Rows, notices: &mut Vec<String>) -> Result<Self> {
        let (mut faults, mut skewed) = (Vec::new(), None);
        self.conditions.retain(|(name, values)| {
            let own: Vec<usize> = self.rows.iter().copied().filter(|&row| !values[row].is_nan()).collect();
            let unrelated = rows.groups_among(&own).into_iter().max().map_or(0, |last| last + 1);
            let values = own.iter().map(|&row| values[row]);
            let fault = match moments(values.clone()).filter(|_| unrelated >= MIN_ROWS) {
                None => format!("has values for {unrelated} unrelated rows, and a model needs {MIN_ROWS}"),
                Some([mean, variance, _]) if variance <= 1e-24 * mean * mean + 1e-120 => {
                    "has the same value in every row".to_owned()
                }
                Some([.., skewness]) => {
                    if skewness > SKEWED && values.clone().all(|value| value >= 0.0) {
                        skewed.get_or_insert_with(|| name.clone());
                    }
                    return true;
                }
            };
            faults.push(format!("{name} {fault}"));
            false
        });
        if self.conditions.is_empty() {
            return Err(Error::usage(format!("no condition can be fitted: {}", faults[0])));
        }
        notices.extend(faults.iter().map(|fault| format!("left out a condition: {fault}")));
        notices.extend(skewed.map(|name| {
            format!("a few large values dominate {name} and its model; if it is a count or a level, give its logarithm or --log-ratio")
        }));
        Ok(self)
    }

    pub fn of_fitted_rows(&self) -> Vec<Vec<f64>> {
        self.conditions.iter().map(|(_, values)| self.rows.iter().map(|&row| values[row]).collect()).collect()
    }
}

/// The values that one row has.
fn across(columns: &[Named], row: usize) -> impl Iterator<Item = f64> + Clone {
    columns.iter().map(move |(_, values)| values[row]).filter(|value| !value.is_nan())
}

/// The mean, variance and skewness of at least two values.
fn moments(values: impl Iterator<Item = f64> + Clone) -> Option<[f64; 3]> {
    let count = values.clone().count() as f64;
    let mean = values.clone().sum::<f64>() / count;
    let (squares, cubes) = values
        .map(|value| value - mean)
        .fold((0.0, 0.0), |(squares, cubes), x| (squares + x * x, cubes + x * x * x));
    let variance = squares / (count - 1.0);
    (count > 1.0).then(|| [mean, variance, cubes / count / (variance * variance.sqrt())])
}
