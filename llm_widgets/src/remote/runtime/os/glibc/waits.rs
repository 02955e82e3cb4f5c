//! The sleeps and timed waits of the app's threads.
//!
//! Each ends when its time has really passed, or when the app's clock is moved past its deadline.
//! So nothing waits longer than it would in a window, even while nobody moves the clock.

use std::cell::Cell;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use libc::{c_int, c_long, timespec};
use llm_schema::environment::HOST;

use super::super::procfs::this_thread;
use super::super::work::Sleep;
use super::clocks;
use super::kernel::{self, Arguments, Nanos, failure};

/// How long a thread whose time is up may take to notice. Only one that is stopped takes that long.
const LONGEST_WAKING: Duration = Duration::from_secs(1);

/// A wait that is under way.
struct Timer {
    thread: u32,
    /// On the app's monotonic clock.
    deadline: Nanos,
    bell: Bell,
    sleep: Option<Sleep>,
    is_due: bool,
}

/// How to wake a thread that waits.
#[derive(Clone, Copy)]
enum Bell {
    Futex { address: c_long, private_flag: c_int },
    Event(RawFd),
}

/// Read from the environment, because `main` may start threads before it starts the host.
static IS_DRIVEN: LazyLock<bool> = LazyLock::new(|| std::env::var_os(HOST).is_some());

thread_local! {
    static IS_EXEMPT: Cell<bool> = const { Cell::new(false) };
    static HAS_SLEPT: Cell<bool> = const { Cell::new(false) };
}

/// Waiting for this lock has no timeout, so it does not lead back here.
fn timers() -> MutexGuard<'static, Vec<Timer>> {
    static TIMERS: Mutex<Vec<Timer>> = Mutex::new(Vec::new());
    TIMERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets this thread wait in real time alone.
pub(crate) fn exempt_thread() {
    IS_EXEMPT.set(true);
}

/// Whether the waits of this thread are timers of the app.
pub(super) fn is_followed() -> bool {
    !IS_EXEMPT.get() && *IS_DRIVEN
}

/// How long it is until the first of the waits ends.
pub(super) fn next_timer() -> Option<Duration> {
    let deadline = timers().iter().map(|timer| timer.deadline).min()?;
    Some(kernel::to_duration(deadline - clocks::instant()))
}

pub(crate) fn sleeps() -> Vec<Sleep> {
    timers().iter().filter_map(|timer| timer.sleep).collect()
}

/// Wakes each thread whose deadline has passed, and returns once they all run.
pub(super) fn end_due() {
    let (now, started) = (clocks::instant(), clocks::real_now());
    for timer in timers().iter_mut() {
        timer.is_due |= timer.deadline <= now;
    }
    // A thread that is about to enter the kernel misses the bell, so that rings until it has heard.
    while timers().iter().filter(|timer| timer.is_due).map(|timer| timer.bell.ring()).count() > 0
        && clocks::real_now() - started < LONGEST_WAKING
    {
        std::thread::yield_now();
    }
}

pub(super) fn sleep(length: Nanos) {
    let is_first = !HAS_SLEPT.replace(true);
    let sleep = Sleep { thread: this_thread(), length: kernel::to_duration(length), is_first };
    let word = AtomicU32::new(0);
    let (address, private_flag) = (word.as_ptr() as c_long, libc::FUTEX_PRIVATE_FLAG);

    let listed = Listed::new(length, Bell::Futex { address, private_flag }, Some(sleep));
    let end = real_deadline(length);
    let operation = (libc::FUTEX_WAIT_BITSET | private_flag).into();
    let arguments = [address, operation, 0, &raw const end as c_long, 0, ANY_WAKE];
    // SAFETY: The word and the deadline outlive the call.
    while unsafe { kernel::call(libc::SYS_futex, arguments) } != failure(libc::ETIMEDOUT)
        && !listed.is_due()
    {}
}

/// The mask of a futex wait that any wake ends.
const ANY_WAKE: c_long = libc::FUTEX_BITSET_MATCH_ANY as c_long;

