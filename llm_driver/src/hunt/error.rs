use std::path::PathBuf;

use crate::{FileError, report};

/// Why a hunt or a replay came to no verdict. Each message names the cause and a remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
pub enum Error {
    #[error(transparent)]
    File(#[from] FileError),

    #[error(
        "{}:{line}: the trace no longer fits the app, so edit it or record it again\n{step}: {reason}",
        path.display()
    )]
    Diverged { path: PathBuf, line: usize, step: String, reason: String },

    #[error(transparent)]
    App(#[from] crate::Error),

    #[error(transparent)]
    Output(#[from] report::Error),
}
