//! How often a chain visits each transient state: the rows of N.

use dashu_ratio::RBig;
use num_traits::Zero;

use super::figures::{Calculation, Figures, Size};
use super::labels;
use super::linear::region::Region;
use super::precision::evaluate_on;
use super::question::{ask_from_starts, question};
use super::starts::Origins;
use super::textbook::{Method, Textbook};
use super::values::{Keys, Values};
use crate::chain::model::Model;
use crate::graph::groups::Groups;
use crate::number::convert::from_rational;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::limits;
use crate::solve::substitution::Entry;
use crate::{Chain, Numeric, Result, StateId, StateType, parallel};

question!(VisitsQuestion(Options), from: "visits");

#[derive(Debug, Default)]
struct Options {
    method: Method,
    by_label: bool,
}

impl<S: StateType> Chain<S> {
    /// Asks how often each transient state is visited on average. Being at the start is one visit.
    /// With rates, the answer is the mean time spent in each.
    ///
    /// ```
    /// let chain = absorb::Chain::from_counts([[0, 1, 0], [1, 0, 2], [0, 0, 0]])?;
    /// assert_eq!(chain.visits().from(0)?.get(1)?.to_string(), "3/2");
    /// # Ok::<(), absorb::Error>(())
    /// ```
    ///
    /// # Errors
    /// The question fails when it is asked, with the [usual errors](crate::analysis#errors). The
    /// Gauss-Jordan method also refuses over 300 transient states.
    ///
    /// # Cost
    /// One [solve](crate::analysis#cost) for one start. `all` gives the whole fundamental matrix,
    /// which can hold n² numbers for n transient states.
    pub fn visits(&self) -> VisitsQuestion<'_, S> {
        VisitsQuestion::new(self, Options::default())
    }
}

impl<'a, S: StateType, N: Numeric> VisitsQuestion<'a, S, N> {
    /// Chooses the method.
    pub fn method(mut self, method: Method) -> Self {
        self.options.method = method;
        self
    }

    /// Sums the visits over each label.
    pub fn by_label(mut self) -> Self {
        self.options.by_label = true;
        self
    }

    ask_from_starts!(Values<S, N>, all: "each of [`Chain::transient`], which are the rows of N");

    fn all_starts(&self) -> Result<Vec<usize>> {
        Ok(self.chain.transient().map(StateId::position).collect())
    }

    fn answer(&self, origins: Origins) -> Result<Vec<Values<S, N>>> {
        let (model, Options { method, by_label }) = (&*self.chain.model, &self.options);
        let labels = by_label.then(|| labels::of_states(model)).transpose()?;
        let textbook =
            (*method == Method::GaussJordan).then(|| Textbook::new(model)).transpose()?;
        let evaluated =
            evaluate_on(model, &Visiting { model, origins, labels, textbook }, self.precision)?;
        Ok(Values::lists(
            self.chain,
            Keys::of(*by_label),
            origins.subject_count(),
            evaluated.drain(),
        ))
    }
}

struct Visiting<'a> {
    model: &'a Model,
    origins: Origins<'a>,
    /// For each state, if the answer is by label.
    labels: Option<Groups>,
    textbook: Option<Textbook>,
}

impl Visiting<'_> {
    fn by_textbook<A: Arithmetic>(
        &self,
        textbook: &Textbook,
        arithmetic: &A,
    ) -> Figures<u32, A::Value> {
        let mut figures = Figures::default();
        for (number, &start) in self.origins.states.iter().enumerate() {
            let row = textbook.row_of(start).into_iter().flat_map(|row| &textbook.fundamental[row]);
            for (state, visits) in
                textbook.form.transient().iter().zip(row).filter(|(_, visits)| !visits.is_zero())
            {
                figures.push(
                    number,
                    state.position() as u32,
                    arithmetic.fraction(&from_rational(visits)),
                );
            }
        }
        figures.by_subject(self.origins, arithmetic)
    }

    /// Solves the transpose for each subject's start.
    fn by_solving<A: Arithmetic>(&self, arithmetic: &A) -> Result<Figures<u32, A::Value>> {
        let (Self { model, origins, .. }, classes) = (self, self.model.classes());
        let region =
            Region::new(&model.rows, &classes.components, &classes.transient(), origins.states);
        if origins.lists_states {
            limits::check_answer(region.least_visited(), 0.0)?;
        }
        let mut kept = region.visits(*origins, arithmetic)?;
        let work = kept.len().saturating_mul(64);
        parallel::map(kept.chunks_mut(1024).collect(), work, |entries| {
            for Entry { row, value, .. } in entries {
                value.scale(&model.duration_as(*row as usize));
            }
        });
        // Collected on their own, the values stay in the memory that they have.
        let places = kept.iter().map(|entry| (entry.column, entry.row)).collect();
        Ok(Figures { places, values: kept.into_iter().map(|entry| entry.value).collect() })
    }
}

impl Calculation for Visiting<'_> {
    /// The state that is visited, or its label.
    type Key = u32;

    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        _: Option<&RBig>,
    ) -> Result<Figures<u32, A::Value>> {
        let visits = match &self.textbook {
            Some(textbook) => self.by_textbook(textbook, arithmetic),
            None => self.by_solving(arithmetic)?,
        };
        Ok(labels::summed(visits, self.labels.as_ref()))
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.model.len(),
        }
    }
}
