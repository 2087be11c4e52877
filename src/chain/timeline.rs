//! A chain unrolled in time: it has a *copy* of each state in each *layer*, and a move leads to the next layer.
//!
//! Of n states, the copy `c` is one of the state `c % n`, so each start is its own first copy. The timeline is an
//! ordinary model, and any question can be asked of it.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use dashu_int::UBig;
use num_traits::Zero;

use super::Then;
use super::changing::{at_step, check_size};
use super::edges::ScaledRows;
use super::model::Model;
use super::model::Steps;
use super::names::Names;
use super::reward::{Repeat, Reward};
use super::weight::WeightKind;
use crate::graph::rows::Rows;
use crate::message::quoting::Quoted;
use crate::monitor::{Phase, Reporter};
use crate::{Error, Remedy, Result, Setting};

/// How far a question follows a chain, and what it reads on the way.
#[derive(Default)]
pub(crate) struct Outlook<'a> {
    /// The most moves that it counts.
    pub(crate) horizon: Option<u64>,
    /// For each state, whether a run is followed no further. It may be empty.
    pub(crate) stops: Vec<bool>,
    /// Whether a run is followed until an outcome, which must then be an absorbing state.
    pub(crate) ends_in_outcomes: bool,
    /// Whether each move up to the horizon has a layer of its own, so that the copies of the last have no moves.
    pub(crate) is_layered: bool,
    /// Whether the question itself sees if the steps were enough, by [`Timeline::check_within`].
    pub(crate) is_a_search: bool,
    /// The rewards that moves earn, and those that are read in the state where a run arrives.
    pub(crate) earned: Vec<&'a str>,
    pub(crate) paid: Vec<&'a str>,
}

pub(crate) struct Timeline {
    pub(crate) model: Arc<Model>,
    steps: Arc<Steps>,
    /// Whether a run that is still followed can come to the end of the steps, with none to follow.
    passes_the_end: bool,
}

impl Timeline {
    /// A chain that does not change with time has one step, for ever.
    pub(crate) fn new(original: &Arc<Model>, starts: &[usize], outlook: &Outlook) -> Result<Self> {
        let steps = original.steps.clone().unwrap_or_else(|| {
            Steps::new(vec![original.clone()], Vec::new(), Some(Then::Last)).into()
        });
        let layers = Layers::new(original, &steps, outlook)?;
        let (reached, passes_the_end) = layers.search(starts)?;
        let timeline = Self {
            model: layers.model(&reached, starts)?.into(),
            steps: steps.clone(),
            passes_the_end,
        };
        if !outlook.is_a_search {
            timeline.check_within()?;
        }
        if outlook.ends_in_outcomes {
            layers.check_outcomes(&timeline.model, &reached)?;
        }
        Ok(timeline)
    }

    pub(crate) fn check_within(&self) -> Result<()> {
        if self.passes_the_end { Err(past_the_end(&self.steps)) } else { Ok(()) }
    }

    /// The number of the step that a copy takes, if there is one.
    pub(crate) fn step_of(&self, copy: usize) -> Option<usize> {
        step_in(&self.steps, copy / self.model.original().len())
    }
}

fn step_in(steps: &Steps, layer: usize) -> Option<usize> {
    match steps.then {
        _ if layer < steps.each.len() => Some(layer),
        Some(Then::Last) => Some(steps.each.len() - 1),
        Some(Then::Repeat) => Some(layer % steps.each.len()),
        None => None,
    }
}

fn past_the_end(steps: &Steps) -> Error {
    let count = steps.each.len();
    Error::Unsuitable {
        reason: format!(
            "this question looks past the end of the chain's {count} step{}",
            if count == 1 { "" } else { "s" }
        ),
        remedies: vec![
            Remedy::using(Setting::text("then", "last"), "to keep the last step for ever"),
            Remedy::using(Setting::text("then", "repeat"), "to start again"),
        ],
    }
}

struct Layers<'a> {
    original: &'a Arc<Model>,
    steps: &'a Steps,
    outlook: &'a Outlook<'a>,
    states: usize,
    count: usize,
    /// The layer that follows the last, if its copies have moves.
    after_last: Option<usize>,
    /// For each state, whether the step makes no difference to a run that is there. Only its first copy is used.
    is_timeless: Vec<bool>,
}

/// What the search found out about a copy.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    Unreached,
    /// A run comes here, but is followed no further.
    End,
    Passed,
}

