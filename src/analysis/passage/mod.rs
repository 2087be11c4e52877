//! The mean first-passage time between every pair of states.

mod calculation;
mod question;
mod typed;

pub(crate) use question::PassageOptions;
pub use typed::{Passage, PassageQuestion};
