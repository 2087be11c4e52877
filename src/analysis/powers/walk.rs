//! A vector, moved on step by step: in plain floats while those are good enough, in whole numbers
//! while those are cheapest, and otherwise in the arithmetic's own numbers.

use std::cell::OnceCell;
use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::dense_powers::DensePowers;
use super::float_walk::{FloatWalk, MAX_BATCH, WalkingFloat};
use super::forecast::{Forecast, MAX_WORK, TRIAL_WORK, too_slow};
use super::integer_walk::IntegerWalk;
use super::plain_walk::PlainWalk;
use super::squaring::{Squaring, product_work, squaring_products};
use super::transitions::Transitions;
use crate::Result;
use crate::graph::groups::Groups;
use crate::monitor::Phase;
use crate::number::plain::{Pair, PlainFloat};
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;

/// Floats may be this many times the tolerance off. A tie is then more likely to be too near, but the
/// second try is the one that they would have saved.
const LEEWAY: f64 = 8.0;

/// A second try aims below this, and does without floats: the first may have failed for what they flush.
const LEAST_TOLERANCE: f64 = 1e-25;

/// Floats get this much work to see whether the vector settles or dies out, before a long walk is refused.
const FLOAT_TRIAL_WORK: f64 = 8.0 * TRIAL_WORK;

/// Floats first look whether the vector has settled at this step, and then whenever the steps have doubled.
const FIRST_PROBE: u64 = 32;

/// The entries that are read and may be above zero, each under its number among those that are read.
pub(crate) type Reading<A> = Vec<(usize, <A as Arithmetic>::Value)>;

pub(crate) struct Walk<'a, A: Arithmetic> {
    transitions: &'a Transitions,
    pub(super) arithmetic: &'a A,
    pub(super) engine: Engine<'a, A>,
    /// They serve either kind of float.
    pub(super) dense: DensePowers<'a>,
    /// Whether every place is read, whatever the transitions say.
    reads_all: bool,
    /// For each place, those that it gives to.
    pattern: OnceCell<Groups>,
    start: Sparse<RBig>,
    ever_read: OnceCell<Vec<bool>>,
    steps: u64,
    /// The last step that is known to be wanted, by which the work is foretold.
    last: u64,
    /// How many times the walk has been started, and how many times it is known to be in all.
    restarts: usize,
    pub(super) planned_starts: usize,
    /// An entry that is read need not be close while it is under this.
    pub(crate) floor: f64,
    /// The step of the next look at whether the vector has settled. A new start is taken to settle no
    /// sooner than the last one did.
    probe: u64,
    forecast: Forecast,
    /// An earlier vector, sorted by place, and its step. If it comes again, the walk is in a cycle.
    landmark: (Sparse<A::Value>, u64),
}

pub(super) enum Engine<'a, A: Arithmetic> {
    /// With the kinds of float that are more precise.
    Floats(Box<dyn PlainWalk + 'a>, &'static [FloatKind]),
    /// It serves only walks whose last step is known.
    Integers(Box<IntegerWalk<'a, A>>),
    Own(Squaring<'a, A>),
}

#[derive(Clone, Copy)]
pub(super) enum FloatKind {
    Single,
    Pairs,
}

const FLOAT_KINDS: [FloatKind; 2] = [FloatKind::Single, FloatKind::Pairs];

/// The relative error that floats may have, which is 0 if they are not to be used.
fn allowed_error(arithmetic: &impl Arithmetic) -> f64 {
    if arithmetic.tolerance() > LEAST_TOLERANCE { LEEWAY * arithmetic.tolerance() } else { 0.0 }
}

impl<'a, A: Arithmetic> Engine<'a, A> {
    /// In the first of some kinds of float that can begin the walk.
    fn floats(
        mut kinds: &'static [FloatKind],
        transitions: &'a Transitions,
        arithmetic: &'a A,
    ) -> Option<Self> {
        fn boxed<'a, T: WalkingFloat>(
            transitions: &'a Transitions,
            arithmetic: &impl Arithmetic,
        ) -> Option<Box<dyn PlainWalk + 'a>> {
            let allowed = Some(allowed_error(arithmetic)).filter(|&x| x > 100.0 * T::ROUNDING)?;
            let floats = FloatWalk::<T>::new(transitions, arithmetic.tolerance());
            (floats.start_error <= allowed).then(|| Box::new(floats) as _)
        }
        loop {
            let floats = match kinds.split_off_first()? {
                FloatKind::Single => boxed::<f64>(transitions, arithmetic),
                FloatKind::Pairs => boxed::<Pair>(transitions, arithmetic),
            };
            if let Some(floats) = floats {
                return Some(Self::Floats(floats, kinds));
            }
        }
    }

    fn own(transitions: &'a Transitions, arithmetic: &'a A) -> Result<Self> {
        Squaring::new(transitions, arithmetic).map(Self::Own)
    }
}

