//! Checks a lifted answer modulo q = 2⁶¹ − 1, a prime that lifting never uses.
//!
//! Everything here is plain integer code on the chain's own weights. It shares nothing with the
//! kernels, the factors or the base conversion, so a fault in any of those fails the check, except
//! with a chance of about 1/q.

use std::iter::Sum;
use std::ops::{Add, Mul};

use dashu_int::{IBig, Sign, UBig, Word};

use crate::solve::block::{Block, Outputs, Terms};
use crate::{Error, Result};

const PRIME: u64 = (1 << 61) - 1;

/// An integer modulo q.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Residue(u64);

impl Residue {
    pub(super) const ONE: Self = Self(1);

    /// 2⁶¹ is 1 modulo q, so the high bits are simply added to the low ones.
    fn of_unsigned(value: u128) -> Self {
        let folded = (value & u128::from(PRIME)) + (value >> 61);
        Self(((folded as u64 & PRIME) + (folded >> 61) as u64) % PRIME)
    }

    fn with_sign(self, is_negative: bool) -> Self {
        if is_negative { Self((PRIME - self.0) % PRIME) } else { self }
    }

    pub(super) fn of_wide(value: i128) -> Self {
        Self::of_unsigned(value.unsigned_abs()).with_sign(value < 0)
    }

    pub(super) fn of_integer(value: &IBig) -> Self {
        // A word's place is 2^SHIFT modulo q, so Horner's rule takes many words before it must reduce.
        const SHIFT: u32 = Word::BITS % 61;
        let append = |high: Self, words: &[Word]| {
            let append_word = |high: u128, &word: &Word| (high << SHIFT) + u128::from(word);
            Self::of_unsigned(words.iter().rfold(high.0.into(), append_word))
        };
        let (sign, words) = value.as_sign_words();
        words.rchunks((64 / SHIFT) as usize).fold(Self(0), append).with_sign(sign == Sign::Negative)
    }

    pub(super) fn of_natural(value: &UBig) -> Self {
        Self::of_integer(value.as_ibig())
    }

    /// Factors with no pattern, so that one check of a combination of columns covers them all.
    pub(super) fn mixing_factors() -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self::ONE), |&last| Some(last * Self(0x0135_79bd_f246_8ace)))
    }
}

impl Add for Residue {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0) % PRIME)
    }
}

impl Mul for Residue {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::of_unsigned(u128::from(self.0) * u128::from(other.0))
    }
}

impl Sum for Residue {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self(0), Add::add)
    }
}

/// A vector modulo q, put together from its digits in base p as they are found.
pub(super) struct Shadow {
    base: Residue,
    /// p to the number of digits so far.
    pub(super) place: Residue,
    /// A term is under 2⁹⁰, so these have room for 2³⁷ of them.
    sums: Vec<i128>,
}

impl Shadow {
    pub(super) fn new(length: usize, base: i64) -> Self {
        Self { base: Residue::of_wide(base.into()), place: Residue::ONE, sums: vec![0; length] }
    }

    /// Appends a digit to every entry: the sum of its lanes, each times a factor. The lanes stand end to end.
    pub(super) fn push(&mut self, digits: &[i32], factors: &[Residue]) {
        for (lane, &factor) in digits.chunks(digits.len() / factors.len()).zip(factors) {
            let factor = i128::from((factor * self.place).0 as i64);
            for (sum, &digit) in self.sums.iter_mut().zip(lane) {
                *sum += i128::from(digit) * factor;
            }
        }
        self.place = self.place * self.base;
    }

    /// Appends digits of any size.
    pub(super) fn push_wide(&mut self, digits: &[i128]) {
        for (sum, &digit) in self.sums.iter_mut().zip(digits) {
            *sum += i128::from((Residue::of_wide(digit) * self.place).0);
        }
        self.place = self.place * self.base;
    }

    pub(super) fn get(&self, index: usize) -> Residue {
        Residue::of_wide(self.sums[index])
    }
}

/// Adds `factor` times a sparse column to a vector.
pub(super) fn add_column(vector: &mut [Residue], column: &Terms, factor: Residue) {
    for (row, value) in column {
        vector[*row as usize] = vector[*row as usize] + factor * Residue::of_integer(value);
    }
}

/// Checks that A·z + `remainder` = b, where each is listed by the block's rows.
pub(super) fn check_equations(
    block: &Block,
    z: &[Residue],
    remainder: impl Fn(usize) -> Residue,
    b: &[Residue],
) -> Result<()> {
    let weights = block.rows.weights();
    let mut inflows = vec![0_u128; z.len()];
    block.for_each_entry(|row, column, entry| {
        let weight =
            weights.word(entry).unwrap_or_else(|| Residue::of_natural(&weights.get(entry)).0);
        // A product is under 2¹²⁴, so folding the sum before each one keeps it in range.
        let folded = (inflows[row] & u128::from(PRIME)) + (inflows[row] >> 61);
        inflows[row] = folded + u128::from(weight) * u128::from(z[column].0);
    });
    let holds = |row: usize| {
        let outflow = Residue::of_natural(&block.diagonal(row)) * z[row];
        outflow + remainder(row) == b[row] + Residue::of_unsigned(inflows[row])
    };
    require((0..z.len()).all(holds), "it did not satisfy its equations modulo a fresh prime")
}

/// Checks that each output of z is what `claimed` gives for its number.
pub(super) fn check_outputs(
    outputs: &Outputs,
    z: &[Residue],
    claimed: impl Fn(usize) -> Residue,
) -> Result<()> {
    let term =
        |(row, coefficient): &(u32, IBig)| Residue::of_integer(coefficient) * z[*row as usize];
    let entries = outputs.entries.iter().map(|&row| z[row as usize]);
    let sums = outputs.sums.iter().map(|terms| terms.iter().map(term).sum());
    let holds = entries.chain(sums).enumerate().all(|(output, value)| value == claimed(output));
    require(holds, "its numerators did not match their digits modulo a fresh prime")
}

pub(super) fn require(holds: bool, check: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::FailedCheck { check }) }
}
