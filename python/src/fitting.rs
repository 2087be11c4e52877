//! Chains that are fitted to example sequences.

use crate::reading::{Cells, columns_of};
use absorb::format::{Examples, Frame, Sequences};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::error::refusal;
use crate::model::Model;
use crate::options::fill;
use crate::work;

/// The text is a file's contents, and the file's name goes into errors.
#[pyfunction]
pub(crate) fn fit_text(
    text: PyBackedBytes,
    file: Option<String>,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let sequences: Sequences = fill(options)?;
    let fit = move || {
        let mut fitted = sequences.fit(&text);
        if let Err(absorb::Error::Format { file: named, .. }) = &mut fitted {
            *named = file;
        }
        fitted
    };
    work::run_aside(options.py(), fit).map(Model::new)
}

#[pyfunction]
pub(crate) fn fit_frame(columns: Vec<(String, Cells)>, options: &Bound<PyDict>) -> PyResult<Model> {
    let (sequences, frame) =
        (fill::<Sequences>(options)?, Frame { columns: columns_of(columns), ..Frame::default() });
    work::run_aside(options.py(), move || sequences.fit_frame(frame)).map(Model::new)
}

/// The `symbols` are positions among the `names`, of so many bytes each, for sequences of some `lengths`, end to end.
#[pyfunction]
pub(crate) fn fit_sequences(
    names: Vec<String>,
    symbols: PyBackedBytes,
    width: usize,
    lengths: Vec<usize>,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let sequences: Sequences = fill(options)?;
    if sequences.examples != Examples::Lines
        || sequences.by.is_some()
        || !sequences.selection.where_is.is_empty()
    {
        return Err(refusal(
            "these sequences are split already: leave out by=, id=, state=, paths= and where=",
        ));
    }
    let fit = move || {
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let mut rest = &symbols[..];
        let each =
            lengths.iter().map(|length| rest.split_off(..length * width).unwrap_or_default());
        match width {
            1 => sequences
                .fit_numbered(&names, each.map(|bytes| bytes.iter().copied().map(u32::from))),
            _ => sequences.fit_numbered(
                &names,
                each.map(|bytes| bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes)),
            ),
        }
    };
    work::run_aside(options.py(), fit).map(Model::new)
}
