//! The page of a chain that changes with time: where a cohort is after each step.

use std::borrow::Cow;

use indexmap::IndexMap;

use super::chart::COLOURS;
use super::curves::Curves;
use crate::analysis::Values;
use crate::present::Cell;
use crate::present::pictures::{Diagram, shown};
use crate::present::style::TEXT_DIGITS;
use crate::{Chain, Numeric, Precision, Result};

/// A longer trace is read at so many steps.
const MAX_POINTS: u64 = 400;

/// A chain that goes on is followed for twice its steps, and at least so many.
const LEAST_STEPS: u64 = 20;

/// The chain has a start.
pub(super) fn trace_page(chain: &Chain, title: &str) -> Result<String> {
    let (given, then) =
        chain.model.steps.as_ref().map_or((0, None), |steps| (steps.each.len() as u64, steps.then));
    let last = if then.is_some() { (2 * given).max(LEAST_STEPS) } else { given };
    let steps = Vec::from_iter((0..last).step_by(last.div_ceil(MAX_POINTS) as usize).chain([last]));
    let is_by_label = chain.state_count() > COLOURS.len() && chain.labels().len() > 0;
    let question = chain.trace(steps.iter().copied()).precision(Precision::Digits(TEXT_DIGITS));
    let trace = if is_by_label { question.by_label() } else { question }.from_start()?;
    let mut peaks = IndexMap::<_, f64>::new();
    for (name, share) in trace.values().iter().flat_map(Values::by_name) {
        let peak = peaks.entry(name).or_default();
        *peak = peak.max(share.as_f64());
    }
    let (noun, more) =
        (if is_by_label { "label" } else { "state" }, peaks.len().saturating_sub(COLOURS.len()));
    if more > 0 {
        peaks.sort_by(|_, a, _, b| b.total_cmp(a));
    }
    let curve = |name: &Cow<str>| {
        Ok((
            name.to_string(),
            trace
                .values()
                .iter()
                .map(|at| Ok(Cell::Number(at.get(&**name)?.clone())))
                .collect::<Result<_>>()?,
        ))
    };
    let left_out = if more > 0 {
        format!(" These are the largest, and {more} more are not shown.")
    } else {
        String::new()
    };
    let curves = Curves {
        across: "step".into(),
        heading: "Where it is after each step".into(),
        aside: format!("The chance of each {noun}, {}.{left_out}", from_start(chain)),
        positions: steps.iter().map(|&step| (step as f64, step.to_string())).collect(),
        curves: peaks.keys().take(COLOURS.len()).map(curve).collect::<Result<_>>()?,
    };
    Ok(curves.page(title, Some(&Diagram::new(chain))))
}

pub(super) fn from_start(chain: &Chain) -> String {
    match chain.model.start[..] {
        [(state, _)] => format!("from {}", shown(&chain.name_at(state as usize))),
        _ => "from the random start".into(),
    }
}
