//! The long-run share of time in each state of a closed class.

mod anchor;
mod calculation;
mod question;
mod typed;

pub(crate) use question::StationaryOptions;
pub use typed::{Stationary, StationaryQuestion};
