//! Records as a table for people: each fraction beside its decimal.

use std::io::{self, Write};

use super::printing::with_printed;
use super::record::{Cell, Record, Shape};
use super::sheet::Sheet;
use crate::message::quoting::printable;
use crate::number::numeric::NumberRef;
use crate::number::printing::Printer;
use crate::present::numbers::{short_decimal, short_formula, short_fraction};
use crate::present::style::Style;
use crate::{Action, Note, NoteKind, Remedy};

enum Printed {
    Fraction { exact: String, decimal: String, is_abbreviated: bool },
    Decimal(String),
    Formula { text: String, is_abbreviated: bool },
    Words(String),
}

fn print(cell: Cell, printer: &mut Printer) -> Printed {
    match cell {
        Cell::Number(number @ NumberRef::Fraction(exact)) => {
            let (exact, is_abbreviated) = short_fraction(exact, printer);
            Printed::Fraction { exact, decimal: short_decimal(number), is_abbreviated }
        }
        Cell::Number(NumberRef::Decimal(rounded)) => Printed::Decimal(rounded.to_string()),
        Cell::Number(NumberRef::Formula(formula)) => {
            let (text, is_abbreviated) = short_formula(formula);
            Printed::Formula { text, is_abbreviated }
        }
        other => Printed::Words(other.words().unwrap_or("undefined".into())),
    }
}

pub(super) fn write<'a>(
    output: &mut dyn Write,
    shape: Shape,
    style: Style,
    records: impl Iterator<Item = Record<'a>>,
) -> io::Result<()> {
    lay_out(shape, style, records).write(output, style.has_bold_headings)
}

/// An answer with no numbers has no headings either.
pub(super) fn lay_out<'a>(
    shape: Shape,
    style: Style,
    records: impl Iterator<Item = Record<'a>>,
) -> Sheet {
    // The first row waits for the headings, which depend on the numbers.
    let (mut rows, mut seen) = (vec![Vec::new()], Seen::default());
    with_printed(records, print, |records| {
        for record in records {
            let mut subject =
                shape.subject().map(|_| printable(record.subject_name()).into_owned());
            for (field, name, printed) in record.by_cell() {
                let mut row = Vec::from_iter(subject.as_mut().map(std::mem::take));
                row.push(field.label_of(name));
                seen.push(printed, &mut row);
                rows.push(row);
            }
        }
    });
    if rows.len() == 1 {
        return Sheet::default();
    }
    let has_one_number = seen.decimals || seen.formulas || style.digits.is_some();
    let numbers = if has_one_number { &["value"][..] } else { &["exact", "decimal"] };
    let headings = shape.subject().into_iter().chain(["quantity"]).chain(numbers.iter().copied());
    rows[0].extend(headings.map(String::from));
    let (width, exact_column) = (rows[0].len(), rows[0].len() - 2);
    rows.iter_mut().for_each(|row| row.truncate(width));
    let right_aligned = exact_column..exact_column + usize::from(!has_one_number);
    Sheet { rows, right_aligned, footnotes: Vec::from_iter(seen.footnote(style)) }
}

/// The kinds of number in a table so far.
#[derive(Default)]
struct Seen {
    decimals: bool,
    formulas: bool,
    long_fractions: bool,
    long_formulas: bool,
}

impl Seen {
    fn push(&mut self, printed: &Printed, row: &mut Vec<String>) {
        match printed {
            Printed::Fraction { exact, decimal, is_abbreviated } => {
                row.extend([exact.clone(), decimal.clone()]);
                self.long_fractions |= is_abbreviated;
            }
            Printed::Formula { text, is_abbreviated } => {
                row.push(text.clone());
                self.formulas = true;
                self.long_formulas |= is_abbreviated;
            }
            Printed::Decimal(text) => {
                row.push(text.clone());
                self.decimals = true;
            }
            Printed::Words(text) => row.push(text.clone()),
        }
    }

    fn footnote(&self, style: Style) -> Option<String> {
        let see_whole = Remedy::new(Action::Json, "to see them whole");
        let (statement, remedy) = if self.long_formulas {
            ("Long formulas are abbreviated", see_whole)
        } else if self.long_fractions {
            ("Long numbers are abbreviated, with their count of digits in brackets", see_whole)
        } else if self.decimals && style.digits.is_none() {
            let remedy = Remedy::new(Action::Fractions, "to ask for the fractions");
            ("The fractions are too long to find quickly, so these are proved decimals", remedy)
        } else {
            return None;
        };
        Some(Note::new(NoteKind::Remark, statement).with(remedy).worded(style.wording) + ".")
    }
}
