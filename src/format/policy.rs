//! A policy as a table, with the columns `state` and `action`, and under a horizon `steps_left`.

use std::io::{self, Write};

use super::text::csv_output::{csv_writer, io_error};
use super::text::headings::{find_column, without_point_zero};
use super::text::spreadsheet::{as_cell, as_name};
use super::text::tabular::{Next, Tabular};
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;
use crate::{Chain, Policy, Process, StateType};

const STATE: &str = "state";
const ACTION: &str = "action";
const STEPS_LEFT: &str = "steps_left";

/// Under a horizon, a policy has a line for each state and each number of steps.
const MAX_LINES: u64 = 1_000_000_000;

/// The chain that a table's policy makes of a process.
pub(super) fn follow(file: &Tabular, process: &Process) -> Parsed<Chain> {
    let (at, headings) = file
        .line_with(&[STATE, ACTION])
        .map(|line| (line.at, line.to_strings()))
        .unwrap_or_default();
    let column = |heading| find_column(&headings, heading).ok();
    let (Some(states), Some(actions)) = (column(STATE), column(ACTION)) else {
        return Err(Fault::new("a policy needs a header")
            .at(at)
            .advising("start it with the line state,action"));
    };

    let (model, steps_column, mut steps) =
        (&process.chain.model, column(STEPS_LEFT), vec![vec![None; process.chain.state_count()]]);
    file.visit_rows(at, &mut |line, cells| {
        let [state, action] =
            [states, actions].map(|column| as_name(cells.get(column).copied().unwrap_or_default()));
        if line > at && cells.iter().any(|cell| !cell.is_empty()) {
            let left =
                steps_column.map_or("1", |column| cells.get(column).copied().unwrap_or_default());
            let Ok(steps_left) = without_point_zero(left).unwrap_or(left).parse() else {
                let left = Quoted(left);
                refuse!(line, "{left} is not a number of steps", "write a whole number from 1");
            };
            // A spreadsheet or pandas may have made 3.0 of the name 3.
            let found =
                model.names.find(state).or_else(|| model.names.find(without_point_zero(state)?));
            let state = found.map_or_else(|| model.state(state), Ok);
            let took = state.and_then(|state| {
                let is_known = process.choices().named(state, action).is_some();
                process.take_with(
                    &mut steps,
                    steps_left,
                    state,
                    without_point_zero(action).filter(|_| !is_known).unwrap_or(action),
                )
            });
            took.map_err(|error| Fault::from(error).at(line))?;
        }
        Ok(Next::Row)
    })?;
    Ok(if steps_column.is_some() {
        process.under_all(&steps)
    } else {
        process.under_choices(&process.completed(&steps[0])?)
    }?)
}

impl<S: StateType> Policy<S> {
    /// Writes the [`decisions`](Self::decisions) as CSV, which [`Reader::policy`](super::Reader::policy) reads.
    ///
    /// # Errors
    /// Those of the output, and before anything is written, if there would be over a billion lines.
    pub fn write_csv(&self, output: impl Write) -> io::Result<()> {
        let deciding = self.process.choices().deciding().count().max(1) as u64;
        if deciding.saturating_mul(self.horizon().unwrap_or(1)) > MAX_LINES {
            return Err(io::Error::other(format!(
                "the policy has over the limit of {MAX_LINES} lines: give a shorter horizon"
            )));
        }
        let mut table = csv_writer(&self.process.chain.model, output);
        table
            .write_record([STATE, ACTION].into_iter().chain(self.horizon().map(|_| STEPS_LEFT)))
            .map_err(io_error)?;
        for (state, action, steps_left) in self.decisions() {
            let names =
                [as_cell(&self.process.name(state)).into_owned(), as_cell(action).into_owned()];
            table
                .write_record(names.into_iter().chain(steps_left.map(|steps| steps.to_string())))
                .map_err(io_error)?;
        }
        table.flush()
    }
}
