//! A vector of plain floats that takes single steps, with a count of its roundings.
//!
//! Each step multiplies the error by at most one rounding for the matrix's entries and one for each
//! term of a sum. An entry that leaves the floats' range is flushed to zero, and a batch of steps is too
//! short to take it as far again. What that loses is added up as a *shortfall*, and so is what
//! the moves would carry whose chances are out of range themselves.

use std::ops::{Range, RangeInclusive};

use dashu_int::ops::UnsignedAbs;
use dashu_ratio::RBig;

use super::dense_powers::DensePower;
use super::tail::{Probe, Tail};
use crate::analysis::powers::transitions::Transitions;
use crate::graph::diagonals::{Diagonals, LANES};
use crate::graph::groups::Groups;
use crate::number::kernels::Kernel;
use crate::number::plain::{Approximation, Pair, PlainFloat, RANGE_BITS};
use crate::solve::block::Sparse;

/// The most steps between two flushes.
pub(super) const MAX_BATCH: u64 = 64;

/// If only sinks are read, an entry is flushed too if it is this many bits below the error that the least
/// of them may have. Even 2⁴⁸ such entries are then too small to matter.
const NEGLIGIBLE_BITS: i32 = 56;

/// A tally misses a flushed entry again at every later step, so it wants this many more bits.
const TALLY_BITS: i32 = 48;

/// A longer period is not looked for.
const MAX_PERIOD: usize = 14;

/// A probe copies the whole vector, so it waits until the walk has done this much work for each place.
const WORK_BEFORE_PROBING: f64 = 50.0;

/// A vector may settle with a misfit of so many entries that would be flushed.
const MOST_MISFITS: f64 = 65536.0;

/// The most entries in all the bookmarks.
const MAX_BOOKMARKED: usize = 1 << 22;

/// A kind of float that can take a pair's value, with one rounding at most.
pub(crate) trait WalkingFloat: PlainFloat {
    fn of_pair(pair: Pair) -> Self;
}

impl WalkingFloat for f64 {
    fn of_pair(pair: Pair) -> Self {
        pair.high
    }
}

impl WalkingFloat for Pair {
    fn of_pair(pair: Pair) -> Self {
        pair
    }
}

/// Where a walk stands, but for its moving entries.
#[derive(Clone, Default)]
struct Position<T> {
    /// The moving places outside this range are zero. Its ends are multiples of [`LANES`].
    window: Range<usize>,
    sinks: Vec<T>,
    /// What a sink took early has few roundings, so its error is less than that of the moving entries.
    sink_errors: Vec<f64>,
    /// The steps since the last flush.
    unflushed: u64,
    error: f64,
    shortfall: f64,
    /// Once the vector has settled, this stands for all the rest, and the window is empty.
    tail: Option<Tail>,
}

/// A position with the entries in its window.
type Snapshot<T> = (Position<T>, Vec<T>);

pub(super) struct FloatVector<'a, T> {
    transitions: &'a Transitions,
    /// Among the moving places, with a row for each place that takes.
    matrix: Diagonals<T>,
    /// For each sink, the places that it takes from, ascending.
    inflows: Groups<(u32, T)>,
    /// For each group of [`LANES`] places, the lowest place that it or a later group gives to, and the
    /// highest that it or an earlier one does.
    lowest: Vec<usize>,
    highest: Vec<usize>,
    batch: u64,
    roundings_each_step: f64,
    shortfall_each_step: f64,
    /// From the roundings that count only once: those of the start, and of the way into a sink.
    pub(super) start_error: f64,
    /// The relative error that an answer may have. See [`Self::restart`] for the floor.
    tolerance: f64,
    floor: f64,
    pub(super) start: Sparse<RBig>,
    now: Position<T>,
    before: Snapshot<T>,
    /// By ascending step.
    bookmarks: Vec<(u64, Snapshot<T>)>,
    /// The moving entries, and room for the next ones. Both are zero outside the window.
    vector: Vec<T>,
    next: Vec<T>,
    /// The sum of the vectors of the advance in hand.
    visits: Vec<T>,
    pub(super) work: f64,
    last_step_work: f64,
}

