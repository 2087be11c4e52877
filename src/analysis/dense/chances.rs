//! A chain's matrix in plain floats.

use crate::analysis::evaluation::precision::Precision;
use crate::analysis::question::Inquiry;
use crate::graph::postponed::CHANCE_ROUNDINGS;
use crate::number::kernels::matrix::Matrix;
use crate::number::plain::PlainFloat;
use crate::parallel;

/// A matrix of this many states takes half a gigabyte.
const MAX_STATES: usize = 8000;

/// Each entry is within [`CHANCE_ROUNDINGS`] of its chance, and a row of zeros is a loop.
pub(crate) struct Chances(pub(super) Matrix);

impl Chances {
    pub(super) const ERROR: f64 = CHANCE_ROUNDINGS as f64 * f64::ROUNDING;

    /// `None` unless floats are wanted from single states, of a chain in steps that has enough moves.
    pub(crate) fn of(
        &Inquiry { model, origins, precision, timeline, .. }: &Inquiry,
    ) -> Option<Self> {
        let (rows, states) = (&model.rows, model.len());
        let is_plain = !model.has_rates() && !rows.has_formulas() && !model.has_parameters();
        let is_dense = states <= MAX_STATES && states * states <= 16 * rows.entry_count() + 1024;
        let is_suited =
            precision == Precision::Floats && origins.mixture.is_none() && timeline.is_none();
        let mut matrix =
            (is_plain && is_dense && is_suited).then(|| Matrix::zeros(states, states))?;
        let fill = |(state, row): (usize, &mut [f64])| {
            row[state] = f64::from(rows.columns(state).is_empty());
            let columns = rows.columns(state).iter().map(|&to| to as usize);
            columns
                .zip(rows.chances(state))
                .try_for_each(|(to, chance)| chance.map(|own| row[to] = own).ok_or(()))
        };
        parallel::try_map(matrix.rows_mut().enumerate().collect(), rows.entry_count(), fill)
            .ok()?;
        Some(Self(matrix))
    }
}
