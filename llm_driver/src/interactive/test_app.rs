//! An app for an ordinary `#[test]`.

use std::{fmt, thread};

use llm_schema::{Format, Outcome};

use crate::app::{App, Session};
use crate::engine::{Author, Class, Log, Player, Rules, Run};
use crate::error::Result;
use crate::report::{Severity, Verdict};
use crate::secrets;
use crate::text::{escape_controls, last_output};

/// A running app whose methods panic, with the screen, where a [`Session`] would give an outcome.
///
/// It displays as the outline of its screen, which makes a good snapshot. When it is dropped it
/// waits for the app's last work, and panics if that crashes the app.
///
/// ```no_run
/// use llm_driver::{App, TestApp};
///
/// let mut counter = TestApp::start(&App::program("target/debug/counter_app"));
/// counter.act(r#"click "Increment""#).expect(r#"text "1""#);
/// println!("{counter}");
/// ```
pub struct TestApp(Player);

impl TestApp {
    /// Launches `app`, and waits for its first screen.
    ///
    /// # Panics
    ///
    /// If the app does not start.
    #[track_caller]
    pub fn start(app: &App) -> Self {
        let mut app = Self(or_panic(Player::start(app, &Rules::default(), Log::default())));
        if app.0.last.class != Class::Done {
            app.0.stop("the app ended before its first screen");
            app.conclude(Player::take_run);
        }
        app
    }

    /// Carries out an action string.
    ///
    /// # Panics
    ///
    /// On a refusal, a check that fails or cannot be evaluated, a crash and a hang.
    #[track_caller]
    pub fn act(&mut self, action: &str) -> &mut Self {
        if !or_panic(self.0.play_all([action], Author::User)) {
            self.conclude(Player::take_run);
        }
        self
    }

    /// Checks what follows `expect` in an action string.
    ///
    /// # Panics
    ///
    /// Unless it holds.
    #[track_caller]
    pub fn expect(&mut self, check: &str) -> &mut Self {
        self.act(&format!("expect {check}"))
    }

    /// The outcome of the last step, with its screen and its messages.
    pub fn last(&self) -> &Outcome {
        &self.0.last.outcome
    }

    /// The session beneath, for a screenshot or the app's state.
    pub fn session(&mut self) -> &mut Session {
        &mut self.0.session
    }

    #[track_caller]
    fn conclude(&mut self, take_run: fn(&mut Player) -> Run) {
        let run = take_run(&mut self.0);
        let case =
            run.case("", &run.unconfirmed(&self.0.session.app, &self.0.rules), Severity::default());
        if case.status != Verdict::Passed {
            let (last, output) = (self.last(), last_output(&self.0.session.output()));
            let text = format!(
                "{}: {}\n{}: {last}\n\n{self}\n{output}",
                case.status, case.reason, last.action
            );
            panic!("{}", escape_controls(&secrets::mask(&text)));
        }
    }
}

/// Waits for the app's last work, and panics if that crashes it.
impl Drop for TestApp {
    fn drop(&mut self) {
        if !thread::panicking() {
            self.conclude(Player::finish);
        }
    }
}

impl fmt::Display for TestApp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.screen().text(Format::Outline))
    }
}

impl fmt::Debug for TestApp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TestApp").field(&self.0.session).finish()
    }
}

#[track_caller]
fn or_panic<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{}", escape_controls(&error.to_string())),
    }
}
