//! The rest of a walk, once its vector has settled into a shape that steps only scale.
//!
//! The matrix M has no negative entry, so it keeps inequalities between vectors. Suppose that a *period* of
//! a few steps takes the moving entries x to ρ·x, within a share δ of each entry. Then j periods take them to
//! ρʲ·x, within about j·δ. These are Collatz and Wielandt's bounds. If the sinks gain g in the first period,
//! they gain g·(1 + ρ + … + ρʲ⁻¹) in all.
//!
//! That sum is off by δ times the mean power of ρ in it, which is at most the sum itself. So the sinks of
//! a chain that dies out are known as closely at any horizon.

use std::rc::Rc;

use crate::number::float::Float;
use crate::number::float128::Float128;
use crate::number::plain::{Approximation, Pair, PlainFloat};

/// What δ is multiplied by. The true product is within e = `period_error` of the one that was found, and that
/// is within s of ρ·x, so δ is s + e + s·e. Over j periods it compounds to (1 + δ)ʲ − 1. A walk is used only
/// while its error is under 1/128, and there s·e and the compounding each add under 0.8%.
const COMPOUNDING: f64 = 1.02;

/// What 1 − ρ is multiplied by, before δ is taken from it. The powers of ρ·(1 + δ) sum to at most
/// 1/(1 − ρ − δ). That difference may cancel, but the floats are off by only 2⁻⁵⁰ of 1 − ρ, which 1% covers.
const DECLINE_ROUNDED_DOWN: f64 = 0.99;

/// What a sum of plain floats is multiplied by. Its terms are off by 2⁻⁵² each and it has under 2³² of them,
/// so it is off by under 2⁻²⁰. The rest of the 10% covers the growth by (1 + δ)ʲ.
const SUM_ROUNDED_UP: f64 = 1.1;

/// How often the misfit of one period counts in an entry. M never adds to a vector's sum, so what a period
/// gets wrong changes no later entry by more than its own size. It is wrong once in the moving entries that
/// the next period starts from, and once in the phases and the gains that stand for the period itself.
const MISFITS_EACH_PERIOD: f64 = 2.0 * SUM_ROUNDED_UP;

/// A vector followed for one period, to see whether it has settled.
pub(super) struct Probe {
    /// Every place's entry at the start and after each step. A sink has only what it gained since.
    pub(super) phases: Vec<Vec<[f64; 2]>>,
    /// The moving place with the largest entry at the start. It is not zero at the end either.
    pub(super) fullest: usize,
    /// What the sinks, which are the last places, held at the start.
    pub(super) sinks: Vec<[f64; 2]>,
    /// The relative error at the end, and the part of it that the period added.
    pub(super) error: f64,
    pub(super) period_error: f64,
    /// The shortfall at the start, and what the period added.
    pub(super) shortfall: f64,
    pub(super) period_shortfall: f64,
}

/// What a probe proved about each later period.
struct Decay {
    probe: Probe,
    /// ρ and δ.
    ratio: Float128,
    spread: f64,
    /// The sum of the differences from ρ·x that δ does not cover.
    misfit: f64,
    /// A bound on 1 + ρ + ρ² + …, which may be infinite.
    lifetime: f64,
    /// Whether each moving entry is so large that δ also covers the misfit and the shortfall.
    dwarfs_losses: bool,
}

#[derive(Clone)]
pub(super) struct Tail {
    decay: Rc<Decay>,
    /// Since the start of the probe.
    steps: u64,
    /// For the j whole periods in those steps, ρʲ and the sum of the lower powers.
    power: Float128,
    series: Float128,
}

fn widened(parts: [f64; 2]) -> Float128 {
    Float128::from_pair(parts, 0)
}

fn plain(value: Float128) -> f64 {
    value.to_extended().scaled_down(0)
}

fn one() -> Float128 {
    widened(Pair::ONE.parts())
}

impl Probe {
    fn period(&self) -> usize {
        self.phases.len() - 1
    }

    fn moving_places(&self) -> usize {
        self.phases[0].len() - self.sinks.len()
    }
}

