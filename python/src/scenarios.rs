//! The library's scenarios, from a dict of lists.

use absorb::format::{Given, Reader};
use absorb::{ScenarioValue, Scenarios};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::error::{raised, refusal, shown};
use crate::options::fill;
use crate::scalars;

/// The first `labels` columns only tell the scenarios apart, even if they hold numbers.
pub(crate) fn table(columns: &Bound<PyAny>, labels: usize) -> PyResult<Scenarios> {
    let (names, cells): (Vec<String>, Vec<Vec<Bound<PyAny>>>) =
        columns.cast::<PyDict>()?.items().extract::<Vec<_>>()?.into_iter().unzip();
    let height = cells.iter().map(Vec::len).min().unwrap_or(0);
    let mut values = Vec::with_capacity(height * names.len());
    for row in 0..height {
        columns.py().check_signals()?;
        for (number, (name, column)) in names.iter().zip(&cells).enumerate() {
            values.push(value(&column[row], number < labels)?.ok_or_else(|| {
                let place = format!("row {} of {name:?} holds {}", row + 1, shown(&column[row]));
                refusal(place + ": give a finite number")
            })?);
        }
    }
    Scenarios::new().table(names, values).map_err(raised)
}

fn value(cell: &Bound<PyAny>, is_a_label: bool) -> PyResult<Option<ScenarioValue>> {
    if is_a_label {
        return Ok(Some(ScenarioValue::Name(cell.str()?.to_string_lossy().into())));
    } else if let Ok(truth) = cell.cast::<pyo3::types::PyBool>() {
        return Ok(Some(ScenarioValue::Truth(truth.is_true())));
    } else if let Ok(float) = cell.cast::<pyo3::types::PyFloat>() {
        return Ok(Some(float.value()).filter(|own| own.is_finite()).map(ScenarioValue::Float));
    }
    let given = scalars::given(cell)?;
    Ok(match (given.exact(), given) {
        (Ok(number), _) => Some(ScenarioValue::Number(number)),
        (Err(_), Given::Text(words)) if !cell.is_none() => Some(ScenarioValue::Name(words)),
        _ => None,
    })
}

/// A reader with some keywords, whose `schedule` may be a table in place of a path.
pub(crate) fn reader(options: &Bound<PyDict>) -> PyResult<Reader> {
    let is_a_table = |schedule: &Bound<PyAny>| {
        let is_a_path = schedule.is_instance_of::<PyString>()
            || schedule.hasattr("__fspath__").unwrap_or(false);
        !is_a_path && !schedule.is_none()
    };
    let Some(schedule) = options.get_item("schedule")?.filter(is_a_table) else {
        return fill(options);
    };
    let schedule =
        options.py().import("absorb._scenarios")?.call_method1("schedule", (schedule,))?;
    let others = options.copy()?;
    others.del_item("schedule")?;
    Ok(fill::<Reader>(&others)?.schedule(table(&schedule, 0)?))
}