impl<'a, T: WalkingFloat> FloatVector<'a, T> {
    pub(super) fn new(transitions: &'a Transitions, tolerance: f64) -> Self {
        // A column that is pulled back has sources, not sinks, and those move like any other place.
        let moving =
            if transitions.is_backward { transitions.len() } else { transitions.first_sink };
        let padded = moving.next_multiple_of(LANES);
        let (mut entries, mut entry_roundings, mut left_out) = (Vec::new(), 1, 0.0);
        transitions.for_each_entry(|source, destination, weight, total| {
            match T::of_ratio(&weight, total) {
                Some(_) if source >= moving => {}
                Some((chance, roundings)) => {
                    entries.push((destination, (source as u32, chance)));
                    entry_roundings = entry_roundings.max(roundings);
                }
                None => left_out += 1.0,
            }
        });

        let among_moving = entries.iter().copied().filter(|&(destination, _)| destination < moving);
        let into_sinks =
            entries.iter().filter_map(|&(to, entry)| Some((to.checked_sub(moving)?, entry)));
        let (rows, inflows) = (
            Groups::by_key(padded, among_moving),
            Groups::by_key(transitions.len() - moving, into_sinks),
        );
        let longest = |groups: &Groups<_>| groups.iter().map(<[_]>::len).max().unwrap_or(0);
        let least = entries.iter().map(|(_, (_, chance))| chance.parts()[0]).fold(0.5, f64::min);
        let (lowest, highest) = spans(&rows);
        // A column that is pulled back from a tally grows by up to 1 at each step.
        let is_growing = transitions.is_backward && transitions.has_tallies();
        let largest_entry = if is_growing { u64::MAX as f64 } else { 1.0 };
        let zeros = vec![T::default(); padded + 2 * LANES];
        Self {
            transitions,
            roundings_each_step: (longest(&rows) + entry_roundings) as f64,
            shortfall_each_step: left_out * largest_entry * 2_f64.powi(3 - RANGE_BITS),
            start_error: T::ROUNDING * ((longest(&inflows) + 12) as f64 + MAX_BATCH as f64),
            batch: ((f64::from(RANGE_BITS) / -least.log2()) as u64).clamp(1, MAX_BATCH),
            matrix: Diagonals::new(&rows),
            inflows,
            lowest,
            highest,
            tolerance,
            floor: 0.0,
            start: Vec::new(),
            now: Position::default(),
            before: Snapshot::default(),
            bookmarks: Vec::new(),
            vector: zeros.clone(),
            next: zeros.clone(),
            visits: zeros,
            work: 0.0,
            last_step_work: 0.0,
        }
    }

    /// The window, widened by the places that it gives to.
    fn spread(&self, window: Range<usize>) -> Range<usize> {
        let (lowest, highest) =
            (self.lowest[window.start / LANES], self.highest[window.end / LANES - 1]);
        window.start.min(lowest / LANES * LANES)
            ..window.end.max((highest + 1).next_multiple_of(LANES))
    }

    fn moving_places(&self) -> usize {
        self.transitions.len() - self.inflows.len()
    }

    /// By place.
    fn entries(&self) -> impl Iterator<Item = [f64; 2]> {
        let moving = &self.vector[LANES..][..self.moving_places()];
        moving.iter().chain(&self.now.sinks).map(|entry| entry.parts())
    }

    fn snapshot(&self) -> Snapshot<T> {
        (self.now.clone(), self.vector[LANES..][self.now.window.clone()].to_vec())
    }

    fn restore(&mut self, (position, entries): Snapshot<T>) {
        for vector in [&mut self.vector, &mut self.next] {
            vector[LANES..][self.now.window.clone()].fill(T::default());
        }
        self.vector[LANES..][position.window.clone()].copy_from_slice(&entries);
        self.now = position;
    }

    /// Takes an entry for each place.
    fn set(&mut self, mut entries: Vec<T>, error: f64, shortfall: f64) {
        let sinks = entries.split_off(self.moving_places());
        entries.resize(entries.len().next_multiple_of(LANES), T::default());
        let (window, sink_errors) = (0..entries.len(), vec![error; sinks.len()]);
        let position =
            Position { window, sinks, sink_errors, error, shortfall, ..Position::default() };
        self.restore((position, entries));
        self.flush();
    }

    /// The size under which an entry no longer matters.
    fn threshold(&self) -> f64 {
        let least_in_range = 2_f64.powi(-RANGE_BITS);
        if !self.transitions.reads_only_sinks() {
            return least_in_range;
        }
        let least_sink = self.now.sinks.iter().map(|sink| sink.parts()[0]).fold(1.0, f64::min);
        let least_error = least_sink.max(self.floor) * self.tolerance;
        let bits = NEGLIGIBLE_BITS + if self.transitions.has_tallies() { TALLY_BITS } else { 0 };
        least_in_range.max(least_error * 2_f64.powi(-bits))
    }

    /// Sets the entries that no longer matter to zero, and narrows the window to the rest.
    fn flush(&mut self) {
        let threshold = self.threshold();
        let Position { window, shortfall, unflushed, .. } = &mut self.now;
        let (moving, mut flushed) = (&mut self.vector[LANES..][window.clone()], 0);
        for entry in moving.iter_mut() {
            let [size, _] = entry.parts();
            let is_small = size < threshold;
            flushed += usize::from(is_small && size > 0.0);
            *entry = if is_small { T::default() } else { *entry };
        }
        // No step enlarges what is lost of the sum of a distribution, or of an entry of a column.
        *shortfall += 1.1 * threshold * flushed as f64;
        let is_positive = |entry: &T| entry.parts()[0] > 0.0;
        let first = moving.iter().position(is_positive).unwrap_or(0) / LANES * LANES;
        let end = moving.iter().rposition(is_positive).map_or(0, |last| last + 1);
        self.next[LANES..][window.clone()].fill(T::default());
        *window = window.start + first..window.start + end.next_multiple_of(LANES);
        *unflushed = 0;
    }

