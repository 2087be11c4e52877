//! The one number that is made as large as possible.
//!
//! A minimum is the maximum of the negation. A chance is never negated: the *player* is then whoever wants the
//! target, and the *opponent* is whoever does not. So the least chance for one person is a game with no player.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::options::BestOptions;
use crate::analysis::ObjectiveOptions;
use crate::analysis::rewards::{is_a_prize, only_on_moves, unearned};
use crate::analysis::state_set::marked;
use crate::chain::amounts::Amounts;
use crate::chain::choices::Choices;
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::{Action, Error, Remedy, Result};

/// Which moves count, and so which policies do.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Span {
    /// Those until the target, where a run that never arrives is worth 0.
    Chance,
    /// Those until the target, under a policy that is sure to arrive.
    UntilTarget,
    /// All, under a policy that is sure to stop earning.
    ForEver,
    /// All, with a discount.
    Discounted,
    Within(u64),
    LongRun,
}

#[derive(Clone)]
pub(super) struct Objective<'a> {
    pub(super) choices: &'a Choices,
    pub(super) span: Span,
    /// Whether values are the negations of those that were asked for.
    pub(super) is_negated: bool,
    /// For each state, whether the opponent has a choice there.
    pub(super) is_opponent: Vec<bool>,
    pub(super) is_stop: Vec<bool>,
    /// It is 1 if there is no discount.
    pub(super) factor: RBig,
    /// For each choice, its mean amount times its total, before any negation.
    pub(super) earnings: Amounts,
    /// What a run is paid for the state in which it ends.
    ending: Ending<'a>,
}

#[derive(Clone)]
enum Ending<'a> {
    Nothing,
    /// 1 in the target.
    Arrival(Vec<bool>),
    Payoff(&'a Reward),
}

impl BestOptions {
    /// Refuses options that make no one objective.
    fn check(&self, is_discounted: bool) -> Result<()> {
        if self.max == self.min {
            return Err(Error::unsuitable(
                "the objective is made either large or small",
                Remedy::edit("choose one of max and min"),
            ));
        } else if self.objective.long_run && !self.opponent.is_empty() {
            return Err(Error::unsuitable(
                "the long run is only found for one player",
                Action::Omit("opponent"),
            ));
        }
        self.objective.check(is_discounted)
    }
}

impl ObjectiveOptions {
    fn span(&self, model: &Model, is_discounted: bool) -> Result<Span> {
        Ok(match self.horizon(model)? {
            Some(steps) => Span::Within(steps),
            None if self.long_run => Span::LongRun,
            None if is_discounted => Span::Discounted,
            None if self.is_a_chance() => Span::Chance,
            None if self.steps || !self.target.is_empty() => Span::UntilTarget,
            None => Span::ForEver,
        })
    }
}

impl<'a> Objective<'a> {
    pub(super) fn new(model: &'a Model, choices: &'a Choices, best: &BestOptions) -> Result<Self> {
        let options = &best.objective;
        let rate = options.discount_rate(model)?;
        best.check(!rate.is_zero())?;
        let (span, factor) =
            (options.span(model, !rate.is_zero())?, RBig::ONE / (rate + RBig::ONE));
        let (target, mut is_stop) =
            (marked(model, &options.target)?, marked(model, &options.avoid)?);
        let waits_for_the_end = options.steps && options.target.is_empty();
        for (state, is_stop) in is_stop.iter_mut().enumerate() {
            *is_stop |= target[state] || waits_for_the_end && choices.is_absorbing(state);
        }
        let is_chance = options.is_a_chance();
        let (mut is_opponent, is_turned) = (marked(model, &best.opponent)?, is_chance && best.min);
        for (state, is_opponent) in is_opponent.iter_mut().enumerate() {
            *is_opponent =
                *is_opponent != is_turned && choices.of(state).len() > 1 && !is_stop[state];
        }
        let [reward, payoff] = [&options.reward, &options.payoff]
            .map(|name| name.as_ref().map(|name| model.reward(name)).transpose());
        let (reward, payoff) = (reward?, payoff?);
        let ends_here =
            |state| is_stop[state] || span == Span::UntilTarget && choices.is_absorbing(state);
        if let Some(prize) =
            reward.filter(|own| !choices.earns_on_moves(&own.name) && is_a_prize(own, ends_here))
        {
            return Err(unearned(prize));
        } else if let Some(payoff) =
            payoff.filter(|own| own.on_states.is_empty() && choices.earns_on_moves(&own.name))
        {
            return Err(only_on_moves(&payoff.name));
        }
        let mut objective = Self {
            choices,
            span,
            is_negated: best.min && !is_chance,
            is_opponent,
            is_stop,
            factor,
            earnings: if options.steps {
                steps(choices)
            } else {
                choices.earnings(reward.unwrap_or(&Reward::default()))
            },
            ending: if is_chance {
                Ending::Arrival(target)
            } else {
                payoff.map_or(Ending::Nothing, Ending::Payoff)
            },
        };
        if let Some(payoff) =
            payoff.filter(|_| span == Span::Discounted && options.target.is_empty())
        {
            objective.spread_over_loops(payoff);
        }
        Ok(objective)
    }

