//! What a walk in plain floats does, whether those are single or in pairs.

use std::ops::RangeInclusive;

use dashu_ratio::RBig;

use super::dense_powers::DensePower;
use crate::number::plain::Approximation;
use crate::solve::block::Sparse;

pub(super) trait PlainWalk {
    /// `None` if a share is too small for a float. An entry that is read need not be close while it is
    /// under the `floor`.
    fn restart(&mut self, start: &Sparse<RBig>, floor: f64) -> Option<()>;

    /// Takes from 1 to `most` steps, and says how many.
    fn advance(&mut self, most: u64) -> u64;

    /// Takes a power's steps.
    fn leap(&mut self, power: &DensePower);

    /// Undoes the last advance or leap, which took several steps.
    fn retreat(&mut self);

    /// Remembers the vector under its step, for later walks from the same start.
    fn bookmark(&mut self, step: u64);

    /// Jumps to the last bookmark among some steps, if there is one, and gives its step.
    fn resume(&mut self, steps: RangeInclusive<u64>) -> Option<u64>;

    /// Looks whether further steps would only scale the vector. If so, they take no work from now on.
    fn try_to_settle(&mut self);

    fn has_settled(&self) -> bool;

    fn entry(&self, place: usize) -> Approximation;

    /// A bound on the relative error of the entries that are read, after so many more single steps.
    fn error_after(&self, more: u64) -> f64;

    fn work(&self) -> f64;

    /// The work of one step as things stand. A new start is taken to spread as the last one did.
    fn step_work(&self) -> f64;

    /// About how many moves a step takes as things stand.
    fn moves_in_use(&self) -> f64;
}
