//! The answers to one question in some scenarios, as text, JSON and CSV.

use std::io;
use std::io::Write;
use std::sync::OnceLock;

use indexmap::IndexMap;

use super::answer::Answer;
use super::batches::Batched;
use super::grid::{Grid, check_cells};
use super::json::inner;
use super::lines::lines;
use super::preview::MAX_ROWS;
use super::printing::in_batches;
use super::sheet::Sheet;
use super::writing::in_memory;
use super::{csv, text, wide};
use crate::chain::{Scenario, ScenarioValue, Scenarios};
use crate::format::streamed::map;
use crate::message::quoting::printable;
use crate::present::style::{Layout, Style};
use crate::solve::limits::check_answer;
use crate::{Error, Note, Remedy, Result};

/// An [`Answer`] for each of some [`Scenarios`]. See [`Question::sweep`](super::Question::sweep).
#[derive(Clone, Debug)]
pub struct Sweep {
    scenarios: Scenarios,
    answers: OnceLock<Vec<Answer>>,
    /// If this holds all the figures, the `answers` wait until they are read.
    batched: Option<Batched>,
}

impl Sweep {
    /// What is not proved in the batches is asked for in its own scenario.
    pub(super) fn completing(
        batched: Option<Batched>,
        scenarios: Scenarios,
        ask: impl Fn(Scenario) -> Result<Answer> + Sync,
    ) -> Result<Self> {
        if batched.as_ref().is_some_and(Batched::is_proved) {
            return Ok(Self { scenarios, answers: OnceLock::new(), batched });
        }
        Self::run(scenarios, |scenario| {
            batched
                .as_ref()
                .and_then(|all| all.answer(scenario.number))
                .map_or_else(|| ask(scenario), Ok)
        })
    }

    /// Asks in each scenario, on every core. The answers do not keep their chains.
    ///
    /// # Errors
    /// That of the first scenario that fails, which it names.
    pub fn run(
        scenarios: Scenarios,
        ask: impl Fn(Scenario) -> Result<Answer> + Sync,
    ) -> Result<Self> {
        let answers = scenarios.run(|scenario| {
            let answer = ask(scenario)?.detached();
            let figures = answer.table().figure_count() as f64 * scenarios.len() as f64;
            check_answer(figures, 0.0).map_err(|error| {
                Error::too_large(error.statement(), [Remedy::edit("take fewer scenarios")])
            })?;
            Ok(answer)
        })?;
        Self::of(scenarios, answers)
    }

    /// From answers to one question that were found elsewhere, in the order of the scenarios.
    ///
    /// # Errors
    /// If there is not one for each scenario.
    pub fn of(scenarios: Scenarios, answers: Vec<Answer>) -> Result<Self> {
        let misfit = || {
            Error::unsuitable(
                "the answers are not those of the scenarios",
                Remedy::edit("give one for each"),
            )
        };
        let answers =
            Some(answers).filter(|all| all.len() == scenarios.len()).ok_or_else(misfit)?;
        Ok(Self { scenarios, answers: answers.into(), batched: None })
    }

    /// What the answers are for.
    pub fn scenarios(&self) -> &Scenarios {
        &self.scenarios
    }

    /// One for each scenario, in order.
    pub fn answers(&self) -> &[Answer] {
        let answer = |scenario| self.batched.as_ref()?.answer(scenario);
        self.answers.get_or_init(|| (0..self.scenarios.len()).filter_map(answer).collect())
    }

    /// If all the scenarios were worked out at once, as floats of a small chain are: the rows and columns that each has, and
    /// the floats of [`Self::grid`]. This makes no answer for any of them.
    ///
    /// # Errors
    /// Those of [`Self::grid`].
    pub fn shared_grid(&self, key: Option<&str>) -> Result<Option<(Grid<'_>, Vec<f64>)>> {
        let Some(batched) = &self.batched else { return Ok(None) };
        let grid = batched.pattern.grid(key)?;
        check_cells([grid.shape()[0].saturating_mul(self.scenarios.len()), grid.shape()[1]])?;
        let floats = batched.floats(&grid);
        Ok(Some((grid, floats)))
    }

    /// Those of all the answers, once each.
    pub fn notes(&self) -> Vec<Note> {
        match &self.batched {
            Some(batched) => batched.pattern.notes().into(),
            None => distinct_notes(&self.scenarios, self.answers()),
        }
    }

    /// Writes the answers, with a column for each name, and returns the notes that their reader should see.
    ///
    /// # Errors
    /// Those of [`Answer::write`].
    pub fn write(&self, style: Style, mut output: impl Write) -> io::Result<Vec<Note>> {
        let (output, is_wide): (&mut dyn Write, _) =
            (&mut output, style.is_wide && self.answers()[0].has_wide_layout());
        let grid = || self.grid(None).map_err(io::Error::other);
        match style.layout {
            Layout::Json => {
                write_json(output, &self.scenarios, &|number| self.answers()[number].members())
            }
            Layout::Text if is_wide => {
                wide::lay_out(&grid()?, usize::MAX).write(output, style.has_bold_headings)
            }
            Layout::Csv if is_wide => wide::write_csv(output, &grid()?),
            Layout::Text => self.lay_out(style, usize::MAX).write(output, style.has_bold_headings),
            Layout::Csv => csv::write(output, &self.scenarios, self.answers()),
        }?;
        Ok(self.notes())
    }

