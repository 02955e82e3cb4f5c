//! What a sandboxed app may do, and what is said of all else.

use std::fmt::Display;
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use llm_schema::{Note, NoteKind};

use super::overlays::Overlays;
use crate::os::access::Access;
use crate::text::shell;

/// `/dev/tty` is not the user's terminal, as the app has a session of its own.
const DEVICES: &[&str] = &[
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/ptmx",
    "/dev/pts",
    "/dev/tty",
];
const DISPLAY_DEVICES: &[&str] =
    &["/dev/dri", "/dev/nvidiactl", "/dev/nvidia0", "/dev/nvidia-modeset"];
const DISPLAY_SOCKETS: &[&str] = &[".X11-unix", "wayland", "ibus", "fcitx"];
const DESKTOP_SOCKETS: &[&str] = &["bus", "pulse", "pipewire"];
/// Where libc looks up users and groups.
const LOOKUP_SOCKETS: &[&str] = &["/nscd/", "/userdb/", "/sss/"];

/// A call that the sandbox refuses.
pub(super) struct Denial {
    pub errno: i32,
    pub note: Note,
}

impl Denial {
    pub fn new(errno: i32, attempt: impl Display, flag: &str) -> Self {
        let text = format!("the sandbox blocked an attempt to {attempt}; `{flag}` allows it");
        Self { errno, note: Note::new(NoteKind::Blocked, text) }
    }

    pub fn unreachable(place: impl Display, flag: &str) -> Self {
        Self::new(libc::ENETUNREACH, format_args!("reach {place}"), flag)
    }
}

pub(super) struct Policy {
    pub access: Access,
    /// The folders in which writes are real. The first is the launch's own.
    writable: Vec<PathBuf>,
    /// The files that may be opened for writing, but not changed otherwise.
    devices: Vec<PathBuf>,
    pub overlays: Option<Overlays>,
}

impl Policy {
    pub fn new(access: Access) -> io::Result<Self> {
        let root = access.root.canonicalize()?;
        let shared_memory = access.display.then(|| PathBuf::from("/dev/shm"));
        let others =
            access.writable.iter().chain(&shared_memory).flat_map(|folder| folder.canonicalize());
        let writable: Vec<_> = [root.clone()].into_iter().chain(others).collect();

        let devices = DEVICES.iter().chain(DISPLAY_DEVICES.iter().filter(|_| access.display));
        let devices =
            devices.chain(access.desktop.then_some(&"/dev/snd")).map(PathBuf::from).collect();
        let overlays = Overlays::prepare(&root, &writable, access.display)?;
        Ok(Self { access, writable, devices, overlays })
    }

    /// All that Landlock lets the app write to.
    pub fn write_roots(&self) -> impl Iterator<Item = &PathBuf> {
        let private = self.overlays.iter().flat_map(Overlays::folders);
        self.writable.iter().chain(&self.devices).chain(private)
    }

    pub fn is_device(&self, path: &Path) -> bool {
        self.devices.iter().any(|device| path.starts_with(device))
    }

    /// Whether a write to `path` is allowed, and real.
    pub fn is_writable(&self, path: &Path) -> bool {
        self.writable.iter().any(|folder| path.starts_with(folder))
    }

    /// Whether a write to `path` goes to a private copy.
    pub fn is_private(&self, path: &Path) -> bool {
        self.overlays.as_ref().is_some_and(|overlays| overlays.layer_of(path).is_some())
    }

    /// Whether `path` and all within it end with the launch.
    pub fn is_disposable(&self, path: &Path) -> bool {
        let has_real = self.overlays.iter().any(|overlays| overlays.has_real_within(path));
        !has_real && (path.starts_with(&self.writable[0]) || self.is_private(path))
    }

    /// Allows a write to `path`, with a note if it goes to a private copy.
    pub fn write(&self, path: &Path) -> Result<Option<Note>, Denial> {
        if self.is_writable(path) {
            Ok(None)
        } else if self.is_private(path) {
            let (flag, path) = (write_flag(path), path.display());
            let text = format!("the app wrote {path} in a private copy; `{flag}` makes that real");
            Ok(Some(Note::new(NoteKind::PrivateWrite, text)))
        } else {
            Err(refuse_write(path))
        }
    }

    pub fn network(&self, address: SocketAddr) -> Result<(), Denial> {
        match address.port() {
            _ if self.access.network => Ok(()),
            port if Some(port) == self.access.driver_port && address.ip().is_loopback() => Ok(()),
            53 => Err(Denial::new(libc::ENETUNREACH, "look up a host's name", "--allow-net")),
            _ => Err(Denial::unreachable(address, "--allow-net")),
        }
    }

    /// Allows a connection to another program's Unix socket, whose `name` is a path or starts with `@`.
    pub fn socket(&self, name: &str) -> Result<(), Denial> {
        let is_one_of = |signs: &[&str]| signs.iter().any(|sign| name.contains(sign));
        let (is_allowed, flag) = if is_one_of(DISPLAY_SOCKETS) {
            (self.access.display, "--desktop")
        } else if is_one_of(DESKTOP_SOCKETS) {
            (self.access.desktop, "--desktop")
        } else {
            (self.access.network, "--allow-net")
        };
        if is_allowed || is_one_of(LOOKUP_SOCKETS) {
            Ok(())
        } else {
            Err(Denial::unreachable(name, flag))
        }
    }

    pub fn keyring(&self) -> Result<(), Denial> {
        let denial = || Denial::new(libc::EACCES, "use the kernel's keyring", "--real-home");
        self.access.keyring.then_some(()).ok_or_else(denial)
    }

    /// Allows queues, semaphores and shared memory. X11 needs the real ones, and otherwise the
    /// overlays come with private ones.
    pub fn ipc(&self) -> Result<(), Denial> {
        let denial = || Denial::new(libc::EACCES, "share memory or a queue", "--desktop");
        (self.access.display || self.overlays.is_some()).then_some(()).ok_or_else(denial)
    }
}

pub(super) fn refuse_write(path: &Path) -> Denial {
    Denial::new(libc::EACCES, format_args!("write {}", path.display()), &write_flag(path))
}

fn write_flag(path: &Path) -> String {
    let folder = path.ancestors().skip(1).find(|folder| folder.is_dir()).unwrap_or(path);
    format!("--allow-write {}", shell::quote(folder))
}
