//! Keeps what the rules have said, until the run is over and it can be weighed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::{Move, Watch};
use crate::report::{Finding, Kind};
use crate::rules::{Remarks, Suspicion, digest};

/// How many ways to each suspect are kept.
const MOST_WAYS: usize = 4;
/// How many of the moves that followed a sighting are kept with it.
const SEQUEL: usize = 40;

#[derive(Debug, Default)]
pub(crate) struct Docket {
    dossiers: BTreeMap<u64, Dossier>,
    acquitted: FxHashSet<u64>,
    /// The first sighting of each cause in the present launch, as a length of its path.
    fresh: BTreeMap<u64, usize>,
}

/// All that is known against one cause.
#[derive(Debug)]
pub(super) struct Dossier {
    pub suspicion: Suspicion,
    pub sightings: usize,
    /// Shortest first.
    pub ways: Vec<Way>,
}

/// The moves of one launch, and after how many of them the suspect showed.
#[derive(Debug, Clone)]
pub(super) struct Way {
    pub moves: Vec<Move>,
    pub length: usize,
}

impl Docket {
    /// Takes in the remarks on the last step of `watch`.
    pub fn file(&mut self, remarks: Remarks, watch: &Watch<'_>) {
        self.acquitted.extend(remarks.acquittals);

        for suspicion in
            remarks.suspicions.into_iter().filter(|it| !self.acquitted.contains(&it.cause))
        {
            let cause = suspicion.cause;
            self.fresh.entry(cause).or_insert(watch.path.len());
            self.dossiers
                .entry(cause)
                .or_insert(Dossier { suspicion, sightings: 0, ways: Vec::new() })
                .sightings += 1;
        }
    }

    /// Keeps the ways to what was seen in the launch that `watch` followed.
    pub fn close_launch(&mut self, watch: &Watch<'_>) {
        for (cause, length) in std::mem::take(&mut self.fresh) {
            let moves = watch.path[..watch.path.len().min(length + SEQUEL)].to_vec();
            self.dossiers.entry(cause).and_modify(|dossier| dossier.add([Way { moves, length }]));
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.acquitted.extend(other.acquitted);

        for (cause, theirs) in other.dossiers {
            let empty = Dossier { suspicion: theirs.suspicion, sightings: 0, ways: Vec::new() };
            let ours = self.dossiers.entry(cause).or_insert(empty);
            ours.sightings += theirs.sightings;
            ours.add(theirs.ways);
        }
    }

    /// Forgets the kinds of bug that somebody else looks after.
    pub fn dismiss(&mut self, kinds: &[Kind]) {
        self.dossiers.retain(|_, dossier| !kinds.contains(&dossier.suspicion.kind));
    }

    /// Each suspect as it was seen, for a run that may not live to confirm them.
    pub fn unconfirmed(&self) -> Vec<Finding> {
        let finding = |Dossier { suspicion, ways, .. }: &Dossier| {
            suspicion.finding(&ways[0].moves[..ways[0].length])
        };
        self.suspects().into_iter().map(finding).collect()
    }

    /// The cause of each suspect.
    pub fn causes(&self) -> Vec<u64> {
        self.suspects().iter().map(|dossier| dossier.suspicion.cause).collect()
    }

    /// How many suspects there are so far.
    pub fn count(&self) -> usize {
        self.dossiers.values().filter(|dossier| self.stands(dossier)).count()
    }

    fn stands(&self, Dossier { suspicion, sightings, .. }: &Dossier) -> bool {
        *sightings >= suspicion.needs && !self.acquitted.contains(&suspicion.cause)
    }

    /// The suspects, worst first. The controls of one line that are out of reach count as one.
    pub(super) fn suspects(&self) -> Vec<&Dossier> {
        let mut suspects: Vec<_> =
            self.dossiers.values().filter(|it| self.stands(it) && !it.ways.is_empty()).collect();
        suspects
            .sort_by_key(|it| (it.suspicion.kind, it.suspicion.source.clone(), it.ways[0].length));

        let mut lines = BTreeSet::new();
        suspects.retain(|it| {
            it.suspicion.kind != Kind::Unreachable || lines.insert(digest(&it.suspicion.source))
        });
        suspects
    }
}

impl Dossier {
    fn add(&mut self, ways: impl IntoIterator<Item = Way>) {
        self.ways.extend(ways);
        self.ways.sort_by_key(|way| way.length);
        self.ways.truncate(MOST_WAYS);
    }
}
