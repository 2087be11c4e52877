//! Bareiss's elimination on sparse polynomials. It suits many parameters that each occur in few terms.
//!
//! After the step with pivot p, an entry is a minor of the matrix, so dividing by the pivot before is
//! exact. A step that has nothing to clear in a row would only scale it. It is skipped, and the row
//! remembers the last pivot that it did meet.

use super::bordered::{Bordered, Minors, never_positive};
use crate::Result;
use crate::monitor::Phase;
use crate::number::formula::Polynomial;
use crate::solve::effort::Effort;

/// A division takes about so many times the work of the product that it undoes.
const DIVISION_WORK: usize = 3;

/// `None` if that would take more work than the budget, or something is too long.
pub(super) fn minors(matrix: &Bordered, budget: usize, effort: &Effort) -> Result<Option<Minors>> {
    let mut elimination = BareissElimination { matrix, finished: Vec::new(), work: 0, budget };
    let mut bordered = Vec::new();
    for number in 0..matrix.rows.len() {
        effort.check(Phase::Factoring, number, matrix.rows.len())?;
        let Some(mut row) = elimination.row(number) else {
            return effort.spend(budget).map(|()| None);
        };
        if number >= matrix.size {
            bordered.extend(row.drain(matrix.size..));
        } else if row[number].is_zero() {
            return Err(never_positive());
        } else {
            let kept = matrix.split(number).1.iter();
            elimination
                .finished
                .push(kept.map(|&at| std::mem::take(&mut row[at as usize])).collect());
        }
    }
    effort.spend(elimination.work)?;
    Ok(elimination.finished.pop().map(|mut last| Minors { determinant: last.remove(0), bordered }))
}

struct BareissElimination<'a> {
    matrix: &'a Bordered,
    /// The entries that each row of A keeps, from its pivot on.
    finished: Vec<Vec<Polynomial>>,
    work: usize,
    budget: usize,
}

impl BareissElimination<'_> {
    /// A row as it stands after all the steps before it, with an entry for every column.
    fn row(&mut self, number: usize) -> Option<Vec<Polynomial>> {
        let Self { matrix, finished, work, budget } = self;
        let mut row = vec![Polynomial::default(); matrix.width()];
        matrix.rows[number].iter().for_each(|(at, entry)| row[*at as usize] = entry.clone());
        let mut quotient = |products: &[(&Polynomial, &Polynomial)], divisor: &Polynomial| {
            *work += products.iter().map(|(a, b)| a.product_work(b)).sum::<usize>();
            (*work <= *budget).then_some(())?;
            let sum = Polynomial::sum_of_products(products.iter().copied())?;
            let quotient = if divisor.is_one() { sum } else { sum.over(divisor)? };
            *work += DIVISION_WORK * quotient.product_work(divisor);
            Some(quotient)
        };
        let (one, zero) = (Polynomial::one(), Polynomial::default());
        let (columns, (cleared, kept), mut last_met) =
            (&matrix.filled[number], matrix.split(number), &one);
        for (done, &step) in cleared.iter().enumerate() {
            let (step, pivot) = (step as usize, &finished[step as usize][0]);
            let factor = std::mem::take(&mut row[step]).negated();
            let mut above = matrix.split(step).1.iter().zip(&finished[step]).skip(1).peekable();
            for column in &columns[done + 1..] {
                let other =
                    above.next_if(|(at, _)| *at == column).map_or(&zero, |(_, entry)| entry);
                let own = &mut row[*column as usize];
                if !own.is_zero() || !other.is_zero() {
                    *own = quotient(&[(pivot, own), (&factor, other)], last_met)?;
                }
            }
            last_met = pivot;
        }
        if let Some(latest) =
            finished.last().map(|last| &last[0]).filter(|&latest| latest != last_met)
        {
            for &column in kept {
                row[column as usize] = quotient(&[(latest, &row[column as usize])], last_met)?;
            }
        }
        Some(row)
    }
}
