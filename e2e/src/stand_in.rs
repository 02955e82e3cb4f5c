//! A local stand-in for each model provider.
//!
//! It plays a script, one [`Turn`] a request, and records what it was asked. A request that the
//! real service would reject gets a 400 and fails the test when the stand-in is dropped.
//!
//! ```no_run
//! use e2e::stand_in::{Provider, StandIn, Turn};
//!
//! let model = StandIn::start(Provider::Anthropic, [Turn::RateLimit, Turn::say("END")]);
//! std::process::Command::new("llm-driver")
//!     .args(["task", "Look around"])
//!     .args(model.args())
//!     .envs(model.env())
//!     .args(["--", "counter_app"])
//!     .status()?;
//! assert!(model.requests()[1].prompt.contains("Look around"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod check;
mod http;
mod respond;

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;

use llm_driver::model::Usage;
use serde_json::Value;

/// The one key that a stand-in accepts.
pub const KEY: &str = "sk-stand-in-0123456789";
/// The one model that a stand-in serves.
pub const MODEL: &str = "stand-in";
/// What each reply costs, refused, cut-off and empty ones included.
pub const USAGE: Usage = Usage::new(100, 40, 10);

/// The service that a stand-in plays.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    /// OpenAI, with a model that takes either name for the cap on a reply.
    OpenAi,
    /// OpenAI's Responses API.
    Responses,
    /// llama.cpp's server, started without a key.
    LlamaCpp,
    /// Azure OpenAI.
    Azure,
    /// Gemini's OpenAI-compatible endpoint.
    Gemini,
    /// Anthropic's Messages API.
    Anthropic,
    /// Ollama's native API.
    Ollama,
}

impl Provider {
    /// Every provider.
    pub const ALL: [Self; 7] = [
        Self::OpenAi,
        Self::Responses,
        Self::LlamaCpp,
        Self::Azure,
        Self::Gemini,
        Self::Anthropic,
        Self::Ollama,
    ];

    /// The environment variable for the key, where the service wants one.
    pub fn key_variable(self) -> Option<&'static str> {
        match self {
            Self::OpenAi | Self::Responses => Some("OPENAI_API_KEY"),
            Self::Azure => Some("AZURE_OPENAI_API_KEY"),
            Self::Gemini => Some("GEMINI_API_KEY"),
            Self::Anthropic => Some("ANTHROPIC_API_KEY"),
            Self::LlamaCpp | Self::Ollama => None,
        }
    }

    /// The name in `--model`, the path in `--base-url`, and the rest of a request's path.
    fn route(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::OpenAi | Self::LlamaCpp => ("openai", "/v1", "/chat/completions"),
            Self::Responses => ("openai-responses", "/v1", "/responses"),
            Self::Azure => ("azure", "", "/openai/v1/chat/completions"),
            Self::Gemini => ("gemini", "/v1beta/openai", "/chat/completions"),
            Self::Anthropic => ("anthropic", "", "/v1/messages"),
            Self::Ollama => ("ollama", "", "/api/chat"),
        }
    }
}

