//! How much work a calculation may take, and who hears of its progress.
//!
//! Work is counted by a model, in units of about one product of two words, and never by the clock.
//! So whether a calculation fits a budget is the same on every machine.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::monitor::{Phase, Reporter};
use crate::{Error, Result, parallel};

/// Under a budget, work is always cut into this many parts, since the count depends on them.
const PARTS_UNDER_BUDGET: usize = 2;

const LEAST_ROWS_TO_FORETELL: usize = 1000;
const FAR_PAST: f64 = 2.0;

pub(crate) struct Effort {
    pub(crate) reporter: Reporter,
    budget: Option<u64>,
    spent: AtomicU64,
    /// See [`Self::foretold`].
    is_foretold: bool,
}

impl Effort {
    pub(crate) fn unlimited() -> Self {
        Self { reporter: Reporter::current(), budget: None, spent: 0.into(), is_foretold: false }
    }

    pub(crate) fn within(budget: u64) -> Self {
        Self { budget: Some(budget), ..Self::unlimited() }
    }

    /// Also refuses once the first rows of a solve show that all of them would be far past the budget. That
    /// suits values which only grow from row to row.
    pub(crate) fn foretold(self) -> Self {
        Self { is_foretold: true, ..self }
    }

    /// The work that has been counted against the budget.
    pub(crate) fn spent(&self) -> u64 {
        self.spent.load(Ordering::Relaxed)
    }

    /// Counts work, without a look at the budget. Only the calling thread may count.
    #[inline]
    pub(crate) fn count(&self, work: impl FnOnce() -> usize) {
        if self.budget.is_some() {
            let spent = self.spent.load(Ordering::Relaxed).saturating_add(work() as u64);
            self.spent.store(spent, Ordering::Relaxed);
        }
    }

    /// Counts work that is about to be done, and refuses it if that passes the budget.
    #[inline]
    pub(crate) fn spend(&self, work: usize) -> Result<()> {
        self.count(|| work);
        match self.budget {
            Some(budget) if self.spent.load(Ordering::Relaxed) > budget => {
                Err(Error::too_large("the work would pass its budget", []))
            }
            _ => Ok(()),
        }
    }

    /// Reports progress, and stops the calculation if it was cancelled or has passed its budget.
    #[inline]
    pub(crate) fn check(&self, phase: Phase, done: usize, total: usize) -> Result<()> {
        self.spend(0)?;
        if self.is_foretold && phase == Phase::Substituting && done >= LEAST_ROWS_TO_FORETELL {
            let spent = self.spent.load(Ordering::Relaxed) as f64;
            if spent * total as f64 / done as f64
                > FAR_PAST * self.budget.unwrap_or(u64::MAX) as f64
            {
                self.spend(usize::MAX)?;
            }
        }
        self.reporter.report(phase, done, total)
    }

    /// How many solvers may share so much work. Under a budget there is one, since only one may count.
    pub(crate) fn solvers_for(&self, work: usize) -> usize {
        if self.budget.is_some() { 1 } else { parallel::threads_for(work) }
    }

    /// Into how many parts to cut some work, for threads to share.
    pub(crate) fn parts_for(&self, work: usize) -> usize {
        match self.budget {
            Some(_) if parallel::is_worth_sharing(work) => PARTS_UNDER_BUDGET,
            _ => parallel::threads_for(work),
        }
    }
}
