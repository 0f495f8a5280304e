//! Reads and writes motif files. The content decides the format, since `.pfm` means several things.
//!
//! A reader for each layout only finds names and numbers. What the numbers mean (counts, frequencies
//! or log-odds) is decided in one place for all of them.

mod draft;
mod line;
mod meme;
mod plain;
#[cfg(test)]
mod tests;
mod transfac;
mod words;
mod write;

use std::io::Read;
use std::path::Path;

use self::line::{Fault, Line};
pub use self::write::{Format, write};
use super::{guess, text};
use crate::dna::DistinctNames;
use crate::motif::Motif;
use crate::{Error, Result};

/// The most motifs in one file. Clustering this many takes 200 MB.
pub const MAX_MOTIFS: usize = 10_000;
const MAX_MEGABYTES: usize = 64;

/// The motifs of a file, with distinct ids. One with no name is named after the file.
pub fn read(path: &Path) -> Result<Vec<Motif>> {
    let mut bytes = Vec::new();
    text::open(path)?
        .take((MAX_MEGABYTES << 20) as u64)
        .read_to_end(&mut bytes)
        .map_err(text::unreadable(path))?;
    if bytes.len() == MAX_MEGABYTES << 20 {
        return Err(Error::in_file(
            path,
            guess::explain(&format!("a motif file must be under {MAX_MEGABYTES} MB"), &bytes),
        ));
    }
    let mut motifs = parse(&String::from_utf8_lossy(&bytes))
        .map_err(|fault| Error::at_line(path, fault.line, fault.cause))?;
    match motifs.len() {
        0 => return Err(Error::in_file(path, "the file holds no motifs")),
        1..=MAX_MOTIFS => {}
        count => {
            return Err(Error::in_file(
                path,
                format!("the file holds {count} motifs, and the limit is {MAX_MOTIFS}"),
            ));
        }
    }
    let stem = Some(text::stem(path)).filter(|stem| stem != "-").unwrap_or_else(|| "motif".to_owned());
    let mut ids = DistinctNames::default();
    for motif in &mut motifs {
        let id = if motif.id.is_empty() { &stem } else { motif.id.as_str() };
        let id = id.replace(|letter: char| letter.is_whitespace() || letter.is_control(), "_");
        motif.name = motif.name.trim().replace(char::is_control, " ");
        if motif.name.is_empty() {
            motif.name.clone_from(&id);
        }
        motif.id = ids.claim(&id);
    }
    Ok(motifs)
}

fn parse(text: &str) -> Result<Vec<Motif>, Fault> {
    let lines = line::split(text);
    let Some(first) = lines.first() else { return Ok(Vec::new()) };
    let has = |test: fn(&Line) -> bool| lines.iter().any(test);
    let drafts = if first.text.starts_with('<') && text.contains("MEME") {
        return Err(first.fault("MEME's XML and HTML are not read; give the .txt file from the same folder"));
    } else if first.text.starts_with('<') || first.text.contains('\0') {
        return Err(first.fault(guess::explain("this is not a motif file", text.as_bytes())));
    } else if let Some(damaged) = lines.iter().find(|line| line.text.contains('\0')) {
        return Err(
            damaged.fault(guess::explain("a zero byte has no place in a motif file", text.as_bytes()))
        );
    } else if has(meme::is_mark) {
        meme::read(&lines)?
    } else if has(transfac::is_mark) {
        transfac::read(&lines)?
    } else if has(|line| line.is_numbers()) {
        plain::read(&lines).map_err(|fault| fault.explained(text))?
    } else {
        return words::read(&lines).map_err(|fault| fault.explained(text));
    };
    draft::finish(drafts)
}
