//! Raising the precision until a task is settled.
//!
//! An enclosure settles nearly every rounding and comparison at the first try. It can never settle
//! an exact tie or an exact zero, so between tries the exact solver gets as much work as the next try
//! would take. In the end it gets all that it needs or, for a tie that can go unsettled, about a second.

use super::arithmetic::Arithmetic;
use super::decimal::Decimals;
use super::effort::Effort;
use super::exact::Fractions;
use crate::number::big_float::BigFloat;
use crate::number::float::Float;
use crate::number::float128::Float128;
use crate::{Action, Error, Remedy, Result};

/// The most bits to aim at with two words. The rest pay for up to 2³⁶ roundings.
const TWO_WORD_BITS: usize = 84;

/// A second try aims no higher than walks in pairs of plain floats can, which are ten times as fast.
const PAIR_BITS: usize = 72;

/// Past this many bits, or four times those first aimed at, a value is taken to be on a tie.
const TIE_BITS: usize = 6000;

/// The work that a tie gets before it is given up, which is about a second.
const PATIENCE: u64 = 2_400_000_000;

/// Something that can be worked out in either arithmetic. It keeps what each try has settled.
pub(crate) trait Task {
    fn exactly(&mut self, arithmetic: &Fractions) -> Result<()>;

    /// Whether the enclosures were narrow enough.
    fn approximately<F: Float>(&mut self, arithmetic: &Decimals<F>) -> Result<bool>;
}

/// A task that only compares numbers, and so is the same in either arithmetic.
pub(crate) trait Comparisons {
    /// Whether everything is settled after this try.
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool>;
}

impl<C: Comparisons> Task for C {
    fn exactly(&mut self, arithmetic: &Fractions) -> Result<()> {
        self.attempt(arithmetic).map(drop)
    }

    fn approximately<F: Float>(&mut self, arithmetic: &Decimals<F>) -> Result<bool> {
        self.attempt(arithmetic)
    }
}

pub(crate) fn bits_for(digits: usize) -> usize {
    (digits as f64 * 10_f64.log2()).ceil() as usize
}

#[derive(Clone, Copy)]
pub(crate) struct Ladder {
    /// Of the chain.
    pub(crate) moves: usize,
    /// What the first try aims at.
    pub(crate) first_bits: usize,
    /// Whether fractions can do the task.
    pub(crate) is_rational: bool,
}

impl Ladder {
    /// For comparisons of fractions. Six digits tell one step from the next for millions of them.
    pub(crate) fn for_comparisons(moves: usize) -> Self {
        Self { moves, first_bits: bits_for(6) + 10, is_rational: true }
    }

    /// Settles a task, however much work that takes.
    pub(crate) fn climb(self, task: &mut impl Task) -> Result<()> {
        self.climb_to_the_top(task).map_err(|error| error.without(&Action::Digits))
    }

    fn climb_to_the_top(self, task: &mut impl Task) -> Result<()> {
        for bits in self.aims() {
            let mut budget = work_of_a_try(self.moves, bits);
            let is_dear = bits > self.first_bits || bits > TWO_WORD_BITS;
            if is_dear && self.in_fractions(task, &mut budget.clone())? {
                return Ok(());
            }
            match in_decimals(task, bits, Effort::unlimited()).0 {
                Ok(false) => {}
                // Fractions can see that a vector repeats, where enclosures would have to go on.
                Err(Error::TooLarge { .. }) if self.in_fractions(task, &mut budget)? => {
                    return Ok(());
                }
                outcome => return outcome.map(drop),
            }
        }
        if !self.is_rational {
            return Err(Error::too_large(
                format!(
                    "a figure is so near to 0 that {} bits do not show its sign",
                    self.aims().last().unwrap_or(0)
                ),
                [Remedy::edit("make the gains and the losses two rewards, if they cancel")],
            ));
        }
        task.exactly(&Fractions(Effort::unlimited()))
    }

    /// Goes on after the first try, for about a second. A solve is repeated once, however large it is.
    pub(crate) fn climb_briefly(self, task: &mut impl Task) -> Result<()> {
        let mut left = PATIENCE;
        for (retry, bits) in self.aims().skip(1).enumerate() {
            let work = work_of_a_try(self.moves, bits);
            // Half of what is left is kept for a last try in fractions.
            if retry > 0 && 4 * work > left {
                break;
            }
            let (granted, mut unused) = (work.min(left / 2), work.min(left / 2));
            if self.in_fractions(task, &mut unused)? {
                return Ok(());
            }
            left -= granted - unused;
            let (outcome, spent) = in_decimals(task, bits, Effort::within(left / 2));
            left = left.saturating_sub(spent.max(work).min(left / 2));
            match outcome {
                Ok(false) => {}
                Err(Error::TooLarge { .. }) => break,
                outcome => return outcome.map(drop),
            }
        }
        self.in_fractions(task, &mut left).map(drop)
    }

    /// For one of so many parts of a task, which get under half a second in all.
    pub(crate) fn try_fractions_briefly(self, task: &mut impl Task, parts: usize) -> Result<()> {
        self.in_fractions(task, &mut (PATIENCE / 3 / parts as u64)).map(drop)
    }

    /// The bits that each try aims at.
    fn aims(self) -> impl Iterator<Item = usize> {
        let aims = std::iter::successors(Some(self.first_bits), |&bits| Some(next_aim(bits)));
        aims.take_while(move |&bits| bits <= TIE_BITS.max(4 * self.first_bits))
    }

    /// Whether fractions settle the task within the limits and a budget, from which their work is taken.
    fn in_fractions(self, task: &mut impl Task, budget: &mut u64) -> Result<bool> {
        if !self.is_rational {
            return Ok(false);
        }
        let arithmetic = Fractions(Effort::within(*budget));
        let outcome = task.exactly(&arithmetic);
        *budget = budget.saturating_sub(arithmetic.0.spent());
        match outcome {
            Err(Error::TooLarge { .. }) => Ok(false),
            other => other.map(|()| true),
        }
    }
}

/// Whether a try settles the task, and the work that it counted.
fn in_decimals(task: &mut impl Task, bits: usize, effort: Effort) -> (Result<bool>, u64) {
    fn in_floats<F: Float>(task: &mut impl Task, arithmetic: Decimals<F>) -> (Result<bool>, u64) {
        (task.approximately(&arithmetic), arithmetic.effort().spent())
    }
    match bits {
        ..=TWO_WORD_BITS => {
            in_floats(task, Decimals::<Float128>::aiming_at(bits).with_effort(effort))
        }
        _ => in_floats(task, Decimals::<BigFloat>::aiming_at(bits).with_effort(effort)),
    }
}

fn next_aim(bits: usize) -> usize {
    [PAIR_BITS, TWO_WORD_BITS].into_iter().find(|&aim| aim > bits).unwrap_or(4 * bits)
}

/// About the work of refining a solution to so many bits. A round gains half a word, and for each
/// move it takes a step of a solve in floats and a product as long as the answer.
fn work_of_a_try(moves: usize, bits: usize) -> u64 {
    let words = bits as u64 / 64 + 1;
    (moves as u64 + 10_000).saturating_mul(2 * words * (100 + 3 * words))
}
