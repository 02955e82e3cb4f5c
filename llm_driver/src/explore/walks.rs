//! Decides which walk takes the next launch, and in which order what the launches saw is taken in.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;

use super::campaign::Campaign;
use super::walk::{Walk, Walked};
use crate::engine::Run;

const STEPS_A_WALK: usize = 5_000;
const MOST_WALKS: usize = 16;
/// Fewer steps than this get further in one walk than in two.
const SHORT_RUN: usize = 200;
/// After this many launches in a row that allow no step, a search by time ends.
const MOST_FUTILE: usize = 3;

/// Where a launch comes in an order that does not depend on how long any takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    /// That of the earlier run's finding with this index.
    Retry(usize),
    Walk {
        steps_before: usize,
        walk: usize,
    },
}

pub(super) struct Walks {
    /// Those that are between two launches.
    idle: Vec<Walk>,
    ended: Vec<Walk>,
    plan: Plan,
    /// The launches that must be taken in before any later one.
    awaited: BTreeSet<Turn>,
    arrived: BTreeMap<Turn, Run>,
    running: usize,
}

enum Plan {
    /// A fixed count of walks share the steps, so that one seed gives one run on any machine.
    Steps,
    /// There are as many walks as can run, and none ends before the search does.
    Time { seeds: Rng, walks: usize, futile: usize },
}

impl Walks {
    pub fn new(campaign: &Campaign, steps: Option<usize>, seeds: &mut Rng) -> Self {
        let (plan, idle) = match steps {
            Some(steps) => {
                let count =
                    if steps < SHORT_RUN { 1 } else { (steps / STEPS_A_WALK).clamp(2, MOST_WALKS) };
                let shares = (0..count).map(|index| (index, (steps + index) / count));
                let walk = |(index, share)| Walk::new(campaign, index, share, seeds.fork());
                (Plan::Steps, shares.filter(|&(_, share)| share > 0).map(walk).collect())
            }
            // Until a launch has allowed a step, one that allows none is enough.
            None => {
                (Plan::Time { seeds: seeds.fork(), walks: 0, futile: MOST_FUTILE - 1 }, Vec::new())
            }
        };
        let awaited = idle.iter().map(turn).collect();
        Self { idle, ended: Vec::new(), plan, awaited, arrived: BTreeMap::new(), running: 0 }
    }

    /// Whether no launch runs, and none is worth starting.
    pub fn are_over(&self) -> bool {
        self.running == 0
            && match self.plan {
                Plan::Steps => self.idle.is_empty(),
                Plan::Time { futile, .. } => futile >= MOST_FUTILE,
            }
    }

    /// The walk that is to take a launch now, if any can.
    pub fn next(&mut self, campaign: &Campaign) -> Option<(Turn, Walk)> {
        self.idle.sort_by_key(turn);
        let walk = match &mut self.plan {
            Plan::Steps => (!self.idle.is_empty()).then(|| self.idle.remove(0))?,
            Plan::Time { futile: MOST_FUTILE.., .. } => return None,
            // The one that has gone furthest knows the app best.
            Plan::Time { seeds, walks, .. } => self.idle.pop().unwrap_or_else(|| {
                *walks += 1;
                Walk::new(campaign, *walks, usize::MAX, seeds.fork())
            }),
        };
        self.running += 1;
        Some((turn(&walk), walk))
    }

    /// Takes `walk` back after a launch.
    pub fn put_back(&mut self, walk: Walk) {
        self.running -= 1;
        match &mut self.plan {
            Plan::Steps if walk.is_futile() || !walk.has_steps_left() => self.ended.push(walk),
            Plan::Steps => {
                self.awaited.insert(turn(&walk));
                self.idle.push(walk);
            }
            Plan::Time { futile, .. } => {
                *futile = if walk.is_futile() { *futile + 1 } else { 0 };
                self.idle.push(walk);
            }
        }
    }

    /// Lets no walk take another launch.
    pub fn stop(&mut self) {
        for walk in self.idle.drain(..) {
            self.awaited.remove(&turn(&walk));
            self.ended.push(walk);
        }
        if let Plan::Time { futile, .. } = &mut self.plan {
            *futile = MOST_FUTILE;
        }
    }

    /// Holds later launches back until that of `turn` has arrived, if the order matters.
    pub fn expect(&mut self, turn: Turn) {
        self.awaited.extend(matches!(self.plan, Plan::Steps).then_some(turn));
    }

    pub fn arrive(&mut self, turn: Turn, run: Run) {
        self.awaited.remove(&turn);
        self.arrived.insert(turn, run);
    }

    /// What the next launch in order has seen, once it has arrived.
    pub fn take_run(&mut self) -> Option<Run> {
        let first = self.arrived.first_entry()?;
        self.awaited.first().is_none_or(|awaited| first.key() < awaited).then(|| first.remove())
    }

    /// What each walk has reached.
    pub fn finish(mut self) -> impl Iterator<Item = Walked> {
        self.stop();
        self.ended.sort_by_key(|walk| walk.index);
        self.ended.into_iter().map(Walk::finish)
    }
}

fn turn(walk: &Walk) -> Turn {
    Turn::Walk { steps_before: walk.steps_taken(), walk: walk.index }
}
