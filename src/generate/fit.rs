//! Counting the moves in example sequences.

use std::num::NonZeroUsize;

use dashu_int::UBig;
use dashu_ratio::RBig;
use foldhash::HashMap;
use indexmap::IndexSet;

use crate::chain::model::Model;
use crate::chain::names::{NameTable, Names};
use crate::{Builder, Chain, Error, Remedy, Result, StateId};

const MAX_COMPLETED_MOVES: usize = 25_000_000;

/// Fits a chain to sequences of symbols, by counting.
///
/// A state is the last `order` symbols, or all of them so far near a sequence's start. Only those
/// that occur are stored. One that is never left is absorbing. Above order 1, each symbol is a label
/// of the states that end in it.
///
/// ```
/// let mut fitter = absorb::generate::Fitter::new(2.try_into().unwrap());
/// fitter.add("a a b a a b".split(' '));
/// let chain = fitter.finish()?;
/// let sampler = chain.sampler().length(5).from_start()?;
/// let mut generator = absorb::generate::Mulberry32::new(1);
/// let run: String = sampler.run(&mut generator).map(|state| chain.symbol(state)).collect();
/// assert_eq!(run, "aabaa");
/// # Ok::<(), absorb::Error>(())
/// ```
///
/// # Errors
/// [`Self::finish`] fails if no symbol was added.
///
/// # Cost
/// For a fixed order, the time is about proportional to the number of symbols. The fitter keeps a
/// count for each distinct move, and does not keep the sequences.
#[derive(Clone, Debug)]
pub struct Fitter {
    order: usize,
    symbols: NameTable,
    contexts: IndexSet<Box<[u32]>, foldhash::fast::RandomState>,
    /// From a context, or from `None` at a start, and a symbol, to the next context and a count.
    moves: HashMap<(Option<u32>, u32), (u32, u128)>,
}

impl Fitter {
    /// A fitter whose states remember `order` symbols.
    pub fn new(order: NonZeroUsize) -> Self {
        let (symbols, contexts, moves) = Default::default();
        Self { order: order.get(), symbols, contexts, moves }
    }

    /// Counts one sequence's start and moves.
    pub fn add(&mut self, sequence: impl IntoIterator<Item = impl AsRef<str>>) {
        self.add_with_gaps(sequence.into_iter().map(Some), 1);
    }

    /// Counts a sequence that was seen so many times, and that has `None` where a symbol is missing.
    /// No move crosses such a gap. The sequence starts at its first symbol, and not again after a gap.
    pub fn add_with_gaps(
        &mut self,
        sequence: impl IntoIterator<Item = Option<impl AsRef<str>>>,
        times: u64,
    ) {
        self.add_part(sequence, times, true);
    }

    /// [`Self::add_with_gaps`], for a part of a sequence that may not be its start.
    pub(crate) fn add_part(
        &mut self,
        sequence: impl IntoIterator<Item = Option<impl AsRef<str>>>,
        times: u64,
        is_the_start: bool,
    ) {
        let mut sequence = sequence.into_iter().take_while(|_| times > 0).peekable();
        let (mut state, mut has_started) = (None, !is_the_start);
        while let Some(symbol) = sequence.next() {
            let resumes = has_started && state.is_none();
            // A symbol between two gaps has no move, and would only be a state that is never left.
            let is_cut_off = resumes && sequence.peek().is_none_or(Option::is_none);
            state = symbol.filter(|_| !is_cut_off).map(|symbol| {
                has_started = true;
                let symbol = self.symbols.intern(symbol.as_ref()) as u32;
                self.count(state, symbol, if resumes { 0 } else { times })
            });
        }
    }

    pub(crate) fn symbols(&self) -> &NameTable {
        &self.symbols
    }

    /// Adds to the count of a symbol after a context, and gives the context that it leads to.
    fn count(&mut self, state: Option<u32>, symbol: u32, times: u64) -> u32 {
        let (next, count) = self.moves.entry((state, symbol)).or_insert_with(|| {
            let before = state.map_or(&[][..], |state| &self.contexts[state as usize]);
            let context =
                [&before[(before.len() + 1).saturating_sub(self.order)..], &[symbol]].concat();
            (self.contexts.insert_full(context.into()).0 as u32, 0)
        });
        *count += u128::from(times);
        *next
    }

    /// Lets every symbol follow every context that does not end in a `closing` symbol.
    pub(crate) fn complete(&mut self, closing: &[&str]) -> Result<()> {
        let mut context = 0;
        while let Some(symbols) = self.contexts.get_index(context) {
            if self.contexts.len().saturating_mul(self.symbols.len()) > MAX_COMPLETED_MOVES {
                let estimate =
                    format!("with a prior the chain would have over {MAX_COMPLETED_MOVES} moves");
                return Err(Error::too_large(
                    estimate,
                    [Remedy::edit("choose a lower order, or merge some symbols")],
                ));
            } else if symbols
                .last()
                .is_some_and(|&last| !closing.contains(&self.symbols.get(last as usize)))
            {
                (0..self.symbols.len() as u32)
                    .for_each(|symbol| _ = self.count(Some(context as u32), symbol, 0));
            }
            context += 1;
        }
        Ok(())
    }

    /// The chain of the counts, with the observed starts. It is an error if there was no symbol.
    pub fn finish(self) -> Result<Chain> {
        self.finish_with(&RBig::ZERO)
    }

    /// With a `prior` added to the count of each move.
    pub(crate) fn finish_with(self, prior: &RBig) -> Result<Chain> {
        let is_letters = self.symbols.iter().all(|symbol| symbol.chars().count() == 1);
        let separator = if is_letters { "" } else { " " };
        let symbol = |&symbol: &u32| self.symbols.get(symbol as usize);
        let mut names = NameTable::default();
        for (state, context) in self.contexts.iter().enumerate() {
            let mut name = context.iter().map(symbol).collect::<Vec<_>>().join(separator);
            // Symbols with spaces in them can spell two contexts alike.
            while names.intern(&name) != state {
                name.push('′');
            }
        }
        let moves =
            self.moves.iter().filter_map(|(&(from, _), &(to, count))| Some((from?, to, count)));
        let starts = self
            .moves
            .iter()
            .filter(|((from, _), _)| from.is_none())
            .map(|(_, &(to, count))| (StateId::new(to as usize), count));
        let mut model = of_counts(moves, prior, Names::Listed(names))?;
        let last_symbols = self.contexts.iter().flat_map(|context| context.last().map(symbol));
        if self.order > 1 {
            model.set_symbols(last_symbols.map(String::from).collect());
        }
        Chain::from_model(model).with_start(starts)
    }
}

/// The model of some moves, with a `prior` added to each one's count. If that is not whole, the weights are probabilities.
pub(crate) fn of_counts(
    moves: impl Iterator<Item = (u32, u32, u128)>,
    prior: &RBig,
    mut names: Names,
) -> Result<Model> {
    let mut builder = Builder::new();
    moves.for_each(|(from, to, count)| {
        _ = builder.edges.push(from as usize, to as usize, prior + UBig::from(count))
    });
    builder
        .assemble(&mut names, |_, _, _| true)
        .map_err(|fault| fault.into_error(|state| state.to_string()))
}
