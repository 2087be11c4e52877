//! What the graph alone says about each state, and what is left to solve.

use dashu_ratio::RBig;

use super::objective::Objective;
use crate::graph::groups::Groups;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Standing {
    /// No start leads to it.
    Unreached,
    /// Its value must be solved for.
    Open,
    /// A run ends here.
    Stop,
    Zero,
    /// The chance is 1.
    Certain,
    /// The value can be made as large as one likes.
    Unbounded,
    /// No policy counts from here.
    Undefined,
}

pub(super) struct Outline {
    pub(super) standings: Vec<Standing>,
    /// The choices that the open states have left.
    pub(super) allowed: Vec<bool>,
    /// The *pools*: end components among the open states, in which the player moves about for nothing. Each
    /// has one value, so it is solved as one state, and then no run can stall in it.
    pub(super) pools: Groups,
    /// The choices that stay in their pool. It may be empty if there is no pool.
    pub(super) is_internal: Vec<bool>,
    /// For each state that is not open, a choice that attains its value.
    pub(super) policy: Vec<u32>,
}

impl Outline {
    #[inline]
    pub(super) fn is_open(&self, state: usize) -> bool {
        self.standings[state] == Standing::Open
    }

    /// The value of a state, if the graph has settled it and it is a number.
    pub(super) fn worth(&self, objective: &Objective, state: usize) -> Option<RBig> {
        match self.standings[state] {
            Standing::Stop => Some(objective.last_worth(state)),
            Standing::Zero => Some(RBig::ZERO),
            Standing::Certain => Some(RBig::ONE),
            _ => None,
        }
    }

    /// Just some end components are open, each with the choices that stay in it.
    pub(super) fn of_end_components<'a>(
        states: usize,
        components: impl Iterator<Item = &'a [u32]>,
        is_internal: &[bool],
    ) -> Self {
        let mut standings = vec![Standing::Unreached; states];
        components.flatten().for_each(|&state| standings[state as usize] = Standing::Open);
        let (pools, policy) = Default::default();
        Self { standings, allowed: is_internal.into(), pools, is_internal: Vec::new(), policy }
    }
}
