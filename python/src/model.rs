//! The library's chain. Its states go by name here, and `absorb.Chain` gives them their Python values.

use std::path::PathBuf;

use absorb::format::{Format, Reader, Writer, note_if_doubted};
use absorb::present::{self, Diagram, Markup, Question, Starts};
use absorb::{BigInt, Chain, Parametric, Precision, StateId, WeightKind};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyList};

use crate::answer::Records;
use crate::error::{raised, refusal, unwritten};
use crate::{formula, options, runs, scalars, starts, wording, work};

/// Some text, and the notes on it.
type Noted = (String, Vec<String>);

#[derive(serde::Deserialize)]
struct Report {
    title: Option<String>,
    seed: Option<u32>,
}

#[derive(serde::Deserialize)]
struct Conversion {
    to: Option<Format>,
    probabilities: Option<bool>,
    digits: Option<usize>,
}

#[pyclass(frozen, module = "absorb._native")]
pub(crate) struct Model {
    chain: Parametric,
}

impl Model {
    pub(crate) fn new(chain: impl Into<Parametric>) -> Self {
        Self { chain: chain.into() }
    }

    /// The chain with so many of its first states as its start, in equal shares.
    pub(crate) fn starting_among_first(self, count: usize) -> PyResult<Self> {
        let starts = self.chain.ids().take(count).map(|state| (state, 1));
        self.chain.with_start(starts).map(Self::new).map_err(raised)
    }

    fn state(&self, position: usize) -> PyResult<StateId> {
        self.chain.ids().nth(position).ok_or_else(|| refusal("there is no such state"))
    }

    /// For what needs a value for each parameter.
    fn numeric(&self) -> PyResult<Chain> {
        self.chain.to_chain().map_err(raised)
    }

    /// Only a `Formula` may bring in a new parameter, so that a typo is still an error.
    fn amount(&self, amount: &Bound<PyAny>) -> PyResult<absorb::Formula> {
        let own = formula::from_python(amount)?;
        let is_new = |name: &&str| self.chain.parameters().all(|(known, _)| known != *name);
        if !amount.is_instance_of::<formula::Formula>()
            && let Some(name) = own.parameters().find(is_new)
        {
            let statement = format!("the chain has no parameter {name:?}");
            return Err(refusal(statement + ": give a number, or an absorb.Formula to add one"));
        }
        Ok(own)
    }

    /// Works on a clone of the chain, on another thread.
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(Parametric) -> absorb::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let chain = self.chain.clone();
        work::run_aside(py, move || job(chain))
    }
}

/// What the chain holds.
#[pymethods]
impl Model {
    fn __len__(&self) -> usize {
        self.chain.ids().len()
    }

    fn name(&self, position: usize) -> PyResult<String> {
        Ok(self.chain.name(self.state(position)?).into())
    }

    fn names(&self) -> Vec<String> {
        self.chain.ids().map(|state| self.chain.name(state).into()).collect()
    }

    /// What runs show for each state.
    fn symbols(&self) -> PyResult<Vec<String>> {
        let chain = self.numeric()?;
        Ok(chain.ids().map(|state| chain.symbol(state).into()).collect())
    }

    /// The position of the state with a name, or of the only one with that label.
    fn position(&self, name: &str) -> PyResult<usize> {
        Ok(self.chain.index(name).map_err(raised)?.position())
    }

    fn labels(&self) -> Vec<&str> {
        self.chain.labels().collect()
    }

    fn labelled(&self, label: &str) -> PyResult<Vec<usize>> {
        let states = self.chain.label(label).map_err(raised)?;
        states.map(|name| self.position(name)).collect()
    }

    fn rewards(&self) -> Vec<&str> {
        self.chain.rewards().collect()
    }

    fn has_rates(&self) -> bool {
        self.chain.weight_kind() == WeightKind::Rates
    }

