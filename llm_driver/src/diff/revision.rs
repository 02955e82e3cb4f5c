//! Which commit is the base.

use std::path::{Path, PathBuf};

use crate::error::{Result, bail};
use crate::git;
use crate::text::clip;

/// Where the default branch may be, the surest first.
const DEFAULT_BRANCHES: [&str; 5] =
    ["origin/HEAD", "origin/main", "origin/master", "main", "master"];
const LONGEST_SUBJECT: usize = 50;

#[derive(Clone)]
pub(super) struct Revision {
    pub commit: String,
    /// `3fa2c1d "Add a cart"`
    pub name: String,
    /// One within its repository.
    pub folder: PathBuf,
}

impl Revision {
    /// The commit that is `wanted` in the repository around `folder`, or else the usual one.
    pub fn find(wanted: Option<&str>, folder: &Path) -> Result<Self> {
        let ask = |args: &[&str]| git::ask(folder, args);
        let commit_of = |name: &str| {
            ask(&["rev-parse", "--verify", "--end-of-options", &format!("{name}^{{commit}}")]).ok()
        };

        let is_shallow = match ask(&["rev-parse", "--is-shallow-repository"]) {
            Ok(answer) => answer == "true",
            Err(cause) => bail!(
                "`diff` compares with a commit, and git says: {cause}\nrun it in the app's git repository, or pass --base-program"
            ),
        };
        let remedy = |otherwise| match is_shallow {
            true => {
                "this clone is shallow, so run `git fetch --unshallow`, or in GitHub Actions check out with `fetch-depth: 0`"
            }
            false => otherwise,
        };
        let has_changes = || {
            let changes =
                [&["--untracked-files=no"][..], &["--untracked-files=all", "--", ":/*.rs"]];
            changes.iter().any(|flags| {
                ask(&[&["status", "--porcelain"], *flags].concat())
                    .is_ok_and(|list| !list.is_empty())
            })
        };

        let commit = match wanted.or_else(|| has_changes().then_some("HEAD")) {
            Some(name) => match commit_of(name) {
                Some(commit) => commit,
                None => bail!(
                    "there is no commit {name:?}; {}",
                    remedy("give --base a commit, a branch or a tag of this repository")
                ),
            },
            None => {
                let branch = DEFAULT_BRANCHES.into_iter().find_map(commit_of);
                match branch.and_then(|branch| ask(&["merge-base", "HEAD", &branch]).ok()) {
                    Some(commit) => commit,
                    None => bail!(
                        "HEAD shares no commit with a default branch; {}",
                        remedy("name the base with --base")
                    ),
                }
            }
        };
        let line = ask(&["show", "--no-patch", "--no-show-signature", "--format=%h %s", &commit])?;
        let (hash, subject) = line.split_once(' ').unwrap_or((&line, ""));
        Ok(Self {
            name: format!("{hash} {:?}", clip(subject, LONGEST_SUBJECT)),
            commit,
            folder: folder.to_owned(),
        })
    }
}
