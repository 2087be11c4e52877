//! What checking some properties has found.

use crate::analysis::table::Cell;
use crate::{Note, Number, Numeric};

/// The answer of [`Properties::verify`](super::Properties::verify). [`Self::write`] lays it out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// One for each property, in the order asked.
    pub results: Vec<Verdict>,
    /// On what was rounded or assumed.
    pub notes: Vec<Note>,
}

/// One property with its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its text.
    pub property: String,
    /// Its value in the initial states.
    pub value: Outcome,
}

/// The value of a property in the initial states.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// Whether it holds in all of them.
    Truth(bool),
    /// The number that they agree on, which may be infinite.
    Number(Cell),
    /// The least and the greatest of their numbers.
    Range(Cell, Cell),
}

impl Outcome {
    pub(super) fn has_a_decimal(&self) -> bool {
        let is_one = |cell: &Cell| matches!(cell, Cell::Number(Number::Decimal(_)));
        match self {
            Self::Truth(_) => false,
            Self::Number(cell) => is_one(cell),
            Self::Range(least, most) => is_one(least) || is_one(most),
        }
    }

    pub(super) fn in_floats(self) -> Self {
        let float = |cell| match cell {
            Cell::Number(number) => Cell::Number(Number::Float(number.as_f64())),
            other => other,
        };
        match self {
            Self::Truth(_) => self,
            Self::Number(cell) => Self::Number(float(cell)),
            Self::Range(least, most) => Self::Range(float(least), float(most)),
        }
    }
}
