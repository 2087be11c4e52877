//! The names of a model checker's choices, which need not have labels, nor different ones.

use foldhash::HashSet;

use crate::format::text::draft::Draft;

/// What Storm writes for a choice that has no label, if others have.
const NO_LABEL: &str = "__NOLABEL__";

/// The choices of one state so far.
#[derive(Default)]
pub(super) struct StateChoices {
    names: HashSet<String>,
}

impl StateChoices {
    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn clear(&mut self) {
        self.names.clear();
    }

    /// Begins the state's next choice, and gives its row. Without a label it is named by its number, and with one
    /// that is taken, by both.
    pub(super) fn begin(&mut self, draft: &mut Draft, state: usize, label: &str) -> usize {
        let number = self.len();
        let mut name =
            if label.is_empty() || label == NO_LABEL { number.to_string() } else { label.into() };
        while self.names.contains(&name) {
            name = format!("{name}@{number}");
        }
        let row = draft.action_row(state, &name);
        self.names.insert(name);
        row
    }
}
