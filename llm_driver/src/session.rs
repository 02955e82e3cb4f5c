//! One running app, and the calls that read and operate it.

mod cleanup;
mod connection;
mod group;
mod home;
mod launch;
mod output;
mod process;
mod secrets;

pub use cleanup::exit;

use std::fmt;
use std::time::Duration;

use capnp::capability::Promise;
use llm_schema::wire::{self, Token, app_capnp};
use tokio::runtime::{self, Runtime};
use tokio::task::LocalSet;

use self::connection::{Connection, Fault};
use self::process::Process;
use crate::app::Origin;
use crate::{App, Ending, Error, Format, Outcome, Screen, Status};

/// How long a process may take to end once its connection has closed.
const DYING: Duration = Duration::from_secs(5);

/// A running app. Every call blocks until the app has settled.
///
/// Dropping it ends a launched app with its children, and removes its home. An app that was
/// attached to runs on.
pub struct Session {
    app: App,
    link: Link,
    executor: Executor,
}

/// What lasts for one launch or attachment.
struct Link {
    connection: Connection,
    process: Option<Process>,
    /// The last screen, for when the app can no longer give one.
    screen: Option<Screen>,
    /// Why the connection is of no more use.
    lost: Option<Ending>,
}

struct Executor {
    tasks: LocalSet,
    runtime: Runtime,
}

impl Session {
    pub(crate) fn start(mut app: App) -> Result<Self, Error> {
        app.options.secrets = secrets::from_environment(&app.secrets)?;
        app.options.allows_update = true;
        let executor = Executor::new()?;
        let link = executor.run(Link::open(&app))?;

        Ok(Self { app, link, executor })
    }

    /// Has later screens hold all that `format` shows. Finding out the message of each button,
    /// which the outline leaves out, makes a step a little slower.
    pub fn set_format(&mut self, format: Format) {
        self.app.options.with_messages = format.shows_messages();
    }

    /// Lets the app settle, and reads its screen.
    pub fn look(&mut self) -> Result<Outcome, Error> {
        // Starting may take long, however quickly the app is expected to answer afterwards.
        let mut options = self.app.options.clone();
        if self.link.screen.is_none() && self.app.unhurried_patience.is_some() {
            options.hang_after *= App::HURRY;
        }

        let mut request = self.service().screen_request();
        options.write(request.get().init_options());

        let reply = self.executor.run(self.link.call(request.send().promise, options.hang_after));
        self.outcome("", reply, |reply| reply.get()?.get_outcome())
    }

    /// Carries out one action string. A refusal, a crash and a hang are outcomes, not errors.
    pub fn act(&mut self, action: &str) -> Result<Outcome, Error> {
        self.look_once()?;
        let mut request = self.service().act_request();
        request.get().set_action(action);
        self.app.options.write(request.get().init_options());

        let reply = self.call(request.send().promise);
        self.outcome(action, reply, |reply| reply.get()?.get_outcome())
    }

    /// The current window, as a PNG file.
    pub fn screenshot(&mut self) -> Result<Vec<u8>, Error> {
        self.look_once()?;
        let reply = self.call(self.service().screenshot_request().send().promise)?;
        reply.get().and_then(|reply| reply.get_png()).map(Vec::from).map_err(Error::bad_reply)
    }

    /// The last messages that `update` received, oldest first.
    pub fn messages(&mut self) -> Result<Vec<String>, Error> {
        self.look_once()?;
        let reply = self.call(self.service().messages_request().send().promise)?;
        reply.get().and_then(|reply| wire::strings(reply.get_messages())).map_err(Error::bad_reply)
    }

    /// The app's state, if the app has opted in to showing it.
    pub fn state(&mut self) -> Result<serde_json::Value, Error> {
        self.look_once()?;
        let reply = self.call(self.service().state_request().send().promise)?;
        let json = reply.get().and_then(|reply| reply.get_json()).map_err(Error::bad_reply)?;
        serde_json::from_slice(json.as_bytes()).map_err(Error::bad_reply)
    }

    /// Starts over in a new process with a fresh home, and reads the first screen.
    ///
    /// An app that was attached to boots again within its process, and keeps the files it wrote.
    pub fn restart(&mut self) -> Result<Outcome, Error> {
        if let Some(process) = &mut self.link.process {
            // First, because the old process may hold a lock or a port that the new one needs.
            process.end();
            self.link = self.executor.run(Link::open(&self.app))?;
            return self.look();
        }
        if self.link.lost.is_some() {
            self.link = self.executor.run(Link::open(&self.app))?;
        }

        let mut request = self.service().reset_request();
        self.app.options.write(request.get().init_options());

        let reply = self.call(request.send().promise);
        self.outcome("", reply, |reply| reply.get()?.get_outcome())
    }