    fn notes(&self) -> Vec<String> {
        wording::notes(self.chain.notes())
    }

    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let parameters = PyDict::new(py);
        for (name, value) in self.chain.parameters() {
            let value = value.map(|value| scalars::fraction(py, &value)).transpose()?;
            parameters.set_item(name, value)?;
        }
        Ok(parameters)
    }

    fn successors(&self) -> PyResult<Vec<Vec<usize>>> {
        let chain = self.numeric()?;
        Ok(chain
            .ids()
            .map(|state| chain.successors(state).map(|to| to.position()).collect())
            .collect())
    }

    fn moves<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Vec<(usize, Bound<'py, PyAny>)>> {
        let state = self.chain.index(name).map_err(raised)?;
        let moves = self.chain.moves(state);
        moves.map(|(to, chance)| Ok((to.position(), formula::to_python(py, &chance)?))).collect()
    }

    /// A state's moves as a matrix holds them: their probabilities, or their rates.
    fn matrix_row<'py>(
        &self,
        py: Python<'py>,
        position: usize,
    ) -> PyResult<Vec<(usize, Bound<'py, PyAny>)>> {
        let from = self.state(position)?;
        let entry = |(to, chance)| {
            let entry = if self.has_rates() {
                self.chain.weight(from, to).map_err(raised)?
            } else {
                chance
            };
            Ok((StateId::position(to), formula::to_python(py, &entry)?))
        };
        self.chain.moves(from).map(entry).collect()
    }

    // The chain with something more.

    fn with_values(&self, values: &Bound<PyAny>) -> PyResult<Self> {
        let exact = formula::values(values)?;
        self.with(values.py(), move |chain| chain.with_values(exact)).map(Self::new)
    }

    fn with_start(&self, weights: &Bound<PyAny>) -> PyResult<Self> {
        let shares = starts::distribution(weights)?;
        self.with(weights.py(), |chain| chain.with_start(shares)).map(Self::new)
    }

    fn with_label(&self, py: Python<'_>, label: String, states: Vec<String>) -> PyResult<Self> {
        self.with(py, move |chain| chain.with_label(&label, states)).map(Self::new)
    }

    fn with_reward(
        &self,
        py: Python<'_>,
        reward: String,
        amounts: Vec<(String, Bound<PyAny>)>,
    ) -> PyResult<Self> {
        let exact = |(state, amount)| Ok((state, self.amount(&amount)?));
        let amounts = amounts.into_iter().map(exact).collect::<PyResult<Vec<_>>>()?;
        self.with(py, move |chain| chain.with_state_reward(&reward, amounts)).map(Self::new)
    }

    fn with_transition_reward(
        &self,
        py: Python<'_>,
        reward: String,
        amounts: Vec<(String, String, Bound<PyAny>)>,
    ) -> PyResult<Self> {
        let exact = |(from, to, amount)| Ok((from, to, self.amount(&amount)?));
        let amounts = amounts.into_iter().map(exact).collect::<PyResult<Vec<_>>>()?;
        self.with(py, move |chain| chain.with_transition_reward(&reward, amounts)).map(Self::new)
    }

    // Questions.

    /// The answer to the question of a command's name, and the notes on it.
    fn ask(
        &self,
        name: &str,
        options: &Bound<PyDict>,
        start: Option<Vec<String>>,
        initial: Option<&Bound<PyAny>>,
        all: bool,
        digits: &Bound<PyAny>,
    ) -> PyResult<(Records, Vec<String>)> {
        let (question, chain): (Question, _) =
            (options::fill_variant(name, options)?, self.chain.clone());
        let starts = starts::starts(start, initial, all)?;
        let precision = options::read::<Option<_>>("digits", digits)?
            .map_or(Precision::Exact, Precision::Digits);
        work::run(options.py(), question.is_instant(&chain, &starts, precision), move || {
            let answer = question.ask(&chain, &starts, precision)?;
            let notes = wording::notes(answer.notes());
            Ok((Records { answer }, notes))
        })
    }

    fn doomsday<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let chain = self.numeric()?;
        // The puzzle costs what this does: one solve.
        let solve: Question = options::fill_variant("solve", &PyDict::new(py))?;
        let is_instant = solve.is_instant(&chain, &Starts::all(), Precision::Exact);
        let answer = work::run(py, is_instant, move || chain.doomsday())?;
        answer.into_iter().map(|number| scalars::integer(py, &BigInt::from(number))).collect()
    }

    fn sample<'py>(
        &self,
        symbols: &Bound<'py, PyList>,
        options: &Bound<PyDict>,
    ) -> PyResult<(Vec<Bound<'py, PyList>>, Vec<String>)> {
        runs::sample(self.numeric()?, symbols, options::fill(options)?)
    }

    // Pages and files.

    fn explain(&self, format: Bound<PyAny>) -> PyResult<Noted> {
        let py = format.py();
        let markup: Markup = options::read("format", &format)?;
        let (lesson, notes) =
            self.with(py, move |chain| present::explain(&chain, markup, false))?;
        Ok((lesson, wording::notes(&notes)))
    }

    fn graph(&self, py: Python<'_>, svg: bool) -> PyResult<Noted> {
        self.with(py, move |chain| {
            let diagram = Diagram::new(&chain);
            let picture = if svg { diagram.to_svg() } else { diagram.to_dot() };
            Ok((picture, diagram.remark().map(String::from).into_iter().collect()))
        })
    }

    fn report(&self, options: &Bound<PyDict>) -> PyResult<String> {
        let (py, Report { title, seed }) = (options.py(), options::fill(options)?);
        self.with(py, move |chain| {
            present::report(&chain.to_chain()?, &title.unwrap_or_default(), seed.unwrap_or(1))
        })
    }

    /// The chain in the format that `to` names, or else in that of the `path`.
    fn convert(&self, path: Option<PathBuf>, options: &Bound<PyDict>) -> PyResult<Noted> {
        let (py, Conversion { to, probabilities, digits }) =
            (options.py(), options::fill(options)?);
        let by_name = path.map_or(Some(Format::Json), |path| Format::for_output(&path));
        let format = to.or(by_name).ok_or_else(|| {
            refusal(
                "the file's name shows no format: end it in .json, .csv, .drn or .tra, or pass to=",
            )
        })?;
        let writer = Writer::new(format).probabilities(probabilities.unwrap_or(false));
        let writer = digits.into_iter().fold(writer, Writer::digits);
        self.with(py, move |chain| {
            let mut text = Vec::new();
            let note = writer.write_parametric(&chain, &mut text).map_err(unwritten)?;
            let is_csv = matches!(format, Format::Table | Format::Edges);
            let doubt = is_csv.then(|| note_if_doubted(&text)).flatten();
            Ok((String::from_utf8_lossy(&text).into(), wording::notes(note.iter().chain(&doubt))))
        })
    }

    /// The chain's file, for a pickle. Its states go by number, since reading composes the accents in names.
    fn dump(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |chain| {
            let numbers = chain.ids().map(|state| state.position().to_string());
            let mut file = Vec::new();
            Writer::new(Format::Json)
                .write_parametric(&chain.with_names(numbers)?, &mut file)
                .map_err(unwritten)?;
            Ok(file)
        })
    }

    #[staticmethod]
    fn restore(py: Python<'_>, file: PyBackedBytes, names: Vec<String>) -> PyResult<Self> {
        let reader = Reader::new().format(Format::Json).literal(true).as_is(true);
        work::run_aside(py, move || reader.read_parametric(&file)?.with_names(names)).map(Self::new)
    }
}
