//! The system calls by which an app could reach outside, and where their arguments are.
//!
//! Each `usize` here is the index of an argument.

use libc::c_long;

/// What a system call does.
#[derive(Clone, Copy)]
pub(super) enum Call {
    File(FileCall),
    Socket(SocketCall),
    Process(ProcessCall),
    /// It uses the kernel's keyrings.
    Keyring,
    /// It finds or makes a queue, a semaphore or shared memory, which outlasts its process.
    Ipc,
    /// `getrandom`.
    Random,
}

#[derive(Clone, Copy)]
pub(super) enum FileCall {
    /// Opens a file with the flags that follow the path.
    Open(Name),
    /// Makes a file, or empties the one that is there.
    Overwrite(Name),
    /// Makes a new name, unless that is there.
    Create(Name),
    Remove(Name),
    Link {
        from: Name,
        to: Name,
    },
    Rename {
        from: Name,
        to: Name,
        flags: Option<usize>,
    },
    /// Changes a file's size, mode, owner, times or attributes. Landlock guards only the size.
    Change(Name),
    /// The same, for the descriptor in the first argument.
    ChangeOpen,
    /// An `ioctl` that does so.
    ChangeFlags,
}

/// The first argument of each is the socket.
#[derive(Clone, Copy)]
pub(super) enum SocketCall {
    Bind,
    Connect,
    SendTo,
    /// Sends one `msghdr`, or as many `mmsghdr`s as `count` says.
    Send {
        count: Option<usize>,
    },
}

#[derive(Clone, Copy)]
pub(super) enum ProcessCall {
    /// Changes how the process in the first argument runs.
    Tune,
    /// `prlimit`, which may only read.
    Limit,
    /// Changes a priority. The first argument is `one_process`, or the next number for a group.
    Prioritize { one_process: i32 },
    /// `kill`, whose signal 0 only asks whether a process is there.
    Kill,
    /// Signals the process or the thread in the first argument.
    Signal,
    /// Signals the process of a pidfd.
    SignalOpen,
}

/// Where a call has a path.
#[derive(Clone, Copy)]
pub(super) struct Name {
    pub path: usize,
    /// The descriptor of the folder that a relative path starts at.
    pub folder: Option<usize>,
    pub follow: Follow,
}

/// Whether a call follows a link at the end of its path.
#[derive(Clone, Copy)]
pub(super) enum Follow {
    Always,
    Never,
    If { flags: usize, has: i32 },
    Unless { flags: usize, has: i32 },
}

impl Name {
    const fn followed(self) -> Self {
        Self { follow: Follow::Always, ..self }
    }

    const fn followed_if(self, flags: usize) -> Self {
        Self { follow: Follow::If { flags, has: libc::AT_SYMLINK_FOLLOW }, ..self }
    }

    const fn followed_unless(self, flags: usize) -> Self {
        Self { follow: Follow::Unless { flags, has: libc::AT_SYMLINK_NOFOLLOW }, ..self }
    }

    const fn opened(self) -> Self {
        let has = libc::O_NOFOLLOW | libc::O_EXCL;
        Self { follow: Follow::Unless { flags: self.path + 1, has }, ..self }
    }
}

/// A path by itself.
const fn path(path: usize) -> Name {
    Name { path, folder: None, follow: Follow::Never }
}

/// A folder's descriptor, and then a path.
const fn at(folder: usize) -> Name {
    Name { folder: Some(folder), ..path(folder + 1) }
}

// The `libc` crate lacks these for some targets. They are the same on each architecture.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;
const SYS_FILE_SETATTR: c_long = 469;

/// Each call that the supervisor may hear of, by its number.
pub(super) fn all() -> impl Iterator<Item = (c_long, Call)> {
    let files = FILES.iter().chain(OLDER_FILES).map(|&(number, call)| (number, Call::File(call)));
    files
        .chain(SOCKETS.iter().map(|&(number, call)| (number, Call::Socket(call))))
        .chain(PROCESSES.iter().map(|&(number, call)| (number, Call::Process(call))))
        .chain(KEYRING.iter().map(|&number| (number, Call::Keyring)))
        .chain(IPC.iter().map(|&number| (number, Call::Ipc)))
        .chain([(libc::SYS_getrandom, Call::Random)])
}

