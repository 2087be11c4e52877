//! Choosing the way of stepping.
//!
//! A job runs in the fastest way that can begin it. If that way gives up, the job runs again in the next.
//! A job keeps what it has found, and so repeats only the steps that lead to what it still lacks.

use std::cell::RefCell;
use std::rc::Rc;

use super::costs::{Costs, Numbers};
use super::floats::{DensePowers, FloatSteps, allowed_error};
use super::integers::IntegerSteps;
use super::own_numbers::OwnSteps;
use super::transitions::Transitions;
use super::walk::Walk;
use super::way::{Attempt, Setback, Way};
use crate::number::plain::Pair;
use crate::solve::arithmetic::Arithmetic;
use crate::{Action, Error, Remedy, Result};

pub(crate) struct Planner<'a, A: Arithmetic> {
    arithmetic: &'a A,
    pub(super) walk: Walk<'a, A::Value>,
}

impl<'a, A: Arithmetic> Planner<'a, A> {
    /// For so many starts, which share the work of squaring.
    pub(crate) fn new(
        transitions: &'a Transitions,
        arithmetic: &'a A,
        starts: usize,
    ) -> Result<Self> {
        Self::starting_with(Numbers::Floats, transitions, arithmetic, starts)
    }

    pub(super) fn starting_with(
        numbers: Numbers,
        transitions: &'a Transitions,
        arithmetic: &'a A,
        starts: usize,
    ) -> Result<Self> {
        arithmetic.effort().spend(100 * transitions.move_count())?;
        let costs = Costs {
            transitions,
            numbers,
            dense: Rc::new(RefCell::new(DensePowers::new(transitions))),
            allowed_error: arithmetic.bounds().map_or(0.0, |bounds| allowed_error(bounds.bits())),
            starts: starts.max(1),
            is_exact: A::IS_EXACT,
        };
        Ok(Self { arithmetic, walk: first_walk(costs, arithmetic)? })
    }

    /// Runs a job, which starts by giving the walk its start.
    pub(crate) fn run<T>(
        &mut self,
        job: impl FnMut(&mut Walk<A::Value>) -> Attempt<T>,
    ) -> Result<T> {
        self.attempt(job).map_err(too_far)
    }

    /// [`Self::run`] for a caller that has another method in reserve.
    pub(super) fn attempt<T>(
        &mut self,
        mut job: impl FnMut(&mut Walk<A::Value>) -> Attempt<T>,
    ) -> Attempt<T> {
        loop {
            let numbers = match job(&mut self.walk) {
                Err(Setback::Unfit) => self.walk.costs.numbers.next(),
                Err(Setback::Slow) => Numbers::Own,
                outcome => return outcome,
            };
            self.walk = first_walk(Costs { numbers, ..self.walk.costs.clone() }, self.arithmetic)?;
        }
    }
}

/// A walk in the numbers that the costs name, or else in the first later ones that can begin it.
fn first_walk<'a, A: Arithmetic>(
    mut costs: Costs<'a>,
    arithmetic: &'a A,
) -> Result<Walk<'a, A::Value>> {
    fn boxed<'a, V>(way: impl Way<V> + 'a) -> Box<dyn Way<V> + 'a> {
        Box::new(way)
    }
    let Costs { transitions, starts, .. } = costs;
    loop {
        let dense = costs.dense.clone();
        let way = match costs.numbers {
            Numbers::Floats | Numbers::Pairs if A::IS_EXACT => None,
            Numbers::Floats => {
                FloatSteps::<f64, A>::new(transitions, arithmetic, dense, starts).map(boxed)
            }
            Numbers::Pairs => {
                FloatSteps::<Pair, A>::new(transitions, arithmetic, dense, starts).map(boxed)
            }
            Numbers::Integers => IntegerSteps::new(transitions, arithmetic).map(boxed),
            Numbers::Own => Some(boxed(OwnSteps::new(transitions, arithmetic)?)),
        };
        match way {
            Some(way) => return Ok(Walk::new(way, costs, transitions, arithmetic.effort())),
            None => costs.numbers = costs.numbers.next(),
        }
    }
}

fn too_far(setback: Setback) -> Error {
    let estimate = match setback {
        Setback::Failed(error) => return error,
        Setback::Hopeless { steps, digits: Some(digits) } => format!(
            "after {steps} steps the fractions would have about {digits:.0e} digits each, \
             which is too many to work out"
        ),
        Setback::Hopeless { steps, .. } => {
            format!("working out {steps} steps would take over ten minutes")
        }
        Setback::Unfit | Setback::Slow => unreachable!("the planner goes on to another way"),
    };
    let long_run = Remedy::new(Action::AskStationary, "for the long run");
    Error::too_large(
        estimate,
        [Action::Digits.into(), Remedy::edit("ask for fewer steps"), long_run],
    )
}
