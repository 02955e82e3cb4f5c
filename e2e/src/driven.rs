//! Operates an app through the driver library, on either host.

use std::ops::{Deref, DerefMut};

use llm_driver::{App, Format, Outcome, Session, Status};

use crate::{binary, is_wine};

/// Where an app runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// With no display.
    Headless,
    /// In real windows.
    Window,
}

/// A running app. Each assertion that fails prints the outcome and the screen.
#[derive(Debug)]
pub struct Driven(Session);

/// Makes two tests of each function that takes a [`Host`]. The windowed one needs a display, so it
/// runs only with `--ignored`.
#[macro_export]
macro_rules! on_both_hosts {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[test]
            fn headless() {
                super::$test($crate::Host::Headless);
            }

            #[test]
            #[ignore = "needs a display"]
            fn in_a_window() {
                super::$test($crate::Host::Window);
            }
        }
    )+};
}

impl Host {
    /// The workspace's binary and its arguments, as in `"fixtures hotkey"`, to run on this host.
    pub fn app(self, command: &str) -> App {
        let mut words = command.split(' ');
        App::program(binary(words.next().unwrap_or_default()))
            .args(words)
            .window(self == Self::Window)
            .sandbox(!is_wine())
    }

    /// Starts [`app`](Self::app).
    #[track_caller]
    pub fn start(self, command: &str) -> Driven {
        Driven::start(&self.app(command))
    }
}

impl Driven {
    /// Starts `app`.
    #[track_caller]
    pub fn start(app: &App) -> Self {
        Self(app.start().unwrap_or_else(|error| panic!("the app did not start: {error}")))
    }

    /// Carries out an action, however it goes.
    #[track_caller]
    pub fn attempt(&mut self, action: &str) -> Outcome {
        self.0.act(action).unwrap_or_else(|error| panic!("`{action}` got no outcome: {error}"))
    }

    /// Carries out one action a line. Each must be done or hold. Returns the last outcome.
    #[track_caller]
    pub fn run(&mut self, actions: &str) -> Outcome {
        let mut last = None;
        for action in actions.lines().filter(|line| !line.trim().is_empty()) {
            let outcome = self.attempt(action);
            assert!(matches!(outcome.status, Status::Done | Status::Held), "{}", story(&outcome));
            last = Some(outcome);
        }
        last.expect("there is an action to run")
    }

    /// Asserts that an action is refused without a message to `update`, and returns the refusal.
    #[track_caller]
    pub fn refused(&mut self, action: &str) -> String {
        let outcome = self.attempt(action);
        match &outcome.status {
            Status::Refused(refusal) if outcome.messages.is_empty() => refusal.to_string(),
            _ => panic!("expected a refusal and no message, but {}", story(&outcome)),
        }
    }

    /// The screen in `format`.
    #[track_caller]
    pub fn text(&mut self, format: Format) -> String {
        self.0.set_format(format);
        let outcome = self.0.look().expect("the screen can be read");
        self.0.set_format(Format::Outline);

        assert_eq!(outcome.status, Status::Done, "{}", story(&outcome));
        outcome.screen.text(format)
    }

    /// The screen as an outline.
    #[track_caller]
    pub fn outline(&mut self) -> String {
        self.text(Format::Outline)
    }
}

fn story(outcome: &Outcome) -> String {
    format!("{}: {outcome}\n{}", outcome.action, outcome.screen.text(Format::Outline))
}

impl Deref for Driven {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.0
    }
}

impl DerefMut for Driven {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.0
    }
}
