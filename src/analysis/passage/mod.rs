//! The mean first-passage time between every pair of states.

mod calculation;
mod question;

pub use question::{Passage, PassageQuestion};
