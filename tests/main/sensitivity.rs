//! A sensitivity equals the derivative of a formula, and a removal effect a second solve.

use absorb::{BigRational, Builder, Chain, Decimal, Formula, Parametric, StateId, WeightKind};
use num_traits::{One, Zero};
use proptest::prelude::*;

use crate::parameters::{chains, points, with_values};
use crate::support::seeded;

/// The chain with one move's probability or rate raised by the parameter t.
fn nudged(chain: &Chain, (from, to): (StateId, StateId)) -> Parametric {
    let (t, mut builder) = (Formula::parameter("t").unwrap(), Builder::of(chain.weight_kind()));
    chain.states().for_each(|name| _ = builder.state(name));
    let own = chain.weights(from).find(|(end, _)| *end == to).unwrap().1;
    for state in chain.ids() {
        for (end, weight) in chain.weights(state) {
            let weight = match (state == from, end == to, chain.weight_kind()) {
                (true, true, _) => Formula::from(weight) + &t,
                (true, false, WeightKind::Probabilities) => {
                    Formula::from(weight) * (1 - &t / (1 - Formula::from(own.clone())))
                }
                _ => weight.into(),
            };
            let gold = chain.transition_reward("gold", state, end).unwrap();
            builder.add_formula(state, end, weight).unwrap().reward("gold", gold).unwrap();
        }
    }
    let rents = chain.ids().map(|state| (state, chain.state_reward("gold", state).unwrap()));
    builder.finish_parametric().unwrap().with_state_reward("gold", rents).unwrap()
}

/// The chance of reaching state 1, the mean steps and the mean gold, from state 0.
fn formulas(chain: &Parametric) -> [Formula; 3] {
    let (reach, end) =
        (chain.reach([1]).from(0).unwrap(), chain.absorption().reward("gold").from(0).unwrap());
    [reach.probability(), end.steps(), end.reward().unwrap()].map(Formula::clone)
}

fn questions(chain: &Chain) -> [absorb::analysis::SensitivityQuestion<'_>; 3] {
    [
        chain.sensitivity().target([1]),
        chain.sensitivity().steps(),
        chain.sensitivity().reward("gold"),
    ]
}

fn rounded(number: &BigRational) -> String {
    absorb::format::decimal(number, 12)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn by_parameters_it_is_the_formula_s_derivative(chain in chains(), point in points()) {
        let numbers = with_values(&chain, &point).to_chain().unwrap();
        prop_assume!(chain.parameters().count() > 0);
        for (formula, question) in formulas(&chain).into_iter().zip(questions(&numbers)) {
            let answer = question.by_parameters().from(0).unwrap();
            prop_assert_eq!(answer.value(), &formula.at(point.clone()).unwrap());
            for (name, _) in chain.parameters() {
                prop_assert_eq!(answer.of_parameter(name), Some(&formula.derivative(name).at(point.clone()).unwrap()));
            }
        }
    }

    #[test]
    fn by_moves_it_is_the_derivative_of_a_nudge(chain in chains(), point in points()) {
        let chain = with_values(&chain, &point).to_chain().unwrap();
        let answers = questions(&chain).map(|question| question.from(0).unwrap());
        let decimals = questions(&chain).map(|question| question.digits(12).from(0).unwrap());
        for (from, (to, weight)) in chain.ids().flat_map(|from| chain.weights(from).map(move |end| (from, end))) {
            if weight.is_one() && chain.weight_kind() != WeightKind::Rates {
                prop_assert_eq!(answers[1].of_move(from, to).unwrap(), None);
                continue;
            }
            for (number, formula) in formulas(&nudged(&chain, (from, to))).iter().enumerate() {
                let found = answers[number].of_move(from, to).unwrap();
                prop_assert_eq!(found.cloned().unwrap_or_default(), formula.derivative("t").at([("t", 0)]).unwrap());
                prop_assert_eq!(decimals[number].of_move(from, to).unwrap().map(Decimal::to_string), found.map(rounded));
            }
        }
    }

    #[test]
    fn a_removal_effect_is_what_avoiding_the_state_loses(chain in chains(), point in points()) {
        let (chain, start) = (with_values(&chain, &point).to_chain().unwrap(), [(0, 1), (1, 2)]);
        let target = [chain.state_count() - 1];
        let answer = chain.sensitivity().target(target).by_states().from_distribution(start).unwrap();
        for state in (0..target[0]).filter(|_| !answer.value().is_zero()) {
            let left = chain.reach(target).avoid([state]).from_distribution(start).unwrap();
            let lost = BigRational::one() - left.probability() / answer.value();
            prop_assert_eq!(answer.states().unwrap().get(state).unwrap(), &lost);
        }
    }
}

/// A run from 1 to n passes every state on the way, and its class takes several batches of solves.
#[test]
fn every_state_of_a_long_ruin_is_needed() {
    let n = 300;
    let chain =
        Chain::explore(1, |&x| [(x + 1, 2), (x - 1, 1)].into_iter().filter(move |_| x % n != 0))
            .unwrap();
    let answer = chain.sensitivity().target([n]).by_states().digits(5).from(1).unwrap();
    let effects: Vec<_> =
        answer.states().unwrap().iter().map(|(_, effect)| effect.to_string()).collect();
    assert_eq!(effects, vec!["1.0000"; 298]);
}

#[test]
fn a_move_that_changes_nothing_has_the_decimal_zero() {
    // Overshooting wastes the turn, so each of the last six squares takes six more turns on average.
    let roll = |&square: &u32| {
        let landing = move |die| if square + die > 60 { square } else { square + die };
        (1..=6).filter(move |_| square < 60).map(move |die| (landing(die), 1))
    };
    let board = Chain::explore(0, roll).unwrap();
    let exact = board.sensitivity().steps().from(0).unwrap();
    let decimal = board.sensitivity().steps().digits(6).from(0).unwrap();
    assert_eq!(decimal.of_move(53, 54).unwrap().unwrap().to_string(), "0");
    for (from, to, derivative) in exact.moves() {
        let digits = decimal.of_move(from, to).unwrap().unwrap();
        assert_eq!(digits.to_string(), absorb::format::decimal(derivative, 6));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_label_s_removal_effect_is_what_avoiding_it_loses(game in crate::games::games(0), target in 0..2_usize) {
        let (chain, start) = (game.counted(), [(0, 1), (game.len() - 1, 2)]);
        let effects = chain.sensitivity().target([target]).by_labels().from_distribution(start)?;
        for label in ["low", "even"].into_iter().filter(|_| !effects.value().is_zero()) {
            let kept = chain.reach([target]).avoid([label]).from_distribution(start)?;
            prop_assert_eq!(effects.labels().unwrap().get(label)?, &(BigRational::one() - kept.probability() / effects.value()));
        }
    }
}

#[test]
fn above_order_one_a_symbol_is_removed_wherever_it_occurs() {
    let mut fitter = absorb::generate::Fitter::new(2.try_into().unwrap());
    for path in ["start mail search won", "start search won", "start mail won", "start search lost"]
    {
        fitter.add(path.split(' '));
    }
    let effects =
        fitter.finish().unwrap().sensitivity().target(["won"]).by_states().from("start").unwrap();
    assert_eq!(format!("{:?}", effects.states().unwrap()), r#"{"mail": "2/3", "search": "2/3"}"#);
}
