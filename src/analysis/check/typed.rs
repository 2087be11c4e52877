//! Checking a chain, and the typed answer.

use foldhash::HashSet;
use num_rational::BigRational;

use super::mistakes::Findings;
use crate::analysis::evaluation::floats::TOLERANCE;
use crate::analysis::evaluation::precision::Precision;
use crate::analysis::finding::Finding;
use crate::analysis::stationary::Stationary;
use crate::number::convert::ratio;
use crate::number::numeric::NumberRef;
use crate::{Chain, Error, Named, Number, Numeric, Result, StateId, StateType};

/// The most states in closed classes of several states for which exact shares are worked out.
const MAX_EXACT_SHARES: usize = 1000;

/// How closely a share is worked out if its rounded digits do not say whether it is over 3/4.
const CLOSER_LOOK: Precision = Precision::ExactIfCheap(40);

/// What [`Chain::check`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Check<S: StateType = Named, N: Numeric = BigRational> {
    /// The likely mistakes.
    pub findings: Vec<Finding>,
    /// The long-run shares, unless they are past a limit. Fractions are left out if more than 1,000
    /// states are in closed cycles.
    pub stationary: Option<Vec<Stationary<S, N>>>,
}

impl<S: StateType> Chain<S> {
    /// The mean number of steps in succession spent in a state, 1/(1 − pᵢᵢ), or with rates, the mean
    /// time of a stay. It is `None` for an absorbing state.
    pub fn run_length(&self, state: StateId) -> Option<BigRational> {
        let leaving = self.model.rows.leaving(state.position());
        (!leaving.is_zero()).then(|| ratio(self.model.duration(state.position()), leaving))
    }

    /// Looks for common mistakes, such as a state that is never entered, and gives the long-run
    /// shares. The start is the chain's own, or else its first state.
    ///
    /// ```
    /// let seesaw = absorb::Chain::from_counts([[0, 1], [1, 0]])?;
    /// assert_eq!(seesaw.check()?.findings[0].kind, "lockstep");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Cancelled`] if a [`Monitor`](crate::Monitor) cancels it. Shares that are past a
    /// limit are left out, and are no error.
    ///
    /// # Cost
    /// A search of the graph, and [`Chain::stationary`] for the shares. The shares are left out if
    /// the closed classes of several states hold over 1,000 states in all.
    pub fn check(&self) -> Result<Check<S>> {
        self.check_with(self.has_few_shares().then(|| self.stationary()))
    }

    /// [`Self::check`] with the long-run shares to a precision.
    pub fn check_to(&self, precision: Precision) -> Result<Check<S, Number>> {
        let is_wanted = precision != Precision::Exact || self.has_few_shares();
        self.check_with(is_wanted.then(|| self.long_run().precision(precision).all()))
    }

    fn closed_cycle_sizes(&self) -> impl Iterator<Item = usize> {
        self.outcomes().map(|class| class.states().len()).filter(|&size| size > 1)
    }

    fn has_few_shares(&self) -> bool {
        self.closed_cycle_sizes().sum::<usize>() <= MAX_EXACT_SHARES
    }

    fn check_with<N: Numeric>(
        &self,
        stationary: Option<Result<Vec<Stationary<S, N>>>>,
    ) -> Result<Check<S, N>> {
        let stationary = stationary.and_then(within_limits).transpose()?;
        let has_ending = self.closed_cycle_sizes().count() < self.outcomes().len();
        let mut findings = Findings { chain: self, found: Vec::new() };
        findings.check_entries(has_ending);
        findings.check_cycles();
        // In a chain of contexts, a symbol can repeat while the state changes.
        if !has_ending && self.model.symbols.is_none() && !self.model.has_rates() {
            findings.check_diagonal(&self.dominant(stationary.as_deref().unwrap_or_default())?);
        }
        Ok(Check { findings: findings.found, stationary })
    }

    /// The states whose shares are proved to be over 3/4, whatever digits the shares are shown to.
    fn dominant<N: Numeric>(&self, stationary: &[Stationary<S, N>]) -> Result<HashSet<usize>> {
        let mut verdicts = large_shares(stationary);
        if verdicts.iter().any(|(_, is_over)| is_over.is_none())
            && let Some(closer) = within_limits(self.long_run().precision(CLOSER_LOOK).all())
        {
            verdicts.extend(large_shares(&closer?));
        }
        let proved = verdicts.into_iter().filter(|(_, is_over)| *is_over == Some(true));
        Ok(proved.map(|(state, _)| state.position()).collect())
    }
}

fn within_limits<T>(result: Result<T>) -> Option<Result<T>> {
    (!matches!(result, Err(Error::TooLarge { .. }))).then_some(result)
}

/// Each state with over half of its class's long run, and whether it has over 3/4, if that is known.
fn large_shares<S: StateType, N: Numeric>(
    stationary: &[Stationary<S, N>],
) -> Vec<(StateId, Option<bool>)> {
    let bound = BigRational::new(3.into(), 4.into());
    let is_over = |share: &N| match share.view() {
        NumberRef::Fraction(share) => Some(*share > bound),
        NumberRef::Decimal(share) => share.exceeds(&bound),
        NumberRef::Formula(_) => Some(false),
        NumberRef::Float(share) => ((share - 0.75).abs() > TOLERANCE).then_some(share > 0.75),
    };
    let shares = stationary.iter().flat_map(|class| class.shares().by_id());
    let large = shares.filter(|(_, share)| share.as_f64() > 0.5);
    large.map(|(state, share)| (state, is_over(share))).collect()
}
