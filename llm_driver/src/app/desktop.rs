//! Stand-ins for the programs by which an app opens a link or shows a dialog.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use llm_schema::environment::DESKTOP;

use super::LaunchOptions;
use crate::os;

/// The folder in which the stand-ins are, and leave their files.
pub(super) struct Desktop(PathBuf);

impl Desktop {
    /// With `is_real`, links are also opened for real.
    pub fn create(folder: PathBuf, is_real: bool) -> io::Result<Self> {
        os::files::create_stand_ins(&folder)?;
        if is_real {
            fs::write(folder.join("real"), "")?;
        }
        Ok(Self(folder))
    }

    /// Puts the stand-ins first on the `PATH`, and hides what `launch` has not asked for.
    pub fn apply(&self, command: &mut Command, launch: &LaunchOptions) {
        let path =
            launch.env.get(&std::ffi::OsString::from("PATH")).cloned().or(env::var_os("PATH"));
        let folders =
            [self.0.join("bin")].into_iter().chain(path.iter().flat_map(env::split_paths));
        command.env(DESKTOP, &self.0).envs(env::join_paths(folders).map(|path| ("PATH", path)));
        let _ = fs::remove_file(self.0.join("listening"));

        if !launch.desktop {
            // Were these two only unset, their users would go looking for the usual bus and browser.
            command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("BROWSER", "xdg-open");
        }
        if !launch.has_display() {
            for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "XAUTHORITY"] {
                command.env_remove(name);
            }
        }
    }

    /// Each link and path that the app has asked to open. A path in `home` starts there.
    pub fn opened(&self, home: &Path) -> Vec<String> {
        let links = fs::read_to_string(self.0.join("opened")).unwrap_or_default();
        let shown =
            |link: &str| match Path::new(link.trim_start_matches("file://")).strip_prefix(home) {
                Ok(path) if path.as_os_str().is_empty() => ".".to_owned(),
                Ok(path) => path.display().to_string(),
                Err(_) => link.to_owned(),
            };
        links.split_terminator('\0').map(shown).collect()
    }
}
