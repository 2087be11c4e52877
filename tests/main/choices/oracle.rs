//! Small random processes, and the values of their policies by plain elimination.

use absorb::{BigRational, Builder, Process};
use num_traits::{One, Zero};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub fn whole(number: i64) -> BigRational {
    BigRational::from_integer(number.into())
}

#[derive(Clone, Debug)]
pub struct Move {
    pub to: usize,
    pub weight: i64,
    pub gold: i64,
}

/// For each state, the moves of each action. The states and the actions are named by their numbers.
#[derive(Clone, Debug)]
pub struct Game {
    pub actions: Vec<Vec<Vec<Move>>>,
    pub prizes: Vec<i64>,
}

impl Game {
    /// Few weights and amounts make many ties.
    pub fn random(seed: u64) -> Self {
        let random = &mut StdRng::seed_from_u64(seed);
        let states = random.random_range(2..=5);
        let amounts: [&[i64]; 5] =
            [&[0, 0, 1], &[0, 0, -1], &[0, 0, 0, 1, -1], &[1, -1, -2, 0], &[1, 2]];
        let amounts = amounts.choose(random).unwrap();
        let action = |random: &mut StdRng| {
            let (gold, count) =
                (*amounts.choose(random).unwrap(), *[1, 1, 2, 3].choose(random).unwrap());
            let one = |_| Move {
                to: random.random_range(0..states),
                weight: random.random_range(1..=2),
                gold: if random.random_bool(0.8) { gold } else { *amounts.choose(random).unwrap() },
            };
            (0..count).map(one).collect()
        };
        let mut actions = Vec::new();
        for state in 0..states {
            let count = if state == 0 { 2 } else { *[0, 1, 2, 2, 3].choose(random).unwrap() };
            actions.push((0..count).map(|_| action(random)).collect());
        }
        Self { actions, prizes: (0..states).map(|_| random.random_range(-2..=2)).collect() }
    }

    pub fn len(&self) -> usize {
        self.actions.len()
    }

    pub fn process(&self) -> Process {
        let mut builder = Builder::new();
        let states: Vec<_> =
            (0..self.len()).map(|state| builder.state(&state.to_string())).collect();
        for (&state, actions) in states.iter().zip(&self.actions) {
            for (action, moves) in actions.iter().enumerate() {
                builder.add_action(state, &action.to_string()).unwrap();
                for own in moves {
                    builder
                        .add_move(state, states[own.to], own.weight as u64)
                        .unwrap()
                        .reward("gold", own.gold)
                        .unwrap();
                }
            }
        }
        let prizes = states.iter().copied().zip(self.prizes.iter().copied());
        builder.finish_process().unwrap().with_state_reward("prize", prizes).unwrap()
    }

    pub fn is_absorbing(&self, state: usize) -> bool {
        self.actions[state].iter().flatten().all(|own| own.to == state)
    }

    /// Every way to give each state an action.
    pub fn policies(&self) -> Vec<Vec<usize>> {
        self.actions.iter().fold(vec![Vec::new()], |policies, actions| {
            let longer = |policy: &Vec<usize>| {
                Vec::from_iter((0..actions.len().max(1)).map(|own| [&policy[..], &[own]].concat()))
            };
            policies.iter().flat_map(longer).collect()
        })
    }

    /// An action's chances and its mean gold.
    pub fn row(&self, state: usize, action: usize) -> (Vec<BigRational>, BigRational) {
        let stay = [Move { to: state, weight: 1, gold: 0 }];
        let moves = self.actions[state].get(action).map_or(&stay[..], |moves| moves);
        let (total, mut chances) =
            (whole(moves.iter().map(|own| own.weight).sum()), vec![whole(0); self.len()]);
        moves.iter().for_each(|own| chances[own.to] += whole(own.weight) / &total);
        (chances, whole(moves.iter().map(|own| own.weight * own.gold).sum()) / total)
    }

    /// The chain of a policy, in which a run stays in a stop and earns no more.
    pub fn under(&self, policy: &[usize], stops: &[usize]) -> Fixed {
        let row = |state| {
            self.row(state, if stops.contains(&state) { usize::MAX } else { policy[state] })
        };
        let (chances, gold): (Vec<Vec<_>>, _) = (0..self.len()).map(row).unzip();
        let mut leads: Vec<Vec<_>> =
            chances.iter().map(|row| row.iter().map(|own| !own.is_zero()).collect()).collect();
        for via in 0..self.len() {
            leads[via][via] = true;
            let onward = leads[via].clone();
            for row in leads.iter_mut().filter(|row| row[via]) {
                row.iter_mut().zip(&onward).for_each(|(own, onward)| *own |= onward);
            }
        }
        Fixed { chances, gold, leads }
    }
}

pub struct Fixed {
    pub chances: Vec<Vec<BigRational>>,
    pub gold: Vec<BigRational>,
    pub leads: Vec<Vec<bool>>,
}

impl Fixed {
    pub fn recurs(&self, state: usize) -> bool {
        (0..self.gold.len()).all(|to| !self.leads[state][to] || self.leads[to][state])
    }

    /// The recurring states that a start leads to.
    pub fn ends(&self, start: usize) -> impl Iterator<Item = usize> {
        (0..self.gold.len()).filter(move |&end| self.leads[start][end] && self.recurs(end))
    }

    /// The x with x = `known` where that is given, and elsewhere x = `earned` + `factor`·P·x.
    pub fn solve(
        &self,
        known: impl Fn(usize) -> Option<BigRational>,
        earned: &[BigRational],
        factor: &BigRational,
    ) -> Vec<BigRational> {
        let size = earned.len();
        let equation = |state: usize| {
            let weight = if known(state).is_some() { &whole(0) } else { factor };
            let mut row: Vec<_> =
                self.chances[state].iter().map(|chance| -chance * weight).collect();
            row[state] += whole(1);
            row.push(known(state).unwrap_or(earned[state].clone()));
            row
        };
        let mut rows: Vec<_> = (0..size).map(equation).collect();
        for pivot in 0..size {
            let own: Vec<_> = rows[pivot].iter().map(|entry| entry / &rows[pivot][pivot]).collect();
            for row in &mut rows {
                let times = row[pivot].clone();
                row.iter_mut().zip(&own).for_each(|(entry, own)| *entry -= &times * own);
            }
            rows[pivot] = own;
        }
        rows.into_iter().map(|mut row| row.remove(size)).collect()
    }

    /// The total until a recurring state, and what that is worth.
    pub fn until_the_end(
        &self,
        earned: &[BigRational],
        worth: impl Fn(usize) -> BigRational,
    ) -> Vec<BigRational> {
        self.solve(|state| self.recurs(state).then(|| worth(state)), earned, &BigRational::one())
    }

    /// The long-run mean of a state that recurs: what it takes to return, over how long that takes.
    pub fn mean(&self, earned: &[BigRational], state: usize) -> BigRational {
        let round_trip = |earned: &[BigRational]| {
            let back = self.solve(
                |own| (own == state || !self.leads[state][own]).then(|| whole(0)),
                earned,
                &whole(1),
            );
            &earned[state]
                + self.chances[state]
                    .iter()
                    .zip(back)
                    .map(|(chance, back)| chance * back)
                    .sum::<BigRational>()
        };
        round_trip(earned) / round_trip(&vec![whole(1); earned.len()])
    }
}
