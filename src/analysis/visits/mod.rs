//! How often a chain visits each state: the rows of N, or the visits up to some horizons.

mod calculation;
mod question;
mod typed;

pub(crate) use question::VisitsOptions;
pub use typed::VisitsQuestion;
