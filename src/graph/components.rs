//! Strongly connected components, by Tarjan's search on an explicit stack.

use crate::graph::groups::{Groups, Pattern};
use crate::graph::rows::Rows;
use crate::number::kernels::prefetch;

/// The component of a row that the search did not reach.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// See [`as_one_component`].
const MANY_MOVES: usize = 4;

/// Components in reverse topological order: a row only leads to its own or an earlier one.
#[derive(Clone, Debug)]
pub(crate) struct Components {
    /// Each component's rows, ascending.
    pub(crate) members: Groups,
    /// Each row's component.
    pub(crate) of: Vec<u32>,
}

impl Components {
    /// The components that `roots` reach through rows that are `included`. Linear time.
    pub(crate) fn new(
        rows: &Rows,
        roots: impl IntoIterator<Item = usize>,
        included: impl Fn(usize) -> bool,
    ) -> Self {
        Self::of_pattern(rows.pattern(), roots, included)
    }

    /// [`Self::new`] for a graph without weights.
    pub(crate) fn of_pattern(
        rows: Pattern,
        roots: impl IntoIterator<Item = usize>,
        included: impl Fn(usize) -> bool,
    ) -> Self {
        Self::among(rows, reached(rows, roots, included))
    }

    /// It is not generic, so that it is compiled once.
    fn among(rows: Pattern, is_reached: Vec<bool>) -> Self {
        const NEW: u32 = 0;
        const CLOSED: u32 = u32::MAX;
        if let Some(members) = as_one_component(rows, &is_reached) {
            let of = is_reached
                .iter()
                .map(|&is_reached| if is_reached { 0 } else { UNREACHED })
                .collect();
            return Self { members: Groups::from_parts(vec![0, members.len()], members), of };
        }
        let reached = is_reached.into_iter();
        // While a row is open, its rank is its height on the stack of open rows, from 1.
        let mut rank: Vec<u32> =
            reached.map(|reached| if reached { NEW } else { CLOSED }).collect();
        let mut found =
            Self { members: Groups::with_capacity(rows.len()), of: vec![UNREACHED; rows.len()] };
        let mut open: Vec<u32> = Vec::new();
        // A row, its columns that are still to do, and the lowest rank that the others lead to.
        let mut path: Vec<(u32, &[u32], u32)> = Vec::new();
        // Moves mostly lead to later rows. Starting from the last then gives components in the order of
        // the rows, and each pass over them reads memory in order.
        for root in (0..rows.len()).rev() {
            if rank[root] != NEW {
                continue;
            }
            // In that order most rows lead only to finished ones, and need no search.
            if rows.columns(root).iter().all(|&to| rank[to as usize] == CLOSED) {
                (rank[root], found.of[root]) = (CLOSED, found.members.len() as u32);
                found.members.push([root as u32]);
                continue;
            }
            let mut entering = Some(root as u32);
            loop {
                if let Some(row) = entering.take() {
                    open.push(row);
                    rank[row as usize] = open.len() as u32;
                    let columns = rows.columns(row as usize);
                    for &next in columns.iter().take(8) {
                        prefetch(rows.offsets.get(next as usize));
                        prefetch(rank.get(next as usize));
                    }
                    path.push((row, columns, open.len() as u32));
                }
                let Some((row, mut columns, mut lowest)) = path.pop() else { break };
                while let Some(&next) = columns.split_off_first() {
                    if rank[next as usize] == NEW {
                        entering = Some(next);
                        break;
                    }
                    lowest = lowest.min(rank[next as usize]);
                }
                if entering.is_some() {
                    path.push((row, columns, lowest));
                } else if lowest == rank[row as usize] {
                    let first = lowest as usize - 1;
                    if first + 1 < open.len() {
                        open[first..].sort_unstable();
                    }
                    for &member in &open[first..] {
                        rank[member as usize] = CLOSED;
                        found.of[member as usize] = found.members.len() as u32;
                    }
                    found.members.push(open[first..].iter().copied());
                    open.truncate(first);
                } else if let Some(parent) = path.last_mut() {
                    parent.2 = parent.2.min(lowest);
                    prefetch(path[path.len().saturating_sub(8)].1.first());
                }
            }
        }
        found
    }

    /// For each component, whether `starts` reach it through components that are `allowed`.
    pub(crate) fn reached_from(
        &self,
        rows: &Rows,
        starts: &[usize],
        allowed: &[bool],
    ) -> Vec<bool> {
        let mut reached = vec![false; self.members.len()];
        let mut missing = allowed.iter().filter(|&&allowed| allowed).count();
        let mut reach = |row: usize, reached: &mut [bool]| {
            let component = self.of[row] as usize;
            if allowed.get(component) == Some(&true) && !reached[component] {
                reached[component] = true;
                missing -= 1;
            }
            missing > 0
        };
        let mut searching = starts.iter().all(|&start| reach(start, &mut reached));
        for (component, members) in self.members.iter().enumerate().rev() {
            if searching && reached[component] {
                let mut ends = members.iter().flat_map(|&row| rows.columns(row as usize));
                searching = ends.all(|&to| reach(to as usize, &mut reached));
            }
        }
        reached
    }

