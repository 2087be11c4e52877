//! Tables: a row of weights for each state, with or without names and totals.
//!
//! `read` runs three steps on a list of lines:
//!
//! 1. `layout` finds the header and the rows, `labels` names them, and `states` matches the names.
//! 2. `doubts` lists what speaks against that reading.
//! 3. The weights are read from the `grid`, and its `totals` are checked.

mod doubts;
mod expressions;
mod grid;
mod labels;
mod layout;
mod lookalikes;
mod naming;
mod numeric_names;
mod read;
mod side_columns;
mod states;
mod stray_columns;
mod surroundings;
mod totals;
mod write;

pub(super) use read::read;
pub(super) use write::write;
