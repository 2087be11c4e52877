//! Working a calculation out in many scenarios at once, in floats.

use std::cell::RefCell;

use super::calculation::Calculation;
use super::floats::TOLERANCE;
use super::precision::Evaluated;
use super::wanted::Wanted;
use crate::solve::balls::Balls;
use crate::{Error, Formula, Number, Result};

/// The most figures in all the scenarios of one batch.
const MAX_FIGURES: usize = 1 << 24;

pub(crate) struct Batch {
    pub(crate) balls: Balls,
    /// For each figure its float in each scenario, or NaN if that is not proved.
    pub(crate) columns: RefCell<Vec<Vec<f64>>>,
}

impl Batch {
    /// Each figure is a formula: a variable that is named after its column. So the question goes on as it does for formulas.
    pub(crate) fn evaluate(&self, calculation: &impl Calculation) -> Result<Evaluated> {
        let size = calculation.size();
        if size.subjects.saturating_mul(size.figures_each) > MAX_FIGURES / self.balls.count() {
            return Err(Error::too_large("the figures are too many for a batch", []));
        }
        let figures = calculation.figures(&self.balls, &Wanted::All)?.map(|value| {
            let Some(balls) = value.balls() else { return Number::Fraction(Default::default()) };
            let mut columns = self.columns.borrow_mut();
            columns.push(
                balls.iter().map(|ball| ball.proved_float(TOLERANCE).unwrap_or(f64::NAN)).collect(),
            );
            Number::Formula(Formula::variable(&format!("#{}", columns.len() - 1)))
        });
        Ok(Evaluated { figures, ..Evaluated::default() })
    }

    /// The column that a figure stands for, unless it is the same in every scenario.
    pub(crate) fn column_of(figure: &Number) -> Option<usize> {
        let Number::Formula(formula) = figure else { return None };
        formula.variables().next()?.strip_prefix('#')?.parse().ok()
    }
}
