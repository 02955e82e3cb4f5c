//! Asks git which lines have changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::git;

/// The changed lines of each file, by its path from the repository's root.
pub(super) type Edits = BTreeMap<PathBuf, Vec<u32>>;

/// The root of the repository that `folder` is in, and how its files differ from `revision`.
pub(super) fn read(revision: &str, folder: &Path) -> Result<(PathBuf, Edits)> {
    let git = |folder: &Path, args: &[&str]| {
        git::run(folder, args).map_err(|cause| {
            Error::new(format_args!(
                "cannot compare with {revision}: {cause}\ngive --changed a commit or a branch of the app's repository"
            ))
        })
    };
    let root = PathBuf::from(git(folder, &["rev-parse", "--show-toplevel"])?.trim_end());
    let plain = ["--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--no-relative"];
    let args = [&["diff", "-U0"], &plain[..], &["--end-of-options", revision, "--"]].concat();
    let mut edits = parse(&git(&root, &args)?);

    // A new module is part of the change, even before it is added.
    let untracked = git(&root, &["ls-files", "-z", "--others", "--exclude-standard", "*.rs"])?;
    for path in untracked.split_terminator('\0') {
        let lines = fs::read_to_string(root.join(path)).unwrap_or_default().lines().count();
        edits.insert(path.into(), (1..=lines as u32).collect());
    }
    Ok((dunce::canonicalize(&root).unwrap_or(root), edits))
}

pub(super) fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "rs")
}

fn parse(patch: &str) -> Edits {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_gives_its_new_lines_and_those_around_removed_ones() {
        let patch = "diff --git a b.rs a b.rs\n--- a b.rs\t\n+++ a b.rs\t\n@@ -1 +1,2 @@ fn a\n+++ x\n+y\n@@ -9 +9,0 @@\n-z";
        assert_eq!(parse(patch), [("a b.rs".into(), vec![1, 2, 9, 10])].into());
    }
}
