//! One walk through the app, launch after launch.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use fastrand::Rng;
use llm_schema::Screen;

use super::Explorer;
use super::choices::Choices;
use super::coverage::Reached;
use super::experiments::{Experiments, Intent};
use super::policy::Policy;
use crate::app::App;
use crate::engine::{Author, Log, Player, Run, Tester};
use crate::error::Result;
use crate::report::Kind;

/// How many steps a launch lasts. Short ones keep the ways to bugs short, and long ones build state.
const LAUNCHES: [usize; 4] = [40, 120, 400, 120];
/// How many times longer launches may become.
const MOST_STRETCH: usize = 4;
/// After this many steps with no control on the screen, the app is stuck.
const MOST_IDLE_STEPS: usize = 12;

pub(super) struct Worker<'a> {
    explorer: &'a Explorer,
    policy: Policy,
    experiments: Experiments,
    reached: Reached,
    /// How many steps the walk has, in all.
    steps: usize,
    launch: Launch,
}

/// How far one launch may go, and how far it has.
#[derive(Default)]
struct Launch {
    /// The count of steps at which it ends.
    end: usize,
    /// How many steps in a row may stay on screens that it has seen.
    stale_limit: usize,
    stale_steps: usize,
    idle_steps: usize,
    screens: HashSet<u64>,
    /// The screen on which the step under way was taken.
    before: Screen,
    /// Whether that step is part of an experiment.
    is_planned: bool,
}

impl<'a> Worker<'a> {
    pub fn new(explorer: &'a Explorer, app: &App, steps: usize, mut random: Rng) -> Self {
        let experiments = Experiments::new(app, random.fork(), explorer.rules.kinds.contains(&Kind::MouseOnly));
        let policy = Policy::new(random, explorer.options.uniform);
        Self { explorer, policy, experiments, steps, reached: Reached::default(), launch: Launch::default() }
    }

    pub fn run(mut self, app: &App) -> Result<(Run, Reached)> {
        let mut player = Player::start(app, &self.explorer.rules, Log::default())?;
        let mut stretch = 1;

        for length in LAUNCHES.into_iter().cycle() {
            self.reached.see_messages(&player.last.outcome);
            let (screens, before) = (self.reached.screens(), self.reached.steps);
            self.launch = Launch {
                end: self.steps.min(before + length * stretch),
                stale_limit: length / 3,
                ..Launch::default()
            };
            self.policy.begin();
            if self.open(&mut player)? {
                self.experiments.begin(&player.last.outcome);
                player.play(&mut self)?;
            }
            // Where starting over shows nothing new, only more state can.
            stretch =
                if self.reached.screens() > screens { 1 } else { MOST_STRETCH.min(stretch * 2) };
            self.explorer
                .progress
                .set_message(format!("{} suspected", player.run.suspects.list().len()));

            // A launch that allows no step will allow none the next time either.
            let is_futile = self.reached.steps == before || !self.reached.has_seen_controls();
            if self.reached.steps >= self.steps || is_futile || self.is_stopped() {
                break;
            }
            player.restart()?;
        }
        Ok((player.finish(), self.reached))
    }

    /// Runs the trace that each launch starts with, and tells whether the app is still up.
    fn open(&self, player: &mut Player) -> Result<bool> {
        let Explorer { opening, options, .. } = self.explorer;
        let Some(path) = &options.from else { return Ok(true) };
        player.session.app.options.is_quick = false;

        player.follow(&opening.steps().collect::<Vec<_>>(), path, Author::Trace)
    }

    fn is_stopped(&self) -> bool {
        self.explorer.is_stopped.load(Ordering::Relaxed)
    }
}

impl Tester for Worker<'_> {
    fn next(&mut self, player: &mut Player) -> Result<Option<(String, Author)>> {
        let is_planning = self.experiments.is_under_way();
        let end = if is_planning { self.steps } else { self.launch.end };
        if self.reached.steps >= end || !player.is_running() || self.is_stopped() {
            return Ok(None);
        }
        let choices = Choices::on(&player.last.outcome, &self.explorer.options.avoid);
        self.reached.see(player.screen(), &choices);

        let launch = &mut self.launch;
        launch.idle_steps = if choices.has_controls() { 0 } else { launch.idle_steps + 1 };
        launch.stale_steps =
            if launch.screens.insert(choices.place) { 0 } else { launch.stale_steps + 1 };
        // An emptied list or a narrow filter can shut off most of an app until it starts over.
        let is_shut_in = launch.stale_steps > launch.stale_limit
            && launch.screens.len() < self.reached.screens();
        if !is_planning && (launch.idle_steps > MOST_IDLE_STEPS || is_shut_in) {
            return Ok(None);
        }

        // A screen with no control may be loading, which takes real time.
        player.session.app.options.is_quick = choices.has_controls();
        launch.before = player.screen().clone();
        let intent = if self.explorer.options.uniform {
            Intent::Roam
        } else {
            self.experiments.next(player.screen(), choices.place, self.policy.is_free())
        };
        let intent = match intent {
            Intent::Act(action) if choices.avoids(player.screen(), &action) => Intent::Roam,
            intent => intent,
        };
        launch.is_planned = matches!(intent, Intent::Act(_));

        let action = match intent {
            Intent::Act(action) => action,
            Intent::EndLaunch => return Ok(None),
            _ => self.policy.pick(player.screen(), &choices),
        };
        Ok(Some((action.to_string(), Author::Explorer)))
    }

    fn observe(&mut self, player: &mut Player) -> Result<()> {
        let Launch { before, is_planned, .. } = &self.launch;
        if *is_planned {
            self.policy.skip();
        } else {
            self.policy.learn(&player.last);
        }
        if !self.explorer.options.uniform {
            self.experiments.learn(before, &player.last, *is_planned, self.policy.is_free());
        }
        self.reached.count(before, &player.last);
        self.explorer.progress.inc(1);
        Ok(())
    }
}
