//! Mean totals until a run leaves the transient states: a guess from one inverse, and a proof from one more product.
//!
//! The totals of some gains b solve x = b + Q·x. If a guess has a residual of at most e in every state, it is off by at most
//! e·N·1, which is e times the mean steps. Those are the totals of b = 1, so their own relative error is at most their e.

use super::Chances;
use super::inverse::{fundamental, part};
use crate::Result;
use crate::analysis::evaluation::floats::TOLERANCE;
use crate::analysis::outcomes;
use crate::analysis::question::Inquiry;
use crate::chain::model::Model;
use crate::monitor::Reporter;
use crate::number::kernels::matrix::Matrix;
use crate::number::plain::PlainFloat;

/// So many of an inverse's products were measured to take as long as one move does in a solve by refinement.
const PRODUCTS_FOR_A_MOVE: usize = 2000;

/// It covers every underflow in a row's sum.
const UNDERFLOW: f64 = 1e-290;

pub(crate) struct Transient<'a> {
    model: &'a Model,
    chances: Matrix,
    states: Vec<usize>,
    /// By their places among the states.
    starts: Vec<usize>,
}

impl<'a> Transient<'a> {
    /// `None` unless the starts are transient, and an inverse is cheaper than so many solves.
    pub(crate) fn of(inquiry: &Inquiry<'a>, solves: usize) -> Option<Self> {
        let model = inquiry.model;
        let affordable = (PRODUCTS_FOR_A_MOVE * model.rows.entry_count()).saturating_mul(solves);
        (model.len().saturating_pow(3) <= affordable).then_some(())?;
        let (Chances(chances), states) =
            (Chances::of(inquiry)?, Vec::from_iter(outcomes::transient(model)));
        let place = |start| states.binary_search(start).ok();
        let starts: Vec<_> = inquiry.origins.states.iter().map(place).collect::<Option<_>>()?;
        (!starts.is_empty()).then_some(Self { model, chances, states, starts })
    }

    /// For each start, the mean steps and then the chance of each outcome.
    pub(crate) fn endings(&self) -> Result<Option<Matrix>> {
        let classes = self.model.classes();
        let mut arrivals = Matrix::zeros(self.model.len(), 1 + classes.outcomes.len());
        for (state, row) in arrivals.rows_mut().enumerate() {
            classes.outcome_of(state).into_iter().for_each(|outcome| row[1 + outcome] = 1.0);
        }
        let exits = self.chances.times(&arrivals.as_right_factor());
        let mut gains = part(&exits, self.states.iter().copied(), 0..exits.columns);
        gains.rows_mut().for_each(|row| row[0] = 1.0);
        let moves = self.moves();
        let totals =
            fundamental(moves.clone(), &Reporter::current())?.times(&gains.as_right_factor());
        let mut endings = self.proved(&moves, &gains, &totals);
        if classes.outcomes.len() == 1 {
            endings.iter_mut().flat_map(Matrix::rows_mut).for_each(|row| row[1] = 1.0);
        }
        Ok(endings)
    }

    /// For each start, and then for each transient state, the mean visits.
    pub(crate) fn visits(&self) -> Result<Option<Vec<f64>>> {
        let (moves, count) = (self.moves(), self.states.len());
        let (mut gains, mut totals) =
            (Matrix::zeros(count, 1 + count), Matrix::zeros(count, 1 + count));
        let visits = fundamental(moves.clone(), &Reporter::current())?;
        for (state, ((gains, totals), visits)) in
            gains.rows_mut().zip(totals.rows_mut()).zip(visits.rows()).enumerate()
        {
            (gains[0], gains[1 + state], totals[0]) = (1.0, 1.0, visits.iter().sum());
            totals[1..].copy_from_slice(visits);
        }
        let without_steps = |all: Matrix| Vec::from_iter(all.rows().map(|row| &row[1..])).concat();
        Ok(self.proved(&moves, &gains, &totals).map(without_steps))
    }

    fn moves(&self) -> Matrix {
        part(&self.chances, self.states.iter().copied(), self.states.iter().copied())
    }

    /// The starts' rows of some totals, whose first column is the steps. A gain has no more roundings than a product of chances.
    fn proved(&self, moves: &Matrix, gains: &Matrix, totals: &Matrix) -> Option<Matrix> {
        totals.entries.iter().all(|total| (0.0..1e100).contains(total)).then_some(())?;
        let onward = moves.times(&totals.as_right_factor());
        // One more rounding adds the gain, and one takes the difference.
        let share =
            Chances::ERROR + (Matrix::roundings(self.model.len()) + 2) as f64 * f64::ROUNDING;
        let mut residuals = vec![UNDERFLOW; totals.columns];
        for ((onward, gains), totals) in onward.rows().zip(gains.rows()).zip(totals.rows()) {
            for (column, largest) in residuals.iter_mut().enumerate() {
                let next = onward[column] + gains[column];
                *largest = largest.max((next - totals[column]).abs() + share * next);
            }
        }
        // The 1% covers the error of the steps, the products of errors, and the roundings of the bounds.
        let holds = |row: &[f64]| {
            row.iter()
                .zip(&residuals)
                .all(|(total, residual)| row[0] * residual < 0.99 * TOLERANCE * total)
        };
        let wanted = part(totals, self.starts.iter().copied(), 0..totals.columns);
        wanted.rows().all(holds).then_some(wanted)
    }
}
