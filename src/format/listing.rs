//! Moves that a program holds in memory, read under the same rules as those of a file.

use std::borrow::Cow;
use std::fmt::{Debug, Write};

use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::text::context::{Arrangement, Context};
use super::text::draft::Draft;
use super::text::options::Options;
use super::text::parameters::Parameters;
use super::text::plain_rows;
use super::text::suspect_names::{LooseEnds, doubt_names};
use crate::WeightKind;
use crate::chain::edges::ScaledRows;
use crate::chain::model::MAX_STATES;
use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names};
use crate::graph::rows::Rows;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::number::convert::{to_rational, to_ubig};
use crate::{Error, Formula, Parametric, Process, Remedy, Result};

/// A number as a program holds it.
#[derive(Clone, Debug, PartialEq)]
pub enum Given {
    /// A whole number.
    Integer(i64),
    /// A float, which is read as the shortest decimal that stands for it.
    Float(f64),
    /// The same for a float of 32 bits.
    Single(f32),
    /// A fraction or a whole number, of any size. It need not be in lowest terms.
    Fraction(BigRational),
    /// Anything that a file could hold, such as `1/3`, `70%` or, in a [`Listing`], `1-p`.
    Text(String),
}

impl Given {
    /// The number just as it would be written, so `0.1` is a tenth.
    ///
    /// # Errors
    /// If it is not a finite number.
    pub fn exact(&self) -> Result<BigRational> {
        Ok(to_rational(self.parse(&mut String::new()).map_err(unplaced)?.value()))
    }

    /// Whether it is the number 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match self {
            Self::Integer(whole) => *whole == 0,
            Self::Float(float) => *float == 0.0,
            Self::Single(float) => *float == 0.0,
            _ => self.parse(&mut String::new()).is_ok_and(|number| number.numerator.is_zero()),
        }
    }

    /// `scratch` saves an allocation for each float.
    pub(super) fn parse(&self, scratch: &mut String) -> Parsed<Numeral> {
        match self {
            Self::Integer(whole) => {
                Ok(Numeral { negative: *whole < 0, ..Numeral::whole(whole.unsigned_abs()) })
            }
            Self::Float(float) => {
                scratch.clear();
                push_float(scratch, *float);
                Numeral::parse(scratch)
            }
            Self::Single(float) => Numeral::parse(&format!("{float:?}")),
            Self::Fraction(value) if value.denom().is_zero() => Numeral::parse("1/0"),
            Self::Fraction(value) => Ok(Numeral {
                negative: value.is_negative(),
                denominator: to_ubig(value.denom().magnitude()),
                ..Numeral::whole(to_ubig(value.numer().magnitude()))
            }),
            Self::Text(text) => Numeral::parse(text.trim()),
        }
    }
}

/// Adds the shortest decimal that stands for a float, just as Python would print it.
pub(super) fn push_float(text: &mut String, float: f64) {
    match float {
        // Ryū is several times as fast, and in this range it too writes no exponent.
        0.0 | 1e-4..1e15 => text.push_str(ryu::Buffer::new().format_finite(float)),
        _ => _ = write!(text, "{float:?}"),
    }
}

/// Takes moves one at a time, and then checks their rows as a file's are checked. Unlike a
/// [`Builder`](crate::Builder) it takes floats, and so undoes their rounding.
///
/// ```
/// use absorb::format::{Reader, Given};
///
/// let mut listing = Reader::new().listing()?;
/// let [wait, go] = ["wait", "go"].map(|name| listing.add_state(name));
/// listing.add_move(wait, wait, &Given::Float(2.0 / 3.0))?;
/// listing.add_move(wait, go, &Given::Float(1.0 / 3.0))?;
/// assert_eq!(listing.finish()?.absorption().from("wait")?.steps().to_string(), "3");
/// # Ok::<(), absorb::Error>(())
/// ```
pub struct Listing {
    options: Options,
    draft: Draft,
    states: States,
    checks_spelling: bool,
    scratch: String,
    /// The moves of one action often all earn the same.
    latest_amount: (Given, Formula),
}

