//! OpenAI's Responses API, which alone serves some of its models.

use serde::Deserialize;
use serde_json::{Value, json};

use super::openai;
use crate::model::Usage;
use crate::model::hosted::dialect::{Dialect, Payload, Response, StopReason};
use crate::model::hosted::provider::Provider;

pub(super) const PROVIDER: Provider = Provider {
    name: "openai-responses",
    path: "responses",
    dialect: |_| Box::new(Responses),
    ..openai::PROVIDER
};

struct Responses;

impl Dialect for Responses {
    fn encode(&self, payload: &Payload) -> Value {
        let text = json!({ "type": "input_text", "text": payload.prompt });
        let image = payload.png_base64.map(
            |png| json!({ "type": "input_image", "image_url": format!("data:image/png;base64,{png}") }),
        );
        let content: Value = [text].into_iter().chain(image).collect();
        let mut body = json!({
            "model": payload.model,
            "instructions": payload.system,
            "input": [{ "role": "user", "content": content }],
            "max_output_tokens": payload.max_tokens,
            // The service would otherwise keep each screen and reply.
            "store": false,
        });
        if let Some(schema) = payload.schema {
            body["text"]["format"] = json!({
                "type": "json_schema", "name": schema.name, "strict": true, "schema": schema.json,
            });
        }
        if let Some(effort) = &payload.options.reasoning_effort {
            body["reasoning"]["effort"] = json!(effort);
        }
        body
    }

    fn decode(&self, body: &[u8]) -> serde_json::Result<Response> {
        let Body { output, error, incomplete_details, usage } = serde_json::from_slice(body)?;
        // The other items are the model's reasoning.
        let messages = output.iter().filter(|item| item["type"] == "message");
        let parts = || messages.clone().flat_map(|item| item["content"].as_array()).flatten();
        let refusal = parts().find_map(|part| part["refusal"].as_str());

        let stop = match (error["message"].as_str(), incomplete_details["reason"].as_str(), refusal)
        {
            (Some(message), ..) => StopReason::Failed(message.into()),
            (_, Some("max_output_tokens"), _) => StopReason::CutOff,
            (_, Some(reason), _) | (.., Some(reason)) => StopReason::Refused(reason.into()),
            _ => StopReason::Finished,
        };
        let count = |path| usage.pointer(path).and_then(Value::as_u64).unwrap_or(0);
        let cached = count("/input_tokens_details/cached_tokens");
        Ok(Response {
            text: parts().filter_map(|part| part["text"].as_str()).collect(),
            stop,
            usage: Usage::new(count("/input_tokens"), cached, count("/output_tokens")),
        })
    }
}

#[derive(Deserialize)]
struct Body {
    output: Vec<Value>,
    #[serde(default)]
    error: Value,
    #[serde(default)]
    incomplete_details: Value,
    #[serde(default)]
    usage: Value,
}
