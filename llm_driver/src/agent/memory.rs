//! What a prompt recalls: the steps so far, in less detail the older they are, and what is untried.

use std::collections::{HashSet, VecDeque};

use llm_schema::{Action, Node, Outcome, Role, Status};
use serde::Serialize;

use super::reply::ModelNotes;
use crate::engine::Record;
use crate::fingerprint::{site, text_hash};
use crate::monitor::widget::describe;
use crate::text::clip;

const MOST_STEPS: usize = 200;
/// How many of the last steps, other than checks that held, are recalled with their outcomes.
const DETAILED_STEPS: usize = 6;
/// The characters that are recalled of the last outcome, and of any other text.
const LONG: usize = 4000;
const SHORT: usize = 300;
const MOST_UNTRIED: usize = 20;

#[derive(Default)]
pub(super) struct Memory {
    pub steps: VecDeque<Recalled>,
}

/// One step. Of an old one, a check that held or an ending, only the action is left.
#[derive(Default, Serialize)]
pub(super) struct Recalled {
    number: usize,
    action: String,
    tasking: String,
    expectation: String,
    outcome: String,
}

impl Memory {
    pub fn add(&mut self, outcome: &Outcome, ModelNotes { tasking, expectation, .. }: ModelNotes) {
        let number = self.steps.back().map_or(1, |last| last.number + 1);
        let mut step =
            Recalled { number, action: clip(&outcome.action, SHORT), ..Recalled::default() };

        let is_ending = Action::unmistakable(&outcome.action).is_some_and(|it| it.is_ending());
        let is_plain = outcome.status == Status::Held || outcome.status.is_ok() && is_ending;
        if !is_plain || !expectation.is_empty() {
            let detailed = self.steps.iter_mut().rev().filter(|step| !step.outcome.is_empty());
            for (age, older) in (1..).zip(detailed) {
                if age < DETAILED_STEPS {
                    older.outcome = clip(&older.outcome, SHORT);
                } else {
                    *older = Recalled {
                        number: older.number,
                        action: older.action.clone(),
                        ..Recalled::default()
                    };
                }
            }
            step.tasking = clip(&tasking, SHORT);
            step.expectation = clip(&expectation, SHORT);
            step.outcome = clip(&outcome.to_string(), LONG);
        }
        self.steps.push_back(step);
        self.steps.drain(..self.steps.len().saturating_sub(MOST_STEPS));
    }
}

/// The controls that have been shown and never used. Those of a list's rows count once.
pub(super) fn untried(history: &[Record]) -> Vec<String> {
    let key =
        |node: &Node| (site(node), (node.role == Role::Button).then(|| text_hash(&node.name)));
    let mut known = HashSet::new();

    for [before, step] in history.array_windows() {
        let (screen, target) =
            (&before.outcome.screen, step.action.as_ref().and_then(|it| it.target()));
        known
            .extend(target.and_then(|it| it.resolve(screen).ok()).map(|index| key(&screen[index])));
    }
    let shown = history.iter().rev().flat_map(|record| record.outcome.screen.nodes());
    let controls =
        shown.filter(|it| it.role.is_control() && it.role != Role::Option && !it.disabled);
    controls.filter(|node| known.insert(key(node))).map(describe).take(MOST_UNTRIED).collect()
}
