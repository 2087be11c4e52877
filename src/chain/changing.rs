//! Chains that change with time: a model of the same states for each step.

use std::sync::Arc;

use dashu_int::UBig;

use super::definition::{Chain, StateType};
use super::edges::ScaledRows;
use super::model::{Model, ParameterValues, Template};
use super::model::{Steps, Then};
use super::names::{NameTable, Names};
use super::parametric::Parametric;
use super::reward::{Repeat, Reward};
use crate::graph::rows::Rows;
use crate::message::quoting::printable;
use crate::number::formula::Formula;
use crate::number::naturals::Naturals;
use crate::number::sums::add_up;
use crate::{Action, Error, Remedy, Result};

/// The most moves in all the steps of a chain together.
const MAX_MOVES: usize = 200_000_000;

impl Steps {
    /// There is at least one step.
    pub(crate) fn new(each: Vec<Arc<Model>>, names: Vec<String>, then: Option<Then>) -> Self {
        Self { pattern: union_of(&each), each, names, then, values: Vec::new() }
    }
}

/// Such as "at step 3 (age=72)".
pub(crate) fn at_step(step: usize, names: &[String]) -> String {
    let name = names.get(step).filter(|name| !name.is_empty());
    format!(
        "at step {}{}",
        step + 1,
        name.map_or(String::new(), |name| format!(" ({})", printable(name)))
    )
}

pub(crate) fn check_size(steps: u64, moves_each: usize) -> Result<()> {
    if steps.saturating_mul(moves_each as u64) <= MAX_MOVES as u64 {
        return Ok(());
    }
    let estimate =
        format!("{steps} steps would have over the limit of {MAX_MOVES} states and moves in all");
    Err(Error::too_large(estimate, [Remedy::edit("take fewer steps")]))
}

impl Model {
    /// A chain with some `names` for its states, from steps that number them alike. What a state earns at
    /// every step becomes the chain's own.
    pub(crate) fn changing(
        names: Names,
        mut each: Vec<Arc<Self>>,
        step_names: Vec<String>,
    ) -> Result<Self> {
        let first = each.first().cloned().ok_or_else(|| {
            Error::unsuitable("there are no steps", Remedy::edit("give at least one"))
        })?;
        let mut rewards = Vec::<Reward>::new();
        for (step, own) in each.iter().enumerate() {
            own.check_as_a_step().map_err(|error| error.within(at_step(step, &step_names)))?;
            for reward in &own.rewards {
                if rewards.iter().all(|known| known.name != reward.name) {
                    rewards.push(Reward::named(&reward.name));
                }
            }
        }
        for (reward, shared) in first.rewards.iter().zip(&mut rewards) {
            let is_steady = |(state, amount): &&(u32, Formula)| {
                each.iter().all(|own| {
                    own.reward(&reward.name)
                        .is_ok_and(|own| own.on_state(*state as usize) == *amount)
                })
            };
            let steady = Vec::from_iter(reward.on_states.iter().filter(is_steady).cloned());
            for own in each.iter_mut().filter(|_| !steady.is_empty()) {
                let amounts = &mut Arc::make_mut(own).reward_mut(&reward.name).on_states;
                amounts.retain(|(state, _)| {
                    steady.binary_search_by_key(state, |(state, _)| *state).is_err()
                });
            }
            shared.on_states = steady;
        }
        let mut model = Self::of_steps(names, Steps::new(each, step_names, None));
        model.rewards = rewards;
        Ok(model)
    }

    pub(crate) fn of_steps(names: Names, steps: Steps) -> Self {
        let mut model = Self::new(steps.each[0].scaled_rows(), steps.each[0].kind, names);
        model.steps = Some(steps.into());
        model
    }

