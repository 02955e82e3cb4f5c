//! Has a model say what must hold on some screens.

use llm_schema::{Action, Format, Screen};
use minijinja::context;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{ModelClient, Question};
use super::{prompts, reply};
use crate::engine::Log;
use crate::error::Result;

/// A screen, and the steps that lead to it from a fresh app.
pub struct Sample {
    pub way: Vec<Action>,
    pub screen: Screen,
}

/// A property as a model wrote it, or with no `when`, a scenario.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub title: String,
    pub when: Vec<String>,
    pub steps: Vec<String>,
}

#[derive(Deserialize)]
struct Answer {
    tests: Vec<Draft>,
}

/// What the model is told beside the screens.
#[derive(Default, Serialize)]
pub struct Progress {
    /// The titles of the drafts that have been kept.
    pub kept: Vec<String>,
    /// The drafts of the last reply that were dropped, each with the reason.
    pub dropped: Vec<(Draft, String)>,
}

/// The model's drafts for these `samples`, and its corrections of those that were dropped.
pub fn ask(
    client: &ModelClient,
    samples: &[Sample],
    progress: &Progress,
    log: &mut Log,
) -> Result<Vec<Draft>> {
    let shown = |Sample { way, screen }: &Sample| {
        let way: Vec<_> = way.iter().map(Action::to_string).collect();
        context! { way, screen => prompts::screen(screen, Format::Outline) }
    };
    let context = context! {
        screens => samples.iter().map(shown).collect::<Vec<_>>(),
        kept => progress.kept,
        dropped => progress.dropped,
    };
    let texts = json!({ "type": "array", "items": { "type": "string" } });
    let draft = reply::object_schema(
        &json!({ "title": { "type": "string" }, "when": texts, "steps": texts }),
    );
    let fields = json!({ "tests": { "type": "array", "items": draft } });

    let question = Question { name: "draft", context, fields, deadline: None };
    Ok(client.answer_with(question, None, log)?.map_or(Vec::new(), |Answer { tests }| tests))
}
