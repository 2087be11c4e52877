//! A payoff equals a reward on one more move, out of the state in which a run stops.

use absorb::analysis::Mean;
use absorb::{BigRational, Chain, Error, Formula, Label, Numeric, Parametric, WeightKind};
use num_traits::Zero;
use proptest::prelude::*;

use crate::games::{Game, Move, fraction, games};
use crate::support::{dense, number, seeded};

fn prize(state: usize, least: i64) -> BigRational {
    fraction(least + (7 * state as i64) % 5, 3)
}

fn with_prizes(chain: Chain, least: i64) -> Chain {
    let prizes = Vec::from_iter((0..chain.state_count()).map(|state| (state, prize(state, least))));
    chain.with_state_reward("prize", prizes).unwrap()
}

/// Each state that `stops` leads only to a new last state, and earns its prize on the way.
fn with_an_exit(game: &Game, stops: impl Fn(usize) -> bool, least: i64) -> Chain {
    let (mut longer, exit) = (game.clone(), game.len());
    longer.moves.retain(|one| !stops(one.from));
    for from in (0..exit).filter(|&state| stops(state)) {
        longer.moves.push(Move { from, to: exit, weight: number("1"), gold: prize(from, least) });
        longer.rents[from] = number("0");
    }
    longer.rents.push(number("0"));
    longer.counted()
}

fn mixture(game: &Game) -> [(usize, u8); 2] {
    [(0, 1), (game.len() - 1, 2)]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn at_an_outcome(game in games(-4)) {
        let chain = with_prizes(game.counted(), -2);
        let has_ended = |state: usize| chain.class_of(chain.index(state).unwrap()).is_closed();
        let longer = with_an_exit(&game, has_ended, -2);
        let paid = chain.absorption().variance().by_outcome().reward("gold").payoff("prize");
        let mixed = paid.from_distribution(mixture(&game))?;
        let earned = longer.absorption().variance().reward("gold");
        let mut pairs = Vec::from_iter(paid.from_each(0..game.len())?.into_iter().zip(earned.from_each(0..game.len())?));
        pairs.push((mixed, earned.from_distribution(mixture(&game))?));
        for (paid, earned) in pairs {
            prop_assert_eq!((paid.reward(), paid.reward_variance("gold")), (earned.reward(), earned.reward_variance("gold")));
            let share = |(end, chance): (&str, &BigRational)| chance * paid.reward_given("gold", end).unwrap().unwrap().finite().unwrap();
            prop_assert_eq!(Some(&paid.probabilities().iter().map(share).sum()), paid.reward());
        }
    }

    #[test]
    fn at_a_target(game in games(0)) {
        let (chain, exit) = (with_prizes(game.counted(), 0), game.len());
        let longer = with_an_exit(&game, |state| state < 2, 0);
        let paid = chain.reach([Label("low")]).reward("gold").payoff("prize");
        let earned = longer.reach([exit]).reward("gold");
        let (paid, earned) = (paid.from_each(0..exit)?, earned.from_each(0..exit)?);
        for (paid, earned) in paid.iter().zip(&earned) {
            prop_assert_eq!((paid.reward(), paid.reward_given_reached("gold")), (earned.reward(), earned.reward_given_reached("gold")));
        }
        let (amounts, levels) = (["0", "2/3", "7/6", "4"].map(number), ["0.2", "1/3", "0.9", "1"].map(number));
        let paid = chain.time().target([Label("low")]).reward("gold").payoff("prize");
        let [paid, earned] = [paid, longer.time().target([exit]).reward("gold")].map(|question| {
            let question = question.within(&amounts).at(&amounts).quantiles(&levels);
            let mut times = question.from_each(0..exit).unwrap();
            times.push(question.from_distribution(mixture(&game)).unwrap());
            times
        });
        prop_assert_eq!(paid, earned);
    }

    #[test]
    fn at_a_horizon(game in games(-4)) {
        let (chain, horizons, factor) = (with_prizes(game.counted(), -2), [3, 0, 6], fraction(2, 3));
        let total = || chain.total("gold").within(horizons).discount_factor(&factor);
        let (paid, earned) = (total().payoff("prize").from_distribution(mixture(&game))?, total().from_distribution(mixture(&game))?);
        let alone = chain.payoff("prize", horizons).discount_factor(&factor).from_distribution(mixture(&game))?;
        let trace = chain.trace(horizons).from_distribution(mixture(&game))?;
        for (number, steps) in horizons.into_iter().enumerate() {
            let chances = dense(&chain, &trace.values()[number]).into_iter().enumerate();
            let mean = chances.map(|(state, chance)| chance * prize(state, -2)).sum::<BigRational>() * factor.pow(steps as i32);
            prop_assert_eq!(&paid.of("gold").unwrap()[number], &(&earned.of("gold").unwrap()[number] + &mean));
            prop_assert_eq!(&alone.of("prize").unwrap()[number], &mean);
        }
    }

    #[test]
    fn at_a_time(game in games(0)) {
        let chain = with_prizes(game.chain(WeightKind::Rates), 1);
        let paid = chain.payoff("prize", [2]).discount_rate(fraction(1, 4)).digits(12).all()?;
        for (paid, later) in paid.iter().zip(chain.trace([2]).digits(14).all()?) {
            let terms = later.values()[0].by_id().map(|(state, chance)| chance.as_f64() * prize(state.position(), 1).as_f64());
            prop_assert!((paid.of("prize").unwrap()[0].as_f64() / terms.sum::<f64>() - (-0.5_f64).exp()).abs() < 1e-10);
        }
    }
}

