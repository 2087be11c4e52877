//! Everything that can go wrong, with the state that it concerns and its remedies.

use std::{fmt, io};

use super::quoting::{Quoted, list, printable};
use super::remedy::{Action, Remedy, sentence};

/// The result of any call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a chain could not be built or a question could not be answered.
///
/// It displays as what is wrong, followed by its [`remedies`](Self::remedies).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// There are no states.
    Empty,

    /// A matrix is not square.
    Ragged {
        /// The row, counted from 0.
        row: usize,
        /// Its length.
        found: usize,
        /// The number of rows.
        expected: usize,
    },

    /// A weight is below zero, or is a fraction over zero.
    InvalidWeight {
        /// The state that the move leaves.
        from: String,
        /// The state that the move enters.
        to: String,
    },

    /// A row of probabilities does not sum to 1.
    RowSum {
        /// The row's state.
        state: String,
        /// The sum, as a fraction.
        sum: String,
    },

    /// The weights of a distribution are neither counts nor probabilities.
    InvalidDistribution,

    /// A quantile's level is not a probability.
    InvalidQuantile,

    /// The chain's own start was asked for, and it has none.
    NoStart,

    /// A reward is a fraction over zero.
    InvalidReward {
        /// The reward's name.
        name: String,
    },

    /// Two states have one name.
    DuplicateName {
        /// The repeated name.
        name: String,
    },

    /// The number of names is not the number of states.
    NameCount {
        /// How many names were given.
        names: usize,
        /// How many states there are.
        states: usize,
    },

    /// No state or label has this name.
    UnknownState {
        /// The name that was asked for.
        name: String,
        /// The most similar name that exists.
        nearest: Option<String>,
    },

    /// A value is not among the states that [`Chain::explore`](crate::Chain::explore) found.
    UnexploredState {
        /// The value, as `Debug` prints it.
        state: String,
    },

    /// No label has this name.
    UnknownLabel {
        /// The name that was asked for.
        name: String,
        /// The chain's labels.
        known: Vec<String>,
    },

    /// No reward has this name.
    UnknownReward {
        /// The name that was asked for.
        name: String,
        /// The chain's rewards.
        known: Vec<String>,
    },

    /// There are more states than allowed.
    TooManyStates {
        /// The limit that was passed.
        limit: usize,
    },

    /// The puzzle's start can enter a cycle that it never leaves.
    NeverTerminates {
        /// The cycle's states.
        states: Vec<String>,
    },

    /// A run without a length might not end, or would take too long to.
    NeedsLength {
        /// Why the run cannot be left to end by itself.
        reason: String,
    },

    /// No run ends where it was asked to.
    ImpossibleEnd {
        /// The names of the states that were asked for.
        ends: Vec<String>,
        /// The number of states in a run, if that was fixed.
        length: Option<u64>,
    },

    /// A file or text could not be read as a chain.
    Format {
        /// The file's name, if the text came from one.
        file: Option<String>,
        /// The line, counted from 1, if the fault has one.
        line: Option<usize>,
        /// What is wrong.
        message: String,
        /// The ways to have the file read.
        remedies: Vec<Remedy>,
    },

    /// A fault in a model or a property in the PRISM language.
    Marked {
        /// What is wrong, and on which line.
        error: Box<Error>,
        /// That line with a mark under the place, which is displayed after the message.
        excerpt: String,
    },
    /// Reading or writing failed.
    Io {
        /// What was being done, such as "read chain.csv".
        attempt: String,
        /// The kind of failure.
        kind: io::ErrorKind,
        /// The operating system's account of it.
        cause: String,
    },

    /// What was asked for does not suit this chain, or is not a valid request.
    Unsuitable {
        /// Why not.
        reason: String,
        /// What would suit.
        remedies: Vec<Remedy>,
    },

    /// The answer, or the work for it, is past a limit.
    TooLarge {
        /// What is too large, with the estimate and the limit.
        estimate: String,
        /// Cheaper questions to ask.
        remedies: Vec<Remedy>,
    },

    /// [`Monitor::cancel`](crate::Monitor::cancel) was called.
    Cancelled,

    /// A solver's result failed an independent check, which no input should be able to cause.
    FailedCheck {
        /// The check that failed.
        check: &'static str,
    },
}

