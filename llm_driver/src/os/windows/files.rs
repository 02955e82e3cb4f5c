//! Files and folders on Windows. All are within the user's profile, whose permissions they inherit.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::os::windows::fs::{symlink_dir, symlink_file};
use std::path::Path;

use tempfile::TempDir;

/// The variables that name a user's home.
pub const HOME_VARIABLES: &[&str] = &["HOME", "USERPROFILE"];

/// The variables that lead to a user's files, and their places within a home.
pub const HOME_PLACES: &[(&str, &str)] =
    &[("APPDATA", r"AppData\Roaming"), ("LOCALAPPDATA", r"AppData\Local")];

/// A temporary folder, which is removed when this is dropped.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new(prefix: &str) -> io::Result<Self> {
        TempDir::with_prefix(prefix).map(Self)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// Makes `folder` with its parents, for this user alone.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// The options that create a file for this user alone.
pub fn private_options() -> OpenOptions {
    File::options()
}

/// Makes a symbolic link at `link`, which Windows allows only in Developer Mode.
pub fn link(original: &Path, link: &Path) -> io::Result<()> {
    if original.is_dir() { symlink_dir(original, link) } else { symlink_file(original, link) }
}

/// Removes a file or a symbolic link. A link to a folder counts as a folder.
pub fn unlink(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|_| fs::remove_dir(path))
}

/// Whether a failure to replace a file may pass by itself. Windows refuses while the old file is
/// open, as it is for a moment in a virus scanner.
pub fn is_transient(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::PermissionDenied
}

/// Makes `folder` alone: an app on Windows opens links and dialogs without another program.
pub fn create_stand_ins(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)
}
