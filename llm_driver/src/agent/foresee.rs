//! Has a model say what a step should do, before it is shown what the step did.
//!
//! A model that sees the result first tends to find it right.

use llm_schema::Format;
use minijinja::context;
use serde::Deserialize;
use serde_json::json;

use super::client::{ModelClient, Question};
use super::prompts;
use crate::engine::{Log, Record};
use crate::error::Result;
use crate::text::brief;

/// How many of the earlier steps are told.
const MOST_STEPS: usize = 12;

#[derive(Deserialize)]
struct Answer {
    expectations: Vec<String>,
}

/// What the model expects of the last step of each of these `histories`. It may leave some out.
pub fn ask(client: &ModelClient, histories: &[&[Record]], log: &mut Log) -> Result<Vec<String>> {
    let case = |history: &&[Record]| {
        let last = history.iter().rposition(|record| record.action.is_some());
        let before = &history[last.unwrap_or_default().saturating_sub(1)];
        let steps = Vec::from_iter(history.iter().flat_map(|record| &record.action).map(brief));
        context! {
            steps => &steps[steps.len().saturating_sub(MOST_STEPS)..],
            screen => prompts::screen(&before.outcome.screen, Format::Outline),
        }
    };
    let context = context! { cases => Vec::from_iter(histories.iter().map(case)) };
    let fields = json!({ "expectations": { "type": "array", "items": { "type": "string" } } });

    let question = Question { name: "foresee", context, fields, deadline: None };
    let answer: Option<Answer> = client.answer_with(question, None, log)?;
    Ok(answer.map(|answer| answer.expectations).unwrap_or_default())
}
