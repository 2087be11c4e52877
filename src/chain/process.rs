//! [`Process`]: a Markov decision process, and the chains that policies make of it.

use std::fmt::{self, Debug};
use std::hash::Hash;
use std::sync::Arc;

use dashu_int::UBig;

use super::builder::Builder;
use super::changing::check_size;
use super::choices::Choices;
use super::definition::{Chain, Named, StateType};
use super::explore::{Explorer, Successors};
use super::model::Model;
use super::names::Names;
use super::parametric::sealed;
use super::process_builder::choices_with_rates;
use super::reward::lines_of;
use super::state::State;
use super::weight::WeightKind;
use crate::message::quoting::{Quoted, list};
use crate::{Error, Remedy, Result};

/// A Markov decision process: in each state a player picks an *action*, and chance then picks one of that
/// action's moves. A process that exists is valid, and cloning one is cheap.
///
/// ```
/// let mut builder = absorb::Builder::new();
/// let [go, won, lost] = ["go", "won", "lost"].map(|name| builder.state(name));
/// builder.add_action(go, "safe")?.add_move(go, won, 1)?.add_move(go, lost, 1)?;
/// builder.add_action(go, "bold")?.add_move(go, won, 2)?.add_move(go, go, 1)?.add_move(go, lost, 1)?;
/// let game = builder.finish_process()?;
///
/// let best = game.maximize().target(["won"]).from("go")?;
/// assert_eq!((best.value().to_string(), best.action()), ("2/3".into(), Some("bold")));
/// let safe = game.under([("go", "safe")])?;
/// assert_eq!(safe.reach(["won"]).from("go")?.probability().to_string(), "1/2");
/// # Ok::<(), absorb::Error>(())
/// ```
pub struct Process<S = Named> {
    /// Its model has choices, so it is never given out.
    pub(crate) chain: Chain<S>,
}

impl Builder {
    /// The decision process, with its states in the order that they were added.
    ///
    /// # Errors
    /// If an action has no moves or its probabilities do not sum to 1, or if there are rates or parameters.
    pub fn finish_process(mut self) -> Result<Process> {
        let names = Names::Listed(std::mem::take(&mut self.names));
        Ok(Process {
            chain: Chain::from_model(self.finish_choices(names, &|state| state.to_string())?),
        })
    }
}

impl<S: Hash + Eq + Debug> Explorer<S> {
    /// [`Self::explore`] for a decision process. The rule names each action before it adds that action's moves.
    ///
    /// ```
    /// // A die may be rolled up to three times, and the last roll counts.
    /// let game = absorb::Explorer::new([(3, 0)]).explore_process(|&(rolls, face), moves| {
    ///     if face > 0 {
    ///         moves.action("keep").add((0, 0), 1).reward("points", face);
    ///     }
    ///     for face in (1..=6).filter(|_| rolls > 0) {
    ///         moves.action("roll").add((rolls - 1, face), 1);
    ///     }
    /// })?;
    /// assert_eq!(game.maximize().reward("points").from_start()?.value().to_string(), "14/3");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Chain::explore`] and of [`Builder::finish_process`].
    pub fn explore_process(
        mut self,
        rule: impl FnMut(&S, &mut Successors<S>),
    ) -> Result<Process<S>> {
        self.builder.choice_list();
        Ok(Process { chain: self.follow(rule)? })
    }
}

impl Process {
    /// A chain becomes a process whose states have one action each, named `0`.
    pub(crate) fn of(chain: Chain) -> Result<Self> {
        let model = &*chain.model;
        model.check_numbers("a decision process")?;
        model.check_unchanging("a decision process")?;
        if model.choices.is_some() {
            return Ok(Self { chain });
        } else if model.has_rates() {
            return Err(choices_with_rates());
        }
        let (mut builder, rewards) =
            (Builder::of(WeightKind::Probabilities), Vec::from_iter(&model.rewards));
        rewards.iter().for_each(|reward| _ = builder.declare_reward(&reward.name));
        for from in 0..model.len() {
            let row = builder.choice_list().row(from, "0");
            for (to, chance) in model.chances(from) {
                for (share, amounts) in lines_of(&rewards, from, to) {
                    builder.push_formula(row, to, share * &chance);
                    amounts
                        .into_iter()
                        .enumerate()
                        .for_each(|(reward, amount)| builder.earn(reward, amount));
                }
            }
        }
        let process = builder.finish_choices(model.names.clone(), &|state| state.to_string())?;
        Ok(Self { chain: Chain::from_model(with_attachments(process, model)) })
    }
}

