//! A reward's expected total over a horizon or for ever, perhaps with a discount.

mod counting;
mod distribution;
mod for_ever;
mod moves;
mod payoff;
mod question;
mod typed;
mod variance;
mod within;

pub use counting::Counting;
pub(crate) use question::TotalOptions;
pub use typed::{Total, TotalQuestion};
