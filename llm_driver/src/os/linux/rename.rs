//! Renames what the sandbox's mounts would refuse with `EXDEV`: a folder that an overlay has not
//! made itself, and anything from one mount to another.

use std::fs::{self, Metadata, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{copy_up, sys};

/// Gets each file ready before it moves.
type Prepare<'a> = &'a dyn Fn(&Path) -> io::Result<()>;

/// As `renameat2`.
pub(super) fn rename(from: &Path, to: &Path, flags: u32, prepare: Prepare<'_>) -> io::Result<()> {
    match sys::rename(from, to, flags) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
        result => return result,
    }
    // Once it is beside `to`, the kernel can rename it, and so decides whether `to` may be replaced.
    let staged = to.with_file_name(format!(".moving-{:016x}", fastrand::u64(..)));
    let moved = carry(from, &staged, prepare).and_then(|()| {
        if flags & libc::RENAME_EXCHANGE == 0 {
            return sys::rename(&staged, to, flags);
        }
        carry(to, from, prepare)?;
        fs::rename(&staged, to)
    });
    if moved.is_err() {
        let _ = carry(&staged, from, prepare);
    }
    moved
}

/// Moves `from` to `to` piece by piece. A file on the same mount keeps its identity.
fn carry(from: &Path, to: &Path, prepare: Prepare<'_>) -> io::Result<()> {
    prepare(from)?;
    let original = from.symlink_metadata()?;
    if original.is_dir() {
        return carry_folder(from, to, &original, prepare);
    }
    match fs::rename(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            copy_up::duplicate(from, to)?;
            fs::remove_file(from)
        }
        result => result,
    }
}

fn carry_folder(
    from: &Path,
    to: &Path,
    original: &Metadata,
    prepare: Prepare<'_>,
) -> io::Result<()> {
    // A folder that is read-only can be neither emptied nor given another parent.
    fs::set_permissions(from, Permissions::from_mode(original.permissions().mode() | 0o700))?;
    if fs::rename(from, to).is_err() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)?.collect::<io::Result<Vec<_>>>()? {
            carry(&entry.path(), &to.join(entry.file_name()), prepare)?;
        }
        fs::remove_dir(from)?;
    }
    copy_up::set_times(to, original)?;
    fs::set_permissions(to, original.permissions())
}
