//! A change to one file, which can be shown, made and taken back.

use std::path::{Path, PathBuf};
use std::{env, fs};

use similar::TextDiff;

use crate::cli::print;
use crate::disk;
use crate::error::{Context, Result};

/// A file as it is, unless it is new, and as it is to be.
#[derive(Clone)]
pub(super) struct Edit {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: String,
}

impl Edit {
    pub fn new(path: PathBuf, after: String) -> Result<Self> {
        let before = path.exists().then(|| fs::read_to_string(&path)).transpose();
        Ok(Self { before: before.cannot(format_args!("read {}", path.display()))?, path, after })
    }

    pub fn apply(&self) -> Result<()> {
        disk::replace(&self.path, &self.after)
    }

    /// Puts the file back as it was, and removes the folders that a new one leaves empty.
    pub fn undo(&self) {
        match &self.before {
            Some(before) => disk::replace(&self.path, before).unwrap_or_else(print::error),
            None if fs::remove_file(&self.path).is_ok() => {
                drop(self.path.ancestors().skip(1).try_for_each(fs::remove_dir))
            }
            None => {}
        }
    }

    pub fn show(&self) {
        let path = near(&self.path).display();
        let Some(before) = &self.before else { return print::text(format_args!("Create {path}")) };

        let [before, after] = [before, &self.after].map(|text| text.replace('\r', ""));
        let diff =
            TextDiff::from_lines(&before, &after).unified_diff().context_radius(1).to_string();
        print::text(format_args!("Change {path}:\n{diff}"));
    }
}

/// `path` from the current folder, if it is within that.
pub(super) fn near(path: &Path) -> &Path {
    path.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(path)
}
