//! The options of `tune`, and the schema of its answer.

use serde::Deserialize;

use super::search::Search;
use super::unknown::Unknown;
use crate::analysis::ObjectiveOptions;
use crate::analysis::evaluation::precision::{Evaluated, Precision};
use crate::analysis::number_list::GivenNumber;
use crate::analysis::question::{Ask, Inquiry};
use crate::analysis::starts::Choice;
use crate::analysis::table::{Cell, Field, FieldKey, Gaps, Table};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::message::quoting::Quoted;
use crate::{Number, Parametric, Result};

const PARAMETER: FieldKey = FieldKey(0, "parameter");
pub(super) const VALUE: FieldKey = FieldKey(1, "value");

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(deny_unknown_fields)]
pub(crate) struct TuneOptions {
    /// The parameter to find, and the range that it lies in
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME=LOW..HIGH"))]
    pub(crate) find: Unknown,
    /// The value that the objective is to have
    #[cfg_attr(feature = "cli", arg(long, value_name = "V", allow_hyphen_values = true))]
    pub(crate) equal: GivenNumber,
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(rename = "..objective", alias = "objective")]
    pub(crate) objective: ObjectiveOptions,
}

impl Ask for TuneOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let (origins, digits) =
            (inquiry.origins, inquiry.precision.digits().unwrap_or(Precision::USUAL_DIGITS));
        let (Self { find, equal, objective }, chain) =
            (self, &Parametric { chain: inquiry.chain.clone() });
        chain.template().check_name(&self.find.name)?;
        let mut evaluated = Evaluated { digits: Some(digits), ..Evaluated::default() };
        for (subject, start) in origins.subjects().enumerate() {
            let choice = &start.map_or_else(
                || Choice::Mixture(origins.distribution(subject).into()),
                |start| Choice::Each(vec![start]),
            );
            let found = Search { find, equal: &equal.value, objective, chain, choice, digits }
                .run()
                .map_err(|error| match start {
                    Some(start) if inquiry.is_listed => {
                        error.within(format!("from {}", Quoted(&(inquiry.name)(start))))
                    }
                    _ => error,
                })?;
            evaluated.figures.push(subject, VALUE.at([]), Number::Decimal(found));
            evaluated.others.push(
                subject,
                PARAMETER.at([]),
                Cell::Action(Some(self.find.name.as_str().into())),
            );
        }
        let fields = vec![
            Field::new(PARAMETER, "parameter").with_gaps(Gaps::Unlisted),
            Field::new(VALUE, "value"),
        ];
        let mut table = inquiry.table(fields, evaluated);
        table.digits = Some(digits);
        Ok(table)
    }

    /// Each value of the parameter gets a timeline of its own.
    fn outlook(&self, _: &Model) -> Result<Option<Outlook<'_>>> {
        Ok(None)
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok(self
            .objective
            .open_starts(model)?
            .into_iter()
            .filter(|&state| !model.is_absorbing(state))
            .collect())
    }

    fn rewards(&self) -> &[String] {
        self.objective.reward.as_slice()
    }

    fn unknown(&self) -> Option<&Unknown> {
        Some(&self.find)
    }
}
