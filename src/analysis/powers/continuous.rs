//! Where a vector is at some times, in a chain with rates.
//!
//! A walk reads every likely tick, unless it is cheaper to find the matrix for the mean time of one tick,
//! and to square that.

use dashu_int::ops::{BitTest, UnsignedAbs};
use dashu_ratio::RBig;

use super::costs::Numbers;
use super::floats::Exponential;
use super::planner::Planner;
use super::poisson::{Mixer, reading_work, size_of, window_length};
use super::squaring::{Squaring, product_work};
use super::transitions::Transitions;
use super::way::{Attempt, MAX_WORK, Reading, Setback};
use crate::graph::groups::Groups;
use crate::number::plain::Approximation;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;
use crate::{Action, Error, Remedy, Result};

/// Squaring multiplies the first matrix's error by the number of ticks. These many more bits of it
/// also serve later horizons that are further off.
const SPARE_BITS: usize = 64;

/// Finding windows of so many ticks takes about a second, which is lost if the walk then does not settle.
const MOST_SETTLED_TICKS: f64 = 1e8;

pub(crate) struct TimedWalk<'a, A: Arithmetic> {
    transitions: &'a Transitions,
    tick_rate: &'a RBig,
    mixer: Mixer<'a, A>,
    ticking: Planner<'a, A>,
    leaping: Option<Leaping<'a, A>>,
    /// It leaps in place of that while its floats are precise enough.
    exponential: Option<Exponential>,
}

struct Leaping<'a, A: Arithmetic> {
    /// It reads every place, and takes a vector through a fraction of a tick.
    planner: Planner<'a, A>,
    /// Of the matrix for the mean time of one tick.
    powers: Squaring<'a, A>,
}

impl<'a, A: Arithmetic> TimedWalk<'a, A> {
    /// For so many starts, which share the work of squaring.
    pub(crate) fn new(
        transitions: &'a Transitions,
        arithmetic: &'a A,
        starts: usize,
    ) -> Result<Self> {
        let (Some(tick_rate), Some(bounds)) = (&transitions.tick_rate, arithmetic.bounds()) else {
            return Err(no_fraction());
        };
        let ticking = Planner::new(transitions, arithmetic, starts)?;
        Ok(Self {
            transitions,
            tick_rate,
            mixer: Mixer { arithmetic, bounds },
            ticking,
            leaping: None,
            exponential: None,
        })
    }

