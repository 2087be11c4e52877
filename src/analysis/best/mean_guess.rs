//! A first policy for the long run, from plain floats. Where a run mixes, they also prove bounds on the best mean.

use std::ops::Range;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::certificate::UNDERFLOW;
use super::floats::{FloatWays, ROUNDING};
use super::outline::Outline;
use super::problem::{Origin, Problem};
use super::sweeps::{Guess, Sweeps};
use crate::Result;

/// Where a run mixes, steps go on until they change the values by this share of the largest gain.
const SETTLED_SHARE: f64 = 1e-13;

/// Otherwise so many steps pick the policy of a stage with up to so many nodes.
const TRIAL_STEPS: usize = 40;
const FEW_NODES: usize = 1000;

/// A larger one takes the best policy under a discount that looks so many steps ahead, found to this share of its values.
const PATIENT_STEPS: u32 = 1_000_000;
const PATIENT_SHARE: f64 = 1e-10;

pub(super) struct MeanGuess {
    pub(super) policy: Vec<u32>,
    /// By the first node of their stage.
    pub(super) enclosures: HashMap<usize, Enclosure>,
}

/// A best mean is within a radius of a float, and so is that of the guessed policy.
pub(super) struct Enclosure {
    pub(super) middle: f64,
    pub(super) radius: f64,
}

impl MeanGuess {
    /// The problem is that of some end `components`.
    pub(super) fn new(problem: &Problem, ways: &FloatWays, components: &Outline) -> Result<Self> {
        let floors = &floors(problem, ways, SETTLED_SHARE);
        let sweeps = Sweeps {
            problem,
            ways,
            gains: &ways.gains,
            is_cooperative: false,
            share: SETTLED_SHARE,
            floors,
        };
        let mut guess = Guess { values: vec![0.0; problem.len()], policy: problem.first_policy() };
        let (mut enclosures, mut large) = (HashMap::default(), Vec::new());
        for stage in problem.stages() {
            if sweeps.settles_by_mixing(&stage, &mut guess) {
                enclosures.extend(
                    Enclosure::of(&sweeps, &stage, &mut guess).map(|own| (stage.start, own)),
                );
            } else if stage.len() <= FEW_NODES {
                try_steps(&sweeps, &stage, &mut guess);
            } else {
                large.extend(stage);
            }
        }
        if !large.is_empty() {
            let is_taken = patient_choices(problem, components)?;
            for node in large {
                let mut own = problem.ways(node);
                let taken = own.find(|&way| matches!(problem.origin(way), Origin::Choice(choice) if is_taken[choice]));
                guess.policy[node] = taken.map_or(guess.policy[node], |way| way as u32);
            }
        }
        Ok(Self { policy: guess.policy, enclosures })
    }
}

/// A `share` of the largest gain, for each node.
fn floors(problem: &Problem, ways: &FloatWays, share: f64) -> Vec<f64> {
    vec![share * ways.gains.iter().fold(0.0, |most: f64, gain| most.max(gain.abs())); problem.len()]
}

/// For each choice, whether it is best for one who is very patient. A few steps would keep a run in whichever good place is
/// near, and the equations of a policy with many such traps are too badly conditioned for a quick solve.
fn patient_choices(long_run: &Problem, components: &Outline) -> Result<Vec<bool>> {
    let objective =
        &long_run.objective.discounted(RBig::ONE - RBig::ONE / RBig::from(PATIENT_STEPS));
    let problem = &Problem::new(objective, components, Vec::new(), true);
    let ways = &FloatWays::of(problem);
    let floors = &floors(problem, ways, PATIENT_SHARE);
    let sweeps = Sweeps {
        problem,
        ways,
        gains: &ways.gains,
        is_cooperative: false,
        share: PATIENT_SHARE,
        floors,
    };
    let mut is_taken = vec![false; objective.choices.len()];
    for way in sweeps.guess(problem.first_policy())?.policy {
        if let Origin::Choice(choice) = problem.origin(way as usize) {
            is_taken[choice] = true;
        }
    }
    Ok(is_taken)
}

impl Enclosure {
    /// For any h, the least and the greatest of max(r + P·h) − h enclose the best mean, and that of the policy which takes
    /// those ways. It becomes the guess's policy.
    fn of(
        sweeps: &Sweeps,
        stage: &Range<usize>,
        Guess { values, policy }: &mut Guess,
    ) -> Option<Self> {
        let (mut least, mut most, mut largest) = (f64::INFINITY, f64::NEG_INFINITY, 0.0_f64);
        for node in stage.clone() {
            let worth;
            (policy[node], worth) = sweeps.best(node, values);
            (least, most) = (least.min(worth - values[node]), most.max(worth - values[node]));
            largest =
                largest.max(Some(values[node].abs()).filter(|size| (size + worth).is_finite())?);
        }
        let gains = &sweeps.gains[sweeps.problem.ways_of(stage)];
        let terms = gains.iter().fold(0.0, |most: f64, gain| most.max(gain.abs())) + 2.0 * largest;
        let radius =
            (most - least) / 2.0 + 2.0 * ROUNDING * sweeps.ways.roundings() * terms + UNDERFLOW;
        (radius.is_finite() && !sweeps.ways.has_extremes)
            .then_some(Self { middle: (least + most) / 2.0, radius })
    }
}

/// Picks a first policy. Half a step at a time keeps a periodic one from swinging.
fn try_steps(sweeps: &Sweeps, stage: &Range<usize>, Guess { values, policy }: &mut Guess) {
    let mut next = vec![0.0; stage.len()];
    for _ in 0..TRIAL_STEPS {
        for (node, next) in stage.clone().zip(&mut next) {
            (policy[node], *next) = sweeps.best(node, values);
        }
        values[stage.clone()]
            .iter_mut()
            .zip(&next)
            .for_each(|(value, next)| *value = (*value + next) / 2.0);
    }
}
