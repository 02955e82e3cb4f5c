//! Shows the times of files on the app's clock.
//!
//! The kernel stamps a file with the real time. After `wait 1h`, a file from before must look an hour
//! old and a new one must look new, so each stamp is shown as what the app's clock read back then.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use super::clocks;
use super::kernel::{self, Nanos};

/// The clock by which the kernel stamps files. It ticks only every few milliseconds.
const STAMPS: libc::clockid_t = libc::CLOCK_REALTIME_COARSE;

/// How often to look whether that clock has ticked.
const TICK_POLL: Duration = Duration::from_micros(250);

#[derive(Default)]
struct Timeline {
    /// What the app's clock read at each real time at which it had jumped or paused.
    knots: BTreeMap<Nanos, Nanos>,
    /// The stamps that the app has read or set, which must look the same from then on.
    known: BTreeMap<Nanos, Nanos>,
    /// How far the clock may still jump before files must get another stamp than the latest ones.
    slack: Option<Duration>,
}

/// The first knot, to be read without the lock. Earlier stamps are shown as they are.
static START: AtomicI64 = AtomicI64::new(Nanos::MAX);

fn timeline() -> MutexGuard<'static, Timeline> {
    static TIMELINE: Mutex<Timeline> =
        Mutex::new(Timeline { knots: BTreeMap::new(), known: BTreeMap::new(), slack: None });
    TIMELINE.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Timeline {
    /// What the app's clock read at `stamp`, given what it reads `now`.
    fn show(&mut self, stamp: Nanos, now: Nanos) -> Nanos {
        // While the clock was paused, it got no further than the next knot.
        let next = self.knots.range(stamp + 1..).next().map_or(now, |(_, shown)| *shown);
        let last = self.knots.range(..=stamp).next_back();
        let shown = last.map_or(stamp, |(real, shown)| next.min(shown + (stamp - real)));
        *self.known.entry(stamp).or_insert(shown)
    }

    fn date_within(&mut self, error: Duration) {
        self.slack = Some(self.slack.map_or(error, |slack| slack.min(error)));
    }
}

pub(super) fn start() {
    let now = real(STAMPS);
    timeline().knots.insert(now, now);
    START.store(now, SeqCst);
}

/// The time that the app is to see for a `stamp` of the kernel's.
pub(super) fn show(stamp: Nanos) -> Nanos {
    // Only a program can have given a file a time in the future.
    if stamp < START.load(SeqCst) || stamp > real(libc::CLOCK_REALTIME) {
        return stamp;
    }
    let mut timeline = timeline();
    if stamp >= real(STAMPS) {
        timeline.date_within(Duration::ZERO);
    }
    timeline.show(stamp, clocks::now(libc::CLOCK_REALTIME).unwrap_or(stamp))
}

/// Notes that the app has given a file this time, which is on its own clock already.
pub(super) fn set(time: Nanos) {
    if time >= START.load(SeqCst) {
        timeline().known.insert(time, time);
    }
}

/// Sees to it that the files written so far never look newer than they are by more than `error`.
///
/// It makes a later jump wait for the kernel's clock to tick, which is too slow to do at each.
pub(crate) fn date_within(error: Duration) {
    timeline().date_within(error);
}

/// Runs `jump`, which moves the app's clock `by` this much.
pub(super) fn across_jump(by: Duration, jump: impl FnOnce()) {
    let slack = timeline().slack.take().map(|slack| slack.checked_sub(by));
    match slack {
        Some(Some(left)) => date_within(left),
        Some(None) => {
            let written = real(libc::CLOCK_REALTIME);
            while real(STAMPS) <= written {
                std::thread::sleep(TICK_POLL);
            }
        }
        None => {}
    }
    let mut timeline = timeline();
    jump();
    timeline.knots.extend([knot()]);
}

pub(super) fn after_pause() {
    let (real, shown) = knot();
    timeline().knots.entry(real).or_insert(shown);
}

fn knot() -> (Nanos, Nanos) {
    let real = real(STAMPS);
    (real, real + clocks::lead())
}

fn real(clock: libc::clockid_t) -> Nanos {
    kernel::now(clock).unwrap_or_default()
}

/// Takes up the timeline that the last process left at `path`, and leaves this one's there at its
/// exit. Returns how far the clock was ahead.
pub(super) fn keep_in(path: PathBuf) -> Duration {
    static PATH: OnceLock<PathBuf> = OnceLock::new();

    extern "C" fn save() {
        if let Some(path) = PATH.get() {
            let Timeline { knots, known, .. } = std::mem::take(&mut *timeline());
            let _ = serde_json::to_vec(&(knots, known, clocks::lead()))
                .map(|json| fs::write(path, json));
        }
    }

    let saved = fs::read(PATH.get_or_init(|| path)).ok();
    // SAFETY: The function lives as long as the process.
    unsafe { libc::atexit(save) };

    let Some((knots, known, lead)) = saved.and_then(|json| serde_json::from_slice(&json).ok())
    else {
        return Duration::ZERO;
    };
    let mut timeline = timeline();
    *timeline = Timeline { knots, known, slack: None };
    START.fetch_min(timeline.knots.keys().copied().next().unwrap_or(Nanos::MAX), SeqCst);
    kernel::to_duration(lead)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_knots<const N: usize>(knots: [(Nanos, Nanos); N]) -> Timeline {
        Timeline { knots: knots.into(), ..Timeline::default() }
    }

    #[test]
    fn a_file_is_as_old_as_the_jumps_since_it_was_written() {
        let mut timeline = with_knots([(100, 1100), (200, 2200)]);
        assert_eq!([50, 150, 250].map(|stamp| timeline.show(stamp, 2300)), [50, 1150, 2250]);
    }

    #[test]
    fn a_file_that_was_written_in_a_pause_is_not_from_the_future() {
        let mut timeline = with_knots([(10, 10), (100, 40), (200, 50)]);
        assert_eq!([90, 190, 290].map(|stamp| timeline.show(stamp, 60)), [40, 50, 60]);
    }

    #[test]
    fn a_time_that_was_read_stays_as_it_was() {
        let mut timeline = with_knots([(100, 1100)]);
        assert_eq!([1120, 1500].map(|now| timeline.show(150, now)), [1120, 1120]);
    }
}
