//! The library's policy, whose states go by position and whose actions go by name.

use pyo3::prelude::*;

use crate::error::{raised, refusal, unwritten};
use crate::model::Model;
use crate::work;

/// The most rows of a policy's frame, which then takes about a gigabyte.
const MAX_DECISIONS: usize = 20_000_000;

/// The columns of a policy's table: the states, the actions and the steps that are left.
type Decisions<'a> = (Vec<usize>, Vec<&'a str>, Vec<Option<u64>>);

#[pyclass(frozen, module = "absorb._native")]
pub(crate) struct Plan(pub(crate) absorb::Policy);

#[pymethods]
impl Plan {
    fn action(&self, state: &str) -> PyResult<Option<&str>> {
        self.0.action(state).map_err(raised)
    }

    fn horizon(&self) -> Option<u64> {
        self.0.horizon()
    }

    fn decisions(&self) -> PyResult<Decisions<'_>> {
        let rows = self
            .0
            .decisions()
            .map(|(state, action, steps_left)| (state.position(), action, steps_left));
        let columns: (Vec<_>, _, _) = rows.take(MAX_DECISIONS + 1).collect();
        if columns.0.len() > MAX_DECISIONS {
            return Err(refusal(format!(
                "the policy has over {MAX_DECISIONS} rows: give a shorter horizon"
            )));
        }
        Ok(columns)
    }

    fn chain(&self, py: Python<'_>) -> PyResult<Model> {
        let policy = self.0.clone();
        work::run_aside(py, move || policy.chain()).map(Model::new)
    }

    fn csv(&self, py: Python<'_>) -> PyResult<String> {
        let policy = self.0.clone();
        work::run_aside(py, move || {
            let mut text = Vec::new();
            policy.write_csv(&mut text).map_err(unwritten)?;
            Ok(String::from_utf8_lossy(&text).into())
        })
    }
}
