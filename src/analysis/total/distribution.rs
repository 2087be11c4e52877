//! The distribution of a total within some horizons: a walk over the pairs of a state and a total so far.
//!
//! Totals are whole multiples of one unit. Only chances are added up, so a tail's digits are proved however small it is.

use std::collections::BTreeMap;
use std::hash::RandomState;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use indexmap::IndexMap;

use super::moves::{EarningMove, WalkWork, moves_of};
use crate::Result;
use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::horizon;
use crate::analysis::rewards::Earnings;
use crate::analysis::starts::Origins;
use crate::analysis::table::{FieldKey, Place};
use crate::chain::model::Model;
use crate::chain::reward::Reward;
use crate::number::convert::lcm;
use crate::number::formula::Formula;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::ladder::{Comparisons, Ladder};
use crate::solve::limits;

// The axes of each are the horizons, the rewards, and the amounts or the levels.
pub(super) const AT_LEAST: FieldKey = FieldKey(2, "at_least");
pub(super) const QUANTILES: FieldKey = FieldKey(3, "quantiles");

pub(super) struct Distributions<'a> {
    pub(super) model: &'a Model,
    pub(super) origins: Origins<'a>,
    pub(super) earnings: &'a Earnings<'a>,
    pub(super) horizons: &'a [RBig],
    /// Those whose tails are wanted.
    pub(super) amounts: &'a [RBig],
}

/// One subject's distribution of one reward at one horizon, which go by their numbers.
struct Distribution<V> {
    subject: usize,
    horizon: u32,
    reward: u32,
    /// Each total that is possible with its chance, ascending.
    totals: Vec<(RBig, V)>,
}

/// By ascending total, in units.
type Chances<V> = Vec<(IBig, V)>;

impl Distributions<'_> {
    fn for_each<A: Arithmetic>(
        &self,
        arithmetic: &A,
        visit: &mut dyn FnMut(Distribution<A::Value>),
    ) -> Result<()> {
        let order = horizon::ascending(self.horizons, &vec![true; self.horizons.len()]);
        let steps = |&number: &usize| horizon::steps(&self.horizons[number]).unwrap_or_default();
        for (number, reward) in (0..).zip(&self.earnings.rewards) {
            let amounts = reward
                .formulas()
                .chain(self.earnings.payoff.into_iter().flat_map(Reward::formulas));
            let scale =
                amounts.fold(UBig::ONE, |scale, amount| lcm(&scale, amount.number().denominator()));
            let in_units = |amount: Formula| (amount.number() * &scale).into_parts().0;
            let moves = moves_of(self.model, reward, self.origins.states, arithmetic, in_units);
            for subject in 0..self.origins.subject_count() {
                let start = |(state, share): &(u32, RBig)| {
                    (*state, vec![(IBig::ZERO, arithmetic.fraction(share))])
                };
                let mut now = Vec::from_iter(self.origins.distribution(subject).iter().map(start));
                let (mut work, mut step) =
                    (WalkWork { last: order.last().map_or(0, steps), spent: 0.0 }, 0);
                for horizon in &order {
                    while step < steps(horizon) {
                        let terms: usize = now
                            .iter()
                            .map(|(from, chances)| chances.len() * moves[*from as usize].len())
                            .sum();
                        let bits = now[0].1[0].1.bits();
                        limits::check_answer(terms as f64, (terms * bits) as f64)?;
                        work.count(step, 2 * terms, bits, arithmetic.effort())?;
                        (now, step) = (after_a_step(&now, &moves), step + 1);
                    }
                    let paid = now.iter().flat_map(|(state, chances)| {
                        let payoff =
                            self.earnings.at_once(*state as usize).map_or(IBig::ZERO, in_units);
                        chances.iter().map(move |(total, chance)| (total + &payoff, chance.clone()))
                    });
                    let totals = merged(paid.collect())
                        .into_iter()
                        .map(|(total, chance)| (RBig::from_parts(total, scale.clone()), chance));
                    visit(Distribution {
                        subject,
                        horizon: *horizon as u32,
                        reward: number,
                        totals: totals.collect(),
                    });
                }
            }
        }
        Ok(())
    }

    /// For each level q, the least total x with P(T ≤ x) ≥ q.
    pub(super) fn quantiles(&self, levels: &[RBig]) -> Result<Figures<Place, RBig>> {
        let mut search = QuantileSearch { distributions: self, levels, found: BTreeMap::new() };
        Ladder::for_comparisons(self.model.rows.entry_count()).climb(&mut search)?;
        Ok(search
            .found
            .into_iter()
            .map(|((subject, place), total)| (subject, place, total))
            .collect())
    }
}

