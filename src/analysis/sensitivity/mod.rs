//! How much an answer owes to each move, state, label or parameter.

mod calculation;
mod changes;
mod derivatives;
mod long_run;
mod objective;
mod question;
mod removal;
mod standard_error;
mod typed;

pub(crate) use question::{Lever, SensitivityOptions};
pub use typed::{Sensitivity, SensitivityQuestion};
