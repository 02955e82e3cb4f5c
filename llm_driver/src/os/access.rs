//! What goes into a sandbox and what comes out: the app's rights, and its attempts at more.

#![cfg_attr(
    not(target_os = "linux"),
    expect(dead_code, reason = "only Linux watches an app's calls")
)]

use std::io::{self, PipeWriter};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use llm_schema::Note;

/// The most attempts of one kind that one step tells of.
const MOST_NOTES: usize = 12;

/// What a sandboxed app may do, besides reading.
#[derive(Default)]
pub struct Access {
    /// The launch's own folder, which also holds the private copies of other folders.
    pub root: PathBuf,
    /// The user's folders in which writes are real.
    pub writable: Vec<PathBuf>,
    /// The loopback port on which the driver waits for the app.
    pub driver_port: Option<u16>,
    pub network: bool,
    /// Who decides on each TCP connection but those to the driver and to the app's own sockets.
    pub gate: Option<Arc<dyn Gate>>,
    /// The port of a service, which gets a free one in its place.
    pub listening: Option<Arc<Listening>>,
    pub display: bool,
    /// The session bus and sound.
    pub desktop: bool,
    /// The passwords that the system keeps for the user.
    pub keyring: bool,
    /// What its random numbers follow from, unless they are to be real.
    pub seed: Option<u64>,
}

/// Stands between a sandbox and the network.
pub trait Gate: Send + Sync {
    fn pass(&self, address: SocketAddr) -> Passage;

    /// The loopback ports to leave open in a sandbox that cannot ask.
    #[cfg_attr(target_os = "linux", expect(dead_code, reason = "Linux asks"))]
    fn ports(&self) -> Vec<u16> {
        Vec::new()
    }

    /// Learns that a connection is about to be made as it has said. The result is what must change in
    /// the program that makes it.
    fn announce(&self) -> &'static [Replacement] {
        &[]
    }
}

/// Where a connection goes.
pub enum Passage {
    Via(SocketAddr),
    /// Nowhere. The gate has noted why.
    Closed,
    /// It is not for the gate to say.
    Unknown,
}

/// Other `bytes` for the constant of their length that begins with `start`.
pub struct Replacement {
    pub start: Vec<u8>,
    pub bytes: Vec<u8>,
}

/// The `port` that a service asks for, and the `address` that it has got once it has asked.
pub struct Listening {
    pub port: u16,
    pub address: OnceLock<SocketAddr>,
}

/// Gives `command` no input, and `output` for both of its streams.
pub fn connect<'a>(command: &'a mut Command, output: &PipeWriter) -> io::Result<&'a mut Command> {
    Ok(command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?))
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