impl Error {
    pub(crate) fn too_large(
        estimate: impl Into<String>,
        remedies: impl IntoIterator<Item = Remedy>,
    ) -> Self {
        Self::TooLarge { estimate: estimate.into(), remedies: remedies.into_iter().collect() }
    }

    pub(crate) fn unsuitable(reason: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self::Unsuitable { reason: reason.into(), remedies: vec![remedy.into()] }
    }

    /// A refusal without some advice that the user has followed already.
    pub(crate) fn without(mut self, followed: &Action) -> Self {
        if let Self::TooLarge { remedies, .. } = &mut self {
            remedies.retain(|remedy| remedy.action != *followed);
        }
        self
    }

    /// Starts the statement with where it arose, such as "at step 3".
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        match self {
            Self::Cancelled | Self::FailedCheck { .. } | Self::Io { .. } => self,
            Self::Marked { error, excerpt } => {
                Self::Marked { error: error.within(place).into(), excerpt }
            }
            Self::TooLarge { estimate, remedies } => {
                Self::TooLarge { estimate: format!("{place}, {estimate}"), remedies }
            }
            Self::Format { file, line, message, remedies } => {
                Self::Format { file, line, message: format!("{place}, {message}"), remedies }
            }
            other => Self::Unsuitable {
                reason: format!("{place}, {}", other.statement()),
                remedies: other.remedies(),
            },
        }
    }

    pub(crate) fn io(attempt: impl Into<String>, error: &io::Error) -> Self {
        Self::Io { attempt: attempt.into(), kind: error.kind(), cause: error.to_string() }
    }

    /// The whole message, with each remedy's action in the words of your own interface.
    ///
    /// ```
    /// use absorb::{Action, Chain};
    ///
    /// let error = Chain::from_counts([[1]])?.step(1).from_start().unwrap_err();
    /// let message = error.worded(|action| match action {
    ///     Action::ChooseStart => "click on a state".into(),
    ///     other => other.to_string(),
    /// });
    /// assert_eq!(message, "the chain has no start of its own: click on a state");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    pub fn worded(&self, wording: impl Fn(&Action) -> String) -> String {
        let message = sentence(&self.statement(), &self.remedies(), wording);
        if let Self::Marked { excerpt, .. } = self {
            format!("{message}\n{excerpt}")
        } else {
            message
        }
    }

    /// What is wrong, without the remedies.
    pub fn statement(&self) -> String {
        match self {
            Self::Empty => "the chain is empty".into(),
            Self::Ragged { row, found, expected } => {
                format!("row {row} has {found} entries, but the matrix has {expected} rows")
            }
            Self::InvalidWeight { from, to } => {
                format!(
                    "the weight from {} to {} is negative or undefined",
                    Quoted(from),
                    Quoted(to)
                )
            }
            Self::RowSum { state, sum } => {
                format!("the probabilities out of {} sum to {sum}, not 1", Quoted(state))
            }
            Self::InvalidDistribution => "a distribution needs probabilities that sum to 1, or \
                                          whole-number counts that are not all 0"
                .into(),
            Self::InvalidQuantile => {
                "a quantile's level must be from 0 to 1, such as 0.5 for the median".into()
            }
            Self::NoStart => "the chain has no start of its own".into(),
            Self::InvalidReward { name } => {
                format!("a value of the reward {} has the denominator 0", Quoted(name))
            }
            Self::DuplicateName { name } => format!("two states are named {}", Quoted(name)),
            Self::NameCount { names, states } => {
                format!(
                    "the list of names has length {names}, but the number of states is {states}"
                )
            }
            Self::UnknownState { name, .. } => format!("there is no state {}", Quoted(name)),
            Self::UnexploredState { state } => {
                format!("{} is not a state of the chain, since no start leads to it", Quoted(state))
            }
            Self::UnknownLabel { name, .. } => format!("there is no label {}", Quoted(name)),
            Self::UnknownReward { name, .. } => format!("there is no reward {}", Quoted(name)),
            Self::TooManyStates { limit } => format!("the chain has more than {limit} states"),
            Self::NeverTerminates { states } => format!(
                "the chain may never terminate, since its first state can enter the closed cycle \
                 of states {}",
                list(states)
            ),
            Self::NeedsLength { reason } => reason.clone(),
            Self::ImpossibleEnd { ends, length } => {
                let length =
                    length.map_or("of any length".into(), |length| format!("of {length} states"));
                format!("no run {length} from this start can end in {}", list(ends))
            }
            Self::Format { file, line, message, .. } => place(file, line) + message,
            Self::Marked { error, .. } => error.statement(),
            Self::Io { attempt, cause, .. } => format!("cannot {} ({cause})", printable(attempt)),
            Self::Unsuitable { reason, .. } => reason.clone(),
            Self::TooLarge { estimate, .. } => estimate.clone(),
            Self::Cancelled => "cancelled".into(),
            Self::FailedCheck { check } => {
                format!(
                    "the answer was withheld, because {check}. This is a fault in absorb or in the machine"
                )
            }
        }
    }

    /// The ways forward, the likeliest first.
    pub fn remedies(&self) -> Vec<Remedy> {
        let edit = |words: &str| vec![Remedy::edit(words)];
        match self {
            Self::Empty => edit("give it at least one state"),
            Self::Ragged { .. } => edit("give each row one entry for each state"),
            Self::InvalidWeight { .. } => edit("use 0 or more"),
            Self::RowSum { .. } => edit("correct them, or give whole-number counts"),
            Self::Marked { error, .. } => error.remedies(),
            Self::NoStart => vec![Action::ChooseStart.into()],
            Self::DuplicateName { .. } => edit("rename one"),
            Self::NameCount { .. } => edit("give one name for each state"),
            Self::UnknownState { name, nearest } => edit(&suggestion(name, nearest.as_deref())),
            Self::UnknownLabel { name, known } | Self::UnknownReward { name, known } => {
                edit(&choice(name, known))
            }
            Self::TooManyStates { .. } => {
                edit("check that its states are finite, or merge those that behave alike")
            }
            Self::NeverTerminates { .. } => vec![
                Remedy::edit("give one of them a way out"),
                Remedy::new(Action::AskAbsorption, "to count a cycle as an outcome"),
            ],
            Self::NeedsLength { .. } => vec![Action::Length.into()],
            Self::ImpossibleEnd { length: Some(_), .. } => edit("choose another end or length"),
            Self::ImpossibleEnd { length: None, .. } => edit("choose another end"),
            Self::Io { kind: io::ErrorKind::NotFound, .. } => edit("check the path"),
            Self::FailedCheck { .. } => edit("please report it, with the chain"),
            Self::Format { remedies, .. }
            | Self::Unsuitable { remedies, .. }
            | Self::TooLarge { remedies, .. } => remedies.clone(),
            Self::InvalidDistribution
            | Self::InvalidQuantile
            | Self::InvalidReward { .. }
            | Self::UnexploredState { .. }
            | Self::Io { .. }
            | Self::Cancelled => Vec::new(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.worded(Action::to_string))
    }
}

