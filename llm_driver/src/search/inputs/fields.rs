//! What is known of each text field.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::coverage::RegionId;
use crate::record::Step;

/// How many texts are kept for a field. The oldest go first.
const MOST_ACCEPTED: usize = 16;
const MOST_READERS: usize = 512;

/// A text that was typed into a field.
#[derive(Clone)]
pub struct Typed {
    pub field: u64,
    pub text: String,
    /// Whether a person might have typed it, so that it can fill in a form.
    pub is_sane: bool,
    /// The step after it that made the app act on it.
    pub trigger: Option<Arc<Step>>,
}

#[derive(Clone, Default)]
pub struct Fields(FxHashMap<u64, Arc<Known>>);

#[derive(Clone, Default)]
struct Known {
    accepted: Vec<Typed>,
    /// The regions that have run in answer to its text.
    readers: BTreeSet<RegionId>,
}

impl Fields {
    pub fn accepted(&self, field: u64) -> &[Typed] {
        self.0.get(&field).map_or(&[], |known| &known.accepted)
    }

    pub fn readers(&self, field: u64) -> impl Iterator<Item = RegionId> {
        self.0.get(&field).into_iter().flat_map(|known| &known.readers).copied()
    }

    /// Whether [`add_readers`](Self::add_readers) would keep `region`.
    pub fn lacks_reader(&self, field: u64, region: RegionId) -> bool {
        let has_room = |known: &Arc<Known>| known.readers.len() < MOST_READERS;
        self.0.get(&field).is_none_or(|known| has_room(known) && !known.readers.contains(&region))
    }

    pub fn accept(&mut self, typed: &Typed) {
        let accepted = &mut self.known(typed.field).accepted;
        accepted.retain(|known| known.text != typed.text);
        accepted.push(typed.clone());
        accepted.drain(..accepted.len().saturating_sub(MOST_ACCEPTED));
    }

    pub fn add_readers(&mut self, field: u64, regions: &[RegionId]) {
        let readers = &mut self.known(field).readers;
        readers.extend(regions.iter().take(MOST_READERS.saturating_sub(readers.len())));
    }

    fn known(&mut self, field: u64) -> &mut Known {
        Arc::make_mut(self.0.entry(field).or_default())
    }
}
