//! A reward's expected total over a horizon or for ever, perhaps with a discount.

mod for_ever;
mod payoff;
mod question;
mod typed;
mod within;

pub(crate) use question::TotalOptions;
pub use typed::{Total, TotalQuestion};
