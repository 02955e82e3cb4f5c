//! Keeps a launched app away from the user's files and desktop.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use super::cleanup::Folder;
use crate::Error;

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
pub(super) struct Home(Folder);

impl Home {
    pub fn new(fixture: Option<&Path>) -> Result<Self, Error> {
        let home = Folder::new("llm-driver-home-").and_then(|home| {
            PLACES.iter().try_for_each(|(_, place)| fs::create_dir_all(home.path().join(place)))?;
            Ok(home)
        });
        let home = home.map_err(Error::io("make a home for the app in the temporary folder"))?;

        if let Some(folder) = fixture {
            copy(folder, home.path())
                .map_err(|source| Error::Fixture { folder: folder.into(), source })?;
        }
        Ok(Self(home))
    }

    /// Makes this the home of `command`.
    pub fn move_in(&self, command: &mut Command, has_desktop: bool) {
        let home = self.0.path();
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
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));

        match fs::metadata(&from)? {
            kind if kind.is_dir() => copy(&from, &to)?,
            kind if kind.is_file() => drop(fs::copy(&from, &to)?),
            _ => {}
        }
    }
    Ok(())
}
