//! Bareiss's fraction-free elimination, for blocks too small to repay a prime's set-up.
//!
//! Every entry along the way is a minor of `[A | I]`, and every division is exact.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::integer_system::{Request, Solution};
use crate::number::convert::wrapping_inverse;
use crate::solve::block::{Block, Terms};

/// Minors of this length fit an `i64`.
const MACHINE_BITS: usize = 63;

/// Whether this beats lifting. Measured on dense blocks of 2 to 20 rows.
pub(super) fn is_fastest(rows: usize, minor_bits: usize) -> bool {
    rows <= if minor_bits <= MACHINE_BITS { 14 } else { 7 }
}

/// Each of the request's columns holds a single 1.
pub(super) fn solve(block: &Block, request: &Request, minor_bits: usize) -> Solution {
    let (determinant, columns) = if minor_bits <= MACHINE_BITS {
        eliminate::<i64>(block, &request.columns)
    } else {
        eliminate::<IBig>(block, &request.columns)
    };
    let outputs = |x: &[IBig]| {
        let sum = |terms: &Terms| terms.iter().map(|(row, value)| &x[*row as usize] * value).sum();
        let entries = request.outputs.entries.iter().map(|&row| x[row as usize].clone());
        entries.chain(request.outputs.sums.iter().map(sum)).collect()
    };
    let numerators = columns.chunks(block.len()).map(outputs).collect();
    Solution { denominator: determinant.unsigned_abs(), numerators }
}

trait Minor: Clone + Default + From<u8> + TryFrom<IBig> + Into<IBig> {
    type Divisor;

    /// The value is positive.
    fn divisor(self) -> Self::Divisor;

    /// The division is exact, and its quotient is a minor.
    fn determinant_over(square: [[&Self; 2]; 2], divisor: &Self::Divisor) -> Self;
}

impl Minor for IBig {
    type Divisor = Self;

    fn divisor(self) -> Self {
        self
    }

    fn determinant_over([[a, b], [c, d]]: [[&Self; 2]; 2], divisor: &Self) -> Self {
        let determinant = a * d - b * c;
        if divisor.is_one() { determinant } else { determinant / divisor }
    }
}

/// A quotient that is exact and fits a word is a shift, and a product with an inverse modulo 2⁶⁴.
impl Minor for i64 {
    type Divisor = (u32, i64);

    fn divisor(self) -> (u32, i64) {
        let twos = self.trailing_zeros();
        (twos, wrapping_inverse(self as u64 >> twos) as i64)
    }

    fn determinant_over(
        [[&a, &b], [&c, &d]]: [[&Self; 2]; 2],
        &(twos, inverse): &(u32, i64),
    ) -> Self {
        let determinant = i128::from(a) * i128::from(d) - i128::from(b) * i128::from(c);
        ((determinant >> twos) as i64).wrapping_mul(inverse)
    }
}

/// The determinant, and the solutions times the determinant, end to end.
fn eliminate<T: Minor>(block: &Block, columns: &[Terms]) -> (IBig, Vec<IBig>) {
    let (n, width) = (block.len(), block.len() + columns.len());
    let narrow = |value: IBig| T::try_from(value).ok().expect("an entry is a minor too");
    let mut matrix = vec![T::default(); n * width];
    block.for_each_entry(|row, column, entry| {
        matrix[row * width + column] = narrow(-block.rows.weights().get(entry));
    });
    (0..n).for_each(|row| matrix[row * width + row] = narrow(block.diagonal(row).into()));
    for (column, unit) in columns.iter().enumerate() {
        matrix[unit[0].0 as usize * width + n + column] = T::from(1);
    }

    let mut previous = T::from(1);
    for pivot in 0..n {
        let (above, rest) = matrix.split_at_mut(pivot * width);
        let (pivot_row, below) = rest.split_at_mut(width);
        let divisor = previous.divisor();
        for row in above.chunks_mut(width).chain(below.chunks_mut(width)) {
            for column in pivot + 1..width {
                let square = [[&row[column], &row[pivot]], [&pivot_row[column], &pivot_row[pivot]]];
                row[column] = T::determinant_over(square, &divisor);
            }
        }
        previous = pivot_row[pivot].clone();
    }
    let places = (n..width).flat_map(|column| (0..n).map(move |row| row * width + column));
    (previous.into(), places.map(|place| std::mem::take(&mut matrix[place]).into()).collect())
}
