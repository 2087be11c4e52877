//! A schedule: values of some parameters for each step.

use std::sync::Arc;

use super::changing::{at_step, check_size};
use super::instance::Substitution;
use super::model::{Model, Template};
use super::parametric::Parametric;
use super::{Scenario, ScenarioValue, Scenarios};
use crate::message::quoting::{Quoted, list};
use crate::monitor::{Phase, Reporter};
use crate::number::convert::from_rational;
use crate::number::formula::Variables;
use crate::{Error, Remedy, Result, parallel};

impl Scenarios {
    /// A schedule's other columns only name its rows, so one that is a parameter but for its letter case would go unseen.
    pub(crate) fn check_case<'a>(&self, known: impl Iterator<Item = &'a str>) -> Result<()> {
        let known = Vec::from_iter(known);
        for wanted in known.iter().filter(|&&wanted| self.names().all(|own| own != wanted)) {
            let is_alike =
                |own: &&str| own.to_lowercase() == wanted.to_lowercase() && !known.contains(own);
            if let Some(own) = self.names().find(is_alike) {
                let reason = format!(
                    "the schedule's column {} and {} differ only in letter case",
                    Quoted(own),
                    Quoted(wanted)
                );
                return Err(Error::unsuitable(
                    reason,
                    Remedy::edit("spell them alike, or rename the column"),
                ));
            }
        }
        Ok(())
    }
}

impl Template {
    /// The chain whose steps have the schedule's values put in. A column that is no parameter only names its step.
    pub(crate) fn scheduled(self, schedule: &Scenarios) -> Result<Self> {
        let Self { model: given, mut values } = self;
        given.check_as_a_step()?;
        schedule.check_case(given.parameters.iter().map(|name| &**name))?;
        let is_scheduled = |name: &str| schedule.names().any(|own| own == name);
        if !given.parameters.iter().any(|name| is_scheduled(name)) {
            let advice = match &given.parameters[..] {
                [] => "write a column's name in a weight or a reward".into(),
                known => format!("name a column after one of {}", list(known)),
            };
            return Err(Error::unsuitable(
                "no column of the schedule is a parameter of the chain",
                Remedy::edit(advice),
            ));
        }
        let size = given.len() + given.rows.entry_count();
        check_size(schedule.len() as u64, size)?;
        values.retain(|name, _| !is_scheduled(name));
        let free = Variables::from_iter(
            given.parameters.iter().filter(|name| !is_scheduled(name)).cloned(),
        );
        let names = Vec::from_iter(schedule.iter().map(|row| row.to_string()));
        let reporter = Reporter::current();
        let step = |(step, row): (usize, Scenario)| {
            reporter.report(Phase::Exploring, step, names.len())?;
            let numbers = row.numbers_for(&given.parameters);
            let model = numbers.and_then(|numbers| {
                Substitution::new(&numbers, free.clone(), &given.names).step(&given)
            });
            model.map(Arc::new).map_err(|error| error.within(at_step(step, &names)))
        };
        let each = parallel::try_map(
            schedule.iter().enumerate().collect(),
            500 * size * names.len(),
            step,
        )?;
        let mut model = Model::changing(given.names.clone(), each, names)?;
        let numbers = |row: Scenario| {
            let number = |(name, value): (&str, &ScenarioValue)| {
                Some((name.into(), from_rational(&value.number()?)))
            };
            row.values().filter_map(number).collect()
        };
        model
            .steps
            .iter_mut()
            .for_each(|steps| Arc::make_mut(steps).values = schedule.iter().map(numbers).collect());
        (model.start, model.labels) = (given.start.clone(), given.labels.clone());
        (model.symbols, model.notes) = (given.symbols.clone(), given.notes.clone());
        Ok(Self::new(model, values))
    }
}

impl Parametric {
    /// A chain that changes with time, whose parameters take the values of the first scenario for its first move,
    /// and so on. A name that is no parameter only tells the steps apart in messages.
    ///
    /// ```
    /// use absorb::{Parametric, Scenarios};
    ///
    /// let life: Parametric = "from,to,probability\nalive,alive,1-m\nalive,dead,m".parse()?;
    /// let ageing = life.with_schedule(&"age,m\n70,0.1\n71,0.2".parse::<Scenarios>()?)?;
    /// assert_eq!(ageing.step(2).from("alive")?.get("alive")?.to_string(), "18/25");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// If no name is a parameter, or the values of a step make no valid chain.
    pub fn with_schedule(&self, schedule: &Scenarios) -> Result<Self> {
        Self::of(self.template().scheduled(schedule)?)
    }
}
