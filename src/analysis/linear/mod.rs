//! What the questions that are linear systems share.
//!
//! With row totals d and weights C, let A = diag(d) − C on a *region* of states that the chain is sure
//! to leave. If G holds each state's *gains* times the weights of the moves that earn them, then A⁻¹G
//! holds the expected totals until the region is left. Times, probabilities and rewards differ only
//! in G.

pub(super) mod gains;
pub(crate) mod measure;
pub(crate) mod moments;
pub(crate) mod reachability;
pub(super) mod region;
pub(super) mod totals;
mod totals_system;
mod weighted_totals;
