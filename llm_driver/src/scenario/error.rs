use std::io;
use std::path::PathBuf;

use crate::{FileError, hunt, report, task};

/// Why scenarios could not be run. Each message names the cause and a remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
pub enum Error {
    #[error(
        "there is no Markdown file in {}; write a scenario there, or name the files to run",
        folder.display()
    )]
    NoFiles { folder: PathBuf },

    #[error("no case matches the filters; the tags are: {}", tags.join(", "))]
    NoMatch { tags: Vec<String> },

    #[error("each scenario needs a fresh app, so leave out --attach and --real-home")]
    NoFreshApp,

    #[error("cannot save the trace {}: {cause}", path.display())]
    Unsaved { path: PathBuf, cause: io::Error },

    #[error(transparent)]
    File(#[from] FileError),

    #[error(transparent)]
    App(#[from] crate::Error),

    #[error(transparent)]
    Task(#[from] task::Error),

    #[error(transparent)]
    Rules(#[from] hunt::Error),

    #[error(transparent)]
    Report(#[from] report::Error),
}
