//! A discount, which is given as a rate or as a factor.

use dashu_ratio::RBig;

use super::number_list::GivenNumber;
use crate::chain::model::Model;
use crate::{Action, Error, Remedy, Result};

/// The rate, which is 0 if there is no discount.
pub(super) fn discount_rate(
    model: &Model,
    rate: &Option<GivenNumber>,
    factor: &Option<GivenNumber>,
) -> Result<RBig> {
    let [rate, factor] = [rate, factor].map(|given| given.as_ref().map(|given| &given.value));
    let (reason, advice) = match (rate, factor) {
        (None, None) => return Ok(RBig::ZERO),
        (Some(_), Some(_)) => {
            return Err(Error::unsuitable(
                "there are two discounts",
                Action::Omit("discount_factor"),
            ));
        }
        (Some(rate), _) if *rate >= RBig::ZERO => return Ok(rate.clone()),
        (Some(_), _) => ("a discount rate cannot be negative", "give 0 or more, such as 3%"),
        _ if model.has_rates() => (
            "a discount factor applies to each step, and this chain has rates",
            "give a discount rate for each unit of time",
        ),
        (_, Some(factor)) if *factor > RBig::ZERO && *factor <= RBig::ONE => {
            return Ok(RBig::ONE / factor - RBig::ONE);
        }
        _ => (
            "a discount factor must be above 0 and at most 1",
            "give one such as 0.97, or give a discount rate",
        ),
    };
    Err(Error::unsuitable(reason, Remedy::edit(advice)))
}

pub(super) fn over_zero() -> Error {
    Error::unsuitable("the discount divides by zero", Remedy::edit("correct its denominator"))
}
