//! Chains in continuous time, against their jump chains and against the exponential's own series.

use absorb::analysis::Method;
use absorb::format::decimal;
use absorb::{BigInt, BigRational, Builder, Chain, Decimal, Precision, WeightKind};
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use crate::games::{Game, Move, fraction, games};
use crate::support::{number, seeded};

fn generator(game: &Game) -> Vec<Vec<BigRational>> {
    let mut matrix = vec![vec![number("0"); game.len()]; game.len()];
    for Move { from, to, weight, .. } in &game.moves {
        matrix[*from][*to] += weight;
        matrix[*from][*from] -= weight;
    }
    matrix
}

/// The first row of exp(Q·t) and of its integral, for a matrix of whole numbers, to 80 places or so.
fn series(matrix: &[Vec<BigRational>], time: &BigRational) -> [Vec<BigRational>; 2] {
    let (n, one) = (matrix.len(), BigInt::from(1) << 400_u32);
    let mut term = vec![BigInt::zero(); n];
    term[0] = one.clone();
    let [mut chances, mut times] = [(); 2].map(|()| vec![BigInt::zero(); n]);
    for k in 1..400 {
        for state in 0..n {
            chances[state] += &term[state];
            term[state] = &term[state] * time.numer() / (time.denom() * k);
            times[state] += &term[state];
        }
        term = (0..n)
            .map(|to| term.iter().zip(matrix).map(|(x, row)| x * row[to].numer()).sum())
            .collect();
    }
    [chances, times]
        .map(|sums| sums.into_iter().map(|sum| BigRational::new_raw(sum, one.clone())).collect())
}

/// Whether a decimal is a value's rounding, where the value is off by under 1e-60. Only a value that
/// near a tie may have one more digit.
fn is_rounding(found: &Decimal, value: &BigRational, digits: usize) -> bool {
    let (slack, found) = (number("1e-60"), found.to_string());
    let [below, above] = [value - &slack, value + &slack].map(|near| decimal(&near, digits));
    (value.abs() < slack && found == "0")
        || [&below, &above].contains(&&found)
        || (below != above && found == decimal(value, digits + 1))
}

/// A game's gold for each unit of time in a state.
fn gold_rate(game: &Game, state: usize) -> BigRational {
    &game.rents[state]
        + game.moves_from(state).map(|one| &one.weight * &one.gold).sum::<BigRational>()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_rate_chain_ends_as_its_jump_chain_does(game in games(-4)) {
        let n = game.len();
        let stay = |state| Some(game.total_weight(state)).filter(|rate| !rate.is_zero()).map_or(number("0"), |rate| rate.recip());
        // A stay is exponential, so it adds the square of its mean to the variance.
        let rents: Vec<_> = (0..n).map(|state| &game.rents[state] * stay(state)).collect();
        let squares: Vec<_> = rents.iter().map(|rent| rent * rent).collect();
        let jumps = Game { rents, ..game.clone() }.counted().with_state_reward("squares", (0..).zip(squares))?;
        let jumps = jumps.with_state_reward("time", (0..n).map(|state| (state, stay(state))))?;
        let by_jumps = jumps.absorption().variance().by_outcome().method(Method::GaussJordan);
        let by_jumps = by_jumps.reward("time").reward("squares").reward("gold").all();
        prop_assume!(!matches!(&by_jumps, Err(refusal) if refusal.to_string().contains("payoff")));
        let by_jumps = by_jumps?;
        let chain = game.chain(WeightKind::Rates);
        let question = chain.absorption().variance().by_outcome().reward("gold");
        for (timed, jumped) in question.all()?.iter().zip(&by_jumps) {
            prop_assert_eq!((Some(timed.steps()), timed.reward()), (jumped.reward_named("time"), jumped.reward()));
            let variance = jumped.reward_variance("gold").unwrap() + jumped.reward_named("squares").unwrap();
            prop_assert_eq!(timed.reward_variance("gold"), Some(&variance));
            for state in 0..n {
                prop_assert_eq!(timed.probability(state)?, jumped.probability(state)?);
                prop_assert_eq!(timed.steps_given(state)?, jumped.reward_given("time", state)?);
                prop_assert_eq!(timed.reward_given("gold", state)?, jumped.reward_given("gold", state)?);
            }
            prop_assert_eq!(timed, &question.from(timed.start().unwrap())?);
        }
        for (passage, start) in chain.passage().all()?.iter().zip(0..) {
            let reach = chain.reach([1]).steps().from(start)?;
            prop_assert_eq!(Some(passage.steps_to(1)?), reach.steps());
        }
    }

    #[test]
    fn digits_at_a_time_are_those_of_the_series(game in games(0), tenths in 0..15_i64, digits in prop_oneof![1..12_usize, 20..40_usize]) {
        let (chain, time, n) = (game.chain(WeightKind::Rates), fraction(tenths, 10), game.len());
        let [chances, stays] = series(&generator(&game), &time);
        let (step, visits) = (chain.step(&time).digits(digits).from(0)?, chain.visits_within([&time]).digits(digits).from(0)?);
        for state in 0..n {
            prop_assert!(is_rounding(step.get(state)?, &chances[state], digits));
            prop_assert!(is_rounding(visits.values()[0].get(state)?, &stays[state], digits));
        }

        let mut leaking = generator(&game);
        (0..n).for_each(|state| leaking[state][state] -= number("2"));
        let [_, stays] = series(&leaking, &time);
        let gold: BigRational = stays.iter().enumerate().map(|(state, stay)| stay * gold_rate(&game, state)).sum();
        let total = chain.total("gold").discount_rate(2).within([&time]).digits(digits);
        for total in [total.from(0)?, total.all()?.remove(0)] {
            prop_assert!(is_rounding(&total.of("gold").unwrap()[0], &gold, digits));
        }
        let for_ever = chain.total("gold").discount_rate(2).from(0)?;
        let far = chain.total("gold").discount_rate(2).within([1000]).digits(digits).from(0)?;
        prop_assert!(is_rounding(&far.of("gold").unwrap()[0], &for_ever.of("gold").unwrap()[0], digits));
    }

    #[test]
    fn a_quantile_is_where_the_series_passes_its_level(mut game in games(0), time in 1..15_i64) {
        game.moves.retain(|one| one.from != 1);
        let (chain, time) = (game.chain(WeightKind::Rates), fraction(time, 10) + number("1/7000"));
        let [chances, _] = series(&generator(&game), &time);
        let question = chain.time().target([1]).within([&time]).quantiles([chances[1].reduced()]).digits(8);
        for answer in [question.from(0)?, question.all()?.remove(0)] {
            prop_assert!(is_rounding(&answer.within()[0], &chances[1], 8));
            let expected = if chances[1].is_zero() { number("0") } else { time.clone() };
            prop_assert!(is_rounding(answer.quantile_amounts()[0].as_ref().unwrap(), &expected, 8));
        }
    }
}

