//! Takes the steps of one launch, and learns from each.

mod feedback;
mod subject;

use std::mem;
use std::sync::Arc;

use fastrand::Rng;
use llm_schema::{Action, Ending, Node, Screen, Status, Text};

use super::choices::{Choice, Choices, Verb};
use super::corpus::Way;
use super::draw::draw;
use super::inputs::{Field, Style};
use super::knowledge::{Knowledge, Lesson};
use super::moves::{Gain, Move, Trial};
use super::provokers::{Leave, Provokers};
use super::settings::{Project, Settings};
use super::typing::Typing;
use crate::coverage::Regions;
use crate::engine::Player;
use crate::error::Result;
use crate::monitor::{Cue, Tries, Use};
use crate::record::{Author, Class, Record, Step, target_index};

/// The share of a launch up to which the monitors may start experiments while it keeps finding
/// things, and once it has not for some steps.
const MONITORS_SHARE: f32 = 0.2;
const MONITORS_LATE_SHARE: f32 = 0.5;
const SOME_STEPS: usize = 8;
/// How many steps a launch goes on for with a bad reply in force. What is wrong may show only once the
/// data is used, but most monitors rest meanwhile.
const SPOILED_STEPS: usize = 10;

/// Whoever has asked for a launch.
pub trait Observer {
    /// Sees what `player` shows, after a step on the screen `before`, or after a look.
    fn see(&mut self, player: &Player, choices: &Choices, before: Option<&Screen>);

    /// Whether another step may be taken at all.
    fn allows_step(&self) -> bool;

    /// Whether the launch should end once no monitor is in the middle of its steps.
    fn wants_end(&self) -> bool;
}

/// A launched app, with those who watch it.
pub struct Watched<'a> {
    pub player: &'a mut Player,
    pub observer: &'a mut dyn Observer,
    pub provokers: &'a mut Provokers,
}

/// What a launch has shown.
#[derive(Default)]
pub struct Lessons {
    pub(super) all: Vec<Lesson>,
    pub(super) tries: Tries,
    /// The index of the stored entry whose steps it has got through.
    pub(super) replayed: Option<usize>,
}

pub struct Walker<'a> {
    pub player: &'a mut Player,
    pub project: &'a Project,
    pub random: Rng,
    pub known: Knowledge,
    /// What can be done on the player's screen.
    pub choices: Choices,
    /// Whether a monitor's steps would interrupt nothing.
    pub is_free: bool,
    pub tally: Tally,
    observer: &'a mut dyn Observer,
    /// They are out while they take steps.
    provokers: Option<&'a mut Provokers>,
    settings: &'a Settings,
    lessons: Vec<Lesson>,
    /// The steps so far that may have shaped the app's state.
    way: Way,
    /// The regions that have run in this launch.
    seen: Regions,
    typing: Typing,
    /// The most that any step of the move under way has led to.
    gain: Gain,
}

/// What a launch has taken so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub steps: usize,
    /// The steps since the last that reached anything new.
    pub barren: usize,
    /// The steps in a row that have led to a screen with no control.
    pub idle: usize,
    /// Their seconds where time counts, and else their number.
    cost: f32,
    monitors_cost: f32,
    /// Whether a monitor or a stage has asked for a fresh launch.
    is_ended: bool,
    /// After how many steps a stage has last spoiled a reply.
    spoiled_at: Option<usize>,
}

impl<'a> Walker<'a> {
    pub fn new(
        Watched { player, observer, provokers }: Watched<'a>,
        settings: &'a Settings,
        known: Knowledge,
        random: Rng,
    ) -> Self {
        let (choices, tally, lessons, way, seen, typing, gain) = Default::default();
        let mut walker = Self {
            project: settings.project(player.session.app.map()),
            player,
            random,
            known,
            choices,
            is_free: false,
            tally,
            observer,
            provokers: Some(provokers),
            settings,
            lessons,
            way,
            seen,
            typing,
            gain,
        };
        // All that has run so far, which with an opening trace is more than the last step.
        walker.player.ran = walker.player.log.reached.iter().flat_map(|all| all.ones()).collect();
        walker.look_around(None);
        walker.note_requests(None);
        walker
    }

