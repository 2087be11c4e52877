//! Ratios of polynomials with whole coefficients.
//!
//! A polynomial knows its variables by number. A [`Formula`] gives them names, and is in lowest terms.

mod definition;
mod division;
mod extreme;
mod gcd;
mod monomial;
mod operators;
mod polynomial;
mod printing;
mod terms;
#[cfg(test)]
pub(crate) mod tests;

pub use definition::Formula;
pub(crate) use definition::{Flaw, Variables};
pub(crate) use extreme::Extreme;
pub(crate) use gcd::gcd;
pub(crate) use monomial::{MAX_DEGREE, Monomial};
pub(crate) use polynomial::{MAX_TERMS, Polynomial};
