//! One walk through the app, launch after launch.

use std::collections::{HashSet, VecDeque};
use std::time::{Duration, Instant};

use fastrand::Rng;
use llm_schema::{Action, Check, Screen};
use rustc_hash::FxHashSet;

use super::aim::Aim;
use super::campaign::Campaign;
use super::choices::Choices;
use super::coverage::Reached;
use super::policy::Policy;
use super::provokers::Provokers;
use super::scripts::Scripts;
use super::survey::Survey;
use super::{dialogs, values};
use crate::app::App;
use crate::changes::Changes;
use crate::cutoff::Cutoff;
use crate::engine::{Log, Player, Run};
use crate::error::Result;
use crate::monitor::widget::{by_id, empty_inputs};
use crate::monitor::{Cue, Host, Sighting, Subject, Use};
use crate::monitors::broken_property::Tally;
use crate::record::{Author, Class, Record, Step, is_avoided, target_index};

/// How many steps a launch lasts. Short ones keep the ways to bugs short, and long ones build state.
const LAUNCHES: [usize; 4] = [40, 120, 400, 120];
/// How many times longer launches may become.
const MOST_STRETCH: usize = 4;
/// After this many steps with no control on the screen, the app is stuck.
const MOST_IDLE_STEPS: usize = 12;
/// How many inputs are filled in for a monitor, which must remember each of those steps.
const MOST_FILLED: usize = 4;
/// How long a launch goes on with a new suspect that may fail the run, and with any other.
const GRAVE_NEWS_DELAY: Duration = Duration::from_secs(2);
const NEWS_DELAY: Duration = Duration::from_secs(15);

/// What some walks have seen.
#[derive(Default)]
pub(super) struct Walked {
    pub run: Run,
    pub reached: Reached,
    /// One for each property.
    pub tallies: Vec<Tally>,
    pub survey: Survey,
    pub changes: Changes,
    /// The ids of the earlier run's findings that their steps no longer show.
    pub gone: Vec<String>,
    /// What the clock showed when the search ended.
    pub search_time: Duration,
}

/// What a walk keeps from one launch to the next. No app runs for it in between.
pub(super) struct Walk {
    pub index: usize,
    /// How many steps it has, in all.
    steps: usize,
    launches: usize,
    /// How many times longer than usual its next launch is.
    stretch: usize,
    is_futile: bool,
    /// With what earlier launches have learnt of it.
    app: Option<App>,
    provokers: Option<Provokers>,
    policy: Policy,
    aim: Aim,
    reached: Reached,
    survey: Survey,
    changes: Changes,
    random: Rng,
    provokers_random: Rng,
}

/// What ends a launch from outside.
pub(super) struct Bounds {
    /// No step begins after this.
    pub last_step: Cutoff,
    /// The causes that are suspected already, if a launch that has seen another is to end soon, so
    /// that it can be confirmed. That makes the steps depend on the machine's speed.
    pub known: Option<FxHashSet<u64>>,
}

/// One launch of a walk.
struct Launch<'a> {
    campaign: &'a Campaign,
    scripts: &'a Scripts,
    bounds: &'a Bounds,
    walk: &'a mut Walk,
    player: Player,
    /// What can be done on the player's screen.
    choices: Choices,
    leg: Leg,
}

/// How far the walk may go in one launch, and how far it has.
#[derive(Default)]
struct Leg {
    /// The count of steps at which it ends.
    end: usize,
    /// When it ends to hand in a new suspect.
    hand_in: Option<Instant>,
    /// How many steps in a row may stay on screens that it has seen.
    stale_limit: usize,
    stale_steps: usize,
    idle_steps: usize,
    screens: HashSet<u64>,
    /// What is left of the part of a scenario that it starts with.
    path: VecDeque<Action>,
}

impl Walk {
    pub fn new(campaign: &Campaign, index: usize, steps: usize, mut random: Rng) -> Self {
        Self {
            index,
            steps,
            launches: 0,
            stretch: 1,
            is_futile: false,
            app: None,
            provokers: None,
            provokers_random: random.fork(),
            policy: Policy::new(random.fork(), campaign.options.uniform),
            aim: Aim::default(),
            reached: Reached::default(),
            survey: Survey::default(),
            changes: campaign.changes.clone(),
            random,
        }
    }

