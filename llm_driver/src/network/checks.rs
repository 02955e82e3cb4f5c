//! `expect request`, and `expect text … in request`.

use llm_schema::{Refusal, RequestPattern, Status, has_words, quote};

use super::exchange::Request;
use super::pattern;
use super::proxy::State;
use crate::secrets;
use crate::text::clip;

/// The most bytes of a body that a check reads.
const LARGEST_BODY: u64 = 64 << 20;
/// How many of the last requests a failure lists.
const MOST_LISTED: usize = 8;

pub(super) fn evaluate(
    state: &State,
    pattern: &RequestPattern,
    text: Option<&str>,
    is_true: bool,
) -> Result<Status, Refusal> {
    let all = || state.exchanges.values().map(|exchange| &*exchange.request);
    let matching = Vec::from_iter(all().filter(|request| request.matches(pattern)));

    let mut witness = None;
    for request in matching.iter().rev() {
        if text.map_or(Ok(true), |text| has_text(request, text))? {
            witness = Some(request);
            break;
        }
    }
    if witness.is_none() {
        require_all_seen(state, pattern)?;
    }
    Ok(match (witness, matching.last(), is_true) {
        (Some(_), _, true) => Status::Held,
        (Some(request), _, false) => Status::Failed(describe(request)),
        (None, Some(last), true) => Status::Failed(describe(last)),
        (None, Some(_), false) => Status::Held,
        (None, None, false) if text.is_none() => Status::Held,
        (None, None, _) => {
            let mut lines = Vec::from_iter(all().map(Request::line));
            lines.dedup();
            Status::Failed(match &lines[lines.len().saturating_sub(MOST_LISTED)..] {
                [] => "the app has sent no request".to_owned(),
                last => format!("the app has sent no such request, but {}", last.join(", ")),
            })
        }
    })
}

fn has_text(request: &Request, text: &str) -> Result<bool, Refusal> {
    let texts = request.texts(LARGEST_BODY).ok_or_else(|| {
        Refusal::new(format!("the body of {} is over {} MiB", request.line(), LARGEST_BODY >> 20))
    })?;
    // A secret is no less of a leak for being joined to other letters, or encoded.
    let masked = secrets::mask(text);
    let holds = |own: &String| match masked == text {
        true => has_words(own, text),
        false => {
            own.contains(text) || masked.starts_with('$') && secrets::mask(own).contains(&masked)
        }
    };
    Ok(texts.iter().any(holds))
}

/// That no request was like `pattern` cannot be said unless each was read.
fn require_all_seen(state: &State, pattern: &RequestPattern) -> Result<(), Refusal> {
    if let Some(to) = state.unserved.iter().find(|to| pattern::may_lead_to(pattern, to)) {
        return Err(Refusal::new(format!(
            "the app has tried to reach {to}, and what it meant to send was not read; \
             `respond` to it first, or see that step's note"
        )));
    }
    if state.has_refused {
        return Err(Refusal::new(
            "the app has retried so often that not each try was read; `respond` to it first",
        ));
    }
    match state.count() > state.exchanges.len() {
        true => {
            Err(Refusal::new(format!("only the last {} requests are kept", state.exchanges.len())))
        }
        false => Ok(()),
    }
}

fn describe(request: &Request) -> String {
    let body = request.body.read(LARGEST_BODY).filter(|body| !body.is_empty());
    let body = body.map(|body| clip(&secrets::mask(&String::from_utf8_lossy(&body)), 300));
    let with = body.map(|body| format!(" with {}", quote(&body))).unwrap_or_default();
    format!("the app has sent {}{with}", request.line())
}
