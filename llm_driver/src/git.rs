//! Asks git about the app's repository.

use std::path::Path;
use std::process::Command;

use crate::error::{Context, Result, bail};

/// What git prints for `args` in `folder`. An error has the first line of its complaint.
pub fn run(folder: &Path, args: &[&str]) -> Result<String> {
    output(command(folder).args(args))
}

/// As [`run`], for an answer of one line.
pub fn ask(folder: &Path, args: &[&str]) -> Result<String> {
    run(folder, args).map(|text| text.trim_end().to_owned())
}

/// Git in `folder`. It refreshes no index that it only has to read.
pub fn command(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(Path::new(".").join(folder)).env("GIT_OPTIONAL_LOCKS", "0");
    git.args(["-c", "core.quotePath=false", "-c", "diff.autoRefreshIndex=false"]);
    git
}

pub fn output(git: &mut Command) -> Result<String> {
    let output = git.output().cannot("run git")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
