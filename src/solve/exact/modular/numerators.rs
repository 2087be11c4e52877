//! The second pass: the numerators over a guessed denominator, and the proof.

use std::sync::atomic::{AtomicUsize, Ordering};

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::check::{self, Residue, Shadow};
use super::image::Image;
use super::lifting::Lifter;
use super::problem::Problem;
use super::reconstruct::{MARGIN_BITS, Residues};
use super::search::norm_bits;
use crate::monitor::Phase;
use crate::solve::block::Terms;
use crate::solve::exact::integer_system::Solution;
use crate::solve::field::Field;
use crate::solve::limits;
use crate::{Error, Result, parallel};

/// The most columns that are lifted side by side, to share each trip to memory for the factors.
const MAX_LANES: usize = 8;

/// How many outputs are put together at a time. Their digits of one step fill a cache line.
const JOINED_AT_ONCE: usize = 16;

/// Why a pass ended without an answer.
enum Setback {
    /// The denominator seems to lack this factor.
    Lacks(UBig),
    Stopped(Error),
}

/// One attempt, with one denominator. Its threads share it.
struct Pass<'a> {
    problem: &'a Problem<'a>,
    denominator: IBig,
    /// How many digits the numerators should have.
    expected: usize,
    /// Digits found so far, over all the columns.
    done: AtomicUsize,
}

/// What lifting some columns side by side gave.
struct Lifted {
    numerators: Vec<Vec<IBig>>,
    /// The sum of their solutions, each times its mixing factor, and the same sum of the numerators.
    shadow: Shadow,
    mixed: Vec<Residue>,
}

/// The solution over a multiple of `denominator`, which may be any guess at all.
pub(super) fn prove(
    problem: &Problem,
    mut denominator: UBig,
    mut numerator_bits: usize,
) -> Result<Solution> {
    let count = problem.answer_count();
    limits::check_answer(count, count * 2.0 * numerator_bits as f64)?;
    // Each factor that is truly lacking divides the determinant, and a false one is very rare.
    for _ in 0..problem.factors.minor_bits + 64 {
        let expected = Field::digits_for(numerator_bits) + 1;
        let pass =
            Pass { problem, denominator: denominator.clone().into(), expected, done: 0.into() };
        match pass.run() {
            Ok(numerators) => return Ok(Solution { denominator, numerators }),
            Err(Setback::Stopped(error)) => return Err(error),
            Err(Setback::Lacks(factor)) => {
                numerator_bits += factor.bit_len();
                denominator *= factor;
            }
        }
    }
    Err(Error::FailedCheck { check: "no denominator made its digits end" })
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Stopped(error)
    }
}