    pub fn steps_taken(&self) -> usize {
        self.reached.steps
    }

    pub fn has_steps_left(&self) -> bool {
        self.reached.steps < self.steps
    }

    /// Whether its last launch allowed no step, so that the next will hardly allow one either.
    pub fn is_futile(&self) -> bool {
        self.is_futile
    }

    /// Explores one launch of `app`, and gives what that has shown, up to the app's cutoff.
    pub fn launch(
        &mut self,
        campaign: &Campaign,
        scripts: &Scripts,
        app: &App,
        bounds: &Bounds,
    ) -> Result<Run> {
        let log = Log { changes: self.changes.clone(), ..Log::default() };
        let started = match self.app.take() {
            Some(known) => {
                Player::start_over(&known.until(app.cutoff.clone()), &campaign.rules, log)
            }
            None => Player::start(app, &campaign.rules, log),
        };
        let player = match started {
            Err(_) if app.cutoff.has_passed() => return Ok(Run::default()),
            player => player?,
        };
        let mut provokers = self.provokers.take().unwrap_or_else(|| {
            Provokers::new(campaign, scripts, player.host(), self.provokers_random.clone())
        });

        let choices = Choices::on(&player.last.outcome, &campaign.options.avoid);
        let mut launch =
            Launch { campaign, scripts, bounds, walk: self, player, choices, leg: Leg::default() };
        match launch.run(&mut provokers) {
            Err(_) if app.cutoff.has_passed() => {}
            explored => explored?,
        }

        let is_last = launch.walk.is_futile || !launch.has_steps_left();
        let mut player = launch.player;
        let run = if is_last { player.finish() } else { player.take_run() };
        let mut known = player.session.app.clone();
        player.teach(&mut known);
        self.app = Some(known);
        self.provokers = Some(provokers);
        self.changes = player.log.changes;
        Ok(run)
    }

    /// All but the runs, which its launches have given already.
    pub fn finish(self) -> Walked {
        let Self { reached, survey, changes, provokers, .. } = self;
        let tallies = provokers.map(Provokers::tallies).unwrap_or_default();
        Walked { reached, tallies, survey, changes, ..Walked::default() }
    }
}

