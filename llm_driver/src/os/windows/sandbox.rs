//! Runs an app at low integrity, where it can write only to what has that label too.
//!
//! That keeps it from the user's files, registry keys, windows and processes, but not off the network.

#![expect(unsafe_code, reason = "the standard library has no tokens or labels")]

use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{ERROR_SUCCESS, GENERIC_READ, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertStringSecurityDescriptorToSecurityDescriptorW, SDDL_REVISION_1, SE_FILE_OBJECT,
    SetSecurityInfo,
};
use windows_sys::Win32::Security::{
    GetSecurityDescriptorSacl, LABEL_SECURITY_INFORMATION, SECURITY_MANDATORY_LABEL_AUTHORITY, SID,
    SID_AND_ATTRIBUTES, SetTokenInformation, TOKEN_ADJUST_DEFAULT, TOKEN_MANDATORY_LABEL,
    TokenIntegrityLevel,
};
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_BACKUP_SEMANTICS, WRITE_OWNER};
use windows_sys::Win32::System::SystemServices::{SE_GROUP_INTEGRITY, SECURITY_MANDATORY_LOW_RID};
use windows_sys::Win32::System::Threading::OpenProcessToken;
use windows_sys::core::{BOOL, w};

use super::group::Group;
use crate::os::access::{Access, Attempts, connect};

pub const CUTS_NETWORK: bool = false;
/// Whether it asks the gate where each connection goes.
pub const ROUTES_CONNECTIONS: bool = false;

/// Each version that Rust runs on has integrity levels.
pub fn lack() -> Option<&'static str> {
    None
}

/// Starts `command` with no more than `access`, but for the network.
pub fn spawn(
    mut command: Command,
    output: &PipeWriter,
    access: Access,
    _: &Attempts,
) -> io::Result<(Child, Group)> {
    // The label would stay on the user's folder, and open it to each browser's sandbox too.
    if let Some(folder) = access.writable.first() {
        return Err(io::Error::new(
            io::ErrorKind::Unsupported,
            format!("the sandbox of Windows cannot let it write to {}", folder.display()),
        ));
    }
    label_low(&access.root)?;
    Group::spawn_with(connect(&mut command, output)?, lower)
}

/// Labels `folder`, and all that is or will be in it.
fn label_low(folder: &Path) -> io::Result<()> {
    let mut options = File::options();
    options.access_mode(GENERIC_READ | WRITE_OWNER).custom_flags(FILE_FLAG_BACKUP_SEMANTICS);
    let folder = options.open(folder)?;

    let (mut descriptor, mut label, mut unused) = (null_mut(), null_mut(), [0; 2]);
    // SAFETY: The handle is open. `label` points into `descriptor`, which is freed after its use.
    let status = unsafe {
        check(ConvertStringSecurityDescriptorToSecurityDescriptorW(
            w!("S:(ML;OICI;NW;;;LW)"),
            SDDL_REVISION_1,
            &mut descriptor,
            null_mut(),
        ))?;
        let [is_present, is_default] = &mut unused;
        GetSecurityDescriptorSacl(descriptor, is_present, &mut label, is_default);
        let (kind, part) = (SE_FILE_OBJECT, LABEL_SECURITY_INFORMATION);
        let status = SetSecurityInfo(
            folder.as_raw_handle(),
            kind,
            part,
            null_mut(),
            null_mut(),
            null(),
            label,
        );
        LocalFree(descriptor);
        status
    };
    match status {
        ERROR_SUCCESS => Ok(()),
        code => Err(io::Error::from_raw_os_error(code.cast_signed())),
    }
}

/// A child has its own copy of its parent's token, whose level may always be lowered.
fn lower(child: &Child) -> io::Result<()> {
    let mut low = SID {
        Revision: 1,
        SubAuthorityCount: 1,
        IdentifierAuthority: SECURITY_MANDATORY_LABEL_AUTHORITY,
        SubAuthority: [SECURITY_MANDATORY_LOW_RID.cast_unsigned()],
    };
    let (sid, attributes) = ((&raw mut low).cast(), SE_GROUP_INTEGRITY.cast_unsigned());
    let label =
        TOKEN_MANDATORY_LABEL { Label: SID_AND_ATTRIBUTES { Sid: sid, Attributes: attributes } };
    let size = (size_of_val(&label) + size_of::<SID>()) as u32;

    let mut token = null_mut();
    // SAFETY: The child's handle is open, the token's is ours to close, and `low` outlives the calls.
    unsafe {
        check(OpenProcessToken(child.as_raw_handle(), TOKEN_ADJUST_DEFAULT, &mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let label = (&raw const label).cast();
        check(SetTokenInformation(token.as_raw_handle(), TokenIntegrityLevel, label, size))
    }
}

fn check(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