impl<'a, A: Arithmetic> Walk<'a, A> {
    /// A walk that is yet to be given its start.
    pub(crate) fn new(transitions: &'a Transitions, arithmetic: &'a A) -> Result<Self> {
        arithmetic.effort().spend(100 * transitions.move_count())?;
        let integers = || Some(Engine::Integers(IntegerWalk::new(transitions, arithmetic)?.into()));
        let engine = Engine::floats(&FLOAT_KINDS, transitions, arithmetic).or_else(integers);
        let engine = engine.map_or_else(|| Engine::own(transitions, arithmetic), Ok)?;
        Ok(Self::with_engine(transitions, arithmetic, engine))
    }

    /// A walk in the arithmetic's own numbers, which reads every place.
    pub(super) fn reading_all(transitions: &'a Transitions, arithmetic: &'a A) -> Result<Self> {
        let engine = Engine::own(transitions, arithmetic)?;
        Ok(Self { reads_all: true, ..Self::with_engine(transitions, arithmetic, engine) })
    }

    fn with_engine(transitions: &'a Transitions, arithmetic: &'a A, engine: Engine<'a, A>) -> Self {
        Self {
            transitions,
            arithmetic,
            engine,
            dense: DensePowers::new(transitions),
            reads_all: false,
            pattern: OnceCell::new(),
            start: Vec::new(),
            ever_read: OnceCell::new(),
            steps: 0,
            last: 0,
            restarts: 0,
            planned_starts: 1,
            floor: 0.0,
            probe: FIRST_PROBE,
            forecast: Forecast::default(),
            landmark: Default::default(),
        }
    }

    /// Starts from a vector, with a view to going as far as step `last`. The work so far still counts
    /// toward squaring.
    pub(crate) fn restart(&mut self, start: &Sparse<RBig>, last: u64) -> Result<()> {
        (self.start, self.last, self.restarts) = (start.clone(), last, self.restarts + 1);
        self.ever_read.take();
        self.rewind()
    }

    fn rewind(&mut self) -> Result<()> {
        (self.steps, self.forecast) = (0, Forecast::after(self.work()));
        self.landmark = Default::default();
        let last = self.transitions.last_move_by(self.last);
        match &mut self.engine {
            Engine::Own(own) => own.restart(&self.start),
            Engine::Integers(integers) if integers.suits(last) => integers.restart(&self.start),
            Engine::Integers(_) => self.change_engine(&[])?,
            Engine::Floats(floats, _) => {
                if floats.restart(&self.start, self.floor).is_none() {
                    self.change_engine(&[])?;
                }
            }
        }
        Ok(())
    }

    /// Takes the steps so far again, in one of some kinds of float or in the arithmetic's own numbers.
    fn change_engine(&mut self, kinds: &'static [FloatKind]) -> Result<()> {
        let Self { transitions, arithmetic, steps: reached, .. } = *self;
        let floats = Engine::floats(kinds, transitions, arithmetic);
        self.engine = floats.map_or_else(|| Engine::own(transitions, arithmetic), Ok)?;
        self.rewind()?;
        self.go_to(reached)?;
        self.steps = reached;
        Ok(())
    }

    /// For each entry that is read, whether the walk ever makes it positive.
    fn ever_reads(&self) -> &[bool] {
        self.ever_read.get_or_init(|| self.ever_reads_from(&self.start))
    }

