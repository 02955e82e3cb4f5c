//! Why a model could not be reached or gave no usable reply.

use std::io;
use std::time::Duration;

use super::{Usage, provider};

/// Why a model gave no reply. Each message names the cause and the remedy, and none holds a key.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model's name is not `manual`, nor `PROVIDER:NAME` with a known provider.
    #[error(
        "{model:?} names no model: write --model PROVIDER:NAME, where PROVIDER is one of {}, \
         or --model manual",
        provider::names()
    )]
    UnknownModel {
        /// The name as given.
        model: String,
    },

    /// The provider has no address of its own, and none was given.
    #[error("{provider} needs the address of your resource: pass --base-url or set {variable}")]
    MissingUrl {
        /// The provider.
        provider: &'static str,
        /// The environment variable that would hold the address.
        variable: &'static str,
    },

    /// The address is not an HTTP one. It is not repeated, as it might hold a password.
    #[error("{setting} is not an http or https address: write it as in http://127.0.0.1:8080/v1")]
    InvalidUrl {
        /// The flag or environment variable that gave it.
        setting: &'static str,
    },

    /// The provider needs a key, and there is none.
    #[error("{provider} needs an API key: set {variable}")]
    MissingKey {
        /// The provider.
        provider: &'static str,
        /// The environment variable that would hold the key.
        variable: &'static str,
    },

    /// The key cannot be sent in a header.
    #[error("{variable} holds characters that no API key has: set it to the key alone")]
    InvalidKey {
        /// The environment variable that holds it.
        variable: &'static str,
    },

    /// The HTTP client could not be built.
    #[error("cannot set up HTTPS ({reason}): check that the system has CA certificates")]
    Setup {
        /// What went wrong.
        reason: String,
    },

    /// No connection could be made, or it broke.
    #[error(
        "cannot reach {url} ({reason}): check that the server is running, or correct --base-url"
    )]
    Unreachable {
        /// Where the request went.
        url: String,
        /// What went wrong.
        reason: String,
    },

    /// The last attempt outlasted `--model-timeout`.
    #[error("{url} did not answer within {timeout:?}: raise --model-timeout, or try again later")]
    TimedOut {
        /// Where the request went.
        url: String,
        /// How long each attempt was given.
        timeout: Duration,
    },

    /// The request's deadline came first.
    #[error("the time budget ran out while waiting for the model: allow the run more time")]
    OutOfTime,

    /// The server answered with an error status.
    #[error("{url} answered {status} ({message}): {remedy}")]
    Status {
        /// Where the request went.
        url: String,
        /// The HTTP status.
        status: u16,
        /// The server's own words.
        message: String,
        /// What to do about it.
        remedy: String,
    },

    /// The model, or a filter in front of it, declined.
    #[error("the model refused to answer ({reason}): reword the goal, or try another model")]
    Refused {
        /// The reason it gave.
        reason: String,
        /// Tokens spent all the same.
        usage: Usage,
    },

    /// The reply stopped short.
    #[error(
        "the model's reply was cut off after {} tokens: raise --max-reply-tokens, which hidden \
         reasoning also spends, or the server's context size",
        usage.output
    )]
    CutOff {
        /// Tokens spent all the same.
        usage: Usage,
    },

    /// The reply had no text.
    #[error("the model's reply was empty: raise --max-reply-tokens, or try another model")]
    Empty {
        /// Tokens spent all the same.
        usage: Usage,
    },

    /// The server reported success, but sent something other than a reply.
    #[error(
        "{url} sent a malformed reply ({reason}): check that the provider in --model is the one \
         this server speaks"
    )]
    Malformed {
        /// Where the request went.
        url: String,
        /// What is wrong with it.
        reason: String,
        /// Tokens spent all the same, where known.
        usage: Usage,
    },

    /// `--model manual` ran out of replies.
    #[error(
        "standard input ended while --model manual was waiting for a reply: give one for every \
         prompt, up to pass \"why\", fail \"why\" or END"
    )]
    EndOfInput,

    /// `--model manual` could not read a reply.
    #[error("cannot read a reply from standard input ({0}): give it UTF-8 text")]
    Input(io::Error),

    /// `--model manual` could not save an image.
    #[error("cannot save the screenshot ({0}): make the temporary folder writable")]
    Image(io::Error),
}

impl Error {
    /// Whether the service worked but this one reply was no use, so that asking again may help.
    pub fn is_bad_reply(&self) -> bool {
        self.bad_reply_usage().is_some()
    }

    /// The tokens that were spent all the same.
    pub fn usage(&self) -> Usage {
        self.bad_reply_usage().unwrap_or_default()
    }

    fn bad_reply_usage(&self) -> Option<Usage> {
        match self {
            Self::Refused { usage, .. }
            | Self::CutOff { usage }
            | Self::Empty { usage }
            | Self::Malformed { usage, .. } => Some(*usage),
            _ => None,
        }
    }
}
