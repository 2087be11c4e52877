//! The distribution of a reward's total until a target, one possible total after another.
//!
//! Let F(x) hold each state's chance of arriving with exactly x. A move that earns c brings in F(x − c),
//! which is known by then. The moves that earn nothing make a linear system, the same one for every x.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::first_passage::{FirstPassage, HOPELESS_WORK, out_of_reach};
use super::prices::{Move, Prices, leaking};
use super::step_quantiles::{Found, passed};
use super::triage::{Open, highest};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::powers::way::{MAX_WORK, TRIAL_WORK};
use crate::monitor::Phase;
use crate::number::float128::Float128;
use crate::number::printing::brief;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::block::Sparse;
use crate::solve::decimal::Decimals;
use crate::solve::effort::Effort;
use crate::solve::ladder::bits_for;
use crate::solve::ladder::{Comparisons, Ladder};
use crate::solve::limits;
use crate::solve::substitution::{SolveRequest, Solver};
use crate::solve::system::System;
use crate::{Action, Error, Remedy, Result};

pub(super) struct RewardLevels<'a, A: Arithmetic> {
    passage: &'a FirstPassage<'a>,
    prices: &'a Prices<'a>,
    arithmetic: &'a A,
    solver: Solver<'a, A>,
    /// For each total to come, the terms of its right-hand side so far, by place.
    pending: BTreeMap<UBig, Sparse<A::Value>>,
    pending_terms: usize,
    /// For each place, the right-hand side in hand.
    right_side: Vec<<A::Value as Value>::Sum>,
    work: f64,
    /// For each subject, its chance of arriving with the last total or less.
    pub(super) within: Vec<A::Value>,
}

impl<'a, A: Arithmetic> RewardLevels<'a, A> {
    pub(super) fn new(passage: &'a FirstPassage, prices: &'a Prices, arithmetic: &'a A) -> Self {
        let Prices { free, free_components, .. } = prices;
        let all = vec![true; free_components.members.len()];
        let mut totals = Self {
            passage,
            prices,
            arithmetic,
            solver: Solver::new(System::new(free, free_components, &all, false), arithmetic, true),
            pending: prices
                .at_once
                .iter()
                .flatten()
                .map(|price| (price.clone(), Vec::new()))
                .collect(),
            pending_terms: 0,
            right_side: (0..free.len()).map(|_| Default::default()).collect(),
            work: 0.0,
            within: vec![A::Value::default(); passage.origins.subject_count()],
        };
        let one = arithmetic.integer(1);
        totals.pass_back(&UBig::ZERO, |place| (place == passage.sink()).then_some(&one));
        totals
    }

    /// The next total, unless there is none.
    pub(super) fn upcoming(&self) -> Option<RBig> {
        let (price, _) = self.pending.first_key_value()?;
        Some(RBig::from_parts(price.clone().into(), self.prices.scale.clone()))
    }

    /// Moves on to the next total, and gives each subject's chance of arriving with exactly that.
    pub(super) fn advance(&mut self) -> Result<Figures<(), A::Value>> {
        let Some((price, terms)) = self.pending.pop_first() else {
            return Ok(Figures::default());
        };
        self.pending_terms -= terms.len();
        terms.into_iter().for_each(|(place, term)| self.right_side[place as usize].add(term));
        let source = &mut |place: usize, row: &mut Sparse<A::Value>| {
            row.extend(Some((0, self.right_side[place].take())).filter(|(_, sum)| !sum.is_zero()));
        };
        let kept =
            self.solver.solve(SolveRequest { source, keep: &|_| true, sums: &|_, _| () })?.kept;
        let (FirstPassage { origins, places, .. }, mut chances) =
            (self.passage, Figures::default());
        let (mut by_place, mut bits) = (vec![None; self.prices.free.len() + 1], 0);
        for entry in &kept {
            (by_place[entry.row as usize], bits) =
                (Some(&entry.value), bits.max(entry.value.bits()));
        }
        self.pass_back(&price, |place| by_place[place as usize]);
        for (number, &start) in origins.states.iter().enumerate() {
            if let Some(chance) = places[start].and_then(|place| by_place[place as usize]) {
                chances.push(number, (), chance.clone());
            } else if self.prices.at_once[number].as_ref() == Some(&price) {
                chances.push(number, (), self.arithmetic.integer(1));
            }
        }
        let chances = chances.by_subject(*origins, self.arithmetic);
        chances.iter().for_each(|(subject, (), chance)| self.within[subject].add(chance.clone()));
        let work = (self.prices.move_count() + 10) * (150 + bits / 8);
        self.work += work as f64;
        self.arithmetic.effort().spend(work)?;
        limits::check_answer(self.pending_terms as f64, (self.pending_terms * bits) as f64)?;
        Ok(chances)
    }

