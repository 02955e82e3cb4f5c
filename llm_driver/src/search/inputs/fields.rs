//! What is known of each text field.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::coverage::RegionId;
use crate::fingerprint::ControlKey;
use crate::record::Step;

/// How many texts are kept for a field. The oldest go first.
const MOST_ACCEPTED: usize = 16;
const MOST_READERS: usize = 512;
/// Fields that are named by their data would otherwise never stop coming.
const MOST_FIELDS: usize = 2048;

/// A text that was typed into a field.
#[derive(Clone)]
pub struct Typed {
    pub field: ControlKey,
    pub text: String,
    /// Whether a person might have typed it, so that it can fill in a form.
    pub is_sane: bool,
    /// The step after it that made the app act on it.
    pub trigger: Option<Arc<Step>>,
}

#[derive(Clone, Default)]
pub struct Fields(FxHashMap<ControlKey, Arc<Known>>);

#[derive(Clone, Default)]
struct Known {
    accepted: Vec<Typed>,
    /// The regions that have run in answer to its text.
    readers: BTreeSet<RegionId>,
}

impl Fields {
    pub fn accepted(&self, field: ControlKey) -> &[Typed] {
        self.0.get(&field).map_or(&[], |known| &known.accepted)
    }

    pub fn readers(&self, field: ControlKey) -> impl Iterator<Item = RegionId> {
        self.0.get(&field).into_iter().flat_map(|known| &known.readers).copied()
    }

    pub fn accept(&mut self, typed: &Typed) {
        let accepted = &mut self.known(typed.field).accepted;
        accepted.retain(|known| known.text != typed.text);
        accepted.push(typed.clone());
        accepted.drain(..accepted.len().saturating_sub(MOST_ACCEPTED));
    }

    pub fn add_readers(&mut self, field: ControlKey, regions: &[RegionId]) {
        let known = &mut self.known(field).readers;
        for &region in regions {
            if known.len() < MOST_READERS {
                known.insert(region);
            }
        }
    }

    fn known(&mut self, field: ControlKey) -> &mut Known {
        if self.0.len() >= MOST_FIELDS {
            self.0.clear();
        }
        Arc::make_mut(self.0.entry(field).or_default())
    }
}
