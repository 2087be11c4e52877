//! The best values with no horizon. Each try goes on from the policy of the one before.

use dashu_ratio::RBig;

use super::certificate::{Certifier, UNDERFLOW};
use super::equations::Equations;
use super::floats::FloatWays;
use super::guess::{Guess, Sweeps};
use super::improvement::Improvement;
use super::long_run::Means;
use super::objective::{Objective, Span};
use super::outline::Outline;
use super::problem::Problem;
use crate::Result;
use crate::chain::policy::Plan;
use crate::graph::arena::{NEVER, Test};
use crate::number::extended::ExtendedFloat;
use crate::number::float128::Float128;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::decimal::Decimals;

/// The most bits that plain floats are tried for.
pub(super) const FLOAT_BITS: usize = 42;

/// Sweeps go on until they change so many bits less than the answer needs, since a run adds up the errors of all its
/// moves. They can go no further than the second number.
const BITS_FOR_THE_STEPS: usize = 14;
const MOST_SWEPT_BITS: usize = 48;

pub(super) struct Unending<'a> {
    pub(super) problem: Problem<'a>,
    outline: &'a Outline,
    ways: FloatWays,
    /// For the long run.
    means: Option<Means<'a>>,
    guess: Guess,
    /// How near the guessed values are proved to be, and the excesses of their ways.
    proof: Option<(Vec<f64>, Vec<f64>)>,
    policy: Vec<u32>,
    /// Those of the last try in decimals.
    radii: Vec<ExtendedFloat>,
}

impl<'a> Unending<'a> {
    /// The first try will aim at so many `bits`.
    pub(super) fn new(
        objective: &'a Objective<'a>,
        outline: &'a Outline,
        bits: usize,
    ) -> Result<Self> {
        let (mut means, pools) = (None, &outline.pools);
        let stays = match objective.span {
            Span::ForEver => {
                pools.iter().map(|members| objective.last_worth(members[0] as usize)).collect()
            }
            Span::LongRun => {
                let components = Outline::of_end_components(
                    outline.standings.len(),
                    pools.iter(),
                    &outline.is_internal,
                );
                guessed_means(means.insert(Means::new(objective, &components)), outline)?
            }
            _ => Vec::new(),
        };
        let problem = Problem::new(objective, outline, stays, true);
        let ways = FloatWays::of(&problem);
        let felt_steps = 2.0 / (RBig::ONE - &objective.factor).to_f64_fast();
        let bits_for_the_steps = BITS_FOR_THE_STEPS.min(felt_steps.log2().ceil() as usize);
        let share = 0.5_f64.powi((bits + bits_for_the_steps).min(MOST_SWEPT_BITS) as i32);
        // Where gains and losses may cancel, a value is known only as well as the largest of them.
        let [least, most] =
            [f64::min, f64::max].map(|end| ways.gains.iter().copied().fold(0.0, end));
        let floor = (share * most.min(-least)).max(UNDERFLOW);
        let sweeps = Sweeps {
            problem: &problem,
            ways: &ways,
            gains: &ways.gains,
            is_cooperative: false,
            share,
            floors: &vec![floor; problem.len()],
        };
        let guess = sweeps.guess(problem.first_policy())?;
        let (certifier, mut proof) = (Certifier { problem: &problem, ways: &ways }, None);
        if means.is_none() {
            let excesses = certifier.excesses(&guess);
            let is_fine = |radii: &Vec<f64>| {
                guess.values.iter().zip(radii).all(|(value, radius)| {
                    *radius < value.abs() * 0.5_f64.powi(bits as i32) || *value == 0.0
                })
            };
            let radii = match certifier.even_radii(&excesses).filter(is_fine) {
                None => certifier.radii(&excesses, &guess.policy, &|node| {
                    share * guess.values[node].abs() + floor
                })?,
                even => even,
            };
            proof = radii.map(|radii| (radii, excesses));
        }
        Ok(Self {
            policy: guess.policy.clone(),
            problem,
            outline,
            ways,
            means,
            guess,
            proof,
            radii: Vec::new(),
        })
    }

