//! `llm-driver start`, `stop`, `restart`, `screenshot` and `save`: an app that stays open.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::print::{self, Printer};
use super::{AppArgs, Failure, act, app, look};
use crate::desk::{self, Clerk, Desk, Refused, Register, Seat};
use crate::report::Verdict;
use crate::{App, Format};

/// Set for the copy of `start` that stays behind as the keeper.
const KEEPER: &str = "LLM_DRIVER_KEEPER";

/// Which open app a command is for.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub(super) struct Name {
    /// The name of the open app, where there are several [default: default]
    #[arg(short, long, env = "LLM_DRIVER_SESSION", value_name = "NAME")]
    session: Option<Register>,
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
    #[arg(long, value_name = "TIME", default_value = "30m", value_parser = app::time_limit)]
    idle: Duration,

    #[command(flatten)]
    printer: Printer,

    #[command(flatten)]
    app: AnyApp,
}

#[derive(Debug, clap::Args)]
pub(super) struct Stop {
    /// Stop every app that is open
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
    fn register(&self) -> Register {
        self.session.clone().unwrap_or_default()
    }
}

impl AnyApp {
    /// The open app, if there is one and no flag names or shapes another.
    fn kept(&self) -> Option<Seat> {
        let is_meant = self.name.session.is_some() || self.name.register().is_open();
        (is_meant && self.app == AppArgs::default()).then(|| Seat::Kept(self.name.register()))
    }

    /// A seat, with the app that it launches unless that is open already.
    pub fn seat(&self) -> Result<(Seat, Option<App>), Failure> {
        if let Some(seat) = self.kept() {
            return Ok((seat, None));
        }
        let app = self.app.app()?;
        if self.app == AppArgs::default() {
            print::aside("no app is open, so this is a fresh one");
        }
        let same = app.clone();
        Ok((Seat::Own(Box::new(Desk::new(Box::new(move || Ok(same.clone()))))), Some(app)))
    }

    /// A seat whose restart builds the app anew.
    pub fn lasting_seat(&self) -> Seat {
        self.kept().unwrap_or_else(|| Seat::Own(Box::new(Desk::new(self.app.source()))))
    }
}

pub(super) fn start(
    Start { idle, printer, app: AnyApp { name, app } }: &Start,
) -> Result<Verdict, Failure> {
    if env::var_os(KEEPER).is_some() {
        super::clean_up_on_interrupt();
        let tell = |news: Result<(), Refused>| println!("{}", serde_json::json!(news));
        let Err(error) =
            desk::keep(&name.register(), Clerk::hire(app.source()), *idle, || tell(Ok(())));
        tell(Err(error));
        crate::exit(2);
    }

    // Built here, where somebody sees cargo's progress.
    drop(app.app()?);
    spawn_keeper()?;
    look::show(&mut Seat::Kept(name.register()), printer)
}

/// Runs this command again, apart from the terminal, and waits until it has the app open.
fn spawn_keeper() -> Result<(), Failure> {
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1)).env(KEEPER, "1");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    detach(&mut command);

    let mut line = String::new();
    if let Some(news) = command.spawn()?.stdout {
        BufReader::new(news).read_line(&mut line)?;
    }
    let news: Result<(), Refused> =
        serde_json::from_str(&line).or(Err("the process that keeps the app open ended at once"))?;
    Ok(news?)
}

#[cfg(unix)]
fn detach(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "stable Rust cannot keep a child from inheriting a handle")]
fn detach(command: &mut Command) {
    use std::io::{stderr, stdin, stdout};
    use std::os::windows::io::AsRawHandle;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
    use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

    // With no console at all, the app would open one on the desktop.
    std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);

    // Whoever reads this command's output would otherwise wait until the keeper ends.
    for handle in [stdin().as_raw_handle(), stdout().as_raw_handle(), stderr().as_raw_handle()] {
        // SAFETY: The call only changes a flag of the handle, and fails if there is no such handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

pub(super) fn stop(Stop { all, name }: &Stop) -> Result<Verdict, Failure> {
    for register in if *all { Register::all_open() } else { vec![name.register()] } {
        register.stop()?;
        print::aside(format_args!("stopped `{}`", register.name));
    }
    Ok(Verdict::Passed)
}

pub(super) fn restart(Restart { replay, printer, name }: &Restart) -> Result<Verdict, Failure> {
    let mut seat = Seat::Kept(name.register());
    let last = seat.restart(*replay)?;
    if !last.action.is_empty() {
        printer.outcome(&last);
        printer.gap();
    }
    Ok(look::show(&mut seat, printer)?.max(act::verdict(&last)))
}

pub(super) fn screenshot(Screenshot { file, app }: &Screenshot) -> Result<Verdict, Failure> {
    super::clean_up_on_interrupt();
    let (mut seat, _) = app.seat()?;
    seat.look(Format::Outline)?;
    print::screenshot(&mut seat, file)?;
    print::text(file.display());
    Ok(Verdict::Passed)
}

pub(super) fn save(Save { file, title, name }: &Save) -> Result<Verdict, Failure> {
    print::text(Seat::Kept(name.register()).save(file, title.clone())?);
    Ok(Verdict::Passed)
}
