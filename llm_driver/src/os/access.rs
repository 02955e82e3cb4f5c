//! What goes into a sandbox and what comes out: the app's rights, and its attempts at more.

#![cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has a sandbox"))]

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use llm_schema::Note;

/// The most attempts of one kind that one step tells of.
const MOST_NOTES: usize = 12;

/// What a sandboxed app may do, besides reading.
pub struct Access {
    /// The launch's own folder, which also holds the private copies of other folders.
    pub root: PathBuf,
    /// The user's folders in which writes are real.
    pub writable: Vec<PathBuf>,
    /// The loopback port on which the driver waits for the app.
    pub driver_port: u16,
    pub network: bool,
    pub display: bool,
    /// The session bus and sound.
    pub desktop: bool,
    /// The passwords that the system keeps for the user.
    pub keyring: bool,
    /// What its random numbers follow from, unless they are to be real.
    pub seed: Option<u64>,
}

/// What the app has tried since the last step.
#[derive(Clone, Default)]
pub struct Attempts(Arc<Mutex<Vec<Note>>>);

impl Attempts {
    pub(super) fn add(&self, note: Note) {
        let mut notes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let alike = notes.iter().filter(|earlier| earlier.kind == note.kind).count();
        if alike < MOST_NOTES && !notes.contains(&note) {
            notes.push(note);
        }
    }

    pub fn take(&self) -> Vec<Note> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
