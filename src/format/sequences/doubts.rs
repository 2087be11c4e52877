//! Texts that would be misread as a sequence on each line. They are refused, unless the user says
//! what the symbols are.

use foldhash::HashSet;

use super::arrows::{has_bare_arrow, is_path, is_word};
use super::cells::{DELIMITERS, lines_as_cells, split_cells, unwrapped};
use super::symbols::Symbols;
use super::times::is_iso_time;
use super::unused_columns::{names_ids, names_times};
use crate::format::text::headings::MISSING;
use crate::format::text::line::Line;
use crate::format::text::separators::is_number;
use crate::format::text::tabular::Tabular;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::{Quoted, list};
use crate::notation::flaw::is_numeric_date;
use crate::{Action, Remedy, Setting};

/// So many lines at the top are looked at. A pattern needs the fewest to show.
const SAMPLE: usize = 2000;
const FEWEST: usize = 3;

/// A longer line is more likely the row of a map than the name of a state.
const MAX_NAME: usize = 30;

/// A wider line is a sequence, and is not worth copying.
const MAX_COLUMNS: usize = 500;

const PATH_HEADINGS: [&str; 3] = ["path", "journey", "sequence"];

/// `symbols` is what the lines would be split into.
pub(super) fn check_lines(file: &Tabular, lines: &[&str], symbols: Symbols) -> Parsed<()> {
    let lines = &lines[..lines.len().min(SAMPLE)];
    let (doubt, plain) = match symbols {
        Symbols::Arrows => (table_of_paths(lines), "arrows"),
        Symbols::Cells => {
            let doubt = bare_arrows(lines).or_else(|| log(file)).or_else(|| row_names(lines));
            (doubt.or_else(|| prefaces(lines, split_cells)), "cells")
        }
        _ => {
            let doubt = bare_arrows(lines).or_else(|| log(file)).or_else(|| column(lines));
            let are_words = symbols == Symbols::Words;
            let of_words =
                || names_with_spaces(lines).or_else(|| prefaces(lines, str::split_whitespace));
            (
                doubt.or_else(|| are_words.then(of_words)?),
                if are_words { "words" } else { "characters" },
            )
        }
    };
    let doubt = match (doubt, heads_sequences(file).filter(|_| symbols != Symbols::Arrows)) {
        (Some(fault), Some(columns)) => Some(fault.with_first(columns)),
        (None, Some(columns)) if symbols == Symbols::Cells => {
            Some(Fault::new("no cell of the first line comes again, as in a header").with(columns))
        }
        (doubt, _) => doubt,
    };
    doubt.map_or(Ok(()), |fault| Err(fault.offering(by(plain), "if each line is a sequence")))
}

/// What rows that are no table of weights hold, if they look like examples.
pub(crate) fn looks_like_examples(file: &Tabular) -> Option<&'static str> {
    let lines = &file.sample;
    let is_symbol = |cell: &str| !is_number(cell) && !cell.contains(['=', '(', '[', '{', '*', '-']);
    let are_sequences = lines.iter().any(|line| line.used() > 2)
        && lines.iter().all(|line| line.filled().all(is_symbol));
    let has_times = |rows: Vec<&Line>| {
        Column::all_of(&rows[1..]).iter().zip(rows[0].cells()).any(|(column, heading)| {
            column.all(is_date)
                || (column.all(is_number) && (names_times(heading) || names_ids(heading)))
        }) && Column::all_of(&rows[1..]).iter().any(Column::holds_states)
    };
    match table_rows(file).is_some_and(has_times) {
        true => Some("a log, with one observation on each line"),
        false => (are_sequences && repeat(&Vec::from_iter(lines.iter().flat_map(Line::filled))))
            .then_some("example sequences"),
    }
}

