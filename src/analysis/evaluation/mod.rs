//! Working a question's figures out in fractions, decimals or formulas.

pub(crate) mod batch;
pub(crate) mod calculation;
mod digits;
pub(crate) mod figures;
pub(crate) mod floats;
pub(crate) mod precision;
pub(crate) mod wanted;
