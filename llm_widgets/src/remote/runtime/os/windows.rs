//! Has the shell's lookup of the user's folders follow `USERPROFILE`, which the driver has moved.
//!
//! `dirs` and its like ask the shell, which reads the registry. So before `main`, the program's
//! imports of those functions are pointed at the ones here.

#![expect(unsafe_code, reason = "it stands in for functions of the system")]

use std::ffi::{CStr, OsString, c_void};
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{env, fs, mem, ptr, slice};

use windows_sys::Win32::Foundation::{E_OUTOFMEMORY, HANDLE, HWND, MAX_PATH, S_OK};
use windows_sys::Win32::System::Com::{CoTaskMemAlloc, CoTaskMemFree};
use windows_sys::Win32::System::Diagnostics::Debug::IMAGE_DIRECTORY_ENTRY_IAT;
#[cfg(target_pointer_width = "32")]
use windows_sys::Win32::System::Diagnostics::Debug::IMAGE_NT_HEADERS32 as Headers;
#[cfg(target_pointer_width = "64")]
use windows_sys::Win32::System::Diagnostics::Debug::IMAGE_NT_HEADERS64 as Headers;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Memory::{PAGE_READWRITE, VirtualProtect};
use windows_sys::Win32::System::SystemServices::IMAGE_DOS_HEADER;
use windows_sys::Win32::UI::Shell::{
    CSIDL_FLAG_DONT_VERIFY, FOLDERID_Profile, KF_FLAG_DONT_VERIFY,
};
use windows_sys::core::{GUID, HRESULT, PWSTR, w};

type KnownFolderPath = unsafe extern "system" fn(*const GUID, u32, HANDLE, *mut PWSTR) -> HRESULT;
type FolderPath = unsafe extern "system" fn(HWND, i32, HANDLE, u32, PWSTR) -> HRESULT;

/// The shell's own functions.
static SHELL: OnceLock<(KnownFolderPath, FolderPath)> = OnceLock::new();

#[used]
#[unsafe(link_section = ".CRT$XCU")]
static BEFORE_MAIN: extern "C" fn() = redirect;

extern "C" fn redirect() {
    if env::var_os(llm_schema::environment::DESKTOP).is_none() {
        return;
    }
    // SAFETY: Both names end in a null. A program that has not loaded the shell does not ask it.
    let export = |name: &CStr| unsafe {
        let shell = GetModuleHandleW(w!("shell32.dll"));
        (!shell.is_null()).then(|| GetProcAddress(shell, name.as_ptr().cast())).flatten()
    };
    let Some((known, plain)) = export(c"SHGetKnownFolderPath").zip(export(c"SHGetFolderPathW"))
    else {
        return;
    };
    type Export = unsafe extern "system" fn() -> isize;
    // SAFETY: These are the documented types of the two, and no other thread runs yet.
    unsafe {
        SHELL.get_or_init(|| {
            (
                mem::transmute::<Export, KnownFolderPath>(known),
                mem::transmute::<Export, FolderPath>(plain),
            )
        });
        replace_import(known as *const (), known_folder_path as KnownFolderPath as *const ());
        replace_import(plain as *const (), folder_path as FolderPath as *const ());
    }
}

/// # Safety
///
/// The two functions have one type, and no other thread calls an import meanwhile.
unsafe fn replace_import(theirs: *const (), ours: *const ()) {
    // SAFETY: The loader has mapped the program, with its headers and the table that they name.
    unsafe {
        let image = GetModuleHandleW(ptr::null());
        let start = (*image.cast::<IMAGE_DOS_HEADER>()).e_lfanew;
        let headers = &*image.byte_offset(start as isize).cast::<Headers>();
        let table = headers.OptionalHeader.DataDirectory[usize::from(IMAGE_DIRECTORY_ENTRY_IAT)];
        let first = image.byte_add(table.VirtualAddress as usize).cast::<*const ()>();

        let size = size_of::<*const ()>();
        for entry in (0..table.Size as usize / size).map(|index| first.add(index)) {
            let (place, mut protection) = (entry.cast::<c_void>(), 0);
            if *entry == theirs && VirtualProtect(place, size, PAGE_READWRITE, &mut protection) != 0
            {
                *entry = ours;
                VirtualProtect(place, size, protection, &mut protection);
            }
        }
    }
}

unsafe extern "system" fn known_folder_path(
    id: *const GUID,
    flags: u32,
    token: HANDLE,
    result: *mut PWSTR,
) -> HRESULT {
    // SAFETY: The caller keeps the contract of the function that this stands in for.
    unsafe {
        *result = ptr::null_mut();
        let path = match real_folder(id, flags, token) {
            Ok(real) => in_home(&real),
            Err(error) => return error,
        };
        *result = CoTaskMemAlloc(size_of_val(&*path)).cast();
        if (*result).is_null() {
            return E_OUTOFMEMORY;
        }
        (*result).copy_from_nonoverlapping(path.as_ptr(), path.len());
    }
    S_OK
}

unsafe extern "system" fn folder_path(
    window: HWND,
    id: i32,
    token: HANDLE,
    flags: u32,
    result: PWSTR,
) -> HRESULT {
    let id = id | CSIDL_FLAG_DONT_VERIFY.cast_signed();
    // SAFETY: As above. `result` has room for `MAX_PATH` units.
    unsafe {
        let status = SHELL.wait().1(window, id, token, flags, result);
        if status != S_OK {
            return status;
        }
        let path = in_home(&read(result));
        if path.len() > MAX_PATH as usize {
            *result = 0;
            return E_OUTOFMEMORY;
        }
        result.copy_from_nonoverlapping(path.as_ptr(), path.len());
    }
    S_OK
}

/// # Safety
///
/// `id` points at a GUID.
unsafe fn real_folder(id: *const GUID, flags: u32, token: HANDLE) -> Result<PathBuf, HRESULT> {
    let (mut text, flags) = (ptr::null_mut(), flags | KF_FLAG_DONT_VERIFY.cast_unsigned());
    // SAFETY: On success the shell leaves a text, which is ours to free.
    unsafe {
        let status = SHELL.wait().0(id, flags, token, &mut text);
        let path = if status == S_OK { Ok(read(text)) } else { Err(status) };
        CoTaskMemFree(text.cast());
        path
    }
}

/// # Safety
///
/// `text` ends in a null.
unsafe fn read(text: PWSTR) -> PathBuf {
    // SAFETY: Nothing is read beyond that.
    let units =
        unsafe { slice::from_raw_parts(text, (0..).take_while(|&at| *text.add(at) != 0).count()) };
    OsString::from_wide(units).into()
}

/// The counterpart of the folder `real` in the app's home, with a null at its end. A folder outside
/// the user's profile has none.
fn in_home(real: &Path) -> Vec<u16> {
    // SAFETY: It is a GUID.
    let profile = unsafe { real_folder(&FOLDERID_Profile, 0, ptr::null_mut()) }.ok();
    // The app's home is itself within the profile, and the shell may have followed it there.
    let home = env::home_dir().filter(|home| !real.starts_with(home));
    let moved = home.zip(profile).and_then(|(home, profile)| {
        Some(PathBuf::from_iter(home.iter().chain(real.strip_prefix(profile).ok()?)))
    });
    let _ = moved.as_ref().map(fs::create_dir_all);
    moved.as_deref().unwrap_or(real).as_os_str().encode_wide().chain([0]).collect()
}
