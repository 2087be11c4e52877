//! Every answer is one table: a *record* for each start, class or state, under a schema.
//!
//! The schema lists the *fields*. Each has a key, its wording, and up to three *axes*, such as the horizons
//! and the states. The typed answers are views of a table, and each writer serves any schema.

mod axis;
mod cells;
mod field;
mod slice;

pub(crate) use axis::{Axis, Members};
pub use cells::Cell;
pub(crate) use cells::{Facts, Subjects, Table};
pub(crate) use field::{Field, FieldKey, Gaps, Place};
pub(crate) use slice::{Detail, Slice};
