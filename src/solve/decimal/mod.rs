//! Proved decimals: floats that carry a bound on their error.

mod block_solver;
mod chances;
mod decimals;
mod elimination;
mod enclosure;
mod front;
mod frontal;
mod goal;
mod guess;
mod inverse;
mod iteration;
mod local;
mod refinement;
mod residual;
mod rounding;
#[cfg(test)]
mod tests;
mod triangles;

pub(crate) use decimals::Decimals;
pub(crate) use enclosure::Enclosure;
pub(crate) use iteration::{Iteration, Outcome};
pub(crate) use rounding::Rounder;
pub(crate) use triangles::Triangles;
