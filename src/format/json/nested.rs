//! Moves as nested objects: `{from: {to: weight}}`.

use super::value::Entries;
use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names};
use crate::format::text::context::Context;
use crate::format::text::draft::Draft;
use crate::format::text::fault::Parsed;
use crate::format::text::suspect_names::{LooseEnds, doubt_names};

/// Reads a file that holds only the moves.
pub(super) fn read(rows: Entries, context: &mut Context) -> Parsed<Model> {
    let (mut names, mut places) = (NameTable::with_room_for(rows.len()), Vec::new());
    let mut draft = Draft::new(context.options);
    add_moves(rows, &mut draft, |at, name| {
        let state = names.intern(name);
        places.resize(names.len(), at);
        Ok(state)
    })?;
    let model = draft.finish(Names::Listed(names), context)?;
    let place = |name: &str| model.names.find(name).map(|state| places[state]);
    doubt_names(&model.names, || LooseEnds::of(&model), &place, context);
    Ok(model)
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
