//! The fast solver against Gauss-Jordan elimination, against the laws, and on awkward shapes.

use absorb::analysis::{Absorption, Method};
use absorb::{BigRational, BigUint, Chain, Error};
use proptest::prelude::*;

use crate::support::{chains, counts, dense, number, seeded, times, transitions};

/// As text, so that a fraction that is not in lowest terms differs.
fn everything(answer: &Absorption) -> String {
    format!("{answer:?}")
}

fn assert_methods_agree(chain: Chain) {
    let n = chain.state_count();
    let chain = chain
        .with_state_reward(
            "r",
            (0..n).map(|state| (state, number(&format!("{}/3", state as i64 - 2)))),
        )
        .and_then(|chain| chain.with_transition_reward("r", [(0, n - 1, number("-7/2"))]))
        .unwrap();
    let question = |method| chain.absorption().variance().by_outcome().reward("r").method(method);
    let describe = |answers: Vec<Absorption>| answers.iter().map(everything).collect::<Vec<_>>();
    let expected = describe(question(Method::GaussJordan).from_each(0..n).unwrap());
    let rows = chain.visits().method(Method::GaussJordan).from_each(0..n).unwrap();
    for starts in [(0..n).collect(), vec![0], vec![n - 1], vec![n / 2, 0, n / 2]] {
        let answers = describe(question(Method::Fast).from_each(starts.clone()).unwrap());
        let visits = chain.visits().from_each(starts.clone()).unwrap();
        for ((start, answer), visits) in starts.into_iter().zip(answers).zip(visits) {
            assert_eq!(answer, expected[start]);
            assert_eq!(format!("{visits:?}"), format!("{:?}", rows[start]));
        }
    }
}

