//! The flags of `diff`.

use std::path::PathBuf;

use crate::explore::{self, SearchOptions};
use crate::files::config::Config;
use crate::model;

const HEADING: &str = "Comparing";

/// What to compare with, and what follows from a difference.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// The commit to compare with [default: HEAD if the tree has changes, or else the merge base
    /// with the default branch]
    #[arg(long, value_name = "REF", help_heading = HEADING)]
    pub base: Option<String>,

    /// A driven program to compare with instead, which gets the app's arguments
    #[arg(long, value_name = "PROGRAM", help_heading = HEADING)]
    pub base_program: Option<PathBuf>,

    /// Fail on any difference, and not only on a finding that the base lacks
    #[arg(long, help_heading = HEADING)]
    pub exit_code: bool,

    /// Have the model compare each difference with what the commits say that they do
    #[arg(long, help_heading = HEADING)]
    pub review: bool,

    /// The file with the app, the model and silences [default: the nearest llm-driver.toml]
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub config: Option<PathBuf>,

    /// How far to search.
    #[command(flatten)]
    pub search: SearchOptions,

    /// The model for `--review`.
    #[command(flatten)]
    pub model: model::Options,
}

impl Options {
    pub(super) fn for_exploring(&self) -> explore::Options {
        let mut options = explore::Options { search: self.search.clone(), ..Default::default() };
        options.rules.config.clone_from(&self.config);
        options
    }

    /// These flags, and what `config` says where they say nothing.
    pub(super) fn with_config(&self, config: &Config) -> Self {
        let mut options = self.clone();
        if self.base.is_none() && self.base_program.is_none() {
            options.base.clone_from(&config.base);
            options.base_program =
                config.base_program.as_ref().map(|path| config.folder.join(path));
        }
        options.exit_code |= config.exit_code;
        options.review |= config.review;
        options
    }
}