    /// The values of the nodes that are `wanted`, or `None` if this arithmetic cannot bound them.
    pub(super) fn values<A: Arithmetic>(
        &mut self,
        arithmetic: &A,
        mut is_wanted: Vec<bool>,
    ) -> Result<Option<Vec<A::Value>>> {
        if let (Some(bounds), Some((radii, _))) = (arithmetic.bounds(), &self.proof)
            && bounds.bits() <= FLOAT_BITS
        {
            self.radii =
                radii.iter().map(|&radius| ExtendedFloat::new(radius.max(UNDERFLOW), 0)).collect();
            let guessed = |(&value, &is_wanted): (&f64, &bool)| {
                if is_wanted { bounds.exactly(value) } else { A::Value::default() }
            };
            let values = self.guess.values.iter().zip(&is_wanted).map(guessed).collect();
            return Ok(Some(self.widened(arithmetic, values, &is_wanted)));
        }
        let Some(worths) = self.means.as_mut().map_or(Ok(Some(Vec::new())), |means| {
            means.of_pools(&self.outline.pools, arithmetic)
        })?
        else {
            return Ok(None);
        };
        let is_hopeless = self.hopeless_ways();
        let is_hopeless: Test =
            if A::IS_EXACT { &|way| is_hopeless.get(way) == Some(&true) } else { NEVER };
        let equations = Equations::new(&self.problem, arithmetic, worths);
        let mut improvement =
            Improvement::new(&self.problem, equations, self.policy.clone(), is_hopeless);
        self.problem.close(&mut is_wanted);
        if !improvement.run(&|node| !A::IS_EXACT || is_wanted[node])? {
            return Ok(None);
        }
        let Improvement { policy, values, excesses, .. } = improvement;
        if let Some(bounds) = arithmetic.bounds() {
            let Some(radii) = self.radii_for(&excesses, &policy, bounds.bits())? else {
                return Ok(None);
            };
            // The figures that earlier tries have settled must hold for this policy too. See `widened`.
            let is_closer = |(new, old): (&ExtendedFloat, &ExtendedFloat)| {
                new.is_zero() || !old.is_zero() && new.over(*old) <= 0.25
            };
            if policy != self.policy && !radii.iter().zip(&self.radii).all(is_closer) {
                return Ok(None);
            }
            self.radii = radii;
        }
        self.policy = policy;
        Ok(Some(self.widened(arithmetic, values, &is_wanted)))
    }

    /// A value gets twice its radius. The best value is within one, and any later policy's is within one of that.
    fn widened<A: Arithmetic>(
        &self,
        arithmetic: &A,
        mut values: Vec<A::Value>,
        is_wanted: &[bool],
    ) -> Vec<A::Value> {
        if let Some(bounds) = arithmetic.bounds() {
            for node in (0..values.len()).filter(|&node| is_wanted[node]) {
                bounds.widen_by(
                    &mut values[node],
                    self.radii[node].times(ExtendedFloat::new(2.0, 0)),
                );
            }
        }
        values
    }

    /// For each way, whether the guess proves that it is not best. It is empty if the guess has no proof.
    fn hopeless_ways(&self) -> Vec<bool> {
        let Some((radii, excesses)) = &self.proof else { return Vec::new() };
        let is_hopeless = |node: usize, way: usize| {
            excesses[way] + 2.0 * (radii[node] + self.ways.mean(way, radii)) < 0.0
        };
        (0..self.problem.len())
            .flat_map(|node| self.problem.ways(node).map(move |way| is_hopeless(node, way)))
            .collect()
    }

    /// How much better than a policy the best one can be, given its excesses in units of the last of so many bits.
    fn radii_for(
        &self,
        excesses: &[f64],
        policy: &[u32],
        bits: usize,
    ) -> Result<Option<Vec<ExtendedFloat>>> {
        if excesses.iter().all(|&excess| excess <= 0.0) {
            return Ok(Some(vec![ExtendedFloat::ZERO; self.problem.len()]));
        }
        let slack = |node: usize| {
            Some(self.guess.values[node].abs() / 1e6)
                .filter(|slack| slack.is_finite())
                .unwrap_or(0.0)
        };
        let radii = Certifier { problem: &self.problem, ways: &self.ways }
            .radii(excesses, policy, &slack)?;
        Ok(radii.map(|radii| {
            radii
                .into_iter()
                .map(|radius| ExtendedFloat::new(radius.max(UNDERFLOW), -(bits as i64)))
                .collect()
        }))
    }

    pub(super) fn plan(&self) -> Plan {
        let choices = self.problem.objective.choices;
        let stay = |state: usize| match &self.means {
            Some(means) => means.choice(state),
            None => choices
                .of(state)
                .find(|&choice| self.outline.is_internal[choice])
                .expect("a pool can be stayed in"),
        };
        Plan {
            choices: self.problem.choices_under(self.outline, &self.policy, &stay),
            ..Plan::default()
        }
    }
}

/// About the best mean of each pool.
fn guessed_means(means: &mut Means, outline: &Outline) -> Result<Vec<RBig>> {
    let arithmetic = Decimals::<Float128>::aiming_at(FLOAT_BITS);
    let bounds = arithmetic.bounds().expect("decimals have bounds");
    let mut guessed = Vec::from_iter(
        means
            .of_pools(&outline.pools, &arithmetic)?
            .iter()
            .flatten()
            .map(|mean| RBig::try_from(bounds.guess(mean)).unwrap_or_default()),
    );
    guessed.resize(outline.pools.len(), RBig::ZERO);
    Ok(guessed)
}
