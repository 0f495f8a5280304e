//! Reads a table of numbers, with a row for each gene or sequence and a column for each condition.
//!
//! Title rows above the header and columns of text are passed over. Rows of one name are averaged.

mod layout;
mod number;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::layout::Layout;
use self::number::{Cell, DecimalMark};
use super::sheet::{Row, Sheet};
use crate::{Error, Result};

/// One batch of rows is split into cells while the numbers of the last are read.
const BATCH_ROWS: usize = 128;

/// The numbers of a table.
#[derive(Debug, Clone)]
pub struct ValueTable {
    path: PathBuf,
    /// The distinct names, in the order of the file.
    pub rows: Vec<NamedRow>,
    columns: Vec<Column>,
    text_columns: Vec<String>,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
}

/// A gene or sequence of a table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedRow {
    /// Its name in the file.
    pub name: String,
    /// The one-based lines that it stands on.
    pub lines: Vec<usize>,
}

impl NamedRow {
    /// What was done to it, for `inputs.tsv`.
    pub fn note(&self) -> Option<String> {
        let lines = || self.lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
        (self.lines.len() > 1).then(|| format!("the mean of lines {}", lines()))
    }
}

/// One condition.
#[derive(Debug, Clone)]
pub struct Column {
    /// Its header, made distinct.
    pub name: String,
    /// A value for each of [`ValueTable::rows`]: finite, or NaN where there is none.
    pub values: Vec<f64>,
    /// The line of the first cell that is no number, and why. It matters only if the column is used.
    fault: Option<(usize, String)>,
}

impl Column {
    fn add(&mut self, row: &Row, index: usize, mark: DecimalMark) {
        let cell = row.cell(index);
        let fault = match mark.read(cell) {
            Cell::Number(value) => return self.values.push(value),
            Cell::Missing => None,
            Cell::Text => Some("is not a number; write NA for a missing value"),
            Cell::Ambiguous => Some("may hold a decimal comma or thousands; save it with no thousands mark"),
        };
        self.values.push(f64::NAN);
        if let (None, Some(fault)) = (&self.fault, fault) {
            self.fault = Some((row.line, format!("{cell:?} in column {} {fault}", self.name)));
        }
    }

    /// The number of rows with no value.
    pub fn missing(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }
}