/// The `futex` call, which is behind `Condvar`, `park_timeout` and channels.
///
/// # Safety
///
/// The arguments must be valid for that call.
pub(super) unsafe fn futex(arguments: Arguments) -> c_long {
    let [address, operation, expected, timeout, _, mask] = arguments;
    let operation = operation as c_int;
    // SAFETY: These two operations take a word, and null or a `timespec`.
    unsafe {
        let given = || kernel::from_timespec(*(timeout as *const timespec));
        let (length, mask) = match operation & libc::FUTEX_CMD_MASK {
            _ if timeout == 0 || !*IS_DRIVEN => {
                return kernel::call(libc::SYS_futex, arguments);
            }
            libc::FUTEX_WAIT => (given(), ANY_WAKE),
            libc::FUTEX_WAIT_BITSET => {
                let is_dated = operation & libc::FUTEX_CLOCK_REALTIME != 0;
                let clock = if is_dated { libc::CLOCK_REALTIME } else { libc::CLOCK_MONOTONIC };
                (given() - clocks::now(clock).unwrap_or_default(), mask)
            }
            _ => return kernel::call(libc::SYS_futex, arguments),
        };

        let private_flag = operation & libc::FUTEX_PRIVATE_FLAG;
        let bell = Bell::Futex { address, private_flag };
        let listed = is_followed().then(|| Listed::new(length, bell, None));
        let (end, operation) = (real_deadline(length), libc::FUTEX_WAIT_BITSET | private_flag);
        let arguments = [address, operation.into(), expected, &raw const end as c_long, 0, mask];
        let is_unchanged = || AtomicU32::from_ptr(address as _).load(SeqCst) == expected as u32;
        loop {
            match (kernel::call(libc::SYS_futex, arguments), &listed) {
                (0, Some(listed)) if listed.is_due() => return failure(libc::ETIMEDOUT),
                // The bell was for another thread that waits on this word.
                (0, Some(_)) if is_unchanged() => {}
                (result, _) => return result,
            }
        }
    }
}

/// Waits for the data of a socket, or for the events of an `epoll` descriptor as a runtime on one of
/// the app's threads does. It tells whether it has, and then they need only be fetched.
pub(super) fn await_events(source: RawFd, length: Nanos) -> bool {
    // SAFETY: The descriptor is new, so nothing else owns it.
    let event = unsafe {
        match libc::eventfd(0, libc::EFD_CLOEXEC | libc::EFD_NONBLOCK) {
            -1 => return false,
            event => OwnedFd::from_raw_fd(event),
        }
    };
    let _listed = Listed::new(length, Bell::Event(event.as_raw_fd()), None);
    let mut polled =
        [source, event.as_raw_fd()].map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: It is given two descriptors and a `timespec`.
    unsafe {
        libc::ppoll(polled.as_mut_ptr(), 2, &kernel::to_timespec(length), std::ptr::null()) >= 0
    }
}

fn real_deadline(length: Nanos) -> timespec {
    let now = kernel::now(libc::CLOCK_MONOTONIC).unwrap_or_default();
    kernel::to_timespec(now.saturating_add(length.max(0)))
}

/// Keeps this thread's [`Timer`] in the list.
struct Listed {
    thread: u32,
}

impl Listed {
    fn new(length: Nanos, bell: Bell, sleep: Option<Sleep>) -> Self {
        let (thread, deadline) = (this_thread(), clocks::instant().saturating_add(length));
        timers().push(Timer { thread, deadline, bell, sleep, is_due: false });
        Self { thread }
    }

    fn is_due(&self) -> bool {
        timers().iter().any(|timer| timer.thread == self.thread && timer.is_due)
    }
}

impl Drop for Listed {
    fn drop(&mut self) {
        timers().retain(|timer| timer.thread != self.thread);
    }
}

impl Bell {
    fn ring(self) {
        let one = 1_u64;
        // SAFETY: A wake does not touch the word, and the event is open while its timer is listed.
        unsafe {
            match self {
                Self::Futex { address, private_flag } => {
                    let (wake, all) = (libc::FUTEX_WAKE | private_flag, c_int::MAX);
                    kernel::call(libc::SYS_futex, [address, wake.into(), all.into(), 0, 0, 0])
                }
                Self::Event(fd) => {
                    kernel::call(libc::SYS_write, [fd.into(), &raw const one as c_long, 8, 0, 0, 0])
                }
            };
        }
    }
}
