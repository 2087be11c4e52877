//! Where a chain ends and how long that takes.

mod calculation;
mod question;
mod typed;

pub(crate) use question::SolveOptions;
pub use typed::{Absorption, AbsorptionQuestion};
