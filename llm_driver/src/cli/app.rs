//! The flags that name an app and shape its launch.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::config::Config;
use crate::desk::Source;
use crate::{Action, App, Error};

// Set on each flag, because `next_help_heading` would spill onto those of the enclosing command.
const HEADING: &str = "App";

/// Which app to drive, and how. Flatten it into a command.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct AppArgs {
    /// The program to run and its arguments; after -p or with an llm-driver.toml, only the arguments
    #[arg(last = true, value_name = "PROGRAM", help_heading = HEADING)]
    command: Vec<OsString>,

    /// Build this cargo package with `remote` on, and run it
    #[arg(short, long, help_heading = HEADING)]
    package: Option<String>,

    /// Which of the package's binaries to run
    #[arg(long, value_name = "NAME", requires = "package", help_heading = HEADING)]
    bin: Option<String>,

    /// More of the package's features to turn on
    #[arg(long, requires = "package", help_heading = HEADING)]
    features: Vec<String>,

    /// The Cargo.toml of the package's workspace
    #[arg(long, value_name = "PATH", requires = "package", help_heading = HEADING)]
    manifest_path: Option<PathBuf>,

    /// Drive the app that already listens on this loopback address
    #[arg(long, value_name = "ADDRESS", help_heading = HEADING, conflicts_with_all = [
        "command", "package", "bin", "features", "manifest_path", "window", "preset", "clock",
        "fixture", "real_home", "desktop", "start_timeout", "setting", "env",
    ])]
    attach: Option<String>,

    /// Show the app's real window
    #[arg(long, help_heading = HEADING)]
    window: bool,

    /// Boot from this iced Preset
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    preset: Option<String>,

    /// Launch under this setting: light, dark, large, small, long, or one from llm-driver.toml
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = HEADING)]
    setting: Vec<String>,

    /// Set an environment variable for the app
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable, help_heading = HEADING)]
    env: Vec<(String, String)>,

    /// Whether time passes only on `wait`, or by itself [default: virtual when headless]
    #[arg(long, help_heading = HEADING)]
    clock: Option<Clock>,

    /// Fill the app's fresh home with a copy of this folder
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    fixture: Option<PathBuf>,

    /// Give the app your own home instead of a fresh one
    #[arg(long, conflicts_with = "fixture", help_heading = HEADING)]
    real_home: bool,

    /// Let a headless app reach the display, the session bus and the browser
    #[arg(long, help_heading = HEADING)]
    desktop: bool,

    /// Declare this environment variable a secret, typed and shown as $NAME
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    secret: Vec<String>,

    /// How long unfinished tasks get before a check fails or a target is missing [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = time, help_heading = HEADING)]
    patience: Option<Duration>,

    /// How long the app may go without progress before it counts as hung [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = time_limit, help_heading = HEADING)]
    hang_after: Option<Duration>,

    /// How long the app may take to start [default: 30s, or 30m for cargo]
    #[arg(long, value_name = "TIME", value_parser = time_limit, help_heading = HEADING)]
    start_timeout: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Clock {
    Virtual,
    Real,
}

impl AppArgs {
    /// The app that the flags describe, or else the one in the nearest `llm-driver.toml`. If it is
    /// a package, this builds it.
    pub fn app(&self) -> Result<App, Error> {
        self.app_from(None)
    }

    /// As [`app`](Self::app), where the user may have chosen a `config` file.
    pub(crate) fn app_from(&self, config: Option<&Path>) -> Result<App, Error> {
        let config = || Config::load(config);
        let settings = self.setting.iter().map(|name| config()?.setting(name));
        let settings = settings.collect::<Result<Vec<_>, _>>()?;
        let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");

        let app = match (&self.attach, &self.package, &self.command[..]) {
            (Some(address), ..) => App::attach(address),
            (_, Some(package), args) => self.build(package)?.args(args),
            (.., [program, args @ ..]) if !is_flag(program) => App::program(program).args(args),
            (.., args) => config()?.app()?.args(args),
        };

        let app = app.window(self.window).real_home(self.real_home).desktop(self.desktop);
        let app = self.env.iter().fold(app, |app, (name, value)| app.env(name, value));
        let app = settings.iter().fold(app, App::under);
        let app = self.clock.iter().fold(app, |app, &clock| app.real_clock(clock == Clock::Real));
        let app = self.preset.iter().fold(app, App::preset);
        let app = self.fixture.iter().fold(app, App::fixture);
        let app = self.secret.iter().fold(app, App::secret);
        let app = self.patience.into_iter().fold(app, App::patience);
        let app = self.hang_after.into_iter().fold(app, App::hang_after);
        Ok(self.start_timeout.into_iter().fold(app, App::start_timeout))
    }

    /// Builds the app anew each time it is called.
    pub(super) fn source(&self) -> Source {
        let flags = self.clone();
        Box::new(move || flags.app())
    }

    fn build(&self, name: &str) -> Result<App, Error> {
        let mut package = App::package(name).features(&self.features);
        if let Some(bin) = &self.bin {
            package = package.bin(bin);
        }
        if let Some(path) = &self.manifest_path {
            package = package.manifest_path(path);
        }
        package.build()
    }
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("give a name, an equals sign and a value")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// Reads a time as `wait` does, so that there is one way to write it. A bare number is seconds.
fn time(text: &str) -> Result<Duration, &'static str> {
    let unit = if text.ends_with(|c: char| c.is_ascii_digit()) { "s" } else { "" };
    match format!("wait {text}{unit}").parse() {
        Ok(Action::Wait(time)) => Ok(time),
        _ => Err("give a time such as 500ms, 3s or 2m"),
    }
}

pub(super) fn time_limit(text: &str) -> Result<Duration, &'static str> {
    Some(time(text)?).filter(|limit| !limit.is_zero()).ok_or("give a time above zero")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_a_unit_or_is_in_seconds() {
        assert_eq!(time("250ms"), Ok(Duration::from_millis(250)));
        assert_eq!(time("1.5"), Ok(Duration::from_millis(1500)));
        assert_eq!(time("0"), Ok(Duration::ZERO));
        for text in ["", "0", "-1", "soon", "1e99"] {
            assert!(time_limit(text).is_err(), "{text}");
        }
    }
}
