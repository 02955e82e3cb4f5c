//! Decides which job is next, and how much time it gets. It runs none.
//!
//! What the verdict depends on goes before the search, and all else gets a small share beside it.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::campaign::Campaign;
use super::consultant::State;
use super::docket::{Docket, Errand, Task, Urgency};
use super::job::{Event, Job, Work};
use super::launch::Bounds;
use super::launches::{Arrival, Launches, Turn};
use super::walked::Walked;
use crate::cutoff::Cutoff;
use crate::report::Finding;

// Fractions of the time limit.
/// What is kept back from the search, to confirm what its last launches have seen.
const RESERVE: f64 = 1.0 / 24.0;
const LARGEST_RESERVE: f64 = 1.0 / 12.0;
/// From when the suspects that later steps may clear are replayed.
const RIPE: f64 = 0.5;
/// The most that one errand may take if the verdict does not depend on it.
const LONGEST_SIDE_ERRAND: f64 = 1.0 / 5.0;
/// How long such errands may shrink.
const SHORTENING: f64 = 1.0 / 8.0;
const NOTE_SHRINKING: f64 = 1.0 / 60.0;

/// The share of all the jobs' time that may go on errands on which the verdict does not depend.
const SIDE_SHARE: f64 = 0.2;
/// How long a bug is shrunk before it is first shown.
const FIRST_SHRINKING: Duration = Duration::from_secs(6);
/// How long the launches get to end their steps, and the app its last work, once the search is over.
const LAST_STEPS: Duration = Duration::from_secs(1);

/// How many times `--hang-after` the suspects of a model's last steps get. A hang is replayed twice.
const OVERTIME: u32 = 4;

pub(super) struct Agenda<'a, 'run> {
    campaign: &'a Campaign,
    pub docket: &'a mut Docket<'run>,
    walked: &'a mut Walked,
    launches: Launches<'a>,
    retries: VecDeque<(Turn, Finding)>,
    /// How many of those have not ended, be they running or waiting.
    retries_left: usize,
    /// When the launches were told to end.
    search_end: Arc<OnceLock<Instant>>,
    is_abandoned: Arc<AtomicBool>,
    pub running: Load,
    spent: Spent,
    /// The longest that it has taken to confirm a suspect, without the shrinking.
    slowest_replay: Duration,
}

/// How many jobs run.
#[derive(Default)]
pub(super) struct Load {
    pub all: usize,
    /// Those that do not search.
    errands: usize,
    /// Those of the errands on which the verdict does not depend.
    side_errands: usize,
}

/// The time that the jobs have run for, added up.
struct Spent {
    all: Duration,
    on_side_errands: Duration,
    counted_at: Instant,
}

impl<'a, 'run> Agenda<'a, 'run> {
    /// The `retries` are the findings of an earlier run whose steps are to be taken again.
    pub fn new(
        campaign: &'a Campaign,
        docket: &'a mut Docket<'run>,
        walked: &'a mut Walked,
        mut launches: Launches<'a>,
        retries: Vec<Finding>,
    ) -> Self {
        let retries: VecDeque<_> = (0..).map(Turn::Retry).zip(retries).collect();
        retries.iter().for_each(|(turn, _)| launches.expect(*turn));

        let (all, on_side_errands) = Default::default();
        Self {
            campaign,
            docket,
            walked,
            launches,
            retries_left: retries.len(),
            retries,
            search_end: Arc::default(),
            is_abandoned: Arc::default(),
            running: Load::default(),
            spent: Spent { all, on_side_errands, counted_at: Instant::now() },
            slowest_replay: Duration::ZERO,
        }
    }

    /// The job to start now, if there is one and room for it among this many `copies`.
    pub fn next(&mut self, copies: usize) -> Option<Job> {
        self.keep_time();
        let is_searching = self.search_end.get().is_none();
        if self.running.all >= copies || self.time_left().is_zero() {
            return None;
        }

        let is_ripe = !is_searching || self.campaign.clock.has_used(RIPE);
        let mut errands = self.docket.errands(is_ripe);
        // Fewer steps would need their pictures again, for which there may be no time.
        errands.retain(|errand| errand.task != Task::Shorten || self.time_left() > self.reserve());
        let first = errands.first().copied();
        let is_due = |errand: &Errand| self.is_due(errand.urgency, copies);

        let job = match first.filter(is_due) {
            Some(errand) => self.errand(errand, &errands, copies),
            None => match self.retry(copies).or_else(|| self.launch()) {
                Some(job) => job,
                None => self.errand(first?, &errands, copies),
            },
        };
        self.running.all += 1;
        Some(job)
    }

