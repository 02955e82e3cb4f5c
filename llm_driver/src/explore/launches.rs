//! Decides when the search plans a launch, and in which order it learns from them.
//!
//! With a count of steps, a fixed number of launches is under way, and each is planned when the one
//! that many before it has been taken in. So one seed gives one run on any machine.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::num::NonZeroUsize;

use fastrand::Rng;

use super::campaign::Campaign;
use super::launch::{Landing, Lane, Launch};
use super::scripts::Scripts;
use super::walked::Walked;
use crate::app::App;
use crate::engine::Run;
use crate::search::Search;

/// A launch that is planned early knows less, so only a long run has many under way.
const STEPS_A_LANE: usize = 2_500;
const MOST_LANES: usize = 16;
/// Fewer steps than this get further in one lane than in two.
const SHORT_RUN: usize = 200;
/// After this many launches in a row that allow no step, the search ends.
const MOST_FUTILE: usize = 3;
/// Into how many parts the pauses for a model divide the search.
const PARTS: f64 = 6.0;

/// Where a launch comes in an order that does not depend on how long any takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    /// That of the earlier run's finding with this index.
    Retry(usize),
    Launch(usize),
}

pub(super) enum Arrival {
    Retried(Box<Run>),
    Landed(Box<Landing>),
}

pub(super) struct Launches<'a> {
    campaign: &'a Campaign,
    app: &'a App,
    pub search: &'a mut Search,
    pub scripts: &'a mut Scripts,
    /// The share of the search that is done, while it waits for a model's turn. No launch is planned
    /// or taken in until then, so a pause by itself changes no step.
    pub pause: Option<f64>,
    /// The share at which the next pause is due.
    next_pause: Option<f64>,
    random: Rng,
    budget: Option<Budget>,
    /// Those that wait for a copy of the app.
    planned: VecDeque<(Turn, Launch)>,
    /// The launches that have not been taken in.
    open: BTreeSet<Turn>,
    arrived: BTreeMap<Turn, Arrival>,
    idle_lanes: Vec<Lane>,
    count: usize,
    futile: usize,
    is_stopped: bool,
}

struct Budget {
    /// The steps that no launch has taken, or may still take.
    steps: usize,
    lanes: usize,
}

impl<'a> Launches<'a> {
    pub fn new(
        campaign: &'a Campaign,
        app: &'a App,
        search: &'a mut Search,
        scripts: &'a mut Scripts,
        has_pauses: bool,
    ) -> Self {
        scripts.paths.drain(..).for_each(|path| search.add_path(path));
        let budget = campaign.options.search.steps.map(NonZeroUsize::get).map(|steps| {
            let lanes =
                if steps < SHORT_RUN { 1 } else { (steps / STEPS_A_LANE).clamp(2, MOST_LANES) };
            Budget { steps, lanes }
        });
        let (planned, open, arrived, idle_lanes) = Default::default();
        let random = Rng::with_seed(campaign.options.search.seed);
        // Until a launch has allowed a step, one that allows none is enough.
        let futile = MOST_FUTILE - 1;
        let mut launches = Self {
            campaign,
            app,
            search,
            scripts,
            pause: None,
            next_pause: has_pauses.then_some(1.0 / PARTS),
            random,
            budget,
            planned,
            open,
            arrived,
            idle_lanes,
            count: 0,
            futile,
            is_stopped: false,
        };
        launches.fill_lanes();
        launches
    }

    /// Whether no launch is under way, and none is worth starting.
    pub fn are_over(&self) -> bool {
        self.under_way() == 0 && self.pause.is_none() && (self.budget.is_some() || !self.may_plan())
    }

    /// The launch to start now, if any can.
    pub fn next(&mut self) -> Option<(Turn, Launch)> {
        if self.budget.is_none() && self.may_plan() {
            self.plan();
        }
        self.planned.pop_front()
    }

