//! [`Scenarios`]: many sets of values for some parameters.

use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering;

use foldhash::HashSet;
use num_rational::BigRational;

use super::model::ParameterValues;
use super::model::Template;
use super::parametric::Parametric;
use super::value_over_zero;
use super::weight::Weight;
use crate::Numeric;
use crate::message::quoting::{Quoted, list};
use crate::monitor::{Phase, Reporter};
use crate::notation::numeral::parse_number;
use crate::number::convert::{from_rational, to_rational};
use crate::number::printing::as_typed;
use crate::{Error, Remedy, Result, parallel};

/// The most scenarios in one list or grid.
const MAX_SCENARIOS: usize = 10_000_000;

/// Many sets of values for some parameters: a sweep, a grid of sweeps, a table of draws, or the steps of a schedule.
///
/// ```
/// use absorb::{BigRational, Parametric, Scenarios};
///
/// let coin: Parametric = "from,to,probability\ngo,go,1-p\ngo,won,p".parse()?;
/// let scenarios = Scenarios::new().sweep("p", [10, 4].map(|n| BigRational::new(1.into(), n.into())))?;
/// let means = scenarios.run(|scenario| Ok(coin.in_scenario(scenario)?.to_chain()?.absorption().from("go")?.steps().to_string()))?;
/// assert_eq!(means, ["10", "4"]);
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// [`Self::open`] and [`str::parse`] read a table with a column for each name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Scenarios {
    /// There is a scenario for each way to take a row from every table.
    tables: Vec<ValueTable>,
}

#[derive(Clone, Debug)]
struct ValueTable {
    names: Vec<String>,
    /// Row by row.
    values: Vec<ScenarioValue>,
}

/// What a name stands for in one [`Scenario`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ScenarioValue {
    /// The value of a parameter or a constant, in lowest terms.
    Number(BigRational),
    /// The same as a float, which stands for its shortest decimal.
    Float(f64),
    /// That of a model's constant of the type `bool`.
    Truth(bool),
    /// Words that only tell the scenarios apart.
    Name(String),
}

/// One of some [`Scenarios`]. It displays as `a=1, b=0.5`.
#[derive(Clone, Copy)]
pub struct Scenario<'a> {
    all: &'a Scenarios,
    pub(crate) number: usize,
}

impl ValueTable {
    fn len(&self) -> usize {
        self.values.len() / self.names.len()
    }
}

impl Scenarios {
    /// One scenario, which sets nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes each scenario so far with each of some values of one more name, which varies fastest.
    ///
    /// # Errors
    /// Those of [`Self::table`], and if a value is a fraction over zero.
    pub fn sweep(self, name: &str, values: impl IntoIterator<Item = impl Weight>) -> Result<Self> {
        let values = values
            .into_iter()
            .take(MAX_SCENARIOS + 1)
            .map(|value| value.exact().ok_or_else(|| value_over_zero(name)));
        self.table(
            vec![name.into()],
            values
                .map(|value| Ok(ScenarioValue::Number(to_rational(value?))))
                .collect::<Result<_>>()?,
        )
    }

    /// Takes each scenario so far with each row of a table, whose `values` come row by row.
    ///
    /// # Errors
    /// If there is no whole row, a name comes twice, or there would be over ten million scenarios.
    pub fn table(mut self, names: Vec<String>, values: Vec<ScenarioValue>) -> Result<Self> {
        if values.is_empty() || !values.len().is_multiple_of(names.len()) {
            return Err(Error::unsuitable(
                "there are no scenarios with a value for each name",
                Remedy::edit("give at least one"),
            ));
        }
        self.tables.push(ValueTable { names, values });
        let mut seen = HashSet::default();
        if let Some(name) = self.names().find(|name| !seen.insert(*name)) {
            return Err(Error::unsuitable(
                format!("{} is given values twice", Quoted(name)),
                Remedy::edit("keep one list of them"),
            ));
        }
        drop(seen);
        Self::check_count(self.len()).map(|()| self)
    }

    pub(crate) fn check_count(count: usize) -> Result<()> {
        let estimate = format!("there would be over the limit of {MAX_SCENARIOS} scenarios");
        if count <= MAX_SCENARIOS {
            Ok(())
        } else {
            Err(Error::too_large(estimate, [Remedy::edit("take fewer values")]))
        }
    }

