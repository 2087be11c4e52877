//! The sparse part of A = L·U modulo a prime, a panel of rows at a time.
//!
//! U has identity blocks on its diagonal. Each panel is eliminated against the finished panels of U,
//! so the pattern is found along the way, with no symbolic phase.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::dense_lu::{IDENTITY, invert};
use super::failure::Failure;
use super::panels::Panels;
use super::sparse_panels::SparsePanels;
use crate::graph::groups::Groups;
use crate::monitor::{Phase, Reporter};
use crate::number::bits::{mask, set_bits};
use crate::number::kernels::{Column, PANEL};
use crate::solve::field::{Field, widened};
use crate::solve::limits;

/// The columns of a square block.
type Square = [Column; PANEL];

/// Solving L·y = b takes a panel from b to D⁻¹·(b − L′·y), where D is L's diagonal block and L′ stands
/// to its left. That is b − [D⁻¹·L′ | I − D⁻¹]·[y; b], so both factors are used by `substitute`.
#[derive(Debug)]
pub(super) struct SparseLu {
    /// Those products for the sparse panels, and then L′ for the panels of the dense block.
    pub(super) lower: SparsePanels,
    /// The sparse panels, without their diagonal blocks.
    pub(super) upper: SparsePanels,
}

impl SparseLu {
    pub(super) fn empty() -> Self {
        Self { lower: SparsePanels::with_capacity(0), upper: SparsePanels::with_capacity(0) }
    }

    /// Factors `diagonal + rest` until what is left has filled in, and gives that Schur complement too.
    /// The factors should take about `fill` entries.
    pub(super) fn new(
        field: Field,
        diagonal: &[Column],
        rest: &SparsePanels,
        fill: usize,
        reporter: &Reporter,
    ) -> Result<(Self, Panels), Failure> {
        let (count, mut complement) = (diagonal.len(), None);
        let mut elimination = SparseElimination::new(count, fill);
        for (panel, pivots) in diagonal.iter().enumerate() {
            if panel % PANEL == 0 {
                reporter.report(Phase::Factoring, panel, count)?;
            }
            let eliminated = field.run(
                #[inline(always)]
                |field| {
                    elimination.workspace.load(panel, pivots, rest);
                    elimination.clear_left(field);
                    match &mut complement {
                        Some(complement) => elimination.finish_dense(complement),
                        None => elimination.finish_sparse(field)?,
                    }
                    Some(())
                },
            );
            eliminated.ok_or(Failure::ZeroPivot)?;
            let left = PANEL * (count - panel - 1);
            if complement.is_none()
                && is_full(elimination.lu.upper.panel(panel).0.len(), left, fill)
            {
                limits::check_factors(PANEL * count, left * left)?;
                complement = Some(Panels::zeros(left, left));
            }
        }
        Ok((elimination.lu, complement.unwrap_or_else(|| Panels::zeros(0, 0))))
    }
}

/// Whether the rest is dense, after a panel of U with so many of the `left` columns. Dense products
/// are faster by about a half. The order's `fill` guards against one long row among short ones.
fn is_full(columns: usize, left: usize, fill: usize) -> bool {
    3 * columns >= 2 * left && left.saturating_mul(left) / 4 <= fill
}

struct SparseElimination {
    lu: SparseLu,
    /// For each column of U, a bit for each row that is not zero.
    upper_rows: Groups,
    workspace: Workspace,
    /// The columns that are found for a panel of one factor.
    found: Vec<(u32, Column)>,
}

impl SparseElimination {
    fn new(panels: usize, fill: usize) -> Self {
        // About a third of a panel's entries are not zero.
        let columns = 3 * fill / (2 * PANEL);
        let lower = SparsePanels::with_capacity(PANEL * panels + columns);
        Self {
            lu: SparseLu { lower, upper: SparsePanels::with_capacity(columns) },
            upper_rows: Groups::default(),
            workspace: Workspace::new(panels),
            found: Vec::new(),
        }
    }

