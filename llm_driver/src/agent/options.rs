//! The flags that shape a task.

use std::path::PathBuf;

use clap::value_parser;

use crate::engine::RuleOptions;
use crate::model;
use crate::report::Severity;

// Set on each flag, because `next_help_heading` would spill onto those of the enclosing command.
const HEADING: &str = "Run";

/// How to pursue a goal, within what budget, and where to report. Flatten it into a command.
#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
#[non_exhaustive]
pub struct Options {
    /// Write the reports and transcript.txt to this folder as the run goes
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub out: Option<PathBuf>,

    /// Compare with the run whose reports are in this folder
    #[arg(long, value_name = "DIR", requires = "out", help_heading = HEADING)]
    pub compare: Option<PathBuf>,

    /// The least severity at which a confirmed finding fails the run
    #[arg(long, value_name = "SEVERITY", value_enum, default_value_t, help_heading = HEADING)]
    pub fail_on: Severity,

    /// End undecided after this many steps. A model's checks are free [default with a model: 40 a goal or bullet]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub max_steps: Option<u32>,

    /// End undecided once the model has read and written this many tokens [default: 300000]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub max_tokens: Option<u64>,

    /// End undecided after this many seconds [default with a model other than manual: 900]
    #[arg(long, value_name = "N", help_heading = HEADING)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub max_seconds: Option<u32>,

    /// Send the model a screenshot beside the text
    #[arg(long, help_heading = HEADING)]
    pub vision: bool,

    /// Who the model plays: newcomer, impatient, hostile, or your own description
    #[arg(long, value_name = "WHO", help_heading = HEADING)]
    pub persona: Option<String>,

    /// Use the templates in this folder instead of the built-in ones of the same name
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    pub prompts: Option<PathBuf>,

    /// What counts as a bug.
    #[command(flatten)]
    pub(crate) rules: RuleOptions,

    /// Which model to use, if any.
    #[command(flatten)]
    pub model: model::Options,
}
