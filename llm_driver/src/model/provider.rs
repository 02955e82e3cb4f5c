//! What sets one provider apart from another: its address, its key and its wire format.

mod anthropic;
mod azure;
mod gemini;
mod ollama;
mod openai;

use serde_json::Value;

use super::endpoint::Endpoint;
use super::rejection::Rejection;
use super::{Options, Schema, Usage};
use crate::error::{Result, bail};

const ALL: &[Provider] =
    &[openai::PROVIDER, azure::PROVIDER, anthropic::PROVIDER, gemini::PROVIDER, ollama::PROVIDER];

/// A service that hosts models.
pub(super) struct Provider {
    /// What comes before the colon in `--model`.
    pub name: &'static str,
    pub address: Address,
    /// What follows the address in a request's URL.
    pub path: &'static str,
    pub auth: Auth,
    /// Sent with every request.
    pub headers: &'static [(&'static str, &'static str)],
    pub dialect: fn(&Endpoint) -> Box<dyn Dialect>,
}

/// Where a provider is, unless `--base-url` says otherwise.
pub(super) struct Address {
    /// The environment variable in which the vendor's own tools look for it.
    pub variable: Option<&'static str>,
    pub default: Option<&'static str>,
}

/// How a provider takes its key.
pub(super) struct Auth {
    /// The environment variables that may hold it, the usual one first.
    pub variables: &'static [&'static str],
    pub header: &'static str,
    pub prefix: &'static str,
    pub need: Need,
}

impl Auth {
    const fn bearer(variables: &'static [&'static str], need: Need) -> Self {
        Self { variables, header: "authorization", prefix: "Bearer ", need }
    }
}

/// When a missing key is an error.
pub(super) enum Need {
    Always,
    /// Other servers speak this dialect too, and many take no key.
    AtVendor,
    Never,
}

/// A wire format.
pub(super) trait Dialect: Send + Sync {
    /// The body of the request. It sets no sampling parameter, as each is rejected somewhere.
    fn encode(&self, payload: &Payload) -> Value;

    /// Reads the body of a successful response.
    fn decode(&self, body: &[u8]) -> serde_json::Result<Response>;

    /// Learns from a rejected request how to encode later ones.
    fn adapt(&self, _rejection: &Rejection) {}
}

/// Everything that goes into a request's body.
pub(super) struct Payload<'a> {
    pub model: &'a str,
    pub system: &'a str,
    pub prompt: &'a str,
    pub png_base64: Option<&'a str>,
    pub schema: Option<&'a Schema>,
    pub options: &'a Options,
}

/// A response in no provider's terms, not yet judged.
#[derive(Debug, PartialEq)]
pub(super) struct Response {
    pub text: String,
    pub stop: StopReason,
    pub usage: Usage,
}

/// Why the model stopped writing. A reason that is new to us counts as `Finished`.
#[derive(Debug, PartialEq)]
pub(super) enum StopReason {
    Finished,
    CutOff,
    Refused(String),
    /// The server says that the text must not be used.
    Failed(String),
}

/// Splits `PROVIDER:NAME` at its first colon, as a name may have more.
pub(super) fn find(model: &str) -> Result<(&'static Provider, &str)> {
    if let Some((prefix, name)) = model.split_once(':').filter(|(_, name)| !name.is_empty())
        && let Some(provider) = ALL.iter().find(|provider| provider.name == prefix)
    {
        return Ok((provider, name));
    }
    let names = ALL.iter().map(|provider| provider.name).collect::<Vec<_>>().join(", ");
    bail!(
        "{model:?} names no model: write --model PROVIDER:NAME, where PROVIDER is one of {names}, or --model manual"
    )
}

/// The environment variables that may hold a provider's key.
pub(crate) fn key_variables() -> impl Iterator<Item = &'static str> {
    ALL.iter().flat_map(|provider| provider.auth.variables).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_needs_a_known_provider_and_a_name() {
        for model in ["big-model", "openai", "openai:", "acme:big-model"] {
            let message = find(model).err().unwrap().to_string();
            assert!(message.contains("openai, azure, anthropic, gemini, ollama"));
        }
    }
}
