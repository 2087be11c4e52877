//! The first pass: lift until a denominator shows, or until the bound proves the answer.
//!
//! One right-hand side is lifted under every prime. What is watched is the *probe*, a random sum of
//! the unknowns, whose denominator is that of the whole solution or nearly so.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::check::{self, Residue, Shadow};
use super::image::Image;
use super::lifting::Lifter;
use super::problem::Problem;
use super::reconstruct::{MARGIN_BITS, Residues};
use crate::monitor::Phase;
use crate::solve::block::Terms;
use crate::solve::exact::integer_system::Solution;
use crate::solve::field::Field;
use crate::solve::limits;
use crate::{Error, Result, parallel};

pub(super) enum Found {
    Proved(Solution),
    Guess { denominator: UBig, numerator_bits: usize },
}

/// The probe is the first of the lifted sums. The request's outputs may follow it.
const PROBE: usize = 0;

/// What is lifted, and how far at most.
struct Plan {
    column: Terms,
    sums: Vec<Terms>,
    /// Whether the outputs are lifted too, so that the bound can prove them.
    has_outputs: bool,
    /// No sum has a longer numerator over the block's determinant.
    numerator_bits: usize,
    /// With this many digits under each prime, every sum's fraction is certain.
    last: usize,
}

/// The lifting under one prime.
struct Expansion<'a> {
    image: &'a Image,
    lifter: Lifter<'a>,
    /// For each sum, its digits so far.
    digits: Vec<Vec<i32>>,
    /// The unknowns modulo the checking prime, if the bound may be used.
    shadow: Option<Shadow>,
}

pub(super) fn search(problem: &Problem) -> Result<Found> {
    let (plan, images) = (Plan::new(problem), &problem.factors.images);
    let step_cost = images[0].step_cost();
    let start = |image| Ok::<_, Error>(Expansion::new(problem, &plan, image));
    let mut expansions = parallel::try_map(images.iter().collect(), usize::MAX, start)?;

    // Past a third of the way, going on to the bound costs little more than a second pass.
    let last_guess = if plan.has_outputs { plan.last / 3 } else { plan.last };
    for length in attempts(last_guess, step_cost / images.len()).filter(|&at| at < plan.last) {
        advance(problem, &mut expansions, length, plan.last)?;
        let probe = combined(&expansions, |expansion| vec![expansion.sum(PROBE)]);
        if let Some(fraction) = probe.fractions(usize::MAX) {
            return Ok(guess(fraction));
        }
        let count = problem.answer_count();
        limits::check_answer(count, count * probe.modulus.bit_len() as f64)?;
    }
    advance(problem, &mut expansions, plan.last, plan.last)?;
    if plan.has_outputs {
        return prove_by_bound(problem, &plan, expansions);
    }
    let probe = combined(&expansions, |expansion| vec![expansion.sum(PROBE)]);
    Ok(guess(probe.fractions(plan.numerator_bits).unwrap_or((UBig::ONE, Vec::new()))))
}

impl Plan {
    fn new(problem: &Problem) -> Self {
        let (factors, outputs) = (problem.factors, &problem.request.outputs);
        let minor_bits = factors.minor_bits;
        let column = random_column(problem);
        let mut sums = vec![(0..problem.block.len() as u32).zip(small_random_numbers()).collect()];

        // Putting an output together from its digits costs about 8 products for each pair of them,
        // so a few outputs cost less than the lifting that a second pass would repeat.
        let has_outputs = problem.request.columns.len() == 1
            && 8 * outputs.len() * Field::digits_for(minor_bits) < factors.images[0].step_cost();
        if has_outputs {
            sums.extend(outputs.entries.iter().map(|&row| vec![(row, IBig::ONE)]));
            sums.extend(outputs.sums.iter().cloned());
        }

        // By Cramer's rule a sum is Σ gᵢ·Mᵢⱼ·bⱼ over the determinant, where each Mᵢⱼ is a minor.
        // So its numerator is at most ‖g‖₁·‖b‖₁ times the largest minor.
        let sum_bits = sums.iter().map(norm_bits).max().unwrap_or(0);
        let numerator_bits = minor_bits + norm_bits(&column) + sum_bits;
        // The modulus must pass twice the numerator times the determinant, by the margin. Two more
        // bits cover the rounding of lengths to whole bits.
        let digits = Field::digits_for(numerator_bits + minor_bits + MARGIN_BITS + 3);
        let last = digits.div_ceil(factors.images.len());
        Self { column, sums, has_outputs, numerator_bits, last }
    }
}

