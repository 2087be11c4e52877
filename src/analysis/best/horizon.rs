//! The best values within so many steps, by backward induction.
//!
//! Taking the best of some ways adds no error, and nor does a mean. So the error of the values is at most the sum of
//! those that each step's roundings make, and the same holds for the value of the policy that is found. If no two
//! terms differ in sign, that is so of the relative errors too, and a value is 0 only if it is truly 0.

use std::cmp::Ordering;
use std::ops::Range;

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::equations::Equations;
use super::floats::{FloatWays, ROUNDING, SMALL};
use super::objective::Objective;
use super::outline::Outline;
use super::problem::{Origin, Problem};
use super::slices::Slices;
use super::unending::FLOAT_BITS;
use crate::chain::policy::{Plan, Switch};
use crate::monitor::Phase;
use crate::number::extended::ExtendedFloat;
use crate::solve::arithmetic::{Arithmetic, Bounds, Value};
use crate::solve::effort::Effort;
use crate::solve::limits;
use crate::{Action, Error, Remedy, Result, parallel};

/// In nanoseconds: about ten minutes, and the second in which the values may yet come to rest.
const MAX_WORK: f64 = 6e11;
const TRIAL_WORK: f64 = 1e9;

/// A move takes about so many nanoseconds in an arithmetic, and one more for each word of its value.
const WORK_PER_MOVE: f64 = 40.0;

pub(super) struct Horizon<'a> {
    pub(super) problem: Problem<'a>,
    outline: &'a Outline,
    ways: FloatWays,
    steps: u64,
    /// What each node is worth with no steps left.
    last_worths: Vec<RBig>,
    /// Whether the policy is kept for every number of steps.
    keeps_switches: bool,
    pub(super) plan: Plan,
}

/// The values with all the steps left, and with one fewer.
pub(super) type LastTwo<V> = [Vec<V>; 2];

/// One step of the induction in some kind of number.
trait Stepper {
    type Number: Clone;

    /// Finds the `values`, and any `policy`, with one more step left than the `later` ones.
    fn step(
        &mut self,
        later: &[Self::Number],
        values: &mut [Self::Number],
        policy: Option<&mut [u32]>,
    ) -> Result<Stepped>;
}

struct Stepped {
    has_changed: bool,
    /// In nanoseconds.
    work: f64,
    /// The size of the largest value, in decimals.
    largest: ExtendedFloat,
}

impl<'a> Horizon<'a> {
    pub(super) fn new(
        objective: &'a Objective<'a>,
        outline: &'a Outline,
        steps: u64,
        keeps_switches: bool,
    ) -> Self {
        let problem = Problem::new(objective, outline, Vec::new(), false);
        let last_worth = |node| match problem.origin(problem.ways(node).start) {
            Origin::Choice(choice) => objective.last_worth(objective.choices.owner(choice)),
            Origin::End(worth) => problem.worths[worth].clone(),
        };
        let (last_worths, ways) =
            ((0..problem.len()).map(last_worth).collect(), FloatWays::of(&problem));
        Self { problem, outline, ways, steps, last_worths, keeps_switches, plan: Plan::default() }
    }

