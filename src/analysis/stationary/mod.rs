//! The long-run share of time in each state of a closed class.

mod calculation;
mod question;

pub use question::{Stationary, StationaryQuestion};
