//! Reads and writes FASTA.
//!
//! A record's name is the first word of its `>` line. Its letters keep their case, with `U` read as
//! `T` and the mask letter `X` as `N`. White space, position numbers and alignment gaps take up no
//! coordinate. Anything else is an error.

mod letters;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use self::letters::Cursor;
use super::{guess, text};
use crate::dna::{DistinctNames, Sequence};
use crate::{Error, Result};

/// A `>` line is read up to here, and the rest of it is passed over.
const HEADER_BYTES: usize = 4096;
const WRITTEN_LINE: usize = 80;

/// Every record of a file, empty ones included. Use a [`Reader`] to learn which were renamed.
pub fn read(path: &Path) -> Result<Vec<Sequence>> {
    Reader::open(path)?.collect()
}

/// Writes records with their names and letters.
pub fn write<'a>(sink: &mut dyn Write, sequences: impl IntoIterator<Item = &'a Sequence>) -> io::Result<()> {
    for sequence in sequences {
        writeln!(sink, ">{}", sequence.name)?;
        for line in sequence.letters.chunks(WRITTEN_LINE) {
            sink.write_all(line)?;
            sink.write_all(b"\n")?;
        }
    }
    Ok(())
}

/// A record whose name an earlier record had taken.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Renamed {
    /// The one-based line of its `>`.
    pub line: usize,
    /// Its name in the file.
    pub original: String,
    /// The name that it was given.
    pub name: String,
}

/// Streams a file. Iterate for whole records, or call [`next_name`](Self::next_name) and then
/// [`read_letters`](Self::read_letters) for a record too long to hold.
pub struct Reader {
    source: Box<dyn BufRead + Send>,
    path: PathBuf,
    cursor: Cursor,
    names: DistinctNames,
    renamed: Vec<Renamed>,
    has_letters: bool,
    has_failed: bool,
}

impl Reader {
    /// Opens a file and checks that it starts like FASTA.
    pub fn open(path: &Path) -> Result<Self> {
        Self::from_source(text::open(path)?, path)
    }

    /// Reads what [`text::open`] gave for `path`.
    pub fn from_source(source: impl BufRead + Send + 'static, path: &Path) -> Result<Self> {
        let mut reader = Self {
            source: Box::new(source),
            path: path.to_owned(),
            cursor: Cursor::default(),
            names: DistinctNames::default(),
            renamed: Vec::new(),
            has_letters: false,
            has_failed: false,
        };
        loop {
            let buffer = reader.source.fill_buf().map_err(text::unreadable(path))?;
            let passed = reader.cursor.pass_blanks_and_comments(buffer);
            match buffer.get(passed) {
                None if passed == 0 => return Err(Error::in_file(path, "the file is empty")),
                None => reader.source.consume(passed),
                Some(b'>') => {
                    reader.source.consume(passed);
                    return Ok(reader);
                }
                Some(_) => {
                    reader.source.consume(passed);
                    let mut start = Vec::new();
                    reader
                        .source
                        .take(HEADER_BYTES as u64)
                        .read_to_end(&mut start)
                        .map_err(text::unreadable(path))?;
                    let cause = guess::explain("this is not FASTA, which starts with `>name`", &start);
                    return Err(Error::at_line(path, reader.cursor.line(), cause));
                }
            }
        }
    }

    /// Moves to the next record, past what is left of this one, and gives its distinct name.
    pub fn next_name(&mut self) -> Result<Option<String>> {
        let mut header = Vec::new();
        while self.read_letters(&mut header, HEADER_BYTES)? > 0 {
            header.clear();
        }
        loop {
            let buffer = self.source.fill_buf().map_err(text::unreadable(&self.path))?;
            let length = memchr::memchr2(b'\n', b'\r', buffer).unwrap_or(buffer.len());
            if length == 0 {
                break;
            }
            header.extend_from_slice(&buffer[..length.min(HEADER_BYTES - header.len())]);
            self.source.consume(length);
        }
        let Some(header) = header.strip_prefix(b">") else {
            let no_bases = || Error::in_file(&self.path, "no record of the file holds any bases");
            return self.has_letters.then_some(None).ok_or_else(no_bases);
        };
        self.cursor.pass_header();
        let header = String::from_utf8_lossy(header);
        let original = header.split_whitespace().next().unwrap_or("unnamed");
        let name = self.names.claim(original);
        if name != original {
            let line = self.cursor.line();
            self.renamed.push(Renamed { line, original: original.to_owned(), name: name.clone() });
        }
        Ok(Some(name))
    }

    /// Appends up to `limit` more letters of the current record and says how many. Fewer than
    /// `limit` means that the record has ended.
    pub fn read_letters(&mut self, letters: &mut Vec<u8>, limit: usize) -> Result<usize> {
        let start = letters.len();
        while letters.len() - start < limit {
            let buffer = self.source.fill_buf().map_err(text::unreadable(&self.path))?;
            let room = (limit - (letters.len() - start)).min(buffer.len());
            let taken = (self.cursor.take_letters(&buffer[..room], letters))
                .map_err(|at| Error::at_line(&self.path, self.cursor.line(), letters::fault(buffer, at)))?;
            if taken == 0 {
                break;
            }
            self.source.consume(taken);
        }
        self.has_letters |= letters.len() > start;
        Ok(letters.len() - start)
    }

    /// The records so far that were given another name.
    pub fn renamed(&self) -> &[Renamed] {
        &self.renamed
    }

    /// What the user should know about how the records so far were read.
    pub fn notices(&self) -> Vec<String> {
        let path = self.path.display();
        let renamed = self.renamed.first().map(|Renamed { line, original, name }| {
            let count = self.renamed.len();
            format!("{path}: renamed {count} record(s) whose name was taken, such as {original} on line {line} to {name}")
        });
        let gaps = (self.cursor.gaps() > 0).then(|| {
            format!("{path}: left out {} alignment gap(s); coordinates count bases only", self.cursor.gaps())
        });
        renamed.into_iter().chain(gaps).collect()
    }

    fn next_record(&mut self) -> Result<Option<Sequence>> {
        let Some(name) = self.next_name()? else { return Ok(None) };
        let mut letters = Vec::new();
        self.read_letters(&mut letters, usize::MAX)?;
        letters.shrink_to_fit();
        Ok(Some(Sequence::new(name, letters)))
    }
}

impl Iterator for Reader {
    type Item = Result<Sequence>;

    /// Nothing follows an error.
    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            return None;
        }
        self.next_record().inspect_err(|_| self.has_failed = true).transpose()
    }
}
