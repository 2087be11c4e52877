//! The grids of a sweep's answers, one below another.

use std::borrow::Cow;
use std::hash::RandomState;

use indexmap::IndexMap;

use super::Sweep;
use super::answer::Key;
use super::grid::{Grid, check_cells, nearest_float};
use super::wide::WideTable;
use crate::graph::groups::Groups;
use crate::present::Cell;
use crate::{Result, parallel};

/// The numbers of a [`Sweep`] in rows and columns. A state may be an outcome only in some scenarios, so the columns are
/// those of all the answers together.
pub struct SweepGrid<'a> {
    sweep: &'a Sweep,
    grids: Vec<Grid<'a>>,
    /// By their names.
    columns: IndexMap<Vec<Cow<'a, str>>, SharedColumn<'a>, RandomState>,

    /// For each grid, the number of each of its columns here.
    places: Groups,
}

struct SharedColumn<'a> {
    /// The first scenario that has it, and its keys there.
    scenario: usize,
    keys: Vec<Key<'a>>,
    /// What stands for it in a grid that lacks it.
    gap: &'a Cell,
}

impl Sweep {
    /// Each answer's [`grid`](super::Answer::grid), stacked.
    ///
    /// # Errors
    /// Those of [`Answer::grid`](super::Answer::grid).
    pub fn grid(&self, key: Option<&str>) -> Result<SweepGrid<'_>> {
        let grids =
            self.answers().iter().map(|answer| answer.grid(key)).collect::<Result<Vec<_>>>()?;
        let (mut columns, mut places) = (IndexMap::default(), Groups::default());
        for (number, grid) in grids.iter().enumerate() {
            places.push(grid.columns().zip(grid.gaps()).map(|(keys, gap)| {
                let column = columns.entry(keys.iter().map(|&key| grid.answer.name(key)).collect());
                let place = column.index() as u32;
                column.or_insert(SharedColumn { scenario: number, keys, gap });
                place
            }));
        }
        let grid = SweepGrid { sweep: self, grids, columns, places };
        check_cells(grid.shape()).map(|()| grid)
    }
}

impl<'a> SweepGrid<'a> {
    /// The counts of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        [self.grids.iter().map(Grid::row_count).sum(), self.columns.len()]
    }

    /// The grid of each scenario, whose rows are those here.
    pub fn grids(&self) -> &[Grid<'a>] {
        &self.grids
    }

    /// The keys of each column, with the number of a scenario whose answer they are from.
    pub fn columns(&self) -> impl Iterator<Item = (usize, &[Key<'a>])> {
        self.columns.values().map(|own| (own.scenario, &own.keys[..]))
    }

    /// Row by row.
    pub fn cells(&self) -> Vec<&'a Cell> {
        let own = self.grids.iter().map(|grid| grid.cells().collect());
        self.spread(own, &Vec::from_iter(self.columns.values().map(|own| own.gap)))
    }

    /// See [`Grid::floats`].
    ///
    /// # Errors
    /// Those of [`Grid::floats`].
    pub fn floats(&self) -> Result<Option<Vec<f64>>> {
        let own =
            parallel::try_map(self.grids.iter().collect(), 1000 * self.grids.len(), Grid::floats)?;
        let gaps = Vec::from_iter(
            self.columns.values().map(|own| nearest_float(own.gap).unwrap_or(f64::NAN)),
        );
        Ok(own
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .map(|own| self.spread(own.into_iter(), &gaps)))
    }

    fn spread<T: Copy>(&self, own: impl Iterator<Item = Vec<T>>, gaps: &[T]) -> Vec<T> {
        let mut all = Vec::new();
        for ((cells, places), grid) in own.zip(self.places.iter()).zip(&self.grids) {
            for row in 0..grid.row_count() {
                let start = all.len();
                all.extend_from_slice(gaps);
                places
                    .iter()
                    .zip(&cells[row * places.len()..])
                    .for_each(|(&place, &cell)| all[start + place as usize] = cell);
            }
        }
        all
    }
}

impl WideTable for SweepGrid<'_> {
    fn shape(&self) -> [usize; 2] {
        self.shape()
    }

    fn row_headings(&self) -> Vec<String> {
        self.sweep
            .scenarios()
            .names()
            .chain(self.grids[0].row_headings())
            .map(String::from)
            .collect()
    }

    fn column_headings(&self) -> Vec<String> {
        self.columns.keys().map(|names| names.join(" ")).collect()
    }

    fn row_names(&self) -> impl Iterator<Item = Vec<String>> {
        self.sweep.scenarios().iter().zip(&self.grids).flat_map(|(scenario, grid)| {
            grid.row_names().map(move |names| {
                scenario.values().map(|(_, value)| value.to_string()).chain(names).collect()
            })
        })
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.cells().into_iter()
    }
}
