//! The answers to one question in many scenarios.

use absorb::present::{self, Layout, Sweep};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::{Records, style};
use crate::error::{guarded, raised, unwritten};
use crate::grids::{self, Levels, Terms};
use crate::model::Model;
use crate::request::{Asked, Request};
use crate::{options, scenarios, wording, work};

#[pyclass(frozen, module = "absorb._native")]
pub(crate) struct Swept(std::sync::Arc<Sweep>);

#[pymethods]
impl Swept {
    /// See [`scenarios::table`] for the `columns` and the `labels`.
    #[staticmethod]
    fn run(
        model: &Model,
        columns: &Bound<PyAny>,
        labels: usize,
        request: Request,
    ) -> PyResult<Self> {
        let (chain, all) = (model.chain()?.clone(), scenarios::table(columns, labels)?);
        let Asked { question, starts, precision } = request.read()?;
        let sweep = move || question.sweep(&chain, all, &starts, precision);
        work::run_aside(columns.py(), sweep).map(|sweep| Self(sweep.into()))
    }

    /// From answers that were found elsewhere.
    #[staticmethod]
    fn of(columns: &Bound<PyAny>, labels: usize, answers: Vec<PyRef<Records>>) -> PyResult<Self> {
        let answers = answers.iter().map(|records| records.answer.clone()).collect();
        let sweep = Sweep::of(scenarios::table(columns, labels)?, answers).map_err(raised)?;
        Ok(Self(sweep.into()))
    }

    fn records(&self, scenario: usize) -> PyResult<Records> {
        guarded(|| Ok(Records { answer: self.0.answers()[scenario].clone() }))
    }

    fn notes(&self) -> Vec<String> {
        wording::notes(&self.0.notes())
    }

    /// Each answer as [`Records::restore`] takes it.
    fn dump(&self, py: Python<'_>) -> PyResult<Vec<Vec<u8>>> {
        let sweep = self.0.clone();
        work::run_aside(py, move || sweep.answers().iter().map(present::Answer::to_bytes).collect())
    }

    /// See [`grids::OwnedGrid::cells`].
    fn cells<'py>(
        &self,
        py: Python<'py>,
        key: Option<String>,
        exact: bool,
    ) -> PyResult<([usize; 2], Bound<'py, PyAny>)> {
        let (sweep, own_key) = (self.0.clone(), key.clone());
        let floats = move || {
            if let Some((grid, floats)) = sweep.shared_grid(own_key.as_deref())?.filter(|_| !exact)
            {
                let [rows, columns] = grid.shape();
                return Ok(([rows * sweep.scenarios().iter().len(), columns], Some(floats)));
            }
            let grid = sweep.grid(own_key.as_deref())?;
            Ok((grid.shape(), if exact { None } else { grid.floats()? }))
        };
        let (shape, floats) = work::run_aside(py, floats)?;
        let cells = match floats {
            Some(floats) => grids::float_bytes(py, &floats),
            None => grids::numbers(py, self.0.grid(key.as_deref()).map_err(raised)?.cells()),
        };
        Ok((shape, cells?))
    }

    /// There are `terms` for each scenario's answer, or the same for all.
    fn keys<'py>(&self, key: Option<&str>, terms: Vec<Terms<'py>>) -> PyResult<Keys<'py>> {
        if let Some((grid, _)) = self.0.shared_grid(key).map_err(raised)? {
            let ((headings, rows), count) =
                (grids::rows(&grid, &terms[0])?, self.0.scenarios().iter().len());
            let scenarios = (0..count)
                .flat_map(|number| std::iter::repeat_n(number, grid.shape()[0]))
                .collect();
            let rows = rows
                .iter()
                .map(|level| level.iter().cycle().take(count * level.len()).cloned().collect())
                .collect();
            return Ok(Keys {
                scenarios,
                headings,
                rows,
                columns: grids::columns(&grid, &terms[0])?,
            });
        }
        let grid = self.0.grid(key).map_err(raised)?;
        let terms_of = |scenario: usize| &terms[scenario.min(terms.len() - 1)];
        let headings = Vec::from_iter(grid.grids()[0].row_headings().map(String::from));
        let each = grid.grids().iter().enumerate();
        let rows = each.flat_map(|(scenario, own)| own.rows().map(move |keys| (scenario, keys)));
        let (scenarios, rows): (Vec<_>, Vec<_>) = rows.unzip();
        let rows = scenarios.iter().zip(rows).map(|(&scenario, keys)| (keys, terms_of(scenario)));
        let depth = grid.columns().map(|(_, keys)| keys.len()).max().unwrap_or(1);
        let columns = grid.columns().map(|(scenario, keys)| (keys.into(), terms_of(scenario)));
        let (rows, columns) =
            (grids::levels(rows, headings.len())?, grids::levels(columns, depth)?);
        Ok(Keys { scenarios, headings, rows, columns })
    }

    fn preview(&self, py: Python<'_>, html: bool) -> PyResult<String> {
        let (sweep, style) = (self.0.clone(), style(Layout::Text));
        work::run_aside(py, move || Ok(sweep.preview(style, html)))
    }

    fn write(&self, format: &Bound<PyAny>, wide: &Bound<PyAny>) -> PyResult<String> {
        let (sweep, mut style) = (self.0.clone(), style(options::read("format", format)?));
        style.is_wide = options::read("wide", wide)?;
        work::run_aside(format.py(), move || {
            let mut text = Vec::new();
            sweep.write(style, &mut text).map_err(unwritten)?;
            Ok(String::from_utf8_lossy(&text).into_owned())
        })
    }

    /// The page that draws an objective against the one column.
    #[staticmethod]
    fn report(
        model: &Model,
        columns: &Bound<PyAny>,
        objective: &Bound<PyDict>,
        title: String,
    ) -> PyResult<String> {
        let (chain, all) = (model.chain()?.clone(), scenarios::table(columns, 0)?);
        let question = options::fill_variant("sensitivity", objective)?;
        work::run_aside(columns.py(), move || {
            present::sweep_report(&chain, &question, &all, &title)
        })
    }
}

/// Those of the rows and the columns of a stacked table, as a dict.
#[derive(IntoPyObject)]
struct Keys<'py> {
    /// The number of each row's scenario.
    scenarios: Vec<usize>,
    headings: Vec<String>,
    rows: Levels<'py>,
    columns: Levels<'py>,
}
