//! The lines of a DRN file up to `@model`.

use foldhash::{HashMap, HashSet};

use super::header::{check_state_count, interval_model, is_mdp, weight_kind};
use super::reward_names::complete_names;
use crate::WeightKind;
use crate::message::fault::{Fault, Parsed, offset, refuse};
use crate::message::quoting::Quoted;

pub(super) struct Header<'a> {
    pub(super) kind: WeightKind,
    pub(super) has_choices: bool,
    /// Whether the file says that its numbers are fractions, and so were not rounded.
    pub(super) is_exact: bool,
    pub(super) states: usize,
    pub(super) parameters: Vec<&'a str>,
    /// Storm writes each distinct formula once, under a name such as `$0`.
    placeholders: HashMap<&'a str, &'a str>,
    /// The line under `@reward_models`, with its spaces.
    reward_line: &'a str,
    /// The offset after `@model`.
    pub(super) end: usize,
}

impl<'a> Header<'a> {
    pub(super) fn read(text: &'a str) -> Parsed<Self> {
        let (kind, (parameters, placeholders)) = (WeightKind::Probabilities, Default::default());
        let mut header = Self {
            kind,
            has_choices: false,
            is_exact: false,
            states: 0,
            parameters,
            placeholders,
            reward_line: "",
            end: 0,
        };
        let mut section = "";
        for whole in text.split_inclusive('\n') {
            let (at, line) = (offset(text, whole), whole.trim());
            let value_of = |key| Some(line.strip_prefix(key)?.trim_start_matches([':', ' ']));
            if line.is_empty() || line.starts_with("//") {
                continue;
            } else if line == "@model" {
                if header.states == 0 {
                    refuse!(at, "the model is empty, or lacks @nr_states");
                }
                return Ok(Self { end: at + whole.len(), ..header });
            } else if let Some(kind) = value_of("@type") {
                (header.kind, header.has_choices) = (weight_kind(at, kind)?, is_mdp(kind));
            } else if let Some(values) = value_of("@value_type") {
                if values.contains("interval") {
                    return Err(interval_model(at));
                }
                header.is_exact = values == "rational";
            } else if line.starts_with('@') {
                section = line;
            } else {
                header.read_entry(text, section, whole)?;
            }
        }
        Err(Fault::new("the file has no @model line")
            .advising("check that it is whole, and that it is DRN"))
    }

    fn read_entry(&mut self, text: &str, section: &str, line: &'a str) -> Parsed<()> {
        let (at, quoted) = (offset(text, line), Quoted(line.trim()));
        match section {
            "@parameters" => self.parameters.extend(line.split_whitespace()),
            "@placeholders" => match line.split_once(':') {
                Some((name, formula)) => _ = self.placeholders.insert(name.trim(), formula.trim()),
                None => {
                    refuse!(at, "{quoted} is not a placeholder", "write one such as '$0 : 1-p'")
                }
            },
            "@reward_models" if self.reward_line.is_empty() => {
                let mut seen = HashSet::default();
                if let Some(name) = line.split_whitespace().find(|&name| !seen.insert(name)) {
                    let name = Quoted(name);
                    refuse!(at, "two rewards are named {name}", "rename one");
                }
                self.reward_line = line.trim_end_matches(['\r', '\n']);
            }
            "@nr_states" => self.states = check_state_count(at, line.trim(), text)?,
            "@nr_choices" => {}
            _ => refuse!(
                at,
                "{quoted} does not belong in a DRN file's header",
                "check the file's format"
            ),
        }
        Ok(())
    }

    /// A value's text, or that of the formula that it stands for.
    pub(super) fn spelled_out(&self, value: &'a str) -> &'a str {
        self.placeholders.get(value).copied().unwrap_or(value)
    }

    /// The rewards' names, given how many values a state has.
    ///
    /// Storm puts a space after each name, so an unnamed reward shows only as one more space. An
    /// editor may strip that from the end of the line, which is why the values must be counted.
    pub(super) fn reward_names(&self, values: usize) -> Vec<String> {
        let mut names: Vec<_> = self.reward_line.split_whitespace().collect();
        if names.len() < values {
            names = self.reward_line.trim_end().split([' ', '\t']).collect();
            names.resize(values.max(names.len()), "");
        }
        complete_names(&names)
    }
}
