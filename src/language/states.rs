//! The states of a model that has been built. A name is made only when it is asked for.

use std::any::Any;
use std::sync::Arc;

use super::program::Program;
use super::store::{Store, hash};
use super::syntax::Parser;
use super::term::{Mistake, Term, Type};
use crate::chain::model::Model;
use crate::chain::names::Names;
use crate::chain::valuations::{Valuations, VariableValue};
use crate::message::fault::Parsed;
use crate::number::formula::Formula;
use crate::{Result, parallel};

/// A thread takes so many states at a time, and each takes about so many multiplications.
const PIECE: usize = 1 << 14;
const WORK_PER_STATE: usize = 50;

/// A thread remembers the results of up to so many states.
const REMEMBERED: usize = 2048;

#[derive(Debug)]
pub(crate) struct States {
    pub(crate) program: Arc<Program>,
    pub(super) store: Store,
}

impl States {
    pub(crate) fn of(model: &Model) -> Option<&Self> {
        let Names::Valued(valuations) = &model.names else { return None };
        (&**valuations as &dyn Any).downcast_ref()
    }

    pub(crate) fn values(&self, state: usize) -> Vec<i64> {
        let mut values = Vec::new();
        self.program.variables.unpack(self.store.states(state..state + 1), &mut values);
        values
    }

    /// In some states, or else in all.
    pub(crate) fn truths(&self, term: &Term, states: Option<&[usize]>) -> Parsed<Vec<bool>> {
        self.each(term, states, |values| term.holds(values))
    }

    pub(crate) fn numbers(&self, term: &Term, states: Option<&[usize]>) -> Parsed<Vec<Formula>> {
        self.each(term, states, |values| term.real(values))
    }

    /// A term is mostly worked out once for all the states that agree in the variables that it reads.
    fn each<T: Clone + Send>(
        &self,
        term: &Term,
        states: Option<&[usize]>,
        evaluate: impl Fn(&[i64]) -> Result<T, Mistake> + Sync,
    ) -> Parsed<Vec<T>> {
        let (variables, count) = (&self.program.variables, states.map_or(self.len(), <[_]>::len));
        let (read, mut masks) = (Term::variables([term]), vec![0; variables.words()]);
        for field in read.iter().map(|&read| variables.all[read as usize].field) {
            masks[field.word] |= field.mask;
        }
        let pieces =
            parallel::map((0..count).step_by(PIECE).collect(), WORK_PER_STATE * count, |first| {
                // By their hash, the latest states that were worked out, with their places among the results.
                let (mut latest, mut values) =
                    (vec![None::<(&[u64], usize)>; REMEMBERED.min(count)], Vec::new());
                let mut results: Vec<T> = Vec::with_capacity(PIECE.min(count));
                for nth in first..count.min(first + PIECE) {
                    let number = states.map_or(nth, |states| states[nth]);
                    let state = self.store.states(number..number + 1);
                    let slot = ((hash(state.iter().zip(&masks).map(|(word, mask)| word & mask))
                        >> 32)
                        * latest.len() as u64)
                        >> 32;
                    let agrees = |other: &[u64]| {
                        state
                            .iter()
                            .zip(other)
                            .zip(&masks)
                            .all(|((own, other), mask)| (own ^ other) & mask == 0)
                    };
                    results.push(match &mut latest[slot as usize] {
                        Some((other, place)) if agrees(other) => results[*place].clone(),
                        slot => {
                            *slot = Some((state, results.len()));
                            variables.unpack(state, &mut values);
                            evaluate(&values)
                                .map_err(|mistake| self.program.in_state(mistake, &values))?
                        }
                    });
                }
                Ok(results)
            });
        Ok(pieces.into_iter().collect::<Parsed<Vec<_>>>()?.concat())
    }
}

impl Valuations for States {
    fn len(&self) -> usize {
        self.store.len()
    }

    fn name(&self, state: usize) -> String {
        self.program.variables.name(&self.values(state))
    }

    fn find(&self, name: &str) -> Option<usize> {
        let state = self.program.variables.named(name)?;
        self.store.find(&state, hash(state.iter().copied())).ok()
    }

    fn variables(&self, state: usize) -> Vec<(&str, VariableValue)> {
        let values = self.program.variables.all.iter().zip(self.values(state));
        let typed = |of_type, value| {
            if of_type == Type::Truth {
                VariableValue::Bool(value != 0)
            } else {
                VariableValue::Int(value)
            }
        };
        values.map(|(variable, value)| (&*variable.name, typed(variable.of_type, value))).collect()
    }

    fn meeting(&self, condition: &str) -> Result<Vec<bool>> {
        let (program, mut sources) = (&self.program, self.program.sources.clone());
        let source = sources.add(None, condition);
        let truths = || {
            let expression = Parser::new(&source)?.lone_expression()?;
            self.truths(&program.compiler(&program.settings)?.truth(&expression)?, None)
        };
        truths().map_err(|fault| sources.error(fault))
    }
}
