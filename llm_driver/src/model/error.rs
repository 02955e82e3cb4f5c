//! Why a model gave no usable reply.

use std::time::Duration;

use super::Usage;

/// Why a model gave no usable reply. Each message names the cause and a remedy, and none holds a
/// key. A `usage` is the tokens that were spent all the same.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message is its description")]
pub enum Error {
    #[error(
        "cannot reach {url} ({reason}): check that the server is running, or correct --base-url"
    )]
    Unreachable { url: String, reason: String },

    #[error("{url} did not answer within {timeout:?}: raise --model-timeout, or try again later")]
    TimedOut { url: String, timeout: Duration },

    #[error("the time budget ran out while waiting for the model: allow the run more time")]
    OutOfTime,

    #[error("{url} answered {status} ({message}): {remedy}")]
    Status { url: String, status: u16, message: String, remedy: String },

    #[error("the model refused to answer ({reason}): reword the goal, or try another model")]
    Refused { reason: String, usage: Usage },

    #[error(
        "the model's reply was cut off after {} tokens: raise --max-reply-tokens, which hidden \
         reasoning also spends, or the server's context size",
        usage.output
    )]
    CutOff { usage: Usage },

    #[error("the model's reply was empty: raise --max-reply-tokens, or try another model")]
    Empty { usage: Usage },

    #[error(
        "{url} sent a malformed reply ({reason}): check that the provider in --model is the one \
         this server speaks"
    )]
    Malformed { url: String, reason: String, usage: Usage },

    #[error(
        "standard input ended while --model manual was waiting for a reply: give one for every \
         prompt, up to pass \"why\", fail \"why\" or END"
    )]
    EndOfInput,

    #[error("--model manual cannot read a reply or save a screenshot: {0}")]
    Input(#[from] std::io::Error),
}

impl Error {
    /// Whether the service worked but this one reply was no use, so that asking again may help.
    pub fn is_bad_reply(&self) -> bool {
        use Error::{CutOff, Empty, Malformed, Refused};
        matches!(self, Refused { .. } | CutOff { .. } | Empty { .. } | Malformed { .. })
    }

    /// The tokens that were spent all the same.
    pub fn usage(&self) -> Usage {
        match self {
            Self::Refused { usage, .. }
            | Self::CutOff { usage }
            | Self::Empty { usage }
            | Self::Malformed { usage, .. } => *usage,
            _ => Usage::default(),
        }
    }
}
