//! The options of `time`, and the schema of its answer.

use crate::analysis::number_list::furthest;
use dashu_ratio::RBig;
use serde::Deserialize;

use super::chances::{AT, Chances, Plan, QUANTILES, WITHIN};
use super::first_passage::FirstPassage;
use super::quantiles::{Quantiles, add_conditional};
use crate::analysis::number_list::{NumberList, joined};
use crate::analysis::question::{Ask, Inquiry, if_changing};
use crate::analysis::rewards::{Earnings, reading};
use crate::analysis::state_set::{StateSet, marked, stops, target_or_outcomes, unmarked};
use crate::analysis::table::{Axis, Cell, Field, Gaps, Table};
use crate::analysis::{horizon, outcomes};
use crate::chain::model::Model;
use crate::chain::timeline::Outlook;
use crate::solve::limits;
use crate::{Action, Error, Remedy, Result};

/// The levels where neither levels nor horizons are asked for.
const USUAL_LEVELS: &str = "0.5,0.9,0.99";

#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TimeOptions {
    /// A state or label to wait for; may be repeated [default: any outcome]
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) target: Vec<StateSet>,

    /// A state or label that must not come first; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "STATE", allow_negative_numbers = true))]
    pub(crate) avoid: Vec<StateSet>,
    /// Count only the runs that arrive
    #[cfg_attr(feature = "cli", arg(long))]
    pub(crate) if_reached: bool,
    /// Give the chance of at most K steps, or with rates, the time K; a list or range will do
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", allow_negative_numbers = true))]
    pub(crate) within: Vec<NumberList>,

    /// Give the chance of exactly K steps; a list or range will do, such as 1..90
    #[cfg_attr(feature = "cli", arg(long, value_name = "K", allow_negative_numbers = true))]
    pub(crate) at: Vec<NumberList>,

    /// Give the fewest steps that suffice with chance Q; a list will do [default: 0.5,0.9,0.99]
    #[cfg_attr(feature = "cli", arg(long, value_name = "Q", value_parser = NumberList::of_levels))]
    pub(crate) quantile: Vec<NumberList>,

    /// Measure the total of this reward in place of the steps; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) reward: Vec<String>,

    /// Measure this reward, paid once for the state in which a run arrives; it adds to each reward
    #[cfg_attr(feature = "cli", arg(long, value_name = "NAME"))]
    pub(crate) payoff: Option<String>,
}

impl Ask for TimeOptions {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table> {
        let &Inquiry { model, origins, .. } = inquiry;
        model.check_numbers("what was asked")?;
        let [(within, within_axis), (at, at_axis)] =
            [&self.within, &self.at].map(|lists| joined("k", lists));
        let (levels, levels_axis) = self.levels()?;
        self.check(model, &within, &at)?;
        limits::check_answer(
            origins.subject_count() as f64 * (within.len() + at.len()) as f64,
            0.0,
        )?;
        let (target, avoid) = (self.target(model)?, marked(model, &self.avoid)?);
        let earnings = Earnings::named(model, &self.reward, self.payoff.as_deref())?;
        let is_stop = |state: usize| target[state] || avoid[state] || model.is_absorbing(state);
        let earnings = earnings.until(model, |state| target[state], is_stop)?;
        let passage = &FirstPassage::new(model, origins, &target, &avoid, earnings.payoff);
        let (plan, is_conditional) =
            (&Plan::new(passage, &earnings.rewards, !at.is_empty())?, self.if_reached);
        let mut evaluated = inquiry.evaluate(&Chances {
            passage,
            within: &within,
            at: &at,
            plan,
            is_conditional,
        })?;
        let chances = evaluated.figures.len();
        match is_conditional {
            true => add_conditional(&mut evaluated, passage, &earnings.rewards, &levels)?,
            false => Quantiles::new(passage, &levels)?.add_to(&mut evaluated, plan)?,
        }
        // A quantile that was not found may lie beyond the steps that the chain has.
        if let Some(timeline) = inquiry.timeline
            && evaluated.figures.len() - chances + evaluated.others.len()
                < origins.subject_count() * levels.len()
        {
            timeline.check_within()?;
        }
        let fields = fields(model, earnings.axis(), [within_axis, at_axis, levels_axis]);
        let never_arrives = |&subject: &usize| {
            origins.support(subject).iter().all(|&state| !passage.reachability.is_possible(state))
        };
        for subject in (0..origins.subject_count()).filter(|_| is_conditional).filter(never_arrives)
        {
            fields
                .iter()
                .flat_map(Field::places)
                .for_each(|place| evaluated.others.push(subject, place, Cell::Undefined));
        }
        let mut table = inquiry.table(fields, evaluated);
        table.notes.extend(
            outcomes::note_if_nothing_is_transient(model).filter(|_| self.target.is_empty()),
        );
        Ok(table)
    }

    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        if_changing(model, || {
            let counts_steps = !self.measures_a_reward() && !self.if_reached;
            let furthest = if counts_steps {
                furthest(model, self.within.iter().chain(&self.at))?
            } else {
                None
            };
            let has_levels = !self.levels()?.0.is_empty();
            let given = model.steps.as_ref().map_or(0, |steps| steps.each.len() as u64);
            Ok(Outlook {
                horizon: furthest.filter(|_| !has_levels),
                stops: stops(model, [&[StateSet::Marked(self.target(model)?)], &self.avoid])?,
                ends_in_outcomes: self.target.is_empty() && (has_levels || !counts_steps),
                is_a_search: counts_steps && has_levels && furthest <= Some(given),
                ..reading(&self.reward, &self.payoff)
            })
        })
    }

    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok(unmarked(&self.target(model)?))
    }

    fn has_horizons(&self) -> bool {
        true
    }

    fn rewards(&self) -> &[String] {
        &self.reward
    }
}