impl<S: StateType> Process<S> {
    pub(crate) fn choices(&self) -> &Choices {
        self.chain.model.choices.as_ref().expect("a process has choices")
    }

    /// The names of a state's actions. An absorbing state may have none.
    ///
    /// # Errors
    /// If the process has no such state.
    pub fn actions(&self, state: impl State<S>) -> Result<Vec<&str>> {
        let choices = self.choices();
        Ok(choices
            .of(self.chain.position(state)?)
            .filter_map(|choice| choices.actions.get(choice))
            .collect())
    }

    /// The chain in which each of some states takes the named action. It keeps the start, the labels and the rewards.
    ///
    /// # Errors
    /// If a state has no such action, or has several actions and is not given just one.
    pub fn under(
        &self,
        policy: impl IntoIterator<Item = (impl State<S>, impl AsRef<str>)>,
    ) -> Result<Chain<S>> {
        let mut taken = vec![None; self.chain.state_count()];
        for (state, action) in policy {
            self.take(&mut taken, self.chain.position(state)?, action.as_ref())?;
        }
        self.under_choices(&self.completed(&taken)?)
    }

    /// Notes that a state takes the named action.
    pub(crate) fn take(
        &self,
        taken: &mut [Option<usize>],
        state: usize,
        action: &str,
    ) -> Result<()> {
        let (choices, name) = (self.choices(), || self.chain.name_at(state));
        let choice = match choices.named(state, action) {
            None if action.is_empty() && choices.of(state).len() == 1 => return Ok(()),
            None => {
                return Err(self.lacking(
                    state,
                    format!("{} has no action {}", Quoted(&name()), Quoted(action)),
                ));
            }
            Some(choice) => choice,
        };
        if taken[state].replace(choice).is_some_and(|earlier| earlier != choice) {
            let reason = format!("the policy gives {} two actions", Quoted(&name()));
            return Err(Error::unsuitable(reason, Remedy::edit("keep one")));
        }
        Ok(())
    }

    /// Each state's choice, if every state that has several was given one.
    pub(crate) fn completed(&self, taken: &[Option<usize>]) -> Result<Vec<u32>> {
        if let Some(state) = self.choices().deciding().find(|&state| taken[state].is_none()) {
            let reason =
                format!("the policy has no action for {}", Quoted(&self.chain.name_at(state)));
            return Err(self.lacking(state, reason));
        }
        Ok((0..taken.len())
            .map(|state| taken[state].unwrap_or(self.choices().of(state).start) as u32)
            .collect())
    }

    pub(crate) fn under_choices(&self, taken: &[u32]) -> Result<Chain<S>> {
        self.mixing(&|state| taken[state] as usize..taken[state] as usize + 1)
    }

    /// [`Self::under`] for a policy under a horizon, whose items also have the number of steps that are left, from 1.
    /// The chain changes with time, and starts with the most steps left.
    ///
    /// # Errors
    /// Those of [`Self::under`] for each number of steps.
    pub fn under_horizon(
        &self,
        policy: impl IntoIterator<Item = (impl State<S>, impl AsRef<str>, u64)>,
    ) -> Result<Chain<S>> {
        let mut steps = Vec::new();
        for (state, action, steps_left) in policy {
            self.take_with(&mut steps, steps_left, self.chain.position(state)?, action.as_ref())?;
        }
        self.under_all(&steps)
    }

    /// [`Self::take`] for one of some lists, which go by the steps that are left.
    pub(crate) fn take_with(
        &self,
        steps: &mut Vec<Vec<Option<usize>>>,
        steps_left: u64,
        state: usize,
        action: &str,
    ) -> Result<()> {
        check_size(steps_left, self.chain.state_count())?;
        let none_left = || {
            Error::unsuitable(
                "no action is taken with 0 steps left",
                Remedy::edit("count them from 1"),
            )
        };
        let number = (steps_left as usize).checked_sub(1).ok_or_else(none_left)?;
        steps.resize_with(steps.len().max(number + 1), || vec![None; self.chain.state_count()]);
        self.take(&mut steps[number], state, action)
    }

    pub(crate) fn under_all(&self, steps: &[Vec<Option<usize>>]) -> Result<Chain<S>> {
        let completed = |(number, taken): (usize, &Vec<_>)| {
            self.completed(taken)
                .map(Some)
                .map_err(|error| error.within(format!("with {} steps left", number + 1)))
        };
        self.under_steps(
            steps.iter().enumerate().rev().map(completed).collect::<Result<Vec<_>>>()?.into_iter(),
        )
    }

