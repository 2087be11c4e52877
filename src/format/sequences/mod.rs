//! Example sequences as people keep them, read into a fitted chain. `docs/input/fit.md` shows each form.

mod arrows;
mod cells;
mod columns;
mod doubts;
mod examples;
mod log;
mod options;
mod panel;
mod paths;
mod rates;
mod reader;
mod remarks;
mod spellings;
mod symbols;
mod tally;
mod times;
mod unused_columns;

pub(super) use doubts::looks_like_examples;
#[cfg(feature = "cli")]
pub(crate) use examples::ExampleColumns;
pub use examples::{Examples, Occurrences};
pub use options::Sequences;
pub use symbols::Symbols;
