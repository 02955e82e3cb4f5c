//! Another build of an app, which takes each step beside it.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};

use rustc_hash::FxHashSet;

use crate::coverage::{Lines, Regions};
use crate::parallel::lock;

#[derive(Debug, Default)]
pub(crate) struct Base {
    pub program: PathBuf,
    /// The lines of the app that the base lacks.
    pub changed: Lines,
    /// The app's regions that have any of them.
    pub changed_regions: OnceLock<Regions>,
    /// The keys of what has turned out to differ from one launch to the next.
    pub noise: Mutex<FxHashSet<u64>>,
    /// The faults that both builds have.
    pub shared: Mutex<FxHashSet<u64>>,
    /// The kinds of step after which the pictures of both have been the same.
    pub alike: Mutex<FxHashSet<u64>>,
}

impl Base {
    pub fn new(program: PathBuf, changed: Lines) -> Self {
        Self { program, changed, ..Self::default() }
    }

    /// Another `program` as the base, of which no pictures are taken where none are of this one.
    pub(super) fn replaced_by(&self, program: PathBuf) -> Self {
        Self { program, alike: lock(&self.alike).clone().into(), ..Self::default() }
    }
}