    /// Under a discount a run goes on in an absorbing state, so the payoff there is as good as a rent.
    fn spread_over_loops(&mut self, payoff: &Reward) {
        let (choices, mut earnings) = (self.choices, Amounts::with_capacity(self.choices.len()));
        for state in 0..choices.state_count() {
            let paid = if choices.is_absorbing(state) {
                payoff.on_state(state).number().clone()
            } else {
                RBig::ZERO
            };
            let rent = paid * (RBig::ONE - &self.factor);
            for choice in choices.of(state) {
                earnings.push(
                    (&rent * choices.total(choice) + self.earnings.get(choice).number()).into(),
                );
            }
        }
        self.earnings = earnings;
    }

    /// The same earnings, under a discount.
    pub(super) fn discounted(&self, factor: RBig) -> Self {
        Self { span: Span::Discounted, factor, ..self.clone() }
    }

    fn signed(&self, amount: &RBig) -> RBig {
        if self.is_negated { -amount } else { amount.clone() }
    }

    /// A choice's mean amount times its total.
    pub(super) fn earning(&self, choice: usize) -> RBig {
        self.signed(self.earnings.get(choice).number())
    }

    /// The same, if it is whole and short.
    #[inline]
    pub(super) fn whole_earning(&self, choice: usize) -> Option<i64> {
        self.earnings.whole(choice).map(|whole| if self.is_negated { -whole } else { whole })
    }

    /// How that compares with 0.
    #[inline]
    pub(super) fn sign(&self, choice: usize) -> Ordering {
        let sign = self.earnings.sign(choice);
        if self.is_negated { sign.reverse() } else { sign }
    }

    /// What a run gets for ending in a state, if it can end there.
    #[inline]
    pub(super) fn last_worth(&self, state: usize) -> RBig {
        let can_end = || match self.span {
            Span::Within(_) => true,
            Span::ForEver => self.choices.is_absorbing(state),
            _ => self.is_stop[state],
        };
        match &self.ending {
            Ending::Arrival(target) if target[state] => RBig::ONE,
            Ending::Payoff(payoff) if can_end() => self.signed(payoff.on_state(state).number()),
            _ => RBig::ZERO,
        }
    }

    /// How that compares with 0.
    #[inline]
    pub(super) fn last_sign(&self, state: usize) -> Ordering {
        match &self.ending {
            Ending::Nothing => Ordering::Equal,
            Ending::Arrival(target) => target[state].cmp(&false),
            Ending::Payoff(_) => self.last_worth(state).cmp(&RBig::ZERO),
        }
    }

    pub(super) fn has_opponent(&self) -> bool {
        self.is_opponent.contains(&true)
    }
}

/// The earnings of a reward of 1 for each move.
fn steps(choices: &Choices) -> Amounts {
    let mut earnings = Amounts::with_capacity(choices.len());
    for choice in 0..choices.len() {
        match choices.short_total(choice) {
            Some(total) => earnings.push_whole(total),
            None => earnings.push(IBig::from(choices.total(choice)).into()),
        }
    }
    earnings
}
