//! Lets a model pick the actions.

mod loops;
pub(crate) mod reply;

use std::collections::VecDeque;
use std::ops::ControlFlow;

use llm_schema::{Format, Outcome, Refusal, Status};
use minijinja::{Value, context};
use serde::Serialize;

use self::loops::Loops;
use super::step::{Choice, Situation, Stop, Tester};
use super::{Counsel, Error, Standing};
use crate::Session;
use crate::model::Request;

/// How many steps and bug notes a prompt recalls.
const MEMORY: usize = 12;
/// The characters that a prompt recalls of the last outcome, and of any other text.
const LONG: usize = 4000;
const SHORT: usize = 400;
/// How many steps in a row may come to nothing.
const MOST_MISSES: usize = 4;

pub(crate) struct Agent<'a> {
    counsel: &'a Counsel,
    system: String,
    goal: String,
    /// The scenario that the goal is a bullet of, if it is one.
    scenario: Value,
    format: Format,
    /// The rest of the actions of the last reply. Only in a scenario may a reply have several.
    plan: VecDeque<String>,
    history: VecDeque<Memory>,
    bugs: VecDeque<String>,
    loops: Loops,
    misses: usize,
}

/// What an agent is told once.
pub(crate) struct Briefing<'a> {
    pub format: Format,
    pub persona: Option<&'a str>,
    pub is_scenario: bool,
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
        counsel: &'a Counsel,
        Briefing { format, persona, is_scenario }: Briefing<'_>,
        session: &Session,
    ) -> Result<Self, Error> {
        let Counsel { prompts, vision, .. } = counsel;
        let persona = persona.map(|who| prompts.persona(who)).transpose()?;
        let secrets: Vec<_> = session.secret_names().iter().map(|it| format!("${it}")).collect();
        let context =
            context! { persona, secrets, vision, is_scenario, format => format.to_string() };

        Ok(Self {
            counsel,
            system: prompts.render("system.md", context)?,
            goal: String::new(),
            scenario: Value::from(()),
            format,
            plan: VecDeque::new(),
            history: VecDeque::new(),
            bugs: VecDeque::new(),
            loops: Loops::default(),
            misses: 0,
        })
    }

    /// Turns to a goal, which may be one bullet of a `scenario`. The steps so far stay in mind.
    pub fn aim(&mut self, goal: &str, scenario: Option<Value>) {
        (self.goal, self.scenario) = (goal.to_owned(), scenario.into());
        (self.plan, self.loops, self.misses) = Default::default();
    }

    fn request(&self, situation: &Situation<'_, '_>) -> Result<Request, Error> {
        let context = context! {
            goal => self.goal,
            scenario => self.scenario,
            bugs => self.bugs,
            history => self.history,
            looping => self.loops.deserves_warning(),
            steps_left => situation.steps_left,
            screen => situation.screen.text(self.format),
        };
        let prompt = self.counsel.prompts.render("step.md", context)?;

        let mut request = Request::new(&self.system, prompt);
        request.schema = Some(reply::schema(self.takes_plans()));
        request.deadline = situation.deadline;
        Ok(request)
    }

    fn takes_plans(&self) -> bool {
        !self.scenario.is_none()
    }

    fn remember(&mut self, Choice { thought, .. }: Choice, outcome: &Outcome) {
        let last = self.history.back().map_or(0, |last| last.number);
        // A check adds no news, so what the action before it did stays whole.
        if outcome.status != Status::Held {
            self.history.iter_mut().for_each(|step| step.outcome = clip(&step.outcome, SHORT));
        }
        self.history.push_back(Memory {
            number: last + 1,
            action: clip(&outcome.action, SHORT),
            tasking: clip(&thought.tasking, SHORT),
            expectation: clip(&thought.expectation, SHORT),
            outcome: clip(&outcome.to_string(), LONG),
        });
        for bug in thought.bugs.iter().map(|bug| clip(bug, SHORT)) {
            if !self.bugs.contains(&bug) {
                self.bugs.push_back(bug);
            }
        }

        self.history.drain(..self.history.len().saturating_sub(MEMORY));
        self.bugs.drain(..self.bugs.len().saturating_sub(MEMORY));
    }
}

impl Tester for Agent<'_> {
    fn choose(&mut self, situation: Situation<'_, '_>) -> Result<Choice, Error> {
        if let Some(action) = self.plan.pop_front() {
            return Ok(Ok(action).into());
        }

        let request = self.request(&situation)?;
        Ok(match self.counsel.ask(request, situation.session, situation.journal)? {
            Ok(reply) if self.takes_plans() => {
                let (choice, rest) = reply::parse_plan(&reply);
                self.plan = rest.into();
                choice
            }
            Ok(reply) => reply::parse(&reply),
            Err(error) => Err(Refusal::new(error.to_string())).into(),
        })
    }

    fn standing(&self) -> Standing {
        Standing::Proposed
    }

    fn review(&mut self, choice: Choice, outcome: &Outcome) -> ControlFlow<Stop> {
        self.remember(choice, outcome);
        if !outcome.status.is_ok() {
            self.plan.clear();
        }

        let stop = |reason| ControlFlow::Break(Stop::Short(reason));
        match &outcome.status {
            Status::Ended(ending) => return stop(format!("{ending} before the model had ended")),
            Status::Refused(refusal) | Status::Invalid(refusal) => {
                self.misses += 1;
                if self.misses == MOST_MISSES {
                    return stop(format!(
                        "the model gave no usable action {MOST_MISSES} times in a row, the last \
                         time because {}",
                        refusal.reason
                    ));
                }
            }
            _ => {
                self.misses = 0;
                self.loops.record(&outcome.action, &outcome.screen);
            }
        }

        if self.loops.is_stuck() {
            return stop(format!("the model went in circles for {} steps", Loops::STOP_AT));
        }
        ControlFlow::Continue(())
    }
}

fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}
