//! Tells what `update` did that no screen shows. Only Linux keeps the counts that this needs.

/// What a call did besides computing.
pub(crate) struct Effects {
    pub did_io: bool,
    /// Whether it started a thread or a process.
    pub started_thread: bool,
}

/// Runs `work`, and tells what it did.
pub(crate) fn watch<T>(work: impl FnOnce() -> T) -> (T, Effects) {
    let before = counts();
    let result = work();
    let counts = before.zip(counts());

    // Reading the counts takes two calls.
    let did_io = counts.is_some_and(|(before, after)| after.calls > before.calls + 2);
    let started_thread = counts.is_some_and(|(before, after)| {
        after.threads > before.threads || after.children > before.children
    });
    (result, Effects { did_io, started_thread })
}

#[derive(Clone, Copy)]
struct Counts {
    /// The reads and writes of the whole process, since a new thread may be quick enough to end.
    calls: u64,
    threads: u64,
    /// The length of the list of child processes.
    children: usize,
}

#[cfg(target_os = "linux")]
fn counts() -> Option<Counts> {
    use std::fs::File;
    use std::os::unix::fs::{FileExt, MetadataExt};
    use std::sync::LazyLock;

    static FILES: LazyLock<Option<[File; 3]>> = LazyLock::new(|| {
        let open = |name| File::open(format!("/proc/{name}")).ok();
        Some([open("self/io")?, open("self/task")?, open("thread-self/children")?])
    });

    let [io, threads, children] = FILES.as_ref()?;
    let mut buffer = [0; 4096];
    let children = children.read_at(&mut buffer, 0).ok()?;
    let length = io.read_at(&mut buffer, 0).ok()?;
    let lines = str::from_utf8(&buffer[..length]).ok()?.lines();
    let calls = lines.filter(|line| line.starts_with("sysc"));

    Some(Counts {
        calls: calls.map(|line| line.rsplit(' ').next()?.parse::<u64>().ok()).sum::<Option<_>>()?,
        threads: threads.metadata().ok()?.nlink(),
        children,
    })
}

#[cfg(not(target_os = "linux"))]
fn counts() -> Option<Counts> {
    None
}
