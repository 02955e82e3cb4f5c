//! Keeps track of what launches leave on the machine, so that even Ctrl-C can clear it away.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

use super::group::Group;

static LIVE: Mutex<Live> =
    Mutex::new(Live { launches: 0, trees: BTreeMap::new(), folders: BTreeSet::new() });

struct Live {
    launches: u64,
    trees: BTreeMap<Tree, Group>,
    folders: BTreeSet<PathBuf>,
}

/// A process and its descendants, by the number of their launch: the system reuses process ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tree(u64);

/// A temporary folder that only this user can enter. Dropping it removes it.
pub(super) struct Folder(PathBuf);

/// Ends every launched app, removes their homes, and exits with `code`.
///
/// Call this from a Ctrl-C handler in place of [`std::process::exit`], which drops no
/// [`Session`](crate::Session).
pub fn exit(code: i32) -> ! {
    // Held to the end, so that no other thread launches an app or reports these as crashed.
    let mut live = live();

    live.trees.clear();
    for folder in &live.folders {
        let _ = fs::remove_dir_all(folder);
    }
    process::exit(code)
}

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let mut live = live();
        let (child, group) = Group::spawn(command)?;

        live.launches += 1;
        let tree = Self(live.launches);
        live.trees.insert(tree, group);
        Ok((child, tree))
    }

    /// Kills them all. Only the first call does anything.
    pub fn kill(self) {
        live().trees.remove(&self);
    }
}

impl Folder {
    pub fn new(prefix: &str) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        // On Windows the folder is within the user's profile, whose permissions it inherits.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));

        let mut live = live();
        let path = builder.prefix(prefix).tempdir()?.keep();
        live.folders.insert(path.clone());
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
        live().folders.remove(&self.0);
    }
}

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}
