//! What has become of each suspect, and which one is to be worked on next.

use rustc_hash::{FxHashMap, FxHashSet};

use super::progress::Found;
use crate::app::App;
use crate::engine::{Replay, Rules, Suspect, Suspects, Verified};
use crate::monitor::Origin;
use crate::report::{Finding, Kind, Severity, Verdict};

/// A suspect is confirmed, and then at most once reconsidered or shortened.
const MOST_ATTEMPTS: usize = 2;

pub(super) struct Docket<'a> {
    app: &'a App,
    rules: &'a Rules,
    fail_on: Severity,
    /// Whether a suspect is first tried with the ways that it had when it was admitted. Later ones
    /// may be shorter, but which of those have arrived depends on the machine.
    is_reproducible: bool,
    entries: FxHashMap<u64, Entry>,
    /// The causes of the suspects that count now, worst first.
    listed: Vec<u64>,
}

struct Entry {
    /// What the last attempt has come to, or before any, the suspect as it was seen.
    outcome: Option<Verified>,
    first_ways: Option<Suspect>,
    /// Whether the verdict depends on its replay.
    can_fail: bool,
    /// Whether a later step may show that it is no fault.
    is_revocable: bool,
    /// Whether it is against a model's draft, so that only a review can confirm it.
    is_drafted: bool,
    /// The length of its shortest way now, and when it was last tried.
    shortest: usize,
    tried: usize,
    attempts: usize,
    needs_pictures: bool,
    is_busy: bool,
    is_announced: bool,
}

/// Work on one suspect.
#[derive(Debug, Clone, Copy)]
pub(super) struct Errand {
    pub cause: u64,
    pub task: Task,
    pub urgency: Urgency,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Task {
    Confirm,
    /// Confirm it again, by a shorter way that has been found since.
    Reconsider,
    /// Go on shrinking a finding whose first share of time was too short.
    Shorten,
    Capture,
}

/// The most urgent comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Urgency {
    /// A crash or a hang.
    Blocker,
    /// The verdict depends on it.
    Verdict,
    /// It gives a bug its pictures.
    Evidence,
    /// It makes a bug easier to follow, or a lead surer.
    Polish,
    /// It is about something that fails no run.
    Note,
}

impl<'a> Docket<'a> {
    pub fn new(app: &'a App, rules: &'a Rules, fail_on: Severity, is_reproducible: bool) -> Self {
        let (entries, listed) = Default::default();
        Self { app, rules, fail_on, is_reproducible, entries, listed }
    }

    /// Catches up with `suspects`.
    pub fn admit(&mut self, suspects: &Suspects) {
        self.listed.clear();
        for suspect in suspects.list() {
            let cause = suspect.suspicion.cause();
            let entry = self.entries.entry(cause).or_insert_with(|| {
                let seen = suspect.out_of_time(self.app, self.rules);
                Entry {
                    can_fail: seen.effect(self.fail_on) != Verdict::Passed
                        || suspect.suspicion.kind == Kind::Difference
                            && !suspect.suspicion.sighting.is_lead,
                    outcome: Some(seen),
                    first_ways: self.is_reproducible.then(|| suspect.clone()),
                    is_revocable: suspect.suspicion.kind.about().is_revocable,
                    is_drafted: is_drafted(suspect),
                    shortest: 0,
                    tried: 0,
                    attempts: 0,
                    needs_pictures: false,
                    is_busy: false,
                    is_announced: false,
                }
            });
            entry.shortest = suspect.steps().len();
            self.listed.push(cause);
        }
    }

    /// All that can be done now, most urgent first. Until the run `is_ripe`, what later steps may
    /// clear or shorten waits.
    pub fn errands(&self, is_ripe: bool) -> Vec<Errand> {
        let errand = |&cause: &u64| {
            let (task, urgency) = self.entries[&cause].next(is_ripe, self.fail_on)?;
            Some(Errand { cause, task, urgency })
        };
        let mut errands: Vec<_> = self.listed.iter().filter_map(errand).collect();
        errands.sort_by_key(|errand| (errand.urgency, errand.task != Task::Confirm));
        errands
    }

    /// Marks `errand` as begun, and gives its suspect and what has been made of that so far.
    pub fn begin(&mut self, errand: Errand, suspects: &Suspects) -> (Suspect, Option<Finding>) {
        let entry = self.entry(errand.cause);
        let latest = || suspects.get(errand.cause).expect("it is listed").clone();
        let suspect = entry.first_ways.take().unwrap_or_else(latest);

        entry.is_busy = true;
        if errand.task != Task::Capture {
            entry.attempts += 1;
            entry.tried = suspect.steps().len();
        }
        (suspect, entry.outcome.as_ref().map(|verified| verified.finding.clone()))
    }

    /// Takes in what a replay has shown. A second attempt that has come to less changes nothing.
    pub fn settle(&mut self, errand: Errand, outcome: Option<Verified>) {
        let entry = self.entry(errand.cause);
        entry.is_busy = false;

        let outcome = match (errand.task, &entry.outcome, outcome) {
            (Task::Shorten, Some(old), Some(mut new))
                if new.finding.confirmed && new.finding.steps.len() <= old.finding.steps.len() =>
            {
                new.finding.shrunk_from = new.finding.shrunk_from.max(old.finding.shrunk_from);
                Some(new)
            }
            (Task::Shorten, ..) => return,
            (Task::Reconsider, _, Some(new)) if new.replay != Replay::Reproduced => return,
            (.., outcome) => outcome,
        };
        entry.needs_pictures = outcome.is_some();
        // A lead that has now been proven is news again.
        let is_proven = outcome.as_ref().is_some_and(|verified| verified.finding.confirmed);
        entry.is_announced &= !(is_proven && errand.task == Task::Reconsider);
        entry.outcome = outcome;
    }

