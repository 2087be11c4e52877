//! Turning guesses into a proved solution.
//!
//! (I − M)⁻¹ has no negative entry. So if a vector v has (I − M)·v ≥ w > 0, and a solution's residual
//! is at most ρ·w in every row, then the solution is off by at most ρ·v in every row. The *certificate*
//! v is itself only a guess, but that its image is at least w is checked. Each round guesses a
//! correction from an exact residual, which makes ρ smaller. The rounds end when one no longer does.

use dashu_int::Sign;
use dashu_int::ops::UnsignedAbs;

use super::chances::{Chances, Image, UNDERFLOW};
use super::enclosure::{Enclosure, add_errors, in_units};
use super::goal::Goal;
use super::guess::Guess;
use super::local::LocalBlock;
use super::residual::Residual;
use crate::monitor::{Phase, Reporter};
use crate::number::extended::ExtendedFloat;
use crate::number::float::Float;
use crate::solve::block::{Outputs, Terms};
use crate::{Result, parallel};

/// A round that gains fewer bits than this has stalled.
const LEAST_GAIN: f64 = 3.0;

/// An iteration judges its residual after preconditioning, so its first certificate may need corrections.
const CERTIFICATE_ROUNDS: usize = 4;

/// A row that floats lose still needs a certificate, although its own digits cannot be proved by it.
const LEAST_SHAPE: f64 = 1e30 * UNDERFLOW;

/// Covers the few roundings of a bound on its way from ρ to an output's error.
const SLACK: f64 = 1.001;

/// A block, and a way to guess its solutions.
pub(super) struct Refinement<'a> {
    pub(super) block: &'a LocalBlock,
    pub(super) chances: &'a Chances,
    pub(super) guess: &'a dyn Guess,
    pub(super) goal: Goal,
    pub(super) reporter: &'a Reporter,
}

/// Proved outputs. Where refinement stalled short of the goal, an error may be infinite.
pub(super) struct Refined<F> {
    pub(super) outputs: Vec<Enclosure<F>>,
    pub(super) meets_goal: bool,
}

struct Certificate {
    v: Vec<f64>,
    /// The sum of v.
    size: f64,
    /// The positive vector w.
    least_image: Vec<f64>,
}

/// A proof that each row of a solution is off by at most `rho`·v, in the terms of [`Chances`].
struct Bound<'a> {
    certificate: &'a Certificate,
    rho: ExtendedFloat,
}

