//! Options that come as keywords, with an error that names the keyword.

use absorb::Precision;
use clap::ValueEnum;
use pyo3::conversion::FromPyObjectOwned;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString};

use crate::error::{refusal, shown};

/// One keyword and its value, which is not `None`.
pub(crate) struct Keyword<'a, 'py>(pub(crate) &'a str, pub(crate) Bound<'py, PyAny>);

impl<'py> Keyword<'_, 'py> {
    /// `expected` says what the value must be.
    pub(crate) fn read<T: FromPyObjectOwned<'py>>(&self, expected: &str) -> PyResult<T> {
        self.1.extract().map_err(|_| self.mistake(expected))
    }

    pub(crate) fn mistake(&self, expected: &str) -> PyErr {
        refusal(format!("{}= cannot be {}: give {expected}", self.0, shown(&self.1)))
    }

    pub(crate) fn flag(&self) -> PyResult<bool> {
        self.read("True or False")
    }

    pub(crate) fn count(&self) -> PyResult<u64> {
        self.read(&format!("a whole number from 0 to {}", u64::MAX))
    }

    pub(crate) fn text(&self) -> PyResult<String> {
        self.read("a string")
    }

    /// One string, or several.
    pub(crate) fn texts(&self) -> PyResult<Vec<String>> {
        if self.1.is_instance_of::<PyString>() {
            return Ok(vec![self.text()?]);
        }
        let mistake = |_| self.mistake("a string, or a list of strings");
        self.1.try_iter().map_err(mistake)?.map(|item| item?.extract().map_err(mistake)).collect()
    }

    /// One of the words that the command line takes for the same option.
    pub(crate) fn choice<T: ValueEnum>(&self) -> PyResult<T> {
        let chosen = self.text().ok().and_then(|word| T::from_str(&word, true).ok());
        chosen.ok_or_else(|| {
            let words = T::value_variants().iter().filter_map(T::to_possible_value);
            let words: Vec<_> = words.map(|word| format!("{:?}", word.get_name())).collect();
            self.mistake(&format!("one of {}", words.join(", ")))
        })
    }
}

/// The keywords of one call. One that is missing or `None` has its default.
pub(crate) struct Keywords<'py>(Vec<(PyBackedStr, Bound<'py, PyAny>)>);

impl<'py> Keywords<'py> {
    /// Looking a keyword up in the dict itself would make a Python string each time.
    pub(crate) fn new(options: &Bound<'py, PyDict>) -> PyResult<Self> {
        let given = options.iter().filter(|(_, value)| !value.is_none());
        given.map(|(name, value)| Ok((name.extract()?, value))).collect::<PyResult<_>>().map(Self)
    }

    pub(crate) fn get<'k, T>(
        &self,
        name: &'k str,
        read: impl FnOnce(&Keyword<'k, 'py>) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let given = self.0.iter().find(|(own, _)| **own == *name);
        given.map(|(_, value)| read(&Keyword(name, value.clone()))).transpose()
    }

    pub(crate) fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.get(name, Keyword::flag)?.unwrap_or(false))
    }

    pub(crate) fn texts(&self, name: &str) -> PyResult<Vec<String>> {
        Ok(self.get(name, Keyword::texts)?.unwrap_or_default())
    }

    pub(crate) fn digits(&self) -> PyResult<Option<usize>> {
        self.get("digits", |digits| digits.read("a whole number from 1 to a million"))
    }

    pub(crate) fn precision(&self) -> PyResult<Precision> {
        Ok(self.digits()?.map_or(Precision::Exact, Precision::Digits))
    }

    pub(crate) fn seed(&self) -> PyResult<u32> {
        let read = |seed: &Keyword| seed.read("a whole number from 0 to 4294967295");
        Ok(self.get("seed", read)?.unwrap_or(1))
    }
}
