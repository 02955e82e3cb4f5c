//! How each provider words its replies and its errors.

use serde_json::{Value, json};

use super::http::{Request, Response};
use super::{KEY, MODEL, Provider, Turn, USAGE};

#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Finished,
    CutOff,
    Refused,
}

/// The response that plays `turn`, unless the turn is to send none.
pub(super) fn to(provider: Provider, turn: &Turn, request: &Request) -> Option<Response> {
    let reply = |text, stop| Response::new(200, reply(provider, text, stop));
    let error =
        |status, kind, message: &str| Response::new(status, error(provider, status, kind, message));
    let rate_limit = || error(429, "rate_limit_error", "Slow down");

    Some(match turn {
        Turn::Say(text) => reply(text, Stop::Finished),
        Turn::CutOff(text) => reply(text, Stop::CutOff),
        Turn::Refuse => reply("", Stop::Refused),
        Turn::Malformed => Response::new(200, "<html>Welcome to the hotel's network"),
        Turn::Flood => reply(&"END ".repeat(2 << 20), Stop::Finished),
        Turn::RateLimit => rate_limit().header("retry-after-ms", "1"),
        Turn::RetryAfter(seconds) => rate_limit().header("retry-after", &seconds.to_string()),
        Turn::NoCredit => match provider {
            Provider::OpenAi | Provider::Azure => error(429, "insufficient_quota", "No credit"),
            _ => error(402, "billing_error", "No credit"),
        },
        Turn::BadKey => {
            let status = match provider {
                Provider::Gemini => 400,
                _ => 401,
            };
            let message = format!("API key not valid: {KEY}");
            error(status, "authentication_error", &message)
        }
        Turn::Error(status, message) => {
            error(*status, "api_error", message).header("retry-after", "0")
        }
        Turn::Redirect => Response::new(307, "").header("location", &request.path),
        Turn::HangUp | Turn::Stall => return None,
    })
}

fn reply(provider: Provider, text: &str, stop: Stop) -> Value {
    match provider {
        Provider::Anthropic => anthropic(text, stop),
        Provider::Ollama => ollama(text, stop),
        Provider::Responses => responses(text, stop),
        _ => chat(provider, text, stop),
    }
}

fn chat(provider: Provider, text: &str, stop: Stop) -> Value {
    let (content, refusal, finish_reason) = match (stop, provider) {
        (Stop::Finished, _) => (Some(text), None, "stop"),
        (Stop::CutOff, _) => (Some(text), None, "length"),
        (Stop::Refused, Provider::OpenAi) => (None, Some("I can't help with that."), "stop"),
        (Stop::Refused, _) => (None, None, "content_filter"),
    };
    let thinking_left_out = if provider == Provider::Gemini { 3 } else { 0 };
    json!({
        "object": "chat.completion",
        "model": MODEL,
        "choices": [{
            "index": 0,
            "message": { "role": "assistant", "content": content, "refusal": refusal },
            "finish_reason": finish_reason,
        }],
        "usage": {
            "prompt_tokens": USAGE.input,
            "completion_tokens": USAGE.output - thinking_left_out,
            "total_tokens": USAGE.total(),
            "prompt_tokens_details": { "cached_tokens": USAGE.cached },
        },
    })
}

fn responses(text: &str, stop: Stop) -> Value {
    let part = match stop {
        Stop::Refused => json!({ "type": "refusal", "refusal": "I can't help with that." }),
        _ => json!({ "type": "output_text", "text": text }),
    };
    json!({
        "object": "response",
        "error": null,
        "incomplete_details": (stop == Stop::CutOff).then(|| json!({ "reason": "max_output_tokens" })),
        "output": [
            { "type": "reasoning", "content": [{ "type": "reasoning_text", "text": "Let me see." }] },
            { "type": "message", "role": "assistant", "content": [part] },
        ],
        "usage": {
            "input_tokens": USAGE.input,
            "input_tokens_details": { "cached_tokens": USAGE.cached },
            "output_tokens": USAGE.output,
        },
    })
}

fn anthropic(text: &str, stop: Stop) -> Value {
    let written_to_cache = 25;
    json!({
        "type": "message",
        "role": "assistant",
        "model": MODEL,
        "content": [
            { "type": "thinking", "thinking": "Let me see.", "signature": "" },
            { "type": "text", "text": text },
        ],
        "stop_reason": match stop {
            Stop::Finished => "end_turn",
            Stop::CutOff => "max_tokens",
            Stop::Refused => "refusal",
        },
        "stop_details": (stop == Stop::Refused).then(|| json!({ "category": "cyber" })),
        "usage": {
            "input_tokens": USAGE.input - USAGE.cached - written_to_cache,
            "cache_creation_input_tokens": written_to_cache,
            "cache_read_input_tokens": USAGE.cached,
            "output_tokens": USAGE.output,
        },
    })
}

fn ollama(text: &str, stop: Stop) -> Value {
    json!({
        "model": MODEL,
        "message": { "role": "assistant", "content": text, "thinking": "Let me see." },
        "done": true,
        "done_reason": if stop == Stop::CutOff { "length" } else { "stop" },
        "prompt_eval_count": USAGE.input,
        "prompt_eval_cached_count": USAGE.cached,
        "eval_count": USAGE.output,
    })
}

fn error(provider: Provider, status: u16, kind: &str, message: &str) -> Value {
    match provider {
        Provider::OpenAi | Provider::Responses | Provider::Azure => {
            json!({ "error": { "message": message, "type": kind, "param": null, "code": null } })
        }
        Provider::LlamaCpp => {
            json!({ "error": { "code": status, "message": message, "type": kind } })
        }
        Provider::Gemini => {
            json!([{ "error": { "code": status, "message": message, "status": kind } }])
        }
        Provider::Anthropic => {
            json!({ "type": "error", "error": { "type": kind, "message": message } })
        }
        Provider::Ollama => json!({ "error": message }),
    }
}
