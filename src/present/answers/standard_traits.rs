//! `Display`, `Debug` and `Serialize` for the typed answers, which are views of one record.

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::answer::{Answer, Key, Source};
use super::json::Json;
use super::lines::lines;
use super::printing::in_words;
use super::text;
use super::writing::in_memory;
use crate::analysis::table::{Cell, Detail, Field, FieldKey, Gaps, Slice, Subjects, Table};
use crate::analysis::typed::view::View;
use crate::analysis::{
    Absorption, Best, Passage, Reach, Sensitivity, Stationary, Time, Total, Trace, Tune, Values,
};
use crate::present::style::{Layout, Style};
use crate::{Chain, Number, Numeric, StateType};

fn detached<S: StateType>(chain: &Chain<S>, table: Arc<Table>, record: usize) -> Answer {
    let names = table
        .states_in(record)
        .into_iter()
        .map(|state| (state, chain.name_at(state).into()))
        .collect();
    Answer::new(table, Source::Detached { names, facts: Vec::new() }, None).only(record)
}

fn answer_of<S: StateType, N>(view: &View<S, N>) -> Answer {
    detached(&view.chain, view.table.clone(), view.record)
}

fn display(answer: &Answer, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    // Decimals in an answer are what its owner asked for, so they need no footnote.
    let style = Style { digits: Some(0), ..Style::new(Layout::Text) };
    formatter.write_str(&in_memory(|output| {
        text::lay_out(answer, style, lines(answer, true)).write(output, false)
    }))
}

fn debug(name: &str, answer: &Answer, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let (mut fields, record) = (formatter.debug_struct(name), answer.records.start);
    if let Some((key, subject)) = answer.subject().zip(answer.subject_of(record)) {
        fields.field(key, &answer.name(Key::State(subject)));
    }
    for slice in answer.table().slices(record) {
        fields.field(
            &slice.field.key,
            &fmt::from_fn(|formatter| debug_slice(answer, slice, formatter)),
        );
    }
    fields.finish()
}

/// It recurses once for each axis.
fn debug_slice(answer: &Answer, slice: Slice, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
    let Some((_, axis)) = slice.axis() else {
        return fmt::Debug::fmt(&in_words(slice.cell()), formatter);
    };
    let mut map = formatter.debug_map();
    for (member, part) in slice.parts(Detail::Brief) {
        map.entry(
            &answer.name(Key::of(axis, member)),
            &fmt::from_fn(|formatter| debug_slice(answer, part, formatter)),
        );
    }
    map.finish()
}

macro_rules! from_view {
    ($($name:ident),*) => {$(
        /// The table that the command line prints.
        impl<S: StateType, N: Numeric> fmt::Display for $name<S, N> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                display(&answer_of(self.view()), formatter)
            }
        }

        impl<S: StateType, N: Numeric> fmt::Debug for $name<S, N> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                debug(stringify!($name), &answer_of(self.view()), formatter)
            }
        }

        /// The object that the command line's JSON has for this answer.
        impl<S: StateType, N: Numeric> Serialize for $name<S, N> {
            fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
                let json = Json { answer: &answer_of(self.view()), is_for_our_layout: false };
                json.record(self.view().record).serialize(serializer)
            }
        }
    )*};
}

from_view!(Absorption, Best, Reach, Time, Trace, Total, Passage, Sensitivity, Stationary, Tune);

/// A table with a row for each state whose number is not zero.
impl<S: StateType, N: Numeric> fmt::Display for Values<S, N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const VALUES: FieldKey = FieldKey(0, "values");
        let slice = self.slice();
        let field = Field::new(VALUES, "{state}").along(slice.field.axes[slice.depth].clone());
        let figures = slice
            .figures()
            .map(|(place, cell)| ((0, VALUES.at([place.members[slice.depth]])), cell.clone()));
        let (places, cells): (Vec<_>, Vec<Cell>) = figures.unzip();
        let (fields, zero) =
            (vec![field.with_gaps(Gaps::Unlisted)], Number::Fraction(Default::default()));
        let table = Table::new(Subjects::Unnamed, fields, [None].into_iter(), &places, cells, zero);
        display(&detached(&self.view.chain, table.into(), 0), formatter)
    }
}

/// A map from names to numbers, which are text.
impl<S: StateType, N: Numeric> Serialize for Values<S, N> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        serializer.collect_map(self.by_name().map(|(name, value)| (name, value.to_string())))
    }
}
