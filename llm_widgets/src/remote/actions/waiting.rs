//! Decides how long a step waits for the app.
//!
//! A step waits for real work, up to the patience. It does not wait for a timer, or for a task that
//! never ends, since no thread, process or connection is at work for those.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use llm_schema::NoteKind;
use rustc_hash::FxHashSet;

use super::{Attempt, Performer};
use crate::remote::hosts::{Alive, Time};
use crate::remote::runtime::log::log;
use crate::remote::runtime::system_clock::real_now;
use crate::remote::runtime::workers::{self, Worker};
use crate::remote::runtime::{activity, clock, dialog};

/// Results that come within this time of each other reach the app in the order of their tasks.
const TOGETHER: Duration = Duration::from_millis(75);
/// How many times its patience one `wait` may take in real time.
const PATIENCES_IN_A_WAIT: u32 = 15;
/// How many times its patience a check that fails, or a `wait`, gives to a worker that can be seen.
const PATIENCES_FOR_A_WORKER: u32 = 5;
/// The real time that a quick `wait` gives to timers which cannot be virtual.
const QUICK_WAIT: Duration = Duration::from_millis(100);
/// The timers that are due within this time fire before a verdict.
const HORIZON: Duration = Duration::from_secs(10);
/// The time between two frames of an animation.
const FRAME: Duration = Duration::from_millis(16);
/// The most frames in one `wait`. A longer one spaces them out.
const MOST_FRAMES: u32 = 600;
/// After this many timers in a row have brought no message, the app is polling, and a quick `wait`
/// goes on in ever longer jumps. A poll each millisecond would otherwise take seconds.
const MOST_SILENT_TIMERS: u32 = 8;

/// What earlier steps have learnt, so that work which never ends is waited for only once.
#[derive(Default)]
pub(super) struct Waiting {
    /// The kinds of message whose work has outlasted an action's patience.
    pub slow_kinds: BTreeSet<String>,
    /// The workers that have outlasted a check's patience, and have not rested since.
    endless: FxHashSet<Worker>,
    /// Those that have outlasted a `wait` too.
    tireless: FxHashSet<Worker>,
    /// Whether the last `wait` brought messages and no change, as if the app ignored virtual time.
    pub has_idle_ticks: bool,
}

impl Performer {
    /// Keeps the results of real work from arriving in the middle of an action.
    pub(super) fn defer_results(&self) {
        if self.host.time() != Time::Real {
            activity::defer();
        }
    }

    /// Waits for the work of tasks, and of threads that this step has started.
    pub(super) fn await_new_work(&mut self) -> Alive<()> {
        let is_expected = |this: &Self| {
            let is_slow = |kind: &String| {
                this.waiting.slow_kinds.contains(kind)
                    || this.options.is_quick && this.options.slow_tasks.contains(kind)
            };
            !activity::kinds().iter().all(is_slow)
        };
        if self.await_work(is_expected)?.is_some() {
            self.waiting.slow_kinds.extend(activity::kinds());
        }
        activity::forget_threads();
        Ok(())
    }

    /// Waits for all work, slow or not, as a check must.
    pub(super) fn await_all_work(&mut self) -> Alive<()> {
        let left = self.await_work(|_| true)?;
        self.waiting.endless.extend(left.into_iter().flatten());
        self.refresh()
    }

    /// Waits until nothing is at work, or no work `is_expected`. If the patience runs out first,
    /// this returns what is still at work.
    fn await_work(&mut self, is_expected: impl Fn(&Self) -> bool) -> Alive<Option<Vec<Worker>>> {
        let mut deadline = Instant::now() + self.options.patience;
        let mut last_runs = None;

        loop {
            if !is_expected(self) {
                activity::resume();
                self.host.drain()?;
                if !is_expected(self) {
                    return Ok(None);
                }
            }

            if dialog::is_open() {
                self.pause_for_dialog()?;
                deadline = Instant::now() + self.options.patience;
            }
            self.defer_results();
            let (workers, runs) = self.scan();
            let is_late = Instant::now() >= deadline;
            if workers.is_empty() || is_late || activity::deferred_for() >= TOGETHER {
                activity::resume();
            } else {
                self.host.idle(TOGETHER)?;
            }
            self.host.drain()?;

            // Work may have begun and ended between two scans, and have left a result to handle.
            let is_flooding = self.host.busy_reason().is_some_and(|it| it.kind == NoteKind::Flood);
            let is_exact = self.host.time() != Time::Real && !is_flooding;
            let runs = workers.is_empty().then(|| if is_exact { runs + log().count } else { 0 });
            if std::mem::replace(&mut last_runs, runs) == runs && runs.is_some() {
                return Ok(None);
            }
            if is_late {
                return Ok(Some(workers));
            }
        }
    }

