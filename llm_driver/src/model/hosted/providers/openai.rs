//! OpenAI's Chat Completions, which llama.cpp and many other servers speak too.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Deserialize;
use serde::de::Error as _;
use serde_json::{Value, json};

use crate::model::Usage;
use crate::model::hosted::dialect::{Dialect, Payload, Response, StopReason};
use crate::model::hosted::provider::{Address, Auth, Need, Provider};

pub(super) const PROVIDER: Provider = Provider {
    name: "openai",
    address: Address {
        variable: Some("OPENAI_BASE_URL"),
        default: Some("https://api.openai.com/v1"),
    },
    path: "chat/completions",
    auth: Auth::bearer(&["OPENAI_API_KEY"], Need::AtVendor),
    headers: &[],
    dialect: |is_at_vendor| {
        if is_at_vendor { Box::new(Chat::current()) } else { Box::new(Chat::compatible()) }
    },
};

/// The dialect, in either spelling of the cap on a reply.
///
/// OpenAI's reasoning models reject `max_tokens`, while other servers silently ignore
/// `max_completion_tokens`. So an unknown server gets the old name until it asks for the new one.
pub(super) struct Chat {
    old_cap: AtomicBool,
    /// Whether to say that only the instructions are worth caching. OpenAI's newer models otherwise
    /// charge for caching each whole prompt, which never comes again. Its older ones reject that.
    marks_cache: AtomicBool,
}

impl Chat {
    pub(super) fn current() -> Self {
        Self { old_cap: false.into(), marks_cache: true.into() }
    }

    pub(super) fn compatible() -> Self {
        Self { old_cap: true.into(), marks_cache: false.into() }
    }
}

impl Dialect for Chat {
    fn encode(&self, payload: &Payload) -> Value {
        let content = match payload.png_base64 {
            None => json!(payload.prompt),
            Some(png) => json!([
                { "type": "text", "text": payload.prompt },
                {
                    "type": "image_url",
                    "image_url": { "url": format!("data:image/png;base64,{png}") },
                },
            ]),
        };
        let cap = if self.old_cap.load(Relaxed) { "max_tokens" } else { "max_completion_tokens" };
        let mut body = json!({
            "model": payload.model,
            "messages": [
                { "role": "system", "content": payload.system },
                { "role": "user", "content": content },
            ],
            cap: payload.max_tokens,
        });
        if self.marks_cache.load(Relaxed) {
            let explicit = json!({ "mode": "explicit" });
            body["messages"][0]["content"] = json!([{ "type": "text", "text": payload.system, "prompt_cache_breakpoint": explicit }]);
            body["prompt_cache_options"] = explicit;
        }
        if let Some(schema) = payload.schema {
            body["response_format"] = json!({
                "type": "json_schema",
                "json_schema": { "name": schema.name, "strict": true, "schema": schema.json },
            });
        }
        if let Some(effort) = &payload.options.reasoning_effort {
            body["reasoning_effort"] = json!(effort);
        }
        body
    }

    fn decode(&self, body: &[u8]) -> serde_json::Result<Response> {
        let Completion { choices, usage } = serde_json::from_slice(body)?;
        let Some(choice) = choices.into_iter().next() else {
            return Err(serde_json::Error::custom("it has no choices"));
        };
        let Message { content, refusal } = choice.message.unwrap_or_default();
        let stop = match (refusal, choice.finish_reason.as_deref()) {
            (Some(refusal), _) if !refusal.is_empty() => StopReason::Refused(refusal),
            // Gemini appends the filter's name.
            (_, Some(reason)) if reason.starts_with("content_filter") => {
                StopReason::Refused(reason.to_owned())
            }
            (_, Some("length")) => StopReason::CutOff,
            _ => StopReason::Finished,
        };
        Ok(Response {
            text: content.map(Content::into_text).unwrap_or_default(),
            stop,
            usage: usage.unwrap_or_default().into(),
        })
    }

    fn adapt(&self, complaint: &str) {
        let complaint = complaint.to_ascii_lowercase();
        self.old_cap.fetch_and(!complaint.contains("max_completion_tokens"), Relaxed);
        self.marks_cache.fetch_and(!complaint.contains("prompt_cache"), Relaxed);
    }
}

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
    usage: Option<Counts>,
}

#[derive(Deserialize)]
struct Choice {
    message: Option<Message>,
    finish_reason: Option<String>,
}

#[derive(Default, Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    /// Some of them may be the model's reasoning.
    Chunks(Vec<Value>),
}

impl Content {
    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Chunks(chunks) => chunks
                .iter()
                .filter(|it| it["type"] == "text")
                .filter_map(|it| it["text"].as_str())
                .collect(),
        }
    }
}

#[derive(Default, Deserialize)]
struct Counts {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    prompt_tokens_details: Option<PromptCounts>,
}

#[derive(Deserialize)]
struct PromptCounts {
    cached_tokens: Option<u64>,
}

impl From<Counts> for Usage {
    fn from(counts: Counts) -> Self {
        let input = counts.prompt_tokens.unwrap_or(0);
        let cached = counts.prompt_tokens_details.and_then(|it| it.cached_tokens);
        // Gemini may count its thinking in the total alone.
        let rest = counts.total_tokens.map(|total| total.saturating_sub(input));
        Self {
            input,
            cached: cached.unwrap_or(0),
            output: counts.completion_tokens.max(rest).unwrap_or(0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decode(body: Value) -> serde_json::Result<Response> {
        Chat::current().decode(body.to_string().as_bytes())
    }

    #[test]
    fn unknown_stop_reasons_and_absent_counts_are_tolerated() {
        let answer = decode(json!({
            "choices": [{ "message": { "content": "END", "refusal": "" }, "finish_reason": "eos" }],
            "usage": null,
        }));
        let expected = Response {
            text: "END".to_owned(),
            stop: StopReason::Finished,
            usage: Usage::default(),
        };
        assert_eq!(answer.unwrap(), expected);
    }

    #[test]
    fn content_may_come_in_chunks_of_which_some_are_reasoning() {
        let chunks = json!([{ "type": "thinking", "thinking": [{ "text": "hm" }] }, { "type": "text", "text": "END" }]);
        assert_eq!(
            decode(json!({ "choices": [{ "message": { "content": chunks } }] })).unwrap().text,
            "END"
        );
    }

    #[test]
    fn only_the_instructions_are_cached_unless_the_model_rejects_that() {
        let chat = Chat::current();
        let options = crate::model::Options::default();
        let payload = Payload {
            model: "m",
            system: "s",
            prompt: "p",
            png_base64: None,
            schema: None,
            max_tokens: 1,
            options: &options,
        };
        let marked = chat.encode(&payload);
        assert_eq!(
            marked["messages"][0]["content"][0]["prompt_cache_breakpoint"],
            marked["prompt_cache_options"]
        );
        assert_eq!(marked["prompt_cache_options"]["mode"], "explicit");

        chat.adapt("Unknown: prompt_cache_options");
        assert!(!chat.encode(&payload).to_string().contains("prompt_cache"));
    }

    #[test]
    fn a_completion_without_choices_is_malformed() {
        assert!(decode(json!({ "choices": [] })).is_err());
    }
}
