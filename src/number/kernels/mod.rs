//! The inner loops: sums of products of 32-bit integers, wrapping at 64 bits.
//!
//! Every kernel works on lanes, so none adds across a vector. A matrix is stored in panels of
//! [`PANEL`] rows, with a row in each lane. The instructions are chosen at run time, and
//! `ABSORB_KERNEL=avx2` or `portable` forces a lesser set.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
pub(crate) mod floats;
mod kernel;
mod layout;
#[cfg(target_arch = "x86_64")]
mod lines;
pub(crate) mod matrix;
mod modulus;
#[cfg(target_arch = "x86_64")]
mod montgomery;
mod portable;
mod prefetch;
#[cfg(test)]
mod tests;

pub(crate) use kernel::Kernel;
pub(crate) use layout::{Aligned, Column, ColumnPair, PANEL};
pub(crate) use modulus::Modulus;
pub(crate) use prefetch::prefetch;
