//! What an error response means, whichever provider sent it.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use super::endpoint::Endpoint;
use super::retry::Retry;
use crate::model::{Error, Usage};

/// Phrases that tell apart faults which share a status.
const BILLING: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit",
    "usage_limit_exceeded",
    "usage limit",
    "credit balance",
];
const BAD_KEY: &[&str] = &["api key", "api_key_invalid"];
const OVERFLOW: &[&str] = &[
    "context_length",
    "context length",
    "context size",
    "context window",
    "prompt is too long",
    "input token count",
];
const NO_CHAT: &[&str] = &["v1/responses", "not a chat model"];
const FILTERED: &[&str] = &["content_filter"];
const SCHEMA: &[&str] = &["response_format", "json_schema", "output_config.format"];

/// A response with an error status.
pub(super) struct Rejection {
    status: StatusCode,
    headers: HeaderMap,
    pub body: String,
}

#[derive(Debug, PartialEq)]
enum Reason {
    Redirect,
    Key,
    Billing,
    NotFound,
    NoChat,
    Overflow,
    Filtered,
    Schema,
    RateLimit,
    Outage,
    Request,
}

impl Rejection {
    pub(super) fn new(status: StatusCode, headers: HeaderMap, body: &[u8]) -> Self {
        Self { status, headers, body: String::from_utf8_lossy(body).into_owned() }
    }

    /// Whether the body holds any of these lower-case phrases, in whatever field and case.
    fn mentions(&self, phrases: &[&str]) -> bool {
        let body = self.body.to_ascii_lowercase();
        phrases.iter().any(|phrase| body.contains(phrase))
    }

    pub(super) fn retry(&self) -> Retry {
        let passing = matches!(self.reason(), Reason::RateLimit | Reason::Outage);
        if passing && self.header("x-should-retry") != Some("false") {
            self.wait().map_or(Retry::Soon, Retry::After)
        } else {
            Retry::Never
        }
    }

    pub(super) fn to_error(&self, endpoint: &Endpoint) -> Error {
        let message = endpoint.quote(&self.message());
        let remedy = match self.reason() {
            Reason::Filtered => {
                return Error::Refused { reason: message, usage: Usage::default() };
            }
            Reason::Redirect => "redirects are not followed, so give --base-url the final address",
            Reason::Key => &endpoint.key_remedy(),
            Reason::Billing => "add credit to the account, or raise its spending limit",
            Reason::NotFound => {
                "check the name in --model, that the server has that model, and --base-url"
            }
            Reason::NoChat => {
                "if only the Responses API serves it, write --model openai-responses:NAME"
            }
            Reason::Overflow => {
                "the prompt is too long, so give the model a larger context \
                 (--context-tokens for Ollama, -c for llama-server)"
            }
            Reason::Schema => "if the model takes no reply schema, pass --no-reply-schema",
            Reason::RateLimit | Reason::Outage => match self.wait().map(|wait| wait.as_secs()) {
                Some(seconds @ 1..) => &format!("try again in {seconds} s"),
                _ => "try again later, or raise --model-retries",
            },
            Reason::Request => "check that --model names a chat model that takes the given options",
        };
        Error::Status {
            url: endpoint.to_string(),
            status: self.status.as_u16(),
            message,
            remedy: remedy.to_owned(),
        }
    }

    fn reason(&self) -> Reason {
        match self.status.as_u16() {
            300..400 => Reason::Redirect,
            400 | 404 if self.mentions(NO_CHAT) => Reason::NoChat,
            400 | 403 if self.mentions(&["model_not_found"]) => Reason::NotFound,
            401 | 403 => Reason::Key,
            // Gemini's answer to a wrong key.
            400 if self.mentions(BAD_KEY) => Reason::Key,
            402 => Reason::Billing,
            400 | 429 if self.mentions(BILLING) => Reason::Billing,
            429 => Reason::RateLimit,
            404 => Reason::NotFound,
            413 => Reason::Overflow,
            // llama.cpp sometimes reports this as its own failure.
            400 | 500 if self.mentions(OVERFLOW) => Reason::Overflow,
            400 if self.mentions(FILTERED) => Reason::Filtered,
            400 if self.mentions(SCHEMA) => Reason::Schema,
            408 | 409 | 500.. => Reason::Outage,
            _ => Reason::Request,
        }
    }