    pub fn finish(self) -> Lessons {
        Lessons { all: self.lessons, tries: self.known.tries, replayed: None }
    }

    pub fn screen(&self) -> &Screen {
        self.player.screen()
    }

    pub fn can_step(&self) -> bool {
        self.observer.allows_step()
            && self.player.is_running()
            && self.player.last.class != Class::Crashed
    }

    /// Whether a stage may take another step.
    pub fn goes_on(&self) -> bool {
        let is_spent =
            self.tally.spoiled_at.is_some_and(|start| self.tally.steps >= start + SPOILED_STEPS);
        self.can_step() && !self.tally.is_ended && !is_spent && !self.observer.wants_end()
    }

    /// From here on the app may get bad replies. So no monitor takes steps, and no other launch starts
    /// from this one.
    pub fn spoil(&mut self) {
        (self.tally.spoiled_at, self.provokers) = (Some(self.tally.steps), None);
        self.player.expect_bad_replies();
    }

    pub fn is_spoiled(&self) -> bool {
        self.tally.spoiled_at.is_some()
    }

    /// Whether the last step went through, and changed what the screen says.
    pub fn has_changed(&self) -> bool {
        self.player.last.class == Class::Done && !self.player.last.outcome.changes.is_empty()
    }

    pub fn learn(&mut self, lesson: Lesson) {
        self.known.learn(&lesson);
        self.lessons.push(lesson);
    }

    /// The index of one of `moves`, by their appeal on this screen, and the greatest appeal.
    pub fn pick(&mut self, moves: impl Iterator<Item = Move>) -> Option<(usize, f32)> {
        let (place, mut best) = (self.choices.place, 0.0_f32);
        let appeals = moves.map(|step| self.known.moves.appeal(place, step));
        let weights =
            appeals.inspect(|appeal| best = best.max(*appeal)).map(|appeal| appeal.powi(3));
        draw(weights.enumerate(), &mut self.random).map(|index| (index, best))
    }

    /// Runs `steps`, and credits the move `taken` with what comes of them.
    pub fn attempt(
        &mut self,
        taken: Move,
        steps: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (from, before, outer_gain) =
            (self.choices.place, self.tally, mem::take(&mut self.gain));
        let was_free = self.is_free;
        steps(self)?;

        let harm = match (&self.player.last.outcome.status, self.player.last.class) {
            // Each hang costs the whole timeout.
            (Status::Ended(Ending::Hung { .. }), _) => 20,
            (_, Class::Quit) => 10,
            (_, Class::Crashed) => 1,
            _ => 0,
        };
        // Several steps cost more than one, but also have more chances.
        let steps = (self.tally.steps - before.steps).max(1) as f32;
        let cost = (self.tally.cost - before.cost) / steps.cbrt();
        let (to, gain) = (self.choices.place, self.gain);
        // A stage that types into a field all the time must not wear out typing into it alone.
        let is_news = harm > 0 || gain > Gain::Effect || self.known.moves.tries(taken) == 0;
        if was_free || is_news {
            self.learn(Lesson::Tried(Trial { taken, from, to, gain, harm, cost }));
        }
        self.gain = gain.max(outer_gain);
        Ok(())
    }

    /// Takes `action` as a try of the move `taken`, and then lets the monitors follow it up.
    pub fn play(&mut self, taken: Move, action: Action) -> Result<()> {
        let before = self.screen().clone();
        self.attempt(taken, |walker| walker.step(action, Author::Explorer))?;
        self.follow_up(before)
    }

    /// As [`play`](Self::play), for a step that is no move by itself.
    pub fn follow(&mut self, action: Action, author: Author) -> Result<()> {
        let before = self.screen().clone();
        self.step(action, author)?;
        self.follow_up(before)
    }

    /// Takes `action` with no monitor's steps after it.
    pub fn follow_through(&mut self, action: Action) -> Result<()> {
        self.step(action, Author::Explorer)
    }