impl TimeOptions {
    pub(super) fn measures_a_reward(&self) -> bool {
        !self.reward.is_empty() || self.payoff.is_some()
    }

    /// An outcome that is avoided is no part of the usual target.
    fn target(&self, model: &Model) -> Result<Vec<bool>> {
        let mut target = target_or_outcomes(model, &self.target)?;
        if self.target.is_empty() {
            target
                .iter_mut()
                .zip(marked(model, &self.avoid)?)
                .for_each(|(own, is_avoided)| *own &= !is_avoided);
        }
        Ok(target)
    }

    fn levels(&self) -> Result<(Vec<RBig>, Axis)> {
        let is_bare = self.within.is_empty() && self.at.is_empty() && self.quantile.is_empty();
        let usual = Vec::from_iter(NumberList::of_levels(USUAL_LEVELS).ok().filter(|_| is_bare));
        let (levels, axis) = joined("level", if is_bare { &usual } else { &self.quantile });
        let are_chances = levels.iter().all(|level| (RBig::ZERO..=RBig::ONE).contains(level));
        are_chances.then_some((levels, axis)).ok_or(Error::InvalidQuantile)
    }

    fn check(&self, model: &Model, within: &[RBig], at: &[RBig]) -> Result<()> {
        match (self.measures_a_reward(), model.has_rates()) {
            (true, true) => Err(Error::unsuitable(
                "with rates a reward's total is continuous, and its distribution is not worked out",
                Remedy::new(Action::AskAbsorption, "for its mean and its variance"),
            )),
            (false, true) if !at.is_empty() => Err(Error::unsuitable(
                "with rates, the chance of arriving at exactly one time is 0",
                Remedy::edit("ask for the chance within a time"),
            )),
            (true, false) => horizon::check_amounts(within).and(horizon::check_amounts(at)),
            (false, _) => horizon::check(model, within).and(horizon::check(model, at)),
        }
    }
}

/// The `axes` are those of the two kinds of chance and of the quantiles.
fn fields(model: &Model, rewards: Option<Axis>, axes: [Axis; 3]) -> Vec<Field> {
    let wordings = match rewards.as_ref().map(Axis::len) {
        None if model.has_rates() => ["done by time {k}", "", "time at quantile {level}"],
        None => ["done within {k} step{s}", "done at step {k}", "steps at quantile {level}"],
        Some(1) => ["done with at most {k}", "done with exactly {k}", "reward at quantile {level}"],
        Some(_) => [
            "done with at most {k} {reward}",
            "done with exactly {k} {reward}",
            "{reward} at quantile {level}",
        ],
    };
    let rewards = rewards.unwrap_or_else(|| Axis::of_names("reward", [""]).unless_alone());
    let kinds = [(WITHIN, Gaps::Zero), (AT, Gaps::Zero), (QUANTILES, Gaps::Infinite)];
    let asked = kinds.into_iter().zip(wordings).zip(axes).filter(|(_, axis)| axis.len() > 0);
    let field = |(((key, gaps), wording), axis)| {
        Field::new(key, wording).along(rewards.clone()).along(axis).with_gaps(gaps)
    };
    asked.map(field).collect()
}
