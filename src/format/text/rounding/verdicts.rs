//! Judging each row of rounded floats: whether it is simple fractions, and how far it may miss 1.

use std::ops::Range;

use dashu_int::ops::PowerOfTwo;
use dashu_ratio::RBig;

use super::floats::Floats;
use super::precision::{PRINTED_DIGITS, PrintedFloat};
use super::simple_fraction::{Convergent, simple_fraction};
use crate::chain::edges::{ByState, Edges};
use crate::number::powers_of_ten::power_of_ten;

/// A row of floats may always miss 1 by this much, which is a few roundings of an `f64` near 1.
pub(super) const LEAST_TOLERANCE: f64 = 1e-15;

/// A row of full-length floats may miss 1 by this much, as that of a matrix power does. So little earns no note.
pub(super) const DRIFT: f64 = 1e-12;

/// What was found in the rows of some consecutive states.
#[derive(Default)]
pub(super) struct Verdicts {
    /// For each row, by how much it may miss 1.
    pub(super) tolerances: Vec<f64>,
    /// The states whose rows are simple fractions, and a fraction for each float in those rows.
    pub(super) simple_rows: Vec<usize>,
    pub(super) fractions: Vec<Convergent>,
    /// The first weight in another row that looks rounded.
    pub(super) kept: Option<PrintedFloat>,
}

pub(super) struct Judge<'a> {
    pub(super) edges: &'a Edges,
    pub(super) floats: &'a Floats,
    pub(super) by_state: &'a ByState,
}

impl Judge<'_> {
    pub(super) fn rows(&self, states: Range<usize>) -> Verdicts {
        let (mut verdicts, mut fractions) = (Verdicts::default(), Vec::new());
        for state in states {
            verdicts.tolerances.push(self.tolerance(state));
            if self.find_fractions(state, &mut fractions) && self.sums_to_one(state, &fractions) {
                verdicts.simple_rows.push(state);
                verdicts.fractions.extend(&fractions);
            } else if verdicts.kept.is_none() && !self.floats.precision.is_full_length() {
                verdicts.kept = self.by_state.of(state).find_map(|edge| self.rounded_float(edge));
            }
        }
        verdicts
    }

    /// By how much rounding can make a row miss 1. A row with no float must not miss at all.
    fn tolerance(&self, state: usize) -> f64 {
        let (mut errors, mut moves, mut has_bare_one) = (0.0, 0_u32, false);
        for edge in self.by_state.of(state) {
            moves += 1;
            match self.floats.error(edge) {
                Some(error) => errors += error,
                None => has_bare_one |= self.is_one(edge),
            }
        }
        if errors == 0.0 {
            return 0.0;
        }
        let precision = &self.floats.precision;
        // The program divided by a sum of its own. The n roundings in that fall either way, so they
        // add up to about √n of one.
        let from_summing = f64::from(moves).sqrt() * precision.epsilon();
        let from_one = if has_bare_one { precision.error(PrintedFloat::BARE_ONE) } else { 0.0 };
        let least = if precision.is_full_length() { DRIFT } else { LEAST_TOLERANCE };
        (errors + from_summing + from_one).max(least)
    }

    fn is_one(&self, edge: usize) -> bool {
        let (top, bottom) = self.edges.weight(edge);
        top == bottom
    }

    /// Whether each float in a row has a simple fraction. If so, `fractions` holds them.
    fn find_fractions(&self, state: usize, fractions: &mut Vec<Convergent>) -> bool {
        fractions.clear();
        for edge in self.by_state.of(state) {
            let Some(error) = self.floats.error(edge) else { continue };
            let (top, bottom) = self.edges.weight(edge);
            let Some(fraction) = simple_fraction(&top, &bottom, error) else { return false };
            fractions.push(fraction);
        }
        true
    }

    /// Whether a row sums to 1 with `fractions` in place of its floats.
    fn sums_to_one(&self, state: usize, fractions: &[Convergent]) -> bool {
        let exact = self.by_state.of(state).filter(|&edge| self.floats.get(edge).is_none());
        let weights =
            exact.map(|edge| self.edges.value(edge)).chain(fractions.iter().map(Convergent::value));
        weights.fold(RBig::ZERO, |sum, weight| sum + weight).is_one()
    }

    /// A move's float, if it has many places and is not one that a float holds exactly, as 0.015625
    /// is.
    fn rounded_float(&self, edge: usize) -> Option<PrintedFloat> {
        let float = self.floats.get(edge)?;
        let (_, bottom) = self.edges.weight(edge);
        let is_long = bottom >= power_of_ten(PRINTED_DIGITS as usize);
        (is_long && !self.edges.value(edge).denominator().is_power_of_two()).then_some(float)
    }
}