    /// Subtracts panels of U until the workspace has nothing in their columns, and notes the multipliers.
    #[inline(always)]
    fn clear_left(&mut self, field: Field) {
        self.found.clear();
        while let Some((block, square)) = self.workspace.take_before(self.lu.upper.count()) {
            let present = nonzero_columns(&square);
            for place in set_bits(present) {
                self.found.push(((PANEL * block + place) as u32, square[place]));
            }
            let (indices, columns) = self.lu.upper.panel(block);
            for ((&index, column), rows) in indices.iter().zip(columns).zip(&self.upper_rows[block])
            {
                if rows & present != 0 {
                    let terms = set_bits(rows & present)
                        .map(|place| (&square[place % PANEL], column[place % PANEL]));
                    let products = field.kernel.combination(terms);
                    let target = self.workspace.column(index as usize);
                    *target = field.subtract(widened(*target), products);
                }
            }
        }
    }

    /// Divides the panel by its diagonal block. Gives `None` if a pivot is zero.
    #[inline(always)]
    fn finish_sparse(&mut self, field: Field) -> Option<()> {
        let (panel, mut inverse) = self.workspace.take_before(usize::MAX)?;
        invert(field, &mut inverse)?;
        for (_, column) in &mut self.found {
            *column = field.reduce_all(field.kernel.dense(&inverse, column));
        }
        // The panel's own columns go first, as their products need not wait for the panel before it.
        for (index, (&unit, &column)) in (PANEL * panel..).zip(IDENTITY.iter().zip(&inverse)) {
            self.found.push((index as u32, field.subtract(widened(unit), widened(column))));
        }
        self.found.rotate_right(PANEL);
        self.lu.lower.push(&self.found);

        self.found.clear();
        while let Some((block, square)) = self.workspace.take_before(usize::MAX) {
            for place in set_bits(nonzero_columns(&square)) {
                let column = field.reduce_all(field.kernel.dense(&inverse, &square[place]));
                self.found.push(((PANEL * block + place) as u32, column));
            }
        }
        self.lu.upper.push(&self.found);
        self.upper_rows.push(self.found.iter().map(|(_, column)| nonzero_rows(column)));
        Some(())
    }

    /// Moves what is left of the panel to the Schur complement.
    #[inline(always)]
    fn finish_dense(&mut self, complement: &mut Panels) {
        let (panel, sparse) = (self.lu.lower.count(), self.lu.upper.count());
        self.lu.lower.push(&self.found);
        while let Some((block, square)) = self.workspace.take_before(usize::MAX) {
            *complement.block_mut(panel - sparse, PANEL * (block - sparse)) = square;
        }
    }
}

#[inline(always)]
fn nonzero_rows(column: &Column) -> u32 {
    mask(column.iter().map(|&entry| entry != 0))
}

#[inline(always)]
fn nonzero_columns(square: &Square) -> u32 {
    let mut present = 0;
    for (place, column) in square.iter().enumerate() {
        present |= u32::from(column.iter().fold(0, |bits, entry| bits | entry) != 0) << place;
    }
    present
}

/// The panel that is being eliminated, as the square blocks in which it has entries.
struct Workspace {
    /// For each block of columns, its place among the `squares`, or [`ABSENT`].
    places: Vec<u32>,
    squares: Vec<Square>,
    pending: BinaryHeap<Reverse<usize>>,
}

const ABSENT: u32 = u32::MAX;

impl Workspace {
    fn new(blocks: usize) -> Self {
        Self { places: vec![ABSENT; blocks], squares: Vec::new(), pending: BinaryHeap::new() }
    }

    /// Starts on a panel of `pivots + rest`.
    #[inline(always)]
    fn load(&mut self, panel: usize, pivots: &Column, rest: &SparsePanels) {
        self.squares.clear();
        let (indices, columns) = rest.panel(panel);
        for (&index, &column) in indices.iter().zip(columns) {
            *self.column(index as usize) = column;
        }
        for (row, &pivot) in pivots.iter().enumerate() {
            self.column(PANEL * panel + row)[row] = pivot;
        }
    }

    #[inline(always)]
    fn column(&mut self, index: usize) -> &mut Column {
        let place = &mut self.places[index / PANEL];
        if *place == ABSENT {
            *place = self.squares.len() as u32;
            self.squares.push(Square::default());
            self.pending.push(Reverse(index / PANEL));
        }
        &mut self.squares[*place as usize][index % PANEL]
    }

    /// Takes out the leftmost block, if its number is below `end`.
    #[inline(always)]
    fn take_before(&mut self, end: usize) -> Option<(usize, Square)> {
        let &Reverse(block) = self.pending.peek().filter(|first| first.0 < end)?;
        self.pending.pop();
        let place = std::mem::replace(&mut self.places[block], ABSENT);
        Some((block, self.squares[place as usize]))
    }
}
