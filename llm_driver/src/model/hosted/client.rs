//! A model behind HTTP: the part that is the same for every provider.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};
use std::{error, iter, thread};

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::{blocking, redirect};

use super::dialect::{Dialect, Payload, Response, StopReason};
use super::endpoint::Endpoint;
use super::rejection::Rejection;
use super::retry::{Backoff, Retry};
use crate::error::Context;
use crate::model::{Error, Model, Options, Reply, Request, Usage};

const MAX_BODY_MIB: usize = 4;
const MAX_BODY: usize = MAX_BODY_MIB << 20;
/// The cap once a reply has spent the default one, as reasoning can. Small models reject it.
const RAISED_MAX_TOKENS: u32 = 32_000;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// A longer silence would look like a hang, so it is explained.
const QUIET_WAIT: Duration = Duration::from_secs(5);

pub(super) struct Client {
    name: String,
    model: String,
    endpoint: Endpoint,
    dialect: Box<dyn Dialect>,
    options: Options,
    max_tokens: AtomicU32,
    http: blocking::Client,
}

/// An attempt that brought no successful response.
enum Failure {
    Transport(io::Error),
    Rejection(Box<Rejection>),
}

impl Client {
    pub(super) fn new(
        endpoint: Endpoint,
        model: &str,
        options: &Options,
    ) -> crate::error::Result<Self> {
        Ok(Self {
            name: format!("{}:{model}", endpoint.provider.name),
            model: model.to_owned(),
            dialect: (endpoint.provider.dialect)(endpoint.is_at_vendor()),
            options: options.clone(),
            max_tokens: options.max_reply_tokens.into(),
            http: http_client(&endpoint)?,
            endpoint,
        })
    }

    /// Makes one attempt, and returns the body up to one byte past [`MAX_BODY`].
    fn post(&self, body: &serde_json::Value, timeout: Duration) -> Result<Vec<u8>, Failure> {
        let response = (self.http.post(self.endpoint.url.clone()))
            .json(body)
            .timeout(timeout)
            .send()
            .map_err(|error| Failure::Transport(io::Error::other(error.without_url())))?;
        let (status, headers) = (response.status(), response.headers().clone());

        let mut body = Vec::new();
        let read = response.take(MAX_BODY as u64 + 1).read_to_end(&mut body);
        if !status.is_success() {
            return Err(Failure::Rejection(Rejection::new(status, headers, &body).into()));
        }
        read.map(|_| body).map_err(Failure::Transport)
    }

    /// Turns a successful response into a reply, if it holds a whole one.
    fn reply_from(&self, body: &[u8]) -> Result<Reply, Error> {
        let malformed = |reason: &str, usage| Error::Malformed {
            url: self.endpoint.to_string(),
            reason: self.endpoint.quote(reason),
            usage,
        };
        if body.len() > MAX_BODY {
            let reason = format!("it is over {MAX_BODY_MIB} MiB");
            return Err(malformed(&reason, Usage::default()));
        }
        let Response { text, stop, usage } = self.dialect.decode(body).map_err(|error| {
            let reason = format!("{error}, in: {}", String::from_utf8_lossy(body));
            malformed(&reason, Usage::default())
        })?;
        match stop {
            StopReason::Finished if text.trim().is_empty() => Err(Error::Empty { usage }),
            StopReason::Finished => Ok(Reply { text, usage }),
            StopReason::CutOff => {
                if self.options.max_reply_tokens == Options::default().max_reply_tokens {
                    self.max_tokens.store(RAISED_MAX_TOKENS, Relaxed);
                }
                Err(Error::CutOff { usage })
            }
            StopReason::Failed(reason) => Err(malformed(&reason, usage)),
            StopReason::Refused(reason) => {
                Err(Error::Refused { reason: self.endpoint.quote(&reason), usage })
            }
        }
    }

    fn transport_error(&self, error: &io::Error) -> Error {
        let url = self.endpoint.to_string();
        let inner = error.get_ref().and_then(|inner| inner.downcast_ref());
        if inner.is_some_and(|it: &reqwest::Error| it.is_timeout() && !it.is_connect()) {
            let timeout = self.options.model_timeout;
            Error::TimedOut { url, timeout }
        } else {
            let reason = self.endpoint.quote(&root_cause(error));
            Error::Unreachable { url, reason }
        }
    }
}

impl Model for Client {
    fn name(&self) -> &str {
        &self.name
    }

    fn ask(&self, request: &Request) -> Result<Reply, Error> {
        let png = (request.image.as_ref()).map(|png| BASE64_STANDARD.encode(png));
        let payload = Payload {
            model: &self.model,
            system: &request.system,
            prompt: &request.prompt,
            png_base64: png.as_deref(),
            schema: (request.schema.as_ref()).filter(|_| !self.options.no_reply_schema),
            max_tokens: self.max_tokens.load(Relaxed),
            options: &self.options,
        };
        let mut backoff = Backoff::new(self.options.model_retries);
        loop {
            let timeout = time_left(request)?.min(self.options.model_timeout);
            let sent = self.dialect.encode(&payload);
            let (error, retry) = match self.post(&sent, timeout) {
                Ok(body) => return self.reply_from(&body),
                Err(Failure::Rejection(rejection)) => {
                    // Another request may have taught the dialect while this one was under way.
                    self.dialect.adapt(&rejection.body);
                    if self.dialect.encode(&payload) != sent {
                        continue;
                    }
                    (rejection.to_error(&self.endpoint), rejection.retry())
                }
                Err(Failure::Transport(error)) => (self.transport_error(&error), Retry::Soon),
            };
            let Some(wait) = backoff.next(retry, time_left(request)?) else {
                return Err(error);
            };
            if wait > QUIET_WAIT {
                let (name, seconds) = (&self.name, wait.as_secs());
                let _ = writeln!(io::stderr(), "{name} is not ready; retrying in {seconds} s");
            }
            thread::sleep(wait);
        }
    }
}

fn time_left(request: &Request) -> Result<Duration, Error> {
    match request.deadline {
        Some(deadline) => (deadline.checked_duration_since(Instant::now())).ok_or(Error::OutOfTime),
        None => Ok(Duration::MAX),
    }
}

fn http_client(endpoint: &Endpoint) -> crate::error::Result<blocking::Client> {
    // This fails only where a provider is installed already, and that one will do.
    #[allow(deprecated, reason = "ring builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();

    let mut builder = blocking::Client::builder()
        .user_agent(concat!("llm-driver/", env!("CARGO_PKG_VERSION")))
        .default_headers(endpoint.headers()?)
        .connect_timeout(CONNECT_TIMEOUT)
        // A redirect would carry a key in a vendor's own header to wherever it points.
        .redirect(redirect::Policy::none());
    if endpoint.is_loopback() {
        builder = builder.no_proxy();
    }
    if endpoint.url.scheme() == "http" {
        // Loading the system's certificates fails where there are none, and none is needed.
        builder = builder.tls_certs_only([]);
    }
    builder
        .build()
        .map_err(|error| root_cause(&error))
        .cannot("set up HTTPS, which needs CA certificates")
}

/// The innermost error, as the outer ones say only that a request failed.
fn root_cause(error: &dyn error::Error) -> String {
    let chain = iter::successors(Some(error), |&error| error.source());
    chain.last().unwrap_or(error).to_string()
}
