//! The numbers in an answer, as Python's own.

use absorb::Number;
use absorb::present::Cell;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

use crate::error::refusal;
use crate::formula;
use crate::scalars::fraction;

fn number<'py>(py: Python<'py>, number: &Number) -> PyResult<Bound<'py, PyAny>> {
    static DECIMAL: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    match number {
        Number::Fraction(exact) => fraction(py, exact),
        Number::Decimal(rounded) => {
            DECIMAL.import(py, "decimal", "Decimal")?.call1((rounded.to_string(),))
        }
        Number::Float(float) => float.into_bound_py_any(py),
        Number::Formula(own) => formula::to_python(py, own),
        other => Err(refusal(format!("Python has no kind of number for {other}"))),
    }
}

pub(crate) fn to_python<'py>(py: Python<'py>, cell: &Cell) -> PyResult<Bound<'py, PyAny>> {
    match cell {
        Cell::Number(own) => number(py, own),
        Cell::Count(count) => count.into_bound_py_any(py),
        Cell::Infinite => f64::INFINITY.into_bound_py_any(py),
        Cell::NegativeInfinite => f64::NEG_INFINITY.into_bound_py_any(py),
        Cell::Action(name) => name.as_deref().into_bound_py_any(py),
        _ => Ok(py.None().into_bound(py)),
    }
}
