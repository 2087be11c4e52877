//! What the user and the file have said of parameters, and rewards that use them.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::options::{Options, ParameterValue};
use crate::chain::model::{Model, ParameterValues, Template};
use crate::message::fault::{Fault, Parsed};
use crate::message::quoting::Quoted;
use crate::notation::expression::parse_expression;
use crate::notation::flaw::looks_like_date;
use crate::notation::numeral::Numeral;
use crate::number::formula::Formula;
use crate::{Action, Parametric, Remedy, Result};

#[derive(Clone, Debug, Default)]
pub(crate) struct Parameters {
    pub(crate) values: ParameterValues,
    /// Names that stay symbols.
    pub(crate) declared: BTreeSet<String>,
    /// The names in the weights as they were written. Dividing a row by its sum may cancel some.
    pub(crate) written: BTreeSet<String>,
}

impl Parameters {
    /// Those that the user has named.
    pub(crate) fn of(options: &Options) -> Self {
        let values = options.set.iter().filter_map(|(name, value)| match value {
            ParameterValue::Number(number) => Some((name.clone(), number.clone()?)),
            ParameterValue::Truth(_) => None,
        });
        let declared = options
            .parameter
            .iter()
            .cloned()
            .chain(options.scheduled().map(String::from))
            .collect();
        Self { values: values.collect(), declared, written: BTreeSet::new() }
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        self.values.contains_key(name) || self.declared.contains(name)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &String> {
        self.values.keys().chain(&self.declared)
    }

    pub(crate) fn at_values(&self, formula: &Formula) -> Formula {
        formula.at_values(&|name| self.values.get(name))
    }

    /// [`Self::at_values`] for a formula that is not kept, so that its names still count as used.
    pub(crate) fn use_values(&mut self, formula: &Formula) -> Formula {
        self.written.extend(formula.parameters().map(String::from));
        self.at_values(formula)
    }

    /// Whether a cell is an expression in names that are all known, and has at least one.
    pub(crate) fn are_used_by(&self, cell: &str) -> bool {
        let is_known =
            |formula: Formula| formula.constant().is_none() && self.unknown_in(&formula).is_empty();
        self.names().next().is_some()
            && parse_expression(cell).is_some_and(|read| read.is_ok_and(is_known))
    }

    pub(crate) fn unknown_in(&self, formula: &Formula) -> Vec<String> {
        formula.parameters().filter(|name| !self.knows(name)).map(String::from).collect()
    }

    /// The chain at these values. It is an error if it lacks a parameter that the options name.
    pub(crate) fn into_chain(self, mut model: Model, options: &Options) -> Result<Parametric> {
        model.divides_rows = options.normalize;
        let (mut template, named) = (Template::new(model, self.values), Self::of(options));
        let mut others = named.names().filter(|name| {
            !self.written.contains(*name) && options.scheduled().all(|own| own != *name)
        });
        others.try_for_each(|name| template.check_name(name))?;
        if let Some(schedule) = &options.steps {
            template = template.scheduled(schedule)?;
        }
        // A policy's chain is made later.
        if options.then.is_some() && options.policy.is_none() {
            Arc::make_mut(&mut template.model).set_then(options.then)?;
        }
        Parametric::of(template)
    }

    /// A reward's amount, given what the parser of numbers made of its cell. A fault has no offset yet.
    #[inline]
    pub(crate) fn amount(&self, cell: &str, number: Parsed<Numeral>) -> Parsed<Formula> {
        let fault = match number {
            Ok(number) => return Ok(number.value().into()),
            Err(fault) => fault,
        };
        let Some(formula) = parse_expression(cell).transpose()? else { return Err(fault) };
        match self.unknown_in(&formula) {
            unknown if !unknown.is_empty() => Err(with_unknown_names(fault, cell, unknown, true)),
            _ if self.at_values(&formula).flaw().is_some() => Err(undefined(cell)),
            _ => Ok(formula),
        }
    }
}

pub(super) fn undefined(cell: &str) -> Fault {
    Fault::new(format!("{} divides by zero at the given values", Quoted(cell)))
        .advising("give others")
}

/// Adds to the fault of a cell that is no number the ways to make its names parameters.
pub(crate) fn with_unknown_names(
    fault: Fault,
    cell: &str,
    names: Vec<String>,
    may_be_symbols: bool,
) -> Fault {
    if looks_like_date(&cell.to_lowercase()) {
        return fault;
    }
    // A lone word is likelier a slip than a parameter.
    let (fault, purpose) = match names.iter().any(|name| name == cell) {
        true => (fault, "if it is a parameter"),
        false => (Fault::new(format!("{} holds a name that has no value", Quoted(cell))), ""),
    };
    let fault = fault.with(Remedy::new(Action::SetValues(names.clone()), purpose));
    if may_be_symbols {
        fault.with(Remedy::new(Action::Declare(names), "to get formulas"))
    } else {
        fault
    }
}
