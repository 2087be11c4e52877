//! Chains and processes whose states are Python's own values, numbered as they first appear.

use absorb::format::Given;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyMapping, PyString, PyTuple};

use crate::error::{guarded, raised, refusal, shown};
use crate::listing::Moves;
use crate::model::Model;
use crate::numbering::Numbering;
use crate::options;
use crate::{names, scalars};

/// The chain, and its states in order.
type Built<'py> = (Model, Bound<'py, PyAny>);

/// Calls `step` once for each state that the `starts` lead to. For a process, `actions` is a dict that gets each
/// action by its name.
#[pyfunction]
pub(crate) fn explore<'py>(
    starts: &Bound<'py, PyAny>,
    step: &Bound<'py, PyAny>,
    limit: Bound<'py, PyAny>,
    actions: Option<Bound<'py, PyDict>>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Built<'py>> {
    guarded(|| {
        let limit = options::read("limit", &limit)?;
        let mut graph = Graph::new(starts, actions, options, limit)?;
        let (start_count, mut from) = (graph.states.len(), 0);
        while from < graph.states.len() {
            let row = step.call1((graph.states.get(step.py(), from)?,))?;
            graph.add_state(from, &row)?;
            from += 1;
        }
        let (model, states) = graph.finish(options.py())?;
        Ok((model.starting_among_first(start_count)?, states))
    })
}

/// The `rows` are pairs of a state and its moves, in any form that a step function may give. The `states`
/// come first.
#[pyfunction]
pub(crate) fn from_moves<'py>(
    states: &Bound<'py, PyAny>,
    rows: &Bound<'py, PyAny>,
    actions: Option<Bound<'py, PyDict>>,
    options: &Bound<'py, PyDict>,
) -> PyResult<Built<'py>> {
    guarded(|| {
        let mut graph =
            Graph { keeps_unreached: true, ..Graph::new(states, actions, options, usize::MAX)? };
        for row in rows.try_iter()? {
            let (state, row): (Bound<PyAny>, Bound<PyAny>) = row?.extract()?;
            let from = graph.position(&state)?;
            if graph.actions.is_none() {
                // Even a state with no moves has been given a row.
                graph.moves.add(state.py(), from, from, &Given::Integer(0))?;
            }
            graph.add_state(from, &row)?;
        }
        // Other values have no spelling to get wrong: (1, 2) and (-1, 2) differ only in punctuation.
        if matches!(&graph.states, Numbering::Any(all, _) if all.iter().all(|state| state.is_instance_of::<PyString>()))
        {
            graph.moves.listing.check_spelling();
        }
        graph.finish(options.py())
    })
}

struct Graph<'py> {
    states: Numbering<'py>,
    moves: Moves,
    limit: usize,
    /// Whether a move of weight 0 still makes a state. It must not lead a search on.
    keeps_unreached: bool,
    /// Those of a process, by name.
    actions: Option<Bound<'py, PyDict>>,
    /// The one whose row is being read.
    action: Option<Bound<'py, PyAny>>,
    /// Room for the latest name.
    name: String,
}

impl<'py> Graph<'py> {
    fn new(
        first: &Bound<'py, PyAny>,
        actions: Option<Bound<'py, PyDict>>,
        options: &Bound<'py, PyDict>,
        limit: usize,
    ) -> PyResult<Self> {
        let (states, moves, name) = (Numbering::new(), Moves::new(options)?, String::new());
        let mut graph =
            Self { states, moves, limit, keeps_unreached: false, actions, action: None, name };
        for state in first.try_iter()? {
            graph.position(&state?)?;
        }
        Ok(graph)
    }

    /// A state's position, which is the next one if the state is new.
    fn position(&mut self, state: &Bound<'py, PyAny>) -> PyResult<usize> {
        let next = self.states.len();
        let position = self.states.position(state)?;
        if position == self.limit {
            return Err(raised(absorb::Error::TooManyStates { limit: self.limit }));
        } else if position == next {
            names::spell(state, &mut self.name)?;
            if ["nan", "<NA>", "NaT"].contains(&&*self.name) && !state.is_instance_of::<PyString>()
            {
                return Err(refusal(format!(
                    "{} is a missing value, and no state: leave out its moves",
                    self.name
                )));
            }
            self.moves.listing.add_state(&self.name);
        }
        Ok(position)
    }

