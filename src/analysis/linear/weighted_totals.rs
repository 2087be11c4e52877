//! Totals in which each gain is weighted by what was earned before it. They give the higher moments.

use super::gains::{Gain, Gains};
use super::measure::{Earning, Measure};
use super::region::Region;
use super::totals_system::{Direction, Totals, TotalsSystem};
use crate::Result;
use crate::analysis::evaluation::figures::Figures;
use crate::graph::groups::Groups;
use crate::solve::arithmetic::Arithmetic;
use crate::solve::block::Sparse;
use crate::solve::substitution::{Entry, Solved};

/// A system that keeps its factors and its first solution, for totals that build on those.
pub(super) struct WeightedTotals<'a, A: Arithmetic> {
    system: TotalsSystem<'a, A>,
    first: Solved<A::Value>,
    /// For each state, where its entries stand in the first solution.
    by_state: Groups<usize>,
}

impl<'a, A: Arithmetic> WeightedTotals<'a, A> {
    pub(super) fn new(region: &'a Region, gains: &'a Gains, arithmetic: &'a A) -> Result<Self> {
        let direction = Direction::of(region.starts.len(), gains, region.size());
        let mut system = TotalsSystem::new(region, gains, arithmetic, direction, true);
        let first = system.solve_first(true, |_| true)?;
        let rows = first.kept.iter().enumerate().map(|(index, entry)| (entry.row as usize, index));
        Ok(Self { by_state: Groups::by_key(gains.model.len(), rows), system, first })
    }

    /// The totals of the gains that are `wanted`, with each weighted by how much of a measure has been
    /// earned when it comes. This is A⁻¹·W·A⁻¹G, where W holds the earnings. A total may come in parts.
    pub(super) fn weighted_by(
        &mut self,
        measure: &Measure,
        is_wanted: impl Fn(Gain) -> bool,
    ) -> Result<Totals<A>> {
        let TotalsSystem { gains, arithmetic, direction, .. } = self.system;
        let entries = |state: usize| self.by_state[state].iter().map(|&at| &self.first.kept[at]);
        // The arrivals that an earning move makes itself need no second solve.
        let (mut right_side, mut at_once) = (Vec::new(), Figures::default());
        measure.for_each_earning(gains.model, |Earning { from, to, amount }| {
            let arrival = (gains.destination_of)(to).map(|number| Gain::Arrival(number as u32));
            let weighted = |entry: &Entry<_>| arithmetic.times_amount(&entry.value, &amount);
            match (direction, arrival) {
                (Direction::Forward, Some(arrival)) => entries(from).for_each(|entry| {
                    at_once.push(entry.column as usize, arrival, weighted(entry))
                }),
                (Direction::Forward, None) => right_side
                    .extend(entries(from).map(|entry| (to, entry.column, weighted(entry)))),
                (Direction::Backward, Some(arrival)) if is_wanted(arrival) => {
                    right_side.push((from, gains.column_of(arrival), arithmetic.amount(&amount)))
                }
                (Direction::Backward, _) => {
                    let wanted =
                        entries(to).filter(|entry| is_wanted(gains.in_column(entry.column)));
                    right_side.extend(wanted.map(|entry| (from, entry.column, weighted(entry))))
                }
            }
        });
        let rows = right_side.iter().enumerate().map(|(index, (state, ..))| (*state, index));
        let by_state = Groups::by_key(gains.model.len(), rows);
        let mut source = |state, row: &mut Sparse<A::Value>| {
            for &index in &by_state[state] {
                let (_, column, value) = &mut right_side[index];
                row.push((*column, std::mem::take(value)));
            }
        };
        let solved = self.system.solve(&mut source, false)?;
        let parts = self.system.by_start(solved).drain().chain(at_once.drain());
        Ok(parts.filter(|(_, gain, _)| is_wanted(*gain)).collect())
    }

    /// A⁻¹G at the starts.
    pub(super) fn into_totals(self) -> Totals<A> {
        self.system.by_start(self.first)
    }
}