    /// Lets no other launch start.
    pub fn stop(&mut self) {
        (self.is_stopped, self.pause, self.next_pause) = (true, None, None);
        for (turn, launch) in self.planned.drain(..) {
            self.open.remove(&turn);
            self.idle_lanes.push(launch.lane);
        }
    }

    pub fn resume(&mut self) {
        self.pause = None;
        self.fill_lanes();
    }

    /// Holds later launches back until that of `turn` has arrived, if the order matters.
    pub fn expect(&mut self, turn: Turn) {
        self.open.insert(turn);
    }

    pub fn arrive(&mut self, turn: Turn, arrival: Arrival) {
        self.arrived.insert(turn, arrival);
    }

    /// Learns from the next launch in order, once it has arrived, and gives what it has seen.
    pub fn take_in(&mut self, walked: &mut Walked) -> Option<Run> {
        let first = self.arrived.first_entry().filter(|_| self.pause.is_none())?;
        if self.budget.is_some() && self.open.first() != Some(first.key()) {
            return None;
        }
        self.open.remove(first.key());
        let Landing { run, reached, lessons, quota, lane } = match first.remove() {
            Arrival::Retried(run) => return Some(*run),
            Arrival::Landed(landing) => *landing,
        };

        if let Some(budget) = &mut self.budget {
            // A property runs to its end, which may be past the quota.
            budget.steps = (budget.steps + quota).saturating_sub(reached.steps);
        }
        let has_stepped = reached.steps > 0;
        let regions = walked.reached.regions.count_ones(..);
        walked.reached.merge(reached);
        if let Some(map) =
            self.app.map().filter(|_| walked.reached.regions.count_ones(..) > regions)
        {
            self.campaign.progress.see_lines(&map.table(&walked.reached.regions));
        }
        self.futile =
            if has_stepped && walked.reached.has_seen_controls() { 0 } else { self.futile + 1 };

        self.search.learn(lessons);
        self.idle_lanes.push(lane);
        self.pause_if_due(walked.reached.steps);
        self.fill_lanes();
        Some(run)
    }

    fn pause_if_due(&mut self, steps: usize) {
        let Campaign { options, clock, .. } = self.campaign;
        let of_steps = options.search.steps.map_or(0.0, |most| steps as f64 / most.get() as f64);
        let share =
            of_steps.max(clock.limit.map_or(0.0, |limit| clock.elapsed().div_duration_f64(limit)));

        if share < 1.0 && self.next_pause.is_some_and(|due| share >= due) {
            self.pause = Some(share);
            self.next_pause = Some(((share * PARTS).floor() + 1.0) / PARTS);
        }
    }

    /// Adds what came of the properties to `walked`. No launch may be running.
    pub fn finish(mut self, walked: &mut Walked) {
        self.stop();
        for provokers in self.idle_lanes.into_iter().filter_map(|lane| lane.provokers) {
            walked.add_tallies(provokers.tallies());
        }
    }

    fn under_way(&self) -> usize {
        self.open.range(Turn::Launch(0)..).count()
    }

    fn may_plan(&self) -> bool {
        !self.is_stopped && self.pause.is_none() && self.futile < MOST_FUTILE
    }

    fn fill_lanes(&mut self) {
        let has_room = |this: &Self| {
            this.budget
                .as_ref()
                .is_some_and(|budget| budget.steps > 0 && this.under_way() < budget.lanes)
        };
        while self.may_plan() && has_room(self) {
            self.plan();
        }
    }

    fn plan(&mut self) {
        let plan = self.search.plan(self.app.map(), &self.campaign.search);
        let quota = self.budget.as_mut().map_or(usize::MAX, |budget| {
            let quota = budget.steps.min(plan.most_steps());
            budget.steps -= quota;
            quota
        });
        let mut lane = self.idle_lanes.pop().unwrap_or_else(|| Lane::new(self.random.fork()));
        lane.check(self.scripts.properties.iter().map(|(property, _)| property));
        let turn = Turn::Launch(self.count);
        self.count += 1;
        self.open.insert(turn);
        self.planned.push_back((turn, Launch { plan, quota, lane }));
    }
}
