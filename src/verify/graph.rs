//! What the graph alone says about a property. A chain is an arena in which each state has one choice.

use std::cmp::Ordering;

use crate::Result;
use crate::analysis::linear::measure::earning_rates;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::graph::arena::{Arena, always, never};
use crate::language::syntax::tree::Aim;

/// For each state, whether the least or the greatest chance is over 0, and whether it is 1.
pub(super) struct Extremes {
    pub(super) is_possible: Vec<bool>,
    pub(super) is_certain: Vec<bool>,
}

fn with_arena<T>(model: &Model, work: impl FnOnce(Arena) -> T) -> T {
    match &model.choices {
        Some(choices) => work(choices.arena()),
        None => {
            let numbers = Vec::from_iter(0..=model.len() as u32);
            work(Arena::new(
                &numbers,
                &numbers[..model.len()],
                model.rows.pattern(),
                &Default::default(),
            ))
        }
    }
}

/// Of reaching a goal through states that hold.
pub(super) fn extremes(model: &Model, hold: &[bool], goal: &[bool], aim: Aim) -> Result<Extremes> {
    with_arena(model, |arena| {
        let (mut allowed, states) =
            (arena.mask(|state, _| hold[state] && !goal[state]), 0..model.len());
        let is_willing = |state: usize| aim == Aim::Max || !hold[state];
        let possible = arena.attractor(&allowed, |state| goal[state], never, is_willing);
        let is_certain = if aim == Aim::Max && model.choices.is_some() {
            let sure = arena.sure_arrival(&mut allowed, |state| goal[state], never)?;
            states.clone().map(|state| sure.holds(state)).collect()
        } else {
            let missable = arena.attractor(&allowed, |state| !possible.holds(state), never, always);
            states.clone().map(|state| !missable.holds(state)).collect()
        };
        Ok(Extremes {
            is_possible: states.map(|state| possible.holds(state)).collect(),
            is_certain,
        })
    })
}

/// For each state, whether the total of a reward is infinite. None is, as far as the graph knows, if it has losses.
pub(super) fn earns_for_ever(model: &Model, reward: &Reward, aim: Aim) -> Result<Vec<bool>> {
    let mut signs =
        vec![Ordering::Equal; model.choices.as_ref().map_or(model.len(), |choices| choices.len())];
    match model.choices.as_ref().map(|choices| choices.earnings(reward)) {
        Some(earnings) => {
            (0..).zip(&mut signs).for_each(|(choice, sign)| *sign = earnings.sign(choice))
        }
        None => {
            for (state, rate) in earning_rates(model, reward) {
                signs[state as usize] =
                    if rate.is_negative() { Ordering::Less } else { Ordering::Greater };
            }
        }
    }
    if signs.contains(&Ordering::Less) {
        return Ok(vec![false; model.len()]);
    }
    with_arena(model, |arena| {
        let (mut stays, mut all) = (
            arena.mask(|_, choice| aim == Aim::Max || signs[choice].is_eq()),
            arena.mask(|_, _| true),
        );
        arena.end_components(&mut stays)?;
        let found = match aim {
            Aim::Max => arena.attractor(
                &all,
                never,
                |choice| stays[choice] && signs[choice].is_gt(),
                always,
            ),
            Aim::Min => arena.sure_arrival(
                &mut all,
                |state| arena.choices(state).any(|choice| stays[choice]),
                never,
            )?,
        };
        Ok((0..model.len()).map(|state| found.holds(state) == (aim == Aim::Max)).collect())
    })
}