fn pegs() -> Parametric {
    let p = Formula::parameter("p").unwrap();
    let moves =
        [("top", "left", p.clone()), ("top", "mid", 1 - &p), ("mid", "top", Formula::from(1) / 2)];
    let chain =
        Parametric::from_edges(moves.into_iter().chain([("mid", "right", Formula::from(1) / 2)]));
    chain.unwrap().with_state_reward("payout", [("left", 100 * &p), ("right", 10.into())]).unwrap()
}

#[test]
fn a_prize_at_the_end_is_refused_as_a_reward_but_not_in_a_total() {
    let chain = pegs().at([("p", number("1/2"))]).unwrap();
    let refusals = [
        chain.absorption().reward("payout").from("top").unwrap_err(),
        chain.reach(["left"]).reward("payout").from("top").unwrap_err(),
        chain.time().reward("payout").from("top").unwrap_err(),
        chain.sensitivity().reward("payout").from("top").unwrap_err(),
    ];
    for refusal in refusals {
        assert!(
            matches!(refusal, Error::Unsuitable { .. }) && refusal.to_string().contains("payoff"),
            "{refusal}"
        );
    }
    assert_eq!(
        chain.total("payout").within([2]).from("top").unwrap().of("payout").unwrap(),
        [number("25")]
    );
    let reach = chain.reach(["left"]).payoff("payout").from("top").unwrap();
    assert_eq!(reach.reward_given_reached("payout"), Some(Mean::Finite(&number("50"))));
    assert!(
        chain
            .total("payout")
            .payoff("payout")
            .from("top")
            .unwrap_err()
            .to_string()
            .contains("within")
    );
}

#[test]
fn a_payoff_has_a_formula_and_the_derivative_of_that() {
    let (point, mixture) = ([("p", number("1/3"))], [("top", 1), ("left", 1)]);
    let formula = pegs()
        .absorption()
        .payoff("payout")
        .from_distribution(mixture)
        .unwrap()
        .reward()
        .unwrap()
        .clone();
    let chain = pegs().at(point.clone()).unwrap();
    let slope =
        chain.sensitivity().payoff("payout").by_parameters().from_distribution(mixture).unwrap();
    assert_eq!(slope.value(), &formula.at(point.clone()).unwrap());
    assert_eq!(slope.of_parameter("p"), Some(&formula.derivative("p").at(point.clone()).unwrap()));
    let later = pegs().payoff("payout", [3]).from("top").unwrap().of("payout").unwrap()[0].clone();
    let exact = chain.payoff("payout", [3]).from("top").unwrap().of("payout").unwrap()[0].clone();
    assert!(later.at(point).unwrap() == exact && !exact.is_zero());
}
