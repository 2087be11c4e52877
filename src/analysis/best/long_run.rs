//! The best long-run mean of each end component, by policy iteration.
//!
//! The policy is kept to one closed class, in which one node is the *anchor*. Let R and T be the reward and the steps
//! until the anchor is next entered. The mean is g = R/T there, and h = R − g·T says what starting elsewhere is worth.
//! A way is changed for one with a greater r + P·h. If that closes a new class, the class has a greater mean, and the
//! other nodes are led to it. No policy's mean is over g plus the most that a way gains, which in fractions is 0.

use std::cmp::Ordering;
use std::ops::Range;

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::equations::Equations;
use super::floats::FloatWays;
use super::mean_guess::{Enclosure, MeanGuess};
use super::objective::Objective;
use super::outline::Outline;
use super::problem::{NO_NODE, Origin, Problem};
use crate::Result;
use crate::graph::arena::always;
use crate::graph::components::Components;
use crate::graph::groups::Groups;
use crate::monitor::Phase;
use crate::number::extended::ExtendedFloat;
use crate::number::float128::Float128;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::decimal::Decimals;
use crate::solve::ladder::{Comparisons, Ladder};

/// So many steps in floats find where a policy spends its time.
const TRIAL_STEPS: usize = 40;

/// The means that guide the search for the best way into the components have so many bits.
const GUESSED_BITS: usize = 32;

/// Some end components, each of which is a stage.
pub(super) struct Means<'a> {
    problem: Problem<'a>,
    ways: FloatWays,
    policy: Vec<u32>,
    /// By the first node of each stage where plain floats have bounded the mean.
    enclosures: HashMap<usize, Enclosure>,
}

/// The states of those end components whose best mean is positive.
pub(super) fn gaining(objective: &Objective, components: &Outline) -> Result<Vec<u32>> {
    let means = Means::new(objective, components)?;
    let mut signs = Signs { is_gaining: vec![None; means.problem.len()], means };
    Ladder::for_comparisons(objective.choices.weights().len()).climb(&mut signs)?;
    let nodes = (0..).zip(&signs.means.problem.node_of).filter(|&(_, &node)| node != NO_NODE);
    Ok(nodes
        .filter(|&(_, &node)| signs.is_gaining[node as usize] == Some(true))
        .map(|(state, _)| state)
        .collect())
}

struct Signs<'a> {
    means: Means<'a>,
    /// By node, once it is known.
    is_gaining: Vec<Option<bool>>,
}

impl Comparisons for Signs<'_> {
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool> {
        for stage in Vec::from_iter(self.means.problem.stages()) {
            if self.is_gaining[stage.start].is_none() {
                let mean = self.means.best(&stage, arithmetic, true)?;
                self.is_gaining[stage].fill(mean.and_then(|mean| mean.sign()).map(Ordering::is_gt));
            }
        }
        Ok(!self.is_gaining.contains(&None))
    }
}

impl<'a> Means<'a> {
    pub(super) fn new(objective: &'a Objective<'a>, components: &Outline) -> Result<Self> {
        let problem = Problem::new(objective, components, Vec::new(), false);
        let ways = FloatWays::of(&problem);
        let MeanGuess { policy, enclosures } = MeanGuess::new(&problem, &ways, components)?;
        Ok(Self { problem, ways, policy, enclosures })
    }

    /// About the best mean of each of the `pools`.
    pub(super) fn guessed(&mut self, pools: &Groups) -> Result<Vec<RBig>> {
        let arithmetic = Decimals::<Float128>::aiming_at(GUESSED_BITS);
        let bounds = arithmetic.bounds().expect("decimals have bounds");
        let means = self.of_pools(pools, &arithmetic)?;
        let mut guessed = Vec::from_iter(
            means
                .iter()
                .flatten()
                .map(|mean| RBig::try_from(bounds.guess(mean)).unwrap_or_default()),
        );
        guessed.resize(pools.len(), RBig::ZERO);
        Ok(guessed)
    }

    /// The best mean of each of the `pools`, or `None` if the arithmetic is too coarse.
    pub(super) fn of_pools<A: Arithmetic>(
        &mut self,
        pools: &Groups,
        arithmetic: &A,
    ) -> Result<Option<Vec<A::Value>>> {
        let mut means = Vec::with_capacity(pools.len());
        for members in pools.iter() {
            // A stage's nodes are in the order of their states.
            let first = self.problem.node_of[members[0] as usize] as usize;
            let Some(mean) = self.best(&(first..first + members.len()), arithmetic, false)? else {
                return Ok(None);
            };
            means.push(mean);
        }
        Ok(Some(means))
    }

    /// The choice of a state in one of the end components.
    pub(super) fn choice(&self, state: usize) -> usize {
        let (Origin::Choice(choice) | Origin::End(choice)) =
            self.problem.origin(self.policy[self.problem.node_of[state] as usize] as usize);
        choice
    }

