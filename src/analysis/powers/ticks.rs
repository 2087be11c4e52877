//! A chain as it moves from one tick of a clock to the next.
//!
//! In discrete time a tick is a step. With rates, the ticks come at random, as often as the fastest
//! state is left, and a slower state mostly lets them pass. This is Jensen's *uniformization*.

use std::borrow::Cow;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::chain::model::Model;
use crate::graph::rows::Rows;
use crate::number::formula::Formula;
use crate::number::scalar::Scalar;

pub(crate) struct Ticks<'a> {
    pub(crate) rows: Cow<'a, Rows>,
    /// How many ticks there are in a unit of time, if time is continuous.
    pub(crate) rate: Option<RBig>,
}

impl<'a> Ticks<'a> {
    /// For a walk that moves no absorbing state.
    pub(crate) fn new(model: &'a Model) -> Self {
        match model.has_rates() {
            true => Self::uniformized(model, &RBig::ZERO),
            false => Self { rows: Cow::Borrowed(&model.rows), rate: None },
        }
    }

    /// For a walk that may move any state, so a row of zeros becomes a loop. A discount at this
    /// rate becomes a leak.
    pub(crate) fn lasting(model: &Model, discount_rate: &RBig) -> Self {
        let rows = match (model.has_rates(), model.rows.has_formulas()) {
            (true, _) => return Self::uniformized(model, discount_rate),
            (false, true) => Self::discounted::<Formula>(model, discount_rate),
            (false, false) => Self::discounted::<IBig>(model, discount_rate),
        };
        Self { rows: Cow::Owned(rows), rate: None }
    }

    /// For the total of all the moves, which needs no clock: a discount of rates is one more rate.
    pub(crate) fn leaking(model: &Model, discount_rate: &RBig) -> Rows {
        match model.rows.has_formulas() {
            true => Self::for_ever::<Formula>(model, discount_rate),
            false => Self::for_ever::<IBig>(model, discount_rate),
        }
    }

    /// What [`Self::leaking`] multiplies the model's totals by, before any leak of rates.
    pub(crate) fn scale(model: &Model, discount_rate: &RBig) -> IBig {
        if model.has_rates() {
            discount_rate.denominator().clone().into()
        } else {
            (discount_rate + RBig::ONE).into_parts().0
        }
    }

    fn for_ever<C: Scalar>(model: &Model, discount_rate: &RBig) -> Rows {
        if !model.has_rates() {
            return Self::discounted::<C>(model, discount_rate);
        }
        let (leak, factor) = (
            C::from(discount_rate.numerator().clone()),
            C::from(discount_rate.denominator().clone()),
        );
        let mut rows = Rows::empty();
        for state in 0..model.len() {
            let mut total = model.rows.total_as::<C>(state) * &factor;
            total += &(model.duration_as::<C>(state) * &leak);
            rows.push_as(
                model.rows.row_as::<C>(state).map(|(to, x)| (to as u32, x * &factor)),
                total,
            );
        }
        rows
    }

    fn discounted<C: Scalar>(model: &Model, discount_rate: &RBig) -> Rows {
        let (whole, kept) = (discount_rate + RBig::ONE).into_parts();
        let (whole, kept, mut rows) = (C::from(whole), C::from(kept), Rows::empty());
        for state in 0..model.len() {
            let moves =
                model.rows.row_as::<C>(state).map(|(to, weight)| (to as u32, weight * &kept));
            let wait = (moves.len() == 0).then(|| (state as u32, kept.clone()));
            rows.push_as(moves.chain(wait), model.duration_as::<C>(state) * &whole);
        }
        rows
    }

    fn uniformized(model: &Model, leak: &RBig) -> Self {
        let leaving =
            |state| RBig::from_parts(model.rows.leaving(state).into(), model.scale(state));
        let fastest = (0..model.len()).map(leaving).max().filter(|rate| !rate.is_zero());
        let fastest = fastest.unwrap_or(RBig::ONE);
        let rate = &fastest + leak;
        // Times this, the rates of the ticks and of all but their leak are whole.
        let factor = crate::number::convert::lcm(fastest.denominator(), rate.denominator());
        let whole = |rate: &RBig| (rate * &factor).into_parts().0.unsigned_abs();
        let (kept, total, mut rows) = (whole(&fastest), whole(&rate), Rows::empty());
        let mut row: Vec<(u32, UBig)> = Vec::new();
        for state in 0..model.len() {
            let moves = model.rows.row(state).filter(|&(to, _)| to != state);
            row.extend(moves.map(|(to, weight)| (to as u32, weight * &factor)));
            let wait = &kept * model.scale(state) - model.rows.leaving(state) * &factor;
            if !wait.is_zero() {
                row.insert(
                    row.partition_point(|&(to, _)| (to as usize) < state),
                    (state as u32, wait),
                );
            }
            rows.push(row.drain(..), &total * model.scale(state));
        }
        Self { rows: Cow::Owned(rows), rate: Some(rate) }
    }

    /// What a state gains in a tick, if it gains this much in a step or a unit of time.
    pub(crate) fn share_of(&self, amount: RBig) -> RBig {
        self.rate.iter().fold(amount, |amount, rate| amount / rate)
    }
}
