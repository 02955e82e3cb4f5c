//! Finds the real work that an app is doing: threads that are not idle, child processes and open
//! network connections.
//!
//! A task that waits for none of these waits for a timer or for ever, and no step need wait for it.

/// The start of the name of each thread that belongs to the host.
pub(crate) const OWN_THREAD: &str = "llm_widgets";

/// Something that may still bring the app a result.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub(crate) enum Worker {
    Thread(u32),
    Child(u32),
    /// A connection, by its inode.
    Socket(u64),
    /// A future that runs without yielding.
    BlockedFuture,
    /// The tasks of one kind of message, on a system that does not tell what they wait for.
    #[cfg(not(target_os = "linux"))]
    Tasks(String),
}

/// The state of the app's process at one moment.
#[derive(Default)]
pub(crate) struct Scan {
    pub workers: Vec<Worker>,
    /// A number that changes whenever one of the app's own threads has run.
    pub runs: u64,
}

#[cfg(target_os = "linux")]
pub(crate) use linux::{ignore_socket, scan};

#[cfg(not(target_os = "linux"))]
pub(crate) fn scan() -> Scan {
    Scan { workers: super::activity::kinds().into_iter().map(Worker::Tasks).collect(), runs: 0 }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn ignore_socket<T>(_: &T) {}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, DirEntry};
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::Path;
    use std::sync::{Mutex, PoisonError};

    use super::{OWN_THREAD, Scan, Worker};
    use crate::remote::runtime::activity;

    /// The calls in which a thread waits to be given work. Any other, a sleep included, is work.
    const IDLE_CALLS: &[libc::c_long] = &[
        libc::SYS_futex,
        libc::SYS_epoll_pwait,
        libc::SYS_ppoll,
        libc::SYS_pselect6,
        libc::SYS_accept,
        libc::SYS_accept4,
        libc::SYS_rt_sigtimedwait,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait,
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll,
    ];

    static OWN_SOCKETS: Mutex<Vec<u64>> = Mutex::new(Vec::new());

    /// Marks a socket as the host's own.
    pub(crate) fn ignore_socket(socket: &impl AsFd) {
        let inode = rustix::fs::fstat(socket).map(|stat| stat.st_ino);
        OWN_SOCKETS.lock().unwrap_or_else(PoisonError::into_inner).extend(inode);
    }

    pub(crate) fn scan() -> Scan {
        let mut scan = Scan::default();
        let has_tasks = activity::has_tasks();
        // The first thread runs iced's event loop, or the headless host.
        let own = [std::process::id(), rustix::thread::gettid().as_raw_pid().cast_unsigned()];

        for entry in entries("/proc/self/task") {
            let Some(id) = number(entry.file_name().to_str()) else { continue };
            let read = |name| fs::read_to_string(entry.path().join(name)).unwrap_or_default();

            if has_tasks {
                let children = read("children");
                let children = children.split(' ').filter_map(|child| number(Some(child)));
                scan.workers.extend(children.filter(|&child| is_alive(child)).map(Worker::Child));
            }
            if own.contains(&id) || read("comm").starts_with(OWN_THREAD) {
                continue;
            }
            scan.runs +=
                u64::from(id) + number(read("schedstat").split_whitespace().nth(2)).unwrap_or(0);
            match read("syscall").split_whitespace().next() {
                Some(call) if !call.parse().is_ok_and(|call| IDLE_CALLS.contains(&call)) => {
                    scan.workers.push(Worker::Thread(id));
                }
                _ => {}
            }
        }
        if has_tasks {
            scan.workers.extend(entries("/proc/self/fd").filter_map(|fd| connection(&fd.path())));
        }
        scan
    }

    /// Unix sockets are left out, as the desktop and the app's runtime keep some open all the time.
    fn connection(fd: &Path) -> Option<Worker> {
        let inode = fs::metadata(fd).ok().filter(|file| file.file_type().is_socket())?.ino();
        if OWN_SOCKETS.lock().unwrap_or_else(PoisonError::into_inner).contains(&inode) {
            return None;
        }
        let mut protocol = [0; 16];
        rustix::fs::getxattr(fd, "system.sockprotoname", &mut protocol).ok()?;
        (protocol.starts_with(b"TCP") || protocol.starts_with(b"UDP"))
            .then_some(Worker::Socket(inode))
    }

    /// A child that has ended stays listed until somebody asks for its status.
    fn is_alive(child: u32) -> bool {
        let stat = fs::read_to_string(format!("/proc/{child}/stat")).unwrap_or_default();
        stat.rsplit_once(") ").is_some_and(|(_, state)| !state.starts_with('Z'))
    }

    fn entries(folder: &str) -> impl Iterator<Item = DirEntry> {
        fs::read_dir(folder).into_iter().flatten().flatten()
    }

    fn number<T: std::str::FromStr>(text: Option<&str>) -> Option<T> {
        text?.parse().ok()
    }
}
