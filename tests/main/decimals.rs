//! Decimals are exactly the digits of the rounded fraction, on chains that are made to be hard.

use absorb::analysis::Method;
use absorb::format::decimal;
use absorb::{BigRational, BigUint, Chain, Error, Explorer, Number, Precision, WeightKind};
use proptest::prelude::*;
use serde_json::Value;

use crate::support::{chains, counts, number, seeded};

/// An answer in JSON, with each fraction rounded.
fn rounded(answer: Value, digits: usize) -> Value {
    let round_member = |(key, member): (String, Value)| {
        let is_number = !["from", "class", "quantiles"].contains(&&*key);
        (key, if is_number { rounded(member, digits) } else { member })
    };
    match answer {
        Value::String(text) => {
            text.parse().map_or(text, |exact: BigRational| decimal(&exact, digits)).into()
        }
        Value::Array(items) => items.into_iter().map(|item| rounded(item, digits)).collect(),
        Value::Object(members) => members.into_iter().map(round_member).collect(),
        other => other,
    }
}

/// Asks a question in fractions and in decimals. Both may refuse a reward that is only paid at the end.
macro_rules! assert_rounds {
    ($digits:expr, $question:expr, $($ask:tt)*) => {{
        let exact = $question.$($ask)*.map(|answer| serde_json::to_value(answer).unwrap());
        let decimals = $question.digits($digits).$($ask)*.map(|answer| serde_json::to_value(answer).unwrap());
        assert!(exact.as_ref().err().is_none_or(|refusal| refusal.to_string().contains("payoff")));
        assert_eq!(decimals, exact.map(|exact| rounded(exact, $digits)));
    }};
}

fn assert_every_question_rounds(chain: Chain, digits: usize, steps: u64) {
    let (n, last) = (chain.state_count(), chain.state_count() - 1);
    let amounts = (0..n).map(|state| (state, number(&format!("{}/3", state as i64 % 5 - 2))));
    let chain = chain.with_state_reward("r", amounts).unwrap();
    let absorption = || chain.absorption().variance().by_outcome().reward("r");
    assert_rounds!(digits, absorption(), from(0));
    assert_rounds!(digits, absorption(), from_each(0..n));
    assert_rounds!(digits, chain.absorption(), from_each(0..n));
    assert_rounds!(digits, chain.visits(), from_each([0, last]));
    assert_rounds!(digits, chain.reach([last]).steps().reward("r"), all());
    assert_rounds!(digits, chain.reach([last / 2]).avoid([last]), from(0));
    assert_rounds!(digits, chain.long_run(), all());
    assert_rounds!(digits, chain.step(steps), from(0));
    assert_rounds!(digits, chain.time().within([steps, 1]), from(0));
    assert_rounds!(digits, chain.time().target([last]).within([steps]), all());
    let (random, horizons) = ([(0, 1), (last, 2)], [0, steps, steps / 2]);
    assert_rounds!(digits, absorption(), from_distribution(random));
    assert_rounds!(digits, chain.long_run().reward("r"), all());
    assert_rounds!(digits, chain.passage(), all());
    assert_rounds!(digits, chain.time().at(horizons), from_distribution(random));
    assert_rounds!(digits, chain.time().target([last]).at(horizons), all());
    assert_rounds!(digits, chain.visits_within(horizons), from(0));
    assert_rounds!(digits, chain.total("r").within(horizons), from(0));
    assert_rounds!(digits, chain.total("r").within(horizons).discount_rate(1), all());
    assert_rounds!(digits, chain.total("r").discount_rate(2), all());
    assert_rounds!(digits, chain.absorption().variance().by_outcome().payoff("r"), from_each(0..n));
    assert_rounds!(digits, chain.total("r").payoff("r").within(horizons), all());
    assert_rounds!(digits, chain.sensitivity().target([last]), all());
    assert_rounds!(digits, chain.sensitivity().payoff("r"), from_distribution(random));
    assert_rounds!(digits, chain.sensitivity().target([last]).by_states(), all());
    let chain =
        chain.with_label("even", (0..n).step_by(2)).unwrap().with_label("last", [last]).unwrap();
    assert_rounds!(digits, chain.sensitivity().target([last]).by_labels(), all());
    assert_rounds!(digits, chain.absorption().by_label(), all());
    let chain = chain.with_state_reward("fee", (0..n).map(|state| (state, state % 3))).unwrap();
    assert_rounds!(digits, chain.time().reward("fee").within(horizons).at(horizons), all());
}

fn digits() -> impl Strategy<Value = usize> {
    prop_oneof![4 => 1..4_usize, 4 => 4..20_usize, 1 => 20..80_usize]
}

