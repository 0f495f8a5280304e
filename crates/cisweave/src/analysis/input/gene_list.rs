//! Finds the genes that a list, a table or a gene set names.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::sheet::{Row, Sheet, is_name_header};
use crate::genome::{Genes, Unresolved};
use crate::{Error, Result};

const SAMPLE_ROWS: usize = 1000;
const EXAMPLES: usize = 4;
/// A catalogue may cover far more than the genome does. With this many genes known, it is for the right one.
const ENOUGH_KNOWN: usize = 10;

/// A name in the input.
#[derive(Debug, Clone)]
pub(super) struct GeneRow {
    pub name: String,
    /// The gene's index, or why the row has none.
    pub gene: Result<usize, String>,
    pub note: Option<String>,
}

/// The genes of a list, in whichever column holds them.
pub(super) fn from_sheet(sheet: &Sheet, genes: &Genes, notices: &mut Vec<String>) -> Result<Vec<GeneRow>> {
    let is_known = |cell: &str| !matches!(genes.resolve(cell), Err(Unresolved::Unknown | Unresolved::Date));
    let mut rows: Vec<Row> = sheet.rows().collect::<Result<_>>()?;
    rows.retain(|row| !row.is_comment());
    // Titles and a header lie above the first known gene, and so may genes that are not known.
    let is_header =
        |row: &Row| row.cells().any(is_name_header) || row.cells().eq(["x"]) || row.cells().eq(["", "x"]);
    let top = rows.iter().take(10).take_while(|row| !row.cells().any(is_known)).count();
    let header = rows[..top].iter().rposition(is_header);
    let rows = &rows[header.map_or(0, |header| header + 1)..];

    let sample = &rows[..rows.len().min(SAMPLE_ROWS)];
    let is_number = |cell: &str| cell.parse::<f64>().is_ok();
    // Row numbers and counts can pass for NCBI's gene ids.
    let worth = |cell: &str| if is_known(cell) { 3 - 2 * usize::from(is_number(cell)) } else { 0 };
    let width = sample.iter().map(Row::width).max().unwrap_or(0);
    let column = (0..width)
        .rev()
        .max_by_key(|&column| sample.iter().map(|row| worth(row.cell(column))).sum::<usize>());
    let column = column.ok_or_else(|| Error::in_file(sheet.path(), "the file holds no genes"))?;

    let words =
        |rows| <[Row]>::iter(rows).flat_map(Row::cells).filter(|cell| !cell.is_empty() && !is_number(cell));
    let distinct: FxHashSet<usize> = words(sample).filter_map(|cell| genes.resolve(cell).ok()).collect();
    let has_several_a_row = 2 * distinct.len() > 3 * sample.len();
    let in_column: FxHashSet<usize> =
        sample.iter().filter_map(|row| genes.resolve(row.cell(column)).ok()).collect();
    let has_others = distinct.difference(&in_column).count() > 1 + in_column.len() / 20;
    if has_others && header.is_none() && top > 0 && rows[top - 1].width() > 1 {
        let names = rows[top - 1].cells().collect::<Vec<_>>().join(", ");
        let cause = format!("several columns hold genes, under {names}; save each list in a file of its own");
        return Err(Error::at_line(sheet.path(), rows[top - 1].line, cause));
    }
    let names: Vec<&str> = if has_several_a_row && header.is_none() {
        notices
            .push(format!("{}: lines hold several genes each, and all were taken", sheet.path().display()));
        words(rows).collect()
    } else {
        if has_several_a_row || has_others {
            notices.push(format!(
                "{}: several columns hold genes; took column {}",
                sheet.path().display(),
                column + 1
            ));
        }
        // A row with nothing in that column is still a row to account for.
        let name = |row| {
            Some(Row::cell(row, column))
                .filter(|cell| !cell.is_empty())
                .or_else(|| words(std::slice::from_ref(row)).next())
        };
        rows.iter().filter_map(name).collect()
    };
    let (found, unknown) = resolve(names, genes);
    if found.is_empty() || 2 * unknown.len() > found.len() {
        return Err(Error::in_file(sheet.path(), mismatch(&unknown, found.len(), genes)));
    }
    Ok(found)
}

/// The genes of a gene set or of a table's rows.
pub(super) fn of_catalogue<'a>(
    names: impl IntoIterator<Item = &'a str>,
    genes: &Genes,
    path: &Path,
) -> Result<Vec<GeneRow>> {
    let (found, unknown) = resolve(names, genes);
    if found.is_empty() || (2 * unknown.len() > found.len() && found.len() - unknown.len() < ENOUGH_KNOWN) {
        return Err(Error::in_file(path, mismatch(&unknown, found.len(), genes)));
    }
    Ok(found)
}

/// Refuses a set whose genes are mostly unknown, unless its whole `catalogue` names a third of the annotation's,
/// which then covers only a part of the genome. Distant species share some symbols.
pub(super) fn check_species<'a>(
    names: impl IntoIterator<Item = &'a str>,
    catalogue: &[String],
    genes: &Genes,
    path: &Path,
) -> Result<()> {
    let (found, unknown) = resolve(names, genes);
    let covered =
        || catalogue.iter().filter_map(|name| genes.resolve(name).ok()).collect::<FxHashSet<_>>().len();
    let coding = genes.placed().filter(|(_, gene)| gene.is_coding).count();
    let expected = if coding > 0 { coding } else { genes.placed().count() };
    if 2 * unknown.len() > found.len() && 3 * covered() < expected {
        return Err(Error::in_file(path, mismatch(&unknown, found.len(), genes)));
    }
    Ok(())
}

/// A row for each name, and the names that the annotation lacks.
fn resolve<'a>(names: impl IntoIterator<Item = &'a str>, genes: &Genes) -> (Vec<GeneRow>, Vec<&'a str>) {
    let (mut firsts, mut unknown) = (FxHashMap::default(), Vec::new());
    let row = |(index, name): (usize, &'a str)| {
        let gene = match genes.resolve(name.trim_matches([',', ';', '\''])) {
            Ok(gene) if *firsts.entry(gene).or_insert(index) == index => Ok(gene),
            Ok(_) => Err("the same gene as an earlier row".to_owned()),
            Err(reason) => {
                unknown.extend((reason == Unresolved::Unknown).then_some(name));
                Err(reason.to_string())
            }
        };
        GeneRow { name: name.to_owned(), gene, note: None }
    };
    (names.into_iter().enumerate().map(row).collect(), unknown)
}

fn mismatch(unknown: &[&str], total: usize, genes: &Genes) -> String {
    if total == 0 {
        return "the file holds no genes".to_owned();
    }
    let theirs: Vec<String> =
        unknown.iter().take(EXAMPLES).map(|name| name.chars().take(40).collect()).collect();
    let ours = genes.placed().step_by(genes.placed().count() / EXAMPLES + 1);
    let ours: Vec<String> = ours.map(|(_, gene)| format!("{} ({})", gene.name, gene.id)).collect();
    format!(
        "{} of {total} genes are not in the annotation, such as {}; it has {}. Are they the same species, and the same type of id?",
        unknown.len(),
        theirs.join(", "),
        ours.join(", ")
    )
}