    /// Whether a row is on a cycle, which may be a loop.
    pub(crate) fn is_on_cycle(&self, rows: &Rows, row: usize) -> bool {
        rows.columns(row).iter().any(|&to| self.of[to as usize] == self.of[row])
    }

    /// For each component, the most moves that a path from it can make through rows that are
    /// `included`, or `None` if it can meet a cycle of them. A path may end on a row outside the search.
    pub(crate) fn longest_paths(
        &self,
        rows: &Rows,
        included: impl Fn(usize) -> bool,
    ) -> Vec<Option<u64>> {
        let mut longest: Vec<Option<u64>> = Vec::with_capacity(self.members.len());
        for members in self.members.iter() {
            let row = members[0] as usize;
            let onward = rows.columns(row).iter().filter(|&&to| included(to as usize));
            let mut lengths = onward.map(|&to| match self.of[to as usize] {
                UNREACHED => Some(1),
                component => Some((*longest.get(component as usize)?)? + 1),
            });
            let length = lengths.try_fold(0, |most: u64, length| Some(most.max(length?)));
            longest.push(length.filter(|_| members.len() == 1));
        }
        longest
    }

    /// For each component, whether it has a path to a row that is `marked`, inside it or beyond.
    pub(crate) fn leading_to(&self, rows: &Rows, marked: impl Fn(usize) -> bool) -> Vec<bool> {
        let mut leads = Vec::with_capacity(self.members.len());
        for members in self.members.iter() {
            let mut found = false;
            for &row in members {
                let beyond = |&to: &u32| {
                    leads.get(self.of[to as usize] as usize) == Some(&true) || marked(to as usize)
                };
                found =
                    found || marked(row as usize) || rows.columns(row as usize).iter().any(beyond);
            }
            leads.push(found);
        }
        leads
    }
}

/// The rows that are included, if a few passes show that each leads to each other. Where rows have many moves they
/// mostly do, and then the passes take a fraction of the time of a search, which jumps through memory.
fn as_one_component(rows: Pattern, is_included: &[bool]) -> Option<Vec<u32>> {
    let moves = rows.offsets[rows.len()] - rows.offsets[0];
    if moves < MANY_MOVES * rows.len() {
        return None;
    }
    let members = Vec::from_iter((0..rows.len() as u32).filter(|&row| is_included[row as usize]));
    let is_an_end = |&row: &u32| {
        rows.columns(row as usize).iter().all(|&to| to == row || !is_included[to as usize])
    };
    if members.iter().any(is_an_end) {
        return None;
    }
    let (mut leads_to_root, mut others) = (vec![false; rows.len()], members.clone());
    let root = others.remove(members.len().checked_sub(1)? / 2) as usize;
    leads_to_root[root] = true;
    // From the second pass on, each must leave only half as many.
    for most_left in
        std::iter::successors(Some(members.len()), |most| Some(most / 2).filter(|&most| most > 0))
    {
        others.retain(|&row| {
            leads_to_root[row as usize] =
                rows.columns(row as usize).iter().any(|&to| leads_to_root[to as usize]);
            !leads_to_root[row as usize]
        });
        if others.len() > most_left {
            return None;
        }
        others.reverse();
    }
    (others.is_empty() && reached(rows, [root], |row| is_included[row]) == is_included)
        .then_some(members)
}

/// For each row, whether `roots` reach it through rows that are `included`.
pub(crate) fn reached(
    rows: Pattern,
    roots: impl IntoIterator<Item = usize>,
    included: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let (mut reached, mut missing) = (vec![false; rows.len()], rows.len());
    let enter = |row: usize, reached: &mut [bool]| {
        let is_new = !reached[row] && included(row);
        reached[row] |= is_new;
        is_new
    };
    missing -= roots.into_iter().filter(|&root| enter(root, &mut reached)).count();
    // Rows ahead wait for their turn, so only moves backwards need a stack.
    let mut behind = Vec::new();
    for turn in 0..rows.len() {
        behind.extend((reached[turn] && missing > 0).then_some(turn));
        while let Some(row) = behind.pop() {
            for &to in rows.columns(row) {
                if enter(to as usize, &mut reached) {
                    missing -= 1;
                    behind.extend(((to as usize) < turn).then_some(to as usize));
                }
            }
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        /// The rows have so many moves that they are often one component, and often just fail to be.
        #[test]
        fn rows_share_a_component_if_each_leads_to_the_other(
            moves in prop::collection::vec(prop::collection::vec(0..12_u32, 3..7), 12),
            left_out in 0..24_usize,
        ) {
            let mut graph = Groups::default();
            moves.into_iter().for_each(|row| graph.push(row));
            let found = Components::of_pattern(graph.pattern(), 0..12, |row| row != left_out);
            let leads = Vec::from_iter((0..12).map(|root| reached(graph.pattern(), [root], |row| row != left_out)));
            for (a, b) in (0..12).flat_map(|a| (0..12).map(move |b| (a, b))) {
                prop_assert_eq!(found.of[a] == found.of[b] && a != left_out, leads[a][b] && leads[b][a]);
            }
        }
    }
}
