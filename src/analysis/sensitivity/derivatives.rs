//! Every derivative from two solves: x, the answer from each state, and y = A⁻ᵀ·(the start).
//!
//! More weight on a move changes the answer by its advantage times y at its state, and nothing else does.

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::changes::Change;
use crate::analysis::evaluation::figures::Figures;
use crate::chain::model::Model;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::substitution::Entry;

/// By a rate, or by a probability while the row's others give way in proportion. The `advantages` go by
/// entry of the rows, and the figures by the ends of their moves.
pub(super) fn by_moves<A: Arithmetic>(
    model: &Model,
    visits: &[Entry<A::Value>],
    advantages: &[A::Value],
    arithmetic: &A,
) -> Figures<[u32; 2], A::Value> {
    let mut figures = Figures::default();
    for Entry { row, column, value } in visits {
        let (from, total) = (*row as usize, model.rows.total(*row as usize));
        for (entry, (to, weight)) in model.rows.span(from).zip(model.rows.row(from)) {
            let factor = match model.has_rates() {
                true => model.scale(from).into(),
                false if weight == total => continue,
                false => RBig::from_parts(total.sqr().into(), &total - weight),
            };
            let derivative = arithmetic.times_fraction(&value.product(&advantages[entry]), &factor);
            figures.push(*column as usize, [*row, to as u32], derivative);
        }
    }
    figures
}

/// By the number of the parameter. The `changes` ascend by state.
pub(super) fn by_parameters<A: Arithmetic>(
    model: &Model,
    changes: &[Change],
    visits: &[Entry<A::Value>],
    advantages: &[A::Value],
    arithmetic: &A,
) -> Figures<u32, A::Value> {
    let mut sums = HashMap::<_, <A::Value as Value>::Sum>::default();
    for Entry { row, column, value } in visits {
        let own = &changes[changes.partition_point(|change| change.from < *row)..];
        for Change { parameter, to, rate, .. } in
            own.iter().take_while(|change| change.from == *row)
        {
            let entry = to.and_then(|to| model.rows.find(*row as usize, to as usize));
            let effect = match entry {
                Some(entry) => arithmetic.times_fraction(&advantages[entry], rate),
                None => arithmetic.fraction(rate),
            };
            sums.entry((*column, *parameter)).or_default().add_product(value, &effect);
        }
    }
    let figure = |((subject, parameter), mut sum): ((u32, u32), <A::Value as Value>::Sum)| {
        (subject as usize, parameter, sum.take())
    };
    sums.into_iter().map(figure).collect()
}
