//! What a sandboxed app may do, and what is said of all else.

use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use llm_schema::{Note, NoteKind};

use crate::app::LaunchOptions;
use crate::app::home::Home;
use crate::text::shell;

const DEVICES: &[&str] = &[
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
    "/dev/ptmx",
    "/dev/pts",
];
const DISPLAY_DEVICES: &[&str] =
    &["/dev/dri", "/dev/shm", "/dev/nvidiactl", "/dev/nvidia0", "/dev/nvidia-modeset"];
const DISPLAY_SOCKETS: &[&str] = &[".X11-unix", "wayland", "ibus", "fcitx"];
const DESKTOP_SOCKETS: &[&str] = &["bus", "pulse", "pipewire"];
/// Where libc looks up users and groups.
const LOOKUP_SOCKETS: &[&str] = &["/nscd/", "/userdb/", "/sss/"];

pub(super) struct Policy {
    /// The folders in which writes are real.
    pub writable: Vec<PathBuf>,
    /// Those in which they go to a private copy.
    pub private: Vec<PathBuf>,
    pub devices: Vec<PathBuf>,
    launch: LaunchOptions,
    launcher: u16,
}

impl Policy {
    pub fn new(launch: &LaunchOptions, home: &Home, launcher: u16) -> io::Result<Self> {
        let mut writable = vec![home.root.canonicalize()?];
        writable.extend(
            launch
                .allow_write
                .iter()
                .chain(launch.real_home.then_some(&home.path))
                .flat_map(|it| it.canonicalize()),
        );

        let devices = DEVICES.iter().chain(DISPLAY_DEVICES.iter().filter(|_| launch.has_display()));
        let devices =
            devices.chain(launch.desktop.then_some(&"/dev/snd")).map(PathBuf::from).collect();
        Ok(Self { writable, private: Vec::new(), devices, launch: launch.clone(), launcher })
    }

    /// What to say of a write to `path`, unless it is simply allowed.
    pub fn write(&self, path: &Path) -> Option<Note> {
        let is_in = |folders: &[PathBuf]| folders.iter().any(|folder| path.starts_with(folder));
        if is_in(&self.writable) || is_in(&self.devices) {
            return None;
        }
        let folder = path.ancestors().skip(1).find(|it| it.is_dir()).unwrap_or(path);
        let (is_private, flag) =
            (is_in(&self.private), format!("--allow-write {}", shell::quote(folder)));
        let path = path.display();

        Some(if is_private {
            Note::new(
                NoteKind::PrivateWrite,
                format!("the app wrote {path} in a private copy; `{flag}` makes that real"),
            )
        } else {
            blocked(format_args!("write {path}"), &flag)
        })
    }

    pub fn network(&self, address: SocketAddr) -> Option<Note> {
        match address.port() {
            _ if self.launch.allow_net => None,
            port if port == self.launcher && address.ip().is_loopback() => None,
            53 => Some(blocked("look up a host's name", "--allow-net")),
            _ => Some(blocked(format_args!("reach {address}"), "--allow-net")),
        }
    }

    /// What to say of a connection to the Unix socket at `path`, which starts with `@` if it is abstract.
    pub fn socket(&self, path: &Path) -> Option<Note> {
        let name = path.to_string_lossy();
        let is_one_of = |signs: &[&str]| signs.iter().any(|sign| name.contains(sign));
        if is_one_of(LOOKUP_SOCKETS)
            || self.write(path).is_none()
            || !name.starts_with('@') && !path.exists()
        {
            return None;
        }
        let (is_allowed, flag) = if is_one_of(DISPLAY_SOCKETS) {
            (self.launch.has_display(), "--desktop")
        } else if is_one_of(DESKTOP_SOCKETS) {
            (self.launch.desktop, "--desktop")
        } else {
            (self.launch.allow_net, "--allow-net")
        };
        (!is_allowed).then(|| blocked(format_args!("reach {name}"), flag))
    }
}

fn blocked(attempt: impl std::fmt::Display, flag: &str) -> Note {
    Note::new(
        NoteKind::Blocked,
        format!("the sandbox blocked an attempt to {attempt}; `{flag}` allows it"),
    )
}
