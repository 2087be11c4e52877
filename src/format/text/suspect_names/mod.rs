//! Names that were probably not meant as states of their own.
//!
//! A misspelt name makes a new state with no way in or no way out, and nothing else would show it.
//! Both searches for such names hash them, and take time in proportion to their total length.

mod doubts;
mod respellings;
mod slips;

pub(crate) use doubts::{LooseEnds, doubt_names, look_alike};
pub(crate) use respellings::respelling;
