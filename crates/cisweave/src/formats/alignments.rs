//! Alignments of two or more species, as MAF or AXT, read as sequences with an orthologue each.

mod blocks;

use std::io::BufRead;
use std::path::Path;

use rustc_hash::FxHashMap;

use self::blocks::Row;
pub use self::blocks::is_alignment;
use crate::dna::{DistinctNames, Locus, Orthologue, Sequence, Strand, base};
use crate::{Error, Result};

/// Blocks at most this far apart in the first species make one record, with N between them.
const MAX_UNALIGNED: usize = 1000;
/// A record takes no further block once it is this long.
const LONG_RECORD: usize = 1_000_000;

/// Reads the first species' sequences, each with the second's laid against it. The first species is that of the
/// file's first row. The second is `species`, or else the one that differs from it at most bases.
pub fn read(
    source: impl BufRead,
    path: &Path,
    species: Option<&str>,
    notices: &mut Vec<String>,
) -> Result<Vec<(Sequence, Orthologue)>> {
    let blocks = blocks::read(source, path)?;
    let first =
        blocks.first().ok_or_else(|| Error::in_file(path, "this holds no aligned sequences"))?[0].species();
    // Names such as `gene1` or `gene1.human` do not start with a species.
    let has_species = blocks.iter().all(|rows| rows.iter().any(|row| row.species() == first))
        || blocks.iter().any(|rows| {
            rows.len() > 2 && rows[0].species() != first && rows.iter().any(|row| row.species() == first)
        });
    let is_pairwise = species.is_none() && blocks.iter().all(|rows| rows.len() <= 2);
    let second = (has_species && !is_pairwise)
        .then(|| second_species(&blocks, first, species, path, notices))
        .transpose()?;
    if species.is_some() && second.is_none() {
        return Err(Error::in_file(path, "--species needs rows that are named as in `hg38.chr1`"));
    }

    let mut pairs: Vec<(Row, Option<Row>)> = Vec::new();
    for rows in &blocks {
        let Some(own) = rows.iter().position(|row| !has_species || row.species() == first) else { continue };
        let is_second = |&(index, row): &(usize, &Row)| {
            index != own && second.is_none_or(|second| row.species() == second)
        };
        let flipped = rows[own].locus.strand == Strand::Minus;
        let other = rows.iter().enumerate().find(is_second).map(|(_, row)| row.oriented(flipped, false));
        pairs.push((rows[own].oriented(flipped, has_species), other));
    }
    let mut ranks = FxHashMap::default();
    for (own, _) in &pairs {
        let next = ranks.len();
        ranks.entry(own.locus.chromosome.clone()).or_insert(next);
    }
    pairs.sort_by_key(|(own, _)| (ranks[&own.locus.chromosome], own.locus.span.start));
    stitch(pairs, path)
}

fn second_species<'a>(
    blocks: &'a [Vec<Row>],
    first: &str,
    wanted: Option<&str>,
    path: &Path,
    notices: &mut Vec<String>,
) -> Result<&'a str> {
    let mut differences = FxHashMap::<&str, usize>::default();
    for rows in blocks {
        let Some(own) = rows.iter().find(|row| row.species() == first) else { continue };
        for row in rows.iter().filter(|row| row.species() != first) {
            let codes =
                own.letters.iter().zip(&row.letters).map(|(&own, &other)| [own, other].map(base::code));
            *differences.entry(row.species()).or_default() +=
                codes.filter(|&[own, other]| own != other && own.max(other) < base::UNKNOWN).count();
        }
    }
    let mut all: Vec<(&str, usize)> = differences.into_iter().collect();
    all.sort_by_key(|&(name, differences)| (usize::MAX - differences, name));
    let names: Vec<&str> = all.iter().map(|&(name, _)| name).collect();
    let chosen = names.iter().find(|name| wanted.is_none_or(|wanted| name.eq_ignore_ascii_case(wanted)));
    let listed = names[..names.len().min(40)].join(", ");
    let chosen = chosen.ok_or_else(|| {
        Error::in_file(
            path,
            format!(
                "{} is not aligned to {first} here; the species that are: {listed}",
                wanted.unwrap_or("a second species")
            ),
        )
    })?;
    if wanted.is_none() && names.len() > 1 {
        notices.push(format!(
            "{} aligns {} species to {first}. {chosen} was taken, since it shows the most differences; --species chooses among {listed}",
            path.display(),
            names.len()
        ));
    }
    Ok(chosen)
}

/// Joins blocks, which are in order along the first species, into records.
fn stitch(pairs: Vec<(Row, Option<Row>)>, path: &Path) -> Result<Vec<(Sequence, Orthologue)>> {
    let mut records: Vec<(Locus, Vec<u8>, Orthologue)> = Vec::new();
    for (own, other) in pairs {
        let start = own.locus.span.start;
        let continues = |(locus, letters, _): &(Locus, Vec<u8>, _)| {
            let end = locus.span.end;
            locus.chromosome == own.locus.chromosome
                && (start < end || (start - end <= MAX_UNALIGNED && letters.len() < LONG_RECORD))
        };
        if !records.last().is_some_and(continues) {
            records.push((
                Locus { span: start..start, ..own.locus.clone() },
                Vec::new(),
                Orthologue::default(),
            ));
        }
        let Some((locus, letters, orthologue)) = records.last_mut() else { continue };
        let (mut position, mut other_position) = (start - locus.span.start, 0);
        letters.resize(letters.len().max(position), b'N');
        for (column, &letter) in own.letters.iter().enumerate() {
            let facing = other.as_ref().filter(|other| other.letters[column] != b'-');
            match (letter, letters.get(position)) {
                (b'-', _) => {}
                (_, Some(earlier)) if earlier.eq_ignore_ascii_case(&letter) => position += 1,
                (_, Some(_)) => {
                    let cause = format!(
                        "an earlier block has other bases at {}; give each sequence its own name",
                        own.locus
                    );
                    return Err(Error::at_line(path, own.line, cause));
                }
                (_, None) => {
                    letters.push(letter);
                    if let Some(other) = facing {
                        orthologue.push(
                            position,
                            &other.letters[column..=column],
                            &other.locus,
                            other_position,
                        );
                    }
                    position += 1;
                }
            }
            other_position += usize::from(facing.is_some());
        }
        locus.span.end = locus.span.start + letters.len();
    }
    let mut sizes = FxHashMap::<String, usize>::default();
    records.iter().for_each(|(locus, ..)| *sizes.entry(locus.chromosome.clone()).or_default() += 1);
    let mut names = DistinctNames::default();
    let finish = |(locus, letters, mut orthologue): (Locus, Vec<u8>, Orthologue)| {
        let is_whole = locus.span.start == 0 && sizes[&locus.chromosome] == 1;
        let name = names.claim(&if is_whole { locus.chromosome.clone() } else { locus.to_string() });
        orthologue.pad_to(letters.len());
        (Sequence { name, letters, locus: Some(locus) }, orthologue)
    };
    Ok(records.into_iter().map(finish).collect())
}

#[cfg(test)]
mod tests;