    /// Takes in the end of a job, which `took` so long.
    pub fn hear(&mut self, event: Event, took: Duration) {
        self.keep_time();
        self.running.all -= 1;
        match event {
            Event::Landed { turn, landing } => self.launches.arrive(turn, Arrival::Landed(landing)),
            Event::Retried { turn, gone, run } => {
                self.running.errands -= 1;
                self.retries_left -= 1;
                self.walked.gone.extend(gone);
                self.launches.arrive(turn, Arrival::Retried(run));
            }
            Event::Confirmed { errand, outcome } => {
                self.running.end(errand);
                if errand.urgency == Urgency::Verdict {
                    self.slowest_replay =
                        self.slowest_replay.max(took.saturating_sub(FIRST_SHRINKING));
                }
                self.docket.settle(errand, outcome.map(|verified| *verified));
            }
            Event::Captured { errand, finding } => {
                self.running.end(errand);
                self.docket.illustrate(errand.cause, *finding);
            }
        }
        self.keep_time();
    }

    /// The share of the search that is done, if it waits for a model's turn.
    pub fn pause(&self) -> Option<f64> {
        self.launches.pause
    }

    pub fn state(&mut self) -> State<'_, 'run> {
        let Launches { search, scripts, .. } = &mut self.launches;
        State { search, scripts, walked: self.walked, docket: self.docket }
    }

    /// Goes on after a [pause](Self::pause).
    pub fn resume(&mut self) {
        self.spent.counted_at = Instant::now();
        self.launches.resume();
        self.keep_time();
    }

    /// Makes time for the errands that a model's last turn has brought, if the verdict needs any.
    pub fn allow_overtime(&mut self, hang_after: Duration) {
        if self.docket.errands(true).iter().any(|errand| !is_side(*errand)) {
            self.campaign.clock.leave(hang_after * OVERTIME);
        }
    }

    /// Has each job end at once.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    /// No job may be running.
    pub fn finish(self) {
        self.launches.finish(self.walked);
    }

    /// Counts the time that has passed, ends the search if that is due, and takes in the launches
    /// whose turn it is.
    fn keep_time(&mut self) {
        let (clock, now) = (&self.campaign.clock, Instant::now());
        let passed = now - std::mem::replace(&mut self.spent.counted_at, now);
        self.spent.all += passed * self.running.all as u32;
        self.spent.on_side_errands += passed * self.running.side_errands as u32;

        let is_over = self.launches.are_over() && self.retries_left == 0
            || clock.is_interrupted()
            || self.time_left() <= self.reserve();
        if is_over && self.search_end.set(now).is_ok() {
            self.walked.search_time = clock.elapsed();
        }
        if self.search_end.get().is_some() {
            self.launches.stop();
            for (turn, _) in self.retries.drain(..) {
                self.launches.arrive(turn, Arrival::Retried(Box::default()));
            }
        }

        while let Some(run) = self.launches.take_in(self.walked) {
            self.walked.run.merge(run);
            self.docket.admit(&self.walked.run.suspects);
        }
    }

    fn time_left(&self) -> Duration {
        self.campaign.clock.left()
    }

    fn reserve(&self) -> Duration {
        let share = |fraction| self.campaign.clock.share(fraction).unwrap_or_default();
        let least = (2 * LAST_STEPS).min(share(2.0 * LARGEST_RESERVE));
        (share(RESERVE) + self.slowest_replay).min(share(LARGEST_RESERVE)).max(least)
    }

    /// Whether an errand of this `urgency` goes before the search.
    fn is_due(&self, urgency: Urgency, copies: usize) -> bool {
        let (clock, Spent { all, on_side_errands, .. }) = (&self.campaign.clock, &self.spent);
        let has_room = self.running.errands < copies.div_ceil(2);
        match urgency {
            Urgency::Blocker => true,
            Urgency::Verdict => has_room || clock.has_used(RIPE),
            _ if clock.limit.is_none() => has_room,
            Urgency::Evidence => has_room,
            Urgency::Polish | Urgency::Note => {
                has_room && *on_side_errands < all.mul_f64(SIDE_SHARE)
            }
        }
    }

