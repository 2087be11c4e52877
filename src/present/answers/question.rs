//! A question that is chosen while the program runs, as a command line or a binding chooses one.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::answer::Answer;
use super::check::Checked;
use super::describe::TimeNames;
use super::found::Found;
use crate::analysis::starts::Choice;
use crate::analysis::{Method, Starts};
use crate::present::starts::choose_starts;
use crate::{AnyChain, BigRational, Chain, Error, Precision, Remedy, Result, StateId};

/// A solve of so many states, with weights of one word and up to so many digits, takes well under a
/// millisecond.
const INSTANT_STATES: usize = 24;
const INSTANT_DIGITS: usize = 30;

/// Horizons or quantiles' levels, each with the name that the answer gives it.
pub type NamedNumbers = Vec<(String, BigRational)>;

/// A question with its options. States and labels go by name, and `docs/questions.md` defines each answer.
///
/// ```
/// use absorb::present::{Question, Value};
/// use absorb::{Chain, Precision};
///
/// let chain = Chain::from_edges([("Cave", "Boss", 7), ("Cave", "Dead", 3)])?;
/// let (target, avoid, rewards) = (vec!["Boss".into()], vec![], vec![]);
/// let question = Question::Reach { target, avoid, steps: false, rewards };
/// let answer = question.ask(&chain, None, Precision::Digits(2))?;
/// let [("probability", Value::Number(chance))] = &answer.fields(0)[..] else { panic!() };
/// assert_eq!(chance.to_string(), "0.70");
/// # Ok::<(), absorb::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each field is an option of the method that its variant names")]
pub enum Question {
    /// [`Chain::absorption`].
    Solve { variance: bool, by_outcome: bool, by_label: bool, rewards: Vec<String>, method: Method },
    /// [`Chain::visits`] or, with horizons, [`Chain::visits_within`].
    Visits { within: NamedNumbers, by_label: bool, method: Method },
    /// [`Chain::reach`].
    Reach { target: Vec<String>, avoid: Vec<String>, steps: bool, rewards: Vec<String> },
    /// [`Chain::time`], once for each reward. With no horizon and no level it gives three quantiles.
    Time {
        target: Vec<String>,
        within: NamedNumbers,
        at: NamedNumbers,
        levels: NamedNumbers,
        rewards: Vec<String>,
    },
    /// [`Chain::trace`]. One horizon from one start gives a bare distribution, unless `is_listed`.
    Step { horizons: NamedNumbers, by_label: bool, is_listed: bool },
    /// [`Chain::total`].
    Total {
        rewards: Vec<String>,
        within: NamedNumbers,
        discount_rate: Option<BigRational>,
        discount_factor: Option<BigRational>,
    },
    /// [`Chain::passage`].
    Passage,
    /// [`Chain::sensitivity`].
    Sensitivity { target: Vec<String>, steps: bool, reward: Option<String>, by: Lever },
    /// [`Chain::long_run`], which takes no start.
    Stationary { by_label: bool, rewards: Vec<String> },
    /// [`Chain::check_to`], from the chain's own start.
    Check,
}

/// What a sensitivity is to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Lever {
    /// The derivative by each move's probability, while its state's others give way, or by its rate
    #[default]
    Moves,
    /// The share of the chance that is lost if a state must be avoided
    States,
    /// The derivative by each parameter, at its value
    Parameters,
}

impl Question {
    #[cfg(feature = "cli")]
    pub(crate) fn rewards(&self) -> &[String] {
        match self {
            Self::Solve { rewards, .. }
            | Self::Reach { rewards, .. }
            | Self::Time { rewards, .. }
            | Self::Total { rewards, .. }
            | Self::Stationary { rewards, .. } => rewards,
            Self::Sensitivity { reward, .. } => reward.as_slice(),
            _ => &[],
        }
    }

