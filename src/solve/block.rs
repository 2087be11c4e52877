//! One strongly connected component of a system, and what is asked of it.

use dashu_int::{IBig, UBig};

use crate::graph::components::Components;
use crate::graph::groups::Groups;
use crate::graph::rows::Rows;

/// The entries of a vector that are not zero, each under its index.
pub(crate) type Sparse<V> = Vec<(u32, V)>;

/// A sparse vector of integers.
pub(crate) type Terms = Sparse<IBig>;

/// A view of A = diag(totals) − rows, or of its transpose, on one component.
pub(crate) struct Block<'a> {
    pub(crate) rows: &'a Rows,
    pub(crate) components: &'a Components,
    pub(crate) members: &'a [u32],
    /// Each row's place among the members of its component.
    pub(crate) places: &'a [u32],
    pub(crate) transposed: bool,
}

/// Right-hand sides for a block, and what is wanted of each one's solution.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Request<V, C = IBig> {
    pub(super) columns: Vec<Sparse<V>>,
    pub(super) outputs: Outputs<C>,
}

/// These unknowns, and then these sums of unknowns.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Outputs<C = IBig> {
    pub(super) entries: Vec<u32>,
    pub(super) sums: Vec<Sparse<C>>,
}

impl<C> Outputs<C> {
    pub(super) fn len(&self) -> usize {
        self.entries.len() + self.sums.len()
    }
}

impl Block<'_> {
    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    /// Loops and moves out of the block count too.
    pub(crate) fn move_count(&self) -> usize {
        self.members.iter().map(|&member| self.rows.columns(member as usize).len()).sum()
    }

    pub(crate) fn diagonal(&self, row: usize) -> UBig {
        self.rows.leaving(self.members[row] as usize)
    }

    /// Visits the entries off the diagonal: the row, the column, and the index of minus the value
    /// in [`Rows::weights`].
    #[inline(always)]
    pub(crate) fn for_each_entry(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let of = &self.components.of;
        for (row, &member) in self.members.iter().enumerate() {
            let (member, own) = (member as usize, of[member as usize]);
            for (entry, &to) in self.rows.span(member).zip(self.rows.columns(member)) {
                if of[to as usize] == own && to as usize != member {
                    let column = self.places[to as usize] as usize;
                    let (row, column) = if self.transposed { (column, row) } else { (row, column) };
                    visit(row, column, entry);
                }
            }
        }
    }

    /// The number of entries off the diagonal.
    pub(super) fn entry_count(&self) -> usize {
        let mut count = 0;
        self.for_each_entry(|_, _, _| count += 1);
        count
    }

    /// The most entries that the factors can have in the block's own order: the diagonal, each row from its
    /// first entry up to there, and each column likewise.
    pub(super) fn envelope(&self) -> usize {
        let mut reaches = vec![[0; 2]; self.len()];
        self.for_each_entry(|row, column, _| {
            let reach = &mut reaches[row.max(column)][usize::from(row < column)];
            *reach = row.abs_diff(column).max(*reach);
        });
        self.len() + reaches.as_flattened().iter().sum::<usize>()
    }

    /// Each row's columns, off the diagonal.
    pub(super) fn pattern(&self) -> Groups {
        let mut pairs = Vec::new();
        self.for_each_entry(|row, column, _| pairs.push((row, column as u32)));
        Groups::by_key(self.len(), pairs.iter().copied())
    }
}
