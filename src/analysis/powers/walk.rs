//! A vector on its way: the count of its steps, and a watch on what they cost.

use dashu_ratio::RBig;

use super::costs::Costs;
use super::transitions::Transitions;
use super::way::{Attempt, Course, MAX_WORK, Reading, Setback, TRIAL_WORK, Way};
use crate::monitor::Phase;
use crate::solve::block::Sparse;
use crate::solve::effort::Effort;

/// A way gets this much work to see whether the vector settles or dies out, before a long walk is refused.
const PATIENCE: f64 = 8.0 * TRIAL_WORK;

pub(crate) struct Walk<'a, V> {
    pub(super) way: Box<dyn Way<V> + 'a>,
    pub(super) costs: Costs<'a>,
    transitions: &'a Transitions,
    effort: &'a Effort,
    steps: u64,
    last: u64,
}

impl<'a, V> Walk<'a, V> {
    pub(super) fn new(
        way: Box<dyn Way<V> + 'a>,
        costs: Costs<'a>,
        transitions: &'a Transitions,
        effort: &'a Effort,
    ) -> Self {
        Self { way, costs, transitions, effort, steps: 0, last: 0 }
    }

    pub(crate) fn restart(&mut self, start: &Sparse<RBig>, course: Course) -> Attempt<()> {
        (self.steps, self.last) = (0, self.transitions.last_move_by(course.last));
        self.way.restart(start, Course { last: self.last, ..course })
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn work(&self) -> f64 {
        self.way.work()
    }

    /// About the work of taking so many steps by squaring, if the entries do not grow.
    pub(crate) fn squaring_work(&self, steps: u64) -> f64 {
        self.costs.of_squaring(steps)
    }

    pub(crate) fn read(&mut self) -> Attempt<Reading<V>> {
        self.read_above(&|_| 0.0)
    }

    /// See [`Way::read`].
    pub(crate) fn read_above(&mut self, bound: &dyn Fn(usize) -> f64) -> Attempt<Reading<V>> {
        self.way.read(self.steps, bound)
    }

    /// Moves on to step `end`, which is neither behind nor past the last one of the course.
    pub(crate) fn go_to(&mut self, end: u64) -> Attempt<()> {
        let end = self.transitions.last_move_by(end);
        while self.steps < end {
            self.effort.check(Phase::Stepping, self.steps as usize, self.last as usize)?;
            if self.is_hopeless() {
                return Err(Setback::Hopeless { steps: self.last, digits: None });
            }
            self.advance(end - self.steps)?;
        }
        Ok(())
    }

    /// [`Self::go_to`] for a step that later walks from the same start are likely to pass.
    pub(super) fn go_to_bookmark(&mut self, end: u64) -> Attempt<()> {
        self.steps = self.way.resume(self.steps..=end).unwrap_or(self.steps);
        self.go_to(end)?;
        self.way.bookmark(self.steps);
        Ok(())
    }

    /// See [`Way::advance`].
    pub(crate) fn advance(&mut self, most: u64) -> Attempt<u64> {
        let end = self.last.max(self.steps.saturating_add(most));
        if self.work() > self.costs.of_own_squaring(end) && self.way.pace(most).is_some() {
            return Err(Setback::Slow);
        }
        let taken = self.way.advance(self.steps, most)?;
        self.steps += taken;
        Ok(taken)
    }

    /// Undoes the last advance, which took several steps.
    pub(crate) fn retreat(&mut self, taken: u64) -> Attempt<()> {
        self.steps -= taken;
        self.way.retreat()
    }

    /// Whether the way has had its trial, and the rest of the course is too much work for it or, if it
    /// will not last, the whole course is too much for what would take its place.
    fn is_hopeless(&self) -> bool {
        let left = self.last - self.steps;
        let Some(pace) = (self.work() > PATIENCE).then(|| self.way.pace(left)).flatten() else {
            return false;
        };
        let stepping = match pace.will_last {
            true => pace.step_work * left as f64,
            false => self.costs.of_a_finer_step(&pace) * self.last as f64,
        };
        stepping > MAX_WORK && self.costs.of_squaring(self.last) > MAX_WORK
    }
}
