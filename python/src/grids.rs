//! An answer's rows and columns, which cross to Python whole.

use absorb::present::{Answer, Breakdown, Cell, Grid, Key};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyDict, PyFloat, PyList};

use crate::error::raised;
use crate::{cells, work};

/// The user's own values for the library's keys: the states by position, and the horizons by name.
pub(crate) type Terms<'py> = (Bound<'py, PyAny>, Bound<'py, PyDict>);

pub(crate) fn own_key<'py>(
    key: Key,
    (states, horizons): &Terms<'py>,
) -> PyResult<Bound<'py, PyAny>> {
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

#[derive(Clone)]
pub(crate) enum Owner {
    /// The whole answer, or the field with one key.
    Answer(Answer, Option<String>),
    Breakdown(Breakdown),
}

impl Owner {
    fn grid(&self) -> absorb::Result<Grid<'_>> {
        match self {
            Self::Answer(answer, key) => answer.grid(key.as_deref()),
            Self::Breakdown(breakdown) => breakdown.grid(),
        }
    }
}

/// A list for each level of some keys. Shorter keys are padded, as pandas pads them.
pub(crate) type Levels<'py> = Vec<Vec<Bound<'py, PyAny>>>;

#[pyclass(frozen, module = "absorb._native", name = "Grid")]
pub(crate) struct OwnedGrid(pub(crate) Owner);

#[pymethods]
impl OwnedGrid {
    /// The counts of rows and of columns, and the cells. Those are a list of numbers if `exact` or if there are
    /// formulas, and otherwise the bytes of floats.
    fn cells<'py>(
        &self,
        py: Python<'py>,
        exact: bool,
    ) -> PyResult<([usize; 2], Bound<'py, PyAny>)> {
        let (grid, owner) = (self.0.grid().map_err(raised)?, self.0.clone());
        let floats =
            if exact { None } else { work::run_aside(py, move || owner.grid()?.floats())? };
        let cells = floats.map_or_else(|| numbers(py, grid.cells()), |own| float_bytes(py, &own));
        Ok((grid.shape(), cells?))
    }

    fn rows<'py>(&self, terms: Terms<'py>) -> PyResult<(Vec<String>, Levels<'py>)> {
        rows(&self.0.grid().map_err(raised)?, &terms)
    }

    fn columns<'py>(&self, terms: Terms<'py>) -> PyResult<Levels<'py>> {
        columns(&self.0.grid().map_err(raised)?, &terms)
    }
}

/// The headings and the keys of the rows.
pub(crate) fn rows<'py>(grid: &Grid, terms: &Terms<'py>) -> PyResult<(Vec<String>, Levels<'py>)> {
    let headings: Vec<_> = grid.row_headings().map(String::from).collect();
    let keys = levels(grid.rows().map(|keys| (keys, terms)), headings.len())?;
    Ok((headings, keys))
}

pub(crate) fn columns<'py>(grid: &Grid, terms: &Terms<'py>) -> PyResult<Levels<'py>> {
    let depth = grid.columns().map(|keys| keys.len()).max().unwrap_or(1);
    levels(grid.columns().map(|keys| (keys, terms)), depth)
}

pub(crate) fn numbers<'a, 'py>(
    py: Python<'py>,
    all: impl IntoIterator<Item = &'a Cell>,
) -> PyResult<Bound<'py, PyAny>> {
    let numbers = PyList::empty(py);
    for cell in all {
        py.check_signals()?;
        numbers.append(cells::to_python(py, cell)?)?;
    }
    Ok(numbers.into_any())
}

pub(crate) fn float_bytes<'py>(py: Python<'py>, floats: &[f64]) -> PyResult<Bound<'py, PyAny>> {
    let bytes = PyByteArray::new_with(py, 8 * floats.len(), |bytes| {
        let words = bytes.as_chunks_mut().0.iter_mut();
        words.zip(floats).for_each(|(own, float)| *own = float.to_ne_bytes());
        Ok(())
    });
    bytes.map(Bound::into_any)
}

pub(crate) fn levels<'a, 'py: 'a>(
    all: impl Iterator<Item = (Vec<Key<'a>>, &'a Terms<'py>)>,
    depth: usize,
) -> PyResult<Levels<'py>> {
    let mut levels = vec![Vec::new(); depth];
    for (keys, terms) in all {
        for (number, level) in levels.iter_mut().enumerate() {
            level.push(own_key(keys.get(number).copied().unwrap_or(Key::Name("")), terms)?);
        }
    }
    Ok(levels)
}