    /// The answer from some starts. Without any, it is from the chain's own start, or else from all.
    ///
    /// # Errors
    /// If the chain has no such state, label or reward, the question needs values for its parameters, or
    /// the work is past a limit.
    pub fn ask(
        &self,
        chain: &impl AnyChain,
        starts: Option<&Starts>,
        precision: Precision,
    ) -> Result<Answer> {
        let chain = chain.inner();
        if matches!(self, Self::Time { .. } | Self::Sensitivity { .. } | Self::Check) {
            chain.model.check_numbers("what was asked")?;
        }
        let starts = match (starts, self) {
            (Some(starts), _) => starts,
            (None, Self::Passage) => &Starts::all(),
            (None, _) => &choose_starts(chain, &[""; 0])?,
        };
        // The symbols of a chain that was fitted at order 1 are its states, so it has no labels.
        let by_label = self.is_by_label() && chain.labels().len() > 0;
        let found = self.find(&Setting { chain, starts, precision, by_label })?;
        Ok(Answer::new(chain, found, self.is_by_label(), self.digits(chain, precision)))
    }

    /// Whether the answer is sure to come at once, so that it is not worth watching or moving to
    /// another thread.
    pub fn is_instant(
        &self,
        chain: &impl AnyChain,
        starts: Option<&Starts>,
        precision: Precision,
    ) -> bool {
        let is_one_solve = match self {
            Self::Solve { rewards, method, .. } => rewards.is_empty() && *method == Method::Fast,
            Self::Visits { within, method, .. } => within.is_empty() && *method == Method::Fast,
            Self::Reach { rewards, .. } | Self::Stationary { rewards, .. } => rewards.is_empty(),
            _ => false,
        };
        let model = &chain.inner().model;
        let is_random = starts.map_or(model.start.len() > 1, |starts| match &starts.0 {
            Choice::All => false,
            Choice::Each(states) => states.len() > INSTANT_STATES,
            Choice::Random(_) => true,
        });
        is_one_solve
            && !is_random
            && matches!(precision, Precision::Exact | Precision::Digits(..=INSTANT_DIGITS))
            && model.len() <= INSTANT_STATES
            && !model.has_rates()
            && !model.has_parameters()
            && model.rows.weights().small(0..model.rows.entry_count()).is_some()
    }

    /// The digits of an answer that is sure to be in decimals. With rates, there are no fractions at
    /// given times.
    pub(crate) fn digits(&self, chain: &Chain, precision: Precision) -> Option<usize> {
        let is_at_times = chain.model.has_rates()
            && match self {
                Self::Visits { within, .. } | Self::Total { within, .. } => !within.is_empty(),
                other => matches!(other, Self::Time { .. } | Self::Step { .. }),
            };
        match precision {
            Precision::Digits(digits) => Some(digits),
            Precision::ExactIfCheap(digits) if is_at_times => Some(digits),
            _ => is_at_times.then_some(Precision::USUAL_DIGITS),
        }
    }

    fn is_by_label(&self) -> bool {
        matches!(
            self,
            Self::Solve { by_label: true, .. }
                | Self::Visits { by_label: true, .. }
                | Self::Step { by_label: true, .. }
                | Self::Stationary { by_label: true, .. }
        )
    }

    fn find(&self, setting: &Setting) -> Result<Found> {
        let &Setting { chain, starts, precision, by_label } = setting;
        Ok(match self {
            Self::Solve { variance, by_outcome, rewards, method, .. } => {
                let mut question = chain.absorption().method(*method).precision(precision);
                question = if *variance { question.variance() } else { question };
                question = if *by_outcome { question.by_outcome() } else { question };
                question = if by_label { question.by_label() } else { question };
                question = rewards.iter().fold(question, |question, name| question.reward(name));
                Found::Absorption(question.ask(starts)?)
            }
            Self::Visits { within, method, .. } => setting.visits(within, *method)?,
            Self::Reach { target, avoid, steps, rewards } => {
                let mut question = chain.reach(target).avoid(avoid).precision(precision);
                question = if *steps { question.steps() } else { question };
                question = rewards.iter().fold(question, |question, name| question.reward(name));
                Found::Reach(question.ask(starts)?)
            }
            Self::Time { target, within, at, levels, rewards } => {
                let is_bare = within.is_empty() && at.is_empty() && levels.is_empty();
                let levels = if is_bare { &usual_levels() } else { levels };
                setting.time(target, [within, at, levels], rewards)?
            }
            Self::Step { horizons, is_listed, .. } => setting.step(horizons, *is_listed)?,
            Self::Total { rewards, within, discount_rate, discount_factor } => {
                let first = rewards.first().ok_or_else(|| {
                    Error::unsuitable("there is nothing to sum", Remedy::edit("name a reward"))
                })?;
                let mut question = chain.total(first).within(values(within)).precision(precision);
                question = rewards.iter().fold(question, |question, name| question.reward(name));
                if let Some(rate) = discount_rate {
                    question = question.discount_rate(rate);
                }
                if let Some(factor) = discount_factor {
                    question = question.discount_factor(factor);
                }
                Found::Total(question.ask(starts)?, names(within))
            }
            Self::Passage => Found::Passage(chain.passage().precision(precision).ask(starts)?),
            Self::Sensitivity { target, steps, reward, by } => {
                let question = chain.sensitivity().precision(precision);
                let mut question = match by {
                    Lever::Moves => question,
                    Lever::States => question.by_states(),
                    Lever::Parameters => question.by_parameters(),
                };
                question = if target.is_empty() { question } else { question.target(target) };
                question = if *steps { question.steps() } else { question };
                question = reward.iter().fold(question, |question, name| question.reward(name));
                Found::Sensitivity(question.ask(starts)?)
            }
            Self::Stationary { rewards, .. } => {
                let mut question = chain.long_run().precision(precision);
                question = if by_label { question.by_label() } else { question };
                question = rewards.iter().fold(question, |question, name| question.reward(name));
                Found::Stationary(question.all()?)
            }
            Self::Check => Found::Check(Checked::new(chain, precision)?),
        })
    }
}

