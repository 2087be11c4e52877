//! The rare branches, each forced, and each checked by multiplying back.

use dashu_int::{IBig, UBig};
use proptest::prelude::*;

use super::factorization::{Factorization, images};
use super::numerators::prove;
use super::problem::Problem;
use super::search::{Found, search, small_random_numbers};
use super::solve::solve;
use crate::graph::components::Components;
use crate::graph::ordering::Permutation;
use crate::graph::rows::Rows;
use crate::solve::block::{Block, Outputs, Terms};
use crate::solve::effort::Effort;
use crate::solve::exact::integer_system::{Request, Solution, minor_bits};
use crate::solve::field::Field;
use crate::{Chain, Error, seeded};

/// A chain whose last state is absorbing, and whose others form one block.
struct Case {
    rows: Rows,
    components: Components,
    members: Vec<u32>,
    transposed: bool,
}

impl Case {
    fn new(counts: &[Vec<u128>], transposed: bool) -> Self {
        let n = counts.len();
        let matrix = counts.iter().cloned().chain([vec![0; n + 1]]);
        let rows = Chain::from_counts(matrix).unwrap().model.rows.clone();
        let components = Components::new(&rows, [0], |row| row < n);
        assert_eq!(components.members[0].len(), n);
        Self { rows, components, members: (0..n as u32).collect(), transposed }
    }

    fn block(&self) -> Block<'_> {
        let Self { rows, components, members, transposed } = self;
        Block { rows, components, members, places: members, transposed: *transposed }
    }

    fn request(&self, columns: Vec<Terms>) -> Request {
        self.request_with_sums(columns, Vec::new())
    }

    fn request_with_sums(&self, columns: Vec<Terms>, sums: Vec<Terms>) -> Request {
        Request { columns, outputs: Outputs { entries: self.members.clone(), sums } }
    }

    /// The factors under so many primes, however many cores there are.
    fn factors(&self, primes: usize) -> Factorization {
        let block = self.block();
        let permutation = Permutation::fill_reducing(&block.pattern());
        let images =
            images(&block, block.entry_count(), &permutation, primes, &Default::default()).unwrap();
        assert_eq!(images.len(), primes);
        Factorization { positions: permutation.positions, images, minor_bits: minor_bits(&block) }
    }

    fn with_problem<T>(
        &self,
        factors: &Factorization,
        request: &Request,
        pass: impl FnOnce(&Problem) -> T,
    ) -> T {
        pass(&Problem { block: &self.block(), factors, request, effort: &Effort::unlimited() })
    }

    fn assert_solves(&self, request: &Request, solution: &Solution) {
        let block = self.block();
        assert_eq!(solution.numerators.len(), request.columns.len());
        for (column, z) in request.columns.iter().zip(&solution.numerators) {
            let mut rest: Vec<_> =
                (0..block.len()).map(|row| block.diagonal(row) * &z[row]).collect();
            block.for_each_entry(|row, other, entry| {
                rest[row] -= self.rows.weights().get(entry) * &z[other]
            });
            column
                .iter()
                .for_each(|(row, value)| rest[*row as usize] -= value * &solution.denominator);
            assert!(rest.iter().all(IBig::is_zero) && !solution.denominator.is_zero());
            for (terms, sum) in request.outputs.sums.iter().zip(&z[block.len()..]) {
                assert_eq!(&terms.iter().map(|(row, c)| c * &z[*row as usize]).sum::<IBig>(), sum);
            }
        }
    }

    fn solve_and_check(&self, request: &Request) -> Solution {
        let solution =
            solve(&self.block(), &self.factors(1), request, &Effort::unlimited()).unwrap();
        self.assert_solves(request, &solution);
        solution
    }
}

fn first_unit() -> Vec<Terms> {
    vec![vec![(0, IBig::ONE)]]
}

