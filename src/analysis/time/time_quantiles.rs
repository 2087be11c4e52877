//! The time t with P(T ≤ t) = q. It is closed in from both sides until both round to the same digits.
//!
//! If the two sides come to share a tie instead, the chance at the tie itself decides. That gets a limited
//! amount of work, and otherwise the tie is the answer, with its one more digit.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::first_passage::{FirstPassage, HOPELESS_WORK, Leg};
use super::step_quantiles::Found;
use super::triage::{Open, highest};
use crate::Result;
use crate::analysis::powers::continuous::{TimedWalk, no_fraction};
use crate::analysis::powers::way::TRIAL_WORK;
use crate::number::decimal::Decimal;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::ladder::{self, Comparisons, Ladder};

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
    let (found, ties) = (Vec::new(), Some(Vec::new()));
    let mut search = TimeSearch { passage, leg, levels, open, digits, brackets, ties, found };
    let (moves, first_bits) = (leg.transitions.move_count(), ladder::bits_for(digits) + 10);
    let ladder = Ladder { moves, first_bits, is_rational: false };
    ladder.climb(&mut search)?;
    search.brackets = search.ties.take().unwrap_or_default();
    if !search.brackets.is_empty() {
        ladder.climb_briefly(&mut search)?;
    }
    let longer =
        |bracket: &Bracket| Some((leg.subjects[bracket.read], bracket.level, bracket.tie(digits)?));
    Ok(search.found.into_iter().chain(search.brackets.iter().filter_map(longer)).collect())
}

/// Two times strictly between which the chance that is read passes a level.
struct Bracket {
    read: usize,
    level: usize,
    below: RBig,
    above: Option<RBig>,
}

impl Bracket {
    fn times_to_try(&self, tick: &RBig, parts: usize, digits: usize) -> Vec<RBig> {
        if let Some(tie) = self.tie(digits) {
            return vec![tie.size()];
        }
        let Some(above) = &self.above else {
            return vec![(&self.below * RBig::from(3) / RBig::from(2)).max(tick.clone())];
        };
        let part = (above - &self.below) / RBig::from(parts);
        (1..parts).map(|count| &self.below + &part * RBig::from(count)).collect()
    }

    /// The digits that every time inside has, if they all have the same. An end may itself be a tie.
    fn rounded(&self, digits: usize) -> Option<Decimal> {
        let above = self.above.as_ref().filter(|_| !self.below.is_zero())?;
        let (low, high) =
            (Decimal::of_ratio(&self.below, digits), Decimal::of_ratio(above, digits));
        match self.tie(digits).map(|tie| tie.size()) {
            Some(tie) if tie == self.below => Some(high),
            Some(tie) if tie == *above => Some(low),
            _ => (low == high).then_some(low),
        }
    }

    /// The tie that every time inside rounds to with one more digit, if there is one.
    fn tie(&self, digits: usize) -> Option<Decimal> {
        let finer = Decimal::of_ratio(self.above.as_ref()?, digits + 1);
        (finer.ends_in_five() && finer == Decimal::of_ratio(&self.below, digits + 1))
            .then_some(finer)
    }
}

struct TimeSearch<'a> {
    passage: &'a FirstPassage<'a>,
    leg: &'a Leg,
    levels: &'a [RBig],
    open: &'a Open,
    digits: usize,
    brackets: Vec<Bracket>,
    /// The brackets that wait, since they share a tie. It is `None` once their turn has come.
    ties: Option<Vec<Bracket>>,
    found: Found<Decimal>,
}

impl Comparisons for TimeSearch<'_> {
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool> {
        if A::IS_EXACT {
            return Err(no_fraction());
        }
        let mut timed = TimedWalk::new(&self.leg.transitions, arithmetic, 1)?;
        let tick = self.passage.ticks.share_of(RBig::ONE);
        let moves = self.leg.transitions.move_count() as f64;
        let (trial, affordable) =
            ((TRIAL_WORK / moves) as u64, (HOPELESS_WORK / moves) as u64 / 8 + 1);
        let mut review = timed.must_tick(affordable).then(|| &tick * RBig::from(trial));
        while !self.brackets.is_empty() {
            let is_far = |far: &mut RBig| self.brackets.iter().any(|bracket| bracket.below > *far);
            if review.take_if(is_far).is_some() && !timed.has_settled() {
                self.passage.refuse_if_past(affordable, &highest(self.open, self.levels))?;
            }
            if !self.narrow(&mut timed, &tick, arithmetic)? {
                return Ok(false);
            }
            for bracket in std::mem::take(&mut self.brackets) {
                match (bracket.rounded(self.digits), &mut self.ties) {
                    (Some(time), _) => {
                        self.found.push((self.leg.subjects[bracket.read], bracket.level, time))
                    }
                    (None, Some(ties)) if bracket.tie(self.digits).is_some() => ties.push(bracket),
                    (None, _) => self.brackets.push(bracket),
                }
            }
        }
        Ok(true)
    }
}

impl TimeSearch<'_> {
    /// Tries some times in each bracket, and says whether any bracket moved.
    fn narrow<A: Arithmetic>(
        &mut self,
        timed: &mut TimedWalk<A>,
        tick: &RBig,
        arithmetic: &A,
    ) -> Result<bool> {
        let parts = if self.brackets.len() > MOST_PARTS { 2 } else { MOST_PARTS };
        let mut tries = Vec::new();
        for (number, bracket) in self.brackets.iter().enumerate() {
            tries.extend(
                bracket
                    .times_to_try(tick, parts, self.digits)
                    .into_iter()
                    .map(|time| (time, number)),
            );
        }
        tries.sort_unstable();
        let by_time: Vec<_> = tries.chunk_by(|a, b| a.0 == b.0).collect();
        let readings = timed.read_at(&self.leg.start, by_time.iter().map(|tries| &tries[0].0))?;
        let (at_once, mut has_moved) = (self.passage.at_once(self.leg.subjects[0]), false);
        for (tries, mut reading) in by_time.into_iter().zip(readings) {
            reading.sort_unstable_by_key(|(read, _)| *read);
            for (time, number) in tries {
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
        }
        Ok(has_moved)
    }
}
