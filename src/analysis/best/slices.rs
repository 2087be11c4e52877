//! Some ways in slices of eight, one to each lane of a vector, for many steps in which all see the same old values.

use super::floats::FloatWays;
use crate::number::kernels::Kernel;
use crate::number::kernels::floats::FLOAT_LANES;

type Lanes<T> = [T; FLOAT_LANES];

/// A slice has as many moves as its longest way. The others are filled up with chances of 0.
#[derive(Default)]
pub(super) struct Slices {
    lengths: Vec<u32>,
    gains: Vec<Lanes<f64>>,
    targets: Vec<Lanes<u32>>,
    chances: Vec<Lanes<f64>>,
    prospects: Vec<Lanes<f64>>,
}

impl Slices {
    /// Becomes the slices of some ways.
    pub(super) fn fill(
        &mut self,
        floats: &FloatWays,
        gains: &[f64],
        mut ways: impl ExactSizeIterator<Item = usize>,
    ) {
        self.lengths.clear();
        self.gains.clear();
        self.targets.clear();
        self.chances.clear();
        while ways.len() > 0 {
            let (start, own_gains) = (self.targets.len(), self.gains.push_mut(Lanes::default()));
            for (lane, way) in (0..FLOAT_LANES).zip(&mut ways) {
                let end = start + floats.move_count(way..way + 1);
                if end > self.targets.len() {
                    self.targets.resize(end, Lanes::default());
                    self.chances.resize(end, Lanes::default());
                }
                own_gains[lane] = gains[way];
                for ((targets, chances), (to, chance)) in self.targets[start..]
                    .iter_mut()
                    .zip(&mut self.chances[start..])
                    .zip(floats.moves(way))
                {
                    (targets[lane], chances[lane]) = (to as u32, chance);
                }
            }
            self.lengths.push((self.targets.len() - start) as u32);
        }
        self.prospects.clone_from(&self.gains);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// What each way is worth under some values, which are finite.
    pub(super) fn prospects(&mut self, values: &[f64]) -> &[f64] {
        Kernel::chosen().run(
            #[inline(always)]
            |kernel| {
                // No target is past this, but saying so spares the checks of bounds.
                let Some(last) = values.len().checked_sub(1) else { return };
                let mut moves = self.targets.iter().zip(&self.chances);
                for ((prospects, gains), &length) in
                    self.prospects.iter_mut().zip(&self.gains).zip(&self.lengths)
                {
                    let mut sums = *gains;
                    for (targets, chances) in moves.by_ref().take(length as usize) {
                        for lane in 0..FLOAT_LANES {
                            sums[lane] = kernel.multiply_add(
                                chances[lane],
                                values[last.min(targets[lane] as usize)],
                                sums[lane],
                            );
                        }
                    }
                    *prospects = sums;
                }
            },
        );
        self.prospects.as_flattened()
    }
}
