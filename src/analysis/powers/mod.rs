//! What the questions about a horizon share: a vector times a power of a matrix, or its exponential.
//!
//! Only numbers that are not negative are added and multiplied here, so counting roundings bounds
//! the error of decimals.

mod dense_powers;
mod float_walk;
pub(super) mod forecast;
mod integer_walk;
mod plain_walk;
mod poisson;
pub(super) mod propagator;
mod squaring;
mod tail;
#[cfg(test)]
mod tests;
pub(super) mod ticks;
pub(super) mod transitions;
pub(super) mod walk;
