//! A formula at some values equals the exact answer there.

use absorb::format::{Format, Reader, Writer};
use absorb::{BigRational, Builder, Error, Formula, Parametric, WeightKind};
use proptest::prelude::*;
use serde::Serialize;
use serde_json::Value;

use crate::games::{Game, fraction, games};
use crate::support::seeded;

pub type Point = [(&'static str, BigRational); 3];

/// Each weight is positive wherever the three parameters are between 0 and 1.
const WEIGHTS: [&str; 8] = ["1", "p", "1-p", "q", "p*q", "1-q*r", "p^2+r", "(1-p)*(1-q)"];

/// A game whose weights and rewards have been multiplied by formulas in turn.
pub fn with_parameters(game: &Game, first: usize, kind: WeightKind) -> Parametric {
    let formula =
        |number: usize| WEIGHTS[(first + 3 * number) % WEIGHTS.len()].parse::<Formula>().unwrap();
    let weight = |number: usize| formula(number) * Formula::from(game.moves[number].weight.clone());
    let mut builder = Builder::of(kind);
    let states: Vec<_> =
        (0..game.rents.len()).map(|state| builder.state(&state.to_string())).collect();
    for (number, one) in game.moves.iter().enumerate() {
        let row = (0..game.moves.len()).filter(|&other| game.moves[other].from == one.from);
        let total =
            if kind == WeightKind::Rates { 1.into() } else { row.map(weight).sum::<Formula>() };
        let gold = Formula::from(one.gold.clone()) * formula(number + 1);
        builder
            .add_formula(states[one.from], states[one.to], weight(number) / total)
            .unwrap()
            .reward_formula("gold", gold)
            .unwrap();
    }
    let rents = states
        .iter()
        .zip(&game.rents)
        .map(|(&state, rent)| (state, Formula::from(rent.clone()) / (formula(5) + 1)));
    builder.finish_parametric().unwrap().with_state_reward("gold", rents).unwrap()
}

pub fn chains() -> impl Strategy<Value = Parametric> {
    let kind = prop_oneof![Just(WeightKind::Probabilities), Just(WeightKind::Rates)];
    (games(-4), 0..WEIGHTS.len(), kind)
        .prop_map(|(game, first, kind)| with_parameters(&game, first, kind))
}

pub fn points() -> impl Strategy<Value = Point> {
    [1..997_i64, 1..997, 1..997].prop_map(|[p, q, r]| {
        [("p", p), ("q", q), ("r", r)].map(|(name, x)| (name, fraction(x, 997)))
    })
}

/// The chain at those of the values that it has parameters for.
pub fn with_values(chain: &Parametric, point: &[(&str, BigRational)]) -> Parametric {
    let own = point.iter().filter(|(name, _)| chain.parameters().any(|(own, _)| own == *name));
    chain.with_values(own.cloned()).unwrap()
}

/// An answer's JSON, with each formula in it replaced by its value, and zeros left out.
fn at(answer: absorb::Result<impl Serialize>, point: &Point) -> Option<Value> {
    fn substitute(value: &mut Value, point: &Point) {
        match value {
            Value::String(text) if text != "inf" => {
                let formula: Formula = text.parse().unwrap();
                assert_eq!(formula.to_string(), *text, "it is in lowest terms");
                *text = formula.at(point.clone()).unwrap().to_string();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| substitute(item, point)),
            Value::Object(members) => {
                members.values_mut().for_each(|member| substitute(member, point));
                members.retain(|_, member| member != "0");
            }
            _ => {}
        }
    }
    let mut json = serde_json::to_value(answer.ok()?).unwrap();
    substitute(&mut json, point);
    Some(json)
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn every_question_s_formulas_give_its_fractions(formulas in chains(), point in points()) {
        let numbers = with_values(&formulas, &point).to_chain().unwrap();
        macro_rules! agree {
            (|$chain:ident| $answer:expr) => {{
                let expected = { let $chain = &numbers; at($answer, &point) };
                let found = { let $chain = &formulas; at($answer, &point) };
                prop_assert_eq!(found, expected, "{}", stringify!($answer));
            }};
        }
        let mixture = [(0, 1), (1, 2)];
        agree!(|chain| chain.absorption().reward("gold").variance().by_outcome().from(0));
        agree!(|chain| chain.absorption().reward("gold").all());
        agree!(|chain| chain.visits().from_distribution(mixture));
        agree!(|chain| chain.reach([1]).steps().reward("gold").all());
        agree!(|chain| chain.long_run().reward("gold").all());
        agree!(|chain| chain.passage().all());
        agree!(|chain| chain.total("gold").discount_rate(fraction(1, 9)).from(0));
        if numbers.weight_kind() != WeightKind::Rates {
            agree!(|chain| chain.trace([0, 3]).from_distribution(mixture));
            agree!(|chain| chain.visits_within([3]).from(0));
            agree!(|chain| chain.total("gold").within([1, 3]).discount_factor(fraction(2, 3)).all());
        }
    }

    #[test]
    fn a_stored_chain_keeps_its_formulas_and_values(chain in chains(), point in points()) {
        let answer = |chain: &Parametric| chain.absorption().reward("gold").variance().from("0").ok();
        let partly = with_values(&chain, &point[..1]);
        let stored: Parametric = serde_json::from_str(&serde_json::to_string(&partly).unwrap()).unwrap();
        prop_assert!(stored.parameters().eq(partly.parameters()));
        prop_assert_eq!(answer(&stored), answer(&partly));
        for format in [Format::Edges, Format::Drn] {
            let mut text = Vec::new();
            Writer::new(format).write_parametric(&chain, &mut text).unwrap();
            let names = chain.parameters().filter(|(name, _)| text.split(|&byte| byte == b'\n').skip(1).any(|line| line.contains(&name.as_bytes()[0])));
            let reader = names.fold(Reader::new().as_is(true), |reader, (name, _)| reader.parameter(name));
            let read = reader.read_parametric(&text).unwrap();
            let mean = |chain: &Parametric| chain.absorption().reward("gold").from("0").ok()?.reward().cloned();
            // These formats put a state's reward on its moves, so only one of the two may be refused as a payoff.
            let means = mean(&read).zip(mean(&chain));
            prop_assert!(means.is_none_or(|(read, own)| read == own), "{}", String::from_utf8_lossy(&text));
        }
    }
}

#[test]
fn a_fully_symbolic_chain_has_the_matrix_tree_shares() {
    let chain: Parametric = ",x,y,z\nx,1-a-b,a,b\ny,c,1-c-d,d\nz,e,f,1-e-f".parse().unwrap();
    let trees = ["c*e + c*f + d*e", "a*e + a*f + b*f", "a*d + b*c + b*d"]
        .map(|text| text.parse::<Formula>().unwrap());
    let (shares, all) = (chain.long_run().all().unwrap(), trees.iter().cloned().sum::<Formula>());
    for ((_, share), tree) in shares[0].shares().iter().zip(trees) {
        assert_eq!(*share, tree / &all);
    }
}

/// From its middle, a gambler wins with the chance 1/(1 + (q/p)^n). Most of the determinant cancels.
#[test]
fn a_long_ruin_cancels_to_the_textbook_s_formula() {
    let (p, half) = (Formula::parameter("p").unwrap(), 40);
    let moves = (1..2 * half).flat_map(|x| [(x, x + 1, p.clone()), (x, x - 1, 1 - &p)]);
    let chain =
        Parametric::from_edges(moves.map(|(from, to, x)| (from.to_string(), to.to_string(), x)))
            .unwrap();
    let answer = chain.reach([2 * half]).from(half).unwrap();
    assert_eq!(*answer.probability(), 1 / (1 + ((1 - &p) / &p).pow(half as i32)));
}

#[test]
fn sixty_parameters_are_no_obstacle_to_a_short_answer() {
    let (mut builder, rate) = (Builder::of(WeightKind::Rates), |name: &str, x: usize| {
        Formula::parameter(&format!("{name}{x}")).unwrap()
    });
    let states: Vec<_> = (0..=30).map(|x| builder.state(&x.to_string())).collect();
    for x in 0..30 {
        builder.add_formula(states[x], states[x + 1], rate("up", x)).unwrap();
        builder.add_formula(states[x + 1], states[x], rate("down", x)).unwrap();
    }
    let classes = builder.finish_parametric().unwrap().long_run().all().unwrap();
    let share = |x: usize| classes[0].shares().get(x).unwrap();
    assert_eq!(share(8) / share(7), rate("up", 7) / rate("down", 7));
}

#[test]
fn what_needs_numbers_or_is_too_long_is_refused() {
    let chain: Parametric = "from,to,p\na,a,1-x\na,b,x".parse().unwrap();
    let needs_values = |error: Error| error.to_string().contains("no value for x");
    assert!(needs_values(chain.to_chain().unwrap_err()));
    assert!(needs_values(chain.absorption().digits(3).from("a").unwrap_err()));
    assert!(needs_values("from,to,p\na,a,1-x\na,b,x".parse::<absorb::Chain>().unwrap_err()));
    assert!(chain.at([("x", 2)]).unwrap_err().to_string().contains("the weight '1 - x' is -1"));
    assert!(chain.at([("y", 1)]).unwrap_err().to_string().contains("no parameter 'y'"));
    assert_eq!(chain.at([("x", 0)]).unwrap().outcomes().len(), 2);

    let side = 100;
    let weights = ["p/2", "(1-p)/2", "q/2", "(1-q)/2"].map(|text| text.parse::<Formula>().unwrap());
    let moves = (0..side * side).flat_map(|at: i32| {
        [1, -1, side, -side]
            .into_iter()
            .zip(weights.clone())
            .map(move |(by, x)| (at.to_string(), (at + by).to_string(), x))
    });
    let refusal = Parametric::from_edges(moves).unwrap().absorption().from("0").unwrap_err();
    assert!(refusal.to_string().contains("may have 1e8 terms"), "{refusal}");
}
