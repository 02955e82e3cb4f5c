//! The clocks behind `Instant::now` and `SystemTime::now`. They are ahead by the time that was
//! skipped, and stop while a tester thinks or the app handles the ticks of a `wait`.

use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use libc::clockid_t;

use super::kernel::{self, Nanos};

const MOVED: [clockid_t; 6] = [
    libc::CLOCK_REALTIME,
    libc::CLOCK_REALTIME_COARSE,
    libc::CLOCK_MONOTONIC,
    libc::CLOCK_MONOTONIC_COARSE,
    libc::CLOCK_MONOTONIC_RAW,
    libc::CLOCK_BOOTTIME,
];

/// How far the clocks are ahead.
static OFFSET: AtomicI64 = AtomicI64::new(0);
/// The least time that each clock shows. It stands still there while the offset is set back.
static FLOORS: [AtomicI64; MOVED.len()] = [const { AtomicI64::new(0) }; MOVED.len()];

thread_local!(static IS_EXEMPT: Cell<bool> = const { Cell::new(false) });

/// What `clock` shows to this thread.
pub(super) fn now(clock: clockid_t) -> Option<Nanos> {
    let real = kernel::now(clock)?;
    Some(match MOVED.iter().position(|&moved| moved == clock) {
        Some(index) if !IS_EXEMPT.get() => {
            // A floor is raised before the offset is set back, so it is read after that.
            let shifted = real.saturating_add(OFFSET.load(SeqCst));
            shifted.max(FLOORS[index].load(SeqCst))
        }
        _ => real,
    })
}

/// What `Instant::now` shows to this thread.
pub(super) fn instant() -> Nanos {
    now(libc::CLOCK_MONOTONIC).unwrap_or_default()
}

/// How far the time that this thread sees is ahead of the real one.
pub(super) fn lead() -> Nanos {
    instant() - kernel::now(libc::CLOCK_MONOTONIC).unwrap_or_default()
}

pub(super) fn advance(by: Duration) {
    for nanos in FLOORS.iter().chain([&OFFSET]) {
        nanos.fetch_add(kernel::from_duration(by), SeqCst);
    }
}

pub(super) fn held<T>(limit: Duration, work: impl FnOnce() -> T) -> T {
    for (clock, floor) in MOVED.into_iter().zip(&FLOORS) {
        floor.store(now(clock).unwrap_or_default(), SeqCst);
    }
    OFFSET.fetch_sub(kernel::from_duration(limit), SeqCst);
    let result = work();
    OFFSET.fetch_max(lead(), SeqCst);
    result
}

/// Lets this thread see real time.
pub(crate) fn exempt_thread() {
    IS_EXEMPT.set(true);
}

/// The time that no `wait` has moved.
pub(crate) fn real_now() -> Instant {
    let was_exempt = IS_EXEMPT.replace(true);
    let now = Instant::now();
    IS_EXEMPT.set(was_exempt);
    now
}
