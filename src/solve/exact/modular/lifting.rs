//! Dixon's lifting: the p-adic digits of x = A⁻¹·(scale·b) and of some sums of its entries.
//!
//! After t digits, A·(x₀ + … + xₜ₋₁pᵗ⁻¹) = scale·b − pᵗ·r holds in the integers. The remainder r is
//! the `residual`, plus the digits of scale·b that are still to be fed in, less A's tail times the
//! history. So once all three are zero, the digits so far are an exact solution.
//!
//! The residual is at most p/4 for each product in its row, and a row has fewer than 2³² of them.
//! It therefore fits an `i64`, and wrapping arithmetic finds it whatever the size of A's entries.

use dashu_int::IBig;

use super::feed::Feed;
use super::image::Image;
use super::panels::filled;
use super::sliced::Sliced;
use crate::number::kernels::{Aligned, Column, Kernel, PANEL};
use crate::solve::block::Terms;
use crate::solve::field::{Field, widened};

/// Lifts a few right-hand sides, or *lanes*, in one pass over the factors. Each vector here holds one
/// lane after another.
pub(super) struct Lifter<'a> {
    image: &'a Image,
    feed: Feed,
    steps: usize,
    residual: Vec<[i64; PANEL]>,
    x: Aligned<Column>,
    history: Vec<i32>,
    sums: Sums,
    scratch: Vec<i32>,
}

/// The sums of unknowns, whose digits follow from those of the unknowns.
struct Sums {
    matrix: Sliced,
    /// In each lane.
    count: usize,
    history: Vec<i32>,
    carries: Vec<i128>,
    digits: Vec<i32>,
}

impl<'a> Lifter<'a> {
    pub(super) fn new(
        image: &'a Image,
        positions: &[u32],
        columns: &[Terms],
        scale: &IBig,
        sums: &[Terms],
    ) -> Self {
        let (lanes, count, matrix) = (columns.len(), sums.len(), image.sums(sums, positions));
        Self {
            image,
            feed: Feed::new(image, positions, columns, scale),
            steps: 0,
            residual: vec![[0; PANEL]; lanes * image.diagonal.len()],
            x: filled([0; PANEL], lanes * image.diagonal.len()),
            history: vec![0; lanes * image.matrix.history_width()],
            sums: Sums {
                history: vec![0; lanes * matrix.history_width()],
                matrix,
                count,
                carries: vec![0; lanes * count],
                digits: vec![0; lanes * count],
            },
            scratch: Vec::new(),
        }
    }

    /// The newest digits of the unknowns, by position. Each lane has the image's width.
    pub(super) fn digits(&self) -> &[i32] {
        self.x.as_flattened()
    }

    /// The newest digits of one lane's sums.
    pub(super) fn sum_digits(&self, lane: usize) -> &[i32] {
        &self.sums.digits[lane * self.sums.count..][..self.sums.count]
    }

    /// Whether all further digits are zero, which proves the digits so far.
    pub(super) fn is_finished(&self) -> bool {
        self.steps >= self.feed.length
            && self.residual.as_flattened().iter().all(|&rest| rest == 0)
            && self.history.iter().chain(&self.sums.history).all(|&digit| digit == 0)
            && self.sums.carries.iter().all(|&carry| carry == 0)
    }

    /// Gives `take` the places of what the digits so far leave over, lowest first: those of r, by
    /// position, and those of the part of each sum that has not been given as digits.
    pub(super) fn drain(mut self, mut take: impl FnMut(&[i128], &[i128])) {
        let Image { field, matrix, .. } = self.image;
        let mut rows: Vec<_> = self.residual.iter().map(|panel| panel.map(i128::from)).collect();
        self.x.fill([0; PANEL]);
        let unfed = self.feed.length.saturating_sub(self.steps);
        for _ in 0..=unfed.max(matrix.depth()).max(self.sums.matrix.depth()) {
            field.kernel.run(
                #[inline(always)]
                |kernel| {
                    self.for_each_incoming(kernel, |_, _, panel, part| {
                        add_wide(&mut rows[panel], part)
                    });
                    let zeros = (self.x.as_flattened(), self.image.width());
                    self.sums.add_products(kernel, zeros, &mut self.scratch);
                    matrix.remember(&mut self.history, zeros);
                },
            );
            take(rows.as_flattened(), &self.sums.carries);
            rows.fill([0; PANEL]);
            self.sums.carries.fill(0);
            self.steps += 1;
        }
    }

