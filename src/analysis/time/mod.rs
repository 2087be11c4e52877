//! The distribution of T: the steps, the time or the reward until a target or an outcome is entered.

mod chances;
mod coarse_totals;
mod first_passage;
mod prices;
mod quantiles;
mod question;
mod reward_levels;
mod step_quantiles;
mod time_quantiles;
mod triage;
mod typed;

pub(crate) use question::TimeOptions;
pub use typed::{Time, TimeQuestion};
