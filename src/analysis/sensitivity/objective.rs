//! The one number that a sensitivity is about, from every state that matters.

use num_traits::Zero;

use crate::Result;
use crate::analysis::linear::gains::Gains;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::linear::region::Region;
use crate::chain::model::Model;
use crate::graph::dominators::post_dominators;
use crate::number::formula::Formula;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::substitution::{Entry, SolveRequest, Solver};

pub(super) struct Objective<'a> {
    pub(super) model: &'a Model,
    pub(super) reachability: &'a Reachability<'a>,
    /// What is summed until the target. Without one, the answer is the chance of reaching it.
    measure: Option<Measure<'a>>,
    /// For each component, whether its answers take a solve.
    is_open: Vec<bool>,
    /// For each state, one whose answer is sure to be the same. No decimals could show that.
    twins: Vec<u32>,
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
        Self { model, reachability, measure, is_open, twins }
    }

    /// The states that take a solve, among those that some starts reach.
    pub(super) fn region<'r>(&'r self, starts: &'r [usize]) -> Region<'r> {
        Region::new(&self.model.rows, &self.reachability.components, &self.is_open, starts)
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
        let mut terms = Sparse::new();
        let source = &mut |state, row: &mut Sparse<A::Value>| {
            gains.append(state, &mut terms);
            row.extend(terms.drain(..).map(|(_, gain)| (0, arithmetic.scalar(gain))));
        };
        let query = SolveRequest { source, keep: &|_| true, sums: &|_, _| () };
        let known =
            |&twin: &u32| if twin == ONE { arithmetic.integer(1) } else { A::Value::default() };
        let (mut answers, mut scratch): (Vec<_>, _) =
            (self.twins.iter().map(known).collect(), A::Scratch::default());
        for Entry { row, mut value, .. } in
            Solver::new(region.system(false), arithmetic, false).solve(query)?.kept
        {
            if let Some(scale) =
                self.measure.as_ref().map(Measure::scale).filter(|scale| !scale.is_one())
            {
                arithmetic.divide(&mut value, scale, &mut scratch);
            }
            answers[row as usize] = value;
        }
        Ok(answers)
    }

    /// What a move earns. In steps, that includes what its state does.
    fn earned(&self, from: usize, to: usize) -> Formula {
        match (&self.measure, self.model.has_rates()) {
            (None, _) | (Some(Measure::Time), true) => Formula::zero(),
            (Some(Measure::Time), false) => 1.into(),
            (Some(Measure::Reward { reward, .. }), true) => reward.on_move(from, to),
            (Some(Measure::Reward { reward, .. }), false) => {
                reward.on_move(from, to) + reward.on_state(from)
            }
        }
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
        if self.twins[to] != self.twins[from] {
            advantage.add(answers[to].clone());
            advantage.subtract(&answers[from]);
        }
        advantage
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
