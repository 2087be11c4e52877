//! Iteration in plain floats: the guess for blocks whose factors would be too large.
//!
//! The method is van der Vorst's BiCGSTAB. Write I − P = I − L − U, with L and U its triangles. The
//! preconditioner is (D − L)·D⁻¹·(D − U) for a diagonal D, and by Eisenstat's trick a product with the
//! preconditioned matrix takes just one sweep through each triangle.

use super::chances::Chances;
use super::guess::Guess;
use super::local::LocalBlock;
use super::triangles::Triangles;
use crate::Result;
use crate::monitor::{Phase, Reporter};
use crate::number::kernels::Kernel;
use crate::number::kernels::floats::FLOAT_LANES;

/// In a graph that takes more steps than this to cross, errors are smooth, and D is chosen to nearly
/// keep the row sums (Gustafsson's modification). Otherwise it is I, which is Gauss-Seidel's choice.
const DEEP: usize = 20;
const KEPT_SHARE: f64 = 0.97;

/// The least share of a residual that floats can be asked to reach.
const LEAST_SHARE: f64 = 1e-13;

pub(crate) struct Iteration {
    /// Of D⁻¹P, or of its transpose.
    triangles: Triangles,
    /// D⁻¹, padded to whole lanes.
    reciprocals: Vec<f64>,
    is_transposed: bool,
    /// In one solve.
    most_iterations: usize,
    reporter: Reporter,
}

/// How far a solve got.
pub(crate) struct Outcome {
    /// Of the preconditioned matrix with a vector.
    pub(crate) products: usize,
    /// The share of the residual that is left, which may be NaN.
    pub(crate) left: f64,
}

impl Iteration {
    /// With D = I, for the triangles of so many rows.
    pub(crate) fn plain(
        triangles: Triangles,
        rows: usize,
        most_iterations: usize,
        reporter: &Reporter,
    ) -> Self {
        let reciprocals = vec![1.0; rows.next_multiple_of(FLOAT_LANES)];
        Self {
            triangles,
            reciprocals,
            is_transposed: false,
            most_iterations,
            reporter: reporter.clone(),
        }
    }

    /// `depth` is how many steps it takes to cross the block.
    pub(super) fn new(
        block: &LocalBlock,
        chances: &Chances,
        depth: usize,
        most_iterations: usize,
        reporter: &Reporter,
    ) -> Self {
        let (n, kept_share) =
            (block.len(), if depth > DEEP && mostly_leads_back(block) { KEPT_SHARE } else { 0.0 });
        let mut triangles = Triangles::with_room(n, chances.of_moves.len(), block.is_transposed);
        // For each row, the sum of its part of D⁻¹U.
        let (mut reciprocals, mut onward) =
            (Vec::with_capacity(n + FLOAT_LANES), Vec::<f64>::with_capacity(n));
        for (row, &[start, end]) in block.pattern.offsets().array_windows().enumerate() {
            let (columns, chances) =
                (&block.pattern.items()[start..end], &chances.of_moves[start..end]);
            let split = columns.partition_point(|&column| (column as usize) < row);
            let returning = || {
                columns[..split]
                    .iter()
                    .zip(chances)
                    .map(|(&to, chance)| chance * onward[to as usize])
                    .sum::<f64>()
            };
            let reciprocal =
                if kept_share > 0.0 { 1.0 / (1.0 - kept_share * returning()) } else { 1.0 };
            for (&column, chance) in columns.iter().zip(chances) {
                triangles.add(row, column as usize, chance * reciprocal);
            }
            onward.push(if kept_share > 0.0 {
                reciprocal * chances[split..].iter().sum::<f64>()
            } else {
                0.0
            });
            reciprocals.push(reciprocal);
        }
        reciprocals.resize(n.next_multiple_of(FLOAT_LANES), 1.0);
        Self {
            triangles,
            reciprocals,
            is_transposed: block.is_transposed,
            most_iterations,
            reporter: reporter.clone(),
        }
    }

    /// The preconditioned matrix times `vector`. The scaled matrix is the sum of its two unit triangles
    /// and D⁻¹ − 2I, which is what lets the two sweeps stand in for a product with it.
    #[inline(always)]
    fn apply(&self, kernel: Kernel, vector: &[f64], product: &mut [f64], scratch: &mut [f64]) {
        scratch.copy_from_slice(vector);
        self.triangles.sweep_up(kernel, scratch);
        for ((product, vector), (swept, reciprocal)) in
            product.iter_mut().zip(vector).zip(scratch.iter().zip(&self.reciprocals))
        {
            *product = vector + (reciprocal - 2.0) * swept;
        }
        self.triangles.sweep_down(kernel, product);
        kernel.add_multiple(product, 1.0, scratch);
    }

