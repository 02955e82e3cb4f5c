//! Answers one request: by the last rule that matches, or else from the recording, or else by a server.

use std::future::pending;
use std::io;
use std::sync::Arc;

use futures::StreamExt;
use hyper::body::Incoming;
use hyper::header::{CONTENT_LENGTH, HOST};
use hyper::http::uri::{Authority, PathAndQuery};

use super::activity::Work;
use super::address::Destination;
use super::content::{self, Body, Content, SMALL, Spool};
use super::exchange::{Exchange, Fate, Request, Response, TRANSPORT};
use super::proxy::{Proxy, Upstream};
use super::rule::Verdict;
use super::upstream;

/// Where a request goes, as far as its connection tells.
#[derive(Clone)]
pub(super) struct Route {
    pub to: Destination,
    pub is_secure: bool,
}

/// An error drops the connection.
pub(super) async fn answer(
    proxy: &Arc<Proxy>,
    work: &Work,
    route: Route,
    incoming: hyper::Request<Incoming>,
) -> io::Result<hyper::Response<Body>> {
    let path = incoming.uri().path_and_query().map_or("/", PathAndQuery::as_str).to_owned();
    let request = Arc::new(read(proxy, &route, &path, incoming).await?);

    let upstream = proxy.upstream(&route.to);
    let (verdict, number) = decide(proxy, &request, upstream.is_some());
    match (verdict, upstream) {
        (Some(Verdict::Reply(response)), _) => Ok(send(&response, 0)),
        (Some(Verdict::Cut(response)), _) => Ok(send(&response, 1)),
        (Some(Verdict::Timeout), _) => {
            work.fall_silent();
            pending().await
        }
        (Some(Verdict::Drop), _) | (None, None) => Err(io::ErrorKind::ConnectionReset.into()),
        (None, Some(upstream)) => {
            let forwarded = forward(proxy, &upstream, &route, &request, &path, number).await;
            amend(proxy, number, |exchange| {
                exchange.fate = match &forwarded {
                    Ok(response) => Fate::Answered(response.status()),
                    Err(error) => Fate::Failed(format!("the server gave no reply ({error})")),
                };
            });
            forwarded
        }
    }
}

async fn read(
    proxy: &Proxy,
    route: &Route,
    path: &str,
    incoming: hyper::Request<Incoming>,
) -> io::Result<Request> {
    let (head, body) = incoming.into_parts();
    let named = head.headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let to = route.to.known_as(named.as_ref().map(Authority::host));

    let body = Spool::new(&proxy.folder, u64::MAX).fill(body).await?;
    let url = to.url(route.is_secure, path);
    Ok(Request { method: head.method, url, to, headers: head.headers, body })
}

/// What a rule or the recording says, if anything, and the number under which that has been noted.
fn decide(proxy: &Proxy, request: &Arc<Request>, has_server: bool) -> (Option<Verdict>, usize) {
    let mut state = proxy.state();
    let recorded = proxy
        .options
        .recording
        .as_ref()
        .and_then(|recording| recording.reply(&state.history.add(request)).map(Verdict::Reply));
    let rule = state.rules.iter().rfind(|rule| request.matches(&rule.pattern));
    let verdict = rule.map(|rule| rule.verdict.clone()).or(recorded);

    let failed = |reason: &str| Fate::Failed(reason.to_owned());
    let (fate, response) = match &verdict {
        Some(Verdict::Reply(response)) => (Fate::Answered(response.status), Some(response.clone())),
        Some(Verdict::Cut(_)) => (failed("its reply breaks off"), None),
        Some(Verdict::Timeout) => {
            (failed("no reply will come, so `wait` for the app's timeout"), None)
        }
        Some(Verdict::Drop) => (failed("its connection is dropped"), None),
        None if has_server => (Fate::Pending, None),
        None => (Fate::Unanswered, None),
    };
    let exchange =
        Exchange { response, is_scripted: rule.is_some(), ..Exchange::new(request.clone(), fate) };
    (verdict, state.add(exchange))
}

/// Its head promises `missing` more bytes than ever come.
fn send(response: &Response, missing: u64) -> hyper::Response<Body> {
    let chunks = response.body.chunks();
    let mut outgoing = hyper::Response::new(content::body(match missing {
        0 => chunks.left_stream(),
        // The pause has what has come so far sent.
        _ => chunks.chain(futures::stream::once(break_off())).right_stream(),
    }));
    *outgoing.status_mut() = response.status;
    outgoing.headers_mut().clone_from(&response.headers);
    outgoing.headers_mut().insert(CONTENT_LENGTH, (response.body.len() + missing).into());
    outgoing
}

async fn break_off<T>() -> io::Result<T> {
    tokio::task::yield_now().await;
    Err(io::ErrorKind::UnexpectedEof.into())
}

async fn forward(
    proxy: &Arc<Proxy>,
    upstream: &Upstream,
    route: &Route,
    request: &Request,
    path: &str,
    number: usize,
) -> io::Result<hyper::Response<Body>> {
    let connection = upstream::connect(upstream, &route.to, route.is_secure).await?;
    let (mut head, body) = upstream::send(connection, request, path).await?.into_parts();
    head.version = hyper::Version::default();
    if !head.status.is_informational() {
        let hops = TRANSPORT.iter().filter(|name| **name != CONTENT_LENGTH);
        hops.for_each(|name| drop(head.headers.remove(name)));
    }

    let (status, headers, owner) = (head.status, head.headers.clone(), Arc::clone(proxy));
    let keep = move |body: Content| {
        amend(&owner, number, |exchange| {
            exchange.response = Some(Arc::new(Response { status, headers, body }));
            exchange.duration = exchange.started.elapsed().unwrap_or_default();
        });
    };
    let room = if proxy.options.recorder.is_some() { u64::MAX } else { SMALL };
    Ok(hyper::Response::from_parts(head, Spool::new(&proxy.folder, room).tee(body, keep)))
}

fn amend(proxy: &Proxy, number: usize, change: impl FnOnce(&mut Exchange)) {
    proxy.state().exchanges.get_mut(&number).map(change);
}
