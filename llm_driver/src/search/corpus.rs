//! The shortest known way to each thing that has been reached.
//!
//! An entry lasts for as long as it is the shortest way to anything. So the corpus shrinks whenever a
//! launch finds a shortcut, and is never larger than the app.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::coverage::RegionId;
use crate::record::Step;

/// An app whose screens depend on its data would otherwise never run out of new ones.
const MOST_SCREENS: usize = 2048;

/// The steps from a launch to a state. Ways that start alike share those steps.
pub type Way = Vec<Arc<Step>>;

/// Something that makes a way worth keeping, the first time that it is reached.
///
/// How often a region has run is none, as that depends on how the app's messages were batched.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Feature {
    Region(RegionId),
    /// The key of a fingerprint.
    Screen(u64),
    /// A kind of widget or of outcome.
    Sight(u64),
}

#[derive(Clone)]
pub struct Entry {
    pub way: Way,
    /// The screen that it leads to.
    pub place: u64,
    /// What it was the shortest way to when it was added.
    pub features: Vec<Feature>,
}

#[derive(Clone, Default)]
pub struct Corpus {
    /// By a number that counts up.
    slots: BTreeMap<usize, Slot>,
    next_id: usize,
    /// The entry of each feature. One that only an ending has reached has none.
    shortest: FxHashMap<Feature, Option<Shortest>>,
    screens: usize,
}

#[derive(Clone)]
struct Slot {
    entry: Arc<Entry>,
    /// How many features it is still the shortest way to.
    features: usize,
    picks: u32,
}

#[derive(Clone, Copy)]
struct Shortest {
    id: usize,
    steps: usize,
}

impl Entry {
    pub fn regions(&self) -> impl Iterator<Item = RegionId> {
        self.features.iter().filter_map(|feature| match *feature {
            Feature::Region(id) => Some(id),
            _ => None,
        })
    }
}

impl Corpus {
    pub fn features(&self) -> usize {
        self.shortest.len()
    }

    pub fn is_new(&self, feature: Feature) -> bool {
        let has_room = matches!(feature, Feature::Region(_)) || self.screens < MOST_SCREENS;
        has_room && !self.shortest.contains_key(&feature)
    }

    /// Whether a way of this many `steps` to `feature` is worth keeping.
    pub fn wants(&self, feature: Feature, steps: usize) -> bool {
        match self.shortest.get(&feature) {
            Some(Some(shortest)) => steps < shortest.steps,
            Some(None) => true,
            None => self.is_new(feature),
        }
    }

    /// Notes `features` that were reached by a step from which there is no going on.
    pub fn note(&mut self, features: &[Feature]) {
        for &feature in features {
            if self.is_new(feature) {
                self.screens += usize::from(!matches!(feature, Feature::Region(_)));
                self.shortest.insert(feature, None);
            }
        }
    }

    /// Keeps `entry` if it is the shortest way to any of its features.
    pub fn add(&mut self, entry: &Arc<Entry>) {
        let (id, steps) = (self.next_id, entry.way.len());
        let mut slot = Slot { entry: entry.clone(), features: 0, picks: u32::MAX };
        self.note(&entry.features);

        for &feature in &entry.features {
            if !self.wants(feature, steps) {
                continue;
            }
            let replaced = self.shortest.insert(feature, Some(Shortest { id, steps })).flatten();
            // A shortcut to what has been tried often is no news.
            slot.picks = slot.picks.min(replaced.map_or(0, |longer| self.release(longer.id)));
            slot.features += 1;
        }
        if slot.features > 0 {
            self.slots.insert(id, slot);
            self.next_id += 1;
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.slots.values().map(|slot| &*slot.entry)
    }

    /// Each entry's id, with how often it has been [picked](Self::pick).
    pub fn candidates(&self) -> impl Iterator<Item = (usize, &Entry, u32)> {
        self.slots.iter().map(|(id, slot)| (*id, &*slot.entry, slot.picks))
    }

    /// The entry with this `id`, and how often it has been picked before.
    pub fn pick(&mut self, id: usize) -> Option<(&Entry, u32)> {
        let slot = self.slots.get_mut(&id)?;
        slot.picks += 1;
        Some((&slot.entry, slot.picks - 1))
    }

    /// Takes one feature from the entry with this `id`, and gives its picks.
    fn release(&mut self, id: usize) -> u32 {
        let Some(slot) = self.slots.get_mut(&id) else { return 0 };
        slot.features -= 1;
        let Slot { features, picks, .. } = *slot;
        if features == 0 {
            self.slots.remove(&id);
        }
        picks
    }
}

#[cfg(test)]
mod tests {
    use llm_schema::Action;

    use super::*;

    fn add(corpus: &mut Corpus, steps: usize, regions: &[RegionId]) -> Vec<usize> {
        let way = (0..steps).map(|_| Arc::new(Step::of(Action::Reopen))).collect();
        let features = regions.iter().copied().map(Feature::Region).collect();
        corpus.add(&Arc::new(Entry { way, place: 0, features }));
        corpus.entries().map(|entry| entry.way.len()).collect()
    }

    #[test]
    fn an_entry_goes_once_shorter_ones_reach_all_that_it_does() {
        let mut corpus = Corpus::default();
        assert_eq!(add(&mut corpus, 9, &[1, 2]), [9]);
        assert_eq!(add(&mut corpus, 9, &[1]), [9]);
        assert_eq!(add(&mut corpus, 3, &[1]), [9, 3]);
        assert_eq!(add(&mut corpus, 4, &[1, 2]), [3, 4]);
    }

    #[test]
    fn what_only_a_crash_has_reached_is_no_news_but_still_needs_a_way() {
        let mut corpus = Corpus::default();
        corpus.note(&[Feature::Region(1)]);
        assert!(!corpus.is_new(Feature::Region(1)));
        assert_eq!(add(&mut corpus, 50, &[1]), [50]);
    }
}
