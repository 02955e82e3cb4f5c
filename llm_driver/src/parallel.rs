//! Work on several copies of an app at once.

use rayon::prelude::*;

use crate::error::{Context, Result};

/// The results of `work` on each item and its index, in order, from `jobs` threads.
pub fn map<I: Sync, T: Send>(
    items: &[I],
    jobs: usize,
    work: impl Fn(usize, &I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(items.len()).max(1)).build();
    let items = items.par_iter().with_max_len(1).enumerate();
    pool.cannot("start threads")?.install(|| items.map(|(index, item)| work(index, item)).collect())
}
