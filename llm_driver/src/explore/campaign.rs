//! What all the launches of one exploration share.

use std::sync::Arc;

use super::Options;
use super::clock::Clock;
use super::progress::Progress;
use crate::changes::Changes;
use crate::engine::{Author, Player, Rules};
use crate::error::Result;
use crate::files::trace::Trace;
use crate::report::Folder;
use crate::search::Settings;

pub(super) struct Campaign {
    pub options: Options,
    pub rules: Rules,
    /// The steps that each launch starts with.
    pub opening: Trace,
    pub changes: Changes,
    pub search: Settings,
    pub folder: Option<Arc<Folder>>,
    pub progress: Progress,
    pub clock: Arc<Clock>,
}

impl Campaign {
    /// Runs the trace that each launch starts with, and tells whether the app is still up.
    pub fn open(&self, player: &mut Player) -> Result<bool> {
        let Some(path) = &self.options.search.from else { return Ok(true) };
        player.session.app.options.is_quick = false;
        player.follow(&self.opening.steps().collect::<Vec<_>>(), path, Author::Trace)
    }
}
