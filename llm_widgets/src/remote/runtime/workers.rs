//! Finds the real work that an app is doing: threads that are not idle, child processes and open
//! network connections.
//!
//! A task that waits for none of these waits for a timer or for ever, and no step need wait for it.

/// Whether this system tells what is at work.
pub(crate) const ARE_SEEN: bool = cfg!(target_os = "linux");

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
pub(crate) use linux::{
    adopt_orphans, ignore_socket, ignore_this_thread, is_main_thread_parked, scan,
};

#[cfg(not(target_os = "linux"))]
pub(crate) fn scan(_is_thorough: bool) -> Scan {
    Scan { workers: super::activity::kinds().into_iter().map(Worker::Tasks).collect(), runs: 0 }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn ignore_socket<T>(_: &T) {}

#[cfg(not(target_os = "linux"))]
pub(crate) fn ignore_this_thread() {}

#[cfg(not(target_os = "linux"))]
pub(crate) fn adopt_orphans() {}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_main_thread_parked() -> bool {
    true
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, DirEntry};
    use std::os::fd::AsFd;
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    use std::path::Path;
    use std::sync::{Mutex, PoisonError};

    use super::{Scan, Worker};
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

    static OWN_THREADS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

    /// Marks this thread as the host's own. A name would not do, as the app's threads inherit it.
    pub(crate) fn ignore_this_thread() {
        OWN_THREADS.lock().unwrap_or_else(PoisonError::into_inner).push(this_thread());
    }

    fn this_thread() -> u32 {
        rustix::thread::gettid().as_raw_nonzero().get().cast_unsigned()
    }

    /// Marks a socket as the host's own.
    pub(crate) fn ignore_socket(socket: &impl AsFd) {
        let inode = rustix::fs::fstat(socket).map(|stat| stat.st_ino);
        OWN_SOCKETS.lock().unwrap_or_else(PoisonError::into_inner).extend(inode);
    }

    /// Keeps a process that was started detached, as one that opens a link is, among the children.
    pub(crate) fn adopt_orphans() {
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    pub(crate) fn is_main_thread_parked() -> bool {
        let call = fs::read_to_string(format!("/proc/self/task/{}/syscall", std::process::id()));
        call.is_ok_and(|call| number(call.split(' ').next()) == Some(libc::SYS_futex))
    }

    /// Processes and connections count only if a task may be waiting for them, or it `is_thorough`.
    pub(crate) fn scan(is_thorough: bool) -> Scan {
        let mut scan = Scan::default();
        let has_tasks = is_thorough || activity::has_tasks() || activity::has_new_threads();
        // The first thread runs iced's event loop, or the headless host.
        let mut own = vec![std::process::id(), this_thread()];
        own.extend(OWN_THREADS.lock().unwrap_or_else(PoisonError::into_inner).iter());

        for entry in entries("/proc/self/task") {
            let Some(id) = number(entry.file_name().to_str()) else { continue };
            let read = |name| fs::read_to_string(entry.path().join(name)).unwrap_or_default();

            if has_tasks {
                let children = read("children");
                let children = children.split(' ').filter_map(|child| number(Some(child)));
                scan.workers.extend(children.filter(|&child| is_alive(child)).map(Worker::Child));
            }
            if own.contains(&id) {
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
