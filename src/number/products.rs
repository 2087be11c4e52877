//! A sum of products that allocates only for its total.

use dashu_int::{IBig, UBig, Word};

/// With a longer factor, dashu's products are the faster ones.
const SHORT_WORDS: usize = 2;

#[derive(Debug, Default)]
pub(crate) struct Products {
    /// The sum of the positive terms that have a short factor. Its top word takes only carries.
    words: Vec<Word>,
    others: IBig,
}

impl Products {
    #[inline(always)]
    pub(crate) fn add(&mut self, a: &IBig, b: &IBig) {
        let ((sign, mut long), (other_sign, mut short)) = (a.as_sign_words(), b.as_sign_words());
        if long.len() < short.len() {
            std::mem::swap(&mut long, &mut short);
        }
        if sign != other_sign || short.len() > SHORT_WORDS {
            self.others += a * b;
            return;
        }
        let length = long.len() + short.len() + 1;
        if self.words.len() < length {
            self.words.resize(length, 0);
        }
        add_product(&mut self.words, long, short);
    }

    /// The total. The sum is then empty again.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> IBig {
        let positive = IBig::from(UBig::from_words(&self.words));
        self.words.clear();
        if self.others.is_zero() { positive } else { std::mem::take(&mut self.others) + positive }
    }
}

/// Adds `long`·`short` to a sum that has room for the result.
#[inline(always)]
pub(crate) fn add_product(sum: &mut [Word], long: &[Word], short: &[Word]) {
    for (shift, &short) in short.iter().enumerate() {
        let ((low, high), mut carry) = (sum[shift..].split_at_mut(long.len()), 0);
        for (word, &long) in low.iter_mut().zip(long) {
            (*word, carry) = long.carrying_mul_add(short, *word, carry);
        }
        for word in high {
            let overflows;
            (*word, overflows) = word.overflowing_add(carry);
            if !overflows {
                break;
            }
            carry = 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn number() -> impl Strategy<Value = IBig> {
        let word = prop_oneof![Just(0), Just(Word::MAX), any::<Word>()];
        (prop::bool::weighted(0.2), prop::collection::vec(word, 0..5)).prop_map(
            |(is_negative, words)| IBig::from_parts(is_negative.into(), UBig::from_words(&words)),
        )
    }

    proptest! {
        #![proptest_config(seeded(500))]

        #[test]
        fn equals_the_plain_sum(terms in prop::collection::vec((number(), number()), 0..9)) {
            let (mut products, mut plain) = (Products::default(), IBig::ZERO);
            for (value, factor) in terms {
                products.add(&value, &factor);
                plain += value * factor;
            }
            prop_assert_eq!((products.take(), products.take()), (plain, IBig::ZERO));
        }
    }
}
