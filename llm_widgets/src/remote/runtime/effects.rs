//! Tells what `update` did that no screen shows. Only Linux keeps the counts that this needs.

use super::os;

/// What a call did besides computing and logging.
#[derive(Default)]
pub(crate) struct Effects {
    pub did_io: bool,
    /// Whether it started a thread or a process.
    pub started_thread: bool,
}

/// Runs `work`, and tells what it did.
pub(crate) fn watch<T>(work: impl FnOnce() -> T) -> (T, Effects) {
    let ((before, result, after), log_writes) =
        os::log_writes(|| (os::counts(), work(), os::counts()));

    let effects = before.zip(after).map(|(before, after)| Effects {
        did_io: after.io_calls > before.io_calls + log_writes,
        started_thread: after.threads > before.threads || after.children > before.children,
    });
    (result, effects.unwrap_or_default())
}
