//! The ways of stepping in the order that they are tried, and what each would cost.

use std::cell::RefCell;
use std::rc::Rc;

use super::floats::DensePowers;
use super::squaring::{short_product_work, squaring_products};
use super::transitions::Transitions;
use super::way::Pace;
use crate::number::plain::{Pair, PlainFloat};

/// The numbers that a way steps in. Each kind is slower than the one before, and serves more walks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Numbers {
    Floats,
    Pairs,
    Integers,
    /// Those of the arithmetic, which serve every walk.
    Own,
}

impl Numbers {
    pub(super) fn next(self) -> Self {
        match self {
            Self::Floats => Self::Pairs,
            Self::Pairs => Self::Integers,
            Self::Integers | Self::Own => Self::Own,
        }
    }
}

#[derive(Clone)]
pub(super) struct Costs<'a> {
    pub(super) transitions: &'a Transitions,
    /// Those of the way in use.
    pub(super) numbers: Numbers,
    /// They serve floats and pairs alike, so they outlast a way.
    pub(super) dense: Rc<RefCell<DensePowers<'a>>>,
    /// The relative error that floats may have.
    pub(super) allowed_error: f64,
    /// How many starts share the powers.
    pub(super) starts: usize,
    pub(super) is_exact: bool,
}

impl Costs<'_> {
    pub(super) fn is_in_floats(&self) -> bool {
        self.numbers <= Numbers::Pairs
    }

    /// The work of a step once the vector has spread.
    pub(super) fn of_a_step(&self) -> f64 {
        let each = if self.is_in_floats() { 1.0 } else { short_product_work(self.is_exact) };
        (self.transitions.move_count() + 20) as f64 * each
    }

    /// The work of a step in what would take the place of floats or pairs.
    pub(super) fn of_a_finer_step(&self, pace: &Pace) -> f64 {
        match self.numbers {
            Numbers::Floats => pace.step_work * Pair::WORK,
            _ => pace.moves_in_use * short_product_work(self.is_exact),
        }
    }

    /// About the work of taking so many steps by squaring, if the entries do not grow.
    pub(super) fn of_squaring(&self, steps: u64) -> f64 {
        self.of_dense_powers(steps).unwrap_or_else(|| self.of_own_squaring(steps))
    }

    /// The same for each start by dense powers in floats, if those can serve.
    pub(super) fn of_dense_powers(&self, steps: u64) -> Option<f64> {
        let leaps =
            self.dense.borrow().cheapest(steps, self.allowed_error / 2.0, self.starts as f64);
        Some(leaps.filter(|_| self.is_in_floats())?.work)
    }

    /// The same in the arithmetic's own numbers.
    pub(super) fn of_own_squaring(&self, steps: u64) -> f64 {
        let products = squaring_products(self.transitions.len(), self.transitions.move_count());
        let squarings = f64::from(u64::BITS - steps.leading_zeros());
        2.0 * squarings * products * short_product_work(self.is_exact)
    }
}
