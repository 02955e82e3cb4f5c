use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use llm_schema::wire::Options;
use llm_schema::{Action, Check, Ending, Note, Outcome, Screen, Status, World};
use tokio::sync::oneshot;

use crate::remote::runtime::clipboard::Clipboard;
use crate::remote::runtime::log::{StepReply, log};
use crate::remote::runtime::{clock, dialog};

/// After this long with no progress, the app is taken to be waiting for something.
const STUCK: Duration = Duration::from_millis(50);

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
#[derive(Clone)]
pub struct Handle {
    calls: mpsc::Sender<Option<Call>>,
    /// The step that a dialog has interrupted. The app may be waiting for the answer within `update`,
    /// so the server's thread handles all calls until then.
    paused: Arc<Mutex<Option<oneshot::Receiver<StepReply>>>>,
}

impl Handle {
    pub(super) fn new(calls: mpsc::Sender<Option<Call>>) -> Self {
        Self { calls, paused: Arc::default() }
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
        log().secrets.declare(&options.secrets);
        let hang_after = options.hang_after;
        let text =
            if let Request::Act(text) = &request { text.trim().to_owned() } else { String::new() };

        let paused = self.paused().take();
        let is_resumed = paused.is_some() && !matches!(request, Request::Reset);
        let mut reply = match paused {
            Some(reply) if is_resumed => match act_on_dialog(&text) {
                Some(status) => return self.pause(reply, status),
                None => reply,
            },
            _ => {
                let _ = paused.map(|_| dialog::answer(None, &Screen::default()));
                log().action = text;
                self.send(|reply| Call::Step(request, options, reply))
            }
        };

        match wait(&mut reply, hang_after).await {
            Ok(Some(mut reply))
                if is_resumed && !matches!(reply.outcome.status, Status::Ended(_)) =>
            {
                reply.outcome.status = Status::Done;
                reply
            }
            Ok(Some(reply)) => reply,
            Ok(None) => {
                let check =
                    log().action.parse::<Action>().ok().filter(|action| action.check().is_some());
                self.pause(
                    reply,
                    check.and_then(|check| act_on_dialog(&check.to_string())).unwrap_or_default(),
                )
            }
            Err(ending) => log().step_reply(Status::Ended(ending), None),
        }
    }

    /// Makes a call that has no outcome in which to tell that the app has ended.
    pub(super) async fn fetch<T>(
        &self,
        call: fn(oneshot::Sender<Result<T, String>>) -> Call,
    ) -> capnp::Result<T> {
        let fetched = match wait(&mut self.send(call), Options::default().hang_after).await {
            Ok(fetched) => fetched.unwrap_or(Err("a dialog is open; answer it first".to_owned())),
            Err(ending) => Err(ending.to_string()),
        };
        fetched.map_err(capnp::Error::failed)
    }

    fn paused(&self) -> MutexGuard<'_, Option<oneshot::Receiver<StepReply>>> {
        self.paused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn pause(&self, reply: oneshot::Receiver<StepReply>, status: Status) -> StepReply {
        *self.paused() = Some(reply);
        let (screen, note) = screen_with_dialog();
        let mut reply = log().step_reply(status, Some(&screen));
        reply.outcome.busy.extend(note);
        reply
    }

    fn send<T>(&self, call: impl FnOnce(oneshot::Sender<T>) -> Call) -> oneshot::Receiver<T> {
        let (sender, reply) = oneshot::channel();
        // If nobody is left to take the call, its sender is dropped, which `wait` notices.
        let _ = self.calls.send(Some(call(sender)));
        reply
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").finish_non_exhaustive()
    }
}

/// Waits for the reply for as long as the app makes progress. There is none while a dialog is open.
async fn wait<T>(
    reply: &mut oneshot::Receiver<T>,
    hang_after: Duration,
) -> Result<Option<T>, Ending> {
    let (mut progress, mut since) = (log().progress, Instant::now());

    loop {
        if let Ok(reply) = tokio::time::timeout(clock::ASSIST_INTERVAL, &mut *reply).await {
            return reply
                .map(Some)
                .map_err(|_| log().ending.clone().unwrap_or(Ending::Exited { code: 0 }));
        }
        let is_asking = dialog::is_open();
        let log = log();
        if std::mem::replace(&mut progress, log.progress) != log.progress {
            since = Instant::now();
        }

        if is_asking && (log.paused_on.is_some() || log.is_updating || since.elapsed() > STUCK) {
            return Ok(None);
        } else if since.elapsed() >= hang_after {
            return Err(log.hang());
        } else if since.elapsed() > STUCK {
            clock::assist();
        }
    }
}

fn screen_with_dialog() -> (Screen, Option<Note>) {
    let log = log();
    dialog::show(log.paused_on.as_ref().unwrap_or(&log.screen))
}

/// Carries out an action or a look while a dialog is open. It has no status if it has answered that.
fn act_on_dialog(text: &str) -> Option<Status> {
    let (action, (screen, _)) = (text.parse::<Action>(), screen_with_dialog());
    log().action = action.as_ref().map_or(text.to_owned(), Action::to_string);

    match action {
        Err(_) if text.is_empty() => Some(Status::Done),
        Err(refusal) => Some(Status::Invalid(refusal)),
        Ok(Action::Expect(Check::World(World::ClipboardText(text), is_present))) => {
            Some(Clipboard::check(&text, is_present))
        }
        Ok(Action::Expect(check)) => Some(check.evaluate(&screen).into()),
        Ok(action) => dialog::answer(Some(&action), &screen).err().map(Status::Refused),
    }
}

fn with_messages() -> Options {
    let mut options = Options::default();
    options.with_messages = true;
    options
}
