//! Rows of floats, each of which stands for its shortest decimal. Those are worked out only if a question needs them.

use std::sync::OnceLock;

use dashu_int::UBig;

use crate::notation::shortest::shortest_decimal;
use crate::number::naturals::Naturals;
use crate::number::powers_of_ten::power_of_ten;
use crate::parallel;

/// The work of finding one decimal, in multiplications of words.
const FLOAT_WORK: usize = 50;

/// A float is within one rounding of its decimal, and so is their sum of the decimals' sum. Adding them up, taking the
/// reciprocal and multiplying take one rounding each, and one more covers what the sum's correction leaves.
pub(crate) const CHANCE_ROUNDINGS: usize = 6;

/// A float that is over this keeps all its digits when it is divided by a sum near 1.
pub(crate) const LEAST_WEIGHT: f64 = 1e-290;

#[derive(Debug)]
pub(crate) struct Postponed {
    /// Those of the entries, from [`LEAST_WEIGHT`] to 1.
    pub(super) floats: Vec<f64>,
    exact: OnceLock<Exact>,
}

#[derive(Debug, Default)]
pub(super) struct Exact {
    pub(super) weights: Naturals,
    pub(super) totals: Naturals,
    /// The power of ten that each row was multiplied by.
    pub(super) scales: Naturals,
}

impl Postponed {
    pub(super) fn new(floats: Vec<f64>) -> Self {
        Self { floats, exact: OnceLock::new() }
    }

    /// It does not use the pool, since a thread that waited here could take up a job that waits here too.
    #[cold]
    pub(super) fn exact(&self, offsets: &[usize]) -> &Exact {
        self.exact.get_or_init(|| {
            if parallel::threads_for(FLOAT_WORK * self.floats.len()) == 1 {
                return self.exact_rows(offsets);
            }
            let middle = offsets.len() / 2;
            std::thread::scope(|scope| {
                let later = scope.spawn(|| self.exact_rows(&offsets[middle..]));
                let mut exact = self.exact_rows(&offsets[..=middle]);
                let later = later.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                exact.weights.append(later.weights);
                exact.totals.append(later.totals);
                exact.scales.append(later.scales);
                exact
            })
        })
    }

    fn exact_rows(&self, offsets: &[usize]) -> Exact {
        let (mut exact, mut decimals) = (Exact::default(), Vec::new());
        exact.weights.reserve(self.floats.len() - offsets[0]);
        for &[start, end] in offsets.array_windows() {
            decimals.extend(self.floats[start..end].iter().map(|&float| shortest_decimal(float)));
            let most = decimals.iter().map(|&(_, places)| places).max().unwrap_or(0);
            for (digits, places) in decimals.drain(..) {
                exact.weights.push(power_of_ten((most - places) as usize) * UBig::from(digits));
            }
            exact.totals.push(exact.weights.sum(start - offsets[0]..end - offsets[0]));
            exact.scales.push(power_of_ten(most as usize));
        }
        exact
    }
}

/// The sum of some floats that are not negative, with the roundings of its terms added back as Neumaier does.
pub(crate) fn corrected_sum(floats: &[f64]) -> f64 {
    let (mut sum, mut lost) = (0.0_f64, 0.0);
    for &float in floats {
        let (next, larger, smaller) = (sum + float, sum.max(float), sum.min(float));
        (sum, lost) = (next, lost + (smaller - (next - larger)));
    }
    sum + lost
}
