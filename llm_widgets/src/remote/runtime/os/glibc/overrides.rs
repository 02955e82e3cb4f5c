//! The functions of libc that this binary stands in for.
//!
//! Each has the contract of libc's function, whose caller vouches for its arguments.

use std::arch::global_asm;

use libc::{AT_FDCWD, AT_SYMLINK_NOFOLLOW, c_int, c_long, clockid_t, timespec};

use super::super::procfs::read_timeout;
use super::kernel::{self, Arguments, Nanos};
use super::{clocks, file_times, logging, waits};

const NANOS_IN_A_MILLI: Nanos = 1_000_000;

/// Defines each function as hidden. Shared libraries thus keep libc's, whose times they pass to libc's
/// own timed waits.
macro_rules! overrides {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {$(
        global_asm!(concat!(".hidden ", stringify!($name)));

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            // SAFETY: The caller passes what libc's function needs.
            unsafe { $body }
        }
    )*};
}

/// Makes a system call as libc's `syscall` does, with zero for the arguments that are left out.
macro_rules! call {
    ($number:ident, $($argument:expr),*) => {{
        let (given, mut arguments) = ([$($argument as c_long),*], Arguments::default());
        arguments[..given.len()].copy_from_slice(&given);
        kernel::with_errno(dispatch(libc::$number, arguments)) as _
    }};
}

/// A pointer that is only passed on.
type Pointer = *mut libc::c_void;

overrides! {
    fn syscall(number: c_long, a: c_long, b: c_long, c: c_long, d: c_long, e: c_long, f: c_long) -> c_long {
        kernel::with_errno(dispatch(number, [a, b, c, d, e, f]))
    }

    fn clock_gettime(clock: clockid_t, time: *mut timespec) -> c_int {
        let Some(now) = clocks::now(clock) else { return -1 };
        *time = kernel::to_timespec(now);
        0
    }

    fn nanosleep(time: Pointer, left: Pointer) -> c_int {
        call!(SYS_clock_nanosleep, libc::CLOCK_MONOTONIC, 0, time, left)
    }

    fn clock_nanosleep(clock: clockid_t, flags: c_int, time: Pointer, left: Pointer) -> c_int {
        let arguments = [clock.into(), flags.into(), time as _, left as _, 0, 0];
        -dispatch(libc::SYS_clock_nanosleep, arguments) as c_int
    }

    fn epoll_wait(epoll: c_int, events: Pointer, count: c_int, millis: c_int) -> c_int {
        let has_waited = millis > 0
            && waits::is_followed()
            && waits::await_events(epoll, Nanos::from(millis) * NANOS_IN_A_MILLI);
        call!(SYS_epoll_pwait, epoll, events, count, if has_waited { 0 } else { millis })
    }

    fn recv(socket: c_int, bytes: Pointer, length: usize, flags: c_int) -> isize {
        let has_waited = flags & (libc::MSG_DONTWAIT | libc::MSG_WAITALL) == 0
            && waits::is_followed()
            && read_timeout(socket).is_some_and(|limit| waits::await_events(socket, kernel::from_duration(limit)));
        call!(SYS_recvfrom, socket, bytes, length, if has_waited { flags | libc::MSG_DONTWAIT } else { flags })
    }

    fn write(fd: c_int, bytes: Pointer, length: usize) -> isize { call!(SYS_write, fd, bytes, length) }
    fn writev(fd: c_int, slices: Pointer, count: c_int) -> isize { call!(SYS_writev, fd, slices, count) }

    fn stat(path: Pointer, out: Pointer) -> c_int { fstatat(AT_FDCWD, path, out, 0) }
    fn stat64(path: Pointer, out: Pointer) -> c_int { stat(path, out) }
    fn lstat(path: Pointer, out: Pointer) -> c_int { fstatat(AT_FDCWD, path, out, AT_SYMLINK_NOFOLLOW) }
    fn lstat64(path: Pointer, out: Pointer) -> c_int { lstat(path, out) }
    fn fstat(fd: c_int, out: Pointer) -> c_int { call!(SYS_fstat, fd, out) }
    fn fstat64(fd: c_int, out: Pointer) -> c_int { fstat(fd, out) }

    fn fstatat(folder: c_int, path: Pointer, out: Pointer, flags: c_int) -> c_int {
        call!(SYS_newfstatat, folder, path, out, flags)
    }

    fn fstatat64(folder: c_int, path: Pointer, out: Pointer, flags: c_int) -> c_int {
        fstatat(folder, path, out, flags)
    }

    fn statx(folder: c_int, path: Pointer, flags: c_int, mask: u32, out: Pointer) -> c_int {
        call!(SYS_statx, folder, path, flags, mask, out)
    }

    fn futimens(fd: c_int, times: Pointer) -> c_int { call!(SYS_utimensat, fd, 0, times) }

    fn utimensat(folder: c_int, path: Pointer, times: Pointer, flags: c_int) -> c_int {
        call!(SYS_utimensat, folder, path, times, flags)
    }
}

