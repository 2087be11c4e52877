//! A bordered matrix's minors modulo a prime, at a point in each vector lane.

use foldhash::HashMap;

use super::bordered::Bordered;
use super::grid::Grid;
use crate::graph::groups::Groups;
use crate::number::formula::Polynomial;
use crate::solve::field::{Field, PRODUCTS_PER_SUM, widened};

/// Enough to hide the wait for one product behind the others.
pub(super) const LANES: usize = 32;

type Residues = [i32; LANES];
type Sums = [i64; LANES];

/// A matrix's entries, each distinct polynomial once.
pub(super) struct Entries<'a> {
    matrix: &'a Bordered,
    pub(super) distinct: Vec<&'a Polynomial>,
    /// For each row, its columns and the numbers of their polynomials.
    rows: Groups<(u32, usize)>,
    /// The highest power of each variable.
    degrees: Vec<usize>,
}

impl<'a> Entries<'a> {
    pub(super) fn of(matrix: &'a Bordered, variables: usize) -> Self {
        let (mut numbers, mut distinct, mut rows) =
            (HashMap::default(), Vec::new(), Groups::default());
        for row in &matrix.rows {
            rows.push(row.iter().map(|(column, entry)| {
                let number = numbers.entry(entry).or_insert_with(|| {
                    distinct.push(entry);
                    distinct.len() - 1
                });
                (*column, *number)
            }));
        }
        let mut degrees = vec![0; variables];
        for own in distinct.iter().map(|entry| entry.degrees()) {
            degrees.iter_mut().zip(own).for_each(|(most, own)| *most = own.max(*most));
        }
        Self { matrix, distinct, rows, degrees }
    }

    /// Each minor's values at all the grid's points, end to end and with the determinant first. `None` if
    /// a pivot vanishes at one of them.
    #[inline(always)]
    pub(super) fn minors(&self, field: Field, grid: &Grid) -> Option<Vec<i32>> {
        let terms = self.distinct.iter().flat_map(|entry| entry.terms());
        let coefficients: Vec<_> = terms.map(|(_, x)| field.reduce(x % field.prime)).collect();
        let (points, matrix) = (grid.len(), self.matrix);
        let mut values = vec![0; matrix.minor_count() * points];
        let mut elimination = LaneElimination {
            field,
            sums: vec![[0; LANES]; matrix.width()],
            kept: vec![[0; LANES]; matrix.filled.offsets()[matrix.size]],
        };
        for first in (0..points).step_by(LANES) {
            let entries = self.at(field, &coefficients, &self.powers(field, grid, first));
            let minors = elimination.minors(self, &entries)?;
            for (values, lanes) in values.chunks_exact_mut(points).zip(minors) {
                values[first..].iter_mut().zip(lanes).for_each(|(value, lane)| *value = lane);
            }
        }
        Some(values)
    }

    /// Each variable's powers from 0, at the points from the `first` on.
    #[inline(always)]
    fn powers(&self, field: Field, grid: &Grid, first: usize) -> Vec<Vec<Residues>> {
        let mut values = vec![[0; LANES]; self.degrees.len()];
        for (lane, point) in (first..first + LANES).enumerate() {
            grid.point(field, point).for_each(|(variable, x)| values[variable][lane] = x);
        }
        let mut all = Vec::new();
        for (value, &degree) in values.iter().zip(&self.degrees) {
            let mut powers = vec![[1; LANES]];
            for below in 0..degree {
                powers.push(product(field, &powers[below], value));
            }
            all.push(powers);
        }
        all
    }

    /// The value of each distinct polynomial.
    #[inline(always)]
    fn at(&self, field: Field, coefficients: &[i32], powers: &[Vec<Residues>]) -> Vec<Residues> {
        let (mut coefficients, mut values) = (coefficients.iter(), Vec::new());
        for entry in &self.distinct {
            let mut sum = [0; LANES];
            for ((monomial, _), &coefficient) in entry.terms().iter().zip(&mut coefficients) {
                let mut term = [coefficient; LANES];
                for (variable, exponent) in monomial.powers() {
                    term = product(field, &term, &powers[variable][exponent]);
                }
                sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += i64::from(term));
            }
            values.push(field.reduce_all(sum));
        }
        values
    }
}

struct LaneElimination {
    field: Field,
    /// The row in hand, by column.
    sums: Vec<Sums>,
    /// What the rows of A keep, laid out as the matrix's filled pattern is. A pivot is kept as its inverse.
    kept: Vec<Residues>,
}

impl LaneElimination {
    /// Gaussian elimination, row by row.
    #[inline(always)]
    fn minors(&mut self, entries: &Entries, values: &[Residues]) -> Option<Vec<Residues>> {
        let (field, matrix) = (self.field, entries.matrix);
        let mut minors = vec![[1; LANES]];
        for (row, own) in entries.rows.iter().enumerate() {
            for &(column, number) in own {
                self.sums[column as usize] = widened(values[number]);
            }
            self.clear(matrix, row);
            if row >= matrix.size {
                for column in matrix.size..matrix.width() {
                    minors.push(product(field, &self.take(column as u32), &minors[0]));
                }
                continue;
            }
            let columns = matrix.split(row).1;
            let start = matrix.filled.offsets()[row + 1] - columns.len();
            for (place, &column) in (start..).zip(columns) {
                self.kept[place] = self.take(column);
            }
            minors[0] = product(field, &minors[0], &self.kept[start]);
            self.kept[start] = inverse(field, &self.kept[start]);
        }
        (!minors[0].contains(&0)).then_some(minors)
    }

    /// Subtracts from the row in hand the multiples of earlier rows that clear its first columns.
    #[inline(always)]
    fn clear(&mut self, matrix: &Bordered, row: usize) {
        for (done, &step) in matrix.split(row).0.iter().enumerate() {
            if done % PRODUCTS_PER_SUM == PRODUCTS_PER_SUM - 1 {
                for &column in &matrix.filled[row][done..] {
                    self.sums[column as usize] = widened(self.take(column));
                }
            }
            let (columns, end) =
                (matrix.split(step as usize).1, matrix.filled.offsets()[step as usize + 1]);
            let own = self.take(step);
            let above = &self.kept[end - columns.len()..end];
            let factor = product(self.field, &own, &above[0]);
            for (&column, entry) in columns.iter().zip(above).skip(1) {
                let sums = &mut self.sums[column as usize];
                for lane in 0..LANES {
                    sums[lane] -= i64::from(factor[lane]) * i64::from(entry[lane]);
                }
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, column: u32) -> Residues {
        self.field.reduce_all(std::mem::replace(&mut self.sums[column as usize], [0; LANES]))
    }
}

#[inline(always)]
fn product(field: Field, a: &Residues, b: &Residues) -> Residues {
    let mut products = [0; LANES];
    for lane in 0..LANES {
        products[lane] = i64::from(a[lane]) * i64::from(b[lane]);
    }
    field.reduce_all(products)
}

/// By Fermat's little theorem, since every lane then takes the same steps.
#[inline(always)]
fn inverse(field: Field, value: &Residues) -> Residues {
    let (exponent, mut power) = (field.prime - 2, *value);
    for bit in (0..exponent.ilog2()).rev() {
        power = product(field, &power, &power);
        if exponent >> bit & 1 == 1 {
            power = product(field, &power, value);
        }
    }
    power
}
