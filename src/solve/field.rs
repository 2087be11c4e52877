//! Arithmetic modulo a prime, on balanced residues.
//!
//! A residue lies within ±(p + 1)/2, so that a negative integer's digits end in zeros. The primes are
//! as large as lets [`PRODUCTS_PER_SUM`] products of residues add up in an `i64` before any is reduced.

use dashu_int::ops::ExtendedGcd;

use crate::number::kernels::{Kernel, Modulus};

/// The first prime is the largest below this, which is about 2^28.5.
const CEILING: i64 = 380_000_000;

/// How many products may be summed at once. That leaves room for a term of 5·10¹⁷.
pub(crate) const PRODUCTS_PER_SUM: usize = 240;

const _: () = assert!(
    PRODUCTS_PER_SUM as i64 * (CEILING / 2 + 1).pow(2) < i64::MAX - 500_000_000_000_000_000
);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) prime: i64,
    modulus: Modulus,
    /// p⁻¹ mod 2⁶⁴.
    wrapping_inverse: i64,
    /// 2⁵⁶ mod p.
    shift: i64,
    pub(crate) kernel: Kernel,
}

impl Field {
    /// The fields, from the largest prime down to 2²⁸. They are the same on every run.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        // Looking for the first two would cost a small block more than solving it.
        const FIRST: [i64; 2] = [prime_below(CEILING), prime_below(prime_below(CEILING))];
        let mut last = FIRST[1];
        let rest = std::iter::repeat_with(move || {
            last = prime_below(last);
            last
        });
        FIRST.into_iter().chain(rest).take_while(|&prime| prime > 1 << 28).map(Self::new)
    }

    fn new(prime: i64) -> Self {
        Self {
            prime,
            modulus: Modulus::new(prime),
            wrapping_inverse: crate::number::convert::wrapping_inverse(prime as u64) as i64,
            shift: (1 << 56) % prime,
            kernel: Kernel::chosen(),
        }
    }

    /// About how many digits it takes for their modulus to pass 2^`bits`.
    pub(crate) fn digits_for(bits: usize) -> usize {
        (2 * bits).div_ceil(57)
    }

    /// See [`Kernel::run`].
    #[inline(always)]
    pub(crate) fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        self.kernel.run(
            #[inline(always)]
            move |kernel| work(Self { kernel, ..self }),
        )
    }

    #[inline(always)]
    pub(crate) fn reduce(self, value: i64) -> i32 {
        self.modulus.reduce(value)
    }

    /// For a sum of up to 2³² products.
    #[inline(always)]
    pub(crate) fn reduce_wide(self, value: i128) -> i32 {
        self.reduce((value >> 56) as i64 * self.shift + (value as i64 & ((1 << 56) - 1)))
    }

    #[inline(always)]
    pub(crate) fn multiply(self, a: i32, b: i32) -> i32 {
        self.reduce(i64::from(a) * i64::from(b))
    }

    /// The quotient by p of a multiple of p that is known modulo 2⁶⁴. The quotient must fit.
    #[inline(always)]
    pub(crate) fn divide_exactly(self, wrapped: i64) -> i64 {
        wrapped.wrapping_mul(self.wrapping_inverse)
    }

    pub(crate) fn inverse(self, value: i32) -> Option<i32> {
        let (common, inverse, _) = value.unsigned_abs().gcd_ext(self.prime as u32);
        (common == 1).then(|| self.reduce((inverse * value.signum()).into()))
    }

    #[inline(always)]
    pub(crate) fn reduce_all<const K: usize>(self, sums: [i64; K]) -> [i32; K] {
        self.kernel.reduce(self.modulus, sums)
    }

    #[inline(always)]
    pub(crate) fn reduce_into(self, sums: &[i64], residues: &mut [i32]) {
        let ((sums, last_sums), (residues, last)) =
            (sums.as_chunks::<8>(), residues.as_chunks_mut());
        for (residues, &sums) in residues.iter_mut().zip(sums) {
            *residues = self.reduce_all(sums);
        }
        last.iter_mut().zip(last_sums).for_each(|(residue, &sum)| *residue = self.reduce(sum));
    }

    /// `start − products`, reduced.
    #[inline(always)]
    pub(crate) fn subtract<const K: usize>(
        self,
        mut start: [i64; K],
        products: [i64; K],
    ) -> [i32; K] {
        for (start, products) in start.iter_mut().zip(&products) {
            *start -= products;
        }
        self.reduce_all(start)
    }
}

#[inline(always)]
pub(crate) fn widened<const K: usize>(residues: [i32; K]) -> [i64; K] {
    let mut wide = [0; K];
    for (wide, &residue) in wide.iter_mut().zip(&residues) {
        *wide = residue.into();
    }
    wide
}

const fn prime_below(limit: i64) -> i64 {
    let (mut candidate, mut divisor) = ((limit - 2) | 1, 3);
    while divisor * divisor <= candidate {
        (candidate, divisor) =
            if candidate % divisor == 0 { (candidate - 2, 3) } else { (candidate, divisor + 2) };
    }
    candidate
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    fn assert_residue(field: Field, residue: i32, of: i128) {
        assert_eq!((of - i128::from(residue)) % i128::from(field.prime), 0);
        assert!(i64::from(residue).abs() <= (field.prime + 1) / 2);
    }

    proptest! {
        #![proptest_config(seeded(2000))]

        #[test]
        fn residues_are_congruent_and_balanced(
            value in prop_oneof![any::<i64>(), Just(i64::MAX), Just(i64::MIN)],
            wide in -(1_i128 << 87)..1 << 87,
        ) {
            for field in Field::all().take(2) {
                assert_residue(field, field.reduce(value), value.into());
                assert_residue(field, field.reduce_wide(wide), wide);
                let tie = value / 2 / field.prime * field.prime + field.prime / 2;
                assert_residue(field, field.reduce(tie), tie.into());
            }
        }
    }
}
