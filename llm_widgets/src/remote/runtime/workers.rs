//! Finds the real work that the app is doing, from what the system and the app's futures tell.

use super::activity;
use super::os::{self, Scan, Worker};

/// Connections, and the processes that `update` or a task has started, count only if a task may be
/// waiting for them, or it `is_thorough`.
pub(crate) fn scan(is_thorough: bool) -> Scan {
    if !os::SEES_WORK {
        return Scan {
            workers: activity::kinds().into_iter().map(Worker::Tasks).collect(),
            runs: 0,
        };
    }
    let is_thorough = is_thorough || activity::has_tasks() || activity::has_new_threads();
    let mut scan = os::scan(is_thorough, &activity::blocked_threads());

    for sleep in os::sleeps() {
        if !scan.workers.contains(&Worker::Thread(sleep.thread)) {
            scan.workers.push(Worker::Sleeper(sleep.thread));
        }
    }
    scan
}
