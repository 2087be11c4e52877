//! The p-adic digits of scale·b for some right-hand sides b, multiplied out as they are needed.

use dashu_int::IBig;

use super::image::Image;
use crate::graph::groups::Groups;
use crate::number::kernels::{Column, Kernel, PANEL};
use crate::solve::block::Terms;
use crate::solve::field::PRODUCTS_PER_SUM;

pub(super) struct Feed {
    /// The panels that have entries, counted through one right-hand side after another.
    panels: Vec<usize>,
    /// For each of those, its digits, least significant first.
    digits: Groups<Column>,
    scale_reversed: Vec<i32>,
    /// All later coefficients are zero.
    pub(super) length: usize,
}

impl Feed {
    pub(super) fn new(image: &Image, positions: &[u32], columns: &[Terms], scale: &IBig) -> Self {
        let mut entries = Vec::new();
        for (lane, column) in columns.iter().enumerate() {
            let place = |row: u32| lane * image.width() + positions[row as usize] as usize;
            entries.extend(column.iter().map(|(row, value)| (place(*row), value)));
        }
        entries.sort_unstable_by_key(|&(place, _)| place);
        let (mut panels, mut digits) = (Vec::new(), Groups::default());
        let (mut of_panel, mut of_entry) = (Vec::new(), Vec::new());
        for entries in entries.chunk_by(|a, b| a.0 / PANEL == b.0 / PANEL) {
            for &(place, value) in entries {
                image.radix.digits(value, &mut of_entry);
                of_panel.resize(of_panel.len().max(of_entry.len()), [0; PANEL]);
                for (column, &digit) in of_panel.iter_mut().zip(&of_entry) {
                    column[place % PANEL] = digit;
                }
            }
            panels.push(entries[0].0 / PANEL);
            digits.push(of_panel.drain(..));
        }
        let mut scale_reversed = Vec::new();
        image.radix.digits(scale, &mut scale_reversed);
        scale_reversed.reverse();
        let length = digits.iter().map(<[_]>::len).max().unwrap_or(0) + scale_reversed.len() - 1;
        Self { panels, digits, scale_reversed, length }
    }

    /// Gives `take` each panel's coefficient of p^`step`, with no carry done and perhaps in several parts.
    #[inline(always)]
    pub(super) fn coefficients(
        &self,
        kernel: Kernel,
        step: usize,
        mut take: impl FnMut(usize, [i64; PANEL]),
    ) {
        if step >= self.length {
            return;
        }
        // Digit s of b meets digit `step` − s of the scale.
        let skipped = (step + 1).saturating_sub(self.scale_reversed.len());
        let scale = &self.scale_reversed[self.scale_reversed.len().saturating_sub(step + 1)..];
        for (&panel, digits) in self.panels.iter().zip(self.digits.iter()) {
            let digits = digits.get(skipped..).unwrap_or_default();
            for (digits, scale) in
                digits.chunks(PRODUCTS_PER_SUM).zip(scale.chunks(PRODUCTS_PER_SUM))
            {
                take(panel, kernel.dense(digits, scale));
            }
        }
    }
}
