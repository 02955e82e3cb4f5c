//! Time, which is virtual under a headless driver.

#[doc(no_inline)]
pub use native::time::*;

use native::Task;

/// The current time, as [`native::time::now`] tells it.
pub fn now() -> Task<Instant> {
    Task::future(async { virtual_now().unwrap_or_else(Instant::now) })
}

/// A tick every `duration`, as [`native::time::every`] gives. It follows the virtual clock
/// whichever executor the app uses.
#[cfg(all(feature = "remote", any(feature = "tokio", feature = "smol")))]
pub fn every(duration: Duration) -> native::Subscription<Instant> {
    match virtual_now() {
        Some(_) => native::Subscription::run_with(duration, crate::remote::clock::ticks),
        None => native::time::every(duration),
    }
}

#[cfg(feature = "remote")]
pub(crate) use crate::remote::clock::now as virtual_now;

#[cfg(not(feature = "remote"))]
pub(crate) fn virtual_now() -> Option<Instant> {
    None
}
