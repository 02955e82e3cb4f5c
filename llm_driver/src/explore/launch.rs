//! One launch of the search, and what the exploration keeps of it.

use std::time::{Duration, Instant};

use fastrand::Rng;
use llm_schema::Screen;
use rustc_hash::FxHashSet;

use super::campaign::Campaign;
use super::coverage::Reached;
use crate::app::App;
use crate::coverage::Regions;
use crate::cutoff::Cutoff;
use crate::engine::{Log, Player, Run};
use crate::error::Result;
use crate::monitor::{Property, Subject};
use crate::search::{Choices, Lessons, Observer, Plan, Provokers, Watched};

/// How long a launch goes on with a new suspect that may fail the run, and with any other.
const GRAVE_NEWS_DELAY: Duration = Duration::from_secs(2);
const NEWS_DELAY: Duration = Duration::from_secs(15);

pub(super) struct Launch {
    pub plan: Plan,
    /// The most steps that it may take.
    pub quota: usize,
    pub lane: Lane,
}

/// What passes from one launch to a later one.
pub(super) struct Lane {
    /// With what earlier launches have learnt of it.
    app: Option<App>,
    pub provokers: Option<Provokers>,
    /// Those that have been written since its last launch.
    properties: Vec<Property>,
    random: Rng,
}

/// What ends a launch from outside.
pub(super) struct Bounds {
    /// No step begins after this.
    pub last_step: Cutoff,
    /// The causes that are suspected already, if a launch that has seen another is to end soon, so
    /// that it can be confirmed. That makes the steps depend on the machine's speed.
    pub known: Option<FxHashSet<u64>>,
}

/// What has come of a launch.
pub(super) struct Landing {
    pub run: Run,
    pub reached: Reached,
    pub lessons: Lessons,
    pub quota: usize,
    pub lane: Lane,
}

/// Counts what a launch reaches, and ends it.
struct Lookout<'a> {
    campaign: &'a Campaign,
    bounds: &'a Bounds,
    quota: usize,
    reached: Reached,
    /// When the launch ends to hand in a new suspect.
    hand_in: Option<Instant>,
}

impl Lane {
    pub fn new(random: Rng) -> Self {
        Self { app: None, provokers: None, properties: Vec::new(), random }
    }

    /// Has its launches check all of `properties`, which start with those that it knows.
    pub fn check<'a>(&mut self, properties: impl Iterator<Item = &'a Property>) {
        let known = self.provokers.as_ref().map_or(0, Provokers::properties);
        self.properties = properties.skip(known).cloned().collect();
    }
}

impl Launch {
    /// Explores `app`, up to its cutoff.
    pub fn run(self, campaign: &Campaign, app: &App, bounds: &Bounds) -> Result<Landing> {
        let Self { plan, quota, mut lane } = self;
        let (reached, hand_in) = Default::default();
        let mut lookout = Lookout { campaign, bounds, quota, reached, hand_in };

        let (run, lessons) = match explore(plan, &mut lane, &mut lookout, app) {
            Err(_) if app.cutoff.has_passed() => Default::default(),
            explored => explored?,
        };
        Ok(Landing { run, reached: lookout.reached, lessons, quota, lane })
    }
}

fn explore(
    plan: Plan,
    lane: &mut Lane,
    lookout: &mut Lookout<'_>,
    app: &App,
) -> Result<(Run, Lessons)> {
    let (campaign, launched) = (lookout.campaign, Instant::now());
    let log = Log { reached: Some(Regions::new()), ..Log::default() };
    let mut player = match lane.app.take() {
        Some(known) => Player::start_over(&known.until(app.cutoff.clone()), &campaign.rules, log),
        None => Player::start(&app.clone().with_messages(), &campaign.rules, log),
    }?;
    let provokers = lane.provokers.get_or_insert_with(|| {
        let rules = Some(&campaign.rules).filter(|_| !campaign.search.is_uniform);
        Provokers::new(rules, player.host(), lane.random.fork())
    });
    lane.properties.drain(..).for_each(|property| provokers.add(property));

    let mut lessons = Lessons::default();
    let explored = campaign.open(&mut player).and_then(|is_up| {
        if !is_up {
            return Ok(());
        }
        let walked;
        let watched = Watched { player: &mut player, observer: lookout, provokers };
        (lessons, walked) = plan.run(watched, launched, &campaign.search);
        walked
    });
    explored.or_else(|error| if app.cutoff.has_passed() { Ok(()) } else { Err(error) })?;

    let is_last = !lookout.allows_step() || !lookout.reached.has_seen_controls();
    let run = if is_last { player.finish() } else { player.take_run() };
    let mut known = player.session.app.clone();
    player.teach(&mut known);
    lane.app = Some(known);
    lookout.reached.regions = player.log.reached.unwrap_or_default();
    Ok((run, lessons))
}

impl Observer for Lookout<'_> {
    fn see(&mut self, player: &Player, choices: &Choices, before: Option<&Screen>) {
        if let Some(before) = before {
            self.reached.count(before, &player.last);
            self.campaign.progress.count_step();
            self.watch_for_news(player);
        }
        self.reached.see(player.screen(), choices);
        self.campaign.progress.see_screen(choices.place);
    }

    fn allows_step(&self) -> bool {
        self.reached.steps < self.quota && !self.bounds.last_step.has_passed()
    }

    fn wants_end(&self) -> bool {
        self.hand_in.is_some_and(|end| Instant::now() >= end)
    }
}

impl Lookout<'_> {
    /// Has the launch end soon if it has a suspect that the search does not know of.
    fn watch_for_news(&mut self, player: &Player) {
        let (Some(known), false) = (&self.bounds.known, player.raised.is_empty()) else { return };
        let suspects = player.run.suspects.list().into_iter().map(|suspect| &suspect.suspicion);
        let news = suspects.filter(|suspicion| !known.contains(&suspicion.cause()));
        let delays = news.map(|suspicion| {
            let is_grave = suspicion.kind.severity() >= self.campaign.options.fail_on;
            if is_grave && !suspicion.sighting.is_lead { GRAVE_NEWS_DELAY } else { NEWS_DELAY }
        });
        self.hand_in = delays.map(|delay| Instant::now() + delay).chain(self.hand_in).min();
    }
}