    fn message(&self) -> String {
        let error = self.error();
        let message = error["message"].as_str().or(error.as_str());
        match message.unwrap_or(&self.body).trim() {
            "" => self.status.canonical_reason().unwrap_or("no message"),
            message => message,
        }
        .to_owned()
    }

    /// How long the server asks to be left alone.
    fn wait(&self) -> Option<Duration> {
        let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
        let until = |text| {
            let date = httpdate::parse_http_date(text).ok()?;
            Some(date.duration_since(SystemTime::now()).unwrap_or_default())
        };
        let precise = || Some(seconds(self.header("retry-after-ms")?)? / 1000);
        let standard = || {
            let text = self.header(RETRY_AFTER.as_str())?;
            seconds(text).or_else(|| until(text))
        };
        let in_body = || {
            let error = self.error();
            let mut details = error["details"].as_array()?.iter();
            details.find_map(|it| seconds(it["retryDelay"].as_str()?.strip_suffix('s')?))
        };
        precise().or_else(standard).or_else(in_body)
    }

    /// The body's `error`, which Gemini wraps in an array. Null where there is none.
    fn error(&self) -> Value {
        let body: Value = serde_json::from_str(&self.body).unwrap_or_default();
        body.get(0).unwrap_or(&body)["error"].clone()
    }

    fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rejection(status: u16, headers: &[(&str, &str)], body: &str) -> Rejection {
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        Rejection::new(status.try_into().unwrap(), headers.collect(), body.as_bytes())
    }

    #[test]
    fn only_passing_faults_are_retried() {
        for status in [408, 409, 429, 500, 503, 529] {
            assert_eq!(rejection(status, &[], "").retry(), Retry::Soon, "{status}");
        }
        for status in [307, 400, 401, 402, 403, 404, 413, 422] {
            assert_eq!(rejection(status, &[], "").retry(), Retry::Never, "{status}");
        }
        let told_not_to = rejection(500, &[("x-should-retry", "false")], "");
        assert_eq!(told_not_to.retry(), Retry::Never);
    }

    #[test]
    fn the_body_tells_apart_faults_that_share_a_status() {
        for (status, body, reason) in [
            (429, "project_spend_limit_exceeded", Reason::Billing),
            (429, "enforced_spend_limit_reached", Reason::Billing),
            (400, "Your credit balance is too low", Reason::Billing),
            (400, "The input token count (9) exceeds the maximum", Reason::Overflow),
            (403, r#"{"error": {"code": "model_not_found"}}"#, Reason::NotFound),
            (400, "You have reached your specified API usage limits.", Reason::Billing),
            (404, "This is not a chat model", Reason::NoChat),
            (400, "API key not valid", Reason::Key),
            (500, "Context size has been exceeded", Reason::Overflow),
            (400, "content_filter", Reason::Filtered),
            (400, "response_format is not supported", Reason::Schema),
        ] {
            assert_eq!(rejection(status, &[], body).reason(), reason, "{body}");
        }
    }

    #[test]
    fn the_wait_is_read_from_wherever_the_provider_puts_it() {
        let wait = |headers, body| rejection(429, headers, body).wait().map(|it| it.as_millis());
        let both = [("retry-after", "2"), ("retry-after-ms", "1500")];
        let gemini = r#"[{"error": {"details": [{}, {"retryDelay": "7s"}]}}]"#;
        let past = [("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT")];

        assert_eq!(wait(&both, ""), Some(1500));
        assert_eq!(wait(&both[..1], ""), Some(2000));
        assert_eq!(wait(&past, ""), Some(0));
        assert_eq!(wait(&[], gemini), Some(7000));
        assert_eq!(wait(&[("retry-after", "-1")], ""), None);
    }

    #[test]
    fn the_message_is_read_from_wherever_the_provider_puts_it() {
        for body in [
            r#"{"error": {"message": "no"}}"#,
            r#"[{"error": {"message": "no"}}]"#,
            r#"{"error": "no"}"#,
            "no\n",
        ] {
            assert_eq!(rejection(400, &[], body).message(), "no");
        }
        assert_eq!(rejection(502, &[], "").message(), "Bad Gateway");
    }
}
