//! An app that is kept open, with what has been done to it. The shell commands, the prompt and the
//! MCP server are all fronts on this.

mod clerk;
mod keeper;
mod register;
mod save;
mod seat;

pub(crate) use clerk::Clerk;
pub(crate) use keeper::keep;
pub(crate) use register::Register;
pub(crate) use seat::Seat;

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use llm_schema::{Action, Change, Format, Outcome, Status};
use serde::{Deserialize, Serialize};

use crate::{App, Error, Session};

/// More changes than this are harder to read than the screen that they lead to.
const MOST_CHANGES: usize = 16;

/// Builds the app, each time it is called.
pub(crate) type Source = Box<dyn Fn() -> Result<App, Error> + Send>;

pub(crate) struct Desk {
    source: Source,
    /// The app is started by the first request, so that its errors have somebody to go to.
    open: Option<(App, Session)>,
    /// The steps that went through since it was started.
    steps: Vec<Action>,
    /// The last step, if it showed a bug. It is then what a regression test should end with.
    failure: Option<Action>,
    has_ended: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Look {
        with_messages: bool,
    },
    Act {
        action: String,
        with_messages: bool,
    },
    Screenshot,
    State,
    Output,
    Redact(String),
    /// Builds and starts the app anew, and with `replay` takes the steps so far again.
    Restart {
        replay: bool,
    },
    Save {
        path: PathBuf,
        title: Option<String>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Reply {
    Outcome(Box<Outcome>),
    Text(String),
}

/// Why a request was not met, in words for the user.
#[derive(Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub(crate) struct Refused(pub String);

impl Desk {
    pub fn new(source: Source) -> Self {
        Self { source, open: None, steps: Vec::new(), failure: None, has_ended: false }
    }

    pub fn answer(&mut self, request: Request) -> Result<Reply, Refused> {
        let format = |with_messages| if with_messages { Format::Classic } else { Format::Outline };

        Ok(match request {
            Request::Look { with_messages } => {
                self.session()?.set_format(format(with_messages));
                self.session()?.look()?.into()
            }
            Request::Act { action, with_messages } => {
                self.session()?.set_format(format(with_messages));
                self.act(&action)?.into()
            }
            Request::Screenshot => {
                Reply::Text(BASE64_STANDARD.encode(self.session()?.screenshot()?))
            }
            Request::State => Reply::Text(self.session()?.state()?.to_string()),
            Request::Output => Reply::Text(self.session()?.output()),
            Request::Redact(text) => Reply::Text(self.session()?.redact(&text)),
            Request::Restart { replay } => self.restart(replay)?.into(),
            Request::Save { path, title } => Reply::Text(self.save(&path, title.as_deref())?),
        })
    }

    fn session(&mut self) -> Result<&mut Session, Error> {
        let (_, session) = match &mut self.open {
            Some(open) => open,
            none => {
                let app = (self.source)()?;
                let session = app.start()?;
                none.insert((app, session))
            }
        };
        Ok(session)
    }

    fn act(&mut self, action: &str) -> Result<Outcome, Error> {
        let outcome = self.session()?.act(action)?;
        let had_ended =
            std::mem::replace(&mut self.has_ended, matches!(outcome.status, Status::Ended(_)));

        match (&outcome.status, outcome.action.parse()) {
            (Status::Done | Status::Held, Ok(action)) => {
                self.steps.push(action);
                self.failure = None;
            }
            (Status::Failed(_) | Status::Ended(_), Ok(action)) if !had_ended => {
                self.failure = Some(action)
            }
            _ => {}
        }
        Ok(outcome)
    }

    /// A build that fails leaves the old app running.
    fn restart(&mut self, replay: bool) -> Result<Outcome, Error> {
        let app = (self.source)()?;
        (self.open, self.has_ended) = (None, false);
        let mut session = app.start()?;
        // One that was attached to is still as it was left.
        let mut outcome = if app.is_attached() { session.restart()? } else { session.look()? };
        self.open = Some((app, session));

        let steps: Vec<_> = self.steps.drain(..).chain(self.failure.take()).collect();
        for step in steps.iter().filter(|_| replay) {
            if outcome.status.is_ok() {
                outcome = self.act(&step.to_string())?;
            }
        }
        Ok(outcome)
    }
}

/// An outcome with what it changed, or with the new screen where nearly all of it has.
pub(crate) fn news(outcome: &Outcome) -> String {
    let mut told = outcome.clone();
    told.notes.extend(outcome.source.iter().map(|source| format!("it is built at {source}")));

    let is_many =
        outcome.changes.len() > MOST_CHANGES || matches!(outcome.changes[..], [Change::Reordered]);
    if !is_many {
        return format!("{}: {told}", outcome.action);
    }

    told.changes.clear();
    let told = told.to_string();
    let details = told.find('\n').map_or("", |start| &told[start..]);
    let screen = outcome.screen.text(Format::Outline);
    format!("{}: {}{details}\nThe screen is now:\n{screen}", outcome.action, outcome.status)
}

impl From<Outcome> for Reply {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(Box::new(outcome))
    }
}

impl From<Error> for Refused {
    fn from(error: Error) -> Self {
        Self(match error {
            // Whoever asks may not see the stderr that cargo wrote to.
            Error::BuildFailed { package, errors } if !errors.is_empty() => {
                format!("cargo could not build {package}:\n{}", errors.trim_end())
            }
            error => error.to_string(),
        })
    }
}
