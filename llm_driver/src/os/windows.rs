//! Windows.

pub mod files;
mod group;
pub mod sandbox;

pub use group::Group;

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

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

/// Tries to make the file `name` in the home that it is given, and then in the folder `other`.
pub fn write_probe(name: &str, other: &Path) -> Command {
    let mut shell = Command::new("cmd");
    let script = format!(r#"/d /c echo.>"%USERPROFILE%\{name}" & echo.>"%OTHER%\{name}""#);
    shell.env("OTHER", other).raw_arg(script);
    shell
}
