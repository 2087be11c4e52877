//! What the user sees during a long computation: a progress line on a terminal, and perhaps a note.

use std::io::IsTerminal;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::terminal;
use crate::{Monitor, Note, Phase};

const BEFORE_BAR: Duration = Duration::from_millis(400);
const BEFORE_NOTE: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);

pub(super) fn watch<T>(work: impl FnOnce() -> T) -> T {
    watch_with_note(None, work)
}

/// The note is shown if the work takes a while, even on a pipe.
pub(super) fn watch_with_note<T>(note: Option<Note>, work: impl FnOnce() -> T) -> T {
    if note.is_none() && !std::io::stderr().is_terminal() {
        return work();
    }
    let (monitor, (running, finished)) = (&Monitor::new(), mpsc::channel());
    std::thread::scope(|scope| {
        scope.spawn(move || show(monitor, note, &finished));
        let _running = running;
        monitor.watch(work)
    })
}

/// Returns when the sender of `finished` is dropped. The bar hides itself where there is no terminal.
fn show(monitor: &Monitor, mut note: Option<Note>, finished: &Receiver<()>) {
    let is_running_after = |wait| finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !is_running_after(BEFORE_BAR) {
        return;
    }
    let style = ProgressStyle::with_template("{msg:24} {bar:30} {percent:>3}%  {elapsed}");
    let bar = ProgressBar::new(1).with_style(style.expect("the template is valid"));
    while is_running_after(TICK) {
        if let Some(note) = note.take_if(|_| BEFORE_BAR + bar.elapsed() > BEFORE_NOTE) {
            bar.suspend(|| terminal::note(&note));
        }
        if let Some(progress) = monitor.progress() {
            bar.set_length(progress.total);
            bar.set_position(progress.done);
            bar.set_message(describe(progress.phase));
        }
    }
    bar.finish_and_clear();
}

fn describe(phase: Phase) -> &'static str {
    match phase {
        Phase::Exploring => "exploring",
        Phase::Refining => "refining decimals",
        Phase::Substituting => "solving class by class",
        Phase::Factoring => "factoring",
        Phase::Lifting => "finding digits",
        Phase::Proving => "proving the answer",
        Phase::Reducing => "reducing fractions",
        Phase::Stepping => "stepping",
        Phase::Choosing => "choosing actions",
        Phase::Sweeping => "sweeping",
    }
}
