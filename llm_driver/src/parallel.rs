//! Work on several copies of an app at once.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::error::{Context, Result};

/// The results of `work` on each item and its index, in order, from `jobs` threads.
pub fn map<I: Sync, T: Send>(
    items: &[I],
    jobs: usize,
    work: impl Fn(usize, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    if items.is_empty() {
        return Ok(Vec::new());
    }
    let items = items.par_iter().with_max_len(1).enumerate();
    pool(jobs)?.install(|| items.map(|(index, item)| work(index, item)).collect())
}

/// Threads for this many `jobs`.
pub fn pool(jobs: usize) -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(jobs.max(1)).build().cannot("start threads")
}

/// The `jobs` of the [`pool`] whose work this is, or else one.
pub fn width() -> usize {
    rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads())
}

/// The results of `work` on each item, in order, at least up to the first that `is_last`. Threads of
/// the surrounding [`pool`] that have run out of their own work take a share.
pub fn until<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
) -> Vec<T> {
    let last = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        let result = (index < last.load(Ordering::Relaxed)).then(|| work(item))?;
        if is_last(&result) {
            last.fetch_min(index, Ordering::Relaxed);
        }
        Some(result)
    };

    let results: Vec<Option<T>> = match width() {
        1 => items.iter().enumerate().map(attempt).collect(),
        _ => items.par_iter().with_max_len(1).enumerate().map(attempt).collect(),
    };
    results.into_iter().map_while(|result| result).collect()
}

/// Locks `mutex`, also after a thread has panicked with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
