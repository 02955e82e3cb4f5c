//! One walk through the app, launch after launch.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use llm_schema::{Action, Screen};

use super::Explorer;
use super::aim::Aim;
use super::choices::Choices;
use super::coverage::Reached;
use super::draft::Survey;
use super::experiments::{Experiments, Intent};
use super::policy::Policy;
use super::properties::{Checker, Tally};
use super::scripts::Scripts;
use crate::app::App;
use crate::changes::Changes;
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
    scripts: &'a Scripts,
    checker: Checker<'a>,
    aim: Aim,
    reached: Reached,
    survey: Survey,
    random: Rng,
    /// How many steps the walk has, in all.
    steps: usize,
    launch: Launch,
}

/// What some walks have seen.
#[derive(Default)]
pub(super) struct Walked {
    pub run: Run,
    pub reached: Reached,
    /// One for each property.
    pub tallies: Vec<Tally>,
    pub survey: Survey,
    pub changes: Changes,
}

impl Walked {
    pub fn merge(&mut self, mut other: Self) {
        self.run.merge(other.run);
        self.reached.merge(other.reached);
        self.survey.merge(other.survey);
        other.changes.merge(&self.changes);
        self.changes = if other.changes.is_empty() { self.changes.clone() } else { other.changes };

        self.tallies.resize_with(self.tallies.len().max(other.tallies.len()), Tally::default);
        for (ours, theirs) in self.tallies.iter_mut().zip(other.tallies) {
            ours.merge(theirs);
        }
    }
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
    /// What is left of the part of a scenario that it starts with.
    path: VecDeque<Action>,
    /// The screen on which the step under way was taken.
    before: Screen,
    /// Whether that step is part of an experiment, a path or an aim.
    is_planned: bool,
}

impl<'a> Worker<'a> {
    pub fn new(
        explorer: &'a Explorer,
        app: &App,
        scripts: &'a Scripts,
        steps: usize,
        mut random: Rng,
    ) -> Self {
        let experiments =
            Experiments::new(app, random.fork(), explorer.rules.kinds.contains(&Kind::MouseOnly));
        let policy = Policy::new(random.clone(), explorer.options.uniform);
        let checker = Checker::new(scripts, random.fork());
        let (aim, reached, survey, launch) = Default::default();
        Self {
            explorer,
            policy,
            experiments,
            scripts,
            checker,
            aim,
            reached,
            survey,
            random: random.fork(),
            steps,
            launch,
        }
    }

    pub fn run(mut self, app: &App) -> Result<Walked> {
        let log = Log { changes: self.explorer.changes.clone(), ..Log::default() };
        let mut player = Player::start(app, &self.explorer.rules, log)?;
        let mut stretch = 1;

        for length in LAUNCHES.into_iter().cycle() {
            self.reached.see_messages(&player.last.outcome);
            let (screens, before) = (self.reached.screens(), self.reached.steps);
            self.launch = Launch {
                end: self.steps.min(before + length * stretch),
                stale_limit: length / 3,
                path: self.path(&player.log.changes),
                ..Launch::default()
            };
            self.policy.begin();
            self.aim.begin();
            if self.explorer.open(&mut player)? {
                let is_guided =
                    !self.launch.path.is_empty() || before == 0 && player.log.changes.is_pending();
                self.experiments.begin(&player.last.outcome, !is_guided);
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
            if self.reached.steps >= self.steps || is_futile || self.explorer.is_stopped() {
                break;
            }
            player.restart()?;
        }
        let Self { reached, survey, checker, .. } = self;
        Ok(Walked {
            run: player.finish(),
            reached,
            tallies: checker.tallies,
            survey,
            changes: player.log.changes,
        })
    }

    /// The shortest start of a scenario that is known to run changed lines, or else for every other
    /// launch, the start of any.
    fn path(&mut self, changes: &Changes) -> VecDeque<Action> {
        let paths = &self.scripts.paths;
        let to_change = paths.iter().filter_map(|path| {
            let end = path
                .iter()
                .position(|it| it.locator.as_ref().is_some_and(|it| changes.awaits(&it.sends)))?;
            Some(&path[..=end])
        });
        let any =
            self.random.choice(paths).filter(|_| self.reached.steps > 0 && self.random.bool());
        let any = any.map(|path| &path[..self.random.usize(1..=path.len())]);

        let is_aiming = self.reached.steps == 0 || self.random.bool();
        let path = to_change.min_by_key(|path| path.len()).filter(|_| is_aiming).or(any);
        path.into_iter().flatten().map(|step| step.action.clone()).collect()
    }

    /// Tries the properties that apply, and counts their steps.
    fn check_properties(&mut self, player: &mut Player) -> Result<()> {
        let place = Choices::on(&player.last.outcome, &[]).place;
        let (before, is_free) =
            (player.log.stats.steps, self.policy.is_free() && self.launch.path.is_empty());
        self.checker.check(player, place, is_free)?;

        let steps = player.log.stats.steps - before;
        if steps > 0 {
            self.policy.skip();
            self.reached.steps += steps;
            self.explorer.progress.inc(steps as u64);
        }
        Ok(())
    }
}

impl Tester for Worker<'_> {
    fn next(&mut self, player: &mut Player) -> Result<Option<(String, Author)>> {
        let is_planning = self.experiments.is_under_way();
        if !is_planning && !self.scripts.properties.is_empty() {
            self.check_properties(player)?;
        }
        let end = if is_planning { self.steps } else { self.launch.end };
        if self.reached.steps >= end || !player.is_running() || self.explorer.is_stopped() {
            return Ok(None);
        }
        let choices = Choices::on(&player.last.outcome, &self.explorer.options.avoid);
        self.reached.see(player.screen(), &choices);
        if self.explorer.client.is_some() && !is_planning {
            self.survey.see(choices.place, player.screen(), &player.steps);
        }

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

        // A screen with no control may be loading, which takes real time, unless its result is held.
        player.session.app.options.is_quick = choices.has_controls() || is_planning;
        launch.before = player.screen().clone();
        if let Some(action) =
            launch.path.pop_front().filter(|it| !choices.avoids(player.screen(), it))
        {
            launch.is_planned = true;
            return Ok(Some((action.to_string(), Author::Borrowed)));
        }
        let aimed = (!is_planning)
            .then(|| self.aim.pick(&player.last.outcome, &choices, &player.log.changes));
        let intent = if let Some(choice) = aimed.flatten() {
            Intent::Act(choice.action(player.screen(), false, &mut self.random))
        } else if self.explorer.options.uniform {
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
