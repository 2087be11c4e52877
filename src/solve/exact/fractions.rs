//! The arithmetic of exact fractions.

use std::cmp::Ordering;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::dispatch::{self, Memo};
use super::integer_system::Solution;
use super::modular::Factorization;
use crate::Result;
use crate::graph::rows::Rows;
use crate::number::denominator::Denominator;
use crate::number::fraction::{Combiner, Divisor, Fraction, Sum};
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::block::{Block, Request, Sparse, Terms};
use crate::solve::effort::Effort;

/// Up to this many terms are put over one denominator at once.
const FEW_TERMS: usize = 8;

/// A value that is still this long in lowest terms is growing, and more gcds would not shorten it.
const GROWING_BITS: usize = 4096;

/// With a scale of more bits in a block of more rows, whole numbers are solved for apart.
const LONG_SCALE_BITS: usize = 1024;
const FEW_ROWS: usize = 7;

pub(crate) struct Fractions(pub(crate) Effort);

#[derive(Default)]
pub(crate) struct Scratch {
    combiner: Combiner,
    sum: Sum,
    /// The last pivot, split into its primes. Neighbouring rows often have the same one.
    last_pivot: (UBig, Denominator),
    memo: Memo,
}

impl Arithmetic for Fractions {
    type Value = Fraction;
    type Factors = Option<Factorization>;
    type Scratch = Scratch;

    const IS_EXACT: bool = true;

    fn effort(&self) -> &Effort {
        &self.0
    }

    fn ratio(&self, numerator: IBig, denominator: &UBig) -> Fraction {
        RBig::from_parts(numerator, denominator.clone()).into()
    }

    fn scalar(&self, value: IBig) -> Fraction {
        value.into()
    }

    #[inline(always)]
    fn combine<'v>(
        &self,
        terms: impl ExactSizeIterator<Item = (&'v Fraction, Option<usize>)> + Clone,
        rows: &Rows,
        scratch: &mut Scratch,
        sum: &mut Fraction,
    ) {
        let weight =
            |entry: Option<usize>| entry.map_or(UBig::ONE, |entry| rows.weights().get(entry));
        let (count, mut terms) = (terms.len(), terms.map(|(value, entry)| (value, weight(entry))));
        if count <= FEW_TERMS {
            scratch.combiner.combine(terms, sum);
        } else {
            while terms.len() > 0 {
                scratch.combiner.combine(terms.clone().take(FEW_TERMS), sum);
                scratch.sum.add(std::mem::take(sum));
                terms.nth(FEW_TERMS - 1);
            }
            *sum = scratch.sum.take();
        }
        self.0.count(|| count * sum.work_to_add());
    }

    #[inline(always)]
    fn divide(&self, value: &mut Fraction, pivot: &UBig, scratch: &mut Scratch) {
        if *pivot != scratch.last_pivot.0 {
            scratch.last_pivot = (pivot.clone(), Denominator::new(pivot.clone()));
        }
        value.divide(&scratch.last_pivot.1);
    }

    fn solve_block(
        &self,
        block: &Block,
        request: Request<Fraction>,
        factors: &mut Self::Factors,
        scratch: &mut Scratch,
    ) -> Result<Vec<Vec<Fraction>>> {
        let (scales, solution) = self.solve_scaled(block, request, factors, &mut scratch.memo)?;
        let of_block = Denominator::new(solution.denominator);
        let mut solved = Vec::with_capacity(scales.len());
        for (mut scale, numerators) in scales.into_iter().zip(solution.numerators) {
            scale.denominator.multiply(&of_block);
            // A block's own denominator is taken to be needed, or each entry would pay a gcd.
            let needed_bits = scale.needed_bits.max(of_block.bits());
            self.0.spend(
                numerators.len() * (scale.denominator.bits() / 64 + 1) * (needed_bits / 64 + 1) / 4,
            )?;
            let fraction = |top| Fraction::derived(top, scale.denominator.clone(), needed_bits);
            solved.push(numerators.into_iter().map(fraction).collect());
        }
        Ok(solved)
    }
}