#[test]
fn a_prime_that_divides_a_pivot_is_passed_over() {
    let primes: Vec<_> = Field::all().take(4).map(|field| field.prime as u128).collect();
    let product: u128 = primes[..3].iter().product();
    let dense = Case::new(&[vec![0, product - 1, 1], vec![5, 0, 2]], false);
    let ring_row = |i: usize| {
        let weight = |j| if j == (i + 1) % 60 { product - 1 } else { u128::from(j == 60) };
        (0..=60).map(weight).collect()
    };
    let sparse = Case::new(&(0..60).map(ring_row).collect::<Vec<_>>(), true);
    for case in [dense, sparse] {
        assert_eq!(case.factors(1).images[0].field.prime as u128, primes[3]);
        case.solve_and_check(&case.request(first_unit()));
    }
}

#[test]
fn a_factor_that_the_probe_misses_is_found_in_the_leftover() {
    // The solution is (a, 1)/D for the a below, and the probe's two coefficients make 1009 | r₀a + r₁.
    let probe: Vec<u128> = small_random_numbers().take(2).map(|r| r.try_into().unwrap()).collect();
    let a = (2..).find(|a| (probe[0] * a + probe[1]).is_multiple_of(1009)).unwrap();
    let exit = (1..).find(|exit| ((1 + exit) * a - 1).is_multiple_of(1009)).unwrap();
    let case = Case::new(&[vec![0, 1, exit], vec![1, 0, a - 1]], false);
    // With many outputs the proof is by a second pass.
    let request = case.request_with_sums(first_unit(), vec![Vec::new(); 200]);
    let Found::Guess { denominator, .. } =
        case.with_problem(&case.factors(1), &request, search).unwrap()
    else {
        panic!("the search should only have guessed");
    };
    assert_ne!(denominator % 1009_u16, 0);
    assert_eq!(case.solve_and_check(&request).denominator % 1009_u16, 0);
}

#[test]
fn a_false_early_reconstruction_is_not_believed() {
    // Modulo p⁴ the matrix is that of a chain whose answer is in thirds.
    let hidden = (Field::all().next().unwrap().prime as u128).pow(4);
    let case = Case::new(&[vec![0, 1, 1 + hidden], vec![1, 0, 1 + 3 * hidden]], false);
    let request = case.request(first_unit());
    let solution =
        case.with_problem(&case.factors(1), &request, |problem| prove(problem, 3_u8.into(), 2));
    case.assert_solves(&request, &solution.unwrap());
    case.solve_and_check(&request);
}

#[test]
fn a_hub_whose_column_sum_overflows_a_word() {
    let n = 300;
    let row = |i: usize| {
        let weight = |j| match (i, j) {
            (0, _) => 1,
            (_, 0) => (1 << 62) - 1 - i as u128 % 3,
            _ => u128::from(j == n),
        };
        (0..=n).map(weight).collect()
    };
    let case = Case::new(&(0..n).map(row).collect::<Vec<_>>(), true);
    case.solve_and_check(&case.request(first_unit()));
}

#[test]
fn sparse_panels_of_every_pattern() {
    let n = 203;
    let patterns: [fn(usize) -> [usize; 3]; 3] = [
        |row| [row + 1, row + 202, row + 5],
        |row| [row + 1, row + 14, row + 189],
        |row| [row + 1, row * row * 7 + 3, row * 89 + 17],
    ];
    for (successors, large) in patterns.into_iter().flat_map(|all| [(all, 1), (all, 1 << 40)]) {
        let mut counts = vec![vec![0; n + 1]; n];
        for (row, counts) in counts.iter_mut().enumerate() {
            successors(row).iter().for_each(|to| counts[to % n] += (row % 5 + 1) as u128);
            counts[(row + 1) % n] += large;
            counts[n] = u128::from(row % 50 == 0);
        }
        let case = Case::new(&counts, large > 1);
        let all_ones: Terms = (0..n as u32).map(|row| (row, IBig::ONE)).collect();
        let columns = vec![all_ones.clone(), vec![(200, -IBig::from(7).pow(90))]];
        case.solve_and_check(&case.request_with_sums(columns, vec![all_ones]));
    }
}

/// A dense block whose fractions are as long as the bound allows, with one output.
fn dense_case(exit: u128) -> (Case, Request) {
    let weight =
        |row: u128, to: u128| if to == 30 { exit } else { (row * 31 + to).pow(3) % 1009 + 1 };
    let counts: Vec<Vec<_>> =
        (0..30).map(|row| (0..=30).map(|to| weight(row, to)).collect()).collect();
    let outputs = Outputs { entries: vec![1], sums: Vec::new() };
    (Case::new(&counts, false), Request { columns: first_unit(), outputs })
}

