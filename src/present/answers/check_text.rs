//! A designer's check as text.

use std::io::{self, Write};

use super::facts::absorbing_names;
use super::printing::in_words;
use crate::analysis::Finding;
use crate::analysis::table::{Cell, Table};
use crate::message::quoting::{list_of, printable};
use crate::number::numeric::Convert;
use crate::number::printing::Printer;
use crate::present::columns::{self, heading};
use crate::present::numbers::{short_decimal, short_fraction};
use crate::present::style::Style;
use crate::{Action, Chain, Note, NoteKind, Number, Remedy};

/// The most classes and states that the text lists.
const CLASSES_SHOWN: usize = 12;
const STATES_SHOWN: usize = 40;

/// The longest fraction that the text shows beside its decimal.
const MAX_FRACTION: usize = 15;

pub(super) fn write(
    output: &mut dyn Write,
    chain: &Chain,
    table: &Table,
    findings: &[Finding],
    style: Style,
) -> io::Result<()> {
    if let Some(choices) = &chain.model.choices {
        let (states, actions) = (
            count(choices.state_count(), "state", "states"),
            count(choices.action_count(), "action", "actions"),
        );
        writeln!(
            output,
            "A decision process of {states} and {actions}, with a choice in {}",
            count(choices.deciding().count(), "state", "states")
        )?;
        write_absorbing(output, chain, "")?;
    } else {
        write_classes(output, chain, style)?;
        write_states(output, chain, table, style)?;
    }
    let none = if findings.is_empty() { ": none" } else { "" };
    writeln!(output, "\n{}{none}", heading("Findings", style.has_bold_headings))?;
    findings.iter().try_for_each(|finding| writeln!(output, "- {}", finding.message))
}

fn write_classes(output: &mut dyn Write, chain: &Chain, style: Style) -> io::Result<()> {
    const PERIOD_COLUMN: usize = 1;
    let mut classes: Vec<_> = chain.classes().collect();
    let (states, total) = (count(chain.state_count(), "state", "states"), classes.len());
    let has_rates = chain.model.has_rates();
    let clock = if has_rates { ", in continuous time" } else { "" };
    writeln!(
        output,
        "{states} in {}, {} closed{clock}\n",
        count(total, "class", "classes"),
        chain.outcomes().len()
    )?;
    if total > CLASSES_SHOWN {
        classes.sort_by_key(|class| std::cmp::Reverse((class.states().len(), class.is_closed())));
    }
    let mut rows = vec![["class", "period", "states"].map(String::from).to_vec()];
    for class in classes.iter().take(CLASSES_SHOWN) {
        let kind = match (class.is_closed(), class.states().len()) {
            (false, _) => "transient",
            (true, 1) => "absorbing",
            (true, _) => "closed",
        };
        let period = class.period().map_or("-".into(), |period| period.to_string());
        rows.push(vec![
            kind.into(),
            period,
            list_of(class.states().map(|state| chain.name(state))),
        ]);
    }
    if has_rates {
        // Nothing is periodic in continuous time.
        rows.iter_mut().for_each(|row| drop(row.remove(PERIOD_COLUMN)));
    }
    let is_period = |column| column == PERIOD_COLUMN && !has_rates;
    columns::write(output, &rows, is_period, style.has_bold_headings)?;
    if total > CLASSES_SHOWN {
        writeln!(output, "and {} more, none of them larger", total - CLASSES_SHOWN)?;
    }
    write_absorbing(
        output,
        chain,
        if has_rates { "" } else { "; in a map, such a state is a trap" },
    )
}

fn write_absorbing(output: &mut dyn Write, chain: &Chain, remark: &str) -> io::Result<()> {
    let absorbing = absorbing_names(chain);
    if !absorbing.is_empty() {
        let names = list_of(absorbing.into_iter());
        writeln!(output, "\nAbsorbing: {names}. A run ends there{remark}.")?;
    }
    Ok(())
}

fn write_states(
    output: &mut dyn Write,
    chain: &Chain,
    table: &Table,
    style: Style,
) -> io::Result<()> {
    let share =
        if chain.outcomes().len() > 1 { "long-run share of its class" } else { "long-run share" };
    let length = if chain.model.has_rates() { "mean time of a stay" } else { "mean run length" };
    let mut rows = vec![["state", length, share].map(String::from).to_vec()];
    for state in chain.ids().take(STATES_SHOWN) {
        let figures = table.slices(state.position()).map(|slice| shown(slice.cell()));
        rows.push([printable(&chain.name(state)).into()].into_iter().chain(figures).collect());
    }
    writeln!(output)?;
    columns::write(output, &rows, |_| false, style.has_bold_headings)?;
    if let Some(more @ 1..) = chain.state_count().checked_sub(STATES_SHOWN) {
        let note = Note::new(NoteKind::LeftOut, format!("and {more} more"))
            .with(Remedy::new(Action::Json, "to list them all"));
        writeln!(output, "{}", note.worded(style.wording))?;
    }
    if table.slices(0).any(|slice| *slice.cell() == Cell::Undefined) {
        writeln!(output, "The chain is too large for its shares to be worked out.")?;
    }
    Ok(())
}

/// A decimal, with its fraction if that is short.
fn shown(cell: &Cell) -> String {
    let Cell::Number(number @ Number::Fraction(exact)) = cell else {
        return if *cell == Cell::Undefined { "-".into() } else { in_words(cell) };
    };
    match short_fraction(exact, &mut Printer::default()).0 {
        fraction if fraction.len() > MAX_FRACTION => short_decimal(number.view()),
        fraction if exact.is_integer() => fraction,
        fraction => format!("{} ({fraction})", short_decimal(number.view())),
    }
}

/// A number of things: "1 state", "2 states".
fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
