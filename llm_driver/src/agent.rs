//! All that talks to a model: the agent that picks steps, and the calls that review, judge, locate
//! and draft.

mod budget;
mod client;
pub mod draft;
pub mod foresee;
pub mod frontier;
pub mod intent;
pub mod judge;
pub mod locate;
mod loops;
mod memory;
mod options;
mod prompts;
mod proof;
pub mod reply;
mod review;
mod setup;
pub mod story;

pub use budget::Budget;
pub use client::ModelClient;
pub use options::Options;
pub use prompts::Prompts;
pub use proof::is_proven;
pub use setup::{Setup, Subject};

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use llm_schema::{Action, Format, Outcome, Refusal, Status};
use minijinja::{Value, context};

use self::loops::Loops;
use self::memory::Memory;
use self::proof::Proof;
use self::reply::ModelNotes;
use crate::changes::Changes;
use crate::engine::{Author, Class, Input, Player, Suspicion, Tester};
use crate::error::Result;
use crate::model::Request;
use crate::monitor::Origin;
use crate::report::{Frame, Kind, terminal};
use crate::text::brief;

/// How many bug notes a prompt recalls.
const RECALLED_NOTES: usize = 12;
/// How many steps in a row may come to nothing.
const MOST_MISSES: usize = 4;
/// How many bug notes one case may have. Each costs a replay and a review.
const MOST_NOTES: usize = 20;

/// Lets a model pick the steps, and holds it to what they prove.
pub struct Agent<'a> {
    client: &'a ModelClient,
    budget: &'a Budget,
    format: Format,
    system: String,
    memory: Memory,
    /// The actions of the last reply that are still to be taken. They may be for later goals too.
    plan: VecDeque<String>,
    /// What the model has said of the app after each count of steps.
    pub frames: BTreeMap<usize, Frame>,
    /// Each check that the model has taken back, and why.
    pub retractions: Vec<String>,
    /// Whether it has no goal to reach, so that its steps are there to be used up.
    pub is_roaming: bool,
    /// The changed lines, which it is to go for.
    pub changes: Changes,
    /// The user's prose and the model's own actions. Passwords in those need no hiding from it.
    known: String,
    goal: Goal,
}

/// One goal, which may be one bullet of a scenario, and how far the model has got with it.
#[derive(Default)]
struct Goal {
    text: String,
    scenario: Option<Value>,
    /// Where its records start in the player's history.
    start: usize,
    /// How many steps had led to that point.
    steps_before: usize,
    notes: ModelNotes,
    loops: Loops,
    misses: usize,
    /// The checks that have failed.
    failures: Vec<Suspicion>,
    /// Whether an ending was refused for want of a check, and none has been made since.
    owes_check: bool,
    ending: Option<Ending>,
}

/// How a model has ended its goal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// Checks prove it.
    Checked,
    /// Checks hold, but held from the start. A judge must agree that they show the goal.
    Unproven,
    /// No check can settle it, so a judge must.
    ForJudge,
    /// It only says what to do, and that was done. A judge must agree to both.
    Performed,
    /// A check has failed, as this says.
    Failed(String),
}

impl<'a> Agent<'a> {
    pub fn new(
        client: &'a ModelClient,
        budget: &'a Budget,
        player: &Player,
        format: Format,
        persona: Option<&str>,
        is_scenario: bool,
    ) -> Result<Self> {
        player.session.app.require_cut_off()?;
        let ModelClient { prompts, vision, .. } = client;
        let persona = persona.map(|who| prompts.persona(who)).transpose()?;
        let secrets: Vec<_> =
            player.session.app.secrets.iter().map(|it| format!("${it}")).collect();
        let system = prompts.render(
            "system.md",
            context! { persona, secrets, vision, is_scenario, format => format.to_string() },
        )?;

        let (memory, plan, frames, retractions, known, goal) = Default::default();
        Ok(Self {
            client,
            budget,
            format,
            system,
            memory,
            plan,
            frames,
            retractions,
            is_roaming: false,
            changes: Changes::default(),
            known,
            goal,
        })
    }

