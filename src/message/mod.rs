//! Errors and notes. Their remedies are data, which each interface words in its own terms.

pub(crate) mod error;
pub(crate) mod fault;
pub(crate) mod note;
pub(crate) mod quoting;
pub(crate) mod remedy;
pub(crate) mod setting;
