//! The options for reading a chain. The command line and Python fill them by derive, and the methods
//! of [`Reader`](crate::format::Reader) set them.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use dashu_ratio::RBig;
use serde::Deserialize;

use super::headings::is_same_heading;
use super::selection::Selection;
use crate::chain::{Scenarios, Then, value_over_zero};
use crate::format::kind::Format;
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::{Action, Error, Formula, Remedy};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(next_help_heading = "Reading"))]
#[serde(default)]
pub(crate) struct Options {
    /// The file's format [default: by its extension, then its content]
    #[cfg_attr(feature = "cli", arg(long, value_name = "FORMAT"))]
    pub(crate) input_format: Option<Format>,

    /// Take the plain reading of a file that is in doubt
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) as_is: bool,

    /// Take each column, not each row, as the moves out of a state
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) transpose: bool,

    /// Divide a row by its sum where that is not 1
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) normalize: bool,

    /// What a row lacks of 1 is a move to this state, which is absorbing if it is new
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) remainder: Option<String>,

    /// Take decimals exactly as written, even if they look rounded
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) literal: bool,

    /// Take the weights as rates in continuous time
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) rates: bool,

    /// Read 2,000 as two and 2.000 as two thousand
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) decimal_comma: bool,

    /// The first line names the columns
    #[cfg_attr(feature = "cli", arg(long, num_args = 0, default_missing_value = "true"))]
    pub(crate) header: Option<bool>,

    /// The first line holds weights, like the others
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "header"))]
    #[serde(skip)]
    pub(crate) no_header: bool,

    /// A table's first column names the rows
    #[cfg_attr(feature = "cli", arg(long, num_args = 0, default_missing_value = "true"))]
    pub(crate) row_names: Option<bool>,

    /// A table's first column holds weights, like the others
    #[cfg_attr(feature = "cli", arg(long, conflicts_with = "row_names"))]
    #[serde(skip)]
    pub(crate) no_row_names: bool,

    /// An edge list's columns, by heading or from 1; without WEIGHT each line counts once
    #[cfg_attr(feature = "cli", arg(long, value_name = "FROM,TO[,WEIGHT]"))]
    pub(crate) columns: Option<ChosenColumns>,

    /// The column of an edge list that holds the weights
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub(crate) weight: Option<String>,

    /// The column of an edge list that holds the actions of a decision process
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN"))]
    pub(crate) action: Option<String>,

    /// Make a decision process a chain: a table with the columns state and action, or the word uniform
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub(crate) policy: Option<PathBuf>,

    /// Leave out a column, and the row or state of that name; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) drop: Vec<String>,

    /// A column of a table or an edge list that holds a reward; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) reward_column: Vec<String>,

    /// A table with a row for each state: its numbers are rewards, and its words are labels
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub(crate) states: Option<PathBuf>,

    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(rename = "..selection")]
    pub(crate) selection: Selection,

    /// Read the JSON under these keys
    #[cfg_attr(feature = "cli", arg(long, value_name = "A.B"))]
    pub(crate) key: Option<String>,

    /// Give a parameter or a model's constant a value, as in p=0.6; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=VALUE", value_delimiter = ','))]
    #[cfg_attr(feature = "cli", arg(value_parser = super::selection::pair::<ParameterValue>))]
    pub(crate) set: Vec<(String, ParameterValue)>,

    /// Keep a name as a symbol, to get formulas in it; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME", value_delimiter = ','))]
    pub(crate) parameter: Vec<String>,

    /// Make the chain change with time: a table with a column for each parameter and a row for each move
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub(crate) schedule: Option<PathBuf>,
    /// The column of an edge list whose numbers each have a matrix; a line with a blank holds at every step
    #[cfg_attr(feature = "cli", arg(long, value_name = "COLUMN", conflicts_with = "schedule"))]
    pub(crate) step_column: Option<String>,
    /// What a chain that changes with time does after its last step [default: a question that looks there is refused]
    #[cfg_attr(feature = "cli", arg(long, value_enum, value_name = "WHAT"))]
    pub(crate) then: Option<Then>,
    /// The most states that a model in the PRISM language may have [default: 30000000]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub(crate) state_limit: Option<usize>,

    /// A parameter that a question will give values, and one to read the file with if it cannot stay a symbol.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) unknown: Option<(String, RBig)>,
    /// The schedule itself, once it has been read.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) steps: Option<Arc<Scenarios>>,
    /// The rewards that the question at hand uses.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) rewards_in_use: Vec<String>,

    /// What the file is wanted as, once any policy has been followed.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) wanted: Contents,

    /// Whether the user has no way to name a sheet of this file.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) lacks_sheet_option: bool,

    /// Whether a negative diagonal is a fault, and no sign of a generator matrix.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub(crate) forbids_rates: bool,
}

