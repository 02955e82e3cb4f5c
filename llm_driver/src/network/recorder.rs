//! Saves the app's traffic as a HAR file that can be committed.

use std::collections::HashSet;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::GzDecoder;
use hyper::HeaderMap;
use hyper::header::{CONTENT_ENCODING, CONTENT_TYPE, LOCATION};
use serde_json::{Value, json};

use super::content::{Content, SMALL, Spool};
use super::exchange::{Exchange, Response};
use super::har::{self, Entry, Har, Log, Pair};
use super::privacy::{self, HIDDEN};
use super::recording::{History, Key};
use crate::error::{Context, Result};
use crate::parallel::lock;
use crate::text::escape_controls;
use crate::{disk, secrets};

/// The file is written again after each launch, and a search has thousands of those.
const MOST_ENTRIES: usize = 5_000;

/// All launches of a run share it.
pub struct Recorder {
    path: PathBuf,
    saved: Mutex<Saved>,
}

#[derive(Default)]
struct Saved {
    pages: Vec<Value>,
    entries: Vec<Entry>,
    keys: HashSet<Key>,
}

/// Turns the exchanges of one launch into entries.
struct Scribe<'a> {
    /// What its headers have shown to be credentials, the longest first.
    tokens: Vec<&'a str>,
    /// The HAR file, beside which large bodies go. With none, they are an error.
    file: Option<&'a Path>,
}

impl Recorder {
    /// A file that is at `path` stays as it is until a launch has ended.
    pub fn new(path: &Path) -> Result<Self> {
        let writing = format!("write {}", path.display());
        let path = path::absolute(path).cannot(&writing)?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder)).cannot(&writing)?;
        if path.is_dir() {
            return Err("it is a folder; name a file, such as traffic.har").cannot(&writing);
        }
        Ok(Self { path, saved: Mutex::default() })
    }

    /// Saves the `exchanges` of a launch that has ended, unless earlier ones have had all the same.
    pub(super) fn add(&self, exchanges: &[Exchange]) {
        if let Err(error) = self.save(exchanges) {
            let _ = writeln!(io::stderr(), "error: {}", escape_controls(&error.to_string()));
        }
    }

    fn save(&self, exchanges: &[Exchange]) -> Result<()> {
        let (mut saved, mut history) = (lock(&self.saved), History::default());
        let keys = exchanges.iter().map(|exchange| (history.add(&exchange.request), exchange));
        let mut news = 0;
        for (key, exchange) in keys {
            news += usize::from(exchange.response.is_some() && saved.keys.insert(key));
        }
        // A launch that has got no reply must not wipe out an earlier run's recording.
        if news == 0 && self.path.exists() || saved.entries.len() >= MOST_ENTRIES {
            return Ok(());
        }

        let id = format!("launch-{}", saved.pages.len() + 1);
        let entries = Scribe::new(exchanges, Some(&self.path)).entries(exchanges);
        for entry in entries.cannot(format_args!("write a body beside {}", self.path.display()))? {
            saved.entries.push(Entry { pageref: Some(id.clone()), ..entry });
        }
        saved.pages.extend(exchanges.first().map(|first| {
            json!({ "id": id, "title": id, "startedDateTime": started(first), "pageTimings": {} })
        }));

        let creator = json!({ "name": "llm-driver", "version": env!("CARGO_PKG_VERSION") });
        let log =
            Log { version: "1.2", creator, pages: saved.pages.clone(), entries: &saved.entries };
        let text = serde_json::to_string_pretty(&Har { log }).cannot("write a HAR file")?;
        disk::replace(&self.path, text + "\n")
    }
}

/// The least that replays those of `exchanges` that no step has answered, if that fits in a trace.
pub(super) fn excerpt<'a>(exchanges: impl Iterator<Item = &'a Exchange>) -> Option<Value> {
    let exchanges = Vec::from_iter(exchanges.filter(|exchange| !exchange.is_scripted).cloned());
    let mut entries = Scribe::new(&exchanges, None).entries(&exchanges).ok()?;
    for Entry { request, response, rest, .. } in &mut entries {
        request.headers.clear();
        (*rest, request.rest, response.rest) = (json!({}), json!({}), json!({}));
    }
    let json = json!(entries);
    (!entries.is_empty() && json.to_string().len() as u64 <= 2 * SMALL).then_some(json)
}

fn started(exchange: &Exchange) -> String {
    humantime::format_rfc3339_millis(exchange.started).to_string()
}

impl<'a> Scribe<'a> {
    fn new(exchanges: &'a [Exchange], file: Option<&'a Path>) -> Self {
        let replies =
            exchanges.iter().flat_map(|exchange| &exchange.response).map(|reply| &reply.headers);
        let headers = exchanges.iter().map(|exchange| &exchange.request.headers).chain(replies);
        let mut tokens = Vec::from_iter(headers.flat_map(privacy::tokens));
        tokens.sort_by_key(|token| (std::cmp::Reverse(token.len()), *token));
        tokens.dedup();
        Self { tokens, file }
    }