    /// Takes in what a model's review has made of a suspect. That is its last attempt.
    pub fn overrule(&mut self, cause: u64, outcome: Option<Verified>) {
        let entry = self.entry(cause);
        let is_confirmed = outcome.as_ref().is_some_and(|verified| verified.finding.confirmed);
        entry.is_announced &= !is_confirmed;
        (entry.attempts, entry.needs_pictures, entry.outcome) =
            (MOST_ATTEMPTS, is_confirmed, outcome);
    }

    /// The findings so far that fail the run, or that a review has confirmed.
    pub fn bugs(&self) -> impl Iterator<Item = &Finding> {
        self.interim().map(|verified| &verified.finding).filter(|finding| {
            finding.confirmed && (finding.severity >= self.fail_on || finding.review.is_some())
        })
    }

    /// The leads that have recurred, and that would fail the run if they were proofs, with their causes.
    pub fn leads(&self) -> Vec<(u64, Verified)> {
        let outcomes = self
            .listed
            .iter()
            .filter_map(|cause| Some((*cause, self.entries[cause].outcome.clone()?)));
        let counts = |(_, Verified { finding, replay, .. }): &(u64, Verified)| {
            finding.lead
                && finding.severity >= self.fail_on
                && finding.silenced.is_none()
                && *replay == Replay::Reproduced
        };
        outcomes.filter(counts).collect()
    }

    /// Takes in a finding with its pictures.
    pub fn illustrate(&mut self, cause: u64, finding: Finding) {
        let entry = self.entry(cause);
        (entry.is_busy, entry.needs_pictures) = (false, false);
        entry.outcome.iter_mut().for_each(|verified| verified.finding = finding.clone());
    }

    /// The findings that have been replayed and that nothing can take back, each only once.
    pub fn news(&mut self) -> Vec<&mut Finding> {
        let is_news = |entry: &Entry| {
            let is_sure = |verified: &Verified| verified.replay == Replay::Reproduced;
            !entry.is_announced && !entry.is_revocable && entry.outcome.iter().any(is_sure)
        };
        let entries = self.entries.iter_mut();
        let news = entries.filter(|(cause, entry)| is_news(entry) && self.listed.contains(cause));
        news.filter_map(|(_, entry)| {
            entry.is_announced = true;
            entry.outcome.as_mut().map(|verified| &mut verified.finding)
        })
        .collect()
    }

    /// The findings so far, without those that later steps may clear.
    pub fn interim(&self) -> impl Iterator<Item = &Verified> {
        let entries = self.listed.iter().map(|cause| &self.entries[cause]);
        entries.filter(|entry| !entry.is_revocable).flat_map(|entry| &entry.outcome)
    }

    /// The causes of all the suspects that have ever counted.
    pub fn causes(&self) -> FxHashSet<u64> {
        self.entries.keys().copied().collect()
    }

    pub fn found(&self) -> Found {
        let mut found = Found::default();
        let mut causes = FxHashSet::default();
        for Verified { finding, replay, .. } in self.interim() {
            if finding
                .cause
                .as_ref()
                .is_some_and(|cause| !causes.insert((cause, finding.confirmed)))
            {
                continue;
            }
            let is_major = finding.severity >= self.fail_on && finding.silenced.is_none();
            match replay {
                _ if finding.fails(self.fail_on) => found.bugs += 1,
                _ if finding.matters(self.fail_on) => found.differences += 1,
                Replay::OutOfTime if is_major && !finding.lead => found.open += 1,
                _ => found.notes += 1,
            }
        }
        found
    }

    /// What has become of `suspect`, unless it has been cleared.
    pub fn verified(&self, suspect: &Suspect) -> Option<Verified> {
        let mut verified = self.entries.get(&suspect.suspicion.cause())?.outcome.clone()?;
        if verified.replay == Replay::OutOfTime {
            return Some(suspect.out_of_time(self.app, self.rules));
        }
        verified.finding.count = suspect.count;
        Some(verified)
    }

    fn entry(&mut self, cause: u64) -> &mut Entry {
        self.entries.get_mut(&cause).expect("it has been admitted")
    }
}

impl Entry {
    fn next(&self, is_ripe: bool, fail_on: Severity) -> Option<(Task, Urgency)> {
        let finding = &self.outcome.as_ref()?.finding;
        let urgency = |urgency| if self.can_fail { urgency } else { Urgency::Note };
        let is_blocker = finding.severity == Severity::Blocker;
        let has_new_way = is_ripe && self.can_fail && self.shortest < self.tried;

        Some(match self.attempts {
            _ if self.is_busy || self.is_revocable && !is_ripe => return None,
            0 if self.is_drafted => return None,
            0 if is_blocker => (Task::Confirm, urgency(Urgency::Blocker)),
            0 => (Task::Confirm, urgency(Urgency::Verdict)),
            1 if has_new_way && !finding.confirmed => (Task::Reconsider, Urgency::Polish),
            _ if self.needs_pictures && finding.matters(fail_on) => {
                (Task::Capture, Urgency::Evidence)
            }
            1 if finding.partly_shrunk && finding.matters(fail_on) => {
                (Task::Shorten, Urgency::Polish)
            }
            _ if self.needs_pictures => (Task::Capture, Urgency::Note),
            _ => return None,
        })
    }
}

/// Whether it is a counterexample to a property that a model has written.
pub(super) fn is_drafted(suspect: &Suspect) -> bool {
    suspect.suspicion.origin == Origin::ModelNote
}
