//! Copies the files into an overlay's upper folder that the kernel will not.
//!
//! A user namespace that needs no privilege knows one user and one group. The kernel answers
//! `EOVERFLOW` to a write that would copy up a file or a folder of any other, such as one that is
//! shared with a team. The copies made here belong to the user, who keeps the same rights to them.

use std::fs::{self, File, FileTimes, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use nix::unistd::{AccessFlags, access, getegid, geteuid};

/// Whether `file` has another owner or group than the user's.
pub(super) fn is_foreign(file: &Metadata) -> bool {
    file.uid() != geteuid().as_raw() || file.gid() != getegid().as_raw()
}

/// Makes `copy` like `original`. A folder's copy is empty, since an overlay merges the two.
pub(super) fn copy(original: &Path, copy: &Path) -> io::Result<()> {
    let (file, parent) = (original.symlink_metadata()?, copy.parent().unwrap_or(copy));
    let parent_before = parent.metadata()?;

    fs::set_permissions(parent, Permissions::from_mode(0o700))?;
    let made = if file.is_dir() { fs::create_dir(copy) } else { duplicate(original, copy) };
    set_times(parent, &parent_before)?;
    fs::set_permissions(parent, parent_before.permissions())?;
    made?;
    if file.is_symlink() {
        return Ok(());
    }
    set_times(copy, &file)?;

    let rights =
        [(AccessFlags::R_OK, 0o400), (AccessFlags::W_OK, 0o200), (AccessFlags::X_OK, 0o100)];
    let held = rights.into_iter().filter(|&(right, _)| access(original, right).is_ok());
    let mode = held.fold(file.mode() & 0o1077, |mode, (_, bit)| mode | bit);
    fs::set_permissions(copy, Permissions::from_mode(mode))
}

/// Copies a link, or a plain file with its mode and times.
pub(super) fn duplicate(original: &Path, copy: &Path) -> io::Result<()> {
    let file = original.symlink_metadata()?;
    if file.is_symlink() {
        std::os::unix::fs::symlink(original.read_link()?, copy)
    } else if file.is_file() {
        fs::copy(original, copy)?;
        set_times(copy, &file)
    } else {
        Err(io::ErrorKind::Unsupported.into())
    }
}

pub(super) fn set_times(path: &Path, like: &Metadata) -> io::Result<()> {
    File::open(path)?
        .set_times(FileTimes::new().set_accessed(like.accessed()?).set_modified(like.modified()?))
}
