//! [`Policy`]: the action that each state of a decision process takes.

use std::fmt;
use std::sync::Arc;

use super::changing::check_size;
use super::definition::{Chain, Named, StateType};
use super::process::Process;
use super::state::State;
use super::state_id::StateId;
use crate::Result;

/// A policy without its process.
#[derive(Clone, Default)]
pub(crate) struct Plan {
    /// Each state's choice. Under a horizon, it is the one with all the steps left.
    pub(crate) choices: Vec<u32>,
    pub(crate) horizon: Option<u64>,
    /// Under a horizon, by ascending steps. Before its first, a state takes its first choice.
    pub(crate) switches: Vec<Switch>,
}

/// A choice that its state takes from so many steps left upwards.
#[derive(Clone, Copy)]
pub(crate) struct Switch {
    pub(crate) steps_left: u64,
    pub(crate) choice: u32,
}

/// An action for each state of a [`Process`]. Under a horizon, it also depends on the steps that are left.
pub struct Policy<S = Named> {
    pub(crate) process: Process<S>,
    pub(crate) plan: Arc<Plan>,
}

impl<S: StateType> Policy<S> {
    /// A state's action, unless it has none. Under a horizon, it is the one with all the steps left.
    ///
    /// # Errors
    /// If the process has no such state.
    pub fn action(&self, state: impl State<S>) -> Result<Option<&str>> {
        let choice = self.plan.choices[self.process.chain.position(state)?];
        Ok(self.process.choices().actions.get(choice as usize))
    }

    /// The most steps that can be left, if the policy is under a horizon.
    pub fn horizon(&self) -> Option<u64> {
        self.plan.horizon
    }

    /// Each state that has several actions, with the one that it takes. Under a horizon they come once for each
    /// number of steps left, from 1 up, and the last item is that number.
    pub fn decisions(&self) -> impl Iterator<Item = (StateId, &str, Option<u64>)> {
        let (choices, Plan { horizon, switches, .. }) = (self.process.choices(), &*self.plan);
        let mut taken: Vec<_> = match horizon {
            Some(_) => {
                (0..choices.state_count()).map(|state| choices.of(state).start as u32).collect()
            }
            None => self.plan.choices.clone(),
        };
        let mut switches = switches.iter().peekable();
        (1..=horizon.unwrap_or(1)).flat_map(move |steps_left| {
            while let Some(switch) = switches.next_if(|switch| switch.steps_left <= steps_left) {
                taken[choices.owner(switch.choice as usize)] = switch.choice;
            }
            let action =
                |state: usize| choices.actions.get(taken[state] as usize).unwrap_or_default();
            Vec::from_iter(
                choices
                    .deciding()
                    .map(|state| (StateId::new(state), action(state), horizon.map(|_| steps_left))),
            )
        })
    }

    /// The chain in which each state takes its action. Under a horizon it changes with time, and starts with all the
    /// steps left.
    ///
    /// # Errors
    /// If the horizon is 0, or the chain would be past a limit.
    pub fn chain(&self) -> Result<Chain<S>> {
        let (choices, Plan { horizon, switches, .. }) = (self.process.choices(), &*self.plan);
        let Some(horizon) = *horizon else { return self.process.under_choices(&self.plan.choices) };
        check_size(horizon, choices.state_count())?;
        let mut taken =
            Vec::from_iter((0..choices.state_count()).map(|state| choices.of(state).start as u32));
        let (mut steps, mut switches) = (Vec::new(), switches.iter().peekable());
        for steps_left in 1..=horizon {
            while let Some(switch) = switches.next_if(|switch| switch.steps_left <= steps_left) {
                taken[choices.owner(switch.choice as usize)] = switch.choice;
            }
            let is_the_most = steps_left == horizon
                || switches.peek().is_some_and(|next| next.steps_left == steps_left + 1);
            steps.push(is_the_most.then(|| taken.clone()));
        }
        self.process.under_steps(steps.into_iter().rev())
    }
}

impl<S> Clone for Policy<S> {
    fn clone(&self) -> Self {
        Self { process: self.process.clone(), plan: self.plan.clone() }
    }
}

/// Each state that has several actions, with the one that it takes first.
impl<S: StateType> fmt::Debug for Policy<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices = self.process.choices();
        let decision = |state| {
            let action = choices.actions.get(self.plan.choices[state] as usize);
            (self.process.chain.value(StateId::new(state)), action.unwrap_or_default())
        };
        formatter.debug_map().entries(choices.deciding().map(decision)).finish()
    }
}
