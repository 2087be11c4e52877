//! The record of each kind of answer.

use std::borrow::Cow;
use std::cmp::Reverse;

use dashu_ratio::RBig;

use super::record::{Cell, Record};
use crate::analysis::{
    Absorption, Asked, ByReward, Clock, Keys, Mean, Passage, Reach, Sensitivity, Stationary, Time,
    Total, Trace, Values,
};
use crate::{Chain, Numeric, StateId, StateType};

/// Up to this many outcomes, JSON has a null for each that is impossible.
const MAX_LISTED_OUTCOMES: usize = 100;

/// Which entries a record lists besides those that are not zero.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Brief,
    /// The same, and for people: what can be ranked has the largest first.
    Ranked,
    ImpossibleOutcomes,
    /// Every record has the same cells, for a wide table.
    Everything,
}

/// Words for a chain in steps, or for one with rates.
fn by_clock<S: StateType>(
    chain: &Chain<S>,
    steps: &'static str,
    time: &'static str,
) -> &'static str {
    if chain.model.has_rates() { time } else { steps }
}

/// The keys of all the labels, or else of some states.
fn all_keys<S: StateType, N: Numeric>(
    values: &Values<S, N>,
    states: impl Iterator<Item = StateId>,
) -> Vec<u32> {
    match values.keys {
        Keys::States => states.map(|state| state.position() as u32).collect(),
        Keys::Labels => (0..values.chain.labels().len() as u32).collect(),
    }
}

/// A wide table lists all of the `states`.
pub(super) fn entries<S: StateType, N: Numeric>(
    values: &Values<S, N>,
    detail: Detail,
    states: impl Iterator<Item = StateId>,
) -> impl Iterator<Item = (Cow<'_, str>, Cell<'_>)> {
    let is_wide = detail == Detail::Everything;
    let keys = if is_wide { all_keys(values, states) } else { Vec::new() };
    let entry = |key| (values.name(key), values.at(key).map_or(Cell::Count(0), Cell::of));
    let listed = values.by_name().take(if is_wide { 0 } else { usize::MAX });
    listed.map(|(name, value)| (name, Cell::of(value))).chain(keys.into_iter().map(entry))
}

/// One reward's figure stands alone, and those of several stand under their names.
fn add_by_reward<'a, T>(
    record: &mut Record<'a>,
    (key, label, named_label): (&'static str, &'static str, &'static str),
    rewards: &'a ByReward<T>,
    cell: impl Fn(&'a str, &'a T) -> Option<Cell<'a>>,
) {
    let cells = rewards.iter().filter_map(|(name, item)| Some((name.into(), cell(name, item)?)));
    match &cells.collect::<Vec<_>>()[..] {
        [] => {}
        [(_, only)] => record.one(key, label, *only),
        several => record.map(key, named_label, several.iter().cloned()),
    }
}

const MEAN_REWARD: (&str, &str, &str) = ("reward", "mean reward", "mean {}");

pub(super) fn absorption<S: StateType, N: Numeric>(
    answer: &Absorption<S, N>,
    detail: Detail,
) -> Record<'_> {
    let (mut record, chain) = (Record::from(answer.start.name()), &answer.start.chain);
    let (chances, firsts) =
        (answer.probabilities(), || chain.outcomes().map(|class| class.first()));
    record.one("steps", by_clock(chain, "mean steps", "mean time"), Cell::of(answer.steps()));
    record.map("absorption", "ends in {}", entries(chances, detail, firsts()));
    let Some(extras) = &answer.extras else { return record };
    if let Some(variance) = answer.variance() {
        record.one(
            "variance",
            by_clock(chain, "variance of steps", "variance of time"),
            Cell::of(variance),
        );
    }
    let given = |spread| {
        let keys = match detail {
            Detail::ImpossibleOutcomes if firsts().len() <= MAX_LISTED_OUTCOMES => {
                all_keys(chances, firsts())
            }
            Detail::Everything => all_keys(chances, firsts()),
            _ => chances.listed_keys().collect(),
        };
        let mean =
            move |key| Some((chances.name(key), Cell::of_mean(answer.mean_given(spread, key)?)));
        keys.into_iter().filter_map(mean)
    };
    let is_by_outcome = extras.steps.given.is_some();
    if is_by_outcome {
        let label = by_clock(chain, "mean steps given {}", "mean time given {}");
        record.map("steps_given", label, given(&extras.steps));
    }
    add_by_reward(&mut record, MEAN_REWARD, &extras.rewards, |_, (mean, _)| Some(Cell::of(mean)));
    let variance = ("reward_variance", "variance of reward", "variance of {}");
    add_by_reward(&mut record, variance, &extras.rewards, |_, (_, spread)| {
        spread.variance.as_ref().map(Cell::of)
    });
    for (name, (_, spread)) in extras.rewards.iter().filter(|_| is_by_outcome) {
        if extras.rewards.iter().len() == 1 {
            record.map("reward_given", "mean reward given {}", given(spread));
        } else {
            record.map("reward_given", "mean {group} given {}", given(spread));
            record.group("reward", name);
        }
    }
    record
}

