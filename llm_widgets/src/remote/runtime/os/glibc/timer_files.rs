//! The kernel's timers that the app holds as files. The reactor of smol and async-std waits on one.
//!
//! That reactor calls the kernel directly, so its timer cannot be seen when it is set. It is found
//! among the descriptors instead, and set anew whenever the app's clock moves.

use std::os::fd::RawFd;
use std::ptr;
use std::time::Duration;

use super::super::procfs::descriptors;
use super::kernel::{self, to_timespec};

/// How many milliseconds a timer that is due may take to ring. Whoever waits for it may also have
/// set it again by then.
const LONGEST_RINGING: libc::c_int = 1;

/// How long it is until the first of them rings.
pub(super) fn next() -> Option<Duration> {
    running().map(|(_, timer)| kernel::to_duration(kernel::from_timespec(timer.it_value))).min()
}

/// Brings each forward by this much, and returns once those that are then due have rung.
pub(super) fn advance(by: Duration) {
    for (fd, mut timer) in running() {
        let left = kernel::from_timespec(timer.it_value) - kernel::from_duration(by);
        // Zero would stop the timer.
        timer.it_value = to_timespec(left.max(1));
        let mut polled = libc::pollfd { fd, events: libc::POLLIN, revents: 0 };
        // SAFETY: Each call is given the one struct that it takes.
        unsafe {
            libc::timerfd_settime(fd, 0, &timer, ptr::null_mut());
            if left <= 0 {
                libc::poll(&mut polled, 1, LONGEST_RINGING);
            }
        }
    }
}

fn running() -> impl Iterator<Item = (RawFd, libc::itimerspec)> {
    descriptors().filter_map(|fd| {
        let mut timer = libc::itimerspec { it_interval: to_timespec(0), it_value: to_timespec(0) };
        // SAFETY: It fills the struct, or fails for a descriptor that is no timer.
        unsafe { libc::timerfd_gettime(fd, &mut timer) };
        (kernel::from_timespec(timer.it_value) > 0).then_some((fd, timer))
    })
}