/// Some weights are 10⁴⁰⁰ times the others, which makes wells, tiny exits and near ties.
fn lopsided_chains() -> impl Strategy<Value = Chain> {
    let exponent = prop_oneof![6 => Just(0), 1 => Just(20), 1 => Just(60), 1 => Just(400)];
    (counts(2..=7, 3), prop::collection::vec(exponent, 49)).prop_map(|(mut counts, exponents)| {
        for (count, exponent) in counts.iter_mut().flatten().zip(exponents) {
            *count *= BigUint::from(10_u8).pow(exponent);
        }
        Chain::from_counts(counts).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    /// Weights of one or two bits make many exact ties and zeros.
    #[test]
    fn on_small_weights(chain in chains(9, 2), digits in digits(), steps in 0..40_u64) {
        assert_every_question_rounds(chain, digits, steps);
    }

    #[test]
    fn on_weights_that_no_float_holds(chain in chains(8, 150), digits in digits(), steps in 0..9_u64) {
        assert_every_question_rounds(chain, digits, steps);
    }

    #[test]
    fn on_wells_and_tiny_exits(chain in lopsided_chains(), digits in digits(), steps in 0..5_u64) {
        assert_every_question_rounds(chain, digits, steps);
    }
}

#[test]
fn a_tie_goes_to_the_even_digit_and_a_near_tie_does_not() {
    let chance = |weights: &str| {
        let chain: Chain = format!("[[0, {weights}], [0, 0, 0], [0, 0, 0]]").parse().unwrap();
        chain.absorption().digits(2).from(0).unwrap().probability(1).unwrap().to_string()
    };
    assert_eq!(chance("1, 7"), "0.12");
    assert_eq!(chance(&format!("1{}1, 7e3001", "0".repeat(3000))), "0.13");
    assert_eq!(chance("1, 1e400"), "1.0e-400");
}

#[test]
fn the_textbook_method_rounds_too_and_digits_have_limits() {
    let chain = Chain::from_counts([[1, 3], [0, 0]]).unwrap();
    let answer = chain.absorption().method(Method::GaussJordan).digits(3).from(0).unwrap();
    assert_eq!(answer.steps().to_string(), "1.33");
    for digits in [0, 1_000_001] {
        assert!(matches!(chain.visits().digits(digits).from(0), Err(Error::Unsuitable { .. })));
    }
}

/// Gambler's ruin from the middle of a line, with odds of `up` to `down`.
fn ruin(length: u32, up: u32, down: u32) -> Chain<u32> {
    let bets = |&coins: &u32| {
        if coins == 0 || coins == length {
            vec![]
        } else {
            vec![(coins + 1, up), (coins - 1, down)]
        }
    };
    Chain::explore(length / 2, bets).unwrap()
}

#[test]
fn a_chance_far_below_any_float_gets_its_digits() {
    // The chance of winning is 1/(1 + (19/18)^20000).
    let odds = BigRational::new_raw(
        absorb::BigInt::from(18).pow(20_000),
        absorb::BigInt::from(19).pow(20_000),
    );
    let answer = ruin(40_000, 18, 19).absorption().variance().digits(12).from(20_000).unwrap();
    assert_eq!(answer.probability(40_000).unwrap().to_string(), decimal(&odds, 12));
    assert_eq!(answer.steps().to_string(), "740000.000000");
}

#[test]
fn fractions_give_way_to_decimals_only_when_they_are_dear() {
    let steps = |length| {
        ruin(length, 1008, 1009)
            .absorption()
            .precision(Precision::ExactIfCheap(6))
            .from(length / 2)
            .unwrap()
            .steps()
            .clone()
    };
    assert!(matches!(steps(100), Number::Fraction(_)));
    assert!(matches!(steps(20_000), Number::Decimal(_)));
}

#[test]
fn far_steps_cost_their_digits() {
    let chain = Chain::from_counts([[1, 1], [0, 0]]).unwrap();
    let after = chain.step(1_000_000_000_000).digits(6).from(0).unwrap();
    assert_eq!(format!("{after:?}"), r#"{"0": "1.04425e-301029995664", "1": "1.00000"}"#);
    let refusal = chain.step(u64::MAX).digits(6).from(0).unwrap_err();
    assert!(
        matches!(refusal, Error::TooLarge { .. })
            && !refusal.remedies().iter().any(|remedy| remedy.action == absorb::Action::Digits)
    );
}

/// Four states on each of the `period` days of a cycle, any of which may lead to any on the next day. The
/// first state has an exit of this weight, beside about 4,000 for its other moves.
fn days(period: u32, exit: u32) -> Chain<u32> {
    let moves = |&state: &u32| {
        let tomorrow = (state / 4 + 1) % period * 4;
        let onward = (0..4).map(|to| (tomorrow + to, 1000 + (state * 7 + to * to) % 5 * 30));
        let all = onward.chain((state == 0).then_some((u32::MAX, exit)));
        if state == u32::MAX { Vec::new() } else { all.collect() }
    };
    Chain::explore(0, moves).unwrap()
}

#[test]
fn a_settled_walk_gives_the_digits_of_the_fraction_in_every_phase_of_its_period() {
    for (period, exit) in [(1, 0), (1, 500), (2, 7), (3, 0), (7, 100)] {
        let chain = days(period, exit).with_state_reward("r", [(0, 2), (1, -1)]).unwrap();
        let horizons = [3, 600, 601, 602];
        assert_rounds!(12, chain.trace(horizons), from(0));
        assert_rounds!(5, chain.trace(horizons), from_each([0, 1]));
        assert_rounds!(12, chain.visits_within(horizons), from(1));
        assert_rounds!(12, chain.total("r").within(horizons), from(0));
        assert_rounds!(12, chain.time().within(horizons).at(horizons), from(0));
    }
}

/// A well-mixed graph, each of whose states is left for good with a chance of one in a billion, or at that
/// rate. It is too large to square.
fn tangle(kind: WeightKind) -> Chain<u32> {
    const STATES: u32 = 8000;
    let end = STATES;
    let explored = Explorer::new([0]).weights(kind).explore(|&x: &u32, moves| {
        if x != end {
            let onward = [(3 * x + 1, 3), (7 * x + 2, 3), (x / 2, 1), (x + 1, 2)];
            for (to, ninths) in onward {
                moves.add(to % STATES, 111_111_111 * ninths);
            }
            moves.add(end, 1);
        }
    });
    explored.unwrap()
}

#[test]
fn a_large_chain_that_mixes_well_is_followed_to_a_rare_end() {
    // (1 − 10⁻⁹)ᵏ, by Python's `decimal` to 60 digits.
    let chain = tangle(WeightKind::Counts);
    let time = chain.time().within([3_000_000_000_u64]).quantiles([number("0.5")]);
    let time = time.digits(10).from(0).unwrap();
    assert_eq!(time.within()[0].to_string(), "0.9502129317");
    assert_eq!(time.quantiles(), [Some(693_147_181)]);
    // 1 − e^(−1/100), after ten million ticks.
    let chain = tangle(WeightKind::Rates);
    let time = chain.time().within([number("1/100")]).digits(10).from(0).unwrap();
    assert_eq!(time.within()[0].to_string(), "0.009950166251");
}

/// A fair walk between two ends, which may also jump to any state. The chance of a long jump is too
/// small for a plain float, as in a binomial distribution's tails.
fn drift() -> Chain {
    const LAST: u32 = 16;
    let weight = |from: u32, to: u32| match from.abs_diff(to) {
        _ if from.is_multiple_of(LAST) => BigUint::ZERO,
        distance => BigUint::from(1_u8) << (500 - 100 * (distance.clamp(1, 6) - 1)),
    };
    Chain::from_counts((0..=LAST).map(|from| (0..=LAST).map(move |to| weight(from, to)))).unwrap()
}

#[test]
fn chances_too_small_for_a_float_are_bounded_or_kept() {
    let chain = drift();
    assert_rounds!(8, chain.visits(), all());
    for steps in [1, 4, 12] {
        assert_rounds!(8, chain.step(steps), from(8));
        assert_rounds!(8, chain.time().within([steps]), from_each([3, 8]));
    }
    assert_rounds!(8, chain.visits_within([9]), from_each([0, 1]));
}

#[test]
fn a_tie_at_an_early_horizon_needs_no_fraction_at_a_late_one() {
    // Ten tails in a row have the chance 0.0009765625, which is halfway between two decimals of six digits.
    let flips = |&x: &u32| if x % 20 == 0 { vec![] } else { vec![(x - 1, 1), (x + 1, 1)] };
    let chain = Chain::explore(10, flips).unwrap().with_state_reward("r", [(1, 1)]).unwrap();
    let (horizons, tie) = ([1_000_000_000_u64, 10], decimal(&number("1/1024"), 6));
    let trace = chain.trace(horizons).digits(6).from(10).unwrap();
    let ruined: Vec<_> = trace.values().iter().map(|at| at.get(0).unwrap().to_string()).collect();
    assert_eq!(ruined, ["0.500000", &tie]);
    let time = chain.time().target([0]).within(horizons).at([10]).digits(6).from(10).unwrap();
    assert_eq!(format!("{:?}", time.within()), format!("[0.500000, {tie}]"));
    assert_eq!(time.at()[0].to_string(), tie);
    // The state beside the end is first reached by nine tails, and is visited once on average.
    let total = chain.total("r").within(horizons).digits(6).from(10).unwrap();
    assert_eq!(
        format!("{:?}", total.of("r").unwrap()),
        format!("[1.00000, {}]", decimal(&number("1/512"), 6))
    );
    for digits in 1..8 {
        assert_rounds!(digits, chain.trace(0..40), from_each([3, 10]));
        assert_rounds!(
            digits,
            chain.time().target([0, 3]).within(0..40).at(0..20),
            from_each([3, 10])
        );
        assert_rounds!(digits, chain.time().reward("r").within(0..9).at(0..5), from(2));
        assert_rounds!(digits, chain.total("r").within(0..40), from_each([1, 2, 10]));
    }
}

#[test]
fn a_far_step_that_nears_a_tie_has_one_more_digit_and_a_near_one_is_rounded() {
    // The chances tend to 0.625 and 0.375, and the first is 0.64 after two steps and 0.628 after three.
    let chain = Chain::from_counts([[7, 3], [5, 5]]).unwrap();
    let trace = chain.trace([1_000_000_000, 3, 200]).digits(2).from(0).unwrap();
    let shown = Vec::from_iter(trace.values().iter().map(|at| format!("{at:?}")));
    assert_eq!(shown[0], r#"{"0": "0.625", "1": "0.375"}"#);
    assert_eq!(shown[1..], [r#"{"0": "0.63", "1": "0.37"}"#; 2]);
}

#[test]
fn a_cheap_tie_is_rounded_beside_one_that_is_out_of_reach() {
    // From 0 the chance of 0 is 0.85 after one step, and tends to 0.25.
    let chain = Chain::from_counts([[17, 3], [1, 19]]).unwrap();
    let trace = chain.trace([1_000_000_000, 1]).digits(1).from(0).unwrap();
    let shown = Vec::from_iter(trace.values().iter().map(|at| at.get(0).unwrap().to_string()));
    assert_eq!(shown, ["0.25", "0.8"]);
}

#[test]
fn with_rates_a_figure_near_a_tie_is_rounded_the_right_way_or_keeps_a_digit() {
    // The chance of being up is 127/128 = 0.9921875, less e^(-128t) of that.
    let chain: Chain = "from,to,rate\nup,down,1\ndown,up,127".parse().unwrap();
    let up = |start, time: u64| {
        chain.step(time).digits(6).from(start).unwrap().get("up").unwrap().to_string()
    };
    assert_eq!(
        [up("down", 1), up("up", 1), up("down", 1_000_000)],
        ["0.992187", "0.992188", "0.9921875"]
    );
    // The median is ln 2 over the rate, and 4 ln 2 = 2.772588722239781237668928485832706272302…
    let median = |rate: &str| {
        let chain = absorb::format::Reader::new()
            .literal(true)
            .read(format!("from,to,rate\na,x,{rate}").as_bytes());
        let time =
            chain.unwrap().chain.time().quantiles([number("1/2")]).digits(1).from("a").unwrap();
        time.quantile_amounts()[0].as_ref().unwrap().to_string()
    };
    let rates = [
        "2.77259",
        "2.77258",
        "2.7725887222397812376689284858328",
        "2.7725887222397812376689284858327",
    ];
    assert_eq!(rates.map(median), ["0.2", "0.3", "0.2", "0.3"]);
}

#[test]
fn one_tie_does_not_send_the_other_figures_to_fractions() {
    // The fractions of this grid would take minutes, and only the start apart from it has a tie.
    let moves = |&(x, y): &(i32, i32)| match (x, y) {
        (-5, _) => vec![((-1, -1), 1), ((-2, -2), 7)],
        (0..150, 0..150) => {
            let next = |(x, y): (i32, i32)| {
                if x.min(y) < 0 {
                    (-1, -1)
                } else if x.max(y) == 150 {
                    (-2, -2)
                } else {
                    (x, y)
                }
            };
            let weights = [1009 + x, 997 + y, 983 + x * y, 1013];
            [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
                .map(next)
                .into_iter()
                .zip(weights)
                .collect()
        }
        _ => vec![],
    };
    let explorer = Explorer::new([(-5, 0), (70, 70)]);
    let chain = explorer.explore(|state, next| {
        moves(state).into_iter().for_each(|(to, weight)| _ = next.add(to, weight))
    });
    let answers = chain.unwrap().absorption().digits(2).from_each([(-5, 0), (70, 70)]).unwrap();
    assert_eq!(answers[0].probability((-1, -1)).unwrap().to_string(), "0.12");
}
