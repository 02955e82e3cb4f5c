//! Settles a bullet that no check can, by asking a model that has seen nothing but the screen.

use llm_schema::{Format, Node, Screen};
use minijinja::context;
use serde::Deserialize;
use serde_json::json;

use crate::digest;
use crate::task::{Counsel, Error, Question, Run};

pub(super) enum Judgement {
    True,
    False(String),
    Unknown(String),
}

#[derive(Deserialize)]
struct Answer {
    reason: String,
    quote: String,
    answer: serde_json::Value,
}

pub(super) fn ask(
    counsel: &Counsel,
    run: &mut Run<'_, '_>,
    title: &str,
    bullet: &str,
) -> Result<Judgement, Error> {
    let screen = run.screen().clone();
    let context = context! {
        title,
        bullet,
        steps => run.evidence.steps,
        screen => screen.text(Format::Outline),
    };
    let fields = json!({
        "reason": { "type": "string" },
        "quote": { "type": "string" },
        "answer": { "type": "string", "enum": ["true", "false", "unknown"] },
    });

    let question = Question { name: "judge", context, fields };
    let Some(Answer { reason, quote, answer }) =
        counsel.answer(question, &mut run.session, run.journal)?
    else {
        return Ok(Judgement::Unknown("its reply was not the JSON asked for".into()));
    };

    // A model that agrees without reading cannot quote the screen.
    let quote = quote.trim().trim_matches('"');
    let mut texts = screen.nodes().iter().flat_map(Node::shown);
    let is_grounded = !quote.is_empty() && texts.any(|text| text.contains(quote));

    Ok(match answer.to_string().trim_matches('"') {
        "true" if is_grounded => Judgement::True,
        "false" => Judgement::False(reason),
        "true" => Judgement::Unknown("what it quoted is not on the screen".into()),
        _ => Judgement::Unknown(reason),
    })
}

/// A digest of what `screen` says, apart from where things are and how far they have scrolled.
pub(super) fn digest(screen: &Screen) -> String {
    let nodes = screen.nodes().iter().filter(|node| !node.role.is_layout()).map(|node| {
        let reading = node.range.and(node.value.as_ref());
        let shown: Vec<_> = node.shown().collect();
        json!([
            node.role,
            node.name,
            shown,
            reading,
            node.checked,
            node.disabled,
            node.is_reachable()
        ])
    });
    format!("{:08x}", digest::stable(nodes.flat_map(|node| node.to_string().into_bytes())))
}
