//! Each method is forced in turn, and its enclosures must hold the exact solution.

use dashu_int::ops::Abs;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use proptest::prelude::*;

use super::block_solver::{BlockSolver, Method};
use super::chances::Chances;
use super::elimination::{GthElimination, Patience};
use super::enclosure::Enclosure;
use super::frontal::Frontal;
use super::goal::Goal;
use super::guess::Guess;
use super::inverse::Inverse;
use super::iteration::Iteration;
use super::local::LocalBlock;
use super::refinement::{Refined, Refinement};
use crate::graph::assembly::AssemblyTree;
use crate::graph::components::Components;
use crate::graph::rows::Rows;
use crate::monitor::Reporter;
use crate::number::big_float::BigFloat;
use crate::number::convert::{to_biguint, to_ibig};
use crate::number::float::Float;
use crate::number::float_laws::exact_value;
use crate::number::float128::Float128;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::{Block, Outputs, Request};
use crate::solve::effort::Effort;
use crate::solve::exact::Fractions;
use crate::{Builder, Result, seeded};

type Moves = Vec<(usize, usize, UBig)>;

/// One block, of all but the last state, with a right-hand side and some outputs.
struct Case {
    rows: Rows,
    components: Components,
    members: Vec<u32>,
    transposed: bool,
    b: Vec<u32>,
    outputs: Outputs,
}

impl Case {
    fn new(n: usize, moves: Moves, transposed: bool) -> Self {
        let mut builder = Builder::new();
        let states: Vec<_> = (0..=n).map(|state| builder.state(&state.to_string())).collect();
        for (from, to, weight) in moves {
            builder.add_move(states[from], states[to], to_biguint(&weight)).unwrap();
        }
        let rows = builder.finish().unwrap().model.rows.clone();
        let components = Components::new(&rows, [0], |row| row < n);
        assert_eq!(components.members[0].len(), n);
        let members: Vec<_> = (0..n as u32).collect();
        let signed_sum = members
            .iter()
            .map(|&row| (row, IBig::from(row % 5) - IBig::ONE))
            .filter(|(_, c)| !c.is_zero())
            .collect();
        let outputs = Outputs { entries: members.clone(), sums: vec![signed_sum] };
        let b = (0..n as u32).map(|row| if row % 7 == 0 { row + 1 } else { 0 }).collect();
        Self { rows, components, members, transposed, b, outputs }
    }

    fn block(&self) -> Block<'_> {
        let Self { rows, components, members, transposed, .. } = self;
        Block { rows, components, members, places: members, transposed: *transposed }
    }

    fn floats<F: Float>(&self, goal: Goal) -> Vec<F> {
        self.b.iter().map(|&entry| F::from_natural(&entry.into(), goal.precision)).collect()
    }

    fn exact(&self) -> Vec<RBig> {
        let arithmetic = Fractions(Effort::unlimited());
        let column = (0..)
            .zip(&self.b)
            .filter(|(_, entry)| **entry > 0)
            .map(|(row, &entry)| (row, arithmetic.integer(entry)));
        let request = Request { columns: vec![column.collect()], outputs: self.outputs.clone() };
        let solved =
            arithmetic.solve_block(&self.block(), request, &mut None, &mut Default::default());
        let fractions =
            solved.unwrap().remove(0).into_iter().map(|fraction| fraction.into_unreduced());
        fractions
            .map(|value| RBig::from_parts_signed(to_ibig(value.numer()), to_ibig(value.denom())))
            .collect()
    }

    /// With `bits`, each enclosure must also be that narrow.
    fn assert_encloses<F: Float>(&self, found: &[Enclosure<F>], bits: Option<usize>) {
        let exact = self.exact();
        assert_eq!(found.len(), exact.len());
        for (enclosure, exact) in
            found.iter().zip(exact).filter(|(found, _)| bits.is_some() || found.error.is_finite())
        {
            let (positive, negative) =
                (exact_value(&enclosure.positive), exact_value(&enclosure.negative));
            let share = RBig::try_from(enclosure.error).unwrap()
                / RBig::from(UBig::ONE << enclosure.precision());
            assert!((&positive - &negative - exact).abs() <= (positive + negative) * &share);
            assert!(
                bits.is_none_or(|bits| share * RBig::from(UBig::ONE << (bits - 1)) < RBig::ONE)
            );
        }
    }

    fn refine<F: Float>(
        &self,
        goal: Goal,
        make_guess: impl FnOnce(&LocalBlock, &Chances) -> Box<dyn Guess>,
    ) -> Option<Refined<F>> {
        let block = LocalBlock::new(&self.block());
        let chances = Chances::new(&block);
        let (guess, reporter) = (make_guess(&block, &chances), Reporter::default());
        let refinement = Refinement {
            block: &block,
            chances: &chances,
            guess: &*guess,
            goal,
            reporter: &reporter,
        };
        let refined = refinement.solve(&self.floats(goal), &self.outputs).unwrap()?;
        self.assert_encloses(&refined.outputs, refined.meets_goal.then_some(goal.bits));
        Some(refined)
    }

    /// Solves with the choices that a question would make, and gives the method that succeeded.
    fn method(&self) -> Method<Float128> {
        let mut solver =
            BlockSolver::new(&self.block(), 1, TWO_WORDS, &Reporter::default()).unwrap();
        let solved = solver.solve(1, |_| self.floats(TWO_WORDS), &self.outputs).unwrap();
        self.assert_encloses(&solved[0], Some(TWO_WORDS.bits));
        solver.method
    }
}