impl Refinement<'_> {
    /// The outputs for a right-hand side that is not negative, or `None` if nothing could be proved.
    pub(super) fn solve<F: Float>(&self, b: &[F], outputs: &Outputs) -> Result<Option<Refined<F>>> {
        let (mut x, mut size) = (vec![F::default(); b.len()], ExtendedFloat::ZERO);
        let mut certificate = None;
        // A guess that is right in every row needs a certificate that follows the solution's size.
        let mut shape = (!self.guess.is_componentwise()).then(|| vec![1.0; b.len()]);
        // A run adds up the residuals of all its moves. With few ways out, it has about as many as there are rows.
        let has_exits = self.block.sampled_rows().any(|row| self.block.exits.word(row) != Some(0));
        let lost_bits = if has_exits { 6.0 } else { (b.len() as f64).log2().max(6.0) };
        let (mut missing_bits, mut last_rho) = (self.goal.bits as f64 + lost_bits, f64::INFINITY);
        loop {
            self.reporter.report(
                Phase::Refining,
                self.goal.bits.saturating_sub(missing_bits as usize),
                self.goal.bits,
            )?;
            let (correction, new_certificate) = parallel::join(
                20 * self.chances.of_moves.len() * usize::from(shape.is_some()),
                || {
                    self.correction(
                        b,
                        (!size.is_zero()).then_some(&x),
                        0.5_f64.powf(missing_bits + 4.0),
                    )
                },
                || shape.take().map(|shape| self.certify(shape)).transpose(),
            );
            let (residual, correction) = correction?;
            match new_certificate? {
                Some(None) => return Ok(None),
                Some(found) => certificate = found,
                None => {}
            }
            let Some(image) = self.chances.image(self.block, &correction) else { return Ok(None) };
            self.add_correction(&mut x, &correction, residual.exponent);
            size = size.max(ExtendedFloat::new(sum_of_sizes(&correction), residual.exponent));
            let Some(certificate) = &certificate else {
                shape = Some(correction.into_iter().map(|entry| entry.max(LEAST_SHAPE)).collect());
                continue;
            };

            let bound = certificate.bound(&residual, &image);
            let has_stalled =
                bound.rho.log2() > std::mem::replace(&mut last_rho, bound.rho.log2()) - LEAST_GAIN;
            // The outputs are not worth working out while the solution as a whole is too rough.
            missing_bits =
                self.goal.bits as f64 - (size.log2() - bound.rho.log2() - certificate.size.log2());
            if missing_bits <= 0.0 || has_stalled {
                let (outputs, bits) = self.outputs(&x, &bound, outputs);
                missing_bits = self.goal.bits as f64 - bits;
                if missing_bits <= 0.0 || has_stalled {
                    return Ok(Some(Refined { outputs, meets_goal: missing_bits <= 0.0 }));
                }
            }
        }
    }

    /// The residual of `x`, and the guess at what it lacks.
    fn correction<F: Float>(
        &self,
        b: &[F],
        x: Option<&Vec<F>>,
        share: f64,
    ) -> Result<(Residual, Vec<f64>)> {
        let residual =
            Residual::new(self.block, self.chances, b, x.map(|x| &x[..]), self.goal.precision);
        let mut correction = residual.values.clone();
        self.guess.solve(&mut correction, share)?;
        Ok((residual, correction))
    }

    /// A certificate whose image is about `shape`, or `None` if the guess at one fails its check.
    fn certify(&self, shape: Vec<f64>) -> Result<Option<Certificate>> {
        // Every row must come out right, which a sum of squares shows only once it is this small.
        let share = 0.5 / (shape.len() as f64).sqrt();
        let (mut v, mut lacking) = (vec![0.0; shape.len()], shape.clone());
        for _ in 0..if self.guess.is_componentwise() { 1 } else { CERTIFICATE_ROUNDS } {
            self.guess.solve(&mut lacking, share)?;
            v.iter_mut().zip(&lacking).for_each(|(entry, correction)| *entry += correction);
            let Some(Image { values, errors }) = self.chances.image(self.block, &v) else { break };
            let least_image: Vec<_> =
                values.iter().zip(errors).map(|(value, error)| value - error).collect();
            if least_image.iter().all(|&least| least > UNDERFLOW) {
                return Ok(Some(Certificate { size: sum_of_sizes(&v), v, least_image }));
            }
            lacking = shape.iter().zip(values).map(|(wanted, value)| wanted - value).collect();
        }
        Ok(None)
    }

    /// An unknown of [`Chances`] as one of the block's own.
    #[inline(always)]
    fn unscaled(&self, row: usize, value: ExtendedFloat) -> ExtendedFloat {
        if self.block.is_transposed { value.times(self.chances.reciprocals[row]) } else { value }
    }

    /// An entry that would be negative becomes 0, which is nearer to the truth. Tiny entries of the
    /// correction are dropped, as its image allows for.
    fn add_correction<F: Float>(&self, x: &mut [F], correction: &[f64], exponent: i64) {
        for (row, (x, &correction)) in
            x.iter_mut().zip(correction).enumerate().filter(|(_, (_, entry))| entry.is_normal())
        {
            let size = F::from_extended(
                self.unscaled(row, ExtendedFloat::new(correction.abs(), exponent)),
                self.goal.precision,
            );
            *x = if correction > 0.0 {
                x.plus(&size)
            } else {
                Some(x.distance(&size))
                    .filter(|(_, order)| order.is_gt())
                    .map(|(rest, _)| rest)
                    .unwrap_or_default()
            };
        }
    }

    /// The outputs, and how many bits of the worst one are proved.
    fn outputs<F: Float>(
        &self,
        x: &[F],
        bound: &Bound,
        wanted: &Outputs,
    ) -> (Vec<Enclosure<F>>, f64) {
        let error_of = |row: usize| {
            self.unscaled(row, ExtendedFloat::new(bound.certificate.v[row], 0).times(bound.rho))
        };
        let mut worst = ExtendedFloat::ZERO;
        // The last correction was rounded as it was added, which takes under 4 units if the error is small.
        let mut enclose = |value: F, error: ExtendedFloat, roundings: usize| {
            let value =
                if value.is_zero() { F::from_extended(error, self.goal.precision) } else { value };
            let share = error.divided_by(value.to_extended());
            worst = worst.max(share);
            Enclosure::of_positive(
                value,
                add_errors(in_units(share, self.goal.precision), (roundings + 4) as f64),
            )
        };
        let mut outputs: Vec<_> = wanted
            .entries
            .iter()
            .map(|&row| enclose(x[row as usize].clone(), error_of(row as usize), 0))
            .collect();
        for terms in &wanted.sums {
            let [gains, losses] =
                signed_sums(terms, x, error_of).map(|(sum, error)| match error.is_zero() {
                    true => Enclosure::default(),
                    false => enclose(sum, error, terms.len() + 2),
                });
            outputs.push(Enclosure {
                positive: gains.positive,
                negative: losses.positive,
                error: gains.error.max(losses.error),
            });
        }
        (outputs, -worst.log2())
    }
}

fn sum_of_sizes(vector: &[f64]) -> f64 {
    vector.iter().map(|entry| entry.abs()).sum::<f64>() + f64::MIN_POSITIVE
}

/// The sum of the terms with positive coefficients and that of the others, each with its error.
fn signed_sums<F: Float>(
    terms: &Terms,
    x: &[F],
    error_of: impl Fn(usize) -> ExtendedFloat,
) -> [(F, ExtendedFloat); 2] {
    let mut sums = [(); 2].map(|()| (F::default(), ExtendedFloat::ZERO));
    for (row, coefficient) in terms {
        let size = coefficient.unsigned_abs();
        let (sum, error) = &mut sums[usize::from(coefficient.sign() == Sign::Negative)];
        *sum = sum.plus(&x[*row as usize].times_natural(&size));
        *error = error.plus(error_of(*row as usize).times(ExtendedFloat::of_natural(&size)));
    }
    sums
}

impl Certificate {
    /// The bound after a correction, whose own residual is what its `image` leaves of the `residual`.
    fn bound(&self, residual: &Residual, image: &Image) -> Bound<'_> {
        let mut rho = f64::MIN_POSITIVE;
        for (row, least) in self.least_image.iter().enumerate() {
            let left = (residual.values[row] - image.values[row]).abs();
            rho = rho.max((left + residual.errors[row] + image.errors[row]) / least);
        }
        Bound { certificate: self, rho: ExtendedFloat::new(SLACK * rho, residual.exponent) }
    }
}