/// The remedy for a first line whose cells never recur, above columns that share their symbols.
fn heads_sequences(file: &Tabular) -> Option<Remedy> {
    let [first, body @ ..] = &file.sample[..] else { return None };
    let (headings, symbols) =
        (distinct(first.filled()), distinct(body.iter().flat_map(Line::filled)));
    let in_column = |column| {
        distinct(body.iter().map(|line| line.cell(column)).filter(|cell| !cell.is_empty())).len()
    };
    let is_header = body.len() > 1
        && first.len() <= MAX_COLUMNS
        && (2..=headings.len()).contains(&first.filled().count())
        && body.iter().all(|line| line.used() <= first.used())
        && headings.is_disjoint(&symbols)
        && (0..first.used()).map(in_column).sum::<usize>() > symbols.len()
        && file
            .find_row(body[0].at, |cells| cells.iter().any(|cell| headings.contains(cell)))
            .is_none();
    is_header.then(|| Remedy::using(by("columns"), "if each column is a sequence"))
}

/// For paths that would be split into words.
pub(super) fn check_words(paths: &[&str]) -> Parsed<()> {
    let doubt = names_with_spaces(&paths[..paths.len().min(SAMPLE)]);
    doubt.map_or(Ok(()), |fault| Err(fault.offering(by("words"), "if they are words")))
}

/// For a text with one state on each line.
pub(super) fn check_heading(text: &str) -> Parsed<()> {
    let Some(first) = heading(lines_as_cells(text).map(unwrapped)) else { return Ok(()) };
    Err(Fault::new(format!("the first line, {}, never comes again", Quoted(first)))
        .offering(Setting::text("state", first), "instead if it is a heading")
        .offering(Setting::on("as_is"), "if it is a state"))
}

/// The first cell of a column, if it is a word that never comes again.
fn heading<'a>(mut cells: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let first = cells.next().filter(|first| first.chars().count() > 1 && !is_number(first))?;
    (!MISSING.contains(&first) && cells.all(|cell| cell != first)).then_some(first)
}

fn by(symbols: &str) -> Setting {
    Setting::text("by", symbols)
}

/// Paths under a heading, or with further cells beside them.
fn table_of_paths(lines: &[&str]) -> Option<Fault> {
    let first = lines[0].to_lowercase();
    let has_heading = !first.contains(['>', '→'])
        && PATH_HEADINGS.iter().any(|word| first.contains(word))
        && !lines[1..].iter().any(|line| line.contains(lines[0].trim()));
    let mut paths = lines.iter().filter(|line| is_path(line) || has_bare_arrow(line));
    let has_cells = paths.all(|line| split_cells(line).count() > 1);
    (has_heading || has_cells).then(|| {
        let purpose = "to name their column, which needs a heading";
        Fault::new("this looks like a table with a column of paths")
            .offering(Setting::open("paths", "COLUMN"), purpose)
    })
}

/// Paths such as `mail>buy`, which could also be a map.
fn bare_arrows(lines: &[&str]) -> Option<Fault> {
    let marked = || lines.iter().filter(|line| line.contains('>'));
    let first = marked().next().filter(|_| marked().all(|line| has_bare_arrow(line)))?;
    table_of_paths(lines).or_else(|| {
        let fault = Fault::new(format!("{} looks like a path", Quoted(first)));
        Some(fault.offering(by("arrows"), "to split it at each >"))
    })
}

/// One state on each line. Such lines are short, and are numbers or repeat themselves, which
/// example sequences seldom do.
fn column(lines: &[&str]) -> Option<Fault> {
    let cells: Vec<_> = lines.iter().map(|line| unwrapped(line)).collect();
    let (_, rest) = cells.split_first()?;
    let is_name = |cell: &&str| {
        cell.len() <= MAX_NAME && !cell.contains(DELIMITERS) && (cell.is_empty() || is_word(cell))
    };
    // Longer runs of digits may well be sequences.
    let is_reading = |cell: &&str| {
        let is_short = cell.len() <= 3 && !(cell.len() > 1 && cell.starts_with('0'));
        MISSING.contains(cell) || is_number(cell) && (is_short || cell.contains(['.', '-']))
    };
    let are_marks = cells.iter().all(|cell| cell.chars().count() == 1);
    let are_names =
        (repeat(&cells) || repeat(rest)) && cells.iter().all(is_name) && !do_words_chain(&cells);
    if cells.len() < FEWEST || !(are_marks || are_names || rest.iter().all(is_reading)) {
        return None;
    }
    let fault = Fault::new("this looks like one state on each line");
    let all = "to read them all as one sequence";
    Some(match heading(cells.iter().copied()) {
        Some(first) => {
            let purpose = format!("if {} is a heading", Quoted(first));
            let fault = fault.offering(Setting::text("state", first), purpose);
            fault.with(Remedy::new(Action::Use(vec![by("lines"), Setting::on("as_is")]), all))
        }
        None => fault.offering(by("lines"), all),
    })
}

