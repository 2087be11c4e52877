//! The options of `total`, and the schema of its answer.

use serde::Deserialize;

use super::for_ever::ForEver;
use super::within::{TOTALS, Within};
use crate::analysis::discount::discount_rate;
use crate::analysis::number_list::{GivenNumber, NumberList, joined};
use crate::analysis::question::{Ask, Inquiry};
use crate::analysis::rewards::Earnings;
use crate::analysis::table::{Axis, Field, Members, Table};
use crate::{Action, Error, Remedy, Result, Setting};

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TotalOptions {
    /// The reward to sum; may be repeated
    #[cfg_attr(
        feature = "cli",
        arg(long, value_name = "NAME", required_unless_present = "payoff")
    )]
    pub(crate) reward: Vec<String>,

    /// Pay this reward once, for the state after K moves; it adds to each reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) payoff: Option<String>,

    /// Sum the first K moves, or with rates, up to the time K; a list or range will do [default: all]
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", allow_negative_numbers = true))]
    pub(crate) within: Vec<NumberList>,

    /// Weigh each move by 1/(1 + R) of the one before, or with rates, the time t by e^(-Rt)
    #[cfg_attr(feature = "cli", arg(long, value_name = "R", allow_hyphen_values = true))]
    pub(crate) discount_rate: Option<GivenNumber>,

    /// Weigh each move by F of the one before
    #[cfg_attr(feature = "cli", arg(long, value_name = "F", allow_hyphen_values = true))]
    #[cfg_attr(feature = "cli", arg(conflicts_with = "discount_rate"))]
    pub(crate) discount_factor: Option<GivenNumber>,
}

impl Ask for TotalOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let &Inquiry { model, origins, .. } = inquiry;
        let earnings = Earnings::named(model, &self.reward, self.payoff.as_deref())?;
        let nothing =
            || Error::unsuitable("there is nothing to sum", Remedy::edit("name a reward"));
        let (rewards, discount_rate) = (
            earnings.axis().ok_or_else(nothing)?,
            discount_rate(model, &self.discount_rate, &self.discount_factor)?,
        );
        let (horizons, mut axis) = joined("k", &self.within);
        let (evaluated, wording) = if !horizons.is_empty() {
            let within = Within::new(model, origins, &earnings, &discount_rate, &horizons)?;
            let wording =
                model.by_clock("total {reward} within {k} step{s}", "total {reward} by time {k}");
            (inquiry.evaluate(&within)?, wording)
        } else if earnings.payoff.is_none() {
            axis.members = Members::Numbers(vec!["inf".into()]);
            (
                inquiry.evaluate(&ForEver::new(model, origins, &earnings, &discount_rate)?)?,
                "total {reward}",
            )
        } else {
            return Err(Error::Unsuitable {
                reason: "a total over all moves has no last state to pay for".into(),
                remedies: vec![
                    Remedy::using(Setting::open("within", "K"), ""),
                    Remedy::new(Action::AskAbsorption, "for a payoff at an outcome"),
                ],
            });
        };
        let totals =
            Field::new(TOTALS, wording).along(axis).along(Axis { is_shown: true, ..rewards });
        Ok(inquiry.table(vec![Field { is_turned: true, ..totals }], evaluated))
    }

    fn has_horizons(&self) -> bool {
        self.within.iter().any(|list| !list.is_empty())
    }

    fn rewards(&self) -> &[String] {
        &self.reward
    }
}