    /// What is given for a state is its row, or in a process, a mapping from each of its actions to a row.
    fn add_state(&mut self, from: usize, given: &Bound<'py, PyAny>) -> PyResult<()> {
        let Some(actions) = self.actions.clone().filter(|_| !given.is_none()) else {
            return self.add_row(from, given);
        };
        let rows = match given.cast::<PyMapping>() {
            Ok(rows) => rows.items()?,
            Err(_) if given.is_empty().unwrap_or(false) => return Ok(()),
            Err(_) => {
                let (found, state) = (shown(given), shown(&self.states.get(given.py(), from)?));
                return Err(refusal(format!(
                    "{found} is not the actions of {state}: give {{action: moves}}"
                )));
            }
        };
        for pair in rows {
            let (action, row): (Bound<PyAny>, Bound<PyAny>) = pair.extract()?;
            names::spell(&action, &mut self.name)?;
            match actions.get_item(&self.name)? {
                None => actions.set_item(&self.name, &action)?,
                Some(known) if known.is(&action) || known.eq(&action)? => {}
                Some(known) => {
                    let both = format!("{} and {}", shown(&known), shown(&action));
                    return Err(refusal(
                        both + " would be taken for one action: spell them alike, or rename one",
                    ));
                }
            }
            self.moves.listing.add_action(from, &self.name).map_err(raised)?;
            self.action = Some(action);
            self.add_row(from, &row)?;
        }
        Ok(())
    }

    /// A row is `None`, a mapping of weights, or any number of `(next, weight[, rewards])` items.
    fn add_row(&mut self, from: usize, row: &Bound<'py, PyAny>) -> PyResult<()> {
        if row.is_none() {
            return Ok(());
        } else if let Ok(weights) = row.cast_exact::<PyDict>() {
            return self.add_weights(from, weights);
        }
        // Asking for an attribute that is missing would cost as much as a row's moves do.
        let is_plain = row.is_exact_instance_of::<PyList>()
            || row.is_exact_instance_of::<PyTuple>()
            || row.is_instance_of::<PyIterator>();
        let items = match !is_plain && row.hasattr("items")? {
            true => row.call_method0("items")?.try_iter(),
            false => row.try_iter(),
        };
        for item in items.map_err(|_| self.misshapen(from, row))? {
            self.add_item(from, &item?)?;
        }
        Ok(())
    }

    fn add_weights(&mut self, from: usize, weights: &Bound<'py, PyDict>) -> PyResult<()> {
        let count = weights.len();
        for (next, weight) in weights.iter().take(count) {
            self.add_move(from, &next, &weight)?;
            // A state's `__hash__` may do anything, and pyo3 would panic at this.
            if weights.len() != count {
                return Err(refusal("a dict of moves changed while it was read"));
            }
        }
        Ok(())
    }

    fn add_item(&mut self, from: usize, item: &Bound<'py, PyAny>) -> PyResult<()> {
        let from_list = item.cast_exact::<PyList>().ok().map(|list| list.to_tuple());
        let parts = from_list.as_ref().or(item.cast::<PyTuple>().ok());
        let Some(parts) = parts.filter(|parts| matches!(parts.len(), 2 | 3)) else {
            return Err(self.misshapen(from, item));
        };
        self.add_move(from, &*parts.get_borrowed_item(0)?, &*parts.get_borrowed_item(1)?)?;
        if parts.len() == 2 {
            return Ok(());
        }
        let rewards =
            parts.get_item(2)?.cast_into::<PyMapping>().map_err(|_| self.misshapen(from, item))?;
        for reward in rewards.items()? {
            let (name, amount): (Bound<PyString>, Bound<PyAny>) =
                reward.extract().map_err(|_| self.misshapen(from, item))?;
            self.moves.add_reward(&name.to_string_lossy(), &scalars::given(&amount)?)?;
        }
        Ok(())
    }

    fn add_move(
        &mut self,
        from: usize,
        next: &Bound<'py, PyAny>,
        weight: &Bound<'py, PyAny>,
    ) -> PyResult<()> {
        let weight = &scalars::given(weight)?;
        let to =
            if !self.keeps_unreached && weight.is_zero() { from } else { self.position(next)? };
        self.moves.add(next.py(), from, to, weight)
    }

    fn misshapen(&self, from: usize, found: &Bound<PyAny>) -> PyErr {
        let action =
            self.action.iter().map(|action| format!(" under the action {}", shown(action)));
        refusal(format!(
            "{} is not a move out of {}{}: give {{next: weight}}, or (next, weight) or \
             (next, weight, {{\"reward\": amount}}) for each move",
            shown(found),
            self.states
                .get(found.py(), from)
                .map_or_else(|_| "a state".into(), |state| shown(&state)),
            String::from_iter(action)
        ))
    }

    fn finish(self, py: Python<'py>) -> PyResult<Built<'py>> {
        let model = self.moves.finish(py, self.states.len(), self.actions.is_some())?;
        Ok((model, self.states.into_sequence(py)?))
    }
}
