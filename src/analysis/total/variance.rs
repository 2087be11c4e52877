//! The variance of a total T within some horizons.
//!
//! A walk keeps, for each state, the chance p of being there and the part m of E[T] that those runs have. A move
//! that earns r adds p·r to m, and 2·m·r + p·r² to E[T²].

use std::hash::RandomState;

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
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};

pub(super) const VARIANCES: FieldKey = FieldKey(1, "variances");

pub(super) struct Variances<'a> {
    pub(super) model: &'a Model,
    pub(super) origins: Origins<'a>,
    pub(super) earnings: &'a Earnings<'a>,
    /// What one step multiplies an amount by.
    pub(super) factor: &'a RBig,
    pub(super) horizons: &'a [RBig],
}

/// The runs that are in one state.
#[derive(Default)]
struct Runs<V> {
    chance: V,
    total: V,
}

impl<V: Value> Runs<V> {
    /// Lets each earn an amount, and adds what that does to the square.
    fn earn(&mut self, amount: &V, square: &mut V::Sum) {
        if !amount.is_zero() {
            square.add_product(&self.total, amount);
            self.total.add(self.chance.product(amount));
            square.add_product(&self.total, amount);
        }
    }
}

impl Calculation for Variances<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        let order = horizon::ascending(
            self.horizons,
            &wanted.marks(self.horizons.len(), |place| Some(place.members[0])),
        );
        let (is_wanted, mut figures) =
            (wanted.subjects(self.origins.subject_count()), Figures::default());
        for (number, reward) in (0..).zip(&self.earnings.rewards) {
            let moves = moves_of(self.model, reward, self.origins.states, arithmetic, |amount| {
                arithmetic.amount(&amount)
            });
            for subject in (0..is_wanted.len()).filter(|&subject| is_wanted[subject]) {
                for (&horizon, variance) in
                    order.iter().zip(self.walk(&moves, subject, &order, arithmetic)?)
                {
                    figures.push(subject, VARIANCES.at([horizon as u32, number]), variance);
                }
            }
        }
        Ok(figures)
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.horizons.len(),
        }
    }
}

impl Variances<'_> {
    /// The variance at each of the horizons whose numbers are in ascending `order`.
    fn walk<A: Arithmetic>(
        &self,
        moves: &[Vec<EarningMove<A::Value, A::Value>>],
        subject: usize,
        order: &[usize],
        arithmetic: &A,
    ) -> Result<Vec<A::Value>> {
        let steps = |&number: &usize| horizon::steps(&self.horizons[number]).unwrap_or_default();
        let start = |(state, share): &(u32, RBig)| {
            (*state, Runs { chance: arithmetic.fraction(share), total: A::Value::default() })
        };
        let mut now = Vec::from_iter(self.origins.distribution(subject).iter().map(start));
        let (mut work, mut step, mut variances) =
            (WalkWork { last: order.last().map_or(0, steps), spent: 0.0 }, 0, Vec::new());
        let (mut square, mut discount) =
            (<A::Value as Value>::Sum::default(), arithmetic.integer(1));
        for horizon in order.iter().map(steps) {
            while step < horizon {
                let (mut next, mut products) =
                    (IndexMap::<u32, Runs<<A::Value as Value>::Sum>, RandomState>::default(), 0);
                for (from, runs) in &now {
                    for EarningMove { to, chance, amount } in &moves[*from as usize] {
                        let mut moved = Runs {
                            chance: runs.chance.product(chance),
                            total: runs.total.product(chance),
                        };
                        moved.earn(&amount.product(&discount), &mut square);
                        let sums = next.entry(*to).or_default();
                        sums.chance.add(moved.chance);
                        sums.total.add(moved.total);
                        products += 6;
                    }
                }
                now = next
                    .into_iter()
                    .map(|(to, mut sums)| {
                        (to, Runs { chance: sums.chance.take(), total: sums.total.take() })
                    })
                    .collect();
                (step, discount) = (step + 1, arithmetic.times_fraction(&discount, self.factor));
                work.count(step, products, now[0].1.chance.bits(), arithmetic.effort())?;
            }
            let (mut variance, mut mean, mut paid) =
                (square.take(), <A::Value as Value>::Sum::default(), Default::default());
            square.add(variance.clone());
            for (state, Runs { chance, total }) in &now {
                let mut runs = Runs { chance: chance.clone(), total: total.clone() };
                if let Some(payoff) = self.earnings.at_once(*state as usize) {
                    runs.earn(&arithmetic.times_amount(&discount, &payoff), &mut paid);
                }
                mean.add(runs.total);
            }
            let mean = mean.take();
            variance.add(paid.take());
            variance.subtract(&mean.product(&mean));
            variances.push(variance);
        }
        Ok(variances)
    }
}
