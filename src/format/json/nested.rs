//! Moves as nested objects: `{from: {to: weight}}`.

use super::value::{Entries, Value};
use crate::Setting;
use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names};
use crate::format::text::context::Context;
use crate::format::text::doubt::Doubt;
use crate::format::text::draft::Draft;
use crate::format::text::suspect_names::{LooseEnds, doubt_names};
use crate::message::fault::{Fault, Parsed};

/// Reads a file that holds only the moves.
pub(super) fn read(whole: Value, rows: Entries, context: &mut Context) -> Parsed<Model> {
    let (mut names, mut places) = (NameTable::with_room_for(rows.len()), Vec::new());
    let mut draft = Draft::new(context.options);
    let is_like_a_frame = context.options.key.is_none() && is_like_a_frame(whole, &rows);
    add_moves(rows, &mut draft, |at, name| {
        let state = names.intern(name);
        places.resize(names.len(), at);
        Ok(state)
    })?;
    let model = draft.finish(Names::Listed(names), context)?;
    let place = |name: &str| model.names.find(name).map(|state| places[state]);
    doubt_names(&model.names, || LooseEnds::of(&model), &place, context);
    let is_mirrored =
        |from| model.rows.row(from).all(|(to, weight)| model.rows.weight(to, from) == weight);
    if is_like_a_frame
        && model.has_counts()
        && !context.options.transpose
        && !(0..model.len()).all(is_mirrored)
    {
        let sign = Fault::new("these counts could be by column, as pandas' to_json() writes them")
            .offering(Setting::on("transpose"), "if pandas wrote them");
        context.doubts.push(Doubt::new(sign, "if each outer key is the state that is left"));
    }
    Ok(model)
}

/// pandas writes no spaces outside its strings, and gives every column the same keys.
fn is_like_a_frame<'a>(whole: Value, rows: &Entries<'a>) -> bool {
    let keys = |(_, row): &(_, Value<'a>)| {
        Some(Vec::from_iter(row.entries().ok()?.into_iter().map(|(key, _)| key)))
    };
    let first = rows.first().and_then(keys);
    let has_spaces = || {
        let text = whole.raw.trim().replace("\\\\", "").replace("\\\"", "");
        text.split('"').step_by(2).any(|outside| outside.contains(char::is_whitespace))
    };
    rows.len() > 1 && rows.iter().all(|row| keys(row) == first) && !has_spaces()
}

/// `state` gives the state for an offset and the name there.
pub(super) fn add_moves(
    rows: Entries,
    draft: &mut Draft,
    mut state: impl FnMut(usize, &str) -> Parsed<usize>,
) -> Parsed<()> {
    for (from_name, row) in rows {
        let from = state(row.at(), &from_name)?;
        if row.is_null() {
            continue;
        }
        for (to_name, weight) in row.entries()? {
            let to = state(weight.at(), &to_name)?;
            weight.push_to(draft, (from, to), || (&from_name, &to_name))?;
        }
    }
    Ok(())
}
