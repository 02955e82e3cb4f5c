//! Fresh launches, in which a monitor can try steps out.

use llm_schema::{Action, Node, Screen, Source};

use super::Moment;
use crate::error::Result;

/// Starts copies of the app for a monitor. One that crashes during `observe` is a finding too.
pub trait Lab {
    /// Takes `steps` in a fresh launch. One that does not go through is passed over.
    fn replay(&self, steps: &[Action]) -> Result<Replay>;

    /// Whether the app's program holds `text` as it is, so that its author wrote it. There is no
    /// answer if the program cannot be read.
    fn has_literal(&self, text: &str) -> Option<bool>;

    /// The text of the file that `source` is in, if that is at hand.
    fn source(&self, source: &Source) -> Option<String>;
}

/// What some steps have shown in a fresh launch.
#[derive(Debug, Default)]
pub struct Replay {
    /// The start, and then each step.
    pub moments: Vec<Moment>,
    /// Whether each step went through, and the app still runs.
    pub is_through: bool,
    /// The widgets of the last screen that the monitor finds fault with.
    pub faulty: Vec<Node>,
}

impl Replay {
    pub fn last(&self) -> &Moment {
        self.moments.last().expect("a launch has a start")
    }

    pub fn screen(&self) -> &Screen {
        &self.last().screen
    }
}
