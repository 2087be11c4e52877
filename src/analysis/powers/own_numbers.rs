//! The way that serves every walk: steps and squarings in the arithmetic's own numbers.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::forecast::Forecast;
use super::squaring::Squaring;
use super::transitions::Transitions;
use super::way::{Attempt, Course, Reading, Way};
use crate::Result;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;

pub(super) struct OwnSteps<'a, A: Arithmetic> {
    transitions: &'a Transitions,
    squaring: Squaring<'a, A>,
    last: u64,
    forecast: Forecast,
    /// An earlier vector, sorted by place, and its step. If it comes again, the walk is in a cycle.
    landmark: Sparse<A::Value>,
    landmark_step: u64,
}

impl<'a, A: Arithmetic> OwnSteps<'a, A> {
    pub(super) fn new(transitions: &'a Transitions, arithmetic: &'a A) -> Result<Self> {
        let (squaring, forecast) = (Squaring::new(transitions, arithmetic)?, Forecast::default());
        Ok(Self {
            transitions,
            squaring,
            last: 0,
            forecast,
            landmark: Vec::new(),
            landmark_step: 0,
        })
    }

    fn is_at_landmark(&self) -> bool {
        let Self { squaring: Squaring { vector, .. }, landmark, .. } = self;
        let is_matched = |(place, entry): &(u32, A::Value)| {
            let found = landmark.binary_search_by_key(place, |&(place, _)| place);
            found.is_ok_and(|index| entry.compare(&landmark[index].1).is_some_and(Ordering::is_eq))
        };
        !landmark.is_empty() && vector.len() == landmark.len() && vector.iter().all(is_matched)
    }
}

impl<A: Arithmetic> Way<A::Value> for OwnSteps<'_, A> {
    fn restart(&mut self, start: &Sparse<RBig>, course: Course) -> Attempt<()> {
        (self.last, self.forecast) = (course.last, Forecast::after(self.squaring.work));
        self.landmark.clear();
        self.squaring.restart(start);
        Ok(())
    }

    fn advance(&mut self, step: u64, most: u64) -> Attempt<u64> {
        let mut taken = self.squaring.advance(most)?;
        let reached = step + taken;
        if A::IS_EXACT && self.is_at_landmark() {
            let period = reached - self.landmark_step;
            taken += (most - taken) / period * period;
            self.landmark.clear();
        } else if reached <= self.last && self.forecast.is_due(reached) {
            self.forecast.check(&mut self.squaring, self.transitions, reached, self.last)?;
            (self.landmark, self.landmark_step) = (self.squaring.vector.clone(), reached);
            self.landmark.sort_unstable_by_key(|&(place, _)| place);
        }
        Ok(taken)
    }

    fn retreat(&mut self) -> Attempt<()> {
        self.landmark.clear();
        self.squaring.retreat();
        Ok(())
    }

    fn read(&mut self, _: u64, _: &dyn Fn(usize) -> f64) -> Attempt<Reading<A::Value>> {
        Ok(self.transitions.read_from(&self.squaring.vector))
    }

    fn work(&self) -> f64 {
        self.squaring.work
    }
}
