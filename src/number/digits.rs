//! Long integers in decimal. For `--all` and `visits` this is much of the work.

use std::fmt::Write;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};
use num_bigint::BigUint;

use crate::number::convert::{to_ubig, words};
use crate::number::kernels::{Kernel, PANEL};
use crate::number::powers_of_ten::power_of_ten;
use crate::number::rebase::{LIMB_BITS, LazyRebase, MAX_BITS, Rebase};

/// A place of this base, with its carry, fits a `u64` before it is reduced.
const BASE: u64 = 100_000_000;

static TO_DECIMAL: LazyRebase = LazyRebase::new();

pub(crate) fn append_digits(value: &BigUint, text: &mut String) {
    let bits = value.bits() as usize;
    match (u128::try_from(value), TO_DECIMAL.worth_using(bits / LIMB_BITS, 1 << LIMB_BITS, BASE)) {
        (Ok(short), _) => text.push_str(itoa::Buffer::new().format(short)),
        // Writing to a string cannot fail.
        (_, None) => _ = write!(text, "{}", to_ubig(value)),
        (_, Some(table)) if bits <= MAX_BITS => {
            append_by_table(table, value.iter_u64_digits(), 0, text)
        }
        (_, Some(table)) => append_long(table, to_ubig(value), 0, &mut Vec::new(), text),
    }
}

/// Splits a number in halves until they fit the table. `powers` keeps the divisors.
fn append_long(
    table: &Rebase,
    value: UBig,
    width: usize,
    powers: &mut Vec<UBig>,
    text: &mut String,
) {
    const LEAF_DIGITS: usize = MAX_BITS * 3 / 10;
    if value.bit_len() <= MAX_BITS {
        return append_by_table(table, words(&value), width, text);
    }
    let level = (value.bit_len() / MAX_BITS).ilog2() as usize;
    while powers.len() <= level {
        powers.push(powers.last().map_or_else(|| power_of_ten(LEAF_DIGITS), UBig::sqr));
    }
    let (high, low) = value.div_rem(&powers[level]);
    append_long(table, high, width.saturating_sub(LEAF_DIGITS << level), powers, text);
    append_long(table, low, LEAF_DIGITS << level, powers, text);
}

/// Pads with zeros to `width` digits.
fn append_by_table(
    table: &Rebase,
    words: impl ExactSizeIterator<Item = u64>,
    width: usize,
    text: &mut String,
) {
    // Filled from the end. A word is under 2.5 places, and the last panel may be padding.
    let mut places = vec![0; words.len() * 5 / 2 + PANEL + 4];
    let start = (places.len(), 0);
    let mut put = |(first, carry): (usize, u64), place: i128| {
        let sum = place as u64 + carry;
        places[first - 1] = sum % BASE;
        (first - 1, sum / BASE)
    };
    let (first, _) = [0, 0].into_iter().fold(table.fold_words(words, start, &mut put), put);
    let places = &mut places[first..];
    let zeros = places.iter().take_while(|&&place| place == 0).count();
    let (leading, places) = places[zeros..].split_first_mut().unzip();
    let (mut buffer, places) = (itoa::Buffer::new(), places.unwrap_or_default());
    let leading = leading.map_or("", |leading| buffer.format(*leading));
    text.extend(std::iter::repeat_n('0', width.saturating_sub(leading.len() + 8 * places.len())));
    text.push_str(leading);
    Kernel::chosen().run(
        #[inline(always)]
        |_| places.iter_mut().for_each(|place| *place = eight_digits(*place).to_le()),
    );
    text.push_str(str::from_utf8(bytemuck::cast_slice(places)).unwrap_or_default());
}

/// A place in ASCII, with the first digit in the lowest byte. Each round halves every group of
/// digits at once, dividing by a product and a shift.
#[inline(always)]
fn eight_digits(place: u64) -> u64 {
    let halves = |groups: u64, quotients: u64, divisor: u64, bits: u32| {
        quotients | (groups - quotients * divisor) << bits
    };
    let fours = halves(place, (place * 109_951_163) >> 40, 10_000, 32);
    let twos = halves(fours, ((fours * 5243) >> 19) & 0x7f_0000_007f, 100, 16);
    halves(twos, ((twos * 103) >> 10) & 0x000f_000f_000f_000f, 10, 8) | 0x3030_3030_3030_3030
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn assert_prints(value: BigUint) {
        TO_DECIMAL.worth_using(1_000_000, 1 << LIMB_BITS, BASE);
        let mut text = String::new();
        append_digits(&value, &mut text);
        assert_eq!(text, value.to_string());
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn digits_equal_those_of_num(bytes in prop::collection::vec(any::<u8>(), 0..5000), zeros in 0..6000_u32) {
            assert_prints(BigUint::from_bytes_le(&bytes));
            assert_prints(BigUint::from_bytes_le(&bytes) * BigUint::from(10_u8).pow(zeros) + 7_u8);
        }
    }

    #[test]
    fn sums_hold_at_their_limit() {
        for bits in [0, 64, 65, 224, MAX_BITS - 1, MAX_BITS, MAX_BITS + 1, 4 * MAX_BITS] {
            assert_prints((BigUint::from(1_u8) << bits) - 1_u8);
        }
        assert!(
            (0..10_000)
                .all(|n| eight_digits(n * 10_001).to_le_bytes()
                    == *format!("{n:04}{n:04}").as_bytes())
        );
    }
}
