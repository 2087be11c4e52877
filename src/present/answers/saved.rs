//! An answer as bytes that hold no chain, so that one process can give it to another.

use std::sync::Arc;

use dashu_int::UBig;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Num;
use serde::{Deserialize, Serialize};

use super::answer::{Answer, Finer, Key, Source};
use crate::analysis::table::{Cell, Field, Gaps, Place, Subjects, Table};
use crate::{Decimal, Error, Number, Remedy, Result, StateId};

#[derive(Serialize, Deserialize)]
struct Saved {
    version: String,
    names: Vec<(usize, String)>,
    facts: Vec<(String, String)>,
    table: SavedTable,
    finer: Option<SavedTable>,
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    about: Subjects,
    fields: Vec<Field>,
    subjects: Vec<Option<usize>>,
    places: Vec<(u32, Place)>,
    cells: Vec<SavedCell>,
    zero: SavedCell,
    digits: Option<usize>,
}

/// Long numbers are in base 16, which takes no divisions.
#[derive(Serialize, Deserialize)]
enum SavedCell {
    Fraction(String, String),
    Decimal(bool, String, i64),
    Formula(String),
    /// Its bits, since JSON has no infinity.
    Float(u64),
    Count(u64),
    Infinite,
    NegativeInfinite,
    Undefined,
    Action(Option<Box<str>>),
}

impl Answer {
    /// The states that the answer speaks of, ascending.
    pub fn states(&self) -> Vec<StateId> {
        let table = self.table();
        let listed =
            table.fields.iter().flat_map(|field| &field.axes).flat_map(|axis| axis.states());
        let mut states: Vec<_> = listed.map(|&state| state as usize).collect();
        self.records.clone().for_each(|record| states.extend(table.states_in(record)));
        states.sort_unstable();
        states.dedup();
        states.into_iter().map(StateId::new).collect()
    }

    /// The answer without its chain. Only this version of absorb can read it.
    ///
    /// # Errors
    /// Those of [`Grid::floats`](super::Grid::floats).
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let named = |state: StateId| (state.position(), self.name(Key::State(state)).into());
        let saved = Saved {
            version: env!("CARGO_PKG_VERSION").into(),
            names: self.states().into_iter().map(named).collect(),
            facts: self.fact_members(),
            table: self.saved(self.table()),
            finer: self.finer_table()?.map(|table| self.saved(table)),
        };
        Ok(serde_json::to_vec(&saved).expect("the keys are text or numbers"))
    }

    /// The answer that [`Self::to_bytes`] gave these bytes for.
    ///
    /// # Errors
    /// If they are from another version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let saved = serde_json::from_slice(bytes)
            .ok()
            .filter(|saved: &Saved| saved.version == env!("CARGO_PKG_VERSION"));
        let restored = |Saved { names, facts, table, finer, .. }| {
            let finer = match finer {
                Some(finer) => Some(Arc::new(finer.restored()?)),
                None => None,
            };
            let finer = finer.map(|table| Box::new(move || Ok(table.clone())) as Finer);
            Some(Self::new(table.restored()?.into(), Source::Detached { names, facts }, finer))
        };
        saved.and_then(restored).ok_or_else(|| {
            Error::unsuitable(
                "this answer was not saved by this version of absorb",
                Remedy::edit("ask its question again"),
            )
        })
    }

    fn saved(&self, table: &Table) -> SavedTable {
        let figures = (0..).zip(self.records.clone()).flat_map(|(number, record)| {
            table.figures(record).map(move |(place, cell)| ((number, place), SavedCell::of(cell)))
        });
        let (places, cells) = figures.unzip();
        let subjects = self.records.clone().map(|record| table.subject(record)).collect();
        let (fields, zero) = (table.fields.clone(), SavedCell::of(table.gap(Gaps::Zero)));
        SavedTable {
            about: table.about,
            fields,
            subjects,
            places,
            cells,
            zero,
            digits: table.digits,
        }
    }
}

impl SavedTable {
    fn restored(self) -> Option<Table> {
        let cells = self.cells.into_iter().map(SavedCell::restored).collect::<Option<_>>()?;
        let Cell::Number(zero) = self.zero.restored()? else { return None };
        let mut table = Table::new(
            self.about,
            self.fields,
            self.subjects.into_iter(),
            &self.places,
            cells,
            zero,
        );
        table.digits = self.digits;
        Some(table)
    }
}

impl SavedCell {
    fn of(cell: &Cell) -> Self {
        match cell {
            Cell::Number(Number::Fraction(x)) => {
                Self::Fraction(x.numer().to_str_radix(16), x.denom().to_str_radix(16))
            }
            Cell::Number(Number::Decimal(rounded)) => {
                let (is_negative, significand, exponent) = rounded.parts();
                Self::Decimal(is_negative, format!("{significand:x}"), exponent)
            }
            Cell::Number(Number::Formula(formula)) => Self::Formula(formula.to_string()),
            Cell::Number(Number::Float(float)) => Self::Float(float.to_bits()),
            Cell::Count(count) => Self::Count(*count),
            Cell::Infinite => Self::Infinite,
            Cell::NegativeInfinite => Self::NegativeInfinite,
            Cell::Undefined => Self::Undefined,
            Cell::Action(action) => Self::Action(action.clone()),
        }
    }

    fn restored(self) -> Option<Cell> {
        let integer = |digits: &str| BigInt::from_str_radix(digits, 16).ok();
        Some(Cell::Number(match self {
            Self::Fraction(top, bottom) => {
                Number::Fraction(BigRational::new_raw(integer(&top)?, integer(&bottom)?))
            }
            Self::Decimal(is_negative, digits, exponent) => Number::Decimal(Decimal::new(
                is_negative,
                UBig::from_str_radix(&digits, 16).ok()?,
                exponent,
            )),
            Self::Formula(text) => Number::Formula(text.parse().ok()?),
            Self::Float(bits) => Number::Float(f64::from_bits(bits)),
            Self::Count(count) => return Some(Cell::Count(count)),
            Self::Infinite => return Some(Cell::Infinite),
            Self::NegativeInfinite => return Some(Cell::NegativeInfinite),
            Self::Action(action) => return Some(Cell::Action(action)),
            Self::Undefined => return Some(Cell::Undefined),
        }))
    }
}
