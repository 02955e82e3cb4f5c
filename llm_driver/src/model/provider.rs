//! What sets one provider apart from another: its address, its key and its wire format.

mod anthropic;
mod azure;
mod gemini;
mod ollama;
mod openai;

use serde_json::Value;

use super::endpoint::Endpoint;
use super::fault::Fault;
use super::{Error, Options, Schema, Usage};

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
pub(super) enum Address {
    Fixed(&'static str),
    /// The vendor's own tools read `variable`, so a key may be meant for the server it names.
    Variable {
        variable: &'static str,
        default: Option<&'static str>,
    },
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
    fn encode(&self, call: &Call) -> Value;

    /// Reads the body of a successful response.
    fn decode(&self, body: &[u8]) -> serde_json::Result<Answer>;

    /// Learns from a rejected request, and says whether it would now be encoded differently.
    fn adapt(&self, _fault: &Fault) -> bool {
        false
    }
}

/// Everything that goes into a request's body.
pub(super) struct Call<'a> {
    pub model: &'a str,
    pub system: &'a str,
    pub prompt: &'a str,
    pub png_base64: Option<&'a str>,
    pub schema: Option<&'a Schema>,
    pub options: &'a Options,
}

/// A response in no provider's terms, not yet judged.
#[derive(Debug, PartialEq)]
pub(super) struct Answer {
    pub text: String,
    pub stop: Stop,
    pub usage: Usage,
}

/// Why the model stopped writing. A reason that is new to us counts as `Finished`.
#[derive(Debug, PartialEq)]
pub(super) enum Stop {
    Finished,
    CutOff,
    Refused(String),
    /// The server says that the text must not be used.
    Failed(String),
}

/// Splits `PROVIDER:NAME` at its first colon, as a name may have more.
pub(super) fn find(model: &str) -> Result<(&'static Provider, &str), Error> {
    model
        .split_once(':')
        .filter(|(_, name)| !name.is_empty())
        .and_then(|(prefix, name)| Some((ALL.iter().find(|it| it.name == prefix)?, name)))
        .ok_or_else(|| Error::UnknownModel { model: model.to_owned() })
}

pub(super) fn names() -> String {
    let names: Vec<_> = ALL.iter().map(|provider| provider.name).collect();
    names.join(", ")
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