const TWO_WORDS: Goal = Goal { precision: 120, bits: 60 };
const LONG: Goal = Goal { precision: 400, bits: 304 };

fn frontal(block: &LocalBlock, chances: &Chances) -> Box<dyn Guess> {
    let tree = AssemblyTree::new(&block.pattern, usize::MAX).unwrap();
    Box::new(Frontal::new(block, chances, tree, &Reporter::default()).unwrap())
}

fn iteration(depth: usize) -> impl Fn(&LocalBlock, &Chances) -> Box<dyn Guess> {
    move |block, chances| Box::new(Iteration::new(block, chances, depth, 500, &Reporter::default()))
}

/// A guess whose answers are changed before anyone sees them.
struct Spoiled(Box<dyn Guess>, fn(&mut [f64]));

impl Guess for Spoiled {
    fn solve(&self, values: &mut [f64], share: f64) -> Result<()> {
        self.0.solve(values, share).map(|()| self.1(values))
    }

    fn is_componentwise(&self) -> bool {
        self.0.is_componentwise()
    }
}

/// A ring with chords and exits, where a weight is up to `spread` bits longer than the usual `bits`.
fn rings(bits: usize, spread: usize) -> impl Strategy<Value = Case> {
    let weight = move || {
        let shift = prop_oneof![4 => Just(0), 1 => 0..=spread];
        (any::<u128>(), shift)
            .prop_map(move |(value, shift)| (UBig::from(value >> (128 - bits)) + 1_u8) << shift)
    };
    let moves = (2..45_usize).prop_flat_map(move |n| {
        (
            prop::collection::vec(weight(), n + 1),
            prop::collection::vec((0..n, 0..=n, weight()), 0..3 * n),
        )
    });
    (moves, any::<bool>()).prop_map(|((ring, mut moves), transposed)| {
        let n = ring.len() - 1;
        moves.extend(
            ring.into_iter().enumerate().map(|(from, weight)| {
                (from % n, if from < n { (from + 1) % n } else { n }, weight)
            }),
        );
        Case::new(n, moves, transposed)
    })
}

impl std::fmt::Debug for Case {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{:?}, transposed: {}", self.rows, self.transposed)
    }
}

/// A cylinder whose ends are exits, with a `pull` towards its middle. Its states are shuffled, so that
/// their own order is of no use.
fn valley(side: usize, pull: u64, transposed: bool) -> Case {
    let (n, mut moves) = (side * side, Moves::new());
    let state = |x: usize, y: usize| if x < side { (x * side + y % side) * 101 % n } else { n };
    for (x, y) in (0..n).map(|cell| (cell / side, cell % side)) {
        let (left, right) = if 2 * x < side { (1, pull) } else { (pull, 1) };
        let steps =
            [(x.wrapping_sub(1), y, left), (x + 1, y, right), (x, y + 1, 2), (x, y + side - 1, 2)];
        moves.extend(steps.map(|(i, j, weight)| (state(x, y), state(i, j), weight.into())));
    }
    Case::new(n, moves, transposed)
}

