//! The way of floats: single steps, leaps by dense powers where those are cheaper, and no work at all once
//! the vector has settled.

use std::cell::{OnceCell, RefCell};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use dashu_ratio::RBig;

use super::dense_powers::DensePowers;
use super::vector::{FloatVector, MAX_BATCH, WalkingFloat};
use crate::analysis::powers::transitions::Transitions;
use crate::analysis::powers::way::{Attempt, Course, Pace, Reading, Setback, TRIAL_WORK, Way};
use crate::solve::arithmetic::{Arithmetic, Bounds};
use crate::solve::block::Sparse;
use crate::solve::effort::Effort;

/// Floats may be this many times as far off as the arithmetic aims to be. That makes a second try eight
/// times as likely, but most walks that it keeps in plain floats would take ten times as long in pairs.
const LEEWAY: f64 = 8.0;

/// A try that aims at more bits does without floats, since the one before may have failed for what they
/// flush.
const MAX_BITS: usize = 83;

/// The first look at whether the vector has settled is at this step, and the next when the steps have doubled.
const FIRST_PROBE: u64 = 32;

/// The relative error that floats may have if the arithmetic aims at so many bits.
pub(crate) fn allowed_error(bits: usize) -> f64 {
    if bits <= MAX_BITS { LEEWAY * 2_f64.powi(-(bits as i32)) } else { 0.0 }
}

pub(crate) struct FloatSteps<'a, T, A: Arithmetic> {
    transitions: &'a Transitions,
    bounds: &'a dyn Bounds<A::Value>,
    effort: &'a Effort,
    vector: FloatVector<'a, T>,
    dense: Rc<RefCell<DensePowers<'a>>>,
    allowed_error: f64,
    last: u64,
    /// How many times the walk has been started, and how many times it is known to be in all.
    restarts: usize,
    planned_starts: usize,
    /// The step of the next look at whether the vector has settled. A new start is taken to settle no
    /// sooner than the last one did.
    probe: u64,
    /// For each entry that is read, whether this start ever makes it positive.
    ever_read: OnceCell<Vec<bool>>,
}

impl<'a, T: WalkingFloat, A: Arithmetic> FloatSteps<'a, T, A> {
    /// `None` if these floats are too coarse to begin.
    pub(crate) fn new(
        transitions: &'a Transitions,
        arithmetic: &'a A,
        dense: Rc<RefCell<DensePowers<'a>>>,
        planned_starts: usize,
    ) -> Option<Self> {
        let bounds = arithmetic.bounds()?;
        let allowed_error =
            Some(allowed_error(bounds.bits())).filter(|&x| x > 100.0 * T::ROUNDING)?;
        let vector = FloatVector::new(transitions, allowed_error / LEEWAY);
        (vector.start_error <= allowed_error).then(|| Self {
            transitions,
            bounds,
            effort: arithmetic.effort(),
            vector,
            dense,
            allowed_error,
            last: 0,
            restarts: 0,
            planned_starts,
            probe: FIRST_PROBE,
            ever_read: OnceCell::new(),
        })
    }

    /// Gives how many of so many steps can be taken before the next probe.
    fn probe_if_due(&mut self, step: u64, most: u64) -> u64 {
        let is_too_short_to_gain = (1..self.probe.saturating_mul(4)).contains(&self.last);
        if is_too_short_to_gain {
            return most;
        }
        if step >= self.probe {
            self.vector.try_to_settle();
            if !self.vector.has_settled() {
                self.probe = step.saturating_mul(2);
            }
        }
        if self.vector.has_settled() { most } else { most.min(self.probe - step) }
    }

    /// The dense power that takes so many steps for less than single steps do, if there is one. Those
    /// first get some work, to see whether the chain dies out.
    fn level_to_leap_at(&self, step: u64, steps: u64) -> Option<usize> {
        let dense = self.dense.borrow();
        if steps < 2 || self.work() < dense.squaring_work().min(TRIAL_WORK) {
            return None;
        }
        let legs = (self.last.saturating_sub(step) / steps).max(1);
        let uses = self.restarts.max(self.planned_starts) as f64 * legs as f64;
        let leaps = dense.cheapest(steps, self.allowed_error - self.vector.error_after(0), uses)?;
        (leaps.work < steps as f64 * self.vector.step_work()).then_some(leaps.level)
    }
}

impl<T: WalkingFloat, A: Arithmetic> Way<A::Value> for FloatSteps<'_, T, A> {
    fn restart(&mut self, start: &Sparse<RBig>, course: Course) -> Attempt<()> {
        (self.last, self.restarts) = (course.last, self.restarts + 1);
        self.ever_read.take();
        self.vector.restart(start, course.floor).ok_or(Setback::Unfit)
    }

    fn advance(&mut self, step: u64, most: u64) -> Attempt<u64> {
        let (before, most) = (self.vector.work, self.probe_if_due(step, most));
        let batch = if self.vector.has_settled() { most } else { most.min(MAX_BATCH) };
        if self.vector.error_after(batch) > self.allowed_error {
            return Err(Setback::Unfit);
        }
        let taken = match self.level_to_leap_at(step, most) {
            Some(level) => self.vector.leap(self.dense.borrow_mut().power(level, self.effort)?),
            None => self.vector.advance(most),
        };
        self.effort.count(|| (self.vector.work - before) as usize);
        Ok(taken)
    }

    fn retreat(&mut self) -> Attempt<()> {
        self.vector.retreat();
        Ok(())
    }

    fn read(&mut self, step: u64, bound: &dyn Fn(usize) -> f64) -> Attempt<Reading<A::Value>> {
        let Self { transitions, vector, .. } = &*self;
        // A tally misses what was lost at each step since. The tenth covers the roundings here.
        let misses = if transitions.has_tallies() { 1.1 * step as f64 } else { 0.0 };
        let ever_read = || self.ever_read.get_or_init(|| transitions.ever_read_from(&vector.start));
        let enclosed = |(number, &place): (usize, &u32)| {
            let mut entry = vector.entry(place as usize);
            entry.shortfall *= 1.0 + misses;
            let is_out_of_reach = || entry.parts[0] == 0.0 && !ever_read()[number];
            let matters = entry.may_exceed(bound(number)) && !is_out_of_reach();
            matters.then(|| (number, self.bounds.enclose(entry)))
        };
        let numbers = |places: Range<usize>| {
            transitions.read.partition_point(|&own| (own as usize) < places.start)
                ..transitions.read.partition_point(|&own| (own as usize) < places.end)
        };
        let filled = vector.filled_places().into_iter().flat_map(numbers);
        Ok(filled.map(|number| (number, &transitions.read[number])).filter_map(enclosed).collect())
    }

    fn work(&self) -> f64 {
        self.vector.work + self.dense.borrow().work
    }

    fn pace(&self, left: u64) -> Option<Pace> {
        (!self.vector.has_settled()).then(|| Pace {
            step_work: self.vector.step_work(),
            moves_in_use: self.vector.moves_in_use(),
            will_last: self.vector.error_after(left) <= self.allowed_error,
        })
    }

    fn has_settled(&self) -> bool {
        self.vector.has_settled()
    }

    fn bookmark(&mut self, step: u64) {
        self.vector.bookmark(step);
    }

    fn resume(&mut self, steps: RangeInclusive<u64>) -> Option<u64> {
        self.vector.resume(steps)
    }
}
