//! One value over the states that pass a filter.

use super::checker::Checker;
use super::quantity::Quantity;
use crate::language::operators::Operator;
use crate::language::states::States;
use crate::language::syntax::tree::{Filter, Summary};
use crate::{Precision, Result};

impl Checker<'_> {
    /// The states that a filter's summary is of.
    pub(super) fn filtered(
        &mut self,
        Filter { summary, states, .. }: &Filter,
        at: usize,
    ) -> Result<Vec<usize>> {
        let among = Vec::from_iter(
            (0..).zip(self.everywhere(states)?).filter_map(|(state, holds)| holds.then_some(state)),
        );
        match (summary, States::of(&self.chain.model)) {
            (Summary::Count | Summary::Sum | Summary::All | Summary::Any, _) => Ok(among),
            _ if among.is_empty() => Err(self.refusal(
                states.at,
                "no state passes this filter",
                "give a condition that some state meets",
            )),
            (Summary::Only, _) if among.len() > 1 => Err(self.refusal(
                at,
                &format!("{} states pass this filter", among.len()),
                "narrow it to one, or use min, max or first",
            )),
            // PRISM orders the states by their variables.
            (Summary::First, built) => Ok(Vec::from_iter(
                among.into_iter().min_by_key(|&state| built.map(|own| own.values(state))),
            )),
            _ => Ok(among),
        }
    }

    pub(super) fn summary(
        &mut self,
        filter: &Filter,
        at: usize,
        precision: Precision,
    ) -> Result<Quantity> {
        let among = self.filtered(filter, at)?;
        if filter.summary == Summary::Count {
            return Ok(Quantity::whole(
                self.truths(&filter.property, &among)?.into_iter().map(i64::from).sum(),
            ));
        }
        let numbers = self.numbers(&filter.property, &among, precision)?;
        match filter.summary {
            Summary::Min => self.reduced(numbers, Operator::Min, at),
            Summary::Max => self.reduced(numbers, Operator::Max, at),
            Summary::Mean => self.worked(
                self.reduced(numbers, Operator::Add, at)?
                    .then(Operator::Divide, Quantity::whole(among.len() as i64)),
                at,
            ),
            _ => self.reduced(numbers, Operator::Add, at),
        }
    }

    pub(super) fn reduced(
        &self,
        numbers: Vec<Quantity>,
        operator: Operator,
        at: usize,
    ) -> Result<Quantity> {
        let mut numbers = numbers.into_iter();
        let first = numbers.next().unwrap_or(Quantity::whole(0));
        self.worked(numbers.try_fold(first, |all, own| all.then(operator, own)), at)
    }
}