pub(super) fn reach<S: StateType, N: Numeric>(answer: &Reach<S, N>) -> Record<'_> {
    let (mut record, chain) = (Record::from(answer.start.name()), &answer.start.chain);
    record.one("probability", "probability", Cell::of(answer.probability()));
    if let Some((steps, given)) = answer.steps().zip(answer.steps_given_reached()) {
        record.one("steps", by_clock(chain, "mean steps", "mean time"), Cell::of_mean(steps));
        let label = by_clock(chain, "mean steps if reached", "mean time if reached");
        record.one("steps_given_reached", label, Cell::of_mean(given));
    }
    add_by_reward(&mut record, MEAN_REWARD, &answer.rewards, |name, _| {
        answer.reward_named(name).map(Cell::of_mean)
    });
    let given = ("reward_given_reached", "mean reward if reached", "mean {} if reached");
    add_by_reward(&mut record, given, &answer.rewards, |name, _| {
        answer.reward_given_reached(name).map(Cell::of_mean)
    });
    record
}

pub(super) fn visits<'a, S: StateType, N: Numeric>(
    start: Option<Cow<'a, str>>,
    visits: &'a Values<S, N>,
    detail: Detail,
) -> Record<'a> {
    let (mut record, chain) = (Record::from(start), &visits.chain);
    let label = by_clock(chain, "visits to {}", "time in {}");
    record.map("visits", label, entries(visits, detail, chain.transient()));
    record
}

pub(super) fn distribution<S: StateType, N: Numeric>(
    chances: &Values<S, N>,
    detail: Detail,
) -> Record<'_> {
    let mut record = Record::from(None);
    record.map("distribution", "chance of {}", entries(chances, detail, chances.chain.ids()));
    record
}

/// What to call the horizons and the levels of [`Time`] answers, such as the text that a user typed.
pub(super) struct TimeNames {
    pub(super) within: Vec<String>,
    pub(super) at: Vec<String>,
    pub(super) levels: Vec<String>,
}

impl TimeNames {
    pub(super) fn of(asked: &Asked) -> Self {
        Self { within: names(&asked.within), at: names(&asked.at), levels: names(&asked.levels) }
    }
}

pub(super) fn names(numbers: &[RBig]) -> Vec<String> {
    numbers.iter().map(ToString::to_string).collect()
}

fn named<'a>(
    names: &'a [String],
    cells: impl Iterator<Item = Cell<'a>>,
) -> impl Iterator<Item = (Cow<'a, str>, Cell<'a>)> {
    names.iter().map(Cow::from).zip(cells)
}

/// The answers are from one start, each for another reward if there are several.
pub(super) fn time<'a, S: StateType, N: Numeric>(
    answers: &[&'a Time<S, N>],
    names: &'a TimeNames,
) -> Record<'a> {
    let mut record = Record::from(answers[0].start.name());
    let [within, at, quantile] = match (&answers[0].asked.clock, answers.len()) {
        (Clock::Steps, _) => ["done within {} steps", "done at step {}", "steps at quantile {}"],
        (Clock::Continuous, _) => ["done by time {}", "", "time at quantile {}"],
        (Clock::Reward(_), 1) => {
            ["done with at most {}", "done with exactly {}", "reward at quantile {}"]
        }
        _ => [
            "done with at most {} {group}",
            "done with exactly {} {group}",
            "{group} at quantile {}",
        ],
    };
    let mut add = |key, label, names: &'a [String], cells: fn(&'a Time<S, N>) -> Vec<Cell<'a>>| {
        for answer in answers.iter().filter(|_| !names.is_empty()) {
            record.map(key, label, named(names, cells(answer).into_iter()));
            if let (Clock::Reward(reward), 2..) = (&answer.asked.clock, answers.len()) {
                record.group("reward", reward);
            }
        }
    };
    add("within", within, &names.within, |answer| answer.within().iter().map(Cell::of).collect());
    add("at", at, &names.at, |answer| answer.at().iter().map(Cell::of).collect());
    add("quantiles", quantile, &names.levels, |answer| {
        let steps = answer.quantiles().iter().map(|steps| steps.map(Cell::Count));
        let amounts = answer.quantile_amounts().iter().map(|amount| amount.as_ref().map(Cell::of));
        steps.chain(amounts).map(|cell| cell.unwrap_or(Cell::Infinite)).collect()
    });
    record
}

pub(super) fn trace<'a, S: StateType, N: Numeric>(
    answer: &'a Trace<S, N>,
    horizons: &'a [String],
    detail: Detail,
) -> Record<'a> {
    let (mut record, chain) = (Record::from(answer.start.name()), &answer.start.chain);
    let has_groups = !answer.counts_visits || horizons.len() != 1;
    let (key, label) = match (answer.counts_visits, has_groups) {
        (false, _) => (
            "distributions",
            by_clock(chain, "chance of {} at step {group}", "chance of {} at time {group}"),
        ),
        (true, false) => ("visits", by_clock(chain, "visits to {}", "time in {}")),
        (true, true) => (
            "visits",
            by_clock(chain, "visits to {} within {group} steps", "time in {} by time {group}"),
        ),
    };
    for (horizon, values) in horizons.iter().zip(answer.values()) {
        record.map(key, label, entries(values, detail, chain.ids()));
        if has_groups {
            record.group("k", horizon);
        }
    }
    record
}

