//! Tells the writes that only log from those that do something.

use std::ffi::OsStr;
use std::io::Write;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};

static IS_COUNTING: AtomicBool = AtomicBool::new(false);
static WRITES: AtomicU64 = AtomicU64::new(0);

/// Runs `work`, and counts the writes of any thread to stdout, stderr and log files meanwhile.
pub(crate) fn count<T>(work: impl FnOnce() -> T) -> (T, u64) {
    WRITES.store(0, SeqCst);
    IS_COUNTING.store(true, SeqCst);
    let result = work();
    IS_COUNTING.store(false, SeqCst);
    (result, WRITES.load(SeqCst))
}

/// Notes a write. A signal handler may make one, so this neither allocates nor locks.
pub(super) fn note(fd: RawFd) {
    if IS_COUNTING.load(SeqCst)
        && ([libc::STDOUT_FILENO, libc::STDERR_FILENO].contains(&fd) || leads_to_log(fd))
    {
        WRITES.fetch_add(1, SeqCst);
    }
}

fn leads_to_log(fd: RawFd) -> bool {
    let (mut link, mut path) = ([0_u8; 32], [0_u8; 1024]);
    let _ = write!(&mut link[..], "/proc/self/fd/{fd}");
    // SAFETY: The link ends in a zero, and no more than the path's length is written.
    let length =
        unsafe { libc::readlink(link.as_ptr().cast(), path.as_mut_ptr().cast(), path.len()) };
    usize::try_from(length).is_ok_and(|length| is_log(OsStr::from_bytes(&path[..length]).as_ref()))
}

/// Whether a file is named as logs are, as `app.log`, `app.log.2` and `logs/today.txt` are.
fn is_log(path: &Path) -> bool {
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    let mut parts = path.file_name().unwrap_or_default().as_bytes().split(|&byte| byte == b'.');
    folder == "log" || folder == "logs" || parts.any(|part| part == b"log")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_known_by_its_name_or_its_folder() {
        for path in ["/a/app.log", "/a/app.log.2026-01-02", "/a/log.txt", "/a/logs/today.txt"] {
            assert!(is_log(path.as_ref()), "{path}");
        }
        for path in ["/a/catalog.json", "/logs/a/notes.txt", "/a/login", "socket:[7]"] {
            assert!(!is_log(path.as_ref()), "{path}");
        }
    }
}
