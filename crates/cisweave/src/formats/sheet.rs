//! Rows of cells, from delimited text or a workbook. Value tables, gene lists and regions all start here.

use std::cmp::Reverse;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use calamine::{Data, Reader};
use csv::StringRecord;

use super::{guess, text};
use crate::{Error, Result};

/// The largest table, unpacked.
pub const MAX_BYTES: usize = 512 << 20;
/// In order of preference: semicolons come with decimal commas, and any cell may hold a space.
const DELIMITERS: [u8; 5] = *b"\t;,| ";
/// The delimiter is chosen on the first of these numbers of rows, and on up to the second if they are short.
const SAMPLE_ROWS: [usize; 2] = [20, 200];
const SAMPLE_BYTES: u64 = 1 << 17;
/// A quoted cell may hold a line break or two. With more, the quote was never closed.
const MAX_LINES_PER_ROW: u64 = 4;

/// A table whose cells have no meaning yet.
#[derive(Debug, Clone)]
pub struct Sheet {
    path: PathBuf,
    text: String,
    delimiter: u8,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
}

/// A row that is not empty.
#[derive(Debug, Clone)]
pub struct Row {
    /// Its one-based line, or its row in a workbook.
    pub line: usize,
    cells: StringRecord,
}

impl Row {
    /// A cell without the white space around it. Cells past the end are empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default().trim()
    }

    /// The cells up to the last that is not empty.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.cell(column))
    }

    /// The number of cells up to the last that is not empty.
    pub fn width(&self) -> usize {
        (0..self.cells.len()).rfind(|&column| !self.cell(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// The number of cells, empty ones at the end included.
    pub fn written_width(&self) -> usize {
        self.cells.len()
    }

    /// Whether it starts with `#`, and not as a spreadsheet's `#N/A` does.
    pub fn is_comment(&self) -> bool {
        self.cell(0).starts_with('#') && self.cell(0) != "#N/A"
    }
}

impl Sheet {
    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_source(text::open(path)?, path)
    }

    /// Reads what [`text::open`] gave for `path`.
    pub fn from_source(source: impl Read, path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(text::unreadable(path))?;
        if bytes.len() > MAX_BYTES {
            return Err(Error::in_file(path, format!("the limit for a table is {} MiB", MAX_BYTES >> 20)));
        }
        if is_workbook(&bytes) {
            let unreadable = |cause| Error::in_file(path, format!("cannot be read as a workbook: {cause}"));
            return Self::from_workbook(&bytes, path).map_err(unreadable);
        }
        if bytes.contains(&0) {
            return Err(Error::in_file(path, guess::explain("this is not a table", &bytes)));
        }
        let mut text = String::from_utf8(bytes)
            .unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned());
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let mut sheet = Self { path: path.to_owned(), text, delimiter: b'\t', notices: Vec::new() };
        let best = DELIMITERS.into_iter().min_by_key(|&delimiter| Reverse(sheet.rows_that_agree(delimiter)));
        sheet.delimiter = best.unwrap_or(b'\t');
        Ok(sheet)
    }

    /// The first worksheet that holds anything.
    fn from_workbook(bytes: &[u8], path: &Path) -> Result<Self, Box<dyn std::error::Error>> {
        // An old xls workbook is no archive, and is not packed.
        let unpacked = zip::ZipArchive::new(Cursor::new(bytes)).map_or(0, |mut all| {
            let sizes = (0..all.len()).map(|index| all.by_index_raw(index).map_or(0, |part| part.size()));
            sizes.fold(0, u64::saturating_add)
        });
        if unpacked > MAX_BYTES as u64 {
            return Err(format!(
                "the limit for a table is {} MiB, unpacked; save it as text",
                MAX_BYTES >> 20
            )
            .into());
        }
        let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
        let mut names = workbook.sheet_names().into_iter();
        // One that cannot be read is an error, or the next would be taken for it.
        let (name, range) = loop {
            let name = names.next().ok_or("it is empty")?;
            let range = workbook.worksheet_range(&name)?;
            if !range.is_empty() {
                break (name, range);
            }
        };
        let blank_lines = vec![b'\n'; range.start().map_or(0, |(row, _)| row as usize)];
        let mut writer = csv::WriterBuilder::new().delimiter(b'\t').from_writer(blank_lines);
        for row in range.rows() {
            writer.write_record(row.iter().map(|cell| match cell {
                Data::DateTime(date) => {
                    let (year, month, day, ..) = date.to_ymd_hms_milli();
                    format!("{year}-{month:02}-{day:02}")
                }
                other => other.to_string().replace(['\n', '\r'], " "),
            }))?;
        }
        let has_more = names.any(|name| !workbook.worksheet_range(&name).is_ok_and(|range| range.is_empty()));
        let notice = has_more.then(|| format!("{}: read the first worksheet, {name}", path.display()));
        let text = String::from_utf8(writer.into_inner()?)?;
        Ok(Self { path: path.to_owned(), text, delimiter: b'\t', notices: Vec::from_iter(notice) })
    }

    /// How many of the first rows this delimiter splits into the usual number of cells, if that is several.
    fn rows_that_agree(&self, delimiter: u8) -> usize {
        let rows = self.split(delimiter).map_while(Result::ok).filter(|row| !row.is_comment());
        let is_early = |(index, row): &(usize, Row)| {
            *index < SAMPLE_ROWS[0] || row.cells.position().is_none_or(|start| start.byte() < SAMPLE_BYTES)
        };
        let sample = rows.take(SAMPLE_ROWS[1]).enumerate().take_while(is_early);
        let widths: Vec<usize> = sample.map(|(_, row)| row.written_width()).collect();
        match most_common(&widths) {
            Some(usual @ 2..) => widths.iter().filter(|&&width| width == usual).count(),
            _ => 0,
        }
    }

    /// The file, as the user named it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What stands between the cells.
    pub fn delimiter(&self) -> u8 {
        self.delimiter
    }

    /// Adds what the file looks like, if anything, to the reason for refusing it.
    pub fn explain(&self, reason: &str) -> String {
        guess::explain(reason, self.text.as_bytes())
    }

    /// The rows that are not empty, comments included.
    pub fn rows(&self) -> impl Iterator<Item = Result<Row>> {
        self.split(self.delimiter)
    }

    fn split(&self, delimiter: u8) -> impl Iterator<Item = Result<Row>> {
        let bytes = self.text.as_bytes();
        let reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(bytes);
        let row = move |cells: csv::Result<StringRecord>| {
            let mut cells = cells.map_err(|cause| Error::in_file(&self.path, cause))?;
            // A record's position lies before the blank lines above it.
            let line = cells.position().map_or(0, |position| {
                let blank = bytes[position.byte() as usize..].iter().take_while(|&&byte| byte == b'\n');
                position.line() as usize + blank.count()
            });
            if memchr::memchr_iter(b'\n', cells.as_slice().as_bytes()).count() as u64 >= MAX_LINES_PER_ROW {
                return Err(Error::at_line(&self.path, line, "a quote opens here and is not closed"));
            }
            if delimiter == b' ' {
                cells = cells.iter().filter(|cell| !cell.is_empty()).collect();
            }
            Ok(Row { line, cells })
        };
        reader.into_records().map(row).filter(|row| !row.as_ref().is_ok_and(|row| row.width() == 0))
    }
}

/// Whether a file starts as an xlsx, ods or xls workbook does.
pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Whether a cell is what people call a column of names, such as `Gene ID` or `hgnc_symbol`.
pub fn is_name_header(cell: &str) -> bool {
    const WORDS: [&str; 22] = [
        "gene",
        "genes",
        "geneid",
        "genename",
        "genesymbol",
        "symbol",
        "symbols",
        "id",
        "ids",
        "name",
        "names",
        "orf",
        "locus",
        "ensembl",
        "entrez",
        "entrezid",
        "probe",
        "sequence",
        "region",
        "peak",
        "feature",
        "identifier",
    ];
    !cell.contains(|letter: char| letter.is_ascii_digit())
        && (cell.split(|letter: char| !letter.is_alphabetic()))
            .any(|word| WORDS.iter().any(|known| word.eq_ignore_ascii_case(known)))
}

/// The most frequent number, and of two such the larger.
pub(super) fn most_common(numbers: &[usize]) -> Option<usize> {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(usize::eq).max_by_key(|same| same.len()).map(|same| same[0])
}