    /// Those of some nodes.
    pub(super) fn values<A: Arithmetic>(
        &mut self,
        arithmetic: &A,
        wanted: &[usize],
    ) -> Result<LastTwo<A::Value>> {
        let (problem, bounds) = (&self.problem, arithmetic.bounds());
        let in_floats = Vec::from_iter(self.last_worths.iter().map(RBig::to_f64_fast));
        let is_moderate = |(float, worth): (&f64, &RBig)| {
            worth.is_zero() || (SMALL..1.0 / SMALL).contains(&float.abs())
        };
        let suits_floats =
            !self.ways.has_extremes && in_floats.iter().zip(&self.last_worths).all(is_moderate);
        let (mut values, plan, errors);
        if let Some(bounds) = bounds.filter(|bounds| suits_floats && bounds.bits() <= FLOAT_BITS) {
            let (floats, largest);
            let (mut stepper, effort) = (InFloats::new(problem, &self.ways), arithmetic.effort());
            (floats, plan, largest) = parallel::in_pool(stepper.work, || {
                self.induct(&mut stepper, in_floats, effort, false)
            })?;
            values = floats.map(|floats| {
                Vec::from_iter(wanted.iter().map(|&node| bounds.exactly(floats[node])))
            });
            errors = Some((ExtendedFloat::new(ROUNDING, 0), largest, ExtendedFloat::new(TINY, 0)));
        } else {
            let exactly = |worth| arithmetic.fraction(worth);
            let last = self
                .last_worths
                .iter()
                .map(exactly)
                .map(|worth| bounds.iter().fold(worth, |worth, own| own.midpoint(&worth)));
            let moves = self.ways.move_count(0..problem.way_count());
            let mut stepper = InArithmetic {
                problem,
                equations: Equations::new(problem, arithmetic, Vec::new()),
                moves,
            };
            let (all, largest);
            (all, plan, largest) =
                self.induct(&mut stepper, last.collect(), arithmetic.effort(), A::IS_EXACT)?;
            values = all.map(|mut all| {
                Vec::from_iter(wanted.iter().map(|&node| std::mem::take(&mut all[node])))
            });
            errors = bounds.map(|bounds| (bounds.rounding(), largest, ExtendedFloat::ZERO));
        }
        if let (Some(bounds), Some((rounding, largest, underflow))) = (bounds, errors) {
            let error = self.error(rounding, largest, underflow);
            values.iter_mut().flatten().for_each(|value| error.allow_for(bounds, value));
        }
        self.plan = plan;
        Ok(values)
    }

    /// Also gives the policy, and the size of the largest value on the way.
    fn induct<S: Stepper>(
        &self,
        stepper: &mut S,
        last: Vec<S::Number>,
        effort: &Effort,
        does_grow: bool,
    ) -> Result<(LastTwo<S::Number>, Plan, ExtendedFloat)> {
        let (problem, choices) = (&self.problem, self.problem.objective.choices);
        let (mut values, mut later, mut policy) = (last.clone(), last, problem.first_policy());
        let (mut largest, mut work) = (ExtendedFloat::ZERO, 0.0);
        let settled = (0..choices.state_count()).filter(|&state| {
            self.keeps_switches && self.outline.policy[state] as usize != choices.of(state).start
        });
        let mut switches: Vec<_> = settled
            .map(|state| Switch { steps_left: 1, choice: self.outline.policy[state] })
            .collect();
        for steps_left in 1..=self.steps {
            effort.check(Phase::Stepping, steps_left as usize, self.steps as usize)?;
            std::mem::swap(&mut values, &mut later);
            let before = self.keeps_switches.then(|| policy.clone());
            let has_policy = self.keeps_switches || steps_left == self.steps;
            let stepped = stepper.step(&later, &mut values, has_policy.then_some(&mut policy))?;
            for (_, &new) in before.iter().flatten().zip(&policy).filter(|(old, new)| old != new) {
                if let Origin::Choice(choice) = problem.origin(new as usize) {
                    switches.push(Switch { steps_left, choice: choice as u32 });
                }
            }
            (largest, work) = (largest.max(stepped.largest), work + stepped.work);
            if !stepped.has_changed {
                if !has_policy {
                    stepper.step(&later, &mut values, Some(&mut policy))?;
                }
                break;
            } else if work > TRIAL_WORK {
                self.check_work(stepped.work, steps_left, does_grow)?;
            }
        }
        let choices = problem.choices_under(self.outline, &policy, None, &|_| {
            unreachable!("there is no pool under a horizon")
        });
        Ok(([values, later], Plan { choices, horizon: Some(self.steps), switches }, largest))
    }

