//! All that talks to a model: the agent that picks steps, and the calls that review, judge and locate.

mod budget;
mod client;
pub mod judge;
pub mod locate;
mod loops;
mod options;
mod prompts;
mod proof;
pub mod reply;
mod review;
mod setup;

pub use budget::Budget;
pub use client::ModelClient;
pub use options::Options;
pub use prompts::Prompts;
pub use setup::{Setup, Subject};

use std::collections::{BTreeMap, VecDeque};

use llm_schema::{Action, Format, Outcome, Refusal, Status};
use minijinja::{Value, context};
use serde::Serialize;

use self::loops::Loops;
use self::proof::Proof;
use self::reply::ModelNotes;
use crate::engine::{Author, Class, Player, Tester};
use crate::error::Result;
use crate::model::Request;
use crate::report::{Frame, Kind, terminal};
use crate::rules::{Origin, Suspicion};
use crate::text::{brief, clip};

/// How many steps and bug notes a prompt recalls.
const MEMORY: usize = 12;
/// The characters that a prompt recalls of the last outcome, and of any other text.
const LONG: usize = 4000;
const SHORT: usize = 400;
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
    history: VecDeque<Memory>,
    /// What the model has said of the app after each count of steps.
    pub frames: BTreeMap<usize, Frame>,
    /// Whether it has no goal to reach, so that its steps are there to be used up.
    pub is_roaming: bool,
    /// The user's prose and the model's own actions. Passwords in those need no hiding from it.
    known: String,
    goal: Goal,
}

/// One goal, which may be one bullet of a scenario, and how far the model has got with it.
#[derive(Default)]
struct Goal {
    text: String,
    scenario: Option<Value>,
    /// Where its steps start in the player's history.
    start: usize,
    /// The actions of the last reply that are still to be taken.
    plan: VecDeque<String>,
    notes: ModelNotes,
    loops: Loops,
    misses: usize,
    /// Whether an ending was refused for want of a check, and none has been made since.
    owes_check: bool,
    ending: Option<Ending>,
}

/// How a model has reached its goal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Checks prove it.
    Checked,
    /// Checks hold, but held from the start. A judge must agree that they show the goal.
    Unproven,
    /// No check can settle it, so a judge must.
    ForJudge,
}

/// One step, as later prompts recall it.
#[derive(Serialize)]
struct Memory {
    number: usize,
    action: String,
    tasking: String,
    expectation: String,
    outcome: String,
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
        let ModelClient { prompts, vision, .. } = client;
        let persona = persona.map(|who| prompts.persona(who)).transpose()?;
        let secrets: Vec<_> =
            player.session.app.secrets.iter().map(|it| format!("${it}")).collect();
        let system = prompts.render(
            "system.md",
            context! { persona, secrets, vision, is_scenario, format => format.to_string() },
        )?;

