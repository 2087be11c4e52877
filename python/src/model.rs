//! The library's chain or process. Its states go by name here, and Python's classes give them their own values.

use crate::grids;

use std::collections::HashSet;
use std::path::PathBuf;

use absorb::format::{Format, Reader, Writer, note_if_doubted};
use absorb::present::{self, Diagram, Markup, Question, Starts};
use absorb::verify::{Properties, Verification};
use absorb::{
    AnyChain, BigInt, Chain, Note, Parametric, Precision, Process, StateId, VariableValue,
    WeightKind,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyList};

use crate::answer::Records;
use crate::error::{raised, refusal, unwritten};
use crate::request::{Asked, Request};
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

#[derive(Clone)]
enum Held {
    Chain(Parametric),
    Process(Process),
}

impl Held {
    fn write(&self, writer: &Writer, text: &mut Vec<u8>) -> absorb::Result<Option<Note>> {
        let written = match self {
            Self::Chain(chain) => writer.write_parametric(chain, text),
            Self::Process(process) => writer.write_process(process, text),
        };
        written.map_err(unwritten)
    }
}

/// A chain and a process have the same methods for their states. `into` gives what such a method makes as a `Held`.
macro_rules! either {
    ($held:expr, into |$own:ident| $work:expr) => {
        match $held {
            Held::Chain($own) => $work.map(Held::Chain),
            Held::Process($own) => $work.map(Held::Process),
        }
    };
    ($held:expr, |$own:ident| $work:expr) => {
        match $held {
            Held::Chain($own) => $work,
            Held::Process($own) => $work,
        }
    };
}

#[pyclass(frozen, module = "absorb._native")]
pub(crate) struct Model(Held);

impl Model {
    pub(crate) fn new(chain: impl Into<Parametric>) -> Self {
        Self(Held::Chain(chain.into()))
    }

    pub(crate) fn of_process(process: Process) -> Self {
        Self(Held::Process(process))
    }

    /// The model with so many of its first states as its start, in equal shares.
    pub(crate) fn starting_among_first(self, count: usize) -> PyResult<Self> {
        let starts = (0..count)
            .map(|position| Ok((self.state(position)?, 1)))
            .collect::<PyResult<Vec<_>>>()?;
        either!(self.0, into | own | own.with_start(starts)).map(Self).map_err(raised)
    }

    pub(crate) fn verify(&self, py: Python<'_>, properties: Properties) -> PyResult<Verification> {
        let held = self.0.clone();
        work::run_aside(py, move || either!(&held, |own| properties.verify(own)))
    }

    fn state(&self, position: usize) -> PyResult<StateId> {
        either!(&self.0, |own| own.ids().nth(position))
            .ok_or_else(|| refusal("there is no such state"))
    }

    pub(crate) fn chain(&self) -> PyResult<&Parametric> {
        let Held::Chain(chain) = &self.0 else {
            return Err(refusal("this is a decision process: use under()"));
        };
        Ok(chain)
    }

    fn process(&self) -> PyResult<&Process> {
        let Held::Process(process) = &self.0 else { return Err(refusal("a chain has no actions")) };
        Ok(process)
    }

    /// For what needs a value for each parameter.
    fn numeric(&self) -> PyResult<Chain> {
        self.chain()?.to_chain().map_err(raised)
    }

    /// Only a `Formula` may bring in a new parameter, so that a typo is still an error.
    fn amount(&self, amount: &Bound<PyAny>) -> PyResult<absorb::Formula> {
        let own = formula::from_python(amount)?;
        let chain = self.chain()?;
        let known = || chain.parameters().map(|(name, _)| name).chain(chain.scheduled());
        let is_new = |name: &&str| known().all(|own| own != *name);
        if !amount.is_instance_of::<formula::Formula>()
            && let Some(name) = own.parameters().find(is_new)
        {
            let statement = format!("the chain has no parameter {name:?}");
            return Err(refusal(statement + ": give a number, or an absorb.Formula to add one"));
        }
        Ok(own)
    }

    /// Makes a new model of a clone of this one, on another thread.
    fn changed(
        &self,
        py: Python<'_>,
        job: impl FnOnce(Held) -> absorb::Result<Held> + Send + 'static,
    ) -> PyResult<Self> {
        let held = self.0.clone();
        work::run_aside(py, move || job(held)).map(Self)
    }

    /// Works on a clone of the chain, on another thread.
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        job: impl FnOnce(Parametric) -> absorb::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let chain = self.chain()?.clone();
        work::run_aside(py, move || job(chain))
    }
}

/// What the chain holds.
#[pymethods]
impl Model {
    fn __len__(&self) -> usize {
        either!(&self.0, |own| own.ids().len())
    }

