//! Ties a process to its descendants, so that they end together.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::{Pid, setsid};

use super::watchdog::Watch;

/// A process group. Dropping it kills all its members.
///
/// It has no terminal, like an app that the desktop starts. So Ctrl-C does not look like a crash,
/// and a prompt on `/dev/tty` fails instead of stopping the app.
pub struct Group {
    leader: Pid,
    _watch: Watch,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // SAFETY: `setsid` is async-signal-safe.
        #[expect(unsafe_code, reason = "`CommandExt::setsid` is not stable")]
        let child = unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) }.spawn()?;
        let leader = Pid::from_raw(child.id().cast_signed());
        Ok((child, Self { leader, _watch: Watch::new(format!("-{leader}")) }))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // It fails where nothing is left to kill.
        let _ = killpg(self.leader, Signal::SIGKILL);
    }
}
