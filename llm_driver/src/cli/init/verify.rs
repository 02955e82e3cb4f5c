//! Finds out whether an adopted app still builds, from the dependencies that it had.

use std::collections::BTreeSet;
use std::process::Stdio;

use super::manifest::Project;
use crate::app::App;
use crate::build::{Binary, LIBRARY, Workspace};
use crate::error::{Context, Result, bail};
use crate::text::last_lines;

/// Each crate that the app is built from on this system, as `name vVERSION (source)`.
pub(super) fn dependencies(project: &Project<'_>) -> Result<BTreeSet<String>> {
    let mut tree = project.binary.selection("tree", &project.workspace.manifest());
    tree.args(["--edges", "normal,build", "--prefix", "none"]);
    let tree = tree.output().cannot("run cargo")?;
    if !tree.status.success() {
        bail!(
            "cargo cannot resolve the dependencies:\n{}",
            last_lines(&String::from_utf8_lossy(&tree.stderr))
        );
    }
    Ok(String::from_utf8_lossy(&tree.stdout)
        .lines()
        .map(|line| line.trim_end_matches(" (*)").to_owned())
        .collect())
}

/// Fails unless the app has all the dependencies from `before`, and no second copy of iced's.
pub(super) fn compare(project: &Project<'_>, before: &BTreeSet<String>) -> Result<()> {
    let after = dependencies(project)?;
    let name = |line: &str| line.split(' ').next().unwrap_or_default().to_owned();

    if let Some(lost) = before.difference(&after).next() {
        bail!(
            "llm_widgets needs a newer {} than {lost}, which the app ships; if that is fine, run `cargo update -p {0}` first",
            name(lost)
        );
    }
    let is_second =
        |new: &&String| new.starts_with("iced") && before.iter().any(|old| name(old) == name(new));
    let doubled: Vec<_> = after.difference(before).filter(is_second).map(|it| name(it)).collect();
    if !doubled.is_empty() {
        bail!(
            "{LIBRARY} would get other copies of {} than iced does; add those to [patch.crates-io] too",
            doubled.join(", ")
        );
    }
    Ok(())
}

/// Whether the app compiles, with cargo's progress and errors on stderr.
pub(super) fn compiles(project: &Project<'_>, with_remote: bool) -> Result<bool> {
    let (binary, manifest) = (&project.binary, project.workspace.manifest());
    let mut check = binary.selection("check", &manifest);
    check.args(["--bin", &binary.target.name]);
    if with_remote {
        // The manifests have changed since the project was read.
        let workspace = Workspace::read(Some(&manifest))?;
        let package = App::package(binary.package.name.as_str()).bin(&binary.target.name);
        check = Binary::find(&workspace, &package)?.command(&workspace, "check", &manifest);
    }
    Ok(check.stdin(Stdio::null()).stdout(Stdio::null()).status().cannot("run cargo")?.success())
}
