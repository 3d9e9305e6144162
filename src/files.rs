//! Reads the files that flags name, with a bound on their size and their path in any error.

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Ample for any secret, key or bundle of certificates.
pub(crate) const SMALL: usize = 4 << 20;

pub(crate) fn read(path: &Path, most_bytes: usize) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most_bytes as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {path:?}"))?;
    ensure!(
        bytes.len() <= most_bytes,
        "{path:?} is over {most_bytes} bytes"
    );
    Ok(bytes)
}

/// A small file without its trailing newline.
pub(crate) fn read_line(path: &Path) -> anyhow::Result<Vec<u8>> {
    let bytes = read(path, SMALL)?;
    Ok(bytes
        .strip_suffix(b"\r\n")
        .or(bytes.strip_suffix(b"\n"))
        .unwrap_or(&bytes)
        .to_vec())
}

/// Like [`decode_text`], for a file of any size. It leaves malformed UTF-8 for its reader to refuse.
pub(crate) fn open_text(path: &Path) -> anyhow::Result<impl BufRead + use<>> {
    let file = File::open(path).with_context(|| format!("cannot read {path:?}"))?;
    let mut decoding = DecodeReaderBytesBuilder::new();
    Ok(BufReader::new(
        decoding.utf8_passthru(true).strip_bom(true).build(file),
    ))
}

/// UTF-8, or the UTF-16 that a byte order mark announces, as some editors save it.
pub(crate) fn decode_text(file: &[u8]) -> anyhow::Result<Cow<'_, str>> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(file);
    ensure!(
        !is_malformed,
        "it is not valid {}; save it as UTF-8",
        encoding.name()
    );
    Ok(text)
}
