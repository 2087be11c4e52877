//! A designer's check, with the numbers that it gives for each state.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashMap;
use serde_json::json;

use super::record::{Cell, Preamble, Record};
use crate::analysis::Check;
use crate::format::streamed::list;
use crate::number::decimal::Decimal;
use crate::{Chain, Named, Number, Precision, Result, StateId};

pub(super) struct Checked {
    pub(super) check: Check<Named, Number>,
    pub(super) digits: Option<usize>,
    /// Those of every state. Text shows only the first few, so it does not wait for these.
    all_figures: OnceLock<Vec<StateFigures>>,
}

pub(super) struct StateFigures {
    /// `None` for an absorbing state.
    pub(super) run_length: Option<Number>,
    /// The long-run share within the state's class, if shares were worked out.
    pub(super) share: Option<Number>,
}

impl Checked {
    pub(super) fn new(chain: &Chain, precision: Precision) -> Result<Self> {
        let digits = if let Precision::Digits(digits) = precision { Some(digits) } else { None };
        Ok(Self { check: chain.check_to(precision)?, digits, all_figures: OnceLock::new() })
    }

    /// The figures of the first states, up to `count` of them.
    pub(super) fn figures(&self, chain: &Chain, count: usize) -> Vec<StateFigures> {
        let shares: Option<HashMap<_, _>> = (self.check.stationary.as_ref())
            .map(|classes| classes.iter().flat_map(|class| class.shares().by_id()).collect());
        let zero = Number::Decimal(Decimal::ZERO);
        let figures = |state| StateFigures {
            run_length: chain.run_length(state).map(|length| match self.digits {
                Some(digits) => Number::Decimal(Decimal::of_fraction(&length, digits)),
                None => Number::Fraction(length),
            }),
            share: shares.as_ref().map(|all| all.get(&state).copied().unwrap_or(&zero).clone()),
        };
        chain.ids().take(count).map(figures).collect()
    }

    pub(super) fn record<'a>(&'a self, chain: &'a Chain, state: usize) -> Record<'a> {
        let StateFigures { run_length, share } =
            &self.all_figures.get_or_init(|| self.figures(chain, usize::MAX))[state];
        let mut record = Record::new(chain.name_at(state));
        let run_length = run_length.as_ref().map_or(Cell::Infinite, Cell::of);
        record.one("run_length", "mean run length", run_length);
        record.one("share", "long-run share", share.as_ref().map_or(Cell::Undefined, Cell::of));
        record
    }

    pub(super) fn preamble<'a>(&'a self, chain: &'a Chain) -> Preamble<'a> {
        let classes = chain.classes().map(|class| {
            let states = names(chain, class.states());
            json!({"states": states, "closed": class.is_closed(), "period": class.period()})
        });
        let findings = self.check.findings.iter().map(|finding| {
            let states = names(chain, finding.states.iter().copied());
            json!({"kind": finding.kind, "states": states, "message": finding.message})
        });
        vec![
            ("classes", Box::new(list(classes))),
            ("absorbing", Box::new(absorbing_names(chain))),
            ("findings", Box::new(list(findings))),
        ]
    }
}

pub(super) fn absorbing_names(chain: &Chain) -> Vec<Cow<'_, str>> {
    let absorbing = chain.outcomes().filter(|class| class.states().len() == 1);
    names(chain, absorbing.map(|class| class.first()))
}

fn names(chain: &Chain, states: impl Iterator<Item = StateId>) -> Vec<Cow<'_, str>> {
    states.map(|state| chain.name(state)).collect()
}
