//! How large an answer or a factorization may be.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::{Action, Error, Remedy, Result};

/// The most bytes that one answer's fractions may take.
const MAX_ANSWER_BYTES: f64 = 8e9;

/// What a fraction takes besides its digits, on its way from the solver to the caller.
const BYTES_PER_FRACTION: f64 = 200.0;

/// The most entries in the factors of one block.
pub(super) const MAX_FACTOR_ENTRIES: usize = 500_000_000;

/// Refuses `count` fractions whose numerators and denominators have `bits` bits in all.
pub(crate) fn check_answer(count: f64, bits: f64) -> Result<()> {
    let bytes = count * BYTES_PER_FRACTION + bits / 8.0;
    if bytes <= MAX_ANSWER_BYTES {
        return Ok(());
    }
    Err(Error::TooLarge {
        estimate: format!(
            "the answer would take at least {:.0} GB ({count:.0} numbers), \
             and the limit is {:.0} GB",
            bytes / 1e9,
            MAX_ANSWER_BYTES / 1e9
        ),
        remedies: [Action::OneStart, Action::Digits]
            .into_iter()
            .filter(|action| {
                *action != Action::Digits || count * BYTES_PER_FRACTION <= MAX_ANSWER_BYTES
            })
            .map(Remedy::from)
            .collect(),
    })
}

/// The size of an answer that grows, perhaps on several threads.
#[derive(Default)]
pub(crate) struct AnswerSize {
    count: AtomicUsize,
    bits: AtomicUsize,
}

impl AnswerSize {
    /// Counts so many more fractions of so many bits in all, and refuses them if they pass the limit.
    pub(super) fn add(&self, count: usize, bits: usize) -> Result<()> {
        let count = self.count.fetch_add(count, Ordering::Relaxed) + count;
        let bits = self.bits.fetch_add(bits, Ordering::Relaxed) + bits;
        check_answer(count as f64, bits as f64)
    }
}

pub(super) fn check_factors(states: usize, entries: usize) -> Result<()> {
    if entries <= MAX_FACTOR_ENTRIES { Ok(()) } else { Err(too_entangled(states, entries)) }
}

pub(super) fn too_entangled(states: usize, entries: usize) -> Error {
    let estimate = format!(
        "a class of {states} states is so entangled that its factors would have at least {entries} \
         entries, and the limit is {MAX_FACTOR_ENTRIES}"
    );
    let sample = Remedy::new(Action::Sample, "to estimate the answer");
    Error::too_large(
        estimate,
        [Action::Digits.into(), Remedy::edit("merge states that behave alike"), sample],
    )
}

/// The diagonal of an inverse is found so many columns at a time, which bounds the memory.
pub(crate) const DIAGONAL_BATCH: usize = 128;

/// Each entry of that diagonal takes a solve, so a class of this many states takes some minutes.
const MAX_DIAGONAL: usize = 30_000;

/// Refuses some `figures` that need the diagonal for too large a class, and says what to do `instead`.
pub(crate) fn check_diagonal(states: usize, figures: &str, instead: &str) -> Result<()> {
    if states <= MAX_DIAGONAL {
        return Ok(());
    }
    let estimate = format!(
        "{figures} take a solve for each of {states} states in one class, and the limit is {MAX_DIAGONAL}"
    );
    Err(Error::too_large(estimate, [Remedy::edit(instead)]))
}
