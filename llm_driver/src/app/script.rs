//! The function that stands for an app in unit tests.

use std::fmt;
use std::sync::Arc;

use llm_schema::{Action, Node};

/// Gives the screen that follows from the number of the launch and the actions so far, or else how
/// the app has ended.
pub(super) type View =
    dyn Fn(usize, &[Action]) -> Result<Vec<Node>, llm_schema::Ending> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Script {
    pub(super) view: Arc<View>,
    pub(super) launches: Arc<std::sync::atomic::AtomicUsize>,
}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Script")
    }
}
