//! Asking `best`, and the schema of its answer.

use std::sync::Arc;

use super::calculation::{ACTION, ACTIONS, Choosing, VALUE};
use super::objective::Objective;
use super::options::BestOptions;
use super::outline::Standing;
use super::survey::{Obstacle, survey};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::question::{Ask, Inquiry};
use crate::analysis::table::{Axis, Cell, Facts, Field, Gaps, Table};
use crate::chain::model::Model;
use crate::message::quoting::Quoted;
use crate::{Action, Error, Note, NoteKind, Process, Remedy, Result, Setting};

impl Ask for BestOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let (process, origins) = (Process::of(inquiry.chain.clone())?, inquiry.origins);
        let (model, choices) = (&*process.chain.model, process.choices());
        let objective = Objective::new(model, choices, self)?;
        let outline = survey(&objective, origins.states, self.whole_policy)?
            .map_err(|obstacle| self.refusal(obstacle, inquiry))?;
        let acts = |state: usize| {
            (!objective.is_stop[state] || self.objective.target.is_empty())
                && choices.actions.get(choices.of(state).start).is_some()
        };
        let lists_actions = |state: usize| self.actions && acts(state);
        let choosing = Choosing::new(
            &objective,
            &outline,
            origins,
            &lists_actions,
            self.whole_policy,
            inquiry.precision,
        )?;
        let mut evaluated = inquiry.evaluate(&choosing)?;

        let mut others = Figures::default();
        for subject in 0..origins.subject_count() {
            let standings =
                || origins.support(subject).iter().map(|&state| outline.standings[state]);
            let special = [Standing::Undefined, Standing::Unbounded]
                .into_iter()
                .find(|own| standings().any(|standing| standing == *own));
            special
                .into_iter()
                .for_each(|standing| others.push(subject, VALUE.at([]), self.cell_for(standing)));
        }
        if others
            .places
            .last()
            .is_some_and(|&(subject, _)| subject as usize == origins.listed().len())
        {
            evaluated.figures = evaluated
                .figures
                .drain()
                .filter(|&(subject, ..)| subject < origins.listed().len())
                .collect();
        }
        for (subject, &start) in
            origins.listed().iter().enumerate().filter(|&(_, &start)| lists_actions(start))
        {
            for choice in
                choices.of(start).filter(|&choice| choosing.standing_of(choice) != Standing::Open)
            {
                others.push(
                    subject,
                    ACTIONS.at([choices.actions.numbers[choice]]),
                    self.cell_for(choosing.standing_of(choice)),
                );
            }
        }
        let plan = choosing.into_plan();
        let is_unbounded =
            origins.states.iter().any(|&state| outline.standings[state] == Standing::Unbounded);
        for (subject, state) in origins.subjects().enumerate() {
            // A start that is not random after all has an action too.
            let state = state.or(Some(origins.states)
                .filter(|states| states.len() == 1)
                .map(|states| states[0]));
            let action = state
                .filter(|&state| acts(state))
                .and_then(|state| choices.actions.get(plan.choices[state] as usize));
            others.push(subject, ACTION.at([]), Cell::Action(action.map(Into::into)));
        }
        evaluated.others = others;

        let mut fields = vec![Field::new(VALUE, "value"), Field::new(ACTION, "action")];
        let actions =
            Axis::of_names("action", choices.actions.table.iter().filter(|_| self.actions));
        fields.extend(self.actions.then(|| {
            Field::new(ACTIONS, "value after {action}").along(actions).with_gaps(Gaps::Unlisted)
        }));
        let mut table = inquiry.table(fields, evaluated);
        table.notes.extend(is_unbounded.then(|| {
            Note::new(NoteKind::Remark, "where the value has no bound, no one policy attains it, and the action only ends the run")
        }));
        if self.whole_policy {
            table.facts = Facts::Policy(Arc::new(plan));
        }
        Ok(table)
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok((0..model.len()).filter(|&state| !model.is_absorbing(state)).collect())
    }

    fn takes_choices(&self) -> bool {
        true
    }

    fn rewards(&self) -> &[String] {
        self.objective.reward.as_slice()
    }
}

impl BestOptions {
    /// For a value that is no number.
    fn cell_for(&self, standing: Standing) -> Cell {
        match standing {
            Standing::Unbounded if self.min => Cell::NegativeInfinite,
            Standing::Undefined if !self.objective.steps => Cell::Undefined,
            _ => Cell::Infinite,
        }
    }

    fn refusal(&self, obstacle: Obstacle, inquiry: &Inquiry) -> Error {
        let name = |state| Quoted(&(inquiry.name)(state)).to_string();
        let reward = Quoted(self.objective.reward.as_deref().unwrap_or_default());
        let mut remedies = vec![
            Action::Horizon.into(),
            Remedy::using(Setting::on("long_run"), "for the mean of one move"),
        ];
        let reason = match obstacle {
            Obstacle::GainingCycle(state) => {
                let way = if self.min { "falls" } else { "rises" };
                format!(
                    "the total of {reward} has no limit, since a run can be kept in a cycle through {} where it {way} on average",
                    name(state)
                )
            }
            Obstacle::NeverStops(start) => format!(
                "the total of {reward} has no limit, since from {} no policy is sure to stop earning it",
                name(start)
            ),
            Obstacle::EndlessGame(state) => {
                remedies.truncate(usize::from(!self.objective.steps));
                remedies.push(Remedy::edit("ask for the chance of a target"));
                format!(
                    "with two players a total needs every run to end, and a run can be kept in a cycle through {}",
                    name(state)
                )
            }
        };
        Error::Unsuitable { reason, remedies }
    }
}
