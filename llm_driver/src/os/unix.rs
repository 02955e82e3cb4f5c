//! What Linux, macOS and the BSDs have in common.

pub mod files;
mod group;
pub(super) mod watchdog;

pub use group::Group;

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Lets `command` outlive this process and its terminal's Ctrl-C.
pub fn detach(command: &mut Command) {
    command.process_group(0);
}

/// The file that a process runs, if the system tells.
pub fn executable(process: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{process}/exe")).ok()
}

/// Tries to make the file `name` in the home that it is given, and then in the folder `other`.
pub fn write_probe(name: &str, other: &Path) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", r#"echo >"$HOME/$1"; echo >"$2/$1""#, "sh", name]).arg(other);
    shell
}
