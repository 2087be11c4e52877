//! What the questions about a horizon share: a vector times a power of a matrix, or its exponential.
//!
//! Only numbers that are not negative are added and multiplied here, so counting roundings bounds
//! the error of decimals. [`way`] says what a way of stepping must do, and [`planner`] picks one.

pub(super) mod continuous;
mod costs;
mod floats;
mod forecast;
mod integers;
mod own_numbers;
pub(super) mod planner;
mod poisson;
pub(super) mod propagator;
mod squaring;
#[cfg(test)]
mod tests;
pub(super) mod ticks;
pub(super) mod transitions;
pub(super) mod walk;
pub(super) mod way;