/// A total that has no horizon is for ever.
pub(super) fn total<'a, S: StateType, N: Numeric>(
    answer: &'a Total<S, N>,
    horizons: &'a [String],
    detail: Detail,
) -> Record<'a> {
    let (mut record, chain) = (Record::from(answer.start.name()), &answer.start.chain);
    let (horizons, label) = match answer.horizons.is_empty() {
        true => (vec!["inf"], "total {}"),
        false => (
            horizons.iter().map(String::as_str).collect(),
            by_clock(chain, "total {} within {group} steps", "total {} by time {group}"),
        ),
    };
    if detail == Detail::Everything {
        for (reward, totals) in answer.rewards.iter() {
            record.map(
                "totals",
                "",
                horizons.iter().map(|&k| k.into()).zip(totals.iter().map(Cell::of)),
            );
            record.group("reward", reward);
        }
        return record;
    }
    for (number, horizon) in horizons.into_iter().enumerate() {
        let total = |(reward, totals): (&'a str, &'a Vec<N>)| {
            Some((reward.into(), Cell::of(totals.get(number)?)))
        };
        record.map("totals", label, answer.rewards.iter().filter_map(total));
        record.group("k", horizon);
    }
    record
}

pub(super) fn passage<S: StateType, N: Numeric>(answer: &Passage<S, N>) -> Record<'_> {
    let (mut record, chain) = (Record::from(answer.start.name()), &answer.start.chain);
    let mut finite = answer.steps.by_id().peekable();
    let entry = |state| {
        let mean =
            finite.next_if(|(to, _)| *to == state).map_or(Mean::Infinite, |(_, x)| Mean::Finite(x));
        (chain.name(state), Cell::of_mean(mean))
    };
    record.map(
        "steps",
        by_clock(chain, "mean steps to {}", "mean time to {}"),
        chain.ids().map(entry),
    );
    record
}

/// A wide table has the shares without the return times, which are undefined for most states.
pub(super) fn stationary<S: StateType, N: Numeric>(
    class: &Stationary<S, N>,
    detail: Detail,
) -> Record<'_> {
    let (shares, chain) = (class.shares(), &class.shares().chain);
    let mut record = Record::new(chain.name(class.class().first()));
    record.one("period", "period", Cell::Integer(class.period()));
    let recurrent = chain.ids().filter(|&state| chain.class_of(state).is_closed());
    record.map("stationary", "share of {}", entries(shares, detail, recurrent));
    if shares.keys == Keys::States && detail != Detail::Everything {
        let label = by_clock(chain, "steps to return to {}", "time between entries to {}");
        record.map("return_time", label, entries(&class.return_times, detail, [].into_iter()));
    }
    let label = by_clock(chain, "reward for each step", "reward for each unit of time");
    let named_label = by_clock(chain, "{} for each step", "{} for each unit of time");
    add_by_reward(&mut record, ("reward", label, named_label), &class.rewards, |_, mean| {
        Some(Cell::of(mean))
    });
    record
}

pub(super) fn sensitivity<S: StateType, N: Numeric>(
    answer: &Sensitivity<S, N>,
    detail: Detail,
) -> Record<'_> {
    let mut record = Record::from(answer.start.name());
    record.one("value", "value", Cell::of(answer.value()));
    if let Some(effects) = answer.states() {
        record.map("states", "lost without {}", ranked(effects.by_name(), detail));
    }
    if let Some(parameters) = &answer.parameters {
        let named = parameters.iter().map(|(name, derivative)| (name.into(), derivative));
        record.map("parameters", "derivative by {}", ranked(named, detail));
    }
    let Some(moves) = &answer.moves else { return record };
    if detail == Detail::Ranked || moves.is_empty() {
        let named = moves.iter().flat_map(|(_, from, row)| {
            row.by_name().map(move |(to, derivative)| (format!("{from} → {to}").into(), derivative))
        });
        record.map("moves", "derivative by {}", ranked(named, detail));
        return record;
    }
    for (_, from, row) in moves {
        record.map("moves", "", ranked(row.by_name(), detail));
        record.group("state", from);
    }
    record
}

fn ranked<'a, N: Numeric>(
    entries: impl Iterator<Item = (Cow<'a, str>, &'a N)>,
    detail: Detail,
) -> impl Iterator<Item = (Cow<'a, str>, Cell<'a>)> {
    let mut entries: Vec<_> = entries.collect();
    if detail == Detail::Ranked {
        // The bits of positive floats are in their order.
        entries.sort_by_cached_key(|(_, number)| Reverse(number.as_f64().abs().to_bits()));
    }
    entries.into_iter().map(|(name, number)| (name, Cell::of(number)))
}
