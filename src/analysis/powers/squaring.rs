//! A vector in any arithmetic, moved on by single steps or by repeated squaring.
//!
//! The matrix is squared once stepping with it has cost as much as squaring would. So a walk never
//! spends much more than twice the better of the two.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use super::transitions::Transitions;
use crate::Result;
use crate::graph::groups::Groups;
use crate::monitor::Phase;
use crate::solve::arithmetic::{Accumulator, Arithmetic, Value};
use crate::solve::block::Sparse;

/// A sum of fewer fractions cannot be much longer than they are.
const FEW_TERMS: usize = 4;

/// The matrix to a power of 2, with a row for each place that gives.
pub(super) struct Power<V> {
    pub(super) rows: Groups<(u32, V)>,
    /// The length of its longest entry.
    pub(super) bits: usize,
    /// The work that squaring it would take, and the work of the steps taken with it.
    squaring_work: f64,
    stepping_work: f64,
}

pub(super) struct Squaring<'a, A: Arithmetic> {
    arithmetic: &'a A,
    /// The matrix to the powers 1, 2, 4, …
    pub(super) powers: Vec<Power<A::Value>>,
    /// The entries that may be above zero, in any order, now and before the last advance.
    pub(super) vector: Sparse<A::Value>,
    previous: Sparse<A::Value>,
    pub(super) work: f64,
    /// For each place, its sum if the product in hand has reached it.
    sums: Vec<Option<<A::Value as Value>::Sum>>,
    spare_sums: Vec<<A::Value as Value>::Sum>,
}

/// The work of one product of entries of these lengths, with its sum. The first term is what a short
/// one was measured to take. Past 15 words, a product grows about as Toom's method does.
pub(super) fn product_work<A: Arithmetic>(a_bits: f64, b_bits: f64) -> f64 {
    work_of_product(A::IS_EXACT, a_bits, b_bits)
}

/// The same for entries of two words.
pub(super) fn short_product_work(is_exact: bool) -> f64 {
    work_of_product(is_exact, 128.0, 128.0)
}

fn work_of_product(is_exact: bool, a_bits: f64, b_bits: f64) -> f64 {
    let (long, short) = (a_bits.max(b_bits) / 64.0, a_bits.min(b_bits) / 64.0);
    let overhead = if is_exact || long > 2.0 { 300.0 } else { 0.0 };
    overhead + 6.0 * long * (1.0 + short.min(6.0 * short.cbrt()))
}

/// The work of the gcds that made a sum longer than its terms, because their denominators differ.
fn gcd_work(sum_bits: usize, term_bits: usize) -> usize {
    8 * (sum_bits.saturating_sub(2 * term_bits) / 64).pow(2)
}

/// The length of an entry, or for a fraction, of either of its parts.
pub(super) fn length<A: Arithmetic>(value: &A::Value) -> usize {
    if A::IS_EXACT { value.bits() / 2 } else { value.bits() }
}

impl<'a, A: Arithmetic> Squaring<'a, A> {
    pub(super) fn new(transitions: &Transitions, arithmetic: &'a A) -> Result<Self> {
        arithmetic.effort().spend(200 * transitions.move_count())?;
        Ok(Self::of_matrix(transitions.matrix(arithmetic), arithmetic))
    }

    /// The matrix has a row for each place that gives.
    pub(super) fn of_matrix(matrix: Groups<(u32, A::Value)>, arithmetic: &'a A) -> Self {
        let (powers, vector, previous, spare_sums) = Default::default();
        let sums = (0..matrix.len()).map(|_| None).collect();
        let mut walk = Self { arithmetic, powers, vector, previous, work: 0.0, sums, spare_sums };
        walk.add_power(matrix);
        walk
    }

    /// The powers so far stay.
    pub(super) fn restart(&mut self, start: &Sparse<RBig>) {
        let entry = |(place, share): &(u32, RBig)| (*place, self.arithmetic.fraction(share));
        self.vector = start.iter().map(entry).collect();
    }

