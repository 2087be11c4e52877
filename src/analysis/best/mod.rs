//! The best policy of a decision process, for one player or two.
//!
//! 1. The options become an `objective`, which the player always wants large.
//! 2. A `survey` of the graph settles what it can, and finds the loops in which a run could stall.
//! 3. The rest is a `problem`, whose nodes are solved stage by stage.
//! 4. Floats `guess` a policy. A `certificate` proves their digits, and `improvement` gives fractions or more digits.
//!
//! A `horizon` takes backward induction in place of step 4, and the `long_run` first finds the best mean of each
//! end component.

mod approach;
mod calculation;
mod certificate;
mod equations;
mod floats;
mod guess;
mod horizon;
mod improvement;
mod long_run;
mod mean_guess;
mod mixing;
mod objective;
mod options;
mod outline;
mod problem;
mod question;
mod slices;
mod survey;
mod sweeps;
mod typed;
mod unending;

pub(crate) use options::BestOptions;
pub use typed::{Best, BestQuestion, Optimum};
