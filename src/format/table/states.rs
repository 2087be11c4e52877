//! Matching a table's rows with its columns by their names.

use super::grid::Grid;
use crate::chain::names::{NameTable, Names};
use crate::message::fault::{Parsed, refuse};
use crate::message::quoting::Quoted;

/// The states are the grid's rows in order, and then the columns that have no row.
pub(super) struct States {
    pub(super) names: Names,
    /// The state of each of the grid's columns.
    pub(super) of_columns: Vec<usize>,
}

impl States {
    pub(super) fn find(grid: &Grid) -> Parsed<Self> {
        let (layout, labels) = (grid.layout, &grid.labels);
        if layout.header.is_none() && !layout.has_row_names {
            let states = grid.rows.len();
            return Ok(Self { names: Names::Numbered(states), of_columns: (0..states).collect() });
        }
        let columns = grid
            .columns
            .iter()
            .map(|&column| (layout.start(), layout.column_name(column), &*labels.columns[column]));
        let rows = grid
            .rows
            .iter()
            .map(|&row| (layout.rows[row].at, layout.row_name(row), &*labels.rows[row]));
        let columns = distinct("columns", columns.filter(|_| layout.header.is_some()))?;
        let mut names = distinct("rows", rows)?;
        if layout.header.is_some() && columns.iter().all(|name| names.find(name).is_none()) {
            refuse!(
                layout.start(),
                "no row has the name of a column",
                "give each state one name in both places"
            );
        }
        let of_columns =
            grid.columns.iter().map(|&column| names.intern(&labels.columns[column])).collect();
        Ok(Self { names: Names::Listed(names), of_columns })
    }
}

/// Takes an offset, a cell and a name for each row or column. A guarded cell may give an empty name.
fn distinct<'a>(
    kind: &str,
    labels: impl Iterator<Item = (usize, &'a str, &'a str)>,
) -> Parsed<NameTable> {
    let mut names = NameTable::default();
    for (index, (at, cell, name)) in labels.enumerate() {
        if cell.is_empty() && name.is_empty() {
            refuse!(at, "one of the {kind} has no name", "name it or remove it");
        }
        if names.intern(name) != index {
            let name = Quoted(name);
            refuse!(at, "two {kind} are named {name}", "rename one");
        }
    }
    Ok(names)
}
