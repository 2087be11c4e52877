//! From an exact chain to a sampler: its start, its length and where its runs end.

use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::{RBig, Relaxed};

use super::bridge::{Arrival, Bridge, Recomputed};
use super::choices::Choices;
use super::ending::{Traps, check_mean_length};
use super::jumps::jump_chain;
use super::sampler::{Moves, Sampler};
use super::start::{extended, plain_start, positions};
use crate::analysis::evaluation::precision::evaluate;
use crate::analysis::linear::reachability::Reachability;
use crate::analysis::reach::calculation::Reaching;
use crate::analysis::starts::Origins;
use crate::chain::model::Model;
use crate::chain::timeline::{Outlook, Timeline};
use crate::message::quoting::{list, list_of};
use crate::number::extended::{ExtendedFloat, shares};
use crate::{Chain, Error, Named, Precision, Remedy, Result, State, StateId, StateType, Weight};

/// See [`Chain::sampler`].
#[derive(Debug)]
#[must_use = "finish the sampler with `from`, `from_distribution` or `from_start`"]
pub struct SamplerBuilder<'a, S: StateType = Named> {
    chain: &'a Chain<S>,
    length: Option<u64>,
    ends: Option<Result<Vec<bool>>>,
    arrival: Arrival,
    seeded: Option<(u32, u64)>,
}

impl<S: StateType> Chain<S> {
    /// Starts to build a [`Sampler`], which draws random runs. Without a length, a run stops at an
    /// absorbing state. With rates, a run lists the states that are visited, without their times or
    /// loops.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([("Cave", "Boss", 1), ("Cave", "Dead", 999)])?;
    /// let sampler = chain.sampler().end_in(["Boss"]).from("Cave")?;
    /// let mut generator = absorb::generate::Mulberry32::new(1);
    /// let run: Vec<_> = sampler.run(&mut generator).map(|state| chain.name(state)).collect();
    /// assert_eq!(run, ["Cave", "Boss"]);
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// Drawing cannot fail, but the builder's `from` methods can:
    ///
    /// - [`Error::UnknownState`] if the chain has no such start or end.
    /// - [`Error::NeedsLength`] if runs without a length might not end, or would average over 100
    ///   million steps.
    /// - [`Error::ImpossibleEnd`] or [`Error::Unsuitable`] if no run can end as it was asked to.
    /// - [`Error::TooLarge`] if runs with both a length and an end would need over 512 MiB, or if
    ///   their length times the number of moves is over 2·10¹⁰.
    ///
    /// # Cost
    /// Building makes a table of the moves, and then each step takes constant time on average. An
    /// end without a length adds one [solve](crate::analysis#cost) in decimals. An end with a
    /// length adds a pass over the moves for each step of that length.
    pub fn sampler(&self) -> SamplerBuilder<'_, S> {
        SamplerBuilder {
            chain: self,
            length: None,
            ends: None,
            arrival: Arrival::Any,
            seeded: None,
        }
    }
}

