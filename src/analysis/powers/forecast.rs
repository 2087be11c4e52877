//! Refusing a walk that cannot be finished, soon after it starts.

use super::squaring::{Squaring, length, product_work, squaring_products};
use super::transitions::Transitions;
use super::way::{Attempt, MAX_WORK, Setback, TRIAL_WORK};
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::limits;

/// Besides its trial work, a walk may take so many steps before it is judged.
const TRIAL_STEPS: u64 = 4096;

/// The most bits in the numerator of one fraction: 30 million digits.
const MAX_BITS: f64 = 1e8;

/// Measures a walk each time that its steps have doubled, and projects its growth to its end.
#[derive(Default)]
pub(super) struct Forecast {
    /// The steps, and the longest entry's bits, at the last measurement.
    steps: u64,
    bits: usize,
    /// The work of earlier walks with the same matrix.
    earlier_work: f64,
}

impl Forecast {
    pub(super) fn after(earlier_work: f64) -> Self {
        Self { earlier_work, ..Self::default() }
    }

    pub(super) fn is_due(&self, steps: u64) -> bool {
        steps / 2 >= self.steps
    }

    pub(super) fn check<A: Arithmetic>(
        &mut self,
        walk: &mut Squaring<A>,
        transitions: &Transitions,
        steps: u64,
        end: u64,
    ) -> Attempt<()> {
        walk.vector.iter_mut().for_each(|(_, entry)| entry.shorten());
        let bits = walk.vector.iter().map(|(_, entry)| length::<A>(entry)).max().unwrap_or(0);
        let before = std::mem::replace(self, Self { steps, bits, ..*self });
        let work_so_far = walk.work - self.earlier_work;
        if steps < TRIAL_STEPS && work_so_far < TRIAL_WORK {
            return Ok(());
        }
        let left = (end - steps) as f64;
        // A tally gains a bit or so each time that the steps double, which is no growth to speak of.
        let gained =
            bits.saturating_sub(before.bits + if transitions.has_tallies() { 8 } else { 0 });
        let may_grow = A::IS_EXACT && (transitions.may_grow || transitions.rest.is_some());
        let growth = if may_grow { gained as f64 / (steps - before.steps) as f64 } else { 0.0 };
        let last_bits = bits as f64 + growth * left;
        let work = work_so_far + remaining_work(walk, steps, left, last_bits, growth > 0.0);
        let count = walk.vector.len() as f64;
        if last_bits <= MAX_BITS
            && limits::check_answer(count, 2.0 * count * last_bits).is_ok()
            && work <= MAX_WORK
        {
            return Ok(());
        }
        let digits =
            Some(last_bits * 2_f64.log10()).filter(|&digits| A::IS_EXACT && digits >= 100.0);
        Err(Setback::Hopeless { steps: end, digits })
    }
}

/// The cheaper of stepping and squaring, for `left` more steps that end with entries of `last_bits`.
fn remaining_work<A: Arithmetic>(
    walk: &Squaring<A>,
    steps: u64,
    left: f64,
    last_bits: f64,
    grows: bool,
) -> f64 {
    let matrix = &walk.powers[0];
    let (places, entries) = (matrix.rows.len(), matrix.rows.items().len());
    // A vector that has spread is taken to go on spreading, as a random walk does in a plane.
    let moves: usize = walk.vector.iter().map(|(from, _)| matrix.rows[*from as usize].len()).sum();
    let has_spread = walk.vector.len() as f64 > (steps as f64).sqrt();
    let spreading = if has_spread { 1.0 + left / steps as f64 / 2.0 } else { 1.0 };
    let mean_bits = if grows { last_bits / 2.0 } else { last_bits };
    let stepping = left
        * (moves as f64 * spreading).min(entries as f64)
        * product_work::<A>(mean_bits, matrix.bits as f64);

    // The last power is used about once for each place, so its entries are that much shorter than
    // the vector's. If they grow, all the earlier squarings together cost about as much as the last.
    let n = places as f64;
    let (squarings, power_bits) =
        if grows { (2.0, last_bits / n) } else { (left.max(1.0).log2(), last_bits) };
    let squaring =
        squarings * squaring_products(places, entries) * product_work::<A>(power_bits, power_bits);
    let last_products = if grows { n * n * product_work::<A>(last_bits, last_bits) } else { 0.0 };
    stepping.min(squaring + last_products)
}