impl Pass<'_> {
    fn image(&self) -> &Image {
        &self.problem.factors.images[0]
    }

    fn total_digits(&self) -> usize {
        self.expected * self.problem.request.columns.len()
    }

    /// Each column's numerators.
    fn run(&self) -> Result<Vec<Vec<IBig>>, Setback> {
        let (effort, columns) = (self.problem.effort, &self.problem.request.columns);
        let work = self.image().step_cost().saturating_mul(self.total_digits());
        let lanes = columns.len().div_ceil(effort.parts_for(work)).min(MAX_LANES);
        effort.spend(self.image().step_work().saturating_mul(self.total_digits()))?;
        let factors: Vec<_> = Residue::mixing_factors().take(columns.len()).collect();
        let groups = columns.chunks(lanes).zip(factors.chunks(lanes)).collect();
        // Every group runs to its end, so that the first setback does not depend on the threads' pace.
        let attempts =
            parallel::map(groups, work, |(columns, factors)| self.lift(columns, factors));
        let groups = attempts.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.check(&groups, &factors)?;
        Ok(groups.into_iter().flat_map(|group| group.numerators).collect())
    }

    /// Checks the combination z of all the solutions against the same combination of the right-hand
    /// sides, and of the numerators.
    fn check(&self, groups: &[Lifted], factors: &[Residue]) -> Result<()> {
        let Problem { block, request, .. } = self.problem;
        let unknown =
            |&position: &u32| groups.iter().map(|group| group.shadow.get(position as usize)).sum();
        let z: Vec<Residue> = self.problem.factors.positions.iter().map(unknown).collect();
        let (mut b, scale) =
            (vec![Residue::default(); z.len()], Residue::of_integer(&self.denominator));
        for (column, &factor) in request.columns.iter().zip(factors) {
            check::add_column(&mut b, column, factor * scale);
        }
        check::check_equations(block, &z, |_| Residue::default(), &b)?;
        check::check_outputs(&request.outputs, &z, |output| {
            groups.iter().map(|group| group.mixed[output]).sum()
        })
    }

    /// A number of digits by which lifting must have ended, or have shown a lacking factor.
    ///
    /// No numerator is longer than the denominator times a minor times the norms of its column and
    /// its sum. Digits past that are those of a fraction over at most a minor, which twice a minor's
    /// digits show. [`Leftover`] looks only at powers of two, and may have to start again once.
    fn most_digits(&self, columns: &[Terms]) -> usize {
        let longest_norm = |all: &[Terms]| all.iter().map(norm_bits).max().unwrap_or(0);
        let norms = longest_norm(columns) + longest_norm(&self.problem.request.outputs.sums);
        let bits = self.denominator.bit_len() + norms + 3 * self.problem.factors.minor_bits;
        self.expected + 8 * Field::digits_for(bits + MARGIN_BITS)
    }

    fn lift(&self, columns: &[Terms], factors: &[Residue]) -> Result<Lifted, Setback> {
        let (image, outputs) = (self.image(), &self.problem.request.outputs);
        let positions = &self.problem.factors.positions;
        let entries: Vec<_> = outputs.entries.iter().map(|&row| positions[row as usize]).collect();
        let mut lifter = Lifter::new(image, positions, columns, &self.denominator, &outputs.sums);
        let mut shadow = Shadow::new(positions.len(), image.field.prime);
        // For each lane, its outputs' digits by step.
        let room = outputs.len() * (self.expected + 2);
        let mut digits: Vec<_> = columns.iter().map(|_| Vec::with_capacity(room)).collect();
        let mut leftover = Leftover::default();
        for step in 0..self.most_digits(columns) {
            if lifter.is_finished() {
                return Ok(self.finish(digits, shadow, factors));
            }
            let done = self.done.fetch_add(columns.len(), Ordering::Relaxed);
            self.problem.effort.reporter.report(Phase::Proving, done, self.total_digits())?;
            lifter.step();
            shadow.push(lifter.digits(), factors);
            for (lane, x) in lifter.digits().chunks(image.width()).enumerate() {
                digits[lane].extend(entries.iter().map(|&position| x[position as usize]));
                digits[lane].extend_from_slice(lifter.sum_digits(lane));
            }
            if step >= self.expected {
                leftover.follow(image, lifter.digits())?;
            }
        }
        Err(Error::FailedCheck { check: "its digits went on past their bound" }.into())
    }

    /// Puts each lane's numerators together, and mixes them while they are in the cache.
    fn finish(&self, digits: Vec<Vec<i32>>, shadow: Shadow, factors: &[Residue]) -> Lifted {
        let mixed = vec![Residue::default(); self.problem.request.outputs.len()];
        let mut lifted = Lifted { numerators: Vec::new(), shadow, mixed };
        for (digits, &factor) in digits.into_iter().zip(factors) {
            let numerators = self.join(&digits);
            for (sum, numerator) in lifted.mixed.iter_mut().zip(&numerators) {
                *sum = *sum + factor * Residue::of_integer(numerator);
            }
            lifted.numerators.push(numerators);
        }
        lifted
    }

    /// One column's numerators, from digits that are listed by step and then by output.
    fn join(&self, digits: &[i32]) -> Vec<IBig> {
        let outputs = self.problem.request.outputs.len();
        let steps = digits.len() / outputs;
        let join_from = |first: usize| {
            let mut number = Vec::with_capacity(steps);
            let join = |output: usize| {
                number.clear();
                number.extend((0..steps).map(|step| digits[step * outputs + output]));
                self.image().radix.integer(&number)
            };
            Vec::from_iter((first..outputs.min(first + JOINED_AT_ONCE)).map(join))
        };
        let firsts = (0..outputs).step_by(JOINED_AT_ONCE).collect();
        let joined = parallel::map(firsts, digits.len().saturating_mul(steps / 8), join_from);
        joined.into_iter().flatten().collect()
    }
}

/// The digits of one unknown that go on past the expected length.
///
/// Either its numerator is longer than expected, and they will end, or it is not a whole number
/// over this denominator, and they are the digits of a fraction over the missing factor.
#[derive(Default)]
struct Leftover {
    unknown: Option<usize>,
    digits: Vec<i32>,
}

impl Leftover {
    fn follow(&mut self, image: &Image, x: &[i32]) -> Result<(), Setback> {
        self.unknown = self.unknown.or_else(|| x.iter().position(|&digit| digit != 0));
        let Some(unknown) = self.unknown else { return Ok(()) };
        self.digits.push(x[unknown]);
        if self.digits.len() < 4 || !self.digits.len().is_power_of_two() {
            return Ok(());
        }
        let values = vec![image.radix.integer(&self.digits)];
        let modulus = UBig::from(image.field.prime as u64).pow(self.digits.len());
        match (Residues { values, modulus }).fractions(usize::MAX) {
            Some((factor, _)) if !factor.is_one() => return Err(Setback::Lacks(factor)),
            Some(_) => *self = Self::default(),
            None => {}
        }
        Ok(())
    }
}
