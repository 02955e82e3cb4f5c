//! The sandbox of a system that has none.

use std::io;
use std::process::{Child, Command};

use super::Group;
use super::access::{Access, Attempts};

pub const CUTS_NETWORK: bool = false;
/// Whether it asks the gate where each connection goes.
pub const ROUTES_CONNECTIONS: bool = false;

/// Why this system cannot enforce the sandbox.
pub fn lack() -> Option<&'static str> {
    Some("it needs Linux, macOS or Windows")
}

/// Fails, so that no app runs unconfined by mistake.
pub fn spawn(
    _: Command,
    _: &io::PipeWriter,
    _: Access,
    _: &Attempts,
) -> io::Result<(Child, Group)> {
    Err(io::ErrorKind::Unsupported.into())
}