impl Decay {
    /// `None` unless the entries keep one ratio about as closely as their roundings allow, but for
    /// differences whose sum is `negligible`.
    fn new(probe: Probe, negligible: f64) -> Option<Self> {
        let [first, last] =
            [0, probe.period()].map(|at| &probe.phases[at][..probe.moving_places()]);
        let ratio = widened(last[probe.fullest]).times(&widened(first[probe.fullest]).reciprocal());
        let (mut spread, mut misfit) = (0.0_f64, probe.period_shortfall);
        for (&before, &after) in first.iter().zip(last) {
            let expected = widened(before).times(&ratio);
            let difference = expected.distance(&widened(after)).0;
            if difference.is_zero() {
                continue;
            }
            let share = difference.to_extended().over(expected.to_extended());
            if share < 4.0 * probe.period_error {
                spread = spread.max(share);
            } else {
                misfit += SUM_ROUNDED_UP * plain(difference) + f64::MIN_POSITIVE;
            }
            if misfit > negligible {
                return None;
            }
        }
        let entries = probe.phases.iter().flat_map(|all| &all[..probe.moving_places()]);
        let least = entries.map(|entry| entry[0]).fold(f64::INFINITY, f64::min);
        // Half of the last term covers the roundings in the powers of ρ, and half the losses if they are dwarfed.
        let spread = COMPOUNDING * (spread + probe.period_error) + Pair::ROUNDING;
        let (distance, order) = ratio.distance(&one());
        let decline = if order.is_lt() { plain(distance) } else { -plain(distance) };
        let dwarfs_losses = probe.shortfall + misfit <= Pair::ROUNDING / 2.0 * least;
        let lifetime = 1.0 / (DECLINE_ROUNDED_DOWN * decline - spread).max(0.0);
        (-decline <= spread).then_some(Self {
            probe,
            ratio,
            spread,
            misfit,
            lifetime,
            dwarfs_losses,
        })
    }
}

impl Tail {
    /// `None` if the vector has not settled. Differences whose sum is `negligible` are let pass, and count
    /// as a shortfall.
    pub(super) fn new(probe: Probe, negligible: f64) -> Option<Self> {
        let decay = Rc::new(Decay::new(probe, negligible)?);
        Some(Self { decay, steps: 0, power: one(), series: Float128::default() })
    }

    pub(super) fn advance(&mut self, steps: u64) {
        self.steps += steps;
        let (periods, ratio) = (self.steps / self.decay.probe.period() as u64, self.decay.ratio);
        let (mut power, mut series) = (one(), Float128::default());
        for bit in (0..u64::BITS - periods.leading_zeros()).rev() {
            (power, series) = (power.times(&power), series.plus(&series.times(&power)));
            if periods >> bit & 1 == 1 {
                (power, series) = (power.times(&ratio), series.plus(&power));
            }
        }
        (self.power, self.series) = (power, series);
    }

    /// The periods that are begun after so many more steps.
    fn periods_after(&self, more: u64) -> f64 {
        (self.steps as f64 + more as f64) / self.decay.probe.period() as f64 + 1.0
    }

    /// The relative error of the sinks, or of the moving entries, after so many more steps.
    pub(super) fn error_after(&self, more: u64, of_sinks: bool) -> f64 {
        let Decay { probe, spread, lifetime, .. } = &*self.decay;
        let periods = self.periods_after(more);
        let periods = if of_sinks { periods.min(lifetime + 1.0) } else { periods };
        probe.error + 2.0 * Pair::ROUNDING + spread * periods
    }

    pub(super) fn entry(&self, place: usize) -> Approximation {
        let Decay { probe, misfit, lifetime, dwarfs_losses, .. } = &*self.decay;
        let phase = &probe.phases[(self.steps % probe.period() as u64) as usize];
        let mut value = widened(phase[place]).times(&self.power);
        let sink = place.checked_sub(probe.moving_places());
        if let Some(sink) = sink {
            let gain = widened(probe.phases[probe.period()][place]).times(&self.series);
            value = value.plus(&gain).plus(&widened(probe.sinks[sink]));
        }
        let shortfall = match sink {
            None if *dwarfs_losses => 0.0,
            _ => {
                probe.shortfall
                    + MISFITS_EACH_PERIOD * misfit * self.periods_after(0).min(*lifetime)
            }
        };
        let (parts, exponent) = value.to_pair();
        Approximation { parts, exponent, share: self.error_after(0, sink.is_some()), shortfall }
    }
}
