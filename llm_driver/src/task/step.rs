//! One turn of the loop, and whoever takes it.

use std::ops::ControlFlow;
use std::time::Instant;

use llm_schema::{Outcome, Refusal, Screen};

use super::Error;
use super::evidence::Standing;
use super::journal::Journal;
use crate::Session;

/// Who picks the next action: a model, or the goal's own words.
pub(crate) trait Tester {
    /// Picks the next action.
    fn choose(&mut self, situation: Situation<'_, '_>) -> Result<Choice, Error>;

    /// Learns what came of it, and says whether to go on.
    fn review(&mut self, choice: Choice, outcome: &Outcome) -> ControlFlow<Stop>;

    /// How far its checks are trusted.
    fn standing(&self) -> Standing;
}

/// What a [`Tester`] has to go by.
pub(crate) struct Situation<'a, 'b> {
    pub session: &'a mut Session,
    pub screen: &'a Screen,
    pub journal: &'a mut Journal<'b>,
    pub steps_left: Option<usize>,
    pub deadline: Option<Instant>,
}

/// An action string, or why there is none, and the thought behind it.
#[derive(Debug)]
pub(crate) struct Choice {
    pub thought: Thought,
    pub action: Result<String, Refusal>,
}

/// What a model says beside its action. Any part may be empty.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Thought {
    pub perception: String,
    pub bugs: Vec<String>,
    pub tasking: String,
    pub expectation: String,
}

/// Why the loop ended. A failed check or a crash outranks either reason.
#[derive(Debug)]
pub(crate) enum Stop {
    /// The tester got to the end of the goal.
    Finished,
    /// It got to a screen on which only judgement can tell whether the goal is met.
    ForJudgement,
    /// It did not, for this reason.
    Short(String),
}

impl Thought {
    pub fn texts(&mut self) -> impl Iterator<Item = &mut String> {
        let Self { perception, bugs, tasking, expectation } = self;
        [perception, tasking, expectation].into_iter().chain(bugs)
    }
}

impl From<Result<String, Refusal>> for Choice {
    fn from(action: Result<String, Refusal>) -> Self {
        Self { thought: Thought::default(), action }
    }
}
