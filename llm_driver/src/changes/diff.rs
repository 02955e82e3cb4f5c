//! Asks git which lines have changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::{Context, Result, bail};

/// The changed lines of each file, by its path from the repository's root.
pub(super) type Edits = BTreeMap<PathBuf, Vec<u32>>;

/// The root of the repository that `folder` is in, and how its files differ from `revision`.
pub(super) fn read(revision: &str, folder: &Path) -> Result<(PathBuf, Edits)> {
    let git = |args: &[&str]| {
        let mut git = Command::new("git");
        git.current_dir(Path::new(".").join(folder))
            .args(["-c", "core.quotePath=false"])
            .args(args);
        let output = git.output().cannot("run git, which --changed needs")?;
        if !output.status.success() {
            let cause = String::from_utf8_lossy(&output.stderr);
            bail!(
                "cannot compare with {revision}: {}\ngive --changed a commit or a branch of the app's repository",
                cause.lines().next().unwrap_or_default()
            );
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    };
    let root = PathBuf::from(git(&["rev-parse", "--show-toplevel"])?.trim_end());
    let plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--no-relative"];
    let patch =
        git(&[&["diff", "-U0"], &plain[..], &["--end-of-options", revision, "--"]].concat())?;
    Ok((root.canonicalize().unwrap_or(root), parse(&patch)))
}

pub(super) fn parse(patch: &str) -> Edits {
    let (mut edits, mut path, mut is_header) = (Edits::new(), PathBuf::new(), false);

    for line in patch.lines() {
        is_header = line.starts_with("diff ") || is_header && !line.starts_with("@@");
        if let Some(name) = line.strip_prefix("+++ ").filter(|_| is_header) {
            path = name.trim_end_matches('\t').into();
        } else if let Some((start, count)) = new_lines(line) {
            // Lines that were only removed lay between this one and the next.
            let count = if count == 0 { 2 } else { count };
            edits.entry(path.clone()).or_default().extend(start..start + count);
        }
    }
    edits
}

/// `(41, 3)` for `@@ -40,2 +41,3 @@`.
fn new_lines(line: &str) -> Option<(u32, u32)> {
    let range = line.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
    let (start, count) = range.split_once(',').unwrap_or((range, "1"));
    start.parse().ok().zip(count.parse().ok())
}
