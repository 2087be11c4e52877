//! From the arguments of a question's method to what the library is asked.

use absorb::Precision;
use absorb::present::{Question, Starts};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyDict;

use crate::error::refusal;
use crate::{options, starts};

/// The attributes of Python's `Request`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    question: PyBackedStr,
    options: Bound<'py, PyDict>,
    start: Option<Vec<String>>,
    initial: Option<Bound<'py, PyAny>>,
    all: bool,
    digits: Bound<'py, PyAny>,
    floats: Bound<'py, PyAny>,
}

pub(crate) struct Asked {
    pub(crate) question: Question,
    pub(crate) starts: Starts,
    pub(crate) precision: Precision,
}

impl Request<'_> {
    pub(crate) fn read(self) -> PyResult<Asked> {
        Ok(Asked {
            question: options::fill_variant(&self.question, &self.options)?,
            starts: starts::starts(self.start, self.initial.as_ref(), self.all)?,
            precision: precision(&self.digits, &self.floats)?,
        })
    }
}

pub(crate) fn precision(digits: &Bound<PyAny>, floats: &Bound<PyAny>) -> PyResult<Precision> {
    match (options::read("digits", digits)?, options::read("floats", floats)?) {
        (Some(_), true) => Err(refusal("a float has no set digits: leave out digits= or floats=")),
        (Some(digits), false) => Ok(Precision::Digits(digits)),
        (None, true) => Ok(Precision::Floats),
        (None, false) => Ok(Precision::Exact),
    }
}
