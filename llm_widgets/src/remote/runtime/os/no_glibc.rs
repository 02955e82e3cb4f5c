//! A system whose clocks cannot be moved, and whose threads wait in real time.

use std::path::Path;
use std::time::{Duration, Instant};

use super::work::Sleep;

pub(crate) const MOVES_CLOCKS: bool = false;

pub(crate) fn prepare(_folder: Option<&Path>) {}

pub(crate) fn advance(_by: Duration) {}

pub(crate) fn held<T>(_limit: Duration, work: impl FnOnce() -> T) -> T {
    work()
}

pub(crate) fn real_now() -> Instant {
    Instant::now()
}

pub(crate) fn exempt_from_clocks() {}

pub(crate) fn exempt_from_waits() {}

pub(crate) fn next_timer() -> Option<Duration> {
    None
}

pub(crate) fn sleeps() -> Vec<Sleep> {
    Vec::new()
}

pub(crate) fn date_files_within(_error: Duration) {}

pub(crate) fn log_writes<T>(work: impl FnOnce() -> T) -> (T, u64) {
    (work(), 0)
}
