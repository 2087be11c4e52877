//! The quantiles of each subject at each level, whatever T measures.

use std::borrow::Cow;
use std::cell::LazyCell;

use dashu_ratio::RBig;

use super::chances::{Plan, QUANTILES};
use super::coarse_totals;
use super::first_passage::{FirstPassage, Leg};
use super::prices::{Prices, highest_totals};
use super::step_quantiles::Found;
use super::triage::{self, Open, Verdict};
use super::{reward_levels, step_quantiles, time_quantiles};
use crate::analysis::evaluation::precision::Evaluated;
use crate::analysis::table::Cell;
use crate::chain::reward::Reward;
use crate::number::convert::{from_rational, to_rational};
use crate::solve::effort::Effort;
use crate::solve::exact::Fractions;
use crate::{Decimal, Number, Precision, Result};

pub(super) struct Quantiles<'a> {
    passage: &'a FirstPassage<'a>,
    levels: &'a [RBig],
    verdicts: Vec<Vec<Verdict>>,
    open: Open,
}

/// [`Quantiles::add_to`] among the runs that arrive. Each subject has levels of its own among all runs.
pub(super) fn add_conditional(
    evaluated: &mut Evaluated,
    passage: &FirstPassage,
    rewards: &[Cow<Reward>],
    levels: &[RBig],
) -> Result<()> {
    let arrivals = if levels.is_empty() {
        Vec::new()
    } else {
        passage.arrivals(&Fractions(Effort::unlimited()))?
    };
    for (subject, chance) in
        arrivals.into_iter().enumerate().filter(|(_, chance)| !chance.is_zero())
    {
        let (chance, passage) =
            (from_rational(&chance.into_unreduced()), &passage.of_subject(subject));
        let (levels, mut own) = (
            Vec::from_iter(levels.iter().map(|level| level * &chance)),
            Evaluated { digits: evaluated.digits, ..Evaluated::default() },
        );
        Quantiles::new(passage, &levels)?.add_to(&mut own, &Plan::new(passage, rewards, false)?)?;
        own.figures
            .drain()
            .for_each(|(_, place, amount)| evaluated.figures.push(subject, place, amount));
        own.others
            .drain()
            .for_each(|(_, place, steps)| evaluated.others.push(subject, place, steps));
        evaluated.has_longer |= own.has_longer;
    }
    Ok(())
}

impl<'a> Quantiles<'a> {
    pub(super) fn new(passage: &'a FirstPassage, levels: &'a [RBig]) -> Result<Self> {
        let verdicts = triage::verdicts(passage, levels)?;
        Ok(Self { passage, levels, open: triage::open(&verdicts, levels), verdicts })
    }

    /// Adds each quantile that exists to the figures of the chances, as a number of the same kind.
    pub(super) fn add_to(&self, evaluated: &mut Evaluated, plan: &Plan) -> Result<()> {
        let Self { passage, levels, open, .. } = self;
        let place = |reward, level: usize| QUANTILES.at([reward, level as u32]);
        match plan {
            Plan::Earning(all) => {
                for (reward, prices) in (0..).zip(all) {
                    let (mut open, mut found) = (open.clone(), Vec::new());
                    if let Some(digits) =
                        evaluated.digits.filter(|&digits| digits <= Precision::USUAL_DIGITS)
                    {
                        found = reward_levels::search_briefly(passage, prices, levels, &mut open)?;
                        for (subject, level, amount) in
                            self.in_coarse_units(prices, &mut open, digits)?
                        {
                            evaluated.has_longer |= amount.digits() > digits;
                            evaluated.figures.push(
                                subject,
                                place(reward, level),
                                Number::Decimal(amount),
                            );
                        }
                    }
                    found.extend(reward_levels::search(passage, prices, levels, open)?);
                    for (subject, level, amount) in self.of_reward(prices, found) {
                        evaluated.figures.push(
                            subject,
                            place(reward, level),
                            evaluated.number(to_rational(amount)),
                        );
                    }
                }
            }
            Plan::Walking { keeping, .. } if passage.model.has_rates() => {
                let digits = evaluated.digits.unwrap_or(Precision::USUAL_DIGITS);
                let found = self.search_legs(keeping, |leg| {
                    time_quantiles::search(passage, leg, levels, open, digits)
                })?;
                for (subject, level, time) in self.completed(found, Decimal::ZERO, |_| None) {
                    evaluated.has_longer |= time.digits() > digits;
                    evaluated.figures.push(subject, place(0, level), Number::Decimal(time));
                }
            }
            Plan::Walking { keeping, .. } => {
                let found = self.search_legs(keeping, |leg| {
                    step_quantiles::search(passage, leg, levels, open)
                })?;
                for (subject, level, steps) in
                    self.completed(found, 0, |starts| passage.longest_passage(starts))
                {
                    evaluated.others.push(subject, place(0, level), Cell::Count(steps));
                }
            }
        }
        Ok(())
    }

    /// Those that it finds are no longer `open`.
    fn in_coarse_units(
        &self,
        prices: &Prices,
        open: &mut Open,
        digits: usize,
    ) -> Result<Found<Decimal>> {
        let mut found = Vec::new();
        for (subject, open) in open.iter_mut().enumerate() {
            let levels = Vec::from_iter(open.iter().rev().map(|&level| &self.levels[level]));
            if let Some(amounts) =
                coarse_totals::quantiles(self.passage, prices, subject, &levels, digits)?
            {
                found.extend(
                    open.drain(..)
                        .rev()
                        .zip(amounts)
                        .map(|(level, amount)| (subject, level, amount)),
                );
            }
        }
        Ok(found)
    }

    fn of_reward(&self, prices: &Prices, found: Found<RBig>) -> Found<RBig> {
        let passage = self.passage;
        let (highest, components) = (
            LazyCell::new(|| highest_totals(passage, prices.reward)),
            &passage.reachability.components,
        );
        let most = |starts: &[usize]| {
            starts.iter().try_fold(RBig::ZERO, |most, &start| match passage.moving_place(start) {
                Some(_) => Some(most.max(highest[components.of[start] as usize].clone()?)),
                None => Some(most.max(passage.paid_at_once(start).unwrap_or_default())),
            })
        };
        self.completed(found, RBig::ZERO, most)
    }

    fn search_legs<Q>(
        &self,
        legs: &[Leg],
        search: impl Fn(&Leg) -> Result<Found<Q>>,
    ) -> Result<Found<Q>> {
        let is_needed =
            |leg: &&Leg| leg.subjects.iter().any(|&subject| !self.open[subject].is_empty());
        let found: Vec<_> = legs.iter().filter(is_needed).map(search).collect::<Result<_>>()?;
        Ok(found.into_iter().flatten().collect())
    }

    /// Those that were `found`, and those that need no search. `most` gives the most that an arrival from
    /// some starts can take, if there is a most.
    fn completed<Q: Clone>(
        &self,
        mut found: Found<Q>,
        zero: Q,
        most: impl Fn(&[usize]) -> Option<Q>,
    ) -> Found<Q> {
        for (subject, verdicts) in self.verdicts.iter().enumerate() {
            for (level, verdict) in verdicts.iter().enumerate() {
                let quantile = match verdict {
                    Verdict::Zero => Some(zero.clone()),
                    Verdict::Last => most(self.passage.origins.support(subject)),
                    Verdict::Passed | Verdict::Never => None,
                };
                found.extend(quantile.map(|quantile| (subject, level, quantile)));
            }
        }
        found
    }
}
