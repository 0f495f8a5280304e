//! Turns a file into text, for every reader.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::runtime::stop;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

struct Stoppable<R>(R);

impl<R: Read> Read for Stoppable<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        stop::check();
        self.0.read(buffer)
    }
}

/// Opens a file, or standard input for `-`. Gzip and bgzip are unpacked under any name, and a byte
/// order mark is honoured and dropped.
pub fn open(path: &Path) -> Result<impl BufRead + Send + use<>> {
    let file: Box<dyn Read + Send> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(|cause| Error::in_file(path, cause))?)
    };
    let mut raw = BufReader::with_capacity(BUFFER_BYTES, Stoppable(file));
    let is_gzip = raw.fill_buf().map_err(|cause| Error::in_file(path, cause))?.starts_with(&[0x1f, 0x8b]);
    let bytes: Box<dyn Read + Send> =
        if is_gzip { Box::new(MultiGzDecoder::new(raw)) } else { Box::new(raw) };
    let text = DecodeReaderBytesBuilder::new().strip_bom(true).build(bytes);
    Ok(BufReader::with_capacity(BUFFER_BYTES, text))
}

/// Hands `visit` each line of a file too large to hold, with its one-based number and without its end.
pub fn for_each_line(path: &Path, visit: impl FnMut(usize, &str) -> Result<()>) -> Result<()> {
    for_each_line_of(open(path)?, path, visit)
}

/// The same, for a file that is open already.
pub fn for_each_line_of(
    mut source: impl BufRead,
    path: &Path,
    mut visit: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    const MAX_LINE_BYTES: u64 = 64 << 20;
    let (mut bytes, mut number) = (Vec::new(), 0);
    while (&mut source).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).map_err(unreadable(path))? > 0 {
        if bytes.len() as u64 == MAX_LINE_BYTES {
            return Err(Error::at_line(path, number + 1, "the limit for a line is 64 MiB"));
        }
        let text = str::from_utf8(&bytes).map_or_else(|_| String::from_utf8_lossy(&bytes), Into::into);
        for line in text.trim_end_matches(['\n', '\r']).split('\r') {
            number += 1;
            visit(number, line)?;
        }
        bytes.clear();
    }
    Ok(())
}

/// A file's name without its endings.
pub fn stem(path: &Path) -> String {
    let path =
        if path.extension().is_some_and(|ending| ending == "gz") { &path.with_extension("") } else { path };
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Wraps a failure to read from [`open`], for `map_err`.
pub fn unreadable(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::in_file(path, "the gzip file is cut short; copy it again"),
        _ => Error::in_file(path, cause),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    /// A temporary file that holds `bytes`.
    pub(crate) fn file_of(bytes: impl AsRef<[u8]>) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        file
    }
}
