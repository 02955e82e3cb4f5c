//! Answers requests from a HAR file.
//!
//! A server that keeps state answers the same request differently over time. So of the entries with a
//! request's method and address, the one is taken whose launch had come closest to the same state.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper::header::{CONTENT_ENCODING, CONTENT_TYPE, HeaderName, HeaderValue};
use hyper::{HeaderMap, Method, StatusCode, Uri};
use llm_schema::stable_hash;
use serde::Deserialize;
use serde_json::Value;

use super::address::Destination;
use super::content::{Content, SMALL};
use super::exchange::{Request, Response, TRANSPORT};
use super::har::{self, Entry, Har};
use super::privacy;
use crate::error::{Context, Error, Result};
use crate::secrets;

/// The most bytes of a HAR file, which is read whole.
const LARGEST: u64 = 512 << 20;

#[derive(Debug, Default)]
pub struct Recording {
    /// It has none if it is a part of a trace.
    pub path: Option<PathBuf>,
    replies: HashMap<Subject, Vec<(Moment, Arc<Response>)>>,
    destinations: HashSet<Destination>,
}

/// A method, and an address as it is stored.
type Subject = (Method, String);

/// All by which a request is known again.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Key(Subject, Moment);

/// What tells apart the requests with one subject.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Moment {
    body: u64,
    /// The sum of the hashes of the earlier requests that change the server, and their count.
    changes: u64,
    change_count: usize,
    /// How many with this subject came before.
    turn: usize,
}

/// The requests so far of one launch.
#[derive(Default)]
pub(super) struct History {
    so_far: Moment,
    turns: HashMap<Subject, usize>,
}

impl History {
    pub fn add(&mut self, request: &Request) -> Key {
        let body = request.body.read(SMALL).unwrap_or_default();
        self.add_parts(request.method.clone(), &request.url, &String::from_utf8_lossy(&body))
    }

    fn add_parts(&mut self, method: Method, url: &str, body: &str) -> Key {
        let subject = (method, privacy::shown_url(url));
        let turn = self.turns.entry(subject.clone()).or_default();
        let context =
            Moment { body: stable_hash(secrets::mask(body)).into(), turn: *turn, ..self.so_far };
        *turn += 1;

        if !subject.0.is_safe() {
            let change = stable_hash(format!("{} {} {}", subject.0, subject.1, context.body));
            self.so_far.changes += u64::from(change);
            self.so_far.change_count += 1;
        }
        Key(subject, context)
    }
}

impl Recording {
    pub fn read(path: &Path) -> Result<Self> {
        const REMEDY: &str = "mend the file, or record it again with --save-har";

        let reading = format!("read {}", path.display());
        if path.metadata().cannot(&reading)?.len() > LARGEST {
            return Err(format!("it is over {} MiB; record less", LARGEST >> 20)).cannot(&reading);
        }
        let bytes = fs::read(path).cannot(&reading)?;
        let har: Har<Vec<Entry>> = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|error| {
                let (file, line) = (path.display(), error.line().max(1));
                Error::new(format_args!(
                    "{file}:{line}: this is no whole HAR file: {error}; {REMEDY}"
                ))
            })?;
        let recording = Self::new(har.log.entries, path.parent().unwrap_or(path))
            .map_err(|fault| Error::new(format_args!("{}: {fault}; {REMEDY}", path.display())))?;
        Ok(Self { path: Some(path.to_owned()), ..recording })
    }

    /// From the entries that a trace holds.
    pub fn of_trace(entries: &Value) -> Result<Self> {
        let entries = Vec::deserialize(entries).map_err(|error| error.to_string());
        entries
            .and_then(|entries| Self::new(entries, Path::new("")))
            .cannot("read the trace's replies")
    }

    fn new(entries: Vec<Entry>, folder: &Path) -> Result<Self, String> {
        let (mut recording, mut launches) = (Self::default(), HashMap::<_, History>::new());
        for (number, entry) in (1..).zip(entries) {
            let (history, url) =
                (launches.entry(entry.pageref.clone()).or_default(), entry.request.url.clone());
            recording.add(entry, history, folder).map_err(|fault| {
                format!("entry {number}, for {}, {fault}", privacy::shown_url(&url))
            })?;
        }
        Ok(recording)
    }

    fn add(&mut self, entry: Entry, history: &mut History, folder: &Path) -> Result<(), String> {
        let har::Request { method, url, post_data, .. } = entry.request;
        // A browser also lists what it has got from itself, and its web sockets.
        if ["data:", "blob:", "ws", "about:"].iter().any(|start| url.starts_with(start))
            || url.contains("-extension://")
        {
            return Ok(());
        }
        let uri: Option<Uri> = url.parse().ok().filter(|uri: &Uri| uri.scheme().is_some());
        let (to, uri) =
            uri.as_ref().and_then(Destination::of_uri).zip(uri).ok_or("has no whole address")?;
        let path = uri.path_and_query().map_or("/", |path| path.as_str());
        let method = method.to_uppercase().parse().or(Err("has no method"))?;

        let sent = post_data.and_then(|data| data.text).unwrap_or_default();
        let Key(subject, context) =
            history.add_parts(method, &to.url(uri.scheme_str() == Some("https"), path), &sent);
        if let Some(response) = response(entry.response, folder)? {
            self.replies.entry(subject).or_default().push((context, Arc::new(response)));
            self.destinations.insert(to);
        }
        Ok(())
    }

    pub(super) fn has(&self, to: &Destination) -> bool {
        self.destinations.iter().any(|own| own.overlaps(to))
    }

    pub(super) fn reply(&self, Key(subject, wanted): &Key) -> Option<Arc<Response>> {
        let distance = |own: &Moment| {
            (
                Reverse((own.body == wanted.body, own.changes == wanted.changes)),
                own.change_count.abs_diff(wanted.change_count),
                own.turn.abs_diff(wanted.turn),
            )
        };
        let nearest = self.replies.get(subject)?.iter().min_by_key(|(own, _)| distance(own));
        nearest.map(|(_, response)| Arc::clone(response))
    }
}

