//! Safe forms of the system calls that `nix` does not wrap for every C library.

#![expect(unsafe_code, reason = "this file keeps the raw calls apart from their users")]

use std::ffi::CString;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{io, mem, ptr};

use libc::{c_long, rlimit64, seccomp_notif, seccomp_notif_resp, sock_filter};
use nix::errno::Errno;

/// Has the child of `command` run `work` between fork and exec. `work` must take no lock but the
/// allocator's, which libc makes safe to use after a fork.
pub(super) fn before_exec(
    command: &mut Command,
    work: impl FnMut() -> io::Result<()> + Send + Sync + 'static,
) -> &mut Command {
    // SAFETY: The callers, all in this folder, pass work that only allocates and makes system calls.
    unsafe { command.pre_exec(work) }
}

/// A process's limit on file locks. The process 0 is this one.
pub(super) fn lock_limit(process: i32) -> io::Result<rlimit64> {
    let mut limit = rlimit64 { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: The call writes one `rlimit64`.
    Errno::result(unsafe {
        libc::prlimit64(process, libc::RLIMIT_LOCKS, ptr::null(), &raw mut limit)
    })?;
    Ok(limit)
}

pub(super) fn set_lock_limit(limit: rlimit64) -> io::Result<()> {
    // SAFETY: The call reads one `rlimit64`.
    done(unsafe { libc::prlimit64(0, libc::RLIMIT_LOCKS, &raw const limit, ptr::null_mut()) })
}

/// Keeps the programs that this process runs from having `capability`.
pub(super) fn drop_capability(capability: libc::c_ulong) -> io::Result<()> {
    // SAFETY: The call takes only numbers.
    done(unsafe { libc::prctl(libc::PR_CAPBSET_DROP, capability) })
}

pub(super) fn rename(from: &Path, to: &Path, flags: u32) -> io::Result<()> {
    let from = CString::new(from.as_os_str().as_bytes())?;
    let to = CString::new(to.as_os_str().as_bytes())?;
    let here = libc::AT_FDCWD;
    // SAFETY: Both paths are C strings.
    done(unsafe {
        libc::syscall(libc::SYS_renameat2, here, from.as_ptr(), here, to.as_ptr(), flags)
    })
}

/// A duplicate of another process's descriptor.
pub(super) fn duplicate(process: i32, descriptor: i32) -> io::Result<OwnedFd> {
    // SAFETY: Both calls take only numbers, and return a new descriptor.
    unsafe {
        let process = owned(libc::syscall(libc::SYS_pidfd_open, process, 0))?;
        owned(libc::syscall(libc::SYS_pidfd_getfd, process.as_raw_fd(), descriptor, 0))
    }
}

/// Binds `socket` to the `sockaddr` in `address`.
pub(super) fn bind(socket: &OwnedFd, address: &[u8]) -> io::Result<()> {
    // SAFETY: The call reads no more of `address` than its length.
    done(unsafe { libc::bind(socket.as_raw_fd(), address.as_ptr().cast(), address.len() as u32) })
}

/// Connects `socket` to the `sockaddr` in `address`.
pub(super) fn connect(socket: &OwnedFd, address: &[u8]) -> io::Result<()> {
    // SAFETY: The call reads no more of `address` than its length.
    done(unsafe {
        libc::connect(socket.as_raw_fd(), address.as_ptr().cast(), address.len() as u32)
    })
}

/// Whether `socket` is a stream, as for TCP.
pub(super) fn is_stream(socket: &OwnedFd) -> bool {
    let (mut kind, mut length) = (0_i32, 4);
    // SAFETY: The call writes no more of `kind` than `length`.
    unsafe {
        let kind = (&raw mut kind).cast();
        libc::getsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_TYPE, kind, &raw mut length)
    };
    kind == libc::SOCK_STREAM
}

/// Filters this thread and all that it starts, and gives the descriptor on which their calls wait.
pub(super) fn install_filter(instructions: &mut [sock_filter]) -> io::Result<OwnedFd> {
    // A call that has been received is not interrupted, so none is carried out twice.
    const FLAGS: libc::c_ulong = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
        | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW
        | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;

    nix::sys::prctl::set_no_new_privs()?;
    let program =
        libc::sock_fprog { len: instructions.len() as u16, filter: instructions.as_mut_ptr() };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: `program` points to `instructions`, and the call returns a new descriptor.
    unsafe { owned(libc::syscall(libc::SYS_seccomp, mode, FLAGS, &raw const program)) }
}

/// The next call that waits, unless its process has ended meanwhile.
pub(super) fn receive(listener: &OwnedFd) -> Option<seccomp_notif> {
    // SAFETY: The struct is plain numbers, and is what this request fills.
    unsafe {
        let mut call: seccomp_notif = mem::zeroed();
        (libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) == 0)
            .then_some(call)
    }
}

/// Whether the process of `call` still waits for the reply.
pub(super) fn is_waiting(listener: &OwnedFd, call: &seccomp_notif) -> bool {
    let request = libc::SECCOMP_IOCTL_NOTIF_ID_VALID;
    // SAFETY: The id is what this request reads.
    unsafe { libc::ioctl(listener.as_raw_fd(), request, &raw const call.id) == 0 }
}

pub(super) fn reply(listener: &OwnedFd, reply: seccomp_notif_resp) {
    // SAFETY: The struct is what this request reads.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply) };
}

fn done(status: impl Into<c_long>) -> io::Result<()> {
    Ok(Errno::result(status.into()).map(drop)?)
}

/// # Safety
///
/// `status` is the result of a call that returns a new descriptor.
unsafe fn owned(status: c_long) -> io::Result<OwnedFd> {
    let descriptor = Errno::result(status)? as i32;
    // SAFETY: Nothing else owns a new descriptor.
    Ok(unsafe { OwnedFd::from_raw_fd(descriptor) })
}
