//! The matrix G: what a chain gains on its moves.

use dashu_int::UBig;

use super::measure::Measure;
use crate::chain::model::Model;
use crate::graph::rows::Rows;
use crate::number::scalar::Scalar;
use crate::number::sums::merge_repeats;
use crate::solve::block::Sparse;

/// A column of G. Measures and destinations go by their numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gain {
    Mean(u32),
    /// The part of a measure's square that comes from single visits.
    Square(u32),
    /// One on arriving at a destination. Its total is a probability.
    Arrival(u32),
}

/// The gains whose totals are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Gains<'a> {
    pub(crate) model: &'a Model,
    /// The model's rows, or the same with a leak.
    pub(crate) rows: &'a Rows,
    pub(crate) measures: &'a [Measure<'a>],
    /// How many destinations there are, and which one a state is part of.
    pub(crate) destinations: usize,
    pub(crate) destination_of: &'a (dyn Fn(usize) -> Option<usize> + Sync),
}

impl<'a> Gains<'a> {
    pub(crate) fn none(model: &'a Model) -> Self {
        Self { model, rows: &model.rows, measures: &[], destinations: 0, destination_of: &|_| None }
    }

    pub(super) fn count(&self) -> usize {
        self.measures.len() + self.destinations
    }

    /// The solver numbers its columns, and these two functions are all that knows how.
    pub(super) fn column_of(&self, gain: Gain) -> u32 {
        match gain {
            Gain::Mean(measure) => 2 * measure,
            Gain::Square(measure) => 2 * measure + 1,
            Gain::Arrival(destination) => 2 * self.measures.len() as u32 + destination,
        }
    }

    /// The number of a column's measure, or of its destination when those are counted after them.
    pub(super) fn rank(&self, column: u32) -> usize {
        match self.in_column(column) {
            Gain::Mean(measure) | Gain::Square(measure) => measure as usize,
            Gain::Arrival(destination) => self.measures.len() + destination as usize,
        }
    }

    pub(super) fn in_column(&self, column: u32) -> Gain {
        match column.checked_sub(2 * self.measures.len() as u32) {
            Some(destination) => Gain::Arrival(destination),
            None if column.is_multiple_of(2) => Gain::Mean(column / 2),
            None => Gain::Square(column / 2),
        }
    }

    /// What a column was multiplied by to make it integers, unless that is 1.
    pub(super) fn scale(&self, gain: Gain) -> Option<&UBig> {
        let scale = match gain {
            Gain::Mean(measure) => self.measures[measure as usize].scale(),
            Gain::Square(measure) => &self.measures[measure as usize].squares()?.scale,
            Gain::Arrival(_) => return None,
        };
        (!scale.is_one()).then_some(scale)
    }

    /// Appends a state's row of G, by ascending column.
    pub(crate) fn append<C: Scalar>(&self, state: usize, row: &mut Sparse<C>) {
        for (number, measure) in (0..).zip(self.measures) {
            if let Some(mean) = measure.mean(self.model, state) {
                row.push((self.column_of(Gain::Mean(number)), mean));
            }
            if let Some(square) = measure.squares().and_then(|squares| squares.get(state)) {
                row.push((self.column_of(Gain::Square(number)), square));
            }
        }
        if self.destinations == 0 {
            return;
        }
        let before = row.len();
        for (entry, &to) in self.rows.span(state).zip(self.rows.columns(state)) {
            if let Some(destination) = (self.destination_of)(to as usize) {
                let column = self.column_of(Gain::Arrival(destination as u32));
                row.push((column, self.rows.entry_as(entry)));
            }
        }
        // Several moves may enter one destination.
        if row.len() > before + 1 {
            merge_repeats(row);
        }
    }
}
