//! What a host can do.

/// What the host of a running app can do. It depends on the host, its clock and the system.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capabilities {
    /// A `wait` costs no real time, and fires the app's timers.
    pub virtual_clock: bool,
    /// A `wait` also moves `Instant::now` and `SystemTime::now`.
    pub system_clocks: bool,
    /// What is drawn is measured, where that is asked for.
    pub drawn_text: bool,
    /// Settling can tell the threads, processes and sockets that are at work.
    pub sees_work: bool,
}

impl Capabilities {
    /// Those of the headless host on Linux, with the virtual clock.
    pub const ALL: Self =
        Self { virtual_clock: true, system_clocks: true, drawn_text: true, sees_work: true };
}
