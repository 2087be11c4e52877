//! Gauss-Jordan elimination, with its row operations in words.

use super::document::{Element, Grid, Matrix, Span, spans};
use super::working::{Working, are_readable, say};
use crate::Formula;
use crate::gauss_jordan;

type Operation = gauss_jordan::Operation<Formula>;

/// Up to the first size, the matrix is shown after each operation. Up to the second, it is shown
/// after each column's operations. Beyond, only the result is.
const MAX_ROWS_BY_OPERATION: usize = 3;
const MAX_ROWS_BY_COLUMN: usize = 10;

/// An elimination is given up once an entry is this long, since formulas can grow without measure.
const MAX_WORKING_WORDS: usize = 200;

/// The equations `left` · X = `right`.
pub(super) struct Equations {
    pub left: Matrix,
    pub right: Matrix,
    /// For the columns of both sides, or empty.
    pub headings: Vec<String>,
}

impl Equations {
    /// X, unless its fractions are too long to follow.
    pub fn solution(&self) -> Option<Matrix> {
        let is_short =
            |entry: &Formula| entry.flaw().is_none() && entry.words() <= MAX_WORKING_WORDS;
        let inverse =
            gauss_jordan::invert(&self.left, |_, rows| rows.iter().flatten().all(is_short))?;
        Some(product(&inverse, &self.right)).filter(are_readable)
    }

    pub fn are_few_enough_to_show(&self) -> bool {
        self.left.len() <= MAX_ROWS_BY_COLUMN
    }

    /// Shows the row operations that turn the left side into I.
    pub fn show_elimination(&self, working: &mut Working) {
        let size = self.left.len();
        if !self.are_few_enough_to_show() {
            return say!(
                working,
                format!(
                    "Gauss-Jordan elimination solves these {size} equations, with too many row operations to list."
                )
            );
        }
        working.parts.push(self.side_by_side(&self.left, &self.right));
        let mut steps = Vec::new();
        gauss_jordan::invert(&self.left, |operation, rows| {
            // The half that began as I holds the product of the operations so far.
            let (left, operations): (Matrix, Matrix) =
                rows.iter().map(|row| (row[..size].to_vec(), row[size..].to_vec())).unzip();
            steps.push((operation, left, operations));
            true
        });
        let go_together =
            |a: &Operation, b: &Operation| size > MAX_ROWS_BY_OPERATION && pivot(a) == pivot(b);
        for group in steps.chunk_by(|a, b| go_together(&a.0, &b.0)) {
            match group {
                [(only, ..)] => working.sentence(in_words(only)),
                _ => {
                    working.lines(group.iter().map(|(operation, ..)| in_words(operation)).collect())
                }
            }
            let (_, left, operations) = &group[group.len() - 1];
            working.parts.push(self.side_by_side(left, &product(operations, &self.right)));
        }
    }

    fn side_by_side(&self, left: &Matrix, right: &Matrix) -> Element {
        Element::Grid(Grid {
            rows: (1..=left.len()).map(|row| format!("row {row}")).collect(),
            columns: self.headings.clone(),
            entries: left
                .iter()
                .zip(right)
                .map(|(left, right)| [&left[..], right].concat())
                .collect(),
            divider: Some(left.len()),
        })
    }
}

pub(super) fn product(left: &Matrix, right: &Matrix) -> Matrix {
    let entry = |row: &[Formula], column: usize| {
        row.iter().zip(right).map(|(weight, other)| weight * &other[column]).sum()
    };
    let columns = right.first().map_or(0, Vec::len);
    left.iter().map(|row| (0..columns).map(|column| entry(row, column)).collect()).collect()
}

/// The column that an operation works on.
fn pivot(operation: &Operation) -> usize {
    match *operation {
        Operation::Swap(row, _) | Operation::Divide { row, .. } => row,
        Operation::Subtract { pivot_row, .. } => pivot_row,
    }
}

fn in_words(operation: &Operation) -> Vec<Span> {
    match operation {
        Operation::Swap(a, b) => spans![format!("Swap rows {} and {}.", a + 1, b + 1)],
        Operation::Divide { row, by } => {
            spans![format!("Divide row {} by ", row + 1), by, ", to put a 1 on the diagonal."]
        }
        Operation::Subtract { row, times, pivot_row } => {
            let (verb, times, joint) =
                match times.to_string().trim_start_matches('(').starts_with('-') {
                    true => ("Add ", -times, "to"),
                    false => ("Subtract ", times.clone(), "from"),
                };
            let (row, pivot) = (row + 1, pivot_row + 1);
            spans![
                verb,
                &times,
                format!(" × row {pivot} {joint} row {row}, to put a 0 in column {pivot}.")
            ]
        }
    }
}