impl Listing {
    pub(super) fn new(options: &Options) -> Self {
        let (draft, states) = (Draft::new(options), States::default());
        Self {
            options: options.clone(),
            draft,
            states,
            checks_spelling: false,
            scratch: String::new(),
            latest_amount: (Given::Integer(0), Formula::zero()),
        }
    }

    /// Adds a state, and gives its position. If the name is taken, the position is appended to it.
    pub fn add_state(&mut self, name: &str) -> usize {
        self.states.push(name);
        self.states.count - 1
    }

    /// Adds so many states, which are named by their positions.
    ///
    /// # Errors
    /// If that is more than a chain can have.
    pub fn add_numbered_states(&mut self, count: usize) -> Result<()> {
        let count = self.states.count.saturating_add(count);
        if count > MAX_STATES {
            return Err(Error::TooManyStates { limit: MAX_STATES });
        }
        self.states.count = count;
        Ok(())
    }

    /// Says that a person typed the names, so that two which look like one are in doubt.
    pub fn check_spelling(&mut self) {
        self.checks_spelling = true;
    }

    /// Begins an action of the state at a position. The moves out of it that are added next are this action's.
    ///
    /// # Errors
    /// If there is no such state.
    pub fn add_action(&mut self, state: usize, name: &str) -> Result<()> {
        self.check_position(state)?;
        self.begin_choices()?;
        self.draft.action_row(state, name);
        Ok(())
    }

    fn begin_choices(&mut self) -> Result<()> {
        if self.draft.builder.choices.is_none() && !self.draft.builder.edges.is_untouched() {
            return Err(Error::unsuitable(
                "a move was added before any action",
                Remedy::edit("add its action first"),
            ));
        }
        self.draft.begin_choices();
        Ok(())
    }

    #[inline]
    fn check_position(&self, state: usize) -> Result<()> {
        if state < self.states.count {
            return Ok(());
        }
        Err(Error::unsuitable(
            format!("there is no state at position {state}"),
            Remedy::edit("add it first"),
        ))
    }

    /// Adds a move between the states at two positions. Repeats of a move add up.
    ///
    /// # Errors
    /// If there is no such state, or the weight is no number or is negative off the diagonal.
    #[inline]
    pub fn add_move(&mut self, from: usize, to: usize, weight: &Given) -> Result<()> {
        self.check_position(from.max(to))?;
        let row = self.draft.builder.row_of(from);
        if let Given::Integer(count @ 0..) = *weight {
            self.draft.push_words(0, row, to, count as u64, 1);
            return Ok(());
        }
        let names = || (self.states.name(from), self.states.name(to));
        let pushed = match weight {
            Given::Text(cell) => {
                self.draft.push_cell(0, (row, to), cell.trim(), Numeral::parse, names)
            }
            number => self.draft.push(0, (row, to), number.parse(&mut self.scratch), names),
        };
        let action = || self.draft.builder.choices.as_ref().and_then(|choices| choices.action(row));
        pushed.map_err(|fault| unplaced(action().into_iter().fold(fault, Fault::in_action)))
    }

    /// Lets the move that was added last earn an amount of the named reward.
    ///
    /// # Errors
    /// If the amount is no number.
    pub fn add_reward(&mut self, name: &str, amount: &Given) -> Result<()> {
        let within = |fault: Fault| fault.within(format!("in the reward {}", Quoted(name)));
        if self.latest_amount.0 != *amount {
            let value = match (amount, amount.parse(&mut self.scratch)) {
                (Given::Text(cell), number) => {
                    Parameters::of(&self.options).amount(cell.trim(), number)
                }
                (_, number) => number.map(|number| number.value().into()),
            };
            self.latest_amount = (amount.clone(), value.map_err(within).map_err(unplaced)?);
        }
        let reward = self.draft.builder.declare_reward(name);
        self.draft.builder.earn(reward, self.latest_amount.1.clone());
        Ok(())
    }

    /// The chain. Its [`notes`](Parametric::notes) say what was rounded.
    ///
    /// # Errors
    /// If a row has the wrong sum, the moves are in doubt, or an option applies only to files.
    pub fn finish(self) -> Result<Parametric> {
        self.draft.builder.check_no_actions()?;
        self.checked()
    }

