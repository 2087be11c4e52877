//! The moves that take what each row lacks of 1 to one state.

use dashu_ratio::RBig;

use super::formula_cells::FormulaCells;
use super::rounding::{Floats, Rounding};
use super::row_places::RowPlaces;
use crate::Builder;
use crate::chain::edges::Edges;
use crate::chain::names::Names;

pub(super) struct Remainder {
    state: usize,
    /// For each state, whether the file gives it a row, even one of zeros. The others stay absorbing.
    has_row: Vec<bool>,
}

impl Remainder {
    /// Adds the state to the names if it is new.
    pub(super) fn to(name: &str, names: &mut Names, places: &RowPlaces) -> Self {
        Self { state: names.intern(name), has_row: places.listed(names.len()) }
    }

    /// Gives each row that has an expression its rest.
    pub(super) fn complete_formulas(&self, edges: &mut Edges, formulas: &mut FormulaCells) {
        edges.hold_probabilities();
        formulas.add_rests(edges, self.has_row.len(), self.state);
    }

    /// Completes the other rows. The last bits of floats are no remainder.
    pub(super) fn complete_numbers(
        &self,
        builder: &mut Builder,
        floats: &Floats,
        rounding: &Rounding,
    ) {
        let (by_state, edges) = (builder.edges.by_state(self.has_row.len()), &mut builder.edges);
        let has_formula = builder.formulas.mark_states(edges, self.has_row.len());
        for from in (0..self.has_row.len())
            .filter(|&from| self.has_row[from] && has_formula.get(from) != Some(&true))
        {
            let lack = by_state.of(from).fold(RBig::ONE, |lack, edge| lack - edges.value(edge));
            if !rounding.is_drift(floats, by_state.of(from), lack.to_f64_fast()) {
                edges.push(from, self.state, lack);
            }
        }
    }
}