    /// The names that each scenario has a value for.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.tables.iter().flat_map(|table| &table.names).map(String::as_str)
    }

    pub(crate) fn len(&self) -> usize {
        self.tables.iter().fold(1, |count, table| table.len().saturating_mul(count))
    }

    /// The scenarios in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Scenario<'_>> {
        (0..self.len()).map(|number| self.at(number))
    }

    pub(crate) fn at(&self, number: usize) -> Scenario<'_> {
        Scenario { all: self, number }
    }

    /// Runs a job in each scenario, on every core, and gives the results in order. A [`Monitor`](crate::Monitor)
    /// sees how many are done.
    ///
    /// # Errors
    /// That of the first scenario that fails, which it names.
    pub fn run<T: Send>(&self, job: impl Fn(Scenario) -> Result<T> + Sync) -> Result<Vec<T>> {
        let (reporter, done, count) = (Reporter::current(), AtomicUsize::new(0), self.len());
        let one = |number| {
            let result = reporter
                .quietly(|| job(self.at(number)))
                .map_err(|error| self.at(number).blamed_for(error));
            reporter
                .report(Phase::Sweeping, done.fetch_add(1, Ordering::Relaxed) + 1, count)
                .and(result)
        };
        // Short jobs would spend their time waiting for the queue.
        let size = count.div_ceil(256);
        let batch =
            |first: usize| (first..count.min(first + size)).map(one).collect::<Result<Vec<_>>>();
        Ok(parallel::try_map((0..count).step_by(size).collect(), usize::MAX, batch)?
            .into_iter()
            .flatten()
            .collect())
    }
}

impl<'a> Scenario<'a> {
    /// Each name with its value.
    pub fn values(self) -> impl Iterator<Item = (&'a str, &'a ScenarioValue)> {
        let mut later = self.all.len();
        self.all.tables.iter().flat_map(move |table| {
            later /= table.len();
            let row = &table.values[self.number / later % table.len() * table.names.len()..];
            table.names.iter().map(String::as_str).zip(row)
        })
    }

    /// The values of those of some ascending `parameters` that it has.
    pub(super) fn numbers_for(self, parameters: &[Box<str>]) -> Result<ParameterValues> {
        let own = self
            .values()
            .filter(|(name, _)| parameters.binary_search_by(|own| (**own).cmp(name)).is_ok());
        own.map(|(name, value)| match value.number() {
            Some(number) => Ok((name.into(), from_rational(&number))),
            None => Err(Error::unsuitable(
                format!(
                    "the value {} of {} is no number",
                    Quoted(&value.to_string()),
                    Quoted(name)
                ),
                Remedy::edit("write one such as 0.25 or 1/4"),
            )),
        })
        .collect()
    }

    /// It is NaN if the name has no number.
    pub(crate) fn nearest_float(self, name: &str) -> f64 {
        match self.values().find(|(own, _)| *own == name) {
            Some((_, ScenarioValue::Float(float))) => *float,
            Some((_, ScenarioValue::Number(number))) => number.as_f64(),
            _ => f64::NAN,
        }
    }

    pub(crate) fn blamed_for(self, error: Error) -> Error {
        if self.all.tables.is_empty() { error } else { error.within(format_args!("with {self}")) }
    }
}

impl Parametric {
    /// [`Self::with_values`] for the numbers of a scenario.
    ///
    /// # Errors
    /// Those of [`Self::with_values`].
    pub fn in_scenario(&self, scenario: Scenario) -> Result<Self> {
        let mut template = self.template_for(scenario)?;
        template.values.extend(scenario.numbers_for(&template.model.parameters)?);
        Self::of(template)
    }

    /// The chain in which the names of some scenarios have no values.
    pub(crate) fn open_to(&self, scenarios: &Scenarios) -> Result<Self> {
        let mut template = self.template_for(scenarios.at(0))?;
        scenarios.names().for_each(|name| _ = template.values.remove(name));
        Self::of(template)
    }

    fn template_for(&self, scenario: Scenario) -> Result<Template> {
        let template = self.template();
        let mut settings =
            scenario.values().filter(|(_, value)| !matches!(value, ScenarioValue::Name(_)));
        settings.try_for_each(|(name, _)| template.check_name(name)).map(|()| template)
    }
}

impl ScenarioValue {
    /// Its exact value, if it has one.
    pub fn number(&self) -> Option<BigRational> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::Float(float) => parse_number(ryu::Buffer::new().format(*float)).ok(),
            _ => None,
        }
    }
}

/// A number is its decimal if that ends, and otherwise its fraction.
impl fmt::Display for ScenarioValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => formatter.pad(&as_typed(&from_rational(number))),
            Self::Float(float) => write!(formatter, "{float}"),
            Self::Truth(truth) => write!(formatter, "{truth}"),
            Self::Name(name) => formatter.pad(name),
        }
    }
}

impl fmt::Display for Scenario<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&list(&Vec::from_iter(
            self.values().map(|(name, value)| format!("{name}={value}")),
        )))
    }
}

impl fmt::Debug for Scenario<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.values()).finish()
    }
}
