use std::sync::mpsc;
use std::time::{Duration, Instant};

use llm_schema::wire::Options;
use llm_schema::{Action, Ending, Outcome, Status};
use tokio::sync::oneshot;

use crate::remote::runtime::log::{StepReply, log};

/// The calls for the performer. `None` says that the driver has gone for good.
pub(in crate::remote) type Calls = mpsc::Receiver<Option<Call>>;

pub(in crate::remote) enum Call {
    Step(Request, Options, oneshot::Sender<StepReply>),
    Screenshot(oneshot::Sender<Result<Vec<u8>, String>>),
    State(oneshot::Sender<Result<String, String>>),
}

pub(in crate::remote) enum Request {
    Look,
    Act(String),
    Reset,
}

/// Operates the running app, on behalf of a service of its own.
///
/// See [`Application::serve`](crate::Application::serve).
#[derive(Debug, Clone)]
pub struct Handle {
    calls: mpsc::Sender<Option<Call>>,
}

impl Handle {
    pub(super) fn new(calls: mpsc::Sender<Option<Call>>) -> Self {
        Self { calls }
    }

    /// Lets the app settle, and reads its screen with the message that each button sends.
    pub async fn look(&self) -> Outcome {
        self.step(Request::Look, with_messages()).await.outcome
    }

    /// Carries out `action` with real input events, and returns once the app has settled.
    pub async fn act(&self, action: &Action) -> Outcome {
        self.step(Request::Act(action.to_string()), with_messages()).await.outcome
    }

    pub(super) async fn step(&self, request: Request, options: Options) -> StepReply {
        let action =
            if let Request::Act(action) = &request { action.clone() } else { String::new() };
        log().secrets.declare(&options.secrets);

        let called =
            self.call(options.hang_after, |reply| Call::Step(request, options, reply)).await;
        called.unwrap_or_else(|ending| log().step_reply(&action, Status::Ended(ending), None))
    }

    /// Makes a call that has no outcome in which to tell that the app has ended.
    pub(super) async fn fetch<T>(
        &self,
        call: fn(oneshot::Sender<Result<T, String>>) -> Call,
    ) -> capnp::Result<T> {
        let fetched = self.call(Options::default().hang_after, call).await;
        fetched.unwrap_or_else(|ending| Err(ending.to_string())).map_err(capnp::Error::failed)
    }

    /// Waits for the reply for as long as the app makes progress.
    async fn call<T>(
        &self,
        hang_after: Duration,
        call: impl FnOnce(oneshot::Sender<T>) -> Call,
    ) -> Result<T, Ending> {
        let (sender, mut reply) = oneshot::channel();
        let mut progress = Instant::now();
        // If nobody is left to take the call, its sender is dropped, which is handled below.
        let _ = self.calls.send(Some(call(sender)));

        loop {
            match tokio::time::timeout(hang_after.saturating_sub(progress.elapsed()), &mut reply)
                .await
            {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(_)) => {
                    return Err(log().ending.clone().unwrap_or(Ending::Exited { code: 0 }));
                }
                Err(_) => match log() {
                    log if log.progress > progress => progress = log.progress,
                    log => return Err(log.hang()),
                },
            }
        }
    }
}

fn with_messages() -> Options {
    let mut options = Options::default();
    options.with_messages = true;
    options
}
