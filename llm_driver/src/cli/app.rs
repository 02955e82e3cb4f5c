//! The flags that name an app and shape its launch.

use std::env;
use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::app::App;
use crate::build::Package;
use crate::error::{Result, bail};
use crate::files::config::{Config, Traffic};
use crate::interactive::AppHandle;
use crate::network::{self, AllowedHost, Recorder, Recording};
use crate::text;

// Set on each flag, because `next_help_heading` would spill onto those of the enclosing command.
const HEADING: &str = "App";

/// Which app to drive, and how. Flatten it into a command.
#[derive(Debug, Clone, Default, PartialEq, clap::Args)]
#[group(skip)]
pub struct AppArgs {
    /// The program to run and its arguments; after -p, or if they start with a hyphen, only the arguments
    #[arg(last = true, value_name = "PROGRAM", help_heading = HEADING)]
    command: Vec<OsString>,

    /// The cargo package to build and run [default: the one app of this workspace]
    #[arg(short, long, help_heading = HEADING)]
    package: Option<String>,

    /// Which of the package's binaries to run
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    bin: Option<String>,

    /// More of the package's features to turn on
    #[arg(long, help_heading = HEADING)]
    features: Vec<String>,

    /// The cargo profile to build with as it is [default: dev, with the crates that a step needs optimised]
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    profile: Option<String>,

    /// The Cargo.toml of the package's workspace
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    manifest_path: Option<PathBuf>,

    /// Drive the app that already listens on this loopback address
    #[arg(long, value_name = "ADDRESS", help_heading = HEADING, conflicts_with_all = [
        "command", "package", "bin", "features", "manifest_path", "window", "preset", "clock",
        "fixture", "real_home", "desktop", "start_timeout", "setting", "env",
        "profile", "allow_write", "allow_net", "allow_host", "har", "save_har",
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

    /// Set an environment variable for the app; a NAME alone passes yours on, even a model's key
    #[arg(long, value_name = "NAME[=VALUE]", value_parser = variable, help_heading = HEADING)]
    env: Vec<(OsString, OsString)>,

    /// Whether time passes only on `wait`, or by itself [default: virtual when headless]
    #[arg(long, help_heading = HEADING)]
    clock: Option<Clock>,

    /// Fill the app's fresh home with a copy of this folder
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    fixture: Option<PathBuf>,

    /// Give the app your own home instead of a fresh one
    #[arg(long, conflicts_with = "fixture", help_heading = HEADING)]
    real_home: bool,

    /// Let a headless app reach the display, the session bus, the browser and the system's fonts
    #[arg(long, help_heading = HEADING)]
    desktop: bool,

    /// Let the app's writes in this folder be real
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    allow_write: Vec<PathBuf>,

    /// Let the app reach this host alone; localhost means this machine
    #[arg(long, value_name = "HOST[:PORT]", help_heading = HEADING)]
    allow_host: Vec<AllowedHost>,

    /// Answer the app's requests from this HAR file
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    har: Option<PathBuf>,

    /// Record the app's requests and their replies in this HAR file, without credentials
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    save_har: Option<PathBuf>,

    /// Let the app reach the network
    #[arg(long, help_heading = HEADING)]
    allow_net: bool,

    /// Let the app write anywhere and reach any host
    #[arg(long, help_heading = HEADING)]
    no_sandbox: bool,

    /// Declare this environment variable a secret, typed and shown as $NAME
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    secret: Vec<String>,

    /// The longest that a step waits for the app's work [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = text::duration, help_heading = HEADING)]
    patience: Option<Duration>,

    /// How long the app may go without progress before it counts as hung [default: 10s]
    #[arg(long, value_name = "TIME", value_parser = text::timeout, help_heading = HEADING)]
    hang_after: Option<Duration>,

    /// How long the app may take to start [default: 30s, or 30m for cargo]
    #[arg(long, value_name = "TIME", value_parser = text::timeout, help_heading = HEADING)]
    start_timeout: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Clock {
    Virtual,
    Real,
}

impl AppArgs {
    /// The app that the flags describe, or else the one in the nearest `llm-driver.toml`, or else
    /// the one of this workspace.
    ///
    /// # Errors
    ///
    /// If no app is found, an unknown setting is named, the config file is faulty, or the build fails.
    pub fn app(&self) -> Result<App> {
        self.app_in(&if self.attach.is_none() { Config::load(None)? } else { Config::default() })
    }