/// What a file may yield.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Contents {
    #[default]
    Chain,
    /// Its actions are kept even if no state has several.
    Process,
    Either,
}

impl Options {
    /// What the file itself must yield.
    pub(crate) fn contents(&self) -> Contents {
        if self.policy.is_some() { Contents::Process } else { self.wanted }
    }

    /// Refuses options that make no sense, whatever the file.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.normalize && self.remainder.is_some() {
            let reason = "a row that is divided by its sum has no remainder";
            return Err(Error::unsuitable(reason, Action::Omit("normalize")));
        }
        if self.policy.is_some() && (self.steps.is_some() || self.unknown.is_some()) {
            let reason = "a policy's chain keeps no parameters, so none can be scheduled or found";
            return Err(Error::unsuitable(
                reason,
                Remedy::edit("sweep it, or list only the policy's own moves"),
            ));
        }
        if let Some((name, _)) =
            self.set.iter().find(|(name, _)| self.scheduled().any(|own| own == name))
        {
            return Err(Error::unsuitable(
                format!("{} has a value, and also a column in the schedule", Quoted(name)),
                Remedy::edit("keep one"),
            ));
        }
        let undefined =
            self.set.iter().find(|(_, value)| matches!(value, ParameterValue::Number(None)));
        undefined.map_or(Ok(()), |(name, _)| Err(value_over_zero(name)))
    }

    /// Whether the user has named a column as a reward, in an option or in the question.
    pub(crate) fn is_a_reward(&self, heading: &str) -> bool {
        self.reward_column
            .iter()
            .chain(&self.rewards_in_use)
            .any(|own| is_same_heading(heading, own))
    }

    /// The names that have a value at each step. Some may be no parameters.
    pub(crate) fn scheduled(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flat_map(|steps| steps.names())
    }

    /// Whether the user has said that any name is a parameter.
    pub(crate) fn has_parameters(&self) -> bool {
        !self.set.is_empty() || !self.parameter.is_empty() || self.steps.is_some()
    }

    /// `None` leaves it to the file.
    pub(crate) fn header(&self) -> Option<bool> {
        self.header.or(self.no_header.then_some(false))
    }

    /// `None` leaves it to the file.
    pub(crate) fn row_names(&self) -> Option<bool> {
        self.row_names.or(self.no_row_names.then_some(false))
    }
}

/// From, to and perhaps the weight.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(crate) struct ChosenColumns(pub(crate) Vec<String>);

impl TryFrom<Vec<String>> for ChosenColumns {
    type Error = &'static str;

    fn try_from(headings: Vec<String>) -> Result<Self, Self::Error> {
        matches!(headings.len(), 2 | 3)
            .then_some(Self(headings))
            .ok_or("give two or three headings")
    }
}

impl FromStr for ChosenColumns {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Vec::from_iter(text.split(',').map(|heading| heading.trim().into())).try_into()
    }
}

/// Of a parameter, or of a model's constant.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) enum ParameterValue {
    /// `None` for a fraction over zero, which reading refuses.
    Number(Option<RBig>),
    Truth(bool),
}

impl TryFrom<String> for ParameterValue {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if let Ok(truth) = text.trim().to_lowercase().parse() {
            return Ok(Self::Truth(truth));
        }
        let computed = || text.parse::<Formula>().ok()?.constant().cloned();
        let value = Numeral::parse(text.trim()).ok().map(|number| number.value()).or_else(computed);
        value.map(Some).map(Self::Number).ok_or("give each name a number, such as 0.6 or 1/3")
    }
}
