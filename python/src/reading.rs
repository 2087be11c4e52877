//! Chains and processes from files, from their contents, from frames and from lists of rows.

use std::path::PathBuf;

use absorb::format::{Column, Frame};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict, PyFrozenSet, PyInt, PyList, PySet, PyString, PyTuple};

use crate::error::{guarded, raised, refusal, shown};
use crate::listing::Moves;
use crate::model::Model;
use crate::scenarios::reader;
use crate::{scalars, work};

#[pyfunction]
pub(crate) fn from_file(
    path: PathBuf,
    has_choices: bool,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let reader = reader(options)?;
    work::run_aside(options.py(), move || match has_choices {
        true => reader.open_process(path).map(Model::of_process),
        false => reader.open_parametric(path).map(Model::new),
    })
}

#[pyfunction]
pub(crate) fn from_bytes(
    data: PyBackedBytes,
    has_choices: bool,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let reader = reader(options)?;
    work::run_aside(options.py(), move || match has_choices {
        true => reader.read_process(&data).map(Model::of_process),
        false => reader.read_parametric(&data).map(Model::new),
    })
}

/// A column's texts, or its kind of number and its bytes in the machine's order, or its categories and the bytes of their numbers.
#[derive(FromPyObject)]
pub(crate) enum Cells {
    Numbers(char, PyBackedBytes),
    Categories(Vec<String>, PyBackedBytes),
    Texts(Vec<String>),
}

/// A frame of so many cells is read at once.
const INSTANT_CELLS: usize = 1000;

pub(crate) fn columns_of(columns: Vec<(String, Cells)>) -> Vec<(String, Column)> {
    let column = |cells| match cells {
        Cells::Numbers('f', bytes) => {
            Column::Floats(bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect())
        }
        Cells::Numbers(_, bytes) => {
            Column::Integers(bytes.as_chunks().0.iter().copied().map(i64::from_ne_bytes).collect())
        }
        Cells::Categories(texts, bytes) => Column::Categories(
            texts,
            bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect(),
        ),
        Cells::Texts(texts) => Column::Texts(texts),
    };
    columns.into_iter().map(|(heading, cells)| (heading, column(cells))).collect()
}

#[pyfunction]
pub(crate) fn from_frame(
    columns: Vec<(String, Cells)>,
    index_levels: usize,
    column_axis: String,
    states: Vec<String>,
    has_choices: bool,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let columns = columns_of(columns);
    let is_short = |(_, column): &(_, Column)| match column {
        Column::Floats(cells) => cells.len() * columns.len() <= INSTANT_CELLS,
        Column::Integers(cells) => cells.len() * columns.len() <= INSTANT_CELLS,
        Column::Texts(_) | Column::Categories(..) => false,
    };
    let is_instant = options.is_empty()
        && index_levels == 1
        && columns.len() > 1
        && columns[1..].iter().all(is_short);
    let (reader, frame) = (reader(options)?, Frame { columns, index_levels, column_axis, states });
    work::run(options.py(), is_instant, move || match has_choices {
        true => reader.read_process_frame(frame).map(Model::of_process),
        false => reader.read_frame(frame).map(Model::new),
    })
}

#[pyfunction]
pub(crate) fn from_rows(
    rows: &Bound<PyAny>,
    states: Option<&Bound<PyAny>>,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    guarded(|| {
        let (py, count, mut moves) = (rows.py(), rows.len()?, Moves::new(options)?);
        moves.add_states(count, states)?;
        let zero = PyInt::new(py, 0);
        for (from, row) in rows.try_iter()?.enumerate() {
            let row = row?;
            let found = row_length(&row, from)?;
            if found != count {
                return Err(ragged(&row, from, found, count));
            }
            py.check_signals()?;
            let mut add = |(to, weight): (usize, Bound<PyAny>)| match weight.is(&zero) {
                true => Ok(()),
                false => moves.add(py, from, to, &scalars::given(&weight)?),
            };
            match row.cast_exact::<PyList>() {
                // Python's own iterator is a good part of the time of a small chain.
                Ok(list) => list.iter().enumerate().try_for_each(add),
                Err(_) => {
                    row.try_iter()?.enumerate().try_for_each(|(to, weight)| add((to, weight?)))
                }
            }?;
        }
        moves.finish(py, count, false)
    })
}

/// A short tuple may be an edge, and no row at all.
fn ragged(row: &Bound<PyAny>, number: usize, found: usize, expected: usize) -> PyErr {
    let error = absorb::Error::Ragged { row: number, found, expected };
    match row.is_instance_of::<PyTuple>() && matches!(found, 2 | 3) {
        true => refusal(format!("{error}, or use Chain.from_edges() for a list of edges")),
        false => raised(error),
    }
}

/// Text, sets and dicts have lengths too, but their items are not a row's weights in order.
fn row_length(row: &Bound<PyAny>, number: usize) -> PyResult<usize> {
    let is_misleading = !row.is_exact_instance_of::<PyList>()
        && (row.is_instance_of::<PyString>()
            || row.is_instance_of::<PyBytes>()
            || row.is_instance_of::<PyDict>()
            || row.is_instance_of::<PySet>()
            || row.is_instance_of::<PyFrozenSet>());
    row.len().ok().filter(|_| !is_misleading).ok_or_else(|| {
        refusal(format!("row {number} is {}: give a list with a weight for each state", shown(row)))
    })
}
