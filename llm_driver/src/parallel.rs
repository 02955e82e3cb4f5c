//! Work on several copies of an app at once.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

use crate::App;

/// How many copies of `app` may run: as many as were `asked` for, or else one for each core.
pub(crate) fn jobs(app: &App, asked: Option<NonZeroUsize>) -> usize {
    // Copies that share a home, a process or a screen would disturb each other.
    let is_shared = !app.can_replay() || app.launch.window;
    let jobs = asked.or_else(|| thread::available_parallelism().ok());
    jobs.filter(|_| !is_shared).map_or(1, NonZeroUsize::get)
}

/// The results of `work` on each item and its place, in order. After an error no item is begun.
pub(crate) fn map<I: Sync, T: Send, E: Send>(
    items: &[I],
    jobs: usize,
    work: impl Fn(usize, &I) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut results = Vec::new();
        loop {
            let place = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(place) else { return results };

            let stop = |_: &E| next.store(items.len(), Ordering::Relaxed);
            results.push((place, work(place, item).inspect_err(stop)));
        }
    };

    let mut results: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.min(items.len())).map(|_| scope.spawn(worker)).collect();
        let results = workers.into_iter().map(|worker| worker.join());
        results.flat_map(|done| done.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    });
    results.sort_by_key(|(place, _)| *place);
    results.into_iter().map(|(_, result)| result).collect()
}
