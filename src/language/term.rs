//! An expression that is ready to be evaluated in a state, which is a value for each variable.

use std::sync::{Arc, OnceLock};

use super::failure::{Failure, number};
use super::operators::{Comparison, Rounding};
use super::syntax::tree::Step;
use crate::message::fault::Fault;
use crate::number::formula::Formula;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Type {
    Truth,
    Whole,
    Real,
}

/// It is set once a power or a logarithm has been rounded.
pub(super) type HasRounded = Arc<OnceLock<()>>;

/// A truth is the whole number 0 or 1.
#[derive(Clone, Debug)]
pub(crate) enum Term {
    Whole(i64),
    Variable(u32),
    /// Most guards are made of these.
    Within(Span),
    Not(Box<Term>),
    All(Box<[Term]>),
    Any(Box<[Term]>),
    Compare(Comparison, Box<[Term; 2]>),
    CompareReals(Comparison, usize, Box<[Term; 2]>),
    Fold(Box<Fold>),
    Round(Rounding, usize, Box<Term>),
    Cases(Box<[[Term; 2]]>, Box<Term>),
    /// A long formula, which stands in several places.
    Shared(Arc<Term>),
    Real(Box<Formula>),
    FoldReals(Box<Fold>, HasRounded),
}

/// A variable is from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(super) variable: u32,
    pub(super) low: i64,
    pub(super) high: i64,
}

#[derive(Clone, Debug)]
pub(crate) struct Fold {
    pub(super) first: Term,
    pub(super) steps: Vec<Step<Term>>,
}

/// A failure, and its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mistake(Failure, usize);

impl From<Mistake> for Fault {
    fn from(Mistake(failure, at): Mistake) -> Self {
        failure.fault(at)
    }
}

impl Term {
    #[inline(always)]
    pub(crate) fn holds(&self, state: &[i64]) -> Result<bool, Mistake> {
        match self {
            Self::Within(Span { variable, low, high }) => {
                Ok((low..=high).contains(&&state[*variable as usize]))
            }
            _ => Ok(self.compound(state)? != 0),
        }
    }

