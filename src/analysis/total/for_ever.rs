//! The total of all the moves. A discount is a leak, so this is the total until the run leaks or has
//! nothing more to earn.

use std::borrow::Cow;

use dashu_ratio::RBig;
use num_traits::Zero;

use super::variance::VARIANCES;
use super::within::TOTALS;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::linear::gains::{Gain, Gains};
use crate::analysis::linear::measure::{Column, Measure, earning_rates};
use crate::analysis::linear::region::Region;
use crate::analysis::linear::totals::totals;
use crate::analysis::powers::ticks::Ticks;
use crate::analysis::rewards::Earnings;
use crate::analysis::starts::Origins;
use crate::analysis::table::Place;
use crate::chain::model::Model;
use crate::chain::reward::{Branch, Reward};
use crate::graph::rows::Rows;
use crate::message::quoting::Quoted;
use crate::number::formula::Formula;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::{Action, Error, Remedy, Result};

pub(super) struct ForEver<'a> {
    model: &'a Model,
    origins: Origins<'a>,
    /// With the discount as a leak.
    rows: Rows,
    measures: Vec<Measure<'a>>,
    /// For each component, whether something can still be earned from it.
    may_earn: Vec<bool>,
    discount_rate: &'a RBig,
    has_variance: bool,
}

impl<'a> ForEver<'a> {
    pub(super) fn new(
        model: &'a Model,
        origins: Origins<'a>,
        Earnings { rewards, .. }: &'a Earnings,
        discount_rate: &'a RBig,
        has_variance: bool,
    ) -> Result<Self> {
        let rows = Ticks::leaking(model, discount_rate);
        // In the terms of those rows, this is the time of a visit times its total.
        let duration = |state: usize| match model.has_rates() {
            true => Formula::from(model.scale(state) * discount_rate.denominator()),
            false => rows.total_as(state),
        };
        let measure = |reward: &'a Cow<Reward>| {
            let in_a_visit =
                |(state, rate): (u32, Formula)| (state as usize, rate * duration(state as usize));
            let means =
                Column::new(model, earning_rates(model, reward).into_iter().map(in_a_visit));
            Measure::Reward { reward, means: means.into(), squares: Box::default() }
        };
        let measures: Vec<_> = rewards.iter().map(measure).collect();
        let earned_in = |state| {
            let spreads = || rewards.iter().position(|reward| has_variance && earns(reward, state));
            measures.iter().position(|measure| measure.is_earned_in(state)).or_else(spreads)
        };
        let classes = model.classes();
        let may_earn =
            classes.components.leading_to(&model.rows, |state| earned_in(state).is_some());
        if discount_rate.is_zero() {
            let is_reached =
                classes.components.reached_from(&model.rows, origins.states, &may_earn);
            let is_visited_for_ever = |&state: &usize| {
                classes.outcome_of(state).is_some()
                    && is_reached[classes.components.of[state] as usize]
            };
            let mut visited = (0..model.len()).filter(is_visited_for_ever);
            if let Some((state, reward)) =
                visited.find_map(|state| Some((state, earned_in(state)?)))
            {
                return Err(no_limit(&rewards[reward].name, &model.names.get(state)));
            }
        }
        Ok(Self { model, origins, rows, measures, may_earn, discount_rate, has_variance })
    }

    /// The variances. With the means x, the second moments are the totals under the square of the discount of what a
    /// visit adds: r² + 2·d·r·x for a move that earns r, and with rates, 2·c·x for each unit of time that earns c.
    fn variances<A: Arithmetic>(
        &self,
        origins: Origins,
        arithmetic: &A,
    ) -> Result<Figures<Place, A::Value>> {
        let (model, rate, has_rates) = (self.model, self.discount_rate, self.model.has_rates());
        let (twice, factor) = match has_rates {
            true => (rate * RBig::from(2), RBig::ONE),
            false => ((rate + RBig::ONE).sqr() - RBig::ONE, RBig::ONE / (rate + RBig::ONE)),
        };
        let (squared, components) = (Ticks::leaking(model, &twice), &model.classes().components);
        let (scale, factor) =
            (Formula::from(Ticks::scale(model, &twice)), Formula::from(factor * RBig::from(2)));
        let mut figures = Figures::default();
        for (number, measure) in (0..).zip(&self.measures) {
            let Measure::Reward { reward, .. } = measure else { continue };
            let may_earn = components.leading_to(&model.rows, |state| earns(reward, state));
            let [first, second] = [&self.rows, &squared]
                .map(|rows| Region::new(rows, components, &may_earn, origins.states));
            let unit = RBig::from_parts(1.into(), measure.scale().clone());
            let mean = |state| {
                arithmetic.times_fraction(
                    &arithmetic.scalar(measure.mean(model, state).unwrap_or_default()),
                    &unit,
                )
            };
            let means = first.solve(false, arithmetic, &mean)?;
            let square = |state: usize| {
                let (own, mut sum) = (reward.on_state(state), A::Value::default());
                let mut branches = reward.branches(&model.rows, state);
                if has_rates {
                    sum.add(arithmetic.times_amount(
                        &means[state],
                        &(&own * 2 * model.duration_as::<Formula>(state)),
                    ));
                } else if branches.is_empty() {
                    branches.push(Branch { to: state, weight: 1.into(), amount: 0.into() });
                }
                for Branch { to, weight, amount } in branches {
                    let amount = if has_rates { amount } else { amount + &own };
                    sum.add(arithmetic.amount(&(amount.pow(2) * &weight)));
                    sum.add(arithmetic.times_amount(&means[to], &(amount * weight * &factor)));
                }
                arithmetic.times_amount(&sum, &scale)
            };
            let squares = second.solve(false, arithmetic, &square)?;
            for subject in 0..origins.subject_count() {
                let [mean, mut variance] =
                    [&means, &squares].map(|values| origins.mean(subject, values, arithmetic));
                variance.subtract(&mean.product(&mean));
                figures.push(subject, VARIANCES.at([0, number]), variance);
            }
        }
        Ok(figures)
    }
}

/// Whether some move out of a state earns something, even if they do not on average.
fn earns(reward: &Reward, state: usize) -> bool {
    !reward.on_state(state).is_zero() || reward.earns_on_moves_from(state)
}

fn no_limit(reward: &str, state: &str) -> Error {
    Error::Unsuitable {
        reason: format!(
            "the total of {} has no limit, since a run can go on earning it in {} for ever",
            Quoted(reward),
            Quoted(state)
        ),
        remedies: vec![
            Action::Horizon.into(),
            Remedy::new(Action::AskAbsorption, "for the total until an outcome"),
            Remedy::new(Action::AskStationary, "for the long-run mean"),
        ],
    }
}

impl Calculation for ForEver<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let Self { model, rows, measures, may_earn, .. } = self;
        wanted.at_starts(self.origins, |origins| {
            let region = Region::new(rows, &model.classes().components, may_earn, origins.states);
            let totals =
                totals(&region, &Gains { rows, measures, ..Gains::none(model) }, arithmetic)?;
            let place = |gain| match gain {
                Gain::Mean(reward) => TOTALS.at([0, reward]),
                Gain::Square(_) | Gain::Arrival(_) => unreachable!("only means were asked for"),
            };
            let mut figures = totals.map_keys(place).by_subject(origins, arithmetic);
            if self.has_variance {
                figures.extend(self.variances(origins, arithmetic)?);
            }
            Ok(figures)
        })
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.measures.len(),
        }
    }
}
