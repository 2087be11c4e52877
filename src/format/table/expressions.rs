//! Telling a table's expressions from its names, before its layout is known.
//!
//! `1-p` could name a state, and `a` may be both a state and a parameter. So a cell is marked as a weight
//! only if its names are parameters, and it stands in neither the header nor the column of names.

use dashu_ratio::RBig;
use foldhash::HashSet;

use super::naming::{KnownNaming, is_corner};
use crate::format::text::formula_cells::may_be_rest;
use crate::format::text::line::{Line, is_text};
use crate::format::text::parameters::Parameters;
use crate::notation::expression::parse_expression;
use crate::number::formula::Formula;

/// The names that were set or declared, and those that cancel along some line.
pub(super) struct ParameterNames(HashSet<String>);

impl ParameterNames {
    pub(super) fn of(lines: &[Line], parameters: &Parameters) -> Self {
        let cancelling = lines.iter().flat_map(cancelling_names);
        Self(cancelling.chain(parameters.names().cloned()).collect())
    }

    /// The names in an expression that are no symbols, or `None` for any other cell.
    pub(super) fn unknown_in(&self, cell: &str) -> Option<Vec<String>> {
        let formula = parse_expression(cell).filter(|_| !may_be_rest(cell))?.ok()?;
        Some(
            formula.parameters().filter(|name| !self.0.contains(*name)).map(String::from).collect(),
        )
    }

    fn is_weight(&self, cell: &str) -> bool {
        is_text(cell)
            && (may_be_rest(cell) || self.unknown_in(cell).is_some_and(|names| names.is_empty()))
    }

    pub(super) fn mark_weights(&self, lines: &mut [Line], known: KnownNaming) {
        let top = lines.iter().position(|line| line.filled().count() > 1);
        let Some(top) = top.filter(|_| !self.0.is_empty()) else { return };
        let has_header = known.has_header.unwrap_or_else(|| self.is_header(&lines[top]));
        let (header, rows) = lines[top..].split_at_mut(has_header.into());
        let names = self.name_column(header.first(), rows);
        let names = known.has_row_names.map_or(names, |has| has.then_some(names.unwrap_or(0)));
        for row in rows {
            row.mark(|column, cell| Some(column) != names && self.is_weight(cell));
        }
    }

    fn is_name(&self, cell: &str) -> bool {
        is_text(cell) && !self.is_weight(cell)
    }

    fn is_header(&self, line: &Line) -> bool {
        cancelling_names(line).is_empty()
            && (line.cell(0).is_empty()
                || line.cells().skip(1).any(|cell| self.is_name(cell))
                || line.filled().all(is_text))
    }

    fn name_column(&self, header: Option<&Line>, rows: &[Line]) -> Option<usize> {
        let first_with = |fits: &dyn Fn(&str) -> bool| {
            rows.iter().filter_map(|row| row.cells().position(fits)).min()
        };
        let first = first_with(&|cell| !cell.is_empty())?;
        let is_heading = |cell: &str| {
            is_text(cell) && header.is_some_and(|line| line.cells().any(|own| own == cell))
        };
        let has_corner =
            header.is_some_and(|line| line.cell(first).is_empty() || is_corner(line.cell(first)));
        if has_corner || rows.iter().all(|row| is_heading(row.cell(first))) {
            return Some(first);
        }
        first_with(&|cell| self.is_name(cell))
    }
}

/// The names in a line's expressions, if those sum to a positive number with or without its first cell.
fn cancelling_names(line: &Line) -> Vec<String> {
    // The letter e is nearly always a float's. Without an early end, vector instructions do this.
    let is_letter = |byte: u8| byte >= b'A' && !byte.eq_ignore_ascii_case(&b'e');
    let weights = &line.joined().as_bytes()[line.cell(0).len()..];
    if line.len() < 2 || !weights.iter().fold(false, |any, &byte| any | is_letter(byte)) {
        return Vec::new();
    }
    let formula = |cell: &str| parse_expression(cell)?.ok().filter(|own| own.constant().is_none());
    let formulas: Vec<_> = line.cells().map(formula).collect();
    for cells in [&formulas[1..], &formulas] {
        let mut names: Vec<_> = cells.iter().flatten().flat_map(Formula::parameters).collect();
        names.sort_unstable();
        // A name that cancels occurs twice. Any other is a state's, or a remark.
        let repeated: Vec<_> = names
            .chunk_by(|a, b| a == b)
            .filter(|same| same.len() > 1)
            .map(|same| same[0])
            .collect();
        let may_cancel =
            |own: &&Formula| own.parameters().all(|name| repeated.binary_search(&name).is_ok());
        let sum: Formula = cells.iter().flatten().filter(may_cancel).cloned().sum();
        if sum.constant().is_some_and(|sum| *sum > RBig::ZERO) {
            return repeated.into_iter().map(String::from).collect();
        }
    }
    Vec::new()
}
