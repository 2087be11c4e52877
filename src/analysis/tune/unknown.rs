//! The parameter that `tune` is to find, and the range that it lies in.

use crate::notation::numeral::parse_number;
use crate::notation::values::Interval;
use crate::number::convert::from_rational;
use serde::Deserialize;
use std::str::FromStr;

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
