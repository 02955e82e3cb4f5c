//! Ties a process to its descendants, so that they end together.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

/// A job object. Dropping it kills all its members, and so does the driver's death.
///
/// It is apart from the terminal's Ctrl-C, which the driver would take for the app's crash.
pub struct Group {
    _job: Job,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        Self::spawn_with(command, |_| Ok(()))
    }

    /// `prepare` gets the process before any of its code has run.
    pub(super) fn spawn_with(
        command: &mut Command,
        prepare: impl FnOnce(&Child) -> io::Result<()>,
    ) -> io::Result<(Child, Self)> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let mut child =
            command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED).spawn()?;

        let joined = job.assign_process(child.as_raw_handle() as isize).map_err(io::Error::from);
        match joined.and_then(|()| prepare(&child)).and_then(|()| resume(&child)) {
            Ok(()) => Ok((child, Self { _job: job })),
            Err(error) => child.kill().and(Err(error)),
        }
    }
}

#[expect(unsafe_code, reason = "stable Rust does not give out the handle of a child's thread")]
fn resume(child: &Child) -> io::Result<()> {
    #[link(name = "ntdll", kind = "raw-dylib")]
    unsafe extern "system" {
        fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
    }
    // SAFETY: The handle is open for as long as `child` is borrowed.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it cannot be resumed: {status:#x}"))),
    }
}