    /// The end of what this launch wrote to stdout and stderr, as plain text without secrets. It
    /// is empty for an app that was attached to.
    pub fn output(&self) -> String {
        self.link.process.as_ref().map(Process::output).unwrap_or_default()
    }

    /// The names of the declared secrets, without their `$`.
    pub fn secret_names(&self) -> &[String] {
        &self.app.secrets
    }

    /// Replaces the value of each declared secret in `text` with its `$NAME`.
    pub fn redact(&self, text: &str) -> String {
        secrets::redact(text, &self.app.options.secrets)
    }

    /// Runs `work` with all the patience that the user has asked for, even in a hurried app.
    pub(crate) fn patiently<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = self.app.options.patience;
        self.app.options.patience = self.app.unhurried_patience.unwrap_or(usual);
        let worked = work(self);
        self.app.options.patience = usual;
        worked
    }

    fn service(&self) -> &app_capnp::app::Client {
        self.link.connection.service()
    }

    /// The first look declares the secrets, and gives the first action a screen to differ from.
    fn look_once(&mut self) -> Result<(), Error> {
        match self.link.screen {
            Some(_) => Ok(()),
            None => self.look().map(drop),
        }
    }

    fn call<R>(&mut self, reply: Promise<R, capnp::Error>) -> Result<R, Error> {
        self.executor.run(self.link.call(reply, self.app.options.hang_after))
    }

    /// Reads a reply, or stands in for the one that an app which has ended could not give.
    fn outcome<R>(
        &mut self,
        action: &str,
        reply: Result<R, Error>,
        field: impl FnOnce(&R) -> capnp::Result<app_capnp::outcome::Reader<'_>>,
    ) -> Result<Outcome, Error> {
        match reply {
            Ok(reply) => {
                let known = self.link.screen.clone().unwrap_or_default();
                let outcome = field(&reply)
                    .and_then(|outcome| Outcome::read_after(&known, outcome))
                    .map_err(Error::bad_reply)?;
                if let (Some(process), None) = (&self.link.process, &self.link.screen) {
                    process.check_boot(&outcome.status)?;
                }
                self.link.screen = Some(outcome.screen.clone());
                Ok(outcome)
            }
            Err(Error::Ended { ending }) => {
                let screen = self.link.screen.clone().unwrap_or_default();
                Ok(Outcome::new(self.redact(action.trim()), Status::Ended(ending), screen))
            }
            Err(error) => Err(error),
        }
    }
}

impl App {
    /// Replaces the value of each declared secret in `text` with its `$NAME`.
    pub(crate) fn redact(&self, text: &str) -> String {
        secrets::redact(text, &secrets::from_environment(&self.secrets).unwrap_or_default())
    }
}

impl Link {
    async fn open(app: &App) -> Result<Self, Error> {
        let (connection, process) = match &app.origin {
            Origin::Program(program) => {
                let (connection, process) = launch::launch(program, app).await?;
                (connection, Some(process))
            }
            Origin::Address(address) => {
                let address = connection::loopback(address)?;
                let token = || {
                    Token::from_environment()
                        .map_or_else(|| Token::load(address.port()), Ok)
                        .map_err(|source| Error::NoToken { address, source })
                };
                (Connection::open(address, token).await?, None)
            }
        };

        Ok(Self { connection, process, screen: None, lost: None })
    }

    async fn call<R>(
        &mut self,
        reply: Promise<R, capnp::Error>,
        hang_after: Duration,
    ) -> Result<R, Error> {
        if let Some(ending) = self.lost.clone() {
            return Err(Error::Ended { ending });
        }

        let ending = match self.connection.answer(reply, hang_after).await {
            Ok(reply) => return Ok(reply),
            Err(Fault::Declined(reason)) => return Err(Error::Declined { reason }),
            Err(Fault::Silent) => Ending::Hung { during: "and answers no call".into() },
            Err(Fault::Closed) => self.cause_of_closing().await?,
        };

        self.lost = Some(ending.clone());
        Err(Error::Ended { ending })
    }

    async fn cause_of_closing(&self) -> Result<Ending, Error> {
        if let Some(process) = &self.process
            && let Ok(status) = tokio::time::timeout(DYING, process.exit()).await
        {
            return match self.screen {
                Some(_) => Ok(process::ending(status)),
                None => Err(process.failure_to_start(status)),
            };
        }
        Ok(Ending::Crashed { message: "it closed its connection".into(), source: None })
    }
}

impl Executor {
    fn new() -> Result<Self, Error> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build();
        Ok(Self { tasks: LocalSet::new(), runtime: runtime.map_err(Error::io("start a runtime"))? })
    }

    fn run<F: Future>(&self, future: F) -> F::Output {
        self.tasks.block_on(&self.runtime, future)
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("origin", &self.app.origin).finish_non_exhaustive()
    }
}
