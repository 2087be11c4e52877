//! The words that head a column or a row with a special meaning.

use crate::chain::names::NameTable;
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::{Quoted, list};

pub(crate) const FROM: [&str; 5] = ["from", "source", "src", "state from", "from state"];
pub(crate) const TO: [&str; 5] = ["to", "target", "dst", "state to", "to state"];
pub(crate) const WEIGHT: [&str; 5] = ["weight", "count", "probability", "prob", "p"];

/// The names of a missing value in R, pandas and spreadsheets, in just these spellings.
pub(crate) const MISSING: [&str; 4] = ["NA", "N/A", "#N/A", "NaN"];

/// Whether a heading names a figure that people put beside a matrix, perhaps with its unit.
pub(crate) fn is_quantity(heading: &str) -> bool {
    const FIGURES: &str = "amount average count counts duration freq frequency id index mean n \
        nobs num number obs observations population price qaly qalys revenue reward size state \
        time utility value weight gesamt soma somme suma summe totaal totale 合計 合计 計";
    /// These make a figure of a longer heading too, as in "Issuer count".
    const PARTS: [&str; 5] = ["cost", "costs", "count", "size", "number"];
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    let words = words(name);
    match &words[..] {
        // `State 3` and `N1` are states.
        _ if name.contains(char::is_numeric) => false,
        [word] if FIGURES.split(' ').any(|figure| figure == word) => true,
        [first, _, ..] if first == "n" && heading.starts_with('n') => true,
        _ => words.iter().any(|word| PARTS.contains(&word.as_str())),
    }
}

/// A heading's words in lower case, whether signs or capitals divide them: `from_zone`, `ToState`.
pub(crate) fn words(heading: &str) -> Vec<String> {
    let letters: Vec<_> = heading.chars().collect();
    let words =
        letters.chunk_by(|&a, &b| are_in_one_word(a, b)).filter(|word| word[0].is_alphabetic());
    words.map(|word| word.iter().flat_map(|c| c.to_lowercase()).collect()).collect()
}

/// Whether two neighbouring characters are letters of one word.
pub(crate) fn are_in_one_word(a: char, b: char) -> bool {
    a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
}

/// Whether a heading has one of some lower-case words in it.
pub(crate) fn has_word(heading: &str, wanted: &[&str]) -> bool {
    words(heading).iter().any(|word| wanted.contains(&word.as_str()))
}

/// `1` for the name `1.0`. pandas writes both for one state, since a column with a gap holds floats.
pub(crate) fn without_point_zero(name: &str) -> Option<&str> {
    let whole = name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok())?;
    Some(if whole == "-0" { "0" } else { whole })
}

/// Whether some names hold both `1` and `1.0`, or both of a float's zeros.
pub(crate) fn spells_a_number_twice(names: &NameTable) -> bool {
    let has = |name| names.find(name).is_some();
    !names.has_only_numbers()
        && (has("0.0") && has("-0.0") || names.iter().filter_map(without_point_zero).any(has))
}

pub(crate) fn is_total(cell: &str) -> bool {
    const WORDS: [&str; 15] = [
        "total",
        "totals",
        "sum",
        "all",
        "row sum",
        "row total",
        "rowsum",
        "rowsums",
        "column sum",
        "column total",
        "grand total",
        "total result",
        "row sums",
        "total:",
        "Σ",
    ];
    is_one_of(cell, &WORDS)
}

/// Whether a cell is one of some lower-case words, whatever its case and its way of joining words.
pub(crate) fn is_one_of(cell: &str, words: &[&str]) -> bool {
    let fold = |byte: u8| if b"_-.".contains(&byte) { b' ' } else { byte.to_ascii_lowercase() };
    words.iter().any(|word| word.len() == cell.len() && cell.bytes().map(fold).eq(word.bytes()))
}

/// Whether a cell is a heading that the user named, in any letter case. An apostrophe may guard it.
pub(crate) fn is_same_heading(cell: &str, name: &str) -> bool {
    let (cell, name) = (cell.to_lowercase(), name.to_lowercase());
    !cell.is_empty() && (cell == name || cell.strip_prefix('\'') == Some(&name))
}

/// The column with a heading. One in just the same letters comes before one in another case.
pub(crate) fn find_column(headings: &[String], name: &str) -> Parsed<usize> {
    let mut found =
        Vec::from_iter((0..headings.len()).filter(|&at| is_same_heading(&headings[at], name)));
    if found.len() > 1 && found.iter().any(|&at| headings[at] == name) {
        found.retain(|&at| headings[at] == name);
    }
    match found[..] {
        [column] => Ok(column),
        [] => Err(Fault::new(format!("there is no column {}", Quoted(name)))
            .advising(format!("choose from {}", list(headings)))),
        _ => Err(named_twice(name)),
    }
}

pub(crate) fn named_twice(heading: &str) -> Fault {
    Fault::new(format!("two columns are named {}", Quoted(heading))).advising("rename one")
}

/// Whether the moves run against the order of two headings, as they do in `to \ from`.
pub(crate) fn run_backwards(first: &str, second: &str) -> bool {
    let says =
        |heading, own: &[&str], other: &[&str]| has_word(heading, own) && !has_word(heading, other);
    // Alone, one of these may be the title of the columns.
    const EARLIER: [&str; 4] = ["prev", "previous", "origin", "before"];
    const LATER: [&str; 3] = ["next", "destination", "after"];
    let is_marked = says(first, &LATER, &EARLIER) && !has_word(second, &LATER)
        || says(second, &EARLIER, &LATER) && !has_word(first, &EARLIER);
    says(first, &TO, &FROM)
        || says(second, &FROM, &TO)
        || steps_apart(second, first)
        || is_marked && !first.is_empty() && !second.is_empty()
}

/// Whether two headings name one thing at an earlier and a later step, as `state` and `next_state` do.
pub(crate) fn steps_apart(earlier: &str, later: &str) -> bool {
    let step_and_subject = |heading| {
        let mut subject = words(heading);
        let step = |word: &String| match &**word {
            "previous" | "prev" => Some(-1),
            "current" | "curr" => Some(0),
            "next" => Some(1),
            _ => None,
        };
        let own = subject.iter().find_map(step);
        subject.retain(|word| step(word).is_none());
        (own.unwrap_or(0), subject, own.is_some())
    };
    let ((first, subject, is_marked), (second, other, is_other_marked)) =
        (step_and_subject(earlier), step_and_subject(later));
    first < second && subject == other && (!subject.is_empty() || is_marked && is_other_marked)
}
