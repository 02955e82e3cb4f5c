//! Answers `getrandom` with bytes that follow from a seed, so that a replay meets the same app.

use std::fs;
use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::caller::{Caller, Reply};

/// The most bytes of one answer. Any caller must be ready for a short one past 256.
const LONGEST: u64 = 1 << 16;

pub(super) struct Random {
    seed: Option<u64>,
    /// By the name of the threads that draw from it, and whether they are main ones. With one stream
    /// for all, their timing would count.
    streams: FxHashMap<(Vec<u8>, bool), Rng>,
}

impl Random {
    /// With no `seed`, the kernel answers.
    pub fn new(seed: Option<u64>) -> Self {
        Self { seed, streams: FxHashMap::default() }
    }

    pub fn answer(&mut self, caller: &Caller) -> Reply {
        let Some(seed) = self.seed else { return Reply::Proceed };
        let is_main = caller.number_in("status", "Tgid:") == Some(caller.thread.cast_signed());
        let threads = (fs::read(caller.proc("comm")).unwrap_or_default(), is_main);
        let stream = self
            .streams
            .entry(threads)
            .or_insert_with_key(|threads| Rng::with_seed(FxBuildHasher.hash_one((seed, threads))));

        let mut bytes = vec![0; caller.arguments[1].min(LONGEST) as usize];
        stream.fill(&mut bytes);
        caller.write(caller.arguments[0], &bytes).map_or(Reply::Proceed, Reply::Filled)
    }
}
