//! P(T ≤ k) and P(T = k) for some k.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::first_passage::{FirstPassage, Leg};
use super::prices::Prices;
use super::reward_levels::Totals;
use crate::Result;
use crate::analysis::figures::{Calculation, Figures, Readings, Size};
use crate::analysis::horizon;
use crate::analysis::powers::propagator::Propagator;
use crate::chain::reward::Reward;
use crate::solve::arithmetic::Arithmetic;

/// A horizon goes by its number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Chance {
    Within(u32),
    At(u32),
}

pub(super) struct Chances<'a> {
    pub(super) passage: &'a FirstPassage<'a>,
    pub(super) within: &'a [RBig],
    pub(super) at: &'a [RBig],
    pub(super) plan: &'a Plan<'a>,
}

pub(super) enum Plan<'a> {
    /// The legs that keep their arrivals, and those that lose them.
    Walking {
        keeping: Vec<Leg>,
        losing: Vec<Leg>,
    },
    Earning(&'a Reward, Box<Prices>),
}

impl Calculation for Chances<'_> {
    type Key = Chance;

    fn horizon_of(&self, chance: Chance) -> Option<&RBig> {
        Some(match chance {
            Chance::Within(number) => &self.within[number as usize],
            Chance::At(number) => &self.at[number as usize],
        })
    }

    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        last: Option<&RBig>,
    ) -> Result<Figures<Chance, A::Value>> {
        match &self.plan {
            Plan::Walking { keeping, losing } => self.by_walking(keeping, losing, last, arithmetic),
            Plan::Earning(_, prices) => self.by_earning(prices, last, arithmetic),
        }
    }

    fn size(&self) -> Size {
        Size {
            moves: self.passage.model.rows.entry_count(),
            subjects: self.passage.origins.subject_count(),
            figures_each: self.within.len() + self.at.len(),
        }
    }

    fn is_rational(&self) -> bool {
        !self.passage.model.has_rates()
    }

    fn denominator_primes(&self) -> Option<UBig> {
        let Plan::Walking { keeping, .. } = &self.plan else { return None };
        keeping.first()?.transitions.denominator_primes(self.passage.origins)
    }
}

impl Chances<'_> {
    fn by_walking<A: Arithmetic>(
        &self,
        keeping: &[Leg],
        losing: &[Leg],
        last: Option<&RBig>,
        arithmetic: &A,
    ) -> Result<Figures<Chance, A::Value>> {
        let mut figures = Figures::default();
        let within: fn(u32) -> Chance = Chance::Within;
        let kinds = [(keeping, self.within, within), (losing, self.at, Chance::At)];
        for (legs, horizons, key) in
            kinds.into_iter().filter(|(_, horizons, _)| !horizons.is_empty())
        {
            for Leg { transitions, start, subjects } in legs {
                Propagator::new(transitions, arithmetic)?.up_to(last).read_at(
                    start,
                    horizons,
                    |number, reading, readings| {
                        for (read, chance) in reading {
                            figures.push(subjects[read], key(number as u32), chance);
                        }
                        figures.check_growth(readings)
                    },
                )?;
            }
        }
        let walked = figures.len();
        for subject in 0..self.passage.origins.subject_count() {
            let at_once = self.passage.at_once(subject);
            if !at_once.is_zero() {
                let at_zero = (0..).zip(self.at).filter(|(_, horizon)| horizon.is_zero());
                let keys = (0..self.within.len() as u32).map(Chance::Within);
                for key in keys.chain(at_zero.map(|(number, _)| Chance::At(number))) {
                    figures.push(subject, key, arithmetic.fraction(&at_once));
                }
            }
        }
        Ok(if figures.len() > walked { figures.added_up() } else { figures })
    }

    fn by_earning<A: Arithmetic>(
        &self,
        prices: &Prices,
        last: Option<&RBig>,
        arithmetic: &A,
    ) -> Result<Figures<Chance, A::Value>> {
        let horizons = [self.within, self.at].concat();
        let (order, mut figures) = (horizon::ascending(&horizons, last), Figures::default());
        let Some(last) = order.last().map(|&number| &horizons[number]) else { return Ok(figures) };
        let (mut totals, mut latest) = (Totals::new(self.passage, prices, arithmetic), None);
        for (done, &number) in (1..).zip(&order) {
            while let Some(total) = totals.upcoming().filter(|total| *total <= horizons[number]) {
                totals.check_way_to(&total, last)?;
                latest = Some((total, totals.advance()?));
            }
            match (number.checked_sub(self.within.len()), &latest) {
                (None, _) => {
                    for (subject, chance) in totals.within.iter().enumerate() {
                        figures.push(subject, Chance::Within(number as u32), chance.clone());
                    }
                }
                (Some(at), Some((total, chances))) if *total == horizons[number] => {
                    for (subject, (), chance) in chances.iter() {
                        figures.push(subject, Chance::At(at as u32), chance.clone());
                    }
                }
                (Some(_), _) => {}
            }
            figures.check_growth(Readings { done, total: order.len() })?;
        }
        Ok(figures)
    }
}