impl<'a> Layers<'a> {
    fn new(original: &'a Arc<Model>, steps: &'a Steps, outlook: &'a Outlook) -> Result<Self> {
        let (states, given) = (original.len(), steps.each.len() as u64);
        let (count, after_last) = match (outlook.horizon, steps.then) {
            (horizon, None) => (horizon.map_or(given, |horizon| horizon.min(given)) + 1, None),
            (Some(horizon), _) if horizon < given || outlook.is_layered => {
                (horizon.saturating_add(1), None)
            }
            (_, Some(Then::Last)) => (given, Some(steps.each.len() - 1)),
            (_, Some(Then::Repeat)) => (given, Some(0)),
        };
        check_size(count, states + steps.each[0].rows.entry_count())?;
        let layers = Self {
            original,
            steps,
            outlook,
            states,
            count: count as usize,
            after_last,
            is_timeless: Vec::new(),
        };
        let mut is_timeless: Vec<_> = (0..states)
            .map(|state| {
                layers.is_stop(state) || original.is_absorbing(state) && !outlook.is_layered
            })
            .collect();
        for name in outlook.earned.iter().chain(&outlook.paid) {
            original.reward(name)?;
            for reward in (0..steps.each.len()).filter_map(|step| layers.own_reward(step, name)) {
                let movers = reward
                    .on_moves
                    .iter()
                    .map(|(from, ..)| *from)
                    .chain(reward.on_repeats.iter().map(|own| own.from));
                let movers = movers.filter(|&from| !layers.is_stop(from as usize));
                let earners = reward.on_states.iter().map(|(state, _)| *state).chain(movers);
                earners.for_each(|state| is_timeless[state as usize] = false);
            }
        }
        Ok(Self { is_timeless, ..layers })
    }