    /// The job for `errand`, which is one of the `waiting`.
    fn errand(&mut self, errand: Errand, waiting: &[Errand], copies: usize) -> Job {
        let (campaign, is_side) = (self.campaign, is_side(errand));
        let (suspect, so_far) = self.docket.begin(errand, &self.walked.run.suspects);
        self.running.errands += 1;
        self.running.side_errands += usize::from(is_side);

        let longest = campaign.clock.share(LONGEST_SIDE_ERRAND).filter(|_| is_side);
        let cutoff = campaign.clock.within(longest, &self.cutoff());
        let work = match (errand.task, so_far) {
            (Task::Capture, Some(finding)) => Work::Capture { errand, finding: finding.into() },
            (task, so_far) => {
                let rivals = waiting.iter().filter(|other| other.urgency == errand.urgency).count();
                let time = self.shrinking_time(errand, rivals.div_ceil(copies));
                let known = match (task, &campaign.folder) {
                    (Task::Shorten, _) => Vec::from_iter(so_far),
                    (_, Some(folder)) => folder.known_of_kind(suspect.suspicion.kind),
                    (_, None) => Vec::new(),
                };
                let shrinking = time.map(|time| campaign.clock.within(Some(time), &cutoff));
                Work::Confirm { errand, suspect: suspect.into(), shrinking, known }
            }
        };
        Job { work, cutoff }
    }

    /// How long `errand` may shrink, if this many `rounds` of others like it must fit in too. Most
    /// of what is left stays for the replays that confirm.
    fn shrinking_time(&self, errand: Errand, rounds: usize) -> Option<Duration> {
        let clock = &self.campaign.clock;
        let fair = self.time_left() / 3 / rounds as u32;
        match (errand.task, errand.urgency) {
            _ if clock.is_interrupted() => Some(fair),
            (_, Urgency::Note) => Some(clock.share(NOTE_SHRINKING)?.min(fair.mul_f64(SIDE_SHARE))),
            (Task::Shorten, _) => Some(clock.share(SHORTENING)?.min(fair)),
            _ => clock.limit.map(|_| FIRST_SHRINKING.min(fair)),
        }
    }

    /// With a time limit, the search keeps half of the copies, or with one, half of the time.
    fn retry(&mut self, copies: usize) -> Option<Job> {
        let clock = &self.campaign.clock;
        let has_room = self.running.errands < copies.div_ceil(2) && !clock.has_used(RIPE);
        let may_start = has_room || clock.limit.is_none() || self.launches.are_over();
        let (turn, finding) = self.retries.pop_front_if(|_| may_start)?;

        self.running.errands += 1;
        let work = Work::Retry { turn, finding: finding.into() };
        Some(Job { work, cutoff: self.search_cutoff() })
    }

    fn launch(&mut self) -> Option<Job> {
        let (turn, launch) = self.launches.next()?;
        let search_end = self.search_end.clone();
        let bounds = Bounds {
            last_step: Cutoff::default().or(move || search_end.get().is_some()),
            known: self.campaign.options.search.steps.is_none().then(|| self.docket.causes()),
        };
        Some(Job {
            work: Work::Search { turn, launch: launch.into(), bounds },
            cutoff: self.search_cutoff(),
        })
    }

    fn cutoff(&self) -> Cutoff {
        let is_abandoned = self.is_abandoned.clone();
        self.campaign.clock.cutoff().or(move || is_abandoned.load(Ordering::Relaxed))
    }

    /// A step that is under way when the search ends may take too long to wait for.
    fn search_cutoff(&self) -> Cutoff {
        let search_end = self.search_end.clone();
        self.cutoff().or(move || search_end.get().is_some_and(|end| end.elapsed() >= LAST_STEPS))
    }
}

impl Load {
    fn end(&mut self, errand: Errand) {
        self.errands -= 1;
        self.side_errands -= usize::from(is_side(errand));
    }
}

/// Whether the verdict is the same without `errand`, and each bug has its evidence.
fn is_side(errand: Errand) -> bool {
    errand.urgency >= Urgency::Polish
}
