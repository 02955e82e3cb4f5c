//! The way to the kernel, past the functions that this binary stands in for.

use std::arch::asm;
use std::sync::OnceLock;
use std::time::Duration;

use libc::{c_int, c_long, c_void, clockid_t, timespec};

/// The arguments of a system call. Those that it does not take are ignored.
pub(super) type Arguments = [c_long; 6];

/// A time or a span in nanoseconds. It saturates in the year 2262.
pub(super) type Nanos = i64;

type ClockGettime = unsafe extern "C" fn(clockid_t, *mut timespec) -> c_int;

const BILLION: Nanos = 1_000_000_000;

/// libc's own `clock_gettime`, which needs no system call. Finding it may allocate, and an allocator
/// may ask for the time, so it is not found on first use.
static CLOCK_GETTIME: OnceLock<ClockGettime> = OnceLock::new();

pub(super) fn find_clock() {
    // SAFETY: libc's function of this name has this type, and null becomes `None`.
    let original = unsafe {
        let address = libc::dlsym(libc::RTLD_NEXT, c"clock_gettime".as_ptr());
        std::mem::transmute::<*mut c_void, Option<ClockGettime>>(address)
    };
    let _ = original.map(|original| CLOCK_GETTIME.set(original));
}

/// What `clock` really shows. If there is no such clock, `errno` says so.
pub(super) fn now(clock: clockid_t) -> Option<Nanos> {
    let mut time = to_timespec(0);
    let address = &raw mut time;
    // SAFETY: Both fill the `timespec` that they are given.
    let status = unsafe {
        match CLOCK_GETTIME.get() {
            Some(original) => original(clock, address).into(),
            None => {
                with_errno(call(libc::SYS_clock_gettime, [clock.into(), address as _, 0, 0, 0, 0]))
            }
        }
    };
    (status == 0).then(|| from_timespec(time))
}

/// Makes a system call. An error is the negative of its number.
///
/// # Safety
///
/// The arguments must be valid for the call.
pub(super) unsafe fn call(number: c_long, [a, b, c, d, e, f]: Arguments) -> c_long {
    let result;
    // SAFETY: The arguments go to the kernel in the registers that libc's `syscall` would use.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        asm!("syscall", inlateout("rax") number => result, in("rdi") a, in("rsi") b, in("rdx") c,
            in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack));
        #[cfg(target_arch = "aarch64")]
        asm!("svc 0", in("x8") number, inlateout("x0") a => result, in("x1") b, in("x2") c,
            in("x3") d, in("x4") e, in("x5") f, options(nostack));
    }
    result
}

/// The result of a [`call`] that has failed with this error.
pub(super) fn failure(error: c_int) -> c_long {
    (-error).into()
}

/// Turns the result of a [`call`] into libc's form: an error is -1, with its number in `errno`.
pub(super) fn with_errno(result: c_long) -> c_long {
    if !(-4095..0).contains(&result) {
        return result;
    }
    // SAFETY: Each thread has an `errno`.
    unsafe { *libc::__errno_location() = -result as c_int };
    -1
}

pub(super) fn from_timespec(time: timespec) -> Nanos {
    time.tv_sec.saturating_mul(BILLION).saturating_add(time.tv_nsec)
}

pub(super) fn to_timespec(nanos: Nanos) -> timespec {
    timespec { tv_sec: nanos.div_euclid(BILLION), tv_nsec: nanos.rem_euclid(BILLION) }
}

pub(super) fn from_duration(span: Duration) -> Nanos {
    span.as_nanos().try_into().unwrap_or(Nanos::MAX)
}

/// A negative span is zero.
pub(super) fn to_duration(span: Nanos) -> Duration {
    Duration::from_nanos(span.try_into().unwrap_or(0))
}