/// There is none if the request failed, or if the browser has not kept the body.
fn response(stored: har::Response, folder: &Path) -> Result<Option<Response>, String> {
    let har::Content { size, mime_type, text, encoding, file } = stored.content;
    let body = match (file, text, encoding.as_deref()) {
        _ if stored.status < 200 => return Ok(None),
        (Some(name), ..) => {
            let is_within =
                Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
            let path = std::path::absolute(folder.join(&name)).ok();
            let path = path.filter(|path| is_within && path.is_file());
            Content::File(path.ok_or(format!("has its body in {name}, which is not beside it"))?)
        }
        (_, Some(text), Some("base64")) => {
            let bytes = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>());
            Content::Bytes(
                bytes.map_err(|error| format!("has a body that is no base64 ({error})"))?.into(),
            )
        }
        (_, Some(text), _) => Content::Bytes(text.into()),
        (_, None, _) if size > 0 && stored.status == 200 => return Ok(None),
        (_, None, _) => Content::default(),
    };

    let status = u16::try_from(stored.status).ok().and_then(|code| StatusCode::from_u16(code).ok());
    let status = match status.ok_or(format!("has the status {}", stored.status))? {
        // The browser has taken the body from its cache, which the app lacks.
        StatusCode::NOT_MODIFIED if body.len() > 0 => StatusCode::OK,
        status => status,
    };
    // HTTP/2's own headers, such as `:status`, are no names. A stored body is never compressed.
    let header = |pair: har::Pair| {
        let name = HeaderName::try_from(pair.name).ok();
        let name = name.filter(|name| !TRANSPORT.contains(name) && name != CONTENT_ENCODING);
        name.zip(HeaderValue::try_from(pair.value).ok())
    };
    let mut headers = HeaderMap::from_iter(stored.headers.into_iter().filter_map(header));
    if let Some(Ok(kind)) = mime_type.filter(|kind| kind.contains('/')).map(HeaderValue::try_from) {
        headers.entry(CONTENT_TYPE).or_insert(kind);
    }
    Ok(Some(Response { status, headers, body }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const URL: &str = "https://example.org/items";

    /// Each step is a page, a method, what was sent and what came back.
    fn recording(steps: &[[&str; 4]]) -> Recording {
        let entry = |[page, method, sent, reply]: &[&str; 4]| {
            json!({
                "pageref": page,
                "request": { "method": method, "url": URL, "postData": { "text": sent } },
                "response": { "status": 200, "content": { "text": reply } },
            })
        };
        Recording::of_trace(&Value::from_iter(steps.iter().map(entry))).unwrap()
    }

    fn replay(recording: &Recording, requests: &[(Method, &str)]) -> Vec<String> {
        let mut history = History::default();
        let reply = |(method, body): &(Method, &str)| {
            let response = recording.reply(&history.add_parts(method.clone(), URL, body)).unwrap();
            String::from_utf8(response.body.read(SMALL).unwrap().into()).unwrap()
        };
        requests.iter().map(reply).collect()
    }

    #[test]
    fn a_request_that_is_repeated_gets_each_reply_in_turn_and_then_the_last() {
        let recording = recording(&[["a", "GET", "", "1"], ["a", "GET", "", "2"]]);
        assert_eq!(replay(&recording, &[const { (Method::GET, "") }; 3]), ["1", "2", "2"]);
    }

    #[test]
    fn a_reply_is_from_the_launch_that_had_sent_the_same_changes() {
        let recording = recording(&[
            ["a", "GET", "", "none"],
            ["a", "POST", "tea", "added tea"],
            ["a", "GET", "", "tea"],
            ["b", "POST", "milk", "added milk"],
            ["b", "GET", "", "milk"],
        ]);
        let get = || (Method::GET, "");
        assert_eq!(
            replay(&recording, &[get(), get(), (Method::POST, "milk"), get()]),
            ["none", "none", "added milk", "milk"]
        );
    }
}
