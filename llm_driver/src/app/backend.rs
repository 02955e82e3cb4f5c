//! What a session talks to.

use llm_schema::wire::Options;
use llm_schema::{Capabilities, Outcome};

use super::App;
use super::home::Home;
use crate::coverage::RegionId;
use crate::error::Result;

/// A process, or a script in the engine's tests.
pub(super) trait Backend {
    /// Carries out `action`, or with none, reads the screen.
    fn step(&mut self, action: Option<&str>, options: &Options) -> Result<Outcome>;
    fn restart(&mut self, app: &App) -> Result<Outcome>;
    fn screenshot(&mut self) -> Result<Vec<u8>>;
    fn state(&mut self) -> Result<serde_json::Value>;
    fn output(&self) -> String;
    fn capabilities(&self) -> Capabilities;
    fn is_running(&self) -> bool;

    /// The regions of the app's code that have run since the last call, in order.
    fn regions_run(&mut self) -> Vec<RegionId> {
        Vec::new()
    }

    fn home(&self) -> Option<&Home> {
        None
    }

    /// Whether the app has turned out to need its own executor.
    fn needs_threads(&self) -> bool {
        false
    }
}
