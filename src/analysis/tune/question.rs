//! The options of `tune`, and the schema of its answer.

use std::str::FromStr;

use serde::Deserialize;

use super::search::Search;
use crate::analysis::ObjectiveOptions;
use crate::analysis::evaluation::precision::{Evaluated, Precision};
use crate::analysis::number_list::GivenNumber;
use crate::analysis::question::{Ask, Inquiry};
use crate::analysis::starts::Choice;
use crate::analysis::table::{Cell, Field, FieldKey, Table};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::format::parse_number;
use crate::message::quoting::Quoted;
use crate::notation::values::Interval;
use crate::number::convert::from_rational;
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

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Unknown {
    pub(crate) name: String,
    pub(crate) range: Interval,
}

impl FromStr for Unknown {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (name, range) = text.split_once('=')?;
            let (low, high) = range.split_once("..")?;
            let [low, high] =
                [low, high].map(|end| parse_number(end.trim()).ok().map(|end| from_rational(&end)));
            Some(Self { name: name.trim().into(), range: [low?, high?] })
        };
        read().ok_or("give a name and two numbers, as in p=0..1")
    }
}

impl TryFrom<String> for Unknown {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl Ask for TuneOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let (origins, digits) =
            (inquiry.origins, inquiry.precision.digits().unwrap_or(Precision::USUAL_DIGITS));
        let chain = &Parametric { chain: inquiry.chain.clone() };
        chain.template().check_name(&self.find.name)?;
        let mut evaluated = Evaluated { digits: Some(digits), ..Evaluated::default() };
        for (subject, start) in origins.subjects().enumerate() {
            let choice = &start.map_or_else(
                || Choice::Mixture(origins.distribution(subject).into()),
                |start| Choice::Each(vec![start]),
            );
            let found =
                Search { options: self, chain, choice, digits }.run().map_err(
                    |error| match start {
                        Some(start) if inquiry.is_listed => {
                            error.within(format!("from {}", Quoted(&(inquiry.name)(start))))
                        }
                        _ => error,
                    },
                )?;
            evaluated.figures.push(subject, VALUE.at([]), Number::Decimal(found));
            evaluated.others.push(
                subject,
                PARAMETER.at([]),
                Cell::Action(Some(self.find.name.as_str().into())),
            );
        }
        Ok(inquiry
            .table(vec![Field::new(PARAMETER, "parameter"), Field::new(VALUE, "value")], evaluated))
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
