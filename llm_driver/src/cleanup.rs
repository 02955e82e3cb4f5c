//! Clears away what a run leaves on the machine, even when Ctrl-C ends it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Pending = BTreeMap<u64, Box<dyn FnOnce() + Send>>;

/// Work that is done once: when this is dropped, or else at [`exit`].
#[derive(Debug)]
pub struct Cleanup(u64);

/// Ends every launched app, removes their homes, saves what has been found, and exits with `code`.
///
/// Call this from a Ctrl-C handler in place of [`std::process::exit`], which drops no
/// [`Session`](crate::Session).
pub fn exit(code: i32) -> ! {
    // Held to the end, so that no other thread launches an app or reports one as crashed.
    let mut pending = pending();
    while let Some((_, work)) = pending.pop_last() {
        work();
    }
    std::process::exit(code)
}

impl Cleanup {
    pub fn new(work: impl FnOnce() + Send + 'static) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);

        let id = COUNT.fetch_add(1, Ordering::Relaxed);
        pending().insert(id, Box::new(work));
        Self(id)
    }

    /// Leaves the work undone.
    pub fn cancel(self) {
        pending().remove(&self.0);
    }

    /// Does the work now, unless it has been done.
    pub fn run(&self) {
        let mut pending = pending();
        if let Some(work) = pending.remove(&self.0) {
            work();
        }
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        self.run();
    }
}

fn pending() -> MutexGuard<'static, Pending> {
    static PENDING: Mutex<Pending> = Mutex::new(BTreeMap::new());
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}
