//! Whether and when a chain first enters a set of states.

pub(crate) mod calculation;
mod question;
mod typed;

pub(crate) use question::ReachOptions;
pub use typed::{Reach, ReachQuestion};
