//! How a [`Builder`] comes to hold actions, and turns into a decision process.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;

use super::builder::Builder;
use super::choice_list::ChoiceList;
use super::choices::Choices;
use super::edges::Edges;
use super::model::Model;
use super::names::{ActionNames, Names};
use super::reward::Reward;
use super::state_id::StateId;
use super::weight::WeightKind;
use crate::message::quoting::{Quoted, list};
use crate::number::formula::Formula;
use crate::{Action, Error, Remedy, Result};

pub(super) fn choices_with_rates() -> Error {
    Error::unsuitable(
        "a decision process cannot have rates",
        Remedy::edit("give each action the chances of one step"),
    )
}

impl Builder {
    /// Begins an action of a state. The moves out of that state which are added next are this action's. See
    /// [`Process`](crate::Process).
    ///
    /// # Errors
    /// If the state is not from this builder.
    pub fn add_action(&mut self, state: StateId, name: &str) -> Result<&mut Self> {
        let state = state.within(self.names.len())?;
        self.choice_list().row(state, name);
        Ok(self)
    }

    /// Makes this the builder of a process. The moves so far are those of actions without a name.
    #[inline]
    pub(crate) fn choice_list(&mut self) -> &mut ChoiceList {
        self.choices.get_or_insert_with(|| {
            let mut choices = ChoiceList::default();
            self.edges.map_sources(|state| choices.row(state, "") as u32);
            choices
        })
    }

    /// The model of a process whose rows must be right as they stand. Errors call a numbered state by its `name`.
    pub(crate) fn finish_choices(
        mut self,
        states: Names,
        name: &dyn Fn(usize) -> String,
    ) -> Result<Model> {
        let (mut names, _) = self.arrange_choices(states)?;
        self.put_in_values(names.len(), &mut Formula::clone)?;
        let table = self.assemble(&mut names, |_, _, _| false);
        let row_name = |row: usize| match &names {
            Names::WithChoices(states, actions) if matches!(**states, Names::Numbered(_)) => {
                actions
                    .with_state(
                        row - states.len(),
                        name(actions.owners[row - states.len()] as usize).into(),
                    )
                    .into()
            }
            names => names.get(row).into(),
        };
        self.into_process(table.map_err(|fault| fault.into_error(row_name))?, name)
    }

    /// Makes the edges those of a *table*, which has an empty row for each state and then a row for each choice.
    /// That is checked as a chain is. Gives its names, and the new number of each row so far.
    pub(crate) fn arrange_choices(&mut self, states: Names) -> Result<(Names, Vec<u32>)> {
        if self.kind == Some(WeightKind::Rates) {
            return Err(choices_with_rates());
        }
        let (actions, rows) = std::mem::take(self.choice_list()).arranged(states.len());
        self.edges.map_sources(|row| rows[row]);
        Ok((Names::WithChoices(states.into(), actions.into()), rows))
    }

    /// Replaces each formula in a table of so many rows by its `value`, which must be a number.
    pub(crate) fn put_in_values(
        &mut self,
        rows: usize,
        value: &mut dyn FnMut(&Formula) -> Formula,
    ) -> Result<()> {
        let mut number = |formula: &Formula| {
            let value = value(formula);
            value.constant().cloned().ok_or_else(|| {
                let names = Vec::from_iter(value.parameters().map(String::from));
                let reason = format!(
                    "a decision process needs numbers, and there is no value for {}",
                    list(&names)
                );
                Error::unsuitable(reason, Action::SetValues(names))
            })
        };
        for amount in self.rewards.iter_mut().flat_map(|reward| &mut reward.amounts.others) {
            *amount = number(amount)?.into();
        }
        let mut has_zero = false;
        for (edge, formula) in std::mem::take(&mut self.formulas.weights) {
            let (top, bottom) = number(&formula)?.into_parts();
            has_zero |= top.is_zero();
            self.edges.set_weight(edge, (top.unsigned_abs(), bottom));
        }
        if has_zero {
            void_zeros(&mut self.edges, rows)?;
        }
        Ok(())
    }

    /// The process whose table this is.
    pub(crate) fn into_process(
        self,
        table: Model,
        name: &dyn Fn(usize) -> String,
    ) -> Result<Model> {
        let (kind, (table, names)) = (table.kind, table.into_parts());
        let Names::WithChoices(states, mut actions) = names else {
            unreachable!("the choices were arranged")
        };
        let (unnamed, first_row) = (actions.table.find(""), states.len());
        for choice in 0..actions.owners.len() {
            let state = actions.owners[choice];
            let has_others = [choice.wrapping_sub(1), choice + 1]
                .iter()
                .any(|&other| actions.owners.get(other) == Some(&state));
            let is_empty = table.rows.span(first_row + choice).is_empty();
            if has_others && (is_empty || Some(actions.numbers[choice] as usize) == unnamed) {
                let state = if let Names::Numbered(_) = &*states {
                    name(state as usize)
                } else {
                    states.get(state as usize).into()
                };
                return Err(incomplete(&state, actions.get(choice).unwrap_or_default()));
            } else if is_empty {
                actions.numbers[choice] = ActionNames::NONE;
            }
        }
        let mut model = Builder::of(kind).finish_named(*states)?;
        model.rewards = self.rewards.iter().map(|reward| Reward::named(&reward.name)).collect();
        model.choices = Some(Arc::new(Choices::new(*actions, table, self.edges, self.rewards)));
        Ok(model)
    }
}

/// Makes each move of weight 0 a repeat of one that can happen.
fn void_zeros(edges: &mut Edges, rows: usize) -> Result<()> {
    let by_row = edges.by_state(rows);
    for row in 0..rows {
        let (zeros, others): (Vec<_>, Vec<_>) =
            by_row.of(row).partition(|&edge| edges.weight(edge).0 == UBig::ZERO);
        for zero in zeros {
            let refusal = || {
                Error::unsuitable(
                    "all the weights of an action are 0 at these values",
                    Remedy::edit("choose others"),
                )
            };
            edges.void(zero, *others.first().ok_or_else(refusal)?);
        }
    }
    Ok(())
}

/// For an action of a state that has others, if it lacks a name or has no moves.
fn incomplete(state: &str, action: &str) -> Error {
    let (state, quoted) = (Quoted(state), Quoted(action));
    match action {
        "" => Error::unsuitable(
            format!("{state} has actions, and also moves that belong to none"),
            Remedy::edit("name the action of each"),
        ),
        _ => Error::unsuitable(
            format!("the action {quoted} of {state} has no moves"),
            Remedy::edit(
                "leave it out if it is not allowed there, or give it a move to a last state if it ends the run",
            ),
        ),
    }
}
