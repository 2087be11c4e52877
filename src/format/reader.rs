//! From a file or bytes to a chain, with options.

use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;

use super::frame::Frame;
use super::kind::Format;
use super::listing::Listing;
use super::text::file::read_file;
use super::text::options::{ChosenColumns, Contents, Options, ParameterValue};
use crate::chain::{Scenario, ScenarioValue, Scenarios, Then};
use crate::{Chain, Error, Note, Parametric, Process, Result, Weight};

/// Reads a chain file, with options.
///
/// Rounded probabilities are repaired, and a note says so: here `0.3333333333` becomes 1/3.
/// [`Self::literal`] turns that off.
///
/// ```
/// let loaded = absorb::format::Reader::new().read(b"0.3333333333,0.6666666667\n0,1")?;
/// assert_eq!(loaded.chain.absorption().from(0)?.steps().to_string(), "3/2");
/// assert!(loaded.notes[0].contains("simple fractions"));
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// # Errors
/// [`Error::Io`] if a file cannot be read, and [`Error::Format`] if its text is not a valid chain.
/// A file that could be two different chains is refused too, and the error's
/// [`remedies`](Error::remedies) name the option for each reading. An option that does not apply to
/// the file is also an error.
///
/// # Cost
/// The time is about proportional to the size of the file, which may be up to 8 GiB. A large edge
/// list with plain lines is read on every core.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(transparent)]
#[must_use]
pub struct Reader {
    pub(crate) options: Options,
}

/// A chain, and what its user should hear of how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The chain.
    pub chain: Chain,
    /// What was changed or left out.
    pub notes: Vec<Note>,
}

impl Loaded {
    fn of(chain: &Parametric) -> Result<Self> {
        Ok(Self { chain: chain.to_chain()?, notes: chain.notes().to_vec() })
    }
}

impl Reader {
    /// Tells the format by the extension `.tra` or `.drn`, and then by the content.
    pub fn new() -> Self {
        Self::default()
    }

    /// Decides the format.
    pub fn format(mut self, format: Format) -> Self {
        self.options.input_format = Some(format);
        self
    }

    /// Takes each column, not each row, as the moves out of a state.
    pub fn transpose(mut self, transpose: bool) -> Self {
        self.options.transpose = transpose;
        self
    }

