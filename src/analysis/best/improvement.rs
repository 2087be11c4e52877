//! Policy iteration, in fractions or in enclosures. It starts from a guess, so it nearly always takes one round.
//!
//! A way is changed only for one that is proved to be better. The player starts with a policy that is sure to end, and
//! such changes keep it so, since no cycle gains. The player changes ways only once the opponent has replied as well as
//! possible, as in Hoffman and Karp's method.

use std::cmp::Ordering;
use std::ops::Range;

use super::equations::Equations;
use super::problem::Problem;
use crate::Result;
use crate::graph::arena::always;
use crate::monitor::Phase;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::limits;

/// In enclosures a reply is only nearly best, so two players could go round for ever.
const MAX_ROUNDS_OF_A_GAME: usize = 1000;

pub(super) struct Improvement<'a, A: Arithmetic> {
    problem: &'a Problem<'a>,
    equations: Equations<'a, A>,
    pub(super) policy: Vec<u32>,
    /// The policy's own.
    pub(super) values: Vec<A::Value>,
    /// For each way, a bound on what it gains over the policy for whoever chooses there, in units of the last bit
    /// that is aimed at. In fractions it is 0 for a tie, and otherwise negative.
    pub(super) excesses: Vec<f64>,
}

impl<'a, A: Arithmetic> Improvement<'a, A> {
    pub(super) fn new(
        problem: &'a Problem<'a>,
        equations: Equations<'a, A>,
        policy: Vec<u32>,
    ) -> Self {
        let (values, excesses) =
            (vec![A::Value::default(); problem.len()], vec![-1.0; problem.way_count()]);
        Self { problem, equations, policy, values, excesses }
    }

    /// It is false if it gave up, which fractions never do.
    pub(super) fn run(&mut self) -> Result<bool> {
        let (effort, mut bits) = (self.equations.arithmetic.effort(), 0);
        for stage in self.problem.stages() {
            effort.check(Phase::Choosing, stage.start, self.problem.len())?;
            if !self.settle(&stage)? {
                return Ok(false);
            }
            bits += self.values[stage.clone()].iter().map(Value::bits).sum::<usize>();
            limits::check_answer(stage.end as f64, bits as f64)?;
        }
        Ok(true)
    }

    fn settle(&mut self, stage: &Range<usize>) -> Result<bool> {
        let problem = self.problem;
        let may_cycle = !A::IS_EXACT && problem.is_opponent[stage.clone()].contains(&true);
        for round in 0.. {
            if may_cycle && round == MAX_ROUNDS_OF_A_GAME {
                return Ok(false);
            } else if stage.len() > 1 && (round == 0 || may_cycle) {
                problem.make_proper(stage, &mut self.policy, None, true, &always);
            }
            self.evaluate(stage)?;
            if !self.improve(stage, true)? && !self.improve(stage, false)? {
                break;
            }
        }
        if A::IS_EXACT {
            self.break_ties(stage);
        }
        Ok(true)
    }

    fn evaluate(&mut self, stage: &Range<usize>) -> Result<()> {
        let Self { equations, policy, values, .. } = self;
        if stage.len() == 1 {
            values[stage.start] =
                equations.prospect(stage.start, policy[stage.start] as usize, values);
            return Ok(());
        }
        let solved = equations.solve(stage, policy, None, &mut |equations, node, sum| {
            let known =
                equations.sum(0, node, policy[node] as usize, values, |to| to < stage.start);
            sum.extend((!known.is_zero()).then_some((0, known)));
        })?;
        values[stage.clone()].fill(A::Value::default());
        solved.into_iter().for_each(|entry| values[entry.row as usize] = entry.value);
        Ok(())
    }

    /// Gives each node of one side its best way, and says whether any changed.
    fn improve(&mut self, stage: &Range<usize>, for_opponent: bool) -> Result<bool> {
        let (problem, arithmetic, mut has_changed) =
            (self.problem, self.equations.arithmetic, false);
        for node in stage.clone().filter(|&node| problem.is_opponent[node] == for_opponent) {
            arithmetic.effort().check(Phase::Choosing, node, problem.len())?;
            let (taken, mut best) = (self.policy[node] as usize, None);
            self.excesses[taken] = 0.0;
            for way in problem.ways(node).filter(|&way| way != taken) {
                let mut gain = self.equations.prospect(node, way, &self.values);
                gain.subtract(&self.values[node]);
                if for_opponent {
                    gain.scale(&(-1).into());
                }
                self.excesses[way] = match arithmetic.bounds() {
                    Some(bounds) => bounds.upper_end(&gain, -(bounds.bits() as i64)),
                    None => -f64::from(u8::from(!gain.is_zero())),
                };
                if gain.compare(best.as_ref().unwrap_or(&A::Value::default()))
                    == Some(Ordering::Greater)
                {
                    (self.policy[node], best, has_changed) = (way as u32, Some(gain), true);
                }
            }
        }
        Ok(has_changed)
    }

    /// Takes the first of the best ways, unless that could go round for ever. The guess then has no say in the policy.
    fn break_ties(&mut self, stage: &Range<usize>) {
        let (problem, is_best) = (self.problem, |way: usize| self.excesses[way] == 0.0);
        if problem.ways_of(stage).filter(|&way| is_best(way)).count() == stage.len() {
            return;
        }
        for node in stage.clone() {
            problem
                .ways(node)
                .find(|&way| is_best(way))
                .into_iter()
                .for_each(|way| self.policy[node] = way as u32);
        }
        if stage.len() > 1 {
            problem.make_proper(stage, &mut self.policy, None, true, &is_best);
        }
    }
}
