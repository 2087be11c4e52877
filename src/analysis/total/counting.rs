//! When a state's amount is counted. One that is counted after a move is an amount of that move.

use std::borrow::Cow;

use dashu_ratio::RBig;
use num_traits::Zero;

use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::number::formula::Formula;
use crate::{Action, Error, Result};

/// In which state of each move a state reward is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Counting {
    /// In the state before the move
    #[default]
    Start,
    /// In the state after the move, and one step later
    End,
    /// Half and half, which is the half-cycle correction
    Half,
}

impl Counting {
    /// Makes a reward one that is counted at the start. One step multiplies an amount by the `factor`.
    pub(super) fn apply(
        self,
        model: &Model,
        reward: &mut Cow<Reward>,
        factor: &RBig,
    ) -> Result<()> {
        let later = match self {
            Self::Start => return Ok(()),
            _ if model.has_rates() => {
                return Err(Error::unsuitable(
                    "with rates a reward is earned all the time, so no cycle has an end",
                    Action::Omit("count"),
                ));
            }
            Self::End => RBig::ONE,
            Self::Half => RBig::ONE / RBig::from(2),
        };
        let (now, later) = (Formula::from(RBig::ONE - &later), Formula::from(later * factor));
        let (reward, mut on_arrival) = (reward.to_mut(), vec![Formula::default(); model.len()]);
        for (state, amount) in std::mem::take(&mut reward.on_states) {
            on_arrival[state as usize] = &amount * &later;
            let stays = model.rows.columns(state as usize).is_empty();
            let own = if stays { amount * (&now + &later) } else { amount * &now };
            reward.on_states.extend((!own.is_zero()).then_some((state, own)));
        }
        let moves = (0..model.len())
            .flat_map(|from| model.rows.columns(from).iter().map(move |&to| (from as u32, to)));
        reward.add_on_moves(
            moves
                .filter(|&(_, to)| !on_arrival[to as usize].is_zero())
                .map(|ends| (ends, on_arrival[ends.1 as usize].clone())),
        );
        Ok(())
    }
}
