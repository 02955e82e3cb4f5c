//! The seccomp filter, and the calls by which a supervisor answers it.

#![expect(unsafe_code, reason = "no safe crate wraps seccomp's notifications without a C library")]

use std::mem::offset_of;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::{io, mem};

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, seccomp_data,
    seccomp_notif, sock_filter,
};

/// A system call that the supervisor hears of.
#[derive(Clone, Copy)]
pub(super) enum Call {
    /// It opens a path. Only a call whose flags, which follow the path, ask to write is heard of.
    Open(PathAt),
    /// It makes a new name, unless that is there.
    Create(PathAt),
    /// It changes or removes what is there.
    Change(PathAt),
    /// It changes the file that its first argument has open.
    Descriptor,
    /// It has an address and its length in this argument and the next.
    Address(usize),
    /// It has a `msghdr` in its second argument.
    Message,
}

/// The argument that has a path, and whether the one before it has the folder that this starts at.
#[derive(Clone, Copy)]
pub(super) struct PathAt(pub usize, pub bool);

pub(super) const CALLS: &[(c_long, &[Call])] = {
    use Call::{Address, Change, Create, Descriptor, Message, Open};
    &[
        (libc::SYS_openat, &[Open(PathAt(1, true))]),
        (libc::SYS_mkdirat, &[Create(PathAt(1, true))]),
        (libc::SYS_mknodat, &[Create(PathAt(1, true))]),
        (libc::SYS_symlinkat, &[Create(PathAt(2, true))]),
        (libc::SYS_linkat, &[Create(PathAt(3, true))]),
        (libc::SYS_unlinkat, &[Change(PathAt(1, true))]),
        (libc::SYS_renameat, &[Change(PathAt(1, true)), Open(PathAt(3, true))]),
        (libc::SYS_renameat2, &[Change(PathAt(1, true)), Open(PathAt(3, true))]),
        (libc::SYS_truncate, &[Change(PathAt(0, false))]),
        (libc::SYS_fchmodat, &[Change(PathAt(1, true))]),
        (libc::SYS_fchownat, &[Change(PathAt(1, true))]),
        (libc::SYS_utimensat, &[Change(PathAt(1, true))]),
        (libc::SYS_fchmod, &[Descriptor]),
        (libc::SYS_fchown, &[Descriptor]),
        (libc::SYS_setxattr, &[Change(PathAt(0, false))]),
        (libc::SYS_removexattr, &[Change(PathAt(0, false))]),
        (libc::SYS_connect, &[Address(1)]),
        (libc::SYS_sendto, &[Address(4)]),
        (libc::SYS_sendmsg, &[Message]),
        (libc::SYS_sendmmsg, &[Message]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, &[Open(PathAt(0, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_mkdir, &[Create(PathAt(0, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_symlink, &[Create(PathAt(1, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_link, &[Create(PathAt(1, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_unlink, &[Change(PathAt(0, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_rmdir, &[Change(PathAt(0, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_rename, &[Change(PathAt(0, false)), Open(PathAt(1, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_chmod, &[Change(PathAt(0, false))]),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_chown, &[Change(PathAt(0, false))]),
    ]
};

/// Calls that would get round the filter. Their users fall back on the plain ones.
const MISSING: [c_long; 2] = [libc::SYS_io_uring_setup, libc::SYS_openat2];

fn program() -> Vec<sock_filter> {
    let instruction = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| instruction(BPF_LD | BPF_W | BPF_ABS, offset as u32, 0, 0);
    let answer = |action| instruction(BPF_RET | BPF_K, action, 0, 0);
    let (notify, allow) = (answer(libc::SECCOMP_RET_USER_NOTIF), answer(libc::SECCOMP_RET_ALLOW));
    let notify_if = |argument: usize, bits: u32| {
        let test = instruction(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1);
        vec![load(offset_of!(seccomp_data, args) + 8 * argument), test, notify, allow]
    };

    let watched = CALLS.iter().map(|&(number, calls)| match calls {
        [Call::Open(path)] => (
            number,
            notify_if(path.0 + 1, (libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC) as u32),
        ),
        [Call::Address(address)] => (number, notify_if(address + 1, u32::MAX)),
        _ => (number, vec![notify]),
    });
    let missing =
        MISSING.map(|number| (number, vec![answer(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32)]));

    let mut program = vec![load(offset_of!(seccomp_data, nr))];
    for (number, body) in watched.chain(missing) {
        program.push(instruction(BPF_JMP | BPF_JEQ | BPF_K, number as u32, 0, body.len() as u8));
        program.extend(body);
    }
    program.push(allow);
    program
}

/// Filters this thread and all that it starts. Their calls wait for whoever has the result.
pub(super) fn install() -> io::Result<OwnedFd> {
    nix::sys::prctl::set_no_new_privs()?;
    let mut instructions = program();
    let program =
        libc::sock_fprog { len: instructions.len() as u16, filter: instructions.as_mut_ptr() };
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;

    // SAFETY: `program` points to `instructions`, and the call returns a new descriptor.
    match unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    } {
        ..0 => Err(io::Error::last_os_error()),
        listener => Ok(unsafe { OwnedFd::from_raw_fd(listener as i32) }),
    }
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

/// Lets `call` go on, or has it fail with an `error`.
pub(super) fn reply(listener: &OwnedFd, call: &seccomp_notif, error: Option<i32>) {
    let flags = if error.is_none() { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 };
    let reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: -error.unwrap_or(0), flags };
    // SAFETY: The struct is what this request reads.
    unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply) };
}
