//! The distribution at some horizons, or the visits up to them.

mod calculation;
mod question;
mod step;
mod typed;

pub(crate) use question::{StepOptions, VISITS};
pub use step::StepQuestion;
pub use typed::{Trace, TraceQuestion};
