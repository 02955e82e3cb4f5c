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
    /// What the app's random numbers follow from.
    pub seed: u64,
    /// How often the app has been reopened, so that no process repeats the numbers of the one before.
    pub(super) reopenings: u64,
    /// Whether results are held, which a `reopen` carries over.
    pub(super) is_holding: bool,
}

impl LaunchOptions {
    pub(super) fn has_display(&self) -> bool {
        self.window || self.desktop
    }

    /// Whether nothing that the app does can have an effect outside its launch.
    pub(super) fn is_confined(&self) -> bool {
        let is_open =
            self.no_sandbox || self.allow_net || self.desktop || !self.allow_write.is_empty();
        !is_open && self.has_fresh_home()
    }

    pub(super) fn has_fresh_home(&self) -> bool {
        !self.real_home || self.fixture.is_some()
    }
}
