//! The flags that choose a model and bound what it may take.

use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;

use crate::text;

// Set on each flag, because `next_help_heading` would spill onto those of the enclosing command.
const HEADING: &str = "Model";

const TIMEOUT: &str = "180";
const RETRIES: u32 = 3;
const MAX_REPLY_TOKENS: u32 = 8192;
const CONTEXT_TOKENS: u32 = 16384;

/// Which model to use, and how.
#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
#[non_exhaustive]
pub struct Options {
    /// The model to ask. PROVIDER is openai, openai-responses, azure, anthropic, gemini or ollama;
    /// `manual` alone lets you play the model
    #[arg(long, env = "LLM_DRIVER_MODEL", value_name = "PROVIDER:NAME", help_heading = HEADING)]
    pub model: Option<String>,

    /// What the model should know of the app: what it is for, its syntax, the names of secrets
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub notes: Option<PathBuf>,

    /// Where the provider's API is, as in `http://127.0.0.1:8080/v1` for llama.cpp
    #[arg(long, value_name = "URL", help_heading = HEADING)]
    pub base_url: Option<String>,

    /// The address in the project's config file, which is trusted less than a flag.
    #[arg(skip)]
    pub(crate) project_url: Option<String>,

    /// How long one attempt at a reply may take
    #[arg(long, value_name = "SECONDS", default_value = TIMEOUT, value_parser = text::timeout)]
    #[arg(help_heading = HEADING)]
    pub model_timeout: Duration,

    /// How often to try again after a timeout, a rate limit or a server's error
    #[arg(long, value_name = "N", default_value_t = RETRIES, help_heading = HEADING)]
    pub model_retries: u32,

    /// The most tokens one reply may take, hidden reasoning included
    #[arg(long, value_name = "N", default_value_t = MAX_REPLY_TOKENS, help_heading = HEADING)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub max_reply_tokens: u32,

    /// The context window to ask of Ollama
    #[arg(long, value_name = "N", default_value_t = CONTEXT_TOKENS, help_heading = HEADING)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub context_tokens: u32,

    /// How hard the model should think, in its provider's words, such as `low`
    #[arg(long, value_name = "LEVEL", help_heading = HEADING)]
    pub reasoning_effort: Option<String>,

    /// Send no reply schema, for a model or server that rejects one
    #[arg(long, help_heading = HEADING)]
    pub no_reply_schema: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            model: None,
            notes: None,
            base_url: None,
            project_url: None,
            model_timeout: text::timeout(TIMEOUT).expect("the default timeout is valid"),
            model_retries: RETRIES,
            max_reply_tokens: MAX_REPLY_TOKENS,
            context_tokens: CONTEXT_TOKENS,
            reasoning_effort: None,
            no_reply_schema: false,
        }
    }
}
