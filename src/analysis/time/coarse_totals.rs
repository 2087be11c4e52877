//! A few digits of the quantiles of a reward whose amounts have many, so that its possible totals are too many to list.
//!
//! Each price is rounded to a whole count of some coarse unit. If every price is between `low` and `high` times its count,
//! then so is every run's total, and so is every quantile. The unit gets finer until both ends round alike.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::first_passage::FirstPassage;
use super::prices::Prices;
use crate::monitor::{Phase, Reporter};
use crate::number::kernels::Kernel;
use crate::number::plain::PlainFloat;
use crate::{Decimal, Result};

/// The least price has about so many units at the first try, and this many times more at each later one.
const FIRST_COUNT: usize = 64;
const REFINEMENT: usize = 3;

/// Of so many units that are about as fine, some suit all the prices much better than others.
const UNITS_TRIED: usize = 4096;

/// The most totals that are worked out side by side.
const BLOCK: usize = 256;

/// In products of floats: about a second, after which a tie keeps one more digit, and about a minute.
const PATIENCE: usize = 4_000_000_000;
const MAX_WORK: usize = 60 * PATIENCE;

/// The most chances that are remembered, which take a gigabyte.
const MAX_CHANCES: usize = 125_000_000;

/// The moves with their prices in some unit.
struct CoarseMoves {
    /// Each place after those that it leads to for nothing, with its moves.
    rows: Vec<(usize, Vec<CoarseMove>)>,
    /// The least and the most that one unit stands for.
    worth: [RBig; 2],
}

struct CoarseMove {
    to: usize,
    units: usize,
    chance: f64,
}

/// A subject's quantile at each of some ascending levels, which are all passed. It is `None` if a coarser unit does not help.
pub(super) fn quantiles(
    passage: &FirstPassage,
    prices: &Prices,
    subject: usize,
    levels: &[&RBig],
    digits: usize,
) -> Result<Option<Vec<Decimal>>> {
    let start = |(state, share): &(u32, RBig)| {
        Some((passage.moving_place(*state as usize)? as usize, share.to_f64().value()))
    };
    let Some(start) =
        passage.origins.distribution(subject).iter().map(start).collect::<Option<Vec<_>>>()
    else {
        return Ok(None);
    };
    let (mut found, mut count, mut work) = (vec![None; levels.len()], FIRST_COUNT, 0);
    while let Some(last) = found.iter().rposition(Option::is_none) {
        let Some(moves) = CoarseMoves::new(prices, count) else { return Ok(None) };
        let Some(bounds) =
            moves.bounds(&start, passage.sink() as usize, &levels[..=last], &mut work)?
        else {
            return Ok(None);
        };
        for (found, ends) in found.iter_mut().zip(bounds) {
            let rounded = |digits| {
                let [low, high] = [0, 1].map(|end| {
                    Decimal::of_ratio(&(&moves.worth[end] * RBig::from(ends[end])), digits)
                });
                (low == high).then_some(low)
            };
            let tie = || {
                rounded(digits + 1)
                    .filter(|finer| finer.ends_in_five() && work > PATIENCE / REFINEMENT)
            };
            *found = found.take().or_else(|| rounded(digits)).or_else(tie);
        }
        count *= REFINEMENT;
    }
    Ok(found.into_iter().collect())
}

