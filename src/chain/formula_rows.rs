//! From a list of moves to rows of formulas.

use num_traits::{One, Zero};

use super::edges::{Edges, RowFault, ScaledRows};
use super::names::Names;
use super::weight::WeightKind;
use crate::Error;
use crate::graph::rows::Rows;
use crate::number::formula::Formula;
use crate::number::sums::add_up;

/// The edges whose weights are formulas.
#[derive(Debug, Default)]
pub(crate) struct FormulaEdges {
    /// By ascending edge.
    pub(crate) weights: Vec<(usize, Formula)>,
    /// Whether a row of probabilities with a formula in it is divided by its sum.
    pub(crate) are_normalized: bool,
}

impl FormulaEdges {
    fn by_edge(&self, edges: &Edges) -> Vec<Formula> {
        let mut formulas = self.weights.iter().peekable();
        let weight = |edge| match formulas.next_if(|(own, _)| *own == edge) {
            Some((_, formula)) => formula.clone(),
            None => edges.value(edge).into(),
        };
        (0..edges.len()).map(weight).collect()
    }

    /// For each state, whether it has a formula. The list is empty if none has.
    pub(crate) fn mark_states(&self, edges: &Edges, states: usize) -> Vec<bool> {
        if self.weights.is_empty() {
            return Vec::new();
        }
        let (by_state, mut is_formula) = (edges.by_state(states), vec![false; edges.len()]);
        self.weights.iter().for_each(|(edge, _)| is_formula[*edge] = true);
        (0..states).map(|state| by_state.of(state).any(|edge| is_formula[edge])).collect()
    }

    /// The rows, and each edge's weight in them. The rows of numbers have passed their check.
    pub(super) fn to_rows(
        &self,
        edges: &Edges,
        kind: WeightKind,
        has_formula: &[bool],
        names: &Names,
    ) -> Result<(ScaledRows, Vec<Formula>), RowFault> {
        let (by_state, mut weights) = (edges.by_state(has_formula.len()), self.by_edge(edges));
        let mut rows = Rows::empty();
        for (state, &has_formula) in has_formula.iter().enumerate() {
            let mut total: Formula = by_state.of(state).map(|edge| weights[edge].clone()).sum();
            let is_divided =
                kind == WeightKind::Probabilities && (self.are_normalized || !has_formula);
            if is_divided && !total.is_zero() && !total.is_one() {
                by_state.of(state).for_each(|edge| weights[edge] = &weights[edge] / &total);
                total = Formula::one();
            }
            let moves = || {
                by_state.of(state).map(|edge| (edges.target(edge) as u32, weights[edge].clone()))
            };
            let row = add_up(moves());
            let has_cancelled = |to: u32| row.binary_search_by_key(&to, |(to, _)| *to).is_err();
            if let Some((to, _)) =
                moves().find(|(to, weight)| !weight.is_zero() && has_cancelled(*to))
            {
                let (from, to) = (names.get(state).into(), names.get(to as usize).into());
                return Err(RowFault::Other(Error::InvalidWeight { from, to }));
            }
            rows.push_as(row, total);
        }
        Ok((ScaledRows { rows, scales: None }, weights))
    }
}
