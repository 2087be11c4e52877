//! Integers to and from balanced digits in base p, least significant first.
//!
//! A balanced digit lies within ±p/2, so that a negative number has finitely many. A long number is
//! halved until its pieces are short, which makes the cost follow that of multiplication. The pieces
//! go through a [`Rebase`] table once there have been enough of them to repay building it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use dashu_int::ops::{BitTest, DivRem};
use dashu_int::{IBig, Sign, UBig, Word};

use crate::number::convert::words;
use crate::number::rebase::{LIMB_BITS, LazyRebase, MAX_BITS, MAX_DIGITS, Rebase};
use crate::solve::field::Field;

/// The digits of a piece. It has fewer than [`MAX_BITS`] bits.
const PIECE: usize = 280;

/// Room for a piece's limbs, the padding of the table's last panel, and the last carry.
const MAX_LIMBS: usize = MAX_DIGITS + 32;

#[derive(Debug)]
pub(super) struct Radix {
    field: Field,
    /// 2⁶⁴ mod p, and p⁻¹ mod 2¹²⁸.
    word_modulo_prime: i128,
    wrapping_inverse: i128,
    /// p^([`PIECE`]·2^level)
    powers: [OnceLock<UBig>; 32],
    tables: Arc<Tables>,
}

#[derive(Debug, Default)]
struct Tables {
    to_binary: LazyRebase,
    from_binary: LazyRebase,
}

/// By prime. Nearly every block has the same few, so small blocks repay a table together.
static TABLES: Mutex<BTreeMap<i64, Arc<Tables>>> = Mutex::new(BTreeMap::new());

impl Radix {
    pub(super) fn new(field: Field) -> Self {
        let (prime, half) = (i128::from(field.prime), i128::from(field.divide_exactly(1)));
        let wrapping_inverse = half.wrapping_mul(2_i128.wrapping_sub(prime.wrapping_mul(half)));
        let mut tables = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
        Self {
            field,
            word_modulo_prime: (1 << 64) % prime,
            wrapping_inverse,
            powers: Default::default(),
            tables: tables.entry(field.prime).or_default().clone(),
        }
    }

    fn power(&self, level: usize) -> &UBig {
        self.powers[level].get_or_init(|| match level {
            0 => UBig::from(self.field.prime as u64).pow(PIECE),
            _ => self.power(level - 1).sqr(),
        })
    }

    /// Σ digit·p^place.
    pub(super) fn integer(&self, digits: &[i32]) -> IBig {
        let digits = &digits[..significant(digits)];
        if digits.len() > PIECE {
            let level = ((digits.len() - 1) / PIECE).ilog2() as usize;
            let (low, high) = digits.split_at(PIECE << level);
            return self.integer(high) * self.power(level) + self.integer(low);
        }
        let prime = self.field.prime;
        match self.tables.to_binary.worth_using(digits.len(), prime as u64, 1 << LIMB_BITS) {
            Some(table) => integer_by_table(table, digits),
            None => integer_by_horner(prime, digits),
        }
    }

    /// Replaces `digits` with those of `value`. Zero has none.
    #[inline]
    pub(super) fn digits(&self, value: &IBig, digits: &mut Vec<i32>) {
        digits.clear();
        match i128::try_from(value) {
            Ok(0) => {}
            Ok(value) if value.unsigned_abs() <= self.field.prime as u128 / 2 => {
                digits.push(value as i32)
            }
            Ok(value) if value.unsigned_abs() < 1 << 126 => self.digits_of_two_words(value, digits),
            _ => self.digits_of_many_words(value, digits),
        }
    }

    /// Takes off the lowest digit and divides by p, again and again. Each division is exact, so it
    /// is a product with the inverse of p.
    #[inline]
    fn digits_of_two_words(&self, mut value: i128, digits: &mut Vec<i32>) {
        // The field reduces up to 85 bits at once, so a longer value has its high word reduced first.
        while value.unsigned_abs() >= 1 << 85 {
            let high = i128::from(self.field.reduce((value >> 64) as i64)) * self.word_modulo_prime;
            let digit = self.field.reduce_wide(high + i128::from(value as u64));
            digits.push(digit);
            value = (value - i128::from(digit)).wrapping_mul(self.wrapping_inverse);
        }
        while value != 0 {
            let (digit, rest) = self.split_lowest(value);
            digits.push(digit);
            value = rest.into();
        }
    }

    /// The lowest digit of a number under 2⁸⁵, and the quotient by p of what that leaves.
    #[inline]
    fn split_lowest(&self, value: i128) -> (i32, i64) {
        let digit = self.field.reduce_wide(value);
        (digit, self.field.divide_exactly((value - i128::from(digit)) as i64))
    }

