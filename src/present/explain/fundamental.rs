//! An absorbing chain by its matrices: the canonical form, N = (I − Q)⁻¹, t and B.

use super::document::{Element, Grid, Matrix};
use super::elimination::{Equations, product};
use super::ends::{Ends, example_start};
use super::working::{Working, say};
use crate::gauss_jordan::identity;
use crate::{Formula, StateId};

/// The canonical form's rows, its endings and R.
struct Form {
    transient: Vec<StateId>,
    outcomes: Vec<StateId>,
    r: Matrix,
}

impl Form {
    fn of(working: &Working) -> Self {
        let (chain, transient) = (working.chain, Vec::from_iter(working.chain.transient()));
        let outcomes: Vec<_> = chain.outcomes().map(|class| class.first()).collect();
        let chance = |from: StateId, outcome: StateId| -> Formula {
            let entering =
                working.moves(from).filter(|(to, _)| chain.class_of(*to).first() == outcome);
            entering.map(|(_, chance)| chance).sum()
        };
        let row = |&from: &StateId| outcomes.iter().map(|&outcome| chance(from, outcome)).collect();
        Self { r: transient.iter().map(row).collect(), transient, outcomes }
    }
}

/// It gives `None` if the fractions are too long to follow.
pub(super) fn work(working: &mut Working) -> Option<Ends> {
    let form = &Form::of(working);
    reorder(working, form);
    split(working, form);
    let fundamental = invert(working, form)?;
    let stays = form.transient.iter().map(|&state| vec![working.stay(state)]).collect();
    let (times, endings) = (product(&fundamental, &stays), product(&fundamental, &form.r));
    let mut ends = Ends::at_the_endings(working.chain);
    for (row, state) in form.transient.iter().enumerate() {
        ends.rows[state.position()] = [&times[row][..], &endings[row]].concat();
    }
    read_visits(working, form, fundamental);
    read_times(working, form, &ends);
    read_endings(working, form, &ends);
    Some(ends)
}

fn reorder(working: &mut Working, form: &Form) {
    say!(
        working,
        "Listing the transient states first gives the canonical form. It is the same chain."
    );
    let chain = working.chain;
    let order: Vec<_> =
        chain.transient().chain(chain.outcomes().flat_map(|class| class.states())).collect();
    working.parts.push(Element::Grid(Grid {
        rows: working.names(&order),
        columns: working.names(&order),
        entries: working.transitions(&order),
        divider: Some(form.transient.len()),
    }));
}

fn split(working: &mut Working, form: &Form) {
    let transient = &form.transient;
    working.heading("Take out Q and R");
    say!(working, "Q is the top left block: the moves from one transient state to another.");
    working.grid(transient, transient, working.transitions(transient));
    say!(working, "R is the top right block: the moves from a transient state into an ending.");
    working.grid(transient, &form.outcomes, form.r.clone());
    working.heading("Form I − Q");
    say!(
        working,
        "The mean visits are I + Q + Q² + …, since the k-th power of Q says where the chain is after k ",
        working.by_clock("steps", "jumps"),
        ". That series sums to (I − Q)⁻¹, so first subtract Q from the identity I."
    );
    working.grid(transient, transient, working.identity_minus_q(transient));
}

fn invert(working: &mut Working, form: &Form) -> Option<Matrix> {
    let (left, right) = (working.identity_minus_q(&form.transient), identity(form.transient.len()));
    let equations = Equations { left, right, headings: Vec::new() };
    let inverse = equations.solution()?;
    working.heading("Invert it by Gauss-Jordan elimination");
    say!(
        working,
        "Write I − Q on the left and I on the right. Row operations that turn the left half into I \
         turn the right half into the inverse."
    );
    equations.show_elimination(working);
    say!(working, "The left half is I, so the right half is the inverse.");
    Some(inverse)
}

fn read_visits(working: &mut Working, form: &Form, fundamental: Matrix) {
    let (transient, start) = (&form.transient, example_start(working.chain));
    let row = transient.partition_point(|&state| state < start);
    let own_visits = fundamental[row][row].clone();
    working.heading("Visits: N = (I − Q)⁻¹");
    working.grid(transient, transient, fundamental);
    say!(
        working,
        "Each entry is the mean number of visits to the column's state, starting from the row's. From ",
        working.name(start),
        ", the mean number of visits to ",
        working.name(start),
        " itself is ",
        &own_visits,
        ", counting the first."
    );
}

fn read_times(working: &mut Working, form: &Form, ends: &Ends) {
    let start = example_start(working.chain);
    let times: Vec<_> = form.transient.iter().map(|&state| ends.of(state)[0].clone()).collect();
    working.heading(working.by_clock("Steps: t = N·1", "Time: t = N·h"));
    working.column(&form.transient, working.by_clock("steps", "time"), &times);
    let reason = working.by_clock(
        "Each visit takes one step, so a row of N sums to the mean number of steps before an ending.",
        "Each visit lasts its state's mean stay h, so visits times stays give the mean time before an ending.",
    );
    say!(working, reason, " From ", working.name(start), " it is ", &ends.of(start)[0], ".");
}

fn read_endings(working: &mut Working, form: &Form, ends: &Ends) {
    let start = example_start(working.chain);
    let chances = form.transient.iter().map(|&state| ends.of(state)[1..].to_vec()).collect();
    working.heading("Endings: B = N·R");
    working.grid(&form.transient, &form.outcomes, chances);
    let (ending, chance) = ends.likeliest(start);
    say!(
        working,
        "Each visit is one more chance to leave, so visits times exits give the chance of each ending. From ",
        working.name(start),
        " the chain ends in ",
        working.name(ending),
        " with probability ",
        chance,
        "."
    );
}
