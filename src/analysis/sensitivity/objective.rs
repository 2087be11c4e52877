//! The one number that a sensitivity is about, from every state that matters.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use num_traits::Zero;

use crate::Result;
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::linear::region::Region;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::graph::dominators::post_dominators;
use crate::graph::rows::Rows;
use crate::number::formula::Formula;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::substitution::Entry;

pub(super) struct Objective<'a> {
    pub(super) model: &'a Model,
    pub(super) reachability: &'a Reachability<'a>,
    /// What is summed until the target. Without one, the answer is the chance of reaching it.
    measure: Option<Measure<'a>>,
    /// For each component, whether its answers take a solve.
    is_open: Vec<bool>,
    /// For each state, one whose answer is sure to be the same. No decimals could show that.
    twins: Vec<u32>,
    discount: Option<Discount>,
}

struct Discount {
    /// The model's rows with a leak, and what their totals were multiplied by.
    rows: Rows,
    scale: IBig,
    /// What one move multiplies the answer after it by.
    factor: RBig,
}

/// The twin of every state whose answer is known to be 0, and of every one whose answer is 1.
const ZERO: u32 = u32::MAX;
const ONE: u32 = u32::MAX - 1;

impl<'a> Objective<'a> {
    /// For derivatives, a state that is sure to arrive needs no solve. Its removal may still matter.
    pub(super) fn new(
        model: &'a Model,
        reachability: &'a Reachability<'a>,
        measure: Option<Measure<'a>>,
        is_for_derivatives: bool,
    ) -> Self {
        let Reachability { possible, missable, components, .. } = reachability;
        let is_chance = measure.is_none();
        let skips_certain = is_chance && is_for_derivatives;
        let is_open: Vec<_> = possible
            .iter()
            .zip(missable)
            .map(|(&possible, &missable)| possible && (missable || !skips_certain))
            .collect();
        let is_solved = |state: usize| is_open.get(components.of[state] as usize) == Some(&true);
        let twin = |state: usize| match is_solved(state) {
            true => state as u32,
            false if is_chance && reachability.is_certain(state) => ONE,
            false => ZERO,
        };
        let mut twins: Vec<_> = (0..model.len()).map(twin).collect();
        if skips_certain {
            merge_with_dominators(
                &mut twins,
                &post_dominators(&model.rows, |state| !is_solved(state)),
            );
        }
        Self { model, reachability, measure, is_open, twins, discount: None }
    }

    /// A measure's total under a discount. Runs are followed until the target, or if there is none, for ever.
    pub(super) fn discounted(
        model: &'a Model,
        reachability: &'a Reachability<'a>,
        measure: Option<Measure<'a>>,
        rate: &RBig,
    ) -> Self {
        let factor = if model.has_rates() { RBig::ONE } else { RBig::ONE / (rate + RBig::ONE) };
        let discount = Some(Discount {
            rows: Ticks::leaking(model, rate),
            scale: Ticks::scale(model, rate),
            factor,
        });
        let mut twins = vec![ZERO; model.len()];
        reachability.reached().for_each(|state| twins[state] = state as u32);
        Self {
            model,
            reachability,
            measure,
            is_open: vec![true; reachability.possible.len()],
            twins,
            discount,
        }
    }

    /// For each subject's column, the visits to each state over its row's total. Later ones are discounted.
    pub(super) fn visits<A: Arithmetic>(
        &self,
        region: &Region,
        origins: Origins,
        arithmetic: &A,
    ) -> Result<Vec<Entry<A::Value>>> {
        let mut visits = region.visits(origins, arithmetic)?;
        if let Some(Discount { scale, .. }) = &self.discount {
            visits.iter_mut().for_each(|entry| entry.value.scale(&scale.clone().into()));
        }
        Ok(visits)
    }

    /// The states that take a solve, among those that some starts reach.
    pub(super) fn region<'r>(&'r self, starts: &'r [usize]) -> Region<'r> {
        Region::new(
            self.discount.as_ref().map_or(&self.model.rows, |own| &own.rows),
            &self.reachability.components,
            &self.is_open,
            starts,
        )
    }

