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

/// A guess that leaves a rounding in doubt goes on for so many more bits.
const BITS_IN_DOUBT: usize = 12;

/// A value gets twice its radius, and its enclosure is a little over four times as wide as that.
const DOUBTED_RADII: f64 = 10.0;

/// What the first try is for.
pub(super) struct Aim<'a> {
    pub(super) starts: &'a [usize],
    pub(super) bits: usize,
    /// Those that are asked for, if any.
    pub(super) digits: Option<usize>,
}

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
    pub(super) fn new(
        objective: &'a Objective<'a>,
        outline: &'a Outline,
        aim: &Aim,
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
        let guess = Guess { values: vec![0.0; problem.len()], policy: problem.first_policy() };
        let mut unending = Self {
            policy: Vec::new(),
            problem,
            outline,
            ways,
            means,
            guess,
            proof: None,
            radii: Vec::new(),
        };
        unending.guess_to(aim.bits)?;
        // A few more sweeps take much less time than any later try would.
        if aim.bits < FLOAT_BITS
            && aim.starts.iter().any(|&start| unending.is_in_doubt(start, aim.digits))
        {
            unending.guess_to(aim.bits + BITS_IN_DOUBT)?;
        }
        unending.policy.clone_from(&unending.guess.policy);
        Ok(unending)
    }

    /// Betters the guess until about so many bits are right, and tries to prove that.
    fn guess_to(&mut self, bits: usize) -> Result<()> {
        let (problem, ways) = (&self.problem, &self.ways);
        let felt_steps = 2.0 / (RBig::ONE - &problem.objective.factor).to_f64_fast();
        let bits_for_the_steps = BITS_FOR_THE_STEPS.min(felt_steps.log2().ceil() as usize);
        let share = 0.5_f64.powi((bits + bits_for_the_steps).min(MOST_SWEPT_BITS) as i32);
        // Where gains and losses may cancel, a value is known only as well as the largest of them.
        let [least, most] =
            [f64::min, f64::max].map(|end| ways.gains.iter().copied().fold(0.0, end));
        let floor = (share * most.min(-least)).max(UNDERFLOW);
        let floors = &vec![floor; problem.len()];
        let sweeps =
            Sweeps { problem, ways, gains: &ways.gains, is_cooperative: false, share, floors };
        let guess = sweeps.better(std::mem::take(&mut self.guess))?;
        if self.means.is_none() {
            let certifier = Certifier { problem, ways };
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
            self.proof = radii.map(|radii| (radii, excesses));
        }
        self.guess = guess;
        Ok(())
    }

    /// Whether a state's bounds seem to round apart. It only decides how much work is done.
    fn is_in_doubt(&self, state: usize, digits: Option<usize>) -> bool {
        let node = self.problem.node_of[state] as usize;
        let radius = self.proof.as_ref().and_then(|(radii, _)| radii.get(node));
        radius.zip(digits).is_some_and(|(radius, digits)| {
            let [low, high] =
                [-DOUBTED_RADII, DOUBTED_RADII].map(|side| self.guess.values[node] + side * radius);
            format!("{low:.*e}", digits - 1) != format!("{high:.*e}", digits - 1)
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
