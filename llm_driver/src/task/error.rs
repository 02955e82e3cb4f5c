//! Why a task could not begin, or could not go on.

use std::io;
use std::path::PathBuf;

use llm_schema::quote;

use super::literal::NAME_A_MODEL;
use super::prompts;
use crate::{hunt, model, report};

/// Why a task could not begin, or could not go on. Each message names the cause and a remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
pub enum Error {
    #[error(
        "the goal is empty; say what to do, as in \"click Save, expect 'Saved'\", or name a model \
         to test with no goal"
    )]
    NoGoal,

    #[error(
        "no model is named, and {} is not a literal step, so nothing was done.\n\
         Literal steps read like \"click Add twice, type 'milk' into Item, expect '2 items'\", \
         with exact labels and texts in quotes.\n{NAME_A_MODEL}",
        quote(.clause)
    )]
    NotLiteral { clause: String },

    #[error("--vision, --persona and --prompts need a model; name one with --model PROVIDER:NAME")]
    NoModel,

    #[error(
        "{folder} holds none of {}; `llm-driver prompts DIR` writes them out to edit",
        prompts::names()
    )]
    NoPrompts { folder: PathBuf },

    #[error("cannot use {path}: {cause}")]
    PromptFile { path: PathBuf, cause: io::Error },

    #[error("a prompt template is faulty: {0}")]
    Template(#[from] minijinja::Error),

    #[error(transparent)]
    Rules(#[from] hunt::Error),

    #[error(transparent)]
    App(#[from] crate::Error),

    #[error(transparent)]
    Model(#[from] model::Error),

    #[error(transparent)]
    Report(#[from] report::Error),
}