/// Makes a system call, with each time in it on the app's clock.
///
/// # Safety
///
/// The arguments must be valid for the call.
unsafe fn dispatch(number: c_long, arguments: Arguments) -> c_long {
    let [a, b, c, _, e, _] = arguments;
    // SAFETY: Each pointer is read as the type that its call takes, and results only after success.
    unsafe {
        let result = match number {
            libc::SYS_futex => return waits::futex(arguments),
            libc::SYS_clock_nanosleep if waits::is_followed() && c != 0 => {
                let is_deadline = b as c_int & libc::TIMER_ABSTIME != 0;
                let start = clocks::now(a as clockid_t).filter(|_| is_deadline);
                waits::sleep(kernel::from_timespec(*(c as *const timespec)) - start.unwrap_or(0));
                return 0;
            }
            _ => kernel::call(number, arguments),
        };
        match number {
            libc::SYS_write | libc::SYS_writev => logging::note(a as c_int),
            _ if result != 0 => {}
            libc::SYS_fstat => show_stat(&mut *(b as *mut libc::stat)),
            libc::SYS_newfstatat => show_stat(&mut *(c as *mut libc::stat)),
            libc::SYS_statx => show_statx(&mut *(e as *mut libc::statx)),
            libc::SYS_utimensat if c != 0 => {
                (*(c as *const [timespec; 2]))
                    .map(kernel::from_timespec)
                    .into_iter()
                    .for_each(file_times::set);
            }
            _ => {}
        }
        result
    }
}

fn show_stat(file: &mut libc::stat) {
    for (seconds, nanos) in [
        (&mut file.st_atime, &mut file.st_atime_nsec),
        (&mut file.st_mtime, &mut file.st_mtime_nsec),
        (&mut file.st_ctime, &mut file.st_ctime_nsec),
    ] {
        (*seconds, *nanos) = shown(*seconds, *nanos);
    }
}

fn show_statx(file: &mut libc::statx) {
    for time in [&mut file.stx_atime, &mut file.stx_btime, &mut file.stx_ctime, &mut file.stx_mtime]
    {
        let (seconds, nanos) = shown(time.tv_sec, time.tv_nsec.into());
        (time.tv_sec, time.tv_nsec) = (seconds, nanos as u32);
    }
}

/// A stamp that stays as it is keeps its parts, which may be beyond the range of [`Nanos`].
fn shown(seconds: i64, nanos: i64) -> (i64, i64) {
    let stamp = kernel::from_timespec(timespec { tv_sec: seconds, tv_nsec: nanos });
    match file_times::show(stamp) {
        shown if shown == stamp => (seconds, nanos),
        shown => {
            let time = kernel::to_timespec(shown);
            (time.tv_sec, time.tv_nsec)
        }
    }
}
