//! A designer's check: how long each state lasts, its share, and the usual mistakes.

mod choices;
mod mistakes;
mod question;
mod typed;

pub(crate) use question::CheckOptions;
pub use typed::Check;
