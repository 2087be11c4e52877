//! The canonical form, and the textbook's N, t and B.

use num_rational::BigRational;
use num_traits::Zero;

use super::definition::{Chain, StateType};
use super::model::Model;
use super::state_id::StateId;
use crate::number::convert::ratio;
use crate::solve::gauss_jordan::{self, Matrix};
use crate::{Action, Error, Remedy, Result};

/// The most entries that the dense Q and R may have together.
const MAX_ENTRIES: usize = 4_000_000;

/// A chain with its transient states first and its outcomes last, as dense matrices.
///
/// ```
/// let chain = absorb::Chain::from_counts([[0, 0], [1, 9]])?;
/// let form = chain.canonical()?;
/// assert_eq!(form.transient(), [chain.index(1)?]);
/// let n = form.fundamental();
/// assert_eq!(form.steps(&n)[0].to_string(), "10");
/// assert_eq!(form.absorption(&n)[0][0].to_string(), "1");
/// # Ok::<(), absorb::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Canonical {
    transient: Vec<StateId>,
    outcomes: Vec<StateId>,
    q: Matrix,
    r: Matrix,
}

impl<S: StateType> Chain<S> {
    /// The textbook's canonical form: the matrix Q of moves among transient states, and the matrix
    /// R of moves from them into the outcomes.
    ///
    /// ```
    /// let form = absorb::Chain::from_counts([[3, 1], [0, 0]])?.canonical()?;
    /// assert_eq!(form.steps(&form.fundamental())[0].to_string(), "4");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the chain has rates, or the form would have more than 4 million entries.
    ///
    /// # Cost
    /// Both matrices are dense, so they hold every zero.
    pub fn canonical(&self) -> Result<Canonical> {
        Canonical::new(&self.model)
    }
}

impl Canonical {
    pub(crate) fn new(model: &Model) -> Result<Self> {
        if model.has_rates() {
            let reason = "the textbook's canonical form is for steps, and this chain has rates";
            return Err(Error::unsuitable(
                reason,
                Remedy::new(Action::AskAbsorption, "with its default method"),
            ));
        }
        model.check_numbers("the textbook's method")?;
        model.check_unchanging("the textbook's method")?;
        let classes = model.classes();
        let transient = (0..model.len()).filter(|&state| classes.outcome_of(state).is_none());
        let transient: Vec<_> = transient.map(StateId::new).collect();
        let outcomes =
            (0..classes.outcomes.len()).map(|outcome| classes.outcome(outcome)[0] as usize);
        let outcomes: Vec<_> = outcomes.map(StateId::new).collect();
        let entries = transient.len().saturating_mul(transient.len() + outcomes.len());
        if entries > MAX_ENTRIES {
            return Err(Error::too_large(
                format!("Q and R would have {entries} entries, past {MAX_ENTRIES}"),
                [Remedy::edit("use the default solver, which keeps the chain sparse")],
            ));
        }
        let zeros = |columns| vec![vec![BigRational::zero(); columns]; transient.len()];
        let (mut q, mut r) = (zeros(transient.len()), zeros(outcomes.len()));
        for (row, &state) in transient.iter().enumerate() {
            for (to, weight) in model.rows.row(state.position()) {
                let probability = ratio(weight, model.rows.total(state.position()));
                match classes.outcome_of(to) {
                    Some(outcome) => r[row][outcome] += probability,
                    None => {
                        q[row][transient.partition_point(|&other| other.position() < to)] =
                            probability
                    }
                }
            }
        }
        Ok(Self { transient, outcomes, q, r })
    }

    /// The transient states: the rows of every matrix here, and the columns of Q.
    pub fn transient(&self) -> &[StateId] {
        &self.transient
    }

    /// Each outcome's first state: the columns of R and B.
    pub fn outcomes(&self) -> &[StateId] {
        &self.outcomes
    }

    /// Q, the probabilities of the moves between transient states.
    pub fn q(&self) -> &Matrix {
        &self.q
    }

    /// R, the probabilities of the moves from transient states into outcomes.
    pub fn r(&self) -> &Matrix {
        &self.r
    }

    /// I − Q, which always has an inverse.
    pub fn identity_minus_q(&self) -> Matrix {
        let rows = gauss_jordan::identity::<BigRational>(self.q.len()).into_iter().zip(&self.q);
        rows.map(|(unit, q)| unit.into_iter().zip(q).map(|(i, q)| i - q).collect()).collect()
    }

    /// N = (I − Q)⁻¹, the expected visits to each transient state, by Gauss-Jordan elimination.
    pub fn fundamental(&self) -> Matrix {
        gauss_jordan::inverse(&self.identity_minus_q()).expect("every transient state can be left")
    }

    /// t = N·1, the expected steps until an outcome, given [`Self::fundamental`].
    pub fn steps(&self, fundamental: &Matrix) -> Vec<BigRational> {
        fundamental.iter().map(|visits| visits.iter().sum()).collect()
    }

    /// B = N·R, the probability of each outcome, given [`Self::fundamental`].
    pub fn absorption(&self, fundamental: &Matrix) -> Matrix {
        let entry = |visits: &[BigRational], outcome: usize| {
            visits.iter().zip(&self.r).map(|(visits, exits)| visits * &exits[outcome]).sum()
        };
        let row = |visits: &Vec<_>| (0..self.outcomes.len()).map(|k| entry(visits, k)).collect();
        fundamental.iter().map(row).collect()
    }
}
