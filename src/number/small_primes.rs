//! The primes up to 53: finding them in a number, and multiplying their powers out.

use std::ops::Range;
use std::sync::LazyLock;

use dashu_int::{UBig, Word};

use super::bits::{mask, set_bits};
use super::convert::{divide_exactly, wrapping_inverse};

pub(crate) const PRIMES: [u64; 16] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53];

pub(crate) type Exponents = [u32; PRIMES.len()];

/// For each odd prime, its inverse modulo 2⁶⁴ and its largest quotient in a word. A word times the
/// inverse is at most that quotient just when the prime divides it.
const TESTS: [(u64, u64); PRIMES.len()] = {
    let (mut tests, mut index) = ([(0, 0); PRIMES.len()], 1);
    while index < tests.len() {
        tests[index] = (wrapping_inverse(PRIMES[index]), u64::MAX / PRIMES[index]);
        index += 1;
    }
    tests
};

/// One pass over a long number tests it for several primes: their indices, their exponents, and the
/// product of those powers.
static GROUPS: [(Range<usize>, &[u32], WordModulus); 3] = [
    (1..4, &[13, 8, 7], WordModulus::new(3_u64.pow(13) * 5_u64.pow(8) * 7_u64.pow(7))),
    (4..11, &[2; 7], WordModulus::new((11_u64 * 13 * 17 * 19 * 23 * 29 * 31).pow(2))),
    (11..16, &[2; 5], WordModulus::new((37_u64 * 41 * 43 * 47 * 53).pow(2))),
];

/// Words that are summed at once, each times its place's residue.
const FOLD: usize = 12;

/// Takes remainders by independent products, where a division would wait on each word in turn.
struct WordModulus {
    value: u64,
    places: [u64; FOLD],
    /// The residues of the place just above those, and of 2⁶⁴ times that.
    above: [u64; 2],
}

impl WordModulus {
    /// Fourteen products must fit 128 bits.
    const LIMIT: u64 = 1 << 60;

    const fn new(value: u64) -> Self {
        assert!(value < Self::LIMIT);
        let (mut places, mut place, mut index) = ([0; FOLD], 1_u128, 0);
        while index < FOLD {
            places[index] = place as u64;
            (place, index) = ((place << Word::BITS) % value as u128, index + 1);
        }
        Self { value, places, above: [place as u64, ((place << 64) % value as u128) as u64] }
    }

    fn remainder(&self, value: &UBig) -> u64 {
        let times = |word: u128, residue: u64| word * u128::from(residue);
        let fold = |higher: u128, words: &[Word]| {
            let own =
                words.iter().zip(&self.places).map(|(&word, &place)| times(word.into(), place));
            own.sum::<u128>()
                + times((higher as u64).into(), self.above[0])
                + times(higher >> 64, self.above[1])
        };
        let (whole, top) = value.as_words().as_chunks::<FOLD>();
        let folded = whole.iter().rfold(fold(0, top), |higher, words| fold(higher, words));
        (folded % u128::from(self.value)) as u64
    }
}

/// Each prime's powers, for as long as they fit a word, and then zeros.
static POWERS: [[u64; 64]; PRIMES.len()] = {
    let (mut powers, mut at) = ([[0; 64]; PRIMES.len()], 0);
    while at < 64 * PRIMES.len() {
        if let Some(power) = PRIMES[at / 64].checked_pow(at as u32 % 64) {
            powers[at / 64][at % 64] = power;
        }
        at += 1;
    }
    powers
};

pub(crate) fn product(exponents: &Exponents) -> UBig {
    times_powers(UBig::ONE, exponents)
}

#[inline(always)]
pub(crate) fn times_powers(factor: UBig, exponents: &Exponents) -> UBig {
    let present = mask(exponents.iter().map(|&exponent| exponent > 0));
    let in_a_word = u64::try_from(&factor).ok().and_then(|word| {
        set_bits(present).try_fold(word, |word, index| {
            let power = POWERS[index].get(exponents[index] as usize)?;
            word.checked_mul(*power).filter(|_| *power > 0)
        })
    });
    in_a_word.map_or_else(|| times_long_powers(factor, exponents), UBig::from)
}

