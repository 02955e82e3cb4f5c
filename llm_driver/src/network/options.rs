//! What a launch's network is given.

use std::path::PathBuf;
use std::sync::Arc;

use llm_schema::{Action, RequestPattern};

use super::address::AllowedHost;
use super::recorder::Recorder;
use super::recording::Recording;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub allowed: Vec<AllowedHost>,
    pub recording: Option<Arc<Recording>>,
    pub recorder: Option<Arc<Recorder>>,
    /// The steps that are in force before the app starts.
    pub opening: Vec<Action>,
    /// Where the files are that steps respond with.
    pub folders: Vec<PathBuf>,
    /// The requests that steps are known to check. These must be read, even if nothing answers them.
    pub checked: Vec<RequestPattern>,
    /// Whether a step is known to shape the network.
    pub has_steps: bool,
}

impl Options {
    /// Whether the app's requests must come to us, even if it may use the network.
    pub fn needs_proxy(&self) -> bool {
        self.has_steps
            || !self.checked.is_empty()
            || self.recording.is_some()
            || self.recorder.is_some()
    }
}