    /// [`Self::changing`] for steps that each have their own states, which are matched by name.
    pub(crate) fn of_named_steps(steps: &[&Self], step_names: Vec<String>) -> Result<Self> {
        let mut names = NameTable::default();
        let places = |step: &&Self| {
            Vec::from_iter((0..step.len()).map(|state| names.intern(&step.names.get(state)) as u32))
        };
        let places = Vec::from_iter(steps.iter().map(places));
        let each = steps
            .iter()
            .zip(&places)
            .map(|(step, places)| Arc::new(step.renumbered(places, names.len())))
            .collect();
        let mut model = Self::changing(Names::Listed(names), each, step_names)?;
        for (step, places) in steps.iter().zip(&places) {
            step.check_as_a_step()?;
            if model.start.is_empty() {
                model.start = add_up(
                    step.start
                        .iter()
                        .map(|(state, share)| (places[*state as usize], share.clone())),
                );
            }
            for (label, states) in &step.labels {
                model.add_to_label(label, states.iter().map(|&state| places[state as usize]));
            }
        }
        Ok(model)
    }

    pub(super) fn check_as_a_step(&self) -> Result<()> {
        if self.has_rates() {
            let reason =
                "a chain that changes with time moves in steps, and these weights are rates";
            return Err(Error::unsuitable(reason, Remedy::edit("give the chances of one step")));
        } else if self.choices.is_some() {
            return Err(Error::unsuitable(
                "a decision process cannot change with time",
                Remedy::edit("put the time into its states"),
            ));
        }
        self.check_unchanging("one step")
    }

    /// Its moves and rewards among so many states, of which its state `s` is `places[s]`.
    fn renumbered(&self, places: &[u32], states: usize) -> Self {
        let (mut own, place) = (vec![None; states], |state: u32| places[state as usize]);
        places.iter().enumerate().for_each(|(state, &place)| own[place as usize] = Some(state));
        let (mut rows, mut scales) = (Rows::empty(), Naturals::default());
        for state in own {
            rows.push_moved(&self.rows, state, place);
            scales.push(state.map_or(UBig::ONE, |state| self.scale(state)));
        }
        let mut model = Self::new(
            ScaledRows { rows, scales: Some(scales) },
            self.kind,
            Names::Numbered(states),
        );
        for Reward { name, on_states, on_moves, on_repeats } in &self.rewards {
            let reward = model.reward_mut(name);
            reward.add_on_states(
                on_states.iter().map(|(state, amount)| (place(*state), amount.clone())),
            );
            reward.add_on_moves(
                on_moves
                    .iter()
                    .map(|(from, to, amount)| ((place(*from), place(*to)), amount.clone())),
            );
            reward.on_repeats.extend(on_repeats.iter().map(|own| Repeat {
                from: place(own.from),
                to: place(own.to),
                ..own.clone()
            }));
            reward.on_repeats.sort_by_key(|own| (own.from, own.to));
        }
        model.list_parameters();
        model
    }

    /// Refuses a chain that changes with time, for something that needs fixed rows.
    pub(crate) fn check_unchanging(&self, subject: &str) -> Result<()> {
        let reason =
            || format!("this chain changes with time, and {subject} needs one that does not");
        self.steps.as_ref().map_or(Ok(()), |_| {
            Err(Error::unsuitable(reason(), Remedy::edit("give it the rows of just one step")))
        })
    }

    pub(crate) fn set_then(&mut self, then: Option<Then>) -> Result<()> {
        match &mut self.steps {
            Some(steps) => Arc::make_mut(steps).then = then,
            None if then.is_some() => {
                return Err(Error::unsuitable(
                    "this chain does not change with time, so it has no last step",
                    Action::Omit("then"),
                ));
            }
            None => {}
        }
        Ok(())
    }

    /// The model that has the rows of a step, which is this one unless it changes with time.
    pub(crate) fn rows_at(&self, step: Option<usize>) -> &Self {
        self.steps.as_ref().zip(step).map_or(self, |(steps, step)| &steps.each[step])
    }