/// What a stand-in does with one request.
#[derive(Debug, Clone)]
pub enum Turn {
    /// Replies with this text.
    Say(String),
    /// Declines to reply. Ollama has no such signal, so it replies with nothing.
    Refuse,
    /// Replies with this text, marked as stopped by the token cap.
    CutOff(String),
    /// Answers 200 with a body that is not JSON.
    Malformed,
    /// Answers 200 with a body of many megabytes.
    Flood,
    /// Answers 429, asking for a very short wait.
    RateLimit,
    /// Answers 429, asking for a wait of this many seconds.
    RetryAfter(u32),
    /// Answers that the account has no credit.
    NoCredit,
    /// Rejects the key, and repeats it in the message.
    BadKey,
    /// Answers with this status and message, asking for a very short wait.
    Error(u16, &'static str),
    /// Answers 307, pointing back at itself.
    Redirect,
    /// Closes the connection without a word.
    HangUp,
    /// Says nothing until the client gives up.
    Stall,
}

impl Turn {
    /// Replies with `text`, which may be a `serde_json::json!` value.
    pub fn say(text: impl ToString) -> Self {
        Self::Say(text.to_string())
    }
}

/// A well-formed request, in no provider's terms.
#[derive(Debug, Clone)]
pub struct Received {
    /// The system prompt.
    pub system: String,
    /// The user's message.
    pub prompt: String,
    /// The PNG beside it, in base64.
    pub image: Option<String>,
    /// The schema for the reply.
    pub schema: Option<Value>,
    /// The cap on the reply's tokens.
    pub max_tokens: u64,
    /// The body as it was sent.
    pub body: Value,
}

/// A server on 127.0.0.1 that lives as long as this value.
pub struct StandIn {
    provider: Provider,
    address: SocketAddr,
    state: Shared,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

type Answer = dyn FnMut(&Received) -> Turn + Send;

#[derive(Default)]
struct State {
    script: VecDeque<Turn>,
    /// What answers once the script has run out.
    answer: Option<Box<Answer>>,
    requests: Vec<Received>,
    violations: Vec<String>,
    stopped: bool,
}

impl StandIn {
    /// Plays `script` as `provider`. Once it has run out, every request gets a 400.
    pub fn start(provider: Provider, script: impl IntoIterator<Item = Turn>) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a port is free");
        let stand_in = Self {
            provider,
            address: listener.local_addr().expect("the listener is bound"),
            state: Shared::default(),
        };
        stand_in.state.lock().script.extend(script);

        let state = stand_in.state.clone();
        thread::spawn(move || {
            let streams = listener.incoming().flatten();
            for stream in streams.take_while(|_| !state.lock().stopped) {
                let state = state.clone();
                thread::spawn(move || serve(provider, &stream, &state));
            }
        });
        stand_in
    }

    /// Gives these replies in turn and needs no key, for tests that are not about providers.
    pub fn saying(replies: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::start(Provider::LlamaCpp, replies.into_iter().map(Turn::say))
    }

    /// Has `answer` choose each turn, and needs no key.
    pub fn answering(answer: impl FnMut(&Received) -> Turn + Send + 'static) -> Self {
        let stand_in = Self::start(Provider::LlamaCpp, []);
        stand_in.state.lock().answer = Some(Box::new(answer));
        stand_in
    }

    /// The value for `--model`.
    pub fn model(&self) -> String {
        let (name, ..) = self.provider.route();
        format!("{name}:{MODEL}")
    }

    /// The value for `--base-url`.
    pub fn base_url(&self) -> String {
        let (_, base, _) = self.provider.route();
        format!("http://{}{base}", self.address)
    }

    /// The flags that point a driver here.
    pub fn args(&self) -> [String; 4] {
        ["--model", &self.model(), "--base-url", &self.base_url()].map(str::to_owned)
    }

    /// The variable that gives a driver the key, if one is needed.
    pub fn env(&self) -> Option<(&'static str, &'static str)> {
        Some((self.provider.key_variable()?, KEY))
    }

    /// The well-formed requests so far, oldest first.
    pub fn requests(&self) -> Vec<Received> {
        self.state.lock().requests.clone()
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.state.lock().stopped = true;
        // Wakes the listener, so that it sees the flag.
        let _ = TcpStream::connect(self.address);

        let violations = &self.state.lock().violations;
        if !violations.is_empty() && !thread::panicking() {
            panic!("{:?} would have rejected: {violations:#?}", self.provider);
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn serve(provider: Provider, mut stream: &TcpStream, state: &Shared) -> io::Result<()> {
    let request = http::Request::read(stream)?;
    let turn = {
        let mut state = state.lock();
        match check::request(provider, &request) {
            Ok(received) => {
                let turn =
                    state.script.pop_front().or_else(|| Some(state.answer.as_mut()?(&received)));
                state.requests.push(received);
                turn.unwrap_or(Turn::Error(400, "the stand-in's script has run out"))
            }
            Err(violation) => {
                state.violations.push(violation);
                Turn::Error(400, "the stand-in found the request invalid")
            }
        }
    };
    match respond::to(provider, &turn, &request) {
        Some(response) => response.write(stream),
        None if matches!(turn, Turn::Stall) => io::copy(&mut stream, &mut io::sink()).map(drop),
        None => Ok(()),
    }
}
