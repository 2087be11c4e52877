//! Chains that are fitted to example sequences.

use absorb::format::{Examples, Sequences};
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

/// Each sequence holds the positions of its symbols among the `names`.
#[pyfunction]
pub(crate) fn fit_sequences(
    names: Vec<String>,
    examples: Vec<Vec<usize>>,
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
        let name = |&symbol: &usize| names[symbol].as_str();
        sequences.fit_each(examples.iter().map(|example| example.iter().map(name)))
    };
    work::run_aside(options.py(), fit).map(Model::new)
}
