//! The questions that a [`Chain`](crate::Chain) answers, and their answers.
//!
//! A question starts as a method of the chain, and takes options. You then ask it `from` one start,
//! `from_each` of several, `from_distribution` for a random start, or for `all` starts. It gives
//! exact fractions, unless `digits` asks for correctly rounded decimals:
//!
//! ```
//! let chain = absorb::Chain::from_counts([[1, 3], [0, 0]])?;
//! assert_eq!(chain.absorption().from(0)?.steps().to_string(), "4/3");
//! assert_eq!(chain.absorption().digits(4).from(0)?.steps().to_string(), "1.333");
//! # Ok::<(), absorb::Error>(())
//! ```
//!
//! An answer owns what it needs, so it can outlive its chain. It displays as a table, and serializes
//! as the JSON that the command line prints for it.
//!
//! # Errors
//! Building a question cannot fail. Asking any question can fail in these ways:
//!
//! - The chain has no state, label or reward of a name that was given. The error is
//!   [`UnknownState`](crate::Error::UnknownState),
//!   [`UnexploredState`](crate::Error::UnexploredState),
//!   [`UnknownLabel`](crate::Error::UnknownLabel) or
//!   [`UnknownReward`](crate::Error::UnknownReward).
//! - A random start has weights that are neither counts nor probabilities
//!   ([`InvalidDistribution`](crate::Error::InvalidDistribution)), or `from_start` is called on a
//!   chain with no start ([`NoStart`](crate::Error::NoStart)).
//! - An option does not suit the chain, as `by_label` does not without labels, or `digits` is not
//!   from 1 to a million ([`Unsuitable`](crate::Error::Unsuitable)).
//! - The answer would take over 8 GB, or the factors of one class over 500 million entries
//!   ([`TooLarge`](crate::Error::TooLarge)).
//! - A [`Monitor`](crate::Monitor) cancels the work ([`Cancelled`](crate::Error::Cancelled)).
//!
//! # Cost
//! Most questions take one or two *solves* of a sparse linear system, with a row for each state
//! that matters. A solve factors the matrix of each communicating class, and then works out the
//! answer.
//!
//! In fractions, a solve costs about the size of those factors times the length of the answer. A
//! 2,500-state grid has fractions of 2,100 digits. With `digits`, the cost follows the number of
//! digits instead, unless a figure cancels to exactly zero, which only its fraction can prove. A figure
//! on or very near a rounding tie gets about a second's further work, and otherwise has one more digit.

mod absorption;
mod best;
mod check;
mod dense;
mod discount;
pub(crate) mod doomsday;
pub(crate) mod evaluation;
mod finding;
mod horizon;
mod labels;
pub(crate) mod linear;
mod number_list;
pub(crate) mod objective;
mod objective_value;
mod outcomes;
mod passage;
mod powers;
pub(crate) mod question;
pub(crate) mod reach;
pub(crate) mod rewards;
mod sensitivity;
pub(crate) mod starts;
pub(crate) mod state_set;
mod stationary;
pub(crate) mod table;
mod textbook;
mod time;
mod total;
mod trace;
mod tune;
pub(crate) mod typed;
mod visits;

pub use absorption::{Absorption, AbsorptionQuestion};
pub use best::{Best, BestQuestion, Optimum};
pub use check::Check;
pub use evaluation::precision::Precision;
pub use finding::Finding;
pub use horizon::Horizon;
pub use passage::{Passage, PassageQuestion};
pub use reach::{Reach, ReachQuestion};
pub use sensitivity::{Sensitivity, SensitivityQuestion};
pub use stationary::{Stationary, StationaryQuestion};
pub use textbook::Method;
pub use time::{Time, TimeQuestion};
pub use total::{Counting, Total, TotalQuestion};
pub use trace::{StepQuestion, Trace, TraceQuestion};
pub use tune::{Tune, TuneQuestion};
pub use typed::mean::Mean;
pub use typed::values::Values;
pub use visits::VisitsQuestion;

pub(crate) use absorption::SolveOptions;
pub(crate) use best::BestOptions;
pub(crate) use check::CheckOptions;
pub(crate) use objective::ObjectiveOptions;
pub(crate) use passage::PassageOptions;
pub(crate) use reach::ReachOptions;
pub(crate) use sensitivity::SensitivityOptions;
pub(crate) use stationary::StationaryOptions;
pub(crate) use time::TimeOptions;
pub(crate) use total::TotalOptions;
pub(crate) use trace::StepOptions;
pub(crate) use tune::TuneOptions;
#[cfg(feature = "cli")]
pub(crate) use tune::Unknown;
pub(crate) use visits::VisitsOptions;
