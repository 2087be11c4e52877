//! Where a vector is at some horizons, in steps or in continuous time.
//!
//! In continuous time a walk reads every likely tick, unless it is cheaper to find the matrix for the
//! mean time of one tick, and to square that.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use super::forecast::MAX_WORK;
use super::poisson::{mixtures, reading_work, size_of, window_length};
use super::squaring::{Squaring, product_work};
use super::transitions::Transitions;
use super::walk::{Reading, Walk};
use crate::analysis::figures::Readings;
use crate::analysis::horizon;
use crate::graph::groups::Groups;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;
use crate::{Action, Error, Remedy, Result};

/// Squaring multiplies the first matrix's error by the number of ticks. These many more bits of it
/// also serve later horizons that are further off.
const SPARE_BITS: usize = 64;

/// Finding windows of so many ticks takes about a second, which is lost if the walk then does not settle.
const MOST_SETTLED_TICKS: f64 = 1e8;

pub(crate) struct Propagator<'a, A: Arithmetic> {
    transitions: &'a Transitions,
    arithmetic: &'a A,
    walk: Walk<'a, A>,
    /// Once squaring has been chosen: a walk that reads every place, and the matrix's powers.
    leaping: Option<(Walk<'a, A>, Squaring<'a, A>)>,
    last_horizon: Option<&'a RBig>,
    readings_done: usize,
}

impl<'a, A: Arithmetic> Propagator<'a, A> {
    pub(crate) fn new(transitions: &'a Transitions, arithmetic: &'a A) -> Result<Self> {
        Ok(Self {
            transitions,
            arithmetic,
            walk: Walk::new(transitions, arithmetic)?,
            leaping: None,
            last_horizon: None,
            readings_done: 0,
        })
    }

    /// Says how many starts will be read, which share the work of squaring.
    pub(crate) fn for_starts(mut self, count: usize) -> Self {
        self.walk.planned_starts = count.max(1);
        self
    }

    /// Leaves the horizons after the `last` unread.
    pub(crate) fn up_to(self, last: Option<&'a RBig>) -> Self {
        Self { last_horizon: last, ..self }
    }

    /// Gives `visit` each horizon's number with its reading, and the count of readings over all the starts.
    /// The horizons have been checked.
    pub(crate) fn read_at(
        &mut self,
        start: &Sparse<RBig>,
        horizons: &[RBig],
        mut visit: impl FnMut(usize, Reading<A>, Readings) -> Result<()>,
    ) -> Result<()> {
        let numbers = horizon::ascending(horizons, self.last_horizon);
        let (mut done, total) = (self.readings_done, self.walk.planned_starts * numbers.len());
        self.readings_done += numbers.len();
        let mut visit = |number, reading| {
            done += 1;
            visit(number, reading, Readings { done, total })
        };
        let Some(rate) = &self.transitions.tick_rate else {
            let steps = |number: usize| horizon::steps(&horizons[number]).unwrap_or_default();
            self.walk.restart(start, numbers.last().copied().map_or(0, steps))?;
            return numbers.into_iter().try_for_each(|number| {
                self.walk.go_to(steps(number))?;
                visit(number, self.walk.read())
            });
        };
        let means: Vec<_> = numbers.iter().map(|&number| &horizons[number] * rate).collect();
        let in_terms_of_time = |error| match error {
            Error::TooLarge { .. } => too_long(),
            other => other,
        };
        let readings = self.tick_or_leap(start, &means).map_err(in_terms_of_time)?;
        numbers.into_iter().zip(readings).try_for_each(|(number, reading)| visit(number, reading))
    }

    /// A reading for each mean number of ticks, in the cheaper way.
    fn tick_or_leap(&mut self, start: &Sparse<RBig>, means: &[RBig]) -> Result<Vec<Reading<A>>> {
        let (ticking, bits) = (self.ticking_work(means), self.arithmetic.bits());
        let leaping_alone = self.leaping_work(means, 1);
        if leaping_alone > MAX_WORK {
            return match ticking <= MAX_WORK || self.may_settle_in_time(means) {
                true => mixtures(&mut self.walk, start, means, bits, MAX_WORK),
                false => Err(too_long()),
            };
        }
        let leaping = self.leaping_work(means, self.walk.planned_starts);
        if leaping < ticking {
            return self.leap(start, means);
        }
        // A tiny entry widens the windows, perhaps far past what was foreseen.
        match mixtures(&mut self.walk, start, means, bits, 2.0 * leaping) {
            Err(Error::TooLarge { .. }) => self.leap(start, means),
            ticked => ticked,
        }
    }

    /// Whether a time takes about so many ticks that squaring, the only way to get there, is too dear.
    pub(crate) fn must_tick(&self, ticks: u64) -> bool {
        self.leaping_work(&[ticks.into()], 1) > MAX_WORK
    }

    /// Whether the last walk settled, so that further ticks take no work.
    pub(crate) fn has_settled(&self) -> bool {
        self.walk.has_settled()
    }

    /// Whether the ticks could be read if the walk settles. One that does not will refuse by itself.
    fn may_settle_in_time(&self, means: &[RBig]) -> bool {
        self.walk.is_in_floats() && self.likely_ticks(means) <= MOST_SETTLED_TICKS
    }

    fn likely_ticks(&self, means: &[RBig]) -> f64 {
        let sizes = means.iter().map(|mean| size_of(mean).scaled_down(0));
        sizes.map(|mean| window_length(mean, self.arithmetic.bits())).sum()
    }

    fn product_work(&self) -> f64 {
        let bits = self.arithmetic.bits().max(128) as f64;
        product_work::<A>(bits, bits)
    }

