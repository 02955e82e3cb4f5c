//! What an error response means, whichever provider sent it.

use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use super::endpoint::Endpoint;
use super::retry::Retry;
use super::{Error, Usage};

/// Phrases that tell apart faults which share a status.
const BILLING: &[&str] =
    &["insufficient_quota", "credit_balance_exhausted", "spend_limit", "usage_limit_exceeded"];
const BAD_KEY: &[&str] = &["api key", "api_key_invalid"];
const OVERFLOW: &[&str] =
    &["context_length", "context length", "context size", "context window", "prompt is too long"];
const FILTERED: &[&str] = &["content_filter"];
const SCHEMA: &[&str] = &["response_format", "json_schema", "output_config.format"];

/// A response with an error status.
pub(super) struct Fault {
    status: StatusCode,
    headers: HeaderMap,
    body: String,
}

#[derive(Debug, PartialEq)]
enum Cause {
    Redirect,
    Key,
    Billing,
    NotFound,
    Overflow,
    Filtered,
    Schema,
    RateLimit,
    Outage,
    Request,
}

impl Fault {
    pub(super) fn new(status: StatusCode, headers: HeaderMap, body: &[u8]) -> Self {
        Self { status, headers, body: String::from_utf8_lossy(body).into_owned() }
    }

    /// Whether the body holds any of these lower-case phrases, in whatever field and case.
    pub(super) fn mentions(&self, phrases: &[&str]) -> bool {
        let body = self.body.to_ascii_lowercase();
        phrases.iter().any(|phrase| body.contains(phrase))
    }

    pub(super) fn retry(&self) -> Retry {
        let passing = matches!(self.cause(), Cause::RateLimit | Cause::Outage);
        if passing && self.header("x-should-retry") != Some("false") {
            self.wait().map_or(Retry::Soon, Retry::After)
        } else {
            Retry::Never
        }
    }

    pub(super) fn to_error(&self, endpoint: &Endpoint) -> Error {
        let message = endpoint.quote(&self.message());
        let remedy = match self.cause() {
            Cause::Filtered => {
                return Error::Refused { reason: message, usage: Usage::default() };
            }
            Cause::Redirect => "redirects are not followed, so give --base-url the final address",
            Cause::Key => &format!("set {} to a valid key", endpoint.key_variable()),
            Cause::Billing => "add credit to the account, or raise its spending limit",
            Cause::NotFound => {
                "check the name in --model, that the server has that model, and --base-url"
            }
            Cause::Overflow => {
                "the prompt is too long, so give the model a larger context \
                 (--context-tokens for Ollama, -c for llama-server)"
            }
            Cause::Schema => "if the model takes no reply schema, pass --no-reply-schema",
            Cause::RateLimit | Cause::Outage => match self.wait().map(|wait| wait.as_secs()) {
                Some(seconds @ 1..) => &format!("try again in {seconds} s"),
                _ => "try again later, or raise --model-retries",
            },
            Cause::Request => "check that --model names a chat model that takes the given options",
        };
        Error::Status {
            url: endpoint.to_string(),
            status: self.status.as_u16(),
            message,
            remedy: remedy.to_owned(),
        }
    }

    fn cause(&self) -> Cause {
        match self.status.as_u16() {
            300..400 => Cause::Redirect,
            401 | 403 => Cause::Key,
            // Gemini's answer to a wrong key.
            400 if self.mentions(BAD_KEY) => Cause::Key,
            402 => Cause::Billing,
            429 if self.mentions(BILLING) => Cause::Billing,
            429 => Cause::RateLimit,
            404 => Cause::NotFound,
            413 => Cause::Overflow,
            // llama.cpp sometimes reports this as its own failure.
            400 | 500 if self.mentions(OVERFLOW) => Cause::Overflow,
            400 if self.mentions(FILTERED) => Cause::Filtered,
            400 if self.mentions(SCHEMA) => Cause::Schema,
            408 | 409 | 500.. => Cause::Outage,
            _ => Cause::Request,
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

    fn fault(status: u16, headers: &[(&str, &str)], body: &str) -> Fault {
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        Fault::new(status.try_into().unwrap(), headers.collect(), body.as_bytes())
    }

    #[test]
    fn only_passing_faults_are_retried() {
        for status in [408, 409, 429, 500, 503, 529] {
            assert_eq!(fault(status, &[], "").retry(), Retry::Soon, "{status}");
        }
        for status in [307, 400, 401, 402, 403, 404, 413, 422] {
            assert_eq!(fault(status, &[], "").retry(), Retry::Never, "{status}");
        }
        let told_not_to = fault(500, &[("x-should-retry", "false")], "");
        assert_eq!(told_not_to.retry(), Retry::Never);
    }

    #[test]
    fn the_body_tells_apart_faults_that_share_a_status() {
        for (status, body, cause) in [
            (429, "project_spend_limit_exceeded", Cause::Billing),
            (429, "enforced_spend_limit_reached", Cause::Billing),
            (400, "API key not valid", Cause::Key),
            (500, "Context size has been exceeded", Cause::Overflow),
            (400, "content_filter", Cause::Filtered),
            (400, "response_format is not supported", Cause::Schema),
        ] {
            assert_eq!(fault(status, &[], body).cause(), cause, "{body}");
        }
    }

    #[test]
    fn the_wait_is_read_from_wherever_the_provider_puts_it() {
        let wait = |headers, body| fault(429, headers, body).wait().map(|it| it.as_millis());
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
            assert_eq!(fault(400, &[], body).message(), "no");
        }
        assert_eq!(fault(502, &[], "").message(), "Bad Gateway");
    }
}
