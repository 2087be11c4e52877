//! An integer matrix of any size of entry, multiplied by a vector one p-adic digit at a time.
//!
//! With M = Σ Mₛpˢ and x = Σ xₜpᵗ, the coefficient of pᵗ in M·x is M₀xₜ + Σ_{s≥1} Mₛxₜ₋ₛ. The first
//! term is the *head*. The rest, the *tail*, is one product with a *history* that keeps for each
//! column as many past digits of x as that column's longest entry needs.

use std::sync::Arc;

use dashu_int::IBig;

use super::radix::Radix;
use super::residue_matrix::{ResidueMatrix, ResidueMatrixBuilder};
use crate::number::kernels::PANEL;
use crate::solve::field::Field;

#[derive(Debug)]
pub(super) struct Sliced {
    pub(super) head: Arc<ResidueMatrix>,
    pub(super) tail: Option<ResidueMatrix>,
    /// Each column with a history, and where its newest digit stands.
    histories: Vec<(u32, usize)>,
    history_length: usize,
}

pub(super) struct SlicedBuilder<'a> {
    field: Field,
    radix: &'a Radix,
    shape: (usize, usize),
    head: ResidueMatrixBuilder,
    /// The row, the column and the number of digits in `higher_digits` of each long entry.
    long: Vec<(u32, u32, usize)>,
    higher_digits: Vec<i32>,
    digits: Vec<i32>,
}

impl<'a> SlicedBuilder<'a> {
    pub(super) fn new(
        field: Field,
        radix: &'a Radix,
        shape: (usize, usize),
        entries: usize,
    ) -> Self {
        let head = ResidueMatrixBuilder::new(shape.0, shape.1, entries);
        let (long, higher_digits, digits) = Default::default();
        Self { field, radix, shape, head, long, higher_digits, digits }
    }

    #[inline(always)]
    pub(super) fn set_word(&mut self, row: usize, column: usize, value: i64) {
        if value.abs() <= self.field.prime / 2 {
            self.head.set(row, column, value as i32);
        } else {
            self.set(row, column, &value.into());
        }
    }

    pub(super) fn set(&mut self, row: usize, column: usize, value: &IBig) {
        let lowest = self.set_tail(row, column, value);
        self.head.set(row, column, lowest);
    }

    /// Stores all but the lowest digit, and returns that one.
    pub(super) fn set_tail(&mut self, row: usize, column: usize, value: &IBig) -> i32 {
        self.radix.digits(value, &mut self.digits);
        if self.digits.len() > 1 {
            self.long.push((row as u32, column as u32, self.digits.len() - 1));
            self.higher_digits.extend(&self.digits[1..]);
        }
        self.digits.first().copied().unwrap_or(0)
    }

    pub(super) fn finish(self) -> Sliced {
        let (height, width) = self.shape;
        let head = Arc::new(self.head.finish(self.field.kernel));
        if self.long.is_empty() {
            return Sliced { head, tail: None, histories: Vec::new(), history_length: 0 };
        }
        let mut starts = vec![0; width];
        for &(_, column, length) in &self.long {
            starts[column as usize] = length.max(starts[column as usize]);
        }
        let (mut histories, mut history_length) = (Vec::new(), 0);
        for (column, start) in starts.iter_mut().enumerate().filter(|(_, length)| **length > 0) {
            histories.push((column as u32, history_length));
            history_length += std::mem::replace(start, history_length);
        }
        let mut tail = ResidueMatrixBuilder::new(height, history_length, self.higher_digits.len());
        let mut digits = self.higher_digits.into_iter();
        for (row, column, length) in self.long {
            for (age, digit) in digits.by_ref().take(length).enumerate() {
                tail.set(row as usize, starts[column as usize] + age, digit);
            }
        }
        Sliced { head, tail: Some(tail.finish(self.field.kernel)), histories, history_length }
    }
}

impl Sliced {
    /// Products for each digit and lane.
    pub(super) fn size(&self) -> usize {
        self.head.size() + self.tail.as_ref().map_or(0, ResidueMatrix::size)
    }

    /// The most past digits that a column's history keeps.
    pub(super) fn depth(&self) -> usize {
        let starts = self.histories.iter().map(|&(_, start)| start);
        let ends = starts.clone().skip(1).chain([self.history_length]);
        starts.zip(ends).map(|(start, end)| end - start).max().unwrap_or(0)
    }

    /// The length of one vector's history, with its padding.
    pub(super) fn history_width(&self) -> usize {
        self.history_length.next_multiple_of(PANEL)
    }

    /// Ages the histories of some vectors by one digit. The newest are `x`, with `width` for each.
    pub(super) fn remember(&self, history: &mut [i32], (x, width): (&[i32], usize)) {
        if self.histories.is_empty() {
            return;
        }
        for (history, x) in history.chunks_mut(self.history_width()).zip(x.chunks(width)) {
            history.copy_within(..self.history_length - 1, 1);
            for &(column, newest) in &self.histories {
                history[newest] = x[column as usize];
            }
        }
    }
}
