//! Undoing the rounding in probabilities that a program printed as floats.
//!
//! 1. While the file is read, `floats` keeps each weight that a float prints as, and `precision`
//!    learns from them how many digits the program kept. That bounds each weight's error.
//! 2. `verdicts` finds the rows whose weights are each within their error of a simple fraction,
//!    where those fractions sum to 1. `repair` puts them in, so that 0.333333 becomes 1/3.
//! 3. Any other row may miss 1 by its weights' errors, and is then divided by its sum.
//!
//! Before all that, the `leftovers` of subtraction become 0.
//!
//! A file with too few places for that may be a published table, whose rows get the `allowance`.
//!
//! Floats only size the tolerances here. Every weight that comes out is exact, and a note says when
//! one differs from the file.

mod allowance;
mod floats;
mod leftovers;
mod plain;
mod precision;
mod repair;
mod simple_fraction;
mod verdicts;

pub(super) use floats::Floats;
pub(super) use leftovers::{clear_leftovers, could_be_leftover, note_on_leftovers};
pub(crate) use plain::plain_rows;
pub(super) use repair::Rounding;