    /// About a screenful, as text or as an HTML fragment.
    pub fn preview(&self, style: Style, is_html: bool) -> String {
        let mut sheet = self.lay_out(style, MAX_ROWS);
        if sheet.rows.len() > MAX_ROWS + 1 || self.answers().len() > MAX_ROWS {
            sheet.rows.truncate(MAX_ROWS + 1);
            sheet.footnotes.push(format!(
                "These are only the first rows of {} scenarios.",
                self.answers().len()
            ));
        }
        if is_html { sheet.to_html() } else { in_memory(|output| sheet.write(output, false)) }
    }

    /// So many scenarios, each with so many lines and one more.
    fn lay_out(&self, style: Style, most: usize) -> Sheet {
        let sheet =
            |answer| text::lay_out(answer, style, lines(answer, true).take(most.saturating_add(1)));
        stacked(&self.scenarios, self.answers().iter().take(most).map(sheet).collect())
    }
}

/// A note that not all the answers have names the first scenario that does.
fn distinct_notes(scenarios: &Scenarios, answers: &[Answer]) -> Vec<Note> {
    let mut seen = IndexMap::new();
    for (scenario, answer) in scenarios.iter().zip(answers) {
        for note in answer.notes() {
            seen.entry(&note.statement).or_insert((note, scenario, 0)).2 += 1;
        }
    }
    let placed = |(note, scenario, count): (&Note, Scenario, usize)| {
        let (first, statement) = (printable(&scenario.to_string()).into_owned(), &note.statement);
        let statement = match count {
            _ if count >= answers.len() => statement.clone(),
            1 => format!("with {first}, {statement}"),
            _ => format!("in {count} scenarios, such as {first}, {statement}"),
        };
        Note { statement, ..note.clone() }
    };
    seen.into_values().map(placed).collect()
}

/// One sheet of those of the first scenarios, after a column for each name. If some have fractions beside their
/// decimals, the others' values stand among the decimals.
pub(super) fn stacked(scenarios: &Scenarios, sheets: Vec<Sheet>) -> Sheet {
    let Some(widest) = sheets
        .iter()
        .filter(|sheet| !sheet.rows.is_empty())
        .max_by_key(|sheet| sheet.rows[0].len())
    else {
        return Sheet::default();
    };
    let (names, width) = (scenarios.names().count(), widest.rows[0].len());
    let headings =
        scenarios.names().map(|name| printable(name).into()).chain(widest.rows[0].iter().cloned());
    let right_aligned = widest.right_aligned.start + names..widest.right_aligned.end + names;
    let mut whole = Sheet { rows: vec![headings.collect()], right_aligned, footnotes: Vec::new() };
    for (scenario, Sheet { rows, footnotes, .. }) in scenarios.iter().zip(sheets) {
        let own_width = rows.first().map_or(width, Vec::len);
        for (number, mut row) in rows.into_iter().skip(1).enumerate() {
            if own_width < width {
                row.insert(own_width - 1, String::new());
            }
            let values = scenario.values().map(|(_, value)| {
                if number == 0 { printable(&value.to_string()).into() } else { String::new() }
            });
            whole.rows.push(values.chain(row).collect());
        }
        whole.footnotes.extend(footnotes.into_iter().find(|own| !whole.footnotes.contains(own)));
    }
    whole
}

/// `members` gives those of a scenario's object after `set`, as JSON without the braces.
pub(super) fn write_json(
    output: &mut dyn Write,
    scenarios: &Scenarios,
    members: &(dyn Fn(usize) -> String + Sync),
) -> io::Result<()> {
    let object = |number: usize| {
        let set = scenarios.at(number).values().map(|(name, value)| match value {
            ScenarioValue::Number(_) | ScenarioValue::Float(_) => {
                (name, serde_json::json!(value.number().map(|own| own.to_string())))
            }
            ScenarioValue::Truth(truth) => (name, serde_json::json!(truth)),
            ScenarioValue::Name(words) => (name, serde_json::json!(words)),
        });
        format!(
            "{}\n  {{\"set\": {}, {}}}",
            if number > 0 { "," } else { "" },
            inner(&map(set)),
            members(number)
        )
    };
    output.write_all(b"{\"sweep\": [")?;
    let print = |batch: Vec<usize>| String::from_iter(batch.into_iter().map(object));
    in_batches(
        0..scenarios.len(),
        |_| 500,
        print,
        |mut texts| (&mut texts).try_for_each(|text| output.write_all(text.as_bytes())),
    )?;
    output.write_all(b"\n]}\n")
}
