//! All that differs between operating systems.

mod watchdog;

pub use watchdog::Watch;