    /// Finds the places in base p without carrying, and then carries once to balance them.
    fn digits_of_many_words(&self, value: &IBig, digits: &mut Vec<i32>) {
        let (sign, magnitude) = value.clone().into_parts();
        let mut places = Vec::new();
        self.add_places(magnitude, 0, &mut places);
        let mut carry = 0;
        // The last carry is under p², so two more places take it.
        for place in places.into_iter().chain([0, 0]) {
            let signed = if sign == Sign::Negative { -place } else { place };
            let (digit, rest) = self.split_lowest(i128::from(carry) + signed);
            digits.push(digit);
            carry = rest;
        }
        digits.truncate(significant(digits));
    }

    /// Adds `value`·p^`next` to `places`, with no carry done.
    fn add_places(&self, value: UBig, mut next: usize, places: &mut Vec<i128>) {
        if value.bit_len() > MAX_BITS {
            let level = (value.bit_len() / MAX_BITS).ilog2() as usize;
            let (high, low) = value.div_rem(self.power(level));
            self.add_places(low, next, places);
            return self.add_places(high, next + (PIECE << level), places);
        }
        let mut add = |place: i128| {
            places.resize(places.len().max(next + 1), 0);
            places[next] += place;
            next += 1;
        };
        let (limbs, prime) = (value.bit_len() / LIMB_BITS, self.field.prime as u64);
        match self.tables.from_binary.worth_using(limbs, 1 << LIMB_BITS, prime) {
            Some(table) => table.fold_words(words(&value), (), |(), place| add(place)),
            None => {
                value.to_digits(prime as _).into_iter().rev().for_each(|digit| add(digit.into()))
            }
        }
    }
}

/// The number of digits, without the zeros at the high end.
fn significant(digits: &[i32]) -> usize {
    digits.iter().rposition(|&digit| digit != 0).map_or(0, |last| last + 1)
}

/// Horner's rule, two digits at a time since p² fits a word.
fn integer_by_horner(prime: i64, digits: &[i32]) -> IBig {
    let join = |pair: &[i32]| pair.iter().rfold(0, |sum, &digit| sum * prime + i64::from(digit));
    digits.chunks(2).rfold(IBig::ZERO, |sum, pair| sum * (prime * prime) + join(pair))
}

/// The table gives binary limbs with no carry done. This carries, and packs them into bytes.
fn integer_by_table(table: &Rebase, digits: &[i32]) -> IBig {
    // The leading digit outweighs the rest, so it has the integer's sign.
    let is_negative = digits[digits.len() - 1] < 0;
    let mut limbs = [0_u32; MAX_LIMBS];
    let mut carry_into = |(count, carry): (usize, i64), place: i128| {
        let sum = i128::from(carry) + if is_negative { -place } else { place };
        limbs[count] = sum as u32 & ((1 << LIMB_BITS) - 1);
        (count + 1, (sum >> LIMB_BITS) as i64)
    };
    let carried = table.fold(digits, (0, 0), &mut carry_into);
    // Two more limbs take the last carry.
    let (count, _) = [0, 0].into_iter().fold(carried, carry_into);
    IBig::from_parts(Sign::from(is_negative), from_limbs(&limbs[..count]))
}

/// The number with these limbs, of which there is an even count. Two limbs make seven bytes.
fn from_limbs(limbs: &[u32]) -> UBig {
    let mut words: [Word; _] = [0; MAX_LIMBS * LIMB_BITS / Word::BITS as usize + 2];
    let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
    for (start, &[low, high]) in (0..).step_by(7).zip(limbs.as_chunks().0) {
        let pair = u64::from(low) | u64::from(high) << LIMB_BITS;
        bytes[start..start + 8].copy_from_slice(&pair.to_le_bytes());
    }
    let words = &mut words[..(limbs.len() * LIMB_BITS).div_ceil(Word::BITS as usize)];
    words.iter_mut().for_each(|word| *word = Word::from_le(*word));
    UBig::from_words(words)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn digits_are_balanced_and_add_up(
            bytes in prop_oneof![0..20_usize, 0..3000_usize]
                .prop_flat_map(|length| prop::collection::vec(any::<u8>(), length)),
            zeros in prop_oneof![Just(0), 0..400_usize],
            demand in prop_oneof![Just(0), Just(10_000_000)],
        ) {
            let field = Field::all().next().unwrap();
            let (radix, prime) = (Radix { tables: Arc::default(), ..Radix::new(field) }, IBig::from(field.prime));
            let value = IBig::from_le_bytes(&bytes) * prime.pow(zeros);
            let mut digits = Vec::new();
            radix.tables.to_binary.worth_using(demand, field.prime as u64, 1 << LIMB_BITS);
            radix.tables.from_binary.worth_using(demand, 1 << LIMB_BITS, field.prime as u64);
            radix.digits(&value, &mut digits);
            prop_assert!(digits.iter().all(|&digit| i64::from(digit).abs() <= field.prime / 2 + 1));
            prop_assert_eq!(&digits.iter().rfold(IBig::ZERO, |sum, digit| sum * &prime + digit), &value);
            prop_assert_eq!(radix.integer(&digits), value);
        }
    }
}