    /// Refuses if a step of so much work, after so many, foretells too much.
    fn check_work(&self, work: f64, done: u64, does_grow: bool) -> Result<()> {
        let growth = if does_grow { (self.steps as f64 / done as f64 / 2.0).max(1.0) } else { 1.0 };
        let in_all = work * growth * self.steps as f64;
        if in_all <= MAX_WORK {
            return Ok(());
        }
        let estimate = format!(
            "{} steps would take about {:.0} minutes, and the limit is 10",
            self.steps,
            in_all / 6e10
        );
        let remedies = does_grow.then_some(Action::Digits.into()).into_iter();
        Err(Error::too_large(
            estimate,
            remedies.chain([Remedy::edit("give a shorter horizon, or none")]),
        ))
    }

    /// Each step adds so many roundings of the sizes of a way's terms. Only a way that is best, or seems so, matters.
    /// Its gain is its value less a mean of others, so its terms come to under three times the `largest` value.
    fn error(
        &self,
        rounding: ExtendedFloat,
        largest: ExtendedFloat,
        underflow: ExtendedFloat,
    ) -> StepError {
        let (objective, steps) = (self.problem.objective, self.steps as f64 + 1.0);
        let mut signs = Vec::from_iter(self.last_worths.iter().map(|worth| worth.cmp(&RBig::ZERO)));
        signs.extend(
            (0..objective.choices.len())
                .filter(|&choice| self.outline.allowed[choice])
                .map(|choice| objective.sign(choice)),
        );
        let largest_worth = self.last_worths.iter().map(|worth| {
            ExtendedFloat::ratio(&worth.numerator().unsigned_abs(), worth.denominator())
        });
        let largest =
            largest_worth.filter(|size| !size.is_zero()).fold(largest, ExtendedFloat::max);
        // Twice the count leaves room for products of errors, and for a later try's policy.
        let times = |count: f64| {
            ExtendedFloat::new(2.0 * count, 0)
                .times(rounding)
                .times(ExtendedFloat::new(self.ways.roundings(), 0))
        };
        let felt_steps = steps.min(1.0 + 1.0 / (RBig::ONE - &objective.factor).to_f64_fast());
        let underflow = underflow.times(ExtendedFloat::new(2.0 * steps, 0));
        StepError {
            has_one_sign: !(signs.contains(&Ordering::Less) && signs.contains(&Ordering::Greater)),
            share: times(steps),
            radius: times(3.0 * felt_steps).times(largest),
            underflow,
        }
    }
}

/// Two bounds on the error of every value. The first is relative, and holds only if all terms have one sign.
struct StepError {
    has_one_sign: bool,
    share: ExtendedFloat,
    radius: ExtendedFloat,
    underflow: ExtendedFloat,
}

impl StepError {
    fn allow_for<V: Value>(&self, bounds: &dyn Bounds<V>, value: &mut V) {
        if self.has_one_sign && value.is_zero() {
            return;
        }
        let relative = bounds.size(value).times(self.share);
        let is_relative =
            self.has_one_sign && self.share.exponent() < -8 && relative.over(self.radius) < 1.0;
        bounds
            .widen_by(value, self.underflow.plus(if is_relative { relative } else { self.radius }));
    }
}

/// A float that is not 0 is kept above this, so that no product with a chance becomes 0.
const TINY: f64 = SMALL * SMALL;

struct InFloats<'a> {
    problem: &'a Problem<'a>,
    /// For each thread, some nodes and their ways.
    shares: Vec<(Range<usize>, Slices)>,
    /// The multiplications that take as long as a step.
    work: usize,
}

impl<'a> InFloats<'a> {
    fn new(problem: &'a Problem<'a>, ways: &FloatWays) -> Self {
        let shares = problem.in_shares(|nodes| {
            let mut slices = Slices::default();
            slices.fill(ways, &ways.gains, problem.ways_of(&nodes));
            (nodes, slices)
        });
        Self {
            problem,
            shares,
            work: 3 * (ways.move_count(0..problem.way_count()) + 2 * problem.way_count() + 10),
        }
    }
}

