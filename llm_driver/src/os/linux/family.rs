//! Finds every descendant of a launched app, also one that has left its process group.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::process::{Child, Command};
use std::{fmt, fs, io};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::sys;
use crate::os::unix;
use crate::os::unix::watchdog::Watch;

/// The top 16 bits of each mark, which tell it from a limit that somebody means.
const PREFIX: u64 = 0x4c4c;

/// The processes of one launch.
///
/// They share a random mark, which is stored as their limit on file locks. Linux ignores that
/// limit, and a process inherits it whatever becomes of its parent, its session or its environment.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Family {
    mark: u64,
}

impl Family {
    pub fn new() -> Self {
        Self { mark: PREFIX << 48 | RandomState::new().hash_one(()) >> 16 }
    }

    /// The family of a process or a thread, if some driver has launched it.
    pub fn of(process: i32) -> Option<Self> {
        let mark = sys::lock_limit(process).ok()?.rlim_cur;
        (mark >> 48 == PREFIX).then_some(Self { mark })
    }

    /// Each process that some driver has launched, with its family.
    pub fn all() -> impl Iterator<Item = (i32, Self)> {
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(|entry| {
            let process = entry.file_name().to_str()?.parse().ok()?;
            Some((process, Self::of(process)?))
        })
    }

    /// Starts `command` as the first member.
    pub fn spawn(self, command: &mut Command) -> io::Result<(Child, Group)> {
        sys::before_exec(command, move || {
            // Under a hard limit there is no mark, and the process group has to do.
            let _ =
                sys::set_lock_limit(libc::rlimit64 { rlim_cur: self.mark, ..sys::lock_limit(0)? });
            Ok(())
        });
        let _watch = Watch::new(format!("+{self}"));
        let (child, _group) = unix::Group::spawn(command)?;
        Ok((child, Group { family: self, _group, _watch }))
    }

    fn kill(self) {
        let mut killed = BTreeSet::new();
        // A member may start another while the list is read.
        loop {
            let before = killed.len();
            for (process, family) in Self::all() {
                if family == self && killed.insert(process) {
                    let _ = kill(Pid::from_raw(process), Signal::SIGKILL);
                }
            }
            if killed.len() == before {
                return;
            }
        }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mark.fmt(f)
    }
}

/// A process and all its descendants. Dropping it kills them.
pub struct Group {
    family: Family,
    _group: unix::Group,
    _watch: Watch,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        Family::new().spawn(command)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.family.kill();
    }
}
