//! `llm-driver start`, `stop`, `restart`, `screenshot` and `save`: an app that stays open.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::AppArgs;
use super::print::{self, Printer};
use crate::error::{Context, Result};
use crate::interactive::{AppHandle, SessionFile, daemon};
use crate::report::Verdict;
use crate::{os, text};

/// Set for the copy of `start` that stays behind as the daemon.
const DAEMON: &str = "LLM_DRIVER_DAEMON";

/// Which open app a command is for.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Name {
    /// The name of the open app, where this project has several [default: default]
    #[arg(short, long, env = "LLM_DRIVER_SESSION", value_name = "NAME")]
    session: Option<SessionFile>,
}

/// An app that is open, or else one to launch for this command alone.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct AnyApp {
    #[command(flatten)]
    name: Name,

    #[command(flatten)]
    app: AppArgs,
}

#[derive(Debug, clap::Args)]
pub(super) struct Start {
    /// End the app once no command has used it for this long
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = text::timeout)]
    idle: Duration,

    #[command(flatten)]
    printer: Printer,

    #[command(flatten)]
    app: AnyApp,
}

#[derive(Debug, clap::Args)]
pub(super) struct Stop {
    /// Stop every app that is open, in any project
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    name: Name,
}

#[derive(Debug, clap::Args)]
pub(super) struct Restart {
    /// Take the steps so far again, up to one that does not go through
    #[arg(long)]
    replay: bool,

    #[command(flatten)]
    printer: Printer,

    #[command(flatten)]
    name: Name,
}

#[derive(Debug, clap::Args)]
pub(super) struct Screenshot {
    /// The PNG file to write
    #[arg(default_value = "screenshot.png")]
    file: PathBuf,

    #[command(flatten)]
    app: AnyApp,
}

#[derive(Debug, clap::Args)]
pub(super) struct Save {
    /// A .md file to add a scenario to, or a new .trace file
    file: PathBuf,

    /// The scenario's title [default: the name of the file]
    #[arg(long)]
    title: Option<String>,

    #[command(flatten)]
    name: Name,
}

impl Name {
    fn file(&self) -> SessionFile {
        self.session.clone().unwrap_or_else(|| "default".parse().expect("the name is plain"))
    }
}

impl AnyApp {
    /// The open app, if there is one and no flag names or shapes another. Else a fresh one.
    pub fn handle(&self) -> AppHandle {
        if self.app == AppArgs::default() {
            if self.name.session.is_some() || self.name.file().is_open() {
                return AppHandle::daemon(self.name.file());
            }
            print::aside("no app is open in this project, so this is a fresh one");
        }
        self.app.handle()
    }
}

impl Start {
    pub fn run(&self) -> Result<Verdict> {
        let AnyApp { name, app } = &self.app;
        if env::var_os(DAEMON).is_some() {
            let tell = |started: Result<()>| println!("{}", serde_json::json!(started));
            let Err(error) = daemon::run(&name.file(), &app.handle(), self.idle, || tell(Ok(())));
            tell(Err(error));
            return Ok(Verdict::Undecided);
        }
        // Built here, where somebody sees cargo's progress.
        drop(app.app()?);

        let mut command = Command::new(env::current_exe().cannot("find llm-driver")?);
        command.args(env::args_os().skip(1)).env(DAEMON, "1");
        os::detach(command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()));
        let stdout = command.spawn().cannot("run llm-driver")?.stdout;
        let line =
            stdout.and_then(|it| BufReader::new(it).lines().next()?.ok()).unwrap_or_default();
        serde_json::from_str::<Result<()>>(&line)
            .cannot("hear from the process that keeps the app open")??;

        self.printer.show(&AppHandle::daemon(name.file()))
    }
}

impl Stop {
    pub fn run(&self) -> Result<Verdict> {
        for file in if self.all { SessionFile::all_open() } else { vec![self.name.file()] } {
            file.stop()?;
            print::aside(format_args!("stopped `{}`", file.name));
        }
        Ok(Verdict::Passed)
    }
}

impl Restart {
    pub fn run(&self) -> Result<Verdict> {
        let (app, mut last) = (AppHandle::daemon(self.name.file()), None);
        let summary = app.restart(self.replay, &mut |outcome| last = Some(outcome.clone()))?;
        if let Some(last) = last.filter(|outcome| !outcome.action.is_empty()) {
            self.printer.outcome(&last, false);
            self.printer.gap();
        }
        Ok(self.printer.show(&app)?.max(summary.verdict))
    }
}

impl Screenshot {
    pub fn run(&self) -> Result<Verdict> {
        print::screenshot(&self.app.handle(), &self.file)?;
        print::text(self.file.display());
        Ok(Verdict::Passed)
    }
}

impl Save {
    pub fn run(&self) -> Result<Verdict> {
        print::text(AppHandle::daemon(self.name.file()).save(&self.file, self.title.as_deref())?);
        Ok(Verdict::Passed)
    }
}