    /// Pursues a goal, which may be one bullet of a `scenario` that has this `prose`. Unless the
    /// model gets to an ending, the player's run says why not.
    pub fn pursue(
        &mut self,
        player: &mut Player,
        text: &str,
        prose: &str,
        scenario: Option<Value>,
    ) -> Result<Option<Ending>> {
        self.known += prose;
        let (start, steps_before) = (player.history.len(), player.steps.len());
        self.goal =
            Goal { text: text.to_owned(), scenario, start, steps_before, ..Goal::default() };

        let is_through = player.play(self)?;
        Ok(self.goal.ending.take().filter(|_| is_through))
    }

    /// Where the records of the last goal start in the player's history.
    pub fn start(&self) -> usize {
        self.goal.start
    }

    /// Drops what the model has planned for a goal that it is not asked to pursue.
    pub fn forget_plan(&mut self) {
        self.plan.clear();
    }

    /// Asks for the next actions, and takes in what the model says beside them.
    fn ask(&mut self, player: &mut Player) -> Result<Result<String, Refusal>> {
        let suspects = player.run.suspects.list();
        let notes = suspects.iter().filter(|it| it.suspicion.origin == Origin::ModelNote);
        let bugs: Vec<_> = notes.map(|it| it.suspicion.title()).collect();
        let is_task = self.goal.scenario.is_none();

        let reached = player.log.reached.clone().unwrap_or_default();
        let mut changed = self.changes.report(player.session.app.map(), &reached);
        changed.retain(|change| change.reached == Some(false));

        let context = context! {
            goal => self.goal.text,
            scenario => self.goal.scenario,
            bugs => bugs[bugs.len().saturating_sub(RECALLED_NOTES)..],
            history => self.memory.steps,
            untried => if is_task { memory::untried(&player.history) } else { Vec::new() },
            changed,
            looping => self.goal.loops.deserves_warning(),
            steps_left => self.budget.steps_left(&player.log),
            screen => prompts::screen(player.screen(), self.format),
        };
        let mut request =
            Request::new(&self.system, self.client.prompts.render("step.md", context)?);
        request.schema = Some(reply::schema());
        request.deadline = self.budget.deadline;

        let picture = self.client.picture(player);
        let reply = match self.client.ask(request, picture, &self.known, &mut player.log)? {
            Ok(reply) => reply::parse(&reply),
            Err(error) => return Ok(Err(Refusal::new(error.to_string()))),
        };
        self.record_notes(player, &reply.notes);
        self.goal.notes = reply.notes;
        self.plan = reply.rest.into();
        Ok(reply.action)
    }

    fn record_notes(&mut self, player: &mut Player, notes: &ModelNotes) {
        let ModelNotes { perception, bugs, tasking, expectation } = notes;
        let is_verbose = player.log.is_verbose;
        let aside = |label, text: &str| is_verbose.then(|| terminal::aside(label, &brief(text)));

        aside("sees", perception);
        for bug in bugs.iter().take(MOST_NOTES + 1) {
            is_verbose.then(|| terminal::bug_note(&brief(bug)));
            note(player, bug);
        }
        aside("plans", tasking);
        aside("expects", expectation);

        let step = player.steps.len();
        if !perception.is_empty() {
            self.frames.entry(step).or_default().perception = brief(perception);
        }
        if !expectation.is_empty() {
            self.frames.entry(step + 1).or_default().expectation = brief(expectation);
        }
        player.save_progress();
    }

