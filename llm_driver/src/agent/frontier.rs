//! Has a model read the source that has not run, and find steps that run it.
//!
//! No other call gets source, and nothing that is said here reaches one that judges the app.

use minijinja::{Value, context};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{ModelClient, Question};
use super::draft::{Briefing, Try};
use super::story::Passage;
use crate::engine::Log;
use crate::error::Result;

const TEMPLATE: &str = "frontier";

/// Some lines of the app's source.
#[derive(Serialize)]
pub struct Excerpt {
    /// `src/cart.rs:41-80`
    pub place: String,
    pub text: String,
}

/// What one call tells.
#[derive(Serialize)]
pub struct Round<'a> {
    /// Those that the model has asked for, and branches that were not taken.
    pub excerpts: Vec<Excerpt>,
    /// The first line of each of the largest parts that nothing has entered.
    pub unentered: Vec<Excerpt>,
    /// The controls that were seen and never used.
    pub unused: Vec<String>,
    pub screens: &'a [Passage],
    pub results: &'a [String],
    pub memo: &'a str,
}

#[derive(Deserialize)]
pub struct Answer {
    pub tries: Vec<Try>,
    /// The places whose source the model wants to see: `src/cart.rs:41`.
    #[serde(default)]
    pub read: Vec<String>,
    #[serde(default)]
    pub memo: String,
}

/// Whether the user has left the template in place. An empty one keeps the source at home.
pub fn is_allowed(client: &ModelClient) -> bool {
    !client.prompts.is_blank(&format!("{TEMPLATE}.md"))
}

/// The model's answer to `round`, unless its reply cannot be used.
pub fn ask(
    client: &ModelClient,
    briefing: &Briefing,
    round: &Round<'_>,
    log: &mut Log,
) -> Result<Option<Answer>> {
    let text = json!({ "type": "string" });
    let texts = json!({ "type": "array", "items": text });
    let fields = json!({ "tries": Try::schema(), "read": texts, "memo": text });
    let context = context! { briefing, ..Value::from_serialize(round) };
    client.answer_with(Question { name: TEMPLATE, context, fields, deadline: None }, None, log)
}