    /// [`Self::finish`] with a float for each pair of states, row by row. Large ones are several times as fast as by
    /// [`Self::add_move`], and their exact weights are made only if a question needs them.
    ///
    /// # Errors
    /// Those of [`Self::add_move`] and [`Self::finish`], and if there are more floats than pairs.
    pub fn finish_with_floats(
        mut self,
        floats: impl Iterator<Item = f64> + Clone,
    ) -> Result<Parametric> {
        let states = self.states.count;
        let has_no_more = self.draft.builder.edges.len() == 0
            && self.draft.builder.choices.is_none()
            && self.draft.builder.rewards.is_empty()
            && self.draft.has_only_numbers();
        let all = has_no_more.then(|| Vec::from_iter(floats.clone()));
        if let Some(rows) = all.and_then(|all| plain_rows(all, states, &self.options)) {
            return of_plain_rows(
                rows,
                self.states.into_names(),
                &self.options,
                self.checks_spelling,
            );
        }
        for (at, float) in floats.enumerate().filter(|&(_, float)| float != 0.0) {
            self.add_move(at / states.max(1), at % states.max(1), &Given::Float(float))?;
        }
        self.finish()
    }

    /// [`Self::finish`] for a decision process.
    pub fn finish_process(mut self) -> Result<Process> {
        self.begin_choices()?;
        Process::of(self.checked()?.chain)
    }

    fn checked(self) -> Result<Parametric> {
        let mut context =
            Context { arrangement: Arrangement::Listing, ..Context::new(&self.options) };
        let model = self.draft.finish(self.states.into_names(), &mut context).map_err(unplaced)?;
        concluded(model, context, self.checks_spelling)
    }
}

pub(super) fn of_plain_rows(
    rows: Rows,
    names: Names,
    options: &Options,
    checks_spelling: bool,
) -> Result<Parametric> {
    let model = Model::new(ScaledRows { rows, scales: None }, WeightKind::Probabilities, names);
    concluded(
        model,
        Context { arrangement: Arrangement::Listing, ..Context::new(options) },
        checks_spelling,
    )
}

fn concluded(model: Model, mut context: Context, checks_spelling: bool) -> Result<Parametric> {
    if checks_spelling {
        doubt_names(&model.names, || LooseEnds::of(&model), &|_| None, &mut context);
    }
    let model = context.conclude_with(model).map_err(unplaced)?;
    context.parameters.into_chain(model, context.options)
}

/// The states so far. Looking each name up as it came would miss the cache, and a table that grows
/// hashes every name several times, so the names wait until their number is known.
#[derive(Default)]
struct States {
    count: usize,
    /// The names end to end, up to that of the last state that was given one.
    text: String,
    ends: Vec<usize>,
}

impl States {
    fn push(&mut self, name: &str) {
        while self.ends.len() < self.count {
            self.text.push_str(itoa::Buffer::new().format(self.ends.len()));
            self.ends.push(self.text.len());
        }
        self.text.push_str(name);
        self.ends.push(self.text.len());
        self.count += 1;
    }

    fn name(&self, state: usize) -> Cow<'_, str> {
        let Some(&end) = self.ends.get(state) else { return state.to_string().into() };
        self.text[state.checked_sub(1).map_or(0, |previous| self.ends[previous])..end].into()
    }

    fn into_names(self) -> Names {
        if self.ends.is_empty() {
            return Names::Numbered(self.count);
        }
        let mut table = NameTable::with_room_for(self.count);
        for state in 0..self.count {
            if table.intern(&self.name(state)) != state {
                let mut name = format!("{} #{state}", self.name(state));
                while table.intern(&name) != state {
                    name.push('′');
                }
            }
        }
        Names::Listed(table)
    }
}

impl Debug for Listing {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Listing")
            .field("states", &self.states.count)
            .finish_non_exhaustive()
    }
}

/// Moves in memory stand on no line.
pub(super) fn unplaced(fault: Fault) -> Error {
    fault.at(None).into_error(None, "")
}
