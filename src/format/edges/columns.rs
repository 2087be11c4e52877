//! Which of an edge list's columns holds what.

use super::header::Header;
use super::roles::{
    WEIGHT_HEADINGS, action_rank, end_candidates, is_action, is_identifier, is_probability,
    is_rate, numbers_rows,
};
use crate::chain::names::NameTable;
use crate::format::text::formula_cells::may_be_rest;
use crate::format::text::headings::{find_column, is_same_heading, named_twice};
use crate::format::text::options::{Contents, Options};
use crate::format::text::separators::is_number;
use crate::format::text::spreadsheet::as_name;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::{Quoted, list};
use crate::notation::flaw::is_words;
use crate::{Action, Setting, WeightKind};

/// How many columns a message offers for one use.
pub(super) const MAX_OFFERS: usize = 4;

pub(crate) struct Columns {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(super) action: Option<usize>,
    pub(super) weight: Option<usize>,
    /// What the weights are, if their heading says so.
    pub(super) kind: Option<WeightKind>,
    /// Each of these is a reward, or holds remarks.
    pub(super) further: Vec<usize>,
}

impl Columns {
    /// The columns that the lines are `selected` by hold nothing else.
    pub(super) fn of(
        header: &Header,
        selected: &[usize],
        action: Option<usize>,
        options: &Options,
    ) -> Parsed<Self> {
        let headings = &header.cells;
        let places = (!header.is_written).then(|| &headings[..headings.len().min(3)]);
        let chosen = options
            .columns
            .as_ref()
            .map(|chosen| &chosen.0[..])
            .or(places.filter(|places| places.len() > 1));
        let [from, to] = match chosen {
            Some(chosen) => [find(headings, &chosen[0])?, find(headings, &chosen[1])?],
            None => only_ends(headings)?,
        };
        let is_further = |&column: &usize| {
            let heading = &headings[column];
            ![from, to].contains(&column)
                && !selected.contains(&column)
                && Some(column) != action
                && (!numbers_rows(heading) || repeats_a_word(header, column))
                && !options.drop.iter().any(|name| name == as_name(heading))
        };
        let mut further: Vec<_> = (0..headings.len()).filter(is_further).collect();
        let weight = match (&options.weight, chosen) {
            (Some(name), _) => Some(find(headings, name)?),
            (None, Some(chosen)) => chosen.get(2).map(|name| find(headings, name)).transpose()?,
            (None, None) => weight_by_heading(header, [from, to], &further, options)?,
        };
        let is_an_end = |column: usize| [from, to].contains(&column);
        if from == to
            || weight.is_some_and(is_an_end)
            || action.is_some_and(|own| is_an_end(own) || action == weight)
        {
            return Err(Fault::new("one column was chosen twice")
                .advising("give each use a column of its own"));
        }
        further.retain(|&column| Some(column) != weight);
        check_distinct(headings, &further)?;
        for name in &options.reward_column {
            if !further.contains(&find_column(headings, name)?) {
                let fault = Fault::new(format!("the column {} has another use", Quoted(name)));
                return Err(fault.with(Action::Omit("reward_column")));
            }
        }
        let kind = match weight.map(|column| headings[column].as_str()) {
            Some(heading) if is_probability(heading) => Some(WeightKind::Probabilities),
            Some(heading) if is_rate(heading) && options.weight.is_none() => {
                Some(WeightKind::Rates)
            }
            _ => None,
        };
        Ok(Self { from, to, action, weight, kind, further })
    }

    /// The columns that should hold numbers.
    pub(super) fn numeric(&self) -> Vec<usize> {
        self.weight.iter().chain(&self.further).copied().collect()
    }
}

/// The names of rows never do, but a level of pandas' index may, such as one for the arms of a trial.
fn repeats_a_word(header: &Header, column: usize) -> bool {
    let mut seen = NameTable::default();
    header
        .moves
        .iter()
        .map(|line| line.cell(column))
        .any(|cell| is_words(cell) && seen.len() > seen.intern(cell))
}

