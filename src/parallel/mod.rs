//! Threads, for jobs that repay starting them.

mod conveyor;

use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use crate::monitor::Reporter;

pub(crate) use conveyor::{Conveyor, with_conveyor};

/// About 0.3 ms of work, in multiplications of words: twice what it takes to start two threads.
const WORTH_SHARING: usize = 300_000;

pub(crate) fn is_worth_sharing(work: usize) -> bool {
    work >= WORTH_SHARING
}

/// How many threads to give `work` multiplications. A small job does not start the pool.
pub(crate) fn threads_for(work: usize) -> usize {
    if is_worth_sharing(work) { rayon::current_num_threads() } else { 1 }
}

/// Maps `items` in order, stopping at an error.
///
/// The calling thread takes the first item, and goes on working. Rayon's iterators would put it to sleep, and
/// waking one thread after another takes as long as many of these jobs.
pub(crate) fn try_map<T: Send, U: Send, E: Send>(
    items: Vec<T>,
    work: usize,
    job: impl Fn(T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    let threads = if items.len() < 2 { 1 } else { threads_for(work).min(items.len()) };
    if threads == 1 {
        return items.into_iter().map(job).collect();
    }
    let mut results: Vec<_> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.into_iter().zip(&mut results));
    let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
    let take_turns = || {
        for (item, result) in std::iter::from_fn(|| lock().next()) {
            if result.insert(job(item)).is_err() {
                lock().by_ref().for_each(drop);
            }
        }
    };
    on_each_of(threads, &take_turns);
    drop(queue);
    results.into_iter().flatten().collect()
}

/// It is not generic, so that rayon's code is compiled once.
fn on_each_of(threads: usize, job: &(dyn Fn() + Sync)) {
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| job()));
        job();
    });
}

/// [`try_map`] for a job that cannot fail.
pub(crate) fn map<T: Send, U: Send>(
    items: Vec<T>,
    work: usize,
    job: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let Ok(results) = try_map(items, work, |item| Ok::<_, Infallible>(job(item)));
    results
}

/// Runs a job that shares many short rounds of so much `work`. The pool's own threads stay awake between those, where
/// any other would be put to sleep and woken in each.
pub(crate) fn in_pool<T: Send>(work: usize, job: impl FnOnce() -> T + Send) -> T {
    if !is_worth_sharing(work) {
        return job();
    }
    let reporter = Reporter::current();
    rayon::scope(|_| reporter.lend(job))
}

/// Runs two jobs, side by side if their `work` is worth it.
pub(crate) fn join<A: Send, B: Send>(
    work: usize,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    if is_worth_sharing(work) { rayon::join(a, b) } else { (a(), b()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_first_error_wins() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let doubled_below = |limit| {
            let double = |n: usize| if n < limit { Ok(2 * n) } else { Err(n) };
            pool.install(|| try_map((0..500).collect(), usize::MAX, double))
        };
        assert_eq!(doubled_below(500), Ok((0..1000).step_by(2).collect()));
        assert_eq!(doubled_below(137), Err(137));
    }
}
