//! The weights in a file that a program may have printed from floats.

use super::precision::{Precision, PrintedFloat};
use crate::notation::printed::PrintedDecimal;

#[derive(Default)]
pub(crate) struct Floats {
    /// A place for each move, up to the last float.
    by_move: Vec<Option<PrintedFloat>>,
    pub(super) precision: Precision,
    /// Whether some decimal has digits that no float prints as.
    pub(super) has_exact_decimals: bool,
    /// How many moves to make room for, once there is a float.
    expected_moves: usize,
}

impl Floats {
    pub(crate) fn expect(&mut self, moves: usize) {
        self.expected_moves = moves;
    }

    /// Notes how a move's weight was written. Moves come in ascending order.
    #[inline(always)]
    pub(crate) fn push(&mut self, edge: usize, decimal: &PrintedDecimal) {
        if !decimal.is_a_float {
            self.has_exact_decimals = true;
            return;
        }
        if self.by_move.is_empty() {
            _ = self.by_move.try_reserve(self.expected_moves);
        }
        self.by_move.resize(edge, None);
        self.by_move.push(Some(PrintedFloat::new(decimal)));
        self.precision.observe(decimal);
    }

    /// Adds the floats of a later list, whose first move is to have the number `start`.
    pub(crate) fn append(&mut self, start: usize, later: Self) {
        self.has_exact_decimals |= later.has_exact_decimals;
        if !later.by_move.is_empty() {
            self.by_move.resize(start, None);
            self.by_move.extend(later.by_move);
            self.precision.merge(later.precision);
        }
    }

    pub(super) fn forget(&mut self, edge: usize) {
        self.by_move[edge] = None;
    }

    pub(crate) fn divide_by_hundred(&mut self) {
        self.by_move.iter_mut().flatten().for_each(PrintedFloat::divide_by_hundred);
        self.precision.divide_by_hundred();
    }

    /// Whether there are floats, and all are like `2.000`.
    pub(crate) fn are_like_thousands(&self) -> bool {
        !self.by_move.is_empty()
            && self.by_move.iter().flatten().all(|float| float.is_like_thousands())
    }

    /// The errors in a generator whose diagonal has these decimals.
    pub(crate) fn errors_of_rates<'a>(
        &self,
        diagonal: impl Iterator<Item = &'a PrintedDecimal>,
    ) -> RateErrors<'_> {
        let mut precision = self.precision;
        diagonal.for_each(|decimal| precision.observe(decimal));
        RateErrors { floats: self, precision }
    }

    #[inline]
    pub(super) fn get(&self, edge: usize) -> Option<PrintedFloat> {
        *self.by_move.get(edge)?
    }

    /// How far a move's weight may be off, unless it is exact.
    #[inline]
    pub(super) fn error(&self, edge: usize) -> Option<f64> {
        self.get(edge).map(|float| self.precision.error(float))
    }
}

/// How far each of a generator's entries may be off.
pub(crate) struct RateErrors<'a> {
    floats: &'a Floats,
    precision: Precision,
}

impl RateErrors<'_> {
    pub(crate) fn of_move(&self, edge: usize) -> f64 {
        self.floats.get(edge).map_or(0.0, |float| self.precision.error_of_rate(float))
    }

    pub(crate) fn of_decimal(&self, decimal: &PrintedDecimal) -> f64 {
        if decimal.is_a_float {
            self.precision.error_of_rate(PrintedFloat::new(decimal))
        } else {
            0.0
        }
    }
}
