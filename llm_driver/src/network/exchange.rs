//! A request of the app's, and what became of it.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use hyper::header::{self, HeaderName};
use hyper::{HeaderMap, Method, StatusCode};
use llm_schema::{Note, NoteKind, RequestPattern, has_words, stable_hash};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::address::Destination;
use super::content::{Content, SMALL};
use super::{pattern, privacy};
use crate::secrets;
use crate::text::clip;

/// The most characters of an address in a note.
const LONGEST_URL: usize = 200;

/// The headers that are about one connection, or about how a body travels on it.
pub(super) static TRANSPORT: [HeaderName; 9] = [
    header::ACCEPT_ENCODING,
    header::CONNECTION,
    header::CONTENT_LENGTH,
    header::EXPECT,
    header::HOST,
    HeaderName::from_static("keep-alive"),
    header::PROXY_AUTHORIZATION,
    HeaderName::from_static("proxy-connection"),
    header::TRANSFER_ENCODING,
];

#[derive(Debug, Clone)]
pub struct Exchange {
    pub(super) request: Arc<Request>,
    pub(super) fate: Fate,
    /// It is there once all of its body has been kept.
    pub(super) response: Option<Arc<Response>>,
    /// Whether a `respond` has decided it.
    pub(super) is_scripted: bool,
    /// How often in a row the same request has failed before.
    pub failures: usize,
    pub(super) started: SystemTime,
    pub(super) duration: Duration,
}

#[derive(Debug)]
pub(super) struct Request {
    pub method: Method,
    pub url: String,
    pub to: Destination,
    pub headers: HeaderMap,
    pub body: Content,
}

#[derive(Debug)]
pub(super) struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Content,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Fate {
    /// It has gone to a server.
    Pending,
    Answered(StatusCode),
    /// It got no whole reply, for this reason.
    Failed(String),
    /// No rule, recording or server was there for it.
    Unanswered,
}

impl Request {
    pub fn matches(&self, pattern: &RequestPattern) -> bool {
        pattern::matches(pattern, self.method.as_str(), &self.url, &self.to)
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (&self.method, &self.url, self.body.len()) == (&other.method, &other.url, other.body.len())
    }

    /// `GET https://example.org/`, with no credential.
    pub fn line(&self) -> String {
        format!("{} {}", self.method, clip(&privacy::shown_url(&self.url), LONGEST_URL))
    }

    /// Its body, its query and the values of its own headers, each as it was sent and decoded. A body
    /// with more than `most` bytes leaves that unknown.
    pub fn texts(&self, most: u64) -> Option<Vec<String>> {
        let body = String::from_utf8_lossy(&self.body.read(most)?).into_owned();
        let query = self.url.split_once('?').map_or("", |(_, query)| query);
        let decoded = |text: &str| {
            percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
        };

        let mut texts = vec![query.to_owned(), decoded(query)];
        match serde_json::from_str(&body) {
            Ok(json) => add_strings(json, &mut texts),
            Err(_) => texts.push(decoded(&body)),
        }
        texts.push(body);
        texts.extend(self.own_headers().map(|(_, value)| value));
        Some(texts)
    }

    /// Those that say something to the server.
    pub fn own_headers(&self) -> impl Iterator<Item = (&HeaderName, String)> {
        let own = self.headers.iter().filter(|(name, _)| !TRANSPORT.contains(name));
        own.map(|(name, value)| (name, String::from_utf8_lossy(value.as_bytes()).into_owned()))
    }
}

fn add_strings(json: Value, strings: &mut Vec<String>) {
    match json {
        Value::String(text) => strings.push(text),
        Value::Array(items) => items.into_iter().for_each(|item| add_strings(item, strings)),
        Value::Object(fields) => fields.into_values().for_each(|item| add_strings(item, strings)),
        _ => {}
    }
}

impl Exchange {
    pub(super) fn new(request: Arc<Request>, fate: Fate) -> Self {
        let (started, duration) = (SystemTime::now(), Duration::ZERO);
        Self { request, fate, response: None, is_scripted: false, failures: 0, started, duration }
    }

    pub fn is_served(&self) -> bool {
        self.fate != Fate::Unanswered
    }

    /// Whether it has got a reply that is no error.
    pub fn has_succeeded(&self) -> bool {
        matches!(self.fate, Fate::Answered(status) if status.as_u16() < 400)
    }

    /// Whether it gives `words` to the server to keep.
    pub fn submits(&self, words: &str) -> bool {
        let has_them = |texts: Vec<String>| texts.iter().any(|text| has_words(text, words));
        !self.request.method.is_safe() && self.request.texts(SMALL).is_some_and(has_them)
    }

    /// A pattern for the request, with any query.
    pub fn pattern(&self) -> Option<RequestPattern> {
        let Request { method, url, .. } = &*self.request;
        let address = url.split_once('?').map_or(url.clone(), |(path, _)| format!("{path}?*"));
        format!("{method} {}", secrets::mask(&address)).parse().ok()
    }

    /// The status of its reply, and the body if that is a text of up to `most` bytes.
    pub fn reply(&self, most: u64) -> Option<(u16, Option<String>)> {
        let Fate::Answered(status) = self.fate else { return None };
        let bytes = self.response.as_ref().and_then(|response| response.body.read(most));
        let text = bytes.and_then(|bytes| Some(secrets::mask(str::from_utf8(&bytes).ok()?)));
        Some((status.as_u16(), text))
    }

    /// All that the request tells the server: its first line, its headers and its body.
    pub fn lines(&self) -> Vec<String> {
        let request = &self.request;
        let mut lines = Vec::from_iter(request.own_headers().map(|(name, value)| {
            let is_private = privacy::is_credential(name.as_str());
            format!("{name}: {}", if is_private { privacy::HIDDEN } else { &value })
        }));
        lines.sort();
        lines.insert(0, format!("{} {}", request.method, privacy::shown_url(&request.url)));
        lines.push(match request.body.read(SMALL).map(|bytes| String::from_utf8(bytes.into())) {
            Some(Ok(text)) => text,
            Some(Err(other)) => {
                format!("bytes with the checksum {}", stable_hash(other.as_bytes()))
            }
            None => format!("{} bytes", request.body.len()),
        });
        lines.iter().map(|line| secrets::mask(line)).collect()
    }

    pub(super) fn note(&self) -> Note {
        let line = self.request.line();
        let requested =
            |result: &str| Note::new(NoteKind::Request, format!("requested {line}: {result}"));
        match &self.fate {
            Fate::Pending => requested("no reply yet"),
            Fate::Answered(status) => requested(status.as_str()),
            Fate::Failed(reason) => requested(reason),
            Fate::Unanswered => Note::new(
                NoteKind::Blocked,
                format!(
                    "nothing answered {line}; `respond` or `--har` does, and `{}` or `--allow-net` lets it out",
                    self.request.to.flag()
                ),
            ),
        }
    }
}
