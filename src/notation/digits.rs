//! Reading digits eight at a time, since a loop's end is mispredicted whenever lengths vary.
//!
//! Eight bytes stand in one word, with the first in its lowest byte.

use crate::number::powers_of_ten::POWERS_OF_TEN;

const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The first eight bytes, with zeros for any that are lacking.
#[inline(always)]
pub(crate) fn first_eight(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&eight) => u64::from_le_bytes(eight),
        None => fewer_than_eight(bytes),
    }
}

#[cold]
fn fewer_than_eight(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}

/// The value and the length of the digits that `bytes` starts with, if they fit in a word.
#[inline(always)]
pub(crate) fn leading_word(bytes: &[u8]) -> Option<(u64, usize)> {
    short_word(first_eight(bytes))
        .or_else(|| append_leading_digits(0, bytes).filter(|&(_, length)| length > 0))
}

/// [`leading_word`] for one to seven digits.
#[inline(always)]
pub(crate) fn short_word(eight: u64) -> Option<(u64, usize)> {
    let length @ 1..8 = count_in_eight(eight) else { return None };
    Some((value_of_first(length, eight), length))
}

/// `value` followed by the digits that `bytes` starts with, and how many those are. Gives `None` if
/// that does not fit in a word.
#[inline(always)]
pub(super) fn append_leading_digits(mut value: u64, bytes: &[u8]) -> Option<(u64, usize)> {
    let mut length = 0;
    loop {
        let eight = first_eight(&bytes[length..]);
        let count = count_in_eight(eight);
        if count < 8 {
            let value = value.checked_mul(POWERS_OF_TEN[count] as u64)?;
            return Some((value.checked_add(value_of_first(count, eight))?, length + count));
        }
        value = value.checked_mul(100_000_000)?.checked_add(value_of_first(8, eight))?;
        length += 8;
    }
}

/// How many digits eight bytes start with.
#[inline(always)]
fn count_in_eight(eight: u64) -> usize {
    // The XOR leaves a digit as its value, and adding 0x76 sets the top bit of any byte above 9.
    let values = eight ^ ZEROS;
    let others = (values.wrapping_add(0x7676_7676_7676_7676) | values) & 0x8080_8080_8080_8080;
    others.trailing_zeros() as usize / 8
}

/// The number that the first `count` of eight bytes spell.
#[inline(always)]
fn value_of_first(count: usize, eight: u64) -> u64 {
    // The shift drops the other bytes, and puts zeros in front.
    let digits = (eight ^ ZEROS).unbounded_shl(64 - 8 * count as u32);
    // Each product joins neighbours: digits into pairs, pairs into fours, and the two fours.
    let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(1 + (10_000 << 32)) >> 32
}
