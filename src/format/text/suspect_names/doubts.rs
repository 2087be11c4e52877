//! The doubts about a chain's names.

use super::respellings::respelling;
use super::slips::slip;
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::format::text::context::{Arrangement, Context};
use crate::format::text::doubt::Doubt;
use crate::format::text::headings::MISSING;
use crate::message::fault::Fault;
use crate::message::quoting::Quoted;
use crate::{Remedy, Setting};

/// Gives the offset of a line with a name on it.
type Place<'a> = &'a dyn Fn(&str) -> Option<usize>;

/// The states that a misspelling could have made.
#[derive(Default)]
pub(crate) struct LooseEnds {
    pub(crate) never_left: Vec<usize>,
    pub(crate) never_entered: Vec<usize>,
}

impl LooseEnds {
    pub(crate) fn of(model: &Model) -> Self {
        let (is_entered, mut ends) = (model.entered(), Self::default());
        for (state, is_entered) in is_entered.into_iter().enumerate() {
            if model.is_absorbing(state) {
                ends.never_left.push(state);
            } else if !is_entered {
                ends.never_entered.push(state);
            }
        }
        ends
    }
}

pub(crate) fn doubt_names(
    names: &Names,
    ends: impl FnOnce() -> LooseEnds,
    place: Place,
    context: &mut Context,
) {
    // Large models mostly go by number, and numbers have no spelling.
    if !context.options.as_is && matches!(names, Names::Listed(names) if !names.has_only_numbers())
    {
        context.doubts.extend(missing_value(names, context.arrangement, place));
        context.doubts.extend(misspelling(names, &ends(), place));
    }
}

fn missing_value(names: &Names, arrangement: Arrangement, place: Place) -> Option<Doubt> {
    let name = MISSING.into_iter().find(|name| names.find(name).is_some())?;
    let remedy = match arrangement {
        Arrangement::OtherFile | Arrangement::Listing => Remedy::edit("remove its moves"),
        _ => Remedy::using(Setting::text("drop", name), "to leave out its moves"),
    };
    let sign = Fault::new(format!("{} is how a missing value is written", Quoted(name)));
    Some(Doubt::new(sign.at(place(name)).with(remedy), "if it is a state"))
}

fn misspelling(names: &Names, ends: &LooseEnds, place: Place) -> Option<Doubt> {
    let Names::Listed(names) = names else { return None };
    let quoted = |state: usize| Quoted(names.get(state));
    let loose = ends.never_entered.iter().chain(&ends.never_left).copied();
    let (state, statement) = if let Some((loose, other)) = respelling(names, loose) {
        let how = if ends.never_left.contains(&loose) { "left" } else { "entered" };
        let (name, other) = (quoted(loose), quoted(other));
        (
            loose,
            format!(
                "{name} is never {how}, and differs from {other} only in letter case, width or punctuation"
            ),
        )
    } else {
        let (start, end) = slip(names, &ends.never_entered, &ends.never_left)?;
        let (name, other) = (quoted(start), quoted(end));
        (
            start,
            format!(
                "{name} is never entered and {other} is never left, and they differ by one slip"
            ),
        )
    };
    let sign = Fault::new(statement).at(place(names.get(state)));
    Some(Doubt::new(sign.advising("spell them alike if they are one state"), "if they are two"))
}

/// One of the `others` whose name could be a misspelling of a state's.
pub(crate) fn look_alike(names: &Names, state: usize, others: &[usize]) -> Option<usize> {
    let Names::Listed(names) = names else { return None };
    let respelt =
        respelling(names, [state].into_iter()).filter(|(_, other)| others.contains(other));
    respelt.or_else(|| slip(names, &[state], others)).map(|(_, other)| other)
}