impl Launch<'_> {
    fn run(&mut self, provokers: &mut Provokers) -> Result<()> {
        let length = LAUNCHES[self.walk.launches % LAUNCHES.len()];
        self.walk.launches += 1;
        self.walk.reached.see_messages(&self.player.last.outcome);
        let (screens, before) = (self.walk.reached.screens(), self.walk.reached.steps);
        self.leg = Leg {
            end: before + length * self.walk.stretch,
            stale_limit: length / 3,
            path: self.path(),
            ..Leg::default()
        };
        self.walk.policy.begin();
        self.walk.aim.begin();
        if self.campaign.open(&mut self.player)? {
            self.look_around();
            provokers.cue(Cue::Start, self.is_free(), self)?;
            while self.goes_on() {
                self.advance(provokers)?;
            }
        }

        let Walk { reached, stretch, is_futile, .. } = self.walk;
        // Where starting over shows nothing new, only more state can.
        *stretch = if reached.screens() > screens { 1 } else { MOST_STRETCH.min(*stretch * 2) };
        *is_futile = reached.steps == before || !reached.has_seen_controls();
        Ok(())
    }

    /// Has the launch end soon if it has a suspect that the search does not know of.
    fn watch_for_news(&mut self) {
        let (Some(known), false) = (&self.bounds.known, self.player.raised.is_empty()) else {
            return;
        };
        let suspects =
            self.player.run.suspects.list().into_iter().map(|suspect| &suspect.suspicion);
        let news = suspects.filter(|suspicion| !known.contains(&suspicion.cause()));
        let delays = news.map(|suspicion| {
            let is_grave = suspicion.kind.severity() >= self.campaign.options.fail_on;
            if is_grave && !suspicion.sighting.is_lead { GRAVE_NEWS_DELAY } else { NEWS_DELAY }
        });
        self.leg.hand_in = delays.map(|delay| Instant::now() + delay).chain(self.leg.hand_in).min();
    }

    /// The shortest start of a scenario that is known to run changed lines, or else for every other
    /// launch, the start of any.
    fn path(&mut self) -> VecDeque<Action> {
        let (paths, changes) = (&self.scripts.paths, &self.player.log.changes);
        let to_change = paths.iter().filter_map(|path| {
            let mut locators = path.iter().map(|line| line.locator.as_ref());
            let end = locators.position(|locator| {
                locator.is_some_and(|locator| changes.awaits(&locator.sends))
            })?;
            Some(&path[..=end])
        });
        let any = self
            .walk
            .random
            .choice(paths)
            .filter(|_| self.walk.reached.steps > 0 && self.walk.random.bool());
        let any = any.map(|path| &path[..self.walk.random.usize(1..=path.len())]);

        let is_aiming = self.walk.reached.steps == 0 || self.walk.random.bool();
        let path = to_change.min_by_key(|path| path.len()).filter(|_| is_aiming).or(any);
        path.into_iter().flatten().map(|line| line.action.clone()).collect()
    }

    fn has_steps_left(&self) -> bool {
        self.walk.has_steps_left() && !self.bounds.last_step.has_passed()
    }

    fn can_step(&self) -> bool {
        self.has_steps_left()
            && self.player.is_running()
            && self.player.last.class != Class::Crashed
    }

    /// Whether this launch is worth another step.
    fn goes_on(&self) -> bool {
        let leg = &self.leg;
        // An emptied list or a narrow filter can shut off most of an app until it starts over.
        let is_shut_in =
            leg.stale_steps > leg.stale_limit && leg.screens.len() < self.walk.reached.screens();
        self.can_step()
            && self.walk.reached.steps < leg.end
            && leg.idle_steps <= MOST_IDLE_STEPS
            && !is_shut_in
            && leg.hand_in.is_none_or(|end| Instant::now() < end)
    }

    /// Whether a monitor's steps would interrupt no form, scenario or way to a change.
    fn is_free(&self) -> bool {
        self.walk.policy.is_free()
            && self.leg.path.is_empty()
            && !self.walk.aim.is_active(&self.player.log.changes)
    }

    /// Takes the next step, unless a monitor takes some, and lets the monitors follow it up.
    fn advance(&mut self, provokers: &mut Provokers) -> Result<()> {
        let steps = self.walk.reached.steps;
        if self.leg.path.is_empty() {
            self.answer_dialog()?;
        }
        if self.campaign.surveys {
            self.walk.survey.see(&self.choices.fingerprint, &self.player.steps);
        }
        if self.can_step() {
            provokers.cue(Cue::Screen(self.choices.place), self.is_free(), self)?;
        }
        if self.walk.reached.steps > steps || !self.can_step() {
            return Ok(());
        }

        let before = self.player.screen().clone();
        // A screen with no control may be loading, which takes real time.
        self.player.session.app.options.is_quick = self.choices.has_controls();
        let on_path = self
            .leg
            .path
            .pop_front()
            .filter(|action| !is_avoided(action, &before, &self.campaign.options.avoid));
        if let Some(action) = on_path {
            self.follow(action, Author::Borrowed)?;
        } else if let Some(choice) =
            self.walk.aim.pick(&self.player.last.outcome, &self.choices, &self.player.log.changes)
        {
            let action = choice.action(&before, false, &mut self.walk.random);
            self.follow(action, Author::Explorer)?;
        } else {
            self.roam()?;
        }

        let Record { action: Some(action), outcome, class: Class::Done, .. } = &self.player.last
        else {
            return Ok(());
        };
        let Some(index) = target_index(action, &before) else {
            return Ok(());
        };
        let used = Use {
            action: action.clone(),
            node: before[index].clone(),
            outcome: outcome.clone(),
            before,
        };
        provokers.cue(Cue::Used(&used), self.is_free(), self)
    }

    /// Takes a step that the policy has not picked.
    fn follow(&mut self, action: Action, author: Author) -> Result<()> {
        self.walk.policy.skip();
        self.step(action, author)
    }

    fn step(&mut self, action: Action, author: Author) -> Result<()> {
        let before = self.player.screen().clone();
        self.player.play_all([action], author)?;
        self.count(&before);
        Ok(())
    }

    /// Counts a step that was taken on the screen `before`.
    fn count(&mut self, before: &Screen) {
        self.walk.reached.count(before, &self.player.last);
        self.campaign.progress.count_step();
        if let Some(step) = self.player.steps.last_mut() {
            step.place.get_or_insert(self.choices.place);
        }
        self.watch_for_news();
        self.look_around();

        let leg = &mut self.leg;
        leg.idle_steps = if self.choices.has_controls() { 0 } else { leg.idle_steps + 1 };
        leg.stale_steps =
            if leg.screens.insert(self.choices.place) { 0 } else { leg.stale_steps + 1 };
    }

    fn look_around(&mut self) {
        self.choices = Choices::on(&self.player.last.outcome, &self.campaign.options.avoid);
        self.walk.reached.see(self.player.screen(), &self.choices);
        self.campaign.progress.see_screen(self.choices.place);
    }

    /// Answers a file dialog, if one is open.
    fn answer_dialog(&mut self) -> Result<()> {
        for action in dialogs::answer(self.player.screen(), &mut self.walk.random) {
            if self.can_step() {
                self.follow(action, Author::Explorer)?;
            }
        }
        Ok(())
    }
}

