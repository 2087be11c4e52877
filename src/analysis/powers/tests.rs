//! Each way to walk, against fractions that are stepped and squared in lowest terms.

use std::cmp::Ordering;

use dashu_ratio::RBig;

use super::costs::Numbers;
use super::planner::Planner;
use super::ticks::Ticks;
use super::transitions::Transitions;
use super::way::{Course, Reading};
use crate::Chain;
use crate::number::big_float::BigFloat;
use crate::number::convert::from_rational;
use crate::number::float128::Float128;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::decimal::Decimals;
use crate::solve::effort::Effort;
use crate::solve::exact::Fractions;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Used {
    Floats,
    Pairs,
    DensePowers,
    Tail,
    Integers,
    Own,
}

/// A walk on a line that ends past its last state. It is read at that end and at a tally or, if it is
/// pulled backward from those, at three states.
#[derive(Clone, Copy)]
struct Line {
    states: u32,
    /// The weight of a move to the right from a state, beside 3 to the left.
    speed: fn(u32) -> u128,
    steps: u64,
}

impl Line {
    fn transitions(self, is_backward: bool) -> Transitions {
        let Self { states, speed, .. } = self;
        let moves =
            |&x: &u32| if x < states { vec![(x.max(1) - 1, 3), (x + 1, speed(x))] } else { vec![] };
        let chain = Chain::explore(0, moves).unwrap();
        let (moving, ticks) = (Vec::from_iter(0..states), Ticks::new(&chain.model));
        let mut transitions = Transitions::new(&ticks, &moving, |to| Some(to as u32), |_| true);
        transitions.add_sinks(1);
        let third = RBig::ONE / RBig::from(3);
        transitions.add_tallies(1, [(states - 1, 0, third.into())].into_iter());
        transitions.is_backward = is_backward;
        transitions.read =
            if is_backward { vec![0, states / 2, states - 1] } else { vec![states, states + 1] };
        transitions
    }

    /// [`Self::used_each_way`] where the two are the same.
    fn used_by<A: Arithmetic>(self, arithmetic: &A) -> Used {
        let [forward, backward] = self.used_each_way(arithmetic);
        assert_eq!(forward, backward);
        forward
    }

    /// Checks the readings forward and backward, and says what took the last steps.
    fn used_each_way<A: Arithmetic>(self, arithmetic: &A) -> [Used; 2] {
        [false, true].map(|is_backward| {
            let transitions = self.transitions(is_backward);
            let first = if is_backward { self.states } else { 0 };
            let shares = [2, 5].map(|sevenths: u8| RBig::from(sevenths) / RBig::from(7));
            let start = (first..).zip(shares).collect();
            let fractions = Fractions(Effort::unlimited());
            let own =
                Planner::starting_with(Numbers::Own, transitions.reading_all(), &fractions, 1);
            let mut planner = Planner::new(&transitions, arithmetic, 1).unwrap();
            let (exact, found) = (
                read(&mut own.unwrap(), &start, self.steps),
                read(&mut planner, &start, self.steps),
            );
            assert_eq!(found.len(), transitions.read.len());
            for (number, found) in found {
                let place = transitions.read[number] as usize;
                let (_, exact) = exact.iter().find(|(other, _)| *other == place).unwrap();
                assert_close(&found, from_rational(&exact.clone().into_unreduced()), arithmetic);
            }
            match planner.walk.costs.numbers {
                _ if planner.walk.way.has_settled() => Used::Tail,
                Numbers::Integers => Used::Integers,
                Numbers::Own => Used::Own,
                _ if planner.walk.costs.dense.borrow().work > 0.0 => Used::DensePowers,
                Numbers::Pairs => Used::Pairs,
                Numbers::Floats => Used::Floats,
            }
        })
    }
}

fn read<A: Arithmetic>(
    planner: &mut Planner<A>,
    start: &Sparse<RBig>,
    last: u64,
) -> Reading<A::Value> {
    let reading = planner.run(|walk| {
        walk.restart(start, Course { last, floor: 0.0 })?;
        walk.go_to(last)?;
        walk.read()
    });
    reading.unwrap()
}

