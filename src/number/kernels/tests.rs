//! Every kernel obeys the same laws.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};
use proptest::prelude::*;

use super::*;
use crate::seeded;

fn word() -> impl Strategy<Value = i32> {
    prop_oneof![any::<i32>(), Just(i32::MIN), Just(i32::MAX), -3..3]
}

fn check_paired(kernel: Kernel, panel: &[Column], x: &[i32]) {
    let panel: Vec<_> = panel.iter().map(|column| column.map(|word| word >> 3)).collect();
    let x: Vec<_> = x[x.len() % 2..].iter().map(|word| word >> 3).collect();
    let (sums, excess) = (kernel.paired(&panel, &x), kernel.paired(&panel, &vec![0; x.len()]));
    let product: [i64; PANEL] = std::array::from_fn(|row| sums[row].wrapping_sub(excess[row]));
    assert_eq!(product, Kernel::Portable.dense(&panel, &x), "{kernel:?}");
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn every_kernel_equals_the_portable_one(
        x in prop::collection::vec(word(), 0..40),
        words in prop::collection::vec(word(), 40 * PANEL),
    ) {
        let panel = words.as_chunks().0;
        let (pairs, halves) = (bytemuck::cast_slice(panel), bytemuck::cast_slice(x.as_chunks::<2>().0));
        for (_, kernel) in Kernel::available() {
            check_paired(kernel, panel, &x);
            prop_assert_eq!(kernel.dense(panel, &x), Kernel::Portable.dense(panel, &x));
            prop_assert_eq!(kernel.short(pairs, halves), Kernel::Portable.short(pairs, halves));
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_kernel_gives_balanced_residues(
        odd in (1_i64 << 27..190_000_000).prop_map(|half| 2 * half + 1),
        halves in prop::array::uniform32(word()),
        near_ties: bool,
    ) {
        let sums: [i64; PANEL] = bytemuck::cast(halves);
        let sums = sums.map(|sum| if near_ties { (sum / odd - sum.signum() * 2) * odd + odd / 2 + sum % 2 } else { sum });
        for (name, kernel) in Kernel::available() {
            for (residue, sum) in kernel.reduce(Modulus::new(odd), sums).into_iter().zip(sums) {
                prop_assert_eq!((i128::from(sum) - i128::from(residue)) % i128::from(odd), 0, "{}", name);
                prop_assert!(i64::from(residue).abs() <= (odd + 1) / 2, "{}", name);
            }
        }
    }
}

fn long_number() -> impl Strategy<Value = UBig> {
    let bytes = prop::collection::vec(any::<u8>(), 0..60);
    let random = bytes.prop_map(|bytes| UBig::from_le_bytes(&bytes) + 1_u8);
    prop_oneof![random, (1..500_usize).prop_map(UBig::ones)]
}

fn check_product(modulus: &UBig, factors: &[UBig]) {
    let exact = factors.iter().fold(UBig::ONE, |product, factor| product * factor % modulus);
    let most_steps: usize =
        factors.iter().map(|factor| factor.bit_len().max(modulus.bit_len()) + 64).sum();
    for (name, kernel) in Kernel::available() {
        let product = kernel.product_modulo(modulus, &Vec::from_iter(factors));
        let doubled = |value: &UBig| Some((value << 4_usize) % modulus);
        let mut multiples = std::iter::successors(Some(product), doubled).take(most_steps + 1);
        assert!(multiples.any(|multiple| multiple == exact), "{name}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn products_are_off_by_a_power_of_two(
        half in long_number(),
        factors in prop::collection::vec(long_number(), 0..40),
    ) {
        check_product(&(half * 2_u8 + 1_u8), &factors);
    }
}

#[test]
fn a_product_keeps_a_shared_factor_at_the_longest_modulus_of_each_kernel() {
    // Limbs of all ones make the largest sums. 2ⁿ − 1 divides 2ᵐ − 1 just when n divides m.
    for (bits, shared) in [(27_998, 13_999), (51_990, 1733)] {
        let modulus = UBig::ones(bits);
        let mut factors = vec![&modulus - 1_u8; 16];
        factors[3] = UBig::ones(shared * 7);
        for (name, kernel) in Kernel::available() {
            let product = kernel.product_modulo(&modulus, &Vec::from_iter(&factors));
            assert_eq!(product.gcd(&modulus), UBig::ones(shared), "{name}");
        }
    }
}
