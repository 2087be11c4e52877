//! Matrix Market: a banner, a line with the size, and the entries. States are named from 1.

use super::text::context::Context;
use super::text::draft::Draft;
use crate::chain::model::{MAX_STATES, Model};
use crate::chain::names::{NameTable, Names};
use crate::message::fault::{Parsed, offset, refuse};
use crate::message::quoting::Quoted;
use crate::notation::numeral::Numeral;

const BANNER: &str = "%%MatrixMarket";

/// How many states a file may have beyond one for each of its bytes. A size then cannot cost much
/// more memory than the file does.
const SPARE_STATES: usize = 1 << 20;

pub(super) fn is_matrix_market(text: &str) -> bool {
    text.trim_start().get(..BANNER.len()).is_some_and(|start| start.eq_ignore_ascii_case(BANNER))
}

/// What the banner says.
struct Storage {
    /// Whether each entry comes with its row and column. If not, all are listed, column by column.
    has_coordinates: bool,
    /// Whether the entries have no weights, and each counts once.
    is_pattern: bool,
    /// Whether an entry off the diagonal stands for its mirror image too.
    is_symmetric: bool,
}

impl Storage {
    fn of(banner: &str) -> Option<Self> {
        let banner = banner.to_lowercase();
        match banner.split_whitespace().collect::<Vec<_>>()[..] {
            [
                _,
                "matrix",
                layout @ ("coordinate" | "array"),
                field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
                symmetry @ ("general" | "symmetric"),
            ] => Some(Self {
                has_coordinates: layout == "coordinate",
                is_pattern: field == "pattern",
                is_symmetric: symmetry == "symmetric",
            }),
            _ => None,
        }
    }

    /// The numbers of states and of entries on the line with the size.
    fn size(&self, line: &str) -> Option<(usize, usize)> {
        let numbers = line.split_whitespace().map(|field| field.parse().ok());
        match numbers.collect::<Option<Vec<usize>>>()?[..] {
            [rows, columns, ..] if rows != columns => None,
            [states, _, entries] if self.has_coordinates => Some((states, entries)),
            [states, _] if !self.has_coordinates => {
                let all = states.saturating_mul(states);
                Some((states, if self.is_symmetric { all / 2 + states.div_ceil(2) } else { all }))
            }
            _ => None,
        }
    }
}

pub(super) fn read(text: &str, context: &mut Context) -> Parsed<Model> {
    let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let banner = lines.next().unwrap_or(text);
    let Some(storage) = Storage::of(banner) else {
        refuse!(
            offset(text, banner),
            "this kind of Matrix Market file is not read",
            "save a matrix of real numbers or integers, as general or symmetric"
        );
    };
    let mut lines = lines.filter(|line| !line.starts_with('%'));
    let size = lines.next().unwrap_or(banner);
    let (size_at, most) = (offset(text, size), MAX_STATES.min(text.len() + SPARE_STATES));
    let Some((states, claimed)) = storage.size(size) else {
        let size = Quoted(size);
        refuse!(
            size_at,
            "{size} is not the size of a square matrix",
            "give it a row and a column for each state"
        );
    };
    if states > most {
        refuse!(
            size_at,
            "{states} states are over the limit of {most} for a file of this length",
            "leave out the states that have no moves"
        );
    }
    let first_row = |column| if storage.is_symmetric { column } else { 0 };
    let mut in_order =
        (0..states).flat_map(|column| (first_row(column)..states).map(move |row| (row, column)));
    let (mut draft, mut found) = (Draft::new(context.options), 0);
    for line in lines {
        let (at, mut fields) = (offset(text, line), line.split_whitespace());
        let mut state =
            || fields.next()?.parse::<usize>().ok()?.checked_sub(1).filter(|&state| state < states);
        let ends = if storage.has_coordinates { state().zip(state()) } else { in_order.next() };
        let weight = if storage.is_pattern { Some("1") } else { fields.next() };
        let (Some((row, column)), Some(weight), None) = (ends, weight, fields.next()) else {
            let line = Quoted(line);
            refuse!(
                at,
                "{line} is not an entry of this matrix, whose states are 1 to {states}",
                "export the file again"
            );
        };
        let mirror = (storage.is_symmetric && row != column).then_some((column, row));
        for (from, to) in [(row, column)].into_iter().chain(mirror) {
            draft.push(at, (from, to), Numeral::parse(weight), || (name(from), name(to)))?;
        }
        found += 1;
    }
    if found != claimed {
        refuse!(
            size_at,
            "the size calls for {claimed} entries, but {found} follow",
            "export the file again"
        );
    }
    // Every state of a matrix has a row.
    (0..states).for_each(|state| draft.push_words(size_at, state, state, 0, 1));
    let mut names = NameTable::default();
    (0..states).for_each(|state| _ = names.intern(&name(state)));
    draft.finish(Names::Listed(names), context)
}

fn name(state: usize) -> String {
    (state + 1).to_string()
}
