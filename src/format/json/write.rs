//! A chain in serde's terms: the JSON document that holds everything.

use std::io::{self, Write};

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::actions;
use super::row_per_line::RowPerLine;
use super::streamed::{list, map};
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::format::text::written::Written;
use crate::{Chain, Formula, Parametric};

/// Up to this many states, a matrix is easier to read than a list of moves.
const MATRIX_STATES: usize = 24;

pub(crate) fn write(written: &Written, mut output: impl Write) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(&mut output, RowPerLine::default());
    written.serialize(&mut serializer)?;
    writeln!(output)
}

/// Numbers are written as text, such as `"3"` and `"1/3"`.
impl Serialize for Chain {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Written::plain(&self.model).serialize(serializer)
    }
}

/// As a [`Chain`] is, with the formulas as they were given and the values of their parameters.
impl Serialize for Parametric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Written::as_given(&self.chain.model).serialize(serializer)
    }
}

/// The oldest version of the format that holds the model, so that most readers can open it.
fn version(model: &Model) -> u32 {
    let has_repeats = model.rewards.iter().any(|reward| !reward.on_repeats.is_empty());
    match model.choices {
        Some(_) => 3,
        None if model.has_rates() || has_repeats || model.has_parameters() => 2,
        None => 1,
    }
}

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let model = self.model;
        let (states, name) = (|| 0..model.len(), |state: usize| model.names.get(state));
        let named = |(state, value): &(u32, Formula)| (name(*state as usize), self.number(value));
        let mut document = serializer.serialize_map(None)?;
        document.serialize_entry("version", &version(model))?;
        if model.has_rates() {
            document.serialize_entry("continuous", &true)?;
        }
        if model.has_parameters() {
            let value = |name: &str| Some(self.values?.get(name)?.to_string());
            document.serialize_entry(
                "parameters",
                &map(model.parameters.iter().map(|name| (name, value(name)))),
            )?;
        }
        document.serialize_entry("states", &list(states().map(name)))?;
        if let Some(choices) = &model.choices {
            document.serialize_entry("actions", &actions::by_state(self, choices))?;
        } else if model.len() <= MATRIX_STATES {
            document
                .serialize_entry("matrix", &list(states().map(|state| self.dense_row(state))))?;
        } else {
            let row = |state| map(self.row(state).map(move |(to, weight)| (name(to), weight)));
            document
                .serialize_entry("moves", &map(states().map(|state| (name(state), row(state)))))?;
        }
        match &model.start[..] {
            [] => {}
            [(state, _)] => document.serialize_entry("start", &name(*state as usize))?,
            start => {
                let shares =
                    start.iter().map(|(state, share)| named(&(*state, share.clone().into())));
                document.serialize_entry("start", &map(shares))?
            }
        }
        let labels = model.own_labels();
        if !labels.is_empty() {
            let members =
                |states: &[u32]| states.iter().map(|&s| name(s as usize)).collect::<Vec<_>>();
            document.serialize_entry(
                "labels",
                &map(labels.iter().map(|(label, s)| (label, members(s)))),
            )?;
        }
        if !model.rewards.is_empty() {
            let rewards =
                model.rewards.iter().map(|r| (&r.name, map(r.on_states.iter().map(named))));
            document.serialize_entry("rewards", &map(rewards))?;
        }
        let earns_on_moves = |r: &&Reward| !r.on_moves.is_empty() || !r.on_repeats.is_empty();
        let on_moves = || model.rewards.iter().filter(earns_on_moves);
        if on_moves().next().is_some() {
            let rewards = on_moves().map(|reward| (&reward.name, by_move(self, reward)));
            document.serialize_entry("transition_rewards", &map(rewards))?;
        }
        if let Some(symbols) = &model.symbols {
            document.serialize_entry("symbols", symbols)?;
        }
        document.end()
    }
}

#[derive(Serialize)]
#[serde(untagged)]
enum Earned {
    Always(String),
    ByRepeat(Vec<WrittenRepeat>),
}

#[derive(Serialize)]
struct WrittenRepeat {
    /// It is never rounded, since the shares must sum to 1.
    share: String,
    amount: String,
}

fn by_move<'a>(written: &'a Written, reward: &'a Reward) -> impl Serialize + 'a {
    let name = |state: u32| written.model.names.get(state as usize);
    let earned = |from: usize, to: usize| match reward.repeats(from, to) {
        [] => Earned::Always(written.number(&reward.on_move(from, to))),
        repeats => Earned::ByRepeat(Vec::from_iter(repeats.iter().map(|repeat| WrittenRepeat {
            share: repeat.share.to_string(),
            amount: written.number(&repeat.amount),
        }))),
    };
    // Repeats whose mean is 0 are not among the means.
    let means = reward.on_moves.iter().map(|&(from, to, _)| (from, to));
    let mut moves: Vec<_> = means.chain(reward.on_repeats.iter().map(|r| (r.from, r.to))).collect();
    moves.sort();
    moves.dedup();
    let rows: Vec<_> = moves.chunk_by(|a, b| a.0 == b.0).map(<[_]>::to_vec).collect();
    map(rows.into_iter().map(move |row| {
        let entry = move |(from, to): (u32, u32)| (name(to), earned(from as usize, to as usize));
        (name(row[0].0), map(row.into_iter().map(entry)))
    }))
}