/// A combination of the right-hand sides, whose solution has all their denominators or nearly.
fn random_column(problem: &Problem) -> Terms {
    if let [column] = &problem.request.columns[..] {
        return column.clone();
    }
    let mut combined = vec![IBig::ZERO; problem.block.len()];
    for (column, factor) in problem.request.columns.iter().zip(small_random_numbers()) {
        column.iter().for_each(|(row, value)| combined[*row as usize] += value * &factor);
    }
    (0..).zip(combined).filter(|(_, value)| !value.is_zero()).collect()
}

impl<'a> Expansion<'a> {
    fn new(problem: &Problem, plan: &Plan, image: &'a Image) -> Self {
        let (positions, columns) = (&problem.factors.positions, std::slice::from_ref(&plan.column));
        Self {
            image,
            lifter: Lifter::new(image, positions, columns, &IBig::ONE, &plan.sums),
            digits: vec![Vec::new(); plan.sums.len()],
            shadow: plan.has_outputs.then(|| Shadow::new(positions.len(), image.field.prime)),
        }
    }

    fn len(&self) -> usize {
        self.digits[PROBE].len()
    }

    fn step(&mut self) {
        self.lifter.step();
        for (digits, &digit) in self.digits.iter_mut().zip(self.lifter.sum_digits(0)) {
            digits.push(digit);
        }
        if let Some(shadow) = &mut self.shadow {
            shadow.push(self.lifter.digits(), &[Residue::ONE]);
        }
    }

    /// One of the sums, modulo the prime to the number of digits.
    fn sum(&self, sum: usize) -> IBig {
        self.image.radix.integer(&self.digits[sum])
    }

    fn outputs(&self) -> Vec<IBig> {
        (PROBE + 1..self.digits.len()).map(|sum| self.sum(sum)).collect()
    }

    /// Checks that a solution agrees with A⁻¹b modulo pᵗ, where t is the number of digits.
    ///
    /// The digits make an integer vector z with A·z + pᵗ·r = b, and each output of z is its digits
    /// plus pᵗ times a carry. Those two identities are checked modulo the fresh prime. That the
    /// solution's fractions match the digits is then checked in whole integers.
    fn check(self, problem: &Problem, solution: &Solution) -> Result<()> {
        let (prime, outputs) = (self.image.field.prime, self.outputs());
        let modulus = UBig::from(prime as u64).pow(self.len());
        let (Some(shadow), positions) = (self.shadow, &problem.factors.positions) else {
            return Ok(());
        };
        let mut remainders = Shadow::new(positions.len(), prime);
        let mut carries = Shadow::new(self.digits.len(), prime);
        self.lifter.drain(|rows, sums| {
            remainders.push_wide(rows);
            carries.push_wide(sums);
        });

        let z: Vec<_> = positions.iter().map(|&position| shadow.get(position as usize)).collect();
        let mut b = vec![Residue::default(); z.len()];
        check::add_column(&mut b, &problem.request.columns[0], Residue::ONE);
        let remainder = |row: usize| shadow.place * remainders.get(positions[row] as usize);
        check::check_equations(problem.block, &z, remainder, &b)?;
        check::check_outputs(&problem.request.outputs, &z, |output| {
            Residue::of_integer(&outputs[output]) + shadow.place * carries.get(PROBE + 1 + output)
        })?;
        let matches = |(digits, numerator): (&IBig, &IBig)| {
            ((digits * &solution.denominator - numerator) % &modulus).is_zero()
        };
        let all_match = outputs.iter().zip(&solution.numerators[0]).all(matches);
        check::require(all_match, "its fractions did not match their digits")
    }
}

