//! Finds the control for a step whose target is not on the screen by that name.

use llm_schema::{Action, Format, Target};
use minijinja::context;
use serde::Deserialize;
use serde_json::json;

use super::client::{ModelClient, Question};
use crate::engine::Player;
use crate::error::Result;
use crate::files::trace::Locator;

#[derive(Deserialize)]
struct Answer {
    id: Option<String>,
}

/// Asks which node `action` means: the one that was recorded as `locator`, or else the one described.
pub fn ask(
    client: &ModelClient,
    player: &mut Player,
    action: &Action,
    locator: Option<&Locator>,
) -> Result<Option<usize>> {
    let screen = player.screen().clone();
    let context = context! {
        action => action.without_input().to_string(),
        is_recorded => locator.is_some(),
        description => locator.map(Locator::to_string).or(action.target().map(Target::to_string)),
        screen => super::prompts::screen(&screen, Format::Outline),
    };
    let fields = json!({ "reason": { "type": "string" }, "id": { "type": "string" } });

    let answer: Option<Answer> =
        client.answer(Question { name: "locate", context, fields, deadline: None }, player)?;
    let id = answer.and_then(|answer| answer.id).unwrap_or_default();
    let id = id.trim().trim_start_matches('#');

    let index = screen.nodes().iter().position(|node| !id.is_empty() && node.id == id);
    Ok(index.filter(|&index| locator.is_none_or(|locator| locator.admits(&screen, index))))
}
