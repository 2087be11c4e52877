//! A generator matrix: rates, with minus the sum of each row on the diagonal.

use dashu_ratio::RBig;

use super::approximate::{column_sums, row_sums};
use crate::chain::edges::Edges;
use crate::chain::names::Names;
use crate::format::text::options::Options;
use crate::format::text::rounding::Floats;
use crate::format::text::row_places::RowPlaces;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;
use crate::notation::printed::PrintedDecimal;
use crate::number::printing::brief;
use crate::{Action, Note, NoteKind, Remedy, Setting};

/// A row that misses 0 by less than this share of its rates only shows the error of floats.
const FLOAT_NOISE: f64 = 1e-12;

/// The negative weights on a file's diagonal. They are checked, but the other rates make the chain.
#[derive(Default)]
pub(crate) struct Diagonal {
    entries: Vec<Entry>,
    /// What is wrong with the first entry, should the file be no generator.
    first_fault: Option<Fault>,
    /// See [`Self::take_rows`].
    is_taken: Vec<bool>,
}

struct Entry {
    state: usize,
    value: RBig,
    decimal: Option<PrintedDecimal>,
}

/// A row with its diagonal entry.
#[derive(Clone, Default)]
struct Balance {
    diagonal: RBig,
    sum: RBig,
    /// How far rounding may have moved the sum.
    tolerance: f64,
}

impl Balance {
    fn miss(&self) -> f64 {
        self.sum.to_f64_fast().abs()
    }

    fn holds(&self) -> bool {
        self.sum.is_zero() || (!self.diagonal.is_zero() && self.miss() < self.tolerance)
    }
}

impl Diagonal {
    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(crate) fn push(&mut self, state: usize, weight: &Numeral, fault: Fault) {
        self.entries.push(Entry { state, value: weight.value(), decimal: weight.decimal });
        self.first_fault.get_or_insert(fault);
    }

    pub(crate) fn renumber(&mut self, states: &[u32]) {
        self.entries.iter_mut().for_each(|entry| entry.state = states[entry.state] as usize);
    }

    /// Leaves some rows to another check, and gives `take` their entries.
    pub(crate) fn take_rows(&mut self, is_taken: Vec<bool>, mut take: impl FnMut(usize, RBig)) {
        let taken = self.entries.extract_if(.., |entry| is_taken[entry.state]);
        taken.for_each(|entry| take(entry.state, entry.value));
        self.is_taken = is_taken;
    }

    /// Checks that each row sums to 0 within its rounding, and names the one that misses most.
    pub(crate) fn check(
        self,
        edges: &Edges,
        floats: &Floats,
        names: &Names,
        places: &RowPlaces,
        options: &Options,
    ) -> Parsed<Option<Note>> {
        let rows = self.balances(edges, floats, names.len());
        let misfit = rows.iter().position(|row| !row.holds());
        let is_by_column = misfit.is_some() && columns_balance(edges, &rows);
        let is_meant = options.rates
            || misfit.is_none()
            || is_by_column
            || self.entries.len() > 1
            || rows[self.entries[0].state].holds();
        if let Some(fault) = self.first_fault.filter(|_| !is_meant || options.forbids_rates) {
            return Err(fault);
        }
        let Some(state) = misfit else { return Ok(rounding_note(&rows, names)) };
        let (name, sum) = (names.get(state), brief(&rows[state].sum));
        let fault = Fault::new(format!(
            "the negative diagonal makes this a generator matrix, but the row of {} sums to {sum}, not 0",
            Quoted(&name)
        ));
        Err(fault.at(places.find(state)).with(match (is_by_column, options.transpose) {
            (true, false) => Remedy::using(Setting::on("transpose"), "since the columns sum to 0"),
            (true, true) => Action::Omit("transpose").into(),
            (false, _) => Remedy::edit("put minus the sum of its other rates on the diagonal"),
        }))
    }

    fn balances(&self, edges: &Edges, floats: &Floats, states: usize) -> Vec<Balance> {
        let decimals = self.entries.iter().filter_map(|entry| entry.decimal.as_ref());
        let errors = floats.errors_of_rates(decimals);
        let mut rows = vec![Balance::default(); states];
        for Entry { state, value, decimal } in &self.entries {
            rows[*state].diagonal += value;
            rows[*state].tolerance += decimal.map_or(0.0, |decimal| errors.of_decimal(&decimal));
        }
        let by_state = edges.by_state(states);
        let is_own = |(state, _): &(usize, _)| self.is_taken.get(*state) != Some(&true);
        for (state, row) in rows.iter_mut().enumerate().filter(is_own) {
            row.sum =
                by_state.of(state).fold(row.diagonal.clone(), |sum, edge| sum + edges.value(edge));
            row.tolerance += by_state.of(state).map(|edge| errors.of_move(edge)).sum::<f64>();
        }
        rows
    }
}

fn columns_balance(edges: &Edges, rows: &[Balance]) -> bool {
    let balances =
        |(sum, row): (f64, &Balance)| (sum + row.diagonal.to_f64_fast()).abs() <= sum / 100.0;
    let all_balance = |sums: Vec<f64>| sums.into_iter().zip(rows).all(balances);
    all_balance(column_sums(edges, rows.len())) && !all_balance(row_sums(edges, rows.len()))
}

fn rounding_note(rows: &[Balance], names: &Names) -> Option<Note> {
    let share = |state: usize| rows[state].miss() / -rows[state].diagonal.to_f64_fast();
    let rounded = (0..rows.len()).filter(|&state| share(state) > FLOAT_NOISE);
    let worst = rounded.max_by(|&a, &b| share(a).total_cmp(&share(b)))?;
    let statement = format!(
        "the generator is rounded, so its diagonal was left out: the row of {} sums to {}",
        Quoted(&names.get(worst)),
        brief(&rows[worst].sum)
    );
    Some(Note::new(NoteKind::Rounded, statement))
}
