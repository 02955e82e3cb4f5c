//! How to get an app: run a program, build a package, or attach to one that runs.

mod flags;
mod package;

pub(crate) use package::LIBRARY;
pub use package::Package;

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use llm_schema::wire;

use crate::setting::Setting;
use crate::{Error, Session};

/// How to get an app. One `App` can [`start`](Self::start) any number of sessions, on any thread.
///
/// By default a launch is headless, on a virtual clock, in a fresh home and away from the desktop.
/// An app that is [attached](Self::attach) to runs already, so the builders that shape a launch do
/// not affect it.
#[derive(Debug, Clone)]
#[must_use]
pub struct App {
    pub(crate) origin: Origin,
    /// The package that the program was built from, if it was.
    package: Option<Package>,
    pub(crate) launch: Launch,
    pub(crate) secrets: Vec<String>,
    pub(crate) options: wire::Options,
    /// The user's patience, while `options` holds less.
    pub(crate) unhurried_patience: Option<Duration>,
}

#[derive(Debug, Clone)]
pub(crate) enum Origin {
    Program(PathBuf),
    Address(String),
}

/// The settings that matter only when the driver starts the process.
#[derive(Debug, Clone, Default)]
pub(crate) struct Launch {
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub window: bool,
    pub preset: Option<String>,
    pub setting: Setting,
    pub real_clock: bool,
    pub fixture: Option<PathBuf>,
    pub real_home: bool,
    pub desktop: bool,
    pub timeout: Option<Duration>,
}

impl App {
    /// How many times sooner a hurried app counts as hung.
    pub(crate) const HURRY: u32 = 10;

    /// A program that was built with llm_widgets' `remote` feature, or a command that runs one.
    pub fn program(path: impl Into<PathBuf>) -> Self {
        Self::new(Origin::Program(path.into()))
    }

    /// A package of a cargo workspace, to [`build`](Package::build) with `remote` on.
    pub fn package(name: impl Into<String>) -> Package {
        Package::new(name.into())
    }

    /// An app that listens on a loopback address, such as `127.0.0.1:4000`.
    ///
    /// Its token comes from `LLM_WIDGETS_TOKEN`, or else from the file that the app saved.
    pub fn attach(address: impl ToString) -> Self {
        Self::new(Origin::Address(address.to_string()))
    }

    fn new(origin: Origin) -> Self {
        Self {
            origin,
            package: None,
            launch: Launch::default(),
            secrets: Vec::new(),
            options: wire::Options::default(),
            unhurried_patience: None,
        }
    }

    /// Adds arguments for the program.
    pub fn args(mut self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.launch.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Sets an environment variable, beside those that the program inherits.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.launch.env.push((name.into(), value.into()));
        self
    }

    /// Shows the app's real window while it is driven.
    pub fn window(mut self, window: bool) -> Self {
        self.launch.window = window;
        self
    }

    /// Boots from the iced `Preset` with this name.
    pub fn preset(mut self, name: impl Into<String>) -> Self {
        self.launch.preset = Some(name.into());
        self
    }

    /// Lets the app's time pass by itself, instead of only on `wait`.
    pub fn real_clock(mut self, real: bool) -> Self {
        self.launch.real_clock = real;
        self
    }

    /// Fills each fresh home with a copy of this folder.
    pub fn fixture(mut self, folder: impl Into<PathBuf>) -> Self {
        self.launch.fixture = Some(folder.into());
        self
    }

    /// Gives the app the user's own home, files and all. A [`fixture`](Self::fixture) overrides it.
    pub fn real_home(mut self, real: bool) -> Self {
        self.launch.real_home = real;
        self
    }

    /// Lets a headless app reach the display, the session bus and the browser.
    pub fn desktop(mut self, desktop: bool) -> Self {
        self.launch.desktop = desktop;
        self
    }

    /// Declares the environment variable `name` a secret, which is typed and shown as `$NAME`.
    pub fn secret(mut self, name: impl Into<String>) -> Self {
        self.secrets.push(name.into());
        self
    }

    /// Sets the real time that unfinished tasks get before a check fails or a target counts as
    /// missing. The default is 2 seconds.
    pub fn patience(mut self, patience: Duration) -> Self {
        self.options.patience = patience;
        self
    }

    /// Sets how long the app may go without progress before it counts as hung. The default is 10
    /// seconds.
    pub fn hang_after(mut self, limit: Duration) -> Self {
        self.options.hang_after = limit;
        self
    }

    /// Sets how long the program may take to call back. The default is 30 seconds, or 30 minutes
    /// if the program is cargo, which may have to build first.
    pub fn start_timeout(mut self, limit: Duration) -> Self {
        self.launch.timeout = Some(limit);
        self
    }

    /// A replay proves something only from a fresh start, and must not redo steps in the user's home.
    pub(crate) fn can_replay(&self) -> bool {
        let has_fresh_home = !self.launch.real_home || self.launch.fixture.is_some();
        !self.is_attached() && has_fresh_home
    }

    pub(crate) fn is_attached(&self) -> bool {
        matches!(self.origin, Origin::Address(_))
    }

    /// The same app under `setting` too.
    pub(crate) fn under(mut self, setting: &Setting) -> Self {
        self.launch.setting = self.launch.setting.and(setting);
        self
    }

    /// The same app, with all measured that the rules need.
    pub(crate) fn watched(&self) -> Self {
        let mut app = self.clone();
        app.options.with_ink = true;
        app
    }

    /// The same app with little patience, for the many runs that only lead up to a verdict.
    pub(crate) fn hurried(&self) -> Self {
        let mut app = self.clone();
        app.unhurried_patience = Some(app.options.patience);
        app.options.patience /= 200;
        app.options.hang_after /= Self::HURRY;
        app
    }

    /// The same app, for a replay of a hang that is known.
    pub(crate) fn impatient_with_hangs(&self) -> Self {
        self.hurried().patience(self.options.patience)
    }

    /// Launches the app, or attaches to it.
    pub fn start(&self) -> Result<Session, Error> {
        Session::start(self.clone())
    }
}
