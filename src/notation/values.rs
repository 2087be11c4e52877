//! Putting values in for the parameters of a formula that may call `min` and `max`.
//!
//! Each function here recurses as deep as such calls nest, which the parsers limit.

use dashu_ratio::RBig;

use crate::number::convert::to_ibig;
use crate::number::formula::{Extreme, Flaw, Formula};

type ValueOf<'a, 'v> = &'a dyn Fn(&str) -> Option<&'v RBig>;

/// The least and the greatest that something can be.
pub(crate) type Interval = [RBig; 2];

impl Formula {
    /// With a value for each parameter that has one.
    pub(crate) fn at_values(&self, value_of: ValueOf) -> Self {
        if !self.has_extremes() {
            return self.substituted(value_of);
        }
        self.composed(&|variable| match call_in(variable) {
            Some((extreme, arguments)) => {
                extreme.of(&Vec::from_iter(arguments.iter().map(|own| own.at_values(value_of))))
            }
            None => value_of(variable)
                .map_or_else(|| Self::variable(variable), |value| value.clone().into()),
        })
    }

    /// A formula without calls that agrees with this one around some values. It is undefined at a corner.
    pub(crate) fn near(&self, value_of: ValueOf) -> Self {
        if !self.has_extremes() {
            return self.clone();
        }
        self.composed(&|variable| {
            let Some((_, arguments)) = call_in(variable) else { return Self::variable(variable) };
            let value = Self::variable(variable).at_values(value_of);
            let mut active = arguments
                .iter()
                .filter(|own| own.at_values(value_of) == value)
                .map(|own| own.near(value_of));
            active
                .next()
                .filter(|first| active.all(|other| other == *first))
                .unwrap_or(Flaw::OverZero.into())
        })
    }

    /// Bounds on its values while its one parameter stays in an interval, unless it may divide by zero there.
    pub(crate) fn bounds_over(&self, interval: &Interval) -> Option<Interval> {
        let of_variable = |variable: &str| {
            let Some((extreme, arguments)) = call_in(variable) else {
                return Some(interval.clone());
            };
            let all = arguments
                .iter()
                .map(|own| own.bounds_over(interval))
                .collect::<Option<Vec<_>>>()?;
            let [low, high] =
                [0, 1].map(|end| extreme.pick(all.iter().map(|own| own[end].clone())));
            Some([low?, high?])
        };
        let [top, bottom] = self.terms()?.map(|terms| {
            let mut sum = Interval::default();
            for (coefficient, powers) in terms {
                let mut term = [(); 2].map(|()| RBig::from(to_ibig(&coefficient)));
                for (variable, power) in powers {
                    let factor = of_variable(variable)?;
                    (0..power).for_each(|_| term = product(&term, &factor));
                }
                sum = [&sum[0] + &term[0], &sum[1] + &term[1]];
            }
            Some(sum)
        });
        let bottom = bottom.filter(|[low, high]| *low > RBig::ZERO || *high < RBig::ZERO)?;
        Some(product(&top?, &bottom.map(|end| RBig::ONE / end)))
    }

    /// With a formula in place of each variable.
    fn composed(&self, replace: &dyn Fn(&str) -> Self) -> Self {
        let Some(parts) = self.terms() else { return self.clone() };
        let replaced = foldhash::HashMap::from_iter(
            self.variables().map(|variable| (variable, replace(variable))),
        );
        let [top, bottom] = parts.map(|terms| {
            let term = |(coefficient, powers): (_, Vec<(&str, usize)>)| {
                let factors = powers
                    .into_iter()
                    .map(|(variable, power)| replaced[variable].pow(power as i32));
                factors.fold(Self::from(to_ibig(&coefficient)), |product, factor| product * factor)
            };
            terms.into_iter().map(term).sum::<Self>()
        });
        top / bottom
    }
}

fn product(a: &Interval, b: &Interval) -> Interval {
    let mut corners = [&a[0] * &b[0], &a[0] * &b[1], &a[1] * &b[0], &a[1] * &b[1]];
    corners.sort();
    let [least, .., greatest] = corners;
    [least, greatest]
}

/// The call that a variable stands for, if it stands for one.
pub(crate) fn call_in(variable: &str) -> Option<(Extreme, Vec<Formula>)> {
    let (name, inside) = variable.strip_suffix(')')?.split_once('(')?;
    let mut depth = 0;
    let ends_argument = |own: char| {
        depth += i32::from(own == '(') - i32::from(own == ')');
        own == ',' && depth == 0
    };
    let arguments =
        inside.split(ends_argument).map(|text| text.parse().unwrap_or(Flaw::TooLong.into()));
    Some((Extreme::named(name)?, arguments.collect()))
}
