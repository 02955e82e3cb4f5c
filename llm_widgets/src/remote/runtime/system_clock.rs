//! Moves `Instant::now` and `SystemTime::now` ahead by the time that `wait` has skipped, and
//! stops them while a tester thinks or the app handles the ticks of a `wait`.
//!
//! The standard library calls `clock_gettime`, and the linker prefers the binary's own to libc's.
//! Until a driver does either, the offset is zero and nothing differs.

use std::cell::Cell;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::time::{Duration, Instant};

/// Whether the clocks can be moved on this system.
pub(crate) const IS_MOVABLE: bool = cfg!(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
));

/// How many nanoseconds the clocks are ahead.
static OFFSET: AtomicI64 = AtomicI64::new(0);
/// The least time that each clock shows. It stands still there while the offset is set back.
static FLOORS: [AtomicI64; CLOCKS] = [const { AtomicI64::new(0) }; CLOCKS];
const CLOCKS: usize = 6;

thread_local!(static IS_EXEMPT: Cell<bool> = const { Cell::new(false) });

pub(crate) fn advance(by: Duration) {
    if IS_MOVABLE {
        for nanos in FLOORS.iter().chain([&OFFSET]) {
            nanos.fetch_add(by.as_nanos() as i64, SeqCst);
        }
    }
}

/// Runs `wait` while the app's clocks stand still.
pub(crate) fn paused<T>(wait: impl FnOnce() -> T) -> T {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    held(YEAR, wait)
}

/// Runs `work` while the app's clocks stand still, for `limit` at most. Code that watches the
/// clock thus still gets to its end.
pub(crate) fn held<T>(limit: Duration, work: impl FnOnce() -> T) -> T {
    #[cfg(all(
        target_os = "linux",
        target_env = "gnu",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ))]
    overrides::raise_floors();

    OFFSET.fetch_sub(limit.as_nanos() as i64, SeqCst);
    let result = work();
    OFFSET.fetch_max(lead_nanos(), SeqCst);
    result
}

/// Lets this thread keep real time.
pub(crate) fn exempt_thread() {
    IS_EXEMPT.set(true);
}

/// The time that no `wait` has moved.
pub(crate) fn real_now() -> Instant {
    let was_exempt = IS_EXEMPT.replace(true);
    let now = Instant::now();
    IS_EXEMPT.set(was_exempt);
    now
}

/// How far the time that this thread sees is ahead of the real one.
fn lead_nanos() -> i64 {
    let (shown, real) = (Instant::now(), real_now());
    (shown - real).as_nanos() as i64 - (real - shown).as_nanos() as i64
}

#[cfg(all(
    target_os = "linux",
    target_env = "gnu",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
#[expect(unsafe_code, reason = "it stands in for two functions of libc")]
mod overrides {
    use std::arch::{asm, global_asm};
    use std::sync::OnceLock;
    use std::sync::atomic::Ordering::SeqCst;

    use libc::{c_int, c_long, c_void, clockid_t, timespec};

    use super::{CLOCKS, FLOORS, IS_EXEMPT, OFFSET};

    type ClockGettime = unsafe extern "C" fn(clockid_t, *mut timespec) -> c_int;

    const BILLION: i64 = 1_000_000_000;
    const MOVED: [clockid_t; CLOCKS] = [
        libc::CLOCK_REALTIME,
        libc::CLOCK_REALTIME_COARSE,
        libc::CLOCK_MONOTONIC,
        libc::CLOCK_MONOTONIC_COARSE,
        libc::CLOCK_MONOTONIC_RAW,
        libc::CLOCK_BOOTTIME,
    ];

    /// libc's own, which needs no system call. Finding it may allocate, and an allocator may ask
    /// for the time, so it is not found on first use.
    static ORIGINAL: OnceLock<ClockGettime> = OnceLock::new();

    // Shared libraries keep libc's clock, as they pass its times to libc's own timed waits.
    global_asm!(".hidden clock_gettime", ".hidden syscall");

