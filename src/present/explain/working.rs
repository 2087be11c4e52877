//! A lesson while it is written: its chain, and the parts so far.

use num_traits::{One, Zero};

use super::document::{Element, Grid, Matrix, Span, joined};
use crate::gauss_jordan::identity;
use crate::generate::jump_chain;
use crate::{Chain, Formula, Result, StateId};

/// Past either of these, a matrix of the whole chain is too wide for a page.
const MAX_MATRIX_STATES: usize = 16;
const MAX_MATRIX_TRANSIENT: usize = 10;

/// About 40 digits above and below the line.
const MAX_BITS: u64 = 266;

/// Adds a sentence of words, names and numbers.
macro_rules! say {
    ($working:expr, $($span:expr),* $(,)?) => {{
        let spans = $crate::present::explain::document::spans![$($span),*];
        $working.sentence(spans)
    }};
}
pub(super) use say;

pub(super) struct Working<'a> {
    pub chain: &'a Chain,
    /// The chain whose matrix is P: the same one or, with rates, its jump chain.
    jumps: Chain,
    pub parts: Vec<Element>,
}

/// About two lines of text.
const MAX_FORMULA_WORDS: usize = 24;

pub(super) fn are_readable(entries: &Matrix) -> bool {
    entries.iter().flatten().all(|entry| match entry.as_fraction() {
        Some(number) => number.numer().bits() + number.denom().bits() <= MAX_BITS,
        None => entry.flaw().is_none() && entry.words() <= MAX_FORMULA_WORDS,
    })
}

impl<'a> Working<'a> {
    pub fn new(chain: &'a Chain) -> Result<Self> {
        let jumps = match chain.model.has_rates() {
            true => Chain::from_model(jump_chain(&chain.model)?),
            false => chain.clone(),
        };
        Ok(Self { chain, jumps, parts: Vec::new() })
    }

    pub fn has_rates(&self) -> bool {
        self.chain.model.has_rates()
    }

    pub fn has_room_for_matrices(&self) -> bool {
        self.chain.state_count() <= MAX_MATRIX_STATES
            && self.chain.transient().count() <= MAX_MATRIX_TRANSIENT
    }

    /// The words for a chain in steps, or those for one in continuous time.
    pub fn by_clock(&self, steps: &'static str, time: &'static str) -> &'static str {
        if self.has_rates() { time } else { steps }
    }

    /// How long one visit to a transient state takes on average.
    pub fn stay(&self, state: StateId) -> Formula {
        let (model, state) = (&self.chain.model, state.position());
        match self.has_rates() {
            true => model.duration_as::<Formula>(state) / model.rows.leaving_as::<Formula>(state),
            false => Formula::one(),
        }
    }

    /// A state's row of P.
    pub fn moves(
        &self,
        state: StateId,
    ) -> impl ExactSizeIterator<Item = (StateId, Formula)> + use<'_> {
        self.jumps.model.chances(state.position()).map(|(to, chance)| (StateId::new(to), chance))
    }

    pub fn given_weights(
        &self,
        state: StateId,
    ) -> impl Iterator<Item = (StateId, Formula)> + use<'a> {
        self.chain
            .model
            .given_weights(state.position())
            .map(|(to, weight)| (StateId::new(to), weight))
    }

    /// P among some states, in their order. A row of zeros stays where it is.
    pub fn transitions(&self, order: &[StateId]) -> Matrix {
        let row = |&from: &StateId| match self.moves(from).len() {
            0 => dense(order, [(from, Formula::one())]),
            _ => dense(order, self.moves(from)),
        };
        order.iter().map(row).collect()
    }

    /// I − Q for the moves among some states.
    pub fn identity_minus_q(&self, states: &[StateId]) -> Matrix {
        let rows = identity::<Formula>(states.len()).into_iter().zip(self.transitions(states));
        rows.map(|(unit, q)| unit.into_iter().zip(q).map(|(i, q)| i - q).collect()).collect()
    }

    /// [`Self::transitions`] or, in continuous time, the rates without their loops.
    pub fn weights(&self, order: &[StateId]) -> Matrix {
        if !self.has_rates() {
            return self.transitions(order);
        }
        let row =
            |&from: &StateId| dense(order, self.given_weights(from).filter(|(to, _)| *to != from));
        order.iter().map(row).collect()
    }

    pub fn name(&self, state: StateId) -> Span {
        Span::Name(self.chain.name(state).into())
    }

    pub fn names(&self, states: &[StateId]) -> Vec<String> {
        states.iter().map(|&state| self.chain.name(state).into()).collect()
    }

    pub fn heading(&mut self, words: &'static str) {
        self.parts.push(Element::Heading(words));
    }

    pub fn sentence(&mut self, spans: Vec<Span>) {
        self.parts.push(Element::Sentence(spans));
    }

    /// A sentence around some states' names, if there are any.
    pub fn list(&mut self, before: &str, states: impl Iterator<Item = StateId>, after: &str) {
        let names = joined(states.map(|state| vec![self.name(state)]), ", ");
        if !names.is_empty() {
            self.sentence([vec![before.into()], names, vec![after.into()]].concat());
        }
    }

    pub fn lines(&mut self, lines: Vec<Vec<Span>>) {
        if !lines.is_empty() {
            self.parts.push(Element::Lines(lines));
        }
    }

    /// A matrix whose rows and columns are states.
    pub fn grid(&mut self, rows: &[StateId], columns: &[StateId], entries: Matrix) {
        self.table(rows, self.names(columns), entries);
    }

    /// A matrix whose rows are states.
    pub fn table(&mut self, rows: &[StateId], columns: Vec<String>, entries: Matrix) {
        self.parts.push(Element::Grid(Grid {
            rows: self.names(rows),
            columns,
            entries,
            divider: None,
        }));
    }

    /// One number for each of some states.
    pub fn column(&mut self, rows: &[StateId], heading: &str, entries: &[Formula]) {
        let entries = entries.iter().map(|entry| vec![entry.clone()]).collect();
        self.table(rows, vec![heading.into()], entries);
    }
}

/// The weights of the states in `order`, with zeros for those that have none.
pub(super) fn dense(
    order: &[StateId],
    weights: impl IntoIterator<Item = (StateId, Formula)>,
) -> Vec<Formula> {
    let mut row = vec![Formula::zero(); order.len()];
    for (state, weight) in weights {
        if let Some(place) = order.iter().position(|&listed| listed == state) {
            row[place] = weight;
        }
    }
    row
}
