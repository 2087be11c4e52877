//! The value of a parameter at which an objective has a wanted value.

mod continuity;
mod question;
mod search;
mod typed;

pub(crate) use question::{TuneOptions, Unknown};
pub use typed::{Tune, TuneQuestion};
