//! Google Foobar's "Doomsday Fuel".

use dashu_int::UBig;
use num_bigint::BigUint;

use crate::number::convert::{lcm, to_biguint, to_ubig};
use crate::{Chain, Error, Result, StateId, Weight};

/// Solves "Doomsday Fuel": the chance of each absorbing state from state 0, as numerators in index
/// order followed by their least common denominator.
///
/// ```
/// let answer = absorb::doomsday([[0, 2, 1], [0, 0, 0], [0, 0, 0]])?;
/// assert_eq!(answer, [2_u8, 1, 3].map(absorb::BigUint::from));
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// # Errors
/// Those of [`Chain::from_counts`] and [`Chain::absorption`], and [`Error::NeverTerminates`] if
/// state 0 can enter a closed class of several states.
///
/// # Cost
/// One exact [solve](crate::analysis#cost) on the states that state 0 leads to.
pub fn doomsday(
    counts: impl IntoIterator<Item = impl IntoIterator<Item = impl Weight>>,
) -> Result<Vec<BigUint>> {
    Chain::from_counts(counts)?.doomsday()
}

impl Chain {
    /// [`doomsday`] for a chain that is already built.
    pub fn doomsday(&self) -> Result<Vec<BigUint>> {
        let answer = self.absorption().from(StateId::new(0))?;
        let mut common = UBig::ONE;
        for (first, probability) in answer.probabilities().by_id() {
            let states = self.class_of(first).states();
            if states.len() > 1 {
                return Err(Error::NeverTerminates {
                    states: states.map(|state| self.name(state).into()).collect(),
                });
            }
            common = lcm(&common, &to_ubig(probability.denom().magnitude()));
        }
        let numerator = |state: usize| {
            let chance = answer.probabilities().at(state as u32);
            &common / to_ubig(chance.denom().magnitude()) * to_ubig(chance.numer().magnitude())
        };
        let absorbing = (0..self.state_count()).filter(|&state| self.model.is_absorbing(state));
        Ok(absorbing.map(numerator).chain([common.clone()]).map(|n| to_biguint(&n)).collect())
    }
}
