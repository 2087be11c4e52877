//! The quantiles of each subject at each level, whatever T measures.

use std::cell::LazyCell;

use dashu_ratio::RBig;

use super::first_passage::{FirstPassage, Leg};
use super::prices::{Prices, highest_totals};
use super::step_quantiles::Found;
use super::triage::{self, Open, Verdict};
use super::{reward_levels, step_quantiles, time_quantiles};
use crate::chain::reward::Reward;
use crate::number::convert::to_rational;
use crate::{Decimal, Number, Result};

/// By subject and level. `None` is a quantile that does not exist.
type Table<Q> = Vec<Vec<Option<Q>>>;

pub(super) struct Quantiles<'a> {
    passage: &'a FirstPassage<'a>,
    levels: &'a [RBig],
    verdicts: Vec<Vec<Verdict>>,
    open: Open,
}

impl<'a> Quantiles<'a> {
    pub(super) fn new(passage: &'a FirstPassage, levels: &'a [RBig]) -> Result<Self> {
        let verdicts = triage::verdicts(passage, levels)?;
        Ok(Self { passage, levels, open: triage::open(&verdicts, levels), verdicts })
    }

    pub(super) fn of_steps(&self, legs: &[Leg]) -> Result<Table<u64>> {
        let Self { passage, levels, open, .. } = self;
        let found =
            self.search_legs(legs, |leg| step_quantiles::search(passage, leg, levels, open))?;
        Ok(self.table(0, |starts| passage.longest_passage(starts), found))
    }

    pub(super) fn of_time(&self, legs: &[Leg], digits: usize) -> Result<Table<Number>> {
        let Self { passage, levels, open, .. } = self;
        let found = self
            .search_legs(legs, |leg| time_quantiles::search(passage, leg, levels, open, digits))?;
        Ok(map(self.table(Decimal::ZERO, |_| None, found), Number::Decimal))
    }

    /// They are fractions, unless there are `digits` to round them to.
    pub(super) fn of_reward(
        &self,
        reward: &Reward,
        prices: &Prices,
        digits: Option<usize>,
    ) -> Result<Table<Number>> {
        let Self { passage, levels, open, .. } = self;
        let found = reward_levels::search(passage, (reward, prices), levels, open.clone())?;
        let (highest, components) =
            (LazyCell::new(|| highest_totals(passage, reward)), &passage.reachability.components);
        let most = |starts: &[usize]| {
            let mut moving = starts.iter().filter(|&&start| passage.moving_place(start).is_some());
            moving.try_fold(RBig::ZERO, |most, &start| {
                Some(most.max(highest[components.of[start] as usize].clone()?))
            })
        };
        Ok(map(self.table(RBig::ZERO, most, found), |amount| match (to_rational(amount), digits) {
            (amount, Some(digits)) => Number::Decimal(Decimal::of_fraction(&amount, digits)),
            (amount, None) => Number::Fraction(amount),
        }))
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

    /// `most` gives the most that an arrival from some starts can take, if there is a most.
    fn table<Q: Clone>(
        &self,
        zero: Q,
        most: impl Fn(&[usize]) -> Option<Q>,
        found: Found<Q>,
    ) -> Table<Q> {
        let row = |(subject, verdicts): (usize, &Vec<Verdict>)| {
            let quantile = |verdict: &Verdict| match verdict {
                Verdict::Zero => Some(zero.clone()),
                Verdict::Last => most(self.passage.origins.support(subject)),
                Verdict::Passed | Verdict::Never => None,
            };
            verdicts.iter().map(quantile).collect()
        };
        let mut table: Table<Q> = self.verdicts.iter().enumerate().map(row).collect();
        found
            .into_iter()
            .for_each(|(subject, level, quantile)| table[subject][level] = Some(quantile));
        table
    }
}

fn map<Q>(table: Table<Q>, convert: impl Fn(Q) -> Number) -> Table<Number> {
    let row =
        |row: Vec<Option<Q>>| row.into_iter().map(|quantile| quantile.map(&convert)).collect();
    table.into_iter().map(row).collect()
}
