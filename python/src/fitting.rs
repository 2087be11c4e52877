//! Chains that are fitted to example sequences.

use std::num::NonZeroUsize;

use absorb::format::{Examples, Occurrences, Sequences};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::error::refusal;
use crate::keywords::{Keyword, Keywords};
use crate::model::Model;
use crate::work;

/// The text is a file's contents, and the file's name goes into errors.
#[pyfunction]
pub(crate) fn fit_text(
    text: PyBackedBytes,
    file: Option<String>,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let sequences = sequences(&Keywords::new(options)?)?;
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
    let sequences = sequences(&Keywords::new(options)?)?;
    if sequences.examples != Examples::Lines || sequences.by.is_some() {
        return Err(refusal("these sequences are split already: leave out by=, state= and paths="));
    }
    let fit = move || {
        let name = |&symbol: &usize| names[symbol].as_str();
        sequences.fit_each(examples.iter().map(|example| example.iter().map(name)))
    };
    work::run_aside(options.py(), fit).map(Model::new)
}

fn sequences(options: &Keywords) -> PyResult<Sequences> {
    let mut sequences = Sequences::new();
    let order = options.get("order", |order| order.read("a whole number from 1 to 100"))?;
    sequences.order = order.unwrap_or(NonZeroUsize::MIN);
    sequences.by = options.get("by", Keyword::choice)?;
    sequences.end = options.get("end", Keyword::text)?;
    sequences.keep_na = options.flag("keep_na")?;
    sequences.as_is = options.flag("as_is")?;
    sequences.examples = examples(options)?;
    Ok(sequences)
}

fn examples(options: &Keywords) -> PyResult<Examples> {
    let column = |name| options.get(name, Keyword::text);
    let occurrences = match (column("count")?, options.get("ends", Keyword::texts)?) {
        (None, None) => Occurrences::Once,
        (Some(count), None) => Occurrences::Count(count),
        (None, Some(ends)) => Occurrences::Ends(ends),
        (Some(_), Some(_)) => return Err(refusal("pass count= or ends=, not both")),
    };
    match (column("state")?, column("id")?, column("time")?, column("paths")?, occurrences) {
        (None, None, None, None, Occurrences::Once) => Ok(Examples::Lines),
        (Some(state), id, time, None, Occurrences::Once) => Ok(Examples::Log { state, id, time }),
        (None, None, None, Some(column), occurrences) => {
            Ok(Examples::Paths { column, occurrences })
        }
        _ => Err(refusal(
            "these columns do not go together: pass state= (and perhaps id= and time=) for a log, \
             or paths= (and perhaps count= or ends=)",
        )),
    }
}
