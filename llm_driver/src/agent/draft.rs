//! Has a model read what a search has reached, report the bugs that it sees, and write tests.

use std::collections::BTreeSet;

use minijinja::{Value, context};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::client::{ModelClient, Question};
use super::reply;
use super::story::{Mark, Passage};
use crate::engine::Log;
use crate::error::Result;

/// A test as a model wrote it: a property, or with no `when`, a scenario.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Draft {
    pub title: String,
    pub page: String,
    pub from: Mark,
    pub when: Vec<String>,
    pub steps: Vec<String>,
}

/// Steps of which a model wants to see the result.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Try {
    pub from: Mark,
    pub steps: Vec<String>,
    pub picture: bool,
}

#[derive(Deserialize)]
pub struct Answer {
    /// Tests that the model expects to fail.
    #[serde(default)]
    pub bugs: Vec<Draft>,
    pub tests: Vec<Draft>,
    #[serde(default)]
    pub tries: Vec<Try>,
    #[serde(default)]
    pub memo: String,
}

/// What a model is told of the app once, beside its screens.
#[derive(Default, Serialize)]
pub struct Briefing {
    /// The path and the first lines of some sample files.
    pub samples: Vec<(String, String)>,
    /// The names of the secrets.
    pub secrets: Vec<String>,
}

/// What one call tells.
#[derive(Serialize)]
pub struct Round<'a> {
    pub screens: &'a [Passage],
    /// What the model has written to itself in its last reply.
    pub memo: &'a str,
    /// The titles of the tests that exist.
    pub kept: Vec<&'a str>,
    /// The controls that none of the model's tests operates.
    pub untested: Vec<&'a str>,
    /// The drafts of the last reply that were dropped, each with the reason.
    pub dropped: &'a [(Draft, String)],
    /// What else has come of that reply, or of a property since.
    pub results: &'a [String],
    /// The titles of the bugs that are known.
    pub bugs: BTreeSet<String>,
    /// The files that the app has written.
    pub saved: Vec<&'a str>,
    /// The mark whose picture comes with the prompt.
    pub pictured: Option<Mark>,
    pub takes_pictures: bool,
}

impl Try {
    pub(super) fn schema() -> serde_json::Value {
        let steps = json!({ "type": "array", "items": { "type": "string" } });
        let (from, picture) = (json!({ "type": "integer" }), json!({ "type": "boolean" }));
        reply::list_schema(&json!({ "from": from, "steps": steps, "picture": picture }))
    }
}

/// The model's answer to `round`, unless its reply cannot be used.
pub fn ask(
    client: &ModelClient,
    briefing: &Briefing,
    round: &Round<'_>,
    picture: Option<Vec<u8>>,
    log: &mut Log,
) -> Result<Option<Answer>> {
    let text = json!({ "type": "string" });
    let (texts, from) = (json!({ "type": "array", "items": text }), json!({ "type": "integer" }));
    let fields = json!({
        "bugs": reply::list_schema(
            &json!({ "title": text, "page": text, "from": from, "steps": texts })
        ),
        "tests": reply::list_schema(
            &json!({ "title": text, "page": text, "from": from, "when": texts, "steps": texts })
        ),
        "tries": Try::schema(),
        "memo": text,
    });
    let system = client.prompts.render("tester.md", context! { briefing })?;
    let context = Value::from_serialize(round);
    client.answer_under(
        system,
        Question { name: "draft", context, fields, deadline: None },
        picture,
        log,
    )
}
