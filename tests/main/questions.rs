//! Laws that tie the answers together, and the refusal of those that are too large.

use absorb::analysis::Mean;
use absorb::format::decimal;
use absorb::{BigRational, Chain, Error, Monitor, Phase, Precision};
use num_traits::{Signed, Zero};
use proptest::prelude::*;

use crate::support::{chains, dense, number, seeded, times, transitions};

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn shares_are_stationary_and_give_return_times(chain in chains(10, 20)) {
        for class in chain.stationary().unwrap() {
            let shares = dense(&chain, class.shares());
            prop_assert_eq!(shares.iter().sum::<BigRational>(), number("1"));
            prop_assert_eq!(format!("{:?}", times(&shares, &transitions(&chain))), format!("{shares:?}"));
            let home = class.class().states().last().unwrap();
            let back = chain.reach([home]).steps().from_each(0..chain.state_count()).unwrap();
            let after: BigRational = chain.moves(home).map(|(to, p)| p * back[to.position()].steps().unwrap().finite().unwrap()).sum();
            prop_assert_eq!(class.return_time(home).unwrap(), Some(after + number("1")));
        }
    }

    #[test]
    fn means_by_outcome_average_to_the_steps_which_are_a_reward_of_one(chain in chains(10, 20)) {
        prop_assume!(chain.transient().next().is_some());
        let ones = (0..chain.state_count()).map(|state| (state, 1));
        let chain = chain.with_state_reward("one", ones).unwrap();
        for answer in chain.absorption().by_outcome().reward("one").all().unwrap() {
            let parts = answer.probabilities().iter().map(|(end, p)| p * answer.steps_given(end).unwrap().unwrap().finite().unwrap());
            prop_assert_eq!(&parts.sum::<BigRational>(), answer.steps());
            prop_assert_eq!(answer.reward(), Some(answer.steps()));
        }
    }

    #[test]
    fn reach_is_absorption_once_its_ends_absorb(chain in chains(10, 8), target: prop::sample::Index, avoid: prop::sample::Index) {
        let n = chain.state_count();
        let (target, avoid) = (target.index(n), avoid.index(n));
        let mut matrix = transitions(&chain);
        [target, avoid].into_iter().for_each(|state| matrix[state].fill(number("0")));
        let stopped = Chain::from_probabilities(matrix).unwrap();
        let chain = chain.with_state_reward("one", (0..n).map(|state| (state, 1))).unwrap();
        prop_assume!(stopped.transient().next().is_some());
        let question = chain.reach([target]).avoid([avoid]);
        let (plain, question) = (question.from_each(0..n).unwrap(), question.steps().reward("one"));
        for (start, reach) in question.from_each(0..n).unwrap().into_iter().enumerate() {
            let expected = stopped.absorption().by_outcome().from(start).unwrap();
            prop_assert_eq!(Ok(reach.probability()), expected.probability(target));
            prop_assert_eq!(reach.probability(), plain[start].probability());
            prop_assert_eq!(Ok(reach.steps_given_reached()), expected.steps_given(target));
            prop_assert_eq!(reach.steps() == Some(Mean::Infinite), *reach.probability() != number("1"));
            prop_assert_eq!(reach.reward().unwrap().finite(), reach.steps().unwrap().finite());
            prop_assert_eq!((plain[start].steps(), plain[start].reward()), (None, None));
            prop_assert_eq!(format!("{reach:?}"), format!("{:?}", question.from(start).unwrap()));
        }
    }

    #[test]
    fn step_is_repeated_multiplication(chain in chains(5, 4), steps in 0..70_u64) {
        let mut expected = vec![number("0"); chain.state_count()];
        expected[0] = number("1");
        let matrix = transitions(&chain);
        (0..steps).for_each(|_| expected = times(&expected, &matrix));
        prop_assert_eq!(format!("{:?}", dense(&chain, &chain.step(steps).from(0).unwrap())), format!("{expected:?}"));
    }

    #[test]
    fn time_agrees_with_step_and_quantiles_are_least(chain in chains(6, 3), steps in 0..30_u64) {
        let n = chain.state_count();
        let done = |start: usize, steps: u64| -> BigRational {
            let after = chain.step(steps).from(start).unwrap();
            after.by_id().filter(|(state, _)| chain.class_of(*state).is_closed()).map(|(_, p)| p).sum()
        };
        // The first level is a tie by construction.
        let levels = [done(0, steps), number("0.9"), number("1e-400"), number("0")];
        let question = chain.time().within([steps, 1]).quantiles(&levels);
        for (start, time) in question.from_each(0..n).unwrap().into_iter().enumerate() {
            prop_assert_eq!(time.within(), [done(start, steps), done(start, 1)]);
            prop_assert_eq!(format!("{time:?}"), format!("{:?}", question.from(start).unwrap()));
            for (level, quantile) in levels.iter().zip(time.quantiles()) {
                let Some(k) = *quantile else {
                    prop_assert!(*level == number("1") && done(start, n as u64) < *level);
                    continue;
                };
                prop_assert!(done(start, k) >= *level && (k == 0 || done(start, k - 1) < *level));
            }
        }
    }

    #[test]
    fn decimals_are_correctly_rounded(top: i64, bottom in 1..u64::MAX, shift in -500..500, digits in 1..30_usize) {
        let value = BigRational::new(top.into(), bottom.into()) * number(&format!("1e{shift}"));
        let text = decimal(&value, digits);
        let mantissa = text.split('e').next().unwrap().replace(['-', '.'], "");
        prop_assert!(value.is_zero() || mantissa.trim_start_matches('0').len() == digits);
        let last_place = number(&text).abs() / number(&mantissa).max(number("1"));
        prop_assert!((number(&text) - value).abs() * number("2") <= last_place);
    }
}