impl CoarseMoves {
    /// The least price gets from `count` to twice as many units. `None` if that is no coarser than the prices are, or if some
    /// free moves make a cycle.
    fn new(
        Prices { scale, free, free_components, priced, .. }: &Prices,
        count: usize,
    ) -> Option<Self> {
        let positive = Vec::from_iter(priced.keys().filter(|price| !price.is_zero()));
        if **positive.first()? < UBig::from(8 * count) || free_components.members.len() < free.len()
        {
            return None;
        }
        let multiple = |price: &UBig| {
            RBig::from_parts(price.clone().into(), positive[0].clone()).to_f64().value()
        };
        let multiples = Vec::from_iter(positive.iter().map(|price| multiple(price)));
        let spread = |count: &usize| {
            let errors =
                multiples.iter().map(|own| own * *count as f64).map(|units| units / units.round());
            (errors.clone().fold(1.0, f64::max) - errors.fold(1.0, f64::min)).to_bits()
        };
        let count = (count..count + count.min(UNITS_TRIED)).min_by_key(spread)?;
        let units = |price: &UBig| (multiple(price) * count as f64).round() as usize;
        if units(positive.last()?).saturating_add(2 * BLOCK).saturating_mul(free.len() + 1)
            > MAX_CHANCES
        {
            return None;
        }
        let chance =
            |from: usize, weight: &UBig| Some(f64::of_ratio(weight, &free.leaving(from))?.0);
        let mut rows = Vec::from_iter((0..free.len()).map(|_| Vec::new()));
        for (from, row) in rows.iter_mut().enumerate() {
            for (to, weight) in free.row(from).filter(|&(to, _)| to != from) {
                row.push(CoarseMove { to, units: 0, chance: chance(from, &weight)? });
            }
        }
        for (price, moves) in priced {
            for own in moves {
                let chance = chance(own.from as usize, &own.weight)?;
                rows[own.from as usize].push(CoarseMove {
                    to: own.to as usize,
                    units: units(price),
                    chance,
                });
            }
        }
        let order = free_components.members.items().iter().map(|&place| place as usize);
        let worths = positive
            .iter()
            .map(|&price| RBig::from_parts(price.clone().into(), scale * units(price)));
        let worth = [worths.clone().min()?, worths.max()?];
        Some(Self {
            rows: order.map(|place| (place, std::mem::take(&mut rows[place]))).collect(),
            worth,
        })
    }

    /// For each level, two totals in units that its quantile is from and to. `None` if the `work` passes its limit.
    fn bounds(
        &self,
        start: &[(usize, f64)],
        sink: usize,
        levels: &[&RBig],
        work: &mut usize,
    ) -> Result<Option<Vec<[usize; 2]>>> {
        let moves = || self.rows.iter().flat_map(|(_, moves)| moves);
        let least = moves().map(|own| own.units).filter(|&units| units > 0).min().unwrap_or(1);
        let block = least.min(BLOCK);
        // For each place, its chances of arriving with just each of the latest totals, in a ring. The first block comes again at its end.
        let length =
            (moves().map(|own| own.units).max().unwrap_or(0) + block).next_multiple_of(block);
        let (mut rings, mut sums) =
            (vec![vec![0.0; length + block]; sink.max(self.rows.len()) + 1], vec![0.0; block]);
        let (levels, move_count) =
            (Vec::from_iter(levels.iter().map(|level| level.to_f64().value())), moves().count());
        let (mut ends, mut within, reporter) = ([Vec::new(), Vec::new()], 0.0, Reporter::current());
        for first in (0..).step_by(block) {
            let at = first % length;
            [0, length].into_iter().for_each(|copy| rings[sink][copy] = f64::from(first < length));
            Kernel::chosen().run(
                #[inline(always)]
                |_| {
                    for (place, moves) in &self.rows {
                        sums.fill(0.0);
                        for CoarseMove { to, units, chance } in moves {
                            let earlier = &rings[*to][(at + length - units) % length..];
                            sums.iter_mut()
                                .zip(earlier)
                                .for_each(|(sum, own)| *sum += chance * own);
                        }
                        for copy in [at].into_iter().chain((at == 0).then_some(length)) {
                            rings[*place][copy..][..block].copy_from_slice(&sums);
                        }
                    }
                },
            );
            // A run pays for a move at most once in each block, and passes each place at most once in between. A sum of totals
            // takes a rounding for each. The last term is far more than underflow can take.
            let roundings = (first / block + 2) as f64 * (6 * move_count) as f64
                + (first + block + start.len() + 8) as f64;
            let margin = 2.0 * roundings * f64::ROUNDING;
            for total in 0..block {
                within += start
                    .iter()
                    .map(|&(place, share)| share * rings[place][at + total])
                    .sum::<f64>();
                for (end, known) in
                    ends.iter_mut().zip([within * (1.0 + margin) + 1e-280, within * (1.0 - margin)])
                {
                    while levels.get(end.len()).is_some_and(|&level| known > level) {
                        end.push(first + total);
                    }
                }
            }
            *work += block * (move_count + 30);
            reporter.report(Phase::Stepping, ends[1].len(), levels.len())?;
            if ends[1].len() == levels.len() || *work > MAX_WORK {
                break;
            }
        }
        let [lows, highs] = ends;
        Ok((highs.len() == levels.len())
            .then(|| lows.into_iter().zip(highs).map(<[_; 2]>::from).collect()))
    }
}
