//! Turning cells into text. Long fractions are much of the work of a large answer, so other threads
//! print them while this one writes.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::mpsc::sync_channel;

use crate::Number;
use crate::analysis::table::Cell;
use crate::format::as_cell;
use crate::message::quoting::printable;
use crate::number::printing::Printer;

/// About how many bytes a thread prints at a time, so that they stay in its cache.
pub(super) const BATCH_BYTES: usize = 96 << 10;

/// What a cell takes besides its digits, in the same measure.
const CELL_BYTES: usize = 32;

thread_local! {
    static PRINTER: RefCell<Printer> = RefCell::default();
}

/// This thread's printer, which keeps the tables that it has made.
pub(super) fn with_printer<T>(print: impl FnOnce(&mut Printer) -> T) -> T {
    PRINTER.with_borrow_mut(print)
}

/// Gives `write` what `print` makes of each batch of some items, in order. A short answer starts no thread.
pub(super) fn in_batches<I: Send, B: Send, T>(
    mut items: impl Iterator<Item = I>,
    bytes_of: impl Fn(&I) -> usize,
    print: impl Fn(Vec<I>) -> B + Sync,
    write: impl FnOnce(&mut dyn Iterator<Item = B>) -> T,
) -> T {
    let mut next_batch = || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES
            && let Some(item) = items.next()
        {
            bytes += bytes_of(&item);
            batch.push(item);
        }
        (batch, bytes)
    };
    let (first, bytes) = next_batch();
    let later = std::iter::repeat_with(|| next_batch().0);
    let mut batches = std::iter::once(first).chain(later).take_while(|batch| !batch.is_empty());
    // The only thread of a pool would wait for ever for another to do its printing.
    let is_alone = || rayon::current_thread_index().is_some() && rayon::current_num_threads() == 1;
    if bytes < BATCH_BYTES || is_alone() {
        return write(&mut batches.map(print));
    }
    rayon::in_place_scope_fifo(|scope| {
        let (mut printing, print) = (VecDeque::new(), &print);
        let next_printed = || {
            let room = 4 * rayon::current_num_threads() - printing.len();
            for batch in batches.by_ref().take(room) {
                let (sender, receiver) = sync_channel(1);
                // The receiver is gone only if the output failed.
                scope.spawn_fifo(move |_| _ = sender.send(print(batch)));
                printing.push_back(receiver);
            }
            printing.pop_front()?.recv().ok()
        };
        write(&mut std::iter::from_fn(next_printed))
    })
}

/// Counting a fraction's bits would fetch it from memory, which the printing thread will do.
pub(super) fn estimated_bytes(cell: &Cell) -> usize {
    let words = match cell {
        Cell::Number(Number::Fraction(number)) => {
            number.numer().iter_u64_digits().len() + number.denom().iter_u64_digits().len()
        }
        Cell::Number(Number::Formula(formula)) => formula.words(),
        _ => 0,
    };
    CELL_BYTES + 20 * words
}

/// Loads a batch's fractions into the cache. Here the waits for memory overlap, and one fraction at a time
/// they would add up.
pub(super) fn prefetch<'a>(cells: impl Iterator<Item = &'a Cell>) {
    let mut sum = 0;
    for cell in cells.take(BATCH_BYTES / CELL_BYTES) {
        let Cell::Number(Number::Fraction(number)) = cell else { continue };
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

/// A cell in full: a whole fraction, or all the digits of a decimal. It is `None` if it is undefined.
pub(super) fn in_full(cell: &Cell) -> Option<Cow<'static, str>> {
    Some(match cell {
        Cell::Number(Number::Fraction(exact)) => {
            let mut text = String::with_capacity(estimated_bytes(cell) - CELL_BYTES + 2);
            with_printer(|printer| printer.append(exact, &mut text));
            text.into()
        }
        Cell::Number(number) => number.to_string().into(),
        Cell::Count(count) => count.to_string().into(),
        Cell::Infinite => "inf".into(),
        Cell::NegativeInfinite => "-inf".into(),
        Cell::Action(action) => action.as_deref()?.to_string().into(),
        Cell::Undefined => return None,
    })
}

/// The same for people.
pub(super) fn in_words(cell: &Cell) -> String {
    match cell {
        Cell::Action(action) => {
            action.as_deref().map_or("none".into(), |name| printable(name).into())
        }
        _ => in_full(cell).map_or("undefined".into(), Cow::into_owned),
    }
}

/// The same for a spreadsheet, which must not run a formula or an action's name.
pub(super) fn in_a_cell(cell: &Cell) -> Cow<'static, str> {
    match (cell, in_full(cell)) {
        (Cell::Number(Number::Formula(_)) | Cell::Action(_), Some(text)) => {
            as_cell(&text).into_owned().into()
        }
        (_, text) => text.unwrap_or_default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_threads_print_a_long_answer_and_its_order_is_kept() {
        let print = |batch: Vec<usize>| (batch, rayon::current_thread_index().is_some());
        for (count, is_threaded) in [(9, false), (3999, true)] {
            let batches: Vec<_> = in_batches(0..count, |_| 400, print, |all| all.collect());
            assert!(batches.iter().all(|(_, was_threaded)| *was_threaded == is_threaded));
            assert!(batches.into_iter().flat_map(|(batch, _)| batch).eq(0..count));
        }
    }
}
