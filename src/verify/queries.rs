//! The sets, bounds and rewards of a query, on their way to its measure.

use dashu_ratio::RBig;

use super::checker::Checker;
use super::measures::{self, End, Path};
use super::quantity::Quantity;
use super::questions::Asker;
use super::scope::reward_named;
use crate::chain::reward::Reward;
use crate::language::failure::number;
use crate::language::operators::Operator;
use crate::language::syntax::tree::{
    Accrual, Aim, Expression, Limit, Measure, Query, RewardName, Until,
};
use crate::language::term::Type;
use crate::{Error, Precision, Result};

impl<'a> Checker<'a> {
    /// If it `is_qualitative`, a chance only has to be on the right side of 0 and of 1.
    pub(super) fn query(
        &mut self,
        Query { measure, aim }: &Query,
        at: usize,
        starts: &[usize],
        precision: Precision,
        is_qualitative: bool,
    ) -> Result<Vec<Quantity>> {
        if aim.is_none()
            && self
                .chain
                .model
                .choices
                .as_ref()
                .is_some_and(|choices| choices.deciding().next().is_some())
        {
            let statement = "in a decision process (an MDP) this depends on the policy";
            return Err(self.refusal(
                at,
                statement,
                "ask for the least or the greatest, as Pmin=?, Pmax=? and R{\"cost\"}min=? do",
            ));
        }
        let asker = Asker {
            chain: self.chain,
            aim: aim.unwrap_or(Aim::Max),
            starts,
            precision,
            has_spared_fractions: self.has_spared_fractions,
        };
        match measure {
            Measure::Next(states) => measures::next(asker, &self.everywhere(states)?),
            Measure::Until(until) => self.until(until, asker, is_qualitative),
            Measure::Share(states) => asker.share(&self.everywhere(states)?),
            Measure::Time(goal) => measures::until(asker, &self.everywhere(goal)?, None),
            Measure::Reward(name, accrual) => match (self.reward(name)?, accrual) {
                (reward, Accrual::Until(goal)) => {
                    measures::until(asker, &self.everywhere(goal)?, Some(reward))
                }
                (reward, Accrual::Total) => measures::total(asker, reward),
                (reward, Accrual::Within(horizon)) => {
                    asker.total(&reward.name, Some(self.horizon(horizon, false)?))
                }
                (reward, Accrual::At(horizon)) => {
                    measures::instantaneous(asker, reward, self.horizon(horizon, false)?)
                }
                (reward, Accrual::LongRun) => asker.long_run(&reward.name),
            },
        }
    }

    fn until(
        &mut self,
        until: &Until,
        asker: Asker,
        is_qualitative: bool,
    ) -> Result<Vec<Quantity>> {
        let reward = until.reward.as_ref().map(|name| self.reward(name)).transpose()?;
        let mut end = |limit: &Option<Limit>| {
            limit
                .as_ref()
                .map(|Limit { value, is_strict }| {
                    Ok::<_, Error>(End {
                        value: self.horizon(value, reward.is_some())?,
                        is_strict: *is_strict,
                    })
                })
                .transpose()
        };
        let (earliest, latest) = (end(&until.earliest)?, end(&until.latest)?);
        let path = Path {
            hold: self.everywhere(&until.hold)?,
            goal: self.everywhere(&until.goal)?,
            earliest,
            latest,
        };
        let asker =
            Asker { aim: if until.is_negated { asker.aim.opposite() } else { asker.aim }, ..asker };
        let chances = match reward {
            Some(reward) => path.chances_by_reward(asker, reward),
            None if is_qualitative && path.earliest.is_none() && path.latest.is_none() => {
                path.qualitative_chances(asker)
            }
            None => path.chances(asker),
        }?;
        let negated = |own| {
            if until.is_negated {
                Quantity::whole(1).then(Operator::Subtract, own)
            } else {
                Ok(own)
            }
        };
        self.worked(chances.into_iter().map(negated).collect(), until.goal.at)
    }

    fn reward(&mut self, name: &RewardName) -> Result<&'a Reward> {
        let rewards = self.rewards;
        self.chain.model.reward(self.compiled(|own| reward_named(name, rewards, own))?)
    }

    fn horizon(&mut self, expression: &Expression, is_an_amount: bool) -> Result<RBig> {
        let value = self.compiled(|own| own.constant(expression, Type::Real))?;
        match self.worked(number(&value), expression.at)? {
            value if *value < RBig::ZERO => {
                Err(self.refusal(expression.at, "this bound is negative", "give 0 or more"))
            }
            value if value.is_int() || is_an_amount || self.chain.model.has_rates() => {
                Ok(value.clone())
            }
            _ => Err(self.refusal(
                expression.at,
                "this model moves in whole steps",
                "give a whole number",
            )),
        }
    }
}
