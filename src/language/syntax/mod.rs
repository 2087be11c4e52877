//! The trees of models and properties, and their parsers. Each place is an offset into the sources.

mod expressions;
pub(crate) mod model;
pub(crate) mod properties;
mod tokens;
pub(crate) mod tree;

pub(crate) use tokens::Parser;
