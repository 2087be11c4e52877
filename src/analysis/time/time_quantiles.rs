//! The time t with P(T ≤ t) = q. It is closed in from both sides until both round to the same digits.

use std::cmp::Ordering;

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::first_passage::{FirstPassage, HOPELESS_WORK, Leg};
use super::step_quantiles::Found;
use super::triage::{Open, highest};
use crate::Result;
use crate::analysis::powers::forecast::TRIAL_WORK;
use crate::analysis::powers::propagator::Propagator;
use crate::number::decimal::Decimal;
use crate::number::powers_of_ten::power_of_ten;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::ladder::{self, Comparisons};

/// One walk serves many times, so each cuts a bracket into up to so many parts.
const MOST_PARTS: usize = 16;

/// The open quantiles of a leg's subjects, to so many digits.
pub(super) fn search(
    passage: &FirstPassage,
    leg: &Leg,
    levels: &[RBig],
    open: &Open,
    digits: usize,
) -> Result<Found<Decimal>> {
    let mut brackets = Vec::new();
    for (read, &subject) in leg.subjects.iter().enumerate() {
        let bracket = |&level| Bracket { read, level, below: RBig::ZERO, above: None };
        brackets.extend(open[subject].iter().map(bracket));
    }
    let mut search = Search { passage, leg, levels, open, digits, brackets, found: Vec::new() };
    ladder::decide(&mut search, leg.transitions.move_count())?;
    Ok(search.found)
}

/// Two times between which the chance that is read passes a level.
struct Bracket {
    read: usize,
    level: usize,
    below: RBig,
    above: Option<RBig>,
}

impl Bracket {
    fn times_to_try(&self, tick: &RBig, parts: usize) -> Vec<RBig> {
        let Some(above) = &self.above else {
            return vec![(&self.below * RBig::from(3) / RBig::from(2)).max(tick.clone())];
        };
        let part = (above - &self.below) / RBig::from(parts);
        (1..parts).map(|count| &self.below + &part * RBig::from(count)).collect()
    }

    /// The digits of both ends. If they still differ at four times the digits, either will do.
    fn rounded(&self, digits: usize) -> Option<Decimal> {
        let round = |t: &RBig| {
            Decimal::rounded(false, &t.numerator().unsigned_abs(), t.denominator(), digits)
        };
        let above = self.above.as_ref().filter(|_| !self.below.is_zero())?;
        let is_tie = || (above - &self.below) * power_of_ten(4 * digits) < *above;
        Some(round(above)).filter(|rounded| *rounded == round(&self.below) || is_tie())
    }
}

struct Search<'a> {
    passage: &'a FirstPassage<'a>,
    leg: &'a Leg,
    levels: &'a [RBig],
    open: &'a Open,
    digits: usize,
    brackets: Vec<Bracket>,
    found: Found<Decimal>,
}

impl Comparisons for Search<'_> {
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool> {
        let mut propagator = Propagator::new(&self.leg.transitions, arithmetic)?;
        let tick = self.passage.ticks.share_of(RBig::ONE);
        let moves = self.leg.transitions.move_count() as f64;
        let (trial, affordable) =
            ((TRIAL_WORK / moves) as u64, (HOPELESS_WORK / moves) as u64 / 8 + 1);
        let mut review = propagator.must_tick(affordable).then(|| &tick * RBig::from(trial));
        while !self.brackets.is_empty() {
            let is_far = |far: &mut RBig| self.brackets.iter().any(|bracket| bracket.below > *far);
            if review.take_if(is_far).is_some() && !propagator.has_settled() {
                self.passage.refuse_if_past(affordable, &highest(self.open, self.levels))?;
            }
            if !self.narrow(&mut propagator, &tick, arithmetic)? {
                return Ok(false);
            }
            self.brackets.retain(|bracket| {
                let found = |time| (self.leg.subjects[bracket.read], bracket.level, time);
                bracket.rounded(self.digits).map(|time| self.found.push(found(time))).is_none()
            });
        }
        Ok(true)
    }

    fn is_rational(&self) -> bool {
        false
    }

    fn digits(&self) -> usize {
        self.digits
    }
}

impl Search<'_> {
    /// Tries some times in each bracket, and says whether any bracket moved.
    fn narrow<A: Arithmetic>(
        &mut self,
        propagator: &mut Propagator<A>,
        tick: &RBig,
        arithmetic: &A,
    ) -> Result<bool> {
        let parts = if self.brackets.len() > MOST_PARTS { 2 } else { MOST_PARTS };
        let mut tries = Vec::new();
        for (number, bracket) in self.brackets.iter().enumerate() {
            tries.extend(bracket.times_to_try(tick, parts).into_iter().map(|time| (time, number)));
        }
        tries.sort_unstable();
        let by_time: Vec<_> = tries.chunk_by(|a, b| a.0 == b.0).collect();
        let times: Vec<_> = by_time.iter().map(|tries| tries[0].0.clone()).collect();
        let (at_once, mut has_moved) = (self.passage.at_once(self.leg.subjects[0]), false);
        propagator.read_at(&self.leg.start, &times, |index, mut reading, _| {
            reading.sort_unstable_by_key(|(read, _)| *read);
            for (time, number) in by_time[index] {
                let bracket = &mut self.brackets[*number];
                let level = arithmetic.fraction(&(&self.levels[bracket.level] - &at_once));
                let found = reading.binary_search_by_key(&bracket.read, |(read, _)| *read);
                match found.map_or(Some(Ordering::Less), |at| reading[at].1.compare(&level)) {
                    Some(Ordering::Less) => bracket.below = time.max(&bracket.below).clone(),
                    Some(_) => bracket.above = bracket.above.iter().chain([time]).min().cloned(),
                    None => continue,
                }
                has_moved = true;
            }
            Ok(())
        })?;
        Ok(has_moved)
    }
}
