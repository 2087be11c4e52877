//! Linear systems. This folder knows matrices, not chains.
//!
//! A `system` orders the components, and a `substitution` solves them one after another in some
//! `arithmetic`. `docs/internals/solver.md` gives the whole argument.

pub(crate) mod arithmetic;
pub(crate) mod balls;
pub(crate) mod block;
pub(crate) mod both_ends;
pub(crate) mod decimal;
pub(crate) mod effort;
pub(crate) mod exact;
mod field;
pub(crate) mod formula;
pub mod gauss_jordan;
pub(crate) mod ladder;
pub(crate) mod limits;
mod live_rows;
pub(crate) mod substitution;
pub(crate) mod system;
