//! The options of `total`, and the schema of its answer.

use crate::analysis::number_list::furthest;
use dashu_ratio::RBig;
use serde::Deserialize;

use super::Counting;
use super::distribution::{AT_LEAST, Distributions, QUANTILES};
use super::for_ever::ForEver;
use super::variance::{VARIANCES, Variances};
use super::within::{TOTALS, Within};
use crate::analysis::discount::discount_rate;
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::number_list::{GivenNumber, NumberList, joined};
use crate::analysis::question::{Ask, Inquiry, if_changing};
use crate::analysis::rewards::{Earnings, reading};
use crate::analysis::table::{Axis, Field, Members, Table};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::number::convert::to_rational;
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
    /// In which state of each move a state reward is counted
    #[cfg_attr(feature = "cli", arg(long, value_enum, default_value = "start"))]
    pub(crate) count: Counting,
    /// Also give the variance of each total
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) variance: bool,
    /// Also give the chance that the total within K is X or more; a list will do
    #[cfg_attr(feature = "cli", arg(long, value_name = "X", allow_hyphen_values = true, value_parser = NumberList::of_amounts))]
    pub(crate) at_least: Vec<NumberList>,
    /// Also give the least total within K that is not exceeded with chance Q; a list will do
    #[cfg_attr(feature = "cli", arg(long, value_name = "Q", value_parser = NumberList::of_levels))]
    pub(crate) quantile: Vec<NumberList>,
}

impl Ask for TotalOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let &Inquiry { model, origins, .. } = inquiry;
        let mut earnings = Earnings::named(model, &self.reward, self.payoff.as_deref())?;
        let nothing =
            || Error::unsuitable("there is nothing to sum", Remedy::edit("name a reward"));
        let rewards = Axis { is_shown: true, ..earnings.axis().ok_or_else(nothing)? };
        let rate = &discount_rate(model, &self.discount_rate, &self.discount_factor)?;
        let factor = &(RBig::ONE / (rate + RBig::ONE));
        earnings
            .rewards
            .iter_mut()
            .try_for_each(|reward| self.count.apply(model, reward, factor))?;
        let (earnings, (horizons, mut axis)) = (&earnings, joined("k", &self.within));
        let [(amounts, amounts_axis), (levels, levels_axis)] =
            [joined("amount", &self.at_least), joined("level", &self.quantile)];
        self.check(model, rate, &levels)?;
        let (evaluated, span) = if horizons.is_empty() {
            axis.members = Members::Numbers(vec!["inf".into()]);
            (inquiry.evaluate(&ForEver::new(model, origins, earnings, rate, self.variance)?)?, "")
        } else {
            let (within, horizons) =
                (Within::new(model, origins, earnings, rate, &horizons)?, &horizons);
            let variances =
                self.variance.then_some(Variances { model, origins, earnings, factor, horizons });
            let distributions =
                Distributions { model, origins, earnings, horizons, amounts: &amounts };
            let quantiles = if levels.is_empty() {
                Figures::default()
            } else {
                distributions.quantiles(&levels)?
            };
            let mut evaluated = inquiry
                .evaluate(&((within, variances), (!amounts.is_empty()).then_some(distributions)))?;
            let quantiles = quantiles.map(|total| evaluated.number(to_rational(total)));
            evaluated.figures.extend(quantiles);
            (evaluated, model.by_clock(" within {k} step{s}", " by time {k}"))
        };
        let field = |key, words: &str| Field {
            wording: format!("{words}{span}").into(),
            ..Field::new(key, "").along(axis.clone()).along(rewards.clone())
        };
        let mut fields = vec![Field { is_turned: true, ..field(TOTALS, "total {reward}") }];
        fields.extend(
            self.variance
                .then(|| Field { is_turned: true, ..field(VARIANCES, "variance of {reward}") }),
        );
        fields.extend(
            (!amounts.is_empty()).then(|| {
                field(AT_LEAST, "chance of at least {amount} {reward}").along(amounts_axis)
            }),
        );
        fields.extend(
            (!levels.is_empty())
                .then(|| field(QUANTILES, "{reward} at quantile {level}").along(levels_axis)),
        );
        Ok(inquiry.table(fields, evaluated))
    }

    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        if_changing(model, || {
            let mut outlook = Outlook {
                horizon: furthest(model, &self.within)?,
                ..reading(&self.reward, &self.payoff)
            };
            outlook.paid.extend(outlook.earned.iter().filter(|_| self.count != Counting::Start));
            Ok(outlook)
        })
    }

    fn has_horizons(&self) -> bool {
        self.within.iter().any(|list| !list.is_empty())
    }

    fn rewards(&self) -> &[String] {
        &self.reward
    }
}

impl TotalOptions {
    fn check(&self, model: &Model, discount_rate: &RBig, levels: &[RBig]) -> Result<()> {
        let (within, has_distribution) = (
            Remedy::using(Setting::open("within", "K"), ""),
            !self.at_least.is_empty() || !levels.is_empty(),
        );
        let (reason, remedies) = match (self.has_horizons(), has_distribution) {
            _ if levels.iter().any(|level| !(RBig::ZERO..=RBig::ONE).contains(level)) => {
                return Err(Error::InvalidQuantile);
            }
            (false, _) if self.payoff.is_some() => (
                "a total over all moves has no last state to pay for",
                vec![within, Remedy::new(Action::AskAbsorption, "for a payoff at an outcome")],
            ),
            (_, true) if model.has_rates() => (
                "with rates a total is continuous, and its distribution is not worked out",
                vec![Remedy::edit("ask for its mean")],
            ),
            (true, _) if model.has_rates() && self.variance => (
                "with rates, the variance by a time is not worked out",
                vec![Remedy::new(Action::Omit("within"), "for that of all time")],
            ),
            (false, true) => ("the distribution of a total needs a horizon", vec![within]),
            (_, true) if !discount_rate.is_zero() => (
                "the distribution of a total takes no discount",
                vec![Remedy::edit("leave it out")],
            ),
            (_, true) => return model.check_numbers("the distribution of a total"),
            _ => return Ok(()),
        };
        Err(Error::Unsuitable { reason: reason.into(), remedies })
    }
}
