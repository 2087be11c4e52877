//! Properties, and files of them.

use super::expressions::Level;
use super::model::Definitions;
use super::tokens::{Kind, Parser, Token};
use super::tree::{
    Accrual, Aim, Expression, Filter, Form, Limit, Measure, Query, RewardName, Summary, Until,
};
use crate::language::operators::Comparison;
use crate::message::fault::{Fault, Parsed, refuse};
use crate::message::quoting::Quoted;

#[derive(Clone)]
pub(crate) struct Property {
    pub(crate) name: Option<String>,
    pub(crate) text: String,
    /// A fault is raised only if the property is asked for.
    pub(crate) tree: Parsed<Expression>,
}

fn not_covered(kind: &str, at: usize) -> Fault {
    Fault::new(format!("{kind} is not covered"))
        .at(at)
        .advising("ask with P, S, R or T about one of X, F, G, U and W")
}

fn needs_ltl(at: usize) -> Fault {
    not_covered("an LTL formula, whose path is not just one operator,", at)
}

impl Parser<'_> {
    /// Adds the file's constants, formulas and labels to the `definitions`.
    pub(crate) fn properties(mut self, definitions: &mut Definitions) -> Parsed<Vec<Property>> {
        let mut properties = Vec::new();
        while !self.is_at_end() {
            self.has_queries = false;
            if !self.eat(";") && !self.definition(definitions)? {
                properties.push(self.property()?);
            }
        }
        Ok(properties)
    }

    fn property(&mut self) -> Parsed<Property> {
        let name = (self.peek().kind == Kind::Quoted && self.ahead(1).text == ":")
            .then(|| self.quoted())
            .transpose()?;
        self.next += usize::from(name.is_some());
        let (first, start) = (self.next, self.peek().at);
        (self.has_queries, self.depth) = (true, 0);
        let is_over = |parser: &Self| {
            parser.is_at_end() || parser.peek().text == ";" || parser.starts_a_line()
        };
        let tree = self
            .expression()
            .and_then(|tree| if is_over(self) { Ok(tree) } else { Err(self.unexpected("';'")) });
        if tree.is_err() {
            self.next = first;
            let mut open = nesting(self.take().text);
            while !(self.is_at_end()
                || self.peek().text == ";"
                || open <= 0 && self.starts_a_line())
            {
                open += nesting(self.take().text);
            }
        }
        let text =
            Vec::from_iter(self.between(start, self.taken_end()).split_whitespace()).join(" ");
        Ok(Property { name: name.map(String::from), text, tree })
    }

    /// [`Self::expect`] for the end of an expression, which a path's operator must not go on with.
    pub(super) fn close(&mut self, bracket: &str) -> Parsed<()> {
        match self.peek() {
            Token { text: "U" | "W" | "R", at, .. } if self.has_queries => Err(needs_ltl(at)),
            _ => self.expect(bracket),
        }
    }

    /// A query or a filter, if one comes next.
    pub(super) fn query(&mut self) -> Parsed<Option<Expression>> {
        let (Token { text, at, .. }, second) = (self.peek(), self.ahead(1));
        let letters = text.strip_suffix("min").or(text.strip_suffix("max")).unwrap_or(text);
        match (letters, second.text) {
            ("filter", "(") => self.deeper(Self::filter).map(Some),
            ("multi", "(") => Err(not_covered("a multi-objective query", at)),
            ("quantile", "(") => Err(not_covered("a quantile", at)),
            ("E" | "A", "[") => Err(not_covered("CTL", at)),
            ("<", "<") => Err(not_covered("a coalition", at)),
            ("F" | "G" | "X", _) => Err(needs_ltl(at)),
            ("P" | "S" | "R" | "T" | "LRA", _) if self.is_a_query() => {
                self.deeper(|own| own.operator(letters)).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// `T` may be a constant too. It is an operator if a square bracket follows its bound.
    fn is_a_query(&self) -> bool {
        if matches!(
            [1, 2].map(|skipped| self.ahead(skipped).text),
            ["=", "?"] | ["{" | "min" | "max", _]
        ) {
            return true;
        }
        let (mut open, mut wants_operand) = (0, true);
        for Token { kind, text, .. } in (2..).map(|skipped| self.ahead(skipped)) {
            match (kind, text) {
                (Kind::End, _) => break,
                (_, "[") if open == 0 => return Comparison::written(self.ahead(1).text).is_some(),
                (_, "(" | ")") if open + nesting(text) >= 0 => {
                    (open, wants_operand) = (open + nesting(text), false)
                }
                _ if open > 0 => {}
                (_, "+" | "-" | "*" | "/" | "^") => wants_operand = true,
                (Kind::Word | Kind::Number, _) if wants_operand => wants_operand = false,
                _ => break,
            }
        }
        false
    }

    fn operator(&mut self, letters: &str) -> Parsed<Expression> {
        let Token { text, at, .. } = self.take();
        let reward = if letters == "R" && self.peek().text == "{" {
            self.reward_name()?
        } else {
            Form::Whole(1).at(at)
        };
        let is_written = |parser: &mut Self, aim: &str| text.ends_with(aim) || parser.eat(aim);
        let aim = if is_written(self, "min") {
            Some(Aim::Min)
        } else {
            is_written(self, "max").then_some(Aim::Max)
        };
        let threshold = match Comparison::written(self.peek().text) {
            _ if self.eat("=") => self.expect("?").map(|()| None)?,
            Some(comparison) if comparison != Comparison::Unequal => {
                Some((comparison, self.skip().above(Level::Relation)?))
            }
            _ => return Err(self.unexpected("'=?' or a threshold such as '>=0.5'")),
        };
        self.expect("[")?;
        let measure = match letters {
            "P" => self.path()?,
            "R" => Measure::Reward(reward, self.accrual()?),
            "T" => Measure::Time(self.after("F")?),
            _ => Measure::Share(self.expression()?),
        };
        let states = self.eat("{").then(|| self.old_filter()).transpose()?;
        self.close("]")?;
        // A threshold must hold under every policy.
        let worst = |(comparison, _): &(Comparison, _)| {
            if comparison.holds(std::cmp::Ordering::Greater) { Aim::Min } else { Aim::Max }
        };
        let mut property =
            Form::Query(Query { measure, aim: aim.or(threshold.as_ref().map(worst)) }.into())
                .at(at);
        let is_truth = threshold.is_some();
        if let Some((comparison, bound)) = threshold {
            property = Form::Compare(comparison, [property, bound].into()).at(at);
        }
        let Some((states, summary)) = states else { return Ok(property) };
        Ok(Form::Filter(
            Filter { summary: if is_truth { Summary::All } else { summary }, property, states }
                .into(),
        )
        .at(at))
    }

    /// As in `{s=1}{max}`, after the first brace.
    fn old_filter(&mut self) -> Parsed<(Expression, Summary)> {
        let (states, mut summary) = (self.expression()?, Summary::Only);
        self.expect("}")?;
        if self.eat("{") {
            summary = self.summary()?;
            self.expect("}")?;
        }
        Ok((states, summary))
    }

    fn reward_name(&mut self) -> Parsed<RewardName> {
        let name = self.after("{")?;
        self.expect("}").map(|()| name)
    }

    fn accrual(&mut self) -> Parsed<Accrual> {
        let at = self.peek().at;
        Ok(match (self.take().text, self.peek().text) {
            ("F", "<=" | "<" | ">=" | ">" | "[" | "^") => {
                return Err(not_covered("a reward until a target with a bound", at));
            }
            ("F", _) => Accrual::Until(self.expression()?),
            ("C", "<=") => Accrual::Within(self.skip().expression()?),
            ("C", _) => Accrual::Total,
            ("I", _) => Accrual::At(self.after("=")?),
            ("S" | "LRA", _) => Accrual::LongRun,
            _ => refuse!(
                at,
                "a reward over an LTL formula or any other path is not covered",
                "use F, C, C<=t, I=t or S"
            ),
        })
    }

    fn path(&mut self) -> Parsed<Measure> {
        let at = self.peek().at;
        if self.is_all_in_brackets() {
            let path = self.skip().deeper(Self::path)?;
            return self.close(")").map(|()| path);
        } else if self.eat("X") {
            return self.expression().map(Measure::Next);
        }
        let is_unary = ["F", "G"].contains(&self.peek().text);
        let hold = if is_unary { Form::Truth(true).at(at) } else { self.expression()? };
        let operator = self.take().text;
        if !is_unary && !["U", "W", "R"].contains(&operator) {
            return Err(needs_ltl(at));
        }
        let (reward, [earliest, latest]) = self.bound()?;
        let goal = self.expression()?;
        // Each of the others is the negation of an until.
        let [hold, goal] = match operator {
            "F" | "U" => [hold, goal],
            "G" => [hold, goal.negated()],
            "R" => [hold.negated(), goal.negated()],
            _ => [goal.clone().negated(), Form::Any(vec![hold, goal]).at(at).negated()],
        };
        Ok(Measure::Until(Until {
            hold,
            goal,
            is_negated: !["F", "U"].contains(&operator),
            reward,
            earliest,
            latest,
        }))
    }

    fn is_all_in_brackets(&self) -> bool {
        let mut open = 0;
        let is_last = |&skipped: &usize| {
            open += nesting(self.ahead(skipped).text);
            open <= 0 || self.ahead(skipped).kind == Kind::End
        };
        self.peek().text == "("
            && (0..)
                .find(is_last)
                .is_some_and(|last| ["]", ")"].contains(&self.ahead(last + 1).text))
    }

    /// The reward that a bound is on, with its lower and its upper limit.
    fn bound(&mut self) -> Parsed<(Option<RewardName>, [Option<Limit>; 2])> {
        if !self.eat("^") {
            return Ok((
                self.peek().text.eq("{").then(|| self.reward_name()).transpose()?,
                self.limits()?,
            ));
        }
        self.expect("{")?;
        self.expect("rew")?;
        let (reward, limits) = (self.reward_name()?, self.limits()?);
        if self.peek().text == "," {
            return Err(not_covered("a bound on several rewards", self.peek().at));
        }
        self.expect("}").map(|()| (Some(reward), limits))
    }

    fn limits(&mut self) -> Parsed<[Option<Limit>; 2]> {
        let sign = self.peek().text;
        if sign == "[" {
            let ends = [self.after("[")?, self.after(",")?];
            return self
                .expect("]")
                .map(|()| ends.map(|value| Some(Limit { value, is_strict: false })));
        } else if !["<=", "<", ">=", ">", "="].contains(&sign) {
            return Ok([None, None]);
        }
        let limit =
            Limit { value: self.skip().above(Level::Relation)?, is_strict: !sign.ends_with('=') };
        Ok([
            (!sign.starts_with('<')).then(|| limit.clone()),
            (!sign.starts_with('>')).then_some(limit),
        ])
    }

    fn summary(&mut self) -> Parsed<Summary> {
        let Token { text, at, .. } = self.take();
        let name = Quoted(text);
        Ok(match text {
            "min" => Summary::Min,
            "max" => Summary::Max,
            "avg" => Summary::Mean,
            "sum" | "+" => Summary::Sum,
            "count" => Summary::Count,
            "forall" | "&" => Summary::All,
            "exists" | "|" => Summary::Any,
            "first" => Summary::First,
            "state" => Summary::Only,
            _ => refuse!(
                at,
                "the filter {name} is not covered",
                "use min, max, avg, sum, count, forall, exists, first or state"
            ),
        })
    }

    fn filter(&mut self) -> Parsed<Expression> {
        let at = self.take().at;
        let (summary, property) = (self.skip().summary()?, self.after(",")?);
        let states = if self.eat(",") { self.expression()? } else { Form::Truth(true).at(at) };
        self.expect(")").map(|()| Form::Filter(Filter { summary, property, states }.into()).at(at))
    }
}

/// How many more brackets are open after a token.
fn nesting(token: &str) -> i32 {
    i32::from(["(", "[", "{"].contains(&token)) - i32::from([")", "]", "}"].contains(&token))
}
