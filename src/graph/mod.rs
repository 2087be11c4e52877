//! Sparse rows of weights, their components, and orders in which to eliminate them.

pub(crate) mod arena;
pub(crate) mod assembly;
pub(crate) mod components;
pub(crate) mod diagonals;
mod dissection;
pub(crate) mod dominators;
pub(crate) mod groups;
mod markowitz;
pub(crate) mod ordering;
pub(crate) mod postponed;
pub(crate) mod rows;
