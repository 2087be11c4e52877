//! Where results go: standard output, or a file that appears only once it is whole.

#[cfg(unix)]
mod signals;
mod target;
mod temporary;

use std::fs::OpenOptions;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use target::Target;
use temporary::Temporary;

use crate::message::quoting::printable;

/// Refuses, before any work, an output that cannot be written, would destroy the input or would
/// belie its own name.
pub(crate) fn check(path: Option<&Path>, input: Option<&Path>, extensions: &str) -> Result<()> {
    const BINARY: [&str; 10] =
        ["png", "jpg", "jpeg", "gif", "pdf", "xlsx", "xls", "ods", "docx", "zip"];
    ensure!(
        !has_extension(path, &BINARY),
        "absorb cannot write that kind of file: give the output a name that ends in {extensions}"
    );
    let Some(path) = path.filter(|path| *path != "-") else { return Ok(()) };
    if let Target::File(file) = Target::of(path).with_context(|| cannot_write(path))? {
        ensure!(!is_read(&file, input), "the output would replace the input: give it another name");
        Temporary::beside(&file).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

/// Whether a file is the input, or is on standard input, under whatever name.
fn is_read(file: &Path, input: Option<&Path>) -> bool {
    input.is_some_and(|input| is_input(file, input))
        || Handle::from_path(file).is_ok_and(|file| Handle::stdin().is_ok_and(|read| read == file))
}

pub(crate) fn is_input(file: &Path, input: &Path) -> bool {
    // Opening a named pipe would wait for its writer.
    file.is_file() && input.is_file() && same_file::is_same_file(file, input).unwrap_or(false)
}

pub(crate) fn write_to<T>(
    path: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    match path.filter(|path| *path != "-") {
        None => buffered(standard_output()?, write),
        Some(path) => write_to_path(path, write).with_context(|| cannot_write(path)),
    }
}

/// Without the line buffer of [`io::Stdout`], which searches every write for its last line break.
#[cfg(unix)]
fn standard_output() -> io::Result<impl Write> {
    std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(std::fs::File::from)
}

#[cfg(not(unix))]
fn standard_output() -> io::Result<impl Write> {
    Ok(io::stdout())
}

fn write_to_path<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    match Target::of(path)? {
        Target::Descriptor(descriptor) => buffered(descriptor, write),
        Target::Stream => buffered(OpenOptions::new().append(true).open(path)?, write),
        Target::File(file) => {
            let temporary = Temporary::beside(&file)?;
            let result = buffered(temporary.file(), write)?;
            temporary.rename_to(&file)?;
            Ok(result)
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", printable(&path.to_string_lossy()))
}

fn buffered<T>(output: impl Write, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut output = BufWriter::with_capacity(1 << 16, output);
    let result = write(&mut output)?;
    output.flush()?;
    Ok(result)
}

/// Whether a path ends in one of some lower-case extensions.
pub(crate) fn has_extension(path: Option<&Path>, extensions: &[&str]) -> bool {
    let own = path.and_then(Path::extension);
    own.is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}
