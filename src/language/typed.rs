//! Putting terms together. What is constant is worked out at once, unless that fails: it may never be needed.

use std::cmp::Ordering;
use std::sync::Arc;

use super::operators::{Comparison, Operator, Rounding};
use super::syntax::tree::Step;
use super::term::{Fold, HasRounded, Span, Term, Type};
use crate::number::formula::Formula;

/// A formula with up to so many parts is copied to where it is used.
const COPIED_SIZE: usize = 24;

#[derive(Clone, Debug)]
pub(crate) struct Typed {
    pub(crate) term: Term,
    pub(crate) of_type: Type,
    pub(super) shape: Shape,
}

/// How deep a term is, and how many parts it has once its formulas are written out.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    pub(super) depth: usize,
    pub(super) size: usize,
    reads_variables: bool,
}

impl Shape {
    fn around<'a>(parts: impl IntoIterator<Item = &'a Typed>) -> Self {
        parts.into_iter().fold(Self { depth: 1, size: 1, reads_variables: false }, |shape, part| {
            shape.with(part.shape)
        })
    }

    fn with(self, part: Self) -> Self {
        let (depth, size) = (self.depth.max(part.depth + 1), self.size.saturating_add(part.size));
        Self { depth, size, reads_variables: self.reads_variables || part.reads_variables }
    }
}

impl Typed {
    fn new(term: Term, of_type: Type, shape: Shape) -> Self {
        let constant = match of_type {
            _ if shape.reads_variables => None,
            Type::Real => term.real(&[]).ok().map(Self::real),
            _ => term.whole(&[]).ok().map(|whole| Self::whole(whole, of_type)),
        };
        constant.unwrap_or(Self { term, of_type, shape })
    }

    pub(super) fn whole(whole: i64, of_type: Type) -> Self {
        Self { term: Term::Whole(whole), of_type, shape: Shape::around([]) }
    }

    pub(super) fn real(value: Formula) -> Self {
        Self { term: Term::Real(value.into()), of_type: Type::Real, shape: Shape::around([]) }
    }

    pub(super) fn variable(variable: u32, of_type: Type) -> Self {
        let term = if of_type == Type::Truth {
            Term::Within(Span { variable, low: 1, high: i64::MAX })
        } else {
            Term::Variable(variable)
        };
        Self { term, of_type, shape: Shape { reads_variables: true, ..Shape::around([]) } }
    }

    pub(super) fn is_constant(&self) -> bool {
        !self.shape.reads_variables
    }

    /// The same, but cheap to clone.
    pub(super) fn shared(self) -> Self {
        if self.shape.size <= COPIED_SIZE {
            self
        } else {
            Self { shape: Shape::around([&self]), term: Term::Shared(Arc::new(self.term)), ..self }
        }
    }

    pub(super) fn negated(self) -> Self {
        let shape = Shape::around([&self]);
        let term = match self.term {
            Term::Within(span @ Span { low: i64::MIN, high: ..i64::MAX, .. }) => {
                Term::Within(Span { low: span.high + 1, high: i64::MAX, ..span })
            }
            Term::Within(span @ Span { high: i64::MAX, low, .. }) if low > i64::MIN => {
                Term::Within(Span { low: i64::MIN, high: low - 1, ..span })
            }
            other => Term::Not(other.into()),
        };
        Self::new(term, Type::Truth, shape)
    }

    /// Whether all the parts hold, or else whether any does.
    pub(super) fn joined(are_all: bool, parts: Vec<Self>) -> Self {
        let (shape, mut terms) = (Shape::around(&parts), Vec::with_capacity(parts.len()));
        for part in parts {
            match part.term {
                Term::Whole(truth) if (truth != 0) == are_all => {}
                Term::Whole(truth) => return Self::whole(truth, Type::Truth),
                Term::All(inner) if are_all => terms.extend(inner),
                Term::Any(inner) if !are_all => terms.extend(inner),
                other => terms.push(other),
            }
        }
        let term = match terms.len() {
            0 => return Self::whole(are_all.into(), Type::Truth),
            1 => terms.remove(0),
            _ => (if are_all { Term::All } else { Term::Any })(terms.into()),
        };
        Self::new(term, Type::Truth, shape)
    }

    pub(super) fn compared(self, comparison: Comparison, at: usize, other: Self) -> Self {
        let shape = Shape::around([&self, &other]);
        let [below, equal, above] = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .map(|order| comparison.holds(order));
        let term = match [self.term, other.term] {
            sides if self.of_type == Type::Real || other.of_type == Type::Real => {
                Term::CompareReals(comparison, at, sides.into())
            }
            [Term::Variable(variable), Term::Whole(bound)] => {
                against(variable, bound, [below, equal, above])
            }
            [Term::Whole(bound), Term::Variable(variable)] => {
                against(variable, bound, [above, equal, below])
            }
            [span @ Term::Within(_), Term::Whole(truth)] => {
                let own = Self { term: span, of_type: Type::Truth, shape };
                return if (truth != 0) == equal { own } else { own.negated() };
            }
            sides => Term::Compare(comparison, sides.into()),
        };
        Self::new(term, Type::Truth, shape)
    }

    pub(super) fn then(
        self,
        operator: Operator,
        at: usize,
        operand: Self,
        has_rounded: &HasRounded,
    ) -> Self {
        let is_whole =
            operator.keeps_whole() && self.of_type == Type::Whole && operand.of_type == Type::Whole;
        let is_constant = self.is_constant();
        let (mut fold, shape) = match self.term {
            Term::Fold(fold) if is_whole => (fold, self.shape.with(operand.shape)),
            Term::FoldReals(fold, _) => (fold, self.shape.with(operand.shape)),
            first => (
                Box::new(Fold { first, steps: Vec::new() }),
                Shape::around([&operand]).with(self.shape),
            ),
        };
        let has_failed = is_constant && !fold.steps.is_empty();
        fold.steps.push(Step { operator, at, operand: operand.term });
        let (term, of_type) = if is_whole {
            (Term::Fold(fold), Type::Whole)
        } else {
            (Term::FoldReals(fold, has_rounded.clone()), Type::Real)
        };
        if has_failed { Self { term, of_type, shape } } else { Self::new(term, of_type, shape) }
    }

    pub(super) fn rounded(self, rounding: Rounding, at: usize) -> Self {
        let shape = Shape::around([&self]);
        if self.of_type == Type::Whole {
            self
        } else {
            Self::new(Term::Round(rounding, at, self.term.into()), Type::Whole, shape)
        }
    }

    pub(super) fn by_cases(cases: Vec<[Self; 2]>, last: Self, of_type: Type) -> Self {
        let shape = Shape::around(cases.iter().flatten().chain([&last]));
        let cases = cases.into_iter().map(|case| case.map(|part| part.term)).collect();
        Self::new(Term::Cases(cases, last.term.into()), of_type, shape)
    }
}

/// A test of whether a variable is below, at or above a bound, of which some pass.
fn against(variable: u32, bound: i64, [below, equal, above]: [bool; 3]) -> Term {
    if below && above {
        return Term::Not(Term::Within(Span { variable, low: bound, high: bound }).into());
    }
    // No variable comes near the ends of 64 bits.
    let low = if below { i64::MIN } else { bound.saturating_add((!equal).into()) };
    Term::Within(Span {
        variable,
        low,
        high: if above { i64::MAX } else { bound.saturating_sub((!equal).into()) },
    })
}
