//! The marginals of a reward's long-run mean.
//!
//! Let runs stop at the first state of each closed class, and let R and T be the reward and the time until then. A
//! class's mean g is that of a cycle through its first state, and h = R − g·T is the bias. In the class, a move's
//! advantage is r − g + h(to) − h(from), and y follows the long-run shares. Before it, only the class that a run ends in
//! matters, so the advantage is g(to) − g(from), and y follows the visits.

use dashu_ratio::RBig;

use super::derivatives::Marginals;
use super::objective::earned;
use crate::Result;
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::linear::measure::Measure;
use crate::analysis::linear::region::Region;
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::graph::components::Components;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::formula::never_positive;
use crate::solve::substitution::Entry;

pub(super) struct LongRunMean<'a> {
    pub(super) model: &'a Model,
    pub(super) measure: Measure<'a>,
}

impl LongRunMean<'_> {
    pub(super) fn marginals<A: Arithmetic>(
        &self,
        origins: Origins,
        arithmetic: &A,
    ) -> Result<Marginals<A::Value>> {
        let (Self { model, measure }, classes) = (self, self.model.classes());
        let (rows, first_of) = (&model.rows, |state| {
            classes.outcome_of(state).map(|class| classes.outcome(class)[0] as usize)
        });
        let is_inside = |state| first_of(state).is_some_and(|first| first != state);
        let (components, all) = (
            Components::new(rows, 0..rows.len(), is_inside),
            Vec::from_iter((0..rows.len()).filter(|&state| is_inside(state))),
        );
        let inside = Region::new(rows, &components, &vec![true; components.members.len()], &all);
        let before = Region::new(rows, &classes.components, &classes.transient(), origins.states);
        let onward = |state: usize, values: &[A::Value], mut sum: A::Value| {
            rows.row(state).for_each(|(to, weight)| sum.add(values[to].times(&weight.into())));
            sum
        };
        let unit = RBig::from_parts(1.into(), measure.scale().clone());
        let earning = |state| {
            arithmetic.times_fraction(
                &arithmetic.scalar(measure.mean(model, state).unwrap_or_default()),
                &unit,
            )
        };
        let duration = |state| arithmetic.scalar(model.duration_as(state));
        let (rewards, times) = (
            inside.solve(false, arithmetic, &earning)?,
            inside.solve(false, arithmetic, &duration)?,
        );
        // The reciprocal of each cycle's time and each state's mean, in the terms of the first state's row.
        let (mut per_cycle, mut means) =
            (vec![A::Value::default(); rows.len()], vec![A::Value::default(); rows.len()]);
        for class in (0..classes.outcomes.len()).map(|class| classes.outcome(class)) {
            let first = class[0] as usize;
            per_cycle[first] = arithmetic.integer(1).divided(
                &onward(first, &times, duration(first)).divisor().ok_or_else(never_positive)?,
            );
            let mean = onward(first, &rewards, earning(first)).product(&per_cycle[first]);
            class.iter().for_each(|&state| means[state as usize] = mean.clone());
        }
        let transient =
            before.solve(false, arithmetic, &|state| onward(state, &means, A::Value::default()))?;
        means.iter_mut().zip(transient).for_each(|(mean, own)| mean.add(own));

        let mut advantages = Vec::with_capacity(rows.entry_count());
        for (from, to) in (0..rows.len())
            .flat_map(|from| rows.columns(from).iter().map(move |&to| (from, to as usize)))
        {
            let mut advantage = A::Value::default();
            if first_of(from).is_some() && (model.has_rates() || rows.columns(from).len() > 1) {
                let mut time = arithmetic.integer(i32::from(!model.has_rates()));
                advantage = arithmetic.amount(&earned(model, measure, from, to));
                for (values, sum) in [(&rewards, &mut advantage), (&times, &mut time)]
                    .into_iter()
                    .filter(|_| from != to)
                {
                    sum.add(values[to].clone());
                    sum.subtract(&values[from]);
                }
                advantage.subtract(&time.product(&means[from]));
            } else if first_of(from).is_none() && classes.outcomes.len() > 1 && from != to {
                advantage = means[to].clone();
                advantage.subtract(&means[from]);
            }
            advantages.push(advantage);
        }

        let mut visits = before.visits(origins, arithmetic)?;
        let mut arrivals = Figures::default();
        for Entry { row, column, value } in &visits {
            let entering =
                rows.row(*row as usize).filter_map(|(to, weight)| Some((first_of(to)?, weight)));
            entering.for_each(|(first, weight)| {
                arrivals.push(*column as usize, first, value.times(&weight.into()))
            });
        }
        for subject in 0..origins.subject_count() {
            for (state, share) in origins.distribution(subject).iter() {
                first_of(*state as usize)
                    .into_iter()
                    .for_each(|first| arrivals.push(subject, first, arithmetic.fraction(share)));
            }
        }
        let from_first = |state| {
            first_of(state).map_or_else(A::Value::default, |first| {
                per_cycle[first].times(&rows.weight_as(first, state))
            })
        };
        let shares = inside.solve(true, arithmetic, &from_first)?;
        for (subject, first, chance) in arrivals.added_up().iter() {
            for &row in classes.outcome(classes.outcome_of(first).unwrap_or_default()) {
                let share =
                    if row as usize == first { &per_cycle[first] } else { &shares[row as usize] };
                visits.push(Entry { row, column: subject as u32, value: share.product(chance) });
            }
        }
        let values = (0..origins.subject_count())
            .map(|subject| origins.mean(subject, &means, arithmetic))
            .collect();
        Ok(Marginals { values, visits, advantages })
    }
}
