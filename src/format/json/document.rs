//! The full form: an object whose keys hold everything about a chain.

use super::actions::add_actions;
use super::attachments::{
    add_labels, add_parameters, add_state_rewards, add_transition_rewards, read_start, read_symbols,
};
use super::nested::add_moves;
use super::states::{check_name_count, find, read_names};
use super::value::{Entries, Value};
use crate::chain::changing::at_step;
use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names, nearest};
use crate::format::literal::Scanner;
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::format::text::parameters::Parameters;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::{Quoted, list};

/// The newest version of the format. Each version only adds to the one before, so one reader
/// serves them all.
const NEWEST_VERSION: u32 = 3;

const KEYS: [&str; 17] = [
    "version",
    "continuous",
    "parameters",
    "states",
    "matrix",
    "moves",
    "actions",
    "steps",
    "then",
    "start",
    "rewards",
    "transition_rewards",
    "labels",
    "symbols",
    "name",
    "description",
    "comment",
];

const STEP_KEYS: [&str; 5] = ["name", "matrix", "moves", "rewards", "transition_rewards"];

pub(super) struct Document<'a> {
    entries: Entries<'a>,
    /// The entries of `moves`, if they were read along with the others and stand in its place.
    rows: Option<Entries<'a>>,
}

/// Whether an object is the full form. In nested moves, no key would hold a list, and a state
/// named `moves` would hold weights and not rows.
pub(super) fn is_document(entries: &Entries) -> bool {
    entries
        .iter()
        .any(|(key, value)| matches!(&**key, "matrix" | "states" | "steps") && value.is_list())
        || entries.iter().any(|(key, value)| {
            matches!(&**key, "moves" | "actions")
                && value.entries().is_ok_and(|rows| are_rows(&rows))
        })
}

fn are_rows(entries: &Entries) -> bool {
    entries.iter().any(|(_, row)| row.is_object())
}

pub(super) fn read(mut document: Document, context: &mut Context) -> Parsed<Model> {
    document.check_version()?;
    document.check_keys()?;
    if let Some(parameters) = document.get("parameters") {
        add_parameters(parameters, &mut context.parameters)?;
    }
    let mut model = match document.get("steps") {
        Some(steps) => document.read_steps(steps, context)?,
        None => {
            document.read_moves(document.get("states").map(read_names).transpose()?, context)?
        }
    };
    if let Some(then) = document.get("then") {
        let Ok(known) = serde_json::from_str(then.raw) else {
            let found = Quoted(then.raw);
            refuse!(
                then.at(),
                "{found} cannot follow the last step",
                r#"write "last" or "repeat""#
            );
        };
        model.set_then(Some(known)).map_err(|error| {
            Fault::new(error.statement()).at(then.at()).advising("remove the key")
        })?;
    }
    if let Some(start) = document.get("start") {
        model.start = read_start(start, &model.names, context)?;
    }
    if let Some(labels) = document.get("labels") {
        add_labels(labels, &mut model)?;
    }
    document.add_rewards(&mut model, context)?;
    if let Some(symbols) = document.get("symbols") {
        model.set_symbols(read_symbols(symbols, model.len())?);
    }
    // The full form says what it means.
    context.doubts.clear();
    Ok(model)
}

impl<'a> Document<'a> {
    pub(super) fn of(entries: Entries<'a>) -> Self {
        Self { entries, rows: None }
    }

    /// The quicker way to a document that has `moves`, as every large one does.
    pub(super) fn with_moves(whole: Value<'a>) -> Option<Self> {
        let [entries, rows] =
            whole.entries_with("moves", |key| key != "matrix" && KEYS.contains(&key))?;
        are_rows(&rows).then_some(Self { entries, rows: Some(rows) })
    }