impl Stepper for InFloats<'_> {
    type Number = f64;

    fn step(
        &mut self,
        later: &[f64],
        values: &mut [f64],
        mut policy: Option<&mut [u32]>,
    ) -> Result<Stepped> {
        let (problem, mut rest) = (self.problem, &mut *values);
        let parts = self.shares.iter_mut().map(|(nodes, slices)| {
            let policy = policy.as_mut().and_then(|policy| policy.split_off_mut(..nodes.len()));
            (nodes.clone(), slices, rest.split_off_mut(..nodes.len()).unwrap_or_default(), policy)
        });
        let largest =
            parallel::map(parts.collect(), self.work, |(nodes, slices, values, mut policy)| {
                let (mut prospects, mut largest) = (slices.prospects(later), 0.0_f64);
                for (place, (node, value)) in nodes.zip(values).enumerate() {
                    let ways = problem.ways(node);
                    let own = prospects.split_off(..ways.len()).unwrap_or_default();
                    let best =
                        match problem.is_opponent[node] {
                            true => own.iter().fold(f64::INFINITY, |least, &own| {
                                if own < least { own } else { least }
                            }),
                            false => own.iter().fold(f64::NEG_INFINITY, |most, &own| {
                                if own > most { own } else { most }
                            }),
                        };
                    if let Some(policy) = &mut policy {
                        policy[place] = (ways.start
                            + own.iter().position(|&own| own == best).unwrap_or(0))
                            as u32;
                    }
                    *value =
                        if best.abs() < TINY && best != 0.0 { TINY.copysign(best) } else { best };
                    largest = if value.abs() > largest { value.abs() } else { largest };
                }
                largest
            });
        let largest = ExtendedFloat::new(largest.into_iter().fold(0.0, f64::max), 0);
        Ok(Stepped { has_changed: values != later, work: self.work as f64 / 3.0, largest })
    }
}

struct InArithmetic<'a, A: Arithmetic> {
    problem: &'a Problem<'a>,
    equations: Equations<'a, A>,
    moves: usize,
}

impl<A: Arithmetic> Stepper for InArithmetic<'_, A> {
    type Number = A::Value;

    fn step(
        &mut self,
        later: &[A::Value],
        values: &mut [A::Value],
        mut policy: Option<&mut [u32]>,
    ) -> Result<Stepped> {
        let (problem, bounds) = (self.problem, self.equations.arithmetic.bounds());
        // In decimals the steps go on with midpoints, whose errors are counted all together.
        let order = |a: &A::Value, b: &A::Value| {
            bounds.map_or_else(|| a.compare(b), |bounds| Some(bounds.order(a, b)))
        };
        let (mut has_changed, mut largest, mut bits) = (false, ExtendedFloat::ZERO, 0);
        for (node, value) in values.iter_mut().enumerate() {
            let better =
                Some(if problem.is_opponent[node] { Ordering::Less } else { Ordering::Greater });
            for way in problem.ways(node) {
                let prospect = self.equations.prospect(node, way, later);
                let prospect =
                    bounds.iter().fold(prospect, |prospect, bounds| bounds.midpoint(&prospect));
                if way == problem.ways(node).start || order(&prospect, value) == better {
                    *value = prospect;
                    policy.iter_mut().for_each(|policy| policy[node] = way as u32);
                }
            }
            has_changed = has_changed || order(value, &later[node]) != Some(Ordering::Equal);
            largest =
                bounds.iter().fold(largest, |largest, bounds| largest.max(bounds.size(value)));
            bits += value.bits();
        }
        limits::check_answer(values.len() as f64, 2.0 * bits as f64)?;
        let work = (self.moves + problem.way_count()) as f64
            * (WORK_PER_MOVE + bits as f64 / 64.0 / values.len().max(1) as f64);
        self.equations.arithmetic.effort().spend(work as usize)?;
        Ok(Stepped { has_changed, work, largest })
    }
}
