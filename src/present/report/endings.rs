//! From the chain's start until it ends: where it ends, what it earns and where it spends its time.

use serde_json::{Value, json};

use super::chart::{Scale, chart};
use super::figure::{PRECISION, figure};
use crate::analysis::Mean;
use crate::analysis::rewards::is_a_prize;
use crate::chain::reward::Reward;
use crate::present::pictures::shown;
use crate::{Chain, Result};

/// A reward's mean is also given for each ending, if there are up to so many.
const MAX_GIVEN_ENDINGS: usize = 6;

fn has_labels(chain: &Chain) -> bool {
    chain.labels().len() > 0
}

pub(super) fn endings(chain: &Chain) -> Result<Value> {
    let question = || chain.absorption().precision(PRECISION);
    let answer = question().from_start()?;
    let is_worth_summing = has_labels(chain) && answer.probabilities().by_id().len() > 1;
    let by_label = is_worth_summing.then(|| question().by_label().from_start()).transpose()?;
    Ok(json!({
        "chart": chart(chain, answer.probabilities(), Scale::Certainty),
        "by_label": by_label.map(|sums| chart(chain, sums.probabilities(), Scale::Certainty)),
        "mean": figure(answer.steps()),
    }))
}

pub(super) fn visits(chain: &Chain) -> Result<Value> {
    let question = || chain.visits().precision(PRECISION);
    let by_label = has_labels(chain).then(|| question().by_label().from_start()).transpose()?;
    Ok(json!({
        "chart": chart(chain, &question().from_start()?, Scale::Largest),
        "by_label": by_label.map(|sums| chart(chain, &sums, Scale::Largest)),
    }))
}

/// Each reward's total until an ending. One whose only amounts are in the endings is paid there.
pub(super) fn rewards(chain: &Chain) -> Result<Value> {
    if chain.rewards().len() == 0 {
        return Ok(Value::Null);
    }
    let question = || {
        let question = chain.absorption().variance().precision(PRECISION);
        if chain.outcomes().len() <= MAX_GIVEN_ENDINGS { question.by_outcome() } else { question }
    };
    let is_payoff = |reward: &Reward| {
        is_a_prize(reward, |state| chain.model.classes().outcome_of(state).is_some())
    };
    let earned = chain.model.rewards.iter().filter(|reward| !is_payoff(reward));
    let earned =
        earned.fold(question(), |question, reward| question.reward(&reward.name)).from_start()?;
    let reward = |reward @ Reward { name, .. }: &Reward| {
        let answer =
            if is_payoff(reward) { question().payoff(name).from_start()? } else { earned.clone() };
        let endings = answer.probabilities().by_id();
        let mut given = Vec::new();
        for (ending, _) in endings.clone().filter(|_| endings.len() > 1) {
            if let Some(Mean::Finite(mean)) = answer.reward_given(name, ending)? {
                given.push(json!({"ending": shown(&chain.name(ending)), "mean": figure(mean)}));
            }
        }
        Ok(json!({
            "name": shown(name),
            "mean": answer.reward_named(name).map(figure),
            "variance": answer.reward_variance(name).map(figure),
            "given": given,
        }))
    };
    chain.model.rewards.iter().map(reward).collect()
}
