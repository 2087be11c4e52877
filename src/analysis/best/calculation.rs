//! The figures of `best`: the value from each start, and that of each action there.

use std::cell::RefCell;

use super::horizon::{Horizon, LastTwo};
use super::objective::{Objective, Span};
use super::outline::{Outline, Standing};
use super::problem::{NO_NODE, Problem};
use super::unending::{Aim, Unending};
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::floats::FIRST_BITS;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::policy::Plan;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::ladder::bits_for;
use crate::{Precision, Result};

/// The bits beyond its digits that a guess aims at.
const GUARD_BITS: usize = 6;

pub(super) const VALUE: FieldKey = FieldKey(0, "value");
pub(super) const ACTION: FieldKey = FieldKey(1, "action");
pub(super) const ACTIONS: FieldKey = FieldKey(2, "actions");

enum Method<'a> {
    Unending(Box<Unending<'a>>),
    Horizon(Box<Horizon<'a>>),
}

pub(super) struct Choosing<'a> {
    objective: &'a Objective<'a>,
    outline: &'a Outline,
    origins: Origins<'a>,
    /// Whether a start's actions have figures.
    lists_actions: &'a dyn Fn(usize) -> bool,
    is_policy_whole: bool,
    /// It holds the policy of the latest try.
    method: RefCell<Method<'a>>,
}

impl<'a> Choosing<'a> {
    pub(super) fn new(
        objective: &'a Objective<'a>,
        outline: &'a Outline,
        origins: Origins<'a>,
        lists_actions: &'a dyn Fn(usize) -> bool,
        is_policy_whole: bool,
        precision: Precision,
    ) -> Result<Self> {
        let (bits, digits) = match precision {
            Precision::Floats => (FIRST_BITS, None),
            other => (
                bits_for(other.digits().unwrap_or(Precision::USUAL_DIGITS)) + GUARD_BITS,
                other.digits(),
            ),
        };
        let aim = Aim { starts: origins.states, bits, digits };
        let method = match objective.span {
            Span::Within(steps) => {
                Method::Horizon(Horizon::new(objective, outline, steps, is_policy_whole).into())
            }
            _ => Method::Unending(Unending::new(objective, outline, &aim)?.into()),
        };
        Ok(Self {
            objective,
            outline,
            origins,
            lists_actions,
            is_policy_whole,
            method: method.into(),
        })
    }

    pub(super) fn into_plan(self) -> Plan {
        match self.method.into_inner() {
            Method::Unending(unending) => {
                unending.plan((!self.is_policy_whole).then_some(self.origins.states))
            }
            Method::Horizon(horizon) => horizon.plan,
        }
    }

    /// The standing of an action's value, which is open if that is a number.
    pub(super) fn standing_of(&self, choice: usize) -> Standing {
        let (choices, standings) = (self.objective.choices, &self.outline.standings);
        let state = choices.owner(choice);
        let may_enter = |standing| {
            standings[state] == standing && choices.moves().columns(choice).is_empty()
                || choices
                    .moves()
                    .columns(choice)
                    .iter()
                    .any(|&to| standings[to as usize] == standing)
        };
        let special = [Standing::Undefined, Standing::Unbounded]
            .into_iter()
            .find(|&standing| may_enter(standing));
        special.filter(|_| standings[state] != Standing::Stop).unwrap_or(Standing::Open)
    }

    fn actions_of(&self, start: usize) -> impl Iterator<Item = usize> {
        self.objective.choices.of(start).filter(move |&choice| {
            (self.lists_actions)(start) && self.standing_of(choice) == Standing::Open
        })
    }

