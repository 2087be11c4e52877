//! What both ways of working an absorbing chain arrive at: each state's mean time and endings.

use num_traits::{One, Zero};

use super::document::{Element, Grid, Matrix};
use super::elimination::product;
use super::working::{Working, dense, say};
use crate::{Chain, Formula, StateId};

/// A row for each state: its mean steps or time, and then its chance of each ending.
pub(super) struct Ends {
    pub rows: Matrix,
    /// Each ending's first state.
    pub endings: Vec<StateId>,
}

impl Ends {
    /// What is known before any work. A run that is in an ending stays there, and takes no time. The
    /// transient states' rows are 0 until they are found.
    pub fn at_the_endings(chain: &Chain) -> Self {
        let endings: Vec<_> = chain.outcomes().map(|class| class.first()).collect();
        let row = |state: StateId| {
            let own = dense(&endings, [(chain.class_of(state).first(), Formula::one())]);
            [vec![Formula::zero()], own].concat()
        };
        Self { rows: chain.ids().map(row).collect(), endings }
    }

    pub fn of(&self, state: StateId) -> &[Formula] {
        &self.rows[state.position()]
    }

    pub fn headings(&self, working: &Working) -> Vec<String> {
        [vec![working.by_clock("steps", "time").into()], working.names(&self.endings)].concat()
    }

    /// The likeliest ending from a state, or the first whose chance is a formula, with its chance.
    pub fn likeliest(&self, state: StateId) -> (StateId, &Formula) {
        let chances = self.endings.iter().copied().zip(&self.of(state)[1..]);
        chances
            .rev()
            .max_by_key(|(_, chance)| (chance.constant().is_none(), chance.constant()))
            .expect("a finite chain has a closed class")
    }
}

/// The transient state whose answers are read out as an example.
pub(super) fn example_start(chain: &Chain) -> StateId {
    let own = chain.start().into_iter().map(|(state, _)| state);
    let mut candidates =
        own.filter(|&state| !chain.class_of(state).is_closed()).chain(chain.transient());
    candidates.next().unwrap_or(StateId::new(0))
}

/// If the chain's own start is random, weighs the answers by it.
pub(super) fn mix_start(working: &mut Working, ends: &Ends) {
    let (starts, chances): (Vec<_>, Vec<_>) = working
        .chain
        .start()
        .into_iter()
        .map(|(state, share)| (state, Formula::from(share)))
        .unzip();
    if starts.len() < 2 {
        return;
    }
    working.heading("From the random start");
    say!(working, "Weigh each start's answers by its chance, and add them up.");
    let mut rows: Matrix = starts.iter().map(|&start| ends.of(start).to_vec()).collect();
    rows.extend(product(&vec![chances.clone()], &rows));
    let chances = chances.into_iter().chain([Formula::one()]);
    working.parts.push(Element::Grid(Grid {
        rows: [working.names(&starts), vec!["overall".into()]].concat(),
        columns: [vec!["chance".into()], ends.headings(working)].concat(),
        entries: chances.zip(rows).map(|(chance, row)| [vec![chance], row].concat()).collect(),
        divider: Some(1),
    }));
}
