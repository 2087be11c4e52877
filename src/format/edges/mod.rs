//! Edge lists: a line for each move, with its from, its to and perhaps its weight.
//!
//! `read` takes any line. Large lists come from programs, whose lines `plain_lines` takes first,
//! more quickly and on several threads.

mod columns;
mod further_column;
mod header;
mod line_end;
mod move_list;
mod named_moves;
mod numbered_lines;
mod plain_line;
mod plain_lines;
mod read;
mod repeats;
mod roles;
mod steps;
mod suspects;
#[cfg(test)]
mod tests;
mod write;
mod write_actions;

pub(super) use header::{Header, heads_a_table, line_with_ends};
pub(super) use read::read;
pub(super) use roles::{ends, numbers_rows};
pub(super) use write::write;
