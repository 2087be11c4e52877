//! An answer's records, whose numbers become Python's only when they are asked for.

use std::sync::Arc;

use absorb::present::{Answer, Key, Layout, Style, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyFloat, PyList};

use crate::error::{guarded, unwritten};
use crate::keywords::{Keyword, Keywords};
use crate::{cells, wording, work};

/// The user's own values for the library's keys: the states in order, and the horizons by name.
type Terms<'py> = (Bound<'py, PyAny>, Bound<'py, PyDict>);

fn own_key<'py>(key: &Key, (states, horizons): &Terms<'py>) -> PyResult<Bound<'py, PyAny>> {
    let py = states.py();
    match key {
        Key::State(state) => states.get_item(state.position()),
        Key::Name(name) => name.into_bound_py_any(py),
        // The library names those that nobody asked for, such as `0.5` and `inf`.
        Key::Horizon(name) => match horizons.get_item(name)? {
            Some(asked) => Ok(asked),
            None => py.get_type::<PyFloat>().call1((name,)),
        },
    }
}

/// One start's fields, one class's, or all of them.
#[pyclass(frozen, module = "absorb._native")]
pub(crate) struct Records {
    pub(crate) answer: Answer,
}

/// Row headings, the keys of the rows and of the columns, and the cells.
type Table<'py> = (
    Vec<&'static str>,
    Vec<Vec<Bound<'py, PyAny>>>,
    Vec<Vec<Bound<'py, PyAny>>>,
    Bound<'py, PyAny>,
);

#[pymethods]
impl Records {
    /// The position of the state that each record is about.
    fn subjects(&self) -> Vec<Option<usize>> {
        self.answer.subjects().iter().map(|subject| subject.map(|state| state.position())).collect()
    }

    /// Whether the numbers are decimals.
    fn is_rounded(&self) -> bool {
        self.answer.digits().is_some()
    }

    fn only(&self, record: usize) -> PyResult<Self> {
        guarded(|| Ok(Self { answer: self.answer.only(record) }))
    }

    /// A record's fields, where a map is an `Entries`.
    fn fields<'py>(&self, py: Python<'py>, record: usize) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(py);
        for (key, value) in guarded(|| Ok(self.answer.fields(record)))? {
            fields.set_item(key, Item::new(value).to_python(py)?)?;
        }
        Ok(fields)
    }

    fn facts(&self, py: Python<'_>) -> PyResult<String> {
        let answer = self.answer.clone();
        work::run_aside(py, move || Ok(answer.facts()))
    }

    /// The cells are a list of numbers if `exact` or if there are formulas, and otherwise the bytes of floats. Without `terms`
    /// the keys are left out.
    fn grid<'py>(
        &self,
        py: Python<'py>,
        key: Option<String>,
        exact: bool,
        terms: Option<Terms<'py>>,
    ) -> PyResult<(usize, Table<'py>)> {
        let answer = self.answer.clone();
        let (grid, floats) = work::run_aside(py, move || {
            let grid = answer.grid(key.as_deref())?;
            let floats = (!exact).then(|| cells::float_bytes(grid.cells.iter())).flatten();
            Ok((grid, floats))
        })?;
        let numbers = match floats {
            Some(floats) => PyByteArray::new(py, &floats).into_any(),
            None => {
                list_of(py, grid.cells.iter().map(|cell| cells::to_python(py, cell)))?.into_any()
            }
        };
        let own = |all: &[Vec<Key>]| -> PyResult<_> {
            let Some(terms) = &terms else { return Ok(Vec::new()) };
            all.iter().map(|keys| keys.iter().map(|key| own_key(key, terms)).collect()).collect()
        };
        let (rows, columns) = (own(&grid.rows)?, own(&grid.columns)?);
        Ok((grid.rows.len(), (grid.row_headings, rows, columns, numbers)))
    }

    fn preview(&self, py: Python<'_>, html: bool) -> PyResult<String> {
        let (answer, style) = (self.answer.clone(), style(Layout::Text));
        work::run_aside(py, move || Ok(answer.preview(style, html)))
    }

    fn write(&self, options: &Bound<PyDict>) -> PyResult<String> {
        let (py, options, answer) = (options.py(), Keywords::new(options)?, self.answer.clone());
        let mut style = style(options.get("format", Keyword::choice)?.unwrap_or(Layout::Text));
        style.is_wide = options.flag("wide")?;
        work::run_aside(py, move || {
            let mut text = Vec::new();
            answer.write(style, &mut text).map_err(unwritten)?;
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
    }
}

fn style(layout: Layout) -> Style {
    let mut style = Style::new(layout);
    style.wording = wording::action;
    style
}

/// The keys and the values of one map in an answer.
#[pyclass(frozen, module = "absorb._native")]
#[derive(Clone)]
pub(crate) struct Entries {
    keys: Arc<[Key]>,
    items: Arc<[Item]>,
}

enum Item {
    Cell(Value),
    Map(Entries),
}

impl Item {
    /// An answer's maps nest only two deep.
    fn new(value: Value) -> Self {
        let Value::Map(entries) = value else { return Self::Cell(value) };
        let (keys, items): (Vec<_>, Vec<_>) =
            entries.into_iter().map(|(key, value)| (key, Self::new(value))).unzip();
        Self::Map(Entries { keys: keys.into(), items: items.into() })
    }

    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Self::Cell(cell) => cells::to_python(py, cell),
            Self::Map(inner) => inner.clone().into_bound_py_any(py),
        }
    }
}

#[pymethods]
impl Entries {
    fn __len__(&self) -> usize {
        self.keys.len()
    }

    /// Each key with its place.
    fn places<'py>(&self, py: Python<'py>, terms: Terms<'py>) -> PyResult<Bound<'py, PyDict>> {
        let places = PyDict::new(py);
        for (place, key) in self.keys.iter().enumerate() {
            places.set_item(own_key(key, &terms)?, place)?;
        }
        Ok(places)
    }

    fn value<'py>(&self, py: Python<'py>, place: usize) -> PyResult<Bound<'py, PyAny>> {
        guarded(|| self.items[place].to_python(py))
    }

    fn values<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        list_of(py, self.items.iter().map(|item| item.to_python(py)))
    }

    /// Plain dicts, with every number converted.
    fn to_dict<'py>(&self, py: Python<'py>, terms: Terms<'py>) -> PyResult<Bound<'py, PyDict>> {
        let dict = PyDict::new(py);
        for (key, item) in self.keys.iter().zip(&*self.items) {
            py.check_signals()?;
            let value = match item {
                Item::Cell(cell) => cells::to_python(py, cell)?,
                Item::Map(inner) => inner.to_dict(py, terms.clone())?.into_any(),
            };
            dict.set_item(own_key(key, &terms)?, value)?;
        }
        Ok(dict)
    }

    /// Whether the values are maps.
    fn is_nested(&self) -> bool {
        matches!(self.items.first(), Some(Item::Map(_)))
    }

    /// The bytes of the nearest floats, unless there are formulas.
    fn floats<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyByteArray>>> {
        let items = self.items.clone();
        let floats = work::run_aside(py, move || {
            let numbers = items.iter().filter_map(|item| match item {
                Item::Cell(cell) => Some(cell),
                Item::Map(_) => None,
            });
            Ok(cells::float_bytes(numbers))
        })?;
        Ok(floats.map(|floats| PyByteArray::new(py, &floats)))
    }
}

fn list_of<'py>(
    py: Python<'py>,
    items: impl Iterator<Item = PyResult<Bound<'py, PyAny>>>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    for item in items {
        py.check_signals()?;
        list.append(item?)?;
    }
    Ok(list)
}
