//! The choice of how to solve one block exactly.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::bareiss;
use super::integer_system::{Request, Solution, minor_bits};
use super::modular::{self, Factorization};
use crate::Result;
use crate::number::products::Products;
use crate::solve::block::{Block, Terms};
use crate::solve::effort::Effort;

/// The largest block that is remembered, how many are, and the most bits in one's solution.
const MEMO_ROWS: usize = 48;
const MEMO_BLOCKS: usize = 512;
const MEMO_BITS: usize = 1 << 20;

/// Solutions for unit vectors, by the block's entries and the request. A model with symmetry has the
/// same small block thousands of times.
#[derive(Default)]
pub(super) struct Memo(HashMap<(Entries, Request), Solution>);

/// A block's entries, each under its place when they are counted row by row.
type Entries = Vec<(usize, UBig)>;

enum Method {
    /// Lifts the right-hand sides themselves.
    Lift,
    /// These three solve for a unit vector at each row where a right-hand side enters, and multiply
    /// the right-hand sides in afterwards.
    BareissOnUnits,
    RecallUnits,
    LiftUnits,
}

/// `factors` are made if a method needs them and they are not there yet.
pub(super) fn solve(
    block: &Block,
    mut request: Request,
    factors: &mut Option<Factorization>,
    memo: &mut Memo,
    effort: &Effort,
) -> Result<Solution> {
    let (sources, minor_bits) = (source_rows(&request), minor_bits(block));
    let method = choose(block.len(), minor_bits, &request, sources.len());
    let mut lift = |request: &Request| {
        let factors = match &mut *factors {
            Some(factors) => factors,
            empty => empty.insert(Factorization::new(block, minor_bits, effort)?),
        };
        modular::solve(block, factors, request, effort)
    };
    if let Method::Lift = method {
        return lift(&request);
    }
    let units = sources.iter().map(|&row| vec![(row, IBig::ONE)]).collect();
    let columns = std::mem::replace(&mut request.columns, units);
    let inverse = match method {
        Method::BareissOnUnits => {
            effort.spend(block.len().pow(3).saturating_mul((minor_bits / 64 + 3).pow(2)))?;
            bareiss::solve(block, &request, minor_bits)
        }
        Method::RecallUnits => memo.recall_or(block, request, lift)?,
        Method::Lift | Method::LiftUnits => lift(&request)?,
    };
    Ok(multiply(inverse, &sources, &columns))
}

fn choose(rows: usize, minor_bits: usize, request: &Request, sources: usize) -> Method {
    if bareiss::is_fastest(rows, minor_bits) {
        return Method::BareissOnUnits;
    }
    if rows <= MEMO_ROWS && sources <= 2 * request.columns.len() {
        return Method::RecallUnits;
    }
    // Lifting costs the length of its answers: a minor, times the right-hand side if there is one.
    let longest =
        |column: &Terms| column.iter().map(|(_, value)| value.bit_len()).max().unwrap_or(0);
    let direct: usize = request.columns.iter().map(|column| minor_bits + longest(column)).sum();
    if direct <= 2 * sources * minor_bits { Method::Lift } else { Method::LiftUnits }
}

/// The rows at which some right-hand side is not zero, ascending.
fn source_rows(request: &Request) -> Vec<u32> {
    let mut rows: Vec<_> = request.columns.iter().flatten().map(|(row, _)| *row).collect();
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// The solutions for `columns`, given those for a unit vector at each of the `sources`.
fn multiply(inverse: Solution, sources: &[u32], columns: &[Terms]) -> Solution {
    let (mut numerators, mut products) = (Vec::with_capacity(columns.len()), Products::default());
    for column in columns {
        let unit = |row| &inverse.numerators[sources.partition_point(|source| source < row)];
        let terms: SmallVec<[_; 8]> =
            column.iter().map(|(row, value)| (unit(row), value)).collect();
        let output = |output: usize| {
            terms.iter().for_each(|(unit, value)| products.add(&unit[output], value));
            products.take()
        };
        numerators.push((0..inverse.numerators[0].len()).map(output).collect());
    }
    Solution { denominator: inverse.denominator, numerators }
}

impl Memo {
    fn recall_or(
        &mut self,
        block: &Block,
        request: Request,
        solve: impl FnOnce(&Request) -> Result<Solution>,
    ) -> Result<Solution> {
        let n = block.len();
        let mut entries: Vec<_> = (0..n).map(|row| (row * n + row, block.diagonal(row))).collect();
        block.for_each_entry(|row, column, entry| {
            entries.push((row * n + column, block.rows.weights().get(entry)));
        });
        let count = request.outputs.len() * request.columns.len();
        let key = (entries, request);
        if let Some(solution) = self.0.get(&key) {
            return Ok(solution.clone());
        }
        let solution = solve(&key.1)?;
        if self.0.len() < MEMO_BLOCKS && solution.denominator.bit_len() * count < MEMO_BITS {
            self.0.insert(key, solution.clone());
        }
        Ok(solution)
    }
}
