//! A problem's exact equations, in any arithmetic.
//!
//! With the discount factor a/b, a way of total d that earns e is worth (b·e + a·Σ weight·value) / (b·d). If its
//! loops are skipped, their weight times a comes off the divisor.

use std::ops::Range;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::objective::Objective;
use super::problem::{Origin, Problem};
use crate::Result;
use crate::graph::components::Components;
use crate::graph::rows::Rows;
use crate::number::sums::merge_repeats;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::substitution::{Entry, SolveRequest, Solver};
use crate::solve::system::System;

/// Appends a node's sums, given the equations.
type Sums<'s, E, V> = dyn FnMut(&mut E, usize, &mut Sparse<V>) + 's;

pub(super) struct Equations<'a, A: Arithmetic> {
    problem: &'a Problem<'a>,
    pub(super) arithmetic: &'a A,
    /// The worths of the problem, which in the long run are known only in this arithmetic.
    worths: Vec<A::Value>,
    /// The parts of the discount factor.
    kept: UBig,
    whole: UBig,
    scratch: A::Scratch,
    /// Nodes and the places of their weights.
    terms: Vec<(usize, usize)>,
}

impl<'a, A: Arithmetic> Equations<'a, A> {
    /// The `first_worths` stand in for so many of the problem's own.
    pub(super) fn new(
        problem: &'a Problem<'a>,
        arithmetic: &'a A,
        mut first_worths: Vec<A::Value>,
    ) -> Self {
        first_worths.extend(
            problem.worths[first_worths.len()..].iter().map(|worth| arithmetic.fraction(worth)),
        );
        Self { worths: first_worths, ..Self::without_worths(problem, arithmetic) }
    }

    /// For solving alone.
    pub(super) fn without_worths(problem: &'a Problem<'a>, arithmetic: &'a A) -> Self {
        let (kept, whole) = problem.objective.factor.clone().into_parts();
        let (worths, scratch, terms) = Default::default();
        Self { problem, arithmetic, worths, kept: kept.unsigned_abs(), whole, scratch, terms }
    }

    fn objective(&self) -> &'a Objective<'a> {
        self.problem.objective
    }

    /// What the sum for a node's way is divided by.
    pub(super) fn divisor(&self, node: usize, way: usize) -> UBig {
        let (choices, Origin::Choice(choice)) =
            (self.objective().choices, self.problem.origin(way))
        else {
            return UBig::ONE;
        };
        let (total, moves) = (choices.total(choice), self.problem.moves(way));
        let looping = match self.problem.skips_loops {
            false => UBig::ZERO,
            true if choices.moves().columns(choice).is_empty() => UBig::ONE,
            true => moves
                .filter(|&(to, _)| to == node)
                .map(|(_, entry)| choices.weights().get(entry))
                .sum(),
        };
        if self.whole.is_one() {
            total - looping
        } else {
            total * &self.whole - looping * &self.kept
        }
    }

    /// A way's sum, with only the moves to the nodes that are `known`. The `values` start with that of the node `first`.
    pub(super) fn sum(
        &mut self,
        first: usize,
        node: usize,
        way: usize,
        values: &[A::Value],
        is_known: impl Fn(usize) -> bool,
    ) -> A::Value {
        let (problem, objective, arithmetic) = (self.problem, self.objective(), self.arithmetic);
        let choice = match problem.origin(way) {
            Origin::Choice(choice) => choice,
            Origin::End(worth) => return self.worths[worth].clone(),
        };
        let counts = |to: usize| {
            is_known(to) && !(problem.skips_loops && to == node) && !values[to - first].is_zero()
        };
        self.terms.clear();
        self.terms.extend(problem.moves(way).filter(|&(to, _)| counts(to)));
        let mut sum = A::Value::default();
        if !self.terms.is_empty() {
            let terms = self.terms.iter().map(|&(to, entry)| (&values[to - first], Some(entry)));
            arithmetic.combine(terms, objective.choices.rows(), &mut self.scratch, &mut sum);
        } else if objective.choices.moves().columns(choice).is_empty() && counts(node) {
            sum = values[node - first].clone();
        }
        if !self.kept.is_one() {
            sum.scale(&self.kept.clone().into());
        }
        if problem.earns(choice) {
            sum.add(match objective.whole_earning(choice) {
                Some(earning) => arithmetic.integer(IBig::from(earning) * &self.whole),
                None => arithmetic.fraction(&(objective.earning(choice) * &self.whole)),
            });
        }
        sum
    }

    /// The value of taking a way, if the nodes that it leads to have these values.
    pub(super) fn prospect(&mut self, node: usize, way: usize, values: &[A::Value]) -> A::Value {
        self.prospect_from(0, node, way, values)
    }

    /// The same with `values` that start with that of the node `first`.
    pub(super) fn prospect_from(
        &mut self,
        first: usize,
        node: usize,
        way: usize,
        values: &[A::Value],
    ) -> A::Value {
        let (mut sum, divisor) =
            (self.sum(first, node, way, values, |_| true), self.divisor(node, way));
        if !divisor.is_one() && !sum.is_zero() {
            self.arithmetic.divide(&mut sum, &divisor, &mut self.scratch);
        }
        sum
    }

    /// Solves for the values of a stage under a policy, which is sure to leave it or to come to its `anchor`. The
    /// moves that do so are left out. `sums` appends the rest of a node's sum, for each of some columns.
    pub(super) fn solve(
        &mut self,
        stage: &Range<usize>,
        policy: &[u32],
        anchor: Option<usize>,
        sums: &mut Sums<Self, A::Value>,
    ) -> Result<Vec<Entry<A::Value>>> {
        let (problem, weights, mut rows, mut row) =
            (self.problem, self.objective().choices.weights(), Rows::empty(), Vec::new());
        for node in stage.clone() {
            let is_unknown = |to: usize| {
                stage.contains(&to) && Some(to) != anchor && !(problem.skips_loops && to == node)
            };
            let moves = problem.moves(policy[node] as usize).filter(|&(to, _)| is_unknown(to));
            row.extend(
                moves.map(|(to, entry)| {
                    ((to - stage.start) as u32, weights.get(entry) * &self.kept)
                }),
            );
            merge_repeats(&mut row);
            rows.push(row.drain(..), self.divisor(node, policy[node] as usize));
        }
        let (components, arithmetic) =
            (Components::new(&rows, 0..rows.len(), |_| true), self.arithmetic);
        let system = System::new(&rows, &components, &vec![true; components.members.len()], false);
        let source =
            &mut |row: usize, terms: &mut Sparse<A::Value>| sums(self, stage.start + row, terms);
        let request = SolveRequest { source, keep: &|_| true, sums: &|_, _| () };
        let mut solved = Solver::new(system, arithmetic, false).solve(request)?.kept;
        solved.iter_mut().for_each(|entry| entry.row += stage.start as u32);
        Ok(solved)
    }
}
