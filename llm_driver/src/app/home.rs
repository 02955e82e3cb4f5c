//! Keeps a launched app away from the user's files and desktop.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use walkdir::WalkDir;

use super::watchdog::Watch;
use crate::cleanup::Cleanup;
use crate::error::{Context, Result};

/// The variables that lead to a user's files, and their places within a home.
#[cfg(unix)]
const PLACES: &[(&str, &str)] = &[
    ("XDG_CACHE_HOME", ".cache"),
    ("XDG_CONFIG_HOME", ".config"),
    ("XDG_DATA_HOME", ".local/share"),
    ("XDG_STATE_HOME", ".local/state"),
];
#[cfg(windows)]
const PLACES: &[(&str, &str)] =
    &[("APPDATA", r"AppData\Roaming"), ("LOCALAPPDATA", r"AppData\Local")];

/// A home folder for one launch, so that no file saved by one run can change the next.
pub(super) struct Home {
    path: PathBuf,
    _removal: Cleanup,
}

impl Home {
    pub fn new(fixture: Option<&Path>) -> Result<Self> {
        const MAKE: &str = "make a home for the app in the temporary folder";

        let mut builder = tempfile::Builder::new();
        // On Windows the folder is within the user's profile, whose permissions it inherits.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("llm-driver-home-").tempdir().cannot(MAKE)?;

        let path = folder.path().to_owned();
        let watch = Watch::new(path.file_name().unwrap_or_default().to_string_lossy().into_owned());
        let home = Self { path, _removal: Cleanup::new(move || drop((folder, watch))) };

        for (_, place) in PLACES {
            fs::create_dir_all(home.path.join(place)).cannot(MAKE)?;
        }
        if let Some(folder) = fixture {
            copy(folder, &home.path)
                .cannot(format_args!("copy the fixture {}", folder.display()))?;
        }
        Ok(home)
    }

    /// Makes this the home of `command`.
    pub fn move_in(&self, command: &mut Command, has_desktop: bool) {
        let home = &self.path;
        command.env("HOME", home).envs(cfg!(windows).then_some(("USERPROFILE", home)));
        command.envs(PLACES.iter().map(|(name, place)| (name, home.join(place))));

        // `cargo run` and X11 look for these under the home unless they are told where they are.
        keep_real(command, "CARGO_HOME", ".cargo");
        keep_real(command, "RUSTUP_HOME", ".rustup");
        if has_desktop {
            keep_real(command, "XAUTHORITY", ".Xauthority");
        } else {
            // The real one holds the sockets of Wayland and the session bus.
            command.env("XDG_RUNTIME_DIR", home);
        }
    }
}

/// Keeps `command` from opening windows, dialogs and web pages on the user's desktop.
pub(super) fn hide_desktop(command: &mut Command) {
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XAUTHORITY"] {
        command.env_remove(name);
    }
    // Were these two only unset, their users would go looking for the usual bus and browser.
    command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("BROWSER", "true");
}

fn keep_real(command: &mut Command, name: &str, place: &str) {
    if let (None, Some(home)) = (env::var_os(name), env::home_dir()) {
        command.env(name, home.join(place));
    }
}

/// Copies what links point to, so that the app cannot write through one into the original.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::read_dir(from)?;
    for entry in WalkDir::new(from).follow_links(true) {
        let entry = entry?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
