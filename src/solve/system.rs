//! The one linear system: A·X = B or Aᵀ·X = B, where A = diag(totals) − rows on some components.
//!
//! A is block triangular, with a block for each component. This file finds the order of the blocks,
//! and what each row takes from earlier ones.

use super::block::Block;
use crate::graph::components::{Components, UNREACHED};
use crate::graph::groups::Groups;
use crate::graph::rows::Rows;

pub(crate) struct System<'a> {
    pub(super) rows: &'a Rows,
    pub(super) components: &'a Components,
    pub(super) transposed: bool,
    /// The components that take part, each after those that it depends on.
    pub(super) order: Vec<u32>,
    /// For each row, the rows of other components that it depends on, with the weight's index.
    pub(super) inputs: Groups<(u32, u32)>,
    /// See [`Block::places`]. It is empty if no component has two rows.
    places: Vec<u32>,
}

impl<'a> System<'a> {
    /// Some weight must lead out of each `active` component, or A is singular.
    pub(crate) fn new(
        rows: &'a Rows,
        components: &'a Components,
        active: &[bool],
        transposed: bool,
    ) -> Self {
        let mut order: Vec<_> = (0..active.len() as u32).filter(|&c| active[c as usize]).collect();
        let mut links = Vec::with_capacity(rows.entry_count().min(4 * order.len()));
        for &component in &order {
            for &from in &components.members[component as usize] {
                for (entry, &to) in rows.span(from as usize).zip(rows.columns(from as usize)) {
                    let other = components.of[to as usize];
                    if other != component && other != UNREACHED && active[other as usize] {
                        let (row, input) = if transposed { (to, from) } else { (from, to) };
                        links.push((row, input, entry as u32));
                    }
                }
            }
        }
        if transposed {
            order.reverse();
        }
        let links = links.iter().map(|&(row, input, entry)| (row as usize, (input, entry)));
        let inputs = Groups::by_key(rows.len(), links);
        let mut places = Vec::new();
        let all_members = order.iter().map(|&component| &components.members[component as usize]);
        for members in all_members.filter(|members| members.len() > 1) {
            places.resize(rows.len(), 0);
            (0..).zip(members).for_each(|(place, &member)| places[member as usize] = place);
        }
        Self { rows, components, transposed, order, inputs, places }
    }

    pub(crate) fn largest_block(&self) -> usize {
        let sizes =
            self.order.iter().map(|&component| self.components.members[component as usize].len());
        sizes.max().unwrap_or(0)
    }

    /// The same blocks without the weights between them. The inverse keeps its diagonal.
    pub(crate) fn unlinked(self) -> Self {
        Self { inputs: Groups::by_key(self.rows.len(), [].into_iter()), ..self }
    }

    pub(super) fn block(&self, component: u32) -> Block<'_> {
        let Self { rows, components, transposed, .. } = *self;
        let members = &components.members[component as usize];
        Block { rows, components, members, places: &self.places, transposed }
    }

    /// The components of several rows, from a place in the order on.
    pub(super) fn blocks_from(&self, place: usize) -> impl Iterator<Item = u32> + Clone {
        let components = self.order[place..].iter().copied();
        components.filter(|&component| self.components.members[component as usize].len() > 1)
    }
}
