//! The mean payoff for the state at some horizons: its amounts are pulled backward, and read at the starts.
//! In a timeline that would fill every layer, so there each start is pushed forward and read where there is an amount.

use dashu_int::ops::Abs;
use dashu_ratio::RBig;

use crate::Result;
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::powers::propagator::Propagator;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::powers::transitions::{Transitions, breadth_first, places_of};
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::number::formula::Formula;
use crate::number::sums::add_up;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;

pub(super) struct Payoff {
    transitions: Transitions,
    places: Vec<Option<u32>>,
    /// By ascending place.
    amounts: Vec<(u32, Formula)>,
}

/// Some of the amounts as shares of one unit. A walk takes only shares from 0 to 1.
struct Amounts {
    unit: Formula,
    shares: Sparse<RBig>,
}

impl Payoff {
    /// The `ticks` leak if there is a discount.
    pub(super) fn new(
        model: &Model,
        origins: Origins,
        payoff: &Reward,
        ticks: &Ticks,
        is_discounted: bool,
    ) -> Self {
        let (rows, components, mut pays) =
            (&model.rows, &model.classes().components, vec![false; model.len()]);
        payoff.on_states.iter().for_each(|(state, _)| pays[*state as usize] = true);
        let may_pay = components.leading_to(rows, |state| pays[state]);
        let moving = breadth_first(rows, origins.states.iter().copied(), |state| {
            may_pay[components.of[state] as usize]
        });
        let places = places_of(&moving, model.len());
        let is_on_cycle = |state| components.is_on_cycle(rows, state);
        let mut transitions = Transitions::new(ticks, &moving, |to| places[to], is_on_cycle);
        transitions.may_grow |= is_discounted;
        let placed = payoff
            .on_states
            .iter()
            .filter_map(|(state, amount)| Some((places[*state as usize]?, amount.clone())));
        let amounts = add_up(placed);
        transitions.is_backward = model.original.is_none();
        transitions.read = match transitions.is_backward {
            true => origins.states.iter().filter_map(|&start| places[start]).collect(),
            false => amounts.iter().map(|(place, _)| *place).collect(),
        };
        Self { transitions, places, amounts }
    }

    /// By subject, and under the number of each horizon that `is_due`.
    pub(super) fn means<A: Arithmetic>(
        &self,
        origins: Origins,
        arithmetic: &A,
        horizons: &[RBig],
        is_due: &[bool],
    ) -> Result<Figures<u32, A::Value>> {
        let mut parts = Figures::default();
        if !self.transitions.is_backward {
            let mut propagator = Propagator::new(
                &self.transitions,
                arithmetic,
                origins.subject_count(),
                horizons,
                is_due,
            )?;
            for subject in 0..origins.subject_count() {
                propagator.read_from(
                    &origins.placed(subject, |state| self.places[state]),
                    &mut |horizon, reading, readings| {
                        reading.into_iter().for_each(|(read, chance)| {
                            parts.push(
                                subject,
                                horizon as u32,
                                arithmetic.times_amount(&chance, &self.amounts[read].1),
                            )
                        });
                        parts.check_growth(readings)
                    },
                )?;
            }
            return Ok(parts.added_up());
        }
        let starts = Vec::from_iter(
            (0..origins.states.len())
                .filter(|&number| self.places[origins.states[number]].is_some()),
        );
        let columns = columns(self.amounts.iter().map(|(place, amount)| (*place, amount)));
        let mut propagator =
            Propagator::new(&self.transitions, arithmetic, columns.len(), horizons, is_due)?;
        for Amounts { unit, shares } in &columns {
            propagator.read_from(shares, &mut |horizon, reading, readings| {
                for (read, share) in reading {
                    parts.push(starts[read], horizon as u32, arithmetic.times_amount(&share, unit));
                }
                parts.check_growth(readings)
            })?;
        }
        Ok(parts.added_up().by_subject(origins, arithmetic))
    }
}

/// The gains, the losses, and each formula alone.
fn columns<'a>(amounts: impl Iterator<Item = (u32, &'a Formula)>) -> Vec<Amounts> {
    let (mut columns, mut by_sign) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (place, amount) in amounts {
        match amount.constant() {
            Some(number) => by_sign[usize::from(*number < RBig::ZERO)].push((place, number)),
            None => {
                columns.push(Amounts { unit: amount.clone(), shares: vec![(place, RBig::ONE)] })
            }
        }
    }
    for numbers in by_sign {
        if let Some(&(_, largest)) =
            numbers.iter().max_by_key(|(_, number)| (*number).clone().abs())
        {
            let shares = numbers.iter().map(|&(place, number)| (place, number / largest)).collect();
            columns.push(Amounts { unit: largest.clone().into(), shares });
        }
    }
    columns
}