/// Cells whose names have more spaces than the lines have delimiters. In prose, a comma has a space
/// after it, and the phrases between commas seldom repeat.
fn names_with_spaces(lines: &[&str]) -> Option<Fault> {
    let divided = || lines.iter().filter(|line| line.contains(DELIMITERS));
    let first = divided().next()?;
    let after_marks = || divided().flat_map(|line| line.split(DELIMITERS).skip(1));
    let touching = after_marks().filter(|cell| cell.starts_with(char::is_alphabetic)).count();
    let cells: Vec<_> = divided().flat_map(|line| split_cells(line)).collect();
    (2 * touching > after_marks().count() || repeat(&cells)).then(|| {
        Fault::new(format!("{} could be cells or words", Quoted(first)))
            .offering(by("cells"), "if the states' names have spaces")
    })
}

/// Whether a third of some cells are repeats.
fn repeat(cells: &[&str]) -> bool {
    3 * distinct(cells.iter().copied()).len() <= 2 * cells.len()
}

/// A comment above the sequences, or an id such as `u1` before each.
fn prefaces<'a, S: Iterator<Item = &'a str>>(
    lines: &[&'a str],
    split: fn(&'a str) -> S,
) -> Option<Fault> {
    let later = distinct(lines.iter().flat_map(|line| split(line).skip(1)));
    let firsts = distinct(lines.iter().filter_map(|line| split(line).next()));
    let is_comment = |line: &&&'a str| {
        line.starts_with('#') && split(line).next().is_some_and(|first| !later.contains(first))
    };
    let has_digit = |symbol: &&str| symbol.contains(char::is_numeric);
    if let Some(comment) = lines
        .iter()
        .find(is_comment)
        .filter(|_| !later.iter().any(|symbol| symbol.starts_with('#')))
    {
        return Some(
            Fault::new(format!("{} looks like a comment", Quoted(comment))).advising("remove it"),
        );
    }
    let are_ids = firsts.len() > 1 && firsts.iter().all(has_digit) && !later.iter().any(has_digit);
    (are_ids && !later.is_empty()).then(names_before_sequences)
}

/// Whether some word both follows one and is followed by one, as it would not in `light rain`.
fn do_words_chain(lines: &[&str]) -> bool {
    let words = || lines.iter().map(|line| line.split_whitespace());
    let following = distinct(words().flat_map(|words| words.skip(1)));
    words().flat_map(|words| words.rev().skip(1)).any(|word| following.contains(word))
}

/// A table whose columns hold different things. In sequences, any symbol may turn up in any column.
fn log(file: &Tabular) -> Option<Fault> {
    let rows = table_rows(file)?;
    let (first, body) = rows.split_first()?;
    let has_headings = are_headings(first, &Column::all_of(body));
    let columns = Column::all_of(if has_headings { body } else { &rows });
    let has_times = columns.iter().any(|column| column.all(is_date)) || are_numbered(&rows);
    let has_numbers = columns.iter().any(|column| column.all(is_number) && column.values.len() > 1);
    let has_states = columns.iter().any(Column::holds_states);
    let are_ids_and_states = matches!(&columns[..], [ids, states]
        if ids.holds_states() && states.holds_states() && ids.values.is_disjoint(&states.values));
    let is_log = match file.has_spaces_between_cells() {
        // Lines of prose may differ from the first by chance.
        true => has_times || has_numbers && (has_headings || has_states),
        false => has_times || has_headings || has_numbers && has_states || are_ids_and_states,
    };
    let purpose = match has_headings {
        true => {
            format!("(the last two if it has them) to choose from [{}]", list(&first.to_strings()))
        }
        false => "once it has a line of headings".into(),
    };
    let columns = ["state", "id", "time"].map(|name| Setting::open(name, "COLUMN"));
    is_log.then(|| {
        Fault::new("this looks like a log, with one observation on each line")
            .with(Remedy::new(Action::Use(columns.into()), purpose))
            .advising("remove any headings and ids if the sequences run along the lines")
    })
}

/// Whether narrow rows start with whole numbers in ascending order, as an id and a step do. A few
/// sequences may do so by chance.
fn are_numbered(rows: &[&Line]) -> bool {
    let key = |row: &&Line| match Vec::from_iter(row.cells())[..] {
        [step, _] => Some((0, step.parse::<u64>().ok()?)),
        [id, step, _] => Some((id.parse::<u64>().ok()?, step.parse().ok()?)),
        _ => None,
    };
    rows.len() > FEWEST + 1 && rows.iter().map(key).is_sorted_by(|a, b| a.is_some() && a < b)
}

/// Whether no cell of a row is like anything below it.
fn are_headings(row: &Line, below: &[Column]) -> bool {
    let cells = distinct(row.cells());
    row.cells().any(|cell| cell.chars().count() > 1)
        && !row.cells().zip(below).any(|(cell, column)| is_figure(cell) && column.all(is_figure))
        && below.iter().all(|column| column.values.is_disjoint(&cells))
}

/// Sequences that each come after a cell of their own, which is found nowhere else.
fn row_names(lines: &[&str]) -> Option<Fault> {
    let firsts = distinct(lines.iter().filter_map(|line| split_cells(line).next()));
    let mut later = lines.iter().flat_map(|line| split_cells(line).skip(1));
    let are_names = firsts.len() == lines.len() && !later.any(|cell| firsts.contains(cell));
    (are_names && lines.len() >= FEWEST).then(names_before_sequences)
}

fn names_before_sequences() -> Fault {
    Fault::new("each line starts with what looks like a name, and not like a state")
        .advising("remove that column and any headings")
}

/// The top rows, if they all have one length but for a few titles or remarks, which are left out.
fn table_rows<'a>(file: &'a Tabular) -> Option<Vec<&'a Line>> {
    let (all, width) = (file.sample.len(), file.sample.get(file.sample.len() / 2)?.len());
    let rows = file.sample.iter().filter(|row| row.len() == width && width <= MAX_COLUMNS);
    let rows = Vec::from_iter(rows.skip_while(|row| row.filled().count() < 2));
    (rows.len() >= FEWEST && all - rows.len() <= FEWEST.min(all / 3)).then_some(rows)
}

