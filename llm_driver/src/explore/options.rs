//! The flags of `explore`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use crate::engine::RuleOptions;
use crate::report::Severity;
use crate::{model, text};

const HEADING: &str = "Exploring";

/// How far to search, from where, and what to leave alone.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
pub struct SearchOptions {
    /// How long the run may take after the build, confirming included [default: 2m, or with
    /// --steps no limit]
    #[arg(long, value_name = "TIME", value_parser = text::timeout, help_heading = HEADING)]
    pub time: Option<Duration>,

    /// Take this many steps in all, instead of going by time
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub steps: Option<NonZeroUsize>,

    /// With the same seed and steps, a run repeats itself on any machine
    #[arg(long, value_name = "N", default_value_t, help_heading = HEADING)]
    pub seed: u64,

    /// How many copies of the app may run at once [default: enough to keep the cores busy]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub jobs: Option<NonZeroUsize>,

    /// Run this trace at the start of each launch, as to sign in
    #[arg(long, value_name = "TRACE", help_heading = HEADING)]
    pub from: Option<PathBuf>,

    /// Keep off each control whose name holds this text, or that has this #id, and all within it
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    pub avoid: Vec<String>,

    /// Check the properties in these Markdown files or folders, and explore around their scenarios
    /// [default: as llm-driver.toml says, or scenarios/]
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    pub scenarios: Vec<PathBuf>,

    /// Write the reports, and a trace and a screenshot of each finding, to this folder
    #[arg(long, value_name = "DIR", default_value = "target/llm-driver", help_heading = HEADING)]
    pub out: Option<PathBuf>,
}

/// What to explore with, and what fails the run.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
pub struct Options {
    /// How far to search.
    #[command(flatten)]
    pub search: SearchOptions,

    /// Insist on a model, and on tests from it in drafted.md
    #[arg(long, help_heading = HEADING)]
    pub draft: bool,

    /// The most tokens that a model may read and write [default: 200000]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    pub max_tokens: Option<u64>,

    /// Use the templates in this folder instead of the built-in ones of the same name
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub prompts: Option<PathBuf>,

    /// Also check target size, WCAG AA contrast, names, and that Tab reaches each input
    #[arg(long, help_heading = HEADING)]
    pub audit: bool,

    /// Pick each step uniformly at random, as a baseline to compare with
    #[arg(long, help_heading = HEADING)]
    pub uniform: bool,

    /// Compare with the run whose reports are in this folder
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub compare: Option<PathBuf>,

    /// The least severity at which a confirmed finding fails the run
    #[arg(long, value_name = "SEVERITY", value_enum, default_value_t, help_heading = HEADING)]
    pub fail_on: Severity,

    /// What counts as a bug.
    #[command(flatten)]
    pub rules: RuleOptions,

    /// The model that reads what the search reaches, if any.
    #[command(flatten)]
    pub model: model::Options,
}
