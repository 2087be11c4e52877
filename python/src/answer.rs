//! An answer's records, whose numbers become Python's only when they are asked for.

use std::sync::OnceLock;

use absorb::present::{Answer, Breakdown, Key, Layout, Style};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::error::{guarded, raised, unwritten};
use crate::grids::{OwnedGrid, Owner, Terms, own_key};
use crate::policy::Plan;
use crate::{cells, options, wording, work};

/// One start's fields, one class's, or all of them.
#[pyclass(frozen, module = "absorb._native")]
pub(crate) struct Records {
    pub(crate) answer: Answer,
}

#[pymethods]
impl Records {
    /// The key in JSON of what the records are about.
    fn subject(&self) -> Option<&'static str> {
        self.answer.subject()
    }

    /// The position of the state that each record is about.
    fn subjects(&self) -> Vec<Option<usize>> {
        self.answer.subjects().map(|subject| subject.map(|state| state.position())).collect()
    }

    fn only(&self, record: usize) -> PyResult<Self> {
        guarded(|| Ok(Self { answer: self.answer.only(record) }))
    }

    /// A record's fields, where one with parts is an `Entries`.
    fn fields<'py>(&self, py: Python<'py>, record: usize) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        for field in guarded(|| Ok(self.answer.fields(record)))? {
            if let Key::Name(key) = field.key() {
                fields.set_item(key, to_python(py, &field)?)?;
            }
        }
        Ok(fields)
    }

    fn plan(&self) -> Option<Plan> {
        self.answer.policy().map(Plan)
    }

    fn facts(&self, py: Python<'_>) -> PyResult<String> {
        let answer = self.answer.clone();
        work::run_aside(py, move || Ok(answer.facts()))
    }

    fn grid(&self, key: Option<String>) -> OwnedGrid {
        OwnedGrid(Owner::Answer(self.answer.clone(), key))
    }

    fn preview(&self, py: Python<'_>, html: bool) -> PyResult<String> {
        let (answer, style) = (self.answer.clone(), style(Layout::Text));
        work::run_aside(py, move || Ok(answer.preview(style, html)))
    }

    fn write(&self, format: &Bound<PyAny>, wide: &Bound<PyAny>) -> PyResult<String> {
        let (answer, mut style) = (self.answer.clone(), style(options::read("format", format)?));
        style.is_wide = options::read("wide", wide)?;
        work::run_aside(format.py(), move || {
            let mut text = Vec::new();
            answer.write(style, &mut text).map_err(unwritten)?;
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
    }

    /// For a pickle: the records without their chain, and the positions of the states in them.
    fn dump(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Vec<usize>)> {
        let answer = self.answer.clone();
        let positions =
            |answer: &Answer| answer.states().iter().map(|state| state.position()).collect();
        work::run_aside(py, move || Ok((answer.to_bytes()?, positions(&answer))))
    }

    #[staticmethod]
    fn restore(py: Python<'_>, bytes: PyBackedBytes) -> PyResult<Self> {
        work::run_aside(py, move || Ok(Self { answer: Answer::from_bytes(&bytes)? }))
    }
}

pub(crate) fn style(layout: Layout) -> Style {
    let mut style = Style::new(layout);
    style.wording = wording::action;
    style
}

/// A number, or else an `Entries`.
fn to_python<'py>(py: Python<'py>, part: &Breakdown) -> PyResult<Bound<'py, PyAny>> {
    match part.cell() {
        Some(cell) => cells::to_python(py, cell),
        None => Entries { whole: part.clone(), parts: OnceLock::new() }.into_bound_py_any(py),
    }
}

/// The keys and the values of one map in an answer.
#[pyclass(frozen, module = "absorb._native")]
pub(crate) struct Entries {
    whole: Breakdown,
    parts: OnceLock<Vec<Breakdown>>,
}

impl Entries {
    fn parts(&self) -> &[Breakdown] {
        self.parts.get_or_init(|| self.whole.parts().collect())
    }
}

#[pymethods]
impl Entries {
    fn __len__(&self) -> usize {
        self.parts().len()
    }

    /// Each key with its place.
    fn places<'py>(&self, py: Python<'py>, terms: Terms<'py>) -> PyResult<Bound<'py, PyDict>> {
        let places = PyDict::new(py);
        for (place, part) in self.parts().iter().enumerate() {
            places.set_item(own_key(part.key(), &terms)?, place)?;
        }
        Ok(places)
    }

    fn value<'py>(&self, py: Python<'py>, place: usize) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| to_python(py, &self.parts()[place]))
    }

    /// What each key that is left out stands for, if zeros are.
    fn omitted_zero<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.whole.omitted_zero().map(|zero| cells::to_python(py, zero)).transpose()
    }

    /// Plain dicts, with every number converted.
    fn to_dict<'py>(&self, terms: Terms<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(&self.whole, &terms)
    }

    /// Whether the values are maps.
    fn is_nested(&self) -> PyResult<bool> {
        Ok(self.whole.grid().map_err(raised)?.row_headings().next().is_some())
    }

    fn grid(&self) -> OwnedGrid {
        OwnedGrid(Owner::Breakdown(self.whole.clone()))
    }
}

/// It recurses once for each axis.
fn plain<'py>(whole: &Breakdown, terms: &Terms<'py>) -> PyResult<Bound<'py, PyAny>> {
    let py = terms.0.py();
    if let Some(cell) = whole.cell() {
        return cells::to_python(py, cell);
    }
    let dict = PyDict::new(py);
    for part in whole.parts() {
        py.check_signals()?;
        dict.set_item(own_key(part.key(), terms)?, plain(&part, terms)?)?;
    }
    Ok(dict.into_any())
}
