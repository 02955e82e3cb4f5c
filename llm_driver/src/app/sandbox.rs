//! Keeps what an app writes private, and keeps it off the network and the desktop.
//!
//! Three of Linux's means share the work, and none needs a privilege:
//!
//! - Landlock forbids writes outside the folders that are allowed.
//! - A seccomp filter hands each write and connection to a `supervisor` thread, which notes it and
//!   refuses what the `policy` does not allow.
//! - Where namespaces are allowed, `overlays` let writes to the usual places succeed in a private copy.

#[cfg(target_os = "linux")]
mod filter;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod overlays;
#[cfg(target_os = "linux")]
mod policy;
#[cfg(target_os = "linux")]
mod supervisor;

#[cfg(target_os = "linux")]
pub(super) use linux::{lack, spawn};

use std::sync::{Arc, Mutex, PoisonError};

use llm_schema::Note;

/// The most attempts that one step tells of.
const MOST_NOTES: usize = 12;

/// What the app has tried since the last step.
#[derive(Clone, Default)]
pub(super) struct Attempts(Arc<Mutex<Vec<Note>>>);

impl Attempts {
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    fn add(&self, note: Note) {
        let mut notes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if notes.iter().filter(|it| it.kind == note.kind).count() < MOST_NOTES
            && !notes.contains(&note)
        {
            notes.push(note);
        }
    }

    pub fn take(&self) -> Vec<Note> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Why this system cannot enforce the sandbox, if it cannot.
#[cfg(not(target_os = "linux"))]
pub(super) fn lack() -> Option<&'static str> {
    Some("it needs Linux")
}

#[cfg(not(target_os = "linux"))]
pub(super) fn spawn(
    command: &mut std::process::Command,
    _: &super::LaunchOptions,
    _: &super::home::Home,
    _: u16,
    _: &Attempts,
) -> std::io::Result<(std::process::Child, super::group::Group)> {
    super::group::Group::spawn(command)
}
