//! Rewards, horizons, random starts and labels, each against a plainer way to the same answer.

use absorb::analysis::{Mean, Method};
use absorb::{BigRational, Chain, Error, Label};
use num_traits::{One, Zero};
use proptest::prelude::*;

use crate::games::{Game, Move, fraction, games};
use crate::support::{chains, dense, nth, number, seeded, times, transitions};

const HORIZONS: [u64; 4] = [3, 0, 1, 7];

/// Counts for the first state and the last.
fn mixture(game: &Game) -> [(usize, u8); 2] {
    [(0, 1), (game.len() - 1, 2)]
}

/// The same game after one more move, which draws the random start.
fn with_entry(game: &Game) -> Chain {
    let mut longer = game.clone();
    for (to, weight) in mixture(game) {
        let (weight, gold) = (fraction(weight.into(), 1), number("0"));
        longer.moves.push(Move { from: game.len(), to, weight, gold });
    }
    longer.rents.push(number("0"));
    longer.counted()
}

/// The distributions after 0, 1, 2, … steps.
fn unrolled(chain: &Chain, start: usize) -> impl Iterator<Item = Vec<BigRational>> {
    let unit = (0..chain.state_count()).map(|state| fraction((state == start).into(), 1)).collect();
    let matrix = transitions(chain);
    std::iter::successors(Some(unit), move |now: &Vec<_>| Some(times(now, &matrix)))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_statistics_of_rewards_are_the_textbooks(game in games(-4), by_label: bool) {
        let chain = game.counted();
        let question = |method| {
            let question = chain.absorption().variance().by_outcome().reward("odd").reward("gold").method(method);
            if by_label { question.by_label() } else { question }
        };
        let (fast, textbook) = (question(Method::Fast), question(Method::GaussJordan));
        prop_assert_eq!(fast.all(), textbook.all());
        prop_assert_eq!(fast.from(0), textbook.from(0));
        prop_assert_eq!(fast.from_distribution(mixture(&game)), textbook.from_distribution(mixture(&game)));
    }

    #[test]
    fn a_random_start_is_one_more_move(game in games(0)) {
        let (chain, longer, entry, start) = (game.counted(), with_entry(&game), game.len(), mixture(&game));
        let ends = |chain: &Chain| chain.absorption().variance().by_outcome().reward("gold").from_distribution(start);
        let (mixed, entered) = (ends(&chain)?, longer.absorption().variance().by_outcome().reward("gold").from(entry)?);
        prop_assert_eq!(mixed.steps() + number("1"), entered.steps().clone());
        prop_assert_eq!((mixed.variance(), mixed.reward_variance("gold")), (entered.variance(), entered.reward_variance("gold")));
        for state in 0..game.len() {
            prop_assert_eq!(mixed.reward_given("gold", state)?, entered.reward_given("gold", state)?);
        }
        let mixed = chain.reach([1]).reward("gold").from_distribution(start)?;
        let entered = longer.reach([1]).reward("gold").from(entry)?;
        prop_assert_eq!((mixed.probability(), mixed.reward()), (entered.probability(), entered.reward()));
        prop_assert_eq!(mixed.reward_given_reached("gold"), entered.reward_given_reached("gold"));

        let levels = [number("1/3"), number("1/2"), number("0.9"), mixed.probability().clone()];
        for target in [0, 1] {
            let mixed = chain.time().target([target]).within([0, 2]).at([0, 2]).quantiles(&levels).from_distribution(start)?;
            let entered = longer.time().target([target]).within([1, 3]).at([1, 3]).quantiles(&levels).from(entry)?;
            prop_assert_eq!((mixed.within(), mixed.at()), (entered.within(), entered.at()));
            let earlier: Vec<_> = entered.quantiles().iter().map(|k| k.map(|k| k.saturating_sub(1))).collect();
            prop_assert_eq!(mixed.quantiles(), earlier);
            let gold = |chain: &Chain| chain.time().target([target]).reward("gold").within([2]).quantiles(&levels).from_distribution(if chain.state_count() > entry { vec![(entry, 1)] } else { start.into() });
            prop_assert_eq!(gold(&chain)?.to_string(), gold(&longer)?.to_string());
        }
        let visits = dense(&longer, &longer.visits().from(entry)?);
        prop_assert_eq!(dense(&chain, &chain.visits().from_distribution(start)?), &visits[..entry]);
    }

    #[test]
    fn a_reward_given_a_target_is_that_given_an_outcome(game in games(-4)) {
        let mut stopped = game.clone();
        stopped.moves.retain(|one| one.from != 1);
        let (chain, stopped) = (game.counted(), stopped.counted());
        let question = chain.reach([1]).steps().reward("gold");
        for (start, reach) in question.from_each(0..game.len())?.into_iter().enumerate() {
            let ending = stopped.absorption().by_outcome().reward("gold").method(Method::GaussJordan).from(start)?;
            prop_assert_eq!(reach.reward_given_reached("gold"), ending.reward_given("gold", 1)?);
            prop_assert_eq!(reach.steps_given_reached(), ending.steps_given(1)?);
            prop_assert_eq!(reach, question.from(start)?);
        }
    }

    #[test]
    fn a_rewards_distribution_is_that_of_a_chain_that_counts_it(game in games(0)) {
        let (chain, most) = (game.counted(), number("6"));
        let amounts: Vec<_> = (0..=12).map(|halves| fraction(halves, 2)).collect();
        let counting = Chain::explore((0, number("0")), |(state, gold): &(usize, BigRational)| {
            let onward = |one: &Move| ((one.to, gold + &game.rents[*state] + &one.gold), one.weight.clone());
            game.moves_from(*state).filter(|_| *state != 1 && *gold <= most).map(onward).collect::<Vec<_>>()
        })?;
        let chance = |test: &dyn Fn(&BigRational) -> bool| {
            counting.reach_where(|(state, gold)| *state == 1 && test(gold)).from((0, number("0"))).unwrap().probability().clone()
        };
        let within: Vec<_> = amounts.iter().map(|amount| chance(&|gold| gold <= amount)).collect();
        let at: Vec<_> = amounts.iter().map(|amount| chance(&|gold| gold == amount)).collect();
        let levels = [number("1/4"), within[5].clone(), within[12].clone()];
        let time = chain.time().target([1]).reward("gold").within(&amounts).at(&amounts).quantiles(&levels).from(0)?;
        prop_assert_eq!((time.within(), time.at()), (&within[..], &at[..]));
        for (level, quantile) in levels.iter().zip(time.quantile_amounts()) {
            let first = within.iter().position(|chance| chance >= level).map(|at| &amounts[at]);
            prop_assert_eq!(quantile.as_ref().filter(|&quantile| *quantile <= most), first);
        }
    }

    #[test]
    fn a_horizon_is_its_unrolling(game in games(-4), factor in 1..=3_i64) {
        let (chain, n, factor) = (game.counted(), game.len(), fraction(factor, 3));
        let total = chain.total("odd").reward("gold").within(HORIZONS).discount_factor(&factor);
        let (totals, traces) = (total.all()?, chain.trace(HORIZONS).all()?);
        for start in 0..n {
            let (visits, steps) = (chain.visits_within(HORIZONS).from(start)?, unrolled(&chain, start).take(8).collect::<Vec<_>>());
            let by_label = chain.trace(HORIZONS).by_label().from(start)?;
            for (at, k) in HORIZONS.map(|k| k as usize).into_iter().enumerate() {
                prop_assert_eq!(&dense(&chain, &traces[start].values()[at]), &steps[k]);
                prop_assert_eq!(by_label.values()[at].get(Label("low"))?, &(&steps[k][0] + &steps[k][1]));
                let visited = |state: usize| steps[..k].iter().map(|step| &step[state]).sum::<BigRational>();
                prop_assert_eq!(dense(&chain, &visits.values()[at]), (0..n).map(visited).collect::<Vec<_>>());
                let earned = |step: usize| (0..n).map(|s| &steps[step][s] * game.gold_in_a_step(s)).sum::<BigRational>() * factor.pow(step as i32);
                prop_assert_eq!(&totals[start].of("gold").unwrap()[at], &(0..k).map(earned).sum::<BigRational>());
            }
            prop_assert_eq!(&total.from(start)?, &totals[start]);
        }
        for time in chain.time().target([1]).within(0..6).at(0..6).from_each(0..n)? {
            let before = [&[number("0")], time.within()].concat();
            prop_assert_eq!(time.at(), time.within().iter().zip(before).map(|(now, before)| now - before).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_discount_is_a_leak(game in games(-4)) {
        let (n, mut leaking) = (game.len(), game.clone());
        for from in 0..n {
            let stays = game.moves_from(from).next().is_none();
            leaking.moves.iter_mut().filter(|one| one.from == from).for_each(|one| (one.weight, one.gold) = (&one.weight * number("4"), number("0")));
            leaking.moves.extend(stays.then(|| Move { from, to: from, weight: number("4"), gold: number("0") }));
            leaking.moves.push(Move { from, to: n, weight: game.total_weight(from).max(number("1")), gold: number("0") });
        }
        leaking.rents = (0..n).map(|state| game.gold_in_a_step(state)).chain([number("0")]).collect();
        let endings = leaking.counted().absorption().reward("gold").method(Method::GaussJordan).all()?;
        let totals = game.counted().total("gold").discount_rate(number("25%")).all()?;
        prop_assert!(totals.iter().map(|total| &total.of("gold").unwrap()[0]).eq(endings.iter().flat_map(|ending| ending.reward())));
    }

    #[test]
    fn the_long_run_reward_weighs_each_state_by_its_share(game in games(-4)) {
        let chain = game.counted();
        for (class, by_label) in chain.long_run().reward("gold").all()?.iter().zip(chain.long_run().by_label().all()?) {
            let shares = dense(&chain, class.shares());
            let mean: BigRational = shares.iter().enumerate().map(|(state, share)| share * game.gold_in_a_step(state)).sum();
            prop_assert_eq!(class.reward("gold"), Some(&mean));
            prop_assert_eq!(by_label.shares().get("even")?, &shares.iter().step_by(2).sum::<BigRational>());
        }
    }

    #[test]
    fn all_passage_times_are_those_to_each_target(chain in chains(9, 3)) {
        let (passages, start) = (chain.passage().all()?, [(0, 1), (chain.state_count() / 2, 2)]);
        let mixed = chain.passage().from_distribution(start)?;
        for target in chain.ids() {
            let question = chain.reach([target]).steps();
            for (passage, reach) in passages.iter().zip(question.from_each(chain.ids())?) {
                prop_assert_eq!(Some(passage.steps_to(target)?), reach.steps());
            }
            let reach = question.from_distribution(start)?;
            prop_assert_eq!(Some(mixed.steps_to(target)?), reach.steps());
        }
        prop_assert_eq!(&chain.passage().from(nth(&chain, 0))?, &passages[0]);
    }
}

fn patient() -> Chain {
    let chain = Chain::from_edges([("Well", "Well", 9), ("Well", "Dead", 1)]).unwrap();
    let chain = chain.with_state_reward("years", [("Well", 1)]).unwrap();
    chain.with_state_reward("grave", [("Dead", -1)]).unwrap()
}

#[test]
fn a_total_for_ever_needs_a_limit() {
    let chain = patient();
    assert_eq!(chain.total("years").from("Well").unwrap().of("years").unwrap(), [number("10")]);
    let refusal = chain.total("years").reward("grave").from("Well").unwrap_err().to_string();
    assert!(refusal.contains("'grave' has no limit") && refusal.contains("'Dead'"), "{refusal}");
    let far = chain.total("grave").within([1_000_000_000_000]).from("Dead").unwrap();
    assert_eq!(far.of("grave").unwrap(), [number("-1e12")]);
}

#[test]
fn a_question_that_has_no_answer_says_why() {
    let chain = patient();
    let reason = |error: Error| error.to_string();
    let negative = chain.clone().with_state_reward("debt", [("Well", -2)]).unwrap();
    for (message, words) in [
        (
            reason(negative.time().reward("debt").within([3]).from("Well").unwrap_err()),
            "'Well' earns -2 of 'debt'",
        ),
        (
            reason(chain.total("years").discount_rate(-1).from("Well").unwrap_err()),
            "cannot be negative",
        ),
        (
            reason(chain.total("years").discount_factor(0).from("Well").unwrap_err()),
            "above 0 and at most 1",
        ),
        (
            reason(chain.total("years").discount_factor(3).from("Well").unwrap_err()),
            "above 0 and at most 1",
        ),
        (reason(chain.step(number("2.5")).from("Well").unwrap_err()), "whole steps"),
        (reason(chain.step(number("-1")).from("Well").unwrap_err()), "0 or more"),
        (reason(chain.visits().by_label().from("Well").unwrap_err()), "no labels"),
    ] {
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_quantile_at_the_chance_of_arriving_is_the_most_that_can_be_earned() {
    let chain: Chain =
        "from,to,weight,gold\na,b,1,0\nb,a,1,0\na,win,1,3\nb,win,1,7\nb,lose,1,9".parse().unwrap();
    let ever = chain.reach(["win"]).from("a").unwrap().probability().clone();
    let levels = [BigRational::zero(), ever, BigRational::one()];
    let time = chain.time().target(["win"]).reward("gold").quantiles(&levels).from("a").unwrap();
    assert_eq!(time.quantile_amounts(), [Some(number("0")), Some(number("7")), None]);
    assert_eq!(chain.passage().from("a").unwrap().steps_to("b").unwrap(), Mean::Infinite);
}

/// There are too many totals to list quickly, and the move from b to c is free.
#[test]
fn a_few_digits_of_a_quantile_are_those_of_the_exact_one() {
    let moves = "a,a,5,10007\na,b,1,23017\nb,b,1,0\nb,c,2,0\nb,a,1,31033\nc,a,3,47057\nc,c,1,13001\nc,won,1,0";
    let chain: Chain = format!("from,to,weight,cost\n{moves}").parse().unwrap();
    let time = || chain.time().reward("cost").quantiles(["0.3", "0.5", "0.55"].map(number));
    let exact = time().from("a").unwrap();
    for digits in [1, 2, 3] {
        let rounded = time().digits(digits).from("a").unwrap();
        for (rounded, exact) in
            rounded.quantile_amounts().iter().flatten().zip(exact.quantile_amounts())
        {
            assert_eq!(
                rounded.to_string(),
                absorb::format::decimal(exact.as_ref().unwrap(), digits)
            );
        }
    }
}