    /// Follows the vector until its fullest place is filled again, and then puts it back. The period is
    /// made even, since a vector on a grid or a line may have two halves that change places.
    fn probe(&mut self) -> Option<Probe> {
        let size = |vector: &[T], place: usize| vector[LANES + place].parts()[0];
        let filled = self.now.window.clone().filter(|&place| size(&self.vector, place) > 0.0);
        let fullest =
            filled.max_by(|&a, &b| size(&self.vector, a).total_cmp(&size(&self.vector, b)))?;
        let start = self.snapshot();
        let sinks = self.now.sinks.iter_mut().map(|sink| std::mem::take(sink).parts()).collect();
        let shortfall = std::mem::take(&mut self.now.shortfall);
        let mut phases = vec![self.entries().collect()];
        let period = (1..=MAX_PERIOD).find(|step| {
            self.advance(1);
            phases.push(self.entries().collect());
            step % 2 == 0 && size(&self.vector, fullest) > 0.0
        });
        let (error, period_shortfall) = (self.now.error, self.now.shortfall);
        self.restore(start);
        let period_error = T::ROUNDING * self.roundings_each_step * period? as f64;
        Some(Probe { phases, fullest, sinks, error, period_error, shortfall, period_shortfall })
    }

    /// Gives the sinks what the visits of an advance have sent them.
    fn fill_sinks(&mut self) {
        let Position { window, sinks, sink_errors, error, .. } = &mut self.now;
        for ((sink, own_error), inflows) in
            sinks.iter_mut().zip(sink_errors).zip(self.inflows.iter())
        {
            let within = |end: usize| inflows.partition_point(|&(place, _)| (place as usize) < end);
            let inflows = &inflows[within(window.start)..within(window.end)];
            let gain = weighted_sum(inflows, &self.visits[LANES..]);
            if gain.parts()[0] > 0.0 {
                *sink = sink.plus(gain);
                let share = gain.parts()[0] / sink.parts()[0];
                *own_error += (*error - *own_error) * share + T::ROUNDING;
            }
        }
        *error += T::ROUNDING;
        self.visits[LANES..][window.clone()].fill(T::default());
        self.work += 10.0 * sinks.len() as f64;
    }
}

/// Σ weight·`entries[place]`, in several parts so that no term waits for the one before.
fn weighted_sum<T: PlainFloat>(terms: &[(u32, T)], entries: &[T]) -> T {
    Kernel::chosen().run(
        #[inline(always)]
        |_| {
            let mut parts = [T::default(); 4];
            for terms in terms.chunks(parts.len()) {
                for (part, &(place, weight)) in parts.iter_mut().zip(terms) {
                    *part = part.plus_product(entries[place as usize], weight);
                }
            }
            parts[0].plus(parts[1]).plus(parts[2].plus(parts[3]))
        },
    )
}