/// Each state has five moves to anywhere, and every tenth has an exit of one part in `rarity`.
fn tangle(n: usize, rarity: u128, transposed: bool) -> Case {
    let ends = |from: usize| {
        [1, 2, 3, 4]
            .map(|k| (from * from * k + 7 * from + k.pow(5)) % n)
            .into_iter()
            .chain([(from + 1) % n])
    };
    let moves = (0..n).flat_map(|from| ends(from).map(move |to| (from, to, rarity.into())));
    Case::new(
        n,
        moves.chain((0..n).step_by(10).map(|from| (from, n, UBig::ONE))).collect(),
        transposed,
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn elimination_holds_however_lopsided_the_weights(case in rings(100, 1400)) {
        fn check<F: Float>(case: &Case, goal: Goal) {
            let (block, order) = (LocalBlock::new(&case.block()), case.members.iter().rev().copied().collect());
            let factors = GthElimination::<F>::new(&block, order, goal.precision, Patience::ToTheEnd, &Reporter::default());
            case.assert_encloses(&factors.unwrap().unwrap().solve(&case.floats(goal), &case.outputs), Some(goal.bits));
        }
        check::<Float128>(&case, TWO_WORDS);
        check::<BigFloat>(&case, LONG);
    }

    #[test]
    fn an_inverse_holds_unless_it_leaves_the_range_of_floats(case in prop_oneof![rings(100, 0), rings(3, 20), rings(3, 200)]) {
        let block = LocalBlock::new(&case.block());
        match Inverse::<Float128>::new(&block, TWO_WORDS.precision, &Reporter::default())? {
            Some(inverse) => case.assert_encloses(&inverse.solve(&case.floats(TWO_WORDS), &case.outputs), Some(70)),
            None => prop_assert!((0..block.len()).any(|row| block.leaving.get(row) > UBig::ONE << 20)),
        }
    }

    #[test]
    fn fronts_reach_any_goal_on_mild_weights(case in prop_oneof![rings(3, 0), rings(100, 0)]) {
        prop_assert!(case.refine::<Float128>(TWO_WORDS, frontal).unwrap().meets_goal);
        prop_assert!(case.refine::<BigFloat>(LONG, frontal).unwrap().meets_goal);
    }

    #[test]
    fn no_guess_proves_a_wrong_answer_on_lopsided_weights(case in prop_oneof![rings(3, 20), rings(70, 60), rings(3, 1400)]) {
        case.refine::<Float128>(TWO_WORDS, frontal);
        case.refine::<Float128>(TWO_WORDS, iteration(0));
        case.refine::<BigFloat>(LONG, iteration(100));
        case.method();
    }
}

#[test]
fn iteration_reaches_any_goal_with_either_preconditioner() {
    for (transposed, depth) in [(false, 0), (true, 0), (false, 100), (true, 100)] {
        let case = valley(10, 1, transposed);
        assert!(case.refine::<Float128>(TWO_WORDS, iteration(depth)).unwrap().meets_goal);
        assert!(case.refine::<BigFloat>(LONG, iteration(depth)).unwrap().meets_goal);
    }
}

#[test]
fn a_spoiled_guess_is_rejected_or_mended_but_never_believed() {
    let case = valley(10, 1, true);
    let spoiled = |spoil| {
        case.refine::<Float128>(TWO_WORDS, |block, chances| {
            Box::new(Spoiled(frontal(block, chances), spoil))
        })
    };
    // A dent makes the certificate fail its check, and so does a guess that is not a number.
    assert!(spoiled(|x| x[37] *= 0.5).is_none());
    assert!(spoiled(|x| x[37] = f64::NAN).is_none());
    // A multiple of a certificate is one too, so here it is the residual that shows the error.
    assert!(!spoiled(|x| x.iter_mut().for_each(|entry| *entry *= 1.9)).unwrap().meets_goal);
    assert!(spoiled(|x| x.iter_mut().for_each(|entry| *entry *= 1.001)).unwrap().meets_goal);
}

#[test]
fn each_shape_gets_its_method() {
    let line = (0..300).flat_map(|x: usize| {
        [(x, x.checked_sub(1).unwrap_or(300), 3_u8.into()), (x, x + 1, UBig::ONE)]
    });
    assert!(matches!(Case::new(300, line.collect(), true).method(), Method::Elimination(_)));
    for transposed in [false, true] {
        assert!(matches!(valley(18, 1, transposed).method(), Method::Frontal { .. }));
        // The well's mean is about 1e27 steps, which defeats refinement.
        assert!(matches!(valley(18, 1000, transposed).method(), Method::Elimination(_)));
    }
}

#[test]
fn many_right_hand_sides_get_an_inverse() {
    let case = tangle(150, 1, false);
    let goal = Goal { bits: 60, ..TWO_WORDS };
    let mut solver =
        BlockSolver::<Float128>::new(&case.block(), 150, goal, &Reporter::default()).unwrap();
    assert!(matches!(solver.method, Method::Inverse(_)));
    case.assert_encloses(
        &solver.solve(1, |_| case.floats(goal), &case.outputs).unwrap()[0],
        Some(60),
    );
}

#[test]
fn a_tangle_is_iterated_and_falls_back_when_its_exits_are_tiny() {
    let method = |rarity| {
        let case = tangle(900, rarity, true);
        let mut solver = BlockSolver::<Float128>::new(
            &case.block(),
            1,
            Goal { bits: 40, ..TWO_WORDS },
            &Reporter::default(),
        )
        .unwrap();
        assert!(matches!(solver.method, Method::Iteration { .. }));
        // All that enters must leave, so the flow through the exits is the sum of b.
        let exits = Outputs {
            entries: Vec::new(),
            sums: vec![(0..900).step_by(10).map(|row| (row, IBig::ONE)).collect()],
        };
        let flow = solver.solve(1, |_| case.floats(TWO_WORDS), &exits).unwrap()[0][0].to_f64();
        assert!((flow / f64::from(case.b.iter().sum::<u32>()) - 1.0).abs() < 1e-12);
        solver.method
    };
    assert!(matches!(method(1), Method::Iteration { .. }));
    assert!(matches!(method(1 << 70), Method::Elimination(_)));
}
