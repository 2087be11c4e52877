//! How every lesson opens: from the weights to P, and which states are transient.

use num_traits::Zero;

use super::document::{Matrix, joined, spans};
use super::working::{Working, dense, say};
use crate::{Formula, StateId};

pub(super) fn weights(working: &mut Working) {
    let all: Vec<_> = working.chain.ids().collect();
    if working.has_rates() {
        return rates(working, &all);
    }
    if working.chain.model.has_counts() {
        working.heading("From counts to probabilities");
        let columns = if working.has_room_for_matrices() {
            ", and each column the moves into one"
        } else {
            ""
        };
        say!(working, "Each row counts the moves out of one state", columns, ".");
        let counts = all.iter().map(|&from| dense(&all, working.given_weights(from))).collect();
        matrix_or_list(working, &all, counts);
        say!(
            working,
            "Dividing each row by its sum gives P, the chance of each move. A row of zeros means staying for ever."
        );
    } else {
        working.heading("The probabilities");
        let columns = if working.has_room_for_matrices() {
            ", from the row's state to the column's"
        } else {
            ""
        };
        say!(working, "P holds the chance of each move", columns, ". Each row sums to 1.");
    }
    matrix_or_list(working, &all, working.transitions(&all));
}

fn rates(working: &mut Working, all: &[StateId]) {
    working.heading("The rates");
    say!(
        working,
        "Time is continuous. Each row holds the rates of the moves out of one state. A move from a \
         state to itself changes nothing, and is left out."
    );
    matrix_or_list(working, all, working.weights(all));
    let transient: Vec<_> = working.chain.transient().collect();
    if transient.is_empty() {
        return;
    }
    working.heading("From rates to jumps");
    say!(working, "The mean time h of one stay in a state is 1 divided by the sum of its row.");
    let stays: Vec<_> = transient.iter().map(|&state| working.stay(state)).collect();
    working.column(&transient, "mean stay", &stays);
    say!(
        working,
        "Dividing each row by its sum gives P, the chance of where the next jump leads. A row of \
         zeros means staying for ever."
    );
    matrix_or_list(working, all, working.transitions(all));
}

/// A matrix of the whole chain or, if that would be too wide, the entries of each row that are not 0.
fn matrix_or_list(working: &mut Working, all: &[StateId], entries: Matrix) {
    if working.has_room_for_matrices() {
        return working.grid(all, all, entries);
    }
    let line = |(&from, row): (&StateId, &Vec<Formula>)| {
        let moves = all.iter().zip(row).filter(|(_, weight)| !weight.is_zero());
        let moves =
            joined(moves.map(|(&to, weight)| spans![weight, " to ", working.name(to)]), ", ");
        let moves = if moves.is_empty() { spans!["no moves"] } else { moves };
        [spans!["From ", working.name(from), ": "], moves].concat()
    };
    working.lines(all.iter().zip(&entries).map(line).collect());
}

pub(super) fn classes(working: &mut Working) {
    let chain = working.chain;
    let has_transient = chain.transient().next().is_some();
    working.heading(match has_transient && working.has_room_for_matrices() {
        true => "Put the endings last",
        false => "Sort the states",
    });
    let (absorbing, cycles): (Vec<_>, Vec<_>) =
        chain.outcomes().partition(|class| class.states().len() == 1);
    working.list(
        "An absorbing state is never left once it is entered. Absorbing here: ",
        absorbing.iter().map(|class| class.first()),
        ".",
    );
    let after = match has_transient {
        true => " only lead to each other. They count as one ending, named after the first.",
        false => " all lead to each other, and to no other state.",
    };
    cycles.iter().for_each(|cycle| working.list("The states ", cycle.states(), after));
    working.list(
        "A transient state is left for good sooner or later. Transient here: ",
        chain.transient(),
        ".",
    );
    match (has_transient, cycles.is_empty()) {
        (true, _) => {}
        (false, true) => {
            say!(working, "No run ever leaves its start, so there is nothing to work out.")
        }
        (false, false) => say!(
            working,
            "No state is transient, so there is no ending to wait for. What remains to ask about is the long-run share of each state."
        ),
    }
}
