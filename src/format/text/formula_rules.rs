//! The rules for a row that holds expressions.
//!
//! A typo is a name too. So a name with no value is a symbol only if it was declared, or if it cancels
//! from each row that holds it and leaves a sum of 1.

use std::collections::BTreeSet;

use foldhash::HashMap;
use num_traits::{One, Zero};

use super::context::Context;
use super::parameters::{undefined, with_unknown_names};
use crate::chain::names::Names;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::number::formula::Formula;
use crate::{Setting, WeightKind};

/// Summing a row takes time with the cube of its names, which shows from about so many cells on.
const LONG_ROW: usize = 100;

/// One of a file's distinct expressions. The rest of a row has no formula.
pub(super) struct Expression {
    pub(super) text: Box<str>,
    pub(super) formula: Option<Formula>,
    pub(super) at_values: Option<Formula>,
}

impl Expression {
    /// The names that have no value.
    fn names_left(&self) -> impl Iterator<Item = &str> {
        self.at_values.iter().flat_map(Formula::parameters)
    }
}

pub(super) struct Cell<'a> {
    pub(super) at: usize,
    pub(super) edge: usize,
    pub(super) to: usize,
    pub(super) expression: &'a Expression,
}

pub(super) struct FormulaRow<'a> {
    pub(super) state: usize,
    pub(super) cells: Vec<Cell<'a>>,
    /// The sum of the weights that are no expressions.
    pub(super) numbers: Formula,
}

impl FormulaRow<'_> {
    /// Of all but the rest, at the given values.
    pub(super) fn sum(&self) -> Formula {
        let formulas = self.cells.iter().flat_map(|cell| &cell.expression.at_values);
        formulas.fold(self.numbers.clone(), |sum, formula| sum + formula)
    }

    /// Whether an expression on the diagonal cancels the others, as in a generator matrix.
    pub(super) fn is_balanced(&self, sum: &Formula) -> bool {
        let is_diagonal = |cell: &Cell| {
            cell.to == self.state
                && cell.expression.at_values.as_ref().is_some_and(|x| !x.is_zero())
        };
        sum.is_zero() && self.cells.iter().any(is_diagonal)
    }
}

pub(super) struct Rules<'a> {
    pub(super) expressions: &'a [Expression],
    pub(super) names: &'a Names,
    pub(super) context: &'a Context<'a>,
    pub(super) kind: WeightKind,
    pub(super) is_generator: bool,
}

