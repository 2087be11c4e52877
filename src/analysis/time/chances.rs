//! P(T ≤ k) and P(T = k) for some k.

use std::borrow::Cow;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::first_passage::{Arrivals, FirstPassage, Leg};
use super::prices::Prices;
use super::reward_levels::RewardLevels;
use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::{Figures, Readings};
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::horizon;
use crate::analysis::powers::propagator::Propagator;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::reward::Reward;
use crate::solve::arithmetic::{Arithmetic, Value};

// The axes of each are the rewards, and the horizons or the levels.
pub(super) const WITHIN: FieldKey = FieldKey(0, "within");
pub(super) const AT: FieldKey = FieldKey(1, "at");
pub(super) const QUANTILES: FieldKey = FieldKey(2, "quantiles");

pub(super) struct Chances<'a> {
    pub(super) passage: &'a FirstPassage<'a>,
    pub(super) within: &'a [RBig],
    pub(super) at: &'a [RBig],
    pub(super) plan: &'a Plan<'a>,
    /// Whether they are among the runs that arrive.
    pub(super) is_conditional: bool,
}

pub(super) enum Plan<'a> {
    /// The legs that keep their arrivals, and those that lose them.
    Walking { keeping: Vec<Leg>, losing: Vec<Leg> },
    /// For each reward.
    Earning(Vec<Prices<'a>>),
}

impl<'a> Plan<'a> {
    /// `has_losing` says whether a chance of exactly so many steps is wanted.
    pub(super) fn new(
        passage: &FirstPassage,
        rewards: &'a [Cow<Reward>],
        has_losing: bool,
    ) -> Result<Self> {
        if !rewards.is_empty() {
            return rewards
                .iter()
                .map(|reward| Prices::new(passage, reward))
                .collect::<Result<_>>()
                .map(Self::Earning);
        }
        let losing = if has_losing { passage.legs(Arrivals::Lost) } else { Vec::new() };
        Ok(Self::Walking { keeping: passage.legs(Arrivals::Kept), losing })
    }
}

impl Calculation for Chances<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let mut figures = Figures::default();
        match &self.plan {
            Plan::Walking { keeping, losing } => {
                figures = self.by_walking(keeping, losing, wanted, arithmetic)?;
            }
            Plan::Earning(all) => {
                for (reward, prices) in (0..).zip(all) {
                    figures.extend(self.by_earning(reward, prices, wanted, arithmetic)?);
                }
            }
        }
        if !self.is_conditional || figures.len() == 0 {
            return Ok(figures);
        }
        let divisors =
            Vec::from_iter(self.passage.arrivals(arithmetic)?.iter().map(Value::divisor));
        let share = |(subject, place, chance): (usize, _, A::Value)| {
            Some((subject, place, chance.divided(divisors[subject].as_ref()?)))
        };
        Ok(figures.drain().filter_map(share).collect())
    }

    fn size(&self) -> Size {
        Size {
            moves: self.passage.model.rows.entry_count(),
            subjects: self.passage.origins.subject_count(),
            figures_each: self.within.len() + self.at.len(),
        }
    }

    fn denominator_primes(&self) -> Option<UBig> {
        let Plan::Walking { keeping, .. } = &self.plan else { return None };
        keeping
            .first()
            .filter(|_| !self.is_conditional)?
            .transitions
            .denominator_primes(self.passage.origins)
    }
}

/// For each of so many horizons in a field, whether a reward's chance there is wanted.
fn due(wanted: &Wanted, key: FieldKey, reward: u32, horizons: usize) -> Vec<bool> {
    wanted.marks(horizons, |place| {
        (key.holds(place) && place.members[0] == reward).then_some(place.members[1])
    })
}

impl Chances<'_> {
    fn by_walking<A: Arithmetic>(
        &self,
        keeping: &[Leg],
        losing: &[Leg],
        wanted: &Wanted,
        arithmetic: &A,
    ) -> Result<Figures<Place, A::Value>> {
        let (mut figures, is_wanted) =
            (Figures::default(), wanted.subjects(self.passage.origins.subject_count()));
        for (legs, horizons, key) in [(keeping, self.within, WITHIN), (losing, self.at, AT)] {
            let is_due = due(wanted, key, 0, horizons.len());
            let is_needed = |leg: &&Leg| {
                is_due.contains(&true) && leg.subjects.iter().any(|&subject| is_wanted[subject])
            };
            for Leg { transitions, start, subjects } in legs.iter().filter(is_needed) {
                let mut propagator =
                    Propagator::new(transitions, arithmetic, 1, horizons, &is_due)?;
                propagator.read_from(start, &mut |number, reading, readings| {
                    for (read, chance) in reading {
                        figures.push(subjects[read], key.at([0, number as u32]), chance);
                    }
                    figures.check_growth(readings)
                })?;
            }
        }
        let walked = figures.len();
        for subject in 0..self.passage.origins.subject_count() {
            let at_once = self.passage.at_once(subject);
            if !at_once.is_zero() {
                let at_zero = (0..).zip(self.at).filter(|(_, horizon)| horizon.is_zero());
                let places = (0..self.within.len() as u32).map(|number| WITHIN.at([0, number]));
                for place in places.chain(at_zero.map(|(number, _)| AT.at([0, number]))) {
                    figures.push(subject, place, arithmetic.fraction(&at_once));
                }
            }
        }
        Ok(if figures.len() > walked { figures.added_up() } else { figures })
    }

    fn by_earning<A: Arithmetic>(
        &self,
        reward: u32,
        prices: &Prices,
        wanted: &Wanted,
        arithmetic: &A,
    ) -> Result<Figures<Place, A::Value>> {
        let horizons = [self.within, self.at].concat();
        let is_due = [
            due(wanted, WITHIN, reward, self.within.len()),
            due(wanted, AT, reward, self.at.len()),
        ];
        let (order, mut figures) =
            (horizon::ascending(&horizons, &is_due.concat()), Figures::default());
        let Some(last) = order.last().map(|&number| &horizons[number]) else { return Ok(figures) };
        let (mut totals, mut latest) = (RewardLevels::new(self.passage, prices, arithmetic), None);
        for (done, &number) in (1..).zip(&order) {
            while let Some(total) = totals.upcoming().filter(|total| *total <= horizons[number]) {
                totals.check_way_to(&total, last)?;
                latest = Some((total, totals.advance()?));
            }
            match (number.checked_sub(self.within.len()), &latest) {
                (None, _) => {
                    for (subject, chance) in totals.within.iter().enumerate() {
                        figures.push(subject, WITHIN.at([reward, number as u32]), chance.clone());
                    }
                }
                (Some(at), Some((total, chances))) if *total == horizons[number] => {
                    for (subject, (), chance) in chances.iter() {
                        figures.push(subject, AT.at([reward, at as u32]), chance.clone());
                    }
                }
                (Some(_), _) => {}
            }
            figures.check_growth(Readings { done, total: order.len() })?;
        }
        Ok(figures)
    }
}
