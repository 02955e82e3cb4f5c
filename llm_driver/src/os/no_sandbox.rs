//! The sandbox of a system that has none.

use std::io;
use std::process::{Child, Command};

use super::Group;
use super::access::{Access, Attempts};

/// Why this system cannot enforce the sandbox.
pub fn lack() -> Option<&'static str> {
    Some("it needs Linux")
}

/// Fails, so that no app runs unconfined by mistake.
pub fn spawn(_: &mut Command, _: Access, _: &Attempts) -> io::Result<(Child, Group)> {
    Err(io::ErrorKind::Unsupported.into())
}
