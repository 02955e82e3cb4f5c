//! What a `respond` step has laid down.

use std::path::PathBuf;
use std::sync::Arc;

use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{HeaderMap, StatusCode};
use llm_schema::{Body, Refusal, Reply, RequestPattern, Text, quote};

use super::content::Content;
use super::exchange::Response;

/// Gives the value of a text that may be a secret.
pub type Reveal<'a> = &'a dyn Fn(&Text) -> Result<String, Refusal>;

pub(super) struct Rule {
    pub pattern: RequestPattern,
    pub verdict: Verdict,
}

/// What is to be done with a request.
#[derive(Clone)]
pub(super) enum Verdict {
    Reply(Arc<Response>),
    /// The connection breaks after this.
    Cut(Arc<Response>),
    Timeout,
    Drop,
}

impl Rule {
    /// A file is looked for in `folders`.
    pub fn new(
        pattern: &RequestPattern,
        reply: &Reply,
        folders: &[PathBuf],
        reveal: Reveal<'_>,
    ) -> Result<Self, Refusal> {
        let response = |status: &u16, body: &Body| {
            let (kind, body) = match body {
                Body::Text(text) => {
                    let text = reveal(text)?;
                    let is_json = text.trim_start().starts_with(['{', '[']);
                    let kind =
                        if is_json { "application/json" } else { "text/plain; charset=utf-8" };
                    (Some(kind), Content::Bytes(text.into()))
                }
                Body::File(name) => {
                    let path = find_body(name, folders)?;
                    (mime_guess::from_path(&path).first_raw(), Content::File(path))
                }
            };
            let status =
                StatusCode::from_u16(*status).map_err(|error| Refusal::new(error.to_string()))?;
            let headers = HeaderMap::from_iter(
                kind.map(|kind| (CONTENT_TYPE, HeaderValue::from_static(kind))),
            );
            Ok::<_, Refusal>(Arc::new(Response { status, headers, body }))
        };
        let verdict = match reply {
            Reply::Whole(status, body) => Verdict::Reply(response(status, body)?),
            Reply::Cut(status, body) => Verdict::Cut(response(status, body)?),
            Reply::Timeout => Verdict::Timeout,
            _ => Verdict::Drop,
        };
        Ok(Self { pattern: pattern.clone(), verdict })
    }
}

/// The file with this `name` in the first of `folders` that has one, or else in the current folder.
pub fn find_body(name: &str, folders: &[PathBuf]) -> Result<PathBuf, Refusal> {
    let mut places = folders.iter().map(|folder| folder.join(name)).chain([name.into()]);
    let found = places.find(|path| path.is_file()).ok_or_else(|| {
        Refusal::new(format!(
            "there is no file {} to respond with; put it beside the scenario, or in the current folder",
            quote(name)
        ))
    })?;
    let readable = std::fs::File::open(&found).and_then(|_| std::path::absolute(&found));
    readable.map_err(|error| Refusal::new(format!("cannot read {}: {error}", found.display())))
}