    /// The nodes whose values the figures of some starts need, ascending.
    fn needed(&self, problem: &Problem, starts: &[usize]) -> Vec<usize> {
        let moves = self.objective.choices.moves();
        let successors = starts
            .iter()
            .flat_map(|&start| self.actions_of(start))
            .flat_map(|choice| moves.columns(choice));
        let nodes = starts
            .iter()
            .copied()
            .chain(successors.map(|&to| to as usize))
            .map(|state| problem.node_of[state]);
        let mut needed =
            Vec::from_iter(nodes.filter(|&node| node != NO_NODE).map(|node| node as usize));
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    fn of_starts<A: Arithmetic>(
        &self,
        arithmetic: &A,
        origins: Origins,
        is_first: bool,
    ) -> Result<Figures<Place, A::Value>> {
        let method = &mut *self.method.borrow_mut();
        let (problem, needed, solved): (&Problem, _, Option<LastTwo<A::Value>>) = match method {
            Method::Horizon(horizon) => {
                let needed = self.needed(&horizon.problem, origins.states);
                let solved = horizon.values(arithmetic, &needed)?;
                (&horizon.problem, needed, Some(solved))
            }
            Method::Unending(unending) => {
                let needed = if A::IS_EXACT && is_first && self.is_policy_whole {
                    (0..unending.problem.len()).collect()
                } else {
                    self.needed(&unending.problem, origins.states)
                };
                let solved =
                    unending.values(arithmetic, &needed)?.map(|values| [values, Vec::new()]);
                (&unending.problem, needed, solved)
            }
        };
        let place =
            |state: usize| needed.partition_point(|&node| node < problem.node_of[state] as usize);
        let value = |state: usize, is_later: bool| match (
            self.outline.worth(self.objective, state),
            &solved,
        ) {
            (Some(worth), _) => arithmetic.fraction(&worth),
            (None, Some([now, later])) => {
                (if is_later && !later.is_empty() { later } else { now })[place(state)].clone()
            }
            (None, None) => unknown(arithmetic),
        };
        let (mut values, mut actions) = (Figures::default(), Figures::default());
        for (number, &start) in origins.states.iter().enumerate() {
            if !matches!(self.outline.standings[start], Standing::Unbounded | Standing::Undefined) {
                values.push(number, VALUE.at([]), value(start, false));
            }
            for choice in self.actions_of(start).filter(|_| origins.lists_states) {
                let takes_no_step = self.outline.standings[start] == Standing::Stop
                    || self.objective.span == Span::Within(0);
                let worth = if takes_no_step {
                    value(start, false)
                } else {
                    self.of_action(arithmetic, choice, &|to| value(to, true))
                };
                actions.push(
                    number,
                    ACTIONS.at([self.objective.choices.actions.numbers[choice]]),
                    worth,
                );
            }
        }
        let mut figures = values.by_subject(origins, arithmetic);
        figures.extend(actions);
        if self.objective.is_negated {
            figures.values.iter_mut().for_each(|value| value.scale(&(-1).into()));
        }
        Ok(figures)
    }

    /// The value of taking a choice once, if the states that follow have these values.
    fn of_action<A: Arithmetic>(
        &self,
        arithmetic: &A,
        choice: usize,
        value: &dyn Fn(usize) -> A::Value,
    ) -> A::Value {
        let (objective, choices, mut sum) =
            (self.objective, self.objective.choices, A::Value::default());
        for entry in choices.moves().span(choice) {
            sum.add(
                value(choices.moves().columns[entry] as usize)
                    .times(&choices.weights().get(entry).into()),
            );
        }
        let mut sum = arithmetic.times_fraction(&sum, &(&objective.factor / choices.total(choice)));
        if objective.span != Span::LongRun {
            sum.add(arithmetic.fraction(&(objective.earning(choice) / choices.total(choice))));
        }
        sum
    }
}

/// A value that no digit is known of.
fn unknown<A: Arithmetic>(arithmetic: &A) -> A::Value {
    let mut value = arithmetic.integer(1);
    arithmetic.bounds().inspect(|bounds| bounds.widen(&mut value, 0.0));
    value
}

impl Calculation for Choosing<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        wanted
            .at_starts(self.origins, |origins| self.of_starts(arithmetic, origins, wanted.is_all()))
    }

    fn size(&self) -> Size {
        Size {
            moves: self.objective.choices.weights().len(),
            subjects: self.origins.subject_count(),
            figures_each: 1,
        }
    }
}
