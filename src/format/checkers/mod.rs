//! The files of the model checkers Storm and PRISM: DRN, and `.tra` with its labels and rewards.

mod actions;
pub(super) mod companions;
pub(super) mod drn;
mod drn_body;
mod drn_header;
mod header;
mod labels;
mod lines;
mod moves;
mod reward_names;
mod rewards;
mod sections;
pub(super) mod tra;
mod write;

pub(super) use write::{write_drn, write_tra};
