//! Which working a chain gets, and whether it is small enough for one.

use super::document::Element;
use super::markup::Markup;
use super::working::{Working, are_readable};
use super::{balance, ends, first_step, fundamental, opening, writing};
use crate::{Action, AnyChain, Chain, Error, Note, NoteKind, Remedy, Result};

const MAX_STATES: usize = 24;

/// The worked steps from a small chain's weights to its answers, with any notes for their reader.
/// Headings of text can be made `bold` for a terminal.
///
/// # Errors
/// If the chain has over 24 states, or its fractions are too long to follow.
pub fn explain(chain: &impl AnyChain, markup: Markup, bold: bool) -> Result<(String, Vec<Note>)> {
    let chain = chain.inner();
    chain.model.check_no_choices()?;
    chain.model.check_unchanging("the working")?;
    let mut text = Vec::new();
    writing::write(markup, &mut text, &work_through(chain)?, bold)
        .map_err(|error| Error::io("write the lesson", &error))?;
    let is_past_latin = chain.states().any(|name| name.chars().any(|c| c > 'ž'));
    let note = (markup == Markup::Latex && is_past_latin).then(|| {
        Note::new(NoteKind::Remark, "a name is not in Latin letters")
            .with(Remedy::edit("use xelatex or lualatex, with a font that has them"))
    });
    Ok((String::from_utf8_lossy(&text).into_owned(), Vec::from_iter(note)))
}

fn work_through(chain: &Chain) -> Result<Vec<Element>> {
    let has_transient = chain.transient().next().is_some();
    let too_large = |estimate: String| {
        let action = if has_transient { Action::AskAbsorption } else { Action::AskStationary };
        Error::too_large(estimate, [Remedy::new(action, "for its answer")])
    };
    let numbers = if chain.model.has_parameters() { "formulas" } else { "fractions" };
    let too_long = || too_large(format!("the chain's {numbers} are too large to follow by eye"));
    let states = chain.state_count();
    if states > MAX_STATES {
        return Err(too_large(format!(
            "the chain is too large to follow by eye, with {states} states (the limit is {MAX_STATES})"
        )));
    }
    let mut working = Working::new(chain)?;
    if !are_readable(&working.weights(&Vec::from_iter(chain.ids()))) {
        return Err(too_long());
    }
    opening::weights(&mut working);
    opening::classes(&mut working);
    if has_transient {
        let ends = if working.has_room_for_matrices() {
            fundamental::work(&mut working)
        } else {
            first_step::work(&mut working)
        };
        ends::mix_start(&mut working, &ends.ok_or_else(too_long)?);
    }
    for class in chain.outcomes().filter(|class| class.states().len() > 1) {
        // Where a chain ends is worth reading even without its shares afterwards.
        if balance::work(&mut working, class).is_none() && !has_transient {
            return Err(too_long());
        }
    }
    Ok(working.parts)
}