    /// [`Self::holds`], which is quicker if it mostly has several conditions, as a guard does.
    #[inline(always)]
    pub(super) fn all_hold(&self, state: &[i64]) -> Result<bool, Mistake> {
        let conditions =
            if let Self::All(parts) = self { parts } else { std::slice::from_ref(self) };
        for condition in conditions {
            if !condition.holds(state)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Of a term that is no real.
    #[inline(always)]
    pub(super) fn whole(&self, state: &[i64]) -> Result<i64, Mistake> {
        match self {
            Self::Whole(whole) => Ok(*whole),
            Self::Variable(variable) => Ok(state[*variable as usize]),
            Self::Fold(fold) => match (&fold.first, &fold.steps[..]) {
                // Most updates are like x + 1.
                (
                    Self::Variable(variable),
                    [Step { operator, at, operand: Self::Whole(whole) }],
                ) => operator
                    .on_wholes(state[*variable as usize], *whole)
                    .map_err(|failure| Mistake(failure, *at)),
                _ => self.compound(state),
            },
            _ => self.compound(state),
        }
    }

    fn compound(&self, state: &[i64]) -> Result<i64, Mistake> {
        Ok(match self {
            Self::Whole(whole) => *whole,
            Self::Variable(variable) => state[*variable as usize],
            Self::Within(_) => self.holds(state)?.into(),
            Self::Not(inner) => (!inner.holds(state)?).into(),
            Self::All(_) => self.all_hold(state)?.into(),
            Self::Any(parts) => any_holds(parts, state)?.into(),
            Self::Compare(comparison, sides) => {
                comparison.holds(sides[0].whole(state)?.cmp(&sides[1].whole(state)?)).into()
            }
            Self::Fold(fold) => {
                let mut value = fold.first.whole(state)?;
                for Step { operator, at, operand } in &fold.steps {
                    value = operator
                        .on_wholes(value, operand.whole(state)?)
                        .map_err(|failure| Mistake(failure, *at))?;
                }
                value
            }
            Self::Cases(cases, last) => chosen(cases, last, state)?.whole(state)?,
            Self::Shared(inner) => inner.compound(state)?,
            _ => self.of_reals(state)?,
        })
    }

    /// It stands apart, so that whole numbers do not pay for its large frame.
    #[inline(never)]
    fn of_reals(&self, state: &[i64]) -> Result<i64, Mistake> {
        match self {
            Self::CompareReals(comparison, at, sides) => {
                let (a, b) = (sides[0].real(state)?, sides[1].real(state)?);
                let order = number(&a).and_then(|a| Ok(a.cmp(number(&b)?)));
                order
                    .map(|order| comparison.holds(order).into())
                    .map_err(|failure| Mistake(failure, *at))
            }
            Self::Round(rounding, at, inner) => {
                let rounded = number(&inner.real(state)?)
                    .and_then(|own| rounding.of(own).try_into().map_err(|_| Failure::Overflow));
                rounded.map_err(|failure| Mistake(failure, *at))
            }
            _ => unreachable!("the types were checked"),
        }
    }

    pub(crate) fn real(&self, state: &[i64]) -> Result<Formula, Mistake> {
        match self {
            Self::Real(value) => Ok((**value).clone()),
            Self::FoldReals(fold, has_rounded) => {
                let mut value = fold.first.real(state)?;
                for Step { operator, at, operand } in &fold.steps {
                    let computed = operator
                        .on_reals(value, operand.real(state)?)
                        .map_err(|failure| Mistake(failure, *at))?;
                    if computed.is_rounded {
                        has_rounded.get_or_init(|| ());
                    }
                    value = computed.value;
                }
                Ok(value)
            }
            Self::Cases(cases, last) => chosen(cases, last, state)?.real(state),
            Self::Shared(inner) => inner.real(state),
            _ => self.whole(state).map(Formula::from),
        }
    }

    /// The terms that must all hold for this one to.
    pub(super) fn conditions(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            Self::Shared(inner) => inner.conditions(),
            _ => std::slice::from_ref(self),
        }
    }

    /// The variables that it reads, ascending.
    pub(super) fn variables<'a>(terms: impl IntoIterator<Item = &'a Self>) -> Vec<u32> {
        let (mut pending, mut read, mut seen) =
            (Vec::from_iter(terms), Vec::new(), foldhash::HashSet::default());
        while let Some(term) = pending.pop() {
            match term {
                Self::Whole(_) | Self::Real(_) => {}
                Self::Variable(variable) | Self::Within(Span { variable, .. }) => {
                    read.push(*variable)
                }
                Self::Not(inner) | Self::Round(.., inner) => pending.push(inner),
                Self::All(parts) | Self::Any(parts) => pending.extend(parts),
                Self::Compare(_, sides) | Self::CompareReals(.., sides) => pending.extend(&**sides),
                Self::Fold(fold) | Self::FoldReals(fold, _) => {
                    pending.extend(fold.steps.iter().map(|step| &step.operand).chain([&fold.first]))
                }
                Self::Cases(cases, last) => pending.extend(cases.iter().flatten().chain([&**last])),
                Self::Shared(inner) => {
                    pending.extend(seen.insert(Arc::as_ptr(inner)).then_some(&**inner))
                }
            }
        }
        read.sort_unstable();
        read.dedup();
        read
    }
}

#[inline(always)]
fn any_holds(parts: &[Term], state: &[i64]) -> Result<bool, Mistake> {
    for part in parts {
        if part.all_hold(state)? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[inline(always)]
fn chosen<'a>(cases: &'a [[Term; 2]], last: &'a Term, state: &[i64]) -> Result<&'a Term, Mistake> {
    for [condition, value] in cases {
        if condition.holds(state)? {
            return Ok(value);
        }
    }
    Ok(last)
}
