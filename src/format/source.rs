//! A file's bytes as what they hold: text, a workbook's sheet or an array.

use std::borrow::Cow;

#[cfg(feature = "binary-formats")]
use super::binary::{self, Sheet};
use super::dispatch::read_model;
use super::json::{is_json, keys_of_chain, under_keys};
use super::text::context::Context;
use super::text::delimited::{Delimited, crop};
use super::text::doubt::Doubt;
use super::text::encoding::{decode_file, without_fences};
use super::text::foreign::foreign_text;
use super::text::options::Options;
use crate::chain::model::Model;
use crate::message::fault::{Fault, Parsed};
use crate::{Action, Error, Remedy, Result, Setting};

/// Only the part that the options select, on the lines that it has in the file.
pub(super) enum Source<'a> {
    Text(Cow<'a, str>),
    #[cfg(feature = "binary-formats")]
    Sheet(Sheet),
    #[cfg(feature = "binary-formats")]
    Array(&'a [u8]),
}

impl<'a> Source<'a> {
    /// `file` is the name for errors.
    pub(super) fn of(bytes: &'a [u8], file: Option<&str>, options: &Options) -> Result<Self> {
        let unplaced = |fault: Fault| fault.into_error(file, "");
        let refusal = |kind, option| {
            unplaced(Fault::new(format!("this is not {kind}")).with(Action::Omit(option)))
        };
        let area = options.selection.area().map_err(unplaced)?;
        #[cfg(feature = "binary-formats")]
        if binary::is_workbook(bytes) && options.key.is_none() {
            return binary::open_sheet(bytes, options, area).map(Self::Sheet).map_err(unplaced);
        }
        if options.selection.sheet.is_some() {
            return Err(refusal("a workbook", "sheet"));
        }
        #[cfg(feature = "binary-formats")]
        if binary::is_array(bytes) && options.key.is_none() {
            return Ok(Self::Array(bytes));
        }
        let mut text = decode_file(bytes, file)?;
        if let Cow::Owned(unfenced) = without_fences(&text) {
            text = unfenced.into();
        }
        let part = match (&options.key, area, is_json(&text)) {
            (None, None, _) => return Ok(Self::Text(text)),
            (Some(keys), None, true) => under_keys(&text, keys),
            (None, Some(area), false) => crop(&area, &text),
            (Some(_), _, false) => return Err(refusal("JSON with keys", "key")),
            (_, Some(_), true) => return Err(refusal("a sheet or a table in text", "range")),
        };
        Ok(Self::Text(part.map_err(|fault| fault.into_error(file, &text))?.into()))
    }

    pub(super) fn read_model(&self, context: &mut Context) -> Parsed<Model> {
        match self {
            Self::Text(text) => {
                read_model(text, context).map_err(|fault| explain(text, fault, context.options))
            }
            #[cfg(feature = "binary-formats")]
            Self::Sheet(sheet) => {
                let (model, options) =
                    (super::readings::read_rows(&sheet.cells(), context), context.options);
                let is_reward =
                    |name: &str| model.as_ref().is_ok_and(|model| model.reward(name).is_ok());
                let hidden = self.hidden_cells(options, is_reward);
                let model = match (model, &hidden) {
                    (Err(fault), Some(doubt)) => Err(doubt.explain(fault)),
                    (model, _) => model,
                }?;
                context.doubts.splice(..0, hidden.into_iter().chain(sheet.odd_name(&model.names)));
                Ok(model)
            }
            #[cfg(feature = "binary-formats")]
            Self::Array(bytes) => binary::read_array(bytes, context),
        }
    }

    /// See [`Sheet::hidden_cells`].
    #[cfg_attr(not(feature = "binary-formats"), allow(unused_variables))]
    pub(super) fn hidden_cells(
        &self,
        options: &Options,
        is_harmless: impl Fn(&str) -> bool,
    ) -> Option<Doubt> {
        #[cfg(feature = "binary-formats")]
        if let Self::Sheet(sheet) = self {
            return sheet.hidden_cells(options, is_harmless);
        }
        None
    }

    pub(super) fn cells(&self) -> Delimited<'_> {
        match self {
            #[cfg(feature = "binary-formats")]
            Self::Sheet(sheet) => sheet.cells(),
            _ => Delimited::new(self.text()),
        }
    }

    /// A sheet's is CSV, and an array's is empty.
    pub(super) fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            #[cfg(feature = "binary-formats")]
            Self::Sheet(sheet) => &sheet.text,
            #[cfg(feature = "binary-formats")]
            Self::Array(_) => "",
        }
    }

    /// Turns a fault's offset into a line, a row or a cell.
    pub(super) fn error(&self, file: Option<&str>, fault: Fault) -> Error {
        let fault = match self {
            Self::Text(_) => fault,
            #[cfg(feature = "binary-formats")]
            Self::Sheet(sheet) => sheet.place(fault),
            #[cfg(feature = "binary-formats")]
            Self::Array(_) => fault.at(None),
        };
        fault.into_error(file, self.text())
    }
}

/// A better fault for a text of a known kind that is not read, or for JSON with a chain inside it.
fn explain(text: &str, fault: Fault, options: &Options) -> Fault {
    if let Some(foreign) = foreign_text(text).filter(|_| options.key.is_none()) {
        return foreign;
    }
    let is_chain = |part: &str| {
        read_model(part, &mut Context::new(options)).is_ok_and(|model| model.len() > 1)
    };
    // What is wrong with a chain file is not that its moves stand under a key.
    let is_wrapped = |keys: &String| {
        !["moves", "actions", "matrix", "transition_rewards", "rewards"].contains(&&**keys)
    };
    match is_json(text).then(|| keys_of_chain(text, is_chain)).flatten().filter(is_wrapped) {
        Some(keys) => {
            let keys = options.key.iter().fold(keys, |inner, outer| format!("{outer}.{inner}"));
            fault.with_first(Remedy::using(Setting::text("key", keys), "if the chain stands there"))
        }
        None => fault,
    }
}