/// What every question is asked with.
struct Setting<'a> {
    chain: &'a Chain,
    starts: &'a Starts,
    precision: Precision,
    by_label: bool,
}

impl Setting<'_> {
    fn visits(&self, within: &NamedNumbers, method: Method) -> Result<Found> {
        if within.is_empty() {
            let question = self.chain.visits().method(method).precision(self.precision);
            let question = if self.by_label { question.by_label() } else { question };
            return Ok(Found::Visits(question.ask(self.starts)?));
        }
        let question = self.chain.visits_within(values(within)).precision(self.precision);
        let question = if self.by_label { question.by_label() } else { question };
        Ok(Found::Trace(question.ask(self.starts)?, names(within)))
    }

    fn time(
        &self,
        target: &[String],
        [within, at, levels]: [&NamedNumbers; 3],
        rewards: &[String],
    ) -> Result<Found> {
        let ask = |reward: Option<&String>| {
            let mut question =
                self.chain.time().within(values(within)).at(values(at)).quantiles(values(levels));
            if !target.is_empty() {
                question = question.target(target);
            }
            if let Some(name) = reward {
                question = question.reward(name);
            }
            question.precision(self.precision).ask(self.starts)
        };
        let distinct: IndexSet<_, RandomState> = rewards.iter().map(Some).collect();
        let clocks = distinct.into_iter().chain(rewards.is_empty().then_some(None));
        let names = TimeNames { within: names(within), at: names(at), levels: names(levels) };
        Ok(Found::Time(clocks.map(ask).collect::<Result<_>>()?, names))
    }

    fn step(&self, horizons: &NamedNumbers, is_listed: bool) -> Result<Found> {
        let question = self.chain.trace(values(horizons)).precision(self.precision);
        let question = if self.by_label { question.by_label() } else { question };
        let is_bare = horizons.len() == 1 && !is_listed;
        Ok(match &self.starts.0 {
            Choice::All if is_bare => return Err(Error::NoStart),
            Choice::Each(states) if is_bare && states.len() == 1 => {
                self.starts.check(self.chain)?;
                Found::Distribution(question.from(StateId::new(states[0]))?)
            }
            Choice::Random(shares) if is_bare => {
                self.starts.check(self.chain)?;
                Found::Distribution(question.mixed(shares)?)
            }
            _ => Found::Trace(question.ask(self.starts)?, names(horizons)),
        })
    }
}

fn usual_levels() -> NamedNumbers {
    let level =
        |(name, percent): (&str, u8)| (name.into(), BigRational::new(percent.into(), 100.into()));
    [("0.5", 50), ("0.9", 90), ("0.99", 99)].map(level).into()
}

fn values(numbers: &NamedNumbers) -> impl Iterator<Item = &BigRational> {
    numbers.iter().map(|(_, value)| value)
}

fn names(numbers: &NamedNumbers) -> Vec<String> {
    numbers.iter().map(|(name, _)| name.clone()).collect()
}