/// Strings of cycles of several sizes, with moves from each to later ones.
fn linked_cycles() -> impl Strategy<Value = Chain> {
    let sizes = prop::collection::vec(prop_oneof![1..3_usize, 8..18_usize, 48..70_usize], 1..5);
    (sizes, any::<u64>(), prop_oneof![Just(3), Just(1000), Just(1 << 40)]).prop_map(
        |(sizes, mut seed, largest): (_, _, u64)| {
            let mut below = |limit: u64| {
                seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
                (seed >> 20) % limit
            };
            let n = sizes.iter().sum::<usize>() + 3;
            let (mut counts, mut first) = (vec![vec![0; n]; n], 0);
            for size in sizes {
                for (offset, row) in counts[first..first + size].iter_mut().enumerate() {
                    row[first + (offset + 1) % size] = 1 + below(largest);
                    row[first + below(size as u64) as usize] += below(largest);
                    if offset % 7 == 0 {
                        row[first + size + below((n - first - size) as u64) as usize] =
                            1 + below(largest);
                    }
                }
                first += size;
            }
            Chain::from_counts(counts).unwrap()
        },
    )
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn equals_gauss_jordan_on_small_weights(chain in chains(18, 6)) {
        assert_methods_agree(chain);
    }

    #[test]
    fn equals_gauss_jordan_on_large_weights(chain in chains(10, 100)) {
        assert_methods_agree(chain);
    }

    #[test]
    fn rows_of_b_sum_to_one_and_n_is_the_inverse(chain in chains(12, 10)) {
        for answer in chain.absorption().all().unwrap() {
            prop_assert_eq!(answer.probabilities().iter().map(|(_, p)| p).sum::<BigRational>(), number("1"));
        }
        let transient: Vec<_> = chain.transient().collect();
        let row = |row: &absorb::analysis::Values| transient.iter().map(|&to| row.get(to).unwrap().clone()).collect();
        let n: Vec<Vec<_>> = chain.visits().all().unwrap().iter().map(row).collect();
        for (i, row) in chain.canonical().unwrap().identity_minus_q().iter().enumerate() {
            let unit: Vec<_> = (0..n.len()).map(|j| number(if i == j { "1" } else { "0" })).collect();
            prop_assert_eq!(times(row, &n), unit);
        }
    }

    #[test]
    fn renumbering_and_scaling_change_nothing(
        (counts, order) in counts(1..=20, 12).prop_flat_map(|counts| {
            let order = Just((0..counts.len()).collect::<Vec<_>>()).prop_shuffle();
            (Just(counts), order)
        }),
        scale in 1..u128::MAX,
    ) {
        let row = |&from: &usize| order.iter().map(|&to| &counts[from][to] * if from == 0 { scale } else { 1 }).collect::<Vec<_>>();
        let (before, after) = (Chain::from_counts(&counts).unwrap(), Chain::from_counts(order.iter().map(row)).unwrap());
        let old_answers = before.absorption().from_each(order.iter().copied()).unwrap();
        for (old, new) in old_answers.iter().zip(after.absorption().from_each(0..order.len()).unwrap()) {
            prop_assert_eq!(old.steps(), new.steps());
            for (new_state, &old_state) in order.iter().enumerate() {
                prop_assert_eq!(old.probability(old_state), new.probability(new_state));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Too large for Gauss-Jordan, so the answers are put back into their equations.
    #[test]
    fn larger_chains_satisfy_their_equations(chain in linked_cycles()) {
        let n = chain.state_count();
        let all = chain.absorption().variance().by_outcome().from_each(0..n).unwrap();
        for state in chain.transient().step_by(5) {
            let steps: BigRational = chain.moves(state).map(|(to, p)| p * all[to.position()].steps()).sum();
            prop_assert_eq!((steps + number("1")).to_string(), all[state.position()].steps().to_string());
            let ends: BigRational = chain.moves(state).map(|(to, p)| p * all[to.position()].probability(n - 1).unwrap()).sum();
            prop_assert_eq!(ends.to_string(), all[state.position()].probability(n - 1).unwrap().to_string());
        }
        let one = chain.absorption().variance().by_outcome().from(0).unwrap();
        prop_assert_eq!(everything(&one), everything(&all[0]));
        let visits = dense(&chain, &chain.visits().from(0).unwrap());
        let entering: BigRational = visits.iter().zip(transitions(&chain)).map(|(v, row)| v * &row[0]).sum();
        prop_assert_eq!(&visits[0], &(entering + number("1")));
    }
}

#[test]
fn a_long_line_needs_no_deep_stack() {
    let n = 50_000_u64;
    let walk =
        Chain::explore(
            1,
            |&x| if x == 0 || x == n { vec![] } else { vec![(x - 1, 1), (x + 1, 1)] },
        )
        .unwrap();
    let answer = walk.absorption().from(1).unwrap();
    assert_eq!(answer.steps().to_string(), (n - 1).to_string());
    assert_eq!(answer.probability(n).unwrap().to_string(), format!("1/{n}"));
}

#[test]
fn paths_that_split_and_join_keep_short_fractions() {
    let diamonds = Chain::explore((0_u64, 0), |&(level, side)| match (level, side) {
        (5000, _) => vec![],
        (_, 0) => vec![((level, 1), 1), ((level, 2), 1_000_003 + 2 * level)],
        _ => vec![((level + 1, 0), 1)],
    });
    assert_eq!(diamonds.unwrap().absorption().from((0, 0)).unwrap().steps().to_string(), "10000");
}

#[test]
fn blocks_that_repeat_or_nearly_repeat() {
    let (size, n) = (15, 4 * 15 + 2);
    let mut counts = vec![vec![0_u32; n]; n];
    for (state, row) in counts.iter_mut().enumerate().take(4 * size) {
        let (block, place) = (state / size, state % size);
        row[block * size + (place + 1) % size] = 2;
        row[if place == 3 { (block + 1) * size } else { n - 1 }] =
            1 + u32::from(state == 2 * size + 7);
    }
    assert_methods_agree(Chain::from_counts(counts).unwrap());
}

#[test]
fn one_enormous_weight_among_small_ones() {
    let mut counts = vec![vec![BigUint::from(1_u8); 10]; 10];
    counts[9].fill(BigUint::ZERO);
    counts[2][5] = BigUint::from(3_u8).pow(1500);
    assert_methods_agree(Chain::from_counts(counts).unwrap());
}

#[test]
fn builders_name_what_is_wrong() {
    assert_eq!(Chain::from_counts([[0_u8; 0]; 0]).unwrap_err(), Error::Empty);
    assert_eq!(
        Chain::from_counts([vec![1, 2], vec![3]]).unwrap_err(),
        Error::Ragged { row: 1, found: 1, expected: 2 }
    );
    assert_eq!(
        Chain::from_edges([("a", "b", -1)]).unwrap_err(),
        Error::InvalidWeight { from: "a".into(), to: "b".into() }
    );
    assert_eq!(
        Chain::from_probabilities([[1, 1], [0, 0]]).unwrap_err(),
        Error::RowSum { state: "0".into(), sum: "2".into() }
    );
    assert!(matches!(Chain::from_edges([("a", "b", number("1/3"))]), Err(Error::RowSum { .. })));
    let unknown =
        Chain::from_edges([("Lobby", "Boss", 1)]).unwrap().absorption().from("lobbby").unwrap_err();
    assert_eq!(unknown.to_string(), "there is no state 'lobbby': did you mean 'Lobby'?");
    let signed = Chain::from_edges([("R&D", "done", 1)]).unwrap();
    let message = |name: &str| signed.index(name).unwrap_err().to_string();
    assert!(message("R&d").ends_with("did you mean 'R&D'?"));
    assert!(message("done,other").ends_with("a comma does not make a list"));
    assert!(message("!done").contains("only a model in the PRISM language has conditions"));
    assert_eq!(
        Chain::explore_up_to(50, 0, |&n| [(n + 1, 1)]).unwrap_err(),
        Error::TooManyStates { limit: 50 }
    );
    assert_eq!(
        Chain::explore(0, |_| [(0, 1), (7, 0)]).unwrap().index(7),
        Err(Error::UnexploredState { state: "7".into() })
    );
}
