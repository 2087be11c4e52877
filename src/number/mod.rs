//! Numbers: fractions, floats of any range, and their digits. Nothing here knows of chains.

pub(crate) mod big_float;
pub(crate) mod bits;
pub(crate) mod convert;
pub(crate) mod decimal;
pub(crate) mod denominator;
pub(crate) mod digits;
pub(crate) mod extended;
pub(crate) mod float;
pub(crate) mod float128;
#[cfg(test)]
pub(crate) mod float_laws;
pub(crate) mod formula;
pub(crate) mod fraction;
pub(crate) mod kernels;
pub(crate) mod lowest_terms;
pub(crate) mod naturals;
pub(crate) mod numeric;
pub(crate) mod plain;
pub(crate) mod powers_of_ten;
pub(crate) mod printing;
pub(crate) mod products;
pub(crate) mod rebase;
pub(crate) mod scalar;
pub(crate) mod small_primes;
pub(crate) mod sums;
