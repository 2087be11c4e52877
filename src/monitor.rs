//! Progress and cancellation for long computations.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::{Error, Result};

/// What a computation is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Finding a chain's states.
    Exploring,
    /// Working through the chain's classes, one after another.
    Substituting,
    /// Factoring or inverting a matrix.
    Factoring,
    /// Finding the digits of the answer.
    Lifting,
    /// Finding the numerators, which proves the answer.
    Proving,
    /// Putting fractions in lowest terms.
    Reducing,
    /// Improving decimals until their digits are proved.
    Refining,
    /// Moving a distribution forward in time.
    Stepping,
    /// Looking for the best policy.
    Choosing,
    /// Going through the scenarios of a sweep.
    Sweeping,
}

/// How far the current phase has come. A phase may end before `done` reaches `total`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The current phase.
    pub phase: Phase,
    /// Units of work done.
    pub done: u64,
    /// Units of work expected.
    pub total: u64,
}

/// Watches and cancels computations. Clones share one state, so another thread can hold one.
///
/// ```
/// use absorb::{Chain, Error, Monitor};
///
/// let chain = Chain::from_counts([[9, 1], [0, 0]])?;
/// let monitor = Monitor::new();
/// monitor.cancel();
/// let answer = monitor.watch(|| chain.absorption().from(0));
/// assert_eq!(answer.unwrap_err(), Error::Cancelled);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

thread_local! {
    static CURRENT: RefCell<Reporter> = const { RefCell::new(Reporter { monitor: None, is_quiet: false }) };
}

impl Monitor {
    /// A monitor that has seen no work yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `work`. Every question that it asks on this thread reports to this monitor.
    pub fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        Reporter { monitor: Some(self.clone()), is_quiet: false }.lend(work)
    }

    /// The latest report, if there has been one.
    pub fn progress(&self) -> Option<Progress> {
        *self.0.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes watched questions, now and later, return [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }
}

/// The computing side of a [`Monitor`]. Take it on the caller's thread and lend it to workers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reporter {
    monitor: Option<Monitor>,
    /// Whether it only listens for a cancellation.
    is_quiet: bool,
}

impl Reporter {
    pub(crate) fn current() -> Self {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Runs one of many jobs on any thread. It can be cancelled, but its progress is not the whole's.
    pub(crate) fn quietly<T>(&self, work: impl FnOnce() -> T) -> T {
        Self { is_quiet: true, ..self.clone() }.lend(work)
    }

    /// Runs a job on any thread as if it were the caller's.
    pub(crate) fn lend<T>(self, work: impl FnOnce() -> T) -> T {
        struct Restore(Reporter);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(std::mem::take(&mut self.0));
            }
        }
        let _restore = Restore(CURRENT.replace(self));
        work()
    }

    pub(crate) fn report(&self, phase: Phase, done: usize, total: usize) -> Result<()> {
        let Some(Monitor(shared)) = &self.monitor else {
            return Ok(());
        };
        if shared.cancelled.load(Ordering::Relaxed) {
            return Err(Error::Cancelled);
        }
        if !self.is_quiet
            && let Ok(mut progress) = shared.progress.try_lock()
        {
            let (done, total) = (done as u64, total as u64);
            *progress = Some(Progress { phase, done, total });
        }
        Ok(())
    }
}
