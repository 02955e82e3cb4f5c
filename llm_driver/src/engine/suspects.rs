//! Keeps what is suspected, with the ways to it, until it can be confirmed.

use std::collections::BTreeMap;

use llm_schema::Action;
use rustc_hash::FxHashSet;

use super::Suspicion;
use crate::monitor::{Origin, Way};
use crate::monitors::Kind;
use crate::record::Step;

/// How many ways to each suspect are kept.
const MOST_WAYS: usize = 4;
/// How many of the steps that followed a sighting are kept with it.
const STEPS_AFTER: usize = 40;

#[derive(Debug, Default)]
pub struct Suspects {
    /// In the order in which they were first seen.
    all: Vec<Suspect>,
    cleared: FxHashSet<(Kind, u64)>,
    /// For each cause seen in this launch, after how many steps it first was.
    fresh: BTreeMap<u64, usize>,
}

/// All that is known against one cause.
#[derive(Debug, Clone)]
pub struct Suspect {
    pub suspicion: Suspicion,
    pub count: usize,
    /// Shortest first.
    pub(super) ways: Vec<Way>,
}

impl Suspects {
    /// Counts a sighting after this many `steps` of the launch.
    pub(super) fn add(&mut self, suspicion: &Suspicion, steps: usize) {
        if !self.is_cleared(suspicion) {
            self.fresh.entry(suspicion.cause()).or_insert(steps);
            self.entry(suspicion).count += 1;
        }
    }

    pub(super) fn clear(&mut self, kind: Kind, keys: Vec<u64>) {
        self.cleared.extend(keys.into_iter().map(|key| (kind, key)));
    }

    fn is_cleared(&self, suspicion: &Suspicion) -> bool {
        self.cleared.contains(&(suspicion.kind, suspicion.sighting.key))
    }

    /// Drops a model's failed `check` that holds now, if the `steps` since have only waited.
    pub(super) fn withdraw(&mut self, check: &str, steps: &[Step]) {
        let cause = Suspicion::new(Kind::FailedCheck, Origin::ModelCheck, check, "").cause();
        let is_passive = |step: &Step| step.action.is_passive();

        if self.fresh.get(&cause).is_some_and(|&since| steps[since..].iter().all(is_passive)) {
            self.remove(cause);
        }
    }

    pub fn remove(&mut self, cause: u64) {
        self.fresh.remove(&cause);
        self.all.retain(|suspect| suspect.suspicion.cause() != cause);
    }

    /// Keeps the way to each suspect that showed in the launch which took these `steps`.
    pub(super) fn end_launch(&mut self, steps: &[Step]) {
        for suspect in &mut self.all {
            if let Some(length) = self.fresh.remove(&suspect.suspicion.cause()) {
                let steps = steps[..steps.len().min(length + STEPS_AFTER)].to_vec();
                suspect.add_ways([Way { steps, length }]);
            }
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.cleared.extend(other.cleared);
        for theirs in other.all {
            let ours = self.entry(&theirs.suspicion);
            ours.count += theirs.count;
            ours.add_ways(theirs.ways);
        }
    }

    fn entry(&mut self, suspicion: &Suspicion) -> &mut Suspect {
        match self.all.iter().position(|known| known.suspicion.cause() == suspicion.cause()) {
            Some(index) => &mut self.all[index],
            None => self.all.push_mut(Suspect {
                suspicion: suspicion.clone(),
                count: 0,
                ways: Vec::new(),
            }),
        }
    }

    pub fn get(&self, cause: u64) -> Option<&Suspect> {
        self.all.iter().find(|suspect| suspect.suspicion.cause() == cause)
    }

    pub fn is_empty(&self) -> bool {
        self.list().is_empty()
    }

    /// Those that count, worst first. Of a group only one does, and a lead only if there is no other.
    pub fn list(&self) -> Vec<&Suspect> {
        let counts = |Suspect { suspicion, count, .. }: &&Suspect| {
            *count > suspicion.sighting.repeats && !self.is_cleared(suspicion)
        };
        let mut suspects: Vec<_> = self.all.iter().filter(counts).collect();
        suspects
            .sort_by_key(|Suspect { suspicion, .. }| (suspicion.kind, suspicion.sighting.is_lead));

        let mut groups = FxHashSet::default();
        suspects.retain(|Suspect { suspicion, .. }| {
            groups.insert((suspicion.kind, suspicion.sighting.group))
        });
        suspects
    }

    /// How many steps led to `suspicion` in this launch.
    pub(super) fn steps_to(&self, suspicion: &Suspicion) -> usize {
        self.fresh.get(&suspicion.cause()).copied().unwrap_or_default()
    }
}

impl Suspect {
    /// The shortest known way to it.
    pub fn steps(&self) -> &[Step] {
        self.ways.first().map_or(&[], |way| &way.steps[..way.length])
    }

    /// The steps of that way which act on the app.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.steps().iter().map(|step| &step.action).filter(|action| !action.is_passive())
    }

    fn add_ways(&mut self, ways: impl IntoIterator<Item = Way>) {
        self.ways.extend(ways);
        self.ways.sort_by_key(|way| way.length);
        self.ways.truncate(MOST_WAYS);
    }
}