    /// One step as a chain of its own, with all that it earns.
    pub(crate) fn step(&self, number: usize) -> Self {
        let own = self.rows_at(Some(number));
        let mut step = own.clone();
        (step.names, step.start, step.labels) =
            (self.names.clone(), self.start.clone(), self.labels.clone());
        for Reward { name, on_states, on_moves, .. } in &self.rewards {
            let moves = on_moves
                .iter()
                .filter(|(from, to, _)| own.rows.find(*from as usize, *to as usize).is_some());
            step.reward_mut(name).add_on_states(on_states.iter().cloned());
            step.reward_mut(name)
                .add_on_moves(moves.map(|(from, to, amount)| ((*from, *to), amount.clone())));
        }
        step.parameters = self.parameters.clone();
        step
    }
}

fn union_of(steps: &[Arc<Model>]) -> Rows {
    let (states, mut union) = (steps[0].len(), Rows::empty());
    let (mut latest_source, mut row) = (vec![usize::MAX; states], Vec::new());
    for from in 0..states {
        let ends = steps.iter().flat_map(|step| step.rows.columns(from));
        row.extend(
            ends.filter(|&&to| std::mem::replace(&mut latest_source[to as usize], from) != from),
        );
        row.sort_unstable();
        let total = row.len().into();
        union.push(row.drain(..).map(|to: u32| (to, UBig::ONE)), total);
    }
    union
}

impl Chain {
    /// A chain that changes with time: its first move is one of the first chain, and so on. States are matched by name.
    ///
    /// ```
    /// use absorb::{Chain, Then};
    ///
    /// let year = |deaths| Chain::from_edges([("alive", "alive", 10 - deaths), ("alive", "dead", deaths)]);
    /// let ageing = Chain::from_steps(&[year(1)?, year(2)?, year(5)?])?;
    /// assert_eq!(ageing.step(3).from("alive")?.get("alive")?.to_string(), "9/25");
    /// assert_eq!(ageing.then(Then::Last)?.absorption().from("alive")?.steps().to_string(), "167/50");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// The methods that list a chain's moves give those of its first step. Its classes are those of all the steps together.
    ///
    /// # Errors
    /// If there is no step, or one has rates or changes with time itself.
    pub fn from_steps(steps: &[Self]) -> Result<Self> {
        Model::of_named_steps(&Vec::from_iter(steps.iter().map(|step| &*step.model)), Vec::new())
            .map(Self::from_model)
    }
}

impl<S: StateType> Chain<S> {
    /// Says what follows the last step. Without this, a question that looks past it is refused.
    ///
    /// # Errors
    /// If the chain does not change with time.
    pub fn then(mut self, then: Then) -> Result<Self> {
        self.model_mut().set_then(Some(then))?;
        if let Some(template) = &mut self.model_mut().template {
            Arc::make_mut(&mut Arc::make_mut(template).model).set_then(Some(then))?;
        }
        Ok(self)
    }
}

impl Parametric {
    /// [`Chain::from_steps`] for steps that may have parameters.
    ///
    /// If two steps give one parameter different values, each step has its values put in for good.
    pub fn from_steps(steps: &[Self]) -> Result<Self> {
        let (templates, mut values) =
            (Vec::from_iter(steps.iter().map(Self::template)), ParameterValues::new());
        let mut given = templates.iter().flat_map(|template| &template.values);
        let differ = given.any(|(name, value)| {
            values.insert(name.clone(), value.clone()).is_some_and(|other| other != *value)
        });
        let models = Vec::from_iter(
            templates
                .iter()
                .zip(steps)
                .map(|(own, step)| if differ { &*step.chain.model } else { &*own.model }),
        );
        Self::of(Template::new(
            Model::of_named_steps(&models, Vec::new())?,
            if differ { ParameterValues::new() } else { values },
        ))
    }

    /// See [`Chain::then`].
    pub fn then(self, then: Then) -> Result<Self> {
        Ok(Self { chain: self.chain.then(then)? })
    }

    /// Each step as a chain of its own. A chain that does not change with time has none.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = Self> {
        let model = &self.chain.model;
        (0..model.steps.as_ref().map_or(0, |steps| steps.each.len()))
            .map(|step| Self { chain: Chain::from_model(model.step(step)) })
    }
}
