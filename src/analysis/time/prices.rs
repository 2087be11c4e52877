//! The moves on the way to a target, each with what it earns of a reward as a whole number.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::first_passage::FirstPassage;
use crate::chain::reward::Reward;
use crate::graph::components::Components;
use crate::graph::rows::Rows;
use crate::message::quoting::Quoted;
use crate::number::convert::lcm;
use crate::number::printing::brief;
use crate::number::sums::add_up;
use crate::{Error, Remedy, Result};

/// States go by their places in the [`FirstPassage`].
pub(super) struct Prices<'a> {
    pub(super) reward: &'a Reward,
    /// What amounts are multiplied by to make them prices.
    pub(super) scale: UBig,
    /// The moves among the moving places that earn nothing. Each row has its whole total.
    pub(super) free: Rows,
    pub(super) free_components: Components,
    /// The other moves, by their price.
    pub(super) priced: BTreeMap<UBig, Vec<Move>>,
    /// For each of the origins' states, the price of a run that has arrived there at once.
    pub(super) at_once: Vec<Option<UBig>>,
}

pub(super) struct Move {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) weight: UBig,
}

/// A move or one of its repeats, in numbers.
struct Branch {
    to: usize,
    weight: RBig,
    amount: RBig,
}

/// A state's branches that may lead to the target, each with all that it earns.
fn branches(passage: &FirstPassage, reward: &Reward, state: usize) -> Vec<Branch> {
    let (branches, own) = (reward.branches(&passage.model.rows, state), reward.on_state(state));
    let onward = branches.into_iter().filter(|branch| passage.places[branch.to].is_some());
    let in_numbers = onward.map(|branch| Branch {
        to: branch.to,
        weight: branch.weight.number().clone(),
        amount: branch.amount.number() + own.number(),
    });
    in_numbers.collect()
}

fn common_denominator<'a>(fractions: impl Iterator<Item = &'a RBig>) -> UBig {
    fractions.fold(UBig::ONE, |common, fraction| lcm(&common, fraction.denominator()))
}

fn whole(fraction: &RBig, scale: &UBig) -> UBig {
    scale / fraction.denominator() * fraction.numerator().unsigned_abs()
}

impl<'a> Prices<'a> {
    pub(super) fn new(passage: &FirstPassage, reward: &'a Reward) -> Result<Self> {
        let FirstPassage { model, moving, places, .. } = passage;
        let rows: Vec<_> =
            moving.iter().map(|&state| branches(passage, reward, state as usize)).collect();
        let paid: Vec<_> =
            passage.origins.states.iter().map(|&start| passage.paid_at_once(start)).collect();
        for (&start, amount) in passage.origins.states.iter().zip(&paid) {
            if let Some(amount) = amount.as_ref().filter(|&amount| *amount < RBig::ZERO) {
                return Err(negative(
                    reward,
                    amount,
                    format!("the start {}", Quoted(&model.names.get(start))),
                ));
            }
        }
        let amounts = rows.iter().flatten().map(|branch| &branch.amount);
        let scale = common_denominator(amounts.chain(paid.iter().flatten()));
        let at_once = paid.iter().map(|amount| Some(whole(amount.as_ref()?, &scale))).collect();
        let (mut free, mut priced) = (Rows::empty(), BTreeMap::<_, Vec<_>>::new());
        for ((from, &state), row) in (0..).zip(moving).zip(&rows) {
            let (factor, mut free_row) =
                (common_denominator(row.iter().map(|b| &b.weight)), Vec::new());
            for Branch { to, weight, amount } in row {
                if *amount < RBig::ZERO {
                    let [from, to] = [state as usize, *to].map(|state| model.names.get(state));
                    return Err(negative(
                        reward,
                        amount,
                        format!("the move from {} to {}", Quoted(&from), Quoted(&to)),
                    ));
                }
                match places[*to].unwrap_or_default() {
                    to if amount.is_zero() && to != passage.sink() => {
                        free_row.push((to, weight.clone()))
                    }
                    to => {
                        let (weight, price) = (whole(weight, &factor), whole(amount, &scale));
                        priced.entry(price).or_default().push(Move { from, to, weight });
                    }
                }
            }
            let free_row = add_up(free_row.into_iter()).into_iter();
            let total = model.rows.total(state as usize) * &factor;
            free.push(free_row.map(|(to, weight)| (to, whole(&weight, &factor))), total);
        }
        let free_components = Components::new(&free, 0..free.len(), |_| true);
        Ok(Self { reward, scale, free, free_components, priced, at_once })
    }

    pub(super) fn move_count(&self) -> usize {
        self.free.entry_count() + self.priced.values().map(Vec::len).sum::<usize>()
    }
}

fn negative(reward: &Reward, amount: &RBig, earner: String) -> Error {
    let reason = format!(
        "{earner} earns {} of {}, and only a total that never falls has a distribution here",
        brief(amount),
        Quoted(&reward.name)
    );
    Error::unsuitable(
        reason,
        Remedy::edit("make the gains and the losses two rewards of 0 or more"),
    )
}

/// For each component on the way, the most that an arrival from it can earn, if there is a most.
pub(super) fn highest_totals(passage: &FirstPassage, reward: &Reward) -> Vec<Option<RBig>> {
    let components = &passage.reachability.components;
    let mut highest: Vec<Option<RBig>> = Vec::new();
    for (component, members) in (0..).zip(components.members.iter()) {
        let mut onward =
            members.iter().flat_map(|&state| branches(passage, reward, state as usize));
        let most = onward.try_fold(RBig::ZERO, |most, Branch { to, amount, .. }| {
            match passage.moving_place(to).map(|_| components.of[to]) {
                None => Some(most.max(amount)),
                Some(own) if own == component => amount.is_zero().then_some(most),
                Some(later) => Some(most.max(amount + highest[later as usize].as_ref()?)),
            }
        });
        highest.push(most);
    }
    highest
}

/// The chain's rows, where a move that earns x keeps a little more than 1/(1 + x/2K) of its weight.
pub(super) fn leaking(passage: &FirstPassage, reward: &Reward, horizon: &RBig) -> Rows {
    let (rows, twice, mut leaking) = (&passage.model.rows, horizon * RBig::from(2), Rows::empty());
    let fineness = UBig::ONE << 64;
    for state in 0..rows.len() {
        let is_moving = passage.moving_place(state).is_some();
        let row = if is_moving { branches(passage, reward, state) } else { Vec::new() };
        let kept = row.into_iter().map(|b| (b.to as u32, b.weight * &twice / (&twice + b.amount)));
        let rounded_up = |(to, kept): (u32, RBig)| (to, (kept * &fineness).ceil().unsigned_abs());
        leaking.push(add_up(kept).into_iter().map(rounded_up), rows.total(state) * &fineness);
    }
    leaking
}
