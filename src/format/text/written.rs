//! A model's weights and other numbers, as the writers put them.

use std::borrow::Cow;
use std::cell::Cell;

use dashu_int::UBig;
use dashu_ratio::RBig;
use num_traits::One;

use crate::WeightKind;
use crate::chain::choices::{Choices, GivenMove};
use crate::chain::model::{Model, ParameterValues};
use crate::notation::numeral::Numeral;
use crate::number::decimal::Decimal;
use crate::number::formula::Formula;
use crate::number::printing::exact_digits;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Notation {
    Fractions,
    /// Decimals where they are exact, and otherwise fractions.
    ExactDecimals,
    /// Decimals of no more than so many significant digits.
    Digits(usize),
}

pub(crate) struct Written<'a> {
    pub(crate) model: &'a Model,
    /// Those that the model's parameters are to be stored with.
    pub(crate) values: Option<&'a ParameterValues>,
    /// Counts or rates only if those are what the model has.
    pub(crate) kind: WeightKind,
    /// Whether a state with no moves gets a loop of weight 1.
    pub(crate) has_loops: bool,
    pub(crate) notation: Notation,
    /// Whether some number so far had no exact decimal, where one was wanted.
    pub(crate) lacks_a_decimal: Cell<bool>,
}

impl<'a> Written<'a> {
    /// The weights as the model has them, in fractions.
    pub(crate) fn plain(model: &'a Model) -> Self {
        let (notation, lacks_a_decimal) = (Notation::Fractions, Cell::new(false));
        Self { model, values: None, kind: model.kind, has_loops: false, notation, lacks_a_decimal }
    }

    /// The same, before any values were put in for its parameters.
    pub(crate) fn as_given(model: &'a Model) -> Self {
        match &model.template {
            Some(template) => {
                Self { values: Some(&template.values), ..Self::plain(&template.model) }
            }
            None => Self::plain(model),
        }
    }

    /// A state's moves, with weights of a kind.
    pub(crate) fn moves_as(
        &self,
        state: usize,
        kind: WeightKind,
    ) -> impl Iterator<Item = (usize, Formula)> {
        let rows = &self.model.rows;
        let unit: Formula = match kind {
            // Formulas as they were given may sum to 1 only at their values.
            WeightKind::Probabilities if self.values.is_none() || !rows.has_formulas() => {
                rows.total_as(state)
            }
            _ => self.model.scale(state).into(),
        };
        let added =
            (self.has_loops && rows.columns(state).is_empty()).then(|| (state, Formula::one()));
        rows.row_as::<Formula>(state).map(move |(to, weight)| (to, weight / &unit)).chain(added)
    }

    pub(crate) fn moves(&self, state: usize) -> impl Iterator<Item = (usize, Formula)> {
        self.moves_as(state, self.kind)
    }

    /// A choice's moves as they were given, each with its weight.
    pub(crate) fn given_moves(
        &self,
        choices: &Choices,
        choice: usize,
    ) -> Vec<(GivenMove, Formula)> {
        let unit = if self.kind == WeightKind::Counts { UBig::ONE } else { choices.total(choice) };
        let weighed = |given: GivenMove| {
            let weight = RBig::from_parts(given.weight.clone().into(), unit.clone());
            (given, weight.into())
        };
        choices.given_moves(choice).map(weighed).collect()
    }

    pub(crate) fn row(&self, state: usize) -> impl Iterator<Item = (usize, String)> {
        self.moves(state).map(|(to, weight)| (to, self.number(&weight)))
    }

    /// [`Self::row`] with its zeros.
    pub(crate) fn dense_row(&self, state: usize) -> Vec<Cow<'static, str>> {
        let mut row = vec![Cow::from("0"); self.model.len()];
        self.row(state).for_each(|(to, weight)| row[to] = weight.into());
        row
    }

    /// A row of a bare matrix. With rates that is the generator, whose diagonal shows what it is.
    pub(crate) fn matrix_row(&self, state: usize) -> Vec<Cow<'static, str>> {
        let mut row = self.dense_row(state);
        if self.kind == WeightKind::Rates {
            let leaving = self.moves(state).filter(|&(to, _)| to != state);
            row[state] = self.sum(leaving.map(|(_, rate)| -rate)).into();
        }
        row
    }

    pub(crate) fn number(&self, value: &Formula) -> String {
        let Some(value) = value.constant() else { return format!("{value:#}").replace(' ', "") };
        let most_digits = match self.notation {
            Notation::Fractions => return value.to_string(),
            Notation::ExactDecimals => usize::MAX,
            Notation::Digits(digits) => digits,
        };
        if let Some(digits) = exact_digits(value).filter(|&digits| digits <= most_digits) {
            return if value.is_int() { value.to_string() } else { decimal(value, digits) };
        }
        self.lacks_a_decimal.set(true);
        match self.notation {
            Notation::Digits(digits) => decimal(value, digits),
            _ => value.to_string(),
        }
    }

    /// The exact sum of what is written for some numbers, so that a reader finds it right.
    pub(crate) fn sum(&self, terms: impl Iterator<Item = Formula>) -> String {
        let is_rounded = matches!(self.notation, Notation::Digits(_));
        let as_written =
            |term: Formula| match is_rounded.then(|| Numeral::parse(&self.number(&term))) {
                Some(Ok(number)) => number.value().into(),
                _ => term,
            };
        let sum: Formula = terms.map(as_written).sum();
        let Some(sum) = sum.constant() else { return self.number(&sum) };
        match exact_digits(sum).filter(|_| self.notation != Notation::Fractions && !sum.is_int()) {
            Some(digits) => decimal(sum, digits),
            None => sum.to_string(),
        }
    }
}

fn decimal(value: &RBig, digits: usize) -> String {
    Decimal::of_ratio(value, digits).to_string()
}
