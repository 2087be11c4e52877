//! What a way of stepping must do. The ways know nothing of each other.

use std::ops::RangeInclusive;

use dashu_ratio::RBig;

use crate::Error;
use crate::solve::block::Sparse;

/// The most work for one walk, which is about ten minutes.
pub(crate) const MAX_WORK: f64 = 1.2e12;

/// The first steps say little about the rest, so a walk may do this much work before it is judged.
/// It is about a fifth of a second.
pub(crate) const TRIAL_WORK: f64 = 4e8;

/// The entries that are read and may be above zero, each under its number among those that are read.
pub(crate) type Reading<V> = Vec<(usize, V)>;

pub(crate) type Attempt<T> = Result<T, Setback>;

/// Why a walk stopped short. The planner decides what follows.
#[derive(Debug)]
pub(crate) enum Setback {
    /// The way's numbers are too coarse for this walk, or far longer than they need be.
    Unfit,
    /// Its single steps have cost as much as squaring the matrix would.
    Slow,
    /// So many steps are past the limits. If long fractions are the cause, they would have so many digits.
    Hopeless { steps: u64, digits: Option<f64> },
    /// The work was cancelled, or the walk's user refused to go on.
    Failed(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// What is known of a walk before it starts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Course {
    /// The last step that is wanted. It is 0 for a search, which has no known end.
    pub(crate) last: u64,
    /// An entry that is read need not be close while it is under this.
    pub(crate) floor: f64,
}

/// How a way's single steps stand, for the planner to compare with the other ways.
pub(super) struct Pace {
    pub(super) step_work: f64,
    pub(super) moves_in_use: f64,
    /// Whether its numbers will stay precise enough to the end.
    pub(super) will_last: bool,
}

/// Moves a vector on, and reads its entries as values of the type `V`. Each `step` is the one that the
/// vector stands at.
pub(super) trait Way<V> {
    /// Starts from a vector. What earlier starts have prepared, such as powers of the matrix, stays.
    fn restart(&mut self, start: &Sparse<RBig>, course: Course) -> Attempt<()>;

    /// Takes from 1 to `most` steps, as many as it pays to take at once, and says how many.
    fn advance(&mut self, step: u64, most: u64) -> Attempt<u64>;

    /// Undoes the last advance, which took several steps.
    fn retreat(&mut self) -> Attempt<()>;

    /// The reading may leave out each entry that is proved to be under the `bound` for its number.
    fn read(&mut self, step: u64, bound: &dyn Fn(usize) -> f64) -> Attempt<Reading<V>>;

    /// The work of all its walks so far.
    fn work(&self) -> f64;

    /// For so many steps that are `left`. It is `None` if they take no work, or if the way itself gives
    /// up in time.
    fn pace(&self, _left: u64) -> Option<Pace> {
        None
    }

    /// Whether the steps from here on take no work.
    fn has_settled(&self) -> bool {
        false
    }

    /// Remembers the vector for later walks from the same start, if that is cheap.
    fn bookmark(&mut self, _step: u64) {}

    /// Jumps to the last bookmark among some steps, if there is one, and gives its step.
    fn resume(&mut self, _steps: RangeInclusive<u64>) -> Option<u64> {
        None
    }
}
