//! A mean that may not exist.

use std::fmt;

use crate::Numeric;
use crate::analysis::table::Cell;

/// A mean, which need not be a number. Where it was not asked for, an answer gives `None` instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mean<N> {
    /// The mean is this number.
    Finite(N),
    /// Some runs never end, as when they can miss a target.
    Infinite,
    /// There is nothing to take the mean of, as when no run has the outcome that it is given.
    Undefined,
}

impl<N> Mean<N> {
    /// The number, if there is one.
    pub fn finite(self) -> Option<N> {
        match self {
            Self::Finite(number) => Some(number),
            Self::Infinite | Self::Undefined => None,
        }
    }
}

impl<'a, N: Numeric> Mean<&'a N> {
    pub(crate) fn of(cell: &'a Cell) -> Self {
        match cell {
            Cell::Number(number) => Self::Finite(N::of(number)),
            Cell::Infinite => Self::Infinite,
            _ => Self::Undefined,
        }
    }
}

impl<N: fmt::Display> fmt::Display for Mean<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(number) => number.fmt(formatter),
            Self::Infinite => formatter.pad("inf"),
            Self::Undefined => formatter.pad("undefined"),
        }
    }
}