impl Fractions {
    /// Solves for each column times a scale that makes it integers.
    ///
    /// Where a long chain of blocks leads into this one, a few entries have long denominators. Scaling would
    /// make the whole numbers among them long too, so those are solved for apart, and scaled afterwards.
    fn solve_scaled(
        &self,
        block: &Block,
        request: Request<Fraction>,
        factors: &mut Option<Factorization>,
        memo: &mut Memo,
    ) -> Result<(Vec<Scale>, Solution)> {
        let Request { columns, outputs } = request;
        let scales: Vec<_> = columns.iter().map(Scale::of).collect();
        let mut solve = |columns, outputs| {
            dispatch::solve(block, Request { columns, outputs }, factors, memo, &self.0)
        };
        let (mut scaled, mut whole) = (Vec::new(), Vec::new());
        for (mut column, scale) in columns.into_iter().zip(&scales) {
            let is_long = scale.denominator.bits() > LONG_SCALE_BITS && block.len() > FEW_ROWS;
            let apart = column.extract_if(.., |(_, value)| is_long && value.is_whole());
            whole.push(apart.map(|(row, value)| (row, value.numerator)).collect::<Terms>());
            let numerator =
                |(row, value): (u32, Fraction)| (row, value.numerator_over(&scale.denominator));
            scaled.push(column.into_iter().map(numerator).collect());
        }
        if whole.iter().all(Vec::is_empty) {
            return Ok((scales, solve(scaled, outputs)?));
        }
        let apart = solve(whole, outputs.clone())?;
        let factors = scales.iter().map(|scale| scale.denominator.value());
        let solution = solve(scaled, outputs)?.plus(apart, factors);
        Ok((scales, solution))
    }
}

/// What a column of fractions was multiplied by to make it integers.
#[derive(Default)]
struct Scale {
    denominator: Denominator,
    /// The most bits that one of the fractions was known to need.
    needed_bits: usize,
}

impl Scale {
    fn of(column: &Sparse<Fraction>) -> Self {
        let mut scale = Self::default();
        for (_, fraction) in column {
            scale.denominator.widen(&fraction.denominator);
            scale.needed_bits = scale.needed_bits.max(fraction.needed_bits());
        }
        scale
    }
}

impl Value for Fraction {
    type Divisor = Divisor;
    type Sum = Sum;
    type Scalar = IBig;

    fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    fn sign(&self) -> Option<Ordering> {
        Some(self.numerator.cmp(&IBig::ZERO))
    }

    fn bits(&self) -> usize {
        Fraction::bits(self)
    }

    fn scale(&mut self, factor: &IBig) {
        Fraction::scale(self, factor);
    }

    fn times(&self, factor: &IBig) -> Self {
        Fraction::times(self, factor)
    }

    fn add(&mut self, other: Self) {
        Fraction::add(self, other);
    }

    fn product(&self, other: &Self) -> Self {
        Fraction::product(self, other)
    }

    fn divisor(&self) -> Option<Divisor> {
        Divisor::new(self)
    }

    fn divided(self, divisor: &Divisor) -> Self {
        divisor.divide(self)
    }

    fn shorten(&mut self) {
        if self.bits() <= GROWING_BITS {
            self.reduce();
        }
    }
}

impl Accumulator<Fraction> for Sum {
    fn add(&mut self, term: Fraction) {
        Sum::add(self, term);
    }

    fn add_product(&mut self, a: &Fraction, b: &Fraction) {
        let mut product = a.product(b);
        if product.bits() > 4 * GROWING_BITS {
            product.settle();
        }
        Sum::add(self, product);
    }

    fn bits(&self) -> usize {
        Sum::bits(self)
    }

    fn take(&mut self) -> Fraction {
        let mut total = Sum::take(self);
        total.reduce_if_due();
        total
    }
}
