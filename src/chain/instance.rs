//! Putting values in for a model's parameters, and checking what results.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use num_traits::{One, Zero};

use super::builder::{Builder, invalid_weight};
use super::changing::at_step;
use super::edges::ScaledRows;
use super::model::Steps;
use super::model::{Model, ParameterValues, Template};
use super::names::{Names, nearest};
use super::reward::{Repeat, Reward};
use super::weight::WeightKind;
use crate::graph::rows::Rows;
use crate::message::quoting::{Quoted, list};
use crate::number::formula::{Formula, Variables};
use crate::{Action, Error, Remedy, Result};

/// The most parameters without a value. A term has an exponent for each.
const MAX_FREE_PARAMETERS: usize = 1000;

impl Template {
    pub(crate) fn new(mut model: Model, values: ParameterValues) -> Self {
        model.list_parameters();
        Self { model: model.into(), values }
    }

    /// Refuses a name that is no parameter here.
    pub(crate) fn check_name(&self, name: &str) -> Result<()> {
        let known = &self.model.parameters;
        if known.binary_search_by(|own| (**own).cmp(name)).is_ok() {
            return Ok(());
        }
        let advice = match nearest(name, known.iter().map(|own| &**own)) {
            _ if known.is_empty() => "leave it out, since the chain has none".into(),
            Some(other) => format!("did you mean {}?", Quoted(&other)),
            None => format!("choose from {}", list(known)),
        };
        Err(Error::unsuitable(
            format!("there is no parameter {}", Quoted(name)),
            Remedy::edit(advice),
        ))
    }

    /// The model at the values. It is one of numbers if every parameter has one.
    pub(crate) fn into_instance(self) -> Result<Arc<Model>> {
        let Self { model: given, values } = &self;
        if !given.has_parameters() && !given.rows.has_formulas() {
            return Ok(self.model);
        }
        let free = given.parameters.iter().filter(|name| !values.contains_key(&***name));
        let mut substitution = Substitution::new(values, free.cloned().collect(), &given.names);
        if substitution.free.len() > MAX_FREE_PARAMETERS {
            let count = substitution.free.len();
            return Err(Error::too_large(
                format!("{count} parameters have no value, and the limit is {MAX_FREE_PARAMETERS}"),
                [Action::SetValues(Vec::new()).into()],
            ));
        }
        let mut model = match &given.steps {
            Some(steps) => substitution.steps(steps)?,
            None => substitution.moves(given, given.names.clone())?,
        };
        model.rewards = substitution.rewards(given, &model)?;

        (model.start, model.labels) = (given.start.clone(), given.labels.clone());
        (model.symbols, model.notes) = (given.symbols.clone(), given.notes.clone());
        (model.parameters, model.choices) = (substitution.free, given.choices.clone());
        model.template = given.has_parameters().then(|| Arc::new(self));
        Ok(model.into())
    }
}

impl Model {
    /// The names that a schedule gave a number at each step.
    pub(super) fn scheduled(&self) -> impl Iterator<Item = &str> {
        let first = self.steps.iter().filter_map(|steps| steps.values.first());
        first.flat_map(|values| values.keys()).map(String::as_str)
    }

    /// Adds to a reward. Amounts that use a scheduled name go to the steps, each with its own values.
    pub(super) fn add_amounts(&mut self, added: Reward) -> Result<()> {
        let (scheduled, free): (BTreeSet<Box<str>>, _) =
            (added.formulas().flat_map(Formula::parameters))
                .map(Box::from)
                .partition(|name| self.scheduled().any(|own| own == &**name));
        self.reward_mut(&added.name);
        let Some(steps) = self.steps.as_mut().filter(|_| !scheduled.is_empty()) else {
            self.reward_mut(&added.name).add(added);
            return Ok(());
        };
        let (Steps { each, values, names, .. }, free) =
            (Arc::make_mut(steps), Variables::from_iter(free));
        for (number, (step, values)) in each.iter_mut().zip(&*values).enumerate() {
            let own = Substitution::new(values, free.clone(), &self.names).reward(&added, step);
            let (own, step) =
                (own.map_err(|error| error.within(at_step(number, names)))?, Arc::make_mut(step));
            step.reward_mut(&added.name).add(own);
            step.list_parameters();
        }
        Ok(())
    }

    /// Refuses a call of `min` or `max` whose arguments have no values, since the answer would be no formula.
    pub(crate) fn check_no_extremes(&self) -> Result<()> {
        let weights = (0..self.len()).flat_map(|state| self.rows.row_as::<Formula>(state));
        let amounts = self.rewards.iter().flat_map(Reward::formulas).cloned();
        let mut formulas = weights.map(|(_, weight)| weight).chain(amounts);
        let Some(formula) = formulas.find(Formula::has_extremes) else { return Ok(()) };
        let mut names = BTreeSet::new();
        for call in formula.variables().filter(|name| name.ends_with(')')) {
            names.extend(Formula::variable(call).parameters().map(String::from));
        }
        let names = Vec::from_iter(names);
        let reason =
            format!("min and max need numbers, and there is no value for {}", list(&names));
        Err(Error::unsuitable(reason, Action::SetValues(names)))
    }
}

pub(super) struct Substitution<'a> {
    /// Of the states, which the steps of a chain do not have.
    names: &'a Names,
    values: &'a ParameterValues,
    free: Variables,
    /// By address, with the formula itself to keep that in use. A large chain has few distinct weights.
    done: HashMap<usize, [Formula; 2]>,
}

impl<'a> Substitution<'a> {
    /// The formulas are numbered by the parameters that stay `free`.
    pub(super) fn new(values: &'a ParameterValues, free: Variables, names: &'a Names) -> Self {
        Self { names, values, free, done: HashMap::default() }
    }

