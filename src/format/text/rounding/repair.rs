//! Changing the rows of rounded floats as their verdicts say, and telling the user.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::allowance::Allowance;
use super::floats::Floats;
use super::precision::PrintedFloat;
use super::simple_fraction::Convergent;
use super::verdicts::{DRIFT, Judge, Verdicts};
use crate::chain::edges::Edges;
use crate::chain::names::Names;
use crate::message::quoting::Quoted;
use crate::number::printing::brief;
use crate::parallel;
use crate::{Note, NoteKind, Remedy, Setting};

/// About how many multiplications' time it takes to judge one move.
const WORK_PER_MOVE: usize = 10;

/// What was done about a file's rounding. The default does nothing, and so takes a file literally.
#[derive(Default)]
pub(crate) struct Rounding {
    allowance: Allowance,
    /// The states whose rows became simple fractions, and the first weight that changed.
    simplified: Vec<usize>,
    example: Option<Change>,
    /// How many rows missed 1 within the allowance, and the one that missed by most.
    divided: usize,
    worst: Option<Miss>,
    /// A weight that looks rounded, in a row that did not become simple fractions.
    kept: Option<PrintedFloat>,
}

/// A weight as it was printed, and the fraction that took its place.
struct Change {
    before: PrintedFloat,
    after: Convergent,
}

struct Miss {
    state: usize,
    size: f64,
    sum: RBig,
}

impl Rounding {
    /// Turns into simple fractions the rows that are such, and finds each row's tolerance.
    pub(crate) fn undo(
        edges: &mut Edges,
        floats: &Floats,
        states: usize,
        may_be_published: bool,
    ) -> Self {
        if !floats.precision.looks_printed() {
            let allowance = Allowance::of_short(floats, states, may_be_published);
            return Self { allowance, ..Self::default() };
        }
        let (mut rounding, mut by_row) = (Self::default(), Vec::new());
        let (by_state, work) = (edges.by_state(states), WORK_PER_MOVE * edges.len());
        let judge = Judge { edges, floats, by_state: &by_state };
        let verdicts = parallel::map(by_state.shares(work), work, |share| judge.rows(share));
        for Verdicts { tolerances, simple_rows, fractions, kept } in verdicts {
            by_row.extend(tolerances);
            rounding.kept = rounding.kept.or(kept);
            let mut fractions = fractions.into_iter();
            for state in simple_rows {
                for edge in by_state.of(state) {
                    if let Some(before) = floats.get(edge)
                        && let Some(after) = fractions.next()
                    {
                        rounding.replace(edges, state, edge, Change { before, after });
                    } else {
                        reduce(edges, edge);
                    }
                }
            }
        }
        Self { allowance: Allowance::ByRow(by_row), ..rounding }
    }

    fn replace(&mut self, edges: &mut Edges, state: usize, edge: usize, change: Change) {
        let Convergent { top, bottom } = change.after;
        if self.simplified.last() != Some(&state) {
            let (old_top, old_bottom) = edges.weight(edge);
            if old_top * bottom != old_bottom * top {
                self.simplified.push(state);
                self.example.get_or_insert(change);
            }
        }
        edges.set_weight(edge, (top.into(), bottom.into()));
    }

    /// Whether rounding explains why a row's sum is `top / bottom` and not 1. If so, the note will
    /// say that the row was divided by its sum.
    pub(crate) fn excuses(
        &mut self,
        edges: &Edges,
        state: usize,
        top: &UBig,
        bottom: &UBig,
    ) -> bool {
        let Some(size) = self.allowance.allowed_miss(edges, state, top, bottom) else {
            return false;
        };
        if size < DRIFT {
            return true;
        }
        self.divided += 1;
        if self.worst.as_ref().is_none_or(|worst| size > worst.size) {
            let sum = RBig::from_parts(top.clone().into(), bottom.clone());
            self.worst = Some(Miss { state, size, sum });
        }
        true
    }

    /// Whether the row of some moves misses 1 only by the last bits of its floats.
    pub(crate) fn is_drift(
        &self,
        floats: &Floats,
        mut moves: impl Iterator<Item = usize>,
        miss: f64,
    ) -> bool {
        matches!(self.allowance, Allowance::ByRow(_))
            && floats.precision.is_full_length()
            && miss < DRIFT
            && moves.any(|edge| floats.get(edge).is_some())
    }

    /// `unit` is what the file's rows should sum to: 1, or 100.
    pub(crate) fn note(&self, names: &Names, unit: u8) -> Option<Note> {
        let mut changes = Vec::new();
        if let Some(Change { before, after }) = &self.example {
            let rows = rows_of(self.simplified[0], self.simplified.len(), names);
            let (float, fraction) = (before.shown(), after.value());
            changes.push(format!("{rows} became simple fractions ({float} is {fraction})"));
        }
        if let Some(Miss { state, sum, .. }) = &self.worst {
            let (rows, sum) =
                (rows_of(*state, self.divided, names), brief(&(sum * RBig::from(unit))));
            let which = if self.divided > 1 { "the first is the worst, and" } else { "it" };
            changes.push(format!(
                "{rows} missed {unit} and got scaled to fit ({which} summed to {sum})"
            ));
        }
        if changes.is_empty() {
            let kept = self.kept?.shown();
            let statement =
                format!("weights such as {kept} look rounded, and were kept exactly as written");
            return Some(Note::new(NoteKind::Rounded, statement));
        }
        let statement = format!("the weights are rounded, so {}", changes.join(", and "));
        let note = Note::new(NoteKind::Rounded, statement);
        // Taken as written, a row that misses its sum would be refused.
        let literal =
            Remedy::using(Setting::on("literal"), "to take them as written, if their sums allow");
        Some(if self.divided == 0 { note.with(literal) } else { note })
    }
}

/// Names one of so many rows.
fn rows_of(state: usize, count: usize, names: &Names) -> String {
    let first = Quoted(&names.get(state));
    match count - 1 {
        0 => format!("the row of {first}"),
        more => format!("the rows of {first} and {more} more"),
    }
}

/// Puts a weight in lowest terms, so that it does not enlarge its row's common denominator.
fn reduce(edges: &mut Edges, edge: usize) {
    let (top, bottom) = edges.value(edge).into_parts();
    edges.set_weight(edge, (top.unsigned_abs(), bottom));
}
