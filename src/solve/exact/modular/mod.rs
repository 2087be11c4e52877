//! Solving one block by p-adic lifting. Each answer is proved in one of two ways.
//!
//! **By a bound.** By the matrix-tree theorem, no minor of A exceeds the product of its diagonal.
//! So each wanted number is N/Δ, with N and Δ under known bounds. A fraction n/d within the same
//! bounds that is congruent to it modulo M > 2·N·Δ is equal to it, as M divides nΔ − dN. This is the
//! cheaper proof when few numbers are wanted and the bound is nearly met.
//!
//! **By a zero residual.** Otherwise the `search` only guesses the denominator D, from a random sum
//! of the unknowns, as soon as its digits look like a fraction. Lifting D·b then ends with nothing
//! left over, which proves A·z = D·b; if it does not end, what is left shows the factor that D lacks.
//!
//! Either proof trusts the vector kernels, so plain code then `check`s the result modulo a prime that
//! took no part in it.

mod check;
mod dense_lu;
mod factor;
mod factorization;
mod failure;
mod feed;
mod image;
mod lifting;
mod numerators;
mod panels;
mod problem;
mod radix;
mod reconstruct;
mod residue_matrix;
mod search;
mod sliced;
mod solve;
mod sparse_lu;
mod sparse_panels;
#[cfg(test)]
mod tests;

pub(crate) use factorization::Factorization;
pub(super) use solve::solve;
