//! Windows.

pub mod files;

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

/// A job object. Dropping it kills all its members, and so does the driver's death.
///
/// It is apart from the terminal's Ctrl-C, which the driver would take for the app's crash.
pub struct Group {
    _job: Job,
}

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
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

/// Lets `command` outlive this process and its terminal's Ctrl-C.
#[expect(unsafe_code, reason = "stable Rust cannot keep a child from inheriting a handle")]
pub fn detach(command: &mut Command) {
    // With no console at all, the app would open one on the desktop.
    command.creation_flags(CREATE_NO_WINDOW);

    // Whoever reads this command's output would otherwise wait until the daemon ends.
    let handles =
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    for handle in handles {
        // SAFETY: The call only changes a flag of the handle, and fails if there is no such handle.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
}

/// The file that a process runs, if the system tells.
pub fn executable(_process: u32) -> Option<PathBuf> {
    None
}