const FILES: &[(c_long, FileCall)] = &[
    (libc::SYS_openat, FileCall::Open(at(0).opened())),
    (libc::SYS_mkdirat, FileCall::Create(at(0))),
    (libc::SYS_mknodat, FileCall::Create(at(0))),
    (libc::SYS_symlinkat, FileCall::Create(at(1))),
    (libc::SYS_unlinkat, FileCall::Remove(at(0))),
    (libc::SYS_linkat, FileCall::Link { from: at(0).followed_if(4), to: at(2) }),
    (libc::SYS_renameat, FileCall::Rename { from: at(0), to: at(2), flags: None }),
    (libc::SYS_renameat2, FileCall::Rename { from: at(0), to: at(2), flags: Some(4) }),
    (libc::SYS_truncate, FileCall::Change(path(0).followed())),
    (libc::SYS_fchmodat, FileCall::Change(at(0).followed())),
    (SYS_FCHMODAT2, FileCall::Change(at(0).followed_unless(3))),
    (libc::SYS_fchownat, FileCall::Change(at(0).followed_unless(4))),
    (libc::SYS_utimensat, FileCall::Change(at(0).followed_unless(3))),
    (libc::SYS_setxattr, FileCall::Change(path(0).followed())),
    (libc::SYS_removexattr, FileCall::Change(path(0).followed())),
    (libc::SYS_lsetxattr, FileCall::Change(path(0))),
    (libc::SYS_lremovexattr, FileCall::Change(path(0))),
    (SYS_SETXATTRAT, FileCall::Change(at(0).followed_unless(2))),
    (SYS_REMOVEXATTRAT, FileCall::Change(at(0).followed_unless(2))),
    (SYS_FILE_SETATTR, FileCall::Change(at(0).followed_unless(4))),
    (libc::SYS_fchmod, FileCall::ChangeOpen),
    (libc::SYS_fchown, FileCall::ChangeOpen),
    (libc::SYS_fsetxattr, FileCall::ChangeOpen),
    (libc::SYS_fremovexattr, FileCall::ChangeOpen),
    (libc::SYS_ioctl, FileCall::ChangeFlags),
];

#[cfg(not(target_arch = "x86_64"))]
const OLDER_FILES: &[(c_long, FileCall)] = &[];
#[cfg(target_arch = "x86_64")]
const OLDER_FILES: &[(c_long, FileCall)] = &[
    (libc::SYS_open, FileCall::Open(path(0).opened())),
    (libc::SYS_creat, FileCall::Overwrite(path(0).followed())),
    (libc::SYS_mkdir, FileCall::Create(path(0))),
    (libc::SYS_mknod, FileCall::Create(path(0))),
    (libc::SYS_symlink, FileCall::Create(path(1))),
    (libc::SYS_unlink, FileCall::Remove(path(0))),
    (libc::SYS_rmdir, FileCall::Remove(path(0))),
    (libc::SYS_link, FileCall::Link { from: path(0), to: path(1) }),
    (libc::SYS_rename, FileCall::Rename { from: path(0), to: path(1), flags: None }),
    (libc::SYS_chmod, FileCall::Change(path(0).followed())),
    (libc::SYS_chown, FileCall::Change(path(0).followed())),
    (libc::SYS_lchown, FileCall::Change(path(0))),
    (libc::SYS_utime, FileCall::Change(path(0).followed())),
    (libc::SYS_utimes, FileCall::Change(path(0).followed())),
    (libc::SYS_futimesat, FileCall::Change(at(0).followed())),
];

const SOCKETS: &[(c_long, SocketCall)] = &[
    (libc::SYS_bind, SocketCall::Bind),
    (libc::SYS_connect, SocketCall::Connect),
    (libc::SYS_sendto, SocketCall::SendTo),
    (libc::SYS_sendmsg, SocketCall::Send { count: None }),
    (libc::SYS_sendmmsg, SocketCall::Send { count: Some(2) }),
];

/// Landlock refuses the calls that need the right to trace a process.
const PROCESSES: &[(c_long, ProcessCall)] = &[
    (libc::SYS_sched_setaffinity, ProcessCall::Tune),
    (libc::SYS_sched_setattr, ProcessCall::Tune),
    (libc::SYS_sched_setparam, ProcessCall::Tune),
    (libc::SYS_sched_setscheduler, ProcessCall::Tune),
    (libc::SYS_prlimit64, ProcessCall::Limit),
    (libc::SYS_setpriority, ProcessCall::Prioritize { one_process: 0 }),
    (libc::SYS_ioprio_set, ProcessCall::Prioritize { one_process: 1 }),
    (libc::SYS_kill, ProcessCall::Kill),
    (libc::SYS_tkill, ProcessCall::Signal),
    (libc::SYS_tgkill, ProcessCall::Signal),
    (libc::SYS_rt_sigqueueinfo, ProcessCall::Signal),
    (libc::SYS_rt_tgsigqueueinfo, ProcessCall::Signal),
    (libc::SYS_pidfd_send_signal, ProcessCall::SignalOpen),
];

const KEYRING: &[c_long] = &[libc::SYS_add_key, libc::SYS_keyctl, libc::SYS_request_key];

const IPC: &[c_long] =
    &[libc::SYS_msgget, libc::SYS_semget, libc::SYS_shmget, libc::SYS_mq_open, libc::SYS_mq_unlink];
