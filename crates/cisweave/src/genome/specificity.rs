//! Ranks genes by how specific they are to a tissue (Girgis and Ovcharenko 2012, equation 6).

use crate::formats::values::ValueTable;
use crate::{Error, Result};

/// Each row of a table with its z-score in `tissue`, highest first. A row has none if it lacks a value
/// there, has fewer than three in all, or does not vary. Genes that only this tissue expresses all have
/// the same z-score, so among equals the more expressed comes first.
pub fn ranked(table: &ValueTable, tissue: &str) -> Result<Vec<(usize, Option<f64>)>> {
    let (own, all) = (table.column(tissue)?, table.conditions("--tissue")?);
    if all.len() < 3 {
        return Err(Error::usage(format!(
            "--tissue needs a table of at least 3 tissues, and this has {}",
            all.len()
        )));
    }
    let z_score = |row: usize| {
        let values = all.iter().map(|column| column.values[row]).filter(|value| !value.is_nan());
        let count = values.clone().count() as f64;
        let (mean, squares) = crate::stats::mean_and_squares(values);
        let spread = (squares / (count - 1.0)).sqrt();
        // Rounded, so that the last bit does not decide between equals.
        let z = ((own.values[row] - mean) / spread * 1e9).round() / 1e9;
        (count >= 3.0 && spread > 1e-12 * mean.abs() && z.is_finite()).then_some(z)
    };
    let mut rows: Vec<_> = (0..table.rows.len()).map(|row| (row, z_score(row))).collect();
    rows.sort_by(|&(one, ours), &(other, theirs)| {
        let [ours, theirs] = [ours, theirs].map(|z| z.unwrap_or(f64::MIN));
        let by_name = || table.rows[one].name.cmp(&table.rows[other].name);
        theirs.total_cmp(&ours).then(own.values[other].total_cmp(&own.values[one])).then_with(by_name)
    });
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::text::tests::file_of;

    #[test]
    fn the_z_score_ranks_and_expression_breaks_ties() {
        let text = "gene,a,b,c\nflat,.1,.1,.1\nmild,3,2,1\nfaint,0.1,0,0\nstrong,70,0,0\nabsent,NA,1,2\n";
        let found = ranked(&ValueTable::read(file_of(text).path()).unwrap(), "a").unwrap();
        assert_eq!(found[..3], [(3, Some(1.154700538)), (2, Some(1.154700538)), (1, Some(1.0))]);
        assert!(found[3..].iter().all(|(_, z)| z.is_none()));
    }
}
