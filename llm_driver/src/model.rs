//! Language models, each behind one blocking call. Implement [`Model`] to use one of your own.

mod connect;
mod error;
#[cfg(feature = "providers")]
mod hosted;
mod manual;
mod options;
mod usage;

use std::time::Instant;

pub use error::Error;
pub(crate) use manual::Manual;
pub use options::Options;
pub use usage::Usage;

/// The environment variables that may hold a provider's key, which no app is given.
pub(crate) const KEY_VARIABLES: [&str; 6] = [
    "OPENAI_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "ANTHROPIC_API_KEY",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "OLLAMA_API_KEY",
];

/// Something that answers prompts. It remembers nothing from one call to the next.
pub trait Model: Send + Sync {
    /// The name it was chosen by: `PROVIDER:NAME`, or `manual`.
    fn name(&self) -> &str;

    /// Asks once and waits for the whole reply, retrying where the service has a passing fault.
    ///
    /// # Errors
    ///
    /// If the model cannot be reached, or its reply cannot be used.
    fn ask(&self, request: &Request) -> Result<Reply, Error>;
}

/// One question for a [`Model`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Request {
    /// The standing instructions. Providers cache them for as long as they stay the same.
    pub system: String,
    /// What is asked this time.
    pub prompt: String,
    /// A PNG to show beside the prompt.
    pub image: Option<Vec<u8>>,
    /// The shape to hold the reply to. Not every server obeys, so check the reply all the same.
    pub schema: Option<Schema>,
    /// When to give up, retries and the waits between them included.
    pub deadline: Option<Instant>,
}

impl Request {
    /// A request for free text, with no image and no deadline.
    pub fn new(system: impl Into<String>, prompt: impl Into<String>) -> Self {
        Self {
            system: system.into(),
            prompt: prompt.into(),
            image: None,
            schema: None,
            deadline: None,
        }
    }
}

/// A JSON Schema for a reply.
///
/// To suit every provider, make the root an object, require every field, close every object with
/// `"additionalProperties": false`, and use no `oneOf`, `allOf`, `$ref`, bounds or patterns.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schema {
    /// A name made of letters, digits and underscores.
    pub name: &'static str,
    /// The schema itself. A model writes the fields in the order they have here.
    pub json: serde_json::Value,
}

/// A whole answer from a [`Model`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// What the model wrote, less any hidden reasoning.
    pub text: String,
    /// What it cost.
    pub usage: Usage,
}

impl Schema {
    /// A schema with this name.
    pub fn new(name: &'static str, json: serde_json::Value) -> Self {
        Self { name, json }
    }
}

impl Reply {
    /// A reply, as a [`Model`] of your own gives it.
    pub fn new(text: impl Into<String>, usage: Usage) -> Self {
        Self { text: text.into(), usage }
    }
}
