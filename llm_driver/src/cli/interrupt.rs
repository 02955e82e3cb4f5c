//! What Ctrl-C and SIGTERM do.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use crate::cleanup;

/// How long a run has to end by itself. One that waits for a model does not, and leaves the report
/// that it has saved so far.
const PATIENCE: Duration = Duration::from_secs(4);

static STOP_FLAG: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// Has a signal end the process at once, with nothing left behind.
pub(super) fn listen() {
    // Without the handler the app still quits with its driver, so this is no reason to stop.
    let _ = ctrlc::set_handler(|| {
        if STOP_FLAG.get().is_none_or(|flag| flag.swap(true, Ordering::Relaxed)) {
            cleanup::exit(2);
        }
        thread::spawn(|| {
            thread::sleep(PATIENCE);
            cleanup::exit(2)
        });
    });
}

/// From now on, the first signal sets `flag`, and gives the run a few seconds to end.
pub(super) fn defer_to(flag: Arc<AtomicBool>) {
    let _ = STOP_FLAG.set(flag);
}
