//! One walk through the app, launch after launch.

use std::collections::{HashSet, VecDeque};

use fastrand::Rng;
use llm_schema::{Action, Check, Screen};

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

struct Walk<'a> {
    campaign: &'a Campaign,
    scripts: &'a Scripts,
    player: Player,
    /// What can be done on the player's screen.
    choices: Choices,
    policy: Policy,
    aim: Aim,
    reached: Reached,
    survey: Survey,
    random: Rng,
    /// How many steps the walk has, in all.
    steps: usize,
    leg: Leg,
}

/// How far the walk may go in one launch, and how far it has.
#[derive(Default)]
struct Leg {
    /// The count of steps at which it ends.
    end: usize,
    /// How many steps in a row may stay on screens that it has seen.
    stale_limit: usize,
    stale_steps: usize,
    idle_steps: usize,
    screens: HashSet<u64>,
    /// What is left of the part of a scenario that it starts with.
    path: VecDeque<Action>,
}

/// Explores `app` for this many `steps`.
pub(super) fn walk(
    campaign: &Campaign,
    app: &App,
    scripts: &Scripts,
    steps: usize,
    mut random: Rng,
) -> Result<Walked> {
    let log = Log { changes: campaign.changes.clone(), ..Log::default() };
    let player = Player::start(app, &campaign.rules, log)?;
    let mut provokers = Provokers::new(campaign, scripts, player.host(), random.fork());
    let mut walk = Walk {
        campaign,
        scripts,
        choices: Choices::on(&player.last.outcome, &campaign.options.avoid),
        player,
        policy: Policy::new(random.fork(), campaign.options.uniform),
        aim: Aim::default(),
        reached: Reached::default(),
        survey: Survey::default(),
        random,
        steps,
        leg: Leg::default(),
    };
    walk.run(&mut provokers)?;

    let Walk { mut player, reached, survey, .. } = walk;
    let (run, tallies) = (player.finish(), provokers.tallies());
    Ok(Walked { run, reached, tallies, survey, changes: player.log.changes })
}

impl Walk<'_> {
    fn run(&mut self, provokers: &mut Provokers) -> Result<()> {
        let mut stretch = 1;

        for length in LAUNCHES.into_iter().cycle() {
            self.reached.see_messages(&self.player.last.outcome);
            let (screens, before) = (self.reached.screens(), self.reached.steps);
            self.leg = Leg {
                end: before + length * stretch,
                stale_limit: length / 3,
                path: self.path(),
                ..Leg::default()
            };
            self.policy.begin();
            self.aim.begin();
            if self.campaign.open(&mut self.player)? {
                self.look_around();
                provokers.cue(Cue::Start, self.is_free(), self)?;
                while self.goes_on() {
                    self.advance(provokers)?;
                }
            }
            // Where starting over shows nothing new, only more state can.
            stretch =
                if self.reached.screens() > screens { 1 } else { MOST_STRETCH.min(stretch * 2) };
            let suspects = self.player.run.suspects.list().len();
            self.campaign.progress.set_message(format!("{suspects} suspected"));

            // A launch that allows no step will allow none the next time either.
            let is_futile = self.reached.steps == before || !self.reached.has_seen_controls();
            if is_futile || !self.has_steps_left() {
                break;
            }
            self.player.restart()?;
        }
        Ok(())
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
        let any =
            self.random.choice(paths).filter(|_| self.reached.steps > 0 && self.random.bool());
        let any = any.map(|path| &path[..self.random.usize(1..=path.len())]);

        let is_aiming = self.reached.steps == 0 || self.random.bool();
        let path = to_change.min_by_key(|path| path.len()).filter(|_| is_aiming).or(any);
        path.into_iter().flatten().map(|line| line.action.clone()).collect()
    }

    fn has_steps_left(&self) -> bool {
        self.reached.steps < self.steps && !self.campaign.is_stopped()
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
            leg.stale_steps > leg.stale_limit && leg.screens.len() < self.reached.screens();
        self.can_step()
            && self.reached.steps < leg.end
            && leg.idle_steps <= MOST_IDLE_STEPS
            && !is_shut_in
    }

    /// Whether a monitor's steps would interrupt no form, scenario or way to a change.
    fn is_free(&self) -> bool {
        self.policy.is_free()
            && self.leg.path.is_empty()
            && !self.aim.is_active(&self.player.log.changes)
    }

    /// Takes the next step, unless a monitor takes some, and lets the monitors follow it up.
    fn advance(&mut self, provokers: &mut Provokers) -> Result<()> {
        let steps = self.reached.steps;
        if self.leg.path.is_empty() {
            self.answer_dialog()?;
        }
        if self.campaign.surveys {
            self.survey.see(&self.choices.fingerprint, &self.player.steps);
        }
        if self.can_step() {
            provokers.cue(Cue::Screen(self.choices.place), self.is_free(), self)?;
        }
        if self.reached.steps > steps || !self.can_step() {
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
            self.aim.pick(&self.player.last.outcome, &self.choices, &self.player.log.changes)
        {
            let action = choice.action(&before, false, &mut self.random);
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
        self.policy.skip();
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
        self.reached.count(before, &self.player.last);
        self.campaign.progress.inc(1);
        self.look_around();

        let leg = &mut self.leg;
        leg.idle_steps = if self.choices.has_controls() { 0 } else { leg.idle_steps + 1 };
        leg.stale_steps =
            if leg.screens.insert(self.choices.place) { 0 } else { leg.stale_steps + 1 };
    }

    fn look_around(&mut self) {
        self.choices = Choices::on(&self.player.last.outcome, &self.campaign.options.avoid);
        self.reached.see(self.player.screen(), &self.choices);
    }

    /// Answers a file dialog, if one is open.
    fn answer_dialog(&mut self) -> Result<()> {
        for action in dialogs::answer(self.player.screen(), &mut self.random) {
            if self.can_step() {
                self.follow(action, Author::Explorer)?;
            }
        }
        Ok(())
    }
}

impl Subject for Walk<'_> {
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
            self.policy.skip();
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
            let action = self.policy.pick(self.player.screen(), &self.choices);
            self.step(action, Author::Explorer)?;
            self.policy.learn(&self.player.last);
        }
        Ok(())
    }

    fn fill(&mut self) -> Result<()> {
        let screen = self.player.screen().clone();
        for input in empty_inputs(&screen).take(MOST_FILLED) {
            let index = screen.nodes().element_offset(input).unwrap_or_default();
            let text = values::plausible(&screen, index, &mut self.random);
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