#[test]
fn decimal_ties_and_carries() {
    let cases = [
        ("0.125", 2, "0.12"),
        ("0.135", 2, "0.14"),
        ("0.9996", 3, "1.00"),
        ("-999.5", 3, "-1.00e3"),
        ("1e-400", 1, "1e-400"),
        ("100", 3, "100"),
    ];
    cases
        .into_iter()
        .for_each(|(value, digits, text)| assert_eq!(decimal(&number(value), digits), text));
}

#[test]
fn far_steps_are_answered_when_the_answer_is_short() {
    let after = |chain: &str| {
        format!("{:?}", chain.parse::<Chain>().unwrap().step(1_000_000_000_000).from(0).unwrap())
    };
    assert_eq!(after("[[0, 1, 0], [0, 0, 1], [1, 0, 0]]"), r#"{"1": "1"}"#);
    assert_eq!(after("[[0, 1, 2], [0, 0, 0], [0, 0, 0]]"), r#"{"1": "1/3", "2": "2/3"}"#);
    let biomes = Chain::from_counts([[6, 3, 1], [3, 6, 1], [2, 2, 6]]).unwrap();
    let settled = biomes.step(u64::MAX).from_distribution([(0, 2), (1, 2), (2, 1)]).unwrap();
    assert_eq!(format!("{settled:?}"), r#"{"0": "2/5", "1": "2/5", "2": "1/5"}"#);
    assert_eq!(after("[[1, 1008], [1, 1008]]"), r#"{"0": "1/1009", "1": "1008/1009"}"#);
}

#[test]
fn quantiles_at_the_edges() {
    let quantile = |chain: &str, target: usize, level: &str| {
        chain
            .parse::<Chain>()
            .unwrap()
            .time()
            .target([target])
            .quantiles([number(level)])
            .from(0)
            .map(|time| time.quantiles()[0])
    };
    // ⌈ln 2 / −ln(1 − 10⁻¹²)⌉
    assert_eq!(quantile("[[999999999999, 1], [0, 0]]", 1, "0.5"), Ok(Some(693_147_180_560)));
    assert_eq!(quantile("[[1, 1], [0, 0]]", 1, "1"), Ok(None));
    assert_eq!(quantile("[[0, 1, 1], [0, 0, 1], [0, 0, 0]]", 2, "1"), Ok(Some(2)));
    assert_eq!(quantile("[[0, 1, 1], [0, 1, 0], [0, 0, 0]]", 2, "1/2"), Ok(Some(1)));
    assert_eq!(quantile("[[1, 1, 1], [0, 1, 0], [0, 0, 0]]", 2, "1/2"), Ok(None));
    assert_eq!(quantile("[[1, 1], [0, 0]]", 1, "1.5"), Err(Error::InvalidQuantile));
}

#[test]
fn astronomical_answers_are_refused_with_an_estimate() {
    let slow = Chain::from_counts([[10_u128.pow(20), 1], [0, 0]]).unwrap();
    let line = Chain::explore(0, |&n| (n < 100_000).then_some((n + 1, 1))).unwrap();
    let refusals = [
        (slow.step(1_000_000_000_000).from(0).unwrap_err(), "2e13 digits"),
        (slow.time().within([1_000_000_000_000]).from(0).unwrap_err(), "2e13 digits"),
        (slow.time().quantiles([number("0.5")]).from(0).unwrap_err(), "1e18 steps"),
        (line.visits().all().unwrap_err(), "5000050000 numbers"),
    ];
    for (error, estimate) in refusals {
        assert!(
            matches!(error, Error::TooLarge { .. }) && error.to_string().contains(estimate),
            "{error}"
        );
    }
}

#[test]
fn a_quantile_is_refused_by_a_bound_on_it_and_not_by_the_mean() {
    // The lines are too long to square. With a pull away from the end, the median is astronomical.
    let line = |pull: u32, length: u32| {
        let steps = move |&x: &u32| {
            if x == 0 { vec![] } else { vec![(x - 1, 20), ((x + 1).min(length), pull)] }
        };
        Chain::explore(20, steps).unwrap()
    };
    let median = |pull, length| {
        line(pull, length)
            .time()
            .quantiles([number("0.5")])
            .from(20)
            .map(|time| time.quantiles()[0])
    };
    // By the reflection principle, from binomial sums.
    let exact = line(20, 3000).time().within([878, 880]).digits(6).from(20).unwrap();
    assert_eq!(format!("{:?}", exact.within()), "[0.499963, 0.500450]");
    assert_eq!(median(20, 3000), Ok(Some(880)));
    let refusal = median(22, 9000).unwrap_err().to_string();
    assert!(refusal.contains("too far to work out"), "{refusal}");
    // A strong pull settles the walk, which can then be followed to the limit.
    let refusal = median(40, 3000).unwrap_err().to_string();
    assert!(refusal.contains("past the limit of 1e18 steps"), "{refusal}");
}

#[test]
fn a_monitor_sees_progress_only_while_it_watches() {
    let (chain, monitor) = (Chain::from_counts([[9, 1], [0, 0]]).unwrap(), Monitor::new());
    monitor.watch(|| chain.absorption().from(0)).unwrap();
    assert_eq!(monitor.progress().unwrap().phase, Phase::Reducing);
    monitor.cancel();
    assert_eq!(monitor.watch(|| chain.step(5).from(0)).unwrap_err(), Error::Cancelled);
    assert!(chain.step(5).from(0).is_ok());
}

#[test]
fn check_names_the_usual_mistakes() {
    let kinds = |chain: &str| {
        let findings = chain.parse::<Chain>().unwrap().check().unwrap().findings;
        findings
            .iter()
            .map(|finding| {
                format!(
                    "{} {:?}",
                    finding.kind,
                    Vec::from_iter(finding.states.iter().map(|state| state.position()))
                )
            })
            .collect::<Vec<_>>()
    };
    assert!(kinds("[[6, 3, 1], [3, 6, 1], [2, 2, 6]]").is_empty());
    assert!(kinds("[[0, 1, 1], [0, 0, 1], [0, 0, 0]]").is_empty());
    assert_eq!(kinds("[[1, 1, 0], [1, 1, 0], [1, 1, 0]]"), ["never-entered [2]"]);
    assert_eq!(
        kinds("[[0, 1, 0, 0], [0, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0]]"),
        ["unreachable [2, 3]"]
    );
    assert_eq!(kinds("[[1, 1, 1, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]]"), ["trap [2, 3]"]);
    assert_eq!(kinds("[[0, 1], [1, 0]]"), ["lockstep [0, 1]", "flicker [0, 1]"]);
    assert_eq!(kinds("[[99, 1], [1, 1]]"), ["fills [0]"]);
}

#[test]
fn a_share_is_over_three_quarters_or_not_whatever_its_digits() {
    // State 0 is left with a chance of 1/6, so its share is over 3/4 if the way back is over 1/2.
    let large = 10_u128.pow(30);
    for (back, stay, fills) in
        [(1, 1, false), (51, 49, true), (large + 1, large, true), (large, large + 1, false)]
    {
        let chain = Chain::from_counts([[5, 1], [back, stay]]).unwrap();
        for precision in
            [Precision::Exact, Precision::Digits(1), Precision::Digits(2), Precision::Digits(20)]
        {
            let findings = chain.check_to(precision).unwrap().findings;
            assert_eq!(findings.len(), usize::from(fills), "{back} to {stay}, {precision:?}");
        }
    }
}

#[test]
fn a_curve_has_the_chances_within_as_floats() {
    let chain = Chain::from_counts([[2, 1], [0, 0]]).unwrap();
    let curve = chain.time().within([2, 0, 1000]).quantiles([2]).curve(0);
    assert_eq!(curve, Ok(vec![0.555555555555556, 0.0, 1.0]));
}

#[test]
fn far_horizons_of_a_large_chain_come_from_its_powers() {
    // A lazy walk on a ring of 100 is uniform long before it has taken these steps.
    let ring = Chain::explore(0, |&x: &u32| [(x, 1), ((x + 1) % 100, 1), ((x + 99) % 100, 1)]);
    let settled = ring.unwrap().step(1_000_000_000).digits(10).from(0).unwrap();
    assert_eq!(settled.iter().len(), 100);
    assert!(settled.iter().all(|(_, share)| share.to_string() == "0.01000000000"), "{settled:?}");
}

#[test]
fn a_label_of_several_states_is_no_start() {
    let chain = Chain::from_counts([[0, 1], [1, 0]]).unwrap().with_label("both", [0, 1]).unwrap();
    for error in [chain.index("both"), chain.index(absorb::Label("both"))] {
        let error = error.unwrap_err().to_string();
        assert!(error.contains("one state is needed"), "{error}");
    }
}

#[test]
fn an_explorers_reward_needs_a_move() {
    let explorer = absorb::Explorer::new([0]);
    let error = explorer.explore(|_, moves| _ = moves.reward("gold", 1).add(0, 1)).unwrap_err();
    assert!(error.to_string().contains("before any move"), "{error}");
}

#[test]
fn a_builders_reward_needs_a_move_even_of_weight_zero() {
    let mut builder = absorb::Builder::new();
    let state = builder.state("Forge");
    let error = builder.reward("gold", 1).unwrap_err();
    assert!(error.to_string().contains("before any move"), "{error}");
    assert!(builder.add_move(state, state, 0).unwrap().reward("gold", 1).is_ok());
}

#[test]
fn passage_from_one_start_in_a_class_of_several_batches() {
    // On a ring of n states, a fair walk takes d·(n − d) steps to go a distance d.
    let chain = Chain::explore(0, |&x: &u32| [((x + 1) % 300, 1), ((x + 299) % 300, 1)]).unwrap();
    let passage = chain.passage().from(7).unwrap();
    for distance in 0..300 {
        let steps = passage.steps_to((7 + distance) % 300).unwrap();
        assert_eq!(steps.to_string(), (distance * (300 - distance)).to_string());
    }
    let long = Chain::explore(0, |&x: &u32| [((x + 1) % 40_000, 1)]).unwrap();
    let refusal = long.passage().from(0).unwrap_err().to_string();
    assert!(refusal.contains("each of 39999 states"), "{refusal}");
}
