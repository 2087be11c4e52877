//! Jobs that are large enough to be shared between threads give what one thread gives.

use std::fmt::Write;

use absorb::{BigRational, Chain, Precision};

use crate::support::number;

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// What one thread gives, which three must give too.
fn alike_on_threads(job: impl Fn() -> String + Send + Sync) -> String {
    let alone = on_threads(1, &job);
    assert!(on_threads(3, &job) == alone, "{alone:.300}");
    alone
}

/// From state 0, with a reward of both signs. The last two states are the outcomes.
fn chain(states: usize, moves: impl Fn(usize) -> Vec<(usize, usize)>) -> Chain {
    let name = |state: usize| state.min(states + 1).to_string();
    let row =
        |from| moves(from).into_iter().map(move |(to, weight)| (name(from), name(to), weight));
    let chain = Chain::from_edges((0..states).flat_map(row)).unwrap();
    let amount =
        |state: usize| (name(state), number(if state.is_multiple_of(2) { "2/3" } else { "-1" }));
    chain.with_state_reward("r", (0..states).step_by(501).map(amount)).unwrap()
}

/// Rings of so many states, each with a trap and a way on to the next.
fn rings(count: usize, size: usize) -> Chain {
    let states = count * size;
    chain(states, |state| {
        let (first, place) = (state / size * size, state % size);
        let onward = if first + size < states { first + size + state % 3 } else { states + 1 };
        let mut moves = vec![(first + (place + 1) % size, 1 + state % 7), (first + place / 2, 2)];
        moves.extend((place == 3).then_some((onward, 5)));
        moves.extend((place == 5).then_some((states, 1)));
        moves
    })
}

#[test]
fn a_solve_from_both_ends_meets_at_the_same_answer() {
    let (side, states) = (110, 110 * 110);
    let lattice = chain(states, |state| {
        let right = if (state + 1).is_multiple_of(side) { states } else { state + 1 };
        vec![(right, 1), (state + side, 1 + 2 * usize::from(state.is_multiple_of(7)))]
    });
    // Nearly every state stands where the two threads meet.
    let fan = chain(states, |state| match state {
        0 => (1..states / 2).map(|to| (to, 1 + to % 3)).collect(),
        _ if state < states / 2 => vec![(state + states / 2, 1)],
        _ => vec![(states, 1 + state % 4), (states + 1, 1)],
    });
    for chain in [lattice, fan, rings(150, 20)] {
        for precision in [Precision::Exact, Precision::Digits(15)] {
            let question = || chain.absorption().reward("r").precision(precision);
            alike_on_threads(|| format!("{:?}", question().from("0").unwrap()));
        }
    }
}

#[test]
fn threads_share_the_columns_of_a_solve_from_every_state() {
    let chain = rings(100, 24);
    let all = on_threads(3, || chain.absorption().reward("r").all().unwrap());
    assert!(all == on_threads(1, || chain.absorption().reward("r").all().unwrap()));
    // The first blocks have long fractions and whole numbers on their right-hand sides.
    let (first, forward) = (&all[0], on_threads(1, || chain.absorption().reward("r").from("0")));
    assert!(first.steps().denom().bits() > 2000);
    assert_eq!(format!("{first:?}"), format!("{:?}", forward.unwrap()));
    let sum: BigRational = all[2399].probabilities().iter().map(|(_, chance)| chance).sum();
    assert_eq!(sum, number("1"));
}

#[test]
fn a_drn_file_in_parts_reads_as_a_whole() {
    let states = 14_000;
    let mut file = format!("@type: DTMC\n@reward_models\ncost\n@nr_states\n{states}\n@model\n");
    for state in 0..states {
        let (next, label) = ((state + 1) % states, if state % 999 == 0 { " mark" } else { "" });
        let (half, cost) = (if state % 2 == 0 { "1/2" } else { "0.5" }, state % 3);
        let moves = format!("\t\t{next} : {half}\n\t\t{state} : 1/2");
        writeln!(file, "state {state} [{cost}]{label}\n\taction 0 [{}]\n{moves}", state % 2)
            .unwrap();
    }
    let read = |file: &str| {
        alike_on_threads(|| match file.parse::<Chain>() {
            Ok(chain) => serde_json::to_string(&chain).unwrap(),
            Err(error) => error.to_string(),
        })
    };
    let whole = read(&file);
    assert!(file.len() > 600_000 && whole.contains("13986"));
    assert_eq!(read(&file.replace("\t\t13000 : 1/2", "\t\t13000 : 1-1/2")), whole);
    for (right, wrong, message) in [
        ("\t\t13000 : 1/2", "\t\t13000 : 1/3", "5/6"),
        ("\t\t13000 : 1/2", "\t\t13000 : p", "'p'"),
        ("\t\t13000 : 1/2", "\t\t13000 : -1/2", "negative"),
        ("state 13000 [1]", "state 13000 [1, 2]", "one value for each"),
        ("state 13000 ", "state 13001 ", "out of place"),
    ] {
        let refusal = read(&file.replace(right, wrong));
        assert!(refusal.contains(message) && refusal.contains("line 52"), "{refusal:.300}");
    }
}