    /// The same for a walk from another start.
    pub(super) fn ever_reads_from(&self, start: &Sparse<RBig>) -> Vec<bool> {
        let pattern = self.pattern.get_or_init(|| self.transitions.pattern());
        let mut is_reached = vec![false; pattern.len()];
        let mut waiting: Vec<_> = start.iter().map(|(place, _)| *place).collect();
        while let Some(place) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[place as usize], true) {
                waiting.extend(&pattern[place as usize]);
            }
        }
        match self.reads_all {
            true => is_reached,
            false => {
                self.transitions.read.iter().map(|&place| is_reached[place as usize]).collect()
            }
        }
    }

    /// The work of a step once the vector has spread.
    pub(super) fn most_step_work(&self) -> f64 {
        let each = match self.engine {
            Engine::Floats(..) => 1.0,
            Engine::Integers(_) | Engine::Own(_) => product_work::<A>(128.0, 128.0),
        };
        (self.transitions.move_count() + 20) as f64 * each
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    pub(crate) fn work(&self) -> f64 {
        match &self.engine {
            Engine::Floats(floats, _) => floats.work() + self.dense.work,
            Engine::Integers(integers) => integers.work,
            Engine::Own(own) => own.work,
        }
    }

    /// About the work of taking so many steps by squaring, if the entries do not grow.
    pub(crate) fn squaring_work(&self, steps: u64) -> f64 {
        self.dense_work(steps).unwrap_or_else(|| self.own_squaring_work(steps))
    }

    /// The same for each start by dense powers, if those can serve.
    pub(super) fn dense_work(&self, steps: u64) -> Option<f64> {
        let Engine::Floats(..) = self.engine else { return None };
        let allowed = allowed_error(self.arithmetic) / 2.0;
        Some(self.dense.cheapest(steps, allowed, self.planned_starts as f64)?.work)
    }

    /// The same in the arithmetic's own numbers.
    fn own_squaring_work(&self, steps: u64) -> f64 {
        let products = squaring_products(self.transitions.len(), self.transitions.move_count());
        2.0 * (steps as f64 + 1.0).log2() * products * product_work::<A>(128.0, 128.0)
    }

    pub(crate) fn read(&self) -> Reading<A> {
        self.read_above(|_| 0.0)
    }

    /// A reading that may leave out each entry that is proved to be under a bound for its number.
    pub(crate) fn read_above(&self, bound: impl Fn(usize) -> f64) -> Reading<A> {
        match &self.engine {
            Engine::Floats(floats, _) => {
                // A tally misses what was lost at each step since.
                let misses =
                    if self.transitions.has_tallies() { 1.1 * self.steps as f64 } else { 0.0 };
                let enclosed = |(number, &place): (usize, &u32)| {
                    let mut entry = floats.entry(place as usize);
                    entry.shortfall *= 1.0 + misses;
                    let is_out_of_reach = || entry.parts[0] == 0.0 && !self.ever_reads()[number];
                    let matters = entry.may_exceed(bound(number)) && !is_out_of_reach();
                    matters.then(|| (number, self.arithmetic.enclose(entry)))
                };
                self.transitions.read.iter().enumerate().filter_map(enclosed).collect()
            }
            Engine::Integers(integers) => integers.read(),
            Engine::Own(own) if self.reads_all => {
                own.vector.iter().map(|(place, entry)| (*place as usize, entry.clone())).collect()
            }
            Engine::Own(own) => self.transitions.read_from(&own.vector),
        }
    }

    /// Moves on to step `end`, which is not behind.
    pub(crate) fn go_to(&mut self, end: u64) -> Result<()> {
        let [end, last] = [end, end.max(self.last)].map(|step| self.transitions.last_move_by(step));
        while self.steps < end {
            self.arithmetic.effort().check(Phase::Stepping, self.steps as usize, last as usize)?;
            if self.is_hopeless_in_floats(last) {
                return Err(too_slow(last));
            }
            self.advance(end - self.steps)?;
            let Engine::Own(own) = &mut self.engine else { continue };
            if A::IS_EXACT && are_equal(&own.vector, &self.landmark.0) {
                let period = self.steps - self.landmark.1;
                self.steps += (end - self.steps) / period * period;
                self.landmark.0.clear();
            } else if self.forecast.is_due(self.steps) {
                self.forecast.check(own, self.transitions, self.steps, last)?;
                self.landmark = (own.vector.clone(), self.steps);
                self.landmark.0.sort_unstable_by_key(|&(place, _)| place);
            }
        }
        if let Engine::Integers(integers) = &mut self.engine
            && (!integers.is_precise() || integers.is_wasteful(end == last))
        {
            self.change_engine(&[])?;
        }
        Ok(())
    }

    /// [`Self::go_to`] for a step that later walks from the same start are likely to pass.
    pub(super) fn go_to_bookmark(&mut self, end: u64) -> Result<()> {
        if let Engine::Floats(floats, _) = &mut self.engine {
            self.steps = floats.resume(self.steps..=end).unwrap_or(self.steps);
        }
        self.go_to(end)?;
        if let Engine::Floats(floats, _) = &mut self.engine {
            floats.bookmark(self.steps);
        }
        Ok(())
    }

    /// Takes from 1 to `most` steps, as many as it pays to take at once, and says how many.
    pub(crate) fn advance(&mut self, most: u64) -> Result<u64> {
        let most = loop {
            let most = self.probe_if_due(most);
            match self.better_than_floats(most) {
                Some(kinds) => self.change_engine(kinds)?,
                None => break most,
            }
        };
        if let Engine::Integers(integers) = &mut self.engine
            && integers.is_wasteful(false)
        {
            self.change_engine(&[])?;
        }
        let taken = match (self.level_to_leap_at(most), &mut self.engine) {
            (Some(level), Engine::Floats(floats, _)) => {
                let power = self.dense.power(level, self.arithmetic.effort())?;
                floats.leap(power);
                power.steps
            }
            (None, Engine::Floats(floats, _)) => floats.advance(most),
            (_, Engine::Integers(integers)) => {
                integers.step();
                1
            }
            (_, Engine::Own(own)) => own.advance(most)?,
        };
        self.steps += taken;
        Ok(taken)
    }

    /// Undoes the last advance, which took several steps.
    pub(crate) fn retreat(&mut self, taken: u64) {
        self.steps -= taken;
        match &mut self.engine {
            Engine::Floats(floats, _) => floats.retreat(),
            Engine::Integers(_) => unreachable!("it takes single steps"),
            Engine::Own(own) => own.retreat(),
        }
    }

    /// Gives how many of so many steps can be taken before the next probe.
    fn probe_if_due(&mut self, most: u64) -> u64 {
        let Engine::Floats(floats, _) = &mut self.engine else { return most };
        let is_too_short_to_gain = (1..self.probe.saturating_mul(4)).contains(&self.last);
        if is_too_short_to_gain {
            return most;
        }
        if self.steps >= self.probe {
            floats.try_to_settle();
            if !floats.has_settled() {
                self.probe = self.steps.saturating_mul(2);
            }
        }
        if floats.has_settled() { most } else { most.min(self.probe - self.steps) }
    }

    /// Only floats can settle.
    pub(super) fn is_in_floats(&self) -> bool {
        matches!(self.engine, Engine::Floats(..))
    }

    /// Whether the steps from here on take no work.
    pub(super) fn has_settled(&self) -> bool {
        matches!(&self.engine, Engine::Floats(floats, _) if floats.has_settled())
    }

    /// The dense power that takes so many steps for less than single steps in floats do, if there is one.
    /// Those first get some work, to see whether the chain dies out.
    fn level_to_leap_at(&self, steps: u64) -> Option<usize> {
        let Engine::Floats(floats, _) = &self.engine else { return None };
        if steps < 2 || self.work() < self.dense.squaring_work().min(TRIAL_WORK) {
            return None;
        }
        let legs = (self.last.saturating_sub(self.steps) / steps).max(1);
        let uses = self.restarts.max(self.planned_starts) as f64 * legs as f64;
        let allowed = allowed_error(self.arithmetic) - floats.error_after(0);
        let leaps = self.dense.cheapest(steps, allowed, uses)?;
        (leaps.work < steps as f64 * floats.step_work()).then_some(leaps.level)
    }

    /// Whether floats have had their trial, and the rest of the way to `end` is too much work for them
    /// or, if they will not last, the whole way is too much for what would take their place.
    fn is_hopeless_in_floats(&self, end: u64) -> bool {
        let Engine::Floats(floats, better) = &self.engine else { return false };
        let left = end - self.steps;
        let are_at_an_end = self.better_than_floats(left).is_some_and(<[_]>::is_empty);
        if floats.has_settled() || (floats.work() <= FLOAT_TRIAL_WORK && !are_at_an_end) {
            return false;
        }
        let stepping = if floats.error_after(left) <= allowed_error(self.arithmetic) {
            floats.step_work() * left as f64
        } else if better.is_empty() {
            floats.moves_in_use() * product_work::<A>(128.0, 128.0) * end as f64
        } else {
            floats.step_work() * Pair::WORK * end as f64
        };
        stepping > MAX_WORK && self.squaring_work(end) > MAX_WORK
    }

    /// The kinds of float to go on in, if those in use have cost as much as squaring or would be too far
    /// off after another batch.
    fn better_than_floats(&self, most: u64) -> Option<&'static [FloatKind]> {
        let Engine::Floats(floats, better) = &self.engine else { return None };
        let end = self.last.max(self.steps.saturating_add(most));
        if !floats.has_settled() && floats.work() > self.own_squaring_work(end) {
            return Some(&[]);
        }
        let batch = if floats.has_settled() { most } else { most.min(MAX_BATCH) };
        (floats.error_after(batch) > allowed_error(self.arithmetic)).then_some(better)
    }
}

/// Whether a vector is known to equal one that is sorted by place.
fn are_equal<V: Value>(vector: &Sparse<V>, sorted: &Sparse<V>) -> bool {
    let is_matched = |(place, entry): &(u32, V)| {
        let found = sorted.binary_search_by_key(place, |&(place, _)| place);
        found.is_ok_and(|index| entry.compare(&sorted[index].1).is_some_and(Ordering::is_eq))
    };
    !sorted.is_empty() && vector.len() == sorted.len() && vector.iter().all(is_matched)
}