/// Lifts under every prime until there are `length` digits.
fn advance(
    problem: &Problem,
    expansions: &mut [Expansion],
    length: usize,
    last: usize,
) -> Result<()> {
    let (image, done) = (expansions[0].image, expansions[0].len());
    let looking = looking_cost(length) as usize / 8;
    problem
        .effort
        .spend(image.step_work().saturating_mul((length - done) * expansions.len()) + looking)?;
    let work = image.step_cost().saturating_mul(length - done);
    parallel::try_map(expansions.iter_mut().collect(), work, |expansion| {
        for step in done..length {
            problem.effort.reporter.report(Phase::Lifting, step, last)?;
            expansion.step();
        }
        Ok(())
    })
    .map(drop)
}

/// Some numbers modulo the product of all the expansions' moduli.
fn combined(expansions: &[Expansion], values: impl Fn(&Expansion) -> Vec<IBig>) -> Residues {
    let mut residues = Residues { values: Vec::new(), modulus: UBig::ONE };
    for expansion in expansions {
        let values = values(expansion);
        residues.values.resize(values.len(), IBig::ZERO);
        residues.combine(values, expansion.image.field.prime as u64, expansion.len());
    }
    residues
}

fn guess((denominator, numerators): (UBig, Vec<IBig>)) -> Found {
    let numerator_bits = numerators.iter().map(IBig::bit_len).max().unwrap_or(0);
    Found::Guess { denominator, numerator_bits }
}

/// The outputs as fractions, which are proved if they are within the bounds on the true ones.
fn prove_by_bound(problem: &Problem, plan: &Plan, expansions: Vec<Expansion>) -> Result<Found> {
    let minor_bits = problem.factors.minor_bits;
    let residues = combined(&expansions, |expansion| expansion.outputs());
    let Some((denominator, numerators)) = residues.fractions(plan.numerator_bits) else {
        return Ok(guess((UBig::ONE, Vec::new())));
    };
    let is_within_bounds = residues.modulus.bit_len() > plan.numerator_bits + minor_bits + 1
        && denominator.bit_len() <= minor_bits
        && numerators.iter().all(|numerator| numerator.bit_len() <= plan.numerator_bits);
    if !is_within_bounds {
        return Ok(guess((denominator, numerators)));
    }
    let solution = Solution { denominator, numerators: vec![numerators] };
    parallel::try_map(expansions, usize::MAX, |expansion| expansion.check(problem, &solution))?;
    Ok(Found::Proved(solution))
}

/// About how many products it takes to look for a fraction in so many digits. Euclid's algorithm is
/// quadratic, and the constant is for bringing the threads together. Both were fitted to timings.
fn looking_cost(length: usize) -> f64 {
    100.0 * (length as f64).powi(2) + 1_500_000.0
}

/// The lengths, up to `last`, at which to look for a fraction. They are close together only while
/// lifting costs much more than looking.
fn attempts(last: usize, step_cost: usize) -> impl Iterator<Item = usize> {
    let earlier = |&length: &usize| {
        Some(match step_cost as f64 * length as f64 / looking_cost(length) {
            6.0.. => length * 3 / 4,
            2.0.. => length / 2,
            _ => length / 4,
        })
    };
    let lengths = std::iter::successors(Some(last), earlier).take_while(|&length| length >= 3);
    lengths.collect::<Vec<_>>().into_iter().rev()
}

/// The length of the sum of the absolute values.
pub(super) fn norm_bits(terms: &Terms) -> usize {
    terms.iter().map(|(_, value)| value.unsigned_abs()).sum::<UBig>().bit_len()
}

/// Numbers from 1 to 4096, the same on every run. Their quality decides only the speed.
pub(super) fn small_random_numbers() -> impl Iterator<Item = IBig> {
    let next = |state: &u64| Some(state.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(1));
    std::iter::successors(Some(1 << 63), next).skip(2).map(|state| ((state >> 52) + 1).into())
}