    /// Lets the moves into each place bring its chance of a total to later totals.
    fn pass_back<'v>(&mut self, total: &UBig, chance: impl Fn(u32) -> Option<&'v A::Value>) {
        let term =
            |Move { to, weight, .. }: &Move| Some(chance(*to)?.times(&weight.clone().into()));
        let of_one_state = |moves: &[Move]| {
            let mut terms = moves.iter().filter_map(term);
            let mut sum = terms.next()?;
            terms.for_each(|term| sum.add(term));
            Some((moves[0].from, sum))
        };
        for (price, moves) in &self.prices.priced {
            let by_state = moves.chunk_by(|a, b| a.from == b.from);
            let mut terms = by_state.filter_map(of_one_state).peekable();
            if terms.peek().is_some() {
                let pending = self.pending.entry(total + price).or_default();
                pending.extend(terms.inspect(|_| self.pending_terms += 1));
            }
        }
    }

    /// Refuses to go on to a total that the work so far shows to be out of reach.
    pub(super) fn check_way_to(&self, now: &RBig, last: &RBig) -> Result<()> {
        let done = if now < last { (now / last).to_f64().value() } else { 1.0 };
        self.arithmetic.effort().check(Phase::Stepping, (1e6 * done) as usize, 1_000_000)?;
        if self.work <= TRIAL_WORK || self.work <= MAX_WORK * done || now.is_zero() {
            return Ok(());
        }
        Err(Error::too_large(
            format!(
                "there are so many totals up to {} that they would take over ten minutes",
                brief(last)
            ),
            [Action::Digits.into(), Remedy::edit("round the reward to a coarser unit")],
        ))
    }
}

/// Those of the `open` quantiles that a twentieth of a second finds, which are then no longer open.
pub(super) fn search_briefly(
    passage: &FirstPassage,
    prices: &Prices,
    levels: &[RBig],
    open: &mut Open,
) -> Result<Found<RBig>> {
    let mut search =
        LevelSearch { passage, prices, levels, open: std::mem::take(open), found: Vec::new() };
    let arithmetic = Decimals::<Float128>::aiming_at(bits_for(9))
        .with_effort(Effort::within(TRIAL_WORK as u64 / 4));
    match search.attempt(&arithmetic) {
        Ok(_) | Err(Error::TooLarge { .. }) => *open = search.open,
        Err(other) => return Err(other),
    }
    Ok(search.found)
}

/// The open quantiles of every subject.
pub(super) fn search(
    passage: &FirstPassage,
    prices: &Prices,
    levels: &[RBig],
    open: Open,
) -> Result<Found<RBig>> {
    let mut search = LevelSearch { passage, prices, levels, open, found: Vec::new() };
    Ladder::for_comparisons(prices.move_count()).climb(&mut search)?;
    Ok(search.found)
}

struct LevelSearch<'a> {
    passage: &'a FirstPassage<'a>,
    prices: &'a Prices<'a>,
    levels: &'a [RBig],
    open: Open,
    found: Found<RBig>,
}

impl Comparisons for LevelSearch<'_> {
    fn attempt<A: Arithmetic>(&mut self, arithmetic: &A) -> Result<bool> {
        let levels: Vec<_> = self.levels.iter().map(|level| arithmetic.fraction(level)).collect();
        let (mut totals, mut waiting) =
            (RewardLevels::new(self.passage, self.prices, arithmetic), self.open.clone());
        let (mut left, mut next_review) = (waiting.iter().map(Vec::len).sum::<usize>(), TRIAL_WORK);
        while let Some(total) = totals.upcoming().filter(|_| left > 0) {
            arithmetic.effort().check(
                Phase::Stepping,
                totals.work as usize,
                2 * totals.work as usize,
            )?;
            if totals.work > next_review {
                self.refuse_if_hopeless(&total, totals.work, &waiting)?;
                next_review = (8.0 * next_review).min(MAX_WORK);
            }
            for (subject, (), _) in totals.advance()?.iter() {
                let before = waiting[subject].len();
                for level in passed(&totals.within[subject], &levels, &mut waiting[subject]) {
                    self.found.push((subject, level, total.clone()));
                    self.open[subject].retain(|&open| open != level);
                }
                left -= before - waiting[subject].len();
            }
        }
        Ok(self.open.iter().all(Vec::is_empty))
    }
}

impl LevelSearch<'_> {
    fn refuse_if_hopeless(&self, total: &RBig, work: f64, waiting: &Open) -> Result<()> {
        if work > MAX_WORK {
            let estimate =
                format!("a quantile is past {}, which took ten minutes' work", brief(total));
            return Err(out_of_reach(estimate));
        }
        let affordable = total * RBig::from((HOPELESS_WORK / work).max(1.0) as u64);
        let rows = leaking(self.passage, self.prices.reward, &affordable);
        self.passage.refuse_if_it_leaks(&rows, &highest(waiting, self.levels), &brief(&affordable))
    }
}
