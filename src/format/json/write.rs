//! A chain in serde's terms: the JSON document that holds everything.

use std::io::{self, Write};
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::actions;
use super::row_per_line::RowPerLine;
use super::streamed::{list, map};
use crate::chain::model::Model;
use crate::chain::names::Names;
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
        None if model.steps.is_some() => 3,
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
        } else if let Some(steps) = &model.steps {
            let step = |(step, own): (usize, &'_ Arc<Model>)| WrittenStep {
                whole: self,
                name: steps.names.get(step).filter(|name| !name.is_empty()).cloned(),
                model: own.clone(),
            };
            document.serialize_entry("steps", &list(steps.each.iter().enumerate().map(step)))?;
            steps.then.iter().try_for_each(|then| document.serialize_entry("then", then))?;
        } else {
            self.serialize_moves(&model.names, &mut document)?;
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
        self.serialize_rewards(&model.names, &mut document)?;
        if let Some(symbols) = &model.symbols {
            document.serialize_entry("symbols", symbols)?;
        }
        document.end()
    }
}

impl Written<'_> {
    fn serialize_moves<M: SerializeMap>(
        &self,
        names: &Names,
        document: &mut M,
    ) -> Result<(), M::Error> {
        let states = 0..names.len();
        if names.len() <= MATRIX_STATES {
            return document
                .serialize_entry("matrix", &list(states.map(|state| self.dense_row(state))));
        }
        let row = |state| map(self.row(state).map(move |(to, weight)| (names.get(to), weight)));
        document.serialize_entry("moves", &map(states.map(|state| (names.get(state), row(state)))))
    }

    fn serialize_rewards<M: SerializeMap>(
        &self,
        names: &Names,
        document: &mut M,
    ) -> Result<(), M::Error> {
        let (rewards, named) = (&self.model.rewards, |(state, value): &(u32, Formula)| {
            (names.get(*state as usize), self.number(value))
        });
        if !rewards.is_empty() {
            document.serialize_entry(
                "rewards",
                &map(rewards.iter().map(|own| (&own.name, map(own.on_states.iter().map(named))))),
            )?;
        }
        let on_moves =
            || rewards.iter().filter(|own| !own.on_moves.is_empty() || !own.on_repeats.is_empty());
        if on_moves().next().is_some() {
            document.serialize_entry(
                "transition_rewards",
                &map(on_moves().map(|reward| (&reward.name, by_move(self, names, reward)))),
            )?;
        }
        Ok(())
    }
}

struct WrittenStep<'a> {
    whole: &'a Written<'a>,
    name: Option<String>,
    model: Arc<Model>,
}

impl Serialize for WrittenStep<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (written, names) = (
            Written { values: self.whole.values, ..Written::plain(&self.model) },
            &self.whole.model.names,
        );
        let mut step = serializer.serialize_map(None)?;
        self.name.iter().try_for_each(|name| step.serialize_entry("name", name))?;
        written.serialize_moves(names, &mut step)?;
        written.serialize_rewards(names, &mut step)?;
        step.end()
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

fn by_move<'a>(written: &'a Written, names: &'a Names, reward: &'a Reward) -> impl Serialize + 'a {
    let name = |state: u32| names.get(state as usize);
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
