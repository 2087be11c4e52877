//! The weights in a file that are expressions. They wait until their rows are whole.

use indexmap::IndexMap;

use super::context::Context;
use super::formula_rules::{Cell, Expression, FormulaRow, Rules};
use super::parameters::Parameters;
use super::sums::Diagonal;
use crate::chain::edges::Edges;
use crate::chain::names::Names;
use crate::message::fault::Parsed;
use crate::notation::expression::parse_expression;
use crate::notation::numeral::Numeral;
use crate::number::formula::Formula;
use crate::{Builder, WeightKind};

/// What a row lacks to sum to 1. The second is heemod's word, and may also be a parameter.
pub(crate) const REST: &str = "rest";
const COMPLEMENT: &str = "C";

pub(crate) fn may_be_rest(cell: &str) -> bool {
    cell == REST || cell == COMPLEMENT
}

/// What a weight's cell holds.
pub(super) enum Weight {
    /// Or else the fault of a cell that is none of these.
    Number(Parsed<Numeral>),
    Formula(Formula),
    Rest,
}

impl Weight {
    /// `number` is what the parser of numbers made of the cell.
    #[inline]
    pub(super) fn of(cell: &str, number: Parsed<Numeral>) -> Self {
        let Err(fault) = number else { return Self::Number(number) };
        if cell == REST {
            return Self::Rest;
        }
        match parse_expression(cell).unwrap_or(Err(fault)) {
            Ok(formula) if formula.constant().is_none() => Self::Formula(formula),
            constant => Self::Number(constant.map(|constant| Numeral::exact(constant.number()))),
        }
    }
}

#[derive(Default)]
pub(super) struct FormulaCells {
    /// Each text with its formula, or `None` for the rest of a row.
    distinct: IndexMap<Box<str>, Option<Formula>, foldhash::fast::RandomState>,
    places: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Place {
    at: usize,
    /// It has the weight 1 for now.
    edge: usize,
    /// The number of its text in `distinct`.
    text: usize,
}

impl FormulaCells {
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// The number of a text that has been learnt.
    #[inline]
    pub(super) fn find(&self, text: &str) -> Option<usize> {
        if self.is_empty() { None } else { self.distinct.get_index_of(text) }
    }

    pub(super) fn learn(&mut self, text: &str, formula: Option<Formula>) -> usize {
        self.distinct.insert_full(text.into(), formula).0
    }

    pub(super) fn push(&mut self, at: usize, edge: usize, text: usize) {
        self.places.push(Place { at, edge, text });
    }

    /// Gives each row that has an expression, and no rest yet, a move to `to` that takes its rest.
    pub(super) fn add_rests(&mut self, edges: &mut Edges, states: usize, to: usize) {
        let by_state = edges.by_state(states);
        for from in 0..states {
            let place = |edge| self.places.binary_search_by_key(&edge, |place| place.edge).ok();
            let row = Vec::from_iter(by_state.of(from).filter_map(place).map(|at| self.places[at]));
            let is_rest = |place: &Place| {
                self.distinct.get_index(place.text).is_some_and(|(text, _)| may_be_rest(text))
            };
            if !row.is_empty() && !row.iter().any(is_rest) {
                let text = self.learn(REST, None);
                self.push(row[0].at, edges.len(), text);
                edges.push_words(from, to, 1, 1);
            }
        }
    }

    /// Checks each row that has such a cell, and gives the builder the formulas.
    pub(super) fn resolve(
        self,
        builder: &mut Builder,
        diagonal: &mut Diagonal,
        names: &Names,
        context: &mut Context,
    ) -> Parsed<()> {
        let expressions = &self.expressions(&context.parameters);
        let written = expressions.iter().flat_map(|own| &own.formula).flat_map(Formula::parameters);
        context.parameters.written.extend(written.map(String::from));
        if !expressions.iter().all(|own| own.at_values.as_ref().is_some_and(Formula::is_whole)) {
            builder.edges.hold_probabilities();
        }
        let has_negative_diagonal = !diagonal.is_empty();
        let rows = self.rows(expressions, &builder.edges, diagonal, names.len());
        let mut rules =
            Rules { expressions, names, context, kind: builder.weight_kind(), is_generator: false };
        rules.check_long_rows(&rows)?;
        let sums: Vec<_> = rows.iter().map(FormulaRow::sum).collect();
        let is_generator = builder.kind != Some(WeightKind::Probabilities)
            && (has_negative_diagonal
                || rows.iter().zip(&sums).any(|(row, sum)| row.is_balanced(sum)));
        if is_generator {
            builder.set_kind(WeightKind::Rates);
            rules = Rules { kind: WeightKind::Rates, is_generator, ..rules };
        }
        let weights = &mut builder.formulas.weights;
        for (row, sum) in rows.iter().zip(&sums) {
            rules.check(row, sum)?;
            weights.extend(row.cells.iter().map(|cell| (cell.edge, rules.weight(row, cell))));
        }
        weights.sort_unstable_by_key(|(edge, _)| *edge);
        builder.formulas.are_normalized = context.options.normalize;
        Ok(())
    }

    fn expressions(&self, parameters: &Parameters) -> Vec<Expression> {
        let others = self.distinct.iter().filter(|(text, _)| ***text != *COMPLEMENT);
        let mut names = others.flat_map(|(_, formula)| formula).flat_map(Formula::parameters);
        let is_c_a_name = parameters.knows(COMPLEMENT) || names.any(|name| name == COMPLEMENT);
        let mut expressions = Vec::new();
        for (text, formula) in &self.distinct {
            let formula = formula.clone().filter(|_| is_c_a_name || **text != *COMPLEMENT);
            let at_values = formula.as_ref().map(|own| parameters.at_values(own));
            expressions.push(Expression { text: text.clone(), formula, at_values });
        }
        expressions
    }

    /// The rows that have an expression. They take their negative entries from the diagonal.
    fn rows<'a>(
        &self,
        expressions: &'a [Expression],
        edges: &Edges,
        diagonal: &mut Diagonal,
        states: usize,
    ) -> Vec<FormulaRow<'a>> {
        let (by_state, mut by_edge) = (edges.by_state(states), vec![None; edges.len()]);
        self.places.iter().for_each(|place| by_edge[place.edge] = Some(place));
        let cell = |&Place { at, edge, text }: &Place| Cell {
            at,
            edge,
            to: edges.target(edge),
            expression: &expressions[text],
        };
        let row = |state: usize| {
            let cells: Vec<_> =
                by_state.of(state).filter_map(|edge| by_edge[edge]).map(cell).collect();
            let others = by_state.of(state).filter(|&edge| by_edge[edge].is_none());
            let numbers = || others.map(|edge| Formula::from(edges.value(edge))).sum();
            (!cells.is_empty()).then(|| FormulaRow { state, cells, numbers: numbers() })
        };
        let (mut rows, mut has_expression): (Vec<_>, _) =
            ((0..states).filter_map(row).collect(), vec![false; states]);
        rows.iter().for_each(|row| has_expression[row.state] = true);
        diagonal.take_rows(has_expression, |state, value| {
            let own = rows.partition_point(|row| row.state < state);
            rows[own].numbers += &value.into();
        });
        rows
    }
}
