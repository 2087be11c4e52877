//! The page of a sweep: an objective against one name.

use super::curves::Curves;
use super::page::with_a_start;
use super::trace::from_start;
use crate::analysis::ObjectiveOptions;
use crate::analysis::starts::Choice;
use crate::chain::{Scenario, Scenarios};
use crate::present::Question;
use crate::present::pictures::shown;
use crate::present::style::TEXT_DIGITS;
use crate::{Chain, Error, Parametric, Precision, Remedy, Result};

/// A web page that draws the objective of a `sensitivity` question against the one name of some scenarios. The start is
/// that of [`report`](super::report).
///
/// # Errors
/// If the question has no objective, the scenarios have other than one name with numbers, or one of them fails.
pub fn sweep_report(
    chain: &Parametric,
    question: &Question,
    scenarios: &Scenarios,
    title: &str,
) -> Result<String> {
    let objective = question.0.objective().cloned().unwrap_or_default();
    objective_page(&objective, scenarios, title, &|scenario| {
        chain.in_scenario(scenario)?.to_chain()
    })
}

pub(crate) fn objective_page(
    objective: &ObjectiveOptions,
    scenarios: &Scenarios,
    title: &str,
    chain_in: &(dyn Fn(Scenario) -> Result<Chain> + Sync),
) -> Result<String> {
    let position = |scenario: Scenario| match Vec::from_iter(scenario.values())[..] {
        [(name, value)] if value.number().is_some() => {
            Ok((scenario.nearest_float(name), value.to_string()))
        }
        _ => Err(Error::unsuitable(
            "a report draws its objective against the numbers of one name",
            Remedy::edit("sweep just one"),
        )),
    };
    let positions = scenarios.iter().map(position).collect::<Result<Vec<_>>>()?;
    objective.check_for_a_chain()?;
    // At an end of a range a state may be absorbing, which must not change the start.
    let middle = scenarios.at(scenarios.len() / 2);
    let first = with_a_start(&chain_in(middle).map_err(|error| middle.blamed_for(error))?)?;
    let values = scenarios.run(|scenario| {
        let chain = chain_in(scenario)?;
        let start = Some(&chain.model.start)
            .filter(|start| !start.is_empty())
            .unwrap_or(&first.model.start);
        Ok(objective
            .values(&chain, &Choice::Mixture(start.clone()), Precision::Digits(TEXT_DIGITS))?
            .remove(0))
    })?;
    let mut points = Vec::from_iter(positions.into_iter().zip(values));
    points.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    let ((positions, values), across, words) =
        (points.into_iter().unzip(), String::from_iter(scenarios.names()), objective.in_words());
    let (heading, aside) = (
        format!("The objective against {}", shown(&across)),
        format!("The {}, {}.", shown(&words), from_start(&first)),
    );
    Ok(Curves { across, heading, aside, positions, curves: vec![(words, values)] }
        .page(title, None))
}