    /// Solves the preconditioned system, whose right-hand side is `residual`.
    #[inline(always)]
    fn bicgstab(
        &self,
        kernel: Kernel,
        mut residual: Vec<f64>,
        share: f64,
    ) -> Result<(Vec<f64>, Outcome)> {
        let n = residual.len();
        let [mut x, mut image, mut second_image, mut scratch] =
            std::array::from_fn(|_| vec![0.0; n]);
        // A unit vector as the shadow would soon be orthogonal to the residual.
        let shadow: Vec<_> = (0..n as u32)
            .map(|index| f64::from(index.wrapping_mul(0x9e37_79b9) >> 8) / 1.6e7)
            .collect();
        let mut direction = residual.clone();
        let (mut rho, at_first) =
            (kernel.dot(&shadow, &residual), kernel.dot(&residual, &residual));
        let (goal, mut left, mut products) = (share * share * at_first, at_first, 0);
        for iteration in 0..self.most_iterations {
            self.reporter.report(Phase::Refining, iteration, self.most_iterations)?;
            self.apply(kernel, &direction, &mut image, &mut scratch);
            let alpha = rho / kernel.dot(&shadow, &image);
            if !alpha.is_finite() {
                break;
            }
            kernel.add_multiple(&mut x, alpha, &direction);
            kernel.add_multiple(&mut residual, -alpha, &image);
            (left, products) = (kernel.dot(&residual, &residual), products + 1);
            if left <= goal {
                break;
            }
            self.apply(kernel, &residual, &mut second_image, &mut scratch);
            let omega =
                kernel.dot(&second_image, &residual) / kernel.dot(&second_image, &second_image);
            kernel.add_multiple(&mut x, omega, &residual);
            kernel.add_multiple(&mut residual, -omega, &second_image);
            (left, products) = (kernel.dot(&residual, &residual), products + 1);
            if left <= goal {
                break;
            }
            let next_rho = kernel.dot(&shadow, &residual);
            let beta = next_rho / std::mem::replace(&mut rho, next_rho) * alpha / omega;
            for (direction, (residual, image)) in
                direction.iter_mut().zip(residual.iter().zip(&image))
            {
                *direction = residual + beta * (*direction - omega * image);
            }
        }
        Ok((
            x,
            Outcome { products, left: if left == 0.0 { 0.0 } else { (left / at_first).sqrt() } },
        ))
    }

    /// Replaces a right-hand side by a solution whose residual is a `share` of it, or by the last try at one.
    pub(crate) fn approach(&self, values: &mut [f64], share: f64) -> Result<Outcome> {
        let scale = |x: &mut [f64]| {
            x.iter_mut().zip(&self.reciprocals).for_each(|(entry, reciprocal)| *entry *= reciprocal)
        };
        let mut b = values.to_vec();
        b.resize(self.reciprocals.len(), 0.0);
        if !self.is_transposed {
            scale(&mut b);
        }
        let (mut x, outcome) = Kernel::chosen().run(
            #[inline(always)]
            |kernel| {
                self.triangles.sweep_down(kernel, &mut b);
                let (mut x, outcome) = self.bicgstab(kernel, b, share.max(LEAST_SHARE))?;
                self.triangles.sweep_up(kernel, &mut x);
                Ok::<_, crate::Error>((x, outcome))
            },
        )?;
        if self.is_transposed {
            scale(&mut x);
        }
        values.copy_from_slice(&x[..values.len()]);
        Ok(outcome)
    }
}

/// Whether most moves can be undone, as on a grid. Where they go one way round, keeping the row sums slows the iteration.
fn mostly_leads_back(block: &LocalBlock) -> bool {
    let rows = block.sampled_rows();
    let moves =
        rows.flat_map(|row| block.pattern[row].iter().map(move |&to| (row as u32, to as usize)));
    moves.map(|(from, to)| if block.pattern[to].contains(&from) { 1 } else { -1 }).sum::<isize>()
        > 0
}

impl Guess for Iteration {
    fn solve(&self, values: &mut [f64], share: f64) -> Result<()> {
        self.approach(values, share).map(drop)
    }

    fn is_componentwise(&self) -> bool {
        false
    }
}