    /// Does what `choice` says to the node at `index`. A text that it types is of this `style`.
    pub fn operate(&mut self, choice: &Choice, index: usize, style: Style) -> Result<()> {
        let turn = self.known.moves.tries(choice.step) as usize;
        let mut action =
            self.choices.action(choice.verb, self.player.screen(), index, turn, &mut self.random);
        if let Action::Type(_, text) | Action::Append(_, text) = &mut action {
            let own = self.text(choice, index, style);
            *text = Text::from(if choice.verb == Verb::Append { format!("\n{own}") } else { own });
        }
        self.play(choice.step, action)
    }

    /// A text for the field at `index`.
    fn text(&mut self, choice: &Choice, index: usize, style: Style) -> String {
        let field = Field {
            screen: self.player.screen(),
            index,
            key: choice.control,
            fields: &self.known.fields,
            corpus: &self.known.corpus,
            source: &self.project.source,
            map: self.player.session.app.map(),
        };
        field.text(style, &mut self.random)
    }

    /// [Operates](Self::operate) any row of `choice`, with any kind of text.
    pub fn operate_any(&mut self, choice: &Choice) -> Result<()> {
        let (index, style) = (choice.row(&mut self.random), self.any_style());
        self.operate(choice, index, style)
    }

    pub fn any_style(&mut self) -> Style {
        if self.random.bool() { Style::Odd } else { Style::Sane }
    }

    /// The last step that may have shaped the app's state.
    pub fn last_of_way(&self) -> Option<Arc<Step>> {
        self.way.last().cloned()
    }

    pub fn file_dialog(&self) -> Option<&Node> {
        self.screen().nodes().last().filter(|node| node.id == "file-dialog")
    }

    /// Answers a file dialog, if one is open.
    pub fn answer_dialog(&mut self) -> Result<()> {
        let Some(dialog) = self.file_dialog().cloned() else { return Ok(()) };
        let offer = self.project.samples.offer(
            Some(&dialog),
            self.player.session.files(),
            &mut self.random,
        );
        let answer = match self.random.u8(..8) {
            0 => vec![Action::Choose(None)],
            _ => offer.making.into_iter().chain([Action::Choose(Some(offer.path))]).collect(),
        };
        answer.into_iter().try_for_each(|action| self.follow(action, Author::Explorer))
    }

    /// Tells the monitors of `cue`, and tells whether they have taken a step.
    pub fn cue(&mut self, cue: Cue<'_>) -> Result<bool> {
        let Some(provokers) = self.provokers.take() else { return Ok(false) };
        let (before, mut tries) = (self.tally, mem::take(&mut self.known.tries));
        let share = if before.barren < SOME_STEPS { MONITORS_SHARE } else { MONITORS_LATE_SHARE };
        let leave = Leave {
            properties: self.is_free,
            monitors: self.is_free && before.monitors_cost <= before.cost * share,
        };

        let cued = provokers.cue(cue, leave, &mut tries, self);
        (self.provokers, self.known.tries) = (Some(provokers), tries);
        if matches!(cued, Ok(true)) {
            self.tally.monitors_cost += self.tally.cost - before.cost;
        }
        cued.map(|_| self.tally.steps > before.steps)
    }

    /// Tells the monitors of the last step, which was taken on the screen `before`.
    fn follow_up(&mut self, before: Screen) -> Result<()> {
        if let Record { action: Some(action), outcome, class: Class::Done, .. } = &self.player.last
            && self.provokers.is_some()
            && let Some(index) = target_index(action, &before)
        {
            let (action, node, outcome) = (action.clone(), before[index].clone(), outcome.clone());
            self.cue(Cue::Used(&Use { action, node, outcome, before }))?;
        }
        // Between two stages, the launch gives this cue.
        if !self.is_free && self.can_step() && self.file_dialog().is_none() {
            self.cue(Cue::Screen(self.choices.place))?;
        }
        Ok(())
    }

    fn step(&mut self, action: Action, author: Author) -> Result<()> {
        if self.observer.allows_step() && self.player.can_take(&action) {
            let before = self.screen().clone();
            // A screen with no control may be loading, which takes real time.
            self.player.session.app.options.is_quick = self.choices.has_controls();
            self.player.play_all([action], author)?;
            self.count(&before);
        }
        Ok(())
    }
}