    /// Divides a row by its sum where that is not 1.
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.options.normalize = normalize;
        self
    }

    /// Takes every decimal exactly as written, even one that looks rounded.
    pub fn literal(mut self, literal: bool) -> Self {
        self.options.literal = literal;
        self
    }

    /// Names the column of an edge list that holds the weights.
    pub fn weight(mut self, column: &str) -> Self {
        self.options.weight = Some(column.into());
        self
    }

    /// Takes the plain reading of a file that is in doubt.
    pub fn as_is(mut self, as_is: bool) -> Self {
        self.options.as_is = as_is;
        self
    }

    /// Takes the weights as rates in continuous time. Without this, a file has rates if it says so.
    pub fn rates(mut self, rates: bool) -> Self {
        self.options.rates = rates;
        self
    }

    /// Reads `2,000` as two and `2.000` as two thousand.
    pub fn decimal_comma(mut self, decimal_comma: bool) -> Self {
        self.options.decimal_comma = decimal_comma;
        self
    }

    /// Decides whether the first line names the columns.
    pub fn header(mut self, has_header: bool) -> Self {
        self.options.header = Some(has_header);
        self
    }

    /// Decides whether a table's first column names the rows.
    pub fn row_names(mut self, has_row_names: bool) -> Self {
        self.options.row_names = Some(has_row_names);
        self
    }

    /// Names an edge list's columns, by their headings or by their places from `"1"`. Without a
    /// weight, each line counts once.
    pub fn columns(mut self, from: &str, to: &str, weight: Option<&str>) -> Self {
        self.options.columns =
            Some(ChosenColumns([from, to].into_iter().chain(weight).map(String::from).collect()));
        self
    }

    /// Names the column of an edge list that holds the actions of a decision process.
    pub fn action(mut self, column: &str) -> Self {
        self.options.action = Some(column.into());
        self
    }

    /// Makes a decision process a chain, by a table with the columns `state` and `action`. The path `uniform`
    /// picks each action with the same chance.
    pub fn policy(mut self, path: impl AsRef<Path>) -> Self {
        self.options.policy = Some(path.as_ref().into());
        self
    }

    /// Leaves out a column, and the row or the state of that name. It may be called again.
    pub fn drop(mut self, name: &str) -> Self {
        self.options.drop.push(name.into());
        self
    }

    /// Takes a column beside a table as a state reward, or says that an edge list's column is a reward. It may be called again.
    pub fn reward_column(mut self, name: &str) -> Self {
        self.options.reward_column.push(name.into());
        self
    }

    /// Names the sheet of a workbook that holds the chain.
    pub fn sheet(mut self, name: &str) -> Self {
        self.options.selection.sheet = Some(name.into());
        self
    }

    /// Reads only some cells of a sheet or of a table in text, such as `A1:D9`.
    pub fn range(mut self, cells: &str) -> Self {
        self.options.selection.range = Some(cells.into());
        self
    }

    /// Reads only the lines that have a value in a column. It may be called again.
    pub fn where_is(mut self, column: &str, value: &str) -> Self {
        self.options.selection.where_is.push((column.into(), value.into()));
        self
    }

    /// Reads the JSON under some keys, such as `model.chain`.
    pub fn key(mut self, keys: &str) -> Self {
        self.options.key = Some(keys.into());
        self
    }

    /// Makes what a row lacks of 1 a move to a state, which is absorbing if it is new.
    pub fn remainder(mut self, state: &str) -> Self {
        self.options.remainder = Some(state.into());
        self
    }

    /// Also reads a table with a row for each state. A column of numbers is a state reward, and each
    /// value in a column of text is a label.
    pub fn states(mut self, path: impl AsRef<Path>) -> Self {
        self.options.states = Some(path.as_ref().into());
        self
    }

    /// Makes the chain change with time. See [`Parametric::with_schedule`].
    pub fn schedule(mut self, schedule: Scenarios) -> Self {
        self.options.steps = Some(schedule.into());
        self
    }

    /// Names the column of an edge list whose numbers each have a matrix, in rising order. A line with a blank there
    /// holds at every step.
    pub fn step_column(mut self, column: &str) -> Self {
        self.options.step_column = Some(column.into());
        self
    }

    /// Says what a chain that changes with time does after its last step.
    pub fn then(mut self, then: Then) -> Self {
        self.options.then = Some(then);
        self
    }

    /// Gives some parameters or constants the values of a scenario.
    pub fn scenario(mut self, scenario: Scenario) -> Self {
        for (name, value) in scenario.values() {
            self = match value {
                ScenarioValue::Truth(truth) => self.set_bool(name, *truth),
                other => other.number().into_iter().fold(self, |own, number| own.set(name, number)),
            };
        }
        self
    }

    /// Gives a parameter a value, in place of any that the file gives it. It may be called again.
    pub fn set(mut self, name: &str, value: impl Weight) -> Self {
        self.options.set.push((name.into(), ParameterValue::Number(value.exact())));
        self
    }

    /// [`Self::set`] for a model's constant of the type `bool`.
    pub fn set_bool(mut self, name: &str, value: bool) -> Self {
        self.options.set.push((name.into(), ParameterValue::Truth(value)));
        self
    }

    /// The most states that a model in the PRISM language may have. The default is 30 million.
    pub fn state_limit(mut self, states: usize) -> Self {
        self.options.state_limit = Some(states);
        self
    }

    /// Says that a name with no value is a parameter, and no typo. That is needed unless it cancels
    /// from each row that holds it, as in `p, 1-p`. It may be called again.
    pub fn parameter(mut self, name: &str) -> Self {
        self.options.parameter.push(name.into());
        self
    }

    /// Reads a file, and for a `.tra` file the labels and rewards beside it. Each parameter in it needs
    /// a value.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        Loaded::of(&self.open_parametric(path)?)
    }

    /// Reads a file's contents.
    pub fn read(&self, bytes: &[u8]) -> Result<Loaded> {
        Loaded::of(&self.read_parametric(bytes)?)
    }

    /// [`Self::open`] for a file whose parameters may have no values.
    pub fn open_parametric(&self, path: impl AsRef<Path>) -> Result<Parametric> {
        self.load(&read_file(path.as_ref())?, Some(path.as_ref()))
    }

    /// [`Self::read`] for a file whose parameters may have no values.
    pub fn read_parametric(&self, bytes: &[u8]) -> Result<Parametric> {
        self.load(bytes, None)
    }

    /// Reads a table or an edge list from memory, as its CSV would be read.
    pub fn read_frame(&self, frame: Frame) -> Result<Parametric> {
        self.settle(frame.read(&self.prepared()?.options)?)
    }

    /// [`Self::open`] for a decision process. A chain is a process in which each state has one action.
    pub fn open_process(&self, path: impl AsRef<Path>) -> Result<Process> {
        Process::of(self.for_process().open_parametric(path)?.chain)
    }

    /// [`Self::read`] for a decision process.
    pub fn read_process(&self, bytes: &[u8]) -> Result<Process> {
        Process::of(self.for_process().read_parametric(bytes)?.chain)
    }

    /// [`Self::read_frame`] for a decision process.
    pub fn read_process_frame(&self, frame: Frame) -> Result<Process> {
        Process::of(self.for_process().read_frame(frame)?.chain)
    }

    fn for_process(&self) -> Self {
        Self { options: Options { wanted: Contents::Process, ..self.options.clone() } }
    }

    /// Starts to take moves from memory, in place of a file.
    ///
    /// # Errors
    /// If a parameter was set to a fraction over zero.
    pub fn listing(&self) -> Result<Listing> {
        Ok(Listing::new(&self.prepared()?.options))
    }
}

