//! An app for an ordinary `#[test]`.

use std::fmt;

use crate::error::last_output;
use crate::terminal::inert;
use crate::{App, Ending, Format, Outcome, Session, Status};

/// A running app whose methods panic, with the screen, where a [`Session`] would give an outcome.
///
/// It displays as the outline of its screen, which makes a good snapshot.
///
/// ```no_run
/// use llm_driver::{App, TestApp};
///
/// let mut counter = TestApp::start(&App::program("target/debug/counter_app"));
/// counter.act(r#"click "Increment""#).expect(r#"text "1""#);
/// println!("{counter}");
/// ```
#[derive(Debug)]
pub struct TestApp {
    session: Session,
    last: Outcome,
}

impl TestApp {
    /// Launches `app`, and waits for its first screen.
    #[track_caller]
    pub fn start(app: &App) -> Self {
        let mut session = or_panic(app.start());
        let first = or_panic(session.look());

        let mut app = Self { session, last: Outcome::default() };
        app.accept(first);
        app
    }

    /// Carries out an action string. A refusal, a failed check, a crash and a hang all panic.
    #[track_caller]
    pub fn act(&mut self, action: &str) -> &mut Self {
        let outcome = or_panic(self.session.act(action));
        self.accept(outcome)
    }

    /// Panics unless `check`, which is what follows `expect` in an action string, holds.
    #[track_caller]
    pub fn expect(&mut self, check: &str) -> &mut Self {
        self.act(&format!("expect {check}"))
    }

    /// The outcome of the last step, with its screen and its messages.
    pub fn last(&self) -> &Outcome {
        &self.last
    }

    /// The session beneath, for a screenshot or the app's state.
    pub fn session(&mut self) -> &mut Session {
        &mut self.session
    }

    #[track_caller]
    fn accept(&mut self, outcome: Outcome) -> &mut Self {
        let was_running = !matches!(self.last.status, Status::Ended(_));
        self.last = outcome;

        let Outcome { action, status, .. } = &self.last;
        let has_quit = *status == Status::Ended(Ending::Exited { code: 0 })
            && was_running
            && !action.is_empty()
            && !action.starts_with("expect");
        if !has_quit && !status.is_ok() {
            let step = if action.is_empty() { "starting" } else { action };
            let output = last_output(&self.session.output());
            panic!("{}", inert(&format!("{step}: {}\n\n{self}\n{output}", self.last)));
        }
        self
    }
}

impl fmt::Display for TestApp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.last.screen.text(Format::Outline))
    }
}

#[track_caller]
fn or_panic<T>(result: Result<T, crate::Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{}", inert(&error.to_string())),
    }
}