#[test]
fn the_fresh_prime_catches_a_wrong_solve_under_either_proof() {
    // Factors of another matrix stand in for a faulty kernel: lifting ends well, on a wrong answer.
    let ((case, request), (other, _)) = (dense_case(1), dense_case(2));
    assert!(matches!(case.with_problem(&case.factors(1), &request, search), Ok(Found::Proved(_))));
    let wrong = other.factors(1);
    assert!(matches!(case.with_problem(&wrong, &request, search), Err(Error::FailedCheck { .. })));
    let second_pass = case.with_problem(&wrong, &request, |problem| prove(problem, UBig::ONE, 1));
    assert!(
        matches!(second_pass, Err(Error::FailedCheck { check }) if check.contains("fresh prime"))
    );
}

#[test]
fn lifting_with_broken_factors_ends() {
    let ((case, request), (other, _)) = (dense_case(1), dense_case(2));
    let mut broken = case.factors(1);
    broken.images[0].factors = other.factors(1).images.remove(0).factors;
    let result = case.with_problem(&broken, &request, |problem| prove(problem, UBig::ONE, 1));
    assert!(
        matches!(result, Err(Error::FailedCheck { check }) if check.contains("past their bound"))
    );
}

fn any_counts() -> impl Strategy<Value = Vec<Vec<u128>>> {
    let shape = (
        2..70_usize,
        prop::sample::select(vec![1_u32, 4, 12, 15, 27, 28, 29, 64, 100]),
        1..=100_u32,
    );
    shape.prop_flat_map(|(n, bits, percent)| {
        let n = if bits > 29 { n.min(20) } else { n };
        let weight =
            prop_oneof![percent.pow(2) => 0..1_u128 << bits, 10_001 - percent.pow(2) => Just(0)];
        prop::collection::vec(prop::collection::vec(weight, n + 1), n).prop_map(
            move |mut counts| {
                (0..n).for_each(|row| counts[row][(row + 1) % n] += 1);
                counts[0][n] += 1;
                counts
            },
        )
    })
}

fn any_terms(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Vec<IBig>>> {
    let value =
        prop::collection::vec(any::<u8>(), 0..20).prop_map(|bytes| IBig::from_le_bytes(&bytes));
    prop::collection::vec(prop::collection::vec(value, 0..6), count)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn any_guess_leads_to_the_solution(
        counts in any_counts(),
        transposed: bool,
        columns in any_terms(1..11),
        sums in any_terms(0..3),
        (guess, numerator_bits) in (1..u64::MAX, 0..300_usize),
    ) {
        let case = Case::new(&counts, transposed);
        let on_rows = |all: Vec<Vec<IBig>>| all.into_iter().map(|values| case.members.iter().copied().zip(values).collect()).collect();
        let request = case.request_with_sums(on_rows(columns), on_rows(sums));
        case.solve_and_check(&request);
        let proved = case.with_problem(&case.factors(1), &request, |problem| prove(problem, guess.into(), numerator_bits));
        case.assert_solves(&request, &proved.unwrap());
    }

    #[test]
    fn any_number_of_primes_and_either_proof_agree(
        counts in any_counts(),
        transposed: bool,
        primes in 1..=4_usize,
        (scale, coefficient) in (0..300_usize, any::<i128>()),
    ) {
        let case = Case::new(&counts, transposed);
        let (columns, sums) = (vec![vec![(0, IBig::from(3).pow(scale))]], vec![vec![(1, coefficient.into())]]);
        let whole = case.solve_and_check(&case.request_with_sums(columns.clone(), sums.clone()));
        let request = Request { columns, outputs: Outputs { entries: Vec::new(), sums } };
        let one = solve(&case.block(), &case.factors(primes), &request, &Effort::unlimited()).unwrap();
        prop_assert_eq!(&one.numerators[0][0] * whole.denominator, &whole.numerators[0][counts.len()] * one.denominator);
    }
}
