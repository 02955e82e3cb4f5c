//! One walk through the app, launch after launch.

use std::collections::HashSet;
use std::sync::atomic::Ordering;

use fastrand::Rng;
use llm_schema::Node;

use super::Explorer;
use super::choices::Choices;
use super::coverage::Reached;
use super::policy::Policy;
use crate::app::App;
use crate::engine::{Author, Log, Player, Run, Tester};
use crate::error::Result;

/// How many steps a launch lasts. Short ones keep the ways to bugs short, and long ones build state.
const LAUNCHES: [usize; 4] = [40, 120, 400, 120];
/// How many times longer launches may become.
const MOST_STRETCH: usize = 4;
/// After this many steps with no control on the screen, the app is stuck.
const MOST_IDLE_STEPS: usize = 12;

pub(super) struct Worker<'a> {
    explorer: &'a Explorer,
    policy: Policy,
    reached: Reached,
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
    /// The node of the step under way.
    target: Option<Node>,
}

impl<'a> Worker<'a> {
    pub fn new(explorer: &'a Explorer, random: Rng) -> Self {
        let policy = Policy::new(random, explorer.options.uniform);
        Self { explorer, policy, reached: Reached::default(), launch: Launch::default() }
    }

    pub fn run(mut self, app: &App, steps: usize) -> Result<(Run, Reached)> {
        let mut player = Player::start(app, &self.explorer.rules, Log::default())?;
        let mut stretch = 1;

        for length in LAUNCHES.into_iter().cycle() {
            let (screens, before) = (self.reached.screens(), self.reached.steps);
            self.launch = Launch {
                end: steps.min(before + length * stretch),
                stale_limit: length / 3,
                ..Launch::default()
            };
            self.policy.begin();
            if self.open(&mut player)? {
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
            if self.reached.steps >= steps || is_futile || self.is_stopped() {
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
        if self.reached.steps >= self.launch.end || !player.is_running() || self.is_stopped() {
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
        if launch.idle_steps > MOST_IDLE_STEPS || is_shut_in {
            return Ok(None);
        }

        // A screen with no control may be loading, which takes real time.
        player.session.app.options.is_quick = choices.has_controls();
        let (action, index) = self.policy.pick(player.screen(), &choices);
        launch.target = index.map(|index| player.screen()[index].clone());
        Ok(Some((action.to_string(), Author::Explorer)))
    }

    fn observe(&mut self, player: &mut Player) -> Result<()> {
        self.policy.learn(&player.last);
        self.reached.count(self.launch.target.as_ref(), player.last.class);
        self.explorer.progress.inc(1);
        Ok(())
    }
}
