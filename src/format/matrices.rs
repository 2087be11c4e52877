//! Several matrices in one text, as the `doomsday` command takes them.

use super::dispatch::read_model;
use super::text::context::Context;
use super::text::encoding::decode;
use super::text::options::Options;
use super::{json, literal};
use crate::chain::model::{Model, Template};
use crate::message::fault::Parsed;
use crate::{Chain, Parametric, Result};

/// Reads any number of matrices in source-code form or between blank lines, or one chain in any
/// format.
pub(crate) fn read_matrices(bytes: &[u8]) -> Result<Vec<Chain>> {
    let text = decode(bytes)?;
    let options = Options { literal: true, as_is: true, forbids_rates: true, ..Options::default() };
    let mut context = Context::new(&options);
    let models = read_models(&text, &mut context);
    let models = models.map_err(|fault| fault.into_error(None, &text))?;
    let chain =
        |model| Parametric::of(Template::new(model, context.parameters.values.clone()))?.to_chain();
    models.into_iter().map(chain).collect()
}

fn read_models(text: &str, context: &mut Context) -> Parsed<Vec<Model>> {
    if literal::is_literal(text) && !json::is_json(text) {
        return literal::read_all(text, context);
    }
    match read_model(text, context) {
        Ok(model) => Ok(vec![model]),
        Err(fault) => read_paragraphs(text, context).ok_or(fault),
    }
}

/// The chains between blank lines, if there is at least one and each can be read.
fn read_paragraphs(text: &str, context: &mut Context) -> Option<Vec<Model>> {
    let text = text.replace('\r', "");
    let paragraphs = text.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
    let models = paragraphs.map(|paragraph| read_model(paragraph, context).ok());
    models.collect::<Option<Vec<_>>>().filter(|models| !models.is_empty())
}