/// The columns that could hold actions, the likeliest first.
pub(super) fn action_columns(header: &Header, options: &Options) -> Parsed<Vec<usize>> {
    let headings = &header.cells;
    if options.as_is && options.contents() != Contents::Process {
        // The plain reading of a chain adds the lines of all the actions up.
        return Ok(Vec::new());
    } else if let Some(name) = &options.action {
        return Ok(vec![find(headings, name).map_err(|fault| fault.at(header.at))?]);
    }
    let named =
        [&options.drop, &options.reward_column, &options.rewards_in_use].into_iter().flatten();
    let chosen = options.columns.iter().flat_map(|chosen| &chosen.0).chain(&options.weight);
    let used = Vec::from_iter(named.chain(chosen));
    let ends = end_candidates(headings).concat();
    let is_free = |column: usize| {
        let heading = &headings[column];
        !ends.contains(&column)
            && !is_probability(heading)
            && !used.iter().any(|name| is_same_heading(heading, name))
    };
    let mut columns = Vec::from_iter(
        (0..headings.len()).filter(|&column| is_action(&headings[column]) && is_free(column)),
    );
    columns.sort_by_key(|&column| action_rank(&headings[column]));
    Ok(columns)
}

/// The column with a heading, or else at a place from 1.
pub(super) fn find(headings: &[String], name: &str) -> Parsed<usize> {
    let place = name.parse::<usize>().ok().filter(|place| (1..=headings.len()).contains(place));
    find_column(headings, name).or_else(|fault| place.map(|place| place - 1).ok_or(fault))
}

fn only_ends(headings: &[String]) -> Parsed<[usize; 2]> {
    match end_candidates(headings).each_ref().map(Vec::as_slice) {
        [&[from], &[to]] => Ok([from, to]),
        _ => Err(Fault::new("it is not clear which columns are from and to")
            .offering(
                Setting::open("columns", "FROM,TO,WEIGHT"),
                format!("with headings from {}", list(headings)),
            )
            .offering(Setting::off("header"), "if this line is a move")),
    }
}

fn weight_by_heading(
    header: &Header,
    ends: [usize; 2],
    further: &[usize],
    options: &Options,
) -> Parsed<Option<usize>> {
    let asked_for = options.rates.then_some(is_rate as fn(&str) -> bool);
    let headed = |fits: fn(&str) -> bool| -> Vec<_> {
        further.iter().copied().filter(|&column| fits(&header.cells[column])).collect()
    };
    // With parameters about, a word may be a weight.
    let is_label = |cell: &str| is_words(cell) && !may_be_rest(cell) && !options.has_parameters();
    let is_no_weight = |&column: &usize| {
        options.is_a_reward(&header.cells[column])
            || header.moves.iter().all(|line| is_label(line.cell(column)))
    };
    let kinds = asked_for.into_iter().chain(WEIGHT_HEADINGS);
    match kinds.map(headed).find(|found| !found.is_empty()).as_deref() {
        Some(&[column]) => Ok(Some(column)),
        None if further.iter().all(is_no_weight) => Ok(None),
        found => Err(unclear_weight(header, ends, found.unwrap_or(further))),
    }
}

/// An id would pass for a count, and give a wrong chain, so it is not offered.
fn unclear_weight(header: &Header, ends: [usize; 2], candidates: &[usize]) -> Fault {
    let could_weigh = |&&column: &&usize| {
        header.moves.first().is_some_and(|line| is_number(line.cell(column)))
            && !is_identifier(&header.cells[column])
    };
    let mut fault = Fault::new("it is not clear which column holds the weights");
    for &column in candidates.iter().filter(could_weigh).take(MAX_OFFERS) {
        fault = fault.offering(Setting::text("weight", &header.cells[column]), "");
    }
    let ends = ends.map(|column| header.cells[column].clone());
    fault.offering(Setting::list("columns", ends), "to count each line once")
}

fn check_distinct(headings: &[String], columns: &[usize]) -> Parsed<()> {
    let mut names = NameTable::default();
    for (index, &column) in columns.iter().enumerate() {
        let name = as_name(&headings[column]);
        if names.intern(name) != index {
            return Err(named_twice(name));
        }
    }
    Ok(())
}
