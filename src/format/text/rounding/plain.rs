//! Seeing at a glance that a dense matrix of floats needs no repair and no note, as one that a program worked out seldom does.

use dashu_int::UBig;

use super::leftovers::{LARGEST_IN_PERCENT, LEAST_OTHER};
use super::simple_fraction::may_be_simple;
use super::verdicts::DRIFT;
use crate::format::text::options::Options;
use crate::graph::postponed::{LEAST_WEIGHT, corrected_sum};
use crate::graph::rows::Rows;
use crate::notation::shortest::shortest_decimal;
use crate::number::powers_of_ten::power_of_ten;

/// The rows of so many states, if each is sure to be taken as its shortest decimals.
pub(crate) fn plain_rows(mut floats: Vec<f64>, states: usize, options: &Options) -> Option<Rows> {
    let Options { transpose, normalize, rates, literal, .. } = *options;
    let has_rules = transpose || normalize || rates || literal || options.remainder.is_some();
    (!has_rules && Some(floats.len()) == states.checked_mul(states)).then_some(())?;
    let (mut offsets, mut columns, mut count) = (vec![0], vec![0; floats.len()], 0);
    let mut has_full_length = false;
    for from in 0..states {
        let start = count;
        for to in 0..states {
            let float = floats[from * states + to];
            (floats[count], columns[count]) = (float, to as u32);
            count += usize::from(float != 0.0);
        }
        let row = &floats[start..count];
        if !matches!(row, [] | [1.0]) {
            has_full_length = is_plain(row).then_some(true)?;
        }
        offsets.push(count);
    }
    floats.truncate(count);
    columns.truncate(count);
    has_full_length.then(|| Rows::of_floats(offsets, columns, floats))
}

fn is_plain(row: &[f64]) -> bool {
    let under = |bound: f64| row.iter().filter(|&&float| float < bound).count();
    let may_have_a_leftover = under(LARGEST_IN_PERCENT) == 1 && under(LEAST_OTHER) == 1;
    // A NaN makes the sum one too.
    under(LEAST_WEIGHT) == 0
        && row.iter().all(|&float| float <= 1.0)
        && (corrected_sum(row) - 1.0).abs() < 0.99 * DRIFT
        && !may_have_a_leftover
        && row.iter().any(|&float| is_arbitrary(float))
}

/// Whether a weight shows that the floats have their full length, and that its row is not one of simple fractions.
fn is_arbitrary(float: f64) -> bool {
    let (digits, places) = shortest_decimal(float);
    // With 16 digits and 16 places, and no `f32` near it, its error is taken as from half an epsilon to a whole one.
    let errors = f64::EPSILON / 2.0..=f64::EPSILON;
    let is_near_a_single = (f64::from(float as f32) - float).abs() <= 1e-12 * float;
    digits >= 10_u64.pow(15)
        && float >= 1e-4
        && !is_near_a_single
        && !may_be_simple(&UBig::from(digits), &power_of_ten(places as usize), errors)
}
