//! What a user can do about an error or a note.

use std::fmt;

use super::quoting::list;
use super::setting::Setting;

/// One way forward from an [`Error`](crate::Error) or a [`Note`](crate::Note).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// What to do.
    pub action: Action,
    /// Why or when to do it, as words that follow the action: "to divide each row by its sum". It
    /// may be empty.
    pub purpose: String,
}

/// The act that a [`Remedy`] asks for. It displays in the terms of the Rust library.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Change the chain, its file or the question. The words suit every interface.
    Edit(String),
    /// Set some options.
    Use(Vec<Setting>),
    /// Leave out the option of this name.
    Omit(&'static str),
    /// Fit a chain to the file, which holds examples.
    Fit,
    /// Give these parameters values. The list is empty if the user must choose them.
    SetValues(Vec<String>),
    /// Say that these names are parameters, which need no values.
    Declare(Vec<String>),
    /// Say where the chain starts.
    ChooseStart,
    /// Ask about one start in place of many.
    OneStart,
    /// Ask for decimals in place of fractions.
    Digits,
    /// Ask for fractions, however long they take.
    Fractions,
    /// Ask for JSON, which leaves nothing out.
    Json,
    /// Give sampled runs a length.
    Length,
    /// Give a total a horizon or a discount.
    Horizon,
    /// Give the chain labels.
    Labels,
    /// Ask where and when the chain ends.
    AskAbsorption,
    /// Ask for the mean time to a target.
    AskMeanTime,
    /// Ask for the long-run shares.
    AskStationary,
    /// Ask for the best actions of a decision process.
    AskBest,
    /// Say which action each state takes.
    Policy,
    /// Draw runs.
    Sample,
}

impl Remedy {
    pub(crate) fn new(action: Action, purpose: impl Into<String>) -> Self {
        Self { action, purpose: purpose.into() }
    }

    pub(crate) fn using(setting: Setting, purpose: impl Into<String>) -> Self {
        Self::new(Action::Use(vec![setting]), purpose)
    }

    pub(crate) fn edit(words: impl Into<String>) -> Self {
        Action::Edit(words.into()).into()
    }
}

impl From<Action> for Remedy {
    fn from(action: Action) -> Self {
        Self::new(action, "")
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Edit(words) => words,
            Self::Use(settings) => return write!(formatter, "use {}", list(settings)),
            Self::Omit(name) => return write!(formatter, "leave out `{name}`"),
            Self::Fit => "use `format::Sequences`",
            Self::SetValues(_) => "give values with `Reader::set` or `Parametric::with_values`",
            Self::Declare(_) => "use `Reader::parameter` and `Reader::open_parametric`",
            Self::ChooseStart => "ask `from` a state, or set a start with `Chain::with_start`",
            Self::OneStart => "ask `from` one start",
            Self::Digits => "ask for decimals with `digits`",
            Self::Fractions => "use `Precision::Exact`",
            Self::Json => "serialize the answer",
            Self::Length => "give the sampler a `length`",
            Self::Horizon => "sum `within` a horizon or with a `discount_rate`",
            Self::Labels => "use `Chain::with_label`",
            Self::AskAbsorption => "use `Chain::absorption`",
            Self::AskMeanTime => "use `Chain::reach` with `steps`",
            Self::AskStationary => "use `Chain::stationary`",
            Self::AskBest => "use `Process::maximize` or `minimize`",
            Self::Policy => "use `Process::under` or `Reader::policy`",
            Self::Sample => "use `Chain::sampler`",
        })
    }
}

/// A statement and then its remedies: "the row sums to 2: correct it, or …".
pub(super) fn sentence(
    statement: &str,
    remedies: &[Remedy],
    wording: impl Fn(&Action) -> String,
) -> String {
    let mut sentence = statement.to_string();
    for (index, remedy) in remedies.iter().enumerate() {
        sentence += if index == 0 { ": " } else { ", or " };
        sentence += &wording(&remedy.action);
        if !remedy.purpose.is_empty() {
            sentence.extend([" ", &remedy.purpose]);
        }
    }
    sentence
}