    /// A reading for each time.
    pub(crate) fn read_at<'t>(
        &mut self,
        start: &Sparse<RBig>,
        times: impl Iterator<Item = &'t RBig>,
    ) -> Result<Vec<Reading<A::Value>>> {
        let means: Vec<_> = times.map(|time| time * self.tick_rate).collect();
        self.tick_or_leap(start, &means).map_err(|setback| match setback {
            Setback::Failed(error) => error,
            _ => too_long(),
        })
    }

    /// A reading for each mean number of ticks, in the cheaper way.
    fn tick_or_leap(
        &mut self,
        start: &Sparse<RBig>,
        means: &[RBig],
    ) -> Attempt<Vec<Reading<A::Value>>> {
        let ticking = self.ticking_work(means);
        if self.leaping_work(means, 1) > MAX_WORK {
            return match ticking <= MAX_WORK || self.may_settle_in_time(means) {
                true => self.tick(start, means, MAX_WORK),
                false => Err(too_long().into()),
            };
        }
        let leaping = self.leaping_work(means, self.ticking.walk.costs.starts);
        if leaping < ticking {
            return self.leap(start, means);
        }
        // A tiny entry widens the windows, perhaps far past what was foreseen.
        match self.tick(start, means, 2.0 * leaping) {
            Err(Setback::Hopeless { .. }) => self.leap(start, means),
            ticked => ticked,
        }
    }

    fn tick(
        &mut self,
        start: &Sparse<RBig>,
        means: &[RBig],
        budget: f64,
    ) -> Attempt<Vec<Reading<A::Value>>> {
        let bits = self.bits();
        self.ticking.attempt(|walk| self.mixer.mixtures(walk, start, means, bits, budget))
    }

    fn bits(&self) -> usize {
        self.mixer.bounds.bits()
    }

    /// Whether a time takes about so many ticks that squaring, the only way to get there, is too dear.
    pub(crate) fn must_tick(&self, ticks: u64) -> bool {
        self.leaping_work(&[ticks.into()], 1) > MAX_WORK
    }

    /// Whether the last walk settled, so that further ticks take no work.
    pub(crate) fn has_settled(&self) -> bool {
        self.ticking.walk.way.has_settled()
    }

    /// Whether the ticks could be read if the walk settles. One that does not will refuse by itself.
    fn may_settle_in_time(&self, means: &[RBig]) -> bool {
        self.ticking.walk.costs.is_in_floats() && self.likely_ticks(means) <= MOST_SETTLED_TICKS
    }

    fn likely_ticks(&self, means: &[RBig]) -> f64 {
        let sizes = means.iter().map(|mean| size_of(mean).scaled_down(0));
        sizes.map(|mean| window_length(mean, self.bits())).sum()
    }

    fn product_work(&self) -> f64 {
        let bits = self.bits().max(128) as f64;
        product_work::<A>(bits, bits)
    }

    fn ticking_work(&self, means: &[RBig]) -> f64 {
        let sizes = means.iter().map(|mean| size_of(mean).scaled_down(0));
        let terms = self.likely_ticks(means);
        let reading = reading_work::<A>(self.transitions.read.len(), self.bits());
        let (ticks, step_work) = (sizes.fold(0.0, f64::max), self.ticking.walk.costs.of_a_step());
        let by_powers =
            self.ticking.walk.costs.of_dense_powers(ticks as u64).unwrap_or(f64::INFINITY);
        // A walk that has settled finds each tick by squaring one number.
        let of_a_tail = if self.has_settled() {
            4.0 * ticks.max(1.0).log2() * self.product_work()
        } else {
            0.0
        };
        (ticks * step_work).min(by_powers + terms * step_work) + terms * (reading + of_a_tail)
    }

    /// For each of so many starts, which share the powers.
    fn leaping_work(&self, means: &[RBig], starts: usize) -> f64 {
        self.floats_leaping_work(means, starts)
            .unwrap_or_else(|| self.own_leaping_work(means, starts))
    }

    /// `None` if pairs of floats cannot do it.
    fn floats_leaping_work(&self, means: &[RBig], starts: usize) -> Option<f64> {
        let (places, sizes) =
            (self.transitions.len(), means.iter().map(|mean| size_of(mean).scaled_down(0)));
        let ticks = sizes.fold(0.0, f64::max);
        let setup = Exponential::setup_work(self.exponential.as_ref(), self.transitions, ticks)?;
        let is_precise = Exponential::error(places, ticks) <= self.ticking.walk.costs.allowed_error;
        is_precise
            .then(|| setup / starts as f64 + Exponential::walking_work(places, means.len(), ticks))
    }

    fn own_leaping_work(&self, means: &[RBig], starts: usize) -> f64 {
        let places = self.transitions.len() as f64;
        let squarings = means.iter().map(|mean| size_of(mean).log2()).fold(1.0, f64::max);
        let series = window_length(1.0, self.bits() + SPARE_BITS)
            * (self.transitions.move_count() as f64 + places);
        let setting_up = match &self.leaping {
            Some(Leaping { powers, .. }) => {
                (squarings - powers.powers.len() as f64).max(0.0) * places.powi(3)
            }
            None => places * series + squarings * places.powi(3),
        };
        let each = series + squarings * places * places / 2.0;
        (setting_up / starts as f64 + means.len() as f64 * each) * self.product_work()
    }

    /// A series takes the vector through the fraction of a tick, and powers through the whole ticks.
    fn leap(&mut self, start: &Sparse<RBig>, means: &[RBig]) -> Attempt<Vec<Reading<A::Value>>> {
        if self.floats_leaping_work(means, 1).is_some() {
            return Ok(self.leap_in_floats(start, means)?);
        }
        let (wholes, fractions): (Vec<_>, Vec<_>) =
            means.iter().map(|mean| mean.clone().split_at_point()).unzip();
        let (bits, mixer) = (self.bits(), &self.mixer);
        let Leaping { planner, powers } = match &mut self.leaping {
            Some(leaping) => leaping,
            none => {
                let doublings = wholes.iter().map(|whole| whole.bit_len()).max().unwrap_or(0);
                none.insert(Leaping::new(self.transitions, mixer, bits + SPARE_BITS + doublings)?)
            }
        };
        let vectors =
            planner.attempt(|walk| mixer.mixtures(walk, start, &fractions, bits, MAX_WORK))?;
        let leap = |(vector, whole): (Reading<_>, dashu_int::IBig)| {
            let vector = vector.into_iter().map(|(place, entry)| (place as u32, entry)).collect();
            Ok(self.transitions.read_from(&powers.leap(vector, &whole.unsigned_abs())?))
        };
        vectors.into_iter().zip(wholes).map(leap).collect()
    }

    fn leap_in_floats(
        &mut self,
        start: &Sparse<RBig>,
        means: &[RBig],
    ) -> Result<Vec<Reading<A::Value>>> {
        let (Mixer { arithmetic, bounds }, transitions) = (&self.mixer, self.transitions);
        let exponential = match &mut self.exponential {
            Some(exponential) => exponential,
            none => none.insert(Exponential::new(transitions, arithmetic.effort())?),
        };
        let is_reached = transitions.ever_read_from(start);
        let reading = |(entries, mean): (Vec<Approximation>, &RBig)| {
            if mean.is_zero() {
                let shares =
                    start.iter().map(|(place, share)| (*place, arithmetic.fraction(share)));
                return transitions.read_from(&shares.collect());
            }
            let read =
                transitions.read.iter().enumerate().filter(|&(number, _)| is_reached[number]);
            read.map(|(number, &place)| (number, bounds.enclose(entries[place as usize]))).collect()
        };
        Ok(exponential
            .after(start, means, arithmetic.effort())?
            .into_iter()
            .zip(means)
            .map(reading)
            .collect())
    }
}

