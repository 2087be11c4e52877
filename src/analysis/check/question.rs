//! The options of `check`, and the schema of its answer.

use serde::Deserialize;

use super::choices::check_choices;
use crate::analysis::evaluation::precision::Evaluated;
use crate::analysis::question::{Ask, Inquiry, table_of};
use crate::analysis::starts::{Choice, Starts};
use crate::analysis::table::{Facts, Field, FieldKey, Gaps, Subjects, Table};
use crate::{Action, Chain, Note, NoteKind, Result};

const RUN_LENGTH: FieldKey = FieldKey(0, "run_length");
const SHARE: FieldKey = FieldKey(1, "share");

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CheckOptions {}

impl Ask for CheckOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let (chain, digits) = (inquiry.chain, inquiry.precision.digits());
        chain.model.check_numbers("what was asked")?;
        if let Some(choices) = &chain.model.choices {
            return check_choices(chain, choices);
        }
        let (check, mut evaluated) =
            (chain.check_to(inquiry.precision)?, Evaluated { digits, ..Evaluated::default() });
        for state in chain.ids() {
            if let Some(length) = chain.run_length(state) {
                evaluated.figures.push(
                    state.position(),
                    RUN_LENGTH.at([]),
                    evaluated.number(length),
                );
            }
        }
        for (state, share) in
            check.stationary.iter().flatten().flat_map(|class| class.shares().by_id())
        {
            evaluated.figures.push(state.position(), SHARE.at([]), share.clone());
        }
        let unknown = if check.stationary.is_some() { Gaps::Zero } else { Gaps::Undefined };
        let fields = vec![
            Field::new(RUN_LENGTH, "mean run length").with_gaps(Gaps::Infinite),
            Field::new(SHARE, "long-run share").with_gaps(unknown),
        ];
        let mut table =
            table_of(Subjects::States, fields, (0..chain.state_count()).map(Some), evaluated);
        if let Some(first) = check.stationary.as_ref().and_then(|classes| classes.first()) {
            table.notes.clone_from(&first.view().table.notes);
        } else if digits.is_none() {
            let note =
                Note::new(NoteKind::LeftOut, "the chain is too large for exact shares at a glance");
            table.notes.push(note.with(Action::Digits).with(Action::AskStationary));
        }
        table.facts = Facts::Findings(check.findings);
        Ok(table)
    }

    fn takes_choices(&self) -> bool {
        true
    }

    fn choose(&self, _: &Chain, _: &Starts) -> Result<Choice> {
        Ok(Choice::NONE)
    }
}
