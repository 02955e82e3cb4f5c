//! The process of a launched app, or of a service.

use std::io;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use llm_schema::environment::EXIT_NOT_REMOTE;
use llm_schema::wire::Token;
use llm_schema::{Ending, Note, NoteKind, Source, Status};
use tokio::net::TcpStream;

use super::LaunchOptions;
use super::output::Output;
use crate::cleanup::Cleanup;
use crate::error::{Error, Result, bail};
use crate::os::{self, Access, Attempts, Group, sandbox};
use crate::text::last_output;

/// How long a process may take to end once its connection has closed.
pub(super) const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) const ADOPT: &str = "name no program, so that the driver builds the app of this folder, or \
    depend on llm_widgets and build with `--features iced/remote`";
const NO_DISPLAY: &str = "found no display; leave out --window, or run under `xvfb-run`";

/// A launched app. Dropping it ends the app and its children.
pub(super) struct Process {
    pub output: Output,
    pub attempts: Attempts,
    /// The app quits when this closes, which the system sees to even if the driver is killed.
    pub parent_socket: Option<TcpStream>,
    program: String,
    pub id: u32,
    has_window: bool,
    has_display: bool,
    /// What it runs once it has booted, which a wrapper may have replaced `program` with.
    executable: Option<PathBuf>,
    kill: Arc<Cleanup>,
    exit: Shared<oneshot::Receiver<ExitStatus>>,
    reaper: Option<JoinHandle<()>>,
}

impl Process {
    /// Starts `command` with this `access`, or with none, outside the sandbox.
    pub fn spawn(
        mut command: Command,
        launch: &LaunchOptions,
        access: Option<Access>,
        token: &Token,
    ) -> io::Result<Self> {
        let (program, attempts) =
            (command.get_program().display().to_string(), Attempts::default());
        let output = Output::new(token.clone())?;
        let (mut child, group) = match access {
            Some(access) => sandbox::spawn(command, &output.pipe, access, &attempts)?,
            None => Group::spawn(os::connect(&mut command, &output.pipe)?)?,
        };

        let id = child.id();
        let kill = Arc::new(Cleanup::new(move || drop(group)));
        let (kill_children, (report, exit)) = (Arc::clone(&kill), oneshot::channel());
        let reaper = Some(thread::spawn(move || {
            let status = child.wait();
            // At once, while the system cannot yet have given the id to another process.
            kill_children.run();
            let _ = report.send(status.unwrap_or_default());
        }));

        let exit = exit.shared();
        Ok(Self {
            output,
            attempts,
            parent_socket: None,
            program,
            id,
            has_window: launch.window,
            has_display: launch.has_display(),
            executable: None,
            kill,
            exit,
            reaper,
        })
    }

    /// Waits until the process has ended.
    pub async fn exit(&self) -> ExitStatus {
        self.exit.clone().await.unwrap_or_default()
    }

    /// How it has ended, if it has.
    pub fn status(&self) -> Option<ExitStatus> {
        self.exit().now_or_never()
    }

    /// Its last output and what the sandbox has kept it from, to end an error with.
    pub fn last_words(&self) -> String {
        let attempts =
            self.attempts.take().into_iter().filter(|note| note.kind == NoteKind::Blocked);
        last_output(&self.output.text())
            + &attempts.map(|note| format!("\n{note}")).collect::<String>()
    }

    /// Ends the app and its children, and returns once the app is gone.
    pub fn end(&mut self) {
        self.kill.run();
        self.parent_socket = None;
        if let Some(reaper) = self.reaper.take() {
            let _ = reaper.join();
        }
    }

    /// Explains an exit that came before the first screen.
    pub fn failure_to_start(&self, status: ExitStatus) -> Error {
        let (program, output, last) = (&self.program, self.output.text(), self.last_words());

        Error::new(match status.code() {
            Some(EXIT_NOT_REMOTE) => {
                format!("{program} was built without llm_widgets' `remote` feature; {ADOPT}")
            }
            _ if !lacks_display(&output) => format!(
                "{program} ended before it could be driven ({status}); check its arguments, and \
                 that it is an llm_widgets app built with `remote`{last}"
            ),
            _ if self.has_window => format!("{program} {NO_DISPLAY}"),
            _ => format!(
                "{program} looked for a display instead of running headless, as stock iced does; {ADOPT}{last}"
            ),
        })
        .ended(panic_in(&output).unwrap_or_else(|| ending(status)))
    }

    /// Fails if the crash in a first outcome is the machine's fault, and no finding about the app.
    pub fn check_boot(&mut self, status: &Status) -> Result<()> {
        self.executable = os::executable(self.id);

        if let Status::Ended(Ending::Crashed { message, .. }) = status
            && self.has_window
            && lacks_display(message)
        {
            bail!("{} {NO_DISPLAY}", self.program);
        }
        Ok(())
    }

    /// What to say of a crash that may come from the app's having been given no display.
    pub fn missing_display(&self, status: &Status) -> Option<Note> {
        let Status::Ended(Ending::Crashed { message, .. }) = status else { return None };
        // Xlib's callers seldom check that there is a display. iced itself does not link it.
        let links_xlib = |executable: &PathBuf| {
            let libraries = Command::new("ldd").arg(executable).output();
            libraries.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).contains("libX11."))
        };
        let is_likely = lacks_display(message)
            || message.contains("SIGSEGV") && self.executable.iter().any(links_xlib);
        let text = "the app uses the display by itself, and was given none; `--desktop` allows it";
        (is_likely && !self.has_display).then(|| Note::new(NoteKind::Blocked, text))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// The last panic that `output` tells of. The host cannot report one that comes before it starts.
fn panic_in(output: &str) -> Option<Ending> {
    let mut lines = output.rsplit_once(" panicked at ")?.1.lines();
    let (place, _column) = lines.next()?.strip_suffix(':')?.rsplit_once(':')?;
    let (file, line) = place.rsplit_once(':')?;
    let source = Some(Source::new(file.to_owned(), line.parse().ok()?));
    Some(Ending::Crashed { message: lines.next()?.to_owned(), source })
}

/// Whether `text` holds what winit says when it can reach neither X11 nor Wayland.
fn lacks_display(text: &str) -> bool {
    ["DISPLAY is", "XOpenDisplayFailed", "NoCompositor"].iter().any(|sign| text.contains(sign))
}

/// Tells an exit that the app chose from a death that it did not.
pub(super) fn ending(status: ExitStatus) -> Ending {
    // Windows has no signals: there, a fault is an exit code with the top bit set.
    match status.code() {
        Some(code) if code >= -1 => Ending::Exited { code },
        _ => Ending::Crashed { message: status.to_string(), source: None },
    }
}
