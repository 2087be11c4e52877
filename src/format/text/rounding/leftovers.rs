//! What floats leave of a probability that should be 0, as `1 - .7 - .3` leaves 5.6e-17.

use super::floats::Floats;
use super::precision::PrintedFloat;
use super::verdicts::LEAST_TOLERANCE;
use crate::chain::edges::Edges;
use crate::notation::printed::PrintedDecimal;
use crate::{Note, NoteKind, Remedy, Setting};

/// A leftover is a smaller probability than the first, and the rest of its row are larger ones than the second.
const LARGEST_LEFTOVER: f64 = 1e-15;
pub(super) const LEAST_OTHER: f64 = 1e-9;

/// Rows sum to 1 or to 100.
pub(super) const LARGEST_IN_PERCENT: f64 = 100.0 * LARGEST_LEFTOVER;

pub(crate) fn could_be_leftover(decimal: &PrintedDecimal) -> bool {
    decimal.float < LARGEST_IN_PERCENT
}

/// Sets the leftovers among the moves to 0, and gives the states whose rows had one, ascending.
/// `negatives` has a state and a size for each small negative weight, which is not among the moves.
pub(crate) fn clear_leftovers(
    edges: &mut Edges,
    floats: &mut Floats,
    negatives: &[(usize, f64)],
    states: usize,
) -> Vec<usize> {
    let is_small = |floats: &Floats, edge| {
        floats.get(edge).is_some_and(|float| float.value < LARGEST_IN_PERCENT)
    };
    let has_small = floats.precision.reaches_below_epsilon()
        && (0..edges.len()).any(|edge| is_small(floats, edge));
    if !has_small && negatives.is_empty() {
        return Vec::new();
    }
    let (by_state, mut cleared, mut sizes) =
        (edges.by_state(states), Vec::new(), vec![Vec::new(); states]);
    negatives.iter().for_each(|&(state, size)| sizes[state].push(size));
    for (state, negatives) in sizes.iter().enumerate() {
        let (small, others): (Vec<_>, Vec<_>) =
            by_state.of(state).partition(|&edge| is_small(floats, edge));
        let whole_row = || WholeRow::of(edges, floats, &others);
        match (&small[..], &negatives[..]) {
            ([], &[size]) if whole_row().is_some_and(|row| row.dwarfs(size)) => {
                edges.hold_probabilities()
            }
            (&[edge], [])
                if whole_row()
                    .zip(floats.get(edge))
                    .is_some_and(|(row, float)| row.leaves(float)) =>
            {
                edges.void(edge, others[0]);
                floats.forget(edge);
            }
            _ => continue,
        }
        cleared.push(state);
    }
    cleared
}

/// Weights that make a row by themselves.
struct WholeRow {
    /// 1, or 100.
    unit: f64,
    least: f64,
}

impl WholeRow {
    fn of(edges: &Edges, floats: &Floats, moves: &[usize]) -> Option<Self> {
        let values = Vec::from_iter(moves.iter().map(|&edge| edges.value(edge).to_f64().value()));
        let (sum, least) = (values.iter().sum::<f64>(), values.iter().copied().reduce(f64::min)?);
        let unit = if sum > 2.0 { 100.0 } else { 1.0 };
        let errors = moves.iter().filter_map(|&edge| floats.error(edge));
        let errors: f64 = errors.filter(|_| floats.precision.looks_printed()).sum();
        let tolerance = errors + unit * (LEAST_TOLERANCE + moves.len() as f64 * f64::EPSILON);
        (least > unit * LEAST_OTHER && (sum - unit).abs() <= tolerance)
            .then_some(Self { unit, least })
    }

    fn dwarfs(&self, size: f64) -> bool {
        size < self.unit * LARGEST_LEFTOVER
    }

    /// Sums and differences of floats are whole multiples of the last binary place of the least. R and
    /// spreadsheets print only 15 digits of one, so it may be off by those, if chance would not explain that.
    fn leaves(&self, float: PrintedFloat) -> bool {
        let last_place = self.least.next_up() - self.least;
        let (multiple, printing) = (float.value / last_place, float.printing_error() / last_place);
        let tolerance =
            if printing < 1e-4 { printing + 4.0 * f64::EPSILON * multiple } else { 0.0 };
        self.dwarfs(float.value)
            && multiple > 0.5
            && (multiple - multiple.round()).abs() <= tolerance
    }
}

/// Its words never vary, so that Python shows it once.
pub(crate) fn note_on_leftovers() -> Note {
    Note::new(
        NoteKind::Rounded,
        "some weights under 1e-15 are what floats leave of 0, and were read as 0",
    )
    .with(Remedy::using(Setting::on("literal"), "to take them as written, if their sums allow"))
}