    pub fn find_original() {
        // SAFETY: libc's function of this name has this type, and null becomes `None`.
        let original = unsafe {
            std::mem::transmute::<*mut c_void, Option<ClockGettime>>(libc::dlsym(
                libc::RTLD_NEXT,
                c"clock_gettime".as_ptr(),
            ))
        };
        let _ = original.map(|original| ORIGINAL.set(original));
    }

    /// Keeps each clock from showing less than it does now.
    pub fn raise_floors() {
        for (clock, floor) in MOVED.into_iter().zip(&FLOORS) {
            let mut time = timespec { tv_sec: 0, tv_nsec: 0 };
            // SAFETY: It points to a `timespec`.
            unsafe { clock_gettime(clock, &raw mut time) };
            floor.store(nanos(time), SeqCst);
        }
    }

    fn nanos(time: timespec) -> i64 {
        time.tv_sec * BILLION + time.tv_nsec
    }

    fn shifted(time: timespec, nanos: i64) -> timespec {
        let nanos = time.tv_nsec + nanos;
        timespec {
            tv_sec: time.tv_sec.saturating_add(nanos.div_euclid(BILLION)).max(0),
            tv_nsec: nanos.rem_euclid(BILLION),
        }
    }

    #[unsafe(no_mangle)]
    unsafe extern "C" fn clock_gettime(clock: clockid_t, time: *mut timespec) -> c_int {
        // SAFETY: The caller passes what libc's function needs, and on success `time` is filled.
        unsafe {
            let status = match ORIGINAL.get() {
                Some(original) => original(clock, time),
                None => syscall(libc::SYS_clock_gettime, clock.into(), time as c_long, 0, 0, 0, 0)
                    as c_int,
            };
            if status == 0
                && !IS_EXEMPT.get()
                && let Some(index) = MOVED.iter().position(|&it| it == clock)
            {
                // A floor is raised before the offset is set back, so it is read after that.
                let offset = OFFSET.load(SeqCst);
                *time = shifted(*time, offset.max(FLOORS[index].load(SeqCst) - nanos(*time)));
            }
            status
        }
    }

    /// The standard library gives the kernel the time at which a wait ends, which must be moved back.
    #[unsafe(no_mangle)]
    unsafe extern "C" fn syscall(
        number: c_long,
        a: c_long,
        b: c_long,
        c: c_long,
        mut d: c_long,
        e: c_long,
        f: c_long,
    ) -> c_long {
        let (deadline, result): (timespec, c_long);

        // SAFETY: The arguments go to the kernel in the registers that libc's function would use.
        // For this operation, `d` is null or points to a `timespec`.
        unsafe {
            if number == libc::SYS_futex
                && b as c_int & libc::FUTEX_CMD_MASK == libc::FUTEX_WAIT_BITSET
                && d != 0
            {
                deadline = shifted(*(d as *const timespec), -super::lead_nanos());
                d = &raw const deadline as c_long;
            }
            #[cfg(target_arch = "x86_64")]
            asm!("syscall", inlateout("rax") number => result, in("rdi") a, in("rsi") b, in("rdx") c,
                in("r10") d, in("r8") e, in("r9") f, lateout("rcx") _, lateout("r11") _, options(nostack));
            #[cfg(target_arch = "aarch64")]
            asm!("svc 0", in("x8") number, inlateout("x0") a => result, in("x1") b, in("x2") c,
                in("x3") d, in("x4") e, in("x5") f, options(nostack));

            if (-4095..0).contains(&result) {
                *libc::__errno_location() = -result as c_int;
                return -1;
            }
        }
        result
    }
}

/// Gets ready to be read often.
pub(crate) fn prepare() {
    #[cfg(all(
        target_os = "linux",
        target_env = "gnu",
        any(target_arch = "x86_64", target_arch = "aarch64")
    ))]
    overrides::find_original();
}
