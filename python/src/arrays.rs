//! Chains and processes from the bytes of numpy's arrays, with no Python object for each entry.

use absorb::BigRational;
use absorb::format::Given;
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};
use pyo3::types::PyDict;

use crate::error::refusal;
use crate::listing::{INSTANT_MOVES, Moves};
use crate::model::Model;
use crate::{scalars, work};

/// The name of a process's reward.
const REWARD: &str = "reward";

/// Without `places`, the weights come row by row. With them, each has its row and its column.
#[pyfunction]
pub(crate) fn from_array(
    size: usize,
    weights: Entries,
    places: Option<[PyBackedBytes; 2]>,
    states: Option<&Bound<PyAny>>,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let (mut moves, weights) = (Moves::new(options)?, Numbers::of(weights)?);
    moves.add_states(size, states)?;
    let mut listing = moves.listing;
    work::run(
        options.py(),
        weights.len() <= INSTANT_MOVES && !matches!(weights, Numbers::Listed(_)),
        move || {
            if let (Numbers::Doubles(bytes), None) = (&weights, &places) {
                let floats = bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes);
                return listing.finish_with_floats(floats).map(Model::new);
            }
            for at in (0..weights.len()).filter(|&at| !weights.is_blank(at)) {
                let [from, to] = match &places {
                    Some(places) => places.each_ref().map(|all| position(all, at)),
                    None => [at / size, at % size],
                };
                listing.add_move(from, to, &weights.get(at))?;
            }
            listing.finish().map(Model::new)
        },
    )
}

/// Each move has its state, its action and its next state in the `places`. An action's moves come together.
#[pyfunction]
pub(crate) fn from_choices(
    size: usize,
    weights: Entries,
    rewards: Entries,
    places: [PyBackedBytes; 3],
    states: Option<&Bound<PyAny>>,
    actions: Vec<String>,
    options: &Bound<PyDict>,
) -> PyResult<Model> {
    let (mut moves, weights, rewards) =
        (Moves::new(options)?, Numbers::of(weights)?, Numbers::of(rewards)?);
    moves.name_states(size, states)?;
    let (mut listing, mut latest) = (moves.listing, None);
    work::run_aside(options.py(), move || {
        for at in 0..weights.len() {
            let [from, action, to] = places.each_ref().map(|all| position(all, at));
            if latest.replace((from, action)) != Some((from, action)) {
                listing.add_action(from, &actions[action])?;
            }
            listing.add_move(from, to, &weights.get(at))?;
            // The first declares the reward, whatever its amount.
            if at == 0 || !rewards.is_blank(at) {
                listing.add_reward(REWARD, &rewards.get(at))?;
            }
        }
        listing.finish_process().map(Model::of_process)
    })
}

/// An array's entries: its dtype and its bytes in the machine's order, or else its objects.
#[derive(FromPyObject)]
pub(crate) enum Entries<'py> {
    Packed(PyBackedStr, PyBackedBytes),
    Objects(Vec<Bound<'py, PyAny>>),
}

enum Numbers {
    Singles(PyBackedBytes),
    Doubles(PyBackedBytes),
    Words(PyBackedBytes, fn([u8; 8]) -> Given),
    Listed(Vec<Given>),
}

impl Numbers {
    fn of(entries: Entries) -> PyResult<Self> {
        let (dtype, bytes) = match entries {
            Entries::Objects(all) => {
                return all.iter().map(scalars::given).collect::<PyResult<_>>().map(Self::Listed);
            }
            Entries::Packed(dtype, bytes) => (dtype, bytes),
        };
        Ok(match &*dtype {
            "float32" => Self::Singles(bytes),
            "float64" => Self::Doubles(bytes),
            "int64" => Self::Words(bytes, |word| Given::Integer(i64::from_ne_bytes(word))),
            "uint64" => Self::Words(bytes, |word| unsigned(u64::from_ne_bytes(word))),
            other => return Err(refusal(format!("an array of {other} cannot hold weights"))),
        })
    }

    fn len(&self) -> usize {
        match self {
            Self::Singles(bytes) => bytes.len() / 4,
            Self::Doubles(bytes) | Self::Words(bytes, _) => bytes.len() / 8,
            Self::Listed(all) => all.len(),
        }
    }

    /// A quick test that most zeros pass, and nothing else.
    #[inline]
    fn is_blank(&self, at: usize) -> bool {
        match self {
            Self::Singles(bytes) => bytes.as_chunks().0[at] == [0; 4],
            Self::Doubles(bytes) | Self::Words(bytes, _) => bytes.as_chunks().0[at] == [0; 8],
            Self::Listed(all) => all[at] == Given::Integer(0),
        }
    }

    #[inline]
    fn get(&self, at: usize) -> Given {
        match self {
            Self::Singles(bytes) => Given::Single(f32::from_ne_bytes(bytes.as_chunks().0[at])),
            Self::Doubles(bytes) => Given::Float(f64::from_ne_bytes(bytes.as_chunks().0[at])),
            Self::Words(bytes, decode) => decode(bytes.as_chunks().0[at]),
            Self::Listed(all) => all[at].clone(),
        }
    }
}

fn unsigned(value: u64) -> Given {
    let long = |_| Given::Fraction(BigRational::from_integer(value.into()));
    i64::try_from(value).map_or_else(long, Given::Integer)
}

/// One of some 32-bit integers.
#[inline]
fn position(bytes: &[u8], at: usize) -> usize {
    u32::from_ne_bytes(bytes.as_chunks().0[at]) as usize
}
