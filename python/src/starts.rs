//! From a method's start to the library's.

use absorb::BigRational;
use absorb::format::Reader;
use absorb::present::Starts;
use pyo3::prelude::*;

use crate::error::raised;
use crate::scalars;

/// At most one of these is given: some names, the weights of a random start, or all.
pub(crate) fn starts(
    names: Option<Vec<String>>,
    initial: Option<&Bound<PyAny>>,
    are_all: bool,
) -> PyResult<Starts> {
    Ok(match (names, initial) {
        (Some(names), _) => Starts::each(names),
        (_, Some(weights)) => Starts::random(distribution(weights)?),
        _ if are_all => Starts::all(),
        _ => Starts::default(),
    })
}

/// The weights of a random start are read as a row is, so that floats such as 1/3 and 2/3 will do.
pub(crate) fn distribution(weights: &Bound<PyAny>) -> PyResult<Vec<(String, BigRational)>> {
    let weights: Vec<(String, Bound<PyAny>)> = weights.extract()?;
    let mut listing = Reader::new().as_is(true).listing().map_err(raised)?;
    let source = listing.add_state("the start");
    for (name, weight) in &weights {
        let state = listing.add_state(name);
        listing.add_move(source, state, &scalars::given(weight)?).map_err(raised)?;
    }
    let row = listing
        .finish()
        .and_then(|row| row.to_chain())
        .map_err(|_| raised(absorb::Error::InvalidDistribution))?;
    let moves = row.ids().take(1).flat_map(|source| row.moves(source));
    Ok(moves.map(|(state, share)| (weights[state.position() - 1].0.clone(), share)).collect())
}