    /// A key that holds `null` counts as absent.
    fn get(&self, wanted: &str) -> Option<Value<'a>> {
        self.entries
            .iter()
            .find(|(key, value)| key == wanted && !value.is_null())
            .map(|&(_, value)| value)
    }

    fn check_version(&self) -> Parsed<()> {
        if let Some(version) = self.get("version")
            && !(1..=NEWEST_VERSION).any(|known| version.exact().ok() == Some(known.into()))
        {
            let found = Quoted(version.raw);
            refuse!(
                version.at(),
                "this file has the format version {found}",
                "upgrade absorb to read it"
            );
        }
        Ok(())
    }

    fn is_continuous(&self) -> Parsed<bool> {
        let Some(value) = self.get("continuous") else { return Ok(false) };
        let Ok(is_continuous) = value.raw.parse() else {
            let found = Quoted(value.raw);
            refuse!(
                value.at(),
                "{found} does not say whether time is continuous",
                "write true or false"
            );
        };
        Ok(is_continuous)
    }

    fn check_keys(&self) -> Parsed<()> {
        let Some((key, value)) = self.entries.iter().find(|(key, _)| !KEYS.contains(&&**key))
        else {
            return Ok(());
        };
        let has_weights =
            self.get("matrix").or(self.get("moves")).or(self.get("actions")).is_some();
        let advice = match nearest(key, KEYS.into_iter()) {
            _ if !has_weights => "if it holds the weights, name it 'matrix'".into(),
            Some(key) => format!("did you mean '{key}'?"),
            None => "remove it".to_string(),
        };
        let key = Quoted(key);
        refuse!(value.at(), "the key {key} means nothing here", "{advice}")
    }

    fn read_moves(&mut self, names: Option<Names>, context: &mut Context) -> Parsed<Model> {
        let mut draft = Draft::new(context.options);
        // The rewards keep their order, whichever move earns one first.
        for (name, _) in self
            .get("actions")
            .and(self.get("rewards"))
            .map(Value::entries)
            .transpose()?
            .unwrap_or_default()
        {
            draft.builder.declare_reward(&name);
        }
        draft.keeps_leftovers = true;
        if self.is_continuous()? {
            draft = draft.with_rates();
        }
        let names = self.add_weights(names, &mut draft, &context.parameters)?;
        draft.finish(names, context)
    }

    fn add_rewards(&self, model: &mut Model, context: &Context) -> Parsed<()> {
        if let Some(rewards) = self.get("rewards") {
            add_state_rewards(rewards, model, context)?;
        }
        let Some(rewards) = self.get("transition_rewards") else { return Ok(()) };
        if model.choices.is_some() {
            refuse!(
                rewards.at(),
                "these rewards do not say which action earns them",
                "put each with its move, under \"actions\""
            );
        }
        add_transition_rewards(rewards, model, context)
    }

    /// Each step is an object with a name, its moves and what they earn.
    fn read_steps(&self, steps: Value<'a>, context: &mut Context) -> Parsed<Model> {
        if let Some(key) = ["matrix", "moves", "actions"]
            .into_iter()
            .find(|key| self.get(key).is_some())
            .or(self.is_continuous()?.then_some("continuous"))
        {
            refuse!(steps.at(), "there are both steps and the key '{key}'", "keep just one");
        }
        let (states, mut models, mut names) =
            (self.get("states").map(read_names).transpose()?, Vec::new(), Vec::new());
        for step in steps.items()? {
            let mut step = Self::of(step.entries()?);
            if let Some((key, value)) =
                step.entries.iter().find(|(key, _)| !STEP_KEYS.contains(&&**key))
            {
                let (key, known) = (Quoted(key), list(&STEP_KEYS));
                refuse!(value.at(), "the key {key} means nothing in a step", "choose from {known}");
            }
            names.push(step.get("name").map(Value::name).transpose()?.unwrap_or_default().into());
            let read = step
                .read_moves(states.clone(), context)
                .and_then(|mut model| step.add_rewards(&mut model, context).map(|()| model));
            models.push(read.map_err(|fault| fault.within(at_step(models.len(), &names)))?);
        }
        Model::of_named_steps(&Vec::from_iter(&models), names)
            .map_err(|error| Fault::from(error).at(steps.at()))
    }

    /// Adds the matrix or the moves to a draft, and gives the states' names.
    fn add_weights(
        &mut self,
        names: Option<Names>,
        draft: &mut Draft,
        parameters: &Parameters,
    ) -> Parsed<Names> {
        let rows = self.get("moves").map(Value::entries).transpose()?.or(self.rows.take());
        if let Some(actions) = self.get("actions") {
            if rows.is_some() || self.get("matrix").is_some() {
                refuse!(actions.at(), "there are both actions and a chain's rows", "keep just one");
            }
            let mut found = NameTable::default();
            let mut state = |at, name: &str| {
                names.as_ref().map_or_else(|| Ok(found.intern(name)), |names| find(names, at, name))
            };
            add_actions(actions.entries()?, draft, parameters, &mut state)?;
            return Ok(names.unwrap_or(Names::Listed(found)));
        }
        match (self.get("matrix"), rows, names) {
            (Some(matrix), None, names) => {
                let states =
                    Scanner::new(matrix.text, matrix.at()).matrix(draft, names.as_ref())?;
                let names = names.unwrap_or(Names::Numbered(states));
                check_name_count(matrix.at(), names.len(), states)?;
                Ok(names)
            }
            (None, Some(rows), Some(names)) => {
                add_moves(rows, draft, |at, name| find(&names, at, name))?;
                Ok(names)
            }
            (None, Some(rows), None) => {
                let mut names = NameTable::with_room_for(rows.len());
                add_moves(rows, draft, |_, name| Ok(names.intern(name)))?;
                Ok(Names::Listed(names))
            }
            _ => Err(Fault::new(r#"the chain needs either a "matrix" or "moves""#)),
        }
    }
}