impl Process {
    /// [`Chain::open`] for a decision process.
    ///
    /// # Errors
    /// Those of a [`Reader`], and if the file has rates or a parameter without a value.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Reader::new().open_process(path)
    }
}

/// Reads any format.
impl FromStr for Process {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Reader::new().read_process(text.as_bytes())
    }
}

impl Chain {
    /// Reads a chain file of any format. Use a [`Reader`] for options. [`Chain::notes`] says what
    /// was rounded or left out.
    ///
    /// ```
    /// let chain = absorb::Chain::open("examples/chains/dungeon.csv")?;
    /// assert_eq!(chain.absorption().from("Lobby")?.steps().to_string(), "90/37");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of a [`Reader`]. A parameter without a value is an error too: [`Parametric::open`]
    /// reads such a file.
    ///
    /// # Cost
    /// The time is about proportional to the size of the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Reader::new().open(path)?.chain)
    }
}

/// Reads any format. [`Chain::notes`] says what was rounded or left out.
impl FromStr for Chain {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Reader::new().read(text.as_bytes())?.chain)
    }
}

impl Parametric {
    /// [`Chain::open`] for a file that may have parameters.
    ///
    /// ```
    /// let tennis = absorb::Parametric::open("examples/chains/tennis.csv")?;
    /// let chance = tennis.reach(["won"]).from("0-0")?;
    /// assert_eq!(chance.probability().at([("p", 1)])?.to_string(), "1");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of a [`Reader`].
    ///
    /// # Cost
    /// That of [`Chain::open`], and of multiplying out each expression.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Reader::new().open_parametric(path)
    }
}

/// Reads any format.
impl FromStr for Parametric {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Reader::new().read_parametric(text.as_bytes())
    }
}
