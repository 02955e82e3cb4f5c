//! Ties a process to its descendants, so that they end together.
//!
//! A group is apart from the terminal's Ctrl-C, which the driver would take for the app's crash.

use std::io;
use std::process::{Child, Command};

/// A process group. Dropping it kills all its members.
#[cfg(unix)]
pub(super) struct Group {
    leader: nix::unistd::Pid,
    _watch: crate::os::Watch,
}

#[cfg(unix)]
impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::unix::process::CommandExt;

        let child = command.process_group(0).spawn()?;
        let leader = nix::unistd::Pid::from_raw(child.id().cast_signed());
        Ok((child, Self { leader, _watch: crate::os::Watch::new(format!("-{leader}")) }))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // It fails where nothing is left to kill.
        let _ = nix::sys::signal::killpg(self.leader, nix::sys::signal::SIGKILL);
    }
}

/// A job object. Dropping it kills all its members, and so does the driver's death.
#[cfg(windows)]
pub(super) struct Group {
    _job: win32job::Job,
}

#[cfg(windows)]
impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;
        use std::os::windows::process::CommandExt;

        use win32job::{ExtendedLimitInfo, Job};
        use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;

        // A process that has already ended cannot join, and need not.
        if let Err(error) = job.assign_process(child.as_raw_handle() as isize)
            && child.try_wait()?.is_none()
        {
            child.kill()?;
            return Err(error.into());
        }
        Ok((child, Self { _job: job }))
    }
}
