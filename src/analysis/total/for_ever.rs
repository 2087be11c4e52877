//! The total of all the moves. A discount is a leak, so this is the total until the run leaks or has
//! nothing more to earn.

use std::borrow::Cow;

use dashu_int::IBig;
use dashu_ratio::RBig;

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
use crate::chain::reward::Reward;
use crate::graph::rows::Rows;
use crate::message::quoting::Quoted;
use crate::number::formula::Formula;
use crate::solve::arithmetic::Arithmetic;
use crate::{Action, Error, Remedy, Result};

pub(super) struct ForEver<'a> {
    model: &'a Model,
    origins: Origins<'a>,
    /// With the discount as a leak.
    rows: Rows,
    measures: Vec<Measure<'a>>,
    /// For each component, whether something can still be earned from it.
    may_earn: Vec<bool>,
}

impl<'a> ForEver<'a> {
    pub(super) fn new(
        model: &'a Model,
        origins: Origins<'a>,
        Earnings { rewards, .. }: &'a Earnings,
        discount_rate: &RBig,
    ) -> Result<Self> {
        let rows = match model.rows.has_formulas() {
            true => Ticks::for_ever::<Formula>(model, discount_rate),
            false => Ticks::for_ever::<IBig>(model, discount_rate),
        };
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
        let earned_in = |state| measures.iter().position(|measure| measure.is_earned_in(state));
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
        Ok(Self { model, origins, rows, measures, may_earn })
    }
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
            Ok(totals.map_keys(place).by_subject(origins, arithmetic))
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