    /// Finds the next digits.
    pub(super) fn step(&mut self) {
        self.image.field.run(
            #[inline(always)]
            |field| {
                self.solve_residual(field);
                self.update_residual(field);
                let x = (self.x.as_flattened(), self.image.width());
                self.image.matrix.remember(&mut self.history, x);
                self.sums.add_products(field.kernel, x, &mut self.scratch);
                self.sums.take_digits(field);
            },
        );
        self.steps += 1;
    }

    /// Gives `take` what the tail and the feed add to the residual in this step. It also gets that panel of
    /// the residual and of x, and its number.
    #[inline(always)]
    fn for_each_incoming(
        &mut self,
        kernel: Kernel,
        mut take: impl FnMut(&mut [i64; PANEL], &mut Column, usize, [i64; PANEL]),
    ) {
        let Self { image: Image { matrix, diagonal, .. }, residual, x, .. } = self;
        if let Some(tail) = &matrix.tail {
            tail.multiply(
                kernel,
                (&self.history, matrix.history_width()),
                &mut self.scratch,
                #[inline(always)]
                |lane, panel, mut part| {
                    let panel = lane * diagonal.len() + panel;
                    part.iter_mut().for_each(|sum| *sum = -*sum);
                    take(&mut residual[panel], &mut x[panel], panel, part);
                },
            );
        }
        self.feed.coefficients(
            kernel,
            self.steps,
            #[inline(always)]
            |panel, part| take(&mut residual[panel], &mut x[panel], panel, part),
        );
    }

    /// What comes in may make the residual wrap, so its residues are kept up to date beside it.
    #[inline(always)]
    fn solve_residual(&mut self, field: Field) {
        for (x, &residual) in self.x.iter_mut().zip(&self.residual) {
            *x = field.reduce_all(residual);
        }
        self.for_each_incoming(
            field.kernel,
            #[inline(always)]
            |residual, x, _, part| {
                let mut congruent = widened(*x);
                for row in 0..PANEL {
                    residual[row] = residual[row].wrapping_add(part[row]);
                    congruent[row] += part[row];
                }
                *x = field.reduce_all(congruent);
            },
        );
        self.image.factors.solve(field, &mut self.x);
    }

    #[inline(always)]
    fn update_residual(&mut self, field: Field) {
        let Image { diagonal, matrix, .. } = self.image;
        let (x, width, residual) = (self.x.as_flattened(), self.image.width(), &mut self.residual);
        matrix.head.multiply(
            field.kernel,
            (x, width),
            &mut self.scratch,
            #[inline(always)]
            |lane, panel, part| {
                for (rest, sum) in residual[lane * diagonal.len() + panel].iter_mut().zip(part) {
                    *rest = rest.wrapping_sub(sum);
                }
            },
        );
        for (residual, x) in residual.as_flattened_mut().chunks_mut(width).zip(x.chunks(width)) {
            for ((rest, &x), &pivot) in residual.iter_mut().zip(x).zip(diagonal.as_flattened()) {
                *rest = field.divide_exactly(rest.wrapping_sub(i64::from(pivot) * i64::from(x)));
            }
        }
    }
}

impl Sums {
    /// Adds the newest digits `x` times the head, and the history times the tail, to the carries.
    #[inline(always)]
    fn add_products(&mut self, kernel: Kernel, x: (&[i32], usize), scratch: &mut Vec<i32>) {
        if self.count == 0 {
            return;
        }
        let history = (&self.history[..], self.matrix.history_width());
        for (part, x) in [(Some(&*self.matrix.head), x), (self.matrix.tail.as_ref(), history)] {
            let Some(part) = part else { continue };
            part.multiply(
                kernel,
                x,
                scratch,
                #[inline(always)]
                |lane, panel, part| {
                    let carries = &mut self.carries[lane * self.count..][..self.count];
                    add_wide(&mut carries[panel * PANEL..], part);
                },
            );
        }
        self.matrix.remember(&mut self.history, x);
    }

    #[inline(always)]
    fn take_digits(&mut self, field: Field) {
        for (carry, digit) in self.carries.iter_mut().zip(&mut self.digits) {
            *digit = field.reduce_wide(*carry);
            *carry = field.divide_exactly((*carry - i128::from(*digit)) as i64).into();
        }
    }
}

#[inline(always)]
fn add_wide(totals: &mut [i128], part: [i64; PANEL]) {
    totals.iter_mut().zip(part).for_each(|(total, sum)| *total += i128::from(sum));
}
