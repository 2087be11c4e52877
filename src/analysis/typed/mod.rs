//! What the questions' builders and their typed answers share.

pub(super) mod builder;
pub(super) mod mean;
mod parametric;
pub(super) mod values;
pub(crate) mod view;
