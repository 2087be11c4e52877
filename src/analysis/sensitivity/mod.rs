//! How much an answer owes to each move, state, label or parameter.

mod calculation;
mod changes;
mod derivatives;
mod objective;
mod question;
mod removal;
mod typed;

pub(crate) use question::SensitivityOptions;
pub use typed::{Sensitivity, SensitivityQuestion};
