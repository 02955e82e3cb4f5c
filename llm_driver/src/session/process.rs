//! The process of a launched app.

use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::thread::{self, JoinHandle};

use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::Shared;
use llm_schema::environment::EXIT_NOT_REMOTE;
use llm_schema::wire::Secret;
use tokio::net::TcpStream;

use super::cleanup::Tree;
use super::home::Home;
use super::output::Output;
use crate::{Ending, Error, Status};

/// A launched app. Dropping it ends the app and its children, and then removes its home.
pub(super) struct Process {
    program: PathBuf,
    has_window: bool,
    tree: Tree,
    output: Output,
    exit: Shared<oneshot::Receiver<ExitStatus>>,
    reaper: Option<JoinHandle<()>>,
    /// The app quits when this closes, which the system sees to even if the driver is killed.
    lifeline: Option<TcpStream>,
    _home: Option<Home>,
}

impl Process {
    /// Runs `command`, and keeps `secrets` out of its output.
    pub fn spawn(
        mut command: Command,
        home: Option<Home>,
        secrets: Vec<Secret>,
        has_window: bool,
    ) -> Result<Self, Error> {
        let program = PathBuf::from(command.get_program());
        let output = Output::capture(command.stdin(Stdio::null()), secrets)
            .map_err(Error::io("capture the app's output"))?;
        let (mut child, tree) = Tree::spawn(&mut command)
            .map_err(|source| Error::CannotRun { program: program.clone(), source })?;

        let (report, exit) = oneshot::channel();
        let reaper = thread::Builder::new().name("app reaper".into()).spawn(move || {
            let status = child.wait();
            // At once, while the system cannot yet have given the id to another process.
            tree.kill();
            let _ = report.send(status.unwrap_or_default());
        });
        let reaper = reaper.inspect_err(|_| tree.kill()).map_err(Error::io("watch the app"))?;

        Ok(Self {
            program,
            has_window,
            tree,
            output,
            exit: exit.shared(),
            reaper: Some(reaper),
            lifeline: None,
            _home: home,
        })
    }

    pub fn hold(&mut self, lifeline: TcpStream) {
        self.lifeline = Some(lifeline);
    }

    pub fn output(&self) -> String {
        self.output.text()
    }

    /// Waits until the process has ended.
    pub async fn exit(&self) -> ExitStatus {
        self.exit.clone().await.unwrap_or_default()
    }

    /// Ends the app and its children, and returns once the app is gone.
    pub fn end(&mut self) {
        self.tree.kill();
        self.lifeline = None;
        if let Some(reaper) = self.reaper.take() {
            let _ = reaper.join();
        }
    }

    /// Explains an exit that came before the first screen.
    pub fn failure_to_start(&self, status: ExitStatus) -> Error {
        let (program, output) = (self.program.clone(), self.output());

        match status.code() {
            Some(EXIT_NOT_REMOTE) => Error::NotRemote { program },
            _ if !lacks_display(&output) => Error::EndedEarly { program, status, output },
            _ if self.has_window => Error::NoDisplay { program },
            _ => Error::StockIced { program, output },
        }
    }

    /// Fails if the crash in a first outcome is the machine's fault, and no finding about the app.
    pub fn check_boot(&self, status: &Status) -> Result<(), Error> {
        match status {
            Status::Ended(Ending::Crashed { message, .. })
                if self.has_window && lacks_display(message) =>
            {
                Err(Error::NoDisplay { program: self.program.clone() })
            }
            _ => Ok(()),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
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