fn assert_close<A: Arithmetic>(found: &A::Value, exact: RBig, arithmetic: &A) {
    let compare = |value: &RBig| found.compare(&arithmetic.fraction(value));
    assert_eq!(compare(&exact), A::IS_EXACT.then_some(Ordering::Equal));
    if let Some(bounds) = arithmetic.bounds() {
        let margin = &exact / (dashu_int::UBig::ONE << (bounds.bits() - 6));
        assert_eq!(compare(&(exact + margin)), Some(Ordering::Less));
    }
}

const STEADY: Line = Line { states: 40, speed: |_| 4, steps: 300 };

/// Its entries soon underflow.
const FAST: Line = Line { states: 40, speed: |_| 1 << 100, steps: 60 };

/// Its totals have a long common multiple.
const VARIED: Line = Line { states: 40, speed: |x| u128::from(10 + x).pow(3), steps: 45 };

#[test]
fn floats_enclose_the_fraction_and_give_way_when_they_must() {
    let used = |line: Line, bits| line.used_by(&Decimals::<Float128>::aiming_at(bits));
    assert_eq!([used(STEADY, 30), used(FAST, 30)], [Used::Floats, Used::Floats]);
    // Their roundings add up to more than the tolerance on the way.
    assert_eq!([used(STEADY, 47), used(FAST, 80)], [Used::Pairs, Used::Pairs]);
    assert_eq!(used(STEADY, 84), Used::Own);
}

#[test]
fn dense_powers_and_tails_enclose_the_fraction() {
    use Used::{DensePowers, Tail};
    let slow = Line { states: 5, speed: |_| 1, steps: 3001 };
    // Four moves to the left from its last state are so unlikely that its powers are flushed.
    let steep = Line { states: 8, speed: |x| if x < 3 { 1 } else { 1 << 120 }, ..slow };
    // A run is slow to leave either of its two wells.
    let split = Line { states: 8, speed: |x| if (3..5).contains(&x) { 99 } else { 1 }, ..slow };
    let brief = Line { speed: |_| 9, ..slow };
    for bits in [30, 70] {
        let arithmetic = Decimals::<Float128>::aiming_at(bits);
        let used = [slow, steep, split, brief].map(|line| line.used_each_way(&arithmetic));
        let (forward, backward) = ([Tail, DensePowers], [DensePowers, Tail]);
        assert_eq!(used, [forward, forward, [DensePowers; 2], backward]);
    }
}

#[test]
fn integers_give_the_fraction_or_enclose_it() {
    for line in [STEADY, FAST, VARIED] {
        assert_eq!(line.used_by(&Fractions(Effort::unlimited())), Used::Integers);
        assert_eq!(line.used_by(&Decimals::<BigFloat>::aiming_at(100)), Used::Integers);
    }
}

#[test]
fn integers_give_way_to_short_fractions_and_to_tiny_decimals() {
    // Only one total is long, and no run comes near it.
    let speed = |x| if x == 250 { u128::MAX - 3 } else { 1 };
    let transitions = Line { states: 500, speed, steps: 0 }.transitions(false);
    let fractions = Fractions(Effort::unlimited());
    let (mut planner, start) =
        (Planner::new(&transitions, &fractions, 1).unwrap(), vec![(0, RBig::ONE)]);
    planner.run(|walk| walk.restart(&start, Course { last: 200, floor: 0.0 })).unwrap();
    assert_eq!(planner.walk.costs.numbers, Numbers::Integers);
    read(&mut planner, &start, 200);
    assert_eq!(planner.walk.costs.numbers, Numbers::Own);

    let uphill = Line { states: 200, speed: |_| 1, steps: 210 };
    assert_eq!(uphill.used_by(&Decimals::<BigFloat>::aiming_at(100)), Used::Own);
}

#[test]
fn a_short_walk_does_without_a_long_common_multiple() {
    let transitions = Line { states: 300, ..VARIED }.transitions(false);
    let fractions = Fractions(Effort::unlimited());
    for (last, numbers) in [(2, Numbers::Own), (20, Numbers::Integers)] {
        let mut planner = Planner::new(&transitions, &fractions, 1).unwrap();
        planner
            .run(|walk| walk.restart(&vec![(0, RBig::ONE)], Course { last, floor: 0.0 }))
            .unwrap();
        assert_eq!(planner.walk.costs.numbers, numbers);
    }
}