        let (history, frames, known, goal) = Default::default();
        Ok(Self { client, budget, format, system, history, frames, is_roaming: false, known, goal })
    }

    /// Pursues a goal, which may be one bullet of a `scenario` that has this `prose`. Unless the
    /// model reaches it, the player's run says why not.
    pub fn pursue(
        &mut self,
        player: &mut Player,
        text: &str,
        prose: &str,
        scenario: Option<Value>,
    ) -> Result<Option<Ending>> {
        self.known += prose;
        self.goal = Goal {
            text: text.to_owned(),
            scenario,
            start: player.history.len(),
            ..Goal::default()
        };
        let is_through = player.play(self)?;
        Ok(self.goal.ending.filter(|_| is_through && !has_failure(player)))
    }

    /// Asks for the next actions, and takes in what the model says beside them.
    fn ask(&mut self, player: &mut Player) -> Result<Result<String, Refusal>> {
        let suspects = player.run.suspects.list();
        let notes = suspects
            .iter()
            .rev()
            .filter(|it| it.suspicion.origin == Origin::ModelNote)
            .take(MEMORY);
        let mut bugs: Vec<_> = notes.map(|it| &it.suspicion.title).collect();
        bugs.reverse();

        let context = context! {
            goal => self.goal.text,
            scenario => self.goal.scenario,
            bugs,
            history => self.history,
            looping => self.goal.loops.deserves_warning(),
            steps_left => self.budget.steps_left(&player.log.stats),
            screen => player.screen().text(self.format),
        };
        let takes_plans = self.goal.scenario.is_some();
        let mut request =
            Request::new(&self.system, self.client.prompts.render("step.md", context)?);
        request.schema = Some(reply::schema(takes_plans));
        request.deadline = self.budget.deadline;

        let picture = self.client.picture(player);
        let reply = match self.client.ask(request, picture, &self.known, &mut player.log)? {
            Ok(reply) => reply::parse(&reply, takes_plans),
            Err(error) => return Ok(Err(Refusal::new(error.to_string()))),
        };
        self.record_notes(player, &reply.notes);
        self.goal.notes = reply.notes;
        self.goal.plan = reply.rest.into();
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

    /// Accepts an ending that the checks bear out. For any other, asks for a check, once.
    fn end(&mut self, player: &mut Player, ending: &Action) -> Result<()> {
        player.await_work()?;
        let proof = match ending {
            _ if has_failure(player) || player.last.class == Class::Crashed => Proof::Proven,
            Action::Fail(why) => {
                note(player, why);
                Proof::Lacking("no check has failed; first `expect` what a correct app would show")
            }
            _ => proof::assess(&player.history, self.goal.start),
        };

        let mut outcome = Outcome::new(ending.to_string(), Status::Done, player.screen().clone());
        match proof {
            Proof::Proven => self.goal.ending = Some(Ending::Checked),
            Proof::Unproven => self.goal.ending = Some(Ending::Unproven),
            Proof::Lacking(objection) => {
                outcome.status = Status::Refused(Refusal::new(objection));
                if std::mem::replace(&mut self.goal.owes_check, true) {
                    self.give_up(
                        player,
                        format!("the model ended with {}, but no check backs that", brief(ending)),
                    );
                }
            }
        }
        player.log.step(&outcome);
        self.remember(player, &outcome);
        Ok(())
    }

    fn give_up(&mut self, player: &mut Player, reason: String) {
        player.stop(reason);
        self.goal.ending = Some(Ending::Checked);
    }

    /// Adds a step to what later prompts recall, and stops a model that gets nowhere.
    fn remember(&mut self, player: &mut Player, outcome: &Outcome) {
        // A check adds no news, so what the action before it did stays whole.
        for step in self.history.iter_mut().filter(|_| outcome.status != Status::Held) {
            step.outcome = clip(&step.outcome, SHORT);
        }
        let ModelNotes { tasking, expectation, .. } = std::mem::take(&mut self.goal.notes);
        self.history.push_back(Memory {
            number: self.history.back().map_or(1, |last| last.number + 1),
            action: clip(&outcome.action, SHORT),
            tasking: clip(&tasking, SHORT),
            expectation: clip(&expectation, SHORT),
            outcome: clip(&outcome.to_string(), LONG),
        });
        self.history.drain(..self.history.len().saturating_sub(MEMORY));
        if !outcome.status.is_ok() {
            self.goal.plan.clear();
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
}

impl Tester for Agent<'_> {
    fn next(&mut self, player: &mut Player) -> Result<Option<(String, Author)>> {
        while self.goal.ending.is_none() {
            if player.last.class == Class::Failed && !player.is_running() {
                break;
            }
            if let Some(reason) = self.budget.spent(&player.log.stats) {
                let has_checked =
                    !player.run.held.is_empty() && player.run.steps.len() > player.run.held.len();
                if !(self.is_roaming
                    && has_checked
                    && self.budget.steps_left(&player.log.stats) == Some(0))
                {
                    player.stop(reason);
                }
                break;
            }
            let planned = self.goal.plan.pop_front().map(Ok);
            match planned.map_or_else(|| self.ask(player), Ok)? {
                Ok(text) if text.split(' ').next() == Some("judge") => {
                    self.goal.ending = Some(Ending::ForJudge)
                }
                Ok(text) => match Action::interpret(&text, player.screen()) {
                    Ok(ending) if ending.is_ending() => self.end(player, &ending)?,
                    _ => {
                        self.known += &text;
                        return Ok(Some((text, Author::Model)));
                    }
                },
                Err(refusal) => {
                    let outcome =
                        Outcome::new("", Status::Refused(refusal), player.screen().clone());
                    player.log.step(&outcome);
                    self.remember(player, &outcome);
                }
            }
        }
        Ok(None)
    }

    fn observe(&mut self, player: &mut Player) -> Result<()> {
        self.goal.owes_check &= !matches!(player.last.class, Class::Held | Class::Failed);
        self.remember(player, &player.last.outcome.clone());
        player.save_progress();
        Ok(())
    }
}

fn has_failure(player: &Player) -> bool {
    player.run.suspects.list().iter().any(|it| it.suspicion.origin == Origin::ModelCheck)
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
