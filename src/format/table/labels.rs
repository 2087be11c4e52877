//! Giving each row and each column of a table a name, so that one state has one name on both sides.

use foldhash::{HashMap, HashSet};

use super::layout::{Header, Layout};
use crate::Setting;
use crate::format::text::headings::{
    FROM, TO, are_in_one_word, has_word, is_one_of, is_quantity, is_total, run_backwards, words,
};
use crate::format::text::line::{counts_up, is_text};
use crate::format::text::options::Options;
use crate::format::text::spreadsheet::as_name;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;

/// The names are empty if the table has none.
pub(super) struct Labels {
    pub(super) rows: Vec<String>,
    pub(super) columns: Vec<String>,
    /// Whether the first column only numbers the rows, as R and pandas do when they have no names.
    pub(super) has_row_numbers: bool,
    /// Whether the headings say that the rows are where the moves go to.
    pub(super) say_transposed: bool,
}

impl Labels {
    pub(super) fn of(layout: &Layout, options: &Options) -> Parsed<Self> {
        let cells: Vec<_> = (0..layout.rows.len()).map(|row| layout.row_name(row)).collect();
        let rows: Vec<_> = cells.iter().map(|cell| as_name(cell).to_string()).collect();
        let Some(header) = &layout.header else {
            return Ok(Self {
                columns: rows.clone(),
                rows,
                has_row_numbers: false,
                say_transposed: false,
            });
        };
        let columns = header.names.iter().map(|cell| as_name(cell).to_string()).collect();
        let say_transposed = corner_says_transposed(&header.corner);
        let mut labels = Self { rows, columns, has_row_numbers: false, say_transposed };
        if !labels.share_a_name() {
            labels.strip_directions();
        }
        labels.match_letter_case();
        let states: Vec<_> = (0..cells.len()).filter(|&row| !is_total(cells[row])).collect();
        // Beside states that are numbers, a heading shows that the rows' numbers are states too.
        let are_states = layout.has_row_names
            && (is_one_of(&header.corner, &FROM) || is_one_of(&header.corner, &["row 0", "state"]))
            && header.names.iter().all(|name| !is_text(name));
        let may_be_numbers = !are_states
            && !labels.share_a_name()
            && counts_up(states.iter().map(|&row| cells[row]));
        if !layout.has_row_names || may_be_numbers {
            match columns_with_rows(header, states.len(), options) {
                Ok(names) => {
                    states
                        .into_iter()
                        .zip(names)
                        .for_each(|(row, name)| labels.rows[row] = name.into());
                    labels.has_row_numbers = layout.has_row_names;
                }
                Err(fault) if !layout.has_row_names => return Err(fault.at(header.at)),
                Err(_) => {}
            }
        }
        Ok(labels)
    }

    pub(super) fn share_a_name(&self) -> bool {
        share_a_name(&self.rows, &self.columns)
    }

    /// Makes `Well` of the row `From_Well` and the column `To_Well`.
    fn strip_directions(&mut self) {
        for (of_rows, of_columns, is_transposed) in [(FROM, TO, false), (TO, FROM, true)] {
            let strip = |names: &[String], words: &[&str]| -> Vec<String> {
                names.iter().map(|name| after_word(name, words).unwrap_or(name).into()).collect()
            };
            let (rows, columns) = (strip(&self.rows, &of_rows), strip(&self.columns, &of_columns));
            if share_a_name(&rows, &columns) {
                (self.rows, self.columns) = (rows, columns);
                self.say_transposed |= is_transposed;
                return;
            }
        }
    }

    /// Spells the columns as the rows do if the header is in another letter case. It is not if case
    /// tells two names on one side apart, or if only a stray name differs.
    fn match_letter_case(&mut self) {
        let rows: HashMap<_, _> =
            self.rows.iter().map(|name| (name.to_lowercase(), name)).collect();
        let lower: Vec<_> = self.columns.iter().map(|name| name.to_lowercase()).collect();
        let pairs = self
            .columns
            .iter()
            .zip(&lower)
            .filter_map(|(name, lower)| Some((name, *rows.get(lower)?)));
        let (alike, unlike): (Vec<_>, Vec<_>) = pairs.partition(|(column, row)| column == row);
        // A name such as `AA` or `3` is the same in a header of capitals.
        let has_small_letters = |name: &String| name.contains(char::is_lowercase);
        let is_one_to_one =
            rows.len() == self.rows.len() && HashSet::from_iter(&lower).len() == lower.len();
        if is_one_to_one
            && alike.iter().filter(|(name, _)| has_small_letters(name)).count() < unlike.len()
        {
            for (name, lower) in self.columns.iter_mut().zip(&lower) {
                rows.get(lower).into_iter().for_each(|row| name.clone_from(row));
            }
        }
    }
}

fn share_a_name(rows: &[String], columns: &[String]) -> bool {
    let columns: HashSet<_> = columns.iter().filter(|name| !is_total(name)).collect();
    rows.iter().any(|name| columns.contains(name))
}

/// A corner says what the rows are, and perhaps then what the columns are.
fn corner_says_transposed(corner: &str) -> bool {
    let (rows, columns) = corner.split_once(['\\', '/']).unwrap_or((corner, ""));
    let is_short = |heading| words(heading).len() <= 2;
    is_short(rows) && is_short(columns) && run_backwards(rows, columns)
        || has_word(rows, &TO) && has_word(columns, &FROM)
}

/// The rest of a name whose first word is one of some.
fn after_word<'a>(name: &'a str, words: &[&str]) -> Option<&'a str> {
    let mut pairs = name.chars().zip(name.char_indices().skip(1));
    let (_, (end, _)) = pairs.find(|&(a, (_, b))| !are_in_one_word(a, b))?;
    let rest = &name[end..];
    // After a space, a minus belongs to the name.
    let rest = rest.strip_prefix(['_', '-', '.', ':']).unwrap_or(rest).trim_start();
    (is_one_of(&name[..end], words) && !rest.is_empty()).then_some(rest)
}

/// The columns that some rows without names belong to, in order.
fn columns_with_rows<'a>(
    header: &'a Header,
    height: usize,
    options: &Options,
) -> Parsed<Vec<&'a str>> {
    let is_in = |names: &[String], name: &str| names.iter().any(|other| other == name);
    let names = header.names.iter().filter(|cell| !is_total(cell)).map(|cell| as_name(cell));
    let mut names: Vec<_> = names.filter(|name| !is_in(&options.reward_column, name)).collect();
    if names.len() > height {
        names.retain(|name| !(is_in(&options.drop, name) && is_quantity(name)));
    }
    let width = names.len();
    let kept = names.iter().filter(|name| !is_in(&options.drop, name)).count();
    if width > height
        && kept == height
        && let Some(name) = names[..height].iter().find(|name| is_in(&options.drop, name))
    {
        return Err(Fault::new(format!("it is not clear whether {} has a row", Quoted(name)))
            .advising("start each row with its name"));
    }
    if height == width || (height < width && (height == kept || options.row_names() == Some(false)))
    {
        return Ok(names);
    }
    let fault = Fault::new(format!("the table has {height} rows and {width} columns"))
        .advising("give it one of each for every state");
    Err(if height < width {
        fault.offering(Setting::off("row_names"), "if the last columns have no rows")
    } else {
        fault
    })
}
