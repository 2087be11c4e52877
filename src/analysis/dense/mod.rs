//! Whole matrices of answers in plain floats, for a chain whose matrix is small or dense.
//!
//! These are shortcuts to `Precision::Floats`. Each gives `None` if it cannot prove that bound, and the question's own
//! calculation then runs. They need no exact weights, and a whole matrix stays one array all the way to Python.

mod absorption;
mod chances;
mod inverse;
mod passage;
mod powers;

pub(super) use absorption::Transient;
pub(super) use chances::Chances;
