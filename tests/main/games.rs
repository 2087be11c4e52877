//! Small random chains with rewards, repeats and labels, as lists that a test can rebuild.

use absorb::{BigRational, Builder, Chain, WeightKind};
use proptest::prelude::*;

#[derive(Clone, Debug)]
pub struct Move {
    pub from: usize,
    pub to: usize,
    pub weight: BigRational,
    pub gold: BigRational,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub moves: Vec<Move>,
    /// Each state's own gold.
    pub rents: Vec<BigRational>,
}

pub fn fraction(top: i64, bottom: i64) -> BigRational {
    BigRational::new(top.into(), bottom.into())
}

/// Amounts are halves from `least` on, and are often 0.
pub fn games(least: i64) -> impl Strategy<Value = Game> {
    let amount = move || prop_oneof![Just(0), least..5].prop_map(|halves| fraction(halves, 2));
    (2..=6_usize).prop_flat_map(move |n| {
        let one = (0..n, 0..n, 1..4_i64, amount()).prop_map(|(from, to, weight, gold)| Move {
            from,
            to,
            weight: fraction(weight, 1),
            gold,
        });
        (prop::collection::vec(one, 1..2 * n + 2), prop::collection::vec(amount(), n))
            .prop_map(|(moves, rents)| Game { moves, rents })
            .prop_filter("gold only at the end is a payoff", Game::earns_on_a_move)
    })
}

impl Game {
    pub fn len(&self) -> usize {
        self.rents.len()
    }

    /// It has the rewards `gold` and `odd`, and the labels `low` and `even`.
    pub fn chain(&self, kind: WeightKind) -> Chain {
        let mut builder = Builder::of(kind);
        let states: Vec<_> =
            (0..self.len()).map(|state| builder.state(&state.to_string())).collect();
        for Move { from, to, weight, gold } in &self.moves {
            builder
                .add_move(states[*from], states[*to], weight)
                .unwrap()
                .reward("gold", gold)
                .unwrap();
        }
        let chain = builder.finish().unwrap().with_state_reward("gold", (0..).zip(&self.rents));
        let chain =
            chain.unwrap().with_state_reward("odd", (1..self.len()).step_by(2).map(|s| (s, 1)));
        let chain = chain.unwrap().with_label("low", [0, 1]);
        chain.unwrap().with_label("even", (0..self.len()).step_by(2)).unwrap()
    }

    /// Tests take the moves out of state 1 away, so those do not count.
    fn earns_on_a_move(&self) -> bool {
        self.moves.iter().any(|one| one.from != 1 && one.gold != fraction(0, 1))
    }

    pub fn counted(&self) -> Chain {
        self.chain(WeightKind::Counts)
    }

    pub fn moves_from(&self, state: usize) -> impl Iterator<Item = &Move> + Clone {
        self.moves.iter().filter(move |one| one.from == state)
    }

    pub fn total_weight(&self, state: usize) -> BigRational {
        self.moves_from(state).map(|one| &one.weight).sum()
    }

    /// The mean gold of one move out of a state.
    pub fn gold_in_a_step(&self, state: usize) -> BigRational {
        let share = |one: &Move| &one.weight * &one.gold / self.total_weight(state);
        &self.rents[state] + self.moves_from(state).map(share).sum::<BigRational>()
    }
}
