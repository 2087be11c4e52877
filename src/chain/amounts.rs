//! The amounts of a reward in the order that their moves were given, at one word for each whole number.

use std::cmp::Ordering;
use std::ops::Range;

use dashu_int::IBig;
use dashu_ratio::RBig;

use crate::number::formula::Formula;

/// A list of numbers or formulas.
#[derive(Clone, Debug, Default)]
pub(crate) struct Amounts {
    /// An even word is twice a whole number. An odd one is twice a place in `others`, plus 1.
    words: Vec<i64>,
    pub(crate) others: Vec<Formula>,
}

impl Amounts {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { words: Vec::with_capacity(capacity), others: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.others.clear();
    }

    pub(crate) fn zeros(count: usize) -> Self {
        Self { words: vec![0; count], others: Vec::new() }
    }

    #[inline(always)]
    pub(crate) fn add_whole(&mut self, index: usize, whole: i64) {
        match self.whole(index).and_then(|own| own.checked_add(whole)?.checked_mul(2)) {
            Some(word) => self.words[index] = word,
            None => self.add(index, whole.into()),
        }
    }

    #[inline(never)]
    pub(crate) fn add(&mut self, index: usize, number: RBig) {
        self.push((self.get(index).number() + number).into());
        self.words.swap_remove(index);
    }

    /// How a number compares with 0.
    #[inline]
    pub(crate) fn sign(&self, index: usize) -> Ordering {
        match self.whole(index) {
            Some(whole) => whole.cmp(&0),
            None => {
                self.others[self.words[index] as usize / 2].number().numerator().cmp(&IBig::ZERO)
            }
        }
    }

    #[inline]
    pub(crate) fn push_whole(&mut self, whole: i64) {
        match whole.checked_mul(2) {
            Some(word) => self.words.push(word),
            None => self.push_other(IBig::from(whole).into()),
        }
    }

    pub(crate) fn push(&mut self, amount: Formula) {
        match amount.as_whole() {
            Some(whole) => self.push_whole(whole),
            None => self.push_other(amount),
        }
    }

    /// The moves of one action often all earn the same.
    fn push_other(&mut self, amount: Formula) {
        if self.others.last() != Some(&amount) {
            self.others.push(amount);
        }
        self.words.push(2 * self.others.len() as i64 - 1);
    }

    /// The number, if it is whole and short.
    #[inline]
    pub(crate) fn whole(&self, index: usize) -> Option<i64> {
        Some(self.words[index]).filter(|word| word % 2 == 0).map(|word| word / 2)
    }

    pub(crate) fn get(&self, index: usize) -> Formula {
        match self.whole(index) {
            Some(whole) => IBig::from(whole).into(),
            None => self.others[self.words[index] as usize / 2].clone(),
        }
    }

    fn ends_with(&self, amount: &Formula) -> bool {
        self.words
            .last()
            .is_some_and(|&word| word % 2 != 0 && self.others[word as usize / 2] == *amount)
    }

    fn append(&mut self, later: Self) {
        let shift = 2 * self.others.len() as i64;
        self.words.extend(later.words.iter().map(|&word| word + shift * (word & 1)));
        self.others.extend(later.others);
    }
}

/// What the moves in a list of [`Edges`](super::edges::Edges) earn of one reward.
#[derive(Debug, Default)]
pub(crate) struct EdgeReward {
    pub(crate) name: String,
    /// Consecutive moves that each earn the same amount, as those of one action often do. Their starts and their ends
    /// ascend. A move that is in two runs earns both amounts.
    pub(crate) runs: Vec<Range<u32>>,
    pub(crate) amounts: Amounts,
}

impl EdgeReward {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// No earlier move is the later one.
    pub(crate) fn push(&mut self, edge: usize, amount: Formula) {
        match amount.as_whole() {
            Some(0) => {}
            Some(whole) => self.push_whole(edge, whole),
            None if self.amounts.ends_with(&amount) && self.goes_on(edge) => {}
            None => {
                self.amounts.push(amount);
                self.runs.push(edge as u32..edge as u32 + 1);
            }
        }
    }

    /// [`Self::push`] for a whole number that is not 0.
    #[inline(always)]
    pub(crate) fn push_whole(&mut self, edge: usize, amount: i64) {
        let is_repeat =
            amount.checked_mul(2).is_some_and(|word| self.amounts.words.last() == Some(&word));
        if !(is_repeat && self.goes_on(edge)) {
            self.amounts.push_whole(amount);
            self.runs.push(edge as u32..edge as u32 + 1);
        }
    }

    /// Adds a move to the last run, if it is next to that.
    #[inline(always)]
    fn goes_on(&mut self, edge: usize) -> bool {
        self.runs.last_mut().filter(|run| run.end == edge as u32).map(|run| run.end += 1).is_some()
    }

    /// Makes room for so many more runs, if the memory can be had.
    pub(crate) fn reserve(&mut self, runs: usize) {
        _ = self.runs.try_reserve(runs);
        _ = self.amounts.words.try_reserve(runs);
    }

    /// Each move that earns something, with the place of its amount.
    pub(crate) fn moves(&self) -> impl Iterator<Item = (usize, usize)> {
        let runs = self.runs.iter().cloned().enumerate();
        runs.flat_map(|(place, run)| run.map(move |edge| (edge as usize, place)))
    }

    pub(crate) fn amount(&self, edge: usize) -> Formula {
        let start = self.runs.partition_point(|run| run.end as usize <= edge);
        let end = self.runs.partition_point(|run| run.start as usize <= edge);
        (start..end).map(|place| self.amounts.get(place)).sum()
    }

    /// Adds the amounts of a list that follows so many moves.
    pub(crate) fn append(&mut self, moves: usize, later: Self) {
        let shifted = |run: &Range<u32>| run.start + moves as u32..run.end + moves as u32;
        self.runs.extend(later.runs.iter().map(shifted));
        self.amounts.append(later.amounts);
    }
}
