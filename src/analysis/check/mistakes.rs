//! Looking for the usual mistakes.

use foldhash::HashSet;

use crate::analysis::finding::Finding;
use crate::graph::components::{Components, UNREACHED};
use crate::message::quoting::list;
use crate::{Chain, StateId, StateType};

pub(super) struct Findings<'a, S> {
    pub(super) chain: &'a Chain<S>,
    pub(super) found: Vec<Finding>,
}

impl<S: StateType> Findings<'_, S> {
    pub(super) fn names(&self, states: &[usize]) -> String {
        list(&states.iter().map(|&state| self.chain.name_at(state)).collect::<Vec<_>>())
    }

    pub(super) fn add(
        &mut self,
        kind: &'static str,
        states: Vec<usize>,
        message: impl Fn(String) -> String,
    ) {
        if !states.is_empty() {
            let message = message(self.names(&states));
            self.found.push(Finding {
                kind,
                message,
                states: states.into_iter().map(StateId::new).collect(),
            });
        }
    }

    pub(super) fn check_entries(&mut self, has_ending: bool) {
        let model = &self.chain.model;
        let mut starts: Vec<_> = model.start.iter().map(|(state, _)| *state as usize).collect();
        let mut is_entered = model.rows.entered();
        starts.iter().for_each(|&start| is_entered[start] = true);
        if starts.is_empty() {
            // A game's first state is usually its start, but a map should come back to every state.
            starts.push(
                self.chain.transient().next().filter(|_| has_ending).map_or(0, StateId::position),
            );
            is_entered[starts[0]] |= has_ending || model.len() == 1;
        }
        let (entered, never): (Vec<_>, _) = (0..model.len()).partition(|&state| is_entered[state]);
        self.add("never-entered", never, |names| {
            format!("No move ever enters {names}. Unless a run starts there, put a weight in that column.")
        });
        let reached = Components::new(&model.rows, starts.iter().copied(), |_| true);
        let unreached = entered.into_iter().filter(|&state| reached.of[state] == UNREACHED);
        let starts = self.names(&starts);
        self.add("unreachable", unreached.collect(), |names| {
            format!("A run from {starts} cannot reach {names}. Add a move that leads there.")
        });
    }

    pub(super) fn check_cycles(&mut self) {
        /// Classes beyond these would only repeat the advice.
        const SHOWN: usize = 5;
        let (chain, model) = (self.chain, &self.chain.model);
        let recurs =
            |state: StateId| model.classes().components.is_on_cycle(&model.rows, state.position());
        let has_elsewhere = chain.outcomes().len() > 1 || chain.transient().any(recurs);
        let cycles = || chain.outcomes().filter(|class| class.states().len() > 1);
        for class in cycles().filter(|_| has_elsewhere).take(SHOWN) {
            self.add("trap", class.states().map(StateId::position).collect(), |names| {
                format!("{names} form a trap: a run that enters never leaves. Give one of them a way out.")
            });
        }
        let periodic = cycles()
            .filter_map(|class| Some((class, class.period().filter(|&period| period > 1)?)));
        for (class, period) in periodic.take(SHOWN) {
            self.add("lockstep", class.states().map(StateId::position).collect(), |names| {
                format!(
                    "{names} cycle in lockstep with period {period}: each can only come back after a \
                     multiple of {period} steps. Let one of them repeat."
                )
            });
        }
    }

    pub(super) fn check_diagonal(&mut self, dominant: &HashSet<usize>) {
        let (chain, rows) = (self.chain, &self.chain.model.rows);
        let recurrent = || chain.outcomes().flat_map(|class| class.states()).map(StateId::position);
        let flickers = |&state: &usize| rows.weight(state, state) * 5_u8 < rows.total(state);
        self.add("flicker", recurrent().filter(flickers).collect(), |names| {
            format!(
                "The map flickers at {names}: the chance of staying is under 20%, so most runs last \
                 one step. Raise the diagonal for longer stretches."
            )
        });
        let fills = |state: &usize| {
            dominant.contains(state) || rows.leaving(*state) * 20_u8 <= rows.total(*state)
        };
        self.add("fills", recurrent().filter(fills).collect(), |names| {
            format!(
                "One state can fill the map at {names}: it lasts 20 steps or more on average, or \
                 takes over 75% of the long run. Lower the diagonal."
            )
        });
    }
}
