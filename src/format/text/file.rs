//! From a path to its text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::encoding::decode_file;
use crate::message::fault::{Fault, Parsed};
use crate::{Error, Result};

const MAX_BYTES: u64 = 8 << 30;

/// Runs a parser on a file's text, and puts the file's name on any error.
pub(crate) fn with_text<T>(path: &Path, parse: impl FnOnce(&str) -> Parsed<T>) -> Result<T> {
    let (name, bytes) = (path.to_string_lossy(), read_file(path)?);
    let text = decode_file(&bytes, Some(&name))?;
    parse(&text).map_err(|fault| fault.into_error(Some(&name), &text))
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>> {
    let name = path.to_string_lossy();
    let bytes = contents(path).map_err(|error| Error::io(format!("read {name}"), &error))?;
    bytes.ok_or_else(|| {
        let fault = Fault::new(format!("the file is over the limit of {} GiB", MAX_BYTES >> 30));
        fault.advising("make the model smaller").into_error(Some(&name), "")
    })
}

/// A file's bytes, or `None` if there are too many.
fn contents(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_BYTES {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    // A pipe claims no size, so the limit is checked again.
    file.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= MAX_BYTES).then_some(bytes))
}
