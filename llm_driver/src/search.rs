//! Picks steps as a fuzzer picks inputs: it keeps those that reach something new, and goes on from them.
//!
//! ```text
//! Corpus ─► Scheduler ─► Plan ─► a launch: the approach, then stages ─► Lessons ─► Corpus
//! ```
//!
//! A launch works on its own copy of what is known, so its steps follow from its plan alone.

mod approach;
mod choices;
mod corpus;
mod draw;
mod inputs;
mod knowledge;
mod launch;
mod moves;
mod provokers;
mod scheduler;
mod settings;
mod stages;
mod typing;
mod walker;

pub use choices::Choices;
pub use corpus::{Entry, Feature};
pub use launch::Plan;
pub use provokers::Provokers;
pub use settings::Settings;
pub use walker::{Lessons, Observer, Watched};

use std::path::Path;

use fastrand::Rng;
use llm_schema::Action;
use rustc_hash::FxHashSet;

use self::knowledge::Knowledge;
use self::scheduler::{Scheduler, Seed};
use crate::changes::Changes;
use crate::coverage::Map;
use crate::files::corpus::{StoredCorpus, StoredEntry};

/// All that a search has learnt, and what it will start from next.
pub struct Search {
    known: Knowledge,
    scheduler: Scheduler,
    stored: StoredCorpus,
    /// The indices of the stored entries whose steps a launch has got through.
    replayed: FxHashSet<usize>,
    is_resumed: bool,
    random: Rng,
}

impl Search {
    /// It takes the steps of the `stored` corpus again if it `goes_on`, and else only keeps them.
    pub fn new(seed: u64, stored: StoredCorpus, goes_on: bool) -> Self {
        let mut scheduler = Scheduler::default();
        if goes_on {
            for (index, entry) in stored.entries.iter().enumerate() {
                scheduler.add_seed(Seed::Stored(index, entry.clone()));
            }
        }
        let earlier_runs = if goes_on { stored.runs } else { 0 };
        let random = Rng::with_seed(seed ^ earlier_runs.rotate_right(16));
        Self {
            known: Knowledge::default(),
            scheduler,
            stored,
            replayed: FxHashSet::default(),
            is_resumed: earlier_runs > 0,
            random,
        }
    }

    /// Whether it goes on from an earlier search.
    pub fn is_resumed(&self) -> bool {
        self.is_resumed
    }

    /// Has a launch start with `actions`, which were written for this app.
    pub fn add_path(&mut self, actions: Vec<Action>) {
        self.scheduler.add_seed(Seed::Path(actions));
    }

    /// Has the search stay near the `changes` to the workspace at `root`.
    pub fn aim_at(&mut self, changes: &Changes, root: &Path) {
        self.scheduler.aim_at(changes.within(root));
    }

    /// The shortest way to each region, and to each kind of widget and outcome.
    pub fn sights(&self) -> impl Iterator<Item = &Entry> {
        self.known.sights.entries()
    }

    /// The next launch. Until the first has ended, the app has no `map`.
    pub fn plan(&mut self, map: Option<&Map>, settings: &Settings) -> Plan {
        let mut random = self.random.fork();
        let start = self.scheduler.next(&mut self.known, map, settings.is_uniform, &mut random);
        Plan { start, known: self.known.clone(), random }
    }

    /// Takes in what the launch of a plan has shown.
    pub fn learn(&mut self, lessons: Lessons) {
        let features = self.known.corpus.features();
        lessons.all.iter().for_each(|lesson| self.known.learn(lesson));
        self.known.tries.add(&lessons.tries);
        self.replayed.extend(lessons.replayed);

        let has_found = self.known.corpus.features() > features;
        self.scheduler.note_launch(has_found);
        // With nothing else to find, the experiments are worth making again in other states.
        if !has_found {
            self.known.tries.allow_one_more();
        }
    }

    /// The corpus for the next search, with the stored entries that this one has not got to.
    pub fn into_stored(self, map: Option<&Map>) -> StoredCorpus {
        let Self { known, mut stored, replayed, .. } = self;
        let earlier = stored.entries.into_iter().enumerate();
        let waiting = earlier.filter(|(index, _)| !replayed.contains(index));
        stored.entries = waiting.map(|(_, entry)| entry).collect();

        let entries = known.corpus.entries().filter(|entry| !entry.way.is_empty());
        stored.entries.extend(entries.map(|entry| {
            let lines = map.map(|map| map.lines(entry.regions())).unwrap_or_default();
            StoredEntry::new(entry.way.iter().map(|step| &step.action), lines)
        }));
        stored.runs += 1;
        stored
    }
}
