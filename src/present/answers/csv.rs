//! An answer as CSV, with a line for each number.

use std::borrow::Cow;
use std::io::{self, Write};

use super::answer::Answer;
use super::lines::{Line, lines};
use super::printing::{estimated_bytes, in_a_cell, in_batches, prefetch};
use crate::Number;
use crate::analysis::table::Cell;
use crate::chain::{ScenarioValue, Scenarios};
use crate::format::{as_cell, io_error};
use crate::number::printing::decimal;

/// Enough digits to tell any two floats apart.
const DECIMAL_DIGITS: usize = 17;

/// The value, and its decimal. A fraction needs one, since a spreadsheet may read `1/2` as a date.
fn print(cell: &Cell) -> [Cow<'static, str>; 2] {
    let value = in_a_cell(cell);
    match cell {
        Cell::Number(Number::Fraction(exact)) => [value, decimal(exact, DECIMAL_DIGITS).into()],
        Cell::Number(Number::Formula(_)) | Cell::Action(_) => [value, "".into()],
        _ => [value.clone(), value],
    }
}

/// A field's last axis has the column `of`, and each other axis a column of its own. There is an answer for each scenario.
pub(super) fn write(
    output: &mut dyn Write,
    scenarios: &Scenarios,
    answers: &[Answer],
) -> io::Result<()> {
    let (answer, mut outer) = (&answers[0], Vec::new());
    for field in &answer.table().fields {
        for (_, axis) in field.shown_axes().take(field.shown_axes().count().saturating_sub(1)) {
            if !outer.contains(&&*axis.heading) {
                outer.push(&*axis.heading);
            }
        }
    }
    let numbers = if answer.digits().is_some() { &["value"][..] } else { &["value", "decimal"] };
    let headings =
        answer.subject().into_iter().chain(["quantity"]).chain(outer.iter().copied()).chain(["of"]);
    let mut csv = csv_writer(output);
    csv.write_record(
        scenarios
            .names()
            .chain(headings)
            .chain(numbers.iter().copied())
            .map(|heading| as_cell(heading).into_owned()),
    )
    .map_err(io_error)?;
    csv.flush()?;
    drop(csv);
    let text_of = |batch: Vec<(usize, Line)>| {
        let mut text = Vec::new();
        prefetch(batch.iter().map(|(_, line)| line.cell));
        let mut csv = csv_writer(&mut text);
        for (number, line) in &batch {
            scenarios
                .at(*number)
                .values()
                .try_for_each(|(_, value)| csv.write_field(&*value_cell(value)))?;
            write_line(&mut csv, &answers[*number], line, &outer, numbers.len())?;
        }
        drop(csv);
        csv::Result::Ok(text)
    };
    in_batches(
        answers
            .iter()
            .enumerate()
            .flat_map(|(number, answer)| lines(answer, false).map(move |line| (number, line))),
        |(_, line)| estimated_bytes(line.cell),
        text_of,
        |texts| {
            for text in texts {
                output.write_all(&text.map_err(io_error)?)?;
            }
            Ok(())
        },
    )
}

/// A spreadsheet would read a fraction as a date.
pub(super) fn value_cell(value: &ScenarioValue) -> String {
    match (value, value.to_string()) {
        (ScenarioValue::Number(exact), text) if text.contains('/') => {
            decimal(exact, DECIMAL_DIGITS)
        }
        (ScenarioValue::Number(_) | ScenarioValue::Float(_), text) => text,
        (_, text) => as_cell(&text).into(),
    }
}

fn write_line(
    csv: &mut csv::Writer<&mut dyn Write>,
    answer: &Answer,
    line: &Line,
    outer: &[&str],
    numbers: usize,
) -> csv::Result<()> {
    let mut keys = line.keys();
    let of = keys.next_back().map(|(_, key)| key);
    let under = |heading: &&str| keys.clone().find(|(own, _)| own == heading).map(|(_, key)| key);
    if answer.subject().is_some() {
        csv.write_field(&*as_cell(&answer.name(answer.subject_key(line.record))))?;
    }
    csv.write_field(&*line.field.key)?;
    for key in outer.iter().map(under).chain([of]) {
        csv.write_field(&*key.map_or(String::new(), |key| as_cell(&answer.name(key)).into()))?;
    }
    csv.write_record(print(line.cell)[..numbers].iter().map(|text| &**text))
}

pub(crate) fn csv_writer(output: &mut dyn Write) -> csv::Writer<&mut dyn Write> {
    csv::WriterBuilder::new().flexible(true).buffer_capacity(1 << 16).from_writer(output)
}
