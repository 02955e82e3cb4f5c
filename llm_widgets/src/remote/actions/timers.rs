//! Lets the app's time pass: for `wait`, and before a verdict.
//!
//! Virtual time goes from one timer to the next, be it a future's or a thread's. At each stop the
//! work that the timer has set off gets to finish, so that the timers which it starts are on time.

use std::time::{Duration, Instant};

use llm_schema::NoteKind;

use super::ledger::Ledger;
use super::waiting::{Demand, PATIENCES_FOR_A_WORKER};
use super::{Attempt, Performer};
use crate::remote::hosts::{Alive, Time};
use crate::remote::runtime::log::log;
use crate::remote::runtime::os::{self, Worker};
use crate::remote::runtime::{activity, clock};

/// The timers that are due within this time fire before a verdict.
const HORIZON: Duration = Duration::from_secs(10);
/// How many times its patience one `wait` may take in real time.
const PATIENCES_IN_A_WAIT: u32 = 15;
/// The least real time that a `wait` gives to work and to real timers, and all that a quick one does.
const QUICK_WAIT: Duration = Duration::from_millis(100);
/// The time between two frames of an animation.
const FRAME: Duration = Duration::from_millis(16);
/// The most frames in one `wait`. A longer one spaces them out.
const MOST_FRAMES: u32 = 600;
/// After this many stops in a row have brought no message, the app is polling, and a quick `wait`
/// goes on in ever longer jumps. A poll each millisecond would otherwise take seconds.
const MOST_SILENT_QUICK_STOPS: u32 = 8;
/// After this many, any `wait` wakes threads ever more seldom. Such stops take a second or two in all.
const MOST_SILENT_STOPS: u32 = 2000;
/// After this many stops before a verdict, the app is ticking or animating rather than working through
/// a chain of timers. The rest of the time passes in jumps.
const MOST_FINAL_STOPS: u32 = 32;
/// The length of those jumps, which makes 40 of them at most.
const FINAL_JUMP: Duration = Duration::from_millis(250);

/// Why time passes, which decides how closely it is followed.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// A `wait` of a test.
    Exact,
    /// A `wait` of a search.
    Quick,
    /// The time before a verdict.
    Final,
}

/// How far a passing of time has got.
struct Passage {
    pace: Pace,
    left: Duration,
    stops: u32,
    /// The stops since the last message, and the time that they took.
    silent_stops: u32,
    silence: Duration,
}

impl Passage {
    /// How far to go on at once, whatever timers are on the way.
    /// Each stop is slow in an app that `is_flooding`, since it never runs out of messages.
    fn jump(&self, is_flooding: bool) -> Duration {
        self.left.min(match self.pace {
            Pace::Final if is_flooding => self.left,
            Pace::Quick if self.silent_stops > MOST_SILENT_QUICK_STOPS => self.silence,
            Pace::Final if self.stops > MOST_FINAL_STOPS => FINAL_JUMP,
            _ => Duration::ZERO,
        })
    }

    /// How far to go at most, so as to stop for the first timer of a thread.
    fn stride(&self, timer: Option<Duration>) -> Duration {
        let Some(timer) = timer else { return self.left };
        let least =
            if self.silent_stops > MOST_SILENT_STOPS { self.silence } else { Duration::ZERO };
        // The virtual clock counts whole milliseconds.
        let millis = timer.max(least).min(self.left).as_micros().div_ceil(1000).max(1);
        self.left.min(Duration::from_millis(millis as u64))
    }

    fn stop_after(&mut self, passed: Duration, has_message: bool) {
        self.left -= passed;
        self.stops += 1;
        (self.silent_stops, self.silence) = match has_message {
            true => (0, Duration::ZERO),
            false => (self.silent_stops + 1, self.silence + passed),
        };
    }
}

impl Performer {
    pub(super) fn wait(&mut self, duration: Duration) -> Attempt {
        let (count, time, is_quick) = (log().count, self.host.time(), self.options.is_quick);
        if !is_quick {
            os::date_files_within(Duration::ZERO);
        }
        self.pass(duration, if is_quick { Pace::Quick } else { Pace::Exact })?;
        self.refresh()?;

        let has_ticked = time != Time::Real && log().count != count;
        self.ledger.has_idle_ticks = has_ticked && log().screen == self.reading.screen;

        if time == Time::VirtualTicks && activity::has_tasks() {
            let limit = self.real_time(duration.min(self.options.patience * PATIENCES_IN_A_WAIT));
            log().note(NoteKind::Other, format!(
                "time is not virtual for this app's tasks, so they got up to {limit:?} of real time"
            ));
            self.await_real_timers(limit, activity::has_tasks)?;
        }
        Ok(())
    }

    /// Waits for the app's work, and lets the timers that are due soon fire.
    pub(super) fn fire_timers(&mut self) -> Alive<()> {
        self.await_all_work()?;
        if self.host.time() != Time::Real {
            self.pass(HORIZON, Pace::Final)?;
        }
        if self.host.time() != Time::Virtual {
            self.await_real_timers(self.real_time(HORIZON), activity::has_tasks_of_updates)?;
        }
        Ok(())
    }

