//! What a heading says of its column in an edge list.

use crate::format::text::headings::{FROM, TO, WEIGHT, has_word, is_one_of, steps_apart, words};
use crate::format::text::separators::is_number;

/// What pandas calls its own row numbers once it has read them back.
const PANDAS_INDEX: &str = "Unnamed: 0";

/// Only so many columns are tried in pairs, since a table may have thousands.
const MAX_PAIRED_COLUMNS: usize = 50;

/// What R's `as.data.frame(table(…))` and pandas' `stack().reset_index()` call from, to, the weight,
/// and a third dimension, which a chain lacks.
const STACKED: [[&str; 4]; 2] =
    [["Var1", "Var2", "Freq", "Var3"], ["level_0", "level_1", "0", "level_2"]];

/// The headings of the weights, the surest first. A column of a later kind is a reward if there is
/// one of an earlier kind.
pub(super) const WEIGHT_HEADINGS: [fn(&str) -> bool; 3] =
    [is_usual_weight, is_other_weight, is_rate];

/// The columns that could be from, and those that could be to. A whole heading such as `from`
/// comes before one that only has the word in it, as `from_zone` does.
pub(super) fn end_candidates(headings: &[impl AsRef<str>]) -> [Vec<usize>; 2] {
    let columns = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..headings.len()).filter(|&column| fits(headings[column].as_ref())).collect()
    };
    let whole = [FROM, TO].map(|words| columns(&|heading| is_one_of(heading, &words)));
    if whole.iter().all(|found| !found.is_empty()) {
        return whole;
    }
    if let Some(ends) = stacked_ends(headings) {
        return ends;
    }
    let mut parts = [(FROM, TO), (TO, FROM)].map(|(own, other)| {
        columns(&|heading| has_word(heading, &own) && !has_word(heading, &other))
    });
    if parts.iter().any(Vec::is_empty) {
        parts = successive_ends(headings);
    }
    // A table has many such headings, or else numbers beside them.
    let is_clear = parts.iter().all(|found| found.len() == 1) && columns(&is_number).is_empty();
    if is_clear { parts } else { Default::default() }
}

/// The columns of each two headings like `state` and `next_state`.
fn successive_ends(headings: &[impl AsRef<str>]) -> [Vec<usize>; 2] {
    let columns = 0..headings.len().min(MAX_PAIRED_COLUMNS);
    let has_step = headings
        .iter()
        .take(MAX_PAIRED_COLUMNS)
        .any(|heading| has_word(heading.as_ref(), &["next", "previous", "prev"]));
    let pairs = columns
        .clone()
        .filter(|_| has_step)
        .flat_map(|from| columns.clone().map(move |to| (from, to)));
    let (from, to) = pairs
        .filter(|&(from, to)| steps_apart(headings[from].as_ref(), headings[to].as_ref()))
        .unzip();
    [from, to]
}

/// The columns of from and to, if the headings are those that R or pandas gives a stacked table.
pub(super) fn stacked_ends(headings: &[impl AsRef<str>]) -> Option<[Vec<usize>; 2]> {
    let columns = |name: &str| -> Vec<_> {
        (0..headings.len()).filter(|&column| headings[column].as_ref() == name).collect()
    };
    STACKED.into_iter().find_map(|names| {
        let [from, to, weight, third] = names.map(columns);
        (!weight.is_empty() && !from.is_empty() && third.is_empty()).then_some([from, to])
    })
}

/// The first columns that could be from and to.
pub(crate) fn ends(headings: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let [from, to] = end_candidates(headings);
    Some([*from.first()?, *to.first()?])
}

pub(super) fn is_usual_weight(heading: &str) -> bool {
    is_one_of(heading, &WEIGHT)
}

fn is_other_weight(heading: &str) -> bool {
    is_one_of(heading, &["n", "freq", "frequency", "counts", "weights"]) || is_probability(heading)
}

/// Whether weights under this heading are never counts.
pub(super) fn is_probability(heading: &str) -> bool {
    const WORDS: [&str; 8] = [
        "probability",
        "chance",
        "proportion",
        "probabilities",
        "prob",
        "percent",
        "percentage",
        "pct",
    ];
    is_one_of(heading, &["p"])
        || words(heading).last().is_some_and(|last| WORDS.contains(&last.as_str()))
}

pub(super) fn is_rate(heading: &str) -> bool {
    is_one_of(heading, &["rate", "rates"])
}

const ACTION: [&str; 6] = ["action", "actions", "choice", "decision", "policy", "strategy"];

pub(super) fn is_action(heading: &str) -> bool {
    has_word(heading, &ACTION)
}

/// The lower it is, the surer a heading is to be that of the actions, as `action` is and `action_cost` is not.
pub(super) fn action_rank(heading: &str) -> usize {
    ACTION.iter().position(|word| is_one_of(heading, &[word])).unwrap_or(ACTION.len())
}

/// Whether a column's numbers only tell its lines apart.
pub(super) fn is_identifier(heading: &str) -> bool {
    has_word(
        heading,
        &["id", "index", "key", "date", "timestamp", "year", "age", "user", "session"],
    )
}

/// pandas and R write their row numbers under no name.
pub(crate) fn numbers_rows(heading: &str) -> bool {
    heading.is_empty() || heading == PANDAS_INDEX
}

/// Whether a column of this name would not be read as a reward beside from, to and weight.
pub(super) fn is_reserved(name: &str) -> bool {
    [FROM, TO, WEIGHT].iter().any(|words| is_one_of(name, words)) || name == PANDAS_INDEX
}
