//! Runs a binary in a clean environment, and checks what it did.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::{env, fmt};

use crate::binaries::{binary, is_about_e2e, workspace};

/// `llm-driver` with these arguments.
#[track_caller]
pub fn driver(args: impl IntoIterator<Item: AsRef<OsStr>>) -> Invocation {
    const STARTING: [&str; 8] = ["look", "do", "replay", "test", "explore", "diff", "task", "mcp"];

    let mut args = args.into_iter().peekable();
    let command = args.next_if(|first| STARTING.iter().any(|name| first.as_ref() == *name));
    let flag = command.as_ref().and(needed_flag());
    program("llm-driver").args(command).args(flag).args(args)
}

/// Whether this is Wine, which enforces no sandbox. `.ci/systems` says so.
pub fn is_wine() -> bool {
    env::var_os("E2E_WINE").is_some()
}

/// What this system needs before it takes any kind of step.
fn needed_flag() -> Option<&'static str> {
    cfg!(windows).then(|| if is_wine() { "--no-sandbox" } else { "--allow-net" })
}

/// The workspace's binary with this name. It sees no model, key, proxy or display of the user's.
#[track_caller]
pub fn program(name: &str) -> Invocation {
    let mut command = Command::new(binary(name));
    command.current_dir(workspace());
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());

    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(sways_a_test)) {
        command.env_remove(name);
    }
    // An app that the user has left open must not stand in for a missing one.
    command.env("XDG_RUNTIME_DIR", binary(name).with_file_name("runtime"));
    Invocation(command)
}

fn sways_a_test(variable: &str) -> bool {
    const STARTS: [&str; 8] =
        ["LLM_", "OPENAI_", "AZURE_", "ANTHROPIC_", "GEMINI_", "OLLAMA_", "WAYLAND_", "CLICOLOR"];
    const ENDS: [&str; 3] = ["_API_KEY", "_PROXY", "DISPLAY"];

    let variable = variable.to_uppercase();
    STARTS.iter().any(|start| variable.starts_with(start))
        || ENDS.iter().any(|end| variable.ends_with(end))
        || is_about_e2e(&variable)
        || ["CI", "RUST_BACKTRACE"].contains(&variable.as_str())
}

/// A command that has yet to run.
#[derive(Debug)]
#[must_use]
pub struct Invocation(Command);

/// What a command did. Each assertion that fails prints all of it.
#[derive(Debug)]
pub struct Run {
    /// The exit status, unless a signal ended it.
    pub code: Option<i32>,
    /// All of stdout.
    pub stdout: String,
    /// All of stderr.
    pub stderr: String,
}

impl Invocation {
    /// Adds an argument.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    /// Adds arguments.
    pub fn args(mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.0.args(args);
        self
    }

    /// Names the workspace's binary `name` as the app. Later arguments are the app's own.
    #[track_caller]
    pub fn app(self, name: &str) -> Self {
        self.arg("--").arg(binary(name))
    }

    /// Names the counter as the app. Later arguments are the counter's own.
    pub fn counter(self) -> Self {
        self.app("counter_app")
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    /// Runs it in `folder`.
    pub fn within(mut self, folder: impl AsRef<Path>) -> Self {
        self.0.current_dir(folder);
        self
    }

    /// Gives it `text` to read, and then the end of its input.
    pub fn stdin(mut self, text: &str) -> Self {
        let mut file = tempfile::tempfile().expect("a temporary file can be made");
        file.write_all(text.as_bytes()).and_then(|()| file.rewind()).expect("it can be written");
        self.0.stdin(file);
        self
    }

    /// Runs it to its end.
    pub fn run(mut self) -> Run {
        self.0.output().expect("the binary can be run").into()
    }

    /// Starts it, with pipes from stdout and stderr.
    pub fn spawn(mut self) -> Child {
        self.0.spawn().expect("the binary can be run")
    }

    /// The command itself, for a test that needs more control.
    pub fn into_command(self) -> Command {
        self.0
    }
}

impl Run {
    /// Asserts the exit status.
    #[track_caller]
    pub fn assert_code(&self, code: i32) -> &Self {
        self.assert(self.code == Some(code), format_args!("the exit status to be {code}"))
    }

    /// Asserts that stdout is exactly `text` and a line break.
    #[track_caller]
    pub fn assert_stdout(&self, text: &str) -> &Self {
        let holds = self.stdout.strip_suffix('\n') == Some(text);
        self.assert(holds, format_args!("stdout to be:\n{text}"))
    }

    /// Asserts that stdout contains `text`.
    #[track_caller]
    pub fn assert_stdout_has(&self, text: &str) -> &Self {
        self.assert(self.stdout.contains(text), format_args!("stdout to contain: {text}"))
    }

    /// Asserts that stderr contains `text`.
    #[track_caller]
    pub fn assert_stderr_has(&self, text: &str) -> &Self {
        self.assert(self.stderr.contains(text), format_args!("stderr to contain: {text}"))
    }

    /// Asserts that neither stream contains `text`.
    #[track_caller]
    pub fn assert_lacks(&self, text: &str) -> &Self {
        let holds = !self.stdout.contains(text) && !self.stderr.contains(text);
        self.assert(holds, format_args!("no output to contain: {text}"))
    }

    /// Each line of stdout, which must be JSON.
    #[track_caller]
    pub fn json_lines(&self) -> Vec<serde_json::Value> {
        match self.stdout.lines().map(serde_json::from_str).collect() {
            Ok(values) => values,
            Err(error) => panic!("expected JSON on each line of stdout: {error}\n{self}"),
        }
    }

    #[track_caller]
    fn assert(&self, holds: bool, expectation: fmt::Arguments<'_>) -> &Self {
        assert!(holds, "expected {expectation}\n{self}");
        self
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { code, stdout, stderr } = self;
        write!(f, "── exit status: {code:?}\n── stdout:\n{stdout}── stderr:\n{stderr}")
    }
}
