//! JSON: the full form that holds everything, and the short forms that hold only moves.

mod actions;
mod attachments;
mod document;
mod frame;
mod keys;
mod nested;
mod orientations;
mod read;
mod row_per_line;
mod states;
pub(crate) mod streamed;
mod value;
mod write;

pub(super) use keys::{keys_of_chain, under_keys};
pub(super) use read::{is_json, read, read_lists};
pub(super) use write::write;