/// What a column holds, apart from missing values.
struct Column<'a> {
    values: HashSet<&'a str>,
    rows: usize,
}

impl<'a> Column<'a> {
    /// There is at least one row, and all have one length.
    fn all_of(rows: &[&'a Line]) -> Vec<Self> {
        (0..rows[0].len()).map(|place| Self::of(rows, place)).collect()
    }

    fn of(rows: &[&'a Line], place: usize) -> Self {
        let cells = rows.iter().map(|row| row.cell(place));
        let present = cells.filter(|cell| !cell.is_empty() && !MISSING.contains(cell));
        Self { rows: present.clone().count(), values: distinct(present) }
    }

    fn all(&self, test: fn(&str) -> bool) -> bool {
        self.rows > 0 && self.values.iter().all(|value| test(value))
    }

    /// Whether it holds several words, of which some repeat.
    fn holds_states(&self) -> bool {
        (2..self.rows).contains(&self.values.len()) && self.all(|value| !is_number(value))
    }
}

fn is_figure(cell: &str) -> bool {
    is_number(cell) || is_date(cell)
}

/// In ISO 8601, or as in 31/01/2024.
fn is_date(cell: &str) -> bool {
    is_iso_time(cell) || is_numeric_date(cell)
}

fn distinct<'a>(values: impl Iterator<Item = &'a str>) -> HashSet<&'a str> {
    values.collect()
}
