//! The values of some properties, as text, JSON or CSV.

use std::io::{self, Write};

use serde::Serialize;
use serde::ser::SerializeMap;

use super::csv::{csv_writer, value_cell};
use super::json::write_document;
use super::printing::{in_a_cell, in_words};
use super::sheet::Sheet;
use super::text::lay_out_cells;
use crate::analysis::table::Cell;
use crate::chain::Scenarios;
use crate::format::{as_cell, io_error};
use crate::message::quoting::printable;
use crate::present::style::{Layout, Style};
use crate::verify::{Outcome, Verdict, Verification};

impl Verification {
    /// Writes the results as the command line does.
    ///
    /// # Errors
    /// Those of the output.
    pub fn write(&self, style: Style, mut output: impl Write) -> io::Result<()> {
        match style.layout {
            Layout::Json => write_document(&mut output, |document| {
                document.serialize_entry("results", &self.results)
            }),
            Layout::Csv => write_csv(&mut output, &Scenarios::new(), std::slice::from_ref(self)),
            Layout::Text => self.lay_out(style).write(&mut output, style.has_bold_headings),
        }
    }

    fn lay_out(&self, style: Style) -> Sheet {
        lay_out_cells("property", self.results.iter().flat_map(lines), style)
    }
}

/// Writes those of a sweep, with one for each scenario.
#[cfg(feature = "cli")]
pub(crate) fn write_verifications(
    output: &mut dyn Write,
    style: Style,
    scenarios: &Scenarios,
    all: &[Verification],
) -> io::Result<()> {
    use super::sweep::{stacked, write_json};

    match style.layout {
        Layout::Json => write_json(output, scenarios, &|number| {
            format!("\"results\": {}", super::json::inner(&all[number].results))
        }),
        Layout::Csv => write_csv(output, scenarios, all),
        Layout::Text => stacked(scenarios, all.iter().map(|own| own.lay_out(style)).collect())
            .write(output, style.has_bold_headings),
    }
}

fn write_csv(
    output: &mut dyn Write,
    scenarios: &Scenarios,
    all: &[Verification],
) -> io::Result<()> {
    let mut table = csv_writer(output);
    table
        .write_record(
            scenarios
                .names()
                .chain(["name", "property", "value", "min", "max"])
                .map(|heading| as_cell(heading).into_owned()),
        )
        .map_err(io_error)?;
    let verdicts = scenarios
        .iter()
        .zip(all)
        .flat_map(|(scenario, own)| own.results.iter().map(move |verdict| (scenario, verdict)));
    for (scenario, Verdict { name, property, value }) in verdicts {
        let values = match value {
            Outcome::Truth(truth) => [truth.to_string().into(), "".into(), "".into()],
            Outcome::Number(number) => [in_a_cell(number), "".into(), "".into()],
            Outcome::Range(least, most) => ["".into(), in_a_cell(least), in_a_cell(most)],
        };
        let cells = [name.as_deref().map(as_cell).unwrap_or_default(), as_cell(property)]
            .into_iter()
            .chain(values);
        table
            .write_record(
                scenario
                    .values()
                    .map(|(_, value)| value_cell(value))
                    .chain(cells.map(String::from)),
            )
            .map_err(io_error)?;
    }
    table.flush()
}

fn lines(Verdict { name, property, value }: &Verdict) -> Vec<(String, Cell)> {
    let title = printable(name.as_ref().unwrap_or(property));
    match value {
        Outcome::Truth(truth) => vec![(title.into(), Cell::Action(Some(truth.to_string().into())))],
        Outcome::Number(number) => vec![(title.into(), number.clone())],
        Outcome::Range(least, most) => vec![
            (format!("{title}, at least"), least.clone()),
            (format!("{title}, at most"), most.clone()),
        ],
    }
}

/// As the command line prints it. A number is text, so that no digit is lost.
impl Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut members = serializer.serialize_map(None)?;
        members.serialize_entry("name", &self.name)?;
        members.serialize_entry("property", &self.property)?;
        match &self.value {
            Outcome::Truth(truth) => members.serialize_entry("value", truth)?,
            Outcome::Number(number) => members.serialize_entry("value", &in_words(number))?,
            Outcome::Range(least, most) => {
                members.serialize_entry("min", &in_words(least))?;
                members.serialize_entry("max", &in_words(most))?;
            }
        }
        members.end()
    }
}
