//! A problem's equations in plain floats.

use std::ops::Range;

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::problem::{Origin, Problem};
use crate::number::extended::ExtendedFloat;

/// The most that rounding to a float changes a number by, as a share of it.
pub(super) const ROUNDING: f64 = f64::EPSILON / 2.0;

/// A chance or a gain that is not between this and its reciprocal is *extreme*. Products of the others are in range.
pub(super) const SMALL: f64 = 1e-100;

/// A way is worth its gain, plus its moves' chances times the values of their nodes. The chances hold the discount.
#[derive(Default)]
pub(super) struct FloatWays {
    offsets: Vec<u32>,
    targets: Vec<u32>,
    chances: Vec<f64>,
    pub(super) gains: Vec<f64>,
    /// The most moves that a way's choice has.
    longest: usize,
    /// Whether some number is extreme. One that is too small may have become 0, and one that is too large is NaN.
    pub(super) has_extremes: bool,
}

/// About a number over 2^`exponent`.
fn about(number: &RBig, exponent: i64) -> f64 {
    let size = ExtendedFloat::ratio(&number.numerator().unsigned_abs(), number.denominator())
        .scaled_down(exponent);
    if *number < RBig::ZERO { -size } else { size }
}

impl FloatWays {
    pub(super) fn of(problem: &Problem) -> Self {
        let parts = problem.in_shares(|nodes| Self::of_nodes(problem, nodes));
        parts.into_iter().reduce(Self::followed_by).unwrap_or_default()
    }

    fn of_nodes(problem: &Problem, nodes: Range<usize>) -> Self {
        let (objective, choices) = (problem.objective, problem.objective.choices);
        // The first part has room for all, since the others are appended to it.
        let ways =
            if nodes.start == 0 { problem.way_count() } else { problem.ways_of(&nodes).len() };
        let moves = choices.weights().len() / problem.way_count().max(1) * ways + ways;
        let mut floats = Self {
            offsets: Vec::with_capacity(ways + 1),
            targets: Vec::with_capacity(moves),
            chances: Vec::with_capacity(moves),
            gains: Vec::with_capacity(ways),
            ..Self::default()
        };
        floats.offsets.push(0);
        let discount = [about(&objective.factor, 0), about(&(RBig::ONE - &objective.factor), 0)];
        floats.has_extremes = discount[0] < SMALL;
        for node in nodes {
            for way in problem.ways(node) {
                let (gain, is_zero) = match problem.origin(way) {
                    Origin::End(worth) => {
                        (about(&problem.worths[worth], 0), problem.worths[worth].is_zero())
                    }
                    Origin::Choice(choice) => {
                        (floats.push_moves(problem, node, choice, discount), !problem.earns(choice))
                    }
                };
                floats.has_extremes |= !is_zero && !(SMALL..1.0 / SMALL).contains(&gain.abs());
                floats.gains.push(if gain.abs() < 1.0 / SMALL { gain } else { f64::NAN });
                floats.offsets.push(floats.targets.len() as u32);
            }
        }
        floats
    }

    /// Gives the way's gain. The `discount` is the factor, and what that lacks of 1.
    #[inline]
    fn push_moves(
        &mut self,
        problem: &Problem,
        node: usize,
        choice: usize,
        [factor, leak]: [f64; 2],
    ) -> f64 {
        let (objective, choices, first) =
            (problem.objective, problem.objective.choices, self.chances.len());
        let (span, weights) = (choices.moves().span(choice), choices.weights());
        let (mut leaving, mut looping, mut least) = (0.0, 0.0, f64::INFINITY);
        let mut add = |to: u32, weight: f64| {
            if problem.skips_loops && to as usize == node {
                looping += weight;
            } else {
                (leaving, least) = (leaving + weight, if weight < least { weight } else { least });
                self.targets.push(to);
                self.chances.push(weight);
            }
        };
        let targets =
            choices.moves().columns[span.clone()].iter().map(|&to| problem.node_of[to as usize]);
        let (count, mut exponent) = (span.len(), 0);
        match weights.small(span.clone()) {
            Some([]) => add(node as u32, 1.0),
            Some(words) => targets.zip(words).for_each(|(to, &word)| add(to, word as i64 as f64)),
            // Long weights are scaled into the range of floats.
            None => {
                exponent = ExtendedFloat::of_natural(&choices.total(choice)).exponent();
                let weight =
                    |entry| ExtendedFloat::of_natural(&weights.get(entry)).scaled_down(exponent);
                targets.zip(span).for_each(|(to, entry)| add(to, weight(entry)));
            }
        }
        // The divisor is a sum, so that nothing cancels.
        let divisor =
            Some(leaving + leak * looping).filter(|&divisor| divisor >= SMALL).unwrap_or(f64::NAN);
        let scale = factor / divisor;
        self.chances[first..].iter_mut().for_each(|chance| *chance *= scale);
        self.longest = self.longest.max(count);
        self.has_extremes |= divisor.is_nan() || least * scale < SMALL;
        match objective.whole_earning(choice).filter(|_| exponent == 0) {
            _ if !problem.earns(choice) => 0.0 / divisor,
            Some(whole) => whole as f64 / divisor,
            None => {
                Some(about(&objective.earning(choice), exponent))
                    .filter(|size| size.abs() < 1e300)
                    .unwrap_or(f64::NAN)
                    / divisor
            }
        }
    }