    /// Carries out `text` if it is for the driver and not for the app, and tells whether it was.
    fn command(&mut self, player: &mut Player, text: &str) -> Result<bool> {
        let objection = match (text.split(' ').next(), Action::interpret(text, player.screen())) {
            (Some("judge"), _) => self.end_with(Ending::ForJudge),
            (Some("done"), _) if self.goal.scenario.is_some() => self.end_with(Ending::Performed),
            (Some("rewind"), _) => self.rewind(player)?,
            (Some("retract"), _) => self.retract(player)?,
            (_, Ok(ending)) if ending.is_ending() => self.end(player, &ending)?,
            _ => return Ok(false),
        };
        let status = objection.map_or(Status::Done, |it| Status::Refused(Refusal::new(it)));
        player.log.free_steps += usize::from(status.is_ok() && self.goal.ending.is_some());
        self.tell(player, Outcome::new(text, status, player.screen().clone()));
        Ok(true)
    }

    /// No ending outranks a check that has failed.
    fn end_with(&mut self, ending: Ending) -> Option<String> {
        let failure = self.goal.failures.first().map(|it| Ending::Failed(it.title().into()));
        self.goal.ending = failure.or(Some(ending));
        None
    }

    /// Accepts an ending that the checks bear out. For any other, asks for a check, once.
    fn end(&mut self, player: &mut Player, ending: &Action) -> Result<Option<String>> {
        player.await_work()?;
        let Goal { start, steps_before, scenario, failures, .. } = &self.goal;
        let proof = match ending {
            _ if !failures.is_empty() || player.last.class == Class::Crashed => Proof::Proven,
            Action::Fail(why) => {
                note(player, why);
                Proof::Lacking("no check has failed; first `expect` what a correct app would show")
            }
            _ => match proof::assess(player, *start) {
                Proof::Proven if scenario.is_some() => {
                    proof::by_mutation(player, *start, *steps_before)?
                }
                proof => proof,
            },
        };

        Ok(match proof {
            Proof::Proven => self.end_with(Ending::Checked),
            Proof::Unproven => self.end_with(Ending::Unproven),
            Proof::Lacking(objection) => {
                if mem::replace(&mut self.goal.owes_check, true) {
                    let ending = brief(ending);
                    self.give_up(
                        player,
                        format!("the model ended with {ending}, but no check backs that"),
                    );
                }
                Some(objection.to_owned())
            }
        })
    }

    /// Undoes the steps of this goal, so that those which only looked around are not recorded.
    fn rewind(&mut self, player: &mut Player) -> Result<Option<String>> {
        if !self.goal.failures.is_empty() {
            return Ok(Some("a check has failed; end with `fail`, or first `retract` it".into()));
        } else if !player.session.app.can_replay() {
            return Ok(Some("this app cannot be started afresh".into()));
        }
        if !player.rewind(self.goal.steps_before)? {
            self.give_up(player, "the steps before a `rewind` did not go through again".into());
        }
        self.frames.split_off(&(self.goal.steps_before + 1));
        self.goal.start = player.history.len();
        Ok(None)
    }

    /// Takes back the last failed check, if a review blames the check.
    fn retract(&mut self, player: &mut Player) -> Result<Option<String>> {
        let suspects = player.run.suspects.list();
        let cause = self.goal.failures.last().map(Suspicion::cause);
        let Some(suspect) = suspects.iter().find(|it| Some(it.suspicion.cause()) == cause) else {
            return Ok(Some("no check has failed".into()));
        };
        let mut verified = player.as_seen(&suspect.suspicion);
        self.client.review(&mut verified, player, &self.goal.text, &[], self.budget.deadline)?;

        let finding = verified.finding;
        let Some(review) = finding.review.as_ref().filter(|_| finding.is_rejected()) else {
            return Ok(Some("a review does not find the check mistaken; end with `fail`".into()));
        };
        let failure = self.goal.failures.pop().expect("it has a cause");
        player.run.suspects.remove(failure.cause());
        self.retractions.push(format!(
            "took back a mistaken check: {}. {}",
            failure.title(),
            review.reason
        ));
        Ok(None)
    }

    fn give_up(&mut self, player: &mut Player, reason: String) {
        player.stop(reason);
        self.goal.ending = Some(Ending::Checked);
    }

    /// Logs and remembers a step that the app has had no part in.
    fn tell(&mut self, player: &mut Player, outcome: Outcome) {
        player.log.step(&outcome);
        self.remember(player, &outcome);
    }