    /// What one step earns that the others may not.
    fn own_reward(&self, step: usize, name: &str) -> Option<&'a Reward> {
        self.original
            .steps
            .as_ref()
            .and(self.steps.each[step].rewards.iter().find(|own| own.name == name))
    }

    fn is_stop(&self, state: usize) -> bool {
        self.outlook.stops.get(state) == Some(&true)
            || self.outlook.ends_in_outcomes && self.original.is_absorbing(state)
    }

    fn next(&self, layer: usize) -> Option<usize> {
        if layer + 1 < self.count { Some(layer + 1) } else { self.after_last }
    }

    fn copy(&self, state: u32, layer: usize) -> u32 {
        if self.is_timeless[state as usize] { state } else { (layer * self.states) as u32 + state }
    }

    /// The use of each copy, and whether some run that is still followed has no step to take.
    fn search(&self, starts: &[usize]) -> Result<(Vec<Use>, bool)> {
        let (mut uses, mut passes_the_end) =
            (vec![Use::Unreached; self.count * self.states], false);
        let (mut queue, reporter) =
            (VecDeque::from_iter(starts.iter().map(|&start| (start, 0_u64))), Reporter::current());
        starts.iter().for_each(|&start| uses[start] = Use::End);
        while let Some((copy, moves)) = queue.pop_front() {
            let (state, layer) = (copy % self.states, copy / self.states);
            reporter.report(Phase::Exploring, layer, self.count)?;
            let step = step_in(self.steps, layer);
            if step.is_none() && self.is_paid_by_step(state) {
                return Err(past_the_end(self.steps));
            } else if self.is_stop(state)
                || self.outlook.horizon.is_some_and(|horizon| moves >= horizon)
            {
                continue;
            }
            let Some((step, next)) = step.zip(self.next(layer)) else {
                passes_the_end = true;
                continue;
            };
            let ends = self.steps.each[step].rows.columns(state);
            if ends.is_empty() && !self.original.is_absorbing(state) {
                return Err(self.no_row(state, step));
            }
            uses[copy] = Use::Passed;
            for to in ends.iter().copied().chain(ends.is_empty().then_some(state as u32)) {
                let to = self.copy(to, next) as usize;
                if uses[to] == Use::Unreached {
                    uses[to] = Use::End;
                    queue.push_back((to, moves + 1));
                }
            }
        }
        Ok((uses, passes_the_end))
    }

    /// Whether what a run is paid for arriving in a state depends on the step.
    fn is_paid_by_step(&self, state: usize) -> bool {
        let differs = |name: &&str| {
            (0..self.steps.each.len())
                .filter_map(|step| self.own_reward(step, name))
                .any(|own| !own.on_state(state).is_zero())
        };
        self.outlook.paid.iter().any(differs)
    }

    fn no_row(&self, state: usize, step: usize) -> Error {
        let (name, when) = (self.original.names.get(state), at_step(step, &self.steps.names));
        let reason = format!(
            "a run can be in {} {when}, where it has no moves, although it has some at other steps",
            Quoted(&name)
        );
        Error::unsuitable(
            reason,
            Remedy::edit("give it a row there, which is a move to itself if it stays"),
        )
    }

    /// A copy that no run reaches leads to a start, so that it is no outcome.
    fn model(&self, uses: &[Use], starts: &[usize]) -> Result<Model> {
        let (mut rows, only) = (Rows::empty(), |to: u32| [(to, UBig::ONE)]);
        for (copy, &own) in uses.iter().enumerate() {
            let (state, layer) = (copy % self.states, copy / self.states);
            match (own, step_in(self.steps, layer).zip(self.next(layer))) {
                (Use::Unreached, _) => {
                    rows.push(only(starts.first().map_or(0, |&start| start as u32)), UBig::ONE)
                }
                (Use::Passed, Some((step, next))) => match &self.steps.each[step].rows {
                    own if own.columns(state).is_empty() => {
                        rows.push(only(self.copy(state as u32, next)), UBig::ONE)
                    }
                    own => rows.push_moved(own, Some(state), |to| self.copy(to, next)),
                },
                _ => rows.push([], UBig::ZERO),
            }
        }
        let names = Names::Repeated(self.original.names.clone().into(), self.count);
        let mut model = Model::new(ScaledRows { rows, scales: None }, WeightKind::Counts, names);
        (model.parameters, model.original) =
            (self.original.parameters.clone(), Some(self.original.clone()));
        for name in BTreeSet::from_iter(self.outlook.earned.iter().chain(&self.outlook.paid)) {
            model.rewards.push(self.reward(self.original.reward(name)?, uses, &model.rows));
        }
        Ok(model)
    }

    fn reward(&self, shared: &Reward, uses: &[Use], rows: &Rows) -> Reward {
        let (mut on_states, mut on_moves, mut on_repeats) = (Vec::new(), Vec::new(), Vec::new());
        for layer in 0..self.count {
            let first = (layer * self.states) as u32;
            let own =
                step_in(self.steps, layer).and_then(|step| self.own_reward(step, &shared.name));
            let ends = |from: u32, to: u32| {
                let ends = (first + from, self.copy(to, self.next(layer)?));
                (uses[ends.0 as usize] == Use::Passed)
                    .then(|| rows.find(ends.0 as usize, ends.1 as usize))?
                    .map(|_| ends)
            };
            for part in [Some(shared), own].into_iter().flatten() {
                let reached = part
                    .on_states
                    .iter()
                    .filter(|(state, _)| uses[(first + state) as usize] != Use::Unreached);
                on_states.extend(reached.map(|(state, amount)| (first + state, amount.clone())));
                let single = part
                    .on_moves
                    .iter()
                    .filter(|(from, to, _)| part.repeats(*from as usize, *to as usize).is_empty());
                on_moves
                    .extend(single.filter_map(|(from, to, amount)| {
                        Some((ends(*from, *to)?, amount.clone()))
                    }));
                let repeats = part.on_repeats.iter().filter_map(|own| {
                    ends(own.from, own.to).map(|(from, to)| Repeat { from, to, ..own.clone() })
                });
                on_repeats.extend(repeats);
            }
        }
        let mut reward = Reward::named(&shared.name);
        reward.set_on_repeats(on_repeats);
        reward.add_on_states(on_states);
        reward.add_on_moves(on_moves);
        reward
    }

    /// Refuses if a run can be kept for ever in states that are not absorbing at every step.
    fn check_outcomes(&self, timeline: &Model, uses: &[Use]) -> Result<()> {
        let classes = timeline.classes();
        let mut firsts =
            (0..classes.outcomes.len()).map(|outcome| classes.outcome(outcome)[0] as usize);
        let Some(copy) = firsts.find(|&copy| uses[copy] == Use::Passed) else { return Ok(()) };
        let reason = format!(
            "a run can stay among some states for ever, such as {}, and in a chain that changes with time an outcome must be absorbing at every step",
            Quoted(&timeline.names.get(copy))
        );
        Err(Error::unsuitable(
            reason,
            Remedy::using(Setting::open("target", "STATE"), "with a question that takes one"),
        ))
    }
}
