//! Each command's arguments, its call and its answer.

pub(crate) mod best;
pub(crate) mod convert;
pub(crate) mod explain;
pub(crate) mod fit;
pub(crate) mod graph;
pub(crate) mod question;
pub(crate) mod report;
pub(crate) mod sample;
pub(super) mod verify;
