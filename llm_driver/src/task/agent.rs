//! Lets a model pick the actions.

mod loops;
mod reply;

use std::collections::VecDeque;
use std::ops::ControlFlow;

use llm_schema::{Format, Outcome, Refusal, Status};
use minijinja::context;
use serde::Serialize;

use self::loops::Loops;
use super::step::{Choice, Situation, Stop, Tester};
use super::{Error, Options, Prompts};
use crate::Session;
use crate::model::{Model, Request};

/// How many steps and bug notes a prompt recalls.
const MEMORY: usize = 12;
/// The characters that a prompt recalls of the last outcome, and of any other text.
const LONG: usize = 4000;
const SHORT: usize = 400;
/// How many steps in a row may come to nothing.
const MOST_MISSES: usize = 4;

pub(super) struct Agent {
    model: Box<dyn Model>,
    prompts: Prompts,
    system: String,
    goal: String,
    format: Format,
    vision: bool,
    history: VecDeque<Memory>,
    bugs: VecDeque<String>,
    loops: Loops,
    misses: usize,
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

impl Agent {
    pub fn new(
        model: Box<dyn Model>,
        prompts: Prompts,
        goal: String,
        format: Format,
        options: &Options,
        session: &Session,
    ) -> Result<Self, Error> {
        let vision = options.vision;
        let persona = options.persona.as_deref().map(|who| prompts.persona(who)).transpose()?;
        let secrets: Vec<_> = session.secret_names().iter().map(|it| format!("${it}")).collect();
        let context = context! { persona, secrets, vision, format => format.to_string() };

        Ok(Self {
            system: session.redact(&prompts.render("system.md", context)?),
            model,
            prompts,
            goal,
            format,
            vision,
            history: VecDeque::new(),
            bugs: VecDeque::new(),
            loops: Loops::default(),
            misses: 0,
        })
    }

    fn request(&self, situation: &mut Situation<'_>) -> Result<Request, Error> {
        let context = context! {
            goal => self.goal,
            bugs => self.bugs,
            history => self.history,
            looping => self.loops.deserves_warning(),
            steps_left => situation.steps_left,
            screen => situation.screen.text(self.format),
        };
        let prompt = situation.session.redact(&self.prompts.render("step.md", context)?);

        let mut request = Request::new(&self.system, prompt);
        request.schema = Some(reply::schema());
        request.deadline = situation.deadline;
        request.image = match self.vision.then(|| situation.session.screenshot()) {
            // The next action will meet the same ending, and make a finding of it.
            Some(Err(crate::Error::Ended { .. })) => None,
            image => image.transpose()?,
        };
        Ok(request)
    }

    fn remember(&mut self, Choice { thought, .. }: Choice, outcome: &Outcome) {
        let last = self.history.back_mut().map_or(0, |last| {
            last.outcome = clip(&last.outcome, SHORT);
            last.number
        });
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

impl Tester for Agent {
    fn choose(&mut self, mut situation: Situation<'_>) -> Result<Choice, Error> {
        let request = self.request(&mut situation)?;
        let Situation { session, journal, .. } = situation;

        journal.asking(&request)?;
        match self.model.ask(&request) {
            Ok(reply) => {
                journal.answered(&session.redact(&reply.text), reply.usage)?;
                Ok(reply::parse(&reply.text))
            }
            Err(error) => {
                journal.answered(&session.redact(&format!("(none: {error})")), error.usage())?;
                match error.is_bad_reply() {
                    true => Ok(Choice::from(Err(Refusal::new(error.to_string())))),
                    false => Err(error.into()),
                }
            }
        }
    }

    fn review(&mut self, choice: Choice, outcome: &Outcome) -> ControlFlow<Stop> {
        self.remember(choice, outcome);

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