    fn ticking_work(&self, means: &[RBig]) -> f64 {
        let sizes = means.iter().map(|mean| size_of(mean).scaled_down(0));
        let terms = self.likely_ticks(means);
        let reading = reading_work::<A>(self.transitions.read.len(), self.arithmetic.bits());
        let (ticks, step_work) = (sizes.fold(0.0, f64::max), self.walk.most_step_work());
        let by_powers = self.walk.dense_work(ticks as u64).unwrap_or(f64::INFINITY);
        (ticks * step_work).min(by_powers + terms * step_work) + terms * reading
    }

    /// For each of so many starts, which share the powers.
    fn leaping_work(&self, means: &[RBig], starts: usize) -> f64 {
        let places = self.transitions.len() as f64;
        let squarings = means.iter().map(|mean| size_of(mean).log2()).fold(1.0, f64::max);
        let series = window_length(1.0, self.arithmetic.bits() + SPARE_BITS)
            * (self.transitions.move_count() as f64 + places);
        let setting_up = match &self.leaping {
            Some((_, powers)) => (squarings - powers.powers.len() as f64).max(0.0) * places.powi(3),
            None => places * series + squarings * places.powi(3),
        };
        let each = series + squarings * places * places / 2.0;
        (setting_up / starts as f64 + means.len() as f64 * each) * self.product_work()
    }

    /// A series takes the vector through the fraction of a tick, and powers through the whole ticks.
    fn leap(&mut self, start: &Sparse<RBig>, means: &[RBig]) -> Result<Vec<Reading<A>>> {
        let (wholes, fractions): (Vec<_>, Vec<_>) =
            means.iter().map(|mean| mean.clone().split_at_point()).unzip();
        let (walk, powers) = match &mut self.leaping {
            Some(leaping) => leaping,
            none => {
                let doublings = wholes.iter().map(|whole| whole.bit_len()).max().unwrap_or(0);
                let mut walk = Walk::reading_all(self.transitions, self.arithmetic)?;
                let matrix = one_tick(&mut walk, self.transitions.len(), doublings)?;
                none.insert((walk, Squaring::of_matrix(matrix, self.arithmetic)))
            }
        };
        let vectors = mixtures(walk, start, &fractions, self.arithmetic.bits(), MAX_WORK)?;
        let leap = |(vector, whole): (Reading<A>, dashu_int::IBig)| {
            let vector = vector.into_iter().map(|(place, entry)| (place as u32, entry)).collect();
            Ok(self.transitions.read_from(&powers.leap(vector, &whole.unsigned_abs())?))
        };
        vectors.into_iter().zip(wholes).map(leap).collect()
    }
}

/// Where each place is after the mean time of one tick.
fn one_tick<A: Arithmetic>(
    walk: &mut Walk<A>,
    places: usize,
    doublings: usize,
) -> Result<Groups<(u32, A::Value)>> {
    let (bits, mut matrix) = (walk.arithmetic.bits() + SPARE_BITS + doublings, Groups::default());
    for place in 0..places as u32 {
        let row =
            mixtures(walk, &vec![(place, RBig::ONE)], &[RBig::ONE], bits, MAX_WORK)?.remove(0);
        matrix.push(row.into_iter().map(|(to, entry)| (to as u32, entry)));
    }
    Ok(matrix)
}

fn too_long() -> Error {
    Error::too_large(
        "following this chain for so long would take over ten minutes",
        [
            Remedy::edit("ask for a shorter time"),
            Remedy::new(Action::AskStationary, "for the long run"),
        ],
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::powers::ticks::Ticks;
    use crate::number::float128::Float128;
    use crate::solve::arithmetic::Value;
    use crate::solve::decimal::Decimals;
    use crate::{Explorer, WeightKind};

    #[test]
    fn leaping_and_ticking_enclose_the_same_numbers_and_the_cheaper_is_taken() {
        let explorer = Explorer::new([0_u32]).weights(WeightKind::Rates);
        let chain = explorer.explore(|&x, next| _ = next.add((x + 1) % 5, 1 + x * x).add(x / 2, 3));
        let chain = chain.unwrap();
        let ticks = Ticks::lasting(&chain.model, &RBig::ONE);
        let mut transitions =
            Transitions::new(&ticks, &[0, 1, 2, 3, 4], |to| Some(to as u32), |_| true);
        transitions.add_tallies(1, [(3, 0, 1.into())].into_iter());
        transitions.read = (0..6).collect();
        let (arithmetic, start) = (Decimals::<Float128>::aiming_at(60), vec![(0, RBig::ONE)]);
        let mut propagator = Propagator::new(&transitions, &arithmetic).unwrap();
        for (time, leaps) in [(1, false), (1_000_000, true)] {
            propagator.read_at(&start, &[time.into()], |_, _, _| Ok(())).unwrap();
            assert_eq!(propagator.leaping.is_some(), leaps);
        }
        let means = [1, 7, 2999].map(|thirds: u32| RBig::from(thirds) / RBig::from(3));
        let ticked = mixtures(&mut propagator.walk, &start, &means, 60, MAX_WORK).unwrap();
        for (ticked, mut leapt) in ticked.into_iter().zip(propagator.leap(&start, &means).unwrap())
        {
            leapt.sort_by_key(|(place, _)| *place);
            assert_eq!((ticked.len(), leapt.len()), (6, 6));
            for ((_, ticked), (_, leapt)) in ticked.iter().zip(&leapt) {
                assert_eq!(ticked.compare(leapt), None);
                let larger = arithmetic
                    .times_fraction(leapt, &(RBig::ONE + RBig::ONE / RBig::from(1_u64 << 55)));
                assert_eq!(ticked.compare(&larger), Some(std::cmp::Ordering::Less));
            }
        }
    }
}
