//! Python's weights on their way into a [`Listing`].

use absorb::format::{Given, Listing};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::error::raised;
use crate::model::Model;
use crate::scenarios::reader;
use crate::work;

/// The rows of so many moves, with short weights, are checked at once.
pub(crate) const INSTANT_MOVES: usize = 1000;

const MOVES_BETWEEN_SIGNAL_CHECKS: usize = 1 << 12;

/// A listing that is filled under the GIL.
pub(crate) struct Moves {
    pub(crate) listing: Listing,
    count: usize,
    are_short: bool,
}

impl Moves {
    pub(crate) fn new(options: &Bound<PyDict>) -> PyResult<Self> {
        Ok(Self { listing: reader(options)?.listing().map_err(raised)?, count: 0, are_short: true })
    }

    /// Adds the states of a matrix, with their names if they have any.
    pub(crate) fn add_states(
        &mut self,
        count: usize,
        states: Option<&Bound<PyAny>>,
    ) -> PyResult<()> {
        self.name_states(count, states)?;
        // Every state of a matrix has a row, even if it holds only zeros.
        (0..count)
            .try_for_each(|state| self.listing.add_move(state, state, &Given::Integer(0)))
            .map_err(raised)
    }

    /// The same for states that have no rows yet.
    pub(crate) fn name_states(
        &mut self,
        count: usize,
        states: Option<&Bound<PyAny>>,
    ) -> PyResult<()> {
        let Some(states) = states else {
            return self.listing.add_numbered_states(count).map_err(raised);
        };
        if states.len()? != count {
            return Err(raised(absorb::Error::NameCount { names: states.len()?, states: count }));
        }
        let mut name = String::new();
        for state in states.try_iter()? {
            crate::names::spell(&state?, &mut name)?;
            self.listing.add_state(&name);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn add(
        &mut self,
        py: Python<'_>,
        from: usize,
        to: usize,
        weight: &Given,
    ) -> PyResult<()> {
        self.note(weight);
        self.count += 1;
        if self.count.is_multiple_of(MOVES_BETWEEN_SIGNAL_CHECKS) || !self.are_short {
            py.check_signals()?;
        }
        self.listing.add_move(from, to, weight).map_err(raised)
    }

    pub(crate) fn add_reward(&mut self, name: &str, amount: &Given) -> PyResult<()> {
        self.note(amount);
        self.listing.add_reward(name, amount).map_err(raised)
    }

    #[inline]
    fn note(&mut self, number: &Given) {
        self.are_short &= match number {
            Given::Fraction(value) => value.numer().bits().max(value.denom().bits()) <= 64,
            Given::Text(_) => false,
            _ => true,
        };
    }

    pub(crate) fn finish(
        self,
        py: Python<'_>,
        states: usize,
        has_choices: bool,
    ) -> PyResult<Model> {
        let is_instant = self.are_short && self.count.max(states) <= INSTANT_MOVES;
        work::run(py, is_instant, move || match has_choices {
            true => self.listing.finish_process().map(Model::of_process),
            false => self.listing.finish().map(Model::new),
        })
    }
}