    /// Adds a step to what later prompts recall, and stops a model that gets nowhere.
    fn remember(&mut self, player: &mut Player, outcome: &Outcome) {
        self.memory.add(outcome, mem::take(&mut self.goal.notes));
        if !outcome.status.is_ok() {
            self.plan.clear();
        }

        if let Status::Refused(refusal) | Status::Invalid(refusal) = &outcome.status {
            self.goal.misses += 1;
            if self.goal.misses == MOST_MISSES {
                let last = &refusal.reason;
                self.give_up(player, format!("the model gave no usable action {MOST_MISSES} times in a row, the last time because {last}"));
            }
        } else {
            self.goal.misses = 0;
            self.goal.loops.record(&outcome.action, &outcome.screen);
            if self.goal.loops.is_stuck() {
                self.give_up(
                    player,
                    format!("the model went in circles for {} steps", Loops::STOP_AT),
                );
            }
        }
    }

    /// Stops the run if its budget allows no next step, and tells whether it has.
    fn is_spent(&self, player: &mut Player) -> bool {
        let is_free = |text: &String| {
            Action::unmistakable(text).is_some_and(|it| it.is_ending() || it.check().is_some())
        };
        let reason =
            self.budget.spent(&player.log).filter(|_| !self.plan.front().is_some_and(is_free));
        let has_checked = (1..player.run.steps.len()).contains(&player.run.held.len());
        let is_used_up =
            self.is_roaming && has_checked && self.budget.steps_left(&player.log) == Some(0);

        if let Some(reason) = reason.filter(|_| !is_used_up) {
            player.stop(reason);
        }
        reason.is_some()
    }
}

impl Tester for Agent<'_> {
    fn next(&mut self, player: &mut Player) -> Result<Option<(Input, Author)>> {
        while self.goal.ending.is_none() {
            if player.last.class == Class::Failed && !player.is_running() || self.is_spent(player) {
                break;
            }
            let planned = self.plan.pop_front().map(Ok);
            match planned.map_or_else(|| self.ask(player), Ok)? {
                Ok(text) if self.command(player, &text)? => {}
                Ok(text) => {
                    self.known += &text;
                    return Ok(Some((Input::from(&text), Author::Model)));
                }
                Err(refusal) => {
                    self.tell(
                        player,
                        Outcome::new("", Status::Refused(refusal), player.screen().clone()),
                    );
                }
            }
        }
        Ok(None)
    }

    fn observe(&mut self, player: &mut Player) -> Result<()> {
        let is_check = matches!(player.last.class, Class::Held | Class::Failed);
        let is_let = matches!(player.last.action, Some(Action::Let(..)));
        self.goal.owes_check &= !is_check;
        player.log.free_steps += usize::from((is_check || is_let) && !self.is_roaming);

        let (failures, suspects) = (&mut self.goal.failures, player.run.suspects.list());
        failures.extend(player.raised.iter().filter(|it| it.origin == Origin::ModelCheck).cloned());
        // A check that holds after a wait is withdrawn.
        failures
            .retain(|failure| suspects.iter().any(|it| it.suspicion.cause() == failure.cause()));

        self.remember(player, &player.last.outcome.clone());
        player.save_progress();
        Ok(())
    }
}

/// Keeps what a model calls a bug, for a review.
fn note(player: &mut Player, title: &str) {
    let words: Vec<_> =
        title.trim_end_matches(['.', '!', ' ']).split_whitespace().map(str::to_lowercase).collect();
    let suspects = player.run.suspects.list();

    if suspects.iter().filter(|it| it.suspicion.origin == Origin::ModelNote).count() >= MOST_NOTES {
        player
            .run
            .doubt(format!("the model noted over {MOST_NOTES} bugs, and the rest were dropped"));
    } else if !words.is_empty() {
        player.suspect(Suspicion::new(Kind::ModelNote, Origin::ModelNote, words, brief(title)));
    }
}