fn with_rates(moves: &[(&str, &str, &str)]) -> Chain {
    let mut builder = Builder::of(WeightKind::Rates);
    for (from, to, rate) in moves {
        let [from, to] = [from, to].map(|name| builder.state(name));
        builder.add_move(from, to, number(rate)).unwrap();
    }
    builder.finish().unwrap()
}

#[test]
fn a_tiny_chance_gets_its_digits_and_a_stiff_chain_takes_no_step_for_each_tick() {
    // e^−1000000, and the chance 1 − e^−x·(1 + x) of two moves by the time x.
    let line = with_rates(&[("a", "b", "1"), ("b", "c", "1")]);
    let at = |time: &str, state: &str| {
        line.step(number(time)).digits(10).from("a").unwrap().get(state).unwrap().to_string()
    };
    assert_eq!([at("1e6", "a"), at("1e-200", "c")], ["3.296831478e-434295", "5.000000000e-401"]);
    // Two states swap 1e15 times as fast as one of them is left, so the rate of leaving is nearly 1e-6.
    let stiff = with_rates(&[("a", "b", "2e9"), ("b", "a", "2e9"), ("b", "c", "2e-6")]);
    let time =
        stiff.time().within([1_000_000]).quantiles([number("0.5")]).digits(9).from("a").unwrap();
    assert_eq!(
        format!("{:?} {:?}", time.within(), time.quantile_amounts()),
        "[0.632120559] [Some(693147.181)]"
    );
}

#[test]
fn a_figure_on_a_tie_keeps_a_digit_and_one_that_cancels_is_refused() {
    let chain = with_rates(&[("a", "b", "1"), ("b", "a", "1")])
        .with_state_reward("rent", [("a", 1), ("b", 1)])
        .unwrap();
    let tie = chain.total("rent").within([number("0.25")]).digits(1).from("a").unwrap();
    assert_eq!(tie.of("rent").unwrap()[0].to_string(), "0.25");
    let chain = chain.with_state_reward("swing", [("a", 1), ("b", -1)]).unwrap();
    let refusal = chain
        .total("swing")
        .within([1])
        .digits(3)
        .from_distribution([("a", 1), ("b", 1)])
        .unwrap_err();
    assert!(refusal.to_string().contains("near to 0"), "{refusal}");
}

#[test]
fn what_has_no_meaning_with_rates_is_refused() {
    let chain = with_rates(&[("up", "down", "2")]).with_state_reward("hours", [("up", 1)]).unwrap();
    for (error, words) in [
        (chain.step(1).from("up").unwrap_err(), "no fraction"),
        (chain.time().at([1]).digits(3).from("up").unwrap_err(), "exactly one time"),
        (chain.time().reward("hours").digits(3).from("up").unwrap_err(), "continuous"),
        (chain.total("hours").discount_factor(1).from("up").unwrap_err(), "has rates"),
    ] {
        assert!(error.to_string().contains(words), "{error}");
    }
    let chosen = chain.step(1).precision(Precision::Exact).from("up").unwrap();
    assert_eq!(chosen.get("up").unwrap().to_string(), "0.135335");
}

/// Thirty digits take the leaps in long floats, and eight take those in pairs of plain ones.
#[test]
fn far_times_in_a_stiff_queue_have_the_digits_of_a_finer_answer() {
    let moves = (0..14).map(|k| format!("q{k},q{},1,{k}\nq{k},q{},7,0\n", k + 1, k.max(1) - 1));
    let queue: Chain = format!("from,to,rate,cost\n{}", String::from_iter(moves)).parse().unwrap();
    let times = ["0", "1e-3", "12345678.9", "3e11"].map(number);
    let figures = |digits| {
        let time = queue.time().within(&times).digits(digits).from("q0").unwrap();
        let total = queue.total("cost").within(&times).digits(digits).all().unwrap();
        let all = [time.within(), total[0].of("cost").unwrap()].concat();
        Vec::from_iter(
            all.iter().map(|figure| absorb::format::decimal(&number(&figure.to_string()), 8)),
        )
    };
    assert_eq!(figures(8), figures(30));
}
