//! Montgomery's product of long numbers, eight at a time, with one limb of each in a line.

use bytemuck::{Zeroable, cast};
use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::lines::Lines;
use crate::number::convert::{words, wrapping_inverse};

const LANES: usize = 8;

/// A limb of the modulus, four times over. A single one would reach the lanes by way of a scalar register.
type HalfLine = [u64; LANES / 2];

/// Past this many limbs, dashu's products, which are not quadratic, are the faster ones.
const MAX_LIMBS: usize = 1000;

/// A few numbers with the same product as `factors`, over some power of 2 and modulo an odd number. Gives
/// `None` if lanes would not be the faster way.
pub(super) fn partial_products<L: Lines>(
    on: L,
    modulus: &UBig,
    factors: &[&UBig],
) -> Option<Vec<UBig>> {
    if factors.len() < 2 * LANES || limb_count::<L>(modulus) > MAX_LIMBS {
        return None;
    }
    // The top two limbs stay zero, and spare the inner loop a special end.
    let length = limb_count::<L>(modulus) + 2;
    let modulus: Vec<_> = limbs::<L>(modulus).take(length).map(|limb| [limb; _]).collect();
    let (mut product, mut sums) =
        (vec![L::Line::zeroed(); length], vec![L::Line::zeroed(); length]);
    product[0] = all::<L>(1);
    // The product in each lane stays below twice the modulus, as each step divides by more than twice
    // the factor that it brings in.
    for group in factors.chunks(LANES) {
        for rows in side_by_side::<L>(group).chunks(L::ROWS_PER_CARRY) {
            on.run(
                #[inline(always)]
                || {
                    add_product(on, &mut sums, &product, rows, &modulus);
                    carry(on, &mut sums);
                },
            );
        }
        std::mem::swap(&mut product, &mut sums);
        sums.fill(L::Line::zeroed());
    }
    Some((0..LANES).map(|lane| number_in_lane::<L>(&product, lane)).collect())
}

/// Adds a row for each limb of `b`, and drops the limb that it clears. The sum stays below `a` plus the
/// modulus. Rows go in pairs, which halves the trips to memory.
#[inline(always)]
fn add_product<L: Lines>(
    on: L,
    sums: &mut [L::Line],
    a: &[L::Line],
    b: &[[u64; LANES]],
    modulus: &[HalfLine],
) {
    let (a, modulus) = (&a[..sums.len()], &modulus[..sums.len()]);
    let inverse = all::<L>(wrapping_inverse(modulus[0][0]).wrapping_neg());
    let operands = Operands { on, a, modulus, inverse };
    for &[first, second] in b.as_chunks().0 {
        let (first, carry) = operands.clear(sums[0], cast(first));
        let lowest = operands.add(on.add_64(sums[1], carry), first, 1);
        let (second, carry) = operands.clear(lowest, cast(second));
        for place in 2..sums.len() {
            let sum = operands.add(sums[place], first, place);
            sums[place - 2] = operands.add(sum, second, place - 1);
        }
        sums[0] = on.add_64(sums[0], carry);
    }
}

/// What all the rows of a product share.
struct Operands<'a, L: Lines> {
    on: L,
    a: &'a [L::Line],
    modulus: &'a [HalfLine],
    /// Minus the inverse of the modulus, modulo a limb.
    inverse: L::Line,
}

/// The number `a`·`limb` + `modulus`·`multiple`.
#[derive(Clone, Copy)]
struct ProductStep<L: Lines> {
    limb: L::Line,
    multiple: L::Line,
}

impl<L: Lines> Operands<'_, L> {
    /// The row for `limb` that clears the lowest place of a sum, and the carry from that place.
    #[inline(always)]
    fn clear(&self, lowest: L::Line, limb: L::Line) -> (ProductStep<L>, L::Line) {
        let on = self.on;
        let lowest = on.add_low_product(lowest, self.a[0], limb);
        let multiple = low_limb(on, on.add_low_product(L::Line::zeroed(), lowest, self.inverse));
        let cleared = on.add_low_product(lowest, cast([self.modulus[0]; 2]), multiple);
        (ProductStep { limb, multiple }, past_limb(on, cleared))
    }

    /// Adds a higher place of a row.
    #[inline(always)]
    fn add(&self, mut sum: L::Line, row: ProductStep<L>, place: usize) -> L::Line {
        let Self { on, a, modulus, .. } = *self;
        sum = on.add_low_product(sum, a[place], row.limb);
        sum = on.add_high_product(sum, a[place - 1], row.limb);
        sum = on.add_low_product(sum, cast([modulus[place]; 2]), row.multiple);
        on.add_high_product(sum, cast([modulus[place - 1]; 2]), row.multiple)
    }
}

/// Makes each sum a limb again.
#[inline(always)]
fn carry<L: Lines>(on: L, sums: &mut [L::Line]) {
    let mut carry = L::Line::zeroed();
    for sum in sums {
        let total = on.add_64(*sum, carry);
        (*sum, carry) = (low_limb(on, total), past_limb(on, total));
    }
}

#[inline(always)]
fn low_limb<L: Lines>(on: L, sum: L::Line) -> L::Line {
    on.and(sum, all::<L>((1 << L::LIMB_BITS) - 1))
}

#[inline(always)]
fn past_limb<L: Lines>(on: L, sum: L::Line) -> L::Line {
    on.shift_right_64(sum, all::<L>(L::LIMB_BITS as u64))
}

#[inline(always)]
fn all<L: Lines>(value: u64) -> L::Line {
    cast([value; LANES])
}

/// An even count of the limbs of some numbers, each in its own lane. The other lanes hold 1.
fn side_by_side<L: Lines>(numbers: &[&UBig]) -> Vec<[u64; LANES]> {
    let length = numbers.iter().map(|number| limb_count::<L>(number)).max().unwrap_or(1);
    let mut lines = vec![[0; LANES]; length.next_multiple_of(2)];
    lines[0] = [1; LANES];
    for (lane, number) in numbers.iter().enumerate() {
        lines.iter_mut().zip(limbs::<L>(number)).for_each(|(line, limb)| line[lane] = limb);
    }
    lines
}

/// Two limbs make whole bytes.
fn number_in_lane<L: Lines>(lines: &[L::Line], lane: usize) -> UBig {
    let mut bytes = Vec::new();
    for pair in lines.chunks(2) {
        let limbs = pair.iter().map(|&line| cast::<_, [u64; LANES]>(line)[lane]);
        let joined = limbs.rfold(0, |high, limb| high << L::LIMB_BITS | u128::from(limb));
        bytes.extend(&joined.to_le_bytes()[..2 * L::LIMB_BITS / 8]);
    }
    UBig::from_le_bytes(&bytes)
}

/// Enough for four times the value.
fn limb_count<L: Lines>(value: &UBig) -> usize {
    (value.bit_len() + 2).div_ceil(L::LIMB_BITS)
}

/// Least significant first, and then zeros without end.
fn limbs<L: Lines>(value: &UBig) -> impl Iterator<Item = u64> {
    let (mut words, mut pending, mut count) = (words(value), 0_u128, 0);
    std::iter::repeat_with(move || {
        if count < L::LIMB_BITS {
            pending |= u128::from(words.next().unwrap_or(0)) << count;
            count += 64;
        }
        let limb = pending as u64 & ((1 << L::LIMB_BITS) - 1);
        (pending, count) = (pending >> L::LIMB_BITS, count - L::LIMB_BITS);
        limb
    })
}