fn times_long_powers(mut product: UBig, exponents: &Exponents) -> UBig {
    let mut word = 1_u64;
    for (&prime, &exponent) in PRIMES.iter().zip(exponents).skip(1).filter(|(_, e)| **e > 0) {
        match prime.checked_pow(exponent) {
            Some(power) => {
                word = word.checked_mul(power).unwrap_or_else(|| {
                    product *= word;
                    power
                });
            }
            None => product *= UBig::from(prime).pow(exponent as usize),
        }
    }
    (product * word) << exponents[0] as usize
}

/// Divides a positive `value` by each small prime as often as it can, up to `most` times.
pub(crate) fn remove(value: &mut UBig, most: &Exponents) -> Exponents {
    let mut removed = Exponents::default();
    removed[0] = value.trailing_zeros().unwrap_or(0).min(most[0] as usize) as u32;
    *value >>= removed[0] as usize;
    if let Ok(mut word) = u64::try_from(&*value) {
        for index in 1..PRIMES.len() {
            if word == 1 {
                break;
            }
            removed[index] = remove_from_word(&mut word, index, most[index]);
        }
        *value = word.into();
        return removed;
    }
    let (mut divisor, mut plentiful) = (1_u64, 0_u32);
    for (indices, exponents, modulus) in
        GROUPS.iter().filter(|group| most[group.0.clone()].iter().any(|&most| most > 0))
    {
        let mut rest = modulus.remainder(value);
        for (index, &exponent) in
            indices.clone().zip(*exponents).filter(|&(index, _)| most[index] > 0)
        {
            removed[index] = remove_from_word(&mut rest, index, exponent.min(most[index]));
            plentiful |= u32::from(removed[index] == exponent && exponent < most[index]) << index;
            let power = POWERS[index][removed[index] as usize];
            divisor = divisor.checked_mul(power).unwrap_or_else(|| {
                divide_exactly(value, divisor.into());
                power
            });
        }
    }
    if divisor > 1 {
        divide_exactly(value, divisor.into());
    }
    for index in set_bits(plentiful) {
        removed[index] += remove_many(value, index, most[index] - removed[index]);
    }
    removed
}

/// Takes a word's worth of one prime at a time, and leaves a very high power to dashu's halving.
fn remove_many(value: &mut UBig, index: usize, most: u32) -> u32 {
    const ROUNDS: usize = 16;
    static LARGEST: LazyLock<[(u32, WordModulus); PRIMES.len()]> = LazyLock::new(|| {
        PRIMES.map(|prime| {
            let exponent = (WordModulus::LIMIT - 1).ilog(prime);
            (exponent, WordModulus::new(prime.pow(exponent)))
        })
    });
    let ((exponent, modulus), mut removed) = (&LARGEST[index], 0);
    for _ in 0..ROUNDS {
        let mut rest = modulus.remainder(value);
        let found = remove_from_word(&mut rest, index, (most - removed).min(*exponent));
        divide_exactly(value, POWERS[index][found as usize].into());
        removed += found;
        if found < *exponent {
            return removed;
        }
    }
    let found = value.remove_word(PRIMES[index] as _).unwrap_or(0);
    let kept = found.min((most - removed) as usize);
    *value *= UBig::from(PRIMES[index]).pow(found - kept);
    removed + kept as u32
}

#[inline]
fn remove_from_word(word: &mut u64, index: usize, most: u32) -> u32 {
    let ((inverse, largest_quotient), mut removed) = (TESTS[index], 0);
    while removed < most && word.wrapping_mul(inverse) <= largest_quotient {
        (*word, removed) = (word.wrapping_mul(inverse), removed + 1);
    }
    removed
}
