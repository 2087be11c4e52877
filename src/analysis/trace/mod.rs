//! The distribution at some horizons, or the visits up to them.

mod calculation;
mod question;
mod step;

pub use question::{Trace, TraceQuestion};
pub use step::StepQuestion;
