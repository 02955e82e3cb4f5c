//! Ollama's native chat API. Its OpenAI-style one cannot be kept from cutting long prompts.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::Usage;
use crate::model::hosted::dialect::{Dialect, Payload, Response, StopReason};
use crate::model::hosted::provider::{Address, Auth, Need, Provider};

pub(super) const PROVIDER: Provider = Provider {
    name: "ollama",
    address: Address { variable: None, default: Some("http://localhost:11434") },
    path: "api/chat",
    auth: Auth::bearer(&["OLLAMA_API_KEY"], Need::Never),
    headers: &[],
    dialect: |_| Box::new(Native),
};

struct Native;

impl Dialect for Native {
    fn encode(&self, payload: &Payload) -> Value {
        let mut user = json!({ "role": "user", "content": payload.prompt });
        if let Some(png) = payload.png_base64 {
            user["images"] = json!([png]);
        }
        let mut body = json!({
            "model": payload.model,
            "messages": [{ "role": "system", "content": payload.system }, user],
            "stream": false,
            // An overflow must be an error, or the model answers without its instructions.
            "truncate": false,
            "shift": false,
            "options": {
                "num_ctx": payload.options.context_tokens,
                "num_predict": payload.max_tokens,
            },
        });
        if let Some(schema) = payload.schema {
            body["format"] = schema.json.clone();
        }
        match payload.options.reasoning_effort.as_deref() {
            Some("none") => body["think"] = json!(false),
            Some(effort) => body["think"] = json!(effort),
            None => {}
        }
        body
    }

    fn decode(&self, body: &[u8]) -> serde_json::Result<Response> {
        let chat: Chat = serde_json::from_slice(body)?;
        Ok(Response {
            text: chat.message.content.unwrap_or_default(),
            stop: match chat.done_reason.as_deref() {
                Some("length") => StopReason::CutOff,
                _ => StopReason::Finished,
            },
            usage: Usage {
                input: chat.prompt_eval_count.unwrap_or(0),
                cached: chat.prompt_eval_cached_count.unwrap_or(0),
                output: chat.eval_count.unwrap_or(0),
            },
        })
    }
}

#[derive(Deserialize)]
struct Chat {
    message: Message,
    done_reason: Option<String>,
    prompt_eval_count: Option<u64>,
    prompt_eval_cached_count: Option<u64>,
    eval_count: Option<u64>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
}
