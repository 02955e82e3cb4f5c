//! Runs a build, and passes on what cargo says of it.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, thread};

use anstream::adapter::strip_str;
use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};

use crate::cleanup::Cleanup;
use crate::error::{Context, Result, bail};
use crate::parallel::lock;

/// The width of cargo's progress bar, which cannot ask a terminal through a pipe.
const BAR_WIDTH: &str = "79";

/// What the latest build has last said of its progress.
static PROGRESS: Mutex<String> = Mutex::new(String::new());

/// How a build has ended.
#[derive(Default)]
pub(super) struct Finished {
    pub program: Option<PathBuf>,
    pub errors: Vec<Diagnostic>,
    /// The errors of the compiler and of cargo, as plain text.
    pub text: String,
}

impl Finished {
    /// The program, or else an error that has `remedy` and the compiler's words. Whoever asked for
    /// the build may not see this stderr.
    pub fn or_fail(self, package: &str, remedy: &str) -> Result<PathBuf> {
        let Some(program) = self.program else {
            bail!("cargo could not build {package}; {remedy}\n{}", self.text.trim_end())
        };
        Ok(program)
    }
}

/// The cargo that runs this program, or else the one on the `PATH`.
pub fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // Even `cargo tree` would write this cache to the target folder, which git may not ignore yet.
    cargo.env("CARGO_CACHE_RUSTC_INFO", "0");
    // A build script that runs `git status` would otherwise update the author's index.
    cargo.env("GIT_OPTIONAL_LOCKS", "0");
    cargo
}

/// How far the latest build has got, as in `Building 120/405: naga, winit`.
#[cfg(feature = "mcp")]
pub fn progress() -> String {
    let line = lock(&PROGRESS).clone();
    let without_bar = line.split_once('[').zip(line.split_once("] "));
    without_bar.map_or_else(|| line.clone(), |((verb, _), (_, count))| format!("{verb}{count}"))
}

pub(super) fn set_progress(text: &str) {
    text.clone_into(&mut lock(&PROGRESS));
}

/// Says on stderr what the build is doing.
pub(super) fn tell(text: &str) {
    set_progress(text);
    let _ = writeln!(io::stderr(), "{text}");
}

/// Runs `command`, which is a `cargo build` of one binary. The path `hidden` is cut from all that
/// it says. Warnings are dropped, as the author's own builds show them.
pub(super) fn build(command: &mut Command, hidden: Option<&str>) -> Result<Finished> {
    let shown = |text: &str| hidden.map_or_else(|| text.to_owned(), |path| text.replace(path, ""));

    command.args(["--message-format", "json", "--color", "always"]);
    command
        .envs([("CARGO_TERM_PROGRESS_WHEN", "always"), ("CARGO_TERM_PROGRESS_WIDTH", BAR_WIDTH)]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().cannot("run cargo")?;
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
    let child = Arc::new(Mutex::new(child));
    let running = Arc::clone(&child);
    let _kill = Cleanup::new(move || drop(lock(&running).kill()));

    let mut finished = Finished::default();
    let complaint = thread::scope(|scope| {
        let complaint = scope.spawn(|| relay(stderr, shown));
        for message in Message::parse_stream(BufReader::new(stdout)).flatten() {
            match message {
                Message::CompilerArtifact(built) if built.target.is_bin() => {
                    finished.program = built.executable.map(PathBuf::from);
                }
                Message::CompilerMessage(told) if told.message.level == DiagnosticLevel::Error => {
                    finished.text += &shown(told.message.rendered.as_deref().unwrap_or_default());
                    finished.errors.push(told.message);
                }
                _ => {}
            }
        }
        complaint.join().unwrap_or_default()
    });

    finished.text += &complaint;
    let status = lock(&child).wait().cannot("run cargo")?;
    Ok(Finished { program: finished.program.filter(|_| status.success()), ..finished })
}

/// Passes on cargo's lines, and in a terminal its progress bar. Gives those from its first error on.
fn relay(stderr: impl Read, shown: impl Fn(&str) -> String) -> String {
    let (mut stderr, mut complaint) = (BufReader::new(stderr), String::new());
    let is_terminal = io::stderr().is_terminal();

    while let Some(line) = read_line(&mut stderr).map(|line| shown(&line)) {
        let (plain, is_bar) = (strip_str(&line).to_string(), line.ends_with('\r'));
        if is_bar {
            set_progress(plain.trim());
        }
        if !is_bar && (plain.starts_with("error") || !complaint.is_empty()) {
            complaint += &plain;
        } else if is_terminal || !is_bar {
            let _ = anstream::stderr().write_all(line.as_bytes());
        }
    }
    if is_terminal {
        let _ = write!(anstream::stderr(), "\x1b[K");
    }
    complaint
}

/// The next line with its end, which for a progress bar is a carriage return.
fn read_line(reader: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    for byte in reader.bytes().map_while(Result::ok) {
        line.push(byte);
        if matches!(byte, b'\r' | b'\n') {
            break;
        }
    }
    (!line.is_empty()).then(|| String::from_utf8_lossy(&line).into_owned())
}
