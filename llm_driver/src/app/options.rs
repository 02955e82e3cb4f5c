//! How the driver starts an app's process.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use super::setting::Setting;

/// The settings that matter only when the driver starts the process.
#[derive(Debug, Clone, Default)]
pub(crate) struct LaunchOptions {
    pub args: Vec<OsString>,
    pub env: BTreeMap<OsString, OsString>,
    pub window: bool,
    pub preset: Option<String>,
    pub setting: Setting,
    pub real_clock: bool,
    pub fixture: Option<PathBuf>,
    pub real_home: bool,
    pub desktop: bool,
    pub timeout: Option<Duration>,
    pub allow_write: Vec<PathBuf>,
    pub allow_net: bool,
    pub no_sandbox: bool,
    /// Whether the app has shown that it cannot run on the virtual clock's one thread.
    pub needs_threads: bool,
    /// Whether results are held, which a `reopen` carries over.
    pub(super) is_holding: bool,
}

impl LaunchOptions {
    pub(super) fn has_display(&self) -> bool {
        self.window || self.desktop
    }

    pub(super) fn has_fresh_home(&self) -> bool {
        !self.real_home || self.fixture.is_some()
    }
}
