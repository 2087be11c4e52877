//! A small chain worked step by step, as a textbook would.

mod balance;
mod document;
mod elimination;
mod ends;
mod first_step;
mod fundamental;
mod grids;
mod lesson;
mod markup;
mod opening;
mod working;
mod writing;

pub use lesson::explain;
pub use markup::Markup;