impl<S: StateType> SamplerBuilder<'_, S> {
    /// Gives every run exactly this many states. An absorbing state repeats.
    pub fn length(self, states: u64) -> Self {
        Self { length: Some(states), ..self }
    }

    /// Lets runs go on for as long as they are read.
    pub fn endless(self) -> Self {
        self.length(u64::MAX)
    }

    /// Draws only runs that end in one of these states or labels, each as likely as it is among
    /// such runs. Without a length, a run stops when it first gets there.
    pub fn end_in(self, states: impl IntoIterator<Item = impl State<S>>) -> Self {
        Self { ends: Some(self.chain.mark(states)), ..self }
    }

    /// [`Self::end_in`] for the states that pass a test.
    pub fn end_where(self, test: impl FnMut(&S::Value) -> bool) -> Self {
        Self { ends: Some(Ok(self.chain.states().map(test).collect())), ..self }
    }

    /// With a length, draws only runs whose last state is the first that is an end, so none is padded.
    /// The ends are those of [`Self::end_in`], or else the absorbing states.
    ///
    /// ```
    /// let chain = absorb::Chain::from_edges([("la", "la", 1), ("la", "end", 99)])?;
    /// let sampler = chain.sampler().length(4).first_arrival().from("la")?;
    /// let mut generator = absorb::generate::Mulberry32::new(1);
    /// let run: Vec<_> = sampler.run(&mut generator).map(|state| chain.name(state)).collect();
    /// assert_eq!(run, ["la", "la", "la", "end"]);
    /// # Ok::<(), absorb::Error>(())
    /// ```
    pub fn first_arrival(self) -> Self {
        Self { arrival: Arrival::First, ..self }
    }

    /// Says that just so many runs will be drawn, from a [`Mulberry32`](super::Mulberry32) at this
    /// seed. Without a length, it is then those runs that must end, and not every possible one.
    pub fn seeded(self, seed: u32, runs: u64) -> Self {
        Self { seeded: Some((seed, runs)), ..self }
    }

    /// The sampler whose runs start at one state.
    pub fn from(&self, start: impl State<S>) -> Result<Sampler> {
        self.from_distribution([(start, 1)])
    }

    /// The sampler whose start is drawn by counts, or by probabilities that sum to 1.
    pub fn from_distribution(
        &self,
        weights: impl IntoIterator<Item = (impl State<S>, impl Weight)>,
    ) -> Result<Sampler> {
        self.build(&self.chain.distribution(weights)?)
    }

    /// The sampler that uses the chain's own start.
    pub fn from_start(&self) -> Result<Sampler> {
        self.build(self.chain.model.own_start()?)
    }

    fn states(&self) -> usize {
        self.chain.model.original().len()
    }

    /// For a chain that changes with time.
    fn on_timeline(&self, start: &[(u32, RBig)]) -> Result<Sampler> {
        let own = &self.chain.model;
        let ends = match self.ends.clone().transpose()? {
            None if self.arrival == Arrival::First => Some(absorbing_ends(own)?),
            ends => ends,
        };
        let stops = ends
            .clone()
            .filter(|_| self.length.is_none() || self.arrival == Arrival::First)
            .unwrap_or_default();
        let outlook = Outlook {
            horizon: self.length.map(|length| length.saturating_sub(1)),
            stops,
            ..Outlook::default()
        };
        let chain = &Chain::from_model(Arc::unwrap_or_clone(
            Timeline::new(own, &positions(start), &outlook)?.model,
        ));
        // A state that is absorbing only from some step on ends no run.
        let ends = ends.or_else(|| self.length.is_none().then(|| absorbing(own)));
        let ends = ends.map(|ends| Ok(ends.repeat(chain.state_count() / own.len())));
        let builder = SamplerBuilder {
            chain,
            ends,
            length: self.length,
            arrival: self.arrival,
            seeded: self.seeded,
        };
        match &builder.ends {
            Some(Ok(stops)) if self.ends.is_none() && self.length.is_none() => {
                builder.until_absorbed(&chain.model, start, stops)
            }
            _ => builder.build(start),
        }
    }

    fn build(&self, start: &[(u32, RBig)]) -> Result<Sampler> {
        if self.chain.model.steps.is_some() {
            return self.on_timeline(start);
        }
        let own = &*self.chain.model;
        let jumps = own.has_rates().then(|| jump_chain(own)).transpose()?;
        let model = jumps.as_ref().unwrap_or(own);
        match (self.ends.clone().transpose()?, self.length) {
            (None, Some(length)) if self.arrival == Arrival::First => {
                self.bridged(model, start, &absorbing_ends(model)?, length)
            }
            (None, Some(length)) => {
                let moves = Moves::Free(plain_choices(model));
                Ok(Sampler { start: plain_start(start), moves, length, states: self.states() })
            }
            (None, None) => self.until_absorbed(model, start, &absorbing(model)),
            (Some(ends), None) => self.until_arrived(model, start, &ends),
            (Some(ends), Some(length)) => self.bridged(model, start, &ends, length),
        }
    }

    fn bridged(
        &self,
        model: &Model,
        start: &[(u32, RBig)],
        ends: &[bool],
        length: u64,
    ) -> Result<Sampler> {
        let bridge = Bridge::new(model, ends, length.max(1), self.arrival)?;
        let mut recomputed = Recomputed::default();
        let chances = bridge.chances(length.saturating_sub(1), &mut recomputed);
        let start = self.steered_start(start, ends, chances)?;
        Ok(Sampler { start, moves: Moves::Bridge(bridge), length, states: self.states() })
    }

    fn impossible(&self, ends: &[bool]) -> Error {
        let ends = (0..self.states()).filter(|&state| ends[state]);
        let ends: Vec<String> = ends.map(|state| self.chain.name_at(state).into()).collect();
        match (self.arrival, self.length) {
            (Arrival::First, Some(length)) => Error::unsuitable(
                format!(
                    "no run from this start first arrives in {} at a length of {length}",
                    list(&ends)
                ),
                Remedy::edit("choose another end or length"),
            ),
            (_, length) => Error::ImpossibleEnd { ends, length },
        }
    }

    /// The start of the runs that arrive, given each state's chance of doing so.
    fn steered_start(
        &self,
        start: &[(u32, RBig)],
        ends: &[bool],
        chances: &[ExtendedFloat],
    ) -> Result<Choices> {
        if self.length == Some(0) || start.iter().all(|(s, _)| chances[*s as usize].is_zero()) {
            return Err(self.impossible(ends));
        }
        let mut first = Choices::default();
        first.push(shares(start.iter().map(|(state, share)| {
            (*state as usize, extended(share).times(chances[*state as usize]))
        })));
        Ok(first)
    }

    fn until_arrived(
        &self,
        model: &Model,
        start: &[(u32, RBig)],
        ends: &[bool],
    ) -> Result<Sampler> {
        let reachability = Reachability::new(&model.rows, &positions(start), ends, |_| false);
        let chances = reach_chances(model, &reachability)?;
        let first = self.steered_start(start, ends, &chances)?;
        let mut choices = Choices::default();
        for state in 0..model.len() {
            let row: Vec<_> = model.rows.row(state).collect();
            let weights = row.iter().map(|(to, weight)| {
                (*to, ExtendedFloat::ratio(weight, &UBig::ONE).times(chances[*to]))
            });
            // No run leaves a state whose chance is zero, so its row is a mere placeholder.
            choices.push(shares(weights));
        }
        self.stopping(model, start, &reachability, first, choices)
    }

    fn until_absorbed(
        &self,
        model: &Model,
        start: &[(u32, RBig)],
        stops: &[bool],
    ) -> Result<Sampler> {
        let reachability = Reachability::new(&model.rows, &positions(start), stops, |_| false);
        if let Some(stuck) = reachability.reached().find(|&state| !reachability.is_possible(state))
        {
            let class = self.chain.class_of(StateId::new(stuck));
            let names = list_of(class.states().map(|state| self.chain.name(state)));
            return Err(Error::NeedsLength {
                reason: format!("a run could go on for ever among {names}"),
            });
        }
        self.stopping(model, start, &reachability, plain_start(start), plain_choices(model))
    }

    /// The sampler whose runs stop at the target of `reachability`, if they do so in good time.
    fn stopping(
        &self,
        model: &Model,
        start: &[(u32, RBig)],
        reachability: &Reachability,
        first: Choices,
        choices: Choices,
    ) -> Result<Sampler> {
        let traps = Traps::new(&first, &choices, reachability.target)?;
        let moves = Moves::Stopping(choices, reachability.target.into());
        let sampler = Sampler { start: first, moves, length: u64::MAX, states: self.states() };
        check_mean_length(&sampler, model, reachability, start)?;
        traps.check(&sampler, self.seeded, |state| self.chain.name_at(state).into())?;
        Ok(sampler)
    }
}

