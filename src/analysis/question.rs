//! What every question has in common.
//!
//! A question is one struct of options. The builders set its fields, and the command line and Python fill
//! them by derive. Its folder also holds its schema and its calculation.

use std::borrow::Cow;
use std::fmt::Debug;

use num_rational::BigRational;

use super::ObjectiveOptions;
use super::evaluation::batch::Batch;
use super::evaluation::calculation::Calculation;
use super::evaluation::precision::{Evaluated, Precision, evaluate};
use super::starts::{Choice, Origins, Starts};
use super::table::{Cell, Field, Subjects, Table};
use super::tune::Unknown;
use crate::chain::model::Model;
use crate::chain::timeline::{Outlook, Timeline};
use crate::{Chain, Note, NoteKind, Number, Numeric, Result, StateType};

pub(crate) trait Ask: Debug + Send + Sync {
    fn answer(&self, inquiry: &Inquiry) -> Result<Table>;

    /// The states that asking for all starts means.
    fn all_starts(&self, model: &Model) -> Result<Vec<usize>> {
        Ok((0..model.len()).collect())
    }

    /// Where the question starts from, if a user has said this.
    fn choose(&self, chain: &Chain, starts: &Starts) -> Result<Choice> {
        starts.choose(chain)
    }

    /// Whether it looks at given times. With rates, its figures are then no fractions.
    fn has_horizons(&self) -> bool {
        false
    }

    /// Whether it is just a solve, which takes no time on a small chain.
    fn is_one_solve(&self) -> bool {
        false
    }

    /// Whether it can be asked of a decision process.
    fn takes_choices(&self) -> bool {
        false
    }

    /// The parameter that it gives values of its own.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    fn unknown(&self) -> Option<&Unknown> {
        None
    }

    /// The one number that it is about.
    #[cfg_attr(not(feature = "report"), allow(dead_code))]
    fn objective(&self) -> Option<&ObjectiveOptions> {
        None
    }

    /// The rewards that it sums over moves.
    fn rewards(&self) -> &[String] {
        &[]
    }

    /// What it needs of the timeline of a chain that changes with time, if it is to be answered on one.
    fn outlook(&self, model: &Model) -> Result<Option<Outlook<'_>>> {
        model.check_unchanging("this question").map(|()| None)
    }

    fn is_rational(&self, model: &Model) -> bool {
        !(model.has_rates() && self.has_horizons())
    }
}

/// What a question is asked with.
pub(crate) struct Inquiry<'a> {
    pub(super) chain: &'a Chain,
    /// That of the chain, or else of its timeline. Their starts have the same numbers.
    pub(super) model: &'a Model,
    pub(super) timeline: Option<&'a Timeline>,
    pub(super) origins: Origins<'a>,
    /// Whether the user asked for a list of starts, even if that holds only one.
    pub(super) is_listed: bool,
    pub(super) precision: Precision,
    is_rational: bool,
    batch: Option<&'a Batch>,
    /// A state's name in the user's own terms.
    pub(super) name: &'a dyn Fn(usize) -> Cow<'a, str>,
}

impl Inquiry<'_> {
    pub(super) fn evaluate(&self, calculation: &impl Calculation) -> Result<Evaluated> {
        match self.batch {
            Some(batch) => batch.evaluate(calculation),
            None => evaluate(self.model, calculation, self.precision, self.is_rational),
        }
    }

    /// A table with a record for each subject of the origins.
    pub(super) fn table(&self, fields: Vec<Field>, evaluated: Evaluated) -> Table {
        table_of(Subjects::Starts, fields, self.origins.subjects(), evaluated)
    }
}

/// The outlook of a question that needs a timeline only if the chain changes with time.
pub(super) fn if_changing<'a>(
    model: &Model,
    outlook: impl FnOnce() -> Result<Outlook<'a>>,
) -> Result<Option<Outlook<'a>>> {
    model.steps.as_ref().map(|_| outlook()).transpose()
}

pub(super) fn table_of(
    about: Subjects,
    fields: Vec<Field>,
    subjects: impl Iterator<Item = Option<usize>>,
    evaluated: Evaluated,
) -> Table {
    let zero = evaluated.number(BigRational::default());
    let Evaluated { figures, others, has_longer, .. } = evaluated;
    let mut figures = figures.map(Cell::Number);
    figures.extend(others);
    let mut table = Table::new(about, fields, subjects, &figures.places, figures.values, zero);
    if has_longer {
        let statement =
            "a figure is so nearly halfway between two decimals that it has one more digit, a 5";
        table.notes.push(Note::new(NoteKind::Remark, statement));
    }
    table
}

/// The answer to any question, from any starts.
pub(crate) fn answer<S: StateType>(
    question: &dyn Ask,
    chain: &Chain<S>,
    choice: &Choice,
    precision: Precision,
) -> Result<Table> {
    answer_plainly(question, &chain.plain(), &|state| chain.name_at(state), choice, precision, None)
}

/// The same for a chain whose parameters take the values of a batch.
pub(crate) fn answer_in(
    batch: &Batch,
    question: &dyn Ask,
    chain: &Chain,
    choice: &Choice,
) -> Result<Table> {
    answer_plainly(
        question,
        chain,
        &|state| chain.name_at(state),
        choice,
        Precision::Exact,
        Some(batch),
    )
}

fn answer_plainly<'a>(
    question: &dyn Ask,
    chain: &Chain,
    name: &dyn Fn(usize) -> Cow<'a, str>,
    choice: &Choice,
    precision: Precision,
    batch: Option<&Batch>,
) -> Result<Table> {
    let (model, is_rational) = (&*chain.model, question.is_rational(&chain.model));
    if !question.takes_choices() {
        model.check_no_choices()?;
    }
    if !is_rational {
        model.check_numbers("with rates, the answer at a given time")?;
    }
    let precision = precision.for_figures(is_rational)?;
    let asked = choice.states(|| question.all_starts(model))?;
    let mut distinct = Cow::Borrowed(&*asked);
    if !asked.is_sorted_by(|a, b| a < b) {
        distinct.to_mut().sort_unstable();
        distinct.to_mut().dedup();
    }
    let (origins, is_listed, name) =
        (choice.origins(&distinct), choice.is_listed(), &|copy| name(copy % model.len()));
    let outlook = question.outlook(model)?;
    let timeline =
        outlook.map(|outlook| Timeline::new(&chain.model, origins.states, &outlook)).transpose()?;
    let (model, timeline) = (timeline.as_ref().map_or(model, |own| &own.model), timeline.as_ref());
    let mut table = question.answer(&Inquiry {
        chain,
        model,
        timeline,
        origins,
        is_listed,
        precision,
        is_rational,
        batch,
        name,
    })?;
    if let Cow::Owned(distinct) = &distinct {
        table.select(asked.iter().map(|state| distinct.partition_point(|other| other < state)));
    }
    table.digits = table.digits.or(precision.digits());
    if precision == Precision::Floats {
        table.numbers_mut().for_each(|number| *number = Number::Float(number.as_f64()));
    }
    Ok(table)
}
