//! Matrices as they are typed in source code or JSON, or as numpy prints them.
//!
//! `code` cuts the text into statements, `scanner` and `matlab` read a matrix, and `changes` looks
//! for what the other statements do to it.

mod changes;
mod code;
mod matlab;
mod read;
mod scanner;
mod write;

#[cfg(feature = "cli")]
pub(super) use read::read_all;
pub(super) use read::{SAMPLE_BYTES, is_literal, read};
pub(super) use scanner::Scanner;
pub(super) use write::write;