impl<T: WalkingFloat> FloatVector<'_, T> {
    /// `None` if a share is too small for a float. An entry that is read need not be close while it is
    /// under the `floor`.
    pub(super) fn restart(&mut self, start: &Sparse<RBig>, floor: f64) -> Option<()> {
        if self.start != *start {
            (self.start, self.bookmarks) = (start.clone(), Vec::new());
        }
        let mut entries = vec![T::default(); self.transitions.len()];
        for (place, share) in start {
            let (top, bottom) = (share.numerator().unsigned_abs(), share.denominator());
            (entries[*place as usize], _) = T::of_ratio(&top, bottom)?;
        }
        self.floor = floor;
        self.set(entries, self.start_error, 0.0);
        Some(())
    }

    /// Takes from 1 to `most` steps, and says how many.
    pub(super) fn advance(&mut self, most: u64) -> u64 {
        if most > 1 {
            self.before = self.snapshot();
        }
        if let Some(tail) = &mut self.now.tail {
            tail.advance(most);
        }
        if self.now.window.is_empty() {
            return most;
        }
        let steps = most.min(self.batch - self.now.unflushed);
        for _ in 0..steps {
            let window = self.spread(self.now.window.clone());
            self.matrix.multiply(&self.vector, &mut self.next, &mut self.visits, window.clone());
            std::mem::swap(&mut self.vector, &mut self.next);
            self.last_step_work = self.matrix.work(window.clone());
            self.work += self.last_step_work;
            self.now.window = window;
        }
        self.now.error = self.error_after(steps);
        self.now.shortfall += self.shortfall_each_step * steps as f64;
        self.fill_sinks();
        self.now.unflushed += steps;
        if self.now.unflushed == self.batch {
            self.flush();
        }
        steps
    }

    /// Takes a power's steps, and says how many.
    pub(super) fn leap(&mut self, power: &DensePower) -> u64 {
        self.flush();
        self.before = self.snapshot();
        let entries: Vec<_> = self.entries().map(|[high, low]| Pair { high, low }).collect();
        let entries = power.after(&entries).into_iter().map(T::of_pair).collect();
        let error = self.now.error + power.error() + T::ROUNDING;
        self.set(entries, error, self.now.shortfall + power.shortfall());
        self.work += power.product_work();
        power.steps
    }

    /// Undoes the last advance or leap, which took several steps.
    pub(super) fn retreat(&mut self) {
        let before = std::mem::take(&mut self.before);
        self.restore(before);
    }

    pub(super) fn bookmark(&mut self, step: u64) {
        if (self.bookmarks.len() + 1) * (self.transitions.len() + 1000) <= MAX_BOOKMARKED
            && let Err(place) = self.bookmarks.binary_search_by_key(&step, |(own, _)| *own)
        {
            self.bookmarks.insert(place, (step, self.snapshot()));
        }
    }

    pub(super) fn resume(&mut self, steps: RangeInclusive<u64>) -> Option<u64> {
        let (step, snapshot) =
            self.bookmarks.iter().rfind(|(step, _)| steps.contains(step))?.clone();
        self.restore(snapshot);
        Some(step)
    }

    /// Looks whether further steps would only scale the vector. If so, they take no work from now on.
    pub(super) fn try_to_settle(&mut self) {
        if self.work < WORK_BEFORE_PROBING * self.transitions.len() as f64 {
            return;
        }
        let negligible = MOST_MISFITS * (self.threshold() + self.shortfall_each_step);
        if let tail @ Some(_) = self.probe().and_then(|probe| Tail::new(probe, negligible)) {
            self.restore((Position { tail, ..Position::default() }, Vec::new()));
        }
    }

    /// The entries of all other places are known to be 0.
    pub(super) fn filled_places(&self) -> [Range<usize>; 2] {
        let (Position { window, shortfall, tail, .. }, moving) = (&self.now, self.moving_places());
        let is_whole = *shortfall == 0.0 && tail.is_none();
        [
            if is_whole { window.start.min(moving)..window.end.min(moving) } else { 0..moving },
            moving..self.transitions.len(),
        ]
    }

    pub(super) fn has_settled(&self) -> bool {
        self.now.tail.is_some()
    }

    pub(super) fn entry(&self, place: usize) -> Approximation {
        if let Some(tail) = &self.now.tail {
            return tail.entry(place);
        }
        let (value, share) = match place.checked_sub(self.moving_places()) {
            Some(sink) => (self.now.sinks[sink], self.now.sink_errors[sink]),
            None => (self.vector[LANES + place], self.now.error),
        };
        Approximation { parts: value.parts(), exponent: 0, share, shortfall: self.now.shortfall }
    }

    /// A bound on the relative error of the entries that are read, after so many more single steps.
    pub(super) fn error_after(&self, more: u64) -> f64 {
        if let Some(tail) = &self.now.tail {
            return tail.error_after(more, self.transitions.reads_only_sinks());
        }
        let steps = if self.now.window.is_empty() { 0.0 } else { more as f64 };
        self.now.error + T::ROUNDING * self.roundings_each_step * steps
    }

    /// The work of one step as things stand. A new start is taken to spread as the last one did.
    pub(super) fn step_work(&self) -> f64 {
        match self.now.window.clone() {
            window if window.is_empty() => 0.0,
            window => self.matrix.work(window).max(self.last_step_work),
        }
    }

    /// About how many moves a step takes as things stand.
    pub(super) fn moves_in_use(&self) -> f64 {
        let share = self.now.window.len() as f64 / self.transitions.len() as f64;
        share.min(1.0) * self.transitions.move_count() as f64
    }
}

/// See [`FloatVector::lowest`].
fn spans<T>(rows: &Groups<(u32, T)>) -> (Vec<usize>, Vec<usize>) {
    let groups = rows.len() / LANES;
    let (mut lowest, mut highest) = (vec![rows.len(); groups], vec![0; groups]);
    for (destination, &(source, _)) in rows.pairs() {
        let group = source as usize / LANES;
        lowest[group] = lowest[group].min(destination);
        highest[group] = highest[group].max(destination);
    }
    for group in 1..groups {
        highest[group] = highest[group].max(highest[group - 1]);
        lowest[groups - 1 - group] = lowest[groups - 1 - group].min(lowest[groups - group]);
    }
    (lowest, highest)
}
