//! The moments of some measures, and the statistics that follow from them.
//!
//! A moment from a random start is the mean of those from its states. A variance or a conditional mean
//! is not, so those are worked out last.

use foldhash::HashMap;

use super::gains::{Gain, Gains};
use super::measure::Measure;
use super::region::Region;
use super::totals::totals;
use super::weighted_totals::WeightedTotals;
use crate::Result;
use crate::analysis::evaluation::figures::Figures;
use crate::solve::arithmetic::{Arithmetic, Value};

/// For a measure's total M. Measures and destinations go by their numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Moment {
    /// E[M]
    First(u32),
    /// E[M²]
    Second(u32),
    Probability(u32),
    /// E[M; the run arrives at the destination]
    Joint {
        measure: u32,
        destination: u32,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Statistic {
    Mean(u32),
    Variance(u32),
    Probability(u32),
    MeanGiven { measure: u32, destination: u32 },
}

/// Which moments are wanted besides the first and the probabilities, and of which measures.
#[derive(Clone, Copy, Default)]
pub(crate) struct Higher<'a> {
    pub(crate) measures: &'a [Measure<'a>],
    /// For this the measures must be those of the gains.
    pub(crate) second: bool,
    pub(crate) joint: bool,
}

/// By the number of the start. Every solve shares one set of factors.
pub(crate) fn moments<A: Arithmetic>(
    region: &Region,
    gains: &Gains,
    higher: Higher,
    arithmetic: &A,
) -> Result<Figures<Moment, A::Value>> {
    let moment_of = |gain| match gain {
        Gain::Mean(measure) => Moment::First(measure),
        Gain::Square(measure) => Moment::Second(measure),
        Gain::Arrival(destination) => Moment::Probability(destination),
    };
    if higher.measures.is_empty() || !(higher.second || higher.joint) {
        return Ok(totals(region, gains, arithmetic)?.map_keys(moment_of));
    }
    let (mut system, mut parts) =
        (WeightedTotals::new(region, gains, arithmetic)?, Figures::default());
    for (number, measure) in (0..).zip(higher.measures) {
        let is_wanted = |gain| match gain {
            Gain::Arrival(_) => higher.joint,
            other => higher.second && other == Gain::Mean(number),
        };
        for (start, gain, value) in system.weighted_by(measure, is_wanted)?.drain() {
            match gain {
                Gain::Arrival(destination) => {
                    parts.push(start, Moment::Joint { measure: number, destination }, value)
                }
                _ => parts.push(start, Moment::Second(number), value.times(&2.into())),
            }
        }
    }
    for (start, gain, value) in system.into_totals().drain() {
        // Weighting gave 2·(1 + 2 + … + T) for the steps, which is T² + T.
        if let Gain::Mean(number) = gain
            && matches!(gains.measures[number as usize], Measure::Time)
            && higher.second
            && !gains.model.has_rates()
        {
            parts.push(start, Moment::Second(number), value.times(&(-1).into()));
        }
        parts.push(start, moment_of(gain), value);
    }
    Ok(parts.added_up())
}

/// A mean is listed for each destination that is possible, even if it is 0.
pub(crate) fn statistics<V: Value>(
    mut moments: Figures<Moment, V>,
    higher: Higher,
) -> Figures<Statistic, V> {
    if !higher.measures.is_empty() && (higher.second || higher.joint) {
        let index: HashMap<_, _> = moments.places.iter().copied().zip(0_usize..).collect();
        let mut zeros = Figures::default();
        for (at, &(subject, moment)) in moments.places.iter().enumerate() {
            let values = &mut moments.values;
            match moment {
                Moment::Second(measure) => {
                    if let Some(&mean) = index.get(&(subject, Moment::First(measure))) {
                        let square = values[mean].product(&values[mean]);
                        values[at].subtract(&square);
                    }
                }
                Moment::Joint { destination, .. } => {
                    let chance = index.get(&(subject, Moment::Probability(destination)));
                    if let Some(chance) = chance.and_then(|&chance| values[chance].divisor()) {
                        values[at] = std::mem::take(&mut values[at]).divided(&chance);
                    }
                }
                Moment::Probability(destination) if higher.joint => {
                    let measures = 0..higher.measures.len() as u32;
                    let joints = measures.map(|measure| Moment::Joint { measure, destination });
                    for joint in joints.filter(|&joint| !index.contains_key(&(subject, joint))) {
                        zeros.push(subject as usize, joint, V::default());
                    }
                }
                Moment::First(_) | Moment::Probability(_) => {}
            }
        }
        moments.extend(zeros);
    }
    moments.map_keys(|moment| match moment {
        Moment::First(measure) => Statistic::Mean(measure),
        Moment::Second(measure) => Statistic::Variance(measure),
        Moment::Probability(destination) => Statistic::Probability(destination),
        Moment::Joint { measure, destination } => Statistic::MeanGiven { measure, destination },
    })
}