    fn entries(&self, exchanges: &[Exchange]) -> io::Result<Vec<Entry>> {
        let answered =
            exchanges.iter().filter_map(|exchange| Some((exchange, exchange.response.as_ref()?)));
        answered.map(|(exchange, response)| self.entry(exchange, response)).collect()
    }

    fn entry(&self, exchange: &Exchange, response: &Response) -> io::Result<Entry> {
        let (request, millis) = (&exchange.request, exchange.duration.as_secs_f64() * 1000.0);
        let url = self.clean(&privacy::shown_url(&request.url));
        let query = url.split_once('?').into_iter().flat_map(|(_, query)| query.split('&'));
        let query = query.map(|part| part.split_once('=').unwrap_or((part, "")));
        let query =
            Vec::from_iter(query.map(|(name, value)| json!({ "name": name, "value": value })));
        let location = response.headers.get(LOCATION).and_then(|value| value.to_str().ok());

        let sent = (1..=SMALL).contains(&request.body.len()).then_some(&request.body);
        Ok(Entry {
            pageref: None,
            request: har::Request {
                method: request.method.to_string(),
                headers: self.headers(&request.headers),
                post_data: sent.map(|body| self.content(body, &request.headers)).transpose()?,
                rest: json!({
                    "httpVersion": "HTTP/1.1", "cookies": [], "queryString": query,
                    "headersSize": -1, "bodySize": request.body.len(),
                }),
                url,
            },
            response: har::Response {
                status: response.status.as_u16().into(),
                headers: self.headers(&response.headers),
                content: self.content(&response.body, &response.headers)?,
                rest: json!({
                    "statusText": response.status.canonical_reason().unwrap_or_default(),
                    "httpVersion": "HTTP/1.1", "cookies": [],
                    "redirectURL": self.clean(&privacy::shown_url(location.unwrap_or_default())),
                    "headersSize": -1, "bodySize": response.body.len(),
                }),
            },
            rest: json!({
                "startedDateTime": started(exchange), "time": millis, "cache": {},
                "timings": { "send": 0, "wait": millis, "receive": 0 },
            }),
        })
    }

    fn headers(&self, headers: &HeaderMap) -> Vec<Pair> {
        let harmless = headers.iter().filter(|(name, _)| !privacy::is_credential(name.as_str()));
        let pairs = harmless.map(|(name, value)| {
            let value = privacy::shown_url(&String::from_utf8_lossy(value.as_bytes()));
            Pair { name: name.to_string(), value: self.clean(&value) }
        });
        pairs.collect()
    }

    fn content(&self, body: &Content, headers: &HeaderMap) -> io::Result<har::Content> {
        let kind = headers.get(CONTENT_TYPE).and_then(|kind| kind.to_str().ok());
        let mut content = har::Content {
            mime_type: Some(kind.unwrap_or_default().to_owned()),
            ..Default::default()
        };

        // Some servers compress, whatever they are asked for.
        let (mut reader, scratch) = (body.reader()?, tempfile::tempdir()?);
        if body.len() > 0 && headers.get(CONTENT_ENCODING).is_some_and(|coding| coding == "gzip") {
            reader = Box::new(GzDecoder::new(reader));
        }
        let mut spool = Spool::new(scratch.path(), u64::MAX);
        io::copy(&mut reader, &mut spool)?;
        let mut body = spool.finish()?;

        // A large body is read whole only if there is something to look for in it.
        let most = if self.tokens.is_empty() && secrets::is_empty() { SMALL } else { u64::MAX };
        if let Some(bytes) = body.read(most) {
            let text = String::from_utf8_lossy(&bytes);
            let clean = self.clean(&text);
            body = Content::Bytes(if clean == text { bytes.clone() } else { clean.into() });
        }

        content.size = body.len().cast_signed();
        match body.read(SMALL).map(|bytes| String::from_utf8(bytes.into())) {
            Some(Ok(text)) => content.text = Some(text),
            Some(Err(other)) => {
                content.text = Some(BASE64_STANDARD.encode(other.as_bytes()));
                content.encoding = Some("base64".into());
            }
            None => content.file = Some(self.attach(&body)?),
        }
        Ok(content)
    }

    /// Stores `body` beside the file, under its checksum, and gives its path from there.
    fn attach(&self, body: &Content) -> io::Result<String> {
        let folder = self.file.ok_or(io::ErrorKind::FileTooLarge)?.with_extension("bodies");
        let mut sum = flate2::CrcReader::new(body.reader()?);
        let length = io::copy(&mut sum, &mut io::sink())?;
        let name = format!("{:08x}-{length}", sum.crc().sum());

        fs::create_dir_all(&folder)?;
        io::copy(&mut body.reader()?, &mut File::create(folder.join(&name))?)?;
        Ok(format!("{}/{name}", folder.file_name().unwrap_or_default().display()))
    }

    fn clean(&self, text: &str) -> String {
        self.tokens.iter().fold(secrets::mask(text), |text, token| text.replace(token, HIDDEN))
    }
}

impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Recorder").field(&self.path).finish()
    }
}
