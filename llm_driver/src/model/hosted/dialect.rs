//! What a provider's requests and responses look like.

use serde_json::Value;

use crate::model::{Options, Schema, Usage};

/// A wire format.
pub(super) trait Dialect: Send + Sync {
    /// The body of the request. It sets no sampling parameter, as each is rejected somewhere.
    fn encode(&self, payload: &Payload) -> Value;

    /// Reads the body of a successful response.
    fn decode(&self, body: &[u8]) -> serde_json::Result<Response>;

    /// Learns from the body of a rejection how to encode later requests.
    fn adapt(&self, _complaint: &str) {}
}

/// Everything that goes into a request's body.
pub(super) struct Payload<'a> {
    pub model: &'a str,
    pub system: &'a str,
    pub prompt: &'a str,
    pub png_base64: Option<&'a str>,
    pub schema: Option<&'a Schema>,
    /// The cap on the reply, hidden reasoning included.
    pub max_tokens: u32,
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
