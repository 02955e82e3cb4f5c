//! Moves the time that the app sees: its clocks, the timeouts of its threads and the dates of its
//! files.
//!
//! The standard library calls functions such as `clock_gettime`, and the linker prefers the binary's
//! own to libc's. Until a driver moves the time, they do what libc's do. Their state is in statics,
//! since a C function has nowhere else to keep it, and each of these files owns its own.
#![expect(unsafe_code, reason = "it stands in for functions of libc")]

mod clocks;
mod file_times;
mod kernel;
mod logging;
mod overrides;
mod timer_files;
mod waits;

pub(crate) use clocks::{exempt_thread as exempt_from_clocks, real_now};
pub(crate) use file_times::date_within as date_files_within;
pub(crate) use logging::count as log_writes;
pub(crate) use waits::{exempt_thread as exempt_from_waits, sleeps};

use std::path::Path;
use std::time::Duration;

pub(crate) const MOVES_CLOCKS: bool = true;

/// Gets ready to move the time. With a `folder`, it goes on from where the app's last process left it.
pub(crate) fn prepare(folder: Option<&Path>) {
    kernel::find_clock();
    file_times::start();
    if let Some(folder) = folder {
        clocks::advance(file_times::keep_in(folder.join("timeline")));
        file_times::after_pause();
    }
}

/// Moves the clocks ahead, and ends the timeouts that are then due.
pub(crate) fn advance(by: Duration) {
    if !by.is_zero() {
        file_times::across_jump(by, || clocks::advance(by));
        waits::end_due();
        timer_files::advance(by);
    }
}

/// How long it is until the first timeout of a thread ends.
pub(crate) fn next_timer() -> Option<Duration> {
    waits::next_timer().into_iter().chain(timer_files::next()).min()
}

/// Runs `work` while the app's clocks stand still, for `limit` at most. Code that watches the
/// clock thus still gets to its end.
pub(crate) fn held<T>(limit: Duration, work: impl FnOnce() -> T) -> T {
    let result = clocks::held(limit, work);
    file_times::after_pause();
    result
}