impl Rules<'_> {
    /// A generator's diagonal is checked, but the other rates make the chain.
    fn is_left_out(&self, row: &FormulaRow, cell: &Cell) -> bool {
        self.is_generator && cell.to == row.state
    }

    pub(super) fn weight(&self, row: &FormulaRow, cell: &Cell) -> Formula {
        match &cell.expression.formula {
            _ if self.is_left_out(row, cell) => Formula::zero(),
            Some(formula) => formula.clone(),
            None => {
                let others = row.cells.iter().flat_map(|other| &other.expression.formula);
                others.fold(1 - &row.numbers, |rest, other| rest - other)
            }
        }
    }

    fn placed(&self, fault: Fault, row: &FormulaRow, cell: &Cell) -> Fault {
        let [from, to] = [row.state, cell.to].map(|state| self.names.get(state));
        fault.at(cell.at).within(format!("from {} to {}", Quoted(&from), Quoted(&to)))
    }

    /// See [`FormulaRow::sum`].
    pub(super) fn check(&self, row: &FormulaRow, sum: &Formula) -> Parsed<()> {
        for cell in row.cells.iter().filter(|cell| !self.is_left_out(row, cell)) {
            cell.expression
                .at_values
                .iter()
                .try_for_each(|value| self.check_value(row, cell, value))?;
        }
        let rests: Vec<_> =
            row.cells.iter().filter(|cell| cell.expression.formula.is_none()).collect();
        // If the names cancel to a wrong sum of probabilities, that is the fault to report.
        let is_wrong_sum = sum.constant().is_some() && self.breaks_sum(sum);
        let is_settled = (sum.is_one() && self.kind != WeightKind::Rates) || is_wrong_sum;
        if !is_settled || !rests.is_empty() {
            self.check_names(row, sum, !rests.is_empty())?;
        }
        let (cell, flaw, edit) = match rests[..] {
            [] => return self.check_sum(row, sum),
            [rest] if self.kind != WeightKind::Rates => {
                return self.check_value(row, rest, &(1 - sum));
            }
            [rest] => (rest, "is the rest of a sum of 1, which rates lack", "write the rate"),
            [_, second, ..] => {
                (second, "is the rest of the row a second time", "give all but one a weight")
            }
        };
        let fault = Fault::new(format!("{} {flaw}", Quoted(&cell.expression.text)));
        Err(self.placed(fault.advising(edit), row, cell))
    }

    fn check_value(&self, row: &FormulaRow, cell: &Cell, value: &Formula) -> Parsed<()> {
        let text = &cell.expression.text;
        let fault = if value.flaw().is_some() {
            undefined(text)
        } else if value.is_negative() {
            Fault::new(format!("the weight {} comes to {}", Quoted(text), value.brief()))
                .advising("change the values or the row, so that it is 0 or more")
        } else {
            return Ok(());
        };
        Err(self.placed(fault, row, cell))
    }

    fn unknown_in(&self, expression: &Expression) -> Vec<String> {
        expression.formula.iter().flat_map(|own| self.context.parameters.unknown_in(own)).collect()
    }

    /// Refuses a long row, before it is summed, if it has an unknown name that no other expression
    /// could cancel. A column of ids that was taken for the weights gives such rows.
    pub(super) fn check_long_rows(&self, rows: &[FormulaRow]) -> Parsed<()> {
        let mut uses: HashMap<&str, usize> = HashMap::default();
        for name in self.expressions.iter().flat_map(Expression::names_left) {
            *uses.entry(name).or_default() += 1;
        }
        let is_lone = |name: &str| uses[name] == 1 && !self.context.parameters.knows(name);
        for row in rows.iter().filter(|row| row.cells.len() > LONG_ROW) {
            if let Some(cell) =
                row.cells.iter().find(|cell| cell.expression.names_left().any(is_lone))
            {
                return Err(self.placed(self.unknown_name(cell, true), row, cell));
            }
        }
        Ok(())
    }

    fn unknown_name(&self, cell: &Cell, may_be_symbols: bool) -> Fault {
        let all: BTreeSet<_> =
            self.expressions.iter().flat_map(|own| self.unknown_in(own)).collect();
        let text = &cell.expression.text;
        let fault = Numeral::parse(text).expect_err("a cell with a name in it is no number");
        with_unknown_names(fault, text, Vec::from_iter(all), may_be_symbols)
    }

    /// Refuses a row that has an unknown name. One that stays in the sum is blamed first.
    fn check_names(&self, row: &FormulaRow, sum: &Formula, has_rest: bool) -> Parsed<()> {
        let mut suspects =
            row.cells.iter().filter(|cell| !self.unknown_in(cell.expression).is_empty());
        let is_in_sum = |name: &String| sum.parameters().any(|own| own == name);
        let lasting =
            suspects.clone().find(|cell| self.unknown_in(cell.expression).iter().any(is_in_sum));
        let Some(cell) = lasting.or(suspects.next()) else { return Ok(()) };
        let text = &cell.expression.text;
        let may_be_symbols =
            has_rest || self.kind != WeightKind::Probabilities || self.context.options.normalize;
        let mut fault = self.unknown_name(cell, may_be_symbols);
        // The rest of the row may have gone to a misspelt state.
        if !has_rest
            && self.kind != WeightKind::Rates
            && !self.unknown_in(cell.expression).iter().any(|name| **name == **text)
        {
            fault = fault.aside(format!("the row sums to {}", sum.brief()));
        }
        Err(self.placed(fault, row, cell))
    }

    fn breaks_sum(&self, sum: &Formula) -> bool {
        self.kind == WeightKind::Probabilities
            && !(sum.is_one() || sum.is_zero() || self.context.options.normalize)
    }

    fn check_sum(&self, row: &FormulaRow, sum: &Formula) -> Parsed<()> {
        let sums_to = |wanted| {
            format!(
                "the row of {} sums to {}, not {wanted}",
                Quoted(&self.names.get(row.state)),
                sum.brief()
            )
        };
        let fault = if self.is_generator && !sum.is_zero() {
            Fault::new(format!("this is a generator matrix, but {}", sums_to(0)))
                .advising("put minus the sum of its other rates on the diagonal")
        } else if self.breaks_sum(sum) {
            Fault::new(sums_to(1))
                .advising("correct the row or the values")
                .offering(Setting::on("normalize"), "to divide it by its sum")
        } else {
            return Ok(());
        };
        Err(fault.at(row.cells[0].at))
    }
}