    /// A folder within the app's project.
    pub(super) fn folder(&self) -> &Path {
        self.manifest_path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }

    /// Whether the flags name a package, which the config file then has no say in.
    fn names_package(&self) -> bool {
        self.package.is_some() || self.manifest_path.is_some()
    }

    fn program(&self) -> Option<&OsString> {
        let is_package = self.bin.is_some() || !self.features.is_empty();
        self.command
            .first()
            .filter(|word| !is_package && !word.as_encoded_bytes().starts_with(b"-"))
    }

    pub(super) fn app_in(&self, config: &Config) -> Result<App> {
        let settings =
            self.setting.iter().map(|name| config.setting(name)).collect::<Result<Vec<_>>>()?;
        let network = self.network(config)?;
        let package = Package {
            name: self.package.clone(),
            bin: self.bin.clone(),
            profile: self.profile.clone(),
            features: self.features.clone(),
            manifest_path: self.manifest_path.clone(),
        };
        let mut app = match (&self.attach, self.program()) {
            (Some(address), _) => App::attach(address),
            _ if self.names_package() => package.build()?.args(&self.command),
            (_, Some(program)) => App::program(program).args(&self.command[1..]),
            _ => config.app(package)?.args(&self.command),
        };

        app.pictures.folder = config.pictures();
        let App { launch, options, secrets, .. } = &mut app;
        launch.env.extend(self.env.iter().cloned());
        launch.preset = self.preset.clone().or(launch.preset.take());
        launch.fixture = self.fixture.clone().or(launch.fixture.take());
        launch.real_clock = self.clock.map_or(launch.real_clock, |clock| clock == Clock::Real);
        launch.allow_write.extend_from_slice(&self.allow_write);
        launch.allow_net |= self.allow_net;
        launch.network = network;
        launch.services = config.services();
        launch.no_sandbox |= self.no_sandbox;
        launch.timeout = self.start_timeout;
        options.patience = self.patience.unwrap_or(options.patience);
        options.hang_after = self.hang_after.unwrap_or(options.hang_after);
        secrets.extend_from_slice(&self.secret);

        let app = app.window(self.window).real_home(self.real_home).desktop(self.desktop);
        Ok(settings.iter().fold(app, App::under))
    }

    /// Reads the files that are named, so that a mistake in one does not wait for the build.
    fn network(&self, config: &Config) -> Result<network::Options> {
        let is_named = self.attach.is_some() || self.names_package() || self.program().is_some();
        let own = if is_named { Traffic::default() } else { config.traffic() };
        let (har, save_har) =
            (self.har.clone().or(own.har), self.save_har.clone().or(own.save_har));

        // To record anew is to leave the config's recording out.
        let is_same = |har: &PathBuf| {
            save_har
                .as_ref()
                .is_some_and(|new| path::absolute(new).ok() == path::absolute(har).ok())
        };
        if self.har.as_ref().is_some_and(is_same) {
            bail!(
                "--har and --save-har name one file, which would lose entries; leave out one of them"
            );
        }
        Ok(network::Options {
            allowed: [&own.allowed[..], &self.allow_host].concat(),
            recording: har
                .filter(|har| !is_same(har))
                .map(|har| Recording::read(&har).map(Arc::new))
                .transpose()?,
            recorder: save_har.map(|path| Recorder::new(&path).map(Arc::new)).transpose()?,
            folders: config.pictures().parent().into_iter().map(Path::to_owned).collect(),
            ..network::Options::default()
        })
    }

    /// An app in this process, which is built anew for each restart.
    pub(super) fn handle(&self) -> AppHandle {
        let flags = self.clone();
        AppHandle::local(Box::new(move || flags.app()))
    }
}

/// Reads `NAME=VALUE`, or a `NAME` whose value is the driver's own.
fn variable(text: &str) -> Result<(OsString, OsString), &'static str> {
    match text.split_once('=') {
        Some((name, value)) => Ok((name.into(), value.into())),
        None => Ok((text.into(), env::var_os(text).ok_or("it is not set; give it as NAME=VALUE")?)),
    }
}
