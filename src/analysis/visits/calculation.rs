//! The rows of N, by a solve of the transpose or by the textbook's inverse.

use num_traits::Zero;

use crate::analysis::evaluation::calculation::{Calculation, Size};
use crate::analysis::evaluation::figures::Figures;
use crate::analysis::evaluation::wanted::Wanted;
use crate::analysis::labels;
use crate::analysis::linear::region::Region;
use crate::analysis::starts::Origins;
use crate::analysis::table::Place;
use crate::analysis::textbook::Textbook;
use crate::analysis::trace::VISITS;
use crate::chain::model::Model;
use crate::graph::groups::Groups;
use crate::number::convert::from_rational;
use crate::solve::arithmetic::{Arithmetic, Value};
use crate::solve::limits;
use crate::solve::substitution::Entry;
use crate::{Result, parallel};

pub(super) struct Visiting<'a> {
    pub(super) model: &'a Model,
    pub(super) origins: Origins<'a>,
    /// For each state, if the answer is by label.
    pub(super) labels: Option<Groups>,
    pub(super) textbook: Option<Textbook>,
}

impl Visiting<'_> {
    fn by_textbook<A: Arithmetic>(
        &self,
        textbook: &Textbook,
        origins: Origins,
        arithmetic: &A,
    ) -> Figures<u32, A::Value> {
        let mut figures = Figures::default();
        for (number, &start) in origins.states.iter().enumerate() {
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
        figures.by_subject(origins, arithmetic)
    }

    /// Solves the transpose for each subject's start.
    fn by_solving<A: Arithmetic>(
        &self,
        origins: Origins,
        allowed: &[bool],
        arithmetic: &A,
    ) -> Result<Figures<u32, A::Value>> {
        let model = self.model;
        let region = Region::new(&model.rows, &model.classes().components, allowed, origins.states);
        if origins.lists_states {
            limits::check_answer(region.least_visited(), 0.0)?;
        }
        let mut kept = region.visits(origins, arithmetic)?;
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

    /// For each component, whether it is transient and leads to a state whose visits are wanted.
    fn allowed(&self, wanted: &Wanted) -> Vec<bool> {
        let (model, mut allowed) = (self.model, self.model.classes().transient());
        if !wanted.is_all() && self.labels.is_none() {
            let is_wanted = wanted.marks(model.len(), |place| Some(place.members[0]));
            let leads_there =
                model.classes().components.leading_to(&model.rows, |state| is_wanted[state]);
            allowed.iter_mut().zip(leads_there).for_each(|(allowed, leads)| *allowed &= leads);
        }
        allowed
    }
}

impl Calculation for Visiting<'_> {
    fn figures<A: Arithmetic>(
        &self,
        arithmetic: &A,
        wanted: &Wanted,
    ) -> Result<Figures<Place, A::Value>> {
        wanted.at_starts(self.origins, |origins| {
            let visits = match &self.textbook {
                Some(textbook) => self.by_textbook(textbook, origins, arithmetic),
                None => self.by_solving(origins, &self.allowed(wanted), arithmetic)?,
            };
            Ok(labels::summed(visits, self.labels.as_ref()).map_keys(|member| VISITS.at([member])))
        })
    }

    fn size(&self) -> Size {
        Size {
            moves: self.model.rows.entry_count(),
            subjects: self.origins.subject_count(),
            figures_each: self.model.len(),
        }
    }
}
