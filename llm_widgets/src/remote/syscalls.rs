//! Tells whether the app's code read or wrote anything, as when `update` saves a file.

/// Runs `work`, and tells whether it did any I/O. Only Linux keeps the count that this needs.
pub(super) fn watch<T>(work: impl FnOnce() -> T) -> (T, bool) {
    let before = count();
    let worked = work();

    // Reading the count is itself one call.
    (worked, before.zip(count()).is_some_and(|(before, after)| after > before + 1))
}

/// How many read and write calls this thread has made.
#[cfg(target_os = "linux")]
fn count() -> Option<u64> {
    use std::fs::File;
    use std::os::unix::fs::FileExt;

    thread_local!(static COUNTERS: Option<File> = File::open("/proc/thread-self/io").ok());

    let mut buffer = [0; 256];
    let length = COUNTERS.with(|file| file.as_ref()?.read_at(&mut buffer, 0).ok())?;
    let lines =
        str::from_utf8(&buffer[..length]).ok()?.lines().filter(|line| line.starts_with("sysc"));

    lines.map(|line| line.rsplit(' ').next()?.parse::<u64>().ok()).sum()
}

#[cfg(not(target_os = "linux"))]
fn count() -> Option<u64> {
    None
}
