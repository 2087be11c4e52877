//! The PRISM language: from the text of a model to its states and moves, and from that of a property to its tree.
//!
//! The `syntax` gives a tree with places. A `compiler` expands its formulas, renames, checks types and folds constants,
//! which gives `term`s. A `program` holds the names and the variables, and its `rules` are its commands and rewards as
//! terms. The `exploration` numbers the states that an `expansion` of each earlier one finds.

pub(crate) mod compiler;
mod expansion;
pub(crate) mod exploration;
pub(crate) mod failure;
mod guards;
mod initial;
pub(crate) mod operators;
mod powers;
pub(crate) mod program;
mod recording;
mod rules;
pub(crate) mod sources;
pub(crate) mod states;
mod store;
pub(crate) mod syntax;
pub(crate) mod term;
pub(crate) mod typed;
mod variables;
mod weights;
