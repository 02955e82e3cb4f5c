//! Runs a script in the place of an app, among files that the test has made.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use e2e::{Run, binary};
use tempfile::TempDir;

/// Ids that need no account: a user with its group, and another group of that user's.
const USER: &str = "4242";
const TEAM: &str = "4243";

/// What the scripts in Python start with. `refused` says that a call fails with `errno`.
const PRELUDE: &str = r"
import ctypes, errno, os, platform, socket, subprocess, sys
def call(number, *arguments):
    libc = ctypes.CDLL(None, use_errno=True)
    result = libc.syscall(number, *[ctypes.c_long(a) if type(a) is int else a for a in arguments])
    if result < 0: raise OSError(ctypes.get_errno(), 'failed')
    return result
def refused(expected, work):
    try: work()
    except OSError as error: assert error.errno == expected, error
    else: raise AssertionError('it was allowed')
is_x86 = platform.machine() == 'x86_64'
";

/// The driver's current folder `here`, and a folder `outside` that no overlay covers.
pub struct Stage {
    root: TempDir,
    driver: PathBuf,
    /// The words before the driver's own.
    prefix: Vec<String>,
}

impl Stage {
    pub fn new() -> Self {
        let root = TempDir::new_in("/var/tmp").unwrap();
        for name in ["here", "outside", "home", "tmp"] {
            fs::create_dir(root.path().join(name)).unwrap();
        }
        Self { root, driver: binary("llm-driver").to_owned(), prefix: Vec::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    /// Runs `script` in `here`, with no driver.
    pub fn prepare(self, script: &str) -> Self {
        shell(script, &self.path("here"));
        self
    }

    /// Runs the driver by way of this command.
    pub fn under(mut self, words: &[&str]) -> Self {
        self.prefix = words.iter().map(ToString::to_string).collect();
        self
    }

    /// Runs the driver as a user other than root. All in `here` gets that user's second group, if
    /// there is one.
    pub fn unprivileged(mut self) -> Self {
        let root = self.root.path();
        if shell("id -u", root) != "0" {
            shell("chgrp -hR $(id -G | tr ' ' '\n' | tail -n 1) here", root);
            return self;
        }
        fs::copy(&self.driver, self.path("llm-driver")).unwrap();
        fs::set_permissions(root, Permissions::from_mode(0o755)).unwrap();
        shell(&format!("chown -hR {USER}:{USER} . && chgrp -hR {TEAM} here"), root);
        self.driver = self.path("llm-driver");
        self.under(&["setpriv", "--reuid", USER, "--regid", USER, "--groups", TEAM])
    }

    /// `llm-driver look` with `flags`, on the `app` that follows them.
    pub fn command(&self, flags: &[&str], app: &[&str]) -> Command {
        let mut command = Command::new("env");
        command.args(&self.prefix).arg(&self.driver).arg("look").args(flags).arg("--").args(app);
        command.current_dir(self.path("here")).env_clear().env("PATH", "/usr/bin:/bin");
        command.env("HOME", self.path("home")).env("TMPDIR", self.path("tmp"));
        command
    }

    /// Runs a shell script to its end. As it is no app, the driver then prints its output and each
    /// attempt that was blocked.
    #[track_caller]
    pub fn sh(&self, flags: &[&str], script: &str) -> Run {
        finished(self.command(flags, &["sh", "-ec", script]))
    }

    /// As [`sh`](Self::sh).
    #[track_caller]
    pub fn python(&self, flags: &[&str], script: &str) -> Run {
        finished(self.command(flags, &["python3", "-c", &python(script)]))
    }
}

pub fn python(script: &str) -> String {
    format!("{PRELUDE}{script}")
}

#[track_caller]
fn finished(mut command: Command) -> Run {
    let run = Run::from(command.output().unwrap());
    run.assert_stderr_has("(exit status: 0)");
    run
}

#[track_caller]
pub fn shell(script: &str, folder: &Path) -> String {
    let output = Command::new("sh").args(["-ec", script]).current_dir(folder).output().unwrap();
    Run::from(output).assert_code(0).stdout.trim().to_owned()
}
