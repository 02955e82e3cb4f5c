//! How the driver starts an app's process.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::num::NonZeroU16;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::setting::Setting;
use crate::network;
use crate::os::sandbox;

const START_TIMEOUT: Duration = Duration::from_secs(30);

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
    pub network: network::Options,
    pub services: Vec<Service>,
    /// Whether the app has shown that it cannot run on the virtual clock's one thread.
    pub needs_threads: bool,
    /// What the app's random numbers follow from.
    pub seed: u64,
    /// How often the app has been reopened, so that no process repeats the numbers of the one before.
    pub(super) reopenings: u64,
    /// Whether results are held, which a `reopen` carries over.
    pub(super) is_holding: bool,
}

/// A server that each launch gets afresh, at `localhost` and this port.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Service {
    pub command: Vec<String>,
    pub port: NonZeroU16,
    /// Where it runs.
    #[serde(skip)]
    pub folder: PathBuf,
}

impl LaunchOptions {
    pub(super) fn start_timeout(&self) -> Duration {
        self.timeout.unwrap_or(START_TIMEOUT)
    }

    /// Whether the app may reach any host.
    pub(super) fn has_open_network(&self) -> bool {
        self.allow_net || self.no_sandbox
    }

    /// Whether the sandbox decides where each of its connections goes.
    pub(super) fn is_routed(&self) -> bool {
        !self.no_sandbox && sandbox::ROUTES_CONNECTIONS
    }

    /// Whether its requests come to the driver. Those of an app that may use the network go straight
    /// there unless something needs them, as not every client can be served.
    pub(super) fn has_proxy(&self) -> bool {
        !self.has_open_network() || self.network.needs_proxy() || !self.services.is_empty()
    }

    /// Whether a request may be answered by something other than a step.
    pub(crate) fn has_servers(&self) -> bool {
        let network::Options { allowed, recording, .. } = &self.network;
        self.has_open_network()
            || !allowed.is_empty()
            || recording.is_some()
            || !self.services.is_empty()
    }

    pub(super) fn has_display(&self) -> bool {
        self.window || self.desktop
    }

    /// Whether nothing that the app does can have an effect outside its launch.
    pub(super) fn is_confined(&self) -> bool {
        let is_open = self.has_open_network()
            || !sandbox::CUTS_NETWORK
            || self.desktop
            || !self.allow_write.is_empty()
            || !self.network.allowed.is_empty();
        !is_open && self.has_fresh_home()
    }

    pub(super) fn has_fresh_home(&self) -> bool {
        !self.real_home || self.fixture.is_some()
    }
}
