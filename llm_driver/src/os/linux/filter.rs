//! The seccomp filter, which picks the calls that wait for the supervisor.

use std::io;
use std::mem::offset_of;
use std::os::fd::OwnedFd;

use libc::{
    BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, seccomp_data,
    sock_filter,
};

use super::calls::{self, Call, FileCall, ProcessCall, SocketCall};
use super::sys;

/// The `AUDIT_ARCH` of this processor. The calls of a 32-bit program have other numbers.
pub(super) const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(target_arch = "aarch64") {
    Some(0xc000_00b7)
} else {
    None
};

/// Calls that would get round the filter. Their users fall back on the plain ones.
const MISSING: [c_long; 2] = [libc::SYS_io_uring_setup, libc::SYS_openat2];

const WRITE_FLAGS: i32 = libc::O_ACCMODE | libc::O_CREAT | libc::O_TRUNC;

/// The requests of `chattr` and `fsverity`, which work on a file that is open only for reading:
/// `FS_IOC_SETFLAGS`, `FS_IOC_SETVERSION`, `FS_IOC_FSSETXATTR` and `FS_IOC_ENABLE_VERITY`.
const FLAG_REQUESTS: [u32; 4] = [0x4008_6602, 0x4008_7602, 0x401c_5820, 0x4080_6685];

const ALLOW: sock_filter = answer(libc::SECCOMP_RET_ALLOW);
const NOTIFY: sock_filter = answer(libc::SECCOMP_RET_USER_NOTIF);

/// Instructions that end in an answer.
type Block = Vec<sock_filter>;

/// Filters this thread and all that it starts. Their calls wait for whoever has the result.
///
/// `guards_signals` is for a kernel whose Landlock does not.
pub(super) fn install(guards_signals: bool) -> io::Result<OwnedFd> {
    let watched = calls::all().map(|(number, call)| (number, watch(call, guards_signals)));
    let missing = MISSING.map(|number| (number, vec![skip(libc::ENOSYS)]));
    // A process that is not dumpable hides its memory, and so its calls, from the supervisor.
    let dumpable = (libc::SYS_prctl, if_one_of(0, &[libc::PR_SET_DUMPABLE as u32], skip(0)));

    let mut program = vec![
        load(offset_of!(seccomp_data, arch)),
        jump(BPF_JEQ, ARCHITECTURE.unwrap_or_default(), 1, 0),
        NOTIFY,
        load(offset_of!(seccomp_data, nr)),
    ];
    for (number, block) in watched.chain(missing).chain([dumpable]) {
        program.push(jump(BPF_JEQ, number as u32, 0, block.len()));
        program.extend(block);
    }
    program.push(ALLOW);
    sys::install_filter(&mut program)
}

/// Lets those uses of `call` pass that their plain arguments show to be harmless.
fn watch(call: Call, guards_signals: bool) -> Block {
    match call {
        Call::File(FileCall::Open(name)) => notify_if_any(name.path + 1, WRITE_FLAGS as u32),
        Call::File(FileCall::ChangeFlags) => if_one_of(1, &FLAG_REQUESTS, NOTIFY),
        Call::Socket(SocketCall::SendTo) => notify_if_any(5, u32::MAX),
        Call::Process(ProcessCall::Tune | ProcessCall::Limit) => notify_if_any(0, u32::MAX),
        Call::Process(ProcessCall::Kill) if !guards_signals => if_one_of(1, &[0], NOTIFY),
        Call::Process(ProcessCall::Signal | ProcessCall::SignalOpen) if !guards_signals => {
            vec![ALLOW]
        }
        _ => vec![NOTIFY],
    }
}

fn notify_if_any(argument: usize, bits: u32) -> Block {
    vec![load_argument(argument), jump(BPF_JSET, bits, 0, 1), NOTIFY, ALLOW]
}

fn if_one_of(argument: usize, values: &[u32], answer: sock_filter) -> Block {
    let tests = values.iter().flat_map(|&value| [jump(BPF_JEQ, value, 0, 1), answer]);
    [load_argument(argument)].into_iter().chain(tests).chain([ALLOW]).collect()
}

/// Loads the lower half of an argument.
fn load_argument(index: usize) -> sock_filter {
    load(offset_of!(seccomp_data, args) + index * size_of::<u64>())
}

fn load(offset: usize) -> sock_filter {
    sock_filter { code: (BPF_LD | BPF_W | BPF_ABS) as u16, jt: 0, jf: 0, k: offset as u32 }
}

/// Skips as many instructions as the result of `test` picks.
fn jump(test: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter { code: (BPF_JMP | test | BPF_K) as u16, jt: if_true as u8, jf: if_false as u8, k }
}

/// Returns `errno` without making the call. 0 is success.
const fn skip(errno: i32) -> sock_filter {
    answer(libc::SECCOMP_RET_ERRNO | errno as u32)
}

const fn answer(action: u32) -> sock_filter {
    sock_filter { code: (BPF_RET | BPF_K) as u16, jt: 0, jf: 0, k: action }
}
