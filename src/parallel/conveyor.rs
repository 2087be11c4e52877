//! Items that other threads work on while their owner goes on, and that come back in order.
//!
//! Nobody sleeps, since waking a thread takes longer than an item may. An owner who has to wait works on an item too,
//! and a helper who has none for a while goes back to the pool.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

/// How long a helper waits for an item.
const PATIENCE: Duration = Duration::from_micros(300);

pub(crate) struct Conveyor<'a, T, U> {
    belt: &'a Belt<'a, T, U>,
    start_helper: &'a dyn Fn(),
    /// An item that came to an empty conveyor. It is left to the owner, who would otherwise only wait for it.
    kept: Option<T>,
    /// Those of the later items.
    results: VecDeque<Receiver<U>>,
}

struct Belt<'a, T, U> {
    job: &'a (dyn Fn(T) -> U + Sync),
    waiting: Mutex<VecDeque<(T, SyncSender<U>)>>,
    /// The length of that list, which can be watched without its lock.
    count: AtomicUsize,
    /// How many more helpers there may be.
    vacancies: AtomicUsize,
    is_over: AtomicBool,
}

/// Gives its `owner` a conveyor on which so many threads in all do a `job`. One alone does not start the pool.
pub(crate) fn with_conveyor<T: Send, U: Send, R>(
    threads: usize,
    job: &(dyn Fn(T) -> U + Sync),
    owner: impl FnOnce(&mut Conveyor<T, U>) -> R,
) -> R {
    let belt = &Belt {
        job,
        waiting: Mutex::default(),
        count: 0.into(),
        vacancies: (threads - 1).into(),
        is_over: false.into(),
    };
    let run = |start_helper: &dyn Fn()| {
        owner(&mut Conveyor { belt, start_helper, kept: None, results: VecDeque::new() })
    };
    if threads == 1 {
        return run(&|| ());
    }
    rayon::in_place_scope(|scope| run(&|| scope.spawn(|_| belt.help())))
}

impl<T, U> Conveyor<'_, T, U> {
    /// The items that have yet to come back.
    pub(crate) fn len(&self) -> usize {
        usize::from(self.kept.is_some()) + self.results.len()
    }

    pub(crate) fn push(&mut self, item: T) {
        if self.len() == 0 {
            self.kept = Some(item);
            return;
        }
        let (sender, receiver) = sync_channel(1);
        self.results.push_back(receiver);
        self.belt.change(|waiting| waiting.push_back((item, sender)));
        if self.belt.vacancies.load(Relaxed) > 0 {
            self.belt.vacancies.fetch_sub(1, Relaxed);
            (self.start_helper)();
        }
    }

    /// The result of the oldest item. There is none if its helper has panicked, which the scope passes on.
    pub(crate) fn pop(&mut self) -> Option<U> {
        if let Some(item) = self.kept.take() {
            return Some((self.belt.job)(item));
        }
        let oldest = self.results.pop_front()?;
        loop {
            match oldest.try_recv() {
                Err(TryRecvError::Empty) => _ = self.belt.work_on_one(),
                done => return done.ok(),
            }
        }
    }
}

impl<T, U> Drop for Conveyor<'_, T, U> {
    fn drop(&mut self) {
        self.belt.is_over.store(true, Relaxed);
    }
}

impl<T, U> Belt<'_, T, U> {
    fn change<R>(&self, change: impl FnOnce(&mut VecDeque<(T, SyncSender<U>)>) -> R) -> R {
        let mut waiting = self.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let result = change(&mut waiting);
        self.count.store(waiting.len(), Relaxed);
        result
    }

    /// If no item waits, it lets other threads have the processor, and is false.
    fn work_on_one(&self) -> bool {
        let next = (self.count.load(Relaxed) > 0).then(|| self.change(VecDeque::pop_front));
        let Some((item, sender)) = next.flatten() else {
            std::thread::yield_now();
            return false;
        };
        // The receiver is gone only if the owner has given up.
        _ = sender.send((self.job)(item));
        true
    }

    fn help(&self) {
        let mut busy = Instant::now();
        while busy.elapsed() < PATIENCE && !self.is_over.load(Relaxed) {
            if self.work_on_one() {
                busy = Instant::now();
            }
        }
        self.vacancies.fetch_add(1, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_come_back_in_order_from_any_number_of_threads() {
        for threads in [1, 2, 5] {
            let doubled = with_conveyor(threads, &|number: usize| 2 * number, |conveyor| {
                let mut doubled = Vec::new();
                for number in 0..3000 {
                    conveyor.push(number);
                    doubled.extend((number % 3 == 0).then(|| conveyor.pop()).flatten());
                }
                doubled.extend(std::iter::from_fn(|| conveyor.pop()));
                doubled
            });
            assert!(doubled.into_iter().eq((0..6000).step_by(2)));
        }
    }
}
