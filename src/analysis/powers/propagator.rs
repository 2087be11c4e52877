//! Where a vector is at some horizons, in steps or in continuous time.

use dashu_ratio::RBig;

use super::continuous::{TimedWalk, no_fraction};
use super::planner::Planner;
use super::transitions::Transitions;
use super::way::{Course, Reading};
use crate::Result;
use crate::analysis::evaluation::figures::Readings;
use crate::analysis::horizon;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;

pub(crate) struct Propagator<'a, A: Arithmetic> {
    clock: Clock<'a, A>,
    horizons: &'a [RBig],
    /// The numbers of those that are read, by ascending horizon.
    order: Vec<usize>,
    readings: Readings,
}

enum Clock<'a, A: Arithmetic> {
    Steps(Box<Planner<'a, A>>),
    Time(Box<TimedWalk<'a, A>>),
}

impl<'a, A: Arithmetic> Propagator<'a, A> {
    /// For so many starts, each of which is read at the horizons that are wanted. They have been checked.
    pub(crate) fn new(
        transitions: &'a Transitions,
        arithmetic: &'a A,
        starts: usize,
        horizons: &'a [RBig],
        is_wanted: &[bool],
    ) -> Result<Self> {
        let clock = match transitions.tick_rate {
            Some(_) => Clock::Time(TimedWalk::new(transitions, arithmetic, starts)?.into()),
            None => Clock::Steps(Planner::new(transitions, arithmetic, starts)?.into()),
        };
        let order = horizon::ascending(horizons, is_wanted);
        Ok(Self {
            clock,
            horizons,
            readings: Readings { done: 0, total: starts * order.len() },
            order,
        })
    }

    /// Gives `visit` each horizon's number with its reading, and the count of readings over all the starts.
    pub(crate) fn read_from(
        &mut self,
        start: &Sparse<RBig>,
        visit: &mut dyn FnMut(usize, Reading<A::Value>, Readings) -> Result<()>,
    ) -> Result<()> {
        let Self { clock, horizons, order, readings } = self;
        let mut visit = |number, reading| {
            readings.done += 1;
            visit(number, reading, *readings)
        };
        match clock {
            Clock::Steps(planner) => {
                let steps = |&number: &usize| horizon::steps(&horizons[number]).unwrap_or_default();
                let (course, mut left) =
                    (Course { last: order.last().map_or(0, steps), floor: 0.0 }, &order[..]);
                planner.run(|walk| {
                    walk.restart(start, course)?;
                    while let [number, later @ ..] = left {
                        walk.go_to(steps(number))?;
                        visit(*number, walk.read()?)?;
                        left = later;
                    }
                    Ok(())
                })
            }
            // This keeps the mixtures from being compiled for arithmetics that cannot hold them.
            Clock::Time(_) if A::IS_EXACT => Err(no_fraction()),
            Clock::Time(timed) => {
                let all = timed.read_at(start, order.iter().map(|&number| &horizons[number]))?;
                order.iter().zip(all).try_for_each(|(&number, reading)| visit(number, reading))
            }
        }
    }
}