    /// If `any_gain_will_do`, it stops at the first mean that is positive.
    fn best<A: Arithmetic>(
        &mut self,
        stage: &Range<usize>,
        arithmetic: &A,
        any_gain_will_do: bool,
    ) -> Result<Option<A::Value>> {
        let Self { problem, ways, policy, enclosures } = self;
        if let (Some(bounds), Some(&Enclosure { middle, radius })) =
            (arithmetic.bounds(), enclosures.get(&stage.start))
            && radius < middle.abs() * 0.5_f64.powi(bounds.bits() as i32)
        {
            let mut mean = bounds.exactly(middle);
            bounds.widen_by(&mut mean, ExtendedFloat::new(radius, 0));
            return Ok(Some(mean));
        }
        // The policy is about to change.
        enclosures.remove(&stage.start);
        let (mut equations, mut has_changed) =
            (Equations::without_worths(problem, arithmetic), vec![true; stage.len()]);
        loop {
            arithmetic.effort().check(Phase::Choosing, stage.start, problem.len())?;
            let anchor = anchor(ways, stage, policy, &has_changed);
            problem.make_proper(stage, policy, Some(anchor), true, &always);
            let Some(Evaluation { mut mean, biases }) =
                evaluate(&mut equations, stage, policy, anchor)?
            else {
                return Ok(None);
            };
            if any_gain_will_do && mean.sign() == Some(Ordering::Greater) {
                return Ok(Some(mean));
            }
            let mut excess = 0.0_f64;
            for (node, has_changed) in stage.clone().zip(&mut has_changed) {
                let (taken, mut best) = (policy[node] as usize, A::Value::default());
                for way in problem.ways(node).filter(|&way| way != taken) {
                    let mut gain = equations.prospect_from(stage.start, node, way, &biases);
                    gain.subtract(&biases[node - stage.start]);
                    gain.subtract(&mean);
                    excess = arithmetic.bounds().iter().fold(excess, |most, own| {
                        most.max(own.upper_end(&gain, -(own.bits() as i64)))
                    });
                    if gain.compare(&best) == Some(Ordering::Greater) {
                        (policy[node], best) = (way as u32, gain);
                    }
                }
                *has_changed = policy[node] as usize != taken;
            }
            if !has_changed.contains(&true) {
                if let Some(bounds) = arithmetic.bounds().filter(|_| excess.is_finite()) {
                    bounds.widen_by(
                        &mut mean,
                        ExtendedFloat::new(
                            if excess > 0.0 { excess.max(f64::MIN_POSITIVE) } else { 0.0 },
                            -(bounds.bits() as i64),
                        ),
                    );
                }
                return Ok(excess.is_finite().then_some(mean));
            }
        }
    }
}

/// A policy's g, and its h for each node of a stage.
struct Evaluation<V> {
    mean: V,
    biases: Vec<V>,
}

fn evaluate<A: Arithmetic>(
    equations: &mut Equations<A>,
    stage: &Range<usize>,
    policy: &[u32],
    anchor: usize,
) -> Result<Option<Evaluation<A::Value>>> {
    let solved = equations.solve(stage, policy, Some(anchor), &mut |equations, node, sums| {
        let earned = equations.sum(0, node, policy[node] as usize, &[], |_| false);
        sums.extend((!earned.is_zero()).then_some((0, earned)));
        sums.push((
            1,
            equations.arithmetic.integer(equations.divisor(node, policy[node] as usize)),
        ));
    })?;
    let mut columns = [(); 2].map(|()| vec![A::Value::default(); stage.len()]);
    solved.into_iter().for_each(|entry| {
        columns[entry.column as usize][entry.row as usize - stage.start] = entry.value
    });
    let ([mut biases, steps], anchor) = (columns, anchor - stage.start);
    let Some(cycle) = steps[anchor].divisor() else { return Ok(None) };
    let mut mean = std::mem::take(&mut biases[anchor]).divided(&cycle);
    mean.shorten();
    for (node, (bias, steps)) in biases.iter_mut().zip(&steps).enumerate() {
        if node != anchor && !mean.is_zero() {
            bias.subtract(&mean.product(steps));
        }
    }
    Ok(Some(Evaluation { mean, biases }))
}

/// A node of one of the policy's closed classes, and if there is such a class, of one in which a way has changed. It
/// should be much visited, or R and g·T would all but cancel.
fn anchor(ways: &FloatWays, stage: &Range<usize>, policy: &[u32], has_changed: &[bool]) -> usize {
    let moves = |node: usize| {
        ways.moves(policy[stage.start + node] as usize)
            .map(|(to, chance)| (to - stage.start, chance))
    };
    let mut graph = Groups::with_capacity(stage.len());
    (0..stage.len()).for_each(|node| graph.push(moves(node).map(|(to, _)| to as u32)));
    let Components { members, of } =
        Components::of_pattern(graph.pattern(), 0..stage.len(), |_| true);
    let mut shares = vec![1.0; stage.len()];
    for _ in 0..TRIAL_STEPS.min(stage.len() - 1) {
        let before = shares.clone();
        before.iter().enumerate().for_each(|(node, share)| {
            moves(node).for_each(|(to, chance)| shares[to] += share * chance)
        });
    }
    let is_closed = |class: &&[u32]| {
        class.iter().all(|&node| {
            graph[node as usize].iter().all(|&to| of[to as usize] == of[node as usize])
        })
    };
    let promise = |class: &[u32]| {
        let nodes = || class.iter().map(|&node| node as usize);
        let earned: f64 = nodes()
            .map(|node| shares[node] * ways.gains[policy[stage.start + node] as usize])
            .sum();
        (
            nodes().any(|node| has_changed[node]),
            earned / nodes().map(|node| shares[node]).sum::<f64>(),
        )
    };
    let classes = members.iter().filter(is_closed).map(|class| (promise(class), class));
    let class = classes
        .max_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        .map_or(&[][..], |(_, class)| class);
    let busiest = class.iter().max_by(|&&a, &&b| shares[a as usize].total_cmp(&shares[b as usize]));
    stage.start + busiest.map_or(0, |&node| node as usize)
}
