//! The passage times between all pairs of states: a guess from one inverse, and a proof from one more product.
//!
//! For one target, the times m solve m = 1 + Q·m among the other states. Take any x > 0 whose residual r = 1 + Q·x − x is
//! at most ρ < 1 in size. Then (I − Q)·x > 0, so the target is sure to be reached, and N = (I − Q)⁻¹ has no negative entry.
//! So |m − x| = |N·r| ≤ ρ·N·1 = ρ·m.
//!
//! A row of chances sums to 1, so the residual is the same if a constant is taken from all the times to one target, its own
//! 0 included. Their mean leaves small numbers, which have small roundings.

use super::Chances;
use super::inverse::{fundamental, part};
use crate::Result;
use crate::analysis::evaluation::floats::TOLERANCE;
use crate::monitor::Reporter;
use crate::number::kernels::matrix::Matrix;
use crate::number::plain::PlainFloat;

impl Chances {
    /// For each start, the mean steps to each state.
    pub(crate) fn passage_times(&self, starts: &[usize]) -> Result<Option<Vec<f64>>> {
        let (Self(chances), states) = (self, self.0.columns);
        if states < 2 {
            return Ok(None);
        }
        let times = guess(chances)?;
        let from = |&start: &usize| &times.entries[start * states..][..states];
        Ok(is_proved(chances, &times).then(|| Vec::from_iter(starts.iter().map(from)).concat()))
    }
}

/// With N the visits until the last state, t the steps until then and π the long-run shares, the time from i to j is
/// t(i) − t(j) + (N(j, j) − N(i, j))/π(j).
fn guess(chances: &Matrix) -> Result<Matrix> {
    let last = chances.columns - 1;
    let visits = fundamental(part(chances, 0..last, 0..last), &Reporter::current())?;
    let steps = Vec::from_iter(visits.rows().map(|row| row.iter().sum::<f64>()));
    let between_returns =
        part(chances, last..last + 1, 0..last).times(&visits.as_right_factor()).entries;
    let cycle = 1.0 + between_returns.iter().sum::<f64>();
    let returns = Vec::from_iter(between_returns.iter().map(|own| cycle / own));
    let diagonal = Vec::from_iter(visits.entries.iter().step_by(last + 1).copied());
    let (mut times, none) = (Matrix::zeros(last + 1, last + 1), vec![0.0; last]);
    let from_each = visits.rows().chain([&none[..]]).zip(steps.iter().chain([&0.0]));
    for (row, (visits, &own)) in times.rows_mut().zip(from_each) {
        for to in 0..last {
            row[to] = own - steps[to] + (diagonal[to] - visits[to]) * returns[to];
        }
        row[last] = own;
    }
    Ok(times)
}

fn is_proved(chances: &Matrix, times: &Matrix) -> bool {
    let states = chances.columns;
    let mut means = vec![0.0; states];
    for row in times.rows() {
        means.iter_mut().zip(row).for_each(|(mean, time)| *mean += time / (states - 1) as f64);
    }
    // The x of the proof is the mean plus this, exactly. Its largest size leaves out the target's own.
    let (mut shifted, mut largest) = (times.clone(), vec![0.0_f64; states]);
    for (from, row) in shifted.rows_mut().enumerate() {
        let own = largest[from];
        for ((entry, mean), largest) in row.iter_mut().zip(&means).zip(&mut largest) {
            *entry -= mean;
            *largest = largest.max(entry.abs());
        }
        (row[from], largest[from]) = (-means[from], own);
    }
    let next = chances.times(&shifted.as_right_factor());
    // Six more roundings cover the residual's own two sums, and the distance from x to the time that is given.
    let share = Chances::ERROR + (Matrix::roundings(states) + 6) as f64 * f64::ROUNDING;
    (0..states).all(|from| {
        let [chances, times, shifted, next] =
            [chances, times, &shifted, &next].map(|all| &all.entries[from * states..][..states]);
        let holds = |to: usize| {
            let size = 1.0 + largest[to] + chances[to] * means[to].abs();
            let residual = (1.0 + (next[to] - shifted[to])).abs() + share * size;
            (residual < 0.99 * TOLERANCE) & (times[to] > 0.9)
        };
        (0..states).fold(times[from] == 0.0, |all, to| all & (holds(to) | (to == from)))
    })
}
