//! The best value is that of the best of all policies, and the printed policy attains it.

use absorb::analysis::{BestQuestion, Optimum};
use absorb::format::decimal;
use absorb::{BigRational, Decimal, Policy, Process};
use num_traits::{Signed, Zero};

use super::oracle::{Fixed, Game, whole};

const DIGITS: [usize; 2] = [6, 25];

fn seeds() -> impl Iterator<Item = u64> {
    0..std::env::var("ABSORB_GAMES").map_or(150, |count| count.parse().unwrap())
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Aim {
    Chance,
    Steps,
    UntilTarget,
    ForEver,
    Discounted,
    LongRun,
}

#[derive(Debug)]
struct Case {
    game: Game,
    aim: Aim,
    /// 1 for the most, and -1 for the least.
    sign: i64,
    /// The target, and then perhaps a state to avoid.
    stops: Vec<usize>,
    opponent: Vec<usize>,
    pays: bool,
}

fn names(states: &[usize]) -> Vec<String> {
    states.iter().map(usize::to_string).collect()
}

impl Case {
    fn new(seed: u64, aim: Aim) -> Self {
        let game = Game::random(seed);
        let stops = match aim {
            Aim::Chance if seed.is_multiple_of(3) && game.len() > 2 => vec![game.len() - 1, 1],
            Aim::Discounted if seed.is_multiple_of(3) => vec![game.len() - 1],
            Aim::Chance | Aim::Steps | Aim::UntilTarget => vec![game.len() - 1],
            _ => Vec::new(),
        };
        let pays = seed % 5 < 2
            && (aim == Aim::ForEver
                || !stops.is_empty() && !matches!(aim, Aim::Chance | Aim::Steps));
        Self { game, aim, sign: [1, -1][seed as usize % 2], stops, opponent: Vec::new(), pays }
    }

    fn question<'a>(&self, process: &'a Process) -> BestQuestion<'a> {
        let mut question = if self.sign > 0 { process.maximize() } else { process.minimize() };
        if let [target, avoided @ ..] = &self.stops[..] {
            question = question.target([target.to_string()]);
            question = if avoided.is_empty() { question } else { question.avoid(names(avoided)) };
        }
        question = if self.opponent.is_empty() {
            question
        } else {
            question.opponent(names(&self.opponent))
        };
        question = if self.pays { question.payoff("prize") } else { question };
        match self.aim {
            Aim::Chance => question,
            Aim::Steps => question.steps(),
            Aim::UntilTarget | Aim::ForEver => question.reward("gold"),
            Aim::Discounted => {
                question.reward("gold").discount_rate(BigRational::new(1.into(), 9.into()))
            }
            Aim::LongRun => question.reward("gold").long_run(),
        }
    }

    fn earned(&self, chain: &Fixed) -> Vec<BigRational> {
        let amount = |state: usize| match self.aim {
            Aim::Chance => whole(0),
            Aim::Steps => whole((!self.stops.contains(&state)).into()),
            _ => chain.gold[state].clone(),
        };
        (0..self.game.len()).map(amount).collect()
    }

    fn last_worth(&self, state: usize) -> BigRational {
        let is_paid = self.pays
            && (self.stops.contains(&state)
                || self.aim == Aim::ForEver && self.game.is_absorbing(state));
        whole(if is_paid {
            self.game.prizes[state]
        } else {
            (self.aim == Aim::Chance && state == self.stops[0]).into()
        })
    }

    /// A policy's value from each state from which it counts.
    fn values(&self, policy: &[usize]) -> Vec<Option<BigRational>> {
        let chain = self.game.under(policy, &self.stops);
        let earned = self.earned(&chain);
        let values = match self.aim {
            Aim::Discounted => {
                let known = |state| self.stops.contains(&state).then(|| self.last_worth(state));
                chain.solve(known, &earned, &(whole(9) / whole(10)))
            }
            Aim::LongRun => chain
                .until_the_end(&vec![whole(0); earned.len()], |state| chain.mean(&earned, state)),
            _ => chain.until_the_end(&earned, |state| self.last_worth(state)),
        };
        let may_end_in = |end: usize| match self.aim {
            Aim::Steps | Aim::UntilTarget => self.stops.contains(&end),
            Aim::ForEver => earned[end].is_zero(),
            _ => true,
        };
        (0..)
            .zip(values)
            .map(|(start, value)| chain.ends(start).all(may_end_in).then_some(value))
            .collect()
    }

    /// Whether a run can be kept in a cycle that goes the wanted way, by actions that keep to the `allowed` states.
    fn can_gain(&self, start: usize, is_allowed: impl Fn(usize) -> bool) -> bool {
        matches!(self.aim, Aim::Steps | Aim::UntilTarget | Aim::ForEver)
            && self.game.policies().iter().any(|policy| {
                let chain = self.game.under(policy, &self.stops);
                (0..self.game.len()).all(|to| !chain.leads[start][to] || is_allowed(to))
                    && chain.ends(start).any(|end| {
                        (chain.mean(&self.earned(&chain), end) * whole(self.sign)).is_positive()
                    })
            })
    }

    fn better(&self, values: impl Iterator<Item = BigRational>, sign: i64) -> Option<BigRational> {
        values.max_by_key(|value| value * whole(sign * self.sign))
    }

    fn taken(&self, policy: Policy) -> Vec<usize> {
        let action = |state: usize| {
            policy.action(state.to_string()).unwrap().map_or(0, |name| name.parse().unwrap())
        };
        (0..self.game.len()).map(action).collect()
    }

    fn check_one_player(&self) {
        let (process, all) = (
            self.game.process(),
            Vec::from_iter(self.game.policies().iter().map(|own| self.values(own))),
        );
        let best =
            |start: usize| self.better(all.iter().filter_map(|values| values[start].clone()), 1);
        for start in 0..self.game.len() {
            let asked = self.question(&process).policy().from(start.to_string());
            let can_gain =
                self.can_gain(start, |state| self.aim == Aim::ForEver || best(state).is_some());
            let expected = match best(start) {
                best if self.aim == Aim::ForEver && (can_gain || best.is_none()) => {
                    assert!(
                        asked.unwrap_err().to_string().contains("has no limit"),
                        "{start} {self:?}"
                    );
                    continue;
                }
                None if self.aim == Aim::Steps => Optimum::Infinite,
                None => Optimum::Undefined,
                Some(_) if can_gain => [Optimum::NegativeInfinite, Optimum::Infinite]
                    [usize::from(self.sign > 0)]
                .clone(),
                Some(best) => Optimum::Finite(best),
            };
            let answer = asked.unwrap_or_else(|error| panic!("{error} {start} {self:?}"));
            assert_eq!(answer.value().to_string(), expected.to_string(), "{start} {self:?}");
            let Some(expected) = expected.finite() else { continue };
            assert_eq!(
                self.values(&self.taken(answer.policy().unwrap()))[start],
                Some(expected.clone()),
                "{start} {self:?}"
            );
            for digits in DIGITS {
                let answer = self
                    .question(&process)
                    .policy()
                    .digits(digits)
                    .from(start.to_string())
                    .unwrap();
                let attained =
                    self.values(&self.taken(answer.policy().unwrap()))[start].clone().unwrap();
                [&expected, &attained].into_iter().for_each(|exact| {
                    self.assert_digits(answer.value().finite().unwrap(), exact, digits)
                });
            }
        }
    }

    #[track_caller]
    fn assert_digits(&self, printed: &Decimal, exact: &BigRational, digits: usize) {
        assert_eq!(printed.to_string(), decimal(exact, digits), "{self:?}");
    }

    /// The values under one side's actions, if the other side replies as well as it can.
    fn held(&self, policy: &[usize], by_opponent: bool, start: usize) -> BigRational {
        let agrees = |reply: &Vec<usize>| {
            (0..policy.len())
                .all(|own| self.opponent.contains(&own) != by_opponent || reply[own] == policy[own])
        };
        let values = self
            .game
            .policies()
            .into_iter()
            .filter(agrees)
            .map(|reply| self.values(&reply)[start].clone().unwrap());
        self.better(values, if by_opponent { 1 } else { -1 }).unwrap()
    }

    fn check_two_players(&self) {
        let process = self.game.process();
        for start in 0..2 {
            let answer = match self.question(&process).policy().from(start.to_string()) {
                Ok(answer) => answer,
                Err(error) => {
                    let may_go_on = |policy: &Vec<usize>| {
                        let is_an_end = |end| {
                            self.stops.contains(&end)
                                || self.aim == Aim::ForEver && self.game.is_absorbing(end)
                        };
                        self.values(policy)[start].is_none()
                            || !self.game.under(policy, &self.stops).ends(start).all(is_an_end)
                    };
                    assert!(self.game.policies().iter().any(may_go_on), "{error} {self:?}");
                    continue;
                }
            };
            let (value, policy) =
                (answer.value().finite().unwrap(), self.taken(answer.policy().unwrap()));
            let rounded =
                self.question(&process).policy().digits(6).from(start.to_string()).unwrap();
            let (printed, rough_policy) =
                (rounded.value().finite().unwrap(), self.taken(rounded.policy().unwrap()));
            for by_opponent in [false, true] {
                assert_eq!(self.held(&policy, by_opponent, start), *value, "{start} {self:?}");
                self.assert_digits(printed, &self.held(&rough_policy, by_opponent, start), 6);
            }
            self.assert_digits(printed, value, 6);
        }
    }
}

