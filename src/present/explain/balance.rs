//! The long-run shares of a closed class, from its balance equations.
//!
//! What flows out of each state flows into it: π(j)·Σₖ w(j, k) = Σᵢ π(i)·w(i, j). If the weights w are
//! probabilities, a row sums to 1 and this is πP = π. If they are rates, it is πG = 0 for the generator G.

use num_traits::{One, Zero};

use super::document::{Matrix, Span, joined, spans};
use super::elimination::Equations;
use super::working::{Working, say};
use crate::{Class, Formula, StateId};

struct Balance {
    states: Vec<StateId>,
    weights: Matrix,
}

/// It gives `None` if the fractions are too long to follow, and then says only that.
pub(super) fn work(working: &mut Working, class: Class) -> Option<()> {
    let states: Vec<_> = class.states().collect();
    let balance = Balance { weights: working.weights(&states), states };
    working.heading(working.by_clock("The long run: πP = π", "The long run: πG = 0"));
    if balance.states.len() < working.chain.state_count() {
        working.list("This is for a run that is among ", class.states(), ".");
    }
    let equations = balance.equations(working);
    let Some(shares) = equations.solution() else {
        say!(working, "The fractions of the shares are too long to follow by eye.");
        return None;
    };
    balance.show_equations(working);
    say!(
        working,
        "Any one of these follows from the others, so replace the last by the rule that the shares \
         sum to 1. Bring the unknowns to the left, with a column for each."
    );
    equations.show_elimination(working);
    balance.show_shares(working, &shares.concat());
    if let Some(period @ 2..) = class.period() {
        say!(
            working,
            format!(
                "The period is {period}, so the chance of being in a state goes on cycling. The shares \
                 are its averages over time."
            )
        );
    }
    Some(())
}

impl Balance {
    fn outflow(&self, state: usize) -> Formula {
        self.weights[state].iter().cloned().sum()
    }

    fn equations(&self, working: &Working) -> Equations {
        let size = self.states.len();
        let balanced = |to: usize| {
            let mut row: Vec<_> = self.weights.iter().map(|from| -&from[to]).collect();
            row[to] += &self.outflow(to);
            row
        };
        let left = (0..size - 1).map(balanced).chain([vec![Formula::one(); size]]).collect();
        let mut right = vec![vec![Formula::zero()]; size];
        right[size - 1][0] = Formula::one();
        Equations { left, right, headings: working.names(&self.states) }
    }

    /// One state's equation, with each share written by `share`.
    fn equation(&self, to: usize, share: impl Fn(usize) -> Vec<Span>) -> Vec<Span> {
        let term = |weight: &Formula, state: usize| match weight.is_one() {
            true => share(state),
            false => [spans![weight, " × "], share(state)].concat(),
        };
        let sources = self.weights.iter().enumerate().filter(|(_, row)| !row[to].is_zero());
        let inflow = joined(sources.map(|(from, row)| term(&row[to], from)), " + ");
        [term(&self.outflow(to), to), spans![" = "], inflow].concat()
    }

    fn show_equations(&self, working: &mut Working) {
        say!(
            working,
            working.by_clock(
                "Let π(s) be the long-run share of the steps that are spent in the state s. One more \
                 step must leave the shares as they are, so πP = π. Each column of P gives one equation.",
                "Let π(s) be the long-run share of the time that is spent in the state s. The flow out \
                 of each state, which is its share times the sum of its rates, must equal the flow in. \
                 This is πG = 0, where the generator G holds the rates, with minus each row's sum on its diagonal.",
            )
        );
        let unknown = |state: usize| spans!["π(", working.name(self.states[state]), ")"];
        working.lines((0..self.states.len()).map(|to| self.equation(to, unknown)).collect());
    }

    fn show_shares(&self, working: &mut Working, shares: &[Formula]) {
        say!(working, "That gives the shares.");
        working.column(&self.states, "share", shares);
        say!(working, "As a check, they also satisfy the equation that was replaced.");
        working.lines(vec![self.equation(self.states.len() - 1, |state| spans![&shares[state]])]);
    }
}
