//! The numbers in a question's options: horizons, such as `1,2,5` or `0..30`, levels and discounts.

use std::str::FromStr;

use dashu_ratio::RBig;
use foldhash::{HashSet, HashSetExt};
use serde::Deserialize;

use super::horizon::{check, steps};
use super::table::{Axis, Members};
use crate::chain::model::Model;
use crate::notation::numeral::parse_number;
use crate::number::convert::from_rational;
use crate::{Error, Result};

/// The most horizons in one list.
const MAX_HORIZONS: u64 = 1_000_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct GivenNumber {
    pub(super) value: RBig,
    /// As it was typed, if it was. The answer then names it so.
    text: Option<String>,
}

impl From<RBig> for GivenNumber {
    fn from(value: RBig) -> Self {
        Self { value, text: None }
    }
}

impl FromStr for GivenNumber {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A trace may have a million horizons.
        let value = match text.parse::<u64>() {
            Ok(whole) => whole.into(),
            Err(_) => from_rational(&parse_number(text)?),
        };
        Ok(Self { value, text: Some(text.into()) })
    }
}

impl TryFrom<String> for GivenNumber {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// An option may be repeated, so it holds several of these.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "GivenNumber")]
pub(crate) struct NumberList(Vec<GivenNumber>);

impl From<GivenNumber> for NumberList {
    fn from(only: GivenNumber) -> Self {
        Self(vec![only])
    }
}

impl FromIterator<RBig> for NumberList {
    fn from_iter<I: IntoIterator<Item = RBig>>(values: I) -> Self {
        Self(values.into_iter().map(Into::into).collect())
    }
}

/// The numbers of one option, and an axis with their names. One that was typed twice counts once.
pub(super) fn joined(heading: &'static str, lists: &[NumberList]) -> (Vec<RBig>, Axis) {
    let mut seen = HashSet::with_capacity(lists.len());
    let numbers = lists.iter().flat_map(|list| &list.0);
    let numbers =
        numbers.filter(|number| number.text.as_ref().is_none_or(|text| seen.insert(text)));
    let named = |GivenNumber { value, text }: &GivenNumber| {
        (value.clone(), text.clone().unwrap_or_else(|| value.to_string()))
    };
    let (values, names) = numbers.map(named).unzip();
    (values, Axis::new(heading, Members::Numbers(names)))
}

/// A list of horizons, in which an item may be a range.
impl FromStr for NumberList {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut list = Self(Vec::new());
        for (index, item) in text.split(',').map(str::trim).enumerate() {
            if index > 0 && matches!(item.as_bytes(), [b'0', b'0'..=b'9', ..]) {
                return Err(
                    "a comma separates the numbers of a list: write a thousand as 1000".into()
                );
            }
            match item.split_once("..") {
                Some((_, last)) if last.starts_with('.') => {
                    return Err("write a range with two dots, as in 0..30".into());
                }
                Some((first, last)) => {
                    list.push_range(first, last.strip_prefix('=').unwrap_or(last))?
                }
                None => list.0.push(horizon(item)?),
            }
        }
        Ok(list)
    }
}

impl NumberList {
    pub(super) fn values(&self) -> impl Iterator<Item = &RBig> {
        self.0.iter().map(|number| &number.value)
    }

    /// A list of numbers of either sign.
    #[cfg(feature = "cli")]
    pub(super) fn of_amounts(text: &str) -> Result<Self> {
        text.split(',').map(|item| item.trim().parse()).collect::<Result<_>>().map(Self)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A list of the levels of quantiles.
    pub(super) fn of_levels(text: &str) -> Result<Self, String> {
        let level = |item: &str| {
            let level: GivenNumber = item.trim().parse()?;
            (RBig::ZERO..=RBig::ONE)
                .contains(&level.value)
                .then_some(level)
                .ok_or(Error::InvalidQuantile)
        };
        let levels =
            text.split(',').map(level).collect::<Result<_>>().map_err(|error| error.to_string())?;
        match text {
            // One decimal comma would otherwise be read as the levels 0 and 1.
            "0,1" => Err("write a decimal with a point, as in 0.1".into()),
            _ => Ok(Self(levels)),
        }
    }

    fn push_range(&mut self, first: &str, last: &str) -> Result<(), String> {
        let whole = |text: &str| {
            let steps = steps(&horizon(text)?.value);
            steps.ok_or("a range runs between whole numbers, as in 0..30".to_string())
        };
        let (first, last) = (whole(first)?, whole(last)?);
        let Some(span) = last.checked_sub(first) else {
            return Err(format!("the range runs backward: write {last}..{first}"));
        };
        if span.saturating_add(self.0.len() as u64) > MAX_HORIZONS {
            return Err(format!(
                "the range is too long to print, since the limit is {MAX_HORIZONS} values: \
                 give a shorter one, or a list such as 10,100,1000"
            ));
        }
        self.0.extend(
            (first..=last).map(|k| GivenNumber { value: k.into(), text: Some(k.to_string()) }),
        );
        Ok(())
    }
}

fn horizon(text: &str) -> Result<GivenNumber, String> {
    let number = text.parse().ok().filter(|number: &GivenNumber| number.value >= RBig::ZERO);
    let advice = "give a number that is 0 or more, a list such as 1,2,5, or a range such as 0..30";
    number.filter(|_| !text.starts_with("..")).ok_or(advice.into())
}

/// The most steps among some lists of horizons, which it checks.
pub(super) fn furthest<'a>(
    model: &Model,
    lists: impl IntoIterator<Item = &'a NumberList>,
) -> crate::Result<Option<u64>> {
    let horizons = Vec::from_iter(lists.into_iter().flat_map(NumberList::values).cloned());
    check(model, &horizons).map(|()| horizons.iter().filter_map(steps).max())
}
