//! Sampled runs, as lists.

use absorb::generate::Mulberry32;
use absorb::present::Sampling;
use absorb::{Chain, Note, StateId};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::error::refusal;
use crate::{wording, work};

/// The most states in the runs of one call, whose lists then take 800 MB.
const MAX_STATES: usize = 100_000_000;

/// A list itself takes the memory of about so many of its items.
const STATES_FOR_A_LIST: usize = 8;

/// The runs, in which each state is its item among the `symbols`, and any notes.
pub(crate) fn sample<'py>(
    chain: Chain,
    symbols: &Bound<'py, PyList>,
    sampling: Sampling,
) -> PyResult<(Vec<Bound<'py, PyList>>, Vec<String>)> {
    if sampling.first_arrival && sampling.length.is_none() {
        return Err(refusal("a first arrival needs a length to arrive at: pass length="));
    }
    let py = symbols.py();
    let (runs, note) = work::run_aside(py, move || draw(&sampling, chain))?;
    let as_list = |run: Vec<StateId>| {
        let list = PyList::empty(py);
        for stretch in run.chunks(1 << 16) {
            py.check_signals()?;
            stretch
                .iter()
                .try_for_each(|state| list.append(symbols.get_item(state.position())?))?;
        }
        Ok(list)
    };
    Ok((runs.into_iter().map(as_list).collect::<PyResult<_>>()?, wording::notes(&note)))
}

fn draw(sampling: &Sampling, chain: Chain) -> absorb::Result<(Vec<Vec<StateId>>, Option<Note>)> {
    let least = sampling.length.unwrap_or(1).saturating_add(STATES_FOR_A_LIST as u64);
    if least.saturating_mul(sampling.count) > MAX_STATES as u64 {
        return Err(too_many());
    }
    let (planned, note) = sampling.runs(chain)?;
    let (sampler, mut generator) = (planned.sampler(), Mulberry32::new(sampling.seed));
    let (mut runs, mut room) = (Vec::new(), MAX_STATES);
    for _ in 0..sampling.count {
        let run: Vec<_> = sampler.run(&mut generator).take(room).collect();
        room = room.checked_sub(run.len() + STATES_FOR_A_LIST).ok_or_else(too_many)?;
        runs.push(run);
    }
    Ok((runs, note))
}

fn too_many() -> absorb::Error {
    let estimate = format!(
        "the runs would hold over {MAX_STATES} states: draw fewer or shorter ones in each call"
    );
    absorb::Error::TooLarge { estimate, remedies: Vec::new() }
}