fn after_a_step<V: Value>(
    now: &[(u32, Chances<V>)],
    moves: &[Vec<EarningMove<V, IBig>>],
) -> Vec<(u32, Chances<V>)> {
    let mut next = IndexMap::<u32, Chances<V>, RandomState>::default();
    for (from, chances) in now {
        for EarningMove { to, chance, amount } in &moves[*from as usize] {
            next.entry(*to)
                .or_default()
                .extend(chances.iter().map(|(total, own)| (total + amount, own.product(chance))));
        }
    }
    next.into_iter().map(|(to, terms)| (to, merged(terms))).collect()
}

/// The terms come in ascending runs, which a stable sort only merges.
fn merged<V: Value>(mut terms: Chances<V>) -> Chances<V> {
    terms.sort_by(|a, b| a.0.cmp(&b.0));
    terms.dedup_by(|later, earlier| {
        (later.0 == earlier.0).then(|| earlier.1.add(std::mem::take(&mut later.1))).is_some()
    });
    terms
}

impl Calculation for Distributions<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        _: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let (order, mut figures) =
            (horizon::ascending(self.amounts, &vec![true; self.amounts.len()]), Figures::default());
        self.for_each(arithmetic, &mut |Distribution { subject, horizon, reward, mut totals }| {
            let mut tail = A::Value::default();
            for &amount in order.iter().rev() {
                std::iter::from_fn(|| totals.pop_if(|(total, _)| *total >= self.amounts[amount]))
                    .for_each(|(_, chance)| tail.add(chance));
                figures.push(subject, AT_LEAST.at([horizon, reward, amount as u32]), tail.clone());
            }
        })?;
        Ok(figures)
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.horizons.len() * self.amounts.len(),
        }
    }
}

struct QuantileSearch<'a> {
    distributions: &'a Distributions<'a>,
    levels: &'a [RBig],
    found: BTreeMap<(usize, Place), RBig>,
}

impl Comparisons for QuantileSearch<'_> {
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool> {
        let (Self { distributions, levels, found }, mut is_done) = (self, true);
        distributions.for_each(
            arithmetic,
            &mut |Distribution { subject, horizon, reward, totals }| {
                for (number, level) in (0..).zip(*levels) {
                    let key = (subject, QUANTILES.at([horizon, reward, number]));
                    found.extend(
                        quantile(&totals, level, arithmetic).map(|total| (key, total.clone())),
                    );
                    is_done &= found.contains_key(&key);
                }
            },
        )?;
        Ok(is_done)
    }
}

/// `None` if the chances are not known closely enough. The last total has reached every level, and only it reaches 1.
fn quantile<'t, A: Arithmetic>(
    totals: &'t [(RBig, A::Value)],
    level: &RBig,
    arithmetic: &A,
) -> Option<&'t RBig> {
    let (((last, _), earlier), bound, mut below) =
        (totals.split_last()?, arithmetic.fraction(level), A::Value::default());
    for (total, chance) in earlier.iter().filter(|_| !level.is_one()) {
        below.add(chance.clone());
        if below.compare(&bound)?.is_ge() {
            return Some(total);
        }
    }
    Some(last)
}
