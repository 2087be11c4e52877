//! Finding the digits of every figure of a calculation.
//!
//! Each try asks only for the figures that earlier ones left in doubt. A figure that is proved to be very
//! near a tie waits until the others are settled, and then gets a limited amount of work. If that does not
//! round it, it keeps one more digit, which is proved.

use super::calculation::{Calculation, unreduced};
use super::figures::Figures;
use super::wanted::Wanted;
use crate::analysis::table::Place;
use crate::number::decimal::Decimal;
use crate::number::float::Float;
use crate::number::numeric::Number;
use crate::solve::decimal::{Decimals, Enclosure, Rounder};
use crate::solve::exact::Fractions;
use crate::solve::ladder::{self, Ladder, Task};
use crate::{Result, parallel};

/// The first try aims at this many bits beyond the digits, and one more for each doubling of the
/// number of figures. Then under one answer in a hundred has a figure too near a tie.
const GUARD_BITS: usize = 6;

/// The figures that a thread rounds at a time.
const BATCH: usize = 8192;

/// Ties that fractions cannot settle all together are tried in so many groups. A tie after ten steps then
/// does not wait for the fraction after a million.
const GROUPS_OF_TIES: usize = 8;

pub(super) struct Rounded {
    pub(super) figures: Figures<Place, Number>,
    /// Whether some figure has one more digit.
    pub(super) has_longer: bool,
}

pub(super) fn rounded(
    calculation: &impl Calculation,
    digits: usize,
    is_rational: bool,
) -> Result<Rounded> {
    let size = calculation.size();
    let count = size.subjects.saturating_mul(size.figures_each).max(1);
    let bits = ladder::bits_for(digits) + GUARD_BITS + count.ilog2() as usize;
    let ladder = Ladder { moves: size.moves, first_bits: bits, is_rational };
    let (settled, ties) = Default::default();
    let progress = Progress { digits, settled, doubts: Wanted::All, ties: Some(ties) };
    let mut rounding = Rounding { calculation, progress };
    ladder.climb(&mut rounding)?;

    let ties = rounding.progress.ties.take().unwrap_or_default();
    let mut left = ties.places.clone();
    if !left.is_empty() {
        rounding.progress.doubts = Wanted::only(left);
        ladder.climb_briefly(&mut rounding)?;
        left = rounding.progress.take_doubts();
    }
    if left.len() > 1 {
        let all = std::mem::take(&mut left);
        for group in all.chunks(all.len().div_ceil(GROUPS_OF_TIES)) {
            rounding.progress.doubts = Wanted::only(group.into());
            ladder.try_fractions_briefly(&mut rounding, GROUPS_OF_TIES)?;
            left.extend(rounding.progress.take_doubts());
        }
    }
    let (has_longer, left, mut figures) =
        (!left.is_empty(), Wanted::only(left), rounding.progress.settled);
    figures.extend(left.among(ties));
    Ok(Rounded { figures, has_longer })
}

struct Rounding<'a, C> {
    calculation: &'a C,
    progress: Progress,
}

impl<C: Calculation> Task for Rounding<'_, C> {
    fn exactly(&mut self, arithmetic: &Fractions) -> Result<()> {
        let Self { calculation, progress } = self;
        let figures = unreduced(&progress.doubts, *calculation, arithmetic)?;
        let round = |value| Number::Decimal(Decimal::of_fraction(&value, progress.digits));
        progress.settled.extend(figures.map(round));
        progress.doubts = Wanted::Only(Vec::new());
        Ok(())
    }

    fn approximately<F: Float>(&mut self, arithmetic: &Decimals<F>) -> Result<bool> {
        self.progress.round(self.calculation.figures(arithmetic, &self.progress.doubts)?)
    }
}

struct Progress {
    digits: usize,
    settled: Figures<Place, Number>,
    doubts: Wanted,
    /// The figures that wait, each with one more digit. It is `None` once their turn has come.
    ties: Option<Figures<Place, Number>>,
}

impl Progress {
    fn take_doubts(&mut self) -> Vec<(u32, Place)> {
        match std::mem::replace(&mut self.doubts, Wanted::All) {
            Wanted::Only(figures) => figures,
            Wanted::All => Vec::new(),
        }
    }

    /// Settles what a try can, and says whether no doubt is left.
    fn round<F: Float>(&mut self, figures: Figures<Place, Enclosure<F>>) -> Result<bool> {
        let Figures { places, values } = self.doubts.among(figures);
        let batches =
            parallel::try_map(values.chunks(BATCH).collect(), 100 * values.len(), |batch| {
                let mut rounder = Rounder::new(self.digits);
                batch.iter().map(|value| rounder.round(value)).collect::<Result<Vec<_>>>()
            })?;
        let (mut finer, mut doubts) = (None, Vec::new());
        self.settled.reserve(places.len());
        for (((subject, place), value), rounded) in
            places.into_iter().zip(&values).zip(batches.into_iter().flatten())
        {
            if let Some(decimal) = rounded {
                self.settled.push(subject as usize, place, Number::Decimal(decimal));
                continue;
            }
            let longer = finer.get_or_insert_with(|| Rounder::new(self.digits + 1)).round(value)?;
            match (&mut self.ties, longer.filter(Decimal::ends_in_five)) {
                (Some(ties), Some(tie)) => ties.push(subject as usize, place, Number::Decimal(tie)),
                _ => doubts.push((subject, place)),
            }
        }
        let is_done = doubts.is_empty();
        self.doubts = Wanted::only(doubts);
        Ok(is_done)
    }
}