fn absorbing(model: &Model) -> Vec<bool> {
    (0..model.len()).map(|state| model.is_absorbing(state)).collect()
}

fn absorbing_ends(model: &Model) -> Result<Vec<bool>> {
    let ends = absorbing(model);
    if !ends.contains(&true) {
        let remedy = Remedy::edit("name the states that runs should end in");
        return Err(Error::unsuitable("the chain has no absorbing state to arrive in", remedy));
    }
    Ok(ends)
}

fn plain_choices(model: &Model) -> Choices {
    let (rows, mut choices) = (&model.rows, Choices::default());
    for state in 0..rows.len() {
        let total = rows.total(state);
        let moves = rows.row(state).map(|(to, weight)| (to, nearest_float(weight, &total)));
        choices.push(moves.chain(total.is_zero().then_some((state, 1.0))));
    }
    choices
}

/// The same float that a program gets from the literal `0.6` or from `3 / 5`.
fn nearest_float(top: UBig, bottom: &UBig) -> f64 {
    match (u64::try_from(&top), u64::try_from(bottom)) {
        (Ok(top), Ok(bottom)) if bottom < 1 << 53 => top as f64 / bottom as f64,
        _ => Relaxed::from_parts(top.into(), bottom.clone()).to_f64().value(),
    }
}

/// Each state's chance of reaching the target. A draw has 32 bits, so 15 digits steer it as the
/// fraction would.
fn reach_chances(model: &Model, reachability: &Reachability) -> Result<Vec<ExtendedFloat>> {
    let certain = |state| {
        if reachability.is_certain(state) { ExtendedFloat::ONE } else { ExtendedFloat::ZERO }
    };
    let mut chances: Vec<_> = (0..model.len()).map(certain).collect();
    let starts: &Vec<_> =
        &reachability.reached().filter(|&state| !reachability.is_certain(state)).collect();
    let reaching = Reaching::new(model, reachability, Origins::each(starts));
    for (start, _, chance) in
        evaluate(model, &reaching, Precision::ExactIfCheap(15), true)?.figures.iter()
    {
        chances[starts[start]] = chance.to_extended();
    }
    Ok(chances)
}
