//! What every format's reader is given, and what it reports beside its model.

use super::doubt::Doubt;
use super::options::{Options, ParameterValue};
use super::parameters::Parameters;
use crate::chain::model::Model;
use crate::message::fault::{Fault, Parsed};
use crate::{Action, Note};

/// What the input proved to be, as far as that decides which options apply to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrangement {
    Table,
    EdgeList,
    /// In the PRISM language.
    Model,
    OtherFile,
    /// Moves that a program gave one at a time.
    Listing,
}

/// One reading's options, and what it has to tell the user.
pub(crate) struct Context<'a> {
    pub(crate) options: &'a Options,
    pub(crate) notes: Vec<Note>,
    /// A reader goes on with the plain reading, and the doubts are raised once that has succeeded.
    pub(crate) doubts: Vec<Doubt>,
    pub(crate) arrangement: Arrangement,
    /// Those of the options, and those that the file gives.
    pub(crate) parameters: Parameters,
}

impl<'a> Context<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        let (arrangement, parameters) = (Arrangement::OtherFile, Parameters::of(options));
        Self { options, notes: Vec::new(), doubts: Vec::new(), arrangement, parameters }
    }

    /// The model with the notes on its reading, unless that ignored an option or is in doubt.
    pub(crate) fn conclude_with(&mut self, mut model: Model) -> Parsed<Model> {
        self.check_options()?;
        self.check_doubts()?;
        model.notes.append(&mut self.notes);
        Ok(model)
    }

    pub(crate) fn check_doubts(&mut self) -> Parsed<()> {
        Doubt::refusal(std::mem::take(&mut self.doubts))
            .filter(|_| !self.options.as_is)
            .map_or(Ok(()), Err)
    }

    /// Refuses an option that does not apply to the input.
    pub(crate) fn check_options(&self) -> Parsed<()> {
        use Arrangement::{EdgeList, Model, OtherFile, Table};
        let (lists, tables) = (("an edge list", &[EdgeList][..]), ("a table", &[Table][..]));
        let cells = ("a table or an edge list", &[Table, EdgeList][..]);
        let files = ("a file", &[Table, EdgeList, Model, OtherFile][..]);
        let models = ("a model in the PRISM language", &[Model][..]);
        let weights = (
            "a table or a list of weights",
            &[Table, EdgeList, OtherFile, Arrangement::Listing][..],
        );
        let (options, selection) = (self.options, &self.options.selection);
        let uses = [
            ("weight", options.weight.is_some(), lists),
            ("action", options.action.is_some(), lists),
            ("step_column", options.step_column.is_some(), lists),
            ("policy", options.policy.is_some(), files),
            ("columns", options.columns.is_some(), lists),
            ("row_names", options.row_names == Some(true), tables),
            ("no_row_names", options.row_names() == Some(false), tables),
            ("reward_column", !options.reward_column.is_empty(), cells),
            ("header", options.header == Some(true), cells),
            ("no_header", options.header() == Some(false), cells),
            ("drop", !options.drop.is_empty(), cells),
            ("where", !selection.where_is.is_empty(), cells),
            ("range", selection.range.is_some(), cells),
            ("sheet", selection.sheet.is_some(), files),
            ("key", options.key.is_some(), files),
            ("states", options.states.is_some(), files),
            ("input_format", options.input_format.is_some(), files),
            ("state_limit", options.state_limit.is_some(), models),
            (
                "set",
                options.set.iter().any(|(_, value)| matches!(value, ParameterValue::Truth(_))),
                models,
            ),
            ("transpose", options.transpose, weights),
            ("normalize", options.normalize, weights),
            ("remainder", options.remainder.is_some(), weights),
            ("rates", options.rates, weights),
        ];
        match uses
            .iter()
            .find(|(_, is_set, (_, kinds))| *is_set && !kinds.contains(&self.arrangement))
        {
            Some(&(name, _, (needed, _))) => {
                Err(Fault::new(format!("this is not {needed}")).with(Action::Omit(name)))
            }
            None => Ok(()),
        }
    }
}
