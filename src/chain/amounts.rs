//! The amounts of a reward in the order that their moves were given, at one word for each whole number.

use dashu_ratio::RBig;

use num_traits::Zero;

use crate::number::formula::Formula;

/// A list of numbers or formulas.
#[derive(Debug, Default)]
pub(crate) struct Amounts {
    /// An even word is twice a whole number. An odd one is twice a place in `others`, plus 1.
    words: Vec<i64>,
    pub(crate) others: Vec<Formula>,
}

impl Amounts {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self { words: Vec::with_capacity(capacity), others: Vec::new() }
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
        self.others.clear();
    }

    pub(crate) fn zeros(count: usize) -> Self {
        Self { words: vec![0; count], others: Vec::new() }
    }

    #[inline]
    pub(crate) fn add_whole(&mut self, index: usize, whole: i64) {
        match self.whole(index).and_then(|own| own.checked_add(whole)?.checked_mul(2)) {
            Some(word) => self.words[index] = word,
            None => self.add(index, whole.into()),
        }
    }

    pub(crate) fn add(&mut self, index: usize, number: RBig) {
        self.push((self.get(index).number() + number).into());
        self.words.swap_remove(index);
    }

    #[inline]
    pub(crate) fn push_whole(&mut self, whole: i64) {
        match whole.checked_mul(2) {
            Some(word) => self.words.push(word),
            None => self.push_other(dashu_int::IBig::from(whole).into()),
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
            Some(whole) => dashu_int::IBig::from(whole).into(),
            None => self.others[self.words[index] as usize / 2].clone(),
        }
    }

    /// Whether two neighbours are stored as one.
    pub(crate) fn are_shared(&self, a: usize, b: usize) -> bool {
        self.words[a] == self.words[b]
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
    /// The numbers of the moves that earn something, ascending. A move that comes twice earns both amounts.
    pub(crate) edges: Vec<u32>,
    pub(crate) amounts: Amounts,
}

impl EdgeReward {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// No earlier move is the later one.
    pub(crate) fn push(&mut self, edge: usize, amount: Formula) {
        if !amount.is_zero() {
            self.edges.push(edge as u32);
            self.amounts.push(amount);
        }
    }

    pub(crate) fn amount(&self, edge: usize) -> Formula {
        let [start, end] =
            [edge, edge + 1].map(|edge| self.edges.partition_point(|&own| (own as usize) < edge));
        (start..end).map(|place| self.amounts.get(place)).sum()
    }

    /// Adds the amounts of a list that follows so many moves.
    pub(crate) fn append(&mut self, moves: usize, later: Self) {
        self.edges.extend(later.edges.iter().map(|edge| edge + moves as u32));
        self.amounts.append(later.amounts);
    }
}
