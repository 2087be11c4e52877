//! Small rows are large rows, and no row depends on how the work was shared.

use dashu_int::UBig;
use proptest::prelude::*;

use super::Edges;
use super::row::{LargeRow, SmallRow};
use super::rows::WORK_PER_MOVE;
use crate::number::powers_of_ten::power_of_ten;
use crate::seeded;

/// From, to, numerator and denominator.
type Move = (usize, usize, UBig, UBig);

fn edges_of(moves: &[Move]) -> Edges {
    let mut edges = Edges::default();
    for (from, to, top, bottom) in moves.iter().cloned() {
        edges.push_fraction(from, to, top, bottom);
    }
    edges
}

fn rows_of(edges: &Edges, states: usize) -> String {
    let Ok(scaled) = edges.to_rows(states, |_, _, _| true) else {
        panic!("every sum is tolerated")
    };
    format!("{:?} {:?}", scaled.rows, scaled.scales)
}

fn up_to_bits(most: u32) -> impl Strategy<Value = UBig> {
    (any::<u128>(), 1..=most).prop_map(|(value, bits)| (value >> (128 - bits)).into())
}

fn moves(
    top: impl Strategy<Value = UBig>,
    bottom: impl Strategy<Value = UBig>,
) -> impl Strategy<Value = Vec<Move>> {
    prop::collection::vec((0..3_usize, 0..8_usize, top, bottom), 0..24)
}

/// Counts, decimals and fractions, whose rows pass 2⁶⁴ but not 2¹²⁸.
fn small_moves() -> impl Strategy<Value = Vec<Move>> {
    prop_oneof![
        moves(up_to_bits(120), Just(UBig::ONE)),
        moves(up_to_bits(66), (0..=17_usize).prop_map(power_of_ten)),
        moves(up_to_bits(30), (16..=27_usize).prop_map(power_of_ten)),
        moves(up_to_bits(66), (1..=30_u8).prop_map(UBig::from)),
    ]
}

fn any_moves() -> impl Strategy<Value = Vec<Move>> {
    let bottom = prop_oneof![
        (0..=40_usize).prop_map(power_of_ten),
        up_to_bits(128).prop_map(|value| value + 1_u8),
    ];
    prop_oneof![small_moves(), moves(up_to_bits(128), bottom)]
}

/// Whether each row fits in a [`SmallRow`]. One that does must equal its [`LargeRow`].
fn rows_fit(edges: &Edges, states: usize) -> bool {
    let (by_state, mut small, mut all_fit) = (edges.by_state(states), SmallRow::default(), true);
    for state in 0..3 {
        if small.fill(edges, by_state.stretches(state), states).is_none() {
            all_fit = false;
            continue;
        }
        let large = LargeRow::of(edges, by_state.of(state)).unwrap();
        let entries: Vec<_> =
            small.entries.iter().map(|&(to, weight)| (to, weight.into())).collect();
        let total: UBig = large.entries.iter().map(|(_, weight)| weight).sum();
        assert_eq!((small.total.into(), small.scale.into()), (total, large.scale));
        assert_eq!(entries, large.entries);
    }
    all_fit
}

proptest! {
    #![proptest_config(seeded(300))]

    /// Among 8 states a row is spread out, and among 800 it is sorted.
    #[test]
    fn small_rows_equal_large_ones(moves in small_moves(), is_sparse: bool) {
        let states = if is_sparse { 800 } else { 8 };
        prop_assert!(rows_fit(&edges_of(&moves), states));
    }

    #[test]
    fn a_row_that_overflows_is_not_small(mut moves in any_moves()) {
        moves.extend([1, 2].map(|to| (0, to, u128::MAX.into(), UBig::ONE)));
        prop_assert!(!rows_fit(&edges_of(&moves), 8));
    }

    #[test]
    fn appending_equals_pushing(first in any_moves(), second in any_moves()) {
        let states: Vec<_> = (0..8).rev().collect();
        let mut joined = edges_of(&first);
        joined.append(edges_of(&second), &states, &states);
        let mut pushed = edges_of(&first);
        for (from, to, top, bottom) in second {
            pushed.push_fraction(7 - from, 7 - to, top, bottom);
        }
        prop_assert_eq!(rows_of(&joined, 8), rows_of(&pushed, 8));
        prop_assert_eq!(joined.last_source(), pushed.last_source());
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn rows_are_the_same_on_any_number_of_threads(pattern in any_moves()) {
        // Each copy of the pattern has eight states of its own.
        let (mut edges, mut states) = (Edges::default(), 0);
        while edges.len() < 70_000 {
            for (from, to, top, bottom) in pattern.iter().cloned() {
                edges.push_fraction(states + from, states + to, top, bottom);
            }
            edges.push_words(states + 3, states, 1, 1);
            states += 8;
        }
        let [alone, shared] = [1, 3].map(|threads| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let shares = edges.by_state(states).shares(WORK_PER_MOVE * edges.len());
                assert_eq!(shares.len(), threads);
                rows_of(&edges, states)
            })
        });
        prop_assert!(alone == shared);
    }
}
