//! The moves that a run can take within a horizon, for walks that keep track of its total.

use crate::analysis::powers::transitions::breadth_first;
use crate::analysis::powers::way::MAX_WORK;
use crate::chain::model::Model;
use crate::chain::reward::{Branch, Reward};
use crate::monitor::Phase;
use crate::number::formula::Formula;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::effort::Effort;
use crate::{Action, Error, Remedy, Result};

pub(super) struct EarningMove<V, T> {
    pub(super) to: u32,
    pub(super) chance: V,
    /// All that it earns, its state's amount included.
    pub(super) amount: T,
}

/// Each state's moves, with a move for each repeat that earns another amount. A state with no moves stays where it is.
pub(super) fn moves_of<A: Arithmetic, T>(
    model: &Model,
    reward: &Reward,
    starts: &[usize],
    arithmetic: &A,
    mut convert: impl FnMut(Formula) -> T,
) -> Vec<Vec<EarningMove<A::Value, T>>> {
    let mut moves = Vec::from_iter((0..model.len()).map(|_| Vec::new()));
    for state in breadth_first(&model.rows, starts.iter().copied(), |_| true) {
        let (own, total) =
            (reward.on_state(state as usize), model.duration_as::<Formula>(state as usize));
        let mut branches = reward.branches(&model.rows, state as usize);
        if branches.is_empty() {
            branches.push(Branch { to: state as usize, weight: 1.into(), amount: 0.into() });
        }
        let of_branch = |Branch { to, weight, amount }| EarningMove {
            to: to as u32,
            chance: arithmetic.amount(&(weight / &total)),
            amount: convert(amount + &own),
        };
        moves[state as usize] = branches.into_iter().map(of_branch).collect();
    }
    moves
}

/// The work of a walk so far, which is refused once the rest shows it to be past the limit.
pub(super) struct WalkWork {
    pub(super) last: u64,
    pub(super) spent: f64,
}

impl WalkWork {
    /// Counts a step of so many products of numbers that have so many bits. Later steps are seldom cheaper.
    pub(super) fn count(
        &mut self,
        step: u64,
        products: usize,
        bits: usize,
        effort: &Effort,
    ) -> Result<()> {
        let work = (products + 4) * (100 + bits / 4);
        self.spent += work as f64;
        effort.spend(work)?;
        effort.check(Phase::Stepping, step as usize, self.last as usize)?;
        if self.spent + work as f64 * (self.last - step) as f64 <= MAX_WORK {
            return Ok(());
        }
        let estimate =
            format!("the spread of a total over {} steps would take over ten minutes", self.last);
        Err(Error::too_large(
            estimate,
            [
                Action::Digits.into(),
                Remedy::edit(
                    "ask for fewer steps, or for the total until an outcome, or for a distribution in a coarser unit",
                ),
            ],
        ))
    }
}
