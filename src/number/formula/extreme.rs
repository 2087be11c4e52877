//! `min` and `max`. Until its arguments have values, such a call is a variable whose name is its own text.

use std::sync::Arc;

use dashu_int::IBig;

use super::definition::{Flaw, Formula};
use super::{Monomial, Polynomial};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Extreme {
    Min,
    Max,
}

impl Extreme {
    pub(crate) fn named(word: &str) -> Option<Self> {
        [Self::Min, Self::Max].into_iter().find(|own| own.name().eq_ignore_ascii_case(word))
    }

    fn name(self) -> &'static str {
        if self == Self::Min { "min" } else { "max" }
    }

    pub(crate) fn pick<T: Ord>(self, all: impl Iterator<Item = T>) -> Option<T> {
        if self == Self::Min { all.min() } else { all.max() }
    }

    /// There is at least one argument.
    pub(crate) fn of(self, arguments: &[Formula]) -> Formula {
        if let Some(flaw) = arguments.iter().find_map(Formula::flaw) {
            return flaw.into();
        } else if let Some(all) =
            arguments.iter().map(Formula::constant).collect::<Option<Vec<_>>>()
        {
            return self
                .pick(all.into_iter())
                .map_or(Flaw::OverZero.into(), |own| own.clone().into());
        }
        let texts = Vec::from_iter(arguments.iter().map(|own| format!("{own:#}").replace(' ', "")));
        Formula::variable(&format!("{}({})", self.name(), texts.join(",")))
    }
}

impl Formula {
    pub(crate) fn variable(name: &str) -> Self {
        let variable = Polynomial::term(Monomial::of([(0, 1)]), IBig::ONE);
        Self::of_coprime(&Arc::from([name.into()]), variable, Polynomial::one())
    }

    pub(crate) fn has_extremes(&self) -> bool {
        self.ratio().is_some_and(|ratio| ratio.variables.iter().any(|name| name.ends_with(')')))
            && self.variables().any(|name| name.ends_with(')'))
    }
}
