//! The best values with no horizon. Each try goes on from the policy of the one before.

use dashu_ratio::RBig;

use super::certificate::{Certifier, UNDERFLOW};
use super::equations::Equations;
use super::floats::FloatWays;
use super::improvement::Improvement;
use super::long_run::Means;
use super::objective::{Objective, Span};
use super::outline::Outline;
use super::problem::{Part, Problem};
use super::sweeps::{Guess, Sweeps};
use crate::Result;
use crate::chain::policy::Plan;
use crate::number::extended::ExtendedFloat;
use crate::solve::arithmetic::{Arithmetic, Bounds};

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
                means.insert(Means::new(objective, &components)?).guessed(pools)?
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

    /// The values of some nodes, which ascend, or `None` if this arithmetic cannot bound them.
    pub(super) fn values<A: Arithmetic>(
        &mut self,
        arithmetic: &A,
        wanted: &[usize],
    ) -> Result<Option<Vec<A::Value>>> {
        if let (Some(bounds), Some((radii, _))) = (arithmetic.bounds(), &self.proof)
            && bounds.bits() <= FLOAT_BITS
        {
            self.radii =
                radii.iter().map(|&radius| ExtendedFloat::new(radius.max(UNDERFLOW), 0)).collect();
            return Ok(Some(
                self.widened(bounds, wanted, |node| bounds.exactly(self.guess.values[node])),
            ));
        }
        let Some(worths) = self.means.as_mut().map_or(Ok(Some(Vec::new())), |means| {
            means.of_pools(&self.outline.pools, arithmetic)
        })?
        else {
            return Ok(None);
        };
        let Some(bounds) = arithmetic.bounds() else {
            return self.fractions(arithmetic, worths, wanted).map(Some);
        };
        let equations = Equations::new(&self.problem, arithmetic, worths);
        let mut improvement = Improvement::new(&self.problem, equations, self.policy.clone());
        if !improvement.run()? {
            return Ok(None);
        }
        let Improvement { policy, mut values, excesses, .. } = improvement;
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
        (self.radii, self.policy) = (radii, policy);
        Ok(Some(self.widened(bounds, wanted, |node| std::mem::take(&mut values[node]))))
    }

    /// Only the ways that may be best are followed. That mostly leaves a small part, with smaller stages.
    fn fractions<A: Arithmetic>(
        &mut self,
        arithmetic: &A,
        worths: Vec<A::Value>,
        wanted: &[usize],
    ) -> Result<Vec<A::Value>> {
        let is_taken = |node: usize, way: usize| self.policy[node] as usize == way;
        let Part { problem, nodes, ways } = self
            .problem
            .part(wanted, |node, way| is_taken(node, way) || !self.is_hopeless(node, way));
        let taken =
            |own: usize| problem.ways(own).find(|&way| is_taken(nodes[own], ways[way] as usize));
        let policy = (0..problem.len()).filter_map(taken).map(|way| way as u32).collect();
        let mut improvement =
            Improvement::new(&problem, Equations::new(&problem, arithmetic, worths), policy);
        improvement.run()?;
        let mut values = vec![A::Value::default(); wanted.len()];
        for ((node, way), value) in
            nodes.into_iter().zip(improvement.policy).zip(improvement.values)
        {
            self.policy[node] = ways[way as usize];
            if let Ok(place) = wanted.binary_search(&node) {
                values[place] = value;
            }
        }
        Ok(values)
    }

    /// A value gets twice its radius. The best value is within one, and any later policy's is within one of that.
    fn widened<V>(
        &self,
        bounds: &dyn Bounds<V>,
        wanted: &[usize],
        mut value_of: impl FnMut(usize) -> V,
    ) -> Vec<V> {
        let widened = |&node: &usize| {
            let mut value = value_of(node);
            bounds.widen_by(&mut value, self.radii[node].times(ExtendedFloat::new(2.0, 0)));
            value
        };
        wanted.iter().map(widened).collect()
    }

    /// Whether the guess proves that a node's way is not best.
    fn is_hopeless(&self, node: usize, way: usize) -> bool {
        self.proof.as_ref().is_some_and(|(radii, excesses)| {
            excesses[way] + 2.0 * (radii[node] + self.ways.mean(way, radii)) < 0.0
        })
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

    /// See [`Problem::choices_under`].
    pub(super) fn plan(&self, wanted: Option<&[usize]>) -> Plan {
        let choices = self.problem.objective.choices;
        let stay = |state: usize| match &self.means {
            Some(means) => means.choice(state),
            None => choices
                .of(state)
                .find(|&choice| self.outline.is_internal[choice])
                .expect("a pool can be stayed in"),
        };
        Plan {
            choices: self.problem.choices_under(self.outline, &self.policy, wanted, &stay),
            ..Plan::default()
        }
    }
}
