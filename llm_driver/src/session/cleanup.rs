//! Keeps track of what launches leave on the machine, so that even Ctrl-C can clear it away.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

static LIVE: Mutex<Live> = Mutex::new(Live { trees: BTreeSet::new(), folders: BTreeSet::new() });

struct Live {
    trees: BTreeSet<u32>,
    folders: BTreeSet<PathBuf>,
}

/// A process and its descendants.
#[derive(Clone, Copy)]
pub(super) struct Tree(u32);

/// A temporary folder that only this user can enter. Dropping it removes it.
pub(super) struct Folder(PathBuf);

/// Ends every launched app, removes their homes, and exits with `code`.
///
/// Call this from a Ctrl-C handler in place of [`std::process::exit`], which drops no
/// [`Session`](crate::Session).
pub fn exit(code: i32) -> ! {
    // Held to the end, so that no other thread launches an app or reports these as crashed.
    let live = live();

    live.trees.iter().copied().for_each(kill);
    for folder in &live.folders {
        let _ = fs::remove_dir_all(folder);
    }
    process::exit(code)
}

impl Tree {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);

        let mut live = live();
        let child = command.spawn()?;
        let root = child.id();
        live.trees.insert(root);
        Ok((child, Self(root)))
    }

    /// Kills them all. Only the first call does anything, as the id may be reused afterwards.
    pub fn kill(self) {
        let mut live = live();
        if live.trees.remove(&self.0) {
            kill(self.0);
        }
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

#[cfg(unix)]
fn kill(root: u32) {
    use nix::sys::signal::{Signal, killpg};

    // It fails where nothing is left to kill.
    let _ = killpg(nix::unistd::Pid::from_raw(root.cast_signed()), Signal::SIGKILL);
}

#[cfg(windows)]
fn kill(root: u32) {
    // It fails where nothing is left to kill.
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &root.to_string()]).output();
}