    /// Another vector after so many steps, by squaring alone.
    pub(super) fn leap(
        &mut self,
        mut vector: Sparse<A::Value>,
        steps: &UBig,
    ) -> Result<Sparse<A::Value>> {
        while self.powers.len() < steps.bit_len() {
            self.square()?;
        }
        for level in (0..steps.bit_len()).filter(|&level| steps.bit(level)) {
            vector = self.multiply(&vector, level)?;
        }
        Ok(vector)
    }

    /// Takes from 1 to `most` steps, as many as one product can, and says how many.
    pub(super) fn advance(&mut self, most: u64) -> Result<u64> {
        let top = self.powers.len() - 1;
        let Power { squaring_work, stepping_work, .. } = self.powers[top];
        if most >> top >= 4 && stepping_work >= squaring_work {
            self.square()?;
        }
        let level = (self.powers.len() - 1).min(most.ilog2() as usize);
        let previous = std::mem::take(&mut self.vector);
        (self.vector, self.previous) = (self.multiply(&previous, level)?, previous);
        Ok(1 << level)
    }

    /// Undoes the last advance.
    pub(super) fn retreat(&mut self) {
        self.vector = std::mem::take(&mut self.previous);
    }

    fn multiply(&mut self, vector: &[(u32, A::Value)], level: usize) -> Result<Sparse<A::Value>> {
        let power = &mut self.powers[level];
        let (mut reached, mut products, mut bits) = (Vec::with_capacity(vector.len()), 0, 0);
        for (done, (from, mass)) in (1_usize..).zip(vector) {
            let row = &power.rows[*from as usize];
            for (to, probability) in row {
                let sum = self.sums[*to as usize].get_or_insert_with(|| {
                    reached.push(*to);
                    self.spare_sums.pop().unwrap_or_default()
                });
                sum.add_product(mass, probability);
            }
            (products, bits) = (products + row.len(), bits.max(length::<A>(mass)));
            if A::IS_EXACT && done >= FEW_TERMS && done.is_power_of_two() {
                let sums = reached.iter().filter_map(|&to| self.sums[to as usize].as_ref());
                let gcds = sums.map(|sum| gcd_work(sum.bits() / 2, bits + power.bits));
                self.arithmetic.effort().spend(gcds.sum())?;
            }
        }
        let work = (products + 4) as f64 * product_work::<A>(bits as f64, power.bits as f64);
        power.stepping_work += work;
        self.work += work;
        self.arithmetic.effort().count(|| work as usize);
        let mut product = Vec::with_capacity(reached.len());
        for to in reached {
            let mut sum = self.sums[to as usize].take().unwrap_or_default();
            product.push((to, sum.take()));
            self.spare_sums.push(sum);
        }
        Ok(product)
    }

    fn square(&mut self) -> Result<()> {
        let (top, places) = (self.powers.len() - 1, self.sums.len());
        let mut square = Groups::default();
        for place in 0..places {
            self.arithmetic.effort().check(Phase::Stepping, place, places)?;
            let row = self.powers[top].rows[place].to_vec();
            let mut row = self.multiply(&row, top)?;
            row.iter_mut().for_each(|(_, entry)| entry.shorten());
            square.push(row);
        }
        self.add_power(square);
        Ok(())
    }

    fn add_power(&mut self, rows: Groups<(u32, A::Value)>) {
        let bits = rows.items().iter().map(|(_, entry)| length::<A>(entry)).max().unwrap_or(0);
        let squaring_work = squaring_products(rows.len(), rows.items().len())
            * product_work::<A>(bits as f64, bits as f64);
        self.powers.push(Power { rows, bits, squaring_work, stepping_work: 0.0 });
    }
}

/// A sparse matrix fills in as it is squared, unless no place has a choice.
pub(super) fn squaring_products(places: usize, entries: usize) -> f64 {
    if entries <= places { places as f64 } else { (places as f64).powi(3) }
}
