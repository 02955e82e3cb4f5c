//! What a monitor's replays are launched from.

use std::cell::{OnceCell, RefCell};

use super::Suspects;
use crate::app::App;
use crate::monitors::Kind;

pub(super) struct Launcher<'a> {
    pub app: &'a App,
    /// The monitor that watches each replay.
    pub kind: Option<Kind>,
    /// What the replays have made suspect.
    pub suspects: RefCell<Suspects>,
    /// The bytes of the app's program, once a monitor has asked about them.
    pub program: OnceCell<Option<Vec<u8>>>,
}

impl<'a> Launcher<'a> {
    pub fn new(app: &'a App, kind: Option<Kind>) -> Self {
        Self { app, kind, suspects: RefCell::default(), program: OnceCell::new() }
    }
}
