//! Asking for the best policy, and the typed answer.

use std::fmt;

use num_rational::BigRational;

use super::calculation::{ACTION, ACTIONS, VALUE};
use super::options::BestOptions;
use crate::analysis::objective::objective_methods;
use crate::analysis::table::{Cell, Facts};
use crate::analysis::typed::builder::{ask_from_starts, builder};
use crate::analysis::typed::view::{View, answer_of};
use crate::{Named, Numeric, Policy, Process, State, StateType};

builder!(BestQuestion(BestOptions), see: "Process::maximize");

impl<S: StateType> Process<S> {
    /// Asks for the policy that makes an objective as large as possible, and for its value. The options choose the
    /// objective, as `docs/questions/choices.md` describes: the chance of a `target`, the `steps` or a `reward` until it, or a
    /// reward `within` a horizon, with a discount, for ever or in the `long_run`.
    ///
    /// ```
    /// let shop: absorb::Process = "from,action,to,weight,gold
    /// low,rest,low,1,1
    /// low,work,low,1,0
    /// low,work,high,1,0
    /// high,rest,high,3,4
    /// high,rest,low,1,4".parse()?;
    /// let best = shop.maximize().reward("gold").long_run().policy().from("low")?;
    /// assert_eq!((best.value().to_string(), best.action()), ("8/3".into(), Some("work")));
    /// let chain = best.policy().unwrap().chain()?;
    /// assert_eq!(chain.stationary()?[0].shares().get("low")?.to_string(), "1/3");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). It also fails if the
    /// options make no one objective, if a total over all moves has no limit, or if a total for two players may not end.
    ///
    /// # Cost
    /// Floats guess the policy, in some sweeps over the moves and a few [solves](crate::analysis#cost). Six digits
    /// then take little more, and fractions take one solve. A horizon takes a sweep for each step.
    pub fn maximize(&self) -> BestQuestion<'_, S> {
        BestQuestion::new(&self.chain, BestOptions { max: true, ..BestOptions::default() })
    }

    /// [`Self::maximize`] for an objective that is to be as small as possible.
    pub fn minimize(&self) -> BestQuestion<'_, S> {
        BestQuestion::new(&self.chain, BestOptions { min: true, ..BestOptions::default() })
    }
}

impl<'a, S: StateType, N: Numeric> BestQuestion<'a, S, N> {
    objective_methods!();

    /// Gives these states or labels to a second player, who wants the opposite.
    pub fn opponent(mut self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        let set = self.0.state_set(self.0.chain.mark(states));
        self.0.options.opponent.push(set);
        self
    }

    /// [`Self::opponent`] for the states that pass a test.
    pub fn opponent_where(mut self, test: impl FnMut(&S::Value) -> bool) -> Self {
        let set = self.0.state_set(Ok(self.0.chain.states().map(test).collect()));
        self.0.options.opponent.push(set);
        self
    }

    /// Also asks for the value of taking each action first, and the best ones after it.
    pub fn actions(mut self) -> Self {
        self.0.options.actions = true;
        self
    }

    /// Also asks for the whole policy, which covers the states that no start leads to.
    pub fn policy(mut self) -> Self {
        self.0.options.whole_policy = true;
        self
    }

    ask_from_starts!(Best<S, N>, all: "every state that is not absorbing");

    fn typed(&self, view: View<S, N>) -> Best<S, N> {
        Best { view }
    }
}

/// The best value from one start, and how to attain it. See [`Process::maximize`].
#[derive(Clone)]
pub struct Best<S: StateType = Named, N: Numeric = BigRational> {
    view: View<S, N>,
}

answer_of!(Best, view);

impl<S: StateType, N: Numeric> Best<S, N> {
    /// The start, unless it was random.
    pub fn start(&self) -> Option<&S::Value> {
        self.view.subject()
    }

    /// The best value of the objective.
    pub fn value(&self) -> Optimum<&N> {
        self.view.cell(VALUE.at([])).map_or(Optimum::Undefined, Optimum::of)
    }

    /// The action to take first. There is none in a target, an avoided state, a state with no action or a random start.
    pub fn action(&self) -> Option<&str> {
        let Cell::Action(action) = self.view.cell(ACTION.at([]))? else { return None };
        action.as_deref()
    }

    /// Each of the start's actions with its value, if `actions` was asked for.
    pub fn actions(&self) -> impl Iterator<Item = (&str, Optimum<&N>)> {
        let names =
            self.view.field(ACTIONS).and_then(|field| field.axes[0].names()).unwrap_or_default();
        let figures =
            self.view.slice(ACTIONS.at([]), 0).into_iter().flat_map(|slice| slice.figures());
        figures.map(|(place, cell)| (&*names[place.members[0] as usize], Optimum::of(cell)))
    }

    /// The policy that attains the value, if it was asked for.
    pub fn policy(&self) -> Option<Policy<S>> {
        let Facts::Policy(plan) = &self.view.table.facts else { return None };
        Some(Policy { process: Process { chain: self.view.chain.clone() }, plan: plan.clone() })
    }
}

/// A best value, which need not be a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Optimum<N> {
    /// It is this number.
    Finite(N),
    /// It can be made as large as one likes, or it counts the steps to a target that may be missed.
    Infinite,
    /// It can be made as small as one likes.
    NegativeInfinite,
    /// It is a reward until a target that may be missed.
    Undefined,
}

impl<N> Optimum<N> {
    /// The number, if there is one.
    pub fn finite(self) -> Option<N> {
        if let Self::Finite(number) = self { Some(number) } else { None }
    }
}

impl<'a, N: Numeric> Optimum<&'a N> {
    fn of(cell: &'a Cell) -> Self {
        match cell {
            Cell::Number(number) => Self::Finite(N::of(number)),
            Cell::Infinite => Self::Infinite,
            Cell::NegativeInfinite => Self::NegativeInfinite,
            _ => Self::Undefined,
        }
    }
}

impl<N: fmt::Display> fmt::Display for Optimum<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(number) => number.fmt(formatter),
            Self::Infinite => formatter.pad("inf"),
            Self::NegativeInfinite => formatter.pad("-inf"),
            Self::Undefined => formatter.pad("undefined"),
        }
    }
}
