//! Repeats of a move that a further column tells apart, as it would in a list of several chains.

use dashu_ratio::RBig;
use foldhash::HashMap;

use super::header::Header;
use super::move_list::MoveList;
use super::roles::{is_action, is_identifier};
use crate::chain::names::NameTable;
use crate::format::text::context::Context;
use crate::format::text::doubt::Doubt;
use crate::format::text::formula_cells::may_be_rest;
use crate::format::text::separators::CellParser;
use crate::format::text::tabular::{Next, Tabular};
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;
use crate::notation::expression::parse_expression;
use crate::{Setting, WeightKind};

/// Rounded probabilities miss 1 by less.
const ROUNDING: f64 = 0.025;

/// A line, whose cells go by their numbers among all the texts.
struct Entry {
    at: usize,
    /// From with its action, and to.
    ends: ((usize, Option<usize>), usize),
    weight: usize,
    cells: Box<[u32]>,
}

pub(super) fn several_chains(
    file: &Tabular,
    header: &Header,
    list: &MoveList,
    numbers: &CellParser,
    context: &Context,
) -> Option<Doubt> {
    let (options, columns, builder) = (context.options, &list.columns, &list.moves.draft.builder);
    let mut suspects = Vec::from_iter(list.further.iter().zip(&columns.further));
    let are_counts =
        builder.weight_kind() == WeightKind::Counts && list.moves.draft.has_only_numbers();
    suspects.retain(|(column, _)| {
        let names_moves = columns.action.is_none() && is_action(&column.name);
        !names_moves && !options.is_a_reward(&column.name) && (!are_counts || column.holds_text())
    });
    let weight = columns.weight.filter(|_| !options.as_is && !suspects.is_empty())?;
    if columns.action.is_none() && !builder.edges.may_repeat(list.moves.names.len()) {
        return None;
    }
    let (mut texts, mut entries) = (NameTable::default(), Vec::new());
    _ = file.visit_rows(header.moves[0].at, &mut |at, line| {
        let mut text = |column: usize| texts.intern(line.get(column).copied().unwrap_or_default());
        if line.get(columns.to).is_some_and(|to| !to.is_empty()) && line != header.cells {
            let cells = suspects.iter().map(|&(_, &place)| text(place) as u32).collect();
            entries.push(Entry {
                at,
                ends: ((text(columns.from), columns.action.map(&mut text)), text(columns.to)),
                weight: text(weight),
                cells,
            });
        }
        Ok(Next::Row)
    });
    entries.sort_by_key(|entry| entry.ends);
    let has_rates = builder.weight_kind() == WeightKind::Rates;
    let size = |entry: &Entry| size(texts.get(entry.weight), numbers, context);
    suspects.iter().enumerate().find_map(|(index, (column, _))| {
        let differ = |[a, b]: &&[Entry; 2]| a.ends == b.ends && a.cells[index] != b.cells[index];
        let [first, second] = entries.array_windows().find(differ)?;
        let mut rows = entries.chunk_by(|a, b| a.ends.0 == b.ends.0);
        let has_rest = |row: &[Entry]| {
            options.remainder.is_some()
                || row.iter().any(|entry| may_be_rest(texts.get(entry.weight)))
        };
        let is_doubt = column.holds_text()
            || (has_rates && is_identifier(&column.name))
            || rows
                .clone()
                .any(|row| has_rest(row) && row.array_windows().any(|pair| differ(&pair)))
            || (!are_counts
                && !has_rates
                && rows.all(|row| {
                    has_rest(row) || splits_into_whole_rows(row, index, size, texts.find(""))
                }));
        let [from, to, value] =
            [first.ends.0.0, first.ends.1, first.cells[index] as usize].map(|text| texts.get(text));
        let statement = format!(
            "the column {} tells apart the repeats of the move from {} to {}",
            Quoted(&column.name),
            Quoted(from),
            Quoted(to)
        );
        let sign = Fault::new(statement).at(second.at);
        let mut sign = match column.name.as_str() {
            "" => sign.advising("give it a heading, so that one value can be chosen"),
            name => {
                sign.offering(Setting::pair("where", name, value), "to read the chain of one value")
            }
        };
        if !column.holds_text() {
            sign = sign
                .offering(
                    Setting::text("step_column", &column.name),
                    "if the chain changes with it",
                )
                .offering(Setting::text("reward_column", &column.name), "if it is a reward");
        }
        is_doubt.then(|| Doubt::new(sign, "to add the repeats up"))
    })
}

/// Whether the lines of each value in a column sum to 1, or to 100, perhaps with those that have a `blank` there.
fn splits_into_whole_rows(
    row: &[Entry],
    column: usize,
    size: impl Fn(&Entry) -> f64,
    blank: Option<usize>,
) -> bool {
    let mut sums = HashMap::<_, f64>::default();
    row.iter().for_each(|entry| *sums.entry(entry.cells[column]).or_default() += size(entry));
    let is_whole = |sum: f64| {
        sum == 0.0 || [1.0, 100.0].iter().any(|unit| (sum / unit - 1.0).abs() < ROUNDING)
    };
    let shared = blank.and_then(|blank| sums.remove(&(blank as u32))).unwrap_or(0.0);
    is_whole(shared) && sums.values().all(|&sum| is_whole(sum))
        || !sums.is_empty() && sums.values().all(|&sum| is_whole(sum + shared))
}

/// About a weight's value. Symbols that cancel do so at any value.
fn size(cell: &str, numbers: &CellParser, context: &Context) -> f64 {
    let any = RBig::ONE / RBig::from(17);
    let of_expression = || {
        let formula = context.parameters.at_values(&parse_expression(cell)?.ok()?);
        formula.at_values(&|_| Some(&any)).constant().cloned()
    };
    let value = numbers.parse(cell).ok().map(|number| number.value()).or_else(of_expression);
    value.map_or(f64::NAN, |value| value.to_f64_fast())
}