    /// The moves and rewards of one step.
    pub(super) fn step(&mut self, given: &Model) -> Result<Model> {
        let mut step = self.moves(given, Names::Numbered(given.len()))?;
        step.rewards = self.rewards(given, &step)?;
        step.list_parameters();
        Ok(step)
    }

    fn steps(&mut self, given: &Steps) -> Result<Model> {
        let step = |(step, own): (usize, &Arc<Model>)| {
            self.step(own).map(Arc::new).map_err(|error| error.within(at_step(step, &given.names)))
        };
        let each = given.each.iter().enumerate().map(step).collect::<Result<_>>()?;
        Ok(Model::of_steps(self.names.clone(), Steps::new(each, given.names.clone(), given.then)))
    }

    fn rewards(&mut self, given: &Model, instance: &Model) -> Result<Vec<Reward>> {
        given.rewards.iter().map(|reward| self.reward(reward, instance)).collect()
    }

    fn of(&mut self, formula: &Formula) -> Formula {
        let Some(address) = formula.address() else { return formula.clone() };
        let substitute = || match formula.at_values(&|name| self.values.get(name)) {
            own if own.has_extremes() => own,
            own => own.numbered_by(&self.free),
        };
        self.done.entry(address).or_insert_with(|| [formula.clone(), substitute()])[1].clone()
    }

    /// A row's weights that are not 0.
    fn row(&mut self, given: &Model, from: usize) -> Result<Vec<(u32, Formula)>> {
        let mut row = Vec::new();
        for (to, formula) in given.given_weights(from) {
            let weight = self.of(&formula);
            if weight.is_negative() || weight.flaw().is_some() {
                let [from, to] = [from, to].map(|state| self.names.get(state));
                let (from, to, formula, weight) =
                    (Quoted(&from), Quoted(&to), formula.brief(), weight.brief());
                return Err(Error::unsuitable(
                    format!(
                        "from {from} to {to}, the weight {formula} is {weight} at these values"
                    ),
                    Remedy::edit("choose values that make it 0 or more"),
                ));
            }
            row.extend((!weight.is_zero()).then_some((to as u32, weight)));
        }
        Ok(row)
    }

    fn moves(&mut self, given: &Model, names: Names) -> Result<Model> {
        if self.free.is_empty() || !given.rows.has_formulas() {
            // Counts that turn out not to be whole are probabilities, as they would be in a file.
            let mut builder =
                if given.has_counts() { Builder::new() } else { Builder::of(given.kind) };
            for from in 0..given.len() {
                for (to, weight) in self.row(given, from)? {
                    builder.push_formula(from, to as usize, weight);
                }
            }
            let model = builder
                .assemble(&mut { names }, |_, _, _| given.has_counts() && given.divides_rows);
            return model.map_err(|fault| fault.into_error(|state| self.names.get(state).into()));
        }
        let mut rows = Rows::empty();
        for from in 0..given.len() {
            let (row, total) = (self.row(given, from)?, self.of(&given.rows.total_as(from)));
            let exit = row.iter().map(|(to, _)| *to as usize).find(|&to| to != from);
            if given.kind == WeightKind::Probabilities && !row.is_empty() && !total.is_one() {
                return Err(Error::RowSum {
                    state: self.names.get(from).into(),
                    sum: total.brief(),
                });
            }
            rows.push_as(row, total);
            let leaving: Formula = rows.leaving_as(from);
            if let Some(to) = exit.filter(|_| leaving.is_zero() || leaving.is_negative()) {
                return Err(invalid_weight(self.names.get(from), self.names.get(to)));
            }
        }
        let mut model = Model::new(ScaledRows { rows, scales: None }, given.kind, names);
        model.divides_rows = given.divides_rows;
        Ok(model)
    }

    /// A move whose weight has become 0 earns nothing.
    fn reward(&mut self, reward: &Reward, instance: &Model) -> Result<Reward> {
        let names = self.names;
        let name = |state: u32| Quoted(&names.get(state as usize)).to_string();
        let mut amount = |formula: &Formula, from: u32| match self.of(formula) {
            amount if amount.flaw().is_none() => Ok(amount),
            _ => Err(Error::unsuitable(
                format!(
                    "from {}, the amount {} of the reward {} is undefined at these values",
                    name(from),
                    formula.brief(),
                    Quoted(&reward.name)
                ),
                Remedy::edit("choose values that do not divide by zero"),
            )),
        };
        let exists =
            |from: u32, to: u32| instance.pattern().find(from as usize, to as usize).is_some();
        let (mut on_states, mut on_moves, mut on_repeats) = (Vec::new(), Vec::new(), Vec::new());
        for (state, formula) in &reward.on_states {
            on_states.push((*state, amount(formula, *state)?));
        }
        for &(from, to, ref formula) in &reward.on_moves {
            if exists(from, to) && reward.repeats(from as usize, to as usize).is_empty() {
                on_moves.push(((from, to), amount(formula, from)?));
            }
        }
        for repeat in reward.on_repeats.iter().filter(|repeat| exists(repeat.from, repeat.to)) {
            let (from, to, share) = (repeat.from, repeat.to, amount(&repeat.share, repeat.from)?);
            if share.is_negative() {
                return Err(invalid_weight(names.get(from as usize), names.get(to as usize)));
            } else if !share.is_zero() {
                on_repeats.push(Repeat { from, to, share, amount: amount(&repeat.amount, from)? });
            }
        }
        let mut reward = Reward::named(&reward.name);
        reward.add_on_states(on_states);
        reward.add_on_moves(on_moves);
        reward.set_on_repeats(on_repeats);
        Ok(reward)
    }
}
