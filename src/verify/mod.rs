//! Checking PRISM's properties. A property is a tree whose leaves are the usual questions, so no numerical method is here.
//!
//! The `checker` goes through the tree. The `measures` turn each leaf into `questions`, after the `graph` has settled
//! what it can. A `quantity` is exact or is known to lie between two ends, and more digits are asked for until the
//! ends agree on the answer.

mod checker;
mod filters;
mod graph;
mod measures;
mod properties;
mod quantity;
mod queries;
mod questions;
mod scope;
mod verdict;

pub use properties::Properties;
pub use verdict::{Outcome, Verdict, Verification};
