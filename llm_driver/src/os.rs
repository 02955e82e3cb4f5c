//! All that differs between operating systems. No other module has a `cfg` on the system.
//!
//! Each system defines the same names, in three groups: files, processes and the sandbox.

mod access;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
pub mod no_sandbox;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use access::{Access, Attempts, Gate, Listening, Passage, Replacement};
#[cfg(target_os = "linux")]
pub use linux::{Group, sandbox};
#[cfg(not(target_os = "linux"))]
pub use no_sandbox as sandbox;
#[cfg(all(unix, not(target_os = "linux")))]
pub use unix::Group;
#[cfg(unix)]
pub use unix::{detach, executable, files};
#[cfg(windows)]
pub use windows::{Group, detach, executable, files};
