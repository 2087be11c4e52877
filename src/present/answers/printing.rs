//! Turning cells into text. Long fractions are much of the work of a large answer, so other threads
//! print them while this one writes.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, sync_channel};

use rayon::ScopeFifo;
use rayon::prelude::*;

use super::record::{Cell, Record};
use crate::number::numeric::NumberRef;
use crate::number::printing::Printer;

/// About how many bytes a thread prints at a time, so that they stay in its cache.
const BATCH_BYTES: usize = 96 << 10;

/// What a cell takes besides its digits, in the same measure.
const CELL_BYTES: usize = 32;

thread_local! {
    static PRINTER: RefCell<Printer> = RefCell::default();
}

/// Makes one cell ready to be written.
pub(super) type Print<P> = fn(Cell, &mut Printer) -> P;

/// Gives `write` the records with their cells printed, in order.
pub(super) fn with_printed<'a, P: Send, T>(
    records: impl Iterator<Item = Record<'a>>,
    print: Print<P>,
    write: impl FnOnce(&mut dyn Iterator<Item = Record<'a, P>>) -> T,
) -> T {
    let print_batch =
        |batch: Vec<_>| Vec::from_iter(batch.into_iter().map(|record| print_record(record, print)));
    with_batches(records, print_batch, |batches| write(&mut batches.flatten()))
}

/// Gives `write` what `print` makes of each batch of records, in order. A short answer starts no thread.
pub(super) fn with_batches<'a, B: Send, T>(
    mut records: impl Iterator<Item = Record<'a>>,
    print: impl Fn(Vec<Record<'a>>) -> B + Sync,
    write: impl FnOnce(&mut dyn Iterator<Item = B>) -> T,
) -> T {
    let (first, bytes) = next_batch(&mut records);
    let later = std::iter::repeat_with(|| next_batch(&mut records).0);
    let mut batches = std::iter::once(first).chain(later).take_while(|batch| !batch.is_empty());
    // The only thread of a pool would wait for ever for another to do its printing.
    let is_alone = || rayon::current_thread_index().is_some() && rayon::current_num_threads() == 1;
    if bytes < BATCH_BYTES || is_alone() {
        return write(&mut batches.map(print));
    }
    rayon::in_place_scope_fifo(|scope| {
        let mut printing = VecDeque::new();
        let next_printed = || {
            let room = 4 * rayon::current_num_threads() - printing.len();
            printing.extend(batches.by_ref().take(room).map(|batch| spawn(scope, batch, &print)));
            printing.pop_front()?.recv().ok()
        };
        write(&mut std::iter::from_fn(next_printed))
    })
}

fn next_batch<'a>(records: &mut impl Iterator<Item = Record<'a>>) -> (Vec<Record<'a>>, usize) {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    while bytes < BATCH_BYTES
        && let Some(record) = records.next()
    {
        bytes += CELL_BYTES + record.cells.iter().map(estimated_bytes).sum::<usize>();
        batch.push(record);
    }
    (batch, bytes)
}

/// Counting a fraction's bits would fetch it from memory, which the printing thread will do.
pub(super) fn estimated_bytes(cell: &Cell) -> usize {
    let words = match cell {
        Cell::Number(NumberRef::Fraction(number)) => {
            number.numer().iter_u64_digits().len() + number.denom().iter_u64_digits().len()
        }
        Cell::Number(NumberRef::Formula(formula)) => formula.words(),
        _ => 0,
    };
    CELL_BYTES + 20 * words
}

fn spawn<'scope, 'a: 'scope, B: Send + 'scope>(
    scope: &ScopeFifo<'scope>,
    batch: Vec<Record<'a>>,
    print: &'scope (impl Fn(Vec<Record<'a>>) -> B + Sync),
) -> Receiver<B> {
    let (sender, receiver) = sync_channel(1);
    scope.spawn_fifo(move |_| {
        prefetch(&batch);
        // The receiver is gone only if the output failed.
        _ = sender.send(print(batch));
    });
    receiver
}

/// Loads a batch's fractions into the cache. Here the waits for memory overlap, and one fraction at a time
/// they would add up.
fn prefetch(batch: &[Record]) {
    let mut sum = 0;
    for cell in batch.iter().flat_map(|record| &record.cells).take(BATCH_BYTES / CELL_BYTES) {
        let Cell::Number(NumberRef::Fraction(number)) = cell else { continue };
        for part in [number.numer(), number.denom()] {
            sum ^= part
                .iter_u64_digits()
                .step_by(8)
                .take(16)
                .fold(part.bits(), |sum, word| sum ^ word);
        }
    }
    std::hint::black_box(sum);
}

/// A record of several batches' size is itself shared between threads.
pub(super) fn print_record<'a, P: Send>(record: Record<'a>, print: Print<P>) -> Record<'a, P> {
    let print = |cell: &Cell| PRINTER.with_borrow_mut(|printer| print(*cell, printer));
    let is_long = record.cells.iter().map(estimated_bytes).sum::<usize>() > 4 * BATCH_BYTES;
    let cells = if is_long {
        record.cells.par_iter().map(print).collect()
    } else {
        record.cells.iter().map(print).collect()
    };
    record.with_cells(cells)
}

/// A number in full: a fraction, or all the digits of a decimal.
pub(super) fn in_full(number: NumberRef, printer: &mut Printer) -> String {
    match number {
        NumberRef::Decimal(rounded) => rounded.to_string(),
        NumberRef::Formula(formula) => formula.to_string(),
        NumberRef::Fraction(exact) => {
            let mut text =
                String::with_capacity(estimated_bytes(&Cell::Number(number)) - CELL_BYTES + 2);
            printer.append(exact, &mut text);
            text
        }
    }
}

#[cfg(test)]
mod tests {
    use num_rational::BigRational;

    use super::*;

    #[test]
    fn other_threads_print_a_long_answer_and_its_order_is_kept() {
        let numbers: Vec<_> =
            (1..4000).map(|n| BigRational::from_integer(crate::BigInt::from(n) << 400)).collect();
        let print: Print<(String, bool)> = |cell, printer| {
            let Cell::Number(number) = cell else { unreachable!() };
            (in_full(number, printer), rayon::current_thread_index().is_some())
        };
        for (count, cells_in_a_record, is_threaded) in
            [(9, 1, false), (3999, 1, true), (3999, 3999, true)]
        {
            let records = numbers[..count].chunks(cells_in_a_record).map(|numbers| {
                let mut record = Record::new("");
                record.map("", "", numbers.iter().map(|number| ("".into(), Cell::of(number))));
                record
            });
            let printed: Vec<_> =
                with_printed(records, print, |all| all.flat_map(|record| record.cells).collect());
            assert!(
                printed
                    .into_iter()
                    .eq(numbers[..count].iter().map(|number| (number.to_string(), is_threaded)))
            );
        }
    }
}