impl std::error::Error for Error {}

fn place(file: &Option<String>, line: &Option<usize>) -> String {
    match (file.as_deref().map(printable), line) {
        (Some(file), Some(line)) => format!("{file}, line {line}: "),
        (Some(file), None) => format!("{file}: "),
        (None, Some(line)) => format!("line {line}: "),
        (None, None) => String::new(),
    }
}

fn suggestion(asked: &str, nearest: Option<&str>) -> String {
    let has_signs = |name: &str| name.contains(['!', '&', '|']);
    match nearest {
        _ if has_signs(asked) && !nearest.is_some_and(has_signs) => {
            "only a model in the PRISM language has conditions, so name the states, or give them a label".into()
        }
        _ if asked.contains(',') && !nearest.is_some_and(|name| name.contains(',')) => {
            "give each state by itself, since a comma does not make a list".into()
        }
        Some(name) => format!("did you mean {}?", Quoted(name)),
        None => "check the name against the chain's states".into(),
    }
}

fn choice(asked: &str, known: &[String]) -> String {
    match known.iter().find(|name| name.to_lowercase() == asked.to_lowercase()) {
        Some(name) => format!("did you mean {}?", Quoted(name)),
        None if known.is_empty() => "add it to the chain, which has none".into(),
        None => format!("choose from {}", list(known)),
    }
}