    /// Ends no step while a dialog is open.
    pub(super) fn await_answer(&mut self) -> Alive<()> {
        if dialog::is_open() { self.await_all_work() } else { Ok(()) }
    }

    /// Leaves the screen for the server's thread, which takes calls until one answers the dialog.
    fn pause_for_dialog(&mut self) -> Alive<()> {
        self.refresh()?;
        log().paused_on = Some(self.reading.screen.clone());
        while dialog::is_open() {
            std::thread::sleep(Duration::from_millis(2));
        }
        log().paused_on = None;
        Ok(())
    }

    fn scan(&mut self) -> (Vec<Worker>, u64) {
        let workers::Scan { mut workers, runs } = workers::scan(false);
        workers.extend(activity::is_blocked().then_some(Worker::BlockedFuture));
        self.waiting.endless.retain(|worker| workers.contains(worker));
        workers.retain(|worker| !self.waiting.endless.contains(worker));
        (workers, runs)
    }

    /// Gives whatever may still bring a result the patience to make `is_done` true.
    pub(super) fn await_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Alive<()> {
        if is_done(self) || self.options.is_quick {
            return Ok(());
        }
        let (started, patience) = (Instant::now(), self.options.patience);
        let is_pending = || {
            started.elapsed() < patience && activity::has_tasks()
                || !workers::scan(true).workers.is_empty()
        };
        self.poll(patience * PATIENCES_FOR_A_WORKER, is_pending, is_done)
    }

    /// Handles results as they come, for at most `limit` and while anything `is_pending`.
    fn poll(
        &mut self,
        limit: Duration,
        is_pending: impl Fn() -> bool,
        is_done: impl Fn(&Self) -> bool,
    ) -> Alive<()> {
        let started = Instant::now();
        activity::resume();

        while !is_done(self) && started.elapsed() < limit {
            if dialog::is_open() {
                self.pause_for_dialog()?;
            }
            // The last task may have ended just now, with a message that is yet to be handled.
            let is_pending = is_pending();
            if is_pending {
                self.host.idle(limit.saturating_sub(started.elapsed()))?;
            }
            self.refresh()?;
            if !is_pending {
                break;
            }
        }
        Ok(())
    }

    /// Waits for the app's work, and lets the timers that are due soon fire.
    pub(super) fn fire_timers(&mut self) -> Attempt {
        self.await_all_work()?;
        match self.host.time() {
            Time::Real => Ok(self.poll(HORIZON, activity::has_tasks, |_| false)?),
            _ if activity::has_futures() => self.wait(HORIZON),
            _ => Ok(()),
        }
    }

    pub(super) fn wait(&mut self, duration: Duration) -> Attempt {
        let (count, started) = (log().count, real_now());
        let limit = self.options.patience * PATIENCES_IN_A_WAIT;
        let slice = FRAME.max(Duration::from_millis((duration / MOST_FRAMES).as_millis() as u64));
        let time = self.host.time();
        activity::resume();

        // A thread sleeps in real time, so it gets as much of that as the wait is long.
        if time != Time::Real && !self.options.is_quick {
            let tireless = std::mem::take(&mut self.waiting.tireless);
            let is_pending = || workers::scan(true).workers.iter().any(|it| !tireless.contains(it));
            let longest = self.options.patience * PATIENCES_FOR_A_WORKER;
            self.poll(duration.min(longest), is_pending, |_| false)?;
            self.waiting.tireless = tireless;
            if duration >= self.options.patience {
                self.waiting.tireless.extend(workers::scan(true).workers);
            }
        }

        let mut left = duration;
        // The count of messages, what was left when it last changed, and the timers since.
        let (mut heard, mut left_then, mut silent_timers) = (count, left, 0);
        while !left.is_zero() {
            if self.options.is_quick && time == Time::Virtual && silent_timers > MOST_SILENT_TIMERS
            {
                let jump = left.min(left_then - left);
                clock::skip(jump);
                left -= jump;
            }
            left = self.host.pass_time(left, slice)?;
            silent_timers += 1;
            if std::mem::replace(&mut heard, log().count) != heard {
                (left_then, silent_timers) = (left, 0);
            }
            if time != Time::Real && real_now() - started < limit {
                self.await_new_work()?;
            }
        }
        self.refresh()?;

        let has_ticked = time != Time::Real && log().count != count;
        self.waiting.has_idle_ticks = has_ticked && log().screen == self.reading.screen;

        if time == Time::VirtualTicks && activity::has_tasks() {
            let limit = duration.min(if self.options.is_quick { QUICK_WAIT } else { limit });
            log().note(NoteKind::Other, format!(
                "time is not virtual for this app's tasks, so they got up to {limit:?} of real time"
            ));
            self.poll(limit, activity::has_tasks, |_| false)?;
        }
        Ok(())
    }
}
