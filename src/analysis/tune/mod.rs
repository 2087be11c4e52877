//! The value of a parameter at which an objective has a wanted value.

mod continuity;
mod question;
mod search;
mod typed;
mod unknown;

pub(crate) use question::TuneOptions;
pub use typed::{Tune, TuneQuestion};
pub(crate) use unknown::Unknown;
