//! The arguments that ask a question in many scenarios.

use std::path::PathBuf;
use std::str::FromStr;

use clap::Args;
use dashu_ratio::RBig;

use super::input::ChainFile;
use crate::Result;
use crate::chain::{ScenarioValue, Scenarios};
use crate::format::{Reader, parse_number};
use crate::number::convert::{from_rational, to_rational};

#[derive(Args)]
#[command(next_help_heading = "Sweeps")]
pub(crate) struct Study {
    /// Ask at each value, as in p=0.1,0.2 or p=0..1:0.05; several make a grid, in which the last varies fastest
    #[arg(long, value_name = "NAME=VALUES")]
    sweep: Vec<SweptName>,
    /// Ask in each scenario of a table, which has a column for each parameter
    #[arg(long, value_name = "FILE")]
    pub(crate) scenarios: Option<PathBuf>,
}

impl Study {
    /// `None` if nothing is swept.
    pub(crate) fn scenarios(&self, file: &ChainFile) -> Result<Option<Scenarios>> {
        let table = self
            .scenarios
            .as_ref()
            .map(|path| Reader { options: file.options.0.clone() }.scenarios(path))
            .transpose()?;
        let mut sweeps = self.sweep.iter().cloned();
        let all = sweeps
            .try_fold(table.unwrap_or_default(), |all, SweptName { name, values }| {
                all.table(vec![name], values)
            })?;
        Ok(Some(all).filter(|all| all.names().next().is_some()))
    }
}

#[derive(Clone)]
struct SweptName {
    name: String,
    values: Vec<ScenarioValue>,
}

impl FromStr for SweptName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, items) = text
            .split_once('=')
            .ok_or("give a name and its values, as in p=0.1,0.2 or p=0..1:0.05")?;
        let mut values = Vec::new();
        for item in items.split(',').map(str::trim) {
            match (item.split_once(".."), item.to_lowercase().parse()) {
                _ if matches!(item.as_bytes(), [b'0', b'0'..=b'9', ..]) => {
                    return Err(
                        "a comma separates the values of a list: write a decimal with a point"
                            .into(),
                    );
                }
                (_, Ok(truth)) => values.push(ScenarioValue::Truth(truth)),
                (Some((first, rest)), _) => values.extend(range(first, rest)?),
                (None, _) => values.push(ScenarioValue::Number(to_rational(number(item)?))),
            }
            Scenarios::check_count(values.len()).map_err(|error| error.to_string())?;
        }
        Ok(Self { name: name.trim().into(), values })
    }
}

fn number(text: &str) -> Result<RBig, String> {
    parse_number(text.trim())
        .map(|number| from_rational(&number))
        .map_err(|error| error.to_string())
}

/// Both ends are included, so the last step may be shorter.
fn range(first: &str, rest: &str) -> Result<Vec<ScenarioValue>, String> {
    if rest.starts_with("..") {
        return Err("write a range with two dots, as in 0..1:0.05".into());
    }
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let (first, last, step) = (number(first)?, number(last)?, number(step)?);
    if step <= RBig::ZERO || last < first {
        return Err("a range runs upwards, by a step that is above 0, as in 0..1:0.05".into());
    }
    let steps = usize::try_from(((&last - &first) / &step).ceil()).unwrap_or(usize::MAX);
    Scenarios::check_count(steps).map_err(|error| error.to_string())?;
    let values = (0..steps).map(|count| &first + &step * RBig::from(count)).chain([last.clone()]);
    Ok(values.map(|value| ScenarioValue::Number(to_rational(value))).collect())
}