impl<'a, A: Arithmetic> Leaping<'a, A> {
    /// Finds where each place is after the mean time of one tick, to so many bits.
    fn new(transitions: &'a Transitions, mixer: &Mixer<'a, A>, bits: usize) -> Attempt<Self> {
        let mut planner =
            Planner::starting_with(Numbers::Own, transitions.reading_all(), mixer.arithmetic, 1)?;
        let mut matrix = Groups::default();
        for place in 0..transitions.len() as u32 {
            let start = vec![(place, RBig::ONE)];
            let rows = planner
                .attempt(|walk| mixer.mixtures(walk, &start, &[RBig::ONE], bits, MAX_WORK))?;
            matrix.push(rows.into_iter().flatten().map(|(to, entry)| (to as u32, entry)));
        }
        Ok(Self { planner, powers: Squaring::of_matrix(matrix, mixer.arithmetic) })
    }
}

pub(crate) fn no_fraction() -> Error {
    Error::unsuitable("with rates, the answer at a given time is no fraction", Action::Digits)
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
        // Pairs of floats cannot give the second goal.
        [60, 100].into_iter().for_each(|bits| leaps_as_it_ticks(&transitions, bits));
    }

    fn leaps_as_it_ticks(transitions: &Transitions, bits: usize) {
        let (arithmetic, start) = (Decimals::<Float128>::aiming_at(bits), vec![(0, RBig::ONE)]);
        let mut timed = TimedWalk::new(transitions, &arithmetic, 1).unwrap();
        for (time, leaps) in [(1, false), (1_000_000, true)] {
            timed.read_at(&start, [&time.into()].into_iter()).unwrap();

            assert_eq!(timed.leaping.is_some(), leaps && bits > 60);
        }
        assert_eq!(timed.exponential.is_some(), bits == 60);
        let means = [1, 7, 2999].map(|thirds: u32| RBig::from(thirds) / RBig::from(3));
        let ticked = timed.tick(&start, &means, MAX_WORK).unwrap();
        for (ticked, mut leapt) in ticked.into_iter().zip(timed.leap(&start, &means).unwrap()) {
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
