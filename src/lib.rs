//! Exact answers about Markov chains: where they end, how long they take and how often they visit
//! each state.
//!
//! Build a [`Chain`], start a question with one of its methods, and ask it `from` a state. Every
//! answer is a [`BigRational`] in lowest terms or, if you ask for `digits`, a proved [`Decimal`].
//!
//! ```
//! let chain = absorb::Chain::from_counts([[9, 1], [0, 0]])?;
//! let answer = chain.absorption().from(0)?;
//! assert_eq!(answer.steps().to_string(), "10");
//! assert_eq!(answer.probability(1)?.to_string(), "1");
//! assert_eq!(chain.absorption().digits(4).from(0)?.steps().to_string(), "10.00");
//! # Ok::<(), absorb::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | build a chain | [`Chain::from_counts`], [`Chain::from_probabilities`], [`Chain::from_edges`], [`Chain::explore`] |
//! | build one with rewards or rates | [`Builder`], [`Explorer`] |
//! | build one whose answers are formulas | [`Parametric`], [`Formula`] |
//! | read or write one | [`Chain::open`], [`str::parse`], serde, [`mod@format`] |
//! | see where and when it ends | [`Chain::absorption`], [`Chain::visits`], [`Chain::reach`], [`Chain::time`] |
//! | see where it is later | [`Chain::step`], [`Chain::trace`], [`Chain::stationary`] |
//! | sum a reward, or time every pair of states | [`Chain::total`], [`Chain::passage`] |
//! | see which move or parameter matters most | [`Chain::sensitivity`] |
//! | find the best choices in a decision process | [`Process`], [`Policy`] |
//! | let it change with time | [`Chain::from_steps`], [`Parametric::with_schedule`], [`Then`] |
//! | ask in many scenarios, or find a parameter's value | [`Scenarios`], [`Parametric::tune`] |
//! | see its structure | [`Chain::classes`], [`Chain::canonical`], [`Chain::check`] |
//! | draw runs, or fit a chain to some | [`Chain::sampler`], [`generate`] |
//! | print answers, diagrams and reports | [`present`] |
//! | watch or cancel a long solve | [`Monitor`] |
//!
//! [`analysis`] describes the errors and the costs that all questions share.
//! Large problems run on rayon's global pool, and small ones never start it.

// `docs/internals/code.md` lists these modules in the order that they build on each other.
pub mod analysis;
mod chain;
#[cfg(feature = "cli")]
pub mod cli;
pub mod format;
pub mod generate;
mod graph;
mod language;
mod message;
mod monitor;
mod notation;
mod number;
mod parallel;
pub mod present;
mod solve;
pub mod verify;

pub use analysis::Precision;
pub use analysis::doomsday::doomsday;
pub use chain::{
    AnyChain, Builder, Canonical, Chain, Class, Explorer, Label, Named, Parametric, Policy,
    Process, Scenario, ScenarioValue, Scenarios, State, StateId, StateType, Successors, Then,
    VariableValue, Weight, WeightKind,
};
pub use message::error::{Error, Result};
pub use message::note::{Note, NoteKind};
pub use message::remedy::{Action, Remedy};
pub use message::setting::{Setting, SettingValue};
pub use monitor::{Monitor, Phase, Progress};
pub use num_bigint::{BigInt, BigUint};
pub use num_rational::BigRational;
pub use number::decimal::Decimal;
pub use number::formula::Formula;
pub use number::numeric::{Number, Numeric};
pub use solve::gauss_jordan;

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
