//! An answer as a table for people: each fraction beside its decimal.

use super::answer::Answer;
use super::lines::Line;
use super::printing::{estimated_bytes, in_batches, in_words, with_printer};
use super::sheet::Sheet;
use crate::Number;
use crate::analysis::table::Cell;
use crate::message::quoting::printable;
use crate::number::numeric::Convert;
use crate::present::numbers::{short_decimal, short_formula, short_fraction};
use crate::present::style::Style;
use crate::{Action, Note, NoteKind, Remedy};

enum Printed {
    Fraction { exact: String, decimal: String, is_abbreviated: bool },
    Decimal(String),
    Formula { text: String, is_abbreviated: bool },
    Words(String),
}

fn print(cell: &Cell) -> Printed {
    match cell {
        Cell::Number(number @ Number::Fraction(exact)) => {
            let (exact, is_abbreviated) = with_printer(|printer| short_fraction(exact, printer));
            Printed::Fraction { exact, decimal: short_decimal(number.view()), is_abbreviated }
        }
        Cell::Number(rounded @ (Number::Decimal(_) | Number::Float(_))) => {
            Printed::Decimal(rounded.to_string())
        }
        Cell::Number(Number::Formula(formula)) => {
            let (text, is_abbreviated) = short_formula(formula);
            Printed::Formula { text, is_abbreviated }
        }
        other => Printed::Words(in_words(other)),
    }
}

/// Some of an answer's lines. With none, there are no headings either.
pub(super) fn lay_out<'a>(
    answer: &Answer,
    style: Style,
    lines: impl Iterator<Item = Line<'a>>,
) -> Sheet {
    let printed = |line: Line| {
        let name = || printable(&answer.name(answer.subject_key(line.record))).into_owned();
        let subject = answer.subject().map(|_| if line.is_first { name() } else { String::new() });
        (Vec::from_iter(subject.into_iter().chain([line.wording(answer)])), print(line.cell))
    };
    // The first row waits for the headings, which depend on the numbers.
    let (mut rows, mut seen) = (vec![Vec::new()], Seen::default());
    let print_all = |batch: Vec<_>| Vec::from_iter(batch.into_iter().map(printed));
    in_batches(
        lines,
        |line| estimated_bytes(line.cell),
        print_all,
        |batches| {
            for (mut row, printed) in batches.flatten() {
                seen.push(printed, &mut row);
                rows.push(row);
            }
        },
    );
    if rows.len() == 1 {
        return Sheet::default();
    }
    seen.separate_kinds(&mut rows, usize::from(answer.subject().is_some()) + 1);
    seen.sheet(
        rows,
        answer.subject().into_iter().chain(["quantity"]),
        answer.digits().is_some(),
        style,
    )
}

/// A table of some named cells.
pub(super) fn lay_out_cells(
    heading: &str,
    cells: impl Iterator<Item = (String, Cell)>,
    style: Style,
) -> Sheet {
    let (mut rows, mut seen) = (vec![Vec::new()], Seen::default());
    for (name, cell) in cells {
        let mut row = vec![name];
        seen.push(print(&cell), &mut row);
        rows.push(row);
    }
    let has_no_fraction = !seen.fractions;
    seen.separate_kinds(&mut rows, 1);
    seen.sheet(rows, [heading].into_iter(), has_no_fraction, style)
}

/// The kinds of number in a table so far.
#[derive(Default)]
struct Seen {
    decimals: bool,
    fractions: bool,
    formulas: bool,
    long_fractions: bool,
    long_formulas: bool,
}

impl Seen {
    fn push(&mut self, printed: Printed, row: &mut Vec<String>) {
        match printed {
            Printed::Fraction { exact, decimal, is_abbreviated } => {
                row.extend([exact, decimal]);
                self.fractions = true;
                self.long_fractions |= is_abbreviated;
            }
            Printed::Formula { text, is_abbreviated } => {
                row.push(text);
                self.formulas = true;
                self.long_formulas |= is_abbreviated;
            }
            Printed::Decimal(text) => {
                row.push(text);
                self.decimals = true;
            }
            Printed::Words(text) => row.push(text),
        }
    }

    /// If some figures are decimals and others fractions, each kind keeps to its own column after so many others.
    fn separate_kinds(&mut self, rows: &mut [Vec<String>], before: usize) {
        if self.fractions && std::mem::take(&mut self.decimals) {
            rows.iter_mut()
                .filter(|row| row.len() == before + 1)
                .for_each(|row| row.insert(before, String::new()));
        }
    }

    /// The first of the `rows` is still empty.
    fn sheet<'h>(
        &self,
        mut rows: Vec<Vec<String>>,
        headings: impl Iterator<Item = &'h str>,
        has_digits: bool,
        style: Style,
    ) -> Sheet {
        let has_one_number = self.decimals || self.formulas || has_digits;
        let numbers = if has_one_number { &["value"][..] } else { &["exact", "decimal"] };
        rows[0].extend(headings.chain(numbers.iter().copied()).map(String::from));
        let (width, exact_column) = (rows[0].len(), rows[0].len() - 2);
        rows.iter_mut().for_each(|row| row.truncate(width));
        let right_aligned = exact_column..exact_column + usize::from(!has_one_number);
        Sheet { rows, right_aligned, footnotes: Vec::from_iter(self.footnote(has_digits, style)) }
    }

    fn footnote(&self, has_digits: bool, style: Style) -> Option<String> {
        let see_whole = Remedy::new(Action::Json, "to see them whole");
        let (statement, remedy) = if self.long_formulas {
            ("Long formulas are abbreviated", see_whole)
        } else if self.long_fractions {
            ("Long numbers are abbreviated, with their count of digits in brackets", see_whole)
        } else if self.decimals && !has_digits && style.digits.is_none() {
            let remedy = Remedy::new(Action::Fractions, "to ask for the fractions");
            ("The fractions are too long to find quickly, so these are proved decimals", remedy)
        } else {
            return None;
        };
        Some(Note::new(NoteKind::Remark, statement).with(remedy).worded(style.wording) + ".")
    }
}