impl Subject for Launch<'_> {
    fn host(&self) -> Host {
        self.player.host()
    }

    fn last(&self) -> &Record {
        &self.player.last
    }

    fn steps(&self) -> &[Step] {
        &self.player.steps
    }

    fn take(&mut self, action: &Action, author: Author) -> Result<Option<Class>> {
        // A property answers its own dialogs, and runs to its end.
        if author == Author::Explorer {
            self.answer_dialog()?;
            if !self.can_step() {
                return Ok(None);
            }
        }
        let before = self.player.screen().clone();
        self.player.session.app.options.is_quick = true;
        let class = self.player.take(action, author)?;
        if class.is_some() {
            self.walk.policy.skip();
            self.count(&before);
        }
        Ok(class)
    }

    fn holds(&mut self, check: &Check) -> Result<bool> {
        self.player.holds(check)
    }

    fn await_work(&mut self) -> Result<()> {
        Subject::await_work(&mut self.player)?;
        self.look_around();
        Ok(())
    }

    fn report(&mut self, sighting: Sighting) {
        self.player.report(sighting);
    }

    fn roam(&mut self) -> Result<()> {
        self.answer_dialog()?;
        if self.can_step() {
            let action = self.walk.policy.pick(self.player.screen(), &self.choices);
            self.step(action, Author::Explorer)?;
            self.walk.policy.learn(&self.player.last);
        }
        Ok(())
    }

    fn fill(&mut self) -> Result<()> {
        let screen = self.player.screen().clone();
        for input in empty_inputs(&screen).take(MOST_FILLED) {
            let index = screen.nodes().element_offset(input).unwrap_or_default();
            let text = values::plausible(&screen, index, &mut self.walk.random);
            self.take(&Action::Type(by_id(input), text.into()), Author::Explorer)?;
        }
        Ok(())
    }

    fn end_launch(&mut self) {
        self.leg.end = 0;
    }
}

impl Walked {
    pub fn merge(&mut self, mut other: Self) {
        self.run.merge(other.run);
        self.reached.merge(other.reached);
        self.survey.merge(other.survey);
        other.changes.merge(&self.changes);
        if !other.changes.is_empty() {
            self.changes = other.changes;
        }

        self.tallies.resize_with(self.tallies.len().max(other.tallies.len()), Tally::default);
        for (ours, theirs) in self.tallies.iter_mut().zip(other.tallies) {
            ours.merge(theirs);
        }
    }
}
