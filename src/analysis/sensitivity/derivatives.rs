//! Every derivative from two solves: x, the answer from each state, and y = A⁻ᵀ·(the start).
//!
//! More weight on a move changes the answer by its advantage times y at its state, and nothing else does. In a
//! timeline, that is summed over the copies of the move.

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::changes::Change;
use crate::analysis::evaluation::figures::Figures;
use crate::chain::model::Model;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::substitution::Entry;

/// What the derivatives of any objective are made of.
pub(super) struct Marginals<V> {
    /// By subject.
    pub(super) values: Vec<V>,
    /// y, with a column for each subject.
    pub(super) visits: Vec<Entry<V>>,
    /// By entry of the rows.
    pub(super) advantages: Vec<V>,
}

impl<V: Value> Marginals<V> {
    /// By each weight in the rows of the original model, under the ends of its move.
    fn by_weights(&self, model: &Model) -> Figures<[u32; 2], V> {
        let (mut figures, states) = (Figures::default(), model.original().len() as u32);
        for Entry { row, column, value } in &self.visits {
            for (entry, to) in model.rows.span(*row as usize).zip(model.rows.columns(*row as usize))
            {
                figures.push(
                    *column as usize,
                    [row % states, to % states],
                    value.product(&self.advantages[entry]),
                );
            }
        }
        if model.original.is_some() { figures.added_up() } else { figures }
    }

    /// By a rate, or by a probability while the row's others give way in proportion.
    pub(super) fn by_moves<A: Arithmetic<Value = V>>(
        &self,
        model: &Model,
        arithmetic: &A,
    ) -> Figures<[u32; 2], V> {
        let rows = &model.original().rows;
        let derivative = |(subject, ends @ [from, to], by_weight): (usize, [u32; 2], V)| {
            let (weight, total) =
                (rows.weight(from as usize, to as usize), rows.total(from as usize));
            let factor = match model.has_rates() {
                true => model.scale(from as usize).into(),
                false if weight == total => return None,
                false => RBig::from_parts(total.sqr().into(), total - weight),
            };
            Some((subject, ends, arithmetic.times_fraction(&by_weight, &factor)))
        };
        self.by_weights(model).drain().filter_map(derivative).collect()
    }

    /// Each state's part of the delta method's variance.
    ///
    /// With the derivatives g by a row's probabilities and its N counts, that is Σ p·(g − ḡ)²/N. The derivative by a
    /// count is (g − ḡ)/N, so it is also the sum of each count times the square of its derivative.
    pub(super) fn by_counts(&self, model: &Model) -> Figures<u32, V> {
        let part = |(subject, [from, to], by_count): (usize, [u32; 2], V)| {
            (
                subject,
                from,
                by_count
                    .product(&by_count)
                    .times(&model.original().rows.weight(from as usize, to as usize).into()),
            )
        };
        self.by_weights(model).drain().map(part).collect::<Figures<_, _>>().added_up()
    }

    /// By the number of the parameter. The `changes` ascend by state.
    pub(super) fn by_parameters<A: Arithmetic<Value = V>>(
        &self,
        changes: &[Change],
        arithmetic: &A,
    ) -> Figures<u32, V> {
        let mut sums = HashMap::<_, V::Sum>::default();
        for Entry { row, column, value } in &self.visits {
            let own = &changes[changes.partition_point(|change| change.from < *row)..];
            for Change { parameter, entry, rate, .. } in
                own.iter().take_while(|change| change.from == *row)
            {
                let effect = entry.map_or_else(
                    || arithmetic.fraction(rate),
                    |entry| arithmetic.times_fraction(&self.advantages[entry], rate),
                );
                sums.entry((*column, *parameter)).or_default().add_product(value, &effect);
            }
        }
        sums.into_iter()
            .map(|((subject, parameter), mut sum)| (subject as usize, parameter, sum.take()))
            .collect()
    }
}
