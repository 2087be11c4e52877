//! The check of a decision process: how many actions each state has, where no run can get, and where one can be kept.

use super::mistakes::Findings;
use crate::analysis::evaluation::precision::Evaluated;
use crate::analysis::question::table_of;
use crate::analysis::table::{Cell, Facts, Field, FieldKey, Subjects, Table};
use crate::chain::choices::Choices;
use crate::{Chain, Result};

const ACTIONS: FieldKey = FieldKey(0, "actions");

/// Loops beyond these would only repeat the advice.
const LOOPS_SHOWN: usize = 12;

pub(super) fn check_choices(chain: &Chain, choices: &Choices) -> Result<Table> {
    let (arena, states, mut findings) =
        (choices.arena(), 0..choices.state_count(), Findings { chain, found: Vec::new() });
    let mut starts = Vec::from_iter(chain.model.start.iter().map(|(state, _)| *state as usize));
    if starts.is_empty() {
        starts.push(states.clone().find(|&state| !choices.is_absorbing(state)).unwrap_or(0));
    }
    let (is_reached, starts) = (arena.reached(&starts, &|_| true), findings.names(&starts));
    findings.add("unreachable", states.clone().filter(|&state| !is_reached[state]).collect(), |names| {
        format!("No policy leads from {starts} to {names}. Unless a run starts there, add a move that does.")
    });
    let mut loops = Vec::from_iter(
        arena
            .end_components(&mut arena.mask(|state, _| !choices.is_absorbing(state)))?
            .iter()
            .map(<[u32]>::to_vec),
    );
    loops.sort_unstable();
    let others = loops.split_off(LOOPS_SHOWN.min(loops.len()));
    for members in loops.into_iter().chain([others.concat()]) {
        findings.add("loop", members.into_iter().map(|state| state as usize).collect(), |names| {
            format!("A run can be kept in {names} for ever. A total there may have no limit, unless it has a horizon or a discount.")
        });
    }
    let mut evaluated = Evaluated::default();
    for state in states.clone() {
        let count = choices.of(state).filter_map(|choice| choices.actions.get(choice)).count();
        evaluated.others.push(state, ACTIONS.at([]), Cell::Count(count as u64));
    }
    let fields = vec![Field { is_json_number: true, ..Field::new(ACTIONS, "actions") }];
    let mut table = table_of(Subjects::States, fields, states.map(Some), evaluated);
    table.facts = Facts::Findings(findings.found);
    Ok(table)
}
