//! Stepping in plain floats, singly or in pairs, for as long as their roundings are within a tolerance.

mod dense_powers;
mod exponential;
mod steps;
mod tail;
mod vector;

pub(super) use dense_powers::DensePowers;
pub(super) use exponential::Exponential;
pub(super) use steps::{FloatSteps, allowed_error};