    fn followed_by(mut self, later: Self) -> Self {
        let start = self.targets.len() as u32;
        self.offsets.extend(later.offsets[1..].iter().map(|offset| start + offset));
        self.targets.extend(later.targets);
        self.chances.extend(later.chances);
        self.gains.extend(later.gains);
        Self {
            longest: self.longest.max(later.longest),
            has_extremes: self.has_extremes || later.has_extremes,
            ..self
        }
    }

    /// How many roundings a way's value can be off by, as a share of the sizes of its terms. With k moves, a chance or
    /// a gain takes k + 12: the divisor is a sum of k weights, and the rest convert and divide. The way's own
    /// products and sums take k + 1 more. The same count covers the arithmetic of enclosures.
    pub(super) fn roundings(&self) -> f64 {
        (2 * self.longest + 20) as f64
    }

    pub(super) fn move_count(&self, ways: Range<usize>) -> usize {
        (self.offsets[ways.end] - self.offsets[ways.start]) as usize
    }

    /// A way's moves, each as its node and its chance.
    #[inline(always)]
    pub(super) fn moves(&self, way: usize) -> impl Iterator<Item = (usize, f64)> {
        let span = self.offsets[way] as usize..self.offsets[way + 1] as usize;
        self.targets[span.clone()]
            .iter()
            .zip(&self.chances[span])
            .map(|(&to, &chance)| (to as usize, chance))
    }

    /// The mean of some values after a way, with the discount.
    #[inline(always)]
    pub(super) fn mean(&self, way: usize, values: &[f64]) -> f64 {
        let span = self.offsets[way] as usize..self.offsets[way + 1] as usize;
        mean(&self.targets[span.clone()], &self.chances[span], values)
    }

    /// The first of some ways that is worth most under some gains and values, and its worth. With the `sign` -1 it is
    /// the one that is worth least.
    #[inline(always)]
    pub(super) fn best(
        &self,
        ways: Range<usize>,
        gains: &[f64],
        values: &[f64],
        sign: f64,
    ) -> (u32, f64) {
        let (mut best, mut most, offsets) =
            (ways.start as u32, f64::NEG_INFINITY, &self.offsets[ways.start..=ways.end]);
        let (mut targets, mut chances) =
            (&self.targets[offsets[0] as usize..], &self.chances[offsets[0] as usize..]);
        for (way, (gain, [start, end])) in
            (best..).zip(gains[ways].iter().zip(offsets.array_windows()))
        {
            let (own_targets, own_chances);
            (own_targets, targets) = targets.split_at((end - start) as usize);
            (own_chances, chances) = chances.split_at((end - start) as usize);
            let prospect = sign * (gain + mean(own_targets, own_chances, values));
            best = std::hint::select_unpredictable(prospect > most, way, best);
            most = if prospect > most { prospect } else { most };
        }
        (best, sign * most)
    }
}

/// Most ways have few moves, and a loop over them would cost as much as their products do.
#[inline(always)]
pub(super) fn mean(targets: &[u32], chances: &[f64], values: &[f64]) -> f64 {
    let term = |entry: usize| chances[entry] * values[targets[entry] as usize];
    match targets.len() {
        1 => term(0),
        2 => term(0) + term(1),
        3 => term(0) + term(1) + term(2),
        4 => term(0) + term(1) + (term(2) + term(3)),
        5 => term(0) + term(1) + (term(2) + term(3)) + term(4),
        6 => term(0) + term(1) + (term(2) + term(3)) + (term(4) + term(5)),
        count => {
            // Each addition to one sum would wait for the last.
            let mut sums = [0.0; 4];
            for (targets, chances) in
                targets.as_chunks::<4>().0.iter().zip(chances.as_chunks::<4>().0)
            {
                (0..4)
                    .for_each(|lane| sums[lane] += chances[lane] * values[targets[lane] as usize]);
            }
            (count - count % 4..count).map(term).sum::<f64>()
                + (sums[0] + sums[1])
                + (sums[2] + sums[3])
        }
    }
}
