//! Settles a goal that no check can, by asking a model that has seen nothing but the screen.

use llm_schema::{Format, Node, Screen, has_words};
use minijinja::context;
use serde::Deserialize;
use serde_json::json;

use super::client::{ModelClient, Question};
use super::{prompts, proof};
use crate::engine::Player;
use crate::engine::Suspicion;
use crate::error::Result;
use crate::fingerprint::digest;
use crate::monitor::Origin;
use crate::report::Kind;
use crate::text::brief;

#[derive(Deserialize)]
struct Answer {
    reason: String,
    quote: String,
    answer: serde_json::Value,
}

/// What a judge is asked of a bullet.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    /// It is true of the screen.
    Shown,
    /// It claims no result, and the steps after this many carry it out. One that `is_parent` of
    /// others may only name their topic.
    Performed { after: usize, is_parent: bool },
}

/// Whether the model judges the `claim` about `bullet` true. If not, the player's run says why.
pub fn ask(
    client: &ModelClient,
    player: &mut Player,
    title: &str,
    bullet: &str,
    claim: Claim,
) -> Result<bool> {
    let screen = player.screen().clone();
    let steps: Vec<_> = player.steps.iter().map(|step| step.action.to_string()).collect();
    let own_steps =
        if let Claim::Performed { after, .. } = claim { Some(&steps[after..]) } else { None };
    let context = context! { title, bullet, steps, own_steps, screen => prompts::screen(&screen, Format::Outline) };

    if let Claim::Performed { after, is_parent: false } = claim
        && player.steps[after..].iter().all(|step| step.action.check().is_some())
    {
        player.stop(format!("the model called \"{bullet}\" done, but took no step for it"));
        return Ok(false);
    }
    let fields = json!({
        "reason": { "type": "string" },
        "quote": { "type": "string" },
        "answer": { "type": "string", "enum": ["true", "false", "unknown"] },
    });

    let why = match client
        .answer(Question { name: "judge", context, fields, deadline: None }, player)?
    {
        None => "its reply was not the JSON asked for".to_owned(),
        Some(Answer { reason, quote, answer }) => match answer.to_string().trim_matches('"') {
            "true" if let Some(steps) = own_steps => {
                if steps.is_empty() || steps.contains(&quote.trim().to_owned()) {
                    return Ok(true);
                }
                "what it quoted is none of the steps".to_owned()
            }
            _ if own_steps.is_some() => brief(reason),
            "true" if proof::is_typed(quote.trim().trim_matches('"'), &player.history) => {
                "it quoted only what the tester had typed".to_owned()
            }
            "true" if is_shown(quote.trim().trim_matches('"'), &screen) => return Ok(true),
            "true" => "what it quoted is not on the screen in whole words".to_owned(),
            "false" => {
                let title = format!("\"{bullet}\" was judged false: {}", brief(reason));
                player.suspect(Suspicion::new(Kind::ModelNote, Origin::ModelClaim, bullet, title));
                return Ok(false);
            }
            _ => brief(reason),
        },
    };
    player.stop(format!("the model could not judge \"{bullet}\": {why}"));
    Ok(false)
}

/// A model that agrees without reading cannot quote the screen.
fn is_shown(quote: &str, screen: &Screen) -> bool {
    let mut texts = screen.nodes().iter().filter(|node| node.is_reachable()).flat_map(Node::output);
    quote.contains(char::is_alphanumeric) && texts.any(|text| has_words(text, quote))
}

/// Whether all that a judge saw on the screen with this `hash` is so on `screen`.
pub fn is_same_screen(hash: &str, screen: &Screen) -> bool {
    let now = digest(screen);
    now == hash || now.split('-').next() == Some(hash)
}