impl ValueTable {
    /// Reads a file. The names come from the first column that looks like names.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_sheet(&Sheet::read(path)?, None)
    }

    /// Reads a sheet, with the names from the column with this header if one is given.
    pub fn from_sheet(sheet: &Sheet, name_column: Option<&str>) -> Result<Self> {
        let (path, layout) = (sheet.path(), Layout::of(sheet, name_column)?);
        let body = || sheet.rows().filter(|row| row.as_ref().map_or(true, |row| layout.is_data(row)));
        let mark = DecimalMark::of(body().map_while(Result::ok), &layout.numeric, sheet.delimiter());
        let column =
            |&index: &usize| Column { name: layout.headers[index].clone(), values: vec![], fault: None };
        let is_text = |index: &usize| *index != layout.names && !layout.numeric.contains(index);
        let mut table = Self {
            path: path.to_owned(),
            rows: Vec::new(),
            columns: layout.numeric.iter().map(column).collect(),
            text_columns: (0..layout.headers.len())
                .filter(is_text)
                .map(|at| layout.headers[at].clone())
                .collect(),
            notices: sheet.notices.iter().chain(&layout.notice).cloned().collect(),
        };
        let (mut lines, mut unnamed) = (Vec::new(), Vec::new());
        let mut rows = body();
        let mut next_batch = || {
            let mut batch = Vec::new();
            while batch.len() < BATCH_ROWS
                && let Some(row) = rows.next()
            {
                let row = row?;
                layout.check_width(&row, sheet)?;
                match row.cell(layout.names) {
                    "" | "NA" | "#N/A" => unnamed.push(row.line),
                    name => {
                        lines.push(NamedRow { name: name.to_owned(), lines: vec![row.line] });
                        batch.push(row);
                    }
                }
            }
            Ok(batch)
        };
        let mut batch: Vec<Row> = next_batch()?;
        while !batch.is_empty() {
            let columns = table.columns.par_iter_mut().zip(&layout.numeric).with_min_len(8);
            let add = |(column, &index): (&mut Column, &usize)| {
                batch.iter().for_each(|row| column.add(row, index, mark))
            };
            batch = rayon::join(&mut next_batch, || columns.for_each(add)).0?;
        }
        if let Some(line) = unnamed.first() {
            let (path, count) = (path.display(), unnamed.len());
            table.notices.push(format!("{path}: left out {count} row(s) with no name, such as line {line}"));
        }
        table.rows = lines;
        Ok(table.renamed(str::to_owned))
    }

    /// Gives each row a new name, such as that of the gene that it means. Rows that then have one name
    /// become the mean of the values that they have.
    pub fn renamed(mut self, mut new_name: impl FnMut(&str) -> String) -> Self {
        let (mut known, mut rows, mut sources) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (source, NamedRow { name, lines }) in self.rows.iter().enumerate() {
            let row = *known.entry(new_name(name)).or_insert_with_key(|name| {
                rows.push(NamedRow { name: name.clone(), lines: Vec::new() });
                sources.push(Vec::new());
                rows.len() - 1
            });
            rows[row].lines.extend(lines);
            sources[row].push(source);
        }
        let repeated: Vec<_> = rows.iter().zip(&sources).filter(|(_, sources)| sources.len() > 1).collect();
        if let Some((example, _)) = repeated.first() {
            let (path, count, name) = (self.path.display(), repeated.len(), &example.name);
            self.notices
                .push(format!("{path}: {count} name(s) on several rows, such as {name}, get their mean"));
            for column in &mut self.columns {
                let mean = |sources: &Vec<usize>| {
                    let values =
                        sources.iter().map(|&row| column.values[row]).filter(|value| !value.is_nan());
                    let count = values.clone().count() as f64;
                    values.map(|value| value / count).reduce(|sum, part| sum + part).unwrap_or(f64::NAN)
                };
                column.values = sources.iter().map(mean).collect();
            }
        }
        Self { rows, ..self }
    }

    /// The column with this header. Case and punctuation count only if they must.
    pub fn column(&self, name: &str) -> Result<&Column> {
        let headers: Vec<&str> = self.columns.iter().map(|column| &column.name[..]).collect();
        match layout::find_header(&headers, name) {
            Some(index) => self.checked(&self.columns[index]),
            None => {
                let is_text = layout::find_header(&self.text_columns, name).is_some();
                let fault = if is_text { "holds no numbers" } else { "is not there" };
                let cause =
                    format!("column {name} {fault}; those with numbers are {}", layout::listed(&headers));
                Err(Error::in_file(&self.path, cause))
            }
        }
    }

    /// The columns with these headers, or for none every column of numbers.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Column>> {
        match names {
            [] => self.columns.iter().map(|column| self.checked(column)).collect(),
            _ => names.iter().map(|name| self.column(name)).collect(),
        }
    }

    /// Every column, for an `option` that compares them. A table of test results has columns of every kind.
    pub fn conditions(&self, option: &str) -> Result<Vec<&Column>> {
        const STATISTICS: [&str; 9] =
            ["pvalue", "pval", "padj", "adjpval", "pvaladj", "qvalue", "fdr", "lfcse", "basemean"];
        let is_statistic = |column: &&Column| {
            STATISTICS.contains(&&column.name.replace(['.', '_', '-', ' '], "").to_lowercase()[..])
        };
        match self.columns.iter().find(is_statistic) {
            None => self.select(&[]),
            Some(Column { name, .. }) => Err(Error::in_file(
                &self.path,
                format!(
                    "{option} compares all columns as conditions, and {name} holds a test's results; choose the rows beforehand, or give a table of expression"
                ),
            )),
        }
    }

    fn checked<'a>(&self, column: &'a Column) -> Result<&'a Column> {
        column
            .fault
            .as_ref()
            .map_or(Ok(column), |(line, cause)| Err(Error::at_line(&self.path, *line, cause)))
    }

    /// Counts the values that `columns` lack, if they lack any.
    pub fn missing_notice(&self, columns: &[&Column]) -> Option<String> {
        let worst =
            columns.iter().max_by_key(|column| column.missing()).filter(|column| column.missing() > 0)?;
        Some(format!(
            "{}: {} value(s) are missing, {} of them in {}; each such row is left out of that column only",
            self.path.display(),
            columns.iter().map(|column| column.missing()).sum::<usize>(),
            worst.missing(),
            worst.name
        ))
    }
}