    fn pass(&mut self, duration: Duration, pace: Pace) -> Alive<()> {
        let slice = match pace {
            Pace::Final => HORIZON / MOST_FINAL_STOPS,
            _ => FRAME.max(Duration::from_millis((duration / MOST_FRAMES).as_millis() as u64)),
        };
        activity::resume();
        if self.host.time() == Time::Real {
            let mut left = duration;
            while !left.is_zero() {
                left = self.host.pass_time(left, slice)?;
            }
            return Ok(());
        }

        let patience = self.options.patience;
        let real_end = os::real_now() + patience * PATIENCES_IN_A_WAIT;
        let for_work =
            self.real_time(duration.min(patience * PATIENCES_FOR_A_WORKER).max(QUICK_WAIT));
        let mut passage =
            Passage { pace, left: duration, stops: 0, silent_stops: 0, silence: Duration::ZERO };

        self.await_rest(pace, for_work, true)?;
        let mut runs = None;
        while !passage.left.is_zero() && (pace != Pace::Final || has_timers(passage.left)) {
            let (count, has_time) = (log().count, os::real_now() < real_end);
            let jump = passage.jump(self.is_flooding());
            let stride = if jump.is_zero() {
                passage.stride(os::next_timer().filter(|_| has_time))
            } else {
                clock::skip(jump);
                Duration::ZERO
            };
            let passed = jump + stride.saturating_sub(self.host.pass_time(stride, slice)?);
            if has_time && (log().count != count || self.has_threads_run(&mut runs)) {
                self.await_new(|worker| !worker.is_asleep())?;
                self.await_rest(pace, for_work, false)?;
            }
            let has_message = log().count != count;
            passage.stop_after(passed, has_message);
        }
        if !self.options.is_quick {
            self.ledger.forget_waits_under(patience);
        }
        Ok(())
    }

    /// Whether any thread of the app's is at work, or has run since the scan that gave `runs`. Most
    /// stops of an app that polls wake only a future, and this one scan is then enough.
    fn has_threads_run(&mut self, runs: &mut Option<u64>) -> bool {
        let scan = self.scan(false);
        runs.replace(scan.runs) != Some(scan.runs) || !scan.workers.iter().all(Worker::is_asleep)
    }

    /// Gives the work that is under way up to `limit` of real time, while the virtual one stands still.
    fn await_rest(&mut self, pace: Pace, limit: Duration, is_thorough: bool) -> Alive<()> {
        let scan = self.scan(is_thorough);
        if scan.runs == 0 && scan.workers.is_empty() {
            // A thread may have ended just now, with a result that is yet to be handled.
            return if self.is_flooding() { Ok(()) } else { self.host.drain() };
        }
        let enough = limit.min(self.options.patience);
        let is_awaited = |ledger: &Ledger, worker: &Worker| match pace {
            _ if worker.is_asleep() || ledger.entry(worker).outlasted_wait >= Some(enough) => false,
            Pace::Exact => true,
            Pace::Quick => matches!(worker, Worker::Thread(_) | Worker::Request(_)),
            Pace::Final => ledger.is_decisive(worker),
        };
        let left = self.await_work(&Demand { limit, is_thorough, is_awaited: &is_awaited })?;
        self.ledger.amend(&left, |entry| entry.outlasted_wait = Some(limit));
        Ok(())
    }

    /// Gives timers that cannot be virtual up to `limit`, while there `are_tasks` that may wait for one.
    fn await_real_timers(&mut self, limit: Duration, are_tasks: fn() -> bool) -> Alive<()> {
        let end = Instant::now() + limit;
        self.poll(|_| (Instant::now() < end && are_tasks()).then(Vec::new), |_| false)
    }

    /// How much of the `wanted` real time this step may take.
    fn real_time(&self, wanted: Duration) -> Duration {
        if self.options.is_quick { wanted.min(QUICK_WAIT) } else { wanted }
    }
}

/// Whether a timer may be due `within` this time. A future does not tell what it waits for.
fn has_timers(within: Duration) -> bool {
    clock::has_futures() || os::next_timer().is_some_and(|timer| timer <= within)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    /// How many stops `duration` takes for a thread that wakes each millisecond.
    fn stops(pace: Pace, duration: Duration, has_message: bool) -> u32 {
        let mut passage =
            Passage { pace, left: duration, stops: 0, silent_stops: 0, silence: Duration::ZERO };
        while !passage.left.is_zero() {
            passage.stop_after(
                passage.jump(false).max(passage.stride(Some(MILLISECOND))),
                has_message,
            );
        }
        passage.stops
    }

    #[test]
    fn a_wait_stops_for_each_timer_that_brings_a_message() {
        assert_eq!(stops(Pace::Exact, Duration::from_secs(5), true), 5000);
    }

    #[test]
    fn an_hour_of_silent_polling_takes_few_stops() {
        assert!(stops(Pace::Exact, Duration::from_hours(1), false) < MOST_SILENT_STOPS + 20);
        assert!(stops(Pace::Quick, Duration::from_hours(1), false) < 40);
    }

    #[test]
    fn an_endless_tick_takes_few_stops_before_a_verdict() {
        assert!(stops(Pace::Final, HORIZON, true) < 80);
    }
}