    fn name(&self, position: usize) -> PyResult<String> {
        Ok(either!(&self.0, |own| own.name(self.state(position)?).into()))
    }

    fn names(&self) -> Vec<String> {
        either!(&self.0, |own| own.ids().map(|state| own.name(state).into()).collect())
    }

    /// What runs show for each state.
    fn symbols(&self) -> PyResult<Vec<String>> {
        let chain = self.numeric()?;
        Ok(chain.ids().map(|state| chain.symbol(state).into()).collect())
    }

    /// The position of the state with a name, or of the only one with that label.
    fn position(&self, name: &str) -> PyResult<usize> {
        Ok(either!(&self.0, |own| own.index(name)).map_err(raised)?.position())
    }

    /// The variables of the state at a position.
    fn variables<'py>(&self, py: Python<'py>, position: usize) -> PyResult<Bound<'py, PyDict>> {
        let (variables, state) = (PyDict::new(py), self.state(position)?);
        for (name, value) in either!(&self.0, |own| own.variables(state)).map_err(raised)? {
            match value {
                VariableValue::Int(whole) => variables.set_item(name, whole),
                VariableValue::Bool(truth) => variables.set_item(name, truth),
            }?;
        }
        Ok(variables)
    }

    fn labels(&self) -> Vec<&str> {
        either!(&self.0, |own| own.labels().collect())
    }

    fn labelled(&self, label: &str) -> PyResult<Vec<usize>> {
        either!(&self.0, |own| own
            .label(label)
            .map_err(raised)?
            .map(|name| self.position(name))
            .collect())
    }

    fn rewards(&self) -> Vec<&str> {
        either!(&self.0, |own| own.rewards().collect())
    }

    fn has_rates(&self) -> bool {
        matches!(&self.0, Held::Chain(chain) if chain.weight_kind() == WeightKind::Rates)
    }

    fn notes(&self) -> Vec<String> {
        wording::notes(either!(&self.0, |own| own.notes()))
    }

    fn parameters<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let parameters = PyDict::new(py);
        for (name, value) in self.chain()?.parameters() {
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
        let chain = self.chain()?;
        let moves = chain.moves(chain.index(name).map_err(raised)?);
        moves.map(|(to, chance)| Ok((to.position(), formula::to_python(py, &chance)?))).collect()
    }

    /// A state's moves as a matrix holds them: their probabilities, or their rates.
    fn matrix_row<'py>(
        &self,
        py: Python<'py>,
        position: usize,
    ) -> PyResult<Vec<(usize, Bound<'py, PyAny>)>> {
        let (chain, from) = (self.chain()?, self.state(position)?);
        let entry = |(to, chance)| {
            let entry =
                if self.has_rates() { chain.weight(from, to).map_err(raised)? } else { chance };
            Ok((StateId::position(to), formula::to_python(py, &entry)?))
        };
        chain.moves(from).map(entry).collect()
    }

    /// The bytes of the nearest floats to the probabilities, row by row.
    fn float_matrix<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let chain = self.numeric()?;
        let floats = work::run_aside(py, move || {
            let mut floats = vec![0.0; chain.state_count().pow(2)];
            for (from, row) in chain.ids().zip(floats.chunks_mut(chain.state_count())) {
                row[from.position()] = f64::from(chain.moves(from).len() == 0);
                chain.moves_as_f64(from).for_each(|(to, chance)| row[to.position()] = chance);
            }
            Ok(floats)
        });
        grids::float_bytes(py, &floats?)
    }

    fn actions(&self, name: &str) -> PyResult<Vec<&str>> {
        self.process()?.actions(name).map_err(raised)
    }

    /// The names of all the actions, once each.
    fn action_names(&self) -> PyResult<HashSet<&str>> {
        let process = self.process()?;
        Ok(process.ids().flat_map(|state| process.actions(state).unwrap_or_default()).collect())
    }

    /// The positions of the states that have several actions.
    fn deciding(&self) -> PyResult<Vec<usize>> {
        let process = self.process()?;
        let has_a_choice = |&state: &StateId| process.actions(state).is_ok_and(|own| own.len() > 1);
        Ok(process.ids().filter(has_a_choice).map(StateId::position).collect())
    }

    /// The chain in which some states take the named actions, or without any, in which all pick at random.
    fn under(&self, py: Python<'_>, policy: Option<Vec<(String, String)>>) -> PyResult<Self> {
        let process = self.process()?.clone();
        work::run_aside(py, move || {
            policy.map_or_else(|| process.uniform(), |own| process.under(own))
        })
        .map(Self::new)
    }

    /// The same for a policy whose items also have the steps that are left.
    fn under_horizon(&self, py: Python<'_>, policy: Vec<(String, String, u64)>) -> PyResult<Self> {
        let process = self.process()?.clone();
        work::run_aside(py, move || process.under_horizon(policy)).map(Self::new)
    }

    #[staticmethod]
    fn from_steps(py: Python<'_>, steps: Vec<PyRef<Self>>) -> PyResult<Self> {
        let steps = steps.iter().map(|step| step.chain().cloned()).collect::<PyResult<Vec<_>>>()?;
        work::run_aside(py, move || Parametric::from_steps(&steps)).map(Self::new)
    }

    fn then(&self, way: &Bound<PyAny>) -> PyResult<Self> {
        let then = options::read("then", way)?;
        self.with(way.py(), move |chain| chain.then(then)).map(Self::new)
    }

    fn step_count(&self) -> PyResult<usize> {
        Ok(self.chain()?.steps().len())
    }

    fn steps(&self) -> PyResult<Vec<Self>> {
        Ok(self.chain()?.steps().map(Self::new).collect())
    }

    // The chain with something more.

    fn with_values(&self, values: &Bound<PyAny>) -> PyResult<Self> {
        let exact = formula::values(values)?;
        self.with(values.py(), move |chain| chain.with_values(exact)).map(Self::new)
    }

    fn with_start(&self, weights: &Bound<PyAny>) -> PyResult<Self> {
        let shares = starts::distribution(weights)?;
        self.changed(weights.py(), |held| either!(held, into | own | own.with_start(shares)))
    }

    fn with_label(&self, py: Python<'_>, label: String, states: Vec<String>) -> PyResult<Self> {
        self.changed(py, move |held| either!(held, into | own | own.with_label(&label, states)))
    }

    fn with_reward(
        &self,
        py: Python<'_>,
        reward: String,
        amounts: Vec<(String, Bound<PyAny>)>,
    ) -> PyResult<Self> {
        if let Held::Process(process) = self.0.clone() {
            let exact = |(state, amount)| Ok((state, scalars::exact(&amount)?));
            let amounts = amounts.into_iter().map(exact).collect::<PyResult<Vec<_>>>()?;
            return work::run_aside(py, move || process.with_state_reward(&reward, amounts))
                .map(Self::of_process);
        }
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
    fn ask(&self, py: Python<'_>, request: Request) -> PyResult<(Records, Vec<String>)> {
        let (Asked { question, starts, precision }, held) = (request.read()?, self.0.clone());
        let is_instant =
            matches!(&held, Held::Chain(chain) if question.is_instant(chain, &starts, precision));
        work::run(py, is_instant, move || {
            let answer = either!(&held, |own| question.ask(own, &starts, precision))?;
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
        let held = self.0.clone();
        work::run_aside(py, move || {
            let diagram = either!(&held, |own| Diagram::new(own));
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
        // A table has no place for actions.
        let is_process = matches!(self.0, Held::Process(_));
        let by_name =
            by_name.map(|own| if is_process && own == Format::Table { Format::Edges } else { own });
        let format = to.or(by_name).ok_or_else(|| {
            refusal(
                "the file's name shows no format: end it in .json, .csv, .drn or .tra, or pass to=",
            )
        })?;
        let writer = Writer::new(format).probabilities(probabilities.unwrap_or(false));
        let writer = digits.into_iter().fold(writer, Writer::digits);
        let held = self.0.clone();
        work::run_aside(py, move || {
            let mut text = Vec::new();
            let note = held.write(&writer, &mut text)?;
            let is_csv = matches!(format, Format::Table | Format::Edges);
            let doubt = (is_csv && !is_process).then(|| note_if_doubted(&text)).flatten();
            Ok((String::from_utf8_lossy(&text).into(), wording::notes(note.iter().chain(&doubt))))
        })
    }

    /// The chain file, for a pickle. Its states go by number, since reading composes the accents in names.
    fn dump(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        let (held, numbers) =
            (self.0.clone(), (0..self.__len__()).map(|position| position.to_string()));
        work::run_aside(py, move || {
            let mut file = Vec::new();
            either!(held, into | own | own.with_names(numbers))?
                .write(&Writer::new(Format::Json), &mut file)?;
            Ok(file)
        })
    }

    #[staticmethod]
    fn restore(
        py: Python<'_>,
        file: PyBackedBytes,
        names: Vec<String>,
        has_choices: bool,
    ) -> PyResult<Self> {
        let reader = Reader::new().format(Format::Json).literal(true).as_is(true);
        work::run_aside(py, move || match has_choices {
            true => reader.read_process(&file)?.with_names(names).map(Self::of_process),
            false => reader.read_parametric(&file)?.with_names(names).map(Self::new),
        })
    }
}
