//! Properties in PRISM's language, and their values.

use std::path::PathBuf;

use absorb::present::{Layout, Starts};
use absorb::verify::{Outcome, Properties, Verification};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::style;
use crate::error::{raised, unwritten};
use crate::model::Model;
use crate::{cells, request, scenarios, wording, work};

#[derive(FromPyObject)]
pub(crate) enum Subject<'py> {
    Built(PyRef<'py, Model>),
    File(PathBuf),
}

/// A property's name and its text, with its value or else its least and its greatest.
type Found<'py> = (Option<String>, String, Vec<Bound<'py, PyAny>>);

/// The results, the same as text and as JSON, and the notes.
#[pyfunction]
pub(crate) fn verify<'py>(
    subject: Subject<'py>,
    file: Option<PathBuf>,
    asked: Vec<String>,
    start: Option<Vec<String>>,
    precision: [Bound<'py, PyAny>; 2],
    options: &Bound<'py, PyDict>,
) -> PyResult<(Vec<Found<'py>>, [String; 2], Vec<String>)> {
    let (py, [digits, floats]) = (options.py(), precision);
    let properties = Properties::new()
        .reader(scenarios::reader(options)?)
        .precision(request::precision(&digits, &floats)?)
        .starts(start.map(Starts::each).unwrap_or_default());
    let properties = asked
        .iter()
        .fold(file.iter().fold(properties, Properties::file), |all, text| all.property(text));
    let found = match subject {
        Subject::Built(model) => model.verify(py, properties),
        Subject::File(path) => work::run_aside(py, move || properties.verify_file(path)),
    }?;
    let mut results = Vec::new();
    for verdict in &found.results {
        let values = match &verdict.value {
            Outcome::Truth(truth) => vec![truth.into_bound_py_any(py)?],
            Outcome::Number(number) => vec![cells::to_python(py, number)?],
            Outcome::Range(least, most) => {
                vec![cells::to_python(py, least)?, cells::to_python(py, most)?]
            }
        };
        results.push((verdict.name.clone(), verdict.property.clone(), values));
    }
    Ok((
        results,
        [written(&found, Layout::Text)?, written(&found, Layout::Json)?],
        wording::notes(&found.notes),
    ))
}

fn written(found: &Verification, layout: Layout) -> PyResult<String> {
    let mut text = Vec::new();
    found.write(style(layout), &mut text).map_err(unwritten).map_err(raised)?;
    Ok(String::from_utf8_lossy(&text).into())
}
