//! The chains that one file gives in some scenarios.

use std::path::Path;

use super::{Opened, Reader};
use crate::chain::names::Names;
use crate::chain::{Scenario, ScenarioValue, Scenarios};
use crate::message::quoting::Quoted;
use crate::{Error, Note, Parametric, Remedy, Result};

pub(crate) struct Family<'a> {
    reader: Reader,
    bytes: &'a [u8],
    path: Option<&'a Path>,
    /// What the values are put into. A process has none, and neither has a model whose states depend on them.
    template: Option<Parametric>,
    pub(crate) notes: Vec<Note>,
}

impl<'a> Family<'a> {
    pub(crate) fn new(
        reader: &Reader,
        bytes: &'a [u8],
        path: Option<&'a Path>,
        scenarios: &Scenarios,
    ) -> Result<Self> {
        let (reader, first) = (reader.prepared()?.into_owned(), scenarios.at(0));
        reader.check_free(scenarios)?;
        let names = Vec::from_iter(
            first
                .values()
                .filter(|(_, value)| !matches!(value, ScenarioValue::Name(_)))
                .map(|(name, _)| name),
        );
        let as_symbols = names.iter().fold(reader.clone(), |reader, name| reader.parameter(name));
        let read = match as_symbols.begin(bytes, path) {
            Ok(Opened::Built(chain)) => Parametric { chain },
            symbols => {
                reader.clone().scenario(first).load(bytes, path).map_err(|error| match symbols {
                    Err(own) if own == error => error,
                    _ => first.blamed_for(error),
                })?
            }
        };
        let is_fixed = !matches!(read.chain.model.names, Names::Valued(_))
            && read.chain.model.choices.is_none();
        let has_them = names.iter().all(|name| read.parameters().any(|(own, _)| own == *name));
        Ok(Self {
            notes: read.notes().into(),
            template: (is_fixed && has_them).then_some(read),
            reader,
            bytes,
            path,
        })
    }

    pub(crate) fn at(&self, scenario: Scenario) -> Result<Parametric> {
        match &self.template {
            Some(template) => template.in_scenario(scenario),
            None => self.reader.clone().scenario(scenario).load(self.bytes, self.path),
        }
    }
}

impl Reader {
    /// Refuses a name that the scenarios and the options both speak of.
    pub(crate) fn check_free(&self, scenarios: &Scenarios) -> Result<()> {
        let options = &self.options;
        let given = || options.set.iter().map(|(name, _)| name.as_str()).chain(options.scheduled());
        let twice = |name| {
            Error::unsuitable(
                format!("{} is swept, and is also set or scheduled", Quoted(name)),
                Remedy::edit("keep one of the two"),
            )
        };
        scenarios
            .names()
            .find(|&name| given().any(|own| own == name))
            .map_or(Ok(()), |name| Err(twice(name)))
    }
}
