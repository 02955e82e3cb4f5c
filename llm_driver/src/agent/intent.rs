//! Has a model tell whether a change is meant to do what it does.

use minijinja::context;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{ModelClient, Question};
use super::reply;
use crate::engine::Log;
use crate::error::{Result, bail};
use crate::report::Finding;
use crate::text::brief;

/// What the commits since the base say and do.
#[derive(Serialize)]
pub struct Change {
    pub messages: String,
    pub diff: String,
}

#[derive(Deserialize)]
pub struct Verdict {
    pub reason: String,
    pub is_intended: bool,
}

#[derive(Deserialize)]
struct Answer {
    verdicts: Vec<Verdict>,
}

/// A verdict on each of these `differences`.
pub fn ask(
    client: &ModelClient,
    change: &Change,
    differences: &[Finding],
    log: &mut Log,
) -> Result<Vec<Verdict>> {
    let shown = |difference: &Finding| {
        let baseline = difference.evidence.baseline.iter();
        let others = difference.also.iter().map(|other| &other.title);
        context! {
            title => difference.title,
            steps => Vec::from_iter(difference.steps.iter().map(brief)),
            details => Vec::from_iter(baseline.clone().flat_map(|base| &base.difference).chain(others)),
            lines => Vec::from_iter(baseline.flat_map(|base| &base.lines)),
        }
    };
    let context = context! { change, differences => Vec::from_iter(differences.iter().map(shown)) };
    let verdict = json!({ "reason": { "type": "string" }, "is_intended": { "type": "boolean" } });
    let fields = json!({ "verdicts": reply::list_schema(&verdict) });

    match client.answer_with(
        Question { name: "intent", context, fields, deadline: None },
        None,
        log,
    )? {
        Some(Answer { verdicts }) if verdicts.len() == differences.len() => Ok(verdicts),
        _ => bail!("the model's reply had no verdict for each; transcript.txt has it"),
    }
}