    /// The answer from each state of a region and beyond, without any payoff for that state itself.
    pub(super) fn answers<A: Arithmetic>(
        &self,
        region: &Region,
        arithmetic: &A,
    ) -> Result<Vec<A::Value>> {
        let destination_of = &|state: usize| (self.twins[state] == ONE).then_some(0);
        let gains = match &self.measure {
            Some(measure) => {
                Gains { measures: std::slice::from_ref(measure), ..Gains::none(self.model) }
            }
            None => Gains { destinations: 1, destination_of, ..Gains::none(self.model) },
        };
        let gain = |state| {
            let (mut terms, mut sum) = (Sparse::new(), A::Value::default());
            gains.append(state, &mut terms);
            terms.into_iter().for_each(|(_, gain)| sum.add(arithmetic.scalar(gain)));
            sum
        };
        let scale = self.discount.as_ref().map_or(IBig::ONE, |own| own.scale.clone());
        let unit = RBig::from_parts(
            scale,
            self.measure.as_ref().map_or(UBig::ONE, |own| own.scale().clone()),
        );
        let answer = |(value, &twin): (A::Value, &u32)| match twin {
            ONE => arithmetic.integer(1),
            _ if unit.is_one() => value,
            _ => arithmetic.times_fraction(&value, &unit),
        };
        Ok(region
            .solve(false, arithmetic, &gain)?
            .into_iter()
            .zip(&self.twins)
            .map(answer)
            .collect())
    }

    fn earned(&self, from: usize, to: usize) -> Formula {
        self.measure
            .as_ref()
            .map_or(Formula::zero(), |measure| earned(self.model, measure, from, to))
    }

    /// Whether in steps it makes no difference which move a state takes.
    fn is_indifferent(&self, from: usize) -> bool {
        let prospect = |to: &u32| (self.twins[*to as usize], self.earned(from, *to as usize));
        let mut prospects = self.model.rows.columns(from).iter().map(prospect);
        let first = prospects.next();
        !self.model.has_rates() && prospects.all(|other| Some(&other) == first.as_ref())
    }

    /// Whether some move out of a state may have an advantage.
    pub(super) fn has_a_choice(&self, state: usize) -> bool {
        self.twins[state] < ONE && !self.is_indifferent(state)
    }

    /// What a run can expect if it takes a move, less what it could expect before.
    pub(super) fn advantage<A: Arithmetic>(
        &self,
        [from, to]: [usize; 2],
        answers: &[A::Value],
        arithmetic: &A,
    ) -> A::Value {
        let mut advantage = arithmetic.amount(&self.earned(from, to));
        if let Some(Discount { factor, .. }) =
            self.discount.as_ref().filter(|own| !own.factor.is_one())
        {
            advantage.add(arithmetic.times_fraction(&answers[to], factor));
            advantage.subtract(&answers[from]);
        } else if self.twins[to] != self.twins[from] {
            advantage.add(answers[to].clone());
            advantage.subtract(&answers[from]);
        }
        advantage
    }
}

/// What a move earns. In steps, that includes what its state does.
pub(super) fn earned(model: &Model, measure: &Measure, from: usize, to: usize) -> Formula {
    match (measure, model.has_rates()) {
        (Measure::Time, has_rates) => i32::from(!has_rates).into(),
        (Measure::Reward { reward, .. }, true) => reward.on_move(from, to),
        (Measure::Reward { reward, .. }, false) => reward.on_move(from, to) + reward.on_state(from),
    }
}

/// A state that every path leads through has the same chance as the state that the paths are from.
fn merge_with_dominators(twins: &mut [u32], dominators: &[Option<u32>]) {
    let (mut is_done, mut way) = (vec![false; twins.len()], Vec::new());
    for mut state in 0..twins.len() {
        while let Some(next) = dominators[state].filter(|_| !is_done[state]) {
            way.push(state);
            state = next as usize;
        }
        for earlier in way.drain(..) {
            (twins[earlier], is_done[earlier]) = (twins[state], true);
        }
    }
}