fn check_one_player(aim: Aim) {
    seeds().for_each(|seed| Case::new(seed, aim).check_one_player());
}

#[test]
fn chances() {
    check_one_player(Aim::Chance);
}

#[test]
fn steps_and_rewards_until_a_target() {
    check_one_player(Aim::Steps);
    check_one_player(Aim::UntilTarget);
}

#[test]
fn totals_for_ever() {
    check_one_player(Aim::ForEver);
}

#[test]
fn discounts() {
    check_one_player(Aim::Discounted);
}

#[test]
fn the_long_run() {
    check_one_player(Aim::LongRun);
}

#[test]
fn each_of_two_players_holds_the_value_against_every_reply() {
    for aim in [Aim::Chance, Aim::Discounted, Aim::UntilTarget, Aim::ForEver] {
        for seed in seeds() {
            let case = Case::new(seed, aim);
            let first = seed as usize / 2 % 2;
            let opponent: Vec<_> = (first..case.game.len()).step_by(2).collect();
            if opponent
                .iter()
                .any(|own| case.game.actions[*own].len() > 1 && !case.stops.contains(own))
            {
                Case { opponent, ..case }.check_two_players();
            }
        }
    }
}

#[test]
fn a_horizon_agrees_with_backward_induction() {
    for seed in seeds() {
        let mut case = Case::new(
            seed,
            [Aim::Chance, Aim::UntilTarget, Aim::Discounted, Aim::ForEver][seed as usize / 2 % 4],
        );
        case.opponent.extend(seed.is_multiple_of(7).then_some(1));
        let (game, steps, process) = (&case.game, seed % 6, case.game.process());
        let factor = if case.aim == Aim::Discounted { whole(9) / whole(10) } else { whole(1) };
        let answers = case
            .question(&process)
            .within(steps)
            .policy()
            .actions()
            .from_each(names(&[0, 1]))
            .unwrap();
        let policy = answers[0].policy().unwrap();
        let mut decisions = policy.decisions();
        let last = |state: usize| {
            if case.pays { whole(game.prizes[state]) } else { case.last_worth(state) }
        };
        let (mut values, mut firsts) = (Vec::from_iter((0..game.len()).map(last)), Vec::new());
        for _ in 0..steps {
            let prospect = |state: usize, action: usize| {
                let (chances, gold) = game.row(state, action);
                let later: BigRational =
                    chances.iter().zip(&values).map(|(chance, value)| chance * value).sum();
                let gold = if case.aim == Aim::Chance { whole(0) } else { gold };
                if case.stops.contains(&state) {
                    values[state].clone()
                } else {
                    gold + later * &factor
                }
            };
            let mut best = |state: usize| {
                let all =
                    (0..game.actions[state].len().max(1)).map(|action| prospect(state, action));
                let best =
                    case.better(all, if case.opponent.contains(&state) { -1 } else { 1 }).unwrap();
                if game.actions[state].len() > 1 {
                    assert_eq!(
                        prospect(state, decisions.next().unwrap().1.parse().unwrap()),
                        best,
                        "{case:?}"
                    );
                }
                best
            };
            firsts = vec![prospect(0, 0), prospect(0, 1)];
            values = (0..game.len()).map(&mut best).collect();
        }
        assert_eq!(
            [0, 1].map(|start| answers[start].value().finite().unwrap()),
            [&values[0], &values[1]],
            "{case:?}"
        );
        assert!(
            answers[0].actions().zip(&firsts).all(|((_, own), first)| own.finite() == Some(first)),
            "{case:?}"
        );
        for digits in DIGITS {
            let answer = case.question(&process).within(steps).digits(digits).from("0").unwrap();
            case.assert_digits(answer.value().finite().unwrap(), &values[0], digits);
        }
    }
}
