//! Proving that an objective has no jump while a parameter stays in an interval.
//!
//! A total within a horizon or under a discount is continuous wherever the chances are. Any other objective is too, as
//! long as no move appears or vanishes.

use dashu_ratio::RBig;
use foldhash::HashMap;

use crate::chain::model::Template;
use crate::chain::reward::Reward;
use crate::notation::values::Interval;
use crate::number::formula::Formula;

/// `is_bounded` says whether the objective is of the first kind.
pub(super) fn is_continuous(
    Template { model, values }: &Template,
    name: &str,
    interval: &Interval,
    is_bounded: bool,
) -> bool {
    let mut known = HashMap::default();
    let mut bounds = |formula: &Formula| {
        let find = || {
            formula.at_values(&|own| values.get(own).filter(|_| own != name)).bounds_over(interval)
        };
        formula
            .address()
            .map_or_else(find, |address| known.entry(address).or_insert_with(find).clone())
    };
    let steps = model.steps.iter().flat_map(|steps| &steps.each);
    [model].into_iter().chain(steps).all(|own| {
        let rows = &own.rows;
        let amounts_hold = own
            .rewards
            .iter()
            .flat_map(Reward::formulas)
            .all(|amount| amount.constant().is_some() || bounds(amount).is_some());
        amounts_hold
            && (0..rows.len()).filter(|_| rows.has_formulas()).all(|state| {
                let weights: Option<Vec<_>> =
                    rows.row_as::<Formula>(state).map(|(_, weight)| bounds(&weight)).collect();
                weights.is_some_and(|weights| {
                    let is_positive = |[low, _]: &Interval| *low > RBig::ZERO;
                    let keeps_its_moves =
                        weights.iter().all(|own| is_positive(own) || own.iter().all(RBig::is_zero));
                    keeps_its_moves
                        || is_bounded
                            && weights.iter().any(is_positive)
                            && weights.iter().all(|[low, _]| *low >= RBig::ZERO)
                })
            })
    })
}
