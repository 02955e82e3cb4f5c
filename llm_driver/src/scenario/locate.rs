//! Finds the control for a step whose target is not on the screen by that name.

use llm_schema::{Action, Format, Target};
use minijinja::context;
use serde::Deserialize;
use serde_json::json;

use crate::task::{Counsel, Error, Question, Run};
use crate::trace::Aim;

#[derive(Deserialize)]
struct Answer {
    id: Option<String>,
}

/// The words of a target that describes a control, as `"the button that pays"` does.
pub(super) fn description(target: &Target) -> Option<&str> {
    let Target::Name(words) = target else { return None };
    ["the ", "a ", "an "].iter().any(|article| words.starts_with(article)).then_some(words)
}

/// Asks which node `action` means: the one that was recorded as `aim`, or else the one described.
pub(super) fn ask(
    counsel: &Counsel,
    run: &mut Run<'_, '_>,
    action: &Action,
    aim: Option<&Aim>,
) -> Result<Option<usize>, Error> {
    let screen = run.screen().clone();
    let context = context! {
        action => action.to_string(),
        is_recorded => aim.is_some(),
        description => aim.map(Aim::to_string).or(action.target().map(Target::to_string)),
        screen => screen.text(Format::Outline),
    };
    let fields = json!({ "reason": { "type": "string" }, "id": { "type": "string" } });
    let question = Question { name: "locate", context, fields };

    let answer: Option<Answer> = counsel.answer(question, &mut run.session, run.journal)?;
    let id = answer.and_then(|answer| answer.id).unwrap_or_default();
    let id = id.trim().trim_start_matches('#');

    let index = screen.nodes().iter().position(|node| !id.is_empty() && node.id == id);
    Ok(index.filter(|&index| aim.is_none_or(|aim| aim.admits(&screen, index))))
}
