//! Anthropic's Messages API.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::Usage;
use crate::model::hosted::dialect::{Dialect, Payload, Response, StopReason};
use crate::model::hosted::provider::{Address, Auth, Need, Provider};

pub(super) const PROVIDER: Provider = Provider {
    name: "anthropic",
    address: Address {
        variable: Some("ANTHROPIC_BASE_URL"),
        default: Some("https://api.anthropic.com"),
    },
    path: "v1/messages",
    auth: Auth::bearer(&["ANTHROPIC_API_KEY"], Need::Always),
    headers: &[("anthropic-version", "2026-10-21")],
    dialect: |_| Box::new(Messages),
};

struct Messages;

impl Dialect for Messages {
    fn encode(&self, payload: &Payload) -> Value {
        let image = payload.png_base64.map(|png| {
            json!({
                "type": "image",
                "source": { "type": "base64", "media_type": "image/png", "data": png },
            })
        });
        let text = json!({ "type": "text", "text": payload.prompt });
        let content: Value = image.into_iter().chain([text]).collect();

        let mut body = json!({
            "model": payload.model,
            "max_tokens": payload.max_tokens,
            "messages": [{ "role": "user", "content": content }],
        });
        // An empty block is rejected, and nothing is cached unless it is marked.
        if !payload.system.is_empty() {
            body["system"] = json!([
                { "type": "text", "text": payload.system, "cache_control": { "type": "ephemeral" } },
            ]);
        }
        if let Some(schema) = payload.schema {
            body["output_config"]["format"] =
                json!({ "type": "json_schema", "schema": schema.json });
        }
        if let Some(effort) = &payload.options.reasoning_effort {
            body["output_config"]["effort"] = json!(effort);
        }
        body
    }

    fn decode(&self, body: &[u8]) -> serde_json::Result<Response> {
        let message: Message = serde_json::from_slice(body)?;
        let stop = match message.stop_reason.as_deref() {
            Some("max_tokens" | "model_context_window_exceeded") => StopReason::CutOff,
            Some("refusal") => {
                let category = message.stop_details["category"].as_str();
                StopReason::Refused(category.unwrap_or("no reason given").to_owned())
            }
            Some(reason @ "schema_enforcement_failed") => StopReason::Failed(reason.to_owned()),
            _ => StopReason::Finished,
        };
        let texts = message.content.into_iter().filter_map(|block| match block {
            Block::Text { text } => Some(text),
            Block::Other => None,
        });
        Ok(Response {
            text: texts.collect(),
            stop,
            usage: message.usage.unwrap_or_default().into(),
        })
    }
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
    stop_reason: Option<String>,
    #[serde(default)]
    stop_details: Value,
    usage: Option<Counts>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl From<Counts> for Usage {
    fn from(counts: Counts) -> Self {
        // Unlike other providers' counts, `input_tokens` leaves out whatever touched the cache.
        let inputs = [
            counts.input_tokens,
            counts.cache_creation_input_tokens,
            counts.cache_read_input_tokens,
        ];
        Self {
            input: inputs.into_iter().flatten().fold(0, u64::saturating_add),
            cached: counts.cache_read_input_tokens.unwrap_or(0),
            output: counts.output_tokens.unwrap_or(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stop(reason: &str) -> StopReason {
        let body = json!({ "content": [], "stop_reason": reason }).to_string();
        Messages.decode(body.as_bytes()).unwrap().stop
    }

    #[test]
    fn only_known_stop_reasons_spoil_a_reply() {
        assert_eq!(stop("model_context_window_exceeded"), StopReason::CutOff);
        assert!(matches!(stop("schema_enforcement_failed"), StopReason::Failed(_)));
        assert!(matches!(stop("refusal"), StopReason::Refused(_)));
        assert_eq!(stop("something_new"), StopReason::Finished);
    }
}
