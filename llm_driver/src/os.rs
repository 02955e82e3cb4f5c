//! All that differs between operating systems. No other module has a `cfg` on the system.
//!
//! Each system defines the same names, in three groups: files, processes and the sandbox.

mod access;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub mod no_sandbox;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use access::{Access, Attempts, Gate, Listening, Passage, Replacement, connect};
#[cfg(target_os = "linux")]
pub use linux::{Group, sandbox};
#[cfg(target_os = "macos")]
pub use macos::sandbox;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
pub use no_sandbox as sandbox;
#[cfg(all(unix, not(target_os = "linux")))]
pub use unix::Group;
#[cfg(unix)]
pub use unix::{detach, executable, files, write_probe};
#[cfg(windows)]
pub use windows::{Group, detach, executable, files, sandbox, write_probe};

/// The modifier of shortcuts such as the one that saves, as an action names it.
pub const SHORTCUT: &str = if cfg!(target_os = "macos") { "cmd" } else { "ctrl" };

/// Whether crates open links and show dialogs by running programs, which can have stand-ins.
pub const HAS_DESKTOP_PROGRAMS: bool = cfg!(all(unix, not(target_os = "macos")));
