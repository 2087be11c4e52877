//! Expressions, in models and in properties.

use dashu_ratio::RBig;

use crate::language::operators::{Comparison, Operator, Rounding};

#[derive(Clone, Debug)]
pub(crate) struct Name {
    pub(crate) text: Box<str>,
    pub(crate) at: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) form: Form,
    pub(crate) at: usize,
}

/// A row of operands is one list, so that a long sum is no deep tree.
#[derive(Clone, Debug)]
pub(crate) enum Form {
    Truth(bool),
    Whole(i64),
    Real(Box<RBig>),
    Name(Box<str>),
    Label(Box<str>),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
    Compare(Comparison, Box<[Expression; 2]>),
    /// From left to right.
    Fold(Box<Expression>, Vec<Step<Expression>>),
    Round(Rounding, Box<Expression>),
    /// The value after the first condition that holds, or else the last.
    Cases(Vec<[Expression; 2]>, Box<Expression>),
    Query(Box<Query>),
    Filter(Box<Filter>),
}

#[derive(Clone, Debug)]
pub(crate) struct Step<T> {
    pub(crate) operator: Operator,
    pub(crate) at: usize,
    pub(crate) operand: T,
}

impl Form {
    pub(crate) fn at(self, at: usize) -> Expression {
        Expression { form: self, at }
    }
}

impl Expression {
    pub(crate) fn negated(self) -> Self {
        let at = self.at;
        Form::Not(self.into()).at(at)
    }

    /// The expressions just inside it.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        match &self.form {
            Form::Not(inner) | Form::Round(_, inner) => vec![inner],
            Form::All(parts) | Form::Any(parts) => parts.iter().collect(),
            Form::Compare(_, sides) => sides.iter().collect(),
            Form::Fold(first, steps) => {
                [&**first].into_iter().chain(steps.iter().map(|step| &step.operand)).collect()
            }
            Form::Cases(cases, last) => cases.iter().flatten().chain([&**last]).collect(),
            Form::Filter(filter) => vec![&filter.property, &filter.states],
            Form::Query(query) => match &query.measure {
                Measure::Until(until) => vec![&until.hold, &until.goal],
                Measure::Next(states)
                | Measure::Share(states)
                | Measure::Time(states)
                | Measure::Reward(_, Accrual::Until(states)) => vec![states],
                Measure::Reward(..) => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

/// A number for each state. With a threshold it is the left side of a comparison.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub(crate) measure: Measure,
    pub(crate) aim: Option<Aim>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Aim {
    Min,
    Max,
}

impl Aim {
    pub(crate) fn opposite(self) -> Self {
        if self == Self::Min { Self::Max } else { Self::Min }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Measure {
    Next(Expression),
    Until(Until),
    Share(Expression),
    Time(Expression),
    Reward(RewardName, Accrual),
}

/// The chance of reaching the `goal` through states that `hold`, or that of not doing so.
#[derive(Clone, Debug)]
pub(crate) struct Until {
    pub(crate) hold: Expression,
    pub(crate) goal: Expression,
    pub(crate) is_negated: bool,
    /// The reward that the limits are about, if not the steps or the time.
    pub(crate) reward: Option<RewardName>,
    pub(crate) earliest: Option<Limit>,
    pub(crate) latest: Option<Limit>,
}

#[derive(Clone, Debug)]
pub(crate) struct Limit {
    pub(crate) value: Expression,
    pub(crate) is_strict: bool,
}

/// A label for its name, or an expression for its number from 1.
pub(crate) type RewardName = Expression;

#[derive(Clone, Debug)]
pub(crate) enum Accrual {
    Until(Expression),
    Total,
    Within(Expression),
    At(Expression),
    LongRun,
}

#[derive(Clone, Debug)]
pub(crate) struct Filter {
    pub(crate) summary: Summary,
    pub(crate) property: Expression,
    pub(crate) states: Expression,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Summary {
    Min,
    Max,
    Mean,
    Sum,
    Count,
    All,
    Any,
    First,
    Only,
}