    fn lacking(&self, state: usize, reason: String) -> Error {
        let choices = self.choices();
        let known =
            Vec::from_iter(choices.of(state).filter_map(|choice| choices.actions.get(choice)));
        let advice = if known.is_empty() {
            "leave the state out".into()
        } else {
            format!("choose from {}", list(&known))
        };
        Error::unsuitable(reason, Remedy::edit(advice))
    }

    /// The chain in which each state picks one of its actions at random, all with the same chance.
    ///
    /// # Errors
    /// If the chain would be past a limit.
    pub fn uniform(&self) -> Result<Chain<S>> {
        self.mixing(&|state| self.choices().of(state))
    }

    /// The chain that changes with time, in which each state takes the choice that it has with so many steps left. Those
    /// of the first step come first, and a step without a list takes the same choices as the one before.
    pub(crate) fn under_steps(
        &self,
        taken: impl ExactSizeIterator<Item = Option<Vec<u32>>>,
    ) -> Result<Chain<S>> {
        let (own, mut each) = (&self.chain.model, Vec::<Arc<Model>>::new());
        check_size(taken.len() as u64, own.len() + self.choices().weights().len())?;
        for taken in taken {
            let Some(taken) = taken else {
                each.extend(each.last().cloned());
                continue;
            };
            let choice = |state: usize| taken[state] as usize..taken[state] as usize + 1;
            each.push(mixture(own, self.choices(), Names::Numbered(own.len()), &choice)?.into());
        }
        let names = (1..=each.len()).rev().map(|left| format!("steps_left={left}")).collect();
        let model = with_attachments(Model::changing(own.names.clone(), each, names)?, own);
        Ok(Chain { model: model.into(), values: self.chain.values.clone() })
    }

    /// The chain in which each state takes some of its choices equally often.
    pub(crate) fn mixing(
        &self,
        taken: &dyn Fn(usize) -> std::ops::Range<usize>,
    ) -> Result<Chain<S>> {
        let own = &self.chain.model;
        let model = with_attachments(mixture(own, self.choices(), own.names.clone(), taken)?, own);
        Ok(Chain { model: model.into(), values: self.chain.values.clone() })
    }
}

fn mixture(
    model: &Model,
    choices: &Choices,
    names: Names,
    taken: &dyn Fn(usize) -> std::ops::Range<usize>,
) -> Result<Model> {
    let has_counts = model.has_counts() && (0..model.len()).all(|state| taken(state).len() == 1);
    let mut builder =
        Builder::of(if has_counts { WeightKind::Counts } else { WeightKind::Probabilities });
    model.rewards.iter().for_each(|reward| _ = builder.declare_reward(&reward.name));
    for state in 0..model.len() {
        for choice in taken(state) {
            let unit =
                if has_counts { UBig::ONE } else { choices.total(choice) * taken(state).len() };
            for given in choices.given_moves(choice) {
                builder.edges.push_fraction(state, given.to, given.weight.clone(), unit.clone());
                for (number, reward) in model.rewards.iter().enumerate() {
                    builder.earn(number, choices.amount(&reward.name, &given));
                }
            }
        }
    }
    builder.finish_named(names)
}

/// A model with all that another of the same states and rewards has attached to its states.
fn with_attachments(mut model: Model, other: &Model) -> Model {
    for (reward, own) in model.rewards.iter_mut().zip(&other.rewards) {
        reward.on_states.clone_from(&own.on_states);
    }
    (model.start, model.labels) = (other.start.clone(), other.labels.clone());
    (model.symbols, model.notes) = (other.symbols.clone(), other.notes.clone());
    model
}

impl<S> sealed::Inner<S> for Process<S> {
    fn inner(&self) -> &Chain<S> {
        &self.chain
    }
}

impl<S> Clone for Process<S> {
    fn clone(&self) -> Self {
        Self { chain: self.chain.clone() }
    }
}

/// Each state with its actions: `{"go": ["safe", "bold"], "won": []}`.
impl<S: StateType> Debug for Process<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let choices = self.choices();
        let actions = |state| {
            Vec::from_iter(choices.of(state).filter_map(|choice| choices.actions.get(choice)))
        };
        formatter
            .debug_map()
            .entries(self.chain.states().zip((0..choices.state_count()).map(actions)))
            .finish()
    }
}
